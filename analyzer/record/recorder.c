// The recorder's life, and the episodes that it tells apart.
#include "record/state.h"

Recorder *recorder_new(Arena *arena, Facts *facts, const Cursor *cursor) {
  Recorder *recorder = ARENA_NEW(arena, Recorder);
  *recorder = (Recorder){.arena = arena, .facts = facts, .cursor = cursor, .credibility = 1};
  recorder->recent_steps = ARENA_ARRAY(arena, StepMemo, RECENT_STEPS);
  return recorder;
}

void record_program(Recorder *recorder, Locate *locate, const void *context) {
  recorder->locate = locate;
  recorder->context = context;
  recorder->site_caches = ARENA_ARRAY(recorder->arena, SiteCache, recorder->facts->sites.count);
}

Location locate_cursor(const Recorder *recorder) {
  uint32_t instruction = recorder->cursor->instruction;
  if (instruction == NONE) return (Location){.place = NOWHERE, .function = NONE};
  return recorder->locate(recorder->context, instruction);
}

void record_test_file(Recorder *recorder, uint32_t file) {
  table_set(recorder->arena, &recorder->test_files, file, 0);
}

void record_begin_trial(Recorder *recorder, Trial trial) {
  Facts *facts = recorder->facts;
  vec_push(&facts->arena, &facts->trials, trial);
  *(trial.is_workload ? &recorder->workload : &recorder->test) = (uint16_t)facts->trials.count;
  recorder->trial_hit_limit = false;
}

bool record_is_in_trial(const Recorder *recorder) { return recorder->test || recorder->workload; }

bool record_end_trial(Recorder *recorder) {
  recorder->test = recorder->workload = 0;
  return recorder->trial_hit_limit;
}

void record_begin_episode(Recorder *recorder, EpisodeKind kind) {
  recorder->episode = ++recorder->facts->episodes;
  recorder->kind = kind;
  recorder->credibility = 1;
  recorder->entered.count = 0;
  recorder->episode_accesses = 0;
}

IdVec record_end_episode(Recorder *recorder) {
  count_pending_accesses(recorder);
  for (uint32_t i = 0; i < recorder->entered.count; i++)
    recorder->facts->functions.items[recorder->entered.items[i]].episode_accesses +=
        recorder->episode_accesses;
  return recorder->entered;
}

void record_credibility(Recorder *recorder, float credibility) { recorder->credibility = credibility; }

void record_examples(Recorder *recorder, bool are_running) { recorder->in_examples = are_running; }

const uint64_t *record_discoveries(const Recorder *recorder) { return &recorder->discoveries; }
