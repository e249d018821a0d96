// `http.request`, `http.get` and `fetch`. To any address but that of the program's own server, they are
// unknown.
#include "run/interp/promise.h"
#include "run/platform/http/http.h"

typedef struct {
  Value host, port, path, method, headers;
} Destination;

static bool read_url(Vm *vm, Value given, Destination *to) {
  Url url;
  if (!url_of_value(vm, given, &url) || !text_is(url.scheme, "http")) return false;
  to->host = vm_string(vm, url.host);
  to->port = url.port.length ? vm_string(vm, url.port) : smi_value(80);
  const char *path = url.query.bytes ? arena_format(vm->heap.arena, "%s?%s", url.path.bytes, url.query.bytes)
                                     : url.path.bytes;
  to->path = vm_string(vm, text_of(path));
  return true;
}

static void read_option(Vm *vm, Value options, const char *name, Value *setting) {
  Value value = option_of(vm, options, name);
  if (!is_nullish(value)) *setting = value;
}

static Value start_request(Vm *vm, Value server, const Destination *to) {
  Value self = construct_class(vm, object_value(http_of(vm)->request), NULL, 0);
  Outgoing *request = outgoing_of(vm, self);
  if (!request) return self;
  request->is_request = true;
  request->receiver = server;
  Value method = is_nullish(to->method)
                     ? name_value(vm, "GET")
                     : invoke_method(vm, vm_to_string(vm, to->method), "toUpperCase", NULL, 0);
  Value host = is_nullish(to->host) ? name_value(vm, "localhost") : to->host;
  bool has_body = surely_same(method, name_value(vm, "POST")) || surely_same(method, name_value(vm, "PUT")) ||
                  surely_same(method, name_value(vm, "PATCH"));
  set_named(vm, self, "useChunkedEncodingByDefault", boolean_value(has_body));
  set_named(vm, self, "method", method);
  set_named(vm, self, "path", is_nullish(to->path) ? name_value(vm, "/") : to->path);
  set_named(vm, self, "host", host);
  set_named(vm, self, "protocol", name_value(vm, "http:"));
  set_named(vm, self, "res", NULL_VALUE);
  set_named(vm, self, "socket", socket_new(vm));
  outgoing_set_headers(vm, self, to->headers);
  Value header[] = {name_value(vm, "Host"),
                    vm_concat(vm, vm_concat(vm, host, name_value(vm, ":")), to->port)};
  if (value_is(invoke_method(vm, self, "hasHeader", header, 1), FALSE_VALUE))
    invoke_method(vm, self, "setHeader", header, 2);
  return self;
}

// The variant says whether it is `get`.
static Value http_request(Vm *vm, const Call *call) {
  Destination to = {0};
  bool has_url = read_url(vm, argument(call, 0), &to);
  Value options = argument(call, has_url), callback = argument(call, call->count - 1);
  read_option(vm, options, "host", &to.host);
  read_option(vm, options, "hostname", &to.host);
  read_option(vm, options, "port", &to.port);
  read_option(vm, options, "path", &to.path);
  read_option(vm, options, "method", &to.method);
  read_option(vm, options, "headers", &to.headers);
  Value server = server_at(vm, to.host, to.port);
  if (is_undefined(server)) return call_unmodelled(vm, call);
  Value request = start_request(vm, server, &to);
  if (is_function(callback)) add_listener(vm, request, "once", "response", callback);
  if (call->variant) invoke_method(vm, request, "end", NULL, 0);
  return request;
}

static Value construct_request(Vm *vm, const Call *call) {
  return call->count > 0 ? http_request(vm, call) : construct_heir(vm, call, NULL, 0);
}

// `fetch`. Its promise settles once the whole body has come.

enum { PROMISE, ADDRESS, MESSAGE, BODY, SLOT_COUNT };
typedef enum { AS_TEXT, AS_JSON, AS_ARRAY_BUFFER } BodyForm;

static const char FETCHED_BRAND[] = "Response";

typedef struct {
  const void *brand;
  Value body;
} Fetched;

static Value read_body(Vm *vm, const Call *call) {
  const Fetched *fetched = is_object(call->self) ? branded_data(as_object(call->self), FETCHED_BRAND) : NULL;
  Bytes bytes;
  if (!fetched || !view_bytes(fetched->body, &bytes))
    return promise_settled(vm, vm_unknown_result(vm, call, TYPE_ANY), false);
  if (call->variant == AS_ARRAY_BUFFER) return promise_settled(vm, array_buffer_of(vm, bytes), false);
  Value text = decode_bytes(vm, bytes, ENCODING_UTF8), result = text;
  Value parse = option_of(vm, global_named(vm, "JSON"), "parse");
  bool failed = call->variant == AS_JSON && !call_catching(vm, parse, UNDEFINED, &text, 1, &result);
  return promise_settled(vm, result, failed);
}

static Value new_fetched(Vm *vm, Value slots) {
  Value message = slot_get(slots, MESSAGE), status = option_of(vm, message, "statusCode");
  Value headers = construct_class(vm, global_named(vm, "Headers"), NULL, 0),
        lines = option_of(vm, message, "rawHeaders");
  for (uint32_t i = 0; is_object(lines) && i + 1 < as_object(lines)->length && vm_tick(vm, 1); i += 2)
    invoke_method(vm, headers, "append",
                  (Value[]){vm_get(vm, lines, index_key(i)), vm_get(vm, lines, index_key(i + 1))}, 2);
  Object *response = vm_new_builtin(vm, OBJECT_HOST, http_of(vm)->fetched, UNDEFINED, HOLEY_ELEMENTS);
  *(Fetched *)object_add_data(&vm->heap, response, sizeof(Fetched)) =
      (Fetched){FETCHED_BRAND, slot_get(slots, BODY)};
  install_value(vm, response, "status", status);
  install_value(vm, response, "statusText", option_of(vm, message, "statusMessage"));
  install_value(vm, response, "ok",
                is_smi(status) ? boolean_value(as_smi(status) / 100 == 2)
                               : unknown_new(&vm->heap, TYPE_BOOLEAN, seed_of(&vm->heap, status)));
  install_value(vm, response, "url", slot_get(slots, ADDRESS));
  install_value(vm, response, "headers", headers);
  return object_value(response);
}

typedef enum { ON_RESPONSE, ON_DATA, ON_END, ON_ERROR } FetchEvent;

static Value on_fetch_event(Vm *vm, const Call *call) {
  Value slots = call->bound, given = argument(call, 0);
  Object *promise = as_object(slot_get(slots, PROMISE));
  switch ((FetchEvent)call->variant) {
    case ON_RESPONSE:
      slot_set(vm, slots, MESSAGE, given);
      add_listener(vm, given, "on", "data", new_bound_native(vm, on_fetch_event, ON_DATA, slots));
      add_listener(vm, given, "on", "end", new_bound_native(vm, on_fetch_event, ON_END, slots));
      break;
    case ON_DATA:
      slot_set(vm, slots, BODY, buffer_join(vm, (Value[]){slot_get(slots, BODY), given}, 2));
      break;
    case ON_END: promise_resolve(vm, promise, new_fetched(vm, slots)); break;
    case ON_ERROR: promise_reject(vm, promise, given); break;
  }
  return UNDEFINED;
}

static void set_fetch_headers(Vm *vm, Value request, Value given, Value body) {
  Value type[] = {name_value(vm, "content-type"), name_value(vm, "text/plain;charset=UTF-8")};
  if (is_object(body) &&
      value_is(as_object(body)->prototype, object_value(vm->intrinsics[INTRINSIC_SEARCH_PARAMS_PROTOTYPE]))) {
    type[1] = name_value(vm, "application/x-www-form-urlencoded;charset=UTF-8");
    body = type[1];
  }
  if (is_string(body)) invoke_method(vm, request, "setHeader", type, 2);
  invoke_method(vm, request, "setHeader", (Value[]){name_value(vm, "accept"), name_value(vm, "*/*")}, 2);
  invoke_method(vm, request, "setHeader", (Value[]){name_value(vm, "user-agent"), name_value(vm, "node")}, 2);
  Value iterator = vm_iterate(vm, construct_class(vm, global_named(vm, "Headers"), &given, 1));
  for (Value pair; vm_next(vm, iterator, &pair);)
    invoke_method(vm, request, "setHeader",
                  (Value[]){vm_get(vm, pair, index_key(0)), vm_get(vm, pair, index_key(1))}, 2);
}

static Value fetch(Vm *vm, const Call *call) {
  Destination to = {0};
  Value server = read_url(vm, argument(call, 0), &to) ? server_at(vm, to.host, to.port) : UNDEFINED;
  if (is_undefined(server)) return call_unmodelled(vm, call);
  Value options = argument(call, 1), body = option_of(vm, options, "body"),
        promise = object_value(promise_new(vm));
  read_option(vm, options, "method", &to.method);
  Value request = start_request(vm, server, &to);
  set_fetch_headers(vm, request, option_of(vm, options, "headers"), body);
  Value slots = slots_new(
      vm, (Value[]){promise, vm_to_string(vm, argument(call, 0)), UNDEFINED, buffer_of_raw(vm, text_of(""))},
      SLOT_COUNT);
  add_listener(vm, request, "once", "response", new_bound_native(vm, on_fetch_event, ON_RESPONSE, slots));
  add_listener(vm, request, "once", "error", new_bound_native(vm, on_fetch_event, ON_ERROR, slots));
  if (!is_nullish(body)) set_named(vm, request, "useChunkedEncodingByDefault", TRUE_VALUE);
  if (is_object(body) && !view_bytes(body, &(Bytes){0})) body = vm_to_string(vm, body);
  invoke_method(vm, request, "end", &body, 1);
  return promise;
}

void install_client(Vm *vm, Object *module, Http *http, Object *outgoing) {
  static const NativeMethod functions[] = {{"request", http_request, 3, false},
                                           {"get", http_request, 3, true}};
  static const NativeMethod readers[] = {{"text", read_body, 0, AS_TEXT},
                                         {"json", read_body, 0, AS_JSON},
                                         {"arrayBuffer", read_body, 0, AS_ARRAY_BUFFER}};
  http->request = install_host_class(vm, module, &(NativeMethod){"ClientRequest", construct_request, 3, 0},
                                     outgoing, object_value(outgoing));
  install_alike(vm, class_prototype(http->request), "setNoDelay setSocketKeepAlive", native_unknown,
                UNDEFINED);
  install_value(vm, class_prototype(http->request), "abort",
                option_of(vm, object_value(class_prototype(outgoing)), "destroy"));
  install_methods(vm, module, functions, COUNT_OF(functions));
  http->fetched = install_tagged(vm, "Response", NULL);
  install_methods(vm, http->fetched, readers, COUNT_OF(readers));
  install_unknowns(vm, http->fetched, "body", TYPE_OBJECT);
  install_unknowns(vm, http->fetched, "blob bytes clone formData", TYPE_FUNCTION);
  install_headers(vm);
  install_methods(vm, vm->intrinsics[INTRINSIC_GLOBAL], &(NativeMethod){"fetch", fetch, 1, 0}, 1);
}
