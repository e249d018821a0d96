// What the models of Node's modules share.
#pragma once
#include "run/platform/platform.h"

// A string that is one of a few, such as the name of an event.
static inline Value name_value(Vm *vm, const char *name) { return key_to_value(&vm->heap, vm_key(vm, name)); }
static inline bool is_function(Value value) { return is_kind(value, OBJECT_FUNCTION); }
static inline Text text_part(Text text, uint32_t start, uint32_t end) {
  return (Text){text.bytes + start, end - start};
}
static inline Text text_built(Buffer *buffer) { return (Text){buffer_string(buffer), buffer->count}; }

// Converts it to a string, and pays for a pass over that. False if it is unknown.
bool known_text(Vm *vm, Value value, Text *text);
// Where the first of `characters` stands, from `start` on; else the text's length.
uint32_t text_scan(Text text, uint32_t start, const char *characters);
// ASCII letters only.
Text text_lowered(Vm *vm, Text text);

// A known property of a known object; else undefined.
Value option_of(Vm *vm, Value options, const char *name);
void set_named(Vm *vm, Value target, const char *name, Value value);
Value global_named(Vm *vm, const char *name);
Object *host_module(Vm *vm, const char *name);

// Treats the call as one of a function that the analysis cannot see.
Value call_unmodelled(Vm *vm, const Call *call);
// As vm_fail, with Node's `code` on the error.
Value fail_with_code(Vm *vm, Intrinsic error_prototype, const char *code);
// An error of Node's, with its `code`.
Value node_error(Vm *vm, const char *code);

// A constructor under its name in `holder`. `parent` is its base class, or NULL.
Object *install_host_class(Vm *vm, Object *holder, const NativeMethod *constructor, Object *parent,
                           Value bound);
Object *class_prototype(const Object *class);
// Each function is both getter and setter.
void install_accessors(Vm *vm, Object *holder, const NativeMethod *accessors, size_t count);
// Each of the space-separated names becomes such a method.
void install_alike(Vm *vm, Object *holder, const char *names, Native *run, Value bound);
Value native_this(Vm *vm, const Call *call);
