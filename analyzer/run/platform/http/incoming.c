// IncomingMessage, and the socket that it seems to come from.
#include "run/platform/http/http.h"

enum { CLIENT_PORT = 50000 };

Value construct_heir(Vm *vm, const Call *call, const Value *arguments, uint32_t count) {
  Value self = is_undefined(call->new_target)
                   ? call->self
                   : object_value(new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS));
  if (!is_kind(self, OBJECT_PLAIN) || (as_object(self)->flags & OBJECT_BUILTIN)) return UNDEFINED;
  // Node's own fields differ from one version to the next.
  object_add_flags(&vm->heap, as_object(self),
                   OBJECT_UNSURE | (is_undefined(call->new_target) ? 0 : OBJECT_CONSTRUCTING));
  vm_call(vm, call->bound, self, arguments, count);
  return self;
}

void set_fields(Vm *vm, Value object, const char *names, Value value) {
  while (*names) {
    Text name = {names, (uint32_t)strcspn(names, " ")};
    vm_set(vm, object, key_from_text(&vm->heap, name), value, STEP_NAMED_STORE);
    names += name.length + (names[name.length] == ' ');
  }
}

Value construct_class(Vm *vm, Value class, const Value *arguments, uint32_t count) {
  return vm_construct(vm, class, class, arguments, count);
}

static Value construct_socket(Vm *vm, const Call *call) {
  Value self = construct_heir(vm, call, NULL, 0);
  Stream *stream = stream_of(vm, self);
  if (!stream) return self;
  stream->in.is_used = true;
  set_fields(vm, self, "remoteAddress localAddress", name_value(vm, "127.0.0.1"));
  set_named(vm, self, "remoteFamily", name_value(vm, "IPv4"));
  set_named(vm, self, "remotePort", smi_value(CLIENT_PORT));
  return self;
}

Value socket_new(Vm *vm) { return construct_class(vm, object_value(http_of(vm)->socket), NULL, 0); }

static Value construct_incoming(Vm *vm, const Call *call) {
  Value self = construct_heir(vm, call, NULL, 0);
  Stream *stream = stream_of(vm, self);
  if (!stream) return self;
  stream->out.is_used = true;
  set_fields(vm, self, "socket client", argument(call, 0));
  set_fields(vm, self,
             "httpVersionMajor httpVersionMinor httpVersion method statusCode statusMessage upgrade",
             NULL_VALUE);
  set_fields(vm, self, "complete aborted joinDuplicateHeaders _consuming _dumped", FALSE_VALUE);
  set_named(vm, self, "url", empty_string(vm));
  set_fields(vm, self, "rawHeaders rawTrailers", object_value(vm_new_array(vm, NULL, 0, PACKED_ELEMENTS)));
  // In Node these are accessors of the prototype.
  install_value(vm, as_object(self), "headers", object_value(vm_new_object(vm, 0, STEP_BUILTIN)));
  install_value(vm, as_object(self), "trailers", object_value(vm_new_object(vm, 0, STEP_BUILTIN)));
  return self;
}

static void add_header(Vm *vm, Value headers, Value name, Value value) {
  Text text;
  if (!known_text(vm, name, &text)) {
    object_add_flags(&vm->heap, as_object(headers), OBJECT_OPEN);
    return;
  }
  text = text_lowered(vm, text);
  Key key = key_from_text(&vm->heap, text);
  Value present = vm_has_own(vm, headers, key) ? vm_get(vm, headers, key) : UNDEFINED;
  if (is_kind(present, OBJECT_ARRAY)) {
    object_set_element(&vm->heap, as_object(present), as_object(present)->length, value);
    return;
  }
  if (text_is(text, "set-cookie")) {
    value = object_value(vm_new_array(vm, &value, 1, PACKED_ELEMENTS));
  } else if (!is_undefined(present)) {
    value =
        vm_concat(vm, vm_concat(vm, present, name_value(vm, text_is(text, "cookie") ? "; " : ", ")), value);
  }
  vm_set(vm, headers, key, value, STEP_KEYED_STORE);
}

Value incoming_new(Vm *vm, Value class, Value socket, Values headers) {
  // Node's parser makes it, so no line of the program is to blame for its shape.
  Cursor cursor = vm->heap.cursor;
  vm->heap.cursor.instruction = NONE;
  Value message = construct_class(vm, class, &socket, 1), record = option_of(vm, message, "headers");
  set_fields(vm, message, "httpVersionMajor httpVersionMinor", smi_value(1));
  set_named(vm, message, "httpVersion", name_value(vm, "1.1"));
  set_named(vm, message, "upgrade", FALSE_VALUE);
  set_named(vm, message, "rawHeaders",
            object_value(vm_new_array(vm, headers.items, headers.count, PACKED_ELEMENTS)));
  for (uint32_t i = 0; is_object(record) && i < headers.count; i += 2)
    add_header(vm, record, headers.items[i], headers.items[i + 1]);
  vm->heap.cursor = cursor;
  return message;
}

static void push_now(Vm *vm, const Job *job) {
  if (value_is(job->operands[1], NULL_VALUE)) set_named(vm, job->operands[0], "complete", TRUE_VALUE);
  invoke_method(vm, job->operands[0], "push", &job->operands[1], 1);
}

void incoming_push(Vm *vm, Value message, Value chunk) {
  if (!is_object(message)) return;
  Job job = job_follow_up(vm, push_now);
  job.operands[0] = message;
  job.operands[1] = chunk;
  job.is_resumption = true;
  job_enqueue(vm, QUEUE_IMMEDIATE, job);
}

static Value get_connection(Vm *vm, const Call *call) {
  if (call->count > 0) set_named(vm, call->self, "socket", argument(call, 0));
  return vm_get(vm, call->self, vm_key(vm, "socket"));
}

void install_connection(Vm *vm, Object *prototype) {
  install_accessors(vm, prototype, &(NativeMethod){"connection", get_connection, 0, 0}, 1);
  install_alike(vm, prototype, "setTimeout", native_this, UNDEFINED);
  prototype->awaits_constructor = true;
}

void install_incoming(Vm *vm, Object *module, Http *http) {
  Object *readable = stream_class_named(vm, "Readable"), *duplex = stream_class_named(vm, "Duplex");
  http->socket = install_host_class(vm, NULL, &(NativeMethod){"Socket", construct_socket, 1, 0}, duplex,
                                    object_value(duplex));
  install_alike(vm, class_prototype(http->socket), "setTimeout setNoDelay setKeepAlive ref unref",
                native_this, UNDEFINED);
  install_alike(vm, class_prototype(http->socket), "address destroySoon", call_unmodelled, UNDEFINED);
  http->incoming =
      install_host_class(vm, module, &(NativeMethod){"IncomingMessage", construct_incoming, 1, 0}, readable,
                         object_value(readable));
  install_connection(vm, class_prototype(http->incoming));
}
