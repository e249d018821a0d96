// ArrayBuffers and their views.
#pragma once
#include "run/heap/bytes.h"
#include "run/interp/vm.h"

// The ArrayBuffer that holds these bytes.
Value array_buffer_of(Vm *vm, Bytes bytes);
// These two are false for any other value. A view is a typed array or a DataView.
bool array_buffer_bytes(Value value, Bytes *bytes);
bool view_bytes(Value value, Bytes *bytes);
// "ArrayBuffer", "SharedArrayBuffer" or "DataView"; NULL for any other value.
const char *array_buffer_brand(Value value);

// The name of its builtin class.
const char *typed_array_name(const Object *array);
// Makes its elements unknown from `start` on, for a builtin that did not get that far.
void typed_array_forget(Vm *vm, const Object *array, uint32_t start);
// `subarray`, or with a variant `slice`.
Value typed_array_slice(Vm *vm, const Call *call);
// Fills the bytes with copies of the first `period`.
void bytes_repeat(Vm *vm, Bytes bytes, uint32_t period);
// A Uint8Array, or with its prototype a Buffer.
Value byte_array_new(Vm *vm, Intrinsic prototype, Bytes bytes);

// Pays for copying or comparing this many bytes. False if the work must not be done.
static inline bool charge_bytes(Vm *vm, uint32_t count) {
  return vm_tick(vm, (count < MAX_KNOWN_BYTES ? count : MAX_KNOWN_BYTES) / 128);
}

// Zeroed bytes, paid for by the size of their table of pages.
static inline Bytes allocate_bytes(Vm *vm, uint32_t length) {
  charge_bytes(vm, length / 2048);
  return bytes_new(&vm->heap, length);
}
