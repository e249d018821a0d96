// String methods that look for something in a string, split it there, or compare it.
#include "run/builtins/text/matching.h"

enum { INDEX_OF, LAST_INDEX_OF, INCLUDES, STARTS_WITH, ENDS_WITH };

static Value unknown_search(Vm *vm, const Call *call) {
  if (call->variant > LAST_INDEX_OF) return decided_result(vm, call);
  return unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, -1, MAX_STRING_LENGTH);
}

static Value string_find(Vm *vm, const Call *call) {
  static const int directions[] = {[INDEX_OF] = 1, [LAST_INDEX_OF] = -1, [INCLUDES] = 1, [ENDS_WITH] = 0};
  Value string = this_string(vm, call), needle = vm_to_string(vm, argument(call, 0));
  bool from_end = call->variant == LAST_INDEX_OF || call->variant == ENDS_WITH;
  // Only `lastIndexOf` takes NaN for the end.
  bool ignores_position = call->variant == LAST_INDEX_OF && value_is(argument(call, 1), number_value(NAN));
  double from;
  if (!integer_argument(vm, call, 1, from_end ? INFINITY : 0, &from) || !is_string(string) ||
      !is_string(needle))
    return unknown_search(vm, call);
  uint32_t position = clamp_position(ignores_position ? INFINITY : from, as_string(string)->length);
  if (call->variant == ENDS_WITH) {
    if (position < as_string(needle)->length) return FALSE_VALUE;
    position -= as_string(needle)->length;
  }
  Occurrence outcome =
      find_substring(vm, units_of(string), units_of(needle), directions[call->variant], &position);
  if (outcome == OUT_OF_BUDGET) return unknown_search(vm, call);
  if (call->variant > LAST_INDEX_OF) return boolean_value(outcome == FOUND);
  return smi_value(outcome == FOUND ? (int32_t)position : -1);
}

static Value string_split(Vm *vm, const Call *call) {
  Value result;
  if (delegate_to_pattern(vm, call, SYMBOL_SPLIT, &result)) return result;
  Value string = this_string(vm, call);
  uint32_t limit = split_limit(vm, call);
  if (is_undefined(argument(call, 0)))
    return object_value(vm_new_array(vm, &string, limit > 0, PACKED_ELEMENTS));
  Value separator = vm_to_string(vm, argument(call, 0));
  if (!is_string(string) || !is_string(separator)) return unknown_pieces(vm, call, limit);
  uint32_t length = as_string(string)->length, gap = as_string(separator)->length;
  Values pieces = {0};
  for (uint32_t start = 0; start < length + (gap > 0) && pieces.count < limit;) {
    uint32_t end = start + (gap == 0);
    Occurrence outcome = find_substring(vm, units_of(string), units_of(separator), 1, &end);
    if (outcome == OUT_OF_BUDGET || !vm_tick(vm, 1)) return unknown_pieces(vm, call, limit);
    if (outcome == NOT_FOUND) end = length;
    vec_push(vm->heap.arena, &pieces, substring_of(vm, string, start, end));
    start = end + gap;
  }
  return object_value(vm_new_array(vm, pieces.items, pieces.count, PACKED_ELEMENTS));
}

// `match`, `matchAll` and `search`; the variant is the symbol.
static Value string_apply_pattern(Vm *vm, const Call *call) {
  uint32_t symbol = (uint32_t)call->variant;
  Value result;
  if (delegate_to_pattern(vm, call, symbol, &result)) return result;
  Value string = this_string(vm, call),
        flags = symbol == SYMBOL_MATCH_ALL ? vm_string(vm, text_of("g")) : UNDEFINED;
  Value regexp = regexp_create(vm, argument(call, 0), flags, UNDEFINED);
  return vm_call(vm, vm_get(vm, regexp, name_key(symbol)), regexp, &string, 1);
}

// Whether the default collation orders it as its code units do.
static bool collates_plainly(Utf16 text) {
  for (uint32_t i = 0; i < text.length; i++)
    if (digit_value(text.units[i]) == 36 || (text.units[i] >= 'A' && text.units[i] <= 'Z')) return false;
  return true;
}

static Value string_locale_compare(Vm *vm, const Call *call) {
  Value left = this_string(vm, call), right = vm_to_string(vm, argument(call, 0));
  if (is_string(left) && is_string(right) && call->count == 1 &&
      charge_characters(vm, as_string(left)->length + as_string(right)->length)) {
    int order = string_compare(as_string(left), as_string(right));
    if (order == 0 || (collates_plainly(units_of(left)) && collates_plainly(units_of(right))))
      return smi_value(COMPARE(order, 0));
  }
  return unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, -1, 1);
}

void install_string_search(Vm *vm) {
  static const NativeMethod methods[] = {
      {"indexOf", string_find, 1, INDEX_OF},
      {"lastIndexOf", string_find, 1, LAST_INDEX_OF},
      {"includes", string_find, 1, INCLUDES},
      {"startsWith", string_find, 1, STARTS_WITH},
      {"endsWith", string_find, 1, ENDS_WITH},
      {"split", string_split, 2, 0},
      {"match", string_apply_pattern, 1, SYMBOL_MATCH},
      {"matchAll", string_apply_pattern, 1, SYMBOL_MATCH_ALL},
      {"search", string_apply_pattern, 1, SYMBOL_SEARCH},
      {"localeCompare", string_locale_compare, 1, 0},
  };
  install_methods(vm, vm->intrinsics[INTRINSIC_STRING_PROTOTYPE], methods, COUNT_OF(methods));
}
