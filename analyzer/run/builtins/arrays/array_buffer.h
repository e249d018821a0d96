// Buffers, whose size is modelled and whose bytes are not.
#pragma once
#include "run/interp/vm.h"

Value array_buffer_new(Vm *vm, Value byte_length);
// Its length in bytes, which may be unknown; HOLE if `value` is no buffer.
Value array_buffer_length(Value value);
// "ArrayBuffer", "SharedArrayBuffer" or "DataView"; NULL for any other value.
const char *array_buffer_brand(Value value);
// The name of its builtin class.
const char *typed_array_name(const Object *array);
