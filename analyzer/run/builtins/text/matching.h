// Matching regular expressions against values, any of which may be unknown.
#pragma once
#include "run/builtins/primitives.h"

// The data of an OBJECT_REGEXP.
typedef struct {
  Value source; // A string, or an unknown.
  uint32_t flags;
} RegexpData;

static inline const RegexpData *regexp_data(Value regexp) { return as_object(regexp)->data; }

// `new RegExp(pattern, flags)`.
Value regexp_create(Vm *vm, Value pattern, Value flags, Value new_target);
// An unknown source gives a pattern that is unsupported, and has no groups.
const Regexp *regexp_compiled(Vm *vm, Value source, uint32_t flags);
RegexpMatcher *regexp_matcher(Vm *vm);

typedef struct {
  const Regexp *pattern;
  Value subject;
  Value text;            // The string that `spans` points into: the subject, or a sample. Else undefined.
  const uint32_t *spans; // The start and end of each group.
  Value index, end;      // In the subject.
  bool is_invented;      // The outcome could not be computed, and was decided.
  uint64_t seed;
} Match;

// Looks for a match from `start`, a Smi or an unknown. It leaves `lastIndex` alone.
bool match_from(Vm *vm, const Regexp *pattern, Value source, Value subject, Value start, Match *match);
// Makes up a match, for a search that is taken to succeed.
void match_invent(Vm *vm, Value start, Match *match);
// What `exec` does before it builds its result.
bool match_next(Vm *vm, Value regexp, Value subject, Match *match);
// Where a search for all matches goes on after this one: one character further, if it was empty.
Value match_resume(const Match *match);
void regexp_set_last_index(Vm *vm, Value regexp, Value index);

Value match_group(Vm *vm, const Match *match, uint32_t group);
// The `groups` object, or undefined.
Value match_named_groups(Vm *vm, const Match *match);
Value match_array(Vm *vm, const Match *match);

// A String method such as `match` hands over to the method that its first argument has under `symbol`.
// False if there is none.
bool delegate_to_pattern(Vm *vm, const Call *call, uint32_t symbol, Value *result);
// What splitting gives when it cannot be computed: a few unknown strings.
Value unknown_pieces(Vm *vm, const Call *call, uint32_t limit);
// The second argument of `split`.
uint32_t split_limit(Vm *vm, const Call *call);
