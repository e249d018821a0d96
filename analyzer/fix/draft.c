#include "fix/draft.h"
#include "rules/shared/keys.h"

const char *draft_format(Draft *draft, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(draft->arena, format, arguments);
  va_end(arguments);
  return text;
}

const char *draft_copy(Draft *draft, Text text) { return arena_copy(draft->arena, text.bytes, text.length); }

const char *source_of(Draft *draft, const Node *node) {
  return draft_copy(draft, tree_text(draft->tree, node->span));
}

void draft_replace(Draft *draft, Span span, const char *text) {
  vec_push(draft->arena, &draft->outcome.edits, (Edit){{draft->file, span}, text});
}

void draft_insert(Draft *draft, uint32_t at, const char *text) { draft_replace(draft, (Span){at, at}, text); }

void draft_risk(Draft *draft, const char *risk) {
  if (!draft->outcome.risk) draft->outcome.risk = risk;
}

bool draft_mentions(const Draft *draft, Mention mention, const char *name) {
  return is_mentioned(draft->mentions, draft->file, mention, name);
}

bool is_identifier(const char *name) {
  for (const char *byte = name; *byte; byte++)
    if (!is_word_byte(*byte) || *byte & 0x80) return false;
  return *name && !is_digit(*name);
}

const char *key_source(Draft *draft, const char *name) {
  if (is_identifier(name)) return name;
  Buffer quoted = {.arena = draft->arena};
  buffer_add_char(&quoted, '"');
  for (const char *byte = name; *byte; byte++) {
    // `<` could end the script of a component.
    bool is_special = (uint8_t)*byte < ' ' || is_one_of(*byte, "\"\\<");
    buffer_format(&quoted, is_special ? "\\x%02x" : "%c", *byte);
  }
  buffer_add_char(&quoted, '"');
  return buffer_string(&quoted);
}

const char *member_source(Draft *draft, const char *name) {
  return draft_format(draft, is_identifier(name) ? ".%s" : "[%s]", key_source(draft, name));
}

bool may_intercept(const Draft *draft, const char *name) {
  return draft_mentions(draft, MENTION_ACCESSOR, name) || draft_mentions(draft, MENTION_DEFINITION, name);
}

bool is_on_every_object(const char *name) {
  static const char *const inherited[] = {
      "__proto__",      "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable",
      "toLocaleString", "toString",    "valueOf"};
  for (size_t i = 0; i < COUNT_OF(inherited); i++)
    if (strcmp(name, inherited[i]) == 0) return true;
  return false;
}

bool may_fill(const Draft *draft, const RepairKey *key) {
  const char *name = key->name;
  return !key->is_suppressed && !is_on_every_object(name) && !key_is_symbol(name) &&
         !draft_mentions(draft, MENTION_PRESENCE, name);
}

const char *initial_value_source(Draft *draft, const RepairKey *key) {
  if (key->initial_value == INITIAL_INHERITED)
    return draft_format(draft, "this%s", member_source(draft, key->name));
  if (key->initial_value == INITIAL_UNDEFINED || draft->hides_nan ||
      draft_mentions(draft, MENTION_NULLISH, key->name))
    return "undefined";
  if (key->initial_value == INITIAL_RARE_DOUBLE && draft_mentions(draft, MENTION_JSON, ""))
    return "undefined";
  return key->initial_value == INITIAL_INTEGER ? "0" : "NaN";
}

// As the nearest code does that ends a line with a statement: a bundle can mix both styles.
static bool omits_semicolons(const Draft *draft, const Node *block) {
  for (; block; block = block->parent) {
    EACH_NODE(node, block) {
      bool is_simple = node->kind == NODE_EXPRESSION_STATEMENT || node->kind == NODE_RETURN;
      if (is_simple && ends_line(draft->text, node->span.end))
        return !ends_at(draft->text, statement_end(draft, node), ";");
    }
  }
  return false;
}

static const char *indent_inside(Draft *draft, const Node *block) {
  uint32_t first = skip_trivia(draft->text, block->span.start + 1);
  if (first + 1 < block->span.end && starts_line(draft->text, first))
    return draft_copy(draft, indent_at(draft->text, first));
  return draft_format(draft, "%s%s", draft_copy(draft, indent_at(draft->text, block->span.start)),
                      draft->indent_unit);
}

bool may_run_on(const Draft *draft, uint32_t at) {
  at = skip_trivia(draft->text, at);
  Text word = text_between(draft->text, at, skip_word(draft->text, at));
  return is_one_of(byte_at(draft->text, at), "([`+-*/<") || text_is(word, "in") ||
         text_is(word, "instanceof");
}

uint32_t statement_end(const Draft *draft, const Node *statement) {
  uint32_t end = statement->span.end;
  return ends_at(draft->text, end, ";") && starts_line(draft->text, end - 1)
             ? skip_spaces_back(draft->text, end - 1)
             : end;
}

void insert_statements(Draft *draft, const Node *block, const Node *anchor, const Lines *lines) {
  Text text = draft->text;
  uint32_t at = anchor ? statement_end(draft, anchor) : block->span.start + 1;
  if (anchor && is_at(text, skip_blanks(text, at), ";")) at = skip_blanks(text, at) + 1; // A field's.
  bool is_empty = !anchor && skip_blanks(text, at) + 1 == block->span.end;
  bool has_own_lines = is_empty || ends_line(text, at);
  const char *end = has_own_lines && !may_run_on(draft, at) && omits_semicolons(draft, block) ? "" : ";";
  const char *gap =
      has_own_lines ? draft_format(draft, "%s%s", draft->newline, indent_inside(draft, block)) : " ";

  Buffer inserted = {.arena = draft->arena};
  if (!has_own_lines && anchor && !ends_at(text, at, ";")) buffer_add_char(&inserted, ';');
  for (uint32_t i = 0; i < lines->count; i++) buffer_format(&inserted, "%s%s%s", gap, lines->items[i], end);
  if (!has_own_lines && !is_blank(byte_at(text, at))) buffer_add_char(&inserted, ' ');
  if (is_empty) buffer_format(&inserted, "%s%s", draft->newline, draft_copy(draft, indent_at(text, at)));
  if (has_own_lines && !is_empty) at = skip_trailing_comments(text, at);
  draft_replace(draft, (Span){at, is_empty ? block->span.end - 1 : at}, buffer_string(&inserted));
}

const char *reindented(Draft *draft, const Node *root, Span span, Text from, Text to) {
  EACH_NODE(node, root) {
    bool is_text = node->kind == NODE_TEMPLATE || node->kind == NODE_STRING || node->kind == NODE_JSX;
    if (is_text && node->span.start >= span.start && node->span.end <= span.end &&
        spans_lines(tree_text(draft->tree, node->span)))
      return NULL;
  }
  Buffer text = {.arena = draft->arena};
  for (uint32_t at = span.start; at < span.end;) {
    char byte = draft->text.bytes[at++];
    buffer_add_char(&text, byte);
    bool is_indented =
        span.end - at >= from.length && memcmp(draft->text.bytes + at, from.bytes, from.length) == 0;
    if (byte != '\n' || !is_indented || is_one_of(byte_at(draft->text, at), "\r\n")) continue;
    buffer_add(&text, to.bytes, to.length);
    at += from.length;
  }
  return buffer_string(&text);
}
