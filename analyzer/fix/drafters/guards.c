// Tests that keep from an access the values that would spoil its cache: negative indices, and primitives.
#include "fix/draft.h"

static bool is_callee(const Node *node) {
  return (node->parent->kind == NODE_CALL || node->parent->kind == NODE_NEW) && node->parent->first == node;
}

// Whether a conditional expression can stand there without parentheses.
static bool takes_any_expression(const Node *node) {
  NodeKind outer = node->parent->kind;
  return node->flags & IS_PARENTHESISED || outer == NODE_DECLARATOR || outer == NODE_RETURN ||
         outer == NODE_ARGUMENTS || outer == NODE_FUNCTION || outer == NODE_ASSIGN || outer == NODE_PAIR ||
         outer == NODE_ARRAY;
}

// `n > 0` for the index `n - 1`, and `n >= 2` for `n - 2`; NULL for any other.
static const char *lower_bound(Draft *draft, const Node *index) {
  if (index->kind != NODE_BINARY || index->op != OP_SUBTRACT || index->last->kind != NODE_NUMBER ||
      !is_reference(draft, index->first))
    return NULL;
  const char *left = source_of(draft, index->first), *right = source_of(draft, index->last);
  return strcmp(right, "1") == 0 ? draft_format(draft, "%s > 0", left)
                                 : draft_format(draft, "%s >= %s", left, right);
}

bool draft_bounds(Draft *draft, const Repair *repair) {
  const Node *access = node_around(draft, repair->place.span, NODE_SUBSCRIPT);
  if (!access || is_assigned(access) || is_callee(access) || access->flags & IS_OPTIONAL ||
      !is_reference(draft, access->first) || declares(draft, "undefined"))
    return false;
  const char *test = lower_bound(draft, access->last);
  uint32_t after = skip_blanks(draft->text, access->span.end);
  bool is_bare = takes_any_expression(access) && !is_word_byte(byte_at(draft->text, after)) &&
                 !is_at(draft->text, after, "!");
  // A parenthesis that opens a line could continue the statement before it.
  if (!test || (!is_bare && starts_line(draft->text, access->span.start))) return false;
  // To a type checker an element is never missing.
  bool needs_mark = is_checked(draft) && !draft->checks.has_lax_nulls && !is_tested(draft, access) &&
                    !is_compared_or_defaulted(access) && !is_at(draft->text, after, "?.") &&
                    !is_at(draft->text, after, "!");
  if (needs_mark && !draft->is_typescript) return false;
  draft_insert(draft, access->span.start, draft_format(draft, "%s%s ? ", is_bare ? "" : "(", test));
  draft_insert(draft, access->span.end,
               draft_format(draft, " : undefined%s%s", needs_mark ? "!" : "", is_bare ? "" : ")"));
  draft->outcome.title = "test the index first";
  draft_risk(draft, "a property with a negative number for its name is no longer read");
  return true;
}

// The test that is false if `access` gives `undefined`: the access itself, or `typeof access === 'function'`.
static const Node *duck_test(const Draft *draft, const Node *access) {
  const Node *outer = access->parent, *comparison = outer->parent;
  if (outer->kind != NODE_UNARY || outer->op != OP_TYPEOF) return is_tested(draft, access) ? access : NULL;
  bool is_equality =
      comparison->kind == NODE_BINARY && (comparison->op == OP_SAME || comparison->op == OP_EQUAL);
  return is_equality && comparison->last->kind == NODE_STRING &&
                 strcmp(name_of(draft, comparison->last), "undefined") != 0
             ? comparison
             : NULL;
}

static bool takes_conjunction(const Node *node) {
  const Node *outer = node->parent;
  if (outer->kind == NODE_LOGICAL) return is_and(outer) || outer->op == OP_JUMP_IF_TRUE;
  return takes_any_expression(node) || outer->kind == NODE_IF || outer->kind == NODE_WHILE ||
         outer->kind == NODE_CONDITIONAL;
}

static char quote_of(const Draft *draft, const Node *near) {
  for (; near; near = near->parent) {
    EACH_NODE(node, near) {
      if (node->kind == NODE_STRING && is_one_of(byte_at(draft->text, node->span.start), "'\""))
        return draft->text.bytes[node->span.start];
    }
  }
  return '\'';
}

bool draft_type_guard(Draft *draft, const Repair *repair) {
  const Node *access = node_around(draft, repair->place.span, NODE_MEMBER);
  const Node *keyed = node_around(draft, repair->place.span, NODE_SUBSCRIPT);
  if (!access || (keyed && keyed->span.start >= access->span.start && keyed->span.end <= access->span.end))
    access = keyed;
  if (!access || access->first->kind != NODE_IDENTIFIER || !is_reference(draft, access->first)) return false;
  // A key that varies may be one that primitives have.
  if (access == keyed && !is_constant(draft, keyed->last)) return false;
  const Node *test = duck_test(draft, access);
  if (!test || !takes_conjunction(test)) return false;
  if (is_checked(draft) && !is_declared_as(draft, access->first, "any")) return false;
  Buffer guard = {.arena = draft->arena};
  char quote = quote_of(draft, test);
  for (uint32_t i = 0; i < repair->keys.count; i++)
    buffer_format(&guard, "typeof %s !== %c%s%c && ", source_of(draft, access->first), quote,
                  repair->keys.items[i].name, quote);
  draft_insert(draft, test->span.start, buffer_string(&guard));
  draft->outcome.title = "keep primitives from the tests of a property that they lack";
  draft_risk(draft,
             "a property that is added to `String.prototype` or `Number.prototype` is no longer found");
  return true;
}
