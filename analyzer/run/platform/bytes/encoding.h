// Between strings and bytes, in Node's encodings; and Buffers.
#pragma once
#include "run/builtins/arrays/array_buffer.h"
#include "run/platform/support.h"

typedef enum {
  ENCODING_UTF8,
  ENCODING_UTF16,
  ENCODING_LATIN1,
  ENCODING_ASCII,
  ENCODING_BASE64,
  ENCODING_BASE64URL,
  ENCODING_HEX,
  ENCODING_INVALID,
  ENCODING_UNKNOWN,
} Encoding;

// encoding.c

// UTF-8 for null and undefined.
Encoding encoding_of(Vm *vm, Value name);
const char *encoding_name(Encoding encoding);
// False if the string or the encoding is not known.
bool encode_string(Vm *vm, Value string, Encoding encoding, Text *raw);
// False if one of them is unknown.
bool known_bytes(Vm *vm, Bytes bytes, Text *raw);
// These give an unknown string where they must.
Value decode_raw(Vm *vm, Text raw, Encoding encoding);
Value decode_bytes(Vm *vm, Bytes bytes, Encoding encoding);
// For text that comes in chunks. `*held` keeps the bytes of an unfinished character, and starts as undefined.
// A `chunk` of undefined ends the text.
Value decode_chunk(Vm *vm, Value *held, Value chunk, Encoding encoding);

// buffer.c

Value buffer_of_bytes(Vm *vm, Bytes bytes);
Value buffer_of_raw(Vm *vm, Text raw);
// These two give an unknown object where they must.
Value buffer_of_string(Vm *vm, Value string, Encoding encoding);
Value buffer_join(Vm *vm, const Value *parts, uint32_t count);

// buffer_numbers.c

void install_buffer_numbers(Vm *vm, Object *prototype);
