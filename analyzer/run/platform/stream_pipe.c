// `pipe`, `finished` and `pipeline`. They use methods and events, since either end may be any emitter.
#include "run/builtins/builtins.h"
#include "run/interp/promise.h"
#include "run/platform/stream.h"

enum { PIPE_SOURCE, PIPE_TARGET, PIPE_ON_DATA, PIPE_IS_OVER };
typedef enum { ON_DATA, ON_DRAIN, ON_END, ON_CLOSE } PipeEvent;

static void try_method(Vm *vm, Value target, const char *name) {
  if (is_function(option_of(vm, target, name))) invoke_method(vm, target, name, NULL, 0);
}

static void unpipe(Vm *vm, Value pipe) {
  Value source = slot_get(pipe, PIPE_SOURCE);
  if (!is_undefined(slot_get(pipe, PIPE_IS_OVER))) return;
  slot_set(vm, pipe, PIPE_IS_OVER, TRUE_VALUE);
  add_listener(vm, source, "removeListener", "data", slot_get(pipe, PIPE_ON_DATA));
  Value arguments[] = {vm_string(vm, text_of("unpipe")), source};
  invoke_method(vm, slot_get(pipe, PIPE_TARGET), "emit", arguments, 2);
}

static Value on_pipe_event(Vm *vm, const Call *call) {
  Value source = slot_get(call->bound, PIPE_SOURCE), target = slot_get(call->bound, PIPE_TARGET);
  if (!is_undefined(slot_get(call->bound, PIPE_IS_OVER))) return UNDEFINED;
  switch ((PipeEvent)call->variant) {
    case ON_DATA:
      if (value_is(invoke_method(vm, target, "write", (Value[]){argument(call, 0)}, 1), FALSE_VALUE))
        try_method(vm, source, "pause");
      break;
    case ON_DRAIN: try_method(vm, source, "resume"); break;
    case ON_END: invoke_method(vm, target, "end", NULL, 0); break;
    case ON_CLOSE: unpipe(vm, call->bound); break;
  }
  return UNDEFINED;
}

static Value stream_pipe(Vm *vm, const Call *call) {
  Value source = call->self, target = argument(call, 0);
  Value pipe = slots_new(vm, (Value[]){source, target, UNDEFINED, UNDEFINED}, 4);
  Stream *stream = stream_of(vm, source);
  if (stream)
    stream->pipes = arena_copy(vm->heap.arena, &(Chunk){.next = stream->pipes, .value = pipe}, sizeof(Chunk));
  slot_set(vm, pipe, PIPE_ON_DATA, new_bound_native(vm, on_pipe_event, ON_DATA, pipe));
  add_listener(vm, source, "on", "data", slot_get(pipe, PIPE_ON_DATA));
  if (!value_is(option_of(vm, argument(call, 1), "end"), FALSE_VALUE)) {
    Value on_end = new_bound_native(vm, on_pipe_event, ON_END, pipe);
    add_listener(vm, source, "on", "end", on_end);
    if (stream && stream->end_emitted) job_enqueue(vm, QUEUE_NEXT_TICK, job_of_call(vm, on_end, NULL, 0));
  }
  if (is_object(target)) {
    add_listener(vm, target, "on", "drain", new_bound_native(vm, on_pipe_event, ON_DRAIN, pipe));
    add_listener(vm, target, "on", "close", new_bound_native(vm, on_pipe_event, ON_CLOSE, pipe));
    invoke_method(vm, target, "emit", (Value[]){vm_string(vm, text_of("pipe")), source}, 2);
  }
  if (stream) try_method(vm, source, "resume");
  return target;
}

static Value stream_unpipe(Vm *vm, const Call *call) {
  const Stream *stream = stream_of(vm, call->self);
  if (!stream) return wrong_receiver(vm, call, TYPE_OBJECT);
  bool is_piped = false;
  for (const Chunk *pipe = stream->pipes; pipe && vm_tick(vm, 1); pipe = pipe->next) {
    if (is_undefined(argument(call, 0)) || value_is(argument(call, 0), slot_get(pipe->value, PIPE_TARGET)))
      unpipe(vm, pipe->value);
    is_piped |= is_undefined(slot_get(pipe->value, PIPE_IS_OVER));
  }
  if (!is_piped) try_method(vm, call->self, "pause");
  return call->self;
}

// Completion.

enum { WATCH_STREAM, WATCH_CALLBACK, WATCH_READING, WATCH_WRITING };
typedef enum { ON_PROGRESS, ON_ERROR, ON_IDLE } WatchEvent;

// What to report: undefined for success, an error, or HOLE for nothing yet.
static Value outcome_of(Vm *vm, const Stream *stream, Value watch) {
  bool reads = stream->out.exists && !stream->out.is_disabled,
       writes = stream->in.exists && !stream->in.is_disabled;
  bool waits_for_end = reads && value_is(slot_get(watch, WATCH_READING), TRUE_VALUE);
  bool waits_for_finish = writes && value_is(slot_get(watch, WATCH_WRITING), TRUE_VALUE);
  bool is_complete = (!waits_for_end || stream->end_emitted) && (!waits_for_finish || stream->finished);
  if (stream->closed && !is_undefined(stream->error)) return stream->error;
  if (stream->closed) return is_complete ? UNDEFINED : node_error(vm, "ERR_STREAM_PREMATURE_CLOSE");
  bool will_close =
      stream->auto_destroy && stream->emits_close && waits_for_end == reads && waits_for_finish == writes;
  return is_complete && !will_close ? UNDEFINED : HOLE;
}

static Value on_watch_event(Vm *vm, const Call *call) {
  Value callback = slot_get(call->bound, WATCH_CALLBACK);
  const Stream *stream = stream_of(vm, slot_get(call->bound, WATCH_STREAM));
  Value outcome = call->variant == ON_ERROR                ? argument(call, 0)
                  : call->variant == ON_PROGRESS && stream ? outcome_of(vm, stream, call->bound)
                                                           : UNDEFINED;
  if (is_undefined(callback) || is_hole(outcome)) return UNDEFINED;
  slot_set(vm, call->bound, WATCH_CALLBACK, UNDEFINED);
  return vm_call(vm, callback, UNDEFINED, &outcome, !is_undefined(outcome));
}

static Value stop_watching(Vm *vm, const Call *call) {
  slot_set(vm, call->bound, WATCH_CALLBACK, UNDEFINED);
  return UNDEFINED;
}

// A stream that the analysis cannot see is taken to complete once the program falls idle.
static void complete_when_idle(Vm *vm, Value watch) {
  job_enqueue(vm, QUEUE_IDLE, job_of_call(vm, new_bound_native(vm, on_watch_event, ON_IDLE, watch), NULL, 0));
}

static Value watch_stream(Vm *vm, Value stream, bool reading, bool writing, Value callback) {
  Value watch = slots_new(vm, (Value[]){stream, callback, boolean_value(reading), boolean_value(writing)}, 4);
  if (!is_object(stream)) {
    complete_when_idle(vm, watch);
    return watch;
  }
  Value on_progress = new_bound_native(vm, on_watch_event, ON_PROGRESS, watch);
  if (reading) add_listener(vm, stream, "on", "end", on_progress);
  if (writing) add_listener(vm, stream, "on", "finish", on_progress);
  add_listener(vm, stream, "on", "close", on_progress);
  add_listener(vm, stream, "on", "error", new_bound_native(vm, on_watch_event, ON_ERROR, watch));
  if (stream_of(vm, stream)) job_enqueue(vm, QUEUE_NEXT_TICK, job_of_call(vm, on_progress, NULL, 0));
  return watch;
}

// The variant says whether it returns a promise, in place of taking a callback.
static Value stream_finished(Vm *vm, const Call *call) {
  Object *promise = call->variant ? promise_new(vm) : NULL;
  Value options = argument(call, 1);
  Value callback = promise ? promise_callback(vm, promise) : argument(call, call->count > 2 ? 2 : 1);
  Value watch =
      watch_stream(vm, argument(call, 0), !value_is(option_of(vm, options, "readable"), FALSE_VALUE),
                   !value_is(option_of(vm, options, "writable"), FALSE_VALUE), callback);
  return promise ? object_value(promise) : new_bound_native(vm, stop_watching, 0, watch);
}

// Pipelines. The streams follow in the slots.
enum { LINE_CALLBACK, LINE_COUNT, LINE_STREAMS };
typedef enum { STAGE_ENDS, LINE_ENDS, LINE_RETURNS } LineEvent;

static Value on_line_event(Vm *vm, const Call *call) {
  Value line = call->bound, callback = slot_get(line, LINE_CALLBACK), given = argument(call, 0);
  bool failed = call->variant != LINE_RETURNS && !is_undefined(given);
  if (is_undefined(callback) || (!failed && call->variant == STAGE_ENDS)) return UNDEFINED;
  slot_set(vm, line, LINE_CALLBACK, UNDEFINED);
  for (int32_t i = 0; failed && i < as_smi(slot_get(line, LINE_COUNT)); i++) {
    Stream *stream = stream_of(vm, slot_get(line, LINE_STREAMS + (uint32_t)i));
    if (stream) stream_destroy(vm, stream, given);
  }
  Value outcome[] = {failed ? given : UNDEFINED, failed ? UNDEFINED : given};
  job_enqueue(vm, QUEUE_NEXT_TICK, job_of_call(vm, callback, outcome, 2));
  return UNDEFINED;
}

static bool is_stream_like(Vm *vm, Value value) {
  return is_unknown(value) || is_function(option_of(vm, value, "on")) ||
         (is_object(value) && is_unknown(chain_holder(value, vm_key(vm, "on").id)));
}

// A function is given the stage before it. What it returns, and any other iterable, is read as a stream.
static Value open_stage(Vm *vm, Value readable, Value stage, Value previous, Value line) {
  if (is_function(stage)) {
    Value options = unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, LINE_STREAMS));
    stage = vm_call(vm, stage, UNDEFINED, (Value[]){is_hole(previous) ? options : previous, options}, 2);
  } else if (!is_hole(previous)) {
    invoke_method(vm, previous, "pipe", &stage, 1);
  }
  if (!is_kind(stage, OBJECT_PROMISE))
    return is_stream_like(vm, stage) ? stage : readable_from(vm, readable, stage, UNDEFINED);
  promise_react(vm, stage, new_bound_native(vm, on_line_event, LINE_RETURNS, line),
                new_bound_native(vm, on_line_event, LINE_ENDS, line), NULL);
  return stage;
}

static Values stages_of(Vm *vm, const Call *call) {
  uint32_t count = call->count;
  Value last = argument(call, count - 1), first = argument(call, 0);
  bool is_options = is_kind(last, OBJECT_PLAIN) && !is_stream_like(vm, last);
  if (count > 0 && (!call->variant || is_options)) count--;
  Values stages = {0};
  if (count == 1 && is_kind(first, OBJECT_ARRAY)) {
    Value iterator = vm_iterate(vm, first);
    for (Value stage; vm_next(vm, iterator, &stage);) vec_push(vm->heap.arena, &stages, stage);
    return stages;
  }
  for (uint32_t i = 0; i < count; i++) vec_push(vm->heap.arena, &stages, argument(call, i));
  return stages;
}

// The variant is as for stream_finished, and the bound value is Readable.
static Value stream_pipeline(Vm *vm, const Call *call) {
  Values stages = stages_of(vm, call);
  if (stages.count == 0) return type_error(vm);
  Object *promise = call->variant ? promise_new(vm) : NULL;
  Value *slots = ARENA_ARRAY(vm->heap.arena, Value, LINE_STREAMS + stages.count);
  slots[LINE_CALLBACK] = promise ? promise_callback(vm, promise) : argument(call, call->count - 1);
  slots[LINE_COUNT] = number_value(stages.count);
  Value line = slots_new(vm, slots, LINE_STREAMS + stages.count), stage = HOLE, watch = HOLE;
  bool has_unknown = false;
  for (uint32_t i = 0; i < stages.count && vm_tick(vm, 1); i++) {
    bool is_last = i + 1 == stages.count, is_written = i > 0 && !is_function(stages.items[i]);
    stage = open_stage(vm, call->bound, stages.items[i], stage, line);
    if (is_kind(stage, OBJECT_PROMISE)) break;
    slot_set(vm, line, LINE_STREAMS + i, stage);
    has_unknown |= is_unknown(stage);
    watch = watch_stream(vm, stage, !is_last || !is_written, is_written,
                         new_bound_native(vm, on_line_event, is_last ? LINE_ENDS : STAGE_ENDS, line));
    if (is_last && !is_written) try_method(vm, stage, "resume");
  }
  if (has_unknown) complete_when_idle(vm, watch);
  return promise ? object_value(promise) : stage;
}

void install_pipes(Vm *vm, Object *module, Object *legacy, Object *readable) {
  static const NativeMethod methods[] = {{"pipe", stream_pipe, 2, 0}, {"unpipe", stream_unpipe, 1, 0}};
  static const NativeMethod plain[] = {{"finished", stream_finished, 3, false},
                                       {"pipeline", stream_pipeline, 0, false}};
  static const NativeMethod promising[] = {{"finished", stream_finished, 2, true},
                                           {"pipeline", stream_pipeline, 0, true}};
  install_methods(vm, legacy, methods, 1);
  install_methods(vm, as_object(object_find(readable, NAME_PROTOTYPE)->value), methods, COUNT_OF(methods));
  install_bound_methods(vm, module, plain, COUNT_OF(plain), object_value(readable));
  Object *promises = install_open_object(vm, module, "promises");
  install_bound_methods(vm, promises, promising, COUNT_OF(promising), object_value(readable));
  install_value(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "stream/promises", object_value(promises));
}
