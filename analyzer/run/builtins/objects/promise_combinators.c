// Promise.all, allSettled, any and race.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"
#include "run/interp/promise.h"

typedef enum { ALL, ALL_SETTLED, ANY, RACE } Combinator;

// What the handlers of one call share. The results follow.
enum { SLOT_PROMISE, SLOT_COMBINATOR, SLOT_COUNT, SLOT_REMAINING, SLOT_RESULTS };

static void finish(Vm *vm, Value slots) {
  uint32_t count = (uint32_t)as_smi(slot_get(slots, SLOT_COUNT));
  Value *results = ARENA_ARRAY(vm->heap.arena, Value, count);
  for (uint32_t i = 0; i < count; i++) results[i] = slot_get(slots, SLOT_RESULTS + i);
  Value array = object_value(vm_new_array(vm, results, count, PACKED_ELEMENTS));
  Object *promise = as_object(slot_get(slots, SLOT_PROMISE));
  if (as_smi(slot_get(slots, SLOT_COMBINATOR)) != ANY) {
    promise_resolve(vm, promise, array);
    return;
  }
  Value aggregate = vm_get(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), vm_key(vm, "AggregateError"));
  Value arguments[] = {array, vm_string(vm, text_of("All promises were rejected"))};
  promise_reject(vm, promise, vm_construct(vm, aggregate, aggregate, arguments, 2));
}

static Value describe_outcome(Vm *vm, Value result, bool rejected) {
  Object *outcome = vm_new_object(vm, 0, STEP_BUILTIN);
  define_named(vm, outcome, "status", vm_string(vm, text_of(rejected ? "rejected" : "fulfilled")));
  define_named(vm, outcome, rejected ? "reason" : "value", result);
  return object_value(outcome);
}

// The variant is twice the element's index, plus one for a rejection.
static Value element_settled(Vm *vm, const Call *call) {
  Value slots = call->bound;
  Value result = argument(call, 0);
  bool rejected = call->variant % 2;
  Combinator combinator = (Combinator)as_smi(slot_get(slots, SLOT_COMBINATOR));
  if (combinator == RACE || combinator == (rejected ? ALL : ANY)) {
    (rejected ? promise_reject : promise_resolve)(vm, as_object(slot_get(slots, SLOT_PROMISE)), result);
    return UNDEFINED;
  }
  if (combinator == ALL_SETTLED) result = describe_outcome(vm, result, rejected);
  slot_set(vm, slots, SLOT_RESULTS + (uint32_t)call->variant / 2, result);
  int32_t remaining = as_smi(slot_get(slots, SLOT_REMAINING)) - 1;
  slot_set(vm, slots, SLOT_REMAINING, smi_value(remaining));
  if (remaining == 0) finish(vm, slots);
  return UNDEFINED;
}

static Value promise_combine(Vm *vm, const Call *call) {
  if (is_nullish(argument(call, 0))) return type_error(vm);
  uint32_t length;
  Values items = list_drain(vm, argument(call, 0), UNDEFINED, UNDEFINED, &length);
  Value *shared = ARENA_ARRAY(vm->heap.arena, Value, SLOT_RESULTS + items.count);
  shared[SLOT_PROMISE] = object_value(promise_new(vm));
  shared[SLOT_COMBINATOR] = smi_value(call->variant);
  shared[SLOT_COUNT] = shared[SLOT_REMAINING] = number_value(items.count);
  Value slots = slots_new(vm, shared, SLOT_RESULTS + items.count);
  for (uint32_t i = 0; i < items.count && vm_tick(vm, 1); i++) {
    Value on_fulfilled = new_bound_native(vm, element_settled, (int)(2 * i), slots);
    Value on_rejected = new_bound_native(vm, element_settled, (int)(2 * i + 1), slots);
    promise_react(vm, items.items[i], on_fulfilled, on_rejected, NULL);
  }
  if (items.count == 0 && call->variant != RACE) finish(vm, slots);
  return shared[SLOT_PROMISE];
}

void install_promise_combinators(Vm *vm, Object *constructor) {
  static const NativeMethod statics[] = {
      {"all", promise_combine, 1, ALL},
      {"allSettled", promise_combine, 1, ALL_SETTLED},
      {"any", promise_combine, 1, ANY},
      {"race", promise_combine, 1, RACE},
  };
  install_methods(vm, constructor, statics, COUNT_OF(statics));
}
