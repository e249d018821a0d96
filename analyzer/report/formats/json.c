#include "report/formats/json.h"

#include <math.h>

#include "report/escape.h"
#include "report/report.h"

static void print_escape(FILE *stream, uint32_t code_point) {
  if (code_point <= 0xFFFF) {
    fprintf(stream, "\\u%04x", code_point);
  } else {
    fprintf(stream, "\\u%04x\\u%04x", 0xD7C0 + (code_point >> 10), 0xDC00 + (code_point & 0x3FF));
  }
}

void json_print(FILE *stream, cJSON *value) {
  char *printed = cJSON_PrintUnformatted(value);
  if (!printed) {
    fputs("shapelint: out of memory\n", stderr);
    _Exit(2);
  }
  // cJSON passes on every byte above the ASCII controls; those to replace can only stand in strings.
  Text text = text_of(printed);
  uint32_t written = 0;
  for (uint32_t offset = 0; offset < text.length;) {
    uint32_t start = offset, code_point = scalar_next(text, &offset);
    if (code_point != REPLACEMENT_CHARACTER && !is_unprintable(code_point)) continue;
    fwrite(printed + written, 1, start - written, stream);
    print_escape(stream, code_point);
    written = offset;
  }
  fputs(printed + written, stream);
  cJSON_free(printed);
  cJSON_Delete(value);
}

JsonList json_list_open(FILE *stream, const char *opening) {
  fprintf(stream, "%s[", opening);
  return (JsonList){.stream = stream};
}

void json_list_add(JsonList *list, cJSON *item) {
  fputs(list->has_items ? ",\n" : "\n", list->stream);
  list->has_items = true;
  json_print(list->stream, item);
}

void json_list_close(JsonList *list, const char *closing) {
  fprintf(list->stream, "%s]%s", list->has_items ? "\n" : "", closing);
}

cJSON *json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

void json_add_optional(cJSON *object, const char *key, const char *text) {
  if (text) cJSON_AddStringToObject(object, key, text);
}

void json_add_confidence(cJSON *object, float confidence) {
  cJSON_AddNumberToObject(object, "confidence", round((double)confidence * 100) / 100);
}

void json_add_start(cJSON *object, const Analysis *analysis, Place place) {
  Position start = place_start(analysis, place);
  cJSON_AddStringToObject(object, "file", analysis->files.items[place.file].path);
  cJSON_AddNumberToObject(object, "line", start.line);
  cJSON_AddNumberToObject(object, "column", start.column);
}
