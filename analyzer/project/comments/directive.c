#include "project/comments/directive.h"

#include "project/settings/nearest.h"

// A word at a greater edit distance from every directive is prose, not a typo.
enum { MAX_TYPOS = 2 };

static const char PREFIX[] = "shapelint-";

static const char *const names[] = {
    [DIRECTIVE_DISABLE_NEXT_LINE] = "shapelint-disable-next-line",
    [DIRECTIVE_DISABLE_LINE] = "shapelint-disable-line",
    [DIRECTIVE_DISABLE] = "shapelint-disable",
    [DIRECTIVE_ENABLE] = "shapelint-enable",
    [DIRECTIVE_HOT] = "shapelint-hot",
    [DIRECTIVE_EXPECT] = "shapelint-expect",
};

static bool has_at(Text text, uint32_t at, const char *string) {
  size_t length = strlen(string);
  return at <= text.length && text.length - at >= length && memcmp(text.bytes + at, string, length) == 0;
}

// The stars are those that frame a block comment. Text pasted from a page may have no-break spaces.
static uint32_t separator_size(Text text, uint32_t at) {
  if (has_at(text, at, "\xC2\xA0")) return 2;
  return (uint8_t)text.bytes[at] <= ' ' || text.bytes[at] == ',' || text.bytes[at] == '*';
}

// Editors turn `--` into a dash.
static bool starts_reason(Text text, uint32_t at) {
  return has_at(text, at, "--") || has_at(text, at, "\xE2\x80\x93") || has_at(text, at, "\xE2\x80\x94");
}

// Empty at the end, and at the reason.
static Span next_word(Text text, uint32_t at) {
  while (at < text.length && separator_size(text, at)) at += separator_size(text, at);
  Span word = {at, at};
  while (word.end < text.length && !separator_size(text, word.end) && !starts_reason(text, word.end))
    word.end++;
  return word;
}

static void identify(Directive *directive, Text word) {
  if (!has_at(word, 0, PREFIX)) return;
  uint32_t shortest = NONE;
  for (uint32_t i = 0; i < COUNT_OF(names); i++) {
    uint32_t distance = edit_distance(word, text_of(names[i]));
    if (distance >= shortest) continue;
    shortest = distance;
    directive->meant = names[i];
    directive->kind = text_is(word, names[i]) ? (DirectiveKind)i : DIRECTIVE_MISSPELT;
  }
  if (has_at(word, 0, "shapelint-ignore")) {
    directive->meant = names[DIRECTIVE_DISABLE_NEXT_LINE]; // As other tools call it.
  } else if (shortest > MAX_TYPOS && !has_at(word, 0, names[DIRECTIVE_DISABLE])) {
    directive->kind = DIRECTIVE_NONE;
  }
}

// The directive whose name is the next word, with the arguments up to the end of `text`.
static Directive parse_from(Arena *arena, Text text, uint32_t at, Span comment) {
  Directive directive = {.kind = DIRECTIVE_NONE, .comment = comment, .name = next_word(text, at)};
  if (has_at(text, directive.name.start, "@")) directive.name.start++; // Written as a JSDoc tag.
  identify(&directive, span_text(text, directive.name));
  if (directive.kind == DIRECTIVE_NONE) return directive;
  for (Span word = next_word(text, directive.name.end); word.end > word.start;
       word = next_word(text, word.end)) {
    if (has_at(text, word.start, "@") || has_at(text, word.start, PREFIX)) break;
    vec_push(arena, &directive.arguments, word);
  }
  return directive;
}

// The source up to the end of the comment's words.
static Text comment_text(Text source, Span *comment) {
  // A line comment takes in trailing spaces, and perhaps the CR of its CRLF.
  while (comment->end > comment->start && (uint8_t)source.bytes[comment->end - 1] <= ' ') comment->end--;
  Text text = {source.bytes, comment->end};
  if (has_at(text, comment->start, "/*") && comment->end - comment->start >= 4) text.length -= 2;
  return text;
}

Directive directive_parse(Arena *arena, Text source, Span comment) {
  Text text = comment_text(source, &comment);
  uint32_t at = comment.start;
  while (has_at(text, at, "/")) at++;
  return parse_from(arena, text, at, comment);
}

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

static bool starts_line(Text text, uint32_t at) {
  while (at > 0 && strchr(" \t*@", text.bytes[at - 1])) at--;
  return at > 0 && is_line_end(text.bytes[at - 1]);
}

static bool is_pin_in_prose(Text text, const Directive *directive) {
  if (directive->kind != DIRECTIVE_EXPECT || directive->arguments.count == 0) return false;
  Span claim = directive->arguments.items[0];
  return has_at(text, claim.start, "monomorphic") || has_at(text, claim.start, "polymorphic");
}

Directives directives_in(Arena *arena, Text source, Span comment) {
  Directives directives = {0};
  Directive first = directive_parse(arena, source, comment);
  if (first.kind != DIRECTIVE_NONE) vec_push(arena, &directives, first);
  Text text = comment_text(source, &comment), line = {text.bytes, 0};
  bool is_quoted = false;
  for (uint32_t at = first.kind == DIRECTIVE_NONE ? comment.start : first.name.end; at < text.length; at++) {
    is_quoted ^= text.bytes[at] == '`';
    if (is_quoted || !has_at(text, at, PREFIX)) continue;
    while (line.length < text.length && (line.length < at || !is_line_end(text.bytes[line.length])))
      line.length++;
    Directive directive = parse_from(arena, line, at, comment);
    if (is_pin_in_prose(text, &directive) || (directive.kind != DIRECTIVE_NONE && starts_line(text, at)))
      vec_push(arena, &directives, directive);
  }
  return directives;
}

static uint32_t skip_blanks_and_comments(Text text, uint32_t at) {
  while (at < text.length) {
    if (has_at(text, at, "//")) {
      while (at < text.length && text.bytes[at] != '\n' && text.bytes[at] != '\r') at++;
    } else if (has_at(text, at, "/*")) {
      for (at += 2; at < text.length && !has_at(text, at, "*/");) at++;
      at += 2;
    } else if ((uint8_t)text.bytes[at] <= ' ') {
      at++;
    } else {
      return at;
    }
  }
  return text.length;
}

uint32_t directive_subject_line(const LineIndex *lines, Span comment, uint32_t *next_code) {
  uint32_t line = line_index_position(lines, comment.start).line;
  for (uint32_t at = line_index_line(lines, line).start; at < comment.start; at++) {
    if ((uint8_t)lines->text.bytes[at] > ' ') return line;
  }
  if (*next_code < comment.end) *next_code = skip_blanks_and_comments(lines->text, comment.end);
  return line_index_position(lines, *next_code).line;
}
