// `node:http` and `fetch`. A request to a port on which the program listens is handed to that server, and its
// response back. There is no wire between them, and nothing leaves the interpreter.
#pragma once
#include "run/platform/stream.h"
#include "run/platform/url/url.h"

// The data of the module.
typedef struct {
  Object *incoming, *response, *request, *server, *socket; // The classes.
  Object *fetched;                                         // The prototype of what `fetch` gives.
  Dict *ports;                                             // The servers that listen.
} Http;

static inline Http *http_of(Vm *vm) { return host_module(vm, "http")->data; }

// The data of a ServerResponse or a ClientRequest.
typedef struct {
  const void *brand;
  Value self;
  Dict *headers;   // From a name in lower case to slots: the name as it was given, and the value.
  Value receiver;  // The server that a request goes to; the request that a response answers; or undefined.
  Value delivered; // The IncomingMessage at the other end, once the head is sent.
  bool is_request, is_head_sent, is_ended, is_finished;
} Outgoing;

// incoming.c

// Makes or takes the instance, and runs the base class's constructor on it. Undefined if there is none.
Value construct_heir(Vm *vm, const Call *call, const Value *arguments, uint32_t count);
// Each of the space-separated names becomes a field with this value.
void set_fields(Vm *vm, Value object, const char *names, Value value);
Value construct_class(Vm *vm, Value class, const Value *arguments, uint32_t count);
Value socket_new(Vm *vm);
// A message with these headers: names and values in turn.
Value incoming_new(Vm *vm, Value class, Value socket, Values headers);
// A `chunk` of null ends it.
void incoming_push(Vm *vm, Value message, Value chunk);
// What the prototypes of both kinds of message have.
void install_connection(Vm *vm, Object *prototype);
void install_incoming(Vm *vm, Object *module, Http *http);

// outgoing.c

// Ready to be changed; NULL for any other value.
Outgoing *outgoing_of(Vm *vm, Value value);
void outgoing_set_headers(Vm *vm, Value object, Value headers);
// Gives the class that requests extend.
Object *install_outgoing(Vm *vm, Object *module, Http *http);

// server.c

// Undefined if none listens there.
Value server_at(Vm *vm, Value host, Value port);
// Gives the server's IncomingMessage, which is announced later.
Value server_accept(Vm *vm, const Outgoing *request, Values headers);

// client.c

void install_client(Vm *vm, Object *module, Http *http, Object *outgoing);

// status.c

// "unknown" if it has none.
const char *status_text(Value code);
void install_statuses(Vm *vm, Object *module);
