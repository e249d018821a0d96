// Node's `EventEmitter`. Its fields are part of the map of every subclass, so they are Node's own, in Node's
// order. `_events` holds, for each event, an array of pairs: a listener, and whether it runs only once. The
// arrays are replaced, never changed, so that `emit` walks a snapshot.
#include "run/interp/promise.h"
#include "run/platform/platform.h"

enum { ONCE = 1, PREPEND = 2 };

// The data of EventEmitter.prototype.
typedef struct {
  uint32_t shape_mode, capture;
} EmitterSymbols;

// The emitter's own table, if it has one.
static Object *event_table(Vm *vm, Value emitter) {
  const Property *events =
      is_object(emitter) ? object_find(as_object(emitter), vm_key(vm, "_events").id) : NULL;
  return events && !events->is_accessor && is_object(events->value) ? as_object(events->value) : NULL;
}

static Object *reset_events(Vm *vm, Value emitter) {
  Object *table = vm_object_create(vm, NULL_VALUE);
  vm_set(vm, emitter, vm_key(vm, "_events"), object_value(table), STEP_NAMED_STORE);
  vm_set(vm, emitter, vm_key(vm, "_eventsCount"), smi_value(0), STEP_NAMED_STORE);
  return table;
}

static Value emitter_constructor(Vm *vm, const Call *call) {
  Object *prototype = as_object(call->bound);
  const EmitterSymbols *symbols = prototype->data;
  bool constructs = !is_undefined(call->new_target);
  Value self =
      constructs ? object_value(vm_new_builtin(vm, OBJECT_PLAIN, prototype, call->new_target, HOLEY_ELEMENTS))
                 : call->self;
  if (!is_object(self)) return UNDEFINED;
  if (!event_table(vm, self)) reset_events(vm, self);
  vm_set(vm, self, name_key(symbols->shape_mode), FALSE_VALUE, STEP_NAMED_STORE);
  vm_set(vm, self, vm_key(vm, "_maxListeners"), UNDEFINED, STEP_NAMED_STORE);
  vm_set(vm, self, name_key(symbols->capture), FALSE_VALUE, STEP_NAMED_STORE);
  return constructs ? self : UNDEFINED;
}

// A copy that the caller may change.
static Values read_listeners(Vm *vm, Value emitter, Key event) {
  Values pairs = {0};
  Object *table = event_table(vm, emitter);
  Value list = table && event.kind != KEY_UNKNOWN ? vm_get(vm, object_value(table), event) : UNDEFINED;
  if (!is_kind(list, OBJECT_ARRAY)) return pairs;
  for (uint32_t i = 0; i + 1 < as_object(list)->length && vm_tick(vm, 1); i += 2) {
    Value listener = object_get_element(as_object(list), i);
    if (is_hole(listener)) break;
    vec_push(vm->heap.arena, &pairs, resolved(listener));
    vec_push(vm->heap.arena, &pairs,
             boolean_value(value_is(object_get_element(as_object(list), i + 1), TRUE_VALUE)));
  }
  return pairs;
}

static void write_listeners(Vm *vm, Value emitter, Key event, Values pairs) {
  Object *table = event_table(vm, emitter);
  if (event.kind == KEY_UNKNOWN || (!table && pairs.count == 0)) return;
  Value list =
      pairs.count ? object_value(vm_new_array(vm, pairs.items, pairs.count, PACKED_ELEMENTS)) : UNDEFINED;
  vm_define(vm, table ? table : reset_events(vm, emitter), event, list, STEP_DEFINE);
}

// Whether code that the analysis cannot see may emit on it: an unknown, or an heir of one.
static bool is_foreign(Value emitter) {
  while (is_object(emitter)) emitter = resolved(as_object(emitter)->prototype);
  return is_unknown(emitter);
}

static Value emitter_add(Vm *vm, const Call *call) {
  Key event = vm_to_key(vm, argument(call, 0));
  if (event.kind == KEY_UNKNOWN || is_foreign(call->self)) vm_escape(vm, argument(call, 1));
  Values pairs = read_listeners(vm, call->self, event);
  uint32_t at = call->variant & PREPEND ? 0 : pairs.count;
  for (int i = 0; i < 2; i++) vec_push(vm->heap.arena, &pairs, UNDEFINED);
  memmove(pairs.items + at + 2, pairs.items + at, (pairs.count - 2 - at) * sizeof(Value));
  pairs.items[at] = argument(call, 1);
  pairs.items[at + 1] = boolean_value(call->variant & ONCE);
  if (is_object(call->self)) write_listeners(vm, call->self, event, pairs);
  return call->self;
}

// Removes the newest entry for `listener`.
static void remove_listener(Vm *vm, Value emitter, Key event, Value listener) {
  Values pairs = read_listeners(vm, emitter, event);
  for (uint32_t end = pairs.count; end > 0; end -= 2) {
    if (!value_is(pairs.items[end - 2], listener)) continue;
    memmove(pairs.items + end - 2, pairs.items + end, (pairs.count - end) * sizeof(Value));
    pairs.count -= 2;
    write_listeners(vm, emitter, event, pairs);
    return;
  }
}

static Value emitter_remove(Vm *vm, const Call *call) {
  remove_listener(vm, call->self, vm_to_key(vm, argument(call, 0)), argument(call, 1));
  return call->self;
}

static Value emitter_remove_all(Vm *vm, const Call *call) {
  if (call->count > 0) write_listeners(vm, call->self, vm_to_key(vm, argument(call, 0)), (Values){0});
  if (call->count == 0 && event_table(vm, call->self)) reset_events(vm, call->self);
  return call->self;
}

static Value emitter_emit(Vm *vm, const Call *call) {
  Key event = vm_to_key(vm, argument(call, 0));
  if (event.kind == KEY_UNKNOWN) return decided_result(vm, call);
  Values pairs = read_listeners(vm, call->self, event);
  for (uint32_t i = 0; i < pairs.count && vm_tick(vm, 1); i += 2) {
    if (value_is(pairs.items[i + 1], TRUE_VALUE)) remove_listener(vm, call->self, event, pairs.items[i]);
    vm_call(vm, pairs.items[i], call->self, rest_arguments(call, 1), rest_count(call, 1));
  }
  return boolean_value(pairs.count > 0);
}

static Value emitter_listeners(Vm *vm, const Call *call) {
  Values pairs = read_listeners(vm, call->self, vm_to_key(vm, argument(call, 0)));
  for (uint32_t i = 0; i < pairs.count; i += 2) pairs.items[i / 2] = pairs.items[i];
  return object_value(vm_new_array(vm, pairs.items, pairs.count / 2, PACKED_SMI_ELEMENTS));
}

static Value emitter_count(Vm *vm, const Call *call) {
  return number_value(read_listeners(vm, call->self, vm_to_key(vm, argument(call, 0))).count / 2.0);
}

static Value emitter_names(Vm *vm, const Call *call) {
  Object *table = event_table(vm, call->self);
  KeyVec events = table ? vm_own_keys(vm, table, KEYS_SYMBOLS) : (KeyVec){0};
  Values names = {0};
  for (uint32_t i = 0; i < events.count && vm_tick(vm, 1); i++)
    if (read_listeners(vm, call->self, events.items[i]).count > 0)
      vec_push(vm->heap.arena, &names, key_to_value(&vm->heap, events.items[i]));
  return object_value(vm_new_array(vm, names.items, names.count, PACKED_SMI_ELEMENTS));
}

static Value emitter_set_max(Vm *vm, const Call *call) {
  vm_set(vm, call->self, vm_key(vm, "_maxListeners"), argument(call, 0), STEP_NAMED_STORE);
  return call->self;
}

// The variant says whether the event is a failure.
static Value settle_once(Vm *vm, const Call *call) {
  if (call->variant) {
    promise_reject(vm, as_object(call->bound), argument(call, 0));
  } else {
    promise_resolve(vm, as_object(call->bound),
                    object_value(vm_new_array(vm, call->arguments, call->count, PACKED_ELEMENTS)));
  }
  return UNDEFINED;
}

// `events.once`, of an emitter or an EventTarget.
static Value events_once(Vm *vm, const Call *call) {
  Value emitter = argument(call, 0);
  if (is_foreign(emitter)) return vm_unknown_result(vm, call, TYPE_OBJECT);
  Value promise = object_value(promise_new(vm));
  bool is_emitter = vm_has(vm, emitter, vm_key(vm, "once"));
  Value on_event[] = {argument(call, 1), new_bound_native(vm, settle_once, false, promise)};
  Value on_error[] = {vm_string(vm, text_of("error")), new_bound_native(vm, settle_once, true, promise)};
  invoke_method(vm, emitter, is_emitter ? "once" : "addEventListener", on_event, 2);
  if (is_emitter) invoke_method(vm, emitter, "once", on_error, 2);
  return promise;
}

void install_events_module(Vm *vm) {
  static const NativeMethod constructor = {"EventEmitter", emitter_constructor, 1, 0};
  static const NativeMethod methods[] = {
      {"setMaxListeners", emitter_set_max, 1, 0},
      {"getMaxListeners", native_unknown, 0, TYPE_SMI},
      {"emit", emitter_emit, 1, 0},
      {"addListener", emitter_add, 2, 0},
      {"on", emitter_add, 2, 0},
      {"prependListener", emitter_add, 2, PREPEND},
      {"once", emitter_add, 2, ONCE},
      {"prependOnceListener", emitter_add, 2, ONCE | PREPEND},
      {"removeListener", emitter_remove, 2, 0},
      {"off", emitter_remove, 2, 0},
      {"removeAllListeners", emitter_remove_all, 1, 0},
      {"listeners", emitter_listeners, 1, 0},
      {"rawListeners", emitter_listeners, 1, 0},
      {"listenerCount", emitter_count, 2, 0},
      {"eventNames", emitter_names, 0, 0},
  };
  Heap *heap = &vm->heap;
  Object *prototype = install_object(vm, "EventEmitter", NULL);
  EmitterSymbols *symbols = object_add_data(heap, prototype, sizeof *symbols);
  symbols->shape_mode = key_new_symbol(heap, text_of("Symbol(shapeMode)"), false);
  symbols->capture = key_new_symbol(heap, text_of("Symbol(kCapture)"), false);
  // Enumerable, as in Node: mixins copy them.
  for (size_t i = 0; i < COUNT_OF(methods); i++)
    object_install(heap, prototype, vm_key(vm, methods[i].name).id,
                   object_value(vm_new_native(vm, &methods[i], UNDEFINED)), 0);
  Object *function = vm_new_native(vm, &constructor, object_value(prototype));
  install_value(vm, function, "prototype", object_value(prototype));
  install_value(vm, prototype, "constructor", object_value(function));
  install_methods(vm, function, &(NativeMethod){"once", events_once, 2, 0}, 1);
  install_value(vm, function, "EventEmitter", object_value(function));
  install_unknowns(vm, function,
                   "on getEventListeners setMaxListeners addAbortListener EventEmitterAsyncResource",
                   TYPE_FUNCTION);
  install_unknowns(vm, function, "errorMonitor captureRejectionSymbol", TYPE_SYMBOL);
  install_value(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "events", object_value(function));
}
