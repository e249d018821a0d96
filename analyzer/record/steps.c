// The tree of steps that objects' histories form, and the roots that they start from.
#include "record/state.h"

void record_root_name(Recorder *recorder, MapId map, const char *name) {
  Facts *facts = recorder->facts;
  vec_reserve_large(&facts->arena, &facts->root_names, map.index + 1);
  if (facts->root_names.count <= map.index) facts->root_names.count = map.index + 1;
  if (!facts->root_names.items[map.index]) facts->root_names.items[map.index] = name;
}

uint32_t record_root(Recorder *recorder, Root root) {
  Facts *facts = recorder->facts;
  uint32_t prototype = map_info(facts->maps, root.map).prototype.index;
  uint32_t *first = table_slot(recorder->arena, &recorder->first_prototypes, root.maker);
  if (*first == NONE) *first = prototype;
  root.replacement = root.maker && *first != prototype ? root.prototype : NOWHERE;
  table_set(recorder->arena, &recorder->roots, root.map.index, facts->roots.count);
  vec_push_large(&facts->arena, &facts->roots, root);
  record_root_name(recorder, root.map, *root.name ? root.name : "anonymous");
  return facts->roots.count - 1;
}

uint32_t record_root_of(const Recorder *recorder, MapId map) {
  return table_get(&recorder->roots, map.index);
}

static StepMemo *recent_step(const Recorder *recorder, uint64_t identity) {
  return &recorder->recent_steps[identity % RECENT_STEPS];
}

uint32_t push_step(Recorder *recorder, Step step, StepSource source) {
  Facts *facts = recorder->facts;
  if (source.is_shared) {
    uint32_t *shared =
        table_slot(recorder->arena, &recorder->test_instances, table_pair(step.map.index, source.flags));
    if (*shared != NONE) return *shared;
    *shared = facts->steps.count;
  }
  step.creation = step.parent == NONE ? facts->steps.count : facts->steps.items[step.parent].creation;
  vec_push_large(&facts->arena, &facts->steps, step);
  vec_push_large(recorder->arena, &recorder->step_sources, source);
  recorder->discoveries++;
  return facts->steps.count - 1;
}

static uint32_t add_step(Recorder *recorder, Step step) {
  Facts *facts = recorder->facts;
  Location location = locate_cursor(recorder);
  // Tests make instances in thousands of places, which would each start a tree of histories.
  bool is_shared = step.kind == STEP_CONSTRUCT && recorder->test && is_in_test_file(recorder, location.place);
  StepSource source = {recorder->cursor->instruction, step.flags, is_shared};
  step.place = location.place;
  step.function = location.function;
  step.flags |= location.flags;
  step.elements = map_info(facts->maps, step.map).elements;
  step.root = step.constant = NONE;
  if (step.kind != STEP_CONSTRUCT && is_in_test_file(recorder, step.place)) step.flags |= STEP_TEST_MADE;
  if (step.parent != NONE) {
    const Step *parent = &facts->steps.items[step.parent];
    step.flags |= parent->flags & STEP_TEST_MADE;
    record_root_name(recorder, step.map, facts_root_name(facts, parent->map));
  }
  uint32_t id = push_step(recorder, step, source);
  if (recorder->kind.is_rerun)
    table_set(recorder->arena, &recorder->varying_creations, facts->steps.items[id].creation, 0);
  return id;
}

// A rerun of a module makes the objects of start-up again, which a real run does not.
static void count_step(const Recorder *recorder, Step *step) {
  bool is_repetition = recorder->kind.is_rerun && step->tally.startup > 0 &&
                       table_get(&recorder->varying_creations, step->creation) == NONE;
  if (!is_repetition) tally_now(recorder, &step->tally);
}

uint32_t record_step(Recorder *recorder, uint32_t parent, StepKind kind, uint32_t flags, MapId map,
                     uint32_t key) {
  flags |= recorder->cursor->step_flags;
  uint64_t identity = step_identity(
      parent, kind, map, (StepSource){.instruction = recorder->cursor->instruction, .flags = flags});
  StepMemo *recent = recent_step(recorder, identity);
  if (recent->identity != identity) {
    uint32_t *slot = table_slot_large(recorder->arena, &recorder->steps, identity);
    if (*slot == NONE) {
      *slot =
          add_step(recorder, (Step){.parent = parent, .kind = kind, .flags = flags, .map = map, .key = key});
    }
    *recent = (StepMemo){.identity = identity, .step = *slot};
  }
  count_step(recorder, &recorder->facts->steps.items[recent->step]);
  return recent->step;
}

void record_step_flags(Recorder *recorder, uint32_t step, uint32_t flags) {
  recorder->facts->steps.items[step].flags |= flags;
}

void record_step_root(Recorder *recorder, uint32_t step, uint32_t root) {
  Step *creation = &recorder->facts->steps.items[step];
  if (creation->root == root) return;
  creation->root = root;
  if (root != NONE && is_in_test_file(recorder, recorder->facts->roots.items[root].definition))
    creation->flags |= STEP_TEST_MADE;
}

void record_stored(Recorder *recorder, uint32_t step, uint32_t held, uint32_t constant) {
  Step *taken = &recorder->facts->steps.items[step];
  bool is_first = taken->tally.startup + taken->tally.explored == 1;
  taken->constant = is_first || taken->constant == constant ? constant : NONE;
  taken->held |= held;
}

// A constructor's steps lie side by side in `next_steps`, and anywhere in the other table.
StepMemo *record_find_memo(Recorder *recorder, uint32_t step, uint64_t identity) {
  if (step >= recorder->next_steps.count) {
    vec_reserve_large(recorder->arena, &recorder->next_steps, step + 1);
    recorder->next_steps.count = recorder->next_steps.capacity;
  }
  StepMemo *memo = &recorder->next_steps.items[step];
  if (memo->identity == identity) return memo;
  if (memo->identity) *recent_step(recorder, memo->identity) = *memo;
  if (recent_step(recorder, identity)->identity == identity) *memo = *recent_step(recorder, identity);
  return memo;
}

MapId record_repeat(Recorder *recorder, uint32_t step) {
  Step *taken = &recorder->facts->steps.items[step];
  __builtin_prefetch(taken + 3);
  count_step(recorder, taken);
  return taken->map;
}
