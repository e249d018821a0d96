// The side of a stream that is read from.
#include "run/platform/stream.h"

// A flow takes a new turn after this many chunks, so that the event loop's budgets can end an endless one.
enum { STARTUP_CHUNKS_PER_TURN = 4096, EPISODE_CHUNKS_PER_TURN = 8 };

// As its reader gets it: bytes come as a Buffer, or as a string once there is an encoding.
static Value decoded(Vm *vm, Stream *stream, Value chunk, Value encoding) {
  if (stream->out.object_mode) return chunk;
  if (!stream->has_encoding) return chunk_as_buffer(vm, chunk, encoding);
  bool is_ready =
      is_string(encoding) ? encoding_of(vm, encoding) == stream->encoding : stream->encoding == ENCODING_UTF8;
  if (types_of(chunk) == TYPE_STRING && is_ready) return chunk;
  return decode_chunk(vm, &stream->held_bytes, chunk_as_buffer(vm, chunk, encoding), stream->encoding);
}

void readable_set_encoding(Vm *vm, Stream *stream, Value name) {
  if (is_nullish(name)) return;
  StreamSide *out = &stream->out;
  ChunkQueue waiting = out->buffer;
  stream->has_encoding = true;
  stream->encoding = encoding_of(vm, name);
  out->buffer = (ChunkQueue){0};
  out->length = 0;
  for (const Chunk *chunk; (chunk = chunks_take(vm, &waiting));) {
    Value value =
        is_string(chunk->value) ? chunk->value : decoded(vm, stream, resolved(chunk->value), UNDEFINED);
    chunks_add(vm, &out->buffer, (Chunk){.value = value, .size = chunk_size(out, value)});
    out->length += chunk_size(out, value);
  }
}

static void emit_data(Vm *vm, const Stream *stream, Value chunk) {
  bool repeated = vm->heap.cursor.repeated;
  vm->heap.cursor.repeated = true;
  stream_emit(vm, stream, "data", chunk);
  vm->heap.cursor.repeated = repeated;
}

static void flow(Vm *vm, Stream *stream);

static void flow_on(Vm *vm, const Job *job) { flow(vm, job_stream(vm, job)); }

// Unlike stream_defer, for a step that may come round without end.
static void defer_round(Vm *vm, const Stream *stream, JobRun *step) {
  Job job = job_follow_up(vm, step);
  job.operands[0] = stream->self;
  job_enqueue(vm, QUEUE_NEXT_TICK, job);
}

static void flow(Vm *vm, Stream *stream) {
  for (uint32_t left = vm->heap.epoch ? EPISODE_CHUNKS_PER_TURN : STARTUP_CHUNKS_PER_TURN; left > 0; left--) {
    if (!stream->flowing || !vm_tick(vm, 1) || value_is(readable_read(vm, stream), NULL_VALUE)) return;
  }
  defer_round(vm, stream, flow_on);
}

static void announce(Vm *vm, Stream *stream) {
  StreamSide *out = &stream->out;
  if (!stream->destroyed && (out->length > 0 || out->ended)) {
    stream_emit(vm, stream, "readable", HOLE);
    stream->emitted_readable = false;
  }
  stream->needs_readable = !stream->flowing && !out->ended && out->length <= out->high_water_mark;
  flow(vm, stream);
}

static void announce_now(Vm *vm, const Job *job) { announce(vm, job_stream(vm, job)); }

static void announce_later(Vm *vm, Stream *stream) {
  stream->needs_readable = false;
  if (!stream->emitted_readable) stream_defer(vm, stream, announce_now, UNDEFINED);
  stream->emitted_readable = true;
}

static void emit_end(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  if (stream->end_emitted || stream->out.length > 0 || stream->closed || !is_undefined(stream->error)) return;
  stream->end_emitted = true;
  stream_emit(vm, stream, "end", HOLE);
  bool is_writable = stream->in.exists && !stream->in.is_disabled;
  if (is_writable && !stream->in.ended && !stream->allows_half_open) {
    invoke_method(vm, stream->self, "end", NULL, 0);
  } else if (stream->auto_destroy && (!is_writable || stream->finished)) {
    stream_destroy(vm, stream, UNDEFINED);
  }
}

static void end_if_empty(Vm *vm, Stream *stream) {
  if (stream->out.ended && stream->out.length == 0 && !stream->end_emitted)
    stream_defer(vm, stream, emit_end, UNDEFINED);
}

// Asks the program for more, if `left` is too little.
static void fill(Vm *vm, Stream *stream, uint32_t left) {
  StreamSide *out = &stream->out;
  bool is_wanted = stream->needs_readable || out->length == 0 || left < out->high_water_mark;
  if (!is_wanted || out->ended || stream->reading || stream->destroyed || stream->constructing) return;
  out->is_used = stream->reading = out->sync = true;
  if (out->length == 0) stream->needs_readable = true;
  Value size = number_value(out->high_water_mark), exception;
  bool returned =
      call_catching(vm, vm_get(vm, stream->self, vm_key(vm, "_read")), stream->self, &size, 1, &exception);
  out->sync = false;
  if (!returned) stream_destroy(vm, stream, exception);
}

// `read(0)`.
static void refresh(Vm *vm, Stream *stream) {
  StreamSide *out = &stream->out;
  bool is_full = out->length > 0 && out->length >= out->high_water_mark;
  if (stream->needs_readable && out->length > 0 && (is_full || out->ended)) {
    announce_later(vm, stream);
    return;
  }
  fill(vm, stream, out->length);
  if (out->length == 0 && !out->ended) stream->needs_readable = true;
  end_if_empty(vm, stream);
}

static void put_back(Vm *vm, StreamSide *out, Value value) {
  Chunk chunk = {.next = out->buffer.front, .value = value, .size = chunk_size(out, value)};
  out->buffer.front = arena_copy(vm->heap.arena, &chunk, sizeof chunk);
  out->length += chunk.size;
}

// The first `size` of a string or of bytes. The rest is put back.
static Value split_off(Vm *vm, StreamSide *out, Value value, uint32_t size) {
  Bytes bytes;
  if (is_string(value) && size < as_string(value)->length) {
    put_back(vm, out, substring_of(vm, value, size, as_string(value)->length));
    return substring_of(vm, value, 0, size);
  }
  if (!view_bytes(value, &bytes) || size >= bytes.length) return value;
  put_back(vm, out, buffer_of_bytes(vm, bytes_part(bytes, size, bytes.length - size)));
  return buffer_of_bytes(vm, bytes_part(bytes, 0, size));
}

// Without a `size`, which is then NONE, a reader of bytes that is not flowing gets all that there is.
static Value take(Vm *vm, Stream *stream, uint32_t size) {
  StreamSide *out = &stream->out;
  bool takes_one = out->object_mode || (stream->flowing && size == NONE);
  uint32_t before = out->length;
  Values parts = {0};
  for (const Chunk *chunk; before - out->length < size && !(takes_one && parts.count) &&
                           (chunk = chunks_take(vm, &out->buffer));) {
    vec_push(vm->heap.arena, &parts, resolved(chunk->value));
    out->length -= chunk->size;
  }
  if (parts.count == 0) return NULL_VALUE;
  Value value = parts.items[0];
  for (uint32_t i = 1; stream->has_encoding && i < parts.count; i++)
    value = vm_concat(vm, value, parts.items[i]);
  if (!stream->has_encoding && parts.count > 1) value = buffer_join(vm, parts.items, parts.count);
  return takes_one ? value : split_off(vm, out, value, size);
}

static Value read_size(Vm *vm, Stream *stream, uint32_t size) {
  StreamSide *out = &stream->out;
  if (out->object_mode) size = NONE;
  if (size != NONE && size > out->high_water_mark) out->high_water_mark = size;
  stream->emitted_readable = false;
  uint32_t wanted = out->object_mode ? 1 : size;
  fill(vm, stream, out->length > wanted ? out->length - wanted : 0);
  bool is_short = size != NONE && out->length < size && !out->ended;
  Value chunk =
      out->length > 0 && !is_short && !stream->closed && !vm->unwinding ? take(vm, stream, size) : NULL_VALUE;
  if ((out->length == 0 || is_short) && !out->ended) stream->needs_readable = true;
  end_if_empty(vm, stream);
  if (!value_is(chunk, NULL_VALUE)) emit_data(vm, stream, chunk);
  return chunk;
}

Value readable_read(Vm *vm, Stream *stream) { return read_size(vm, stream, NONE); }

static void read_more(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  StreamSide *out = &stream->out;
  while (!out->ended && !stream->reading && vm_tick(vm, 1) &&
         (out->length < out->high_water_mark || (stream->flowing && out->length == 0))) {
    uint32_t length = out->length;
    refresh(vm, stream);
    if (out->length == length) break;
  }
  stream->reading_more = false;
}

static void read_more_later(Vm *vm, Stream *stream) {
  if (stream->reading_more || stream->constructing) return;
  stream->reading_more = true;
  stream_defer(vm, stream, read_more, UNDEFINED);
}

void readable_start(Vm *vm, Stream *stream) {
  if (stream->needs_readable) read_more_later(vm, stream);
}

static void add_chunk(Vm *vm, Stream *stream, Value value, bool to_front) {
  StreamSide *out = &stream->out;
  uint32_t size = chunk_size(out, value);
  if (size > 0 && stream->flowing && out->length == 0 && !out->sync && has_listeners(vm, stream, "data")) {
    emit_data(vm, stream, value);
  } else if (size > 0) {
    Chunk chunk = {.next = out->buffer.front, .value = value, .size = size};
    value_publish(&vm->heap, value);
    if (to_front) out->buffer.front = arena_copy(vm->heap.arena, &chunk, sizeof chunk);
    if (!to_front) chunks_add(vm, &out->buffer, chunk);
    out->length += size;
    if (stream->needs_readable) announce_later(vm, stream);
  }
  read_more_later(vm, stream);
}

static void reach_end(Vm *vm, Stream *stream) {
  stream->out.ended = true;
  if (stream->out.sync) {
    announce_later(vm, stream);
    return;
  }
  stream->needs_readable = false;
  stream->emitted_readable = true;
  announce(vm, stream);
}

static bool push_encoded(Vm *vm, Stream *stream, Value chunk, Value encoding) {
  StreamSide *out = &stream->out;
  if (out->ended || stream->destroyed) return false;
  stream->reading = false;
  // An unknown ends it only in answer to `_read`, where nothing else might.
  if (value_is(chunk, NULL_VALUE) || (out->sync && out->is_used && vm_has_type(vm, chunk, TYPE_NULL))) {
    if (is_string(stream->held_bytes))
      add_chunk(vm, stream, decode_chunk(vm, &stream->held_bytes, UNDEFINED, stream->encoding), false);
    reach_end(vm, stream);
  } else if (out->object_mode || !is_undefined(chunk)) {
    add_chunk(vm, stream, decoded(vm, stream, resolved(chunk), encoding), false);
  }
  return !out->ended && (out->length < out->high_water_mark || out->length == 0);
}

bool readable_push(Vm *vm, Stream *stream, Value chunk) { return push_encoded(vm, stream, chunk, UNDEFINED); }

static void resume_now(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  if (!stream->reading) refresh(vm, stream);
  stream->resume_scheduled = false;
  stream_emit(vm, stream, "resume", HOLE);
  flow(vm, stream);
  if (stream->flowing && !stream->reading) refresh(vm, stream);
}

static void resume(Vm *vm, Stream *stream) {
  if (stream->flowing) return;
  stream->flowing = !stream->listens_readable;
  stream->paused = stream->listens_readable;
  if (!stream->resume_scheduled) defer_round(vm, stream, resume_now);
  stream->resume_scheduled = true;
}

static void pause_flow(Vm *vm, Stream *stream) {
  if (stream->paused) return;
  stream->flowing = false;
  stream->paused = true;
  stream_emit(vm, stream, "pause", HOLE);
}

typedef enum { PUSH, UNSHIFT, READ, PAUSE, RESUME, IS_PAUSED, SET_ENCODING } ReadableMethod;

static Value readable_method(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->self);
  if (!stream) return wrong_receiver(vm, call, TYPE_ANY);
  Value given = argument(call, 0);
  switch ((ReadableMethod)call->variant) {
    case PUSH: return boolean_value(push_encoded(vm, stream, given, argument(call, 1)));
    case UNSHIFT:
      if (is_nullish(given) || stream->end_emitted) return UNDEFINED;
      if (!stream->has_encoding || !is_string(given)) given = decoded(vm, stream, given, argument(call, 1));
      add_chunk(vm, stream, given, true);
      return UNDEFINED;
    case READ:
      if (!value_is(given, smi_value(0)))
        return read_size(vm, stream, is_smi(given) && as_smi(given) > 0 ? (uint32_t)as_smi(given) : NONE);
      refresh(vm, stream);
      return NULL_VALUE;
    case PAUSE: pause_flow(vm, stream); break;
    case RESUME: resume(vm, stream); break;
    case IS_PAUSED: return boolean_value(stream->paused);
    case SET_ENCODING:
      readable_set_encoding(vm, stream, is_nullish(given) ? name_value(vm, "utf8") : given);
      break;
  }
  return call->self;
}

static void refresh_now(Vm *vm, const Job *job) { refresh(vm, job_stream(vm, job)); }

static bool is_event(Vm *vm, Value event, const char *name) {
  return is_string(event) && key_from_string(&vm->heap, as_string(event)).id == vm_key(vm, name).id;
}

// A listener for `data` or `readable` sets the stream going. The bound value is EventEmitter's own method.
static Value readable_on(Vm *vm, const Call *call) {
  vm_call(vm, call->bound, call->self, call->arguments, call->count);
  Stream *stream = stream_of(vm, call->self);
  if (!stream) return call->self;
  if (is_event(vm, argument(call, 0), "data") && !stream->paused)
    invoke_method(vm, call->self, "resume", NULL, 0);
  if (!is_event(vm, argument(call, 0), "readable") || stream->listens_readable || stream->end_emitted)
    return call->self;
  stream->listens_readable = stream->needs_readable = stream->paused = true;
  stream->flowing = stream->emitted_readable = false;
  if (stream->out.length > 0) {
    announce_later(vm, stream);
  } else if (!stream->reading) {
    stream_defer(vm, stream, refresh_now, UNDEFINED);
  }
  return call->self;
}

static void update_listening(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  if (!stream->listens_readable || has_listeners(vm, stream, "readable")) return;
  stream->listens_readable = stream->paused = false;
  if (has_listeners(vm, stream, "data")) resume(vm, stream);
}

static Value readable_off(Vm *vm, const Call *call) {
  vm_call(vm, call->bound, call->self, call->arguments, call->count);
  const Stream *stream = stream_of(vm, call->self);
  if (stream && stream->listens_readable) stream_defer(vm, stream, update_listening, UNDEFINED);
  return call->self;
}

void install_readable(Vm *vm, Object *prototype, Object *emitter) {
  static const NativeMethod methods[] = {
      {"push", readable_method, 2, PUSH},
      {"unshift", readable_method, 2, UNSHIFT},
      {"read", readable_method, 1, READ},
      {"pause", readable_method, 0, PAUSE},
      {"resume", readable_method, 0, RESUME},
      {"isPaused", readable_method, 0, IS_PAUSED},
      {"setEncoding", readable_method, 1, SET_ENCODING},
      {"_read", native_unknown, 1, 0},
  };
  static const NativeMethod overrides[] = {
      {"on", readable_on, 2, 0},
      {"addListener", readable_on, 2, 0},
      {"once", readable_on, 2, 0},
      {"off", readable_off, 2, 0},
      {"removeListener", readable_off, 2, 0},
      {"removeAllListeners", readable_off, 1, 0},
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  for (size_t i = 0; i < COUNT_OF(overrides); i++)
    install_bound_methods(vm, prototype, &overrides[i], 1,
                          object_find(emitter, vm_key(vm, overrides[i].name).id)->value);
}
