// The methods that make a new array, or a string, from the elements of others.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"
#include "run/interp/operations.h"
#include "run/interp/proxy.h"

enum { MAX_FLAT_DEPTH = 64 };

static uint32_t add_lengths(uint32_t left, uint32_t right) {
  return right > UINT32_MAX - 1 - left ? UINT32_MAX - 1 : left + right;
}

static Value array_slice(Vm *vm, const Call *call) {
  List list = list_open_to_copy(vm, call);
  uint32_t start = settle_position(vm, argument(call, 0), list.length, 0);
  uint32_t end = settle_position(vm, argument(call, 1), list.length, list.length);
  Values values = {0};
  list_collect(vm, &list, start, end, &values);
  ElementsKind kind = is_kind(list.value, OBJECT_ARGUMENTS) ? HOLEY_ELEMENTS : list_copy_kind(&list);
  return list_new_like(vm, &list, values, end > start ? end - start : 0, kind);
}

typedef struct {
  Values values;
  uint32_t length;
  bool all_fast;
  bool needs_boxes;         // It has holes that a result of doubles cannot take.
  ElementsKind of_arrays;   // The join of the arrays' kinds.
  ElementsKind of_contents; // The same without the empty arrays, and with the other values.
} Concatenation;

// `is_cloned` if the result is just a copy of one array, whose named properties then do not matter.
static void concat_array(Vm *vm, Concatenation *result, const List *list, bool is_cloned) {
  ElementsKind kind = list_is_fast(list) ? list_copy_kind(list) : HOLEY_ELEMENTS;
  list_collect(vm, list, 0, list->length, &result->values);
  result->length = add_lengths(result->length, list->length);
  result->all_fast &= list_is_fast(list) && (is_cloned || list->array->property_count == 0);
  result->of_arrays = elements_join(result->of_arrays, kind);
  bool keeps_holes = kind == HOLEY_DOUBLE_ELEMENTS && vm->traits->concat_keeps_holey_doubles;
  result->needs_boxes |= !keeps_holes && list->array && list->array->used < list->length;
  // A holey array can still go into packed doubles, if it has no actual hole.
  if (list->length > 0)
    result->of_contents = elements_join(result->of_contents, elements_without_holes(kind));
}

static void concat_value(Vm *vm, Concatenation *result, Value value) {
  if (result->values.count == result->length) vec_push(vm->heap.arena, &result->values, value);
  result->length = add_lengths(result->length, 1);
  result->all_fast = false;
  result->of_contents =
      elements_with_value(result->of_contents, element_representation(&vm->heap, resolved(value)));
}

// When anything but fast arrays takes part, V8 keeps only a result of doubles unboxed.
static ElementsKind concat_kind(const Concatenation *result) {
  if (result->all_fast) return result->of_arrays;
  uint32_t holes = 0;
  for (uint32_t i = 0; i < result->values.count; i++) holes += is_hole(result->values.items[i]);
  if (2 * (result->values.count - holes) < result->values.count) return DICTIONARY_ELEMENTS;
  bool is_unboxed = result->of_contents == PACKED_DOUBLE_ELEMENTS && !result->needs_boxes;
  return is_unboxed ? PACKED_DOUBLE_ELEMENTS : HOLEY_ELEMENTS;
}

static bool is_spreadable(Vm *vm, Value value) {
  bool has_say = is_object(chain_holder(value, SYMBOL_IS_CONCAT_SPREADABLE));
  Value answer = has_say ? vm_get(vm, value, name_key(SYMBOL_IS_CONCAT_SPREADABLE)) : UNDEFINED;
  return is_undefined(answer) ? vm_has_type(vm, proxy_unwrapped(value), TYPE_ARRAY) : vm_truthy(vm, answer);
}

static Value array_concat(Vm *vm, const Call *call) {
  if (is_nullish(call->self)) return type_error(vm);
  List self = {.value = vm_as_array(vm, call->self)};
  Concatenation result = {.all_fast = true};
  for (uint32_t i = 0; i <= call->count; i++) {
    Value part = i == 0 ? self.value : argument(call, i - 1);
    if (!is_spreadable(vm, part)) {
      concat_value(vm, &result, part);
      continue;
    }
    List list = list_open(vm, part);
    if (i == 0) self = list;
    // An empty array and one other make a plain copy of the other.
    if (call->count == 1 && i == 1 && self.length == 0) result.of_arrays = PACKED_SMI_ELEMENTS;
    concat_array(vm, &result, &list, call->count == 0 || (call->count == 1 && self.length == 0));
  }
  self.copy_grows = true;
  return list_new_like(vm, &self, result.values, result.length, concat_kind(&result));
}

static void flatten(Vm *vm, Value element, uint32_t depth, Values *values) {
  if (depth == 0 || !vm_has_type(vm, proxy_unwrapped(element), TYPE_ARRAY)) {
    vec_push(vm->heap.arena, values, element);
    return;
  }
  List list = list_open(vm, element);
  for (uint32_t i = 0; i < list.reach && vm_tick(vm, 1); i++) {
    Value inner = list_find(vm, &list, i);
    if (!is_hole(inner)) flatten(vm, inner, depth - 1, values);
  }
}

enum { FLAT, FLAT_MAP };

static Value array_flat(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  double depth = 1;
  if (call->variant == FLAT && !is_undefined(argument(call, 0)))
    depth = settle_integer(vm, argument(call, 0), 1, 2);
  Values values = {0};
  for (uint32_t i = 0; list_goes_on(vm, &list, i); i++) {
    Value element = list_find(vm, &list, i);
    if (is_hole(element)) continue;
    if (call->variant == FLAT_MAP) {
      Value arguments[] = {element, number_value(i), list.value};
      element = vm_call_each(vm, argument(call, 0), argument(call, 1), arguments, 3);
    }
    flatten(vm, element, (uint32_t)fmin(fmax(depth, 0), MAX_FLAT_DEPTH), &values);
  }
  list.copy_grows = true;
  return list_new_like(vm, &list, values, values.count, HOLEY_SMI_ELEMENTS);
}

// `toReversed`, `toSpliced` and `with` leave no holes, and keep the kind only of a packed array.
static Value new_dense_copy(Vm *vm, const List *list, Values values, uint32_t length) {
  for (uint32_t i = 0; i < values.count; i++) {
    if (is_hole(values.items[i])) values.items[i] = UNDEFINED;
  }
  if (is_kind(list->value, OBJECT_TYPED_ARRAY))
    return list_new_like(vm, list, values, length, HOLEY_ELEMENTS);
  bool keeps_kind = length > 0 && !elements_is_holey(list_copy_kind(list));
  return list_new_array(vm, values, length, keeps_kind ? list_copy_kind(list) : PACKED_SMI_ELEMENTS);
}

static Value array_to_reversed(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  Values values = {0};
  list_collect(vm, &list, list.length - list.reach, list.length, &values);
  for (uint32_t i = 0; i < values.count / 2; i++) {
    Value first = values.items[i];
    values.items[i] = values.items[values.count - 1 - i];
    values.items[values.count - 1 - i] = first;
  }
  return new_dense_copy(vm, &list, values, list.length);
}

static Value array_to_spliced(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  uint32_t start = settle_position(vm, argument(call, 0), list.length, 0);
  uint32_t removed = call->count == 0 ? 0 : list.length - start;
  if (call->count > 1)
    removed = (uint32_t)fmin(fmax(settle_integer(vm, argument(call, 1), 0, removed), 0), removed);
  Values values = {0};
  list_collect(vm, &list, 0, start, &values);
  if (values.count == start) {
    for (uint32_t i = 2; i < call->count; i++) vec_push(vm->heap.arena, &values, argument(call, i));
    list_collect(vm, &list, start + removed, list.length, &values);
  }
  return new_dense_copy(vm, &list, values, add_lengths(list.length - removed, rest_count(call, 2)));
}

static Value array_with(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  double index = settle_integer(vm, argument(call, 0), 0, list.length ? list.length - 1 : 0);
  if (index < 0) index += list.length;
  if (index < 0 || index >= list.length) return range_error(vm);
  Values values = {0};
  list_collect(vm, &list, 0, list.length, &values);
  if (index < values.count) values.items[(uint32_t)index] = argument(call, 1);
  return new_dense_copy(vm, &list, values, list.length);
}

typedef struct {
  Vec(uint16_t) units;
  bool is_unknown;
} Joined;

static void append_text(Vm *vm, Joined *joined, Value text) {
  if (!is_string(text) || joined->units.count + as_string(text)->length > MAX_STRING_LENGTH) {
    joined->is_unknown = true;
    return;
  }
  const String *string = as_string(text);
  for (uint32_t i = 0; i < string->length; i++) vec_push(vm->heap.arena, &joined->units, string->units[i]);
}

static Value join_elements(Vm *vm, const Call *call, const List *list, Value separator) {
  Joined joined = {.is_unknown = list_is_cut(list)};
  for (uint32_t i = 0; i < list->reach && !joined.is_unknown && vm_tick(vm, 1); i++) {
    if (i > 0) append_text(vm, &joined, separator);
    Value element = list_get(vm, list, i);
    if (!is_nullish(element)) append_text(vm, &joined, vm_to_string(vm, element));
  }
  if (joined.is_unknown || !list_charge(vm, joined.units.count / 4)) {
    return note_built(vm, unknown_new(&vm->heap, TYPE_STRING, vm_fresh_seed(vm, vm_call_seed(vm, call))));
  }
  if (joined.units.count == 0) return key_to_value(&vm->heap, name_key(NAME_EMPTY));
  return note_built(vm, string_value(string_from_units(&vm->heap, joined.units.items, joined.units.count)));
}

// The bound slot leads to the joins in progress, so that an array that contains itself reads as "" there.
// It is always put back, so it needs no undoing.
static Value array_join(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  Value separator =
      is_undefined(argument(call, 0)) ? vm_string(vm, text_of(",")) : vm_to_string(vm, argument(call, 0));
  Cell *innermost = as_cell(call->bound);
  for (Value join = innermost->value; !is_undefined(join); join = slot_get(join, 1)) {
    if (value_is(slot_get(join, 0), list.value)) return key_to_value(&vm->heap, name_key(NAME_EMPTY));
  }
  Value outer = innermost->value;
  innermost->value = slots_new(vm, (Value[]){list.value, outer}, 2);
  Value text = join_elements(vm, call, &list, separator);
  innermost->value = outer;
  return text;
}

static Value array_to_string(Vm *vm, const Call *call) {
  return invoke_method(vm, call->self, "join", NULL, 0);
}

static Value array_to_locale_string(Vm *vm, const Call *call) {
  return vm_unknown_result(vm, call, TYPE_STRING);
}

void install_array_copies(Vm *vm, Object *prototype, bool resizable) {
  static const NativeMethod shared[] = {
      {"slice", array_slice, 2, 0},
      {"toLocaleString", array_to_locale_string, 0, 0},
      {"toReversed", array_to_reversed, 0, 0},
      {"toString", array_to_string, 0, 0},
      {"with", array_with, 2, 0},
  };
  static const NativeMethod resizing[] = {
      {"concat", array_concat, 1, 0},
      {"flat", array_flat, 0, FLAT},
      {"flatMap", array_flat, 1, FLAT_MAP},
      {"toSpliced", array_to_spliced, 2, 0},
  };
  static const NativeMethod join = {"join", array_join, 1, 0};
  install_methods(vm, prototype, shared, COUNT_OF(shared));
  install_bound_methods(vm, prototype, &join, 1, slots_new(vm, &UNDEFINED, 1));
  if (resizable) install_methods(vm, prototype, resizing, COUNT_OF(resizing));
}
