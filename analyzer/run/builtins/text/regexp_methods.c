// What a RegExp does with a string: exec, test, match, matchAll, search and split.
#include "run/builtins/text/matching.h"

enum { MAX_INVENTED_MATCHES = 3 };

static Value regexp_exec(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) return wrong_receiver(vm, call, TYPE_ARRAY | TYPE_NULL);
  Match match;
  return match_next(vm, call->self, vm_to_string(vm, argument(call, 0)), &match) ? match_array(vm, &match)
                                                                                 : NULL_VALUE;
}

static Value regexp_test(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) return wrong_receiver(vm, call, TYPE_BOOLEAN);
  Match match;
  return boolean_value(match_next(vm, call->self, vm_to_string(vm, argument(call, 0)), &match));
}

static Value regexp_search(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) return wrong_receiver(vm, call, TYPE_SMI);
  const RegexpData *data = regexp_data(call->self);
  Value subject = vm_to_string(vm, argument(call, 0));
  Match match;
  bool found = match_from(vm, regexp_compiled(vm, data->source, data->flags), data->source, subject,
                          smi_value(0), &match);
  return found ? match.index : smi_value(-1);
}

// Steps through all matches: `source` is the RegExp, `extra` the subject, `position` where to go on, or NONE
// at the end, and `variant` counts the invented matches.
static bool advance(Vm *vm, IteratorState *state, Match *match) {
  if (state->position == NONE) return false;
  const RegexpData *data = regexp_data(state->source);
  const Regexp *pattern = regexp_compiled(vm, data->source, data->flags);
  bool found =
      match_from(vm, pattern, data->source, state->extra, smi_value((int32_t)state->position), match);
  Value next = found ? match_resume(match) : UNDEFINED;
  state->variant += match->is_invented;
  bool goes_on = is_smi(next) && (data->flags & REGEXP_GLOBAL) && state->variant < MAX_INVENTED_MATCHES;
  state->position = goes_on ? (uint32_t)as_smi(next) : NONE;
  return found;
}

// Whether the pattern is plain text, which V8 searches for without its engine.
static bool is_atom(const RegexpData *data) {
  if (!is_string(data->source) || data->flags & (REGEXP_IGNORE_CASE | REGEXP_STICKY)) return false;
  const String *source = as_string(data->source);
  for (uint32_t i = 0; i < source->length; i++) {
    bool is_escaped = source->units[i] == '\\' && i + 1 < source->length;
    uint16_t unit = source->units[i += is_escaped];
    const char *special = is_escaped ? "bBdDsSwWpPk123456789" : "^$.*+?()[]{}|";
    if (unit > 0 && unit <= INT8_MAX && strchr(special, unit)) return false;
  }
  return true;
}

static Value regexp_match_method(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP) || !(regexp_data(call->self)->flags & REGEXP_GLOBAL))
    return regexp_exec(vm, call);
  IteratorState state = {.source = call->self, .extra = vm_to_string(vm, argument(call, 0))};
  regexp_set_last_index(vm, call->self, smi_value(0));
  Values found = {0};
  for (Match match; vm_tick(vm, 1) && advance(vm, &state, &match);)
    vec_push(vm->heap.arena, &found, match_group(vm, &match, 0));
  ElementsKind kind = vm->traits->global_match_is_holey && is_atom(regexp_data(call->self)) ? HOLEY_ELEMENTS
                                                                                            : PACKED_ELEMENTS;
  return found.count ? object_value(vm_new_array(vm, found.items, found.count, kind)) : NULL_VALUE;
}

static bool next_match_array(Vm *vm, IteratorState *state, Value *value) {
  Match match;
  if (!advance(vm, state, &match)) return false;
  *value = match_array(vm, &match);
  return true;
}

static Value regexp_match_all(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) return wrong_receiver(vm, call, TYPE_OBJECT);
  IteratorState state = {
      .step = next_match_array, .source = call->self, .extra = vm_to_string(vm, argument(call, 0))};
  Value start = vm_get(vm, call->self, name_key(NAME_LAST_INDEX));
  if (is_smi(start) && as_smi(start) > 0) state.position = (uint32_t)as_smi(start);
  return vm_new_iterator(vm, as_object(call->bound), state);
}

static Value regexp_split(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_REGEXP)) return wrong_receiver(vm, call, TYPE_ARRAY);
  Value subject = vm_to_string(vm, argument(call, 0)), source = regexp_data(call->self)->source;
  uint32_t limit = split_limit(vm, call);
  if (!is_string(subject)) return unknown_pieces(vm, call, limit);
  const Regexp *pattern =
      regexp_compiled(vm, source, regexp_data(call->self)->flags & ~(uint32_t)REGEXP_STICKY);
  uint32_t length = as_string(subject)->length, piece_start = 0;
  Values pieces = {0};
  Match match;
  bool found = false;
  for (Value from = smi_value(0); pieces.count < limit; from = match_resume(&match)) {
    found = match_from(vm, pattern, source, subject, from, &match);
    if (match.is_invented || !vm_tick(vm, 1)) return unknown_pieces(vm, call, limit);
    if (!found || match.spans[0] >= length) break;
    if (match.spans[1] == piece_start) continue;
    vec_push(vm->heap.arena, &pieces, substring_of(vm, subject, piece_start, match.spans[0]));
    for (uint32_t group = 1; group < pattern->groups.count; group++)
      vec_push(vm->heap.arena, &pieces, match_group(vm, &match, group));
    piece_start = match.spans[1];
  }
  if (length > 0 || !found) vec_push(vm->heap.arena, &pieces, substring_of(vm, subject, piece_start, length));
  return object_value(
      vm_new_array(vm, pieces.items, pieces.count < limit ? pieces.count : limit, PACKED_ELEMENTS));
}

void install_regexp_methods(Vm *vm) {
  static const NativeMethod methods[] = {{"exec", regexp_exec, 1, 0}, {"test", regexp_test, 1, 0}};
  static const NativeMethod match = {"Symbol(Symbol.match)", regexp_match_method, 1, 0};
  static const NativeMethod match_all = {"Symbol(Symbol.matchAll)", regexp_match_all, 1, 0};
  static const NativeMethod search = {"Symbol(Symbol.search)", regexp_search, 1, 0};
  static const NativeMethod split = {"Symbol(Symbol.split)", regexp_split, 2, 0};
  Object *prototype = vm->intrinsics[INTRINSIC_REGEXP_PROTOTYPE];
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_methods(vm, prototype, &match, 1);
  install_methods(vm, prototype, &search, 1);
  install_methods(vm, prototype, &split, 1);
  Value iterators = object_value(
      install_tagged(vm, "RegExp String Iterator", vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE]));
  install_bound_methods(vm, prototype, &match_all, 1, iterators);
}
