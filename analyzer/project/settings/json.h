// JSON as people write it in configuration files: with a BOM, comments and trailing commas. Values know where
// they stand, for error messages.
#pragma once
#include "base/span.h"
#include "project/project.h"

typedef enum { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json Json;
struct Json {
  JsonKind kind;
  const char *key; // In an object.
  const char *string;
  double number; // 0 or 1 for a boolean.
  const Json *first, *next;
  uint32_t offset, key_offset;
};

typedef struct {
  const Json *root;  // NULL if there is an error.
  const char *error; // It starts with "line:column: " where it has a position.
  bool is_empty;     // It has nothing but comments, which is an error too.
  Text text;
} JsonDocument;

JsonDocument json_parse(Arena *arena, Text text);
JsonDocument json_read(Arena *arena, const File *file);
// "line:column"
const char *json_position(Arena *arena, const JsonDocument *document, uint32_t offset);

// These take NULL, and values of any kind. Of two equal keys, the later counts.
const Json *json_get(const Json *object, const char *key);
const char *json_string(const Json *value);
static inline bool json_is(const Json *value, JsonKind kind) { return value && value->kind == kind; }
static inline const Json *json_first(const Json *value) { return value ? value->first : NULL; }

#define JSON_EACH(item, container) for (const Json *item = json_first(container); item; item = item->next)
