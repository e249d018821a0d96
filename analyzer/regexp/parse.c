// From a pattern's text to its tree, with the web's leniency (Annex B) unless a Unicode flag is set.
#include <string.h>

#include "regexp/pattern.h"

typedef struct {
  Arena *arena;
  Regexp *regexp;
  Utf16 source;
  uint32_t at, flags, depth;
  uint32_t next_group;
  bool strict;
} Parser;

// NONE at the end.
static uint32_t peek(const Parser *parser, uint32_t ahead) {
  return parser->at + ahead < parser->source.length ? parser->source.units[parser->at + ahead] : NONE;
}

static bool is_one_of(uint32_t unit, const char *characters) {
  return unit > 0 && unit < ASCII_END && strchr(characters, (int)unit);
}

static bool sees(const Parser *parser, const char *text) {
  for (uint32_t i = 0; text[i]; i++)
    if (peek(parser, i) != (uint8_t)text[i]) return false;
  return true;
}

static bool eat(Parser *parser, const char *text) {
  if (!sees(parser, text)) return false;
  parser->at += (uint32_t)strlen(text);
  return true;
}

// Skips to the end, so that every loop stops.
static void give_up(Parser *parser, RegexpStatus status) {
  if (parser->regexp->status == REGEXP_READY) parser->regexp->status = status;
  parser->at = parser->source.length;
}

static uint32_t invalid(Parser *parser) {
  give_up(parser, REGEXP_INVALID);
  return 0;
}

static uint32_t next_character(Parser *parser) {
  if (peek(parser, 0) == NONE) return invalid(parser);
  return parser->strict ? utf16_next(parser->source, &parser->at) : parser->source.units[parser->at++];
}

// The text before `closer`, which is skipped too. Empty if there is none.
static Utf16 read_until(Parser *parser, uint32_t closer) {
  uint32_t length = 0;
  while (peek(parser, length) != closer && peek(parser, length) != NONE) length++;
  if (peek(parser, length) == NONE) return (Utf16){0};
  Utf16 text = {parser->source.units + parser->at, length};
  parser->at += length + 1;
  return text;
}

// NONE, with nothing consumed, if there are too few digits. A large number saturates.
static uint32_t read_number(Parser *parser, uint32_t radix, uint32_t fewest, uint32_t most) {
  uint64_t number = 0;
  uint32_t count = 0;
  for (; count < most && digit_value(peek(parser, count)) < radix; count++) {
    number = number * radix + digit_value(peek(parser, count));
    if (number > INT32_MAX) number = INT32_MAX;
  }
  if (count < fewest) return NONE;
  parser->at += count;
  return (uint32_t)number;
}

// A backreference may come before its group, so the groups are listed first.
static void list_groups(Parser parser) {
  Regexp *regexp = parser.regexp;
  vec_push(parser.arena, &regexp->groups, (Utf16){0});
  for (bool in_class = false; peek(&parser, 0) != NONE;) {
    uint32_t unit = next_character(&parser);
    if (unit == '\\') parser.at++;
    if (unit == '[' || unit == ']') in_class = unit == '[';
    if (unit != '(' || in_class || sees(&parser, "?<=") || sees(&parser, "?<!")) continue;
    Utf16 name = {0};
    if (eat(&parser, "?<")) {
      name = read_until(&parser, '>');
      if (name.length == 0) {
        invalid(&parser);
        return;
      }
      name.units = arena_copy(parser.arena, name.units, name.length * sizeof *name.units);
      regexp->has_names = true;
    } else if (sees(&parser, "?")) {
      continue;
    }
    vec_push(parser.arena, &regexp->groups, name);
  }
}

// Characters and classes.

static uint32_t parse_unicode_escape(Parser *parser) {
  if (parser->strict && eat(parser, "{")) {
    uint32_t code_point = read_number(parser, 16, 1, NONE);
    return code_point <= LAST_CODE_POINT && eat(parser, "}") ? code_point : invalid(parser);
  }
  uint32_t unit = read_number(parser, 16, 4, 4), after = parser->at;
  if (parser->strict && is_lead_surrogate(unit) && eat(parser, "\\u")) {
    uint32_t trail = read_number(parser, 16, 4, 4);
    if (is_trail_surrogate(trail)) return join_surrogates(unit, trail);
    parser->at = after;
  }
  return unit;
}

static uint32_t parse_control_escape(Parser *parser, bool in_class) {
  uint32_t letter = peek(parser, 1);
  if (is_ascii_letter(letter) || (in_class && !parser->strict && is_word_character(letter))) {
    parser->at += 2;
    return letter % 32;
  }
  return parser->strict ? invalid(parser) : '\\';
}

// After a backslash.
static uint32_t parse_character_escape(Parser *parser, bool in_class) {
  if (sees(parser, "c")) return parse_control_escape(parser, in_class);
  if (!parser->strict && digit_value(peek(parser, 0)) < 8)
    return read_number(parser, 8, 1, peek(parser, 0) < '4' ? 3 : 2);
  uint32_t letter = next_character(parser), value = NONE;
  switch (letter) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case '0': return digit_value(peek(parser, 0)) < 10 ? invalid(parser) : 0;
    case 'k': return parser->strict || parser->regexp->has_names ? invalid(parser) : letter;
    case 'x': value = read_number(parser, 16, 2, 2); break;
    case 'u': value = parse_unicode_escape(parser); break;
    default: break;
  }
  if (value != NONE) return value;
  if (!parser->strict || is_one_of(letter, "^$\\.*+?()[]{}|/") || (in_class && letter == '-')) return letter;
  if (in_class && (parser->flags & REGEXP_UNICODE_SETS)) give_up(parser, REGEXP_UNSUPPORTED);
  return invalid(parser);
}

// A character; or NONE for an escape such as `\d`, whose members are added to `set`.
static uint32_t parse_member(Parser *parser, CharSet *set, bool in_class) {
  if (!eat(parser, "\\")) return next_character(parser);
  uint32_t letter = peek(parser, 0);
  if (is_one_of(letter, "dDsSwW")) {
    charset_add_escape(parser->arena, set, next_character(parser), parser->flags);
    return NONE;
  }
  if (!parser->strict || !(eat(parser, "p{") || eat(parser, "P{")))
    return parse_character_escape(parser, in_class);
  // The `u` and `v` flags disagree on what a negated property means when case is ignored.
  bool ambiguous = letter == 'P' && (parser->flags & REGEXP_IGNORE_CASE);
  if (ambiguous || !charset_add_property(set, read_until(parser, '}'), letter == 'P'))
    give_up(parser, REGEXP_UNSUPPORTED);
  return NONE;
}

static void add_member(Parser *parser, CharSet *set, uint32_t member) {
  if (member != NONE) charset_add_range(parser->arena, set, member, member);
}

// Under the `v` flag these are operators, or reserved.
static uint32_t parse_class_member(Parser *parser, CharSet *set) {
  if ((parser->flags & REGEXP_UNICODE_SETS) && (is_one_of(peek(parser, 0), "[(){}/|-") || sees(parser, "&&")))
    give_up(parser, REGEXP_UNSUPPORTED);
  return parse_member(parser, set, true);
}

static void parse_class(Parser *parser, CharSet *set) {
  set->is_negated = eat(parser, "^");
  while (parser->regexp->status == REGEXP_READY && !eat(parser, "]")) {
    uint32_t first = parse_class_member(parser, set);
    add_member(parser, set, first);
    if (sees(parser, "-]") || !eat(parser, "-")) continue;
    uint32_t last = parse_class_member(parser, set);
    if (first != NONE && last != NONE) {
      if (first > last) invalid(parser);
      charset_add_range(parser->arena, set, first, last);
      continue;
    }
    if (parser->strict) invalid(parser);
    add_member(parser, set, '-');
    add_member(parser, set, last);
  }
}

static RegexpNode *new_node(Parser *parser, PatternKind kind, RegexpNode *child) {
  RegexpNode *node = ARENA_NEW(parser->arena, RegexpNode);
  *node = (RegexpNode){.kind = kind, .flags = parser->flags, .child = child};
  return node;
}

static RegexpNode *parse_set(Parser *parser) {
  static const uint32_t line_ends[] = {'\n', '\r', 0x2028, 0x2029};
  RegexpNode *node = new_node(parser, PATTERN_SET, NULL);
  CharSet *set = node->set = ARENA_NEW(parser->arena, CharSet);
  if (eat(parser, ".")) {
    set->is_negated = true;
    if (parser->flags & REGEXP_DOT_ALL) return node;
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) add_member(parser, set, line_ends[i]);
    return node;
  }
  if (eat(parser, "[")) {
    parse_class(parser, set);
  } else {
    add_member(parser, set, parse_member(parser, set, false));
  }
  if (parser->flags & REGEXP_IGNORE_CASE) charset_ignore_case(parser->arena, set, parser->flags);
  return node;
}

// Terms.

static RegexpNode *parse_choice(Parser *parser);

// Several groups may share a name. At most one of them takes part, and the others match the empty string.
static RegexpNode *parse_named_reference(Parser *parser) {
  Utf16 name = read_until(parser, '>');
  RegexpNode *sequence = new_node(parser, PATTERN_SEQUENCE, NULL);
  for (uint32_t group = 1; name.length > 0 && group < parser->regexp->groups.count; group++) {
    if (!utf16_equal(parser->regexp->groups.items[group], name)) continue;
    RegexpNode *reference = new_node(parser, PATTERN_BACKREFERENCE, NULL);
    reference->group = group;
    reference->next = sequence->child;
    sequence->child = reference;
    // References times groups would be quadratic.
    if (reference->next && parser->regexp->groups.count > MAX_PATTERN_DEPTH)
      give_up(parser, REGEXP_UNSUPPORTED);
  }
  if (!sequence->child) invalid(parser);
  return sequence;
}

// NULL if the escape is not a backreference.
static RegexpNode *parse_backreference(Parser *parser) {
  if (parser->regexp->has_names && eat(parser, "\\k<")) return parse_named_reference(parser);
  if (!sees(parser, "\\") || !is_one_of(peek(parser, 1), "123456789")) return NULL;
  uint32_t start = parser->at++, group = read_number(parser, 10, 1, NONE);
  if (group >= parser->regexp->groups.count) {
    parser->at = start;
    return NULL;
  }
  RegexpNode *node = new_node(parser, PATTERN_BACKREFERENCE, NULL);
  node->group = group;
  return node;
}

static uint32_t flag_of(uint32_t letter) {
  static const char letters[] = REGEXP_FLAG_LETTERS;
  return is_one_of(letter, letters) ? 1U << (strchr(letters, (int)letter) - letters) : 0;
}

// `ims-ims:`, of which `(?:` is the empty case.
static void parse_modifiers(Parser *parser) {
  while (is_one_of(peek(parser, 0), "ims")) parser->flags |= flag_of(next_character(parser));
  if (eat(parser, "-"))
    while (is_one_of(peek(parser, 0), "ims")) parser->flags &= ~flag_of(next_character(parser));
  if (!eat(parser, ":")) invalid(parser);
}

static RegexpNode *parse_group(Parser *parser) {
  uint32_t outer_flags = parser->flags;
  RegexpNode *node = new_node(parser, PATTERN_LOOK, NULL);
  node->is_negated = sees(parser, "?!") || sees(parser, "?<!");
  if (eat(parser, "?<=") || eat(parser, "?<!")) {
    node->looks_behind = true;
  } else if (sees(parser, "?<") || !sees(parser, "?")) {
    if (eat(parser, "?<")) read_until(parser, '>');
    node->kind = PATTERN_GROUP;
    node->group = parser->next_group++;
  } else if (!eat(parser, "?=") && !eat(parser, "?!")) {
    parser->at++;
    node->kind = PATTERN_SEQUENCE;
    parse_modifiers(parser);
  }
  if (++parser->depth > MAX_PATTERN_DEPTH) give_up(parser, REGEXP_UNSUPPORTED);
  node->child = parse_choice(parser);
  if (!eat(parser, ")")) invalid(parser);
  parser->depth--;
  parser->flags = outer_flags;
  return node;
}

static bool parse_bounds(Parser *parser, uint32_t *min, uint32_t *max) {
  *min = sees(parser, "+");
  *max = sees(parser, "?") ? 1 : NONE;
  if (eat(parser, "*") || eat(parser, "+") || eat(parser, "?")) return true;
  uint32_t start = parser->at;
  if (!eat(parser, "{")) return false;
  *min = read_number(parser, 10, 1, NONE);
  *max = eat(parser, ",") ? read_number(parser, 10, 1, NONE) : *min;
  if (*min != NONE && eat(parser, "}")) return true;
  parser->at = start;
  return false;
}

static RegexpNode *parse_atom(Parser *parser) {
  uint32_t min, max;
  if (eat(parser, "(")) return parse_group(parser);
  if (parse_bounds(parser, &min, &max) || (parser->strict && is_one_of(peek(parser, 0), "{}]")))
    invalid(parser);
  RegexpNode *reference = parse_backreference(parser);
  return reference ? reference : parse_set(parser);
}

static RegexpNode *parse_term(Parser *parser) {
  if (eat(parser, "^")) return new_node(parser, PATTERN_START, NULL);
  if (eat(parser, "$")) return new_node(parser, PATTERN_END, NULL);
  if (eat(parser, "\\b") || eat(parser, "\\B")) {
    RegexpNode *boundary = new_node(parser, PATTERN_BOUNDARY, NULL);
    boundary->is_negated = parser->source.units[parser->at - 1] == 'B';
    return boundary;
  }
  uint32_t first_group = parser->next_group, min, max;
  RegexpNode *atom = parse_atom(parser);
  if (!parse_bounds(parser, &min, &max)) return atom;
  if (min > max || (atom->kind == PATTERN_LOOK && (parser->strict || atom->looks_behind))) invalid(parser);
  RegexpNode *repeat = new_node(parser, PATTERN_REPEAT, atom);
  repeat->min = min;
  repeat->max = max;
  repeat->group = first_group;
  repeat->group_end = parser->next_group;
  repeat->is_lazy = eat(parser, "?");
  return repeat;
}

static RegexpNode *parse_sequence(Parser *parser) {
  RegexpNode *sequence = new_node(parser, PATTERN_SEQUENCE, NULL), **tail = &sequence->child;
  for (; peek(parser, 0) != NONE && !sees(parser, "|") && !sees(parser, ")"); tail = &(*tail)->next)
    *tail = parse_term(parser);
  return sequence;
}

static RegexpNode *parse_choice(Parser *parser) {
  RegexpNode *first = parse_sequence(parser);
  for (RegexpNode *last = first; eat(parser, "|"); last = last->next) last->next = parse_sequence(parser);
  return first->next ? new_node(parser, PATTERN_CHOICE, first) : first;
}

void regexp_parse(Arena *arena, Regexp *regexp, Utf16 source) {
  Parser parser = {.arena = arena,
                   .regexp = regexp,
                   .source = source,
                   .flags = regexp->flags,
                   .next_group = 1,
                   .strict = regexp->flags & REGEXP_CODE_POINTS};
  list_groups(parser);
  regexp->tree = parse_choice(&parser);
  if (parser.at < source.length || parser.next_group != regexp->groups.count) invalid(&parser);
}

bool regexp_parse_flags(Utf16 letters, uint32_t *flags) {
  *flags = 0;
  for (uint32_t i = 0; i < letters.length; i++) {
    uint32_t flag = flag_of(letters.units[i]);
    if (!flag || (*flags & flag)) return false;
    *flags |= flag;
  }
  return (*flags & REGEXP_CODE_POINTS) != REGEXP_CODE_POINTS;
}
