// ArrayBuffer, SharedArrayBuffer and DataView.
#include "run/builtins/arrays/array_buffer.h"

#include "run/builtins/objects.h"

// The room that a buffer gets when its size is unknown.
enum { GUESSED_BYTES = 64 };

// Other builtins make OBJECT_HOST objects too; the brand tells ours apart.
typedef struct {
  const char *brand;
  Bytes bytes;
  Value length; // As the program sees it. If that is unknown, so is all that lies beyond `bytes`.
} Block;

static const char BUFFER_BRAND[] = "ArrayBuffer";
static const char SHARED_BRAND[] = "SharedArrayBuffer";
static const char VIEW_BRAND[] = "DataView";

static const Block *block_of(Value value, const char *brand) {
  return is_object(value) ? branded_data(as_object(value), brand) : NULL;
}

static const Block *buffer_block(Value value) {
  const Block *block = block_of(value, BUFFER_BRAND);
  return block ? block : block_of(value, SHARED_BRAND);
}

const char *array_buffer_brand(Value value) {
  const Block *block = buffer_block(value);
  if (!block) block = block_of(value, VIEW_BRAND);
  return block ? block->brand : NULL;
}

bool array_buffer_bytes(Value value, Bytes *bytes) {
  const Block *block = buffer_block(value);
  if (block) *bytes = block->bytes;
  return block != NULL;
}

bool view_bytes(Value value, Bytes *bytes) {
  const Block *block = block_of(value, VIEW_BRAND);
  if (!block && !is_kind(value, OBJECT_TYPED_ARRAY)) return false;
  *bytes = block ? block->bytes : typed_array_bytes(as_object(value));
  return true;
}

static Value with_block(Vm *vm, Object *object, Block block) {
  *(Block *)object_add_data(&vm->heap, object, sizeof block) = block;
  if (block.brand != VIEW_BRAND) cell_set(&vm->heap, &block.bytes.store->owner, object_value(object));
  return object_value(object);
}

Value array_buffer_of(Vm *vm, Bytes bytes) {
  ByteStore *store = bytes.store;
  if (!is_undefined(store->owner.value)) return store->owner.value;
  Object *prototype = vm->intrinsics[INTRINSIC_ARRAY_BUFFER_PROTOTYPE];
  return with_block(vm, vm_new_builtin(vm, OBJECT_HOST, prototype, UNDEFINED, HOLEY_ELEMENTS),
                    (Block){BUFFER_BRAND, {store, 0, store->length}, number_value(store->length)});
}

static Block unsized_block(Vm *vm, const Call *call, const char *brand) {
  return (Block){brand, bytes_new_unknown(&vm->heap, GUESSED_BYTES, vm_call_seed(vm, call)),
                 vm_unknown_result(vm, call, TYPE_SMI)};
}

// The variant says whether it is shared.
static Value construct_buffer(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  const char *brand = call->variant ? SHARED_BRAND : BUFFER_BRAND;
  Value size = vm_to_number(vm, argument(call, 0));
  double length = is_unknown(size) ? GUESSED_BYTES : settle_integer(vm, size, 0, 0);
  if (length < 0 || length >= UINT32_MAX) return range_error(vm);
  Block block = {brand, allocate_bytes(vm, (uint32_t)length), is_unknown(size) ? size : number_value(length)};
  return with_block(vm, new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS), block);
}

static Value buffer_slice(Vm *vm, const Call *call) {
  const Block *whole = buffer_block(call->self);
  if (!whole) return wrong_receiver(vm, call, TYPE_OBJECT);
  Value above = as_object(call->self)->prototype;
  Object *prototype = is_object(above) ? as_object(above) : vm->intrinsics[INTRINSIC_ARRAY_BUFFER_PROTOTYPE];
  Object *part = vm_new_builtin(vm, OBJECT_HOST, prototype, UNDEFINED, HOLEY_ELEMENTS);
  if (is_unknown(whole->length)) return with_block(vm, part, unsized_block(vm, call, whole->brand));
  uint32_t size = whole->bytes.length;
  uint32_t start = settle_position(vm, argument(call, 0), size, 0);
  uint32_t end = settle_position(vm, argument(call, 1), size, size);
  Bytes copy = allocate_bytes(vm, end > start ? end - start : 0);
  if (charge_bytes(vm, copy.length))
    bytes_copy(&vm->heap, copy, bytes_part(whole->bytes, start, copy.length));
  return with_block(vm, part, (Block){whole->brand, copy, number_value(copy.length)});
}

static Value buffer_is_view(Vm *vm, const Call *call) {
  Value value = argument(call, 0);
  if (is_unknown(value) && (types_of(value) & TYPE_OBJECT)) return vm_unknown_result(vm, call, TYPE_BOOLEAN);
  return boolean_value(view_bytes(value, &(Bytes){0}));
}

static Value construct_view(Vm *vm, const Call *call) {
  const Block *buffer = buffer_block(argument(call, 0));
  if (is_undefined(call->new_target) || (!buffer && !is_unknown(argument(call, 0)))) return type_error(vm);
  Object *view = new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS);
  if (!buffer || is_unknown(buffer->length) || is_unknown(argument(call, 1)) || is_unknown(argument(call, 2)))
    return with_block(vm, view, unsized_block(vm, call, VIEW_BRAND));
  double offset = settle_integer(vm, argument(call, 1), 0, 0), room = buffer->bytes.length - offset;
  double length = is_undefined(argument(call, 2)) ? room : settle_integer(vm, argument(call, 2), 0, 0);
  if (offset < 0 || length < 0 || length > room) return range_error(vm);
  Bytes bytes = bytes_part(buffer->bytes, (uint32_t)offset, (uint32_t)length);
  return with_block(vm, view, (Block){VIEW_BRAND, bytes, number_value(length)});
}

static Value buffer_length(Vm *vm, const Call *call) {
  const Block *block = block_of(call->self, call->variant ? SHARED_BRAND : BUFFER_BRAND);
  return block ? block->length : wrong_receiver(vm, call, TYPE_SMI);
}

enum { BYTE_LENGTH, BYTE_OFFSET, BUFFER };

static Value view_part(Vm *vm, const Call *call) {
  const Block *view = block_of(call->self, VIEW_BRAND);
  if (!view) return wrong_receiver(vm, call, TYPE_ANY);
  if (call->variant == BUFFER) return array_buffer_of(vm, view->bytes);
  return call->variant == BYTE_OFFSET ? number_value(view->bytes.offset) : view->length;
}

// The variant is an elements kind. Half floats have none, and are two bytes whose value is unknown.
enum { WRITES = 1 << 8, HALF_FLOAT = 1 << 9 };

static Value view_access(Vm *vm, const Call *call) {
  const Block *view = block_of(call->self, VIEW_BRAND);
  bool writes = call->variant & WRITES, is_half = call->variant & HALF_FLOAT;
  if (!view) return wrong_receiver(vm, call, writes ? TYPE_UNDEFINED : TYPE_NUMBER);
  ElementsKind kind = (ElementsKind)(call->variant & (WRITES - 1));
  Value place = vm_to_number(vm, argument(call, 0)), value = vm_to_number(vm, argument(call, writes));
  double offset = is_unknown(place) ? INFINITY : settle_integer(vm, place, 0, 0);
  uint32_t size = element_size(kind);
  Bytes at;
  if (offset >= 0 && offset + size <= view->bytes.length) {
    at = bytes_part(view->bytes, (uint32_t)offset, size);
  } else if (is_unknown(place) || is_unknown(view->length)) {
    at = bytes_new_unknown(&vm->heap, size, vm_fresh_seed(vm, vm_call_seed(vm, call)));
  } else {
    return range_error(vm);
  }
  bool is_big_endian = !vm_truthy(vm, argument(call, 1 + writes));
  Value half = is_half ? vm_unknown_result(vm, call, TYPE_NUMBER) : UNDEFINED;
  if (!writes) return is_half ? half : bytes_load(&vm->heap, at, kind, is_big_endian);
  bytes_store(&vm->heap, at, kind, is_big_endian, is_half ? half : value);
  return UNDEFINED;
}

static void install_buffer(Vm *vm, const char *name, Object *prototype, bool is_shared) {
  static const NativeMethod slice = {"slice", buffer_slice, 2, 0};
  const NativeMethod byte_length = {"byteLength", buffer_length, 0, is_shared};
  static const NativeMethod is_view = {"isView", buffer_is_view, 1, 0};
  install_tag(vm, prototype, name);
  install_methods(vm, prototype, &slice, 1);
  install_getters(vm, prototype, &byte_length, 1);
  install_methods(vm, install_class(vm, &(NativeMethod){name, construct_buffer, 1, is_shared}, prototype),
                  &is_view, 1);
}

#define ACCESSORS(name, kind) \
  {"get" name, view_access, 1, kind}, { "set" name, view_access, 2, (kind) | WRITES }

static void install_view(Vm *vm) {
  static const NativeMethod constructor = {"DataView", construct_view, 1, 0};
  static const NativeMethod getters[] = {
      {"buffer", view_part, 0, BUFFER},
      {"byteLength", view_part, 0, BYTE_LENGTH},
      {"byteOffset", view_part, 0, BYTE_OFFSET},
  };
  static const NativeMethod methods[] = {
      ACCESSORS("Int8", INT8_ELEMENTS),
      ACCESSORS("Uint8", UINT8_ELEMENTS),
      ACCESSORS("Int16", INT16_ELEMENTS),
      ACCESSORS("Uint16", UINT16_ELEMENTS),
      ACCESSORS("Int32", INT32_ELEMENTS),
      ACCESSORS("Uint32", UINT32_ELEMENTS),
      ACCESSORS("Float16", UINT16_ELEMENTS | HALF_FLOAT),
      ACCESSORS("Float32", FLOAT32_ELEMENTS),
      ACCESSORS("Float64", FLOAT64_ELEMENTS),
      ACCESSORS("BigInt64", BIGINT64_ELEMENTS),
      ACCESSORS("BigUint64", BIGUINT64_ELEMENTS),
  };
  Object *prototype = install_tagged(vm, "DataView", NULL);
  install_class(vm, &constructor, prototype);
  install_getters(vm, prototype, getters, COUNT_OF(getters));
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}

void install_array_buffers(Vm *vm) {
  install_buffer(vm, BUFFER_BRAND, vm->intrinsics[INTRINSIC_ARRAY_BUFFER_PROTOTYPE], false);
  install_buffer(vm, SHARED_BRAND, install_object(vm, SHARED_BRAND, NULL), true);
  install_view(vm);
}
