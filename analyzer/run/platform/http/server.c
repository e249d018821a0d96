// http.Server. One that the program sends no request gets made-up ones.
#include "run/platform/http/http.h"

enum { FIRST_FREE_PORT = 40000, MADE_UP_REQUESTS = 2 };

static const char SERVER_BRAND[] = "Server";

typedef struct {
  const void *brand;
  Value incoming_class, response_class;
  Value port, host; // Undefined unless it listens.
  bool is_used;
} Server;

static Server *server_of(Vm *vm, Value value) {
  Server *server = is_object(value) ? branded_data(as_object(value), SERVER_BRAND) : NULL;
  if (server) object_touch(&vm->heap, as_object(value));
  return server;
}

Value server_at(Vm *vm, Value host, Value port) {
  static const char *const local[] = {"localhost", "127.0.0.1", "::1", "[::1]", "0.0.0.0", "::", "[::]"};
  bool is_local = is_nullish(host);
  for (size_t i = 0; i < COUNT_OF(local); i++) is_local |= surely_same(host, name_value(vm, local[i]));
  Value server =
      is_local ? dict_get(http_of(vm)->ports, is_string(port) ? vm_to_number(vm, port) : port) : HOLE;
  return is_hole(server) ? UNDEFINED : server;
}

// `client` is the ClientRequest, or undefined.
static void emit_request(Vm *vm, Value object, Value request, Value client) {
  Cursor cursor = vm->heap.cursor;
  vm->heap.cursor.instruction = NONE;
  vm->heap.cursor.repeated = true;
  Value response = construct_class(vm, server_of(vm, object)->response_class, &request, 1);
  Outgoing *message = outgoing_of(vm, response);
  if (message) message->receiver = client;
  set_named(vm, response, "socket", option_of(vm, request, "socket"));
  invoke_method(vm, object, "emit", (Value[]){name_value(vm, "request"), request, response}, 3);
  vm->heap.cursor = cursor;
}

static void announce_request(Vm *vm, const Job *job) {
  emit_request(vm, job->operands[0], job->operands[1], job->operands[2]);
}

Value server_accept(Vm *vm, const Outgoing *request, Values headers) {
  Server *server = server_of(vm, request->receiver);
  server->is_used = true;
  Value message = incoming_new(vm, server->incoming_class, socket_new(vm), headers);
  set_named(vm, message, "url", option_of(vm, request->self, "path"));
  set_named(vm, message, "method", option_of(vm, request->self, "method"));
  Job job = job_follow_up(vm, announce_request);
  job.operands[0] = request->receiver;
  job.operands[1] = message;
  job.operands[2] = request->self;
  job_enqueue(vm, QUEUE_IMMEDIATE, job);
  return message;
}

static Value unknown_text(Vm *vm) {
  Value text = unknown_new(&vm->heap, TYPE_STRING, vm_fresh_seed(vm, TYPE_STRING));
  as_unknown(text)->truth = 1;
  return text;
}

// The bound value is the server.
static Value make_up_request(Vm *vm, const Call *call) {
  Value message = incoming_new(vm, server_of(vm, call->bound)->incoming_class, socket_new(vm), (Values){0});
  if (!is_object(message)) return UNDEFINED;
  set_named(vm, message, "url", unknown_text(vm));
  set_named(vm, message, "method", unknown_text(vm));
  set_named(vm, message, "headers", unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, TYPE_OBJECT)));
  emit_request(vm, call->bound, message, UNDEFINED);
  incoming_push(vm, message, unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, TYPE_OBJECT)));
  incoming_push(vm, message, NULL_VALUE);
  return UNDEFINED;
}

// An episode plays the part of the server's users. Start-up must stay exact, and leaves that to the synthetic
// client. A real client sends its own requests.
static void use_from_outside(Vm *vm, const Job *job) {
  static const char *const events[] = {"request", "connection",    "upgrade",
                                       "connect", "checkContinue", "clientError"};
  Value object = job->operands[0], requester = new_bound_native(vm, make_up_request, 0, object);
  if (server_of(vm, object)->is_used || vm_in_trial(vm)) return;
  for (uint32_t i = 0; vm->heap.epoch != 0 && i < MADE_UP_REQUESTS; i++)
    vm_call(vm, requester, UNDEFINED, NULL, 0);
  if (vm->heap.epoch != 0) return;
  vm_escape(vm, requester);
  for (size_t i = 0; i < COUNT_OF(events); i++)
    vm_escape(vm, invoke_method(vm, object, "listeners", (Value[]){name_value(vm, events[i])}, 1));
}

static Value class_option(Vm *vm, Value options, const char *name, const Object *usual) {
  Value class = option_of(vm, options, name);
  return is_function(class) ? class : object_value(usual);
}

static Value construct_server(Vm *vm, const Call *call) {
  const Http *http = http_of(vm);
  if (is_undefined(call->new_target) && !vm_instance_of(vm, call->self, object_value(http->server)))
    return construct_class(vm, object_value(http->server), call->arguments, call->count);
  Value self = construct_heir(vm, call, NULL, 0), listener = argument(call, call->count - 1);
  if (!is_object(self) || as_object(self)->data) return self;
  Server server = {.brand = SERVER_BRAND,
                   .incoming_class = class_option(vm, argument(call, 0), "IncomingMessage", http->incoming),
                   .response_class = class_option(vm, argument(call, 0), "ServerResponse", http->response)};
  *(Server *)object_add_data(&vm->heap, as_object(self), sizeof server) = server;
  set_fields(vm, self, "timeout maxRequestsPerSocket", smi_value(0));
  set_named(vm, self, "keepAliveTimeout", smi_value(5000));
  set_named(vm, self, "headersTimeout", smi_value(60000));
  set_named(vm, self, "requestTimeout", smi_value(300000));
  if (may_be_callable(listener)) add_listener(vm, self, "on", "request", listener);
  Job job = job_follow_up(vm, use_from_outside);
  job.operands[0] = self;
  job_enqueue(vm, QUEUE_IDLE, job);
  return self;
}

static Value create_server(Vm *vm, const Call *call) {
  return construct_class(vm, call->bound, call->arguments, call->count);
}

static void emit_now(Vm *vm, const Job *job) {
  invoke_method(vm, job->operands[0], "emit", &job->operands[1], 1);
}

static void emit_soon(Vm *vm, const Call *call, const char *event) {
  Value callback = argument(call, call->count - 1);
  if (is_function(callback)) add_listener(vm, call->self, "once", event, callback);
  Job job = job_follow_up(vm, emit_now);
  job.operands[0] = call->self;
  job.operands[1] = name_value(vm, event);
  job_enqueue(vm, QUEUE_NEXT_TICK, job);
}

static Value server_listen(Vm *vm, const Call *call) {
  Server *server = server_of(vm, call->self);
  if (!server) return call_unmodelled(vm, call);
  Dict *ports = http_of(vm)->ports;
  bool has_options = is_kind(argument(call, 0), OBJECT_PLAIN);
  Value port = has_options ? option_of(vm, argument(call, 0), "port") : argument(call, 0);
  Value host = has_options ? option_of(vm, argument(call, 0), "host") : argument(call, 1);
  if (is_string(port)) port = vm_to_number(vm, port);
  if (!is_unknown(port) && (!is_smi(port) || as_smi(port) == 0))
    port = number_value(FIRST_FREE_PORT + ports->count);
  server->port = port;
  server->host = !is_string(host)                                 ? name_value(vm, "::")
                 : surely_same(host, name_value(vm, "localhost")) ? name_value(vm, "127.0.0.1")
                                                                  : host;
  dict_set(&vm->heap, ports, port, call->self);
  emit_soon(vm, call, "listening");
  return call->self;
}

static Value server_close(Vm *vm, const Call *call) {
  Server *server = server_of(vm, call->self);
  if (!server) return call_unmodelled(vm, call);
  dict_delete(&vm->heap, http_of(vm)->ports, server->port);
  server->port = UNDEFINED;
  server->is_used = true;
  emit_soon(vm, call, "close");
  return call->self;
}

// `address`, and with a variant `listening`.
static Value server_address(Vm *vm, const Call *call) {
  const Server *server = server_of(vm, call->self);
  if (!server) return call_unmodelled(vm, call);
  if (call->variant) return boolean_value(!is_undefined(server->port));
  if (is_undefined(server->port)) return NULL_VALUE;
  Object *address = vm_new_object(vm, 3, STEP_BUILTIN);
  bool is_ipv6 = strchr(string_to_text(&vm->heap, as_string(server->host)).bytes, ':');
  define_named(vm, address, "address", server->host);
  define_named(vm, address, "family", name_value(vm, is_ipv6 ? "IPv6" : "IPv4"));
  define_named(vm, address, "port", server->port);
  return object_value(address);
}

void install_http_module(Vm *vm) {
  static const NativeMethod methods[] = {
      {"listen", server_listen, 0, 0}, {"close", server_close, 1, 0}, {"address", server_address, 0, false}};
  Object *module = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "http"),
         *emitter = host_module(vm, "events");
  Http *http = object_add_data(&vm->heap, module, sizeof *http);
  http->ports = dict_new(&vm->heap);
  install_statuses(vm, module);
  install_incoming(vm, module, http);
  install_client(vm, module, http, install_outgoing(vm, module, http));
  http->server = install_host_class(vm, module, &(NativeMethod){"Server", construct_server, 2, 0}, emitter,
                                    object_value(emitter));
  Object *prototype = class_prototype(http->server);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_getters(vm, prototype, &(NativeMethod){"listening", server_address, 0, true}, 1);
  install_alike(vm, prototype, "setTimeout ref unref closeAllConnections closeIdleConnections", native_this,
                UNDEFINED);
  install_alike(vm, prototype, "getConnections", call_unmodelled, UNDEFINED);
  install_bound_methods(vm, module, &(NativeMethod){"createServer", create_server, 2, 0}, 1,
                        object_value(http->server));
}
