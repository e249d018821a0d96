#include "run/heap/string.h"

#include "base/hash.h"

String *string_new(Heap *heap, uint32_t length) {
  String *string = arena_alloc(heap->arena, sizeof(String) + length * sizeof(uint16_t));
  string->length = length;
  return string;
}

String *string_from_units(Heap *heap, const uint16_t *units, uint32_t length) {
  String *string = string_new(heap, length);
  if (length) memcpy(string->units, units, length * sizeof(uint16_t));
  return string;
}

String *string_from_text(Heap *heap, Text utf8) {
  String *string = string_new(heap, utf16_length(utf8));
  uint16_t *unit = string->units;
  for (uint32_t offset = 0; offset < utf8.length;) {
    uint32_t code_point = utf8_next(utf8, &offset);
    if (code_point >= 0x10000) {
      *unit++ = (uint16_t)(0xD7C0 + (code_point >> 10));
      code_point = 0xDC00 + (code_point & 0x3FF);
    }
    *unit++ = (uint16_t)code_point;
  }
  return string;
}

static bool is_wide(String *string) {
  if (string->is_measured) return string->is_wide;
  uint16_t bits = 0;
  for (uint32_t i = 0; i < string->length; i++) bits |= string->units[i];
  string->is_measured = true;
  string->is_wide = bits > UINT8_MAX;
  return string->is_wide;
}

String *string_concat(Heap *heap, String *left, String *right) {
  uint32_t length = left->length + right->length;
  String *string = arena_reserve(heap->arena, sizeof(String) + length * sizeof(uint16_t));
  *string = (String){.length = length,
                     .form = length < MIN_SHARING_LENGTH ? FORM_FLAT : FORM_JOINED,
                     .is_measured = true,
                     .is_wide = is_wide(left) || is_wide(right)};
  memcpy(string->units, left->units, left->length * sizeof(uint16_t));
  memcpy(string->units + left->length, right->units, right->length * sizeof(uint16_t));
  return string;
}

String *string_part(Heap *heap, String *whole, uint32_t start, uint32_t end) {
  String *part = string_from_units(heap, whole->units + start, end - start);
  if (part->length < MIN_SHARING_LENGTH) return part;
  part->form = FORM_SLICED;
  part->is_measured = true;
  part->is_wide = is_wide(whole);
  return part;
}

uint32_t string_map(String *string) {
  bool is_shared = string->length == 0 || (string->length == 1 && string->units[0] <= UINT8_MAX);
  // One that is used as a name points to its interned copy, which the next collection puts in its place.
  StringForm form = is_shared || string->key ? FORM_INTERNED : (StringForm)string->form;
  return 2 * form + is_wide(string);
}

Text string_to_text(Heap *heap, const String *string) {
  Buffer buffer = {.arena = heap->arena};
  vec_reserve(heap->arena, &buffer, string->length + 1);
  for (uint32_t i = 0; i < string->length; i++) {
    uint32_t code_point = string->units[i];
    bool is_pair = code_point >> 10 == 0x36 && i + 1 < string->length && string->units[i + 1] >> 10 == 0x37;
    if (is_pair) code_point = ((code_point - 0xD7C0) << 10) + (string->units[++i] & 0x3FF);
    buffer_add_code_point(&buffer, code_point);
  }
  const char *bytes = buffer_string(&buffer);
  return (Text){bytes, buffer.count};
}

bool string_equal(const String *left, const String *right) {
  if (left == right) return true;
  if (left->key && right->key) return left->key == right->key;
  return left->length == right->length &&
         memcmp(left->units, right->units, left->length * sizeof(uint16_t)) == 0;
}

int string_compare(const String *left, const String *right) {
  for (uint32_t i = 0; i < left->length && i < right->length; i++) {
    if (left->units[i] != right->units[i]) return COMPARE(left->units[i], right->units[i]);
  }
  return COMPARE(left->length, right->length);
}

uint64_t string_hash(String *string) {
  if (string->hash == 0) string->hash = hash_bytes(string->units, string->length * sizeof(uint16_t)) | 1;
  return string->hash;
}
