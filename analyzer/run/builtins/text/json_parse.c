// `JSON.parse`, with the maps that V8's parser gives.
#include <cjson/cJSON.h>

#include "run/builtins/builtins.h"
#include "run/builtins/primitives.h"

enum {
  MAX_REVIVER_DEPTH = 200,
  JSON_TYPES = TYPE_NULL | TYPE_BOOLEAN | TYPE_NUMBER | TYPE_STRING | TYPE_ARRAY | TYPE_OBJECT,
};

// `sibling` is the item before it in an array, or undefined.
static Value convert(Vm *vm, const cJSON *json, Value sibling);

static Value convert_array(Vm *vm, const cJSON *json) {
  Object *array = vm_start_array(vm);
  uint32_t index = 0;
  Value previous = UNDEFINED;
  for (const cJSON *item = json->child; item && !vm->unwinding; item = item->next) {
    previous = convert(vm, item, previous);
    object_put_element(&vm->heap, array, index++, previous);
  }
  object_finish_array(&vm->heap, array, PACKED_SMI_ELEMENTS, STEP_PARSE);
  return object_value(array);
}

// An object that starts as its sibling does, and has no more keys, is built along the sibling's map.
static uint32_t slots_for(Vm *vm, uint32_t named, Key first, ElementsKind elements, Value sibling) {
  if (!vm->traits->json_follows_sibling || named == 0 || !is_kind(sibling, OBJECT_PLAIN)) return named;
  const Object *model = as_object(sibling);
  MapInfo map = map_info(vm->heap.maps, model->map);
  bool fits = map.property_count >= named && map.elements == elements && model->properties[0].key == first.id;
  return fits ? map.inobject_slots : named;
}

// As in V8, the members exist before the object does.
static Value convert_object(Vm *vm, const cJSON *json, Value sibling) {
  struct Member {
    Key key;
    Value value;
  } *members = ARENA_ARRAY(vm->heap.arena, struct Member, cJSON_GetArraySize(json));
  uint32_t count = 0, named = 0, end = 0;
  Key first = {KEY_UNKNOWN, 0};
  for (const cJSON *item = json->child; item && !vm->unwinding; item = item->next) {
    Key key = vm_key(vm, item->string);
    members[count++] = (struct Member){key, convert(vm, item, UNDEFINED)};
    if (key.kind == KEY_NAME && named++ == 0) first = key;
    if (key.kind == KEY_INDEX && key.id >= end) end = key.id + 1;
  }
  ElementsKind elements = backing_is_wasteful(count - named, end) ? DICTIONARY_ELEMENTS : HOLEY_ELEMENTS;
  Object *object = vm_new_object(vm, slots_for(vm, named, first, elements, sibling), STEP_PARSE);
  object_set_elements_kind(&vm->heap, object, elements);
  for (uint32_t i = 0; i < count; i++) {
    if (members[i].key.kind == KEY_INDEX) {
      object_put_element(&vm->heap, object, members[i].key.id, members[i].value);
    } else {
      vm_define(vm, object, members[i].key, members[i].value, STEP_LITERAL_KEY);
    }
  }
  return object_value(object);
}

// cJSON's limit on nesting bounds the recursion.
static Value convert(Vm *vm, const cJSON *json, Value sibling) {
  if (cJSON_IsNumber(json)) return number_value(json->valuedouble);
  if (cJSON_IsString(json)) return vm_string(vm, text_of(json->valuestring));
  if (cJSON_IsArray(json)) return convert_array(vm, json);
  if (cJSON_IsObject(json)) return convert_object(vm, json, sibling);
  return cJSON_IsBool(json) ? boolean_value(cJSON_IsTrue(json)) : NULL_VALUE;
}

Value json_module(Vm *vm, Text text) {
  if (!charge_characters(vm, 2 * (uint64_t)text.length))
    return unknown_new(&vm->heap, (Types)JSON_TYPES, hash_bytes(text.bytes, text.length));
  const char *end = NULL, *limit = text.bytes + text.length;
  cJSON *json = cJSON_ParseWithLengthOpts(text.bytes, text.length, &end, false);
  while (json && end < limit && *end && strchr(" \t\r\n", *end)) end++;
  Value value =
      json && end == limit ? convert(vm, json, UNDEFINED) : vm_fail(vm, INTRINSIC_SYNTAX_ERROR_PROTOTYPE);
  cJSON_Delete(json);
  return value;
}

static Value revive(Vm *vm, Value reviver, Value holder, Key key, uint32_t depth) {
  Value value = vm_get(vm, holder, key);
  KeyVec keys =
      is_object(value) && depth < MAX_REVIVER_DEPTH ? vm_own_keys(vm, as_object(value), 0) : (KeyVec){0};
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    Value member = revive(vm, reviver, value, keys.items[i], depth + 1);
    if (is_undefined(member)) vm_delete(vm, value, keys.items[i]);
    if (!is_undefined(member)) vm_define(vm, as_object(value), keys.items[i], member, STEP_DEFINE);
  }
  Value arguments[] = {key_to_value(&vm->heap, key), value};
  return vm_call_each(vm, reviver, holder, arguments, 2);
}

static Value json_parse_method(Vm *vm, const Call *call) {
  Value text = vm_to_string(vm, argument(call, 0)), reviver = argument(call, 1);
  if (!is_string(text)) {
    Value result = vm_unknown_result(vm, call, (Types)JSON_TYPES);
    uint64_t seed = seed_of(&vm->heap, result);
    Value member[] = {unknown_new(&vm->heap, TYPE_STRING, hash_mix(seed, 0)),
                      unknown_new(&vm->heap, (Types)JSON_TYPES, hash_mix(seed, 1))};
    if (is_kind(reviver, OBJECT_FUNCTION)) vm_call_each(vm, reviver, result, member, 2);
    return result;
  }
  Value result = json_module(vm, string_to_text(&vm->heap, as_string(text)));
  if (!is_kind(reviver, OBJECT_FUNCTION)) return result;
  return revive(vm, reviver, json_holder(vm, result), name_key(NAME_EMPTY), 0);
}

Value json_holder(Vm *vm, Value root) {
  Object *holder = vm_new_object(vm, 0, STEP_BUILTIN);
  vm_define(vm, holder, name_key(NAME_EMPTY), root, STEP_LITERAL_KEY);
  return object_value(holder);
}

void install_json(Vm *vm) {
  static const NativeMethod methods[] = {{"parse", json_parse_method, 2, 0},
                                         {"stringify", json_stringify, 3, 0}};
  Object *json = install_object(vm, "JSON", NULL);
  install_methods(vm, json, methods, COUNT_OF(methods));
  install_tag(vm, json, "JSON");
  install_value(vm, vm->intrinsics[INTRINSIC_GLOBAL], "JSON", object_value(json));
}
