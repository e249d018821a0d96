// `Buffer`. Each has bytes of its own, where Node cuts small ones from a pool. One whose length would be
// unknown is an unknown.
#include "run/builtins/arrays/list.h"
#include "run/platform/bytes/encoding.h"

Value buffer_of_bytes(Vm *vm, Bytes bytes) { return byte_array_new(vm, INTRINSIC_BUFFER_PROTOTYPE, bytes); }

Value buffer_of_raw(Vm *vm, Text raw) {
  Bytes bytes = allocate_bytes(vm, raw.length);
  if (charge_bytes(vm, raw.length)) bytes_write(&vm->heap, bytes, raw.bytes);
  return buffer_of_bytes(vm, bytes);
}

static Value unknown_buffer(Vm *vm) {
  return unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, TYPE_OBJECT));
}

static Value wrong_argument(Vm *vm) {
  return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_INVALID_ARG_TYPE");
}

static Value wrong_encoding(Vm *vm) {
  return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_UNKNOWN_ENCODING");
}

Value buffer_of_string(Vm *vm, Value string, Encoding encoding) {
  if (encoding == ENCODING_INVALID) return wrong_encoding(vm);
  Text raw;
  return encode_string(vm, string, encoding, &raw) ? buffer_of_raw(vm, raw) : unknown_buffer(vm);
}

// `length` is that of the result, or negative for the sum of the parts.
static Value join(Vm *vm, const Value *parts, uint32_t count, double length) {
  double sum = 0;
  Bytes part;
  for (uint32_t i = 0; i < count; i++) {
    if (is_unknown(resolved(parts[i]))) return unknown_buffer(vm);
    if (!view_bytes(resolved(parts[i]), &part)) return wrong_argument(vm);
    sum += part.length;
  }
  if (length < 0) length = sum;
  if (length >= UINT32_MAX) return range_error(vm);
  Bytes whole = allocate_bytes(vm, (uint32_t)length);
  for (uint32_t i = 0, at = 0;
       i < count && view_bytes(resolved(parts[i]), &part) && charge_bytes(vm, part.length); i++) {
    bytes_copy(&vm->heap, bytes_part(whole, at, whole.length - at), part);
    at += part.length < whole.length - at ? part.length : whole.length - at;
  }
  return buffer_of_bytes(vm, whole);
}

Value buffer_join(Vm *vm, const Value *parts, uint32_t count) { return join(vm, parts, count, -1); }

static Value buffer_concat(Vm *vm, const Call *call) {
  if (is_unknown(argument(call, 0))) return unknown_buffer(vm);
  if (!is_object(argument(call, 0))) return wrong_argument(vm);
  Values parts = list_as_arguments(vm, argument(call, 0));
  double length;
  return integer_argument(vm, call, 1, -1, &length) ? join(vm, parts.items, parts.count, length)
                                                    : unknown_buffer(vm);
}

static Value from_list(Vm *vm, Value source) {
  List list = list_open(vm, source);
  Value buffer = buffer_of_bytes(vm, allocate_bytes(vm, list.length));
  if (!list_charge(vm, list.reach)) return UNDEFINED;
  for (uint32_t i = 0; i < list.reach; i++)
    vm_set(vm, buffer, index_key(i), list_get(vm, &list, i), STEP_KEYED_STORE);
  typed_array_forget(vm, as_object(buffer), list.reach);
  return buffer;
}

static Value from_array_buffer(Vm *vm, const Call *call, Bytes whole) {
  double offset, length;
  if (!integer_argument(vm, call, 1, 0, &offset) ||
      !integer_argument(vm, call, 2, whole.length - offset, &length))
    return unknown_buffer(vm);
  if (offset < 0 || length < 0 || offset + length > whole.length)
    return fail_with_code(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE, "ERR_BUFFER_OUT_OF_BOUNDS");
  return buffer_of_bytes(vm, bytes_part(whole, (uint32_t)offset, (uint32_t)length));
}

static Value buffer_from(Vm *vm, const Call *call) {
  Value source = unwrapped(argument(call, 0)), name = argument(call, 1);
  Bytes bytes;
  if (is_unknown(source)) return unknown_buffer(vm);
  if (is_string(source))
    return buffer_of_string(vm, source, types_of(name) & TYPE_STRING ? encoding_of(vm, name) : ENCODING_UTF8);
  if (!is_object(source) || is_function(source)) return wrong_argument(vm);
  if (array_buffer_bytes(source, &bytes)) return from_array_buffer(vm, call, bytes);
  if (is_kind(source, OBJECT_TYPED_ARRAY) && element_size(as_object(source)->elements_kind) == 1)
    return buffer_join(vm, &source, 1);
  if (!is_undefined(vm_get(vm, source, name_key(NAME_LENGTH)))) return from_list(vm, source);
  Value data = option_of(vm, source, "data"); // What `toJSON` gives.
  return is_kind(data, OBJECT_ARRAY) ? from_list(vm, data) : wrong_argument(vm);
}

// The bytes that a string, a number or an array of bytes stands for. False if they are not known.
static bool pattern_of(Vm *vm, Value value, Value encoding, Text *raw) {
  Bytes bytes;
  if (view_bytes(value, &bytes)) return known_bytes(vm, bytes, raw);
  if (is_string(value)) return encode_string(vm, value, encoding_of(vm, encoding), raw);
  value = vm_to_number(vm, value);
  if (!is_number(value)) return false;
  *raw = (Text){arena_copy(vm->heap.arena, &(char){(char)wrap_to_int32(as_number(value))}, 1), 1};
  return true;
}

static void fill_bytes(Vm *vm, Bytes bytes, Value value, Value encoding) {
  Text pattern;
  if (!pattern_of(vm, value, encoding, &pattern)) {
    if (charge_bytes(vm, bytes.length)) bytes_forget(&vm->heap, bytes, seed_of(&vm->heap, value));
    return;
  }
  // An empty pattern still ends in a NUL.
  uint32_t period = clamp_position(pattern.length ? pattern.length : 1, bytes.length);
  bytes_write(&vm->heap, bytes_part(bytes, 0, period), pattern.bytes);
  bytes_repeat(vm, bytes, period);
}

// The variant says whether it takes a value to fill it with.
static Value buffer_alloc(Vm *vm, const Call *call) {
  Value size = argument(call, 0);
  if (is_unknown(size)) return unknown_buffer(vm);
  if (!is_number(size)) return wrong_argument(vm);
  if (!(as_number(size) >= 0 && as_number(size) < UINT32_MAX))
    return fail_with_code(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE, "ERR_OUT_OF_RANGE");
  Bytes bytes = allocate_bytes(vm, (uint32_t)as_number(size));
  if (call->variant && !is_undefined(argument(call, 1)))
    fill_bytes(vm, bytes, argument(call, 1), argument(call, 2));
  return buffer_of_bytes(vm, bytes);
}

static Value construct_buffer(Vm *vm, const Call *call) {
  return is_number(argument(call, 0)) ? buffer_alloc(vm, call) : buffer_from(vm, call);
}

static Value buffer_is_buffer(Vm *vm, const Call *call) {
  return boolean_value(vm_instance_of(vm, argument(call, 0), call->bound));
}

static Value buffer_is_encoding(Vm *vm, const Call *call) {
  Value name = argument(call, 0);
  if (is_unknown(name)) return decided_result(vm, call);
  return boolean_value(is_string(name) && as_string(name)->length > 0 &&
                       encoding_of(vm, name) < ENCODING_INVALID);
}

static Value buffer_byte_length(Vm *vm, const Call *call) {
  Value value = argument(call, 0);
  Bytes bytes;
  if (view_bytes(value, &bytes) || array_buffer_bytes(value, &bytes)) return number_value(bytes.length);
  if (!is_string(value) && !is_unknown(value)) return wrong_argument(vm);
  Encoding encoding = encoding_of(vm, argument(call, 1));
  Text raw;
  if (encode_string(vm, value, encoding == ENCODING_INVALID ? ENCODING_UTF8 : encoding, &raw))
    return number_value(raw.length);
  return unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, 0, INT32_MAX);
}

// The part between two arguments, which do not count from the end. False if one is unknown.
static bool range_at(Vm *vm, const Call *call, uint32_t first, Bytes *bytes) {
  double start, end;
  if (!integer_argument(vm, call, first, 0, &start) ||
      !integer_argument(vm, call, first + 1, bytes->length, &end))
    return false;
  uint32_t from = clamp_position(start, bytes->length);
  *bytes = bytes_part(*bytes, from, clamp_position(end - from, bytes->length - from));
  return true;
}

// The variant is an encoding plus one, for a method such as `utf8Slice`.
static Value buffer_to_string(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(call->self, &bytes)) return wrong_receiver(vm, call, TYPE_STRING);
  Encoding encoding = call->variant ? (Encoding)(call->variant - 1) : encoding_of(vm, argument(call, 0));
  if (encoding == ENCODING_INVALID) return wrong_encoding(vm);
  return range_at(vm, call, !call->variant, &bytes) ? decode_bytes(vm, bytes, encoding)
                                                    : unknown_string_result(vm, call);
}

// The index of an encoding that may stand in place of the arguments from `first` to `last`.
static uint32_t encoding_index(const Call *call, uint32_t first, uint32_t last) {
  while (first < last && !is_string(argument(call, first))) first++;
  return first;
}

static Value written_unknown(Vm *vm, const Call *call, Bytes bytes) {
  if (charge_bytes(vm, bytes.length)) bytes_forget(&vm->heap, bytes, vm_call_seed(vm, call));
  return unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, 0, bytes.length);
}

// The variant is as for buffer_to_string.
static Value buffer_write(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(call->self, &bytes)) return wrong_receiver(vm, call, TYPE_SMI);
  if (!(types_of(argument(call, 0)) & TYPE_STRING)) return wrong_argument(vm);
  Call place = *call;
  place.count = clamp_position(encoding_index(call, 1, 3), call->count);
  Encoding encoding =
      call->variant ? (Encoding)(call->variant - 1) : encoding_of(vm, argument(call, place.count));
  if (encoding == ENCODING_INVALID) return wrong_encoding(vm);
  double offset, length;
  if (!integer_argument(vm, &place, 1, 0, &offset) || !integer_argument(vm, &place, 2, INFINITY, &length))
    return written_unknown(vm, call, bytes);
  if (offset < 0 || offset > bytes.length)
    return fail_with_code(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE, "ERR_OUT_OF_RANGE");
  bytes = bytes_part(bytes, (uint32_t)offset, clamp_position(length, bytes.length - (uint32_t)offset));
  Text raw;
  if (!encode_string(vm, argument(call, 0), encoding, &raw)) return written_unknown(vm, call, bytes);
  // No part of a character is written.
  uint32_t count = clamp_position(raw.length, bytes.length);
  while (encoding == ENCODING_UTF8 && count > 0 && (uint8_t)raw.bytes[count] >> 6 == 2) count--;
  if (encoding == ENCODING_UTF16) count -= count % 2;
  bytes_write(&vm->heap, bytes_part(bytes, 0, count), raw.bytes);
  return number_value(count);
}

static Value buffer_fill(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(call->self, &bytes)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Call place = *call;
  place.count = clamp_position(encoding_index(call, 1, 3), call->count);
  if (range_at(vm, &place, 1, &bytes)) {
    fill_bytes(vm, bytes, argument(call, 0), argument(call, place.count));
  } else {
    written_unknown(vm, call, bytes);
  }
  return call->self;
}

static Value buffer_copy(Vm *vm, const Call *call) {
  Bytes from, to;
  if (!view_bytes(call->self, &from)) return wrong_receiver(vm, call, TYPE_SMI);
  if (is_unknown(argument(call, 0))) return vm_unknown_result(vm, call, TYPE_SMI);
  if (!view_bytes(argument(call, 0), &to)) return wrong_argument(vm);
  double offset;
  if (!integer_argument(vm, call, 1, 0, &offset)) return written_unknown(vm, call, to);
  uint32_t start = clamp_position(offset, to.length);
  to = bytes_part(to, start, to.length - start);
  if (!range_at(vm, call, 2, &from)) return written_unknown(vm, call, to);
  uint32_t count = clamp_position(from.length, to.length);
  if (charge_bytes(vm, count)) bytes_copy(&vm->heap, to, from);
  return number_value(count);
}

enum { COMPARE_ARGUMENTS, COMPARE_WITH, EQUALS };

static Value buffer_compare(Vm *vm, const Call *call) {
  bool is_static = call->variant == COMPARE_ARGUMENTS;
  Value first = is_static ? argument(call, 0) : call->self, second = argument(call, is_static);
  Bytes left, right;
  Text a, b;
  bool is_known = !is_unknown(first) && !is_unknown(second);
  if (is_known && !(view_bytes(first, &left) && view_bytes(second, &right))) return wrong_argument(vm);
  if (is_known && call->variant == COMPARE_WITH)
    is_known = range_at(vm, call, 1, &right) && range_at(vm, call, 3, &left);
  if (!is_known || !known_bytes(vm, left, &a) || !known_bytes(vm, right, &b))
    return call->variant == EQUALS ? decided_result(vm, call)
                                   : unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, -1, 1);
  int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
  order = order ? COMPARE(order, 0) : COMPARE(a.length, b.length);
  return call->variant == EQUALS ? boolean_value(order == 0) : smi_value(order);
}

// Where `needle` next stands, from `at` on in steps of `direction`: -1 if nowhere, NAN if that is unknown.
static double find_bytes(Vm *vm, Bytes bytes, Text needle, int64_t at, int direction) {
  char *window = arena_alloc(vm->heap.arena, needle.length + 1);
  for (; at >= 0 && at + needle.length <= bytes.length; at += direction) {
    if (!vm_tick(vm, (at % 16 == 0) + needle.length / 128) ||
        !bytes_read(bytes_part(bytes, (uint32_t)at, needle.length), window))
      return NAN;
    if (memcmp(window, needle.bytes, needle.length) == 0) return (double)at;
  }
  return -1;
}

enum { INDEX_OF, LAST_INDEX_OF, INCLUDES };

static Value buffer_search(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(call->self, &bytes))
    return wrong_receiver(vm, call, call->variant == INCLUDES ? TYPE_BOOLEAN : TYPE_SMI);
  bool is_backwards = call->variant == LAST_INDEX_OF;
  Call place = *call;
  place.count = clamp_position(encoding_index(call, 1, 2), call->count);
  Text needle;
  double start, found = NAN;
  if (integer_argument(vm, &place, 1, is_backwards ? bytes.length : 0, &start) &&
      pattern_of(vm, argument(call, 0), argument(call, place.count), &needle)) {
    if (start < 0) start += bytes.length;
    start = is_backwards ? fmax(-1, fmin(start, (double)bytes.length - needle.length))
                         : clamp_position(start, bytes.length);
    found = find_bytes(vm, bytes, needle, (int64_t)start, is_backwards ? -1 : 1);
  }
  if (call->variant == INCLUDES) return isnan(found) ? decided_result(vm, call) : boolean_value(found >= 0);
  return isnan(found) ? unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, -1, bytes.length)
                      : number_value(found);
}

static Value buffer_to_json(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_TYPED_ARRAY)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Object *result = vm_new_object(vm, 2, STEP_BUILTIN);
  define_named(vm, result, "type", name_value(vm, "Buffer"));
  define_named(vm, result, "data",
               list_new_array(vm, list_as_arguments(vm, call->self), as_object(call->self)->length,
                              HOLEY_SMI_ELEMENTS));
  return object_value(result);
}

// The variant is the size of each group.
static Value buffer_swap(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(call->self, &bytes)) return wrong_receiver(vm, call, TYPE_OBJECT);
  uint32_t size = (uint32_t)call->variant;
  if (bytes.length % size)
    return fail_with_code(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE, "ERR_INVALID_BUFFER_SIZE");
  Text raw;
  if (!known_bytes(vm, bytes, &raw)) {
    written_unknown(vm, call, bytes);
    return call->self;
  }
  char *swapped = arena_alloc(vm->heap.arena, raw.length + 1);
  for (uint32_t i = 0; i < raw.length; i++) swapped[i] = raw.bytes[i ^ (size - 1)];
  bytes_write(&vm->heap, bytes, swapped);
  return call->self;
}

#define CODER(name, encoding) \
  {name "Slice", buffer_to_string, 0, (encoding) + 1}, { name "Write", buffer_write, 0, (encoding) + 1 }

static void install_prototype(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {
      {"toString", buffer_to_string, 3, 0},
      {"toLocaleString", buffer_to_string, 3, 0},
      {"toJSON", buffer_to_json, 0, 0},
      {"write", buffer_write, 4, 0},
      {"fill", buffer_fill, 4, 0},
      {"copy", buffer_copy, 4, 0},
      {"slice", typed_array_slice, 2, 0},
      {"equals", buffer_compare, 1, EQUALS},
      {"compare", buffer_compare, 5, COMPARE_WITH},
      {"indexOf", buffer_search, 3, INDEX_OF},
      {"lastIndexOf", buffer_search, 3, LAST_INDEX_OF},
      {"includes", buffer_search, 3, INCLUDES},
      {"swap16", buffer_swap, 0, 2},
      {"swap32", buffer_swap, 0, 4},
      {"swap64", buffer_swap, 0, 8},
      {"inspect", native_unknown, 2, TYPE_STRING},
      CODER("utf8", ENCODING_UTF8),
      CODER("ucs2", ENCODING_UTF16),
      CODER("latin1", ENCODING_LATIN1),
      CODER("ascii", ENCODING_ASCII),
      CODER("base64", ENCODING_BASE64),
      CODER("base64url", ENCODING_BASE64URL),
      CODER("hex", ENCODING_HEX),
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_buffer_numbers(vm, prototype);
}

void install_buffer_module(Vm *vm) {
  static const NativeMethod statics[] = {
      {"from", buffer_from, 3, 0},
      {"alloc", buffer_alloc, 3, true},
      {"allocUnsafe", buffer_alloc, 1, false},
      {"allocUnsafeSlow", buffer_alloc, 1, false},
      {"concat", buffer_concat, 2, 0},
      {"byteLength", buffer_byte_length, 2, 0},
      {"compare", buffer_compare, 2, COMPARE_ARGUMENTS},
      {"isBuffer", buffer_is_buffer, 1, 0},
      {"isEncoding", buffer_is_encoding, 1, 0},
      {"copyBytesFrom", native_unknown, 3, TYPE_OBJECT},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_BUFFER_PROTOTYPE];
  Object *class = install_class(vm, &(NativeMethod){"Buffer", construct_buffer, 3, 0}, prototype);
  class->prototype = global_named(vm, "Uint8Array");
  // They are enumerable, and shims copy them by `for...in`.
  for (size_t i = 0; i < COUNT_OF(statics); i++) {
    Value method = object_value(vm_new_native(vm, &statics[i], object_value(class)));
    object_install(&vm->heap, class, vm_key(vm, statics[i].name).id, method, 0);
  }
  install_value(vm, class, "poolSize", smi_value(8192));
  install_prototype(vm, prototype);
  Object *module = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "buffer");
  object_install(&vm->heap, module, vm_key(vm, "Buffer").id, object_value(class), 0);
}
