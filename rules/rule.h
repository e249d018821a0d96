// The registry of rules, and the one call that runs them all.
#pragma once
#include "causes/causes.h"
#include "rules/finding.h"

typedef struct Check Check; // What a rule works with; see rules/check.h.

typedef struct {
  const char *id;
  Level level;                 // The highest that it reports unless configured; cheap cases are notes.
  const char *summary;         // One line.
  void (*check)(Check *check); // NULL for a rule about comments, which the engine reports.
} Rule;

uint32_t rule_count(void);
const Rule *rule_at(uint32_t index);
// NULL when there is no such rule.
const Rule *rule_find(const char *id);
// The rule's page, as Markdown; NULL when there is no such rule.
const char *rule_manual(const char *id);

// The name of the rule that reports such causes.
const char *rule_for_cause(CauseKind kind);

// Appends the findings of every rule to `out`, with all their texts in `out->arena`. `filter` may be NULL.
void rules_check(const Facts *facts, const CauseFilter *filter, Findings *out);
