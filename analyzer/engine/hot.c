#include "engine/hot.h"

// Enough for a stack of decorators, without attaching a comment to distant code.
enum { MAX_LEADING_LINES = 16 };

static int outermost_first(const void *left, const void *right) {
  const Span *a = left, *b = right;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

HotCandidates hot_candidates(Arena *arena, const IrModule *ir) {
  HotCandidates candidates = {0};
  for (uint32_t i = 0; i < ir->functions.count; i++) {
    const IrFunction *function = &ir->functions.items[i];
    if (function->parent != NONE) vec_push(arena, &candidates, function->span);
    for (uint32_t j = 0; j < function->code.count; j++) {
      if (function->code.items[j].op == OP_LOOP_HEAD) vec_push(arena, &candidates, function->spans.items[j]);
    }
  }
  vec_sort(&candidates, outermost_first);
  return candidates;
}

// A declaration may go on past its first line before the function starts: after a decorator, a label, `=` or
// `(`.
static bool leads_on(const LineIndex *lines, uint32_t line) {
  Span span = line_index_line(lines, line);
  const char *bytes = lines->text.bytes;
  while (span.start < span.end && (uint8_t)bytes[span.start] <= ' ') span.start++;
  while (span.start < span.end && (uint8_t)bytes[span.end - 1] <= ' ') span.end--;
  if (span.start == span.end || line == lines->starts.count) return false;
  return bytes[span.start] == '@' || strchr("=(:", bytes[span.end - 1]);
}

static uint32_t first_from(const HotCandidates *candidates, uint32_t offset) {
  uint32_t low = 0, high = candidates->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (candidates->items[middle].start < offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Span hot_subject(const HotCandidates *candidates, const LineIndex *lines, uint32_t line) {
  uint32_t first = first_from(candidates, line_index_line(lines, line).start);
  for (int i = 0; i < MAX_LEADING_LINES && leads_on(lines, line); i++) line++;
  bool is_found =
      first < candidates->count && candidates->items[first].start < line_index_line(lines, line).end;
  return is_found ? candidates->items[first] : (Span){0, 0};
}
