#include "syntax/tree/respell.h"

#include "syntax/tree/scan.h"
#include "syntax/tree/type_arguments.h"

// In bytes. Scans start from many offsets, so unbounded ones would be quadratic.
enum { MAX_LOOKAHEAD = 400, MAX_TAG_LENGTH = 4000 };

typedef struct {
  Text source;
  char *spelling;
} Speller;

// Whether it can be a name that the word before it declares.
static bool is_declared_name(Text text, Span word) {
  static const char *const operators[] = {"in",      "of",         "instanceof", "as", "satisfies",
                                          "extends", "implements", "from",       "is"};
  for (size_t i = 0; i < COUNT_OF(operators); i++) {
    if (is_word(text, word, operators[i])) return false;
  }
  return word.end > word.start;
}

bool follows_word(Text source, uint32_t offset, const char *word) {
  uint32_t length = (uint32_t)strlen(word);
  while (is_blank(byte_at(source, offset - 1))) offset--;
  if (offset < length || memcmp(source.bytes + offset - length, word, length) != 0) return false;
  char before = byte_at(source, offset - length - 1);
  return !is_word_byte(before) && !is_one_of(before, ".@#");
}

static void blank(const Speller *speller, Span span) {
  for (uint32_t at = span.start; at < span.end; at++) {
    if (speller->spelling[at] != '\n') speller->spelling[at] = ' ';
  }
}

static void overwrite(const Speller *speller, uint32_t offset, const char *text) {
  for (; *text; text++) speller->spelling[offset++] = *text;
}

static void blank_word_before(const Speller *speller, Span word) {
  uint32_t end = spaces_start(speller->source, word.start), start = end;
  while (is_word_byte(byte_at(speller->source, start - 1))) start--;
  blank(speller, (Span){start, end});
}

// Makes a keyword a plain name.
static void disguise(const Speller *speller, Span word) {
  if (speller->spelling[word.start] != ' ') speller->spelling[word.start] = '_';
}

// The offset after the first `closer`; 0 if one of `stops` comes first, or neither comes soon.
static uint32_t past(Text text, uint32_t offset, char closer, const char *stops) {
  for (uint32_t at = offset; at < text.length && at - offset < MAX_LOOKAHEAD; at++) {
    if (text.bytes[at] == closer) return at + 1;
    if (is_one_of(text.bytes[at], stops)) break;
  }
  return 0;
}

static uint32_t past_string(Text text, uint32_t offset) {
  char quote = byte_at(text, offset);
  return is_one_of(quote, "'\"") ? past(text, offset + 1, quote, "\n'\"`\\") : 0;
}

// `<in T, out U>`, `<in out T>`
static void respell_variance(const Speller *speller, Span word) {
  Text text = speller->source;
  Span name = next_word(text, word);
  if (is_word(text, word, "in") && is_word(text, name, "out") &&
      is_declared_name(text, next_word(text, name))) {
    name = next_word(text, name);
  }
  // Only a lone `in` could be an operator; the others may also follow a comment.
  bool may_be_operator = is_word(text, word, "in") && name.start == skip_blanks(text, word.end);
  bool starts_item = is_one_of(byte_before(text, word.start), may_be_operator ? "<," : "<,/");
  uint32_t next = skip_spaces(text, name.end);
  bool is_attribute = byte_at(text, next) == '=' && is_one_of(byte_at(text, next + 1), "\"'{");
  bool ends_item = is_one_of(byte_at(text, next), ",>=") || is_word(text, word_at(text, next), "extends");
  if (starts_item && is_declared_name(text, name) && ends_item && !is_attribute)
    blank(speller, (Span){word.start, name.start});
}

// The TypeScript grammars know no `using` declaration. The copy finds the word in the original.
static void respell_using(const Speller *speller, Span word) {
  Text text = speller->source;
  if (!is_declared_name(text, next_word(text, word))) {
    disguise(speller, word);
    return;
  }
  overwrite(speller, word.start, "const");
  if (follows_word(text, word.start, "await")) blank_word_before(speller, word);
}

void respell_before_parsing(Text source, Dialect dialect, char *spelling) {
  Speller speller = {source, spelling};
  for (uint32_t at = 0; at < source.length; at++) {
    if (source.bytes[at] == '\0') spelling[at] = ' ';
    if (source.bytes[at] == '\r' && byte_at(source, at + 1) != '\n') spelling[at] = '\n';
  }
  for (uint32_t at = 0; dialect != DIALECT_JAVASCRIPT && at < source.length; at++) {
    Span word = word_at(source, at);
    if (is_word(source, word, "in") || is_word(source, word, "out")) respell_variance(&speller, word);
    if (is_word(source, word, "using")) respell_using(&speller, word);
    at = word.end;
  }
}

// `{ if as a, b as class, type as, type }`. The number of words in a specifier tells which are names.
static void respell_specifiers(const Speller *speller, uint32_t offset) {
  Text text = speller->source;
  if (byte_at(text, offset) != '{') return;
  do {
    Span words[4];
    uint32_t count = 0;
    for (offset = skip_trivia(text, offset + 1); count < COUNT_OF(words); count++) {
      uint32_t string_end = past_string(text, offset);
      words[count] = string_end ? (Span){offset, string_end} : word_at(text, offset);
      if (words[count].end == offset) break;
      offset = skip_trivia(text, words[count].end);
    }
    if (!is_one_of(byte_at(text, offset), ",}")) return;
    for (uint32_t i = 1 - count % 2; i < count; i += 2) {
      if (is_word_byte(text.bytes[words[i].start])) disguise(speller, words[i]);
    }
  } while (text.bytes[offset] == ',');
}

// In a type, `import("m")` becomes one name.
static void respell_import_type(const Speller *speller, Span word) {
  Text text = speller->source;
  uint32_t end = byte_at(text, word.end) == '(' ? past_string(text, word.end + 1) : 0;
  if (end == 0 || byte_at(text, end++) != ')') return;
  Span member = word_at(text, end + 1);
  bool is_promise =
      is_word(text, member, "then") || is_word(text, member, "catch") || is_word(text, member, "finally");
  if (follows_word(text, word.start, "typeof") || (byte_at(text, end) == '.' && !is_promise)) {
    memset(speller->spelling + word.start, '_', end - word.start);
  }
}

static void respell_import(const Speller *speller, Span word, Dialect dialect) {
  Text text = speller->source;
  bool is_call = byte_at(text, word.end) == '.';
  Span next = is_call ? word_at(text, word.end + 1) : next_word(text, word);
  uint32_t after = skip_blanks(text, next.end);
  bool is_phase = is_word(text, next, "defer") || is_word(text, next, "source");
  if (is_phase && (is_call || byte_at(text, after) == '*' || is_declared_name(text, word_at(text, after)))) {
    blank(speller, (Span){word.end, next.end});
  }
  respell_specifiers(speller, byte_at(text, after) == ',' ? skip_spaces(text, after + 1) : after);
  if (dialect == DIALECT_JAVASCRIPT) return;
  respell_import_type(speller, word);
  if (is_word(text, next, "type") && follows_word(text, word.start, "export"))
    blank_word_before(speller, word);
  bool requires =
      byte_at(text, after) == '=' && is_word(text, word_at(text, skip_blanks(text, after + 1)), "require");
  if (requires && follows_word(text, word.start, "export")) overwrite(speller, word.start, "const ");
}

static void respell_export(const Speller *speller, Span word) {
  Text text = speller->source;
  Span next = next_word(text, word);
  uint32_t after = skip_blanks(text, next.end);
  if (!is_word(text, next, "type") || byte_at(text, after) != '*') {
    respell_specifiers(speller, after);
    Span alias = next_word(text, word_at(text, skip_blanks(text, after + 1)));
    if (byte_at(text, after) == '*' && alias.end > alias.start) disguise(speller, alias);
    return;
  }
  uint32_t quote = past(text, after, '"', "'\n");
  if (quote == 0) quote = past(text, after, '\'', "\n");
  uint32_t end = quote == 0 ? 0 : past_string(text, quote - 1);
  if (end == 0) return;
  blank(speller, (Span){next.start, end});
  overwrite(speller, next.start, "{}");
}

// `from "m" with { type: "json" }`
static void respell_attributes(const Speller *speller, Span word) {
  Text text = speller->source;
  uint32_t before = word.start;
  while (is_blank(byte_at(text, before - 1))) before--;
  uint32_t brace = skip_spaces(text, word.end);
  if (!is_one_of(byte_at(text, before - 1), "'\"") || byte_at(text, brace) != '{') return;
  blank(speller, (Span){word.start, past(text, brace + 1, '}', "{`")});
}

static const char *const operand_starts[] = {"await", "import", "new", "typeof", "void"};

// `<var>`, `<this.A>`, `<a.default>`. This may be a comparison, so a word that starts an operand must stay
// one.
static void respell_tag_name(const Speller *speller, Span word) {
  static const char *const harmless[] = {"this", "var", "switch"};
  Text text = speller->source;
  uint32_t next = skip_spaces(text, word.end);
  bool ends_tag = byte_at(text, next + (byte_at(text, next) == '/')) == '>';
  if (is_digit(text.bytes[word.start]) || is_any_word(text, word, operand_starts, COUNT_OF(operand_starts)))
    return;
  if (ends_tag || is_any_word(text, word, harmless, COUNT_OF(harmless))) disguise(speller, word);
  while (byte_at(text, word.end) == '.' && is_word_byte(byte_at(text, word.end + 1))) {
    word = word_at(text, word.end + 1);
    disguise(speller, word);
  }
}

// The offset after the next attribute of a tag, whose name is empty if it is a spread; 0 if there is none.
static uint32_t past_attribute(Text text, uint32_t offset, Span *name) {
  uint32_t at = skip_trivia(text, offset);
  *name = word_at(text, at);
  while (is_word_byte(byte_at(text, at)) || is_one_of(byte_at(text, at), "-:")) at++;
  bool has_value = byte_at(text, at) == '=';
  char opener = byte_at(text, at + has_value);
  if (has_value && is_one_of(opener, "'\"")) return past(text, at + 2, opener, "");
  if (opener != '{') return has_value || name->end == name->start ? 0 : at;
  at += has_value;
  for (uint32_t depth = 0; at < text.length && at - offset < MAX_LOOKAHEAD; at++) {
    depth += text.bytes[at] == '{';
    if (text.bytes[at] == '}' && --depth == 0) return at + 1;
  }
  return 0;
}

// `<Fade in>`, `<track default />`: the JavaScript grammar takes no reserved word for an attribute's name.
static void respell_flags(const Speller *speller, Span tag) {
  Text text = speller->source;
  uint32_t start = tag.end;
  while (is_word_byte(byte_at(text, start)) || is_one_of(byte_at(text, start), ".-:")) start++;
  Span name;
  uint32_t end = start;
  for (uint32_t next; (next = past_attribute(text, end, &name)) != 0 && next - start < MAX_TAG_LENGTH;)
    end = next;
  uint32_t closer = skip_trivia(text, end);
  closer += byte_at(text, closer) == '/';
  if (byte_at(text, closer) != '>' || is_any_word(text, tag, operand_starts, COUNT_OF(operand_starts)))
    return;
  while (start < end) {
    start = past_attribute(text, start, &name);
    if (name.end > name.start) disguise(speller, name);
  }
}

// `<a class="" href="?a=1&b=2">`
static void respell_jsx_word(const Speller *speller, Span word) {
  Text text = speller->source;
  char before = byte_at(text, word.start - 1);
  bool has_value = byte_at(text, word.end) == '=' && is_one_of(byte_at(text, word.end + 1), "'\"{");
  if (before == '<' || (before == '/' && byte_at(text, word.start - 2) == '<'))
    respell_tag_name(speller, word);
  if (is_space(before) && has_value) disguise(speller, word);
  if (!has_value || byte_at(text, word.end + 1) == '{') return;
  uint32_t end = past(text, word.end + 2, text.bytes[word.end + 1], "\n");
  // If this turns out to be code, `@` is a syntax error and cannot be misread as an operator.
  for (uint32_t at = word.end; at < end; at++) {
    if (text.bytes[at] == '&') speller->spelling[at] = '@';
  }
}

static void respell_accessor(const Speller *speller, Span word) {
  Text text = speller->source;
  uint32_t key = skip_blanks(text, word.end);
  bool has_key = is_declared_name(text, word_at(text, key)) ||
                 (key > word.end && is_one_of(byte_at(text, key), "#['\""));
  if (has_key && follows_word(text, key, "accessor")) blank(speller, word);
}

// Words that are keywords only in some places: `(any) => void`, `[string: string]`, `class { readonly; }`.
static void respell_soft_keyword(const Speller *speller, Span word) {
  static const char *const types[] = {"any",     "unknown", "never",  "object",
                                      "boolean", "number",  "string", "symbol"};
  static const char *const modifiers[] = {"abstract", "accessor", "asserts",  "declare", "function",
                                          "keyof",    "new",      "override", "readonly"};
  Text text = speller->source;
  Span next = next_word(text, word);
  bool is_type = is_any_word(text, word, types, COUNT_OF(types)) && !follows_word(text, word.start, "unique");
  bool is_name = is_any_word(text, word, modifiers, COUNT_OF(modifiers)) &&
                 (is_one_of(byte_at(text, next.start), ":?;=,)}") || is_word(text, next, "is"));
  bool is_default_import = is_word(text, word, "type") && is_word(text, next, "from") &&
                           is_one_of(byte_at(text, skip_blanks(text, next.end)), "'\"");
  bool ends_line = is_one_of(byte_at(text, next.start), "\r\n");
  if (ends_line && is_word(text, word, "accessor")) disguise(speller, word);
  if (is_type || is_name || is_default_import) disguise(speller, word);
  bool is_cast = is_word(text, word, "as") || is_word(text, word, "satisfies");
  if (is_cast && follows_word(text, word.start, "let")) disguise(speller, word);
  if (is_word(text, word, "from") && is_word(text, next, "from")) disguise(speller, word);
}

// `abstract override`, `static declare`, `static [key: string]: T`, `abstract class {}`
static void respell_modifiers(const Speller *speller, Span word) {
  Text text = speller->source;
  Span next = next_word(text, word), third = next_word(text, next);
  if (is_word(text, word, "abstract")) {
    if (is_one_of(byte_at(text, word.end), "(<")) disguise(speller, word);
    if (is_word(text, next, "override")) blank(speller, next);
    if (is_word(text, next, "class") && !is_declared_name(text, third)) blank(speller, word);
  }
  if (!is_word(text, word, "static")) return;
  if (is_word(text, next, "declare") && third.end > third.start) {
    blank(speller, next);
    overwrite(speller, word.start, "declare static");
  }
  uint32_t bracket = is_word(text, next, "readonly") ? third.start : next.start;
  if (byte_at(text, bracket) == '[' && byte_at(text, word_at(text, bracket + 1).end) == ':')
    blank(speller, word);
}

// `[a as T] = b`
static void respell_cast_target(const Speller *speller, Span word) {
  Text text = speller->source;
  Span type = next_word(text, word);
  uint32_t end = is_one_of(byte_at(text, type.end), ",]") ? past(text, type.end, ']', "\n;{}()") : 0;
  uint32_t next = skip_blanks(text, end);
  if (end > 0 && byte_at(text, next) == '=' && !is_one_of(byte_at(text, next + 1), "=>"))
    blank(speller, (Span){word.start, type.end});
}

static void respell_word(const Speller *speller, Span word, Dialect dialect) {
  Text text = speller->source;
  Span next = next_word(text, word);
  if (dialect != DIALECT_TYPESCRIPT) respell_jsx_word(speller, word);
  if (dialect == DIALECT_JAVASCRIPT && byte_at(text, word.start - 1) == '<') respell_flags(speller, word);
  if (dialect != DIALECT_JAVASCRIPT) {
    respell_soft_keyword(speller, word);
    respell_modifiers(speller, word);
    if (is_word(text, word, "as")) respell_cast_target(speller, word);
  }
  if (is_word(text, word, "import")) respell_import(speller, word, dialect);
  if (is_word(text, word, "export")) respell_export(speller, word);
  if (is_word(text, word, "with") || is_word(text, word, "assert")) respell_attributes(speller, word);
  if (is_word(text, word, "accessor")) respell_accessor(speller, word);
  if (is_word(text, word, "using") && !is_declared_name(text, next)) disguise(speller, word);
  if (is_word(text, word, "unique") && !is_word(text, next, "symbol")) disguise(speller, word);
  bool opens_global = is_word(text, word, "global") && byte_at(text, next.start) == '{';
  if (opens_global && is_one_of(byte_before(text, word.start), "{};/")) blank(speller, word);
}

static bool is_hex(char byte) { return is_one_of(byte, "0123456789abcdefABCDEF"); }

// A tagged template may hold `\u` and `\x` with no digits.
static void respell_escape(const Speller *speller, uint32_t letter) {
  Text text = speller->source;
  if (!is_one_of(byte_at(text, letter), "ux")) return;
  bool is_braced = text.bytes[letter] == 'u' && byte_at(text, letter + 1) == '{';
  uint32_t first = letter + 1 + is_braced;
  uint32_t count = 0;
  while (is_hex(byte_at(text, first + count))) count++;
  uint32_t needed = text.bytes[letter] == 'u' ? 4 : 2;
  bool is_valid = is_braced ? count > 0 && byte_at(text, first + count) == '}' : count >= needed;
  if (!is_valid) speller->spelling[letter] = 'n';
}

// `[(a.b)] = c`
static void respell_parenthesised_target(const Speller *speller, uint32_t open) {
  Text text = speller->source;
  uint32_t close = open + 1;
  while (is_word_byte(byte_at(text, close)) || byte_at(text, close) == '.') close++;
  if (close == open + 1 || byte_at(text, close) != ')' || !is_one_of(byte_before(text, open), "[,:")) return;
  uint32_t next = skip_spaces(text, close + 1);
  if (!is_one_of(byte_at(text, next), "],}=") || byte_at(text, next + 1) == '>') return;
  speller->spelling[open] = speller->spelling[close] = ' ';
}

// The grammars' decorators are names, members and calls. ` @(a)` becomes a call, and `@a!.b?.c` plain
// members.
static void respell_decorator(const Speller *speller, uint32_t sign) {
  Text text = speller->source;
  if (!is_space(byte_at(text, sign - 1))) return;
  if (byte_at(text, sign + 1) == '(') overwrite(speller, sign - 1, "@_");
  for (uint32_t at = sign + 1; is_word_byte(byte_at(text, at)) || is_one_of(byte_at(text, at), ".!?"); at++) {
    if (is_one_of(text.bytes[at], "!?")) speller->spelling[at] = ' ';
  }
}

// The TypeScript grammars cannot turn back from taking `a < (-1)` for type arguments. `>` binds alike,
// and the copy finds the operator in the original.
static void respell_less_than(const Speller *speller, uint32_t sign) {
  Text text = speller->source;
  if (byte_at(text, sign - 1) == '<') return;
  uint32_t operand = skip_trivia(text, sign + 1);
  while (is_one_of(byte_at(text, operand), "([")) operand = skip_trivia(text, operand + 1);
  // A safeguard if the test for type arguments misses some: they seldom follow a space.
  bool is_spaced =
      is_space(byte_at(text, sign - 1)) && is_one_of(byte_at(text, skip_trivia(text, sign + 1)), "([{-");
  if (!is_spaced && !is_one_of(byte_at(text, operand), "-`") &&
      !is_word(text, word_at(text, operand), "typeof"))
    return;
  uint32_t end = past_type_arguments(text, sign), next = skip_blanks(text, end);
  if (end == 0 || is_declared_name(text, word_at(text, next)) || is_one_of(byte_at(text, next), "+-!~'\""))
    speller->spelling[sign] = '>';
}

void respell_after_errors(Text source, Dialect dialect, char *spelling) {
  Speller speller = {source, spelling};
  for (uint32_t at = 0; at < source.length;) {
    Span word = word_at(source, at);
    if (word.end > at) {
      respell_word(&speller, word, dialect);
      at = word.end;
    } else if (source.bytes[at] == '\\') {
      respell_escape(&speller, at + 1);
      // The grammars know no escapes in a template that is a type.
      if (dialect != DIALECT_JAVASCRIPT && is_one_of(byte_at(source, at + 1), "`\\$nrt"))
        overwrite(&speller, at, "__");
      at += 2;
    } else {
      if (source.bytes[at] == '(') respell_parenthesised_target(&speller, at);
      if (source.bytes[at] == '<' && dialect != DIALECT_JAVASCRIPT) respell_less_than(&speller, at);
      if (source.bytes[at] == '@') respell_decorator(&speller, at);
      at++;
    }
  }
}
