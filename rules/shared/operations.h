// What the rules about keyed accesses, enumerations and copies share.
#pragma once
#include "rules/shared/check.h"

// How a rule words one fault.
typedef struct {
  const char *message;
  const char *label; // Under each slow operation.
  const char *help;
  const char *slow, *fast; // What the price compares: "`slow` takes about 5 times as long as `fast`".
  bool is_minor;           // The cure is a change of design, so only a workload can make it a warning.
} Wording;

// For megamorphic-site and dictionary-mode, whose other causes are in causes.h.
Wording word_mixed_primitives(Check *check, const OperationCause *cause);
Wording word_dictionary(Check *check, const OperationCause *cause);

// Gives a wording with no message for a fault that the rule does not report.
typedef Wording FaultWording(Check *check, const OperationCause *cause);

// Adds a finding for each cause that `word` words, and that has enough evidence.
void report_operations(Check *check, FaultWording *word);

static inline const Operation *first_operation(const OperationCause *cause) { return cause->lead.operation; }

// "`a`, `b`, `c` and more": the names that the costliest operation used.
const char *names_phrase(Check *check, const OperationCause *cause);
// "`Task` objects" or "objects"
const char *operands_phrase(Check *check, const OperationCause *cause);
