#include "report/formats/line_hash.h"

#include <inttypes.h>

#include "base/table.h"

// Fixed by GitHub's algorithm.
enum { WINDOW = 100, MULTIPLIER = 37, END_OF_TEXT = 0xFFFF };

typedef Vec(uint16_t) Units;

// The text as UTF-16 without spaces and tabs, and with LF for each line end.
static Units hashed_units(Arena *arena, Text text) {
  Units units = {0};
  vec_reserve(arena, &units, text.length + 1);
  for (uint32_t offset = 0, previous = 0; offset < text.length;) {
    uint32_t code_point = utf8_next(text, &offset);
    bool is_dropped = code_point == ' ' || code_point == '\t' || (code_point == '\n' && previous == '\r');
    previous = code_point;
    if (is_dropped) continue;
    if (code_point > 0xFFFF) {
      vec_push(arena, &units, (uint16_t)(0xD7C0 + (code_point >> 10)));
      code_point = 0xDC00 + (code_point & 0x3FF);
    }
    vec_push(arena, &units, (uint16_t)(code_point == '\r' ? '\n' : code_point));
  }
  vec_push(arena, &units, END_OF_TEXT);
  return units;
}

const LineHash *line_hashes(Arena *arena, Text text) {
  Units units = hashed_units(arena, text);
  Vec(LineHash) hashes = {0};
  Table occurrences = {0};
  for (uint32_t start = 0; start < units.count; start++) {
    if (start > 0 && units.items[start - 1] != '\n') continue;
    uint64_t hash = 0;
    for (uint32_t i = start; i < start + WINDOW; i++)
      hash = hash * MULTIPLIER + (i < units.count ? units.items[i] : 0);
    uint32_t *seen = table_slot(arena, &occurrences, hash);
    *seen = *seen == NONE ? 1 : *seen + 1;
    vec_push(arena, &hashes, (LineHash){hash, *seen});
  }
  return hashes.items;
}

const char *line_hash_text(Arena *arena, LineHash hash) {
  return arena_format(arena, "%" PRIx64 ":%u", hash.hash, hash.occurrence);
}
