// Calls that are put off until the running code has finished.
#include "interp/machine.h"

void vm_defer(Vm *vm, Value callee, const Value *arguments, uint32_t count) {
  if (vm->path.deferred.count >= MAX_DEFERRED_CALLS) return;
  Deferred call = {callee, arena_copy(vm->heap.arena, arguments, count * sizeof(Value)), count};
  vec_push(vm->heap.arena, &vm->path.deferred, call);
}

void vm_run_deferred(Vm *vm) {
  for (uint32_t i = 0; vm->ticks <= vm->path.wind_down_at; i++) {
    while (i == vm->path.deferred.count && await_release(vm)) vm_recover(vm);
    if (i == vm->path.deferred.count) break;
    Deferred call = vm->path.deferred.items[i];
    vm_call(vm, call.callee, UNDEFINED, call.arguments, call.count);
    vm_recover(vm);
  }
  vm->path.deferred.count = 0;
}
