#include "observations/anchors.h"

#include "base/hash.h"
#include "base/table.h"

// Short enough to read past in a saved run. A wrong match costs one misplaced share.
enum { LINE_HASH_MASK = 0xFFFFFF, FUNCTION_HASH_MASK = 0xFFFF };
// A minified line is hashed by its start and its length.
enum { MAX_HASHED_LINE = 1000 };

static bool is_blank(char byte) { return (uint8_t)byte <= ' '; }

static Span trimmed_line(const LineIndex *lines, uint32_t line) {
  Span span = line_index_line(lines, line);
  while (span.start < span.end && is_blank(lines->text.bytes[span.start])) span.start++;
  while (span.start < span.end && is_blank(lines->text.bytes[span.end - 1])) span.end--;
  return span;
}

static uint32_t line_hash(const LineIndex *lines, uint32_t line) {
  Span span = trimmed_line(lines, line);
  uint32_t length = span.end - span.start;
  uint64_t hash =
      hash_bytes(lines->text.bytes + span.start, length < MAX_HASHED_LINE ? length : MAX_HASHED_LINE);
  return hash_mix(hash, length) & LINE_HASH_MASK;
}

Anchor anchor_at(const LineIndex *lines, uint32_t file, uint32_t offset) {
  uint32_t line = line_index_position(lines, offset).line, start = trimmed_line(lines, line).start;
  return (Anchor){file, line, offset > start ? offset - start : 0, line_hash(lines, line)};
}

uint32_t function_hash(Text source, Span span) {
  uint64_t hash = 0;
  for (uint32_t at = span.start; at < span.end && at < source.length; at++) {
    if (!is_blank(source.bytes[at])) hash = hash * 131 + (uint8_t)source.bytes[at];
  }
  return hash_mix(hash, 0) & FUNCTION_HASH_MASK;
}

// The lines of a file, chained by hash.
typedef struct {
  Table first;
  uint32_t *next;
} Chains;

static uint32_t distance(int64_t left, int64_t right) { return (uint32_t)llabs(left - right); }

static uint32_t nearest_line(const Chains *chains, uint32_t hash, int64_t expected) {
  uint32_t best = table_get(&chains->first, hash);
  for (uint32_t line = best; line != NONE; line = chains->next[line]) {
    if (distance(line, expected) < distance(best, expected)) best = line;
  }
  return best;
}

typedef struct {
  uint32_t was, is;
} Move;

typedef Vec(Move) Moves;

// Of equal lines, the right one has moved as far as the nearest line that has no double.
static int64_t expected_line(const Moves *moves, uint32_t line) {
  const Move *nearest = NULL;
  for (uint32_t i = 0; i < moves->count; i++) {
    if (!nearest || distance(moves->items[i].was, line) < distance(nearest->was, line))
      nearest = &moves->items[i];
  }
  return nearest ? (int64_t)line + nearest->is - nearest->was : line;
}

static bool is_unmoved(const Observations *observations, uint32_t file, const uint32_t *hashes,
                       uint32_t line_count) {
  for (uint32_t i = 0; i < observations->anchors.count; i++) {
    const Anchor *anchor = &observations->anchors.items[i];
    if (anchor->file == file && (anchor->line > line_count || hashes[anchor->line] != anchor->hash))
      return false;
  }
  return true;
}

void anchors_find(const Observations *observations, uint32_t file, const LineIndex *lines,
                  uint32_t *offsets) {
  Arena scratch = {0};
  uint32_t count = lines->starts.count, *hashes = ARENA_ARRAY(&scratch, uint32_t, count + 1);
  Chains chains = {.next = ARENA_ARRAY(&scratch, uint32_t, count + 1)};
  for (uint32_t line = count; line > 0; line--) {
    hashes[line] = line_hash(lines, line);
    uint32_t *first = table_slot(&scratch, &chains.first, hashes[line]);
    chains.next[line] = *first;
    *first = line;
  }
  const Anchor *anchors = observations->anchors.items;
  bool has_moved = !is_unmoved(observations, file, hashes, count);
  Moves moves = {0};
  for (uint32_t i = 0; has_moved && i < observations->anchors.count; i++) {
    uint32_t line = anchors[i].file == file ? table_get(&chains.first, anchors[i].hash) : NONE;
    if (line != NONE && chains.next[line] == NONE) vec_push(&scratch, &moves, (Move){anchors[i].line, line});
  }
  for (uint32_t i = 0; i < observations->anchors.count; i++) {
    if (anchors[i].file != file) continue;
    uint32_t line = nearest_line(&chains, anchors[i].hash, expected_line(&moves, anchors[i].line));
    Span span = line == NONE ? (Span){0} : trimmed_line(lines, line);
    offsets[i] = line != NONE && anchors[i].indented <= span.end - span.start
                     ? span.start + anchors[i].indented
                     : NONE;
  }
  arena_free(&scratch);
}
