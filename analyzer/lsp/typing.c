#include "lsp/typing.h"

#include <ctype.h>

#include "os/parallel.h"
#include "os/path.h"
#include "project/comments/directive.h"
#include "project/files/component.h"
#include "project/limits.h"
#include "syntax/syntax.h"

static bool is_word_byte(char byte) { return isalnum((uint8_t)byte) || byte == '_' || byte == '$'; }

static Text trimmed(Text text, Span span) {
  while (span.start < span.end && isspace((uint8_t)text.bytes[span.start])) span.start++;
  while (span.end > span.start && isspace((uint8_t)text.bytes[span.end - 1])) span.end--;
  return span_text(text, span);
}

static Text last_word(Text code) {
  uint32_t start = code.length;
  while (start > 0 && is_word_byte(code.bytes[start - 1])) start--;
  return (Text){code.bytes + start, code.length - start};
}

// The code before the bracket that its last byte closes.
static Text before_brackets(Text code) {
  for (uint32_t depth = 0; code.length > 0;) {
    char byte = code.bytes[--code.length];
    depth += byte == ')';
    if (byte == '(' && --depth == 0) break;
  }
  return trimmed(code, (Span){0, code.length});
}

static bool is_comment(Text code) {
  for (uint32_t i = 1; i < code.length; i++) {
    if (code.bytes[i - 1] == '/' && (code.bytes[i] == '/' || code.bytes[i] == '*')) return true;
  }
  return code.bytes[0] == '*';
}

bool typing_breaks_off(const LineIndex *lines, uint32_t cursor) {
  Span line = line_index_line(lines, line_index_position(lines, cursor).line);
  if (cursor > line.end) return false;
  Text code = trimmed(lines->text, (Span){line.start, cursor});
  Text rest = trimmed(lines->text, (Span){cursor, line.end});
  // An editor closes a bracket as it is opened, so the cursor may stand before the end.
  while (rest.length && rest.bytes[0] == ')') rest = trimmed(rest, (Span){1, rest.length});
  if (rest.length) return false;
  code = code.length ? trimmed(lines->text, line) : code;
  if (code.length == 0 || is_comment(code)) return false;
  char last = code.bytes[code.length - 1];
  if (last == ')') return name_is_among(last_word(before_brackets(code)), "if for while");
  if (last == '+' || last == '-') return code.length < 2 || code.bytes[code.length - 2] != last;
  if (is_word_byte(last)) return name_is_among(last_word(code), "else delete new return throw const let var");
  return last && strchr(".=&|?*%<!", last);
}

typedef struct {
  const char *path;
  Text text;
  Parsed parsed;
} Parse;

static void parse(void *context, uint32_t index, uint32_t worker) {
  (void)index;
  (void)worker;
  Parse *job = context;
  Arena arena = {0};
  ComponentScripts scripts = {.code = job->text, .language = language_of(job->path)};
  if (scripts.language == LANGUAGE_COMPONENT) scripts = component_scripts(&arena, job->text);
  SyntaxOptions options = {0};
  if (scripts.language == LANGUAGE_TYPESCRIPT) options.dialect = DIALECT_TYPESCRIPT;
  if (scripts.language == LANGUAGE_TSX) options.dialect = DIALECT_TSX;
  const IrModule *ir = syntax_lower(&arena, scripts.code, &options);
  job->parsed.problems = ir->problems.count + (scripts.problem != NULL);
  for (uint32_t i = 0; i < ir->directives.count; i++)
    job->parsed.directives +=
        directive_parse(&arena, job->text, ir->directives.items[i]).kind != DIRECTIVE_NONE;
  arena_free(&arena);
}

Parsed typing_parse(const char *path, Text text) {
  Parse job = {.path = path, .text = text};
  if (text.length <= MAX_FILE_SIZE && !text_refusal(text)) parallel_for(1, 1, parse, &job);
  return job.parsed;
}
