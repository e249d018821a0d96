// Building the functions and objects that stand in for a library.
#include "run/testing/testing.h"

Value native_nothing(Vm *vm, const Call *call) {
  (void)vm;
  (void)call;
  return UNDEFINED;
}

Value native_self(Vm *vm, const Call *call) {
  (void)vm;
  return call->self;
}

Value native_first(Vm *vm, const Call *call) {
  (void)vm;
  return argument(call, 0);
}

Value native_ignored(Vm *vm, const Call *call) {
  (void)vm;
  return model_ignored(payload_of(call->bound));
}

Value native_call_now(Vm *vm, const Call *call) {
  Value function = last_function(call);
  return is_callable(function) ? vm_call(vm, function, UNDEFINED, NULL, 0) : UNDEFINED;
}

Value model_new(Vm *vm, Native *run, int variant, Value bound, Value prototype) {
  Object *model = vm_new_native(vm, &(NativeMethod){"", run, 0, variant}, bound);
  if (is_object(prototype)) model->prototype = prototype;
  return object_value(model);
}

Value model_with(Runner *runner, const NativeMethod *methods, size_t count) {
  Value model = model_new(runner->vm, native_nothing, 0, UNDEFINED, UNDEFINED);
  model_add_methods(runner, model, methods, count);
  return model;
}

Value model_once(Runner *runner, ModelId id, Value (*make)(Runner *runner)) {
  if (is_undefined(runner->models[id])) {
    Value model = make(runner);
    SAVE(runner->vm, runner);
    runner->models[id] = model;
  }
  return runner->models[id];
}

static uint32_t take_name(Vm *vm, const char **names) {
  Text name = {*names, (uint32_t)strcspn(*names, " ")};
  *names += name.length + (name.bytes[name.length] == ' ');
  return key_from_text(&vm->heap, name).id;
}

void model_set(Vm *vm, Value model, const char *names, Value value) {
  while (*names) object_install(&vm->heap, as_object(model), take_name(vm, &names), value, 0);
}

static Value bound_to(Runner *runner, const NativeMethod *method) {
  return model_new(runner->vm, method->run, method->variant, pointer_value(runner), UNDEFINED);
}

void model_add_methods(Runner *runner, Value model, const NativeMethod *methods, size_t count) {
  for (size_t i = 0; i < count; i++)
    model_set(runner->vm, model, methods[i].name, bound_to(runner, &methods[i]));
}

void model_add_getters(Runner *runner, Value model, const NativeMethod *getters, size_t count) {
  Vm *vm = runner->vm;
  for (size_t i = 0; i < count; i++) {
    Accessor accessor = {bound_to(runner, &getters[i]), UNDEFINED};
    for (const char *names = getters[i].name; *names;)
      object_install_accessor(&vm->heap, as_object(model), take_name(vm, &names), accessor);
  }
}

Value model_leave_open(Vm *vm, Value model) {
  object_add_flags(&vm->heap, as_object(model), OBJECT_OPEN | OBJECT_BUILTIN);
  return model;
}

Value model_answer_all(Vm *vm, Value model, Value answer) {
  object_install(&vm->heap, as_object(model), SYMBOL_UNKNOWN_PART, answer, ATTRIBUTE_DONT_ENUM);
  return model_leave_open(vm, model);
}

Value model_state(Value value, Native *run) {
  bool matches = is_callable(value) && closure_of(as_object(value))->native == run;
  return matches ? closure_of(as_object(value))->bound : UNDEFINED;
}

static Value make_ignored(Runner *runner) {
  Value model = model_new(runner->vm, native_ignored, 0, pointer_value(runner), UNDEFINED);
  return model_answer_all(runner->vm, model, model);
}

Value model_ignored(Runner *runner) { return model_once(runner, MODEL_IGNORED, make_ignored); }

Value known_member(Vm *vm, Value object, const char *name) {
  Key key = vm_key(vm, name);
  return is_object(chain_holder(object, key.id)) ? vm_get(vm, object, key) : UNDEFINED;
}
