// `Object.assign({}, a, b)` becomes `{ ...a, ...b }`, which starts from the map of `a`.
#include "fix/draft.h"

static bool is_assign_call(const Draft *draft, const Node *call) {
  const Node *callee = call->first;
  return call->kind == NODE_CALL && callee->kind == NODE_MEMBER &&
         is_global(draft, callee->first, "Object") && strcmp(name_of(draft, callee), "assign") == 0;
}

// There a brace would open a block.
static bool opens_statement(const Node *node) {
  for (; !(node->flags & IS_PARENTHESISED); node = node->parent) {
    const Node *parent = node->parent;
    if (parent->kind == NODE_EXPRESSION_STATEMENT || parent->kind == NODE_FUNCTION) return true;
    if (parent->first != node || parent->span.start != node->span.start) break;
  }
  return false;
}

static bool is_plain_literal(const Draft *draft, const Node *source) {
  if (source->kind != NODE_OBJECT || !source->first) return false;
  EACH_CHILD(entry, source) {
    if (entry->kind != NODE_PAIR || strcmp(name_of(draft, entry->first), "__proto__") == 0) return false;
  }
  return true;
}

// Whether the entries of a source can stand in the copy itself.
static bool may_inline(const Draft *draft, const Node *source) {
  if (!is_plain_literal(draft, source) || spans_lines(tree_text(draft->tree, source->span))) return false;
  return skip_blanks(draft->text, source->span.start + 1) == source->first->span.start &&
         skip_blanks(draft->text, source->last->span.end) + 1 == source->span.end;
}

// Where the call ends with a literal that has a line for each entry, the other sources get lines in that.
static bool spread_into_last(Draft *draft, const Node *call, const Node *first) {
  const Node *last = call->last->last;
  Span opening = {call->span.start, last->span.start + 1};
  Text head = tree_text(draft->tree, opening);
  if (last == first || !is_plain_literal(draft, last) || !ends_line(draft->text, opening.end) ||
      spans_lines(head) || text_contains(head, "/") || opens_statement(call))
    return false;
  Buffer text = {.arena = draft->arena};
  buffer_add_char(&text, '{');
  for (const Node *source = first; source != last; source = source->next)
    buffer_format(&text, "%s%s...%s,", draft->newline,
                  draft_copy(draft, indent_at(draft->text, last->first->span.start)),
                  source_of(draft, source));
  draft_replace(draft, opening, buffer_string(&text));
  draft_replace(draft, (Span){last->span.end, call->span.end}, "");
  return true;
}

bool draft_spread(Draft *draft, const Repair *repair) {
  const Node *literal = node_at(draft, repair->place.span, NODE_OBJECT);
  const Node *whole = literal ? NULL : node_around(draft, repair->place.span, NODE_CALL);
  if (whole && whole->last->first && whole->last->first->kind == NODE_OBJECT) literal = whole->last->first;
  // TypeScript gives the call an intersection type, and the spread another.
  if (draft->is_typescript || !is_modern(draft) || !literal || literal->first || !literal->next) return false;
  const Node *arguments = literal->parent, *call = arguments->parent;
  if (arguments->kind != NODE_ARGUMENTS || arguments->first != literal || !is_assign_call(draft, call))
    return false;
  // A further call would change the copy's shape again.
  if (call->parent->kind == NODE_ARGUMENTS && is_assign_call(draft, call->parent->parent)) return false;
  EACH_CHILD(source, arguments) {
    if (source->kind == NODE_SPREAD || source->flags & IS_PARENTHESISED) return false;
    // The call evaluates all its arguments before it copies any.
    if (source != literal && source != literal->next && effect_of(draft, source) == EFFECT_ANY) return false;
  }
  Span opening = {call->span.start, literal->next->span.start},
       closing = {arguments->last->span.end, call->span.end};
  Text before = tree_text(draft->tree, opening), after = tree_text(draft->tree, closing);
  if (text_contains(before, "/") || text_contains(after, "/") ||
      (opens_statement(call) && starts_line(draft->text, opening.start)))
    return false;

  draft->outcome.title = "copy the object with a spread";
  draft_risk(draft, "an own `__proto__` key is copied, and no longer sets the prototype");
  if (spread_into_last(draft, call, literal->next)) return true;
  bool needs_parentheses = opens_statement(call);
  for (const Node *source = literal->next; source; source = source->next) {
    bool is_first = source == literal->next, is_last = !source->next, is_inline = may_inline(draft, source);
    const char *head = !is_first ? "" : needs_parentheses ? "({ " : "{ ";
    const char *tail = !is_last ? "" : needs_parentheses ? " })" : " }";
    Span start = {is_first ? opening.start : source->span.start,
                  (is_inline ? source->first : source)->span.start};
    Span end = {(is_inline ? source->last : source)->span.end, is_last ? closing.end : source->span.end};
    draft_replace(draft, start, draft_format(draft, "%s%s", head, is_inline ? "" : "..."));
    if (end.start < end.end) draft_replace(draft, end, tail);
  }
  return true;
}
