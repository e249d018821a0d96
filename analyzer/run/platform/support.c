#include "run/platform/support.h"

#include <ctype.h>

bool known_text(Vm *vm, Value value, Text *text) {
  *text = text_of("");
  value = vm_to_string(vm, value);
  if (!is_string(value) || !charge_characters(vm, as_string(value)->length)) return false;
  *text = string_to_text(&vm->heap, as_string(value));
  return true;
}

uint32_t text_scan(Text text, uint32_t start, const char *characters) {
  while (start < text.length && !(text.bytes[start] && strchr(characters, text.bytes[start]))) start++;
  return start;
}

Text text_lowered(Vm *vm, Text text) {
  char *bytes = arena_copy(vm->heap.arena, text.bytes, text.length);
  for (uint32_t i = 0; i < text.length; i++) bytes[i] = (char)tolower((uint8_t)bytes[i]);
  return (Text){bytes, text.length};
}

Value option_of(Vm *vm, Value options, const char *name) {
  Key key = vm_key(vm, name);
  return is_object(chain_holder(options, key.id)) ? vm_get(vm, options, key) : UNDEFINED;
}

void set_named(Vm *vm, Value target, const char *name, Value value) {
  vm_set(vm, target, vm_key(vm, name), value, STEP_NAMED_STORE);
}

Value global_named(Vm *vm, const char *name) {
  return vm_get(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), vm_key(vm, name));
}

Object *host_module(Vm *vm, const char *name) {
  Key key = vm_key(vm, starts_with(name, "node:") ? name + strlen("node:") : name);
  const Property *module =
      key.kind == KEY_NAME ? object_find(vm->intrinsics[INTRINSIC_HOST_MODULES], key.id) : NULL;
  return module && is_object(module->value) ? as_object(module->value) : NULL;
}

Value call_unmodelled(Vm *vm, const Call *call) {
  Value callee =
      unknown_new(&vm->heap, TYPE_FUNCTION, key_info(&vm->heap, closure_of(call->callee)->name)->hash);
  as_unknown(callee)->is_external = true;
  return is_undefined(call->new_target)
             ? vm_call(vm, callee, call->self, call->arguments, call->count)
             : vm_construct(vm, callee, call->new_target, call->arguments, call->count);
}

Value fail_with_code(Vm *vm, Intrinsic error_prototype, const char *code) {
  if (vm->unwinding) return UNDEFINED;
  Value result = vm_fail(vm, error_prototype);
  if (vm->unwinding && !vm->is_stopped && is_object(vm->exception))
    object_install(&vm->heap, as_object(vm->exception), vm_key(vm, "code").id, name_value(vm, code), 0);
  return result;
}

Value node_error(Vm *vm, const char *code) {
  Object *error =
      vm_new_builtin(vm, OBJECT_ERROR, vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS);
  object_add_flags(&vm->heap, error, OBJECT_UNSURE);
  install_unknowns(vm, error, "stack message", TYPE_STRING);
  install_value(vm, error, "code", name_value(vm, code));
  return object_value(error);
}

Object *class_prototype(const Object *class) { return as_object(object_find(class, NAME_PROTOTYPE)->value); }

Object *install_host_class(Vm *vm, Object *holder, const NativeMethod *constructor, Object *parent,
                           Value bound) {
  Object *class = vm_new_native(vm, constructor, bound);
  Object *prototype = install_object(vm, constructor->name, parent ? class_prototype(parent) : NULL);
  if (parent) class->prototype = object_value(parent);
  object_install(&vm->heap, class, NAME_PROTOTYPE, object_value(prototype),
                 ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE | ATTRIBUTE_READ_ONLY);
  install_value(vm, prototype, "constructor", object_value(class));
  if (holder) install_value(vm, holder, constructor->name, object_value(class));
  return class;
}

void install_accessors(Vm *vm, Object *holder, const NativeMethod *accessors, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Value access = object_value(vm_new_native(vm, &accessors[i], UNDEFINED));
    object_install_accessor(&vm->heap, holder, vm_key(vm, accessors[i].name).id, (Accessor){access, access});
  }
}

void install_alike(Vm *vm, Object *holder, const char *names, Native *run, Value bound) {
  while (*names) {
    size_t length = strcspn(names, " ");
    install_bound_methods(vm, holder, &(NativeMethod){arena_copy(vm->heap.arena, names, length), run, 1, 0},
                          1, bound);
    names += length + (names[length] == ' ');
  }
}

Value native_this(Vm *vm, const Call *call) {
  (void)vm;
  return call->self;
}
