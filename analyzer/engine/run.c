#include "engine/run.h"

void run_advance(Run *run, Phase phase) {
  const Request *request = run->request;
  if (!request->progress) return;
  pthread_mutex_lock(&run->progress_lock);
  request->progress(request->progress_context, phase, ++run->done, run->total);
  pthread_mutex_unlock(&run->progress_lock);
}

void run_report_samples(Run *run, uint32_t done, uint32_t most) {
  const Request *request = run->request;
  if (!request->progress) return;
  pthread_mutex_lock(&run->progress_lock);
  request->progress(request->progress_context, PHASE_SAMPLING, done, most);
  pthread_mutex_unlock(&run->progress_lock);
}

void statistics_add_limit(Arena *arena, Statistics *statistics, LimitCount limit) {
  for (uint32_t i = 0; i < statistics->limits.count; i++) {
    if (strcmp(statistics->limits.items[i].name, limit.name) != 0) continue;
    statistics->limits.items[i].hits += limit.hits;
    statistics->limits.items[i].was_hit_at_startup |= limit.was_hit_at_startup;
    return;
  }
  limit.name = arena_string(arena, limit.name);
  vec_push(arena, &statistics->limits, limit);
}
