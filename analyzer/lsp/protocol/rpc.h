// JSON-RPC: writing messages, and reading their parts. What is sent is deleted.
#pragma once
#include <cjson/cJSON.h>

#include "base/span.h"

typedef enum {
  RPC_PARSE_ERROR = -32700,
  RPC_INVALID_REQUEST = -32600,
  RPC_METHOD_NOT_FOUND = -32601,
  RPC_INVALID_PARAMS = -32602,
  RPC_NOT_INITIALISED = -32002,
  RPC_CANCELLED = -32800,
  RPC_CONTENT_MODIFIED = -32801,
  RPC_REQUEST_FAILED = -32803,
} RpcError;

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO, MESSAGE_LOG } MessageType;

// A NULL `result`, `id` or `params` stands for none.
void rpc_respond(const cJSON *id, cJSON *result);
void rpc_refuse(const cJSON *id, RpcError code, const char *message);
void rpc_notify(const char *method, cJSON *params);
void rpc_request(const char *id, const char *method, cJSON *params);
// For the client's log, and for the user's eyes.
void rpc_log(MessageType type, const char *message);
void rpc_show(MessageType type, const char *message);

// These follow a path such as "textDocument.uri", and take NULL and values of any kind.
const cJSON *rpc_get(const cJSON *value, const char *path);
const char *rpc_string(const cJSON *value, const char *path);
bool rpc_is_true(const cJSON *value, const char *path);
// NONE unless it is a number that is not negative.
uint32_t rpc_count(const cJSON *value, const char *path);
// Whether the array at the path holds the string.
bool rpc_lists(const cJSON *value, const char *path, const char *string);
// False unless it is a Position. The protocol counts from 0, and `*position` from 1.
bool rpc_read_position(const cJSON *value, const char *path, Position *position);

cJSON *rpc_position(const LineIndex *lines, uint32_t offset);
cJSON *rpc_range(const LineIndex *lines, Span span);
// An object of one member.
cJSON *rpc_object(const char *key, cJSON *value);
uint64_t rpc_hash(const cJSON *value);
