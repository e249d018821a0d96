#include "project/suppression.h"

static bool names_rule(Text source, const Directive *directive, Text rule) {
  for (uint32_t i = 0; i < directive->arguments.count; i++) {
    if (text_equal(span_text(source, directive->arguments.items[i]), rule)) return true;
  }
  return false;
}

static Span whole_line(const LineIndex *lines, uint32_t line) {
  if (line > lines->starts.count) return (Span){0, 0};
  Span span = line_index_line(lines, line);
  return (Span){span.start, span.end + 1};
}

static Span covered_by(const LineIndex *lines, const Directive *directive) {
  Span comment = directive->comment;
  if (directive->kind == DIRECTIVE_DISABLE) return (Span){comment.start, NONE};
  if (directive->kind == DIRECTIVE_DISABLE_LINE)
    return whole_line(lines, line_index_position(lines, comment.start).line);
  // A line comment may have taken the CR of its CRLF.
  return whole_line(lines, line_index_position(lines, comment.end - 1).line + 1);
}

static void disable(Arena *arena, Suppressions *suppressions, const Directive *directive, Span covered) {
  Suppression suppression = {.covered = covered, .written = directive->comment};
  if (directive->arguments.count == 0) vec_push(arena, &suppressions->all, suppression);
  for (uint32_t i = 0; i < directive->arguments.count; i++) {
    suppression.rule = span_text(suppressions->source, directive->arguments.items[i]);
    if (directive->arguments.count > 1) suppression.written = directive->arguments.items[i];
    vec_push(arena, &suppressions->all, suppression);
  }
}

// `open` lists the suppressions that no comment has ended yet.
static void enable(Arena *arena, Suppressions *suppressions, IdVec *open, const Directive *directive) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < open->count; i++) {
    Suppression *suppression = &suppressions->all.items[open->items[i]];
    if (directive->arguments.count == 0 || names_rule(suppressions->source, directive, suppression->rule)) {
      suppression->covered.end = directive->comment.start;
      continue;
    }
    open->items[kept++] = open->items[i];
  }
  open->count = kept;
  if (directive->arguments.count) vec_push(arena, &suppressions->partial_enables, *directive);
}

Suppressions suppressions_read(Arena *arena, const LineIndex *lines, const Span *comments, uint32_t count) {
  Suppressions suppressions = {.source = lines->text};
  IdVec open = {0};
  for (uint32_t i = 0; i < count; i++) {
    Directive directive = directive_parse(arena, lines->text, comments[i]);
    uint32_t added = suppressions.all.count;
    if (directive.kind <= DIRECTIVE_DISABLE) {
      disable(arena, &suppressions, &directive, covered_by(lines, &directive));
    } else if (directive.kind == DIRECTIVE_ENABLE) {
      enable(arena, &suppressions, &open, &directive);
    } else if (directive.kind != DIRECTIVE_NONE) {
      vec_push(arena, &suppressions.others, directive);
    }
    for (; directive.kind == DIRECTIVE_DISABLE && added < suppressions.all.count; added++) {
      suppressions.all.items[added].is_region = true;
      vec_push(arena, &open, added);
    }
  }
  return suppressions;
}

static bool is_enabled_between(const Suppressions *suppressions, Text rule, uint32_t start, uint32_t end) {
  for (uint32_t i = 0; i < suppressions->partial_enables.count; i++) {
    const Directive *directive = &suppressions->partial_enables.items[i];
    uint32_t at = directive->comment.start;
    if (at > start && at < end && names_rule(suppressions->source, directive, rule)) return true;
  }
  return false;
}

bool suppressions_apply(Suppressions *suppressions, const char *rule, uint32_t offset, bool must_be_named) {
  bool is_suppressed = false;
  for (uint32_t i = 0; i < suppressions->all.count; i++) {
    Suppression *suppression = &suppressions->all.items[i];
    if (offset < suppression->covered.start || offset >= suppression->covered.end) continue;
    if ((suppression->rule.length || must_be_named) && !text_is(suppression->rule, rule)) continue;
    if (suppression->is_region &&
        is_enabled_between(suppressions, text_of(rule), suppression->covered.start, offset)) {
      continue;
    }
    is_suppressed = suppression->is_used = true;
  }
  return is_suppressed;
}
