#include "project/files/git_index.h"

#include "project/limits.h"

enum { SHA1_SIZE = 20, SHA256_SIZE = 32, STAT_SIZE = 40, EXTENDED_FLAG = 0x4000, LENGTH_MASK = 0xFFF };

typedef struct {
  Text rest;
  bool has_failed;
} Reader;

static Text take(Reader *reader, uint32_t size) {
  reader->has_failed |= size > reader->rest.length;
  Text taken = {reader->rest.bytes, reader->has_failed ? 0 : size};
  reader->rest = (Text){taken.bytes + taken.length, reader->rest.length - taken.length};
  return taken;
}

// Big-endian; 0 past the end.
static uint64_t take_number(Reader *reader, uint32_t size) {
  Text bytes = take(reader, size);
  uint64_t number = 0;
  for (uint32_t i = 0; i < bytes.length; i++) number = number << 8 | (uint8_t)bytes.bytes[i];
  return number;
}

static uint64_t take_varint(Reader *reader) {
  uint64_t byte = take_number(reader, 1), number = byte & 0x7F;
  while (byte & 0x80) {
    byte = take_number(reader, 1);
    number = (number + 1) << 7 | (byte & 0x7F);
  }
  return number;
}

// `path` holds the previous entry's, of which version 4 keeps a prefix.
static void read_entry(Reader *reader, uint64_t version, uint32_t hash_size, Buffer *path) {
  uint32_t before = reader->rest.length;
  take(reader, STAT_SIZE + hash_size);
  uint64_t flags = take_number(reader, 2);
  if (flags & EXTENDED_FLAG) take(reader, 2);
  uint64_t dropped = version == 4 ? take_varint(reader) : path->count;
  const char *end = memchr(reader->rest.bytes, '\0', reader->rest.length);
  reader->has_failed |= !end || dropped > path->count;
  if (reader->has_failed) return;
  path->count -= (uint32_t)dropped;
  Text suffix = take(reader, (uint32_t)(end - reader->rest.bytes));
  buffer_add(path, suffix.bytes, suffix.length);
  take(reader, version == 4 ? 1 : 8 - (before - reader->rest.length) % 8);
  reader->has_failed |= (flags & LENGTH_MASK) != (path->count < LENGTH_MASK ? path->count : LENGTH_MASK) ||
                        path->count > MAX_PATH_LENGTH;
}

static void read_link(Arena *arena, Reader *link, uint32_t hash_size, GitIndex *index) {
  Buffer name = {.arena = arena};
  buffer_add_string(&name, "sharedindex.");
  for (uint32_t i = 0; i < hash_size; i++) buffer_format(&name, "%02x", (unsigned)take_number(link, 1));
  index->shared_name = buffer_string(&name);
  index->deleted = link->rest;
}

static bool parse(Arena *arena, Text bytes, uint32_t hash_size, GitIndex *index) {
  *index = (GitIndex){0};
  Reader reader = {.rest = bytes};
  if (!text_is(take(&reader, 4), "DIRC")) return false;
  uint64_t version = take_number(&reader, 4), count = take_number(&reader, 4);
  if (version < 2 || version > 4) return false;
  Buffer path = {.arena = arena};
  for (uint64_t i = 0; i < count; i++) {
    read_entry(&reader, version, hash_size, &path);
    if (reader.has_failed) return false;
    vec_push(arena, &index->paths, arena_string(arena, buffer_string(&path)));
  }
  while (reader.rest.length > hash_size && !reader.has_failed) {
    Text signature = take(&reader, 4);
    Reader extension = {.rest = take(&reader, (uint32_t)take_number(&reader, 4))};
    if (text_is(signature, "link")) read_link(arena, &extension, hash_size, index);
  }
  return !reader.has_failed && reader.rest.length == hash_size;
}

// The file does not name its hash function, but only one size makes its lengths add up.
bool git_index_parse(Arena *arena, Text bytes, GitIndex *index) {
  return parse(arena, bytes, SHA1_SIZE, index) || parse(arena, bytes, SHA256_SIZE, index);
}

// An EWAH bitmap: each marker word gives a run of equal words, and the number of literal words that follow.
static bool *read_bitmap(Arena *arena, Text bytes, uint32_t count) {
  bool *bits = ARENA_ARRAY(arena, bool, count);
  Reader reader = {.rest = bytes};
  take(&reader, 4);
  uint64_t words = take_number(&reader, 4), literals = 0;
  for (uint32_t at = 0; words > 0 && at < count && !reader.has_failed; words--) {
    uint64_t word = take_number(&reader, 8);
    if (literals > 0) {
      literals--;
      for (uint32_t i = 0; i < 64 && at < count; i++) bits[at++] = word >> i & 1;
    } else {
      literals = word >> 33;
      for (uint64_t run = (word >> 1 & UINT32_MAX) * 64; run > 0 && at < count; run--) bits[at++] = word & 1;
    }
  }
  return bits;
}

void git_index_add_shared(Arena *arena, GitIndex *index, const GitIndex *shared) {
  const bool *is_deleted = read_bitmap(arena, index->deleted, shared->paths.count);
  for (uint32_t i = 0; i < shared->paths.count; i++) {
    if (!is_deleted[i]) vec_push(arena, &index->paths, shared->paths.items[i]);
  }
}
