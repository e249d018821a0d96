#include "record/operations.h"

#include "record/state.h"

// With this many by real clients, made-up calls are no longer counted.
enum { SETTLING_EXECUTIONS = 8 };

uint32_t add_operation(Facts *facts, const Operation *model) {
  vec_push_large(&facts->arena, &facts->operations,
                 (Operation){.kind = model->kind,
                             .place = model->place,
                             .function = model->function,
                             .flags = model->flags,
                             .site = model->site,
                             .cause = model->cause,
                             .source = NONE});
  return facts->operations.count - 1;
}

static uint32_t find_operation(Recorder *recorder, const Execution *execution) {
  Facts *facts = recorder->facts;
  uint32_t *slot = table_slot(recorder->arena, &recorder->operations,
                              table_pair(recorder->cursor->instruction, execution->kind));
  if (*slot != NONE) return *slot;
  Location at = locate_cursor(recorder);
  Place place = execution->site == NONE ? at.place : facts->sites.items[execution->site].place;
  return *slot = add_operation(facts, &(Operation){.kind = execution->kind,
                                                   .place = place,
                                                   .function = at.function,
                                                   .flags = at.flags,
                                                   .site = execution->site,
                                                   .cause = execution->cause});
}

uint32_t operation_add_name(Operation *operation, uint32_t name) {
  for (uint32_t i = 0; i < operation->name_count; i++)
    if (operation->names[i] == name) return i;
  if (operation->name_count == KEPT_NAMES) return NONE;
  operation->names[operation->name_count] = name;
  return operation->name_count++;
}

bool operation_add_operand(Operation *operation, Operand operand) {
  uint32_t i = 0;
  while (i < operation->operand_count && !map_equal(operation->operands[i].map, operand.map)) i++;
  if (i == KEPT_OPERANDS) return false;
  Operand *kept = &operation->operands[i];
  if (i == operation->operand_count) {
    *kept = (Operand){.step = operand.step, .map = operand.map};
    operation->operand_count++;
  }
  kept->count += operand.count;
  kept->logs = logs_added(kept->logs, operand.logs);
  return true;
}

// Which of several came last is chance, so the first in the store's own function is kept.
void operation_add_source(const Facts *facts, Operation *operation, uint32_t source) {
  const Operation *all = facts->operations.items;
  if (source == NONE || source == operation->source) return;
  bool has_own = operation->source != NONE && all[operation->source].function == operation->function;
  if (!has_own || (all[source].function == operation->function &&
                   place_compare(all[source].place, all[operation->source].place) < 0))
    operation->source = source;
}

// A loop over a fixed list of names is no longer in a real run than in an episode. So it counts as repeated
// only when a name comes round again.
static bool repeats_name(const Recorder *recorder, Operation *operation, uint32_t name) {
  if (operation->tally.last_episode != recorder->episode) operation->episode_names = 0;
  uint64_t bit = UINT64_C(1) << name % 64;
  bool is_repeat = operation->episode_names & bit;
  operation->episode_names |= bit;
  return is_repeat;
}

bool operation_is_settled_by_trials(const Facts *facts, const Operation *operation) {
  return facts->trials.count > 0 && operation->tally.startup >= SETTLING_EXECUTIONS;
}

// Whether better evidence than the running episode's has shown what the operation does.
static bool is_settled(const Recorder *recorder, const Operation *operation) {
  if (recorder->episode == 0 || operation->tally.startup == 0) return false;
  return recorder->kind.is_rerun || recorder->kind.new_sites_only ||
         operation_is_settled_by_trials(recorder->facts, operation);
}

uint32_t record_operation(Recorder *recorder, Execution execution) {
  if (recorder->cursor->instruction == NONE) return NONE;
  uint32_t id = find_operation(recorder, &execution);
  Operation *operation = &recorder->facts->operations.items[id];
  if (is_settled(recorder, operation)) return id;

  if (execution.name != NONE) operation_add_name(operation, execution.name);
  if (execution.step != NONE)
    operation_add_operand(
        operation, (Operand){execution.step, recorder->facts->steps.items[execution.step].map, 1, MOST_LOGS});
  if (execution.marks & MARK_BIT(MARK_COPIED))
    operation_add_source(recorder->facts, operation, execution.source);
  operation->properties += execution.properties;

  bool is_field = execution.marks & MARK_BIT(MARK_CONSTANT_KEY) && !(execution.marks & MARK_BIT(MARK_METHOD));
  bool repeated = execution.repeated && (!is_field || repeats_name(recorder, operation, execution.name));
  tally_add(recorder, &operation->tally, recorder->credibility, repeated);
  for (uint32_t marks = execution.marks; marks; marks &= marks - 1)
    tally_add(recorder, &operation->marks[__builtin_ctz(marks)], recorder->credibility, repeated);
  return id;
}
