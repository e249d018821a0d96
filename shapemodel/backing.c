// How a backing store grows, and when V8 trades it for a hash table of indices or back.
#include "shapemodel/elements.h"

enum {
  MAX_GAP = 1024,                // A store this far beyond the capacity makes the elements sparse.
  MAX_UNCHECKED_CAPACITY = 5000, // Up to here a young object grows without weighing the waste.
  MAX_FAST_LENGTH = 32 * 1024 * 1024,
  MAX_DENSE_INDEX = (1 << 29) - 1, // Elements that held a higher index stay sparse.
  MIN_GROWTH = 16,
  EMPTY_ARRAY_CAPACITY = 4,
  WORDS_PER_ENTRY = 3,
  SPARSE_WHEN_SMALLER_BY = 3,
  DENSE_WHEN_LARGER_BY = 2,
};

static uint64_t grown_capacity(uint64_t needed) { return needed + needed / 2 + MIN_GROWTH; }

static uint64_t hash_table_words(uint32_t used) {
  uint64_t entries = 4;
  while (entries < (uint64_t)used + used / 2) entries *= 2;
  return entries * WORDS_PER_ENTRY;
}

bool backing_is_wasteful(uint32_t used, uint64_t capacity) {
  return SPARSE_WHEN_SMALLER_BY * hash_table_words(used) <= capacity;
}

static Backing make_sparse(Backing backing) {
  backing.kind = DICTIONARY_ELEMENTS;
  backing.capacity = 0;
  return backing;
}

static Backing make_room(Backing backing, uint32_t index) {
  if (index < backing.capacity) return backing;
  if (index - backing.capacity >= MAX_GAP) return make_sparse(backing);
  uint64_t capacity = grown_capacity((uint64_t)index + 1);
  bool is_wasteful = backing_is_wasteful(backing.used, capacity);
  if (capacity > UINT32_MAX || (capacity > MAX_UNCHECKED_CAPACITY && is_wasteful))
    return make_sparse(backing);
  backing.capacity = (uint32_t)capacity;
  return backing;
}

static Backing make_dense_if_full(Backing backing, uint32_t index) {
  uint64_t capacity = index < backing.length ? backing.length : (uint64_t)index + 1;
  if (backing.stays_sparse || capacity > MAX_DENSE_INDEX ||
      DENSE_WHEN_LARGER_BY * hash_table_words(backing.used) < capacity) {
    return backing;
  }
  backing.kind = backing.is_array ? HOLEY_SMI_ELEMENTS : HOLEY_ELEMENTS;
  backing.capacity = (uint32_t)capacity;
  return backing;
}

Backing backing_store(Backing backing, uint32_t index, Representation value, bool is_new) {
  if (is_new) {
    if (backing.kind == DICTIONARY_ELEMENTS) {
      backing = make_dense_if_full(backing, index);
    } else if (elements_is_fast(backing.kind)) {
      backing = make_room(backing, index);
    }
    if (index > backing.length) backing.kind = elements_with_holes(backing.kind);
    if (index >= backing.length) backing.length = index + 1;
    backing.used++;
  }
  backing.kind = elements_with_value(backing.kind, value);
  return backing;
}

uint32_t backing_capacity_after_pushes(uint32_t capacity, uint32_t length) {
  uint64_t grown = capacity;
  while (grown < length) grown = grown_capacity(grown + 1);
  return grown > UINT32_MAX ? length : (uint32_t)grown;
}

static uint32_t capacity_for_length(Backing backing, uint32_t length) {
  if (length == 0) return 0;
  if (length > backing.capacity) {
    uint64_t grown = grown_capacity(backing.capacity);
    return grown > length ? (uint32_t)grown : length;
  }
  if (2 * length + MIN_GROWTH > backing.capacity) return backing.capacity;
  // Shrinking by one looks like `pop`, and leaves room for a `push`.
  return length + 1 == backing.length ? (backing.capacity + length) / 2 : length;
}

Backing backing_set_length(Backing backing, uint32_t length) {
  bool is_locked = !elements_is_fast(backing.kind) && backing.kind < DICTIONARY_ELEMENTS;
  if (is_locked ? length != backing.length : length > MAX_FAST_LENGTH) backing = make_sparse(backing);
  if (elements_is_fast(backing.kind)) {
    if (length > backing.length) backing.kind = elements_with_holes(backing.kind);
    backing.capacity = capacity_for_length(backing, length);
  }
  backing.length = length;
  if (backing.used > length) backing.used = length;
  return backing;
}

Backing backing_presized(uint32_t length) {
  Backing backing = {.kind = HOLEY_SMI_ELEMENTS,
                     .is_array = true,
                     .length = length,
                     .capacity = length ? length : EMPTY_ARRAY_CAPACITY};
  return length > MAX_FAST_LENGTH ? make_sparse(backing) : backing;
}
