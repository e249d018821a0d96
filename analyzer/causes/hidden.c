// A comment hides the `delete` on its line, and not the next, which would make the dictionary without it.
#include "causes/blame.h"

static bool is_hidden(const CauseFilter *filter, const Step *step) {
  return filter->visibility(filter->context, CAUSE_DELETE, step->place) == HIDDEN_BY_COMMENT;
}

void blame_later_deletes(Causes *causes, const CauseFilter *filter) {
  const Step *steps = causes->facts->steps.items;
  History *histories = causes->histories.items;
  Table heirs = {0}; // From a hidden `delete` to the first that follows it and is not hidden.
  for (uint32_t id = 0; filter && id < causes->facts->steps.count; id++) {
    uint32_t blamed = histories[id].dictionary;
    if (steps[id].kind != STEP_DELETE || blamed == NONE || blamed == id || steps[blamed].kind != STEP_DELETE)
      continue;
    if (table_get(&heirs, blamed) == NONE && is_hidden(filter, &steps[blamed]) &&
        !is_hidden(filter, &steps[id]))
      table_set(causes->arena, &heirs, blamed, id);
  }
  for (uint32_t id = 0; heirs.count && id < causes->facts->steps.count; id++) {
    uint32_t heir = table_get(&heirs, histories[id].dictionary);
    if (heir != NONE) histories[id].dictionary = heir;
  }
}
