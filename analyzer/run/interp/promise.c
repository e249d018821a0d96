#include "run/interp/promise.h"

#include "run/interp/jobs.h"
#include "run/interp/reliance.h"

// Lists of reactions never change, so undoing an episode only has to restore their heads.
typedef struct Reaction Reaction;
struct Reaction {
  const Reaction *next;
  Job job;
};

typedef struct {
  PromiseState state;
  Value result;
  const Reaction *waiting; // The newest first.
  Waiter *producer;
} Promise;

static Promise *promise_of_object(const Object *object) { return object->data; }

Waiter *promise_producer(Value value) {
  return is_kind(value, OBJECT_PROMISE) ? promise_of_object(as_object(value))->producer : NULL;
}

void promise_set_producer(Object *promise, Waiter *producer) {
  promise_of_object(promise)->producer = producer;
}

static const Reaction *prepend(Vm *vm, Job job, const Reaction *list) {
  Reaction *reaction = ARENA_NEW(vm->heap.arena, Reaction);
  *reaction = (Reaction){list, job};
  return reaction;
}

static void settle(Vm *vm, Object *object, PromiseState state, Value result) {
  Promise *promise = promise_of_object(object);
  if (vm->unwinding || promise->state != PENDING) return;
  const Reaction *oldest = promise->waiting;
  if (oldest && oldest->next) {
    oldest = NULL;
    for (const Reaction *link = promise->waiting; link; link = link->next)
      oldest = prepend(vm, link->job, oldest);
  }
  object_touch(&vm->heap, object);
  *promise = (Promise){.state = state, .result = result};
  for (; oldest; oldest = oldest->next) job_enqueue(vm, QUEUE_MICROTASK, oldest->job);
}

void promise_enqueue_after(Vm *vm, Value value, Job job) {
  Promise *promise = is_kind(value, OBJECT_PROMISE) ? promise_of_object(as_object(value)) : NULL;
  if (!promise || promise->state != PENDING) {
    job_enqueue(vm, QUEUE_MICROTASK, job);
    return;
  }
  object_touch(&vm->heap, as_object(value));
  promise->waiting = prepend(vm, job, promise->waiting);
}

// The operands of this file's jobs.
enum { SOURCE, DERIVED, ON_FULFILLED, ON_REJECTED, THEN = ON_FULFILLED };

static void run_reaction(Vm *vm, const Job *job) {
  const Promise *source = promise_of_object(as_object(job->operands[SOURCE]));
  Value result = resolved(source->result), derived = job->operands[DERIVED];
  bool fulfilled = source->state == FULFILLED;
  Value handler = resolved(job->operands[fulfilled ? ON_FULFILLED : ON_REJECTED]);
  if (may_be_callable(handler))
    fulfilled = call_catching(vm, handler, UNDEFINED, (Value[]){result}, 1, &result);
  if (is_object(derived)) (fulfilled ? promise_resolve : promise_reject)(vm, as_object(derived), result);
}

Object *promise_start(Vm *vm, Object *promise) {
  object_add_data(&vm->heap, promise, sizeof(Promise));
  return promise;
}

Object *promise_new(Vm *vm) {
  Object *prototype = vm->intrinsics[INTRINSIC_PROMISE_PROTOTYPE];
  return promise_start(vm, vm_new_builtin(vm, OBJECT_PROMISE, prototype, UNDEFINED, HOLEY_ELEMENTS));
}

enum { SLOT_PROMISE, SLOT_USED };

static Value resolving_function(Vm *vm, const Call *call) {
  if (!is_undefined(slot_get(call->bound, SLOT_USED))) return UNDEFINED;
  slot_set(vm, call->bound, SLOT_USED, TRUE_VALUE);
  Object *promise = as_object(slot_get(call->bound, SLOT_PROMISE));
  (call->variant == FULFILLED ? promise_resolve : promise_reject)(vm, promise, argument(call, 0));
  return UNDEFINED;
}

void promise_make_resolvers(Vm *vm, Object *promise, Value resolvers[2]) {
  Value slots = slots_new(vm, (Value[]){object_value(promise), UNDEFINED}, 2);
  resolvers[0] = new_bound_native(vm, resolving_function, FULFILLED, slots);
  resolvers[1] = new_bound_native(vm, resolving_function, REJECTED, slots);
}

void promise_run_executor(Vm *vm, Object *promise, Value executor, Value self) {
  Value resolvers[2];
  promise_make_resolvers(vm, promise, resolvers);
  Value exception;
  if (!call_catching(vm, executor, self, resolvers, 2, &exception)) {
    vm_call(vm, resolvers[1], UNDEFINED, &exception, 1);
  }
}

static void follow_thenable(Vm *vm, const Job *job) {
  Value thenable = job->operands[SOURCE];
  Object *promise = as_object(job->operands[DERIVED]);
  if (is_kind(thenable, OBJECT_PROMISE)) {
    promise_react(vm, thenable, UNDEFINED, UNDEFINED, promise);
  } else {
    promise_run_executor(vm, promise, job->operands[THEN], thenable);
  }
}

// An async getter or trap settles its own promise after its frame has gone, and so can recurse with none.
static Value then_of(Vm *vm, Value value) {
  if (vm->native_depth >= 2 * MAX_CALL_DEPTH) return UNDEFINED;
  vm->native_depth++;
  Value then = vm_get(vm, value, name_key(NAME_THEN));
  vm->native_depth--;
  return then;
}

void promise_resolve(Vm *vm, Object *promise, Value value) {
  bool is_promise = is_kind(value, OBJECT_PROMISE);
  Value then = is_object(value) && !is_promise ? then_of(vm, value) : UNDEFINED;
  if (!is_promise && !is_kind(then, OBJECT_FUNCTION)) {
    settle(vm, promise, FULFILLED, value);
    return;
  }
  Job job = job_follow_up(vm, follow_thenable);
  job.operands[SOURCE] = value;
  job.operands[DERIVED] = object_value(promise);
  job.operands[THEN] = then;
  job_enqueue(vm, QUEUE_MICROTASK, job);
}

void promise_reject(Vm *vm, Object *promise, Value reason) {
  rely_on_thrown(vm, reason);
  settle(vm, promise, REJECTED, reason);
}

static Value settle_from_callback(Vm *vm, const Call *call) {
  bool failed = vm_truthy(vm, argument(call, 0));
  (failed ? promise_reject : promise_resolve)(vm, as_object(call->bound), argument(call, !failed));
  return UNDEFINED;
}

Value promise_callback(Vm *vm, Object *promise) {
  return new_bound_native(vm, settle_from_callback, 0, object_value(promise));
}

Value promise_settled(Vm *vm, Value value, bool rejected) {
  value = resolved(value);
  if (!rejected && is_kind(value, OBJECT_PROMISE)) return value;
  Object *promise = promise_new(vm);
  (rejected ? promise_reject : promise_resolve)(vm, promise, value);
  return object_value(promise);
}

void promise_react(Vm *vm, Value value, Value on_fulfilled, Value on_rejected, Object *derived) {
  Job job = job_follow_up(vm, run_reaction);
  job.operands[SOURCE] = promise_settled(vm, value, false);
  job.operands[DERIVED] = derived ? object_value(derived) : UNDEFINED;
  job.operands[ON_FULFILLED] = on_fulfilled;
  job.operands[ON_REJECTED] = on_rejected;
  promise_enqueue_after(vm, job.operands[SOURCE], job);
}

static bool is_settled(const void *promise) { return promise_of_object(promise)->state != PENDING; }

Value promise_await(Vm *vm, Value value) {
  value = resolved(value);
  if (!is_object(value)) return value;
  const Object *object = as_object(promise_settled(vm, value, false));
  if (!is_settled(object) && !jobs_run_until(vm, is_settled, object))
    return unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, SALT_PROMISE));
  const Promise *promise = object->data;
  if (promise->state == FULFILLED) return resolved(promise->result);
  vm_throw(vm, promise->result);
  return unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, SALT_PROMISE));
}
