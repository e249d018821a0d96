// From an iterable to a stream, and from a stream to an async iterator.
#include "run/builtins/builtins.h"
#include "run/interp/promise.h"
#include "run/platform/stream.h"

// The `_read` of `Readable.from`. The bound value is the iterator.
static Value read_iterator(Vm *vm, const Call *call) {
  Stream *stream = stream_of(vm, call->self);
  if (!stream) return UNDEFINED;
  Value value;
  bool has_value = vm_next(vm, call->bound, &value);
  if (has_value && is_kind(value, OBJECT_PROMISE)) value = promise_await(vm, value);
  if (has_value && is_unknown(value)) unknown_narrow(&vm->heap, as_unknown(value), TYPE_ANY & ~TYPE_NULL);
  if (!vm->unwinding) readable_push(vm, stream, has_value ? value : NULL_VALUE);
  return UNDEFINED;
}

static Value close_iterator(Vm *vm, const Call *call) {
  vm_close(vm, call->bound);
  return vm_call(vm, argument(call, 1), UNDEFINED, (Value[]){argument(call, 0)}, 1);
}

Value readable_from(Vm *vm, Value class, Value iterable, Value options) {
  Value self = vm_construct(vm, class, class, &options, 1);
  Stream *stream = stream_of(vm, self);
  if (!stream) return self;
  stream->out.object_mode = !value_is(option_of(vm, options, "objectMode"), FALSE_VALUE);
  if (is_undefined(option_of(vm, options, "highWaterMark"))) stream->out.high_water_mark = 1;
  if (types_of(iterable) == TYPE_STRING ||
      (is_object(iterable) &&
       value_is(as_object(iterable)->prototype, object_value(vm->intrinsics[INTRINSIC_BUFFER_PROTOTYPE]))))
    iterable = object_value(vm_new_array(vm, &iterable, 1, PACKED_ELEMENTS));
  Value iterator = vm_iterate(vm, iterable);
  vm_set(vm, self, vm_key(vm, "_read"), new_bound_native(vm, read_iterator, 0, iterator), STEP_NAMED_STORE);
  vm_set(vm, self, vm_key(vm, "_destroy"), new_bound_native(vm, close_iterator, 0, iterator),
         STEP_NAMED_STORE);
  return self;
}

static Value stream_from(Vm *vm, const Call *call) {
  return readable_from(vm, call->bound, argument(call, 0), argument(call, 1));
}

// An iterator's slots. The promise is that of the `next` which waits, or undefined.
enum { SLOT_STREAM, SLOT_PROMISE };

// Settles the promise if the stream has something to say.
static Value wake(Vm *vm, const Call *call) {
  Value promise = slot_get(call->bound, SLOT_PROMISE);
  if (!is_object(promise)) return UNDEFINED;
  Stream *stream = stream_of(vm, slot_get(call->bound, SLOT_STREAM));
  slot_set(vm, call->bound, SLOT_PROMISE, UNDEFINED);
  Value chunk = stream->destroyed ? NULL_VALUE : readable_read(vm, stream);
  if (!value_is(chunk, NULL_VALUE)) {
    promise_resolve(vm, as_object(promise), new_iterator_result(vm, chunk, false));
  } else if (!is_undefined(stream->error)) {
    promise_reject(vm, as_object(promise), stream->error);
  } else if (stream->end_emitted) {
    promise_resolve(vm, as_object(promise), new_iterator_result(vm, UNDEFINED, true));
  } else if (stream->destroyed) {
    promise_reject(vm, as_object(promise), node_error(vm, "ERR_STREAM_PREMATURE_CLOSE"));
  } else {
    slot_set(vm, call->bound, SLOT_PROMISE, promise);
  }
  return UNDEFINED;
}

static Value iterator_next(Vm *vm, const Call *call) {
  Object *promise = promise_new(vm);
  Value earlier = slot_get(call->bound, SLOT_PROMISE);
  if (is_object(earlier)) {
    Value again = new_bound_native(vm, iterator_next, 0, call->bound);
    promise_react(vm, earlier, again, again, promise);
  } else {
    slot_set(vm, call->bound, SLOT_PROMISE, object_value(promise));
    wake(vm, call);
  }
  return object_value(promise);
}

static Value iterator_return(Vm *vm, const Call *call) {
  stream_destroy(vm, stream_of(vm, slot_get(call->bound, SLOT_STREAM)), UNDEFINED);
  return promise_settled(vm, new_iterator_result(vm, argument(call, 0), true), false);
}

static Value stream_iterator(Vm *vm, const Call *call) {
  static const char *const events[] = {"readable", "end", "error", "close"};
  if (!stream_of(vm, call->self)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Value slots = slots_new(vm, (Value[]){call->self, UNDEFINED}, 2),
        listener = new_bound_native(vm, wake, 0, slots);
  for (size_t i = 0; i < COUNT_OF(events); i++) add_listener(vm, call->self, "on", events[i], listener);
  bool destroys = !value_is(option_of(vm, argument(call, 0), "destroyOnReturn"), FALSE_VALUE);
  return new_async_iterator(vm, iterator_next, destroys ? iterator_return : NULL, slots);
}

static Value stream_to_array(Vm *vm, const Call *call) {
  Values chunks = {0};
  vm_try(vm);
  Value iterator = vm_iterate(vm, call->self), exception;
  for (Value chunk; vm_next(vm, iterator, &chunk);) vec_push(vm->heap.arena, &chunks, chunk);
  if (vm_catch(vm, &exception)) return promise_settled(vm, exception, true);
  return promise_settled(vm, object_value(vm_new_array(vm, chunks.items, chunks.count, PACKED_SMI_ELEMENTS)),
                         false);
}

void install_stream_iteration(Vm *vm, Object *class, Object *prototype) {
  static const NativeMethod methods[] = {{"Symbol(Symbol.asyncIterator)", stream_iterator, 0, 0},
                                         {"iterator", stream_iterator, 1, 0},
                                         {"toArray", stream_to_array, 1, 0}};
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_bound_methods(vm, class, &(NativeMethod){"from", stream_from, 2, 0}, 1, object_value(class));
  install_unknowns(vm, prototype, "map filter flatMap drop take forEach reduce some every find compose wrap",
                   TYPE_FUNCTION);
}
