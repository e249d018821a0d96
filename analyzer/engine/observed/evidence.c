// What V8 saw at an access replaces what the interpreter saw there.
#include <math.h>

#include "engine/observed/observed.h"
#include "facts/operations.h"
#include "observations/anchors.h"
#include "observations/operations.h"
#include "rules/shared/keys.h"

// Causes are ranked by executions, so each spot gets as many as its time is worth. What took measurable time
// is hot.
static const double RUN_EXECUTIONS = 1e9, LEAST_EXECUTIONS = 1e4;
enum { MAX_OPERATION_DISTANCE = 80 };

typedef struct {
  Arena *arena;
  const Run *run;
  Facts *facts;
  CodeIndex index;
  Replay *replay;
  Table sites;      // By file, start and whether it stores.
  Table operations; // By site, or by file and end.
  Bill *bill;
} Observer;

static uint64_t site_key(Place place, bool is_store) {
  return table_pair(place.file * 2 + is_store, place.span.start);
}

static uint64_t operation_key(uint32_t site, Place place) {
  return site != NONE ? table_pair(NONE, site) : table_pair(place.file, place.span.end);
}

static void index_facts(Observer *observer) {
  const Facts *facts = observer->facts;
  for (uint32_t i = facts->sites.count; i-- > 0;)
    table_set(observer->arena, &observer->sites,
              site_key(facts->sites.items[i].place, facts->sites.items[i].is_store), i);
  for (uint32_t i = facts->operations.count; i-- > 0;) {
    const Operation *operation = &facts->operations.items[i];
    table_set(observer->arena, &observer->operations, operation_key(operation->site, operation->place), i);
  }
}

static bool has_expense(const Module *module, const Instr *instr, Span span, const void *expense) {
  return instruction_expense(instr, module->text, span) == *(const Expense *)expense;
}

static bool does_work(const Module *module, const Instr *instr, Span span, const void *context) {
  (void)module, (void)span, (void)context;
  return instr->op == OP_CALL || instr->op == OP_CONSTRUCT || instr->op == OP_ITERATE ||
         (instr->op >= OP_NEW_OBJECT && instr->op <= OP_DEFINE_KEYED) ||
         (instr->op >= OP_GET_NAMED && instr->op <= OP_DELETE);
}

static void locate(const Observer *observer, Charge *charge, Place at) {
  charge->site =
      charge->spot->is_site ? table_get(&observer->sites, site_key(at, charge->spot->is_store)) : NONE;
  if (charge->site != NONE) {
    charge->place = observer->facts->sites.items[charge->site].place;
    charge->function = observer->facts->sites.items[charge->site].function;
    return;
  }
  Located found =
      code_find(&observer->index, at, MAX_OPERATION_DISTANCE, has_expense, &charge->spot->expense);
  if (!found.instr) found = code_find(&observer->index, at, MAX_OPERATION_DISTANCE, does_work, NULL);
  charge->place = found.instr ? found.place : at;
  charge->function = found.instr ? found.function : code_function(&observer->index, at);
  charge->is_loop = found.instr && found.instr->op == OP_ITERATE_KEYS;
}

static bool has_own(const Facts *facts, uint32_t step, uint32_t key) {
  if (map_is_dictionary(facts->maps, facts->steps.items[step].map)) return true;
  while (step != NONE && facts->steps.items[step].key != key) step = facts->steps.items[step].parent;
  return step != NONE;
}

// Whether it is a string or a number, to which the language gives no property of that name.
static bool is_primitive_without(const Facts *facts, uint32_t step, uint32_t key) {
  return facts->steps.items[step].flags & STEP_PRIMITIVE && !key_is_on_primitives(facts_key_text(facts, key));
}

// The program may have added the property to `String.prototype`.
static bool found_on_primitive(const Facts *facts, const Site *site) {
  for (const Sighting *seen = site->sightings.items; seen < site->sightings.items + site->sightings.count;
       seen++)
    if (seen->step != NONE && facts->steps.items[seen->step].flags & STEP_PRIMITIVE && !seen->was_nullish)
      return true;
  return false;
}

// The log does not say how often each map came, so they share the executions.
static void replace_sightings(Observer *observer, Site *site, uint32_t key, const IdVec *steps,
                              uint32_t executions) {
  Facts *facts = observer->facts;
  bool is_extended = found_on_primitive(facts, site);
  site->sightings.count = 0;
  site->rank = RANK_MEASURED;
  site->tally = (Tally){.startup = executions};
  site->unknown = site->unlisted = (Tally){0};
  site->saw_doubtful = site->overflowed = site->on_error_path = false;
  for (uint32_t i = 0; i < steps->count; i++) {
    uint32_t step = steps->items[i], count = executions / steps->count;
    vec_push(&facts->arena, &site->sightings,
             (Sighting){.step = step,
                        .map = facts->steps.items[step].map,
                        .tally = {.startup = count},
                        .is_unguessed = true,
                        .was_nullish = !is_extended && is_primitive_without(facts, step, key),
                        .absent = has_own(facts, step, key) ? 0 : count});
  }
}

typedef struct {
  uint64_t from, to;
} Scale;

// In integers, so that the whole becomes exactly `to`: the verdict compares it with the count of its access.
static uint32_t scaled(uint64_t count, Scale scale) { return (uint32_t)(count * scale.to / scale.from); }

static void scale_tally(Tally *tally, Scale scale) {
  *tally = (Tally){.startup = scaled(tally_total(tally), scale)};
}

// V8 logs nothing of the keys once a cache has given up, so the interpreter's proportions stand.
static void scale_operation(Operation *operation, uint32_t executions) {
  Scale scale = {tally_total(&operation->tally), executions};
  if (scale.from == 0) return;
  scale_tally(&operation->tally, scale);
  for (OperationMark mark = 0; mark < MARK_COUNT; mark++) scale_tally(&operation->marks[mark], scale);
  for (uint32_t i = 0; i < operation->operand_count; i++)
    operation->operands[i].count = scaled(operation->operands[i].count, scale);
  operation->properties = (uint64_t)((double)operation->properties * executions / (double)scale.from);
}

// Where V8 logged nothing but indices, other keys that only made-up calls brought are no part of the run.
static void drop_guessed_keys(Operation *operation, const HotSpot *spot) {
  for (OperationMark mark = MARK_CONSTANT_KEY; spot->keys == KEYS_INDEX && mark <= MARK_NUMBER_KEY; mark++)
    if (operation->marks[mark].startup == 0) operation->marks[mark] = (Tally){0};
}

// The one name at a charge's access, or NONE. A keyed access with one name gets it only in the verdict.
static uint32_t key_at(const Facts *facts, const Charge *charge) {
  if (charge->site == NONE) return NONE;
  uint32_t key = facts->sites.items[charge->site].key;
  if (key != NONE || charge->operation == NONE || charge->spot->keys != KEYS_NAME) return key;
  const Operation *operation = &facts->operations.items[charge->operation];
  return operation->name_count == 1 ? operation->names[0] : NONE;
}

static void add_charge(Observer *observer, const HotSpot *spot, Place at) {
  const Totals *totals = observer->run->placed->observations->totals;
  Charge charge = {
      .spot = spot, .steady = spot->shares[PERIOD_STEADY], .whole = share_of_run(totals, spot->shares)};
  locate(observer, &charge, at);
  Site *site = charge.site == NONE ? NULL : &observer->facts->sites.items[charge.site];
  for (uint32_t i = 0; i < spot->maps.count; i++) {
    uint32_t step = replay_map(observer->replay, spot->maps.items[i], site), known = 0;
    while (known < charge.steps.count && charge.steps.items[known] != step) known++;
    if (known == charge.steps.count) vec_push(observer->arena, &charge.steps, step);
  }
  uint32_t executions = (uint32_t)fmax(RUN_EXECUTIONS * fmax(charge.steady, charge.whole), LEAST_EXECUTIONS);
  charge.operation = table_get(&observer->operations, operation_key(charge.site, charge.place));
  uint32_t key = key_at(observer->facts, &charge);
  if (site && site->rank != RANK_MEASURED && key != NONE && charge.steps.count)
    replace_sightings(observer, site, key, &charge.steps, executions);
  if (charge.operation != NONE) drop_guessed_keys(&observer->facts->operations.items[charge.operation], spot);
  if (charge.operation != NONE)
    scale_operation(&observer->facts->operations.items[charge.operation], executions);
  vec_push(observer->arena, &observer->bill->charges, charge);
}

// A saved run says nothing of code that was written since, or that it did not load.
static void classify_functions(Observer *observer) {
  const PlacedRun *placed = observer->run->placed;
  const Facts *facts = observer->facts;
  Table idleness = {0};
  for (uint32_t i = 0; i < placed->observations->files.count; i++) {
    const ObservedFile *file = &placed->observations->files.items[i];
    // Of two with one text, the one that ran counts.
    for (uint32_t j = file->functions.count; j-- > 0;)
      table_set(observer->arena, &idleness, table_pair(i, file->functions.items[j]),
                j + file->idle >= file->functions.count);
  }
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    Place place = facts->functions.items[i].place;
    uint32_t file = placed->files[place.file];
    Text source = observer->run->loaded.items[place.file]->text;
    uint32_t idle =
        file == NONE ? NONE : table_get(&idleness, table_pair(file, function_hash(source, place.span)));
    observer->bill->is_unseen[i] = placed->is_saved && idle == NONE;
    observer->bill->is_idle[i] = idle == 1;
  }
}

const Bill *observe_group(Arena *arena, const Run *run, const Group *group, Facts *facts) {
  const PlacedRun *placed = run->placed;
  if (!placed || run->analysis->run->matches_nothing) return NULL;
  Bill *bill = ARENA_NEW(arena, Bill);
  bool *is_reported = ARENA_ARRAY(arena, bool, run->loaded.count);
  bool *is_absent = ARENA_ARRAY(arena, bool, run->loaded.count);
  *bill = (Bill){.is_timed = placed->observations->isolates > 0,
                 .is_reported = is_reported,
                 .is_absent = is_absent,
                 .is_idle = ARENA_ARRAY(arena, bool, facts->functions.count),
                 .is_unseen = ARENA_ARRAY(arena, bool, facts->functions.count)};
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    is_reported[module->index] = module->is_reported && module->ir && group_owns(run, group, module);
    // The run does not list the dependencies that it loaded.
    is_absent[module->index] = placed->files[module->index] == NONE && module->ir &&
                               (module->is_reported || module->client || module->is_test);
  }
  uint32_t interpreted_steps = facts->steps.count;
  Observer observer = {arena, run, facts, code_index_build(arena, run, facts), .bill = bill};
  classify_functions(&observer);
  for (uint32_t i = 0; i < placed->observations->spots.count; i++) {
    const HotSpot *spot = &placed->observations->spots.items[i];
    Place at = placed->places[spot->anchor];
    if (at.file == NONE || !is_reported[at.file] || table_get(&observer.index.bodies, at.file) == NONE)
      continue;
    if (!observer.replay) {
      observer.replay = replay_new(arena, &observer.index, facts, bill);
      index_facts(&observer);
    }
    add_charge(&observer, spot, at);
  }
  facts->logged_steps = facts->steps.count - interpreted_steps;
  return bill;
}
