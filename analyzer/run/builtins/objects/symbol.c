// `Symbol`, its registry and the well-known symbols.
#include "run/builtins/primitives.h"

static const char prefix[] = "Symbol(";

// From keys to symbols, and back.
static Dict *registry(Vm *vm) { return *(Dict **)vm->intrinsics[INTRINSIC_SYMBOL_PROTOTYPE]->data; }

static Value new_symbol(Vm *vm, const char *description) {
  const char *text = arena_format(vm->heap.arena, "%s%s)", prefix, description);
  return symbol_value(key_new_symbol(&vm->heap, text_of(text), false));
}

static Text symbol_text(Vm *vm, Value symbol) { return vm->heap.facts->keys.texts.items[as_symbol(symbol)]; }

Value symbol_to_string(Vm *vm, Value symbol) { return vm_string(vm, symbol_text(vm, symbol)); }

Value registered_symbol(Vm *vm, Value key) {
  Value symbol = dict_get(registry(vm), key);
  if (!is_hole(symbol)) return symbol;
  symbol = new_symbol(vm, string_to_text(&vm->heap, as_string(key)).bytes);
  dict_set(&vm->heap, registry(vm), key, symbol);
  dict_set(&vm->heap, registry(vm), symbol, key);
  return symbol;
}

static Value symbol_constructor(Vm *vm, const Call *call) {
  if (!is_undefined(call->new_target)) return type_error(vm);
  Value description = is_undefined(argument(call, 0)) ? UNDEFINED : vm_to_string(vm, argument(call, 0));
  if (!is_string(description) || !charge_characters(vm, as_string(description)->length))
    return new_symbol(vm, "");
  return new_symbol(vm, string_to_text(&vm->heap, as_string(description)).bytes);
}

static Value symbol_for(Vm *vm, const Call *call) {
  Value key = vm_to_string(vm, argument(call, 0));
  return is_string(key) ? registered_symbol(vm, key) : vm_unknown_result(vm, call, TYPE_SYMBOL);
}

static Value symbol_key_for(Vm *vm, const Call *call) {
  if (!is_symbol(argument(call, 0))) return vm_unknown_result(vm, call, TYPE_STRING | TYPE_UNDEFINED);
  Value key = dict_get(registry(vm), argument(call, 0));
  return is_hole(key) ? UNDEFINED : key;
}

static Value symbol_description(Vm *vm, const Call *call) {
  Value symbol = unwrapped(call->self);
  if (!vm_has_type(vm, symbol, TYPE_SYMBOL)) return vm_fail_brand(vm);
  if (!is_symbol(symbol)) return unknown_string_result(vm, call);
  Text text = symbol_text(vm, symbol);
  if (text.length <= sizeof prefix) return UNDEFINED;
  return vm_string(vm, (Text){text.bytes + strlen(prefix), text.length - (uint32_t)sizeof prefix});
}

static Value symbol_spell(Vm *vm, const Call *call) {
  Value symbol = unwrapped(call->self);
  if (!vm_has_type(vm, symbol, TYPE_SYMBOL)) return vm_fail_brand(vm);
  return is_symbol(symbol) ? symbol_to_string(vm, symbol) : unknown_string_result(vm, call);
}

static Value symbol_value_of(Vm *vm, const Call *call) {
  Value symbol = unwrapped(call->self);
  return vm_has_type(vm, symbol, TYPE_SYMBOL) ? symbol : vm_fail_brand(vm);
}

// Those with fixed ids are named after their text; the others are made here.
static void install_well_known(Vm *vm, Object *constructor) {
  static const uint32_t fixed[] = {
#define NAME(id, text)
#define SYMBOL(id, text) SYMBOL_##id,
#include "run/heap/keys.def"
#undef NAME
#undef SYMBOL
  };
  static const char *const others[] = {"species", "unscopables", "dispose", "asyncDispose"};
  const uint32_t skipped = (uint32_t)strlen("Symbol(Symbol.");
  for (size_t i = 0; i < COUNT_OF(fixed); i++) {
    Text text = symbol_text(vm, symbol_value(fixed[i]));
    Key name = key_from_text(&vm->heap, (Text){text.bytes + skipped, text.length - skipped - 1});
    object_install(&vm->heap, constructor, name.id, symbol_value(fixed[i]), ATTRIBUTE_DONT_ENUM);
  }
  for (size_t i = 0; i < COUNT_OF(others); i++)
    install_value(vm, constructor, others[i],
                  new_symbol(vm, arena_format(vm->heap.arena, "Symbol.%s", others[i])));
}

void install_symbol(Vm *vm) {
  static const NativeMethod constructor = {"Symbol", symbol_constructor, 0, 0};
  static const NativeMethod statics[] = {{"for", symbol_for, 1, 0}, {"keyFor", symbol_key_for, 1, 0}};
  static const NativeMethod methods[] = {{"toString", symbol_spell, 0, 0},
                                         {"valueOf", symbol_value_of, 0, 0}};
  static const NativeMethod description = {"description", symbol_description, 0, 0};
  Object *prototype = vm->intrinsics[INTRINSIC_SYMBOL_PROTOTYPE];
  *(Dict **)object_add_data(&vm->heap, prototype, sizeof(Dict *)) = dict_new(&vm->heap);
  Object *function = install_class(vm, &constructor, prototype);
  install_methods(vm, function, statics, COUNT_OF(statics));
  install_well_known(vm, function);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_getters(vm, prototype, &description, 1);
  install_tag(vm, prototype, "Symbol");
}
