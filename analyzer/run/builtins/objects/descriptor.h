// Property descriptors, and the other reflective operations that Object and Reflect share.
#pragma once
#include "run/interp/vm.h"

// A part that is not given is a HOLE.
typedef struct {
  Value value, getter, setter;
  Attributes attributes;
  Attributes given;  // Which of the attributes were stated.
  bool is_passed_on; // It describes some other property, so no plain store could stand for the definition.
} Descriptor;

// False if there is no such property.
bool descriptor_of_property(Vm *vm, Value target, Key key, Descriptor *descriptor);
// False if the definition is refused.
bool descriptor_define(Vm *vm, Value target, Key key, Descriptor descriptor);
// The same, from the object that a program passes.
bool descriptor_define_from(Vm *vm, Value target, Key key, Value description);
// `Object.getOwnPropertyDescriptor`
Value descriptor_describe(Vm *vm, Value target, Key key);

// False if it is refused.
bool change_prototype(Vm *vm, Value target, Value prototype);
// Own keys of any value but null and undefined. `*target` becomes an object if it was unknown.
KeyVec keys_of_value(Vm *vm, Value *target, uint32_t options);
// A key as a string or symbol, which may be unknown.
Value key_as_value(Vm *vm, Key key);
Value keys_as_array(Vm *vm, Value target, uint32_t options, ElementsKind kind);
