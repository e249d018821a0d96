// What builtin functions share, and the interpreter needs for promises.
#include "run/interp/vm.h"

bool call_catching(Vm *vm, Value callee, Value self, const Value *arguments, uint32_t count, Value *result) {
  *result = UNDEFINED;
  if (vm->unwinding) return true;
  vm_try(vm);
  *result = vm_call(vm, callee, self, arguments, count);
  return !vm_catch(vm, result);
}

Value slots_new(Vm *vm, const Value *values, uint32_t count) {
  Cell *cells = ARENA_ARRAY(vm->heap.arena, Cell, count);
  for (uint32_t i = 0; i < count; i++) cells[i] = (Cell){values[i], vm->heap.epoch};
  return cell_value(cells);
}

Value new_bound_native(Vm *vm, Native *run, int variant, Value bound) {
  return object_value(vm_new_native(vm, &(NativeMethod){"", run, 1, variant}, bound));
}
