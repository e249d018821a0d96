#include "run/heap/bytes.h"

#include "base/hash.h"

enum { PAGE_BYTES = 1024 };

// The last page of a store is only as long as it must be.
struct BytePage {
  uint32_t epoch;
  uint64_t seed;    // Changes with each write of something unknown.
  uint8_t *unknown; // A flag for each byte; NULL while all are known.
  uint8_t bytes[];
};

static uint32_t least(uint32_t left, uint32_t right) { return left < right ? left : right; }

Bytes bytes_new(Heap *heap, uint32_t length) {
  ByteStore *store = ARENA_NEW(heap->arena, ByteStore);
  *store = (ByteStore){.length = length, .epoch = heap->epoch, .owner.epoch = heap->epoch};
  store->pages = ARENA_ARRAY(heap->arena, BytePage *, least(length, MAX_KNOWN_BYTES) / PAGE_BYTES + 1);
  return (Bytes){store, 0, length};
}

Bytes bytes_new_unknown(Heap *heap, uint32_t length, uint64_t seed) {
  Bytes bytes = bytes_new(heap, length);
  bytes.store->is_unknown = true;
  bytes.store->seed = seed;
  return bytes;
}

// Takes from the start of `rest` what lies in one page. False at its end, or that of the known bytes.
static bool next_run(Bytes *rest, Bytes *run) {
  if (rest->length == 0 || rest->offset >= MAX_KNOWN_BYTES) return false;
  *run = bytes_part(*rest, 0, least(rest->length, PAGE_BYTES - rest->offset % PAGE_BYTES));
  *rest = bytes_part(*rest, run->length, rest->length - run->length);
  return true;
}

static BytePage **slot_of(Bytes run) { return &run.store->pages[run.offset / PAGE_BYTES]; }

static BytePage *writable_page(Heap *heap, Bytes run, bool needs_flags) {
  BytePage **slot = slot_of(run), *page = *slot;
  uint32_t size = least(PAGE_BYTES, run.store->length - run.offset / PAGE_BYTES * PAGE_BYTES);
  if (!page || page->epoch != heap->epoch) {
    const BytePage *old = page;
    if (run.store->epoch != heap->epoch) heap_save(heap, (void *)slot, sizeof(BytePage *));
    page = *slot = arena_alloc(heap->arena, sizeof(BytePage) + size);
    if (old) memcpy(page, old, sizeof(BytePage) + size);
    if (old && old->unknown) page->unknown = arena_copy(heap->arena, old->unknown, size);
    if (!old && run.store->is_unknown) page->unknown = memset(arena_reserve(heap->arena, size), 1, size);
    page->epoch = heap->epoch;
  }
  if (needs_flags && !page->unknown) page->unknown = arena_alloc(heap->arena, size);
  return page;
}

// `flags` may be NULL; else it is told which bytes are unknown.
static bool read_marked(Bytes from, uint8_t *to, uint8_t *flags) {
  bool is_known = true;
  uint32_t done = 0;
  for (Bytes run; next_run(&from, &run); done += run.length) {
    const BytePage *page = *slot_of(run);
    uint32_t at = run.offset % PAGE_BYTES;
    if (page) {
      memcpy(to + done, page->bytes + at, run.length);
      if (page->unknown && memchr(page->unknown + at, 1, run.length)) is_known = false;
      if (page->unknown && flags) memcpy(flags + done, page->unknown + at, run.length);
    } else {
      memset(to + done, 0, run.length);
      is_known &= !run.store->is_unknown;
      if (flags) memset(flags + done, run.store->is_unknown, run.length);
    }
  }
  if (flags) memset(flags + done, 1, from.length);
  return is_known && from.length == 0;
}

bool bytes_read(Bytes from, void *to) { return read_marked(from, to, NULL); }

void bytes_write(Heap *heap, Bytes to, const void *from) {
  const uint8_t *next = from;
  for (Bytes run; next_run(&to, &run); next += run.length) {
    BytePage *page = writable_page(heap, run, false);
    memcpy(page->bytes + run.offset % PAGE_BYTES, next, run.length);
    if (page->unknown) memset(page->unknown + run.offset % PAGE_BYTES, 0, run.length);
  }
}

void bytes_forget(Heap *heap, Bytes bytes, uint64_t seed) {
  for (Bytes run; next_run(&bytes, &run);) {
    BytePage *page = writable_page(heap, run, true);
    memset(page->unknown + run.offset % PAGE_BYTES, 1, run.length);
    page->seed = hash_mix(page->seed, seed);
  }
}

static void copy_page(Heap *heap, Bytes to, Bytes from) {
  uint8_t bytes[PAGE_BYTES], flags[PAGE_BYTES];
  memset(flags, 0, from.length);
  uint64_t seed = bytes_seed(from);
  if (from.offset >= MAX_KNOWN_BYTES - PAGE_BYTES) memset(bytes, 0, from.length);
  bool is_known = read_marked(from, bytes, flags);
  bytes_write(heap, to, bytes);
  for (uint32_t i = 0; !is_known && i < from.length; i++)
    if (flags[i]) bytes_forget(heap, bytes_part(to, i, 1), seed);
}

void bytes_copy(Heap *heap, Bytes to, Bytes from) {
  uint32_t length = least(least(to.length, from.length), MAX_KNOWN_BYTES);
  bool is_backwards = to.store == from.store && to.offset > from.offset;
  for (uint32_t done = 0; done < length; done += PAGE_BYTES) {
    uint32_t size = least(PAGE_BYTES, length - done), at = is_backwards ? length - done - size : done;
    copy_page(heap, bytes_part(to, at, size), bytes_part(from, at, size));
  }
}

uint64_t bytes_seed(Bytes bytes) {
  const BytePage *page = bytes.length && bytes.offset < MAX_KNOWN_BYTES ? *slot_of(bytes) : NULL;
  return hash_mix(hash_mix(bytes.store->seed, page ? page->seed : 0), table_pair(bytes.offset, bytes.length));
}

// In the order of the elements kinds.
static const struct {
  uint8_t size;
  Types types;
  double low, high;
} formats[] = {{1, TYPE_SMI, INT8_MIN, INT8_MAX},     {1, TYPE_SMI, 0, UINT8_MAX},
               {1, TYPE_SMI, 0, UINT8_MAX},           {2, TYPE_SMI, INT16_MIN, INT16_MAX},
               {2, TYPE_SMI, 0, UINT16_MAX},          {4, TYPE_SMI, INT32_MIN, INT32_MAX},
               {4, TYPE_SMI, 0, UINT32_MAX},          {4, TYPE_NUMBER, -INFINITY, INFINITY},
               {8, TYPE_NUMBER, -INFINITY, INFINITY}, {8, TYPE_BIGINT, -INFINITY, INFINITY},
               {8, TYPE_BIGINT, -INFINITY, INFINITY}};

uint32_t element_size(ElementsKind kind) { return formats[kind - INT8_ELEMENTS].size; }

static double number_of_bits(uint64_t bits, ElementsKind kind) {
  switch (kind) {
    case INT8_ELEMENTS: return (int8_t)bits;
    case INT16_ELEMENTS: return (int16_t)bits;
    case INT32_ELEMENTS: return (int32_t)bits;
    case FLOAT32_ELEMENTS: {
      float number;
      memcpy(&number, &(uint32_t){(uint32_t)bits}, sizeof number);
      return number;
    }
    case FLOAT64_ELEMENTS: {
      double number;
      memcpy(&number, &bits, sizeof number);
      return number;
    }
    default: return (double)bits;
  }
}

static uint64_t bits_of_number(double number, ElementsKind kind) {
  if (kind == UINT8_CLAMPED_ELEMENTS) return (uint64_t)nearbyint(fmin(fmax(number, 0), UINT8_MAX));
  uint32_t narrow = (uint32_t)wrap_to_int32(number);
  if (kind == FLOAT32_ELEMENTS) memcpy(&narrow, &(float){(float)number}, sizeof narrow);
  uint64_t bits = narrow;
  if (kind == FLOAT64_ELEMENTS) memcpy(&bits, &number, sizeof bits);
  return bits;
}

static bool holds_bigints(ElementsKind kind) { return formats[kind - INT8_ELEMENTS].types == TYPE_BIGINT; }

Value bytes_load_known(Bytes at, ElementsKind kind, bool is_big_endian) {
  uint8_t bytes[sizeof(uint64_t)] = {0};
  if (holds_bigints(kind) || !bytes_read(at, bytes)) return HOLE;
  uint64_t bits = 0;
  for (uint32_t i = 0; i < at.length; i++) bits = bits << 8 | bytes[is_big_endian ? i : at.length - 1 - i];
  return number_value(number_of_bits(bits, kind));
}

Value bytes_load(Heap *heap, Bytes at, ElementsKind kind, bool is_big_endian) {
  Value value = bytes_load_known(at, kind, is_big_endian);
  if (!is_hole(value)) return value;
  value = unknown_new(heap, formats[kind - INT8_ELEMENTS].types, bytes_seed(at));
  as_unknown(value)->low = formats[kind - INT8_ELEMENTS].low;
  as_unknown(value)->high = formats[kind - INT8_ELEMENTS].high;
  return value;
}

static double primitive_number(Heap *heap, Value value) {
  if (is_number(value)) return as_number(value);
  if (is_string(value)) return string_to_number(heap, as_string(value));
  return is_boolean(value) || value_is(value, NULL_VALUE) ? (double)value_is(value, TRUE_VALUE) : NAN;
}

void bytes_store(Heap *heap, Bytes at, ElementsKind kind, bool is_big_endian, Value value) {
  if (is_unknown(value) || holds_bigints(kind)) {
    bytes_forget(heap, at, seed_of(heap, value));
    return;
  }
  uint64_t bits = bits_of_number(primitive_number(heap, value), kind);
  uint8_t bytes[sizeof bits];
  for (uint32_t i = 0; i < at.length; i++, bits >>= 8)
    bytes[is_big_endian ? at.length - 1 - i : i] = (uint8_t)bits;
  bytes_write(heap, at, bytes);
}
