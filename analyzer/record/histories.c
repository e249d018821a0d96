// Carries steps and roots from one recorder to another.
#include "base/packed.h"
#include "record/log.h"
#include "record/state.h"

typedef struct {
  Step step;
  StepSource source;
  MapId root_map; // Of `step.root`.
  const char *root_name;
} LoggedStep;

struct Histories {
  uint32_t first_step, end_step;
  Packed steps; // Of LoggedStep.
  Vec(Root) roots;
};

uint32_t *renaming_new(Arena *arena, uint32_t count, uint32_t shared) {
  uint32_t *ids = arena_reserve(arena, count * sizeof *ids);
  for (uint32_t id = 0; id < count; id++) ids[id] = id < shared ? id : NONE;
  return ids;
}

Histories *record_export_histories(Arena *arena, const Recorder *recorder, Extent since) {
  const Facts *facts = recorder->facts;
  Histories *histories = ARENA_NEW(arena, Histories);
  histories->first_step = since.steps;
  histories->end_step = facts->steps.count;
  const char *root_name = "";
  for (uint32_t id = since.steps; id < facts->steps.count; id++) {
    LoggedStep logged = {.step = facts->steps.items[id], .source = recorder->step_sources.items[id]};
    if (logged.step.root != NONE) logged.root_map = facts->roots.items[logged.step.root].map;
    const char *name = facts_root_name(facts, logged.step.map);
    logged.root_name = root_name = strcmp(name, root_name) == 0 ? root_name : arena_string(arena, name);
    logged.step.tally = (Tally){0};
    packed_add(arena, &histories->steps, &logged, sizeof logged);
  }
  for (uint32_t id = since.roots; id < facts->roots.count; id++) {
    Root root = facts->roots.items[id];
    root.name = arena_string(arena, root.name);
    vec_push(arena, &histories->roots, root);
  }
  return histories;
}

static void name_root(Recorder *recorder, MapId map, const char *name) {
  const Facts *facts = recorder->facts;
  if (map.index >= facts->root_names.count || !facts->root_names.items[map.index])
    record_root_name(recorder, map, arena_string(&recorder->facts->arena, name));
}

static uint32_t merge_step(Recorder *recorder, const LoggedStep *logged, const Renaming *renaming) {
  Step step = logged->step;
  step.parent = renamed(renaming->steps, step.parent);
  step.map.index = renaming->maps[step.map.index];
  uint64_t identity = step_identity(step.parent, step.kind, step.map, logged->source);
  uint32_t *slot = table_slot_large(recorder->arena, &recorder->steps, identity);
  if (*slot != NONE) return *slot;
  step.key = renamed(renaming->keys, step.key);
  step.constant = renamed(renaming->keys, step.constant);
  if (step.root != NONE)
    step.root = record_root_of(recorder, (MapId){renaming->maps[logged->root_map.index]});
  name_root(recorder, step.map, logged->root_name);
  return *slot = push_step(recorder, step, logged->source);
}

void record_merge_histories(Arena *scratch, Recorder *recorder, const Histories *histories,
                            Renaming *renaming) {
  for (uint32_t i = 0; i < histories->roots.count; i++) {
    Root root = histories->roots.items[i];
    root.map.index = renaming->maps[root.map.index];
    if (record_root_of(recorder, root.map) != NONE) continue;
    root.name = arena_string(&recorder->facts->arena, root.name);
    record_root(recorder, root);
  }
  renaming->steps = renaming_new(scratch, histories->end_step, histories->first_step);
  Text steps = packed_start(&histories->steps);
  LoggedStep logged = {0};
  for (uint32_t id = histories->first_step; packed_next(&steps, &logged, sizeof logged); id++)
    renaming->steps[id] = merge_step(recorder, &logged, renaming);
}
