// Typed arrays: views of bytes.
#include "run/builtins/arrays/array_buffer.h"
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

// In the order of their elements kinds.
static const char *const NAMES[] = {"Int8Array",    "Uint8Array",    "Uint8ClampedArray", "Int16Array",
                                    "Uint16Array",  "Int32Array",    "Uint32Array",       "Float32Array",
                                    "Float64Array", "BigInt64Array", "BigUint64Array"};

static Value with_bytes(Vm *vm, Object *array, Bytes bytes) {
  *(Bytes *)object_add_data(&vm->heap, array, sizeof bytes) = bytes;
  array->length = bytes.length / element_size(array->elements_kind);
  return object_value(array);
}

Value byte_array_new(Vm *vm, Intrinsic prototype, Bytes bytes) {
  return with_bytes(
      vm, vm_new_builtin(vm, OBJECT_TYPED_ARRAY, vm->intrinsics[prototype], UNDEFINED, UINT8_ELEMENTS),
      bytes);
}

static Bytes elements_between(const Object *array, uint32_t start, uint32_t end) {
  uint32_t size = element_size(array->elements_kind);
  return bytes_part(typed_array_bytes(array), start * size, end > start ? (end - start) * size : 0);
}

void typed_array_forget(Vm *vm, const Object *array, uint32_t start) {
  if (start >= array->length) return;
  Bytes rest = elements_between(array, start, array->length);
  if (charge_bytes(vm, rest.length)) bytes_forget(&vm->heap, rest, start);
}

// The elements of `source` go to `array` from `offset` on, where they fit.
static void copy_elements(Vm *vm, Object *array, uint32_t offset, const Object *source) {
  Bytes from = typed_array_bytes(source);
  if (!charge_bytes(vm, from.length)) return;
  if (array->elements_kind == source->elements_kind) {
    bytes_copy(&vm->heap, elements_between(array, offset, array->length), from);
    return;
  }
  Values values = list_as_arguments(vm, object_value(source));
  for (uint32_t i = 0; i < values.count; i++)
    object_set_element(&vm->heap, array, offset + i, values.items[i]);
  if (values.count < source->length) typed_array_forget(vm, array, offset + values.count);
}

static void store_all(Vm *vm, Object *array, uint32_t offset, Values values) {
  for (uint32_t i = 0; i < values.count; i++) {
    vm_set(vm, object_value(array), index_key(offset + i), values.items[i], STEP_KEYED_STORE);
  }
}

// Where the buffer, or the part of it, is not known, the view has unknown bytes of its own.
static Value view_buffer(Vm *vm, const Call *call, Object *array) {
  uint32_t size = element_size(array->elements_kind);
  Bytes whole;
  bool is_known = array_buffer_bytes(argument(call, 0), &whole) && !is_unknown(argument(call, 1)) &&
                  is_number(vm_get(vm, argument(call, 0), vm_key(vm, "byteLength")));
  double offset = is_known ? settle_integer(vm, argument(call, 1), 0, 0) : 0;
  double length = is_known ? whole.length - offset : MAX_GUESSED_LENGTH * size;
  if (!is_undefined(argument(call, 2)))
    length = settle_integer(vm, argument(call, 2), 1, MAX_GUESSED_LENGTH) * size;
  if (offset < 0 || length < 0 || length >= UINT32_MAX) return range_error(vm);
  if (!is_known)
    return with_bytes(vm, array, bytes_new_unknown(&vm->heap, (uint32_t)length, vm_call_seed(vm, call)));
  if (offset + length > whole.length || fmod(offset, size) != 0 || fmod(length, size) != 0)
    return range_error(vm);
  return with_bytes(vm, array, bytes_part(whole, (uint32_t)offset, (uint32_t)length));
}

// The variant is the elements kind.
static Value construct_typed_array(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Object *array = new_instance(vm, call, OBJECT_TYPED_ARRAY, (ElementsKind)call->variant);
  Value source = argument(call, 0);
  if (array_buffer_bytes(source, &(Bytes){0}) || (is_unknown(source) && call->count > 1))
    return view_buffer(vm, call, array);
  Values values = {0};
  uint32_t count = 0;
  double length;
  if (is_kind(source, OBJECT_TYPED_ARRAY)) {
    length = as_object(source)->length;
  } else if (is_object(source) || (is_unknown(source) && !vm_has_type(vm, source, TYPE_NUMBER))) {
    values = list_drain(vm, source, UNDEFINED, UNDEFINED, &count);
    length = count;
  } else {
    length = settle_integer(vm, source, 1, MAX_GUESSED_LENGTH);
  }
  length *= element_size(array->elements_kind);
  if (length < 0 || length >= UINT32_MAX) return range_error(vm);
  with_bytes(vm, array, allocate_bytes(vm, (uint32_t)length));
  if (is_kind(source, OBJECT_TYPED_ARRAY)) copy_elements(vm, array, 0, as_object(source));
  store_all(vm, array, 0, values);
  if (count > values.count) typed_array_forget(vm, array, values.count);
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

const char *typed_array_name(const Object *array) { return NAMES[array->elements_kind - INT8_ELEMENTS]; }

enum { LENGTH, BYTE_LENGTH, BYTE_OFFSET, BUFFER, TAG };

static Value typed_array_part(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) {
    return call->variant == TAG && !is_unknown(call->self) ? UNDEFINED : wrong_receiver(vm, call, TYPE_ANY);
  }
  Object *array = as_object(call->self);
  switch (call->variant) {
    case LENGTH: return number_value(array->length);
    case BYTE_LENGTH: return number_value(typed_array_bytes(array).length);
    case BYTE_OFFSET: return number_value(typed_array_bytes(array).offset);
    case BUFFER: return array_buffer_of(vm, typed_array_bytes(array));
    default: return vm_string(vm, text_of(typed_array_name(array)));
  }
}

static Value typed_array_set(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  Object *array = as_object(call->self);
  Value source = argument(call, 0);
  double offset = is_unknown(argument(call, 1)) ? 0 : settle_integer(vm, argument(call, 1), 0, 0);
  if (offset < 0 || offset > array->length) return range_error(vm);
  if (is_unknown(source) || is_unknown(argument(call, 1))) {
    typed_array_forget(vm, array, (uint32_t)offset);
    return UNDEFINED;
  }
  List list = list_open(vm, source);
  if (offset + list.length > array->length) return range_error(vm);
  if (is_kind(source, OBJECT_TYPED_ARRAY)) {
    copy_elements(vm, array, (uint32_t)offset, as_object(source));
  } else {
    store_all(vm, array, (uint32_t)offset, list_as_arguments(vm, source));
    if (list_is_cut(&list)) typed_array_forget(vm, array, (uint32_t)offset + list.reach);
  }
  return UNDEFINED;
}

// An array of the same class. A subclass's constructor is run, with a view's arguments.
static Value view_like(Vm *vm, const Object *model, Bytes bytes) {
  Value prototype = model->prototype;
  if (is_object(prototype) && (as_object(prototype)->flags & OBJECT_BUILTIN)) {
    return with_bytes(
        vm, vm_new_builtin(vm, OBJECT_TYPED_ARRAY, as_object(prototype), UNDEFINED, model->elements_kind),
        bytes);
  }
  Value constructor = vm_get(vm, object_value(model), name_key(NAME_CONSTRUCTOR));
  uint32_t length = bytes.length / element_size(model->elements_kind);
  Value arguments[] = {array_buffer_of(vm, bytes), number_value(bytes.offset), number_value(length)};
  return vm_construct(vm, constructor, constructor, arguments, COUNT_OF(arguments));
}

Value typed_array_slice(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) return wrong_receiver(vm, call, TYPE_OBJECT);
  const Object *whole = as_object(call->self);
  uint32_t start = settle_position(vm, argument(call, 0), whole->length, 0);
  Bytes part =
      elements_between(whole, start, settle_position(vm, argument(call, 1), whole->length, whole->length));
  if (!call->variant) return view_like(vm, whole, part);
  Bytes copy = allocate_bytes(vm, part.length);
  if (charge_bytes(vm, part.length)) bytes_copy(&vm->heap, copy, part);
  return view_like(vm, whole, copy);
}

void bytes_repeat(Vm *vm, Bytes bytes, uint32_t period) {
  for (uint64_t done = period; done > 0 && done < bytes.length && done < MAX_KNOWN_BYTES; done *= 2) {
    if (!charge_bytes(vm, (uint32_t)done)) return;
    bytes_copy(&vm->heap, bytes_part(bytes, (uint32_t)done, bytes.length - (uint32_t)done),
               bytes_part(bytes, 0, (uint32_t)done));
  }
}

static Value typed_array_fill(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Object *array = as_object(call->self);
  uint32_t start = settle_position(vm, argument(call, 1), array->length, 0);
  uint32_t end = settle_position(vm, argument(call, 2), array->length, array->length);
  if (start >= end) return call->self;
  vm_set(vm, call->self, index_key(start), argument(call, 0), STEP_KEYED_STORE);
  bytes_repeat(vm, elements_between(array, start, end), element_size(array->elements_kind));
  return call->self;
}

static Object *install_shared_prototype(Vm *vm) {
  static const NativeMethod methods[] = {{"set", typed_array_set, 1, 0},
                                         {"subarray", typed_array_slice, 2, 0},
                                         {"slice", typed_array_slice, 2, 1},
                                         {"fill", typed_array_fill, 1, 0}};
  static const NativeMethod getters[] = {
      {"buffer", typed_array_part, 0, BUFFER},
      {"byteLength", typed_array_part, 0, BYTE_LENGTH},
      {"byteOffset", typed_array_part, 0, BYTE_OFFSET},
      {"length", typed_array_part, 0, LENGTH},
      {"Symbol(Symbol.toStringTag)", typed_array_part, 0, TAG},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_TYPED_ARRAY_PROTOTYPE];
  install_getters(vm, prototype, getters, COUNT_OF(getters));
  install_array_changes(vm, prototype, false);
  install_array_copies(vm, prototype, false);
  install_array_visits(vm, prototype);
  install_array_searches(vm, prototype);
  install_array_sorts(vm, prototype);
  install_array_iteration(vm, prototype);
  // Last, since two of them take the place of the general ones.
  install_methods(vm, prototype, methods, COUNT_OF(methods));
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
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
    NativeMethod method = {NAMES[i], construct_typed_array, 3, (int)(INT8_ELEMENTS + i)};
    Value size = number_value(element_size((ElementsKind)method.variant));
    Object *prototype = method.variant == UINT8_ELEMENTS ? vm->intrinsics[INTRINSIC_UINT8_ARRAY_PROTOTYPE]
                                                         : install_object(vm, NAMES[i], shared);
    Object *constructor = install_class(vm, &method, prototype);
    constructor->prototype = object_value(base);
    install_value(vm, prototype, "BYTES_PER_ELEMENT", size);
    install_value(vm, constructor, "BYTES_PER_ELEMENT", size);
  }
}
