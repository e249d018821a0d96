#include "project/settings/json.h"

#include <cjson/cJSON.h>

#include "project/files/source.h"

static bool is_space(char byte) { return (uint8_t)byte <= ' '; }

// The offset after the string that opens at `at`.
static uint32_t string_end(Text text, uint32_t at) {
  for (at++; at < text.length; at++) {
    if (text.bytes[at] == '"') return at + 1;
    if (text.bytes[at] == '\\') at++;
  }
  return text.length;
}

// The offset after the comment at `at`; `at` itself if none starts there, or it is never closed.
static uint32_t comment_end(Text text, uint32_t at) {
  if (text.bytes[at] != '/' || at + 1 == text.length) return at;
  uint32_t end = at + 2;
  if (text.bytes[at + 1] == '/') {
    while (end < text.length && text.bytes[end] != '\n' && text.bytes[end] != '\r') end++;
    return end;
  }
  if (text.bytes[at + 1] != '*') return at;
  for (; end + 1 < text.length; end++) {
    if (text.bytes[end] == '*' && text.bytes[end + 1] == '/') return end + 2;
  }
  return at;
}

// Plain JSON with the same offsets.
static Text blank_extras(Arena *arena, Text text) {
  char *plain = arena_copy(arena, text.bytes, text.length);
  uint32_t at = text.length - text_without_bom(text).length, comma = NONE;
  memset(plain, ' ', at);
  char previous = '\0';
  while (at < text.length) {
    char byte = plain[at];
    uint32_t end = comment_end(text, at);
    if (end > at) {
      memset(plain + at, ' ', end - at);
      at = end;
      continue;
    }
    if (byte == '/') break; // An error for the parser to find.
    if (!is_space(byte)) {
      if (comma != NONE && (byte == '}' || byte == ']')) plain[comma] = ' ';
      comma = byte == ',' && previous != '{' && previous != '[' ? at : NONE;
      previous = byte;
    }
    at = byte == '"' ? string_end(text, at) : at + 1;
  }
  return (Text){plain, text.length};
}

// cJSON keeps no positions, so its tree is walked in step with the text: each key and value is the next
// token.
typedef struct {
  Arena *arena;
  Text text;
  uint32_t at;
} Tokens;

static bool is_between_tokens(char byte) { return is_space(byte) || strchr(",:]}", byte); }

static uint32_t next_token(Tokens *tokens) {
  Text text = tokens->text;
  while (tokens->at < text.length && is_between_tokens(text.bytes[tokens->at])) tokens->at++;
  uint32_t start = tokens->at;
  if (text.bytes[start] == '"') {
    tokens->at = string_end(text, start);
  } else if (text.bytes[start] == '{' || text.bytes[start] == '[') {
    tokens->at++;
  } else {
    while (tokens->at < text.length && !is_between_tokens(text.bytes[tokens->at])) tokens->at++;
  }
  return start;
}

static JsonKind kind_of(const cJSON *item) {
  if (cJSON_IsObject(item)) return JSON_OBJECT;
  if (cJSON_IsArray(item)) return JSON_ARRAY;
  if (cJSON_IsString(item)) return JSON_STRING;
  if (cJSON_IsNumber(item)) return JSON_NUMBER;
  return cJSON_IsBool(item) ? JSON_BOOLEAN : JSON_NULL;
}

static Json *convert(Tokens *tokens, const cJSON *item) {
  Json *value = ARENA_NEW(tokens->arena, Json);
  value->kind = kind_of(item);
  if (item->string) {
    value->key = arena_string(tokens->arena, item->string);
    value->key_offset = next_token(tokens);
  }
  value->offset = next_token(tokens);
  value->number = cJSON_IsTrue(item) ? 1 : item->valuedouble;
  if (value->kind == JSON_STRING) value->string = arena_string(tokens->arena, item->valuestring);
  const Json **link = &value->first;
  for (const cJSON *child = item->child; child; child = child->next) {
    Json *converted = convert(tokens, child);
    *link = converted;
    link = &converted->next;
  }
  return value;
}

static uint32_t skip_spaces(Text text, uint32_t at) {
  while (at < text.length && is_space(text.bytes[at])) at++;
  return at;
}

JsonDocument json_parse(Arena *arena, Text text) {
  JsonDocument document = {.text = text, .error = text_refusal(text)};
  if (document.error) return document;
  Text plain = blank_extras(arena, text);
  if (skip_spaces(plain, 0) == plain.length)
    return (JsonDocument){.error = "the file is empty", .is_empty = true};
  const char *end = plain.bytes;
  cJSON *tree = cJSON_ParseWithLengthOpts(plain.bytes, (size_t)plain.length + 1, &end, false);
  uint32_t offset = skip_spaces(plain, (uint32_t)(end - plain.bytes));
  if (tree && offset == plain.length) {
    document.root = convert(&(Tokens){.arena = arena, .text = plain}, tree);
  } else {
    document.error = arena_format(arena, "%s: not valid JSON%s", json_position(arena, &document, offset),
                                  offset >= plain.length ? ": it ends too early" : "");
  }
  cJSON_Delete(tree);
  return document;
}

JsonDocument json_read(Arena *arena, const File *file) {
  Text text;
  const char *error = file_read(arena, file, &text);
  return error ? (JsonDocument){.error = error} : json_parse(arena, text);
}

const char *json_position(Arena *arena, const JsonDocument *document, uint32_t offset) {
  Arena scratch = {0};
  LineIndex lines = line_index_build(&scratch, document->text);
  Position position = line_index_position(&lines, offset);
  arena_free(&scratch);
  return arena_format(arena, "%u:%u", position.line, position.column);
}

const Json *json_get(const Json *object, const char *key) {
  const Json *found = NULL;
  JSON_EACH(member, object) {
    if (member->key && strcmp(member->key, key) == 0) found = member;
  }
  return found;
}

const char *json_string(const Json *value) { return value ? value->string : NULL; }
