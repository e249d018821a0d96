#include "project/comments/suppression.h"

typedef enum { SWITCH_LINE, SWITCH_OFF, SWITCH_ON } SwitchKind;

enum { EVERY_RULE = 0 }; // The id of the empty name.

// A place where a comment takes effect. Sorted by rule, kind and start, so that the one in force is a search
// away.
struct Switch {
  uint32_t rule;
  SwitchKind kind;
  Span span;            // Only a line has an end.
  uint32_t suppression; // NONE for SWITCH_ON.
};

static int compare_switches(const void *left, const void *right) {
  const Switch *a = left, *b = right;
  if (a->rule != b->rule) return COMPARE(a->rule, b->rule);
  if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
  if (a->span.start != b->span.start) return COMPARE(a->span.start, b->span.start);
  return COMPARE(a->suppression, b->suppression);
}

static Switch switch_for(const LineIndex *lines, const Directive *directive) {
  Span comment = directive->comment;
  if (directive->kind == DIRECTIVE_DISABLE) return (Switch){.kind = SWITCH_OFF, .span = comment};
  if (directive->kind == DIRECTIVE_ENABLE) return (Switch){.kind = SWITCH_ON, .span = comment};
  uint32_t line = directive->kind == DIRECTIVE_DISABLE_LINE
                      ? line_index_position(lines, comment.start).line
                      : line_index_position(lines, comment.end).line + 1;
  return (Switch){.kind = SWITCH_LINE,
                  .span = line <= lines->starts.count ? line_index_line(lines, line) : (Span){NONE, NONE}};
}

static void add(Arena *arena, Suppressions *suppressions, Switch added, Suppression suppression) {
  added.rule = names_intern(arena, &suppressions->rules, suppression.rule);
  added.suppression = added.kind == SWITCH_ON ? NONE : suppressions->all.count;
  vec_push(arena, &suppressions->switches, added);
  if (added.kind != SWITCH_ON) vec_push(arena, &suppressions->all, suppression);
}

static void add_directive(Arena *arena, Suppressions *suppressions, const LineIndex *lines,
                          const Directive *directive) {
  Switch added = switch_for(lines, directive);
  Suppression suppression = {.rule = text_of(""), .written = directive->comment};
  if (directive->arguments.count == 0) add(arena, suppressions, added, suppression);
  for (uint32_t i = 0; i < directive->arguments.count; i++) {
    suppression.rule = span_text(lines->text, directive->arguments.items[i]);
    if (directive->arguments.count > 1) suppression.written = directive->arguments.items[i];
    add(arena, suppressions, added, suppression);
  }
}

Suppressions suppressions_read(Arena *arena, const LineIndex *lines, const Span *comments, uint32_t count) {
  Suppressions suppressions = {0};
  if (count) names_intern(arena, &suppressions.rules, text_of(""));
  for (uint32_t i = 0; i < count; i++) {
    Directives directives = directives_in(arena, lines->text, comments[i]);
    for (uint32_t j = 0; j < directives.count; j++) {
      const Directive *directive = &directives.items[j];
      if (directive->kind <= DIRECTIVE_ENABLE) add_directive(arena, &suppressions, lines, directive);
      if (directive->kind > DIRECTIVE_ENABLE) vec_push(arena, &suppressions.others, *directive);
    }
  }
  vec_sort(&suppressions.switches, compare_switches);
  return suppressions;
}

// The last one of this rule and kind at or before `offset`, or NULL.
static const Switch *latest(const Suppressions *suppressions, uint32_t rule, SwitchKind kind,
                            uint32_t offset) {
  const Switch wanted = {rule, kind, {offset, offset}, NONE}, *switches = suppressions->switches.items;
  uint32_t low = 0, high = suppressions->switches.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (compare_switches(&switches[middle], &wanted) <= 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low > 0 && switches[low - 1].rule == rule && switches[low - 1].kind == kind ? &switches[low - 1]
                                                                                     : NULL;
}

static bool is_undone(const Suppressions *suppressions, const Switch *off, uint32_t rule, uint32_t offset) {
  const Switch *on = latest(suppressions, rule, SWITCH_ON, offset);
  return on && on->span.start > off->span.start;
}

// Looks at the comments that name `named`, which is the finding's rule or EVERY_RULE.
static bool apply(Suppressions *suppressions, uint32_t named, uint32_t rule, uint32_t offset) {
  const Switch *line = latest(suppressions, named, SWITCH_LINE, offset);
  const Switch *off = latest(suppressions, named, SWITCH_OFF, offset);
  bool by_line = line && offset <= line->span.end;
  bool by_region =
      off && !is_undone(suppressions, off, rule, offset) && !is_undone(suppressions, off, EVERY_RULE, offset);
  if (by_line) suppressions->all.items[line->suppression].is_used = true;
  if (by_region) suppressions->all.items[off->suppression].is_used = true;
  return by_line || by_region;
}

bool suppressions_apply(Suppressions *suppressions, const char *rule, uint32_t offset, bool must_be_named) {
  uint32_t id = names_find(&suppressions->rules, text_of(rule));
  bool by_name = apply(suppressions, id, id, offset);
  bool by_blanket = !must_be_named && apply(suppressions, EVERY_RULE, id, offset);
  return by_name || by_blanket;
}
