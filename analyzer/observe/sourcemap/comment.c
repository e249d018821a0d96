#include "observe/sourcemap/comment.h"

#include <ctype.h>

#include "os/path.h"

static const char key[] = " sourceMappingURL=";

// Enough of a lexer to tell comments from strings, templates and regular expressions.
typedef struct {
  Text text;
  uint32_t at;
  bool expects_operand; // Then a slash starts a regular expression.
  Text word;            // The last token, if it is a word.
  Buffer open;          // The brackets that are open: `$` for a template's, `h` for the head of a statement.
  Text url;
} Lexer;

static char peek(const Lexer *lexer, uint32_t ahead) {
  return lexer->at + ahead < lexer->text.length ? lexer->text.bytes[lexer->at + ahead] : '\0';
}

static bool has_more(const Lexer *lexer) { return lexer->at < lexer->text.length; }

static bool is_at(const Lexer *lexer, const char *text) {
  return lexer->at + strlen(text) <= lexer->text.length &&
         memcmp(lexer->text.bytes + lexer->at, text, strlen(text)) == 0;
}

static bool is_at_line_end(const Lexer *lexer) {
  return !has_more(lexer) || peek(lexer, 0) == '\n' || peek(lexer, 0) == '\r';
}

static bool is_word_byte(char byte) {
  return isalnum((uint8_t)byte) || byte == '_' || byte == '$' || (uint8_t)byte >= 0x80;
}

// `body` lies between the comment's marks.
static void note_url(Lexer *lexer, Text body) {
  if (body.length <= sizeof key || (body.bytes[0] != '#' && body.bytes[0] != '@') ||
      memcmp(body.bytes + 1, key, sizeof key - 1) != 0)
    return;
  Text url = {body.bytes + sizeof key, 0};
  for (; sizeof key + url.length < body.length && (uint8_t)url.bytes[url.length] >= ' '; url.length++) {
    if (strchr("'\"`", url.bytes[url.length])) return;
  }
  while (url.length && url.bytes[url.length - 1] == ' ') url.length--;
  if (url.length) lexer->url = url;
}

static void skip_comment(Lexer *lexer) {
  bool is_block = peek(lexer, 1) == '*';
  uint32_t start = lexer->at += 2;
  while (is_block ? has_more(lexer) && !is_at(lexer, "*/") : !is_at_line_end(lexer)) lexer->at++;
  note_url(lexer, (Text){lexer->text.bytes + start, lexer->at - start});
  if (is_block) lexer->at += 2;
}

// A string or a regular expression. It ends with its line at the latest, which bounds a wrong guess.
static void skip_literal(Lexer *lexer, char closing) {
  for (bool is_in_class = false; !is_at_line_end(lexer);) {
    char byte = lexer->text.bytes[lexer->at++];
    if (byte == closing && !is_in_class) break;
    if (byte == '\\') lexer->at += is_at(lexer, "\r\n") ? 2 : 1;
    if (closing == '/' && (byte == '[' || byte == ']')) is_in_class = byte == '[';
  }
  lexer->expects_operand = false;
}

// Up to the template's end, or into its next substitution.
static void skip_template(Lexer *lexer) {
  while (has_more(lexer) && peek(lexer, 0) != '`' && !is_at(lexer, "${"))
    lexer->at += peek(lexer, 0) == '\\' ? 2 : 1;
  lexer->expects_operand = peek(lexer, 0) == '$';
  if (lexer->expects_operand) buffer_add_char(&lexer->open, '$');
  lexer->at += lexer->expects_operand ? 2 : 1;
}

static void skip_word(Lexer *lexer) {
  uint32_t start = lexer->at;
  while (is_word_byte(peek(lexer, 0))) lexer->at++;
  bool is_property = start > 0 && lexer->text.bytes[start - 1] == '.';
  lexer->word = (Text){lexer->text.bytes + start, is_property ? 0 : lexer->at - start};
  lexer->expects_operand =
      name_is_among(lexer->word, "await case delete do else in instanceof of return throw typeof void yield");
}

static void skip_punctuator(Lexer *lexer, char byte) {
  if ((byte == '+' || byte == '-') && peek(lexer, 0) == byte) {
    lexer->at++;
    return;
  }
  lexer->expects_operand = byte != ']' && byte != ')';
  if (byte == '(' || byte == '{')
    buffer_add_char(&lexer->open, name_is_among(lexer->word, "if for while with") ? 'h' : '(');
  if ((byte != ')' && byte != '}') || !lexer->open.count) return;
  char opening = lexer->open.items[--lexer->open.count];
  if (opening == 'h') lexer->expects_operand = true;
  if (opening == '$') skip_template(lexer);
}

static void skip_symbol(Lexer *lexer) {
  char byte = lexer->text.bytes[lexer->at++];
  if (byte == '`') {
    skip_template(lexer);
  } else if (byte == '"' || byte == '\'' || (byte == '/' && lexer->expects_operand)) {
    skip_literal(lexer, byte);
  } else {
    skip_punctuator(lexer, byte);
  }
  lexer->word.length = 0;
}

static Text find_url(Text text) {
  Arena scratch = {0};
  Lexer lexer = {.text = text, .expects_operand = true, .word = text_of(""), .open.arena = &scratch};
  while (has_more(&lexer)) {
    if ((uint8_t)peek(&lexer, 0) <= ' ') {
      lexer.at++;
    } else if (is_at(&lexer, "//") || is_at(&lexer, "/*")) {
      skip_comment(&lexer);
    } else if (is_word_byte(peek(&lexer, 0))) {
      skip_word(&lexer);
    } else {
      skip_symbol(&lexer);
    }
  }
  arena_free(&scratch);
  return lexer.url;
}

static Text last_line(Text text) {
  while (text.length && (uint8_t)text.bytes[text.length - 1] <= ' ') text.length--;
  uint32_t start = text.length;
  while (start && text.bytes[start - 1] != '\n' && text.bytes[start - 1] != '\r') start--;
  return (Text){text.bytes + start, text.length - start};
}

const char *url_of_source_map(Arena *arena, Text script) {
  // Nearly always it has the last line to itself, where no string or template could hold it and still end.
  Text line = last_line(script);
  Text url = line.length > 2 && memcmp(line.bytes, "//#", 3) == 0 ? find_url(line) : (Text){0};
  if (!url.length) url = find_url(script);
  return url.length ? arena_copy(arena, url.bytes, url.length) : NULL;
}
