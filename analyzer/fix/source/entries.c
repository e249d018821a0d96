#include "fix/source/entries.h"

// A common limit of formatters. A literal that would pass it gets a line for each entry.
enum { MAX_LINE_WIDTH = 100 };

static bool precedes_blank_line(Text text, uint32_t at, uint32_t end) {
  if (!is_one_of(text.bytes[at], "\r\n") || is_at(text, at, "\r\n")) return false;
  uint32_t next = skip_blanks(text, at + 1);
  return next < end && is_one_of(text.bytes[next], "\r\n");
}

// Shares out the comments between two entries, where there is nothing else but spaces and a comma.
static void read_gap(Draft *draft, uint32_t at, uint32_t end, Lines *beside, Lines *above) {
  bool has_own_lines = spans_lines(text_between(draft->text, at, end));
  bool is_beside = has_own_lines || beside == above;
  for (uint32_t start = at; at < end; at++) {
    uint32_t past = skip_comment(draft->text, at);
    if (precedes_blank_line(draft->text, at, end)) vec_push(draft->arena, above, "");
    if (past == at) continue;
    bool precedes_comma =
        is_at(draft->text, skip_trivia(draft->text, at), ",") || is_at(draft->text, end, "}");
    Lines *lines =
        (is_beside || precedes_comma) && !spans_lines(text_between(draft->text, start, at)) ? beside : above;
    vec_push(draft->arena, lines, draft_copy(draft, text_between(draft->text, at, past)));
    at = past - 1;
  }
}

Entries entries_read(Draft *draft, const Node *literal) {
  Entries entries = {.literal = literal, .written = node_count(literal)};
  vec_reserve(draft->arena, &entries.items, entries.written);
  Lines *beside = &entries.opening;
  uint32_t at = literal->span.start + 1;
  EACH_CHILD(node, literal) {
    Entry entry = {node->kind == NODE_SPREAD ? "" : name_of(draft, node->first), source_of(draft, node), node,
                   node->kind == NODE_PAIR ? node->last : node, .turn = entries.items.count};
    read_gap(draft, at, node->span.start, beside, &entry.above);
    vec_push(draft->arena, &entries.items, entry);
    beside = &vec_last(&entries.items)->beside;
    at = node->span.end;
  }
  read_gap(draft, at, literal->span.end - 1, beside, &entries.closing);
  return entries;
}

// Lines inside a template or a continued string are data.
static const char *indented(Draft *draft, Text value) {
  if (text_contains(value, "`") || text_contains(value, "\\\n") || text_contains(value, "\\\r"))
    return draft_copy(draft, value);
  Buffer text = {.arena = draft->arena};
  for (uint32_t i = 0; i < value.length; i++) {
    buffer_add_char(&text, value.bytes[i]);
    if (is_one_of(value.bytes[i], "\r\n") && !is_one_of(byte_at(value, i + 1), "\r\n"))
      buffer_add_string(&text, draft->indent_unit);
  }
  return buffer_string(&text);
}

bool entries_absorb(Draft *draft, Entries *entries, const Holder *holder, const Node *statement) {
  Text text = draft->text;
  const Node *store = statement->first, *member = store->first;
  uint32_t equals = skip_spaces(text, member->span.end);
  const char *key = source_of(draft, member->last);
  const char *plain = draft_format(draft, "%s.%s", source_of(draft, holder->target), key);
  uint32_t tail = skip_spaces(text, store->span.end);
  if (!text_is(text_between(text, statement->span.start, member->span.end), plain) ||
      !is_at(text, equals, "="))
    return false;
  if (statement->span.end != store->span.end && statement->span.end != tail + 1) return false;
  bool is_first = !entries->statement;
  uint32_t from = is_first ? holder->statement->span.end : entries->end, next = skip_trivia(text, from);
  // The tree leaves out `debugger` and the declarations of types.
  if ((is_at(text, next, ";") ? skip_trivia(text, next + 1) : next) != statement->span.start) return false;
  if (memchr(text.bytes + equals, '\0', store->span.end - equals)) return false;

  const char *value = indented(draft, trimmed(text_between(text, equals + 1, store->span.end)));
  // A file that declares with `var` may be meant for ES5.
  bool is_short = strcmp(key, value) == 0 && store->last->kind == NODE_IDENTIFIER &&
                  !(holder->statement->flags & IS_VAR) && holder->target->binding->kind == BINDING_LEXICAL;
  Entry entry = {name_of(draft, member), is_short ? key : draft_format(draft, "%s: %s", key, value),
                 statement, store->last, .turn = entries->items.count};
  // A comment beside the literal's own statement stays with the literal.
  Lines *beside = !is_first ? &vec_last(&entries->items)->beside : &entries->opening;
  read_gap(draft, from, statement->span.start, beside, &entry.above);
  entries->statement = holder->statement;
  entries->end = skip_trailing_comments(text, statement_end(draft, statement));
  read_gap(draft, statement_end(draft, statement), entries->end, &entry.beside, &entry.beside);
  vec_push(draft->arena, &entries->items, entry);
  return true;
}

static uint32_t leading_blanks(const Lines *lines) {
  uint32_t count = 0;
  while (count < lines->count && !*lines->items[count]) count++;
  return count;
}

static bool holds_more(const Lines *lines, bool counts_blanks) {
  return lines->count > (counts_blanks ? 0 : leading_blanks(lines));
}

static bool has_comments(const Entries *entries, bool counts_blanks) {
  for (const Entry *entry = entries->items.items; entry < entries->items.items + entries->items.count;
       entry++)
    if (holds_more(&entry->above, counts_blanks) || entry->beside.count) return true;
  return entries->opening.count || holds_more(&entries->closing, counts_blanks);
}

static bool has_final_comma(const Draft *draft, const Node *literal) {
  return literal->last && is_at(draft->text, skip_trivia(draft->text, literal->last->span.end), ",");
}

static bool has_own_lines(const Draft *draft, const Node *literal) {
  return literal->last && starts_line(draft->text, literal->last->span.start);
}

// As the file's first literal does that has a line for each entry.
static bool takes_final_comma(const Draft *draft, const Node *literal) {
  if (has_own_lines(draft, literal)) return has_final_comma(draft, literal);
  EACH_NODE(node, draft->tree->root) {
    if (node->kind == NODE_OBJECT && has_own_lines(draft, node)) return has_final_comma(draft, node);
  }
  return true;
}

static const char *inner_indent(Draft *draft, const Node *literal) {
  if (has_own_lines(draft, literal))
    return draft_copy(draft, indent_at(draft->text, literal->last->span.start));
  return draft_format(draft, "%s%s", draft_copy(draft, indent_at(draft->text, literal->span.start)),
                      draft->indent_unit);
}

static void add_lines(const Draft *draft, Buffer *text, const char *gap, const Lines *lines, uint32_t first) {
  for (uint32_t i = first; i < lines->count; i++)
    buffer_format(text, "%s%s", *lines->items[i] ? gap : draft->newline, lines->items[i]);
}

// Blank lines divide the literal, so they stay where they are when the entries move.
static void add_blank_lines(const Draft *draft, Buffer *text, const Entries *entries, uint32_t turn) {
  for (const Entry *entry = entries->items.items; entry < entries->items.items + entries->items.count;
       entry++) {
    for (uint32_t i = 0; entry->turn == turn && i < leading_blanks(&entry->above); i++)
      buffer_add_string(text, draft->newline);
  }
}

static const char *on_many_lines(Draft *draft, const Entries *entries) {
  const Node *literal = entries->literal;
  const char *gap = draft_format(draft, "%s%s", draft->newline, inner_indent(draft, literal));
  bool ends_with_comma = takes_final_comma(draft, literal);
  Buffer text = {.arena = draft->arena};
  buffer_add_char(&text, '{');
  // Nothing can follow a comment that runs to the end of its line.
  for (uint32_t i = 0; i < entries->opening.count; i++)
    buffer_format(&text, "%s%s", i ? gap : " ", entries->opening.items[i]);
  for (uint32_t i = 0, turn = 0; i < entries->items.count; i++) {
    const Entry *entry = &entries->items.items[i];
    if (entry->node) add_blank_lines(draft, &text, entries, turn++);
    add_lines(draft, &text, gap, &entry->above, leading_blanks(&entry->above));
    buffer_format(&text, "%s%s%s", gap, entry->text,
                  i + 1 < entries->items.count || ends_with_comma ? "," : "");
    add_lines(draft, &text, " ", &entry->beside, 0);
  }
  add_lines(draft, &text, gap, &entries->closing, 0);
  buffer_format(&text, "%s%s}", draft->newline,
                draft_copy(draft, indent_at(draft->text, literal->span.start)));
  return buffer_string(&text);
}

// NULL if they do not fit.
static const char *on_one_line(Draft *draft, const Entries *entries) {
  const Node *literal = entries->literal;
  const char *padding = literal->first && !is_blank(draft->text.bytes[literal->span.start + 1]) ? "" : " ";
  Buffer text = {.arena = draft->arena};
  for (uint32_t i = 0; i < entries->items.count; i++)
    buffer_format(&text, "%s%s", i ? ", " : "", entries->items.items[i].text);
  const char *line = draft_format(draft, "{%s%s%s}", padding, buffer_string(&text), padding);
  Text indent = indent_at(draft->text, literal->span.start);
  size_t width = (size_t)(draft->text.bytes + literal->span.start - indent.bytes) + strlen(line);
  bool fits = width < MAX_LINE_WIDTH && !spans_lines(text_of(line)) && !has_own_lines(draft, literal);
  return fits && !has_comments(entries, true) ? line : NULL;
}

static void rewrite(Draft *draft, const Entries *entries) {
  const char *line = on_one_line(draft, entries);
  draft_replace(draft, entries->literal->span, line ? line : on_many_lines(draft, entries));
  if (!entries->statement) return;
  uint32_t end = entries->statement->span.end;
  bool is_followed = !ends_line(draft->text, entries->end) || may_run_on(draft, entries->end);
  bool needs_semicolon = is_followed && !ends_at(draft->text, end, ";") &&
                         !is_at(draft->text, skip_trivia(draft->text, entries->end), "}");
  draft_replace(draft, (Span){end, entries->end}, needs_semicolon ? ";" : "");
}

static void insert_after(Draft *draft, const Node *previous, const Entry *added, uint32_t count) {
  const Node *literal = previous->parent;
  uint32_t comma = skip_trivia(draft->text, previous->span.end);
  bool has_comma = is_at(draft->text, comma, ",");
  uint32_t end = has_comma ? comma + 1 : previous->span.end;
  bool is_stacked = has_own_lines(draft, literal) && ends_line(draft->text, end);
  const char *gap =
      is_stacked ? draft_format(draft, "%s%s", draft->newline, inner_indent(draft, literal)) : " ";
  uint32_t at = is_stacked ? skip_trailing_comments(draft->text, end) : end;
  Buffer text = {.arena = draft->arena};
  if (!has_comma) buffer_format(&text, ",%s", draft_copy(draft, text_between(draft->text, end, at)));
  for (uint32_t i = 0; i < count; i++)
    buffer_format(&text, "%s%s%s", gap, added[i].text, has_comma || i + 1 < count ? "," : "");
  draft_replace(draft, (Span){has_comma ? at : end, at}, buffer_string(&text));
}

// With one run of new entries and the others unmoved, or with only moves, the layout can stay as it is.
void entries_write(Draft *draft, const Entries *entries) {
  const Entry *items = entries->items.items;
  uint32_t count = entries->items.count, added = count - entries->written, first_new = 0;
  while (first_new < count && items[first_new].node) first_new++;
  bool is_insertion = added > 0 && first_new > 0 && !entries->statement;
  for (uint32_t i = 0; i < count && is_insertion; i++)
    is_insertion = !items[i].node ? i < first_new + added : items[i].turn == (i < first_new ? i : i - added);

  if (is_insertion) {
    insert_after(draft, items[first_new - 1].node, &items[first_new], added);
  } else if (added == 0 && !has_comments(entries, false)) {
    const Entry *entry = items;
    EACH_CHILD(slot, entries->literal) {
      if (entry->node != slot) draft_replace(draft, slot->span, entry->text);
      entry++;
    }
  } else {
    rewrite(draft, entries);
  }
}
