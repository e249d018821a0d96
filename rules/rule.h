// What a rule is, the list of rules, and the one call that runs them all.
#pragma once
#include "causes/causes.h"
#include "cost/prices.h"
#include "rules/finding.h"

typedef struct Bill Bill;   // The times of a real run; see rules/measured/bill.h.
typedef struct Check Check; // What a rule works with; see rules/shared/check.h.

// What V8's log must show for `verify` to confirm a finding.
typedef enum {
  CLAIM_NOTHING,
  CLAIM_POLYMORPHIC,      // One of its accesses sees several maps.
  CLAIM_MEGAMORPHIC,      // One of its accesses is megamorphic.
  CLAIM_SPLIT_BY_SUBJECT, // One sees several maps, which differ in the property that is the finding's
                          // subject.
  CLAIM_STATE_EXCEEDED,   // One is in a worse state than the one that the subject names.
  CLAIM_DICTIONARY,       // The object is in dictionary mode.
  CLAIM_HOLES,            // The array is holey or sparse.
  CLAIM_WIDENED,          // The array's elements kind is as general as predicted.
  CLAIM_REPRESENTATION,   // The field was generalised, or its map deprecated.
  CLAIM_PROTOTYPE_CHANGE, // A prototype was changed, or a cache that relied on one was discarded.
  CLAIM_SLOW_OPERATION,   // What the mechanism of its costliest operation leaves in the log, if anything.
} Claim;

// What other parts of the program need to know about a rule's findings. They ask for these, never for a name.
typedef enum {
  RULE_AT_ACCESS = 1 << 0,      // A finding stands on the slow access itself.
  RULE_SLOW_ITSELF = 1 << 1,    // The blamed code takes time too, so a profile's time there counts.
  RULE_EITHER_SIDE = 1 << 2,    // Two places disagree, and either may be the one that is reported.
  RULE_ADDS_FIELD = 1 << 3,     // A finding may move between such rules, and is the same one to a baseline.
  RULE_ABOUT_COMMENTS = 1 << 4, // It reports a comment that does nothing, and is cured by removing that.
} RuleTrait;

typedef struct {
  const char *id;
  Level level;         // The highest that it reports unless configured; cheap cases are notes.
  const char *summary; // One line.
  const char *manual;  // Its page, as Markdown.
  uint64_t causes;     // The kinds of cause that it reports, a CAUSE_BIT for each.
  // Adds its findings. NULL for a rule about comments, which the engine calls as it reads them.
  void (*check)(Check *check);
  // The words under an access that one of its causes slows. NULL if it reports no causes.
  const char *(*label_access)(Check *check, const Cause *cause, const Site *site);
  const Price *prices; // Those that its page quotes, in order; PRICE_COUNT ends them.
  Claim claim;
  // What `--fix` should change. NULL if the cure takes a person.
  Remedy (*cure)(Check *check, const Cause *cause, Level level);
  uint32_t traits; // A set of RuleTrait.
} Rule;

uint32_t rule_count(void);
const Rule *rule_at(uint32_t index);
// NULL when there is no such rule.
const Rule *rule_find(const char *id);
// The rule's page, as Markdown; NULL when there is no such rule.
const char *rule_manual(const char *id);

// False when there is no such rule, as in a baseline from another version.
bool rule_has(const char *id, RuleTrait trait);

// The name of the rule that reports such causes.
const char *rule_for_cause(CauseKind kind);

// Appends the findings of every rule to `out`, with all their texts in `out->arena`. `filter` and `bill` may
// be NULL.
void rules_check(const Facts *facts, const CauseFilter *filter, const Bill *bill, Findings *out);
