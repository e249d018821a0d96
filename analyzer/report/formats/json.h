// What the JSON formats share. A long list is printed item by item, so that memory stays flat.
#pragma once
#include <cjson/cJSON.h>
#include <stdio.h>

#include "engine/analysis.h"
#include "report/verification.h"

// Prints a value on one line, as valid UTF-8 that is safe on a terminal, and deletes it.
void json_print(FILE *stream, cJSON *value);

typedef struct {
  FILE *stream;
  bool has_items;
} JsonList;

// `opening` is the JSON that leads up to the list's bracket.
JsonList json_list_open(FILE *stream, const char *opening);
void json_list_add(JsonList *list, cJSON *item);
void json_list_close(JsonList *list, const char *closing);

cJSON *json_append_object(cJSON *array);
// Adds nothing when `text` is NULL.
void json_add_optional(cJSON *object, const char *key, const char *text);
void json_add_confidence(cJSON *object, float confidence);
// Adds `file`, `line` and `column`.
void json_add_start(cJSON *object, const Analysis *analysis, Place place);
// The member `skipped`, with the comma before it.
void json_write_skipped(FILE *stream, const Analysis *analysis);
// The same for `missed` and `command`.
void json_write_verification(FILE *stream, const Analysis *analysis, const Verification *verification);
