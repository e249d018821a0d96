// `JSON.stringify`. An unknown makes the text unknown, and the walk goes on, since it runs the program's
// `toJSON` methods and replacer.
#include <stdio.h>

#include "run/builtins/primitives.h"
#include "run/interp/proxy.h"
#include "run/interp/reliance.h"

enum { MAX_DEPTH = 128, MAX_VALUES = MAX_STRING_LENGTH / 2, MAX_INDENT = 10 };

typedef struct {
  Vm *vm;
  StringBuilder text;
  Value replacer; // A function, or undefined.
  KeyVec allowed;
  bool has_allowed;
  Key to_json;
  uint16_t indent[MAX_INDENT];
  uint32_t indent_length;
  const Object *path[MAX_DEPTH];
  uint32_t depth, values;
} Writer;

static void write_quoted(StringBuilder *text, Value string) {
  static const char controls[] = "\b\f\n\r\t\"\\", letters[] = "bfnrt\"\\";
  text->is_unknown |= !is_string(string);
  append_ascii(text, "\"");
  for (uint32_t at = 0; !text->is_unknown && at < as_string(string)->length;) {
    uint32_t character = utf16_next(units_of(string), &at);
    const char *control = character > 0 && character < 0x80 ? strchr(controls, (int)character) : NULL;
    char escape[16] = "";
    if (control) {
      snprintf(escape, sizeof escape, "\\%c", letters[control - controls]);
    } else if (character < ' ' || is_lead_surrogate(character) || is_trail_surrogate(character)) {
      snprintf(escape, sizeof escape, "\\u%04x", character);
    } else {
      append_code_point(text, character);
    }
    append_ascii(text, escape);
  }
  append_ascii(text, "\"");
}

static void write_line_break(Writer *writer) {
  if (writer->indent_length == 0) return;
  append_ascii(&writer->text, "\n");
  for (uint32_t i = 0; i < writer->depth; i++)
    append_units(&writer->text, writer->indent, writer->indent_length);
}

// What is written for `value`, which `holder` has under `key`; undefined if it is left out.
static Value prepare(Writer *writer, Value holder, Key key, Value value) {
  Vm *vm = writer->vm;
  Value method = is_object(value) ? vm_get(vm, value, writer->to_json) : UNDEFINED;
  if (is_kind(method, OBJECT_FUNCTION))
    value = vm_call(vm, method, value, (Value[]){key_to_value(&vm->heap, key)}, 1);
  if (!is_undefined(writer->replacer))
    value = vm_call_each(vm, writer->replacer, holder, (Value[]){key_to_value(&vm->heap, key), value}, 2);
  return is_symbol(value) || is_kind(value, OBJECT_FUNCTION) ? UNDEFINED : unwrapped(value);
}

static void write_value(Writer *writer, Value value);

static bool may_go_on(Writer *writer) {
  bool goes_on = ++writer->values <= MAX_VALUES && vm_tick(writer->vm, 1);
  writer->text.is_unknown |= !goes_on;
  return goes_on;
}

static bool is_list(const Object *object) {
  return is_kind(proxy_unwrapped(object_value(object)), OBJECT_ARRAY);
}

// Returns how many it wrote.
static uint32_t write_members(Writer *writer, Object *object) {
  Vm *vm = writer->vm;
  bool is_array = is_list(object);
  // A replacer is also called for the keys that hold `undefined`.
  if (!is_array)
    rely_on_keys(vm, object_value(object), is_undefined(writer->replacer) ? RELIES_ON_JSON : RELIES_ON_KEYS);
  KeyVec keys = is_array ? (KeyVec){0} : writer->has_allowed ? writer->allowed : vm_own_keys(vm, object, 0);
  uint32_t count = is_array ? as_object(proxy_unwrapped(object_value(object)))->length : keys.count,
           written = 0;
  for (uint32_t i = 0; i < count && may_go_on(writer); i++) {
    Key key = is_array ? index_key(i) : keys.items[i];
    Value value = prepare(writer, object_value(object), key, vm_get(vm, object_value(object), key));
    if (is_undefined(value) && !is_array) continue;
    if (written++ > 0) append_ascii(&writer->text, ",");
    write_line_break(writer);
    if (!is_array) {
      write_quoted(&writer->text, key_to_value(&vm->heap, key));
      append_ascii(&writer->text, writer->indent_length ? ": " : ":");
    }
    write_value(writer, value);
  }
  return written;
}

static void write_object(Writer *writer, Object *object) {
  bool is_cycle = false;
  for (uint32_t i = 0; i < writer->depth; i++) is_cycle |= writer->path[i] == object;
  if (is_cycle || writer->depth == MAX_DEPTH) {
    if (is_cycle) vm_fail(writer->vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
    writer->text.is_unknown = true;
    writer->values = MAX_VALUES;
    return;
  }
  writer->text.is_unknown |= (object->flags & (OBJECT_OPEN | OBJECT_AMBIENT | OBJECT_INPUT)) != 0;
  append_ascii(&writer->text, is_list(object) ? "[" : "{");
  writer->path[writer->depth++] = object;
  uint32_t written = write_members(writer, object);
  writer->depth--;
  if (written > 0) write_line_break(writer);
  append_ascii(&writer->text, is_list(object) ? "]" : "}");
}

static void write_value(Writer *writer, Value value) {
  if (is_object(value)) {
    write_object(writer, as_object(value));
  } else if (is_nullish(value) || (is_number(value) && !isfinite(as_number(value)))) {
    append_ascii(&writer->text, "null");
  } else if (is_number(value) || is_boolean(value)) {
    append_string(&writer->text, vm_to_string(writer->vm, value));
  } else {
    write_quoted(&writer->text, value);
  }
}

static void read_allowed(Writer *writer, const Object *list) {
  Vm *vm = writer->vm;
  Dict *seen = dict_new(&vm->heap);
  writer->has_allowed = true;
  for (uint32_t i = 0; i < list->length && may_go_on(writer); i++) {
    Value item = unwrapped(resolved(object_get_element(list, i)));
    writer->text.is_unknown |= is_unknown(item);
    Value name = is_number(item) ? vm_to_string(vm, item) : item;
    if (!is_string(name) || !is_hole(dict_get(seen, name))) continue;
    dict_set(&vm->heap, seen, name, name);
    vec_push(vm->heap.arena, &writer->allowed, key_from_string(&vm->heap, as_string(name)));
  }
}

static void read_indent(Writer *writer, Value space) {
  writer->text.is_unknown |= is_unknown(space);
  if (is_string(space)) writer->indent_length = clamp_position(as_string(space)->length, MAX_INDENT);
  if (is_number(space) && as_number(space) >= 1)
    writer->indent_length = clamp_position(as_number(space), MAX_INDENT);
  for (uint32_t i = 0; i < writer->indent_length; i++)
    writer->indent[i] = is_string(space) ? as_string(space)->units[i] : ' ';
}

Value json_stringify(Vm *vm, const Call *call) {
  Value value = argument(call, 0), replacer = argument(call, 1), holder = UNDEFINED;
  Writer writer = {
      .vm = vm, .text = {.vm = vm, .is_unknown = is_unknown(replacer)}, .to_json = vm_key(vm, "toJSON")};
  if (is_kind(replacer, OBJECT_ARRAY)) read_allowed(&writer, as_object(replacer));
  if (is_kind(replacer, OBJECT_FUNCTION)) {
    writer.replacer = replacer;
    holder = json_holder(vm, value);
  }
  read_indent(&writer, unwrapped(argument(call, 2)));
  value = prepare(&writer, holder, name_key(NAME_EMPTY), value);
  if (is_undefined(value)) return UNDEFINED;
  write_value(&writer, value);
  return built_string(&writer.text, call);
}
