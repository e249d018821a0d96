#include "lsp/features/suppress.h"

#include "lsp/typing.h"
#include "project/comments/directive.h"
#include "project/files/source.h"

static const char *line_end(const LineIndex *lines) {
  return lines->starts.count > 1 && lines->text.bytes[line_index_line(lines, 1).end] == '\r' ? "\r\n" : "\n";
}

static Span code_of_line(const LineIndex *lines, uint32_t line) {
  Span span = line_index_line(lines, line);
  while (span.start < span.end &&
         (lines->text.bytes[span.start] == ' ' || lines->text.bytes[span.start] == '\t'))
    span.start++;
  return span;
}

// Inside a template literal or JSX, it would be text that the program prints; inside a comment, prose.
static bool makes_a_comment(Arena *arena, const char *path, Text text, Insertion insertion) {
  Buffer edited = {.arena = arena};
  buffer_add(&edited, text.bytes, insertion.offset);
  buffer_add_string(&edited, insertion.text);
  buffer_add(&edited, text.bytes + insertion.offset, text.length - insertion.offset);
  return typing_parse(path, (Text){edited.items, edited.count}).directives >
         typing_parse(path, text).directives;
}

Insertion suppress_on_line(Arena *arena, const char *path, const LineIndex *lines, uint32_t offset,
                           const char *rule) {
  Text text = lines->text;
  uint32_t line = line_index_position(lines, offset).line;
  Span above = line > 1 ? code_of_line(lines, line - 1) : (Span){0};
  const char *written = arena_copy(arena, text.bytes + above.start, above.end - above.start);
  if (starts_with(written, "//")) {
    Directive directive = directive_parse(arena, text, above);
    if (directive.kind == DIRECTIVE_DISABLE_NEXT_LINE && directive.arguments.count)
      return (Insertion){vec_last(&directive.arguments)->end, arena_format(arena, ", %s", rule)};
  }
  uint32_t start = line_index_line(lines, line).start, code = code_of_line(lines, line).start;
  Insertion own_line = {code, arena_format(arena, "// shapelint-disable-next-line %s%s%.*s", rule,
                                           line_end(lines), (int)(code - start), text.bytes + start)};
  // Another tool's comment must stay next to the line that it applies to.
  bool would_displace = strstr(written, "-next-line") || strstr(written, "-ignore");
  if (!would_displace && makes_a_comment(arena, path, text, own_line)) return own_line;
  Insertion in_line = {offset, arena_format(arena, "/* shapelint-disable-line %s */ ", rule)};
  return makes_a_comment(arena, path, text, in_line) ? in_line : (Insertion){0};
}

Insertion suppress_in_file(Arena *arena, const char *path, const LineIndex *lines, const char *rule) {
  if (language_of(path) == LANGUAGE_COMPONENT) return (Insertion){0};
  Text code = text_without_bom(lines->text);
  bool has_hashbang = code.length > 1 && memcmp(code.bytes, "#!", 2) == 0 && lines->starts.count > 1;
  uint32_t offset = has_hashbang ? lines->starts.items[1] : lines->text.length - code.length;
  return (Insertion){offset, arena_format(arena, "// shapelint-disable %s%s", rule, line_end(lines))};
}
