// The registry of rules, and the one call that runs them all.
#pragma once
#include "facts/facts.h"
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

// Appends the findings of every rule to `out`, with all their texts in `out->arena`.
void rules_check(const Facts *facts, Findings *out);
