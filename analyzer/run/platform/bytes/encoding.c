#include "run/platform/bytes/encoding.h"

static const struct {
  const char *name;
  Encoding encoding;
} names[] = {{"utf8", ENCODING_UTF8},   {"utf16le", ENCODING_UTF16}, {"latin1", ENCODING_LATIN1},
             {"ascii", ENCODING_ASCII}, {"base64", ENCODING_BASE64}, {"base64url", ENCODING_BASE64URL},
             {"hex", ENCODING_HEX},     {"utf-8", ENCODING_UTF8},    {"utf-16le", ENCODING_UTF16},
             {"ucs2", ENCODING_UTF16},  {"ucs-2", ENCODING_UTF16},   {"binary", ENCODING_LATIN1},
             {"", ENCODING_UTF8}};

static const char BASE64_DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

Encoding encoding_of(Vm *vm, Value name) {
  if (is_nullish(name)) return ENCODING_UTF8;
  Text text;
  if (!known_text(vm, name, &text)) return ENCODING_UNKNOWN;
  text = text_lowered(vm, text);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (text_is(text, names[i].name)) return names[i].encoding;
  return ENCODING_INVALID;
}

const char *encoding_name(Encoding encoding) {
  return names[encoding < ENCODING_INVALID ? encoding : 0].name;
}

static void encode_utf8(Buffer *raw, Utf16 text) {
  for (uint32_t at = 0; at < text.length;) {
    uint32_t code_point = utf16_next(text, &at);
    buffer_add_code_point(raw, code_point >> 11 == 0x1B ? REPLACEMENT_CHARACTER : code_point);
  }
}

// Node takes either alphabet, and passes over any other character.
static void encode_base64(Buffer *raw, Utf16 text) {
  uint32_t bits = 0, count = 0;
  for (uint32_t i = 0; i < text.length && text.units[i] != '='; i++) {
    uint16_t unit = text.units[i] == '-' ? '+' : text.units[i] == '_' ? '/' : text.units[i];
    const char *digit = unit > 0 && unit < 0x80 ? strchr(BASE64_DIGITS, unit) : NULL;
    if (!digit) continue;
    bits = (bits & 0xFF) << 6 | (uint32_t)(digit - BASE64_DIGITS);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    buffer_add_char(raw, (char)(bits >> count));
  }
}

static void encode_hex(Buffer *raw, Utf16 text) {
  for (uint32_t i = 0; i + 1 < text.length; i += 2) {
    uint32_t high = digit_value(text.units[i]), low = digit_value(text.units[i + 1]);
    if (high >= 16 || low >= 16) return;
    buffer_add_char(raw, (char)(high << 4 | low));
  }
}

bool encode_string(Vm *vm, Value string, Encoding encoding, Text *raw) {
  if (!is_string(string) || encoding >= ENCODING_INVALID || !charge_characters(vm, as_string(string)->length))
    return false;
  Utf16 text = units_of(string);
  Buffer bytes = {.arena = vm->heap.arena};
  vec_reserve(bytes.arena, &bytes, text.length + 1);
  if (encoding == ENCODING_UTF8) {
    encode_utf8(&bytes, text);
  } else if (encoding == ENCODING_HEX) {
    encode_hex(&bytes, text);
  } else if (encoding >= ENCODING_BASE64) {
    encode_base64(&bytes, text);
  } else {
    for (uint32_t i = 0; i < text.length; i++) {
      buffer_add_char(&bytes, (char)text.units[i]);
      if (encoding == ENCODING_UTF16) buffer_add_char(&bytes, (char)(text.units[i] >> 8));
    }
  }
  *raw = text_built(&bytes);
  return true;
}

bool known_bytes(Vm *vm, Bytes bytes, Text *raw) {
  if (bytes.length > MAX_KNOWN_BYTES || !charge_bytes(vm, bytes.length)) return false;
  char *copy = arena_alloc(vm->heap.arena, bytes.length + 1);
  *raw = (Text){copy, bytes.length};
  return bytes_read(bytes, copy);
}

static uint32_t sequence_length(uint8_t lead) {
  return lead < 0xC2 || lead > 0xF4 ? 1 : lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
}

// As the Encoding standard has it: the longest start of a sequence that could be valid is one error.
static uint32_t next_code_point(Text raw, uint32_t *at) {
  uint8_t lead = (uint8_t)raw.bytes[(*at)++];
  uint32_t length = sequence_length(lead), code_point = lead & (0x7FU >> length);
  if (length == 1) return lead < 0x80 ? lead : REPLACEMENT_CHARACTER;
  uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (uint32_t i = 1; i < length; i++, low = 0x80, high = 0xBF) {
    uint8_t byte = *at < raw.length ? (uint8_t)raw.bytes[*at] : 0;
    if (byte < low || byte > high) return REPLACEMENT_CHARACTER;
    code_point = code_point << 6 | (byte & 0x3F);
    ++*at;
  }
  return code_point;
}

static void decode_base64(StringBuilder *text, Text raw, bool is_for_url) {
  for (uint32_t at = 0; at < raw.length; at += 3) {
    uint32_t bits = 0, count = raw.length - at < 3 ? raw.length - at : 3;
    for (uint32_t i = 0; i < 3; i++) bits = bits << 8 | (i < count ? (uint8_t)raw.bytes[at + i] : 0);
    for (uint32_t i = 0; i < (is_for_url ? count + 1 : 4); i++) {
      int digit = i > count ? '=' : BASE64_DIGITS[bits >> (18 - 6 * i) & 0x3F];
      if (is_for_url) digit = digit == '+' ? '-' : digit == '/' ? '_' : digit;
      append_code_point(text, (uint32_t)digit);
    }
  }
}

static void decode_next(StringBuilder *text, Text raw, uint32_t *at, Encoding encoding) {
  if (encoding == ENCODING_UTF8) {
    append_code_point(text, next_code_point(raw, at));
    return;
  }
  uint32_t byte = (uint8_t)raw.bytes[(*at)++];
  if (encoding == ENCODING_HEX) {
    append_ascii(text, (char[]){"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15], 0});
  } else if (encoding != ENCODING_UTF16) {
    append_code_point(text, encoding == ENCODING_ASCII ? byte & 0x7F : byte);
  } else if (*at < raw.length) {
    append_code_point(text, byte | (uint32_t)(uint8_t)raw.bytes[(*at)++] << 8);
  }
}

Value decode_raw(Vm *vm, Text raw, Encoding encoding) {
  StringBuilder text = {.vm = vm,
                        .is_unknown = encoding >= ENCODING_INVALID || raw.length / 4 > MAX_STRING_LENGTH};
  if (!text.is_unknown && (encoding == ENCODING_BASE64 || encoding == ENCODING_BASE64URL)) {
    decode_base64(&text, raw, encoding == ENCODING_BASE64URL);
  } else {
    for (uint32_t at = 0; at < raw.length && !text.is_unknown;) decode_next(&text, raw, &at, encoding);
  }
  if (text.is_unknown) return unknown_new(&vm->heap, TYPE_STRING, hash_mix(raw.length, encoding));
  return string_value(string_from_units(&vm->heap, text.units.items, text.units.count));
}

Value decode_bytes(Vm *vm, Bytes bytes, Encoding encoding) {
  Text raw;
  if (bytes.length / 4 <= MAX_STRING_LENGTH && known_bytes(vm, bytes, &raw))
    return decode_raw(vm, raw, encoding);
  return unknown_new(&vm->heap, TYPE_STRING, bytes_seed(bytes));
}

// How many bytes at the end need more to follow.
static uint32_t unfinished_bytes(Text raw, Encoding encoding) {
  if (encoding == ENCODING_BASE64 || encoding == ENCODING_BASE64URL) return raw.length % 3;
  if (encoding == ENCODING_UTF16) {
    uint32_t odd = raw.length % 2;
    return raw.length >= 2 && (uint8_t)raw.bytes[raw.length - odd - 1] >> 2 == 0x36 ? odd + 2 : odd;
  }
  for (uint32_t count = 1; encoding == ENCODING_UTF8 && count <= 3 && count <= raw.length; count++) {
    uint8_t byte = (uint8_t)raw.bytes[raw.length - count];
    if (byte >> 6 != 2) return sequence_length(byte) > count ? count : 0;
  }
  return 0;
}

Value decode_chunk(Vm *vm, Value *held, Value chunk, Encoding encoding) {
  Buffer all = {.arena = vm->heap.arena};
  Text raw;
  Bytes bytes;
  if (encode_string(vm, *held, ENCODING_LATIN1, &raw)) buffer_add(&all, raw.bytes, raw.length);
  *held = UNDEFINED;
  if (is_undefined(chunk)) return decode_raw(vm, text_built(&all), encoding);
  if (!(view_bytes(chunk, &bytes) || array_buffer_bytes(chunk, &bytes)) || !known_bytes(vm, bytes, &raw))
    return unknown_new(&vm->heap, TYPE_STRING, vm_fresh_seed(vm, TYPE_STRING));
  buffer_add(&all, raw.bytes, raw.length);
  raw = text_built(&all);
  uint32_t end = raw.length - unfinished_bytes(raw, encoding);
  if (end < raw.length) *held = decode_raw(vm, text_part(raw, end, raw.length), ENCODING_LATIN1);
  return decode_raw(vm, text_part(raw, 0, end), encoding);
}
