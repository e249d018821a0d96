#include "rules/registry.h"

#include "rules/measured/measured.h"

static const Rule *const RULES[] = {
#define RULE(name) &rule_##name,
#include "rules/registry.def"
#undef RULE
};

uint32_t rule_count(void) { return COUNT_OF(RULES); }

const Rule *rule_at(uint32_t index) { return RULES[index]; }

const Rule *rule_find(const char *id) {
  for (uint32_t i = 0; i < rule_count(); i++)
    if (strcmp(RULES[i]->id, id) == 0) return RULES[i];
  return NULL;
}

const char *rule_manual(const char *id) {
  const Rule *rule = rule_find(id);
  return rule ? rule->manual : NULL;
}

bool rule_has(const char *id, RuleTrait trait) {
  const Rule *rule = rule_find(id);
  return rule && rule->traits & trait;
}

const char *rule_for_cause(CauseKind kind) {
  for (uint32_t i = 0; i < rule_count(); i++)
    if (RULES[i]->causes & CAUSE_BIT(kind)) return RULES[i]->id;
  return "";
}

static void run_rules(Check *check) {
  for (uint32_t i = 0; i < rule_count(); i++) {
    check->rule = RULES[i];
    if (check->rule->check) check->rule->check(check);
  }
}

static void check_measured(const Facts *facts, CauseFilter filter, const Bill *bill, Findings *out) {
  uint32_t first = out->count;
  Arena scratch = {0};
  filter.steps_of_run = steps_of_run(&scratch, facts, bill);
  Causes causes = causes_find(&scratch, facts, &filter);
  keep_charged_operations(&causes, bill);
  Check check = {.facts = facts, .causes = &causes, .bill = bill, .out = out, .scratch = &scratch};
  run_rules(&check);
  charge_findings(&check, bill, first);
  arena_free(&scratch);
}

void rules_check(const Facts *facts, const CauseFilter *filter, const Bill *bill, Findings *out) {
  uint32_t measured = out->count;
  if (bill && bill->charges.count) check_measured(facts, *filter, bill, out);
  uint32_t first = out->count;
  Arena scratch = {0};
  Causes causes = causes_find(&scratch, facts, filter);
  Check check = {.facts = facts, .causes = &causes, .out = out, .scratch = &scratch};
  run_rules(&check);
  if (bill) keep_predictions(&check, bill, measured, first);
  arena_free(&scratch);
}
