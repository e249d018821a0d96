// ArrayBuffer, SharedArrayBuffer and DataView.
#include "run/builtins/arrays/array_buffer.h"

#include "run/builtins/objects.h"

enum { BYTE_LENGTH, BYTE_OFFSET, BUFFER, PART_COUNT };

// Other builtins make OBJECT_HOST objects too; the brand tells ours apart.
typedef struct {
  const char *brand;
  Value parts[PART_COUNT];
} Bytes;

static const char BUFFER_BRAND[] = "ArrayBuffer";
static const char SHARED_BRAND[] = "SharedArrayBuffer";
static const char VIEW_BRAND[] = "DataView";

static const Bytes *bytes_of(Value value, const char *brand) {
  return is_object(value) ? branded_data(as_object(value), brand) : NULL;
}

const char *array_buffer_brand(Value value) {
  if (bytes_of(value, BUFFER_BRAND)) return BUFFER_BRAND;
  if (bytes_of(value, SHARED_BRAND)) return SHARED_BRAND;
  return bytes_of(value, VIEW_BRAND) ? VIEW_BRAND : NULL;
}

static Value with_bytes(Vm *vm, Object *object, Bytes bytes) {
  *(Bytes *)object_add_data(&vm->heap, object, sizeof bytes) = bytes;
  return object_value(object);
}

Value array_buffer_length(Value value) {
  const Bytes *bytes = bytes_of(value, BUFFER_BRAND);
  if (!bytes) bytes = bytes_of(value, SHARED_BRAND);
  return bytes ? resolved(bytes->parts[BYTE_LENGTH]) : HOLE;
}

Value array_buffer_new(Vm *vm, Value byte_length) {
  Value constructor = vm_get(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), vm_key(vm, "ArrayBuffer"));
  return vm_construct(vm, constructor, constructor, &byte_length, 1);
}

static Value size_argument(Vm *vm, const Call *call, uint32_t index) {
  Value size = argument(call, index);
  return is_unknown(size) ? vm_to_number(vm, size) : number_value(settle_integer(vm, size, 0, 0));
}

// The variant says whether it is shared.
static Value construct_buffer(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Value length = size_argument(vm, call, 0);
  if (is_number(length) && as_number(length) < 0) return range_error(vm);
  return with_bytes(vm, new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS),
                    (Bytes){call->variant ? SHARED_BRAND : BUFFER_BRAND, {length}});
}

static Value buffer_slice(Vm *vm, const Call *call) {
  Value length = array_buffer_length(call->self);
  if (is_hole(length)) return wrong_receiver(vm, call, TYPE_OBJECT);
  if (!is_smi(length)) return array_buffer_new(vm, vm_unknown_result(vm, call, TYPE_SMI));
  uint32_t size = (uint32_t)as_smi(length);
  uint32_t start = settle_position(vm, argument(call, 0), size, 0);
  uint32_t end = settle_position(vm, argument(call, 1), size, size);
  return array_buffer_new(vm, number_value(end > start ? end - start : 0));
}

static Value buffer_is_view(Vm *vm, const Call *call) {
  Value value = argument(call, 0);
  if (is_unknown(value) && (types_of(value) & TYPE_OBJECT)) return vm_unknown_result(vm, call, TYPE_BOOLEAN);
  return boolean_value(is_kind(value, OBJECT_TYPED_ARRAY) || bytes_of(value, VIEW_BRAND));
}

static Value construct_view(Vm *vm, const Call *call) {
  Value buffer = argument(call, 0);
  Value size = array_buffer_length(buffer);
  if (is_undefined(call->new_target) || (is_hole(size) && !is_unknown(buffer))) return type_error(vm);
  Value offset = size_argument(vm, call, 1);
  Value length = size_argument(vm, call, 2);
  if (is_undefined(argument(call, 2))) {
    bool is_known = is_number(size) && is_number(offset);
    length =
        is_known ? number_value(as_number(size) - as_number(offset)) : vm_unknown_result(vm, call, TYPE_SMI);
  }
  Object *view = new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS);
  return with_bytes(vm, view, (Bytes){VIEW_BRAND, {length, offset, buffer}});
}

static Value buffer_length(Vm *vm, const Call *call) {
  const Bytes *bytes = bytes_of(call->self, call->variant ? SHARED_BRAND : BUFFER_BRAND);
  return bytes ? resolved(bytes->parts[BYTE_LENGTH]) : wrong_receiver(vm, call, TYPE_SMI);
}

static Value get_part(Vm *vm, const Call *call) {
  const Bytes *bytes = bytes_of(call->self, VIEW_BRAND);
  return bytes ? resolved(bytes->parts[call->variant]) : wrong_receiver(vm, call, TYPE_ANY);
}

// The variant is the type of what is read.
static Value view_read(Vm *vm, const Call *call) {
  if (!bytes_of(call->self, VIEW_BRAND)) return wrong_receiver(vm, call, (Types)call->variant);
  return unknown_new(&vm->heap, (Types)call->variant, vm_fresh_seed(vm, vm_call_seed(vm, call)));
}

static Value view_write(Vm *vm, const Call *call) {
  return bytes_of(call->self, VIEW_BRAND) ? UNDEFINED : wrong_receiver(vm, call, TYPE_UNDEFINED);
}

static void install_buffer(Vm *vm, const char *name, bool is_shared) {
  static const NativeMethod slice = {"slice", buffer_slice, 2, 0};
  const NativeMethod byte_length = {"byteLength", buffer_length, 0, is_shared};
  static const NativeMethod is_view = {"isView", buffer_is_view, 1, 0};
  Object *prototype = install_tagged(vm, name, NULL);
  install_methods(vm, prototype, &slice, 1);
  install_getters(vm, prototype, &byte_length, 1);
  install_methods(vm, install_class(vm, &(NativeMethod){name, construct_buffer, 1, is_shared}, prototype),
                  &is_view, 1);
}

static void install_view(Vm *vm) {
  static const NativeMethod constructor = {"DataView", construct_view, 1, 0};
  static const NativeMethod getters[] = {
      {"buffer", get_part, 0, BUFFER},
      {"byteLength", get_part, 0, BYTE_LENGTH},
      {"byteOffset", get_part, 0, BYTE_OFFSET},
  };
  static const struct {
    const char *name;
    Types types;
  } formats[] = {{"Int8", TYPE_SMI},        {"Uint8", TYPE_SMI},       {"Int16", TYPE_SMI},
                 {"Uint16", TYPE_SMI},      {"Int32", TYPE_SMI},       {"Uint32", TYPE_NUMBER},
                 {"Float16", TYPE_NUMBER},  {"Float32", TYPE_NUMBER},  {"Float64", TYPE_NUMBER},
                 {"BigInt64", TYPE_BIGINT}, {"BigUint64", TYPE_BIGINT}};
  Object *prototype = install_tagged(vm, "DataView", NULL);
  install_class(vm, &constructor, prototype);
  install_getters(vm, prototype, getters, COUNT_OF(getters));
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    NativeMethod pair[] = {
        {arena_format(vm->heap.arena, "get%s", formats[i].name), view_read, 1, (int)formats[i].types},
        {arena_format(vm->heap.arena, "set%s", formats[i].name), view_write, 2, 0},
    };
    install_methods(vm, prototype, pair, COUNT_OF(pair));
  }
}

void install_array_buffers(Vm *vm) {
  install_buffer(vm, BUFFER_BRAND, false);
  install_buffer(vm, SHARED_BRAND, true);
  install_view(vm);
}
