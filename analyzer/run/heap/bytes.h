// The bytes of an ArrayBuffer, which its views share. Each is known or unknown. They are kept in pages, so
// that a large buffer costs only what is written, and an episode copies only the pages that it changes.
#pragma once
#include "run/heap/object.h"

typedef struct BytePage BytePage;

typedef struct {
  uint32_t length, epoch;
  uint64_t seed;    // Of its unknown bytes.
  bool is_unknown;  // What has not been written is unknown, and not zero.
  Cell owner;       // Its ArrayBuffer; undefined until that is asked for.
  BytePage **pages; // NULL for one that has not been written.
} ByteStore;

// The data of a typed array; also any other stretch of a store.
typedef struct {
  ByteStore *store;
  uint32_t offset, length;
} Bytes;

// Bytes beyond this many are unknown, whatever is written.
enum { MAX_KNOWN_BYTES = 1 << 26 };

Bytes bytes_new(Heap *heap, uint32_t length);
Bytes bytes_new_unknown(Heap *heap, uint32_t length, uint64_t seed);

static inline Bytes bytes_part(Bytes whole, uint32_t offset, uint32_t length) {
  return (Bytes){whole.store, whole.offset + offset, length};
}

// False if any of them is unknown.
bool bytes_read(Bytes from, void *to);
void bytes_write(Heap *heap, Bytes to, const void *from);
void bytes_forget(Heap *heap, Bytes bytes, uint64_t seed);
// As many as the shorter holds. The two may overlap.
void bytes_copy(Heap *heap, Bytes to, Bytes from);
// The same for as long as they are not written.
uint64_t bytes_seed(Bytes bytes);

// Numbers. `kind` is the elements kind of a typed array, and `at` holds exactly one element.

uint32_t element_size(ElementsKind kind);
// HOLE if it is unknown.
Value bytes_load_known(Bytes at, ElementsKind kind, bool is_big_endian);
Value bytes_load(Heap *heap, Bytes at, ElementsKind kind, bool is_big_endian);
void bytes_store(Heap *heap, Bytes at, ElementsKind kind, bool is_big_endian, Value value);

static inline Bytes typed_array_bytes(const Object *array) { return *(const Bytes *)array->data; }

static inline Bytes typed_array_element(const Object *array, uint32_t index) {
  uint32_t size = element_size(array->elements_kind);
  return bytes_part(typed_array_bytes(array), index * size, size);
}
