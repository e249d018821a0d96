// What is recorded besides steps and accesses.
#include "record/state.h"

void record_call(Recorder *recorder, uint32_t function) {
  Tally *calls = &recorder->facts->functions.items[function].calls;
  if (calls->last_episode != recorder->episode) vec_push(recorder->arena, &recorder->entered, function);
  if (recorder->kind.is_rerun && calls->startup > 0) {
    calls->last_episode = recorder->episode; // It only repeats start-up.
  } else {
    tally_now(recorder, calls);
  }
}

void record_reliance(Recorder *recorder, uint32_t step, uint32_t key, RelianceKind kind) {
  Facts *facts = recorder->facts;
  uint32_t creation = step == NONE ? NONE : facts->steps.items[step].creation;
  uint32_t *slot = table_slot(&facts->arena, &recorder->reliances, hash_mix(table_pair(creation, key), kind));
  if (*slot != NONE) return;
  *slot = facts->reliances.count;
  vec_push(&facts->arena, &facts->reliances, (Reliance){creation, key, kind});
}

bool record_copy(Recorder *recorder, uint32_t from, uint32_t to) {
  Facts *facts = recorder->facts;
  Copy copy = {facts->steps.items[from].creation, facts->steps.items[to].creation};
  uint32_t *slot = table_slot(&facts->arena, &recorder->copies, table_pair(copy.from, copy.to));
  if (*slot != NONE) return false;
  *slot = facts->copies.count;
  vec_push(&facts->arena, &facts->copies, copy);
  return true;
}

void record_field_event(Recorder *recorder, FieldEvent event) {
  Location location = locate_cursor(recorder);
  event.place = location.place;
  event.function = location.function;
  event.flags |= location.flags | recorder->cursor->step_flags;
  event.at_startup = recorder->episode == 0 && !recorder->test && !recorder->in_examples;
  event.credible = recorder->credibility >= CREDIBLE;
  vec_push_large(&recorder->facts->arena, &recorder->facts->field_events, event);
}

void record_prototype_event(Recorder *recorder, uint32_t key, uint32_t site, bool is_replacement) {
  Facts *facts = recorder->facts;
  uint32_t *slot = table_slot(&facts->arena, &recorder->prototype_events,
                              table_pair(recorder->cursor->instruction, is_replacement));
  if (*slot == NONE) {
    Location at = locate_cursor(recorder);
    *slot = facts->prototype_events.count;
    vec_push(&facts->arena, &facts->prototype_events,
             (PrototypeEvent){.key = key,
                              .is_replacement = is_replacement,
                              .flags = at.flags,
                              .place = at.place,
                              .function = at.function});
  }
  facts->prototype_events.items[*slot].site = site;
  tally_now(recorder, &facts->prototype_events.items[*slot].tally);
}

LimitCount *find_limit(Facts *facts, const char *name) {
  uint32_t i = 0;
  while (i < facts->limits.count && strcmp(facts->limits.items[i].name, name) != 0) i++;
  if (i == facts->limits.count) vec_push(&facts->arena, &facts->limits, (LimitCount){.name = name});
  return &facts->limits.items[i];
}

void record_limit(Recorder *recorder, const char *name) {
  // It cuts the trial short, and leaves out none of the user's code.
  if (recorder->test || recorder->workload) {
    recorder->trial_hit_limit = true;
    return;
  }
  LimitCount *limit = find_limit(recorder->facts, name);
  limit->hits++;
  limit->was_hit_at_startup |= recorder->episode == 0;
}
