// A Buffer's methods that read and write numbers.
#include "run/platform/bytes/encoding.h"

// A variant is an elements kind, and these.
enum { KIND_MASK = 0xFF, BIG = 1 << 8, WRITES = 1 << 9, ANY_WIDTH = 1 << 10 };
enum { MAX_WIDTH = 6 };

static Value out_of_range(Vm *vm) {
  return fail_with_code(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE, "ERR_OUT_OF_RANGE");
}

static bool is_signed(ElementsKind kind) {
  return kind == INT8_ELEMENTS || kind == INT16_ELEMENTS || kind == INT32_ELEMENTS;
}

static Value read_integer(Vm *vm, Bytes at, ElementsKind kind, bool is_big_endian) {
  uint8_t bytes[MAX_WIDTH];
  if (!bytes_read(at, bytes)) return unknown_new(&vm->heap, TYPE_NUMBER, bytes_seed(at));
  double number = 0, span = ldexp(1, 8 * (int)at.length);
  for (uint32_t i = 0; i < at.length; i++)
    number = number * 256 + bytes[is_big_endian ? i : at.length - 1 - i];
  return number_value(is_signed(kind) && number >= span / 2 ? number - span : number);
}

// False if it does not fit.
static bool write_integer(Vm *vm, Bytes at, ElementsKind kind, bool is_big_endian, double number) {
  double span = ldexp(1, 8 * (int)at.length), low = is_signed(kind) ? -span / 2 : 0;
  if (number < low || number > low + span - 1) return false;
  uint64_t bits = isnan(number) ? 0 : (uint64_t)(int64_t)number;
  uint8_t bytes[MAX_WIDTH];
  for (uint32_t i = 0; i < at.length; i++, bits >>= 8)
    bytes[is_big_endian ? at.length - 1 - i : i] = (uint8_t)bits;
  bytes_write(&vm->heap, at, bytes);
  return true;
}

static Value access_number(Vm *vm, const Call *call) {
  Bytes bytes;
  if (!view_bytes(call->self, &bytes)) return wrong_receiver(vm, call, TYPE_NUMBER);
  ElementsKind kind = (ElementsKind)(call->variant & KIND_MASK);
  bool writes = call->variant & WRITES, is_big_endian = call->variant & BIG,
       is_integer = kind < FLOAT32_ELEMENTS;
  double offset, width = element_size(kind);
  if (!integer_argument(vm, call, writes, 0, &offset) ||
      ((call->variant & ANY_WIDTH) && !integer_argument(vm, call, writes + 1, 0, &width)))
    return vm_unknown_result(vm, call, is_integer || writes ? TYPE_SMI : TYPE_NUMBER);
  if (width < 1 || (is_integer && width > MAX_WIDTH) || offset < 0 || offset + width > bytes.length)
    return out_of_range(vm);
  Bytes at = bytes_part(bytes, (uint32_t)offset, (uint32_t)width);
  if (!writes)
    return call->variant & ANY_WIDTH ? read_integer(vm, at, kind, is_big_endian)
                                     : bytes_load(&vm->heap, at, kind, is_big_endian);
  Value value = vm_to_number(vm, argument(call, 0));
  if (!is_integer || !is_number(value)) {
    bytes_store(&vm->heap, at, kind, is_big_endian, value);
  } else if (!write_integer(vm, at, kind, is_big_endian, as_number(value))) {
    return out_of_range(vm);
  }
  return number_value(offset + width);
}

#define PAIR(name, variant) \
  {"read" name, access_number, 0, variant}, { "write" name, access_number, 1, (variant) | WRITES }
#define ORDERS(name, variant) PAIR(name "LE", variant), PAIR(name "BE", (variant) | BIG)

void install_buffer_numbers(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {
      PAIR("Int8", INT8_ELEMENTS),
      PAIR("UInt8", UINT8_ELEMENTS),
      PAIR("Uint8", UINT8_ELEMENTS),
      ORDERS("Int16", INT16_ELEMENTS),
      ORDERS("UInt16", UINT16_ELEMENTS),
      ORDERS("Uint16", UINT16_ELEMENTS),
      ORDERS("Int32", INT32_ELEMENTS),
      ORDERS("UInt32", UINT32_ELEMENTS),
      ORDERS("Uint32", UINT32_ELEMENTS),
      ORDERS("Int", INT8_ELEMENTS | ANY_WIDTH),
      ORDERS("UInt", UINT8_ELEMENTS | ANY_WIDTH),
      ORDERS("Uint", UINT8_ELEMENTS | ANY_WIDTH),
      ORDERS("Float", FLOAT32_ELEMENTS),
      ORDERS("Double", FLOAT64_ELEMENTS),
      ORDERS("BigInt64", BIGINT64_ELEMENTS),
      ORDERS("BigUInt64", BIGUINT64_ELEMENTS),
      ORDERS("BigUint64", BIGUINT64_ELEMENTS),
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}
