// Percent-encoding: the four URI functions, and `escape` and `unescape`.
#include <stdio.h>

#include "run/builtins/primitives.h"

enum { COMPONENT, WHOLE_URI };

static bool is_listed(uint32_t character, const char *list) {
  return character > 0 && character < 0x80 && strchr(list, (int)character);
}

static bool is_reserved(uint32_t character, int variant) {
  return variant == WHOLE_URI && is_listed(character, ";/?:@&=+$,#");
}

static void append_escape(StringBuilder *builder, uint32_t unit) {
  char text[16];
  snprintf(text, sizeof text, unit < 0x100 ? "%%%02X" : "%%u%04X", unit);
  append_ascii(builder, text);
}

// The number that `digits` hexadecimal digits spell after `prefix` at `*at`, which moves past them; or NONE.
static uint32_t read_escape(Utf16 text, uint32_t *at, const char *prefix, uint32_t digits) {
  uint32_t next = *at, number = 0;
  if (text.length - next < strlen(prefix) + digits) return NONE;
  for (; *prefix; prefix++)
    if (text.units[next++] != *prefix) return NONE;
  for (; digits > 0; digits--) {
    uint32_t digit = digit_value(text.units[next++]);
    if (digit >= 16) return NONE;
    number = number * 16 + digit;
  }
  *at = next;
  return number;
}

// Each of these converts the character or the escape at `*at`, and returns false if it is malformed.
typedef bool Converter(StringBuilder *builder, Utf16 text, uint32_t *at, int variant);

static bool encode_next(StringBuilder *builder, Utf16 text, uint32_t *at, int variant) {
  uint32_t character = utf16_next(text, at);
  if (digit_value(character) < 36 || is_listed(character, "-_.!~*'()") || is_reserved(character, variant)) {
    append_code_point(builder, character);
    return true;
  }
  Buffer bytes = {.arena = builder->vm->heap.arena};
  buffer_add_code_point(&bytes, character);
  for (uint32_t i = 0; i < bytes.count; i++) append_escape(builder, (uint8_t)bytes.items[i]);
  return !is_lead_surrogate(character) && !is_trail_surrogate(character);
}

static bool decode_next(StringBuilder *builder, Utf16 text, uint32_t *at, int variant) {
  uint32_t start = *at, lead = read_escape(text, at, "%", 2);
  if (lead == NONE || is_reserved(lead, variant)) {
    *at = start + 1;
    append_units(builder, text.units + start, 1);
    return lead != NONE || text.units[start] != '%';
  }
  char bytes[4] = {(char)lead};
  uint32_t count = 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0), used = 0;
  for (uint32_t i = 1; i < count; i++) bytes[i] = (char)read_escape(text, at, "%", 2);
  uint32_t character = utf8_next((Text){bytes, count}, &used);
  append_code_point(builder, character);
  return used == count && (lead < 0x80 || count > 1) && !is_lead_surrogate(character) &&
         !is_trail_surrogate(character);
}

static bool escape_next(StringBuilder *builder, Utf16 text, uint32_t *at, int variant) {
  (void)variant;
  uint32_t unit = text.units[(*at)++];
  if (digit_value(unit) < 36 || is_listed(unit, "@*_+-./")) {
    append_code_point(builder, unit);
  } else {
    append_escape(builder, unit);
  }
  return true;
}

static bool unescape_next(StringBuilder *builder, Utf16 text, uint32_t *at, int variant) {
  (void)variant;
  uint32_t unit = read_escape(text, at, "%u", 4);
  if (unit == NONE) unit = read_escape(text, at, "%", 2);
  append_code_point(builder, unit == NONE ? text.units[(*at)++] : unit);
  return true;
}

static Value convert_all(Vm *vm, const Call *call, Converter *convert) {
  Value string = vm_to_string(vm, argument(call, 0));
  StringBuilder builder = {.vm = vm, .is_unknown = !is_string(string)};
  for (uint32_t at = 0; !builder.is_unknown && at < as_string(string)->length;)
    if (!convert(&builder, units_of(string), &at, call->variant))
      return vm_fail(vm, INTRINSIC_ERROR_PROTOTYPE);
  return built_string(&builder, call);
}

static Value uri_encode(Vm *vm, const Call *call) { return convert_all(vm, call, encode_next); }
static Value uri_decode(Vm *vm, const Call *call) { return convert_all(vm, call, decode_next); }
static Value uri_escape(Vm *vm, const Call *call) { return convert_all(vm, call, escape_next); }
static Value uri_unescape(Vm *vm, const Call *call) { return convert_all(vm, call, unescape_next); }

void install_uri(Vm *vm) {
  static const NativeMethod functions[] = {
      {"encodeURI", uri_encode, 1, WHOLE_URI},
      {"encodeURIComponent", uri_encode, 1, COMPONENT},
      {"decodeURI", uri_decode, 1, WHOLE_URI},
      {"decodeURIComponent", uri_decode, 1, COMPONENT},
      {"escape", uri_escape, 1, 0},
      {"unescape", uri_unescape, 1, 0},
  };
  install_methods(vm, vm->intrinsics[INTRINSIC_GLOBAL], functions, COUNT_OF(functions));
}
