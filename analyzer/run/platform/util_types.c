// Node's `util.types`, which asks what an object is made of and ignores its prototype.
#include "run/builtins/arrays/array_buffer.h"
#include "run/builtins/collections/collection.h"
#include "run/interp/machine.h"
#include "run/platform/platform.h"

static const char *wrapper_brand(Value primitive) {
  switch (types_of(primitive)) {
    case TYPE_STRING: return "StringObject";
    case TYPE_BOOLEAN: return "BooleanObject";
    case TYPE_SYMBOL: return "SymbolObject";
    case TYPE_BIGINT: return "BigIntObject";
    default: return "NumberObject";
  }
}

static const char *function_brand(const Code *code) {
  uint32_t flags = code ? code->flags : 0;
  if (!(flags & IR_FUNCTION_GENERATOR)) return flags & IR_FUNCTION_ASYNC ? "AsyncFunction" : NULL;
  return flags & IR_FUNCTION_ASYNC ? "AsyncGeneratorFunction" : "GeneratorFunction";
}

static const char *iterator_brand(const IteratorState *state) {
  if (is_kind(state->source, OBJECT_MAP)) return "MapIterator";
  return is_kind(state->source, OBJECT_SET) ? "SetIterator" : NULL;
}

// NULL for an ordinary object.
static const char *brand_of(Object *object) {
  Value value = object_value(object);
  if (object->is_proxy) return "Proxy";
  switch ((ObjectKind)object->kind) {
    case OBJECT_FUNCTION: return function_brand(code_of(value));
    case OBJECT_ARGUMENTS: return "ArgumentsObject";
    case OBJECT_TYPED_ARRAY: return typed_array_name(object);
    case OBJECT_ERROR: return "NativeError";
    case OBJECT_NAMESPACE: return "ModuleNamespaceObject";
    case OBJECT_ITERATOR: return iterator_brand(object->data);
    case OBJECT_GENERATOR: return "GeneratorObject";
    case OBJECT_MAP: return collection_is_weak(object) ? "WeakMap" : "Map";
    case OBJECT_SET: return collection_is_weak(object) ? "WeakSet" : "Set";
    case OBJECT_PROMISE: return "Promise";
    case OBJECT_REGEXP: return "RegExp";
    case OBJECT_DATE: return "Date";
    case OBJECT_WRAPPER: return wrapper_brand(unwrapped(value));
    case OBJECT_HOST: return array_buffer_brand(value);
    default: return NULL;
  }
}

#define TYPED_ARRAYS                                                                                   \
  "Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array " \
  "Float64Array BigInt64Array BigUint64Array"
#define WRAPPERS "StringObject NumberObject BooleanObject SymbolObject BigIntObject"

// `list` has a space on each side of each name.
static bool is_listed(const char *name, const char *list) {
  const char *at = strstr(list, name);
  while (at && (at[-1] != ' ' || at[strlen(name)] != ' ')) at = strstr(at + 1, name);
  return at != NULL;
}

// The bound value is the brands that pass, and the variant the type that they have.
static Value has_brand(Vm *vm, const Call *call) {
  Value value = argument(call, 0);
  if (is_unknown(value)) {
    uint64_t seed = hash_mix(as_unknown(value)->seed, hash_string(payload_of(call->bound)));
    return boolean_value((types_of(value) & (Types)call->variant) &&
                         vm_decide(vm, QUESTION_HAS_RARE_BRAND, seed) &&
                         vm_has_type(vm, value, (Types)call->variant));
  }
  const char *brand = is_object(value) ? brand_of(as_object(value)) : NULL;
  return boolean_value(brand && is_listed(brand, payload_of(call->bound)));
}

static void install_test(Vm *vm, Object *types, Text name, const char *brands, Types type) {
  NativeMethod method = {arena_format(vm->heap.arena, "is%.*s", (int)name.length, name.bytes), has_brand, 1,
                         (int)type};
  const char *list = arena_format(vm->heap.arena, " %s ", brands);
  install_bound_methods(vm, types, &method, 1, tagged(TAG_CELL, (uintptr_t)list));
}

void install_util_types(Vm *vm, Object *util) {
  static const char single[] =
      "ArgumentsObject NativeError ModuleNamespaceObject MapIterator SetIterator GeneratorObject Map Set "
      "WeakMap "
      "WeakSet Promise RegExp Date ArrayBuffer SharedArrayBuffer DataView Proxy External KeyObject "
      "CryptoKey " WRAPPERS " " TYPED_ARRAYS;
  static const struct {
    const char *name, *brands;
    Types type;
  } families[] = {
      {"AsyncFunction", "AsyncFunction AsyncGeneratorFunction", TYPE_FUNCTION},
      {"GeneratorFunction", "GeneratorFunction AsyncGeneratorFunction", TYPE_FUNCTION},
      {"AnyArrayBuffer", "ArrayBuffer SharedArrayBuffer", TYPE_OBJECT},
      {"BoxedPrimitive", WRAPPERS, TYPE_OBJECT},
      {"TypedArray", TYPED_ARRAYS, TYPE_OBJECT},
      {"ArrayBufferView", "DataView " TYPED_ARRAYS, TYPE_OBJECT},
  };
  Object *types = install_open_object(vm, util, "types");
  for (const char *rest = single; *rest;) {
    Text name = {rest, (uint32_t)strcspn(rest, " ")};
    install_test(vm, types, name, arena_format(vm->heap.arena, "%.*s", (int)name.length, rest), TYPE_OBJECT);
    rest += name.length + (rest[name.length] == ' ');
  }
  for (size_t i = 0; i < COUNT_OF(families); i++)
    install_test(vm, types, text_of(families[i].name), families[i].brands, families[i].type);
  install_value(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "util/types", object_value(types));
}
