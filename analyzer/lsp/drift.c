#include "lsp/drift.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/table.h"

// Splitting near the middle halves the texts, so only contrived ones go deeper.
enum { MAX_DEPTH = 48, SEVERAL = NONE - 1 };

typedef struct {
  Arena *arena;
  Arena scratch;
  Text from, to;
  Drift drift;
} Comparison;

static void keep(Comparison *comparison, CommonRange stretch) {
  if (comparison->drift.count) {
    CommonRange *last = vec_last(&comparison->drift);
    if (last->from + last->length == stretch.from && last->to + last->length == stretch.to) {
      last->length += stretch.length;
      return;
    }
  }
  if (stretch.length) vec_push(comparison->arena, &comparison->drift, stretch);
}

// The next line of `*rest` without the spaces around it, which is empty at the end.
static Span take_line(Text text, Span *rest) {
  while (rest->start < rest->end && isspace((uint8_t)text.bytes[rest->start])) rest->start++;
  Span line = {rest->start, rest->start};
  while (line.end < rest->end && text.bytes[line.end] != '\n') line.end++;
  rest->start = line.end;
  while (line.end > line.start && isspace((uint8_t)text.bytes[line.end - 1])) line.end--;
  return line;
}

static uint64_t hash_line(Text text, Span line) {
  return hash_bytes(text.bytes + line.start, line.end - line.start);
}

// From each line's hash to its start, or to SEVERAL.
static Table index_lines(Arena *arena, Text text, Span rest) {
  Table starts = {0};
  for (Span line; line = take_line(text, &rest), line.end > line.start;) {
    uint32_t *start = table_slot(arena, &starts, hash_line(text, line));
    *start = *start == NONE ? line.start : SEVERAL;
  }
  return starts;
}

static uint32_t distance(uint32_t left, uint32_t right) { return left > right ? left - right : right - left; }

// Of the lines that each side has just once, the nearest to the middle of both.
static CommonRange find_anchor(Comparison *comparison, Span from, Span to) {
  arena_reset(&comparison->scratch);
  Table in_from = index_lines(&comparison->scratch, comparison->from, from);
  Table in_to = index_lines(&comparison->scratch, comparison->to, to);
  uint32_t from_middle = from.start + (from.end - from.start) / 2,
           to_middle = to.start + (to.end - to.start) / 2;
  CommonRange best = {0};
  uint32_t least = NONE;
  for (Span line; line = take_line(comparison->from, &from), line.end > line.start;) {
    uint64_t hash = hash_line(comparison->from, line);
    uint32_t match = table_get(&in_to, hash);
    if (match >= SEVERAL || table_get(&in_from, hash) == SEVERAL) continue;
    uint32_t away = distance(line.start, from_middle) + distance(match, to_middle);
    if (away < least) best = (CommonRange){line.start, match, line.end - line.start};
    if (away < least) least = away;
  }
  return best;
}

static bool starts_line(Text text, uint32_t offset) { return offset == 0 || text.bytes[offset - 1] == '\n'; }

// What the sides start with. With `by_lines`, only up to the start of a line.
static uint32_t shared_head(const Comparison *comparison, Span from, Span to, bool by_lines) {
  uint32_t length = 0;
  while (from.start + length < from.end && to.start + length < to.end &&
         comparison->from.bytes[from.start + length] == comparison->to.bytes[to.start + length])
    length++;
  while (by_lines && length && !starts_line(comparison->from, from.start + length)) length--;
  return length;
}

static uint32_t shared_tail(const Comparison *comparison, Span from, Span to, bool by_lines) {
  uint32_t length = 0;
  while (from.end - length > from.start && to.end - length > to.start &&
         comparison->from.bytes[from.end - length - 1] == comparison->to.bytes[to.end - length - 1])
    length++;
  while (by_lines && length &&
         !(starts_line(comparison->from, from.end - length) && starts_line(comparison->to, to.end - length)))
    length--;
  return length;
}

// Keeps what the sides start with, and narrows them to where they differ. Gives what they end with.
static CommonRange trim(Comparison *comparison, Span *from, Span *to, bool by_lines) {
  uint32_t head = shared_head(comparison, *from, *to, by_lines);
  keep(comparison, (CommonRange){from->start, to->start, head});
  from->start += head;
  to->start += head;
  uint32_t tail = shared_tail(comparison, *from, *to, by_lines);
  from->end -= tail;
  to->end -= tail;
  return (CommonRange){from->end, to->end, tail};
}

// Whole lines come first, or a new line that starts like its neighbour would pass for a part of it.
static void compare(Comparison *comparison, Span from, Span to, uint32_t depth) {
  CommonRange last_lines = trim(comparison, &from, &to, true), anchor = {0};
  if (depth < MAX_DEPTH && from.end > from.start && to.end > to.start)
    anchor = find_anchor(comparison, from, to);
  if (anchor.length) {
    compare(comparison, (Span){from.start, anchor.from}, (Span){to.start, anchor.to}, depth + 1);
    keep(comparison, anchor);
    compare(comparison, (Span){anchor.from + anchor.length, from.end},
            (Span){anchor.to + anchor.length, to.end}, depth + 1);
  } else {
    keep(comparison, trim(comparison, &from, &to, false));
  }
  keep(comparison, last_lines);
}

Drift drift_between(Arena *arena, Text from, Text to) {
  Comparison comparison = {.arena = arena, .from = from, .to = to};
  if (text_equal(from, to)) {
    keep(&comparison, (CommonRange){0, 0, from.length});
  } else {
    compare(&comparison, (Span){0, from.length}, (Span){0, to.length}, 0);
  }
  arena_free(&comparison.scratch);
  return comparison.drift;
}

Drift drift_reverse(Arena *arena, const Drift *drift) {
  Drift reversed = {0};
  for (uint32_t i = 0; i < drift->count; i++) {
    CommonRange stretch = drift->items[i];
    vec_push(arena, &reversed, (CommonRange){stretch.to, stretch.from, stretch.length});
  }
  return reversed;
}

// The index of the first common range that ends after `offset`.
static uint32_t stretch_after(const Drift *drift, uint32_t offset) {
  uint32_t low = 0, high = drift->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (drift->items[middle].from + drift->items[middle].length <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static uint32_t carry_within(CommonRange stretch, uint32_t offset) {
  if (offset < stretch.from) return stretch.to;
  return stretch.to + (offset - stretch.from < stretch.length ? offset - stretch.from : stretch.length);
}

bool drift_carry(const Drift *drift, Span span, Span *carried) {
  uint32_t end = span.end > span.start ? span.end : span.start + 1;
  uint32_t first = stretch_after(drift, span.start), last = first;
  if (first == drift->count || drift->items[first].from >= end) return false;
  while (last + 1 < drift->count && drift->items[last + 1].from < end) last++;
  *carried =
      (Span){carry_within(drift->items[first], span.start), carry_within(drift->items[last], span.end)};
  return true;
}

bool drift_carry_whole(const Drift *drift, Span span, Span *carried) {
  if (!drift_carry(drift, span, carried)) return false;
  CommonRange stretch = drift->items[stretch_after(drift, span.start)];
  return stretch.from <= span.start && span.end <= stretch.from + stretch.length;
}
