// A patience diff: lines that occur once on each side anchor it, and the stretches between are compared
// again.
#include "report/compare/hunks.h"

#include "base/names.h"
#include "base/table.h"

// Deeper stretches count as changed throughout.
enum { MAX_DEPTH = 32 };

typedef struct {
  uint32_t id; // Equal for equal lines.
  Span span;
  bool has_directive;
} Line;

typedef Vec(Line) Lines;

typedef struct {
  const Line *start, *end;
} Stretch;

typedef struct {
  Arena *arena;
  Hunks hunks;
} Diff;

static bool is_spacing(char byte) { return byte == ' ' || byte == '\t'; }

// Whether the line holds nothing but comment. `*in_block` says whether one is open.
static bool is_comment(Text line, bool *in_block) {
  bool opens = line.length >= 2 && line.bytes[0] == '/';
  if (!*in_block && !(opens && line.bytes[1] == '*')) return opens && line.bytes[1] == '/';
  uint32_t end = text_find(line, text_of("*/"));
  *in_block = end == NONE;
  return end == NONE || end + 2 == line.length;
}

// It ends with an empty line at the end of the text.
static Lines lines_of(Arena *arena, Names *names, const LineIndex *index) {
  Lines lines = {0};
  bool in_block = false;
  for (uint32_t number = 1; number <= index->starts.count; number++) {
    Span span = line_index_line(index, number);
    while (span.start < span.end && is_spacing(index->text.bytes[span.start])) span.start++;
    while (span.start < span.end && is_spacing(index->text.bytes[span.end - 1])) span.end--;
    Text text = span_text(index->text, span);
    bool has_directive = text_find(text, text_of("shapelint-")) != NONE;
    if (text.length == 0 || (is_comment(text, &in_block) && !has_directive)) continue;
    vec_push(arena, &lines, (Line){names_intern(arena, names, text), span, has_directive});
  }
  vec_push(arena, &lines, (Line){.id = NONE, .span = {index->text.length, index->text.length}});
  return lines;
}

static bool has_directive(Stretch stretch) {
  for (const Line *line = stretch.start; line < stretch.end; line++)
    if (line->has_directive) return true;
  return false;
}

static void add_hunk(Diff *diff, Stretch old, Stretch current) {
  uint32_t start = current.start->span.start;
  Span span = {start, current.start < current.end ? current.end[-1].span.end : start};
  vec_push(diff->arena, &diff->hunks, (Hunk){span, has_directive(old) || has_directive(current)});
}

// From each line's id to its position, or to REPEATED.
static const uint32_t REPEATED = NONE - 1;

static Table positions_in(Arena *arena, Stretch stretch) {
  Table positions = {0};
  for (const Line *line = stretch.start; line < stretch.end; line++) {
    uint32_t *position = table_slot(arena, &positions, line->id);
    *position = *position == NONE ? (uint32_t)(line - stretch.start) : REPEATED;
  }
  return positions;
}

typedef struct {
  uint32_t old, current;
  uint32_t before; // The anchor that it follows, or NONE.
} Anchor;

typedef Vec(Anchor) Anchors;

// The longest chain of unique lines that have the same order on both sides, from the last to the first.
static Anchors find_anchors(Arena *arena, Stretch old, Stretch current) {
  Arena scratch = {0};
  Table in_old = positions_in(&scratch, old), in_current = positions_in(&scratch, current);
  Anchors all = {0}, chain = {0};
  IdVec tails = {0}; // For each length, the chain that ends earliest.
  for (const Line *line = current.start; line < current.end; line++) {
    Anchor anchor = {table_get(&in_old, line->id), table_get(&in_current, line->id), NONE};
    if (anchor.old >= REPEATED || anchor.current == REPEATED) continue;
    uint32_t low = 0;
    for (uint32_t high = tails.count; low < high;) {
      uint32_t middle = low + (high - low) / 2;
      if (all.items[tails.items[middle]].old < anchor.old) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low > 0) anchor.before = tails.items[low - 1];
    if (low == tails.count) vec_push(&scratch, &tails, NONE);
    tails.items[low] = all.count;
    vec_push(&scratch, &all, anchor);
  }
  for (uint32_t id = tails.count ? *vec_last(&tails) : NONE; id != NONE; id = all.items[id].before)
    vec_push(arena, &chain, all.items[id]);
  arena_free(&scratch);
  return chain;
}

static void compare(Diff *diff, Stretch old, Stretch current, uint32_t depth) {
  while (old.start < old.end && current.start < current.end && old.start->id == current.start->id) {
    old.start++;
    current.start++;
  }
  while (old.start < old.end && current.start < current.end && old.end[-1].id == current.end[-1].id) {
    old.end--;
    current.end--;
  }
  if (old.start == old.end && current.start == current.end) return;
  Anchors anchors = depth < MAX_DEPTH ? find_anchors(diff->arena, old, current) : (Anchors){0};
  if (anchors.count == 0) {
    add_hunk(diff, old, current);
    return;
  }
  const Line *old_from = old.start, *from = current.start;
  for (uint32_t i = anchors.count; i-- > 0;) {
    const Line *old_anchor = old.start + anchors.items[i].old,
               *anchor = current.start + anchors.items[i].current;
    compare(diff, (Stretch){old_from, old_anchor}, (Stretch){from, anchor}, depth + 1);
    old_from = old_anchor + 1;
    from = anchor + 1;
  }
  compare(diff, (Stretch){old_from, old.end}, (Stretch){from, current.end}, depth + 1);
}

Hunks hunks_between(Arena *arena, const LineIndex *old, const LineIndex *current) {
  Diff diff = {.arena = arena};
  Names names = {0};
  Lines before = lines_of(arena, &names, old), after = lines_of(arena, &names, current);
  compare(&diff, (Stretch){before.items, vec_last(&before)}, (Stretch){after.items, vec_last(&after)}, 0);
  return diff.hunks;
}
