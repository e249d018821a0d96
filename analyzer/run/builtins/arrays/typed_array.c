// Typed arrays. Each has elements of its own; once its buffer may be shared it is open, and what it has not
// stored itself is unknown.
#include "run/builtins/arrays/array_buffer.h"
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

// In the order of their elements kinds.
static const struct {
  const char *name;
  uint8_t size;
} FORMATS[] = {{"Int8Array", 1},    {"Uint8Array", 1},    {"Uint8ClampedArray", 1}, {"Int16Array", 2},
               {"Uint16Array", 2},  {"Int32Array", 4},    {"Uint32Array", 4},       {"Float32Array", 4},
               {"Float64Array", 8}, {"BigInt64Array", 8}, {"BigUint64Array", 8}};

typedef struct {
  Value buffer; // Undefined until it is asked for.
  double byte_offset;
} View;

static uint32_t element_size(const Object *array) {
  return FORMATS[array->elements_kind - INT8_ELEMENTS].size;
}

static View *view_of(Vm *vm, Object *array) {
  object_touch(&vm->heap, array);
  return array->data ? array->data : object_add_data(&vm->heap, array, sizeof(View));
}

static void store_all(Vm *vm, Object *array, uint32_t offset, Values values) {
  for (uint32_t i = 0; i < values.count; i++) {
    vm_set(vm, object_value(array), index_key(offset + i), values.items[i], STEP_KEYED_STORE);
  }
}

static double view_buffer(Vm *vm, const Call *call, Object *array) {
  double offset = settle_integer(vm, argument(call, 1), 0, 0);
  *view_of(vm, array) = (View){argument(call, 0), offset};
  object_add_flags(&vm->heap, array, OBJECT_OPEN);
  if (!is_undefined(argument(call, 2))) return settle_integer(vm, argument(call, 2), 1, MAX_GUESSED_LENGTH);
  Value size = array_buffer_length(argument(call, 0));
  return is_number(size) ? floor((as_number(size) - offset) / element_size(array)) : MAX_GUESSED_LENGTH;
}

// The variant is the elements kind.
static Value construct_typed_array(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Object *array = new_instance(vm, call, OBJECT_TYPED_ARRAY, (ElementsKind)call->variant);
  Value source = argument(call, 0);
  Values values = {0};
  double length;
  if (!is_hole(array_buffer_length(source)) || (is_unknown(source) && call->count > 1)) {
    length = view_buffer(vm, call, array);
  } else if (is_object(source) || (is_unknown(source) && !vm_has_type(vm, source, TYPE_NUMBER))) {
    uint32_t count;
    values = list_drain(vm, source, UNDEFINED, UNDEFINED, &count);
    if (count > values.count) object_add_flags(&vm->heap, array, OBJECT_OPEN);
    length = count;
  } else {
    length = settle_integer(vm, source, 1, MAX_GUESSED_LENGTH);
  }
  if (length < 0 || length >= UINT32_MAX) return range_error(vm);
  array->length = (uint32_t)length;
  store_all(vm, array, 0, values);
  return object_value(array);
}

static Value construct_abstract(Vm *vm, const Call *call) {
  (void)call;
  return type_error(vm);
}

static Value typed_array_from(Vm *vm, const Call *call) {
  uint32_t length;
  Values values = list_drain(vm, argument(call, 0), argument(call, 1), argument(call, 2), &length);
  return list_construct(vm, call->self, values, length);
}

static Value typed_array_of(Vm *vm, const Call *call) {
  Values values = {0};
  for (uint32_t i = 0; i < call->count; i++) vec_push(vm->heap.arena, &values, argument(call, i));
  return list_construct(vm, call->self, values, values.count);
}

static Value shared_buffer(Vm *vm, Object *array) {
  if (is_undefined(view_of(vm, array)->buffer)) {
    Value buffer = array_buffer_new(vm, number_value((double)array->length * element_size(array)));
    view_of(vm, array)->buffer = buffer;
    object_add_flags(&vm->heap, array, OBJECT_OPEN);
  }
  return resolved(view_of(vm, array)->buffer);
}

const char *typed_array_name(const Object *array) {
  return FORMATS[array->elements_kind - INT8_ELEMENTS].name;
}

enum { LENGTH, BYTE_LENGTH, BYTE_OFFSET, BUFFER, TAG };

static Value typed_array_part(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) {
    return call->variant == TAG && !is_unknown(call->self) ? UNDEFINED : wrong_receiver(vm, call, TYPE_ANY);
  }
  Object *array = as_object(call->self);
  switch (call->variant) {
    case LENGTH: return number_value(array->length);
    case BYTE_LENGTH: return number_value((double)array->length * element_size(array));
    case BYTE_OFFSET: return number_value(view_of(vm, array)->byte_offset);
    case BUFFER: return shared_buffer(vm, array);
    default: return vm_string(vm, text_of(typed_array_name(array)));
  }
}

static Value typed_array_set(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  Object *array = as_object(call->self);
  if (is_unknown(argument(call, 0)) || is_unknown(argument(call, 1))) {
    object_add_flags(&vm->heap, array, OBJECT_OPEN);
    return UNDEFINED;
  }
  Values values = list_as_arguments(vm, argument(call, 0));
  double offset = settle_integer(vm, argument(call, 1), 0, 0);
  if (offset < 0 || offset + values.count > array->length) return range_error(vm);
  if (values.count == MAX_LIST_ELEMENTS) object_add_flags(&vm->heap, array, OBJECT_OPEN);
  store_all(vm, array, (uint32_t)offset, values);
  return UNDEFINED;
}

static Value typed_array_subarray(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) return wrong_receiver(vm, call, TYPE_OBJECT);
  List list = list_open(vm, call->self);
  uint32_t start = settle_position(vm, argument(call, 0), list.length, 0);
  uint32_t end = settle_position(vm, argument(call, 1), list.length, list.length);
  Values values = {0};
  list_collect(vm, &list, start, end, &values);
  Value part = list_new_like(vm, &list, values, end > start ? end - start : 0, HOLEY_ELEMENTS);
  if (!is_kind(part, OBJECT_TYPED_ARRAY)) return part;
  Object *whole = as_object(call->self);
  Value buffer = shared_buffer(vm, whole);
  double offset = view_of(vm, whole)->byte_offset + (double)start * element_size(whole);
  *view_of(vm, as_object(part)) = (View){buffer, offset};
  object_add_flags(&vm->heap, as_object(part), OBJECT_OPEN);
  return part;
}

static Object *install_shared_prototype(Vm *vm) {
  static const NativeMethod methods[] = {{"set", typed_array_set, 1, 0},
                                         {"subarray", typed_array_subarray, 2, 0}};
  static const NativeMethod getters[] = {
      {"buffer", typed_array_part, 0, BUFFER},
      {"byteLength", typed_array_part, 0, BYTE_LENGTH},
      {"byteOffset", typed_array_part, 0, BYTE_OFFSET},
      {"length", typed_array_part, 0, LENGTH},
      {"Symbol(Symbol.toStringTag)", typed_array_part, 0, TAG},
  };
  Object *prototype = install_object(vm, "TypedArray", NULL);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_getters(vm, prototype, getters, COUNT_OF(getters));
  install_array_changes(vm, prototype, false);
  install_array_copies(vm, prototype, false);
  install_array_visits(vm, prototype);
  install_array_searches(vm, prototype);
  install_array_sorts(vm, prototype);
  install_array_iteration(vm, prototype);
  return prototype;
}

void install_typed_arrays(Vm *vm) {
  static const NativeMethod abstract = {"TypedArray", construct_abstract, 0, 0};
  static const NativeMethod statics[] = {{"from", typed_array_from, 1, 0}, {"of", typed_array_of, 0, 0}};
  Object *shared = install_shared_prototype(vm);
  Object *base = vm_new_native(vm, &abstract, UNDEFINED);
  object_add_flags(&vm->heap, base, OBJECT_BUILTIN);
  install_value(vm, base, "prototype", object_value(shared));
  install_value(vm, shared, "constructor", object_value(base));
  install_methods(vm, base, statics, COUNT_OF(statics));
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
    NativeMethod method = {FORMATS[i].name, construct_typed_array, 3, (int)(INT8_ELEMENTS + i)};
    Object *prototype = install_object(vm, FORMATS[i].name, shared);
    Object *constructor = install_class(vm, &method, prototype);
    constructor->prototype = object_value(base);
    install_value(vm, prototype, "BYTES_PER_ELEMENT", smi_value(FORMATS[i].size));
    install_value(vm, constructor, "BYTES_PER_ELEMENT", smi_value(FORMATS[i].size));
  }
}
