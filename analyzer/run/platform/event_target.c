// `EventTarget`, `Event`, `CustomEvent`, `AbortController` and `AbortSignal`.
#include "run/interp/jobs.h"
#include "run/platform/platform.h"

static const char TARGET_BRAND[] = "EventTarget", EVENT_BRAND[] = "Event",
                  CONTROLLER_BRAND[] = "AbortController";

typedef enum { UNCALLED, CALLED, REMOVED } ListenerState;

// An array of these is replaced, never changed, so that a dispatch walks a snapshot.
typedef struct {
  Value type, callback, signal;
  Value state; // A slot that holds a ListenerState.
  bool once, captures;
} Listener;

typedef struct {
  const void *brand;
  const Listener *listeners;
  uint32_t count;
  bool is_aborted, has_handler; // From here on, of an AbortSignal.
  Value reason, on_abort;
} EventTarget;

typedef enum {
  TYPE,
  TARGET,
  CURRENT_TARGET,
  DETAIL,
  BUBBLES,
  CANCELABLE,
  COMPOSED,
  DEFAULT_PREVENTED,
  CANCEL_BUBBLE,
  IS_STOPPED,
  EVENT_FIELDS
} EventField;

typedef struct {
  const void *brand;
  Value fields[EVENT_FIELDS];
} Event;

typedef struct {
  const void *brand;
  Value signal;
} Controller;

// Ready to be changed; NULL for a value of another class.
static void *data_of(Vm *vm, Value value, const char *brand) {
  void *data = is_object(value) ? branded_data(as_object(value), brand) : NULL;
  if (data) object_touch(&vm->heap, as_object(value));
  return data;
}

static Value option(Vm *vm, Value options, const char *name) {
  return types_of(options) & TYPE_REFERENCE && !vm_has_type(vm, options, TYPE_UNDEFINED | TYPE_NULL)
             ? vm_get(vm, options, vm_key(vm, name))
             : UNDEFINED;
}

// Events.

static Value init_event(Vm *vm, Object *object, Value type, Value options) {
  static const char *const flags[] = {"bubbles", "cancelable", "composed"};
  Event *event = object_add_data(&vm->heap, object, sizeof *event);
  *event = (Event){EVENT_BRAND, {vm_to_string(vm, type), NULL_VALUE, NULL_VALUE, NULL_VALUE}};
  for (uint32_t i = BUBBLES; i < EVENT_FIELDS; i++)
    event->fields[i] = boolean_value(i <= COMPOSED && vm_truthy(vm, option(vm, options, flags[i - BUBBLES])));
  return object_value(object);
}

// The variant says whether it is a CustomEvent.
static Value construct_event(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target) || call->count == 0) return type_error(vm);
  Object *event = new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS);
  init_event(vm, event, argument(call, 0), argument(call, 1));
  Value detail = call->variant ? option(vm, argument(call, 1), "detail") : UNDEFINED;
  value_publish(&vm->heap, detail);
  if (!is_undefined(detail)) ((Event *)event->data)->fields[DETAIL] = detail;
  return object_value(event);
}

// The variant of these two is the field.
static Value event_field(Vm *vm, const Call *call) {
  const Event *event = data_of(vm, call->self, EVENT_BRAND);
  return event ? event->fields[call->variant] : wrong_receiver(vm, call, TYPE_ANY);
}

static Value event_mark(Vm *vm, const Call *call) {
  Event *event = data_of(vm, call->self, EVENT_BRAND);
  if (!event) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  event->fields[call->variant] = call->variant == DEFAULT_PREVENTED ? event->fields[CANCELABLE] : TRUE_VALUE;
  return UNDEFINED;
}

// Targets.

static Value init_target(Vm *vm, Object *object) {
  *(EventTarget *)object_add_data(&vm->heap, object, sizeof(EventTarget)) =
      (EventTarget){.brand = TARGET_BRAND, .on_abort = NULL_VALUE};
  return object_value(object);
}

static Value construct_target(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  return init_target(vm, new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS));
}

static bool is_live(Vm *vm, const Listener *listener) {
  const EventTarget *signal = data_of(vm, listener->signal, TARGET_BRAND);
  return as_smi(slot_get(listener->state, 0)) != REMOVED && !(signal && signal->is_aborted);
}

static Listener listener_of(Vm *vm, const Call *call) {
  Value options = argument(call, 2);
  bool is_known = is_object(options);
  return (Listener){.type = vm_to_string(vm, argument(call, 0)),
                    .callback = argument(call, 1),
                    .signal = is_known ? option(vm, options, "signal") : UNDEFINED,
                    .once = is_known && vm_truthy(vm, option(vm, options, "once")),
                    .captures = value_is(is_known ? option(vm, options, "capture") : options, TRUE_VALUE)};
}

static const Listener *find_listener(Vm *vm, const EventTarget *target, const Listener *wanted) {
  for (uint32_t i = 0; i < target->count; i++, vm->instructions++) {
    const Listener *listener = &target->listeners[i];
    if (value_is(resolved(listener->callback), wanted->callback) && listener->captures == wanted->captures &&
        surely_same(resolved(listener->type), wanted->type) && is_live(vm, listener))
      return listener;
  }
  return NULL;
}

// What the program has not dispatched by the time it falls idle, code that the analysis cannot see may.
static void hand_over_if_uncalled(Vm *vm, const Job *job) {
  if (as_smi(slot_get(job->operands[0], 0)) == UNCALLED) vm_escape(vm, job->operands[1]);
}

static void add(Vm *vm, EventTarget *target, Listener listener) {
  if (!vm_tick(vm, target->count / 8)) return;
  listener.state = slots_new(vm, (Value[]){smi_value(UNCALLED)}, 1);
  Listener *listeners = ARENA_ARRAY(vm->heap.arena, Listener, target->count + 1);
  uint32_t count = 0;
  for (uint32_t i = 0; i < target->count; i++)
    if (is_live(vm, &target->listeners[i])) listeners[count++] = target->listeners[i];
  listeners[count++] = listener;
  target->listeners = listeners;
  target->count = count;
  Job job = job_follow_up(vm, hand_over_if_uncalled);
  job.operands[0] = listener.state;
  job.operands[1] = listener.callback;
  job_enqueue(vm, QUEUE_IDLE, job);
}

// The variant says whether to add it.
static Value target_change(Vm *vm, const Call *call) {
  EventTarget *target = data_of(vm, call->self, TARGET_BRAND);
  if (!target) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  Listener listener = listener_of(vm, call);
  const Listener *found = find_listener(vm, target, &listener);
  if (call->variant && !found && !is_nullish(listener.callback)) add(vm, target, listener);
  if (!call->variant && found) slot_set(vm, found->state, 0, smi_value(REMOVED));
  return UNDEFINED;
}

// What a listener throws does not reach the dispatcher.
static void call_listener(Vm *vm, Value callback, Value self, Value event) {
  if (!may_be_callable(callback)) {
    self = callback;
    callback = vm_get(vm, self, vm_key(vm, "handleEvent"));
  }
  Value ignored;
  if (may_be_callable(callback)) call_catching(vm, callback, self, &event, 1, &ignored);
}

// `given` may be an unknown.
static void dispatch(Vm *vm, Value self, Value given) {
  EventTarget snapshot = *(const EventTarget *)as_object(self)->data;
  Event *event = data_of(vm, given, EVENT_BRAND);
  Value type = event ? event->fields[TYPE] : vm_get(vm, given, vm_key(vm, "type"));
  if (event) event->fields[TARGET] = event->fields[CURRENT_TARGET] = self;
  for (uint32_t i = 0; i < snapshot.count && vm_tick(vm, 1); i++) {
    const Listener *listener = &snapshot.listeners[i];
    if (event && value_is(event->fields[IS_STOPPED], TRUE_VALUE)) break;
    if (!is_live(vm, listener) || !vm_same(vm, resolved(type), resolved(listener->type))) continue;
    slot_set(vm, listener->state, 0, smi_value(listener->once ? REMOVED : CALLED));
    call_listener(vm, resolved(listener->callback), self, given);
  }
  if (event) event->fields[CURRENT_TARGET] = NULL_VALUE;
}

static Value target_dispatch(Vm *vm, const Call *call) {
  if (!data_of(vm, call->self, TARGET_BRAND)) return wrong_receiver(vm, call, TYPE_BOOLEAN);
  const Event *event = data_of(vm, argument(call, 0), EVENT_BRAND);
  if (!event && !(types_of(argument(call, 0)) & TYPE_OBJECT)) return type_error(vm);
  dispatch(vm, call->self, argument(call, 0));
  return boolean_value(!event || value_is(event->fields[DEFAULT_PREVENTED], FALSE_VALUE));
}

// Signals.

static Value signal_new(Vm *vm) {
  Object *prototype = vm->intrinsics[INTRINSIC_ABORT_SIGNAL_PROTOTYPE];
  return init_target(vm, vm_new_builtin(vm, OBJECT_PLAIN, prototype, UNDEFINED, HOLEY_ELEMENTS));
}

static Value abort_type(Vm *vm) { return key_to_value(&vm->heap, vm_key(vm, "abort")); }

Value abort_error(Vm *vm, const char *name) {
  Object *error =
      vm_new_builtin(vm, OBJECT_ERROR, vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS);
  object_add_flags(&vm->heap, error, OBJECT_OPEN | OBJECT_UNSURE);
  install_unknowns(vm, error, "stack message", TYPE_STRING);
  install_value(vm, error, "name", vm_string(vm, text_of(name)));
  return object_value(error);
}

static void abort_signal(Vm *vm, Value self, Value reason) {
  EventTarget *signal = data_of(vm, self, TARGET_BRAND);
  if (signal->is_aborted) return;
  signal->is_aborted = true;
  signal->reason = is_undefined(reason) ? abort_error(vm, "AbortError") : reason;
  Object *event =
      vm_new_builtin(vm, OBJECT_PLAIN, vm->intrinsics[INTRINSIC_EVENT_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS);
  dispatch(vm, self, init_event(vm, event, abort_type(vm), UNDEFINED));
}

typedef enum { ABORTED, REASON, THROW_IF_ABORTED, GET_HANDLER, SET_HANDLER } SignalMember;

static Value call_handler(Vm *vm, const Call *call) {
  Value handler = resolved(((const EventTarget *)as_object(call->bound)->data)->on_abort);
  return may_be_callable(handler) ? vm_call(vm, handler, call->bound, call->arguments, call->count)
                                  : UNDEFINED;
}

static Value signal_member(Vm *vm, const Call *call) {
  EventTarget *signal = data_of(vm, call->self, TARGET_BRAND);
  if (!signal) return wrong_receiver(vm, call, TYPE_ANY);
  switch ((SignalMember)call->variant) {
    case ABORTED: return boolean_value(signal->is_aborted);
    case REASON: return signal->reason;
    case GET_HANDLER: return signal->on_abort;
    case THROW_IF_ABORTED:
      if (signal->is_aborted) vm_throw(vm, signal->reason);
      break;
    case SET_HANDLER:
      if (!signal->has_handler)
        add(vm, signal,
            (Listener){.type = abort_type(vm),
                       .callback = new_bound_native(vm, call_handler, 0, call->self)});
      signal->has_handler = true;
      signal->on_abort = argument(call, 0);
      break;
  }
  return UNDEFINED;
}

static Value signal_aborted(Vm *vm, const Call *call) {
  Value signal = signal_new(vm);
  abort_signal(vm, signal, argument(call, 0));
  return signal;
}

static Value time_out(Vm *vm, const Call *call) {
  abort_signal(vm, call->bound, abort_error(vm, "TimeoutError"));
  return UNDEFINED;
}

static Value signal_timeout(Vm *vm, const Call *call) {
  Value signal = signal_new(vm);
  timer_in_background(vm, new_bound_native(vm, time_out, 0, signal), argument(call, 0));
  return signal;
}

static Value follow_abort(Vm *vm, const Call *call) {
  abort_signal(vm, call->bound, vm_get(vm, call->self, vm_key(vm, "reason")));
  return UNDEFINED;
}

void signal_watch(Vm *vm, Value signal, Value callback) {
  EventTarget *target = data_of(vm, signal, TARGET_BRAND);
  if (target && target->is_aborted) vm_call(vm, callback, signal, NULL, 0);
  if (target && !target->is_aborted)
    add(vm, target, (Listener){.type = abort_type(vm), .callback = callback});
}

static Value signal_any(Vm *vm, const Call *call) {
  Value signal = signal_new(vm), iterator = vm_iterate(vm, argument(call, 0));
  for (Value source; vm_next(vm, iterator, &source);)
    signal_watch(vm, source, new_bound_native(vm, follow_abort, 0, signal));
  return signal;
}

static Value construct_signal(Vm *vm, const Call *call) {
  (void)call;
  return type_error(vm);
}

static Value construct_controller(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Object *controller = new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS);
  Controller state = {CONTROLLER_BRAND, signal_new(vm)};
  *(Controller *)object_add_data(&vm->heap, controller, sizeof state) = state;
  return object_value(controller);
}

// The variant says whether it is `abort`, or the getter of `signal`.
static Value controller_member(Vm *vm, const Call *call) {
  const Controller *controller = data_of(vm, call->self, CONTROLLER_BRAND);
  if (!controller) return wrong_receiver(vm, call, TYPE_ANY);
  if (call->variant) abort_signal(vm, controller->signal, argument(call, 0));
  return call->variant ? UNDEFINED : controller->signal;
}

static void install_events(Vm *vm) {
  static const NativeMethod getters[] = {
      {"type", event_field, 0, TYPE},
      {"target", event_field, 0, TARGET},
      {"srcElement", event_field, 0, TARGET},
      {"currentTarget", event_field, 0, CURRENT_TARGET},
      {"bubbles", event_field, 0, BUBBLES},
      {"cancelable", event_field, 0, CANCELABLE},
      {"composed", event_field, 0, COMPOSED},
      {"defaultPrevented", event_field, 0, DEFAULT_PREVENTED},
      {"cancelBubble", event_field, 0, CANCEL_BUBBLE},
      {"timeStamp", native_unknown, 0, TYPE_DOUBLE},
      {"eventPhase", native_unknown, 0, TYPE_SMI},
      {"isTrusted", native_unknown, 0, TYPE_BOOLEAN},
  };
  static const NativeMethod methods[] = {
      {"preventDefault", event_mark, 0, DEFAULT_PREVENTED},
      {"stopPropagation", event_mark, 0, CANCEL_BUBBLE},
      {"stopImmediatePropagation", event_mark, 0, IS_STOPPED},
      {"composedPath", native_unknown, 0, TYPE_ARRAY},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_EVENT_PROTOTYPE];
  Object *custom = install_tagged(vm, "CustomEvent", prototype);
  install_tag(vm, prototype, "Event");
  install_getters(vm, prototype, getters, COUNT_OF(getters));
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_getters(vm, custom, &(NativeMethod){"detail", event_field, 0, DETAIL}, 1);
  Object *event = install_class(vm, &(NativeMethod){"Event", construct_event, 1, false}, prototype);
  install_class(vm, &(NativeMethod){"CustomEvent", construct_event, 1, true}, custom)->prototype =
      object_value(event);
}

static void install_signals(Vm *vm) {
  static const NativeMethod getters[] = {{"aborted", signal_member, 0, ABORTED},
                                         {"reason", signal_member, 0, REASON}};
  static const NativeMethod statics[] = {
      {"abort", signal_aborted, 0, 0}, {"timeout", signal_timeout, 1, 0}, {"any", signal_any, 1, 0}};
  Object *signals = vm->intrinsics[INTRINSIC_ABORT_SIGNAL_PROTOTYPE];
  install_tag(vm, signals, "AbortSignal");
  install_getters(vm, signals, getters, COUNT_OF(getters));
  install_methods(vm, signals, &(NativeMethod){"throwIfAborted", signal_member, 0, THROW_IF_ABORTED}, 1);
  Accessor handler = {new_bound_native(vm, signal_member, GET_HANDLER, UNDEFINED),
                      new_bound_native(vm, signal_member, SET_HANDLER, UNDEFINED)};
  object_install_accessor(&vm->heap, signals, vm_key(vm, "onabort").id, handler);
  Object *class = install_class(vm, &(NativeMethod){"AbortSignal", construct_signal, 0, 0}, signals);
  install_methods(vm, class, statics, COUNT_OF(statics));

  Object *controllers = install_tagged(vm, "AbortController", NULL);
  install_getters(vm, controllers, &(NativeMethod){"signal", controller_member, 0, false}, 1);
  install_methods(vm, controllers, &(NativeMethod){"abort", controller_member, 0, true}, 1);
  install_class(vm, &(NativeMethod){"AbortController", construct_controller, 0, 0}, controllers);
}

void install_event_target(Vm *vm) {
  static const NativeMethod methods[] = {{"addEventListener", target_change, 2, true},
                                         {"removeEventListener", target_change, 2, false},
                                         {"dispatchEvent", target_dispatch, 1, 0}};
  Object *prototype = vm->intrinsics[INTRINSIC_EVENT_TARGET_PROTOTYPE];
  install_tag(vm, prototype, "EventTarget");
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_class(vm, &(NativeMethod){"EventTarget", construct_target, 0, 0}, prototype);
  install_events(vm);
  install_signals(vm);
}
