// OutgoingMessage and ServerResponse: headers, and the sending of a head and a body.
#include "run/builtins/arrays/list.h"
#include "run/interp/reliance.h"
#include "run/platform/http/http.h"

enum { HEADER_NAME, HEADER_VALUE };

static const char OUTGOING_BRAND[] = "Outgoing";

Outgoing *outgoing_of(Vm *vm, Value value) {
  Outgoing *message = is_object(value) ? branded_data(as_object(value), OUTGOING_BRAND) : NULL;
  if (message) object_touch(&vm->heap, as_object(value));
  return message;
}

static Value construct_outgoing(Vm *vm, const Call *call) {
  Value self = construct_heir(vm, call, NULL, 0);
  if (!is_object(self) || as_object(self)->data) return self;
  *(Outgoing *)object_add_data(&vm->heap, as_object(self), sizeof(Outgoing)) =
      (Outgoing){.brand = OUTGOING_BRAND, .self = self, .headers = dict_new(&vm->heap)};
  set_named(vm, self, "outputSize", smi_value(0));
  set_fields(vm, self, "writable shouldKeepAlive useChunkedEncodingByDefault _hasBody", TRUE_VALUE);
  set_fields(vm, self, "destroyed chunkedEncoding sendDate strictContentLength finished _headerSent _closed",
             FALSE_VALUE);
  set_fields(vm, self, "_contentLength _header socket", NULL_VALUE);
  return self;
}

static Value construct_response(Vm *vm, const Call *call) {
  Value self = construct_heir(vm, call, NULL, 0), request = argument(call, 0);
  if (!is_object(self)) return self;
  if (surely_same(option_of(vm, request, "method"), name_value(vm, "HEAD")))
    set_named(vm, self, "_hasBody", FALSE_VALUE);
  set_named(vm, self, "req", request);
  set_named(vm, self, "sendDate", TRUE_VALUE);
  return self;
}

// Headers.

static Value header_key(Vm *vm, Value name) {
  Text text;
  return known_text(vm, name, &text) ? vm_string(vm, text_lowered(vm, text)) : name;
}

static void put_header(Vm *vm, const Outgoing *message, Value name, Value value) {
  value_publish(&vm->heap, value);
  dict_set(&vm->heap, message->headers, header_key(vm, name), slots_new(vm, (Value[]){name, value}, 2));
}

static Value header_value(Vm *vm, const Outgoing *message, Value name) {
  Value header = dict_get(message->headers, header_key(vm, name));
  return is_hole(header) ? UNDEFINED : slot_get(header, HEADER_VALUE);
}

// From a record, or a list of names and values in turn.
void outgoing_set_headers(Vm *vm, Value object, Value headers) {
  const Outgoing *message = outgoing_of(vm, object);
  if (is_unknown(headers)) rely_on_unseen_code(vm, headers);
  if (!message || !is_object(headers)) return;
  if (is_kind(headers, OBJECT_ARRAY)) {
    Values items = list_as_arguments(vm, headers);
    for (uint32_t i = 0; i + 1 < items.count; i += 2)
      put_header(vm, message, items.items[i], items.items[i + 1]);
    return;
  }
  rely_on_keys(vm, headers, RELIES_ON_KEYS);
  KeyVec keys = vm_own_keys(vm, as_object(headers), 0);
  for (uint32_t i = 0; i < keys.count; i++)
    put_header(vm, message, key_to_value(&vm->heap, keys.items[i]), vm_get(vm, headers, keys.items[i]));
}

static Values values_of_header(Vm *vm, Value value) {
  if (is_kind(value, OBJECT_ARRAY)) return list_as_arguments(vm, value);
  Values values = {0};
  if (!is_undefined(value)) vec_push(vm->heap.arena, &values, value);
  return values;
}

static bool has_head(Vm *vm, const Outgoing *message) {
  return !is_nullish(option_of(vm, message->self, "_header"));
}

typedef enum { SET, APPEND, REMOVE, GET, HAS } HeaderMethod;

static Value header_method(Vm *vm, const Call *call) {
  const Outgoing *message = outgoing_of(vm, call->self);
  Value name = argument(call, 0), value = argument(call, 1);
  if (!message || (is_unknown(name) && call->variant >= GET)) return call_unmodelled(vm, call);
  if (!(types_of(name) & TYPE_STRING))
    return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_INVALID_ARG_TYPE");
  if (call->variant < GET && has_head(vm, message))
    return fail_with_code(vm, INTRINSIC_ERROR_PROTOTYPE, "ERR_HTTP_HEADERS_SENT");
  Value present = header_value(vm, message, name);
  if (call->variant >= GET) return call->variant == GET ? present : boolean_value(!is_undefined(present));
  if (call->variant == REMOVE) {
    dict_delete(&vm->heap, message->headers, header_key(vm, name));
    return UNDEFINED;
  }
  if (is_undefined(value))
    return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_HTTP_INVALID_HEADER_VALUE");
  if (call->variant == APPEND && !is_undefined(present)) {
    Values all = values_of_header(vm, present), more = values_of_header(vm, value);
    for (uint32_t i = 0; i < more.count; i++) vec_push(vm->heap.arena, &all, more.items[i]);
    value = object_value(vm_new_array(vm, all.items, all.count, PACKED_ELEMENTS));
  }
  put_header(vm, message, name, value);
  return call->self;
}

typedef enum { RECORD, NAMES, RAW_NAMES } HeaderList;

static Value list_headers(Vm *vm, const Call *call) {
  const Outgoing *message = outgoing_of(vm, call->self);
  if (!message) return call_unmodelled(vm, call);
  Object *record = call->variant == RECORD ? vm_object_create(vm, NULL_VALUE) : NULL;
  Values names = {0};
  for (uint32_t i = 0; i < message->headers->count && vm_tick(vm, 1); i++) {
    DictEntry entry = message->headers->entries[i];
    if (is_hole(entry.key)) continue;
    vec_push(vm->heap.arena, &names,
             call->variant == RAW_NAMES ? slot_get(entry.value, HEADER_NAME) : entry.key);
    if (record)
      vm_define(vm, record, vm_to_key(vm, entry.key), slot_get(entry.value, HEADER_VALUE), STEP_KEYED_STORE);
  }
  return object_value(record ? record : vm_new_array(vm, names.items, names.count, PACKED_ELEMENTS));
}

// The head.

static void add_line(Vm *vm, Values *lines, Value name, Value value) {
  value = vm_to_string(vm, value);
  vec_push(vm->heap.arena, lines, name);
  vec_push(vm->heap.arena, lines, value);
}

static bool lacks(Vm *vm, const Outgoing *message, const char *name) {
  return is_undefined(header_value(vm, message, name_value(vm, name)));
}

// The program's headers and those that Node adds: names and values in turn.
static Values head_lines(Vm *vm, const Outgoing *message) {
  Values lines = {0};
  for (uint32_t i = 0; i < message->headers->count && vm_tick(vm, 1); i++) {
    DictEntry entry = message->headers->entries[i];
    Values values =
        is_hole(entry.key) ? (Values){0} : values_of_header(vm, slot_get(entry.value, HEADER_VALUE));
    for (uint32_t j = 0; j < values.count; j++)
      add_line(vm, &lines, slot_get(entry.value, HEADER_NAME), values.items[j]);
  }
  Value self = message->self, length = option_of(vm, self, "_contentLength");
  if (value_is(option_of(vm, self, "sendDate"), TRUE_VALUE) && lacks(vm, message, "date"))
    add_line(vm, &lines, name_value(vm, "Date"), name_value(vm, "Tue, 14 Nov 2023 22:13:20 GMT"));
  if (lacks(vm, message, "connection"))
    add_line(vm, &lines, name_value(vm, "Connection"), name_value(vm, "keep-alive"));
  bool has_body = value_is(option_of(vm, self, "_hasBody"), TRUE_VALUE) &&
                  value_is(option_of(vm, self, "useChunkedEncodingByDefault"), TRUE_VALUE);
  if (!has_body || !lacks(vm, message, "content-length") || !lacks(vm, message, "transfer-encoding"))
    return lines;
  add_line(vm, &lines, name_value(vm, is_nullish(length) ? "Transfer-Encoding" : "Content-Length"),
           is_nullish(length) ? name_value(vm, "chunked") : length);
  return lines;
}

// `first` has the three words of its first line.
static void store_head(Vm *vm, const Call *call, const Outgoing *message, const Value first[3]) {
  StringBuilder head = {.vm = vm};
  for (int i = 0; i < 3; i++) {
    append_string(&head, vm_to_string(vm, first[i]));
    append_ascii(&head, i < 2 ? " " : "\r\n");
  }
  Values lines = head_lines(vm, message);
  for (uint32_t i = 0; i < lines.count; i++) {
    append_string(&head, lines.items[i]);
    append_ascii(&head, i % 2 ? "\r\n" : ": ");
  }
  append_ascii(&head, "\r\n");
  set_named(vm, message->self, "_header", built_string(&head, call));
}

static Value write_head(Vm *vm, const Call *call) {
  const Outgoing *message = outgoing_of(vm, call->self);
  if (!message) return call_unmodelled(vm, call);
  if (has_head(vm, message)) return fail_with_code(vm, INTRINSIC_ERROR_PROTOTYPE, "ERR_HTTP_HEADERS_SENT");
  Value code = vm_to_number(vm, argument(call, 0));
  if (is_number(code) && !(as_number(code) >= 100 && as_number(code) <= 999))
    return fail_with_code(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE, "ERR_HTTP_INVALID_STATUS_CODE");
  bool has_reason = is_string(argument(call, 1));
  Value reason = has_reason ? argument(call, 1) : option_of(vm, call->self, "statusMessage");
  if (is_nullish(reason)) reason = name_value(vm, status_text(code));
  set_named(vm, call->self, "statusMessage", reason);
  set_named(vm, call->self, "statusCode", code);
  outgoing_set_headers(vm, call->self, argument(call, has_reason || call->count > 2 ? 2 : 1));
  if (is_number(code) && (as_number(code) < 200 || as_number(code) == 204 || as_number(code) == 304))
    set_named(vm, call->self, "_hasBody", FALSE_VALUE);
  store_head(vm, call, message, (Value[]){name_value(vm, "HTTP/1.1"), code, reason});
  return call->self;
}

// Middleware wraps `writeHead`, and relies on being called from here.
static Value implicit_head(Vm *vm, const Call *call) {
  const Outgoing *message = outgoing_of(vm, call->self);
  if (!message) return call_unmodelled(vm, call);
  if (!message->is_request)
    return invoke_method(vm, call->self, "writeHead", (Value[]){option_of(vm, call->self, "statusCode")}, 1);
  store_head(vm, call, message,
             (Value[]){option_of(vm, call->self, "method"), option_of(vm, call->self, "path"),
                       name_value(vm, "HTTP/1.1")});
  return UNDEFINED;
}

static void announce_response(Vm *vm, const Job *job) {
  Value request = job->operands[0], response = job->operands[1];
  set_named(vm, request, "res", response);
  Value was_heard = invoke_method(vm, request, "emit", (Value[]){name_value(vm, "response"), response}, 2);
  if (value_is(was_heard, FALSE_VALUE)) invoke_method(vm, response, "resume", NULL, 0);
}

static Value deliver_response(Vm *vm, const Outgoing *message, Values lines) {
  Value response = incoming_new(vm, object_value(http_of(vm)->incoming),
                                option_of(vm, message->receiver, "socket"), lines);
  set_named(vm, response, "statusCode", option_of(vm, message->self, "statusCode"));
  set_named(vm, response, "statusMessage", option_of(vm, message->self, "statusMessage"));
  set_named(vm, response, "req", message->receiver);
  Job job = job_follow_up(vm, announce_response);
  job.operands[0] = message->receiver;
  job.operands[1] = response;
  job_enqueue(vm, QUEUE_IMMEDIATE, job);
  return response;
}

static void send_head(Vm *vm, Outgoing *message) {
  if (message->is_head_sent) return;
  if (!has_head(vm, message)) invoke_method(vm, message->self, "_implicitHeader", NULL, 0);
  if (message->is_head_sent || vm->unwinding) return;
  message->is_head_sent = true;
  set_named(vm, message->self, "_headerSent", TRUE_VALUE);
  if (is_object(message->receiver))
    message->delivered =
        (message->is_request ? server_accept : deliver_response)(vm, message, head_lines(vm, message));
}

// The body.

static void finish(Vm *vm, const Job *job) {
  Outgoing *message = outgoing_of(vm, job->operands[0]);
  message->is_finished = true;
  Value self = message->self, request = option_of(vm, self, "req");
  invoke_method(vm, self, "emit", (Value[]){name_value(vm, "finish")}, 1);
  if (message->is_request || !is_object(message->receiver)) return;
  // The server drops what is left of the request, and closes the response.
  if (stream_of(vm, request)) invoke_method(vm, request, "resume", NULL, 0);
  set_fields(vm, self, "destroyed _closed", TRUE_VALUE);
  invoke_method(vm, self, "emit", (Value[]){name_value(vm, "close")}, 1);
}

static Value body_chunk(Vm *vm, const Call *call) {
  Value chunk = argument(call, 0), encoding = is_string(argument(call, 1)) ? argument(call, 1) : UNDEFINED;
  if (is_nullish(chunk) || is_function(chunk)) return UNDEFINED;
  return types_of(chunk) & TYPE_STRING ? buffer_of_string(vm, chunk, encoding_of(vm, encoding))
                                       : buffer_join(vm, &chunk, 1);
}

typedef enum { WRITE, END, FLUSH } Sending;

static Value send_body(Vm *vm, const Call *call) {
  Outgoing *message = outgoing_of(vm, call->self);
  if (!message) return call_unmodelled(vm, call);
  if (message->is_ended) return call->variant == WRITE ? FALSE_VALUE : call->self;
  Value chunk = body_chunk(vm, call), callback = argument(call, call->count - 1);
  if (call->variant == END && !has_head(vm, message))
    set_named(vm, call->self, "_contentLength",
              is_undefined(chunk) ? smi_value(0) : vm_get(vm, chunk, name_key(NAME_LENGTH)));
  send_head(vm, message);
  if (!is_undefined(chunk) && value_is(option_of(vm, call->self, "_hasBody"), TRUE_VALUE))
    incoming_push(vm, message->delivered, chunk);
  if (call->variant != END) {
    if (is_function(callback)) job_enqueue(vm, QUEUE_NEXT_TICK, job_of_call(vm, callback, NULL, 0));
    return call->variant == WRITE ? TRUE_VALUE : UNDEFINED;
  }
  message->is_ended = true;
  set_named(vm, call->self, "finished", TRUE_VALUE);
  if (is_function(callback)) add_listener(vm, call->self, "once", "finish", callback);
  incoming_push(vm, message->delivered, NULL_VALUE);
  Job job = job_follow_up(vm, finish);
  job.operands[0] = call->self;
  job_enqueue(vm, QUEUE_NEXT_TICK, job);
  return call->self;
}

static void emit_later(Vm *vm, Value emitter, const char *event, Value value) {
  Value emit = vm_get(vm, emitter, vm_key(vm, "emit"));
  Value arguments[] = {emitter, name_value(vm, event), value};
  Value bound = invoke_method(vm, emit, "bind", arguments, is_hole(value) ? 2 : 3);
  job_enqueue(vm, QUEUE_IMMEDIATE, job_of_call(vm, bound, NULL, 0));
}

// The client learns that the connection was reset.
static Value destroy(Vm *vm, const Call *call) {
  Outgoing *message = outgoing_of(vm, call->self);
  if (!message || value_is(option_of(vm, call->self, "destroyed"), TRUE_VALUE)) return call->self;
  set_named(vm, call->self, "destroyed", TRUE_VALUE);
  Value client = message->is_request ? call->self : message->receiver;
  if (is_object(client) && !message->is_ended) emit_later(vm, client, "error", node_error(vm, "ECONNRESET"));
  message->is_ended = true;
  emit_later(vm, call->self, "close", HOLE);
  return call->self;
}

typedef enum { HEADERS_SENT, ENDED, FINISHED } Progress;

static Value get_progress(Vm *vm, const Call *call) {
  const Outgoing *message = outgoing_of(vm, call->self);
  if (!message) return vm_unknown_result(vm, call, TYPE_BOOLEAN);
  if (call->variant == HEADERS_SENT) return boolean_value(has_head(vm, message));
  return boolean_value(call->variant == ENDED ? message->is_ended : message->is_finished);
}

static Value assign_socket(Vm *vm, const Call *call) {
  set_named(vm, call->self, "socket", argument(call, 0));
  return UNDEFINED;
}

Object *install_outgoing(Vm *vm, Object *module, Http *http) {
  static const NativeMethod methods[] = {
      {"setHeader", header_method, 2, SET},
      {"appendHeader", header_method, 2, APPEND},
      {"removeHeader", header_method, 1, REMOVE},
      {"getHeader", header_method, 1, GET},
      {"hasHeader", header_method, 1, HAS},
      {"getHeaders", list_headers, 0, RECORD},
      {"getHeaderNames", list_headers, 0, NAMES},
      {"getRawHeaderNames", list_headers, 0, RAW_NAMES},
      {"_implicitHeader", implicit_head, 0, 0},
      {"write", send_body, 3, WRITE},
      {"end", send_body, 3, END},
      {"flushHeaders", send_body, 0, FLUSH},
      {"destroy", destroy, 1, 0},
  };
  static const NativeMethod getters[] = {{"headersSent", get_progress, 0, HEADERS_SENT},
                                         {"writableEnded", get_progress, 0, ENDED},
                                         {"writableFinished", get_progress, 0, FINISHED}};
  static const NativeMethod responding[] = {{"writeHead", write_head, 3, 0},
                                            {"assignSocket", assign_socket, 1, 0}};
  Object *stream = stream_class_named(vm, "Stream");
  Object *outgoing = install_host_class(
      vm, module, &(NativeMethod){"OutgoingMessage", construct_outgoing, 0, 0}, stream, object_value(stream));
  Object *prototype = class_prototype(outgoing);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_getters(vm, prototype, getters, COUNT_OF(getters));
  install_alike(vm, prototype, "cork uncork addTrailers", native_unknown, UNDEFINED);
  install_alike(vm, prototype, "setHeaders", call_unmodelled, UNDEFINED);
  install_connection(vm, prototype);
  http->response = install_host_class(vm, module, &(NativeMethod){"ServerResponse", construct_response, 1, 0},
                                      outgoing, object_value(outgoing));
  prototype = class_prototype(http->response);
  install_methods(vm, prototype, responding, COUNT_OF(responding));
  install_alike(vm, prototype, "writeContinue writeProcessing writeEarlyHints detachSocket", native_unknown,
                UNDEFINED);
  install_value(vm, prototype, "statusCode", smi_value(200));
  install_value(vm, prototype, "statusMessage", UNDEFINED);
  return outgoing;
}
