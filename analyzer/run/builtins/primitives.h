// What the builtins for strings, numbers and the host share.
#pragma once
#include "base/hash.h"
#include "regexp/regexp.h"
#include "run/builtins/install.h"
#include "run/builtins/operations.h"

void install_string(Vm *vm);
void install_string_search(Vm *vm);
void install_string_transforms(Vm *vm);
void install_string_replace(Vm *vm);
void install_regexp(Vm *vm);
void install_regexp_methods(Vm *vm);
void install_numbers(Vm *vm);
void install_number_formats(Vm *vm);
void install_symbol(Vm *vm);
void install_math(Vm *vm);
void install_date(Vm *vm);
void install_json(Vm *vm);
void install_uri(Vm *vm);
// Unknown results.

Value unknown_between(Vm *vm, uint64_t seed, Types types, double low, double high);
Value unknown_string_result(Vm *vm, const Call *call);
Value decided_result(Vm *vm, const Call *call);
// A method whose result is an unknown of the Types in its variant, or undefined if that is 0. Its arguments
// do not escape.
Value native_unknown(Vm *vm, const Call *call);
// Each of the space-separated names becomes an unknown of these types.
void install_unknowns(Vm *vm, Object *holder, const char *names, Types types);
// A new object under `name`, of which only a part is modelled.
Object *install_open_object(Vm *vm, Object *holder, const char *name);

// Receivers and arguments.

// The primitive inside a wrapper; any other value as it is.
Value unwrapped(Value value);
// What a constructor such as `Number` returns: the primitive itself, or under `new` a wrapper of it.
Value wrap_if_constructing(Vm *vm, const Call *call, Intrinsic prototype, Value primitive);
// `this` as a string, or an unknown.
Value this_string(Vm *vm, const Call *call);
// ToIntegerOrInfinity of an argument, or `fallback` for undefined. False if it is unknown.
bool integer_argument(Vm *vm, const Call *call, uint32_t index, double fallback, double *integer);

static inline uint32_t clamp_position(double position, uint32_t length) {
  return position < 0 ? 0 : position > length ? length : (uint32_t)position;
}

// Strings.

static inline Utf16 units_of(Value string) {
  return (Utf16){as_string(string)->units, as_string(string)->length};
}
static inline Value empty_string(Vm *vm) { return key_to_value(&vm->heap, name_key(NAME_EMPTY)); }

// Pays for work on this many characters. False if the work must not be done.
bool charge_characters(Vm *vm, uint64_t count);
Value substring_of(Vm *vm, Value string, uint32_t start, uint32_t end);

typedef enum { FOUND, NOT_FOUND, OUT_OF_BUDGET } Occurrence;
// Looks for `needle` at `*position`, and then at each position in `direction`: 1, -1, or 0 for no other.
Occurrence find_substring(Vm *vm, Utf16 text, Utf16 needle, int direction, uint32_t *position);

// Start one with `StringBuilder builder = {.vm = vm}`. It turns unknown when it is given an unknown, grows
// past MAX_STRING_LENGTH, or runs out of budget.
typedef struct {
  Vm *vm;
  Vec(uint16_t) units;
  bool is_unknown;
} StringBuilder;

void append_units(StringBuilder *builder, const uint16_t *units, uint32_t count);
// `string` is the result of vm_to_string.
void append_string(StringBuilder *builder, Value string);
void append_ascii(StringBuilder *builder, const char *text);
void append_code_point(StringBuilder *builder, uint32_t code_point);
Value built_string(StringBuilder *builder, const Call *call);

// Symbols.

// `Symbol.for(key)`, for a known string.
Value registered_symbol(Vm *vm, Value key);
// `Symbol(description)`, as `String` spells it.
Value symbol_to_string(Vm *vm, Value symbol);

// JSON.

// `{ "": root }`, the first `this` of a reviver or replacer.
Value json_holder(Vm *vm, Value root);
Value json_stringify(Vm *vm, const Call *call);
