#include "lsp/protocol/rpc.h"

#include <stdio.h>

#include "base/hash.h"
#include "report/escape.h"

static void send_message(cJSON *message) {
  cJSON_AddStringToObject(message, "jsonrpc", "2.0");
  char *printed = cJSON_PrintUnformatted(message);
  Arena arena = {0};
  const char *body = valid_utf8(&arena, printed);
  printf("Content-Length: %zu\r\n\r\n%s", strlen(body), body);
  fflush(stdout);
  arena_free(&arena);
  cJSON_free(printed);
  cJSON_Delete(message);
}

static cJSON *response_to(const cJSON *id) {
  return rpc_object("id", id ? cJSON_Duplicate(id, false) : cJSON_CreateNull());
}

void rpc_respond(const cJSON *id, cJSON *result) {
  cJSON *message = response_to(id);
  cJSON_AddItemToObject(message, "result", result ? result : cJSON_CreateNull());
  send_message(message);
}

void rpc_refuse(const cJSON *id, RpcError code, const char *message) {
  cJSON *response = response_to(id), *error = cJSON_AddObjectToObject(response, "error");
  cJSON_AddNumberToObject(error, "code", code);
  cJSON_AddStringToObject(error, "message", message);
  send_message(response);
}

void rpc_request(const char *id, const char *method, cJSON *params) {
  cJSON *message = rpc_object("method", cJSON_CreateString(method));
  if (id) cJSON_AddStringToObject(message, "id", id);
  if (params) cJSON_AddItemToObject(message, "params", params);
  send_message(message);
}

void rpc_notify(const char *method, cJSON *params) { rpc_request(NULL, method, params); }

static void tell(const char *method, MessageType type, const char *message) {
  cJSON *params = rpc_object("type", cJSON_CreateNumber(type));
  cJSON_AddStringToObject(params, "message", message);
  rpc_notify(method, params);
}

void rpc_log(MessageType type, const char *message) { tell("window/logMessage", type, message); }

void rpc_show(MessageType type, const char *message) { tell("window/showMessage", type, message); }

const cJSON *rpc_get(const cJSON *value, const char *path) {
  while (value && *path) {
    Text key = {path, (uint32_t)strcspn(path, ".")};
    value = cJSON_IsObject(value) ? value->child : NULL;
    while (value && !text_is(key, value->string)) value = value->next;
    path += key.length + (path[key.length] == '.');
  }
  return value;
}

const char *rpc_string(const cJSON *value, const char *path) {
  return cJSON_GetStringValue(rpc_get(value, path));
}

bool rpc_is_true(const cJSON *value, const char *path) { return cJSON_IsTrue(rpc_get(value, path)); }

uint32_t rpc_count(const cJSON *value, const char *path) {
  const cJSON *number = rpc_get(value, path);
  // cJSON holds `valueint` within the range of an int.
  return cJSON_IsNumber(number) && number->valueint >= 0 ? (uint32_t)number->valueint : NONE;
}

bool rpc_lists(const cJSON *value, const char *path, const char *string) {
  const cJSON *item, *list = rpc_get(value, path);
  cJSON_ArrayForEach(item, list) {
    if (cJSON_IsString(item) && strcmp(item->valuestring, string) == 0) return true;
  }
  return false;
}

bool rpc_read_position(const cJSON *value, const char *path, Position *position) {
  value = rpc_get(value, path);
  uint32_t line = rpc_count(value, "line"), character = rpc_count(value, "character");
  *position = (Position){line + 1, character + 1};
  return line != NONE && character != NONE;
}

cJSON *rpc_position(const LineIndex *lines, uint32_t offset) {
  Position position = line_index_position(lines, offset);
  cJSON *json = rpc_object("line", cJSON_CreateNumber(position.line - 1));
  cJSON_AddNumberToObject(json, "character", position.column - 1);
  return json;
}

cJSON *rpc_range(const LineIndex *lines, Span span) {
  cJSON *range = rpc_object("start", rpc_position(lines, span.start));
  cJSON_AddItemToObject(range, "end", rpc_position(lines, span.end));
  return range;
}

cJSON *rpc_object(const char *key, cJSON *value) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToObject(object, key, value);
  return object;
}

uint64_t rpc_hash(const cJSON *value) {
  uint64_t hash = cJSON_IsString(value) ? hash_string(value->valuestring) : (uint64_t)value->valueint;
  hash += cJSON_IsTrue(value);
  for (const cJSON *child = value->child; child; child = child->next) hash = hash_mix(hash, rpc_hash(child));
  return hash;
}
