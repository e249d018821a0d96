#include "engine/cache/store.h"

#include "engine/engine.h"

// Enough for runs that take turns between branches, or between the parts of a large project.
enum { MAX_IDLE_BYTES = 16 << 20 };

static const char signature[] = "shapelint cache, format 1\n";

// In an export, the bytes follow.
typedef struct {
  Digest key, checksum;
  uint64_t size;
} RecordHead;

static Record *find(const Store *store, Digest key) {
  uint32_t position = table_get(&store->positions, key.low);
  Record *record = position == NONE ? NULL : &store->records.items[position];
  return record && digest_equal(record->key, key) ? record : NULL;
}

static void add(Store *store, Record record) {
  record.bytes.bytes = arena_copy(&store->arena, record.bytes.bytes, record.bytes.length);
  table_set(&store->arena, &store->positions, record.key.low, store->records.count);
  vec_push(&store->arena, &store->records, record);
}

Text store_find(const Store *store, Digest key) {
  const Record *record = find(store, key);
  return record ? record->bytes : (Text){0};
}

void store_keep(Store *store, Digest key, Text bytes) {
  Record *record = find(store, key);
  if (record) {
    record->last_run = store->run;
    return;
  }
  add(store, (Record){key, bytes, store->run});
  store->is_dirty = true;
}

typedef Vec(const Record *) Records;

// An export has this order, so it also tells the age of the records that were imported.
static int latest_first(const void *left, const void *right) {
  const Record *a = *(const Record *const *)left, *b = *(const Record *const *)right;
  return a->last_run != b->last_run ? COMPARE(b->last_run, a->last_run) : COMPARE(a, b);
}

static Records by_age(const Store *store, Arena *arena) {
  Records sorted = {0};
  for (uint32_t i = 0; i < store->records.count; i++) vec_push(arena, &sorted, &store->records.items[i]);
  vec_sort(&sorted, latest_first);
  return sorted;
}

static uint64_t idle_size(const Store *store, const Record *record) {
  return record->last_run == store->run ? 0 : sizeof(RecordHead) + record->bytes.length;
}

void store_trim(Store *store) {
  uint64_t idle = 0;
  for (uint32_t i = 0; i < store->records.count; i++) idle += idle_size(store, &store->records.items[i]);
  if (idle <= MAX_IDLE_BYTES) return;
  Store trimmed = {.run = store->run, .is_dirty = store->is_dirty};
  Records sorted = by_age(store, &store->arena);
  idle = 0;
  // Down to half, so that the next run need not trim again.
  for (uint32_t i = 0; i < sorted.count; i++) {
    idle += idle_size(store, sorted.items[i]);
    if (idle <= MAX_IDLE_BYTES / 2) add(&trimmed, *sorted.items[i]);
  }
  arena_free(&store->arena);
  *store = trimmed;
}

static Digest checksum_of(Digest key, Text bytes) {
  digest_add_bytes(&key, bytes.bytes, bytes.length);
  return key;
}

Text store_export(Store *store, Arena *arena) {
  Buffer exported = {.arena = arena};
  buffer_add_string(&exported, signature);
  Records sorted = by_age(store, arena);
  for (uint32_t i = 0; i < sorted.count; i++) {
    const Record *record = sorted.items[i];
    if ((uint64_t)exported.count + sizeof(RecordHead) + record->bytes.length > MAX_EXPORT_BYTES) continue;
    RecordHead head = {record->key, checksum_of(record->key, record->bytes), record->bytes.length};
    buffer_add(&exported, (const char *)&head, sizeof head);
    buffer_add(&exported, record->bytes.bytes, record->bytes.length);
  }
  store->is_dirty = false;
  return (Text){exported.items, exported.count};
}

void store_import(Store *store, Text exported) {
  size_t offset = strlen(signature);
  if (exported.length < offset || memcmp(exported.bytes, signature, offset) != 0) return;
  for (RecordHead head; exported.length - offset >= sizeof head; offset += head.size) {
    memcpy(&head, exported.bytes + offset, sizeof head);
    offset += sizeof head;
    if (head.size > exported.length - offset) return;
    Text bytes = {exported.bytes + offset, (uint32_t)head.size};
    if (!digest_equal(head.checksum, checksum_of(head.key, bytes))) return;
    if (!find(store, head.key)) add(store, (Record){head.key, bytes, 0});
  }
}
