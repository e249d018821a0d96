// The stream classes, their state, and how a stream begins and is destroyed.
#include "run/platform/stream.h"

#include <stddef.h>

_Static_assert(sizeof(Stream) <= UINT8_MAX, "an object's data is limited");

enum {
  OBJECT_HIGH_WATER_MARK = 16,
  BYTE_HIGH_WATER_MARK = 16384,
  UNKNOWN_CHUNK_SIZE = 1024,
  MADE_UP_CHUNKS = 2
};
enum { READS = 1, WRITES = 2, TRANSFORMS = 4 };

static const char STREAM_BRAND[] = "Stream", STATE_BRAND[] = "StreamState";

// The data of `_readableState` and `_writableState`.
typedef struct {
  const void *brand;
  Value stream;
} StateView;

Stream *stream_of(Vm *vm, Value value) {
  const StateView *view = is_object(value) ? branded_data(as_object(value), STATE_BRAND) : NULL;
  // With `Heir.prototype = new Transform()`, the state is inherited.
  for (value = view ? view->stream : value; is_object(value); value = as_object(value)->prototype) {
    Stream *stream = branded_data(as_object(value), STREAM_BRAND);
    vm->instructions++;
    if (!stream) continue;
    object_touch(&vm->heap, as_object(value));
    return stream;
  }
  return NULL;
}

static const Chunk *prepend(Vm *vm, Chunk chunk, const Chunk *list) {
  chunk.next = list;
  return arena_copy(vm->heap.arena, &chunk, sizeof chunk);
}

void chunks_add(Vm *vm, ChunkQueue *queue, Chunk chunk) { queue->back = prepend(vm, chunk, queue->back); }

const Chunk *chunks_take(Vm *vm, ChunkQueue *queue) {
  if (!queue->front)
    for (; queue->back; queue->back = queue->back->next)
      queue->front = prepend(vm, *queue->back, queue->front);
  const Chunk *chunk = queue->front;
  if (chunk) queue->front = chunk->next;
  return chunk;
}

uint32_t chunk_size(const StreamSide *side, Value chunk) {
  Bytes bytes;
  if (side->object_mode) return 1;
  return is_string(chunk)            ? as_string(chunk)->length
         : view_bytes(chunk, &bytes) ? bytes.length
                                     : UNKNOWN_CHUNK_SIZE;
}

static bool inherits(Value value, Value prototype) {
  while (is_object(value) && !value_is(as_object(value)->prototype, prototype))
    value = as_object(value)->prototype;
  return is_object(value);
}

Value chunk_as_buffer(Vm *vm, Value chunk, Value encoding) {
  if (types_of(chunk) & TYPE_STRING)
    return buffer_of_string(vm, chunk, encoding_of(vm, is_string(encoding) ? encoding : UNDEFINED));
  Bytes bytes;
  bool is_plain =
      view_bytes(chunk, &bytes) && !inherits(chunk, object_value(vm->intrinsics[INTRINSIC_BUFFER_PROTOTYPE]));
  return is_plain ? buffer_of_bytes(vm, bytes) : chunk;
}

void stream_emit(Vm *vm, const Stream *stream, const char *event, Value value) {
  invoke_method(vm, stream->self, "emit", (Value[]){name_value(vm, event), value}, is_hole(value) ? 1 : 2);
}

void add_listener(Vm *vm, Value emitter, const char *method, const char *event, Value listener) {
  invoke_method(vm, emitter, method, (Value[]){name_value(vm, event), listener}, 2);
}

bool has_listeners(Vm *vm, const Stream *stream, const char *event) {
  return vm_truthy(vm, invoke_method(vm, stream->self, "listenerCount", (Value[]){name_value(vm, event)}, 1));
}

// Node's bookkeeping always ends, so it does not lengthen a chain of jobs.
void stream_defer(Vm *vm, const Stream *stream, JobRun *step, Value operand) {
  Job job = job_follow_up(vm, step);
  job.depth--;
  job.operands[0] = stream->self;
  job.operands[1] = operand;
  job_enqueue(vm, QUEUE_NEXT_TICK, job);
}

Stream *job_stream(Vm *vm, const Job *job) { return stream_of(vm, job->operands[0]); }

// Destruction.

static void emit_close(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  if (!is_undefined(job->operands[1])) stream_emit(vm, stream, "error", job->operands[1]);
  stream->closed = true;
  if (stream->emits_close) stream_emit(vm, stream, "close", HOLE);
}

static Value on_destroyed(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->bound);
  Value error = vm_truthy(vm, argument(call, 0)) ? argument(call, 0) : UNDEFINED;
  if (is_undefined(stream->error)) stream->error = error;
  stream_defer(vm, stream, emit_close, error);
  return UNDEFINED;
}

void stream_destroy(Vm *vm, Stream *stream, Value error) {
  invoke_method(vm, stream->self, "destroy", &error, !is_undefined(error));
}

static Value destroy(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->self);
  if (!stream || stream->destroyed) return call->self;
  stream->destroyed = true;
  if (vm_truthy(vm, argument(call, 0))) stream->error = argument(call, 0);
  Value arguments[] = {is_undefined(stream->error) ? NULL_VALUE : stream->error,
                       new_bound_native(vm, on_destroyed, 0, stream->self)};
  invoke_method(vm, call->self, "_destroy", arguments, 2);
  return call->self;
}

static Value default_destroy(Vm *vm, const Call *call) {
  return vm_call(vm, argument(call, 1), UNDEFINED, (Value[]){argument(call, 0)}, 1);
}

// Construction.

static bool is_not_false(Vm *vm, Value options, const char *name) {
  return !value_is(option_of(vm, options, name), FALSE_VALUE);
}

// Unless the options are known to say otherwise, chunks pass as they are.
static bool has_object_mode(Vm *vm, Value options, const char *name) {
  Value mode = option_of(vm, options, name);
  return is_unknown(mode) || vm_truthy(vm, mode) ||
         (is_unknown(options) && types_of(options) != TYPE_UNDEFINED);
}

static void open_side(Vm *vm, Stream *stream, bool reads, Value options, Value prototype) {
  StreamSide *side = reads ? &stream->out : &stream->in;
  *side = (StreamSide){.exists = true, .sync = true};
  side->is_disabled = !is_not_false(vm, options, reads ? "readable" : "writable");
  side->object_mode = has_object_mode(vm, options, "objectMode") ||
                      has_object_mode(vm, options, reads ? "readableObjectMode" : "writableObjectMode");
  Value mark = option_of(vm, options, "highWaterMark");
  if (!is_smi(mark)) mark = option_of(vm, options, reads ? "readableHighWaterMark" : "writableHighWaterMark");
  side->high_water_mark = is_smi(mark) && as_smi(mark) >= 0 ? (uint32_t)as_smi(mark)
                          : side->object_mode               ? OBJECT_HIGH_WATER_MARK
                                                            : BYTE_HIGH_WATER_MARK;
  Object *state = vm_new_builtin(vm, OBJECT_HOST, as_object(prototype), UNDEFINED, HOLEY_ELEMENTS);
  object_add_flags(&vm->heap, state, OBJECT_OPEN | OBJECT_UNSURE);
  *(StateView *)object_add_data(&vm->heap, state, sizeof(StateView)) = (StateView){STATE_BRAND, stream->self};
  vm_set(vm, stream->self, vm_key(vm, reads ? "_readableState" : "_writableState"), object_value(state),
         STEP_NAMED_STORE);
}

// The methods that options may supply, without their underscore, and the classes that take them.
static const struct {
  const char *name;
  int sides;
} hooks[] = {{"_read", READS},           {"_write", WRITES},
             {"_writev", WRITES},        {"_destroy", READS | WRITES},
             {"_final", WRITES},         {"_construct", READS | WRITES},
             {"_transform", TRANSFORMS}, {"_flush", TRANSFORMS}};

static Value on_constructed(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->bound);
  stream->constructing = false;
  if (vm_truthy(vm, argument(call, 0))) stream_destroy(vm, stream, argument(call, 0));
  if (stream->out.exists) readable_start(vm, stream);
  if (stream->in.exists) writable_start(vm, stream);
  return UNDEFINED;
}

static void run_construct(Vm *vm, const Job *job) {
  invoke_method(vm, job->operands[0], "_construct",
                (Value[]){new_bound_native(vm, on_constructed, 0, job->operands[0])}, 1);
}

static void escape_callbacks(Vm *vm, const Stream *stream) {
  static const char *const events[] = {"data", "readable", "end", "finish", "close"};
  for (size_t i = 0; i < COUNT_OF(hooks); i++) {
    const Property *own = object_find(as_object(stream->self), vm_key(vm, hooks[i].name).id);
    if (own && !own->is_accessor) vm_escape(vm, own->value);
  }
  for (size_t i = 0; i < COUNT_OF(events); i++)
    vm_escape(vm, invoke_method(vm, stream->self, "listeners", (Value[]){name_value(vm, events[i])}, 1));
}

// A stream that the program has not used by the time it falls idle is for code that the analysis cannot see.
// An episode plays that part. Start-up must stay exact, and hands the callbacks to the synthetic client.
static void use_from_outside(Vm *vm, const Job *job) {
  Stream *stream = job_stream(vm, job);
  if (stream->destroyed || (stream->in.exists ? stream->in.is_used : stream->out.is_used)) return;
  if (vm->heap.epoch == 0) {
    escape_callbacks(vm, stream);
    return;
  }
  if (stream->out.exists && !stream->listens_readable) invoke_method(vm, stream->self, "resume", NULL, 0);
  if (!stream->in.exists || stream->in.ended) return;
  for (uint32_t i = 0; i < MADE_UP_CHUNKS; i++) {
    Value chunk = unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, WRITES));
    invoke_method(vm, stream->self, "write", &chunk, 1);
  }
  if (vm_decide(vm, QUESTION_STREAM_ENDS, vm_fresh_seed(vm, WRITES)))
    invoke_method(vm, stream->self, "end", NULL, 0);
}

enum { SLOT_EMITTER, SLOT_READABLE_STATE, SLOT_WRITABLE_STATE };

static void open_stream(Vm *vm, const Call *call, Object *object) {
  Value options = argument(call, 0), self = object_value(object);
  Stream *stream = branded_data(object, STREAM_BRAND);
  if (!stream && (object->data || object->kind != OBJECT_PLAIN)) return;
  // Node's own fields differ from one version to the next.
  object_touch(&vm->heap, object);
  object->flags |= OBJECT_UNSURE;
  if (!stream) stream = object_add_data(&vm->heap, object, sizeof *stream);
  stream->brand = STREAM_BRAND;
  stream->self = self;
  stream->is_transform = call->variant & TRANSFORMS;
  stream->auto_destroy = is_not_false(vm, options, "autoDestroy");
  stream->emits_close = is_not_false(vm, options, "emitClose");
  stream->allows_half_open = is_not_false(vm, options, "allowHalfOpen");
  stream->decodes_strings = is_not_false(vm, options, "decodeStrings");
  readable_set_encoding(vm, stream, option_of(vm, options, "encoding"));
  if (call->variant & READS) open_side(vm, stream, true, options, slot_get(call->bound, SLOT_READABLE_STATE));
  if (call->variant & WRITES)
    open_side(vm, stream, false, options, slot_get(call->bound, SLOT_WRITABLE_STATE));
  if (stream->is_transform) stream->out.sync = false;
  for (size_t i = 0; i < COUNT_OF(hooks); i++) {
    Value hook = call->variant & hooks[i].sides ? option_of(vm, options, hooks[i].name + 1) : UNDEFINED;
    if (may_be_callable(hook)) vm_set(vm, self, vm_key(vm, hooks[i].name), hook, STEP_NAMED_STORE);
  }
  stream->constructing = is_function(option_of(vm, self, "_construct"));
  if (stream->constructing) stream_defer(vm, stream, run_construct, UNDEFINED);
  Job job = job_follow_up(vm, use_from_outside);
  job.operands[0] = self;
  job_enqueue(vm, QUEUE_IDLE, job);
}

// It works with `new`, without it, and on the `this` of an heir. The variant says what the class does.
static Value construct_stream(Vm *vm, const Call *call) {
  bool is_heir =
      is_undefined(call->new_target) && is_object(call->self) &&
      (call->variant == 0 || inherits(call->self, option_of(vm, object_value(call->callee), "prototype")));
  if (is_undefined(call->new_target) && is_unknown(call->self)) return UNDEFINED;
  Value self = is_heir ? call->self : object_value(new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS));
  vm_call(vm, slot_get(call->bound, SLOT_EMITTER), self, NULL, 0);
  if (call->variant) open_stream(vm, call, as_object(self));
  return is_heir ? UNDEFINED : self;
}

static Value writable_has_instance(Vm *vm, const Call *call) {
  const Stream *stream = value_is(call->self, call->bound) ? stream_of(vm, argument(call, 0)) : NULL;
  return boolean_value((stream && stream->in.exists) ||
                       inherits(argument(call, 0), option_of(vm, call->self, "prototype")));
}

// Properties. The variant of each accessor is the offset of its field.

typedef struct {
  const char *name;
  size_t offset;
  Native *access;
} Field;

static void *field_of(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->self);
  return stream ? (char *)stream + call->variant : NULL;
}

static Value flag(Vm *vm, const Call *call) {
  bool *field = field_of(vm, call);
  if (field && call->count > 0) *field = vm_truthy(vm, argument(call, 0));
  return boolean_value(field && *field);
}

static Value count(Vm *vm, const Call *call) {
  const uint32_t *field = field_of(vm, call);
  return field ? number_value(*field) : UNDEFINED;
}

static Value mark(Vm *vm, const Call *call) {
  uint32_t *field = field_of(vm, call);
  if (field && is_smi(argument(call, 0))) *field = (uint32_t)as_smi(argument(call, 0));
  return count(vm, call);
}

static Value error(Vm *vm, const Call *call) {
  const Value *field = field_of(vm, call);
  return field && !is_undefined(*field) ? *field : NULL_VALUE;
}

static Value flow_mode(Vm *vm, const Call *call) {
  const Stream *stream = stream_of(vm, call->self);
  return stream && (stream->flowing || stream->paused) ? boolean_value(stream->flowing) : NULL_VALUE;
}

// The variant says whether it is `decoder`, which is an object of Node's.
static Value encoding(Vm *vm, const Call *call) {
  const Stream *stream = stream_of(vm, call->self);
  if (!stream || !stream->has_encoding) return NULL_VALUE;
  if (call->variant) return vm_unknown_result(vm, call, TYPE_OBJECT);
  return stream->encoding < ENCODING_INVALID ? name_value(vm, encoding_name(stream->encoding))
                                             : unknown_string_result(vm, call);
}

// `readable` and `writable`.
static Value is_open(Vm *vm, const Call *call) {
  const Stream *stream = stream_of(vm, call->self);
  StreamSide *side = field_of(vm, call);
  if (!stream) return FALSE_VALUE;
  if (call->count > 0) side->is_disabled = !vm_truthy(vm, argument(call, 0));
  bool is_over = side == &stream->out ? stream->end_emitted : side->ended;
  return boolean_value(side->exists && !side->is_disabled && !stream->destroyed && !is_over);
}

#define AT(member) offsetof(Stream, member)

static const Field common_fields[] = {
    {"destroyed", AT(destroyed), flag}, {"closed", AT(closed), flag}, {"errored", AT(error), error}, {0}};
static const Field readable_fields[] = {{"readable", AT(out), is_open},
                                        {"readableEnded", AT(end_emitted), flag},
                                        {"readableFlowing", 0, flow_mode},
                                        {"readableEncoding", false, encoding},
                                        {"readableLength", AT(out.length), count},
                                        {"readableObjectMode", AT(out.object_mode), flag},
                                        {"readableHighWaterMark", AT(out.high_water_mark), count},
                                        {0}};
static const Field writable_fields[] = {{"writable", AT(in), is_open},
                                        {"writableEnded", AT(in.ended), flag},
                                        {"writableFinished", AT(finished), flag},
                                        {"writableNeedDrain", AT(needs_drain), flag},
                                        {"writableCorked", AT(corks), count},
                                        {"writableLength", AT(in.length), count},
                                        {"writableObjectMode", AT(in.object_mode), flag},
                                        {"writableHighWaterMark", AT(in.high_water_mark), count},
                                        {0}};
static const Field readable_state_fields[] = {{"objectMode", AT(out.object_mode), flag},
                                              {"highWaterMark", AT(out.high_water_mark), mark},
                                              {"length", AT(out.length), count},
                                              {"flowing", 0, flow_mode},
                                              {"encoding", false, encoding},
                                              {"decoder", true, encoding},
                                              {"ended", AT(out.ended), flag},
                                              {"endEmitted", AT(end_emitted), flag},
                                              {0}};
static const Field writable_state_fields[] = {{"objectMode", AT(in.object_mode), flag},
                                              {"highWaterMark", AT(in.high_water_mark), mark},
                                              {"length", AT(in.length), count},
                                              {"ending", AT(in.ended), flag},
                                              {"ended", AT(in.ended), flag},
                                              {"needDrain", AT(needs_drain), flag},
                                              {"finished", AT(finished), flag},
                                              {0}};

static void install_fields(Vm *vm, Object *holder, const Field *field) {
  for (; field->name; field++) {
    Value access = new_bound_native(vm, field->access, (int)field->offset, UNDEFINED);
    object_install_accessor(&vm->heap, holder, vm_key(vm, field->name).id, (Accessor){access, access});
  }
}

static Value state_prototype(Vm *vm, const char *name, const Field *fields) {
  Object *prototype = install_object(vm, name, NULL);
  install_fields(vm, prototype, common_fields);
  install_fields(vm, prototype, fields);
  return object_value(prototype);
}

Object *stream_class_named(Vm *vm, const char *name) {
  return as_object(object_find(host_module(vm, "stream"), vm_key(vm, name).id)->value);
}

Value stream_new(Vm *vm, const char *class_name) {
  Value class = option_of(vm, object_value(host_module(vm, "stream")), class_name);
  return vm_construct(vm, class, class, NULL, 0);
}

static Object *stream_class(Vm *vm, const char *name, int sides, Object *parent, Value slots) {
  Object *class = vm_new_native(vm, &(NativeMethod){name, construct_stream, 1, sides}, slots);
  Object *prototype = install_object(vm, name, class_prototype(parent));
  class->prototype = object_value(parent);
  install_value(vm, class, "prototype", object_value(prototype));
  install_value(vm, prototype, "constructor", object_value(class));
  return class;
}

static void install_lifecycle(Vm *vm, Object *prototype, const Field *fields) {
  static const NativeMethod methods[] = {{"destroy", destroy, 2, 0}, {"_destroy", default_destroy, 2, 0}};
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_fields(vm, prototype, common_fields);
  install_fields(vm, prototype, fields);
}

void install_stream_module(Vm *vm) {
  Object *modules = vm->intrinsics[INTRINSIC_HOST_MODULES];
  Object *emitter = as_object(object_find(modules, vm_key(vm, "events").id)->value);
  Value shared[] = {object_value(emitter), state_prototype(vm, "ReadableState", readable_state_fields),
                    state_prototype(vm, "WritableState", writable_state_fields)};
  Value slots = slots_new(vm, shared, COUNT_OF(shared));
  Object *legacy = stream_class(vm, "Stream", 0, emitter, slots);
  Object *readable = stream_class(vm, "Readable", READS, legacy, slots);
  Object *writable = stream_class(vm, "Writable", WRITES, legacy, slots);
  Object *duplex = stream_class(vm, "Duplex", READS | WRITES, readable, slots);
  Object *transform = stream_class(vm, "Transform", READS | WRITES | TRANSFORMS, duplex, slots);
  Object *pass_through = stream_class(vm, "PassThrough", READS | WRITES | TRANSFORMS, transform, slots);

  install_lifecycle(vm, class_prototype(readable), readable_fields);
  install_lifecycle(vm, class_prototype(writable), writable_fields);
  install_fields(vm, class_prototype(duplex), writable_fields);
  install_readable(vm, class_prototype(readable), class_prototype(emitter));
  install_writable(vm, class_prototype(writable));
  install_writable(vm, class_prototype(duplex));
  install_transforms(vm, class_prototype(transform), class_prototype(pass_through));
  install_stream_iteration(vm, readable, class_prototype(readable));
  install_pipes(vm, legacy, class_prototype(legacy), readable);
  install_bound_methods(vm, writable,
                        &(NativeMethod){"Symbol(Symbol.hasInstance)", writable_has_instance, 1, 0}, 1,
                        object_value(writable));

  Object *classes[] = {legacy, readable, writable, duplex, transform, pass_through};
  for (size_t i = 0; i < COUNT_OF(classes); i++)
    object_install(&vm->heap, legacy, ((const Closure *)classes[i]->data)->name, object_value(classes[i]), 0);
  install_unknowns(vm, legacy,
                   "compose addAbortSignal duplexPair destroy isDestroyed isDisturbed isErrored isReadable "
                   "isWritable getDefaultHighWaterMark setDefaultHighWaterMark fromWeb toWeb",
                   TYPE_FUNCTION);
  install_unknowns(vm, duplex, "from", TYPE_FUNCTION);
  install_value(vm, modules, "stream", object_value(legacy));
}
