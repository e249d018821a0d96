// The prototypes of generators and async generators.
#include "run/builtins/builtins.h"
#include "run/builtins/objects.h"

static Value resume_generator(Vm *vm, const Call *call, bool awaits) {
  if (!is_kind(call->self, OBJECT_GENERATOR)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Value value = UNDEFINED;
  bool yielded = vm_resume(vm, as_object(call->self), (Resume)call->variant, argument(call, 0), &value);
  return new_iterator_result(vm, awaits ? promise_await(vm, value) : value, !yielded);
}

static Value generator_resume(Vm *vm, const Call *call) { return resume_generator(vm, call, false); }

static Value async_generator_resume(Vm *vm, const Call *call) {
  vm_try(vm);
  Value result = resume_generator(vm, call, true);
  bool threw = vm_catch(vm, &result);
  return promise_settled(vm, result, threw);
}

static void install_generator(Vm *vm, Intrinsic prototype, const char *name, Native *resume) {
  const NativeMethod methods[] = {
      {"next", resume, 1, RESUME_NEXT},
      {"return", resume, 1, RESUME_RETURN},
      {"throw", resume, 1, RESUME_THROW},
  };
  install_methods(vm, vm->intrinsics[prototype], methods, COUNT_OF(methods));
  install_tag(vm, vm->intrinsics[prototype], name);
}

void install_generators(Vm *vm) {
  install_generator(vm, INTRINSIC_GENERATOR_PROTOTYPE, "Generator", generator_resume);
  install_generator(vm, INTRINSIC_ASYNC_GENERATOR_PROTOTYPE, "AsyncGenerator", async_generator_resume);
}
