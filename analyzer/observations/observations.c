#include "observations/observations.h"

static const struct {
  const char *name, *phrase;
} EXPENSES[] = {
    [EXPENSE_NAMED_LOAD] = {"named-load", "named reads"},
    [EXPENSE_NAMED_STORE] = {"named-store", "named stores"},
    [EXPENSE_KEYED_LOAD] = {"keyed-load", "keyed reads"},
    [EXPENSE_KEYED_STORE] = {"keyed-store", "keyed stores"},
    [EXPENSE_LOOKUP] = {"lookup", "tests for a key"},
    [EXPENSE_COPY] = {"copy", "copies"},
    [EXPENSE_DELETE] = {"delete", "deletions"},
    [EXPENSE_KEYS] = {"keys", "listing keys"},
    [EXPENSE_PROTOTYPE] = {"prototype", "new prototypes"},
    [EXPENSE_DEFINE] = {"define", "defining properties"},
    [EXPENSE_CHECKS] = {"checks", "checks of 2 to 4 shapes"},
};

const char *expense_name(Expense expense) { return EXPENSES[expense].name; }

const char *expense_phrase(Expense expense) { return EXPENSES[expense].phrase; }

double totals_cost(const Totals *totals) {
  double cost = 0;
  for (Expense i = 0; i < EXPENSE_CHECKS; i++) cost += totals->expenses[i];
  return cost;
}

double share_of_run(const Totals totals[PERIOD_COUNT], const double shares[PERIOD_COUNT]) {
  double part = 0, whole = 0;
  for (Period i = 0; i < PERIOD_COUNT; i++) {
    part += shares[i] * totals[i].samples;
    whole += totals[i].samples;
  }
  return whole > 0 ? part / whole : 0;
}
