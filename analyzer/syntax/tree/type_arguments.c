#include "syntax/tree/type_arguments.h"

#include "syntax/tree/scan.h"

// Any `<` may start a scan, so an unbounded one would be quadratic.
enum { MAX_LENGTH = 8000, MAX_DEPTH = 64 };

typedef struct {
  Text text;
  uint32_t at;
  char closers[MAX_DEPTH];
  uint32_t depth;
  bool follows_operand;
  bool has_extends; // So `?` and `:` may belong to a conditional type.
} Scan;

static bool read_word(Scan *scan) {
  static const char *const operators[] = {"abstract", "asserts", "extends",  "import", "infer", "is",
                                          "keyof",    "new",     "readonly", "typeof", "unique"};
  Span word = word_at(scan->text, scan->at);
  bool is_operator = is_any_word(scan->text, word, operators, COUNT_OF(operators));
  bool is_misplaced = scan->follows_operand && !is_operator && !memchr(scan->closers, '}', scan->depth);
  scan->has_extends |= is_word(scan->text, word, "extends");
  scan->follows_operand = !is_operator;
  scan->at = word.end;
  return !is_misplaced;
}

static bool read_string(Scan *scan, char quote) {
  for (; byte_at(scan->text, scan->at) != quote; scan->at++) {
    if (scan->at >= scan->text.length) return false;
    if (scan->text.bytes[scan->at] == '\\') scan->at++;
  }
  scan->at++;
  return true;
}

static bool open_bracket(Scan *scan, char closer) {
  if (scan->depth == MAX_DEPTH) return false;
  scan->closers[scan->depth++] = closer;
  return true;
}

static bool read_token(Scan *scan) {
  char byte = byte_at(scan->text, scan->at);
  if (is_word_byte(byte)) return read_word(scan);
  char next = byte_at(scan->text, ++scan->at);
  char closer = scan->closers[scan->depth - 1];
  bool followed_operand = scan->follows_operand;
  scan->follows_operand = is_one_of(byte, ")]}>'\"`");
  switch (byte) {
    case '<': return next != '=' && open_bracket(scan, '>');
    case '[': return open_bracket(scan, ']');
    case '{': return open_bracket(scan, '}');
    case '(': {
      // Not a call, but a method's parameters or those after `<T>`.
      bool may_open = !followed_operand || closer == '}' || byte_before(scan->text, scan->at - 1) == '>';
      return may_open && open_bracket(scan, ')');
    }
    case ')':
    case ']':
    case '}':
    case '>': scan->depth--; return byte == closer;
    case '\'':
    case '"':
    case '`': return read_string(scan, byte);
    case '=': scan->at++; return next == '>';
    case '&':
    case '|': return next != byte && next != '=';
    case '?': return next != '?' && next != '.' && (closer != '>' || scan->has_extends);
    case ':': return closer != '>' || scan->has_extends;
    case '-': return closer == '}' || (!followed_operand && is_digit(next));
    case '+':
    case ';': return closer == '}';
    default: return byte == ',' || byte == '.';
  }
}

uint32_t past_type_arguments(Text source, uint32_t offset) {
  if (source.length - offset > MAX_LENGTH) source.length = offset + MAX_LENGTH;
  Scan scan = {.text = source, .at = offset + 1, .closers = {'>'}, .depth = 1};
  while (scan.depth > 0) {
    scan.at = skip_trivia(source, scan.at);
    if (!read_token(&scan)) return 0;
  }
  return scan.at;
}
