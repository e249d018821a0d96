// Copies of known keys name each of them, and a loop that copies all own keys becomes a spread.
#include "fix/source/loops.h"

enum { MAX_LINE = 120 };

static bool has_comment(const Draft *draft, Span span) {
  Text text = tree_text(draft->tree, span);
  return text_contains(text, "//") || text_contains(text, "/*");
}

// `{ a: source.a, b: source.b }`, without the keys that `pattern` names if there is one.
static const char *literal_of(Draft *draft, const Node *source, const RepairKeys *keys, const Node *pattern,
                              uint32_t at) {
  Lines entries = {0};
  size_t length = 0;
  for (const RepairKey *key = keys->items; key < keys->items + keys->count; key++) {
    bool is_named = false;
    for (const Node *pair = pattern ? pattern->first : NULL; pair; pair = pair->next)
      is_named |= pair->kind == NODE_PAIR && strcmp(name_of(draft, pair->first), key->name) == 0;
    if (is_named) continue;
    vec_push(draft->arena, &entries,
             draft_format(draft, "%s: %s%s", key_source(draft, key->name), source_of(draft, source),
                          member_source(draft, key->name)));
    length += strlen(*vec_last(&entries)) + 2;
  }
  bool is_long = length > MAX_LINE / 2;
  const char *last =
      is_long ? draft_format(draft, "%s%s", draft->newline, draft_copy(draft, indent_at(draft->text, at)))
              : " ";
  Buffer text = {.arena = draft->arena};
  for (uint32_t i = 0; i < entries.count; i++)
    buffer_format(&text, "%s%s%s%s", i ? "," : "{", last, is_long ? draft->indent_unit : "",
                  entries.items[i]);
  return entries.count ? draft_format(draft, "%s%s}", buffer_string(&text), last) : "{}";
}

// `const { a, ...rest } = source`
static bool name_rest(Draft *draft, const Node *rest, const RepairKeys *keys) {
  const Node *pattern = rest->parent, *declarator = pattern->parent, *source = declarator->last,
             *before = NULL;
  if (pattern->kind != NODE_OBJECT_PATTERN || declarator->kind != NODE_DECLARATOR ||
      source->kind != NODE_IDENTIFIER || declarator->next || rest->first->kind != NODE_IDENTIFIER ||
      has_comment(draft, declarator->span))
    return false;
  for (const Node *pair = pattern->first; pair != rest; before = pair, pair = pair->next)
    if (!*name_of(draft, pair->first) || pair->last->kind != NODE_IDENTIFIER) return false;
  const Node *statement = declarator->parent;
  if (!before || statement->parent->kind != NODE_BLOCK) return false;
  const char *keyword = draft_copy(
      draft, text_between(draft->text, statement->span.start, skip_word(draft->text, statement->span.start)));
  Lines lines = {0};
  vec_push(draft->arena, &lines,
           draft_format(draft, "%s %s = %s", keyword, source_of(draft, rest->first),
                        literal_of(draft, source, keys, pattern, statement->span.start)));
  draft_replace(draft, (Span){before->span.end, rest->span.end}, "");
  insert_statements(draft, statement->parent, statement, &lines);
  return true;
}

// `Object.assign(target, source)`, as a statement.
static bool name_stores(Draft *draft, const Node *call, const RepairKeys *keys) {
  const Node *target = call->last->first, *source = call->last->last, *statement = call->parent;
  if (node_count(call->last) != 2 || statement->kind != NODE_EXPRESSION_STATEMENT ||
      statement->parent->kind != NODE_BLOCK || !is_reference(draft, target) || target->kind == NODE_MEMBER ||
      source->kind != NODE_IDENTIFIER || !is_surely_present(draft, source) || has_comment(draft, call->span))
    return false;
  Lines lines = {0};
  for (const RepairKey *key = keys->items; key < keys->items + keys->count; key++) {
    const char *member = member_source(draft, key->name);
    const char *store = draft_format(draft, "%s%s = %s%s", source_of(draft, target), member,
                                     source_of(draft, source), member);
    if (key == keys->items) draft_replace(draft, call->span, store);
    if (key != keys->items) vec_push(draft->arena, &lines, store);
  }
  if (lines.count) insert_statements(draft, statement->parent, statement, &lines);
  return true;
}

static bool is_entry(const Draft *draft, const Node *node, const Node *object, const Node *key) {
  return node->kind == NODE_SUBSCRIPT && is_same_reference(draft, node->first, object) &&
         is_same_reference(draft, node->last, key);
}

static bool is_used_outside(const Node *loop, const Node *key) {
  const Node *function = function_around(loop);
  for (const Node *node = function; node; node = node_after(node, function, node != loop))
    if (node->kind == NODE_IDENTIFIER && node->binding == key->binding) return true;
  return !key->binding || key->binding->function->node != function;
}

// `const copy = {}; for (const key in source) copy[key] = source[key]`
static bool replace_loop(Draft *draft, const Node *node, const RepairKeys *keys) {
  KeyLoop loop = key_loop(draft, node);
  if (!loop.loop || loop.form > GUARD_WRAPS || node->parent->kind != NODE_BLOCK ||
      is_used_outside(node, loop.key))
    return false;
  const Node *body = sole_statement(loop.form == GUARD_WRAPS ? loop.guard->last : node->last),
             *before = node->parent->first;
  while (before != node && before->next != node) before = before->next;
  if (!body || body->kind != NODE_EXPRESSION_STATEMENT || before->kind != NODE_VARIABLES) return false;
  const Node *store = body->first, *copy = before->last->first, *literal = before->last->last;
  if (literal->kind != NODE_OBJECT || literal->first || store->kind != NODE_ASSIGN ||
      !is_entry(draft, store->first, copy, loop.key) ||
      !is_entry(draft, store->last, loop.object, loop.key) ||
      has_comment(draft, (Span){literal->span.start, node->span.end}) ||
      skip_trailing_comments(draft->text, node->span.end) != node->span.end)
    return false;
  bool takes_nullish = !(node->flags & IS_OF), is_own = loop.form == GUARD_WRAPS || !takes_nullish;
  if (keys->count > 0 && (!takes_nullish || is_surely_present(draft, loop.object))) {
    draft_replace(draft, literal->span, literal_of(draft, loop.object, keys, NULL, before->span.start));
  } else if ((is_own || keys->count > 0) && is_modern(draft)) {
    draft_replace(draft, literal->span, draft_format(draft, "{ ...%s }", source_of(draft, loop.object)));
    draft->outcome.title = "copy the object with a spread";
    draft_risk(draft, "symbols and an own `__proto__` are copied too, and nothing that is inherited");
  } else {
    return false;
  }
  // What follows must not run on from a declaration that has no semicolon.
  if (!ends_at(draft->text, before->span.end, ";") && may_run_on(draft, node->span.end)) return false;
  draft_replace(draft, (Span){before->span.end, statement_end(draft, node)}, "");
  return true;
}

bool draft_copy_by_name(Draft *draft, const Repair *repair) {
  // A declared type may lack a key that the objects have.
  if (is_checked(draft)) return false;
  const RepairKeys *keys = &repair->keys;
  const Node *call = node_around(draft, repair->place.span, NODE_CALL);
  const Node *pattern = node_around(draft, repair->place.span, NODE_OBJECT_PATTERN);
  bool is_made = false;
  if (repair->kind == REPAIR_COPY_LOOP) {
    is_made = replace_loop(draft, node_around(draft, repair->place.span, NODE_FOR_EACH), keys);
  } else if (pattern && pattern->last && pattern->last->kind == NODE_REST) {
    is_made = name_rest(draft, pattern->last, keys);
  } else if (call && is_call_of(draft, call, "Object", "assign")) {
    is_made = name_stores(draft, call, keys);
  }
  if (!draft->outcome.title) draft->outcome.title = "copy each property by name";
  draft_risk(draft, "a key that the objects gain in future is not copied");
  return is_made;
}
