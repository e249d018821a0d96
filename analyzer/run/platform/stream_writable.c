// The side of a stream that is written to, and Transform, which joins the two sides.
#include "run/platform/stream.h"

static void emit_finish(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  if (stream->destroyed) return;
  stream->finished = true;
  stream_emit(vm, stream, "finish", HOLE);
  bool is_readable = stream->out.exists && !stream->out.is_disabled && !stream->end_emitted;
  if (stream->auto_destroy && !is_readable) stream_destroy(vm, stream, UNDEFINED);
}

// Whether a callback of the program's brought an error, which then destroys the stream.
static bool has_failed(Vm *vm, Stream *stream, const Call *call) {
  bool failed = vm_truthy(vm, argument(call, 0));
  if (failed) stream_destroy(vm, stream, argument(call, 0));
  return failed;
}

// The steps between the last write and `finish`.
typedef enum { FINAL, FLUSH, PREFINISH } Closing;

static void close_writing(Vm *vm, Stream *stream, Closing step);

// The variant is the step that follows.
static Value on_closing_step(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->bound);
  if (stream->prefinished || has_failed(vm, stream, call)) return UNDEFINED;
  if (call->variant == PREFINISH && !is_nullish(argument(call, 1)))
    invoke_method(vm, stream->self, "push", (Value[]){argument(call, 1)}, 1);
  close_writing(vm, stream, (Closing)call->variant);
  return UNDEFINED;
}

static void close_writing(Vm *vm, Stream *stream, Closing step) {
  for (; step < PREFINISH; step++) {
    Value hook = option_of(vm, stream->self, step == FINAL ? "_final" : "_flush");
    if (!is_function(hook) || (step == FLUSH && !stream->is_transform)) continue;
    vm_call(vm, hook, stream->self,
            (Value[]){new_bound_native(vm, on_closing_step, (int)step + 1, stream->self)}, 1);
    return;
  }
  if (stream->is_transform) invoke_method(vm, stream->self, "push", (Value[]){NULL_VALUE}, 1);
  stream->prefinished = true;
  stream_emit(vm, stream, "prefinish", HOLE);
  stream_defer(vm, stream, emit_finish, UNDEFINED);
}

static void finish_if_done(Vm *vm, Stream *stream) {
  if (!stream->in.ended || stream->pending_callbacks > 0 || stream->final_called || stream->destroyed ||
      stream->constructing)
    return;
  stream->final_called = true;
  close_writing(vm, stream, FINAL);
}

static void after_write(Vm *vm, Stream *stream, Value callback, Value error) {
  if (stream->needs_drain && stream->in.length == 0 && !stream->in.ended && !stream->destroyed) {
    stream->needs_drain = false;
    stream_emit(vm, stream, "drain", HOLE);
  }
  stream->pending_callbacks--;
  if (may_be_callable(callback)) vm_call(vm, callback, UNDEFINED, &error, 1);
  finish_if_done(vm, stream);
}

static void after_write_now(Vm *vm, const Job *job) {
  after_write(vm, job_stream(vm, job), job->operands[1], NULL_VALUE);
}

static Value on_written(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->bound);
  if (!stream->writing) return UNDEFINED;
  Value callback = stream->write_callback;
  stream->writing = false;
  stream->in.length -= stream->write_size;
  if (has_failed(vm, stream, call)) {
    after_write(vm, stream, callback, argument(call, 0));
  } else if (!stream->in.sync) {
    writable_start(vm, stream);
    after_write(vm, stream, callback, NULL_VALUE);
  } else {
    stream_defer(vm, stream, after_write_now, callback);
  }
  return UNDEFINED;
}

static void write_chunk(Vm *vm, Stream *stream, const Chunk *chunk) {
  Value arguments[] = {chunk->value, chunk->encoding, new_bound_native(vm, on_written, 0, stream->self)};
  stream->write_size = chunk->size;
  stream->write_callback = chunk->callback;
  stream->writing = stream->in.sync = true;
  vm_call_each(vm, vm_get(vm, stream->self, vm_key(vm, "_write")), stream->self, arguments, 3);
  stream->in.sync = false;
}

void writable_start(Vm *vm, Stream *stream) {
  const Chunk *chunk;
  while (!stream->writing && stream->corks == 0 && !stream->constructing && !stream->destroyed &&
         vm_tick(vm, 1) && (chunk = chunks_take(vm, &stream->in.buffer)))
    write_chunk(vm, stream, chunk);
  finish_if_done(vm, stream);
}

// False once the buffer is full.
static bool write_value(Vm *vm, Stream *stream, Value value, Value encoding, Value callback) {
  StreamSide *in = &stream->in;
  if (in->ended && !stream->destroyed)
    stream_destroy(vm, stream, node_error(vm, "ERR_STREAM_WRITE_AFTER_END"));
  if (stream->destroyed) return false;
  bool stays = in->object_mode || (!stream->decodes_strings && (types_of(value) & TYPE_STRING));
  if (!stays) value = chunk_as_buffer(vm, value, encoding);
  Chunk chunk = {.value = value, .encoding = encoding, .callback = callback, .size = chunk_size(in, value)};
  if (!stays || !is_string(encoding))
    chunk.encoding = key_to_value(&vm->heap, vm_key(vm, stays ? "utf8" : "buffer"));
  in->is_used = true;
  in->length += chunk.size;
  stream->pending_callbacks++;
  chunks_add(vm, &in->buffer, chunk);
  writable_start(vm, stream);
  bool has_room = in->length < in->high_water_mark || in->length == 0;
  stream->needs_drain |= !has_room;
  return has_room && !stream->destroyed;
}

// It may follow the chunk and the encoding, or stand in place of either.
static Value last_callback(const Call *call) {
  for (uint32_t i = 0; i < 3; i++)
    if (is_function(argument(call, i))) return argument(call, i);
  return argument(call, 2);
}

static void end(Vm *vm, Stream *stream, const Call *call) {
  Value chunk = argument(call, 0), callback = last_callback(call);
  if (!is_nullish(chunk) && !is_function(chunk)) write_value(vm, stream, chunk, argument(call, 1), UNDEFINED);
  if (may_be_callable(callback) && stream->finished) {
    job_enqueue(vm, QUEUE_NEXT_TICK, job_of_call(vm, callback, NULL, 0));
  } else if (may_be_callable(callback)) {
    add_listener(vm, stream->self, "prependOnceListener", "finish", callback);
  }
  stream->corks = 0;
  writable_start(vm, stream);
  stream->in.ended = true;
  finish_if_done(vm, stream);
}

typedef enum { WRITE, END, CORK, UNCORK, SET_DEFAULT_ENCODING } WritableMethod;

static Value writable_method(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->self);
  if (!stream) return wrong_receiver(vm, call, TYPE_ANY);
  switch ((WritableMethod)call->variant) {
    case WRITE: {
      Value callback = argument(call, is_function(argument(call, 1)) ? 1 : 2);
      return boolean_value(write_value(vm, stream, argument(call, 0), argument(call, 1), callback));
    }
    case END: end(vm, stream, call); break;
    case CORK: stream->corks++; return UNDEFINED;
    case UNCORK:
      stream->corks -= stream->corks > 0;
      writable_start(vm, stream);
      return UNDEFINED;
    case SET_DEFAULT_ENCODING: break;
  }
  return call->self;
}

// For a class that has only `_writev`.
static Value default_write(Vm *vm, const Call *call) {
  Value writev = option_of(vm, call->self, "_writev");
  if (!is_function(writev)) return vm_call(vm, argument(call, 2), UNDEFINED, NULL, 0);
  Object *entry = vm_new_object(vm, 2, STEP_BUILTIN);
  define_named(vm, entry, "chunk", argument(call, 0));
  define_named(vm, entry, "encoding", argument(call, 1));
  Object *entries = vm_new_array(vm, (Value[]){object_value(entry)}, 1, PACKED_ELEMENTS);
  return vm_call(vm, writev, call->self, (Value[]){object_value(entries), argument(call, 2)}, 2);
}

void install_writable(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {
      {"write", writable_method, 3, WRITE},
      {"end", writable_method, 3, END},
      {"cork", writable_method, 0, CORK},
      {"uncork", writable_method, 0, UNCORK},
      {"setDefaultEncoding", writable_method, 1, SET_DEFAULT_ENCODING},
      {"_write", default_write, 3, 0},
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}

enum { SLOT_STREAM, SLOT_CALLBACK, SLOT_LENGTH };

// The next write waits while the output is full.
static Value on_transformed(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, slot_get(call->bound, SLOT_STREAM));
  Value callback = slot_get(call->bound, SLOT_CALLBACK), error = argument(call, 0);
  if (vm_truthy(vm, error)) return vm_call(vm, callback, UNDEFINED, &error, 1);
  if (!is_nullish(argument(call, 1)))
    invoke_method(vm, stream->self, "push", (Value[]){argument(call, 1)}, 1);
  if (stream->in.ended || stream->out.length < stream->out.high_water_mark ||
      stream->out.length == as_number(slot_get(call->bound, SLOT_LENGTH)))
    return vm_call(vm, callback, UNDEFINED, NULL, 0);
  stream->held_callback = callback;
  return UNDEFINED;
}

static Value transform_write(Vm *vm, const Call *call) {
  const Stream *stream = stream_of(vm, call->self);
  if (!stream) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  Value slots =
      slots_new(vm, (Value[]){stream->self, argument(call, 2), number_value(stream->out.length)}, 3);
  Value arguments[] = {argument(call, 0), argument(call, 1), new_bound_native(vm, on_transformed, 0, slots)};
  return invoke_method(vm, call->self, "_transform", arguments, 3);
}

static Value transform_read(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->self);
  if (!stream || is_undefined(stream->held_callback)) return UNDEFINED;
  Value callback = stream->held_callback;
  stream->held_callback = UNDEFINED;
  return vm_call(vm, callback, UNDEFINED, NULL, 0);
}

static Value pass_on(Vm *vm, const Call *call) {
  return vm_call(vm, argument(call, 2), UNDEFINED, (Value[]){NULL_VALUE, argument(call, 0)}, 2);
}

void install_transforms(Vm *vm, Object *transform, Object *pass_through) {
  static const NativeMethod methods[] = {{"_write", transform_write, 3, 0},
                                         {"_read", transform_read, 0, 0},
                                         {"_transform", native_unknown, 3, 0}};
  install_methods(vm, transform, methods, COUNT_OF(methods));
  install_methods(vm, pass_through, &(NativeMethod){"_transform", pass_on, 3, 0}, 1);
}
