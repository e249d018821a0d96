// Tests that keep from an access the values that would spoil its cache: negative indices, and primitives.
#include "fix/draft.h"

static bool is_callee(const Node *node) {
  return (node->parent->kind == NODE_CALL || node->parent->kind == NODE_NEW) && node->parent->first == node;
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

static char quote_of(const Draft *draft, const Node *near) {
  for (; near; near = near->parent) {
    EACH_NODE(node, near) {
      if (node->kind == NODE_STRING && is_one_of(byte_at(draft->text, node->span.start), "'\""))
        return draft->text.bytes[node->span.start];
    }
  }
  return '\'';
}

// `typeof v === 'string' || typeof v === 'number'`, with the given operators.
static const char *type_tests(Draft *draft, const Node *variable, const RepairKeys *types,
                              const char *comparison, const char *joint) {
  Buffer tests = {.arena = draft->arena};
  char quote = quote_of(draft, variable);
  for (uint32_t i = 0; i < types->count; i++)
    buffer_format(&tests, "%stypeof %s %s %c%s%c", i ? joint : "", source_of(draft, variable), comparison,
                  quote, types->items[i].name, quote);
  return buffer_string(&tests);
}

// Whether the access reads a variable that `typeof` may test: a checker would narrow any other type than
// `any`.
static bool may_test_receiver(const Draft *draft, const Node *access) {
  return access && access->first->kind == NODE_IDENTIFIER && is_reference(draft, access->first) &&
         (!is_checked(draft) || is_declared_as(draft, access->first, "any"));
}

static const char *const GUARD_TITLE = "keep primitives from the reads whose result is known for them";

bool draft_type_guard(Draft *draft, const Repair *repair) {
  const Node *access = node_around(draft, repair->place.span, NODE_MEMBER);
  const Node *keyed = node_around(draft, repair->place.span, NODE_SUBSCRIPT);
  if (!access || (keyed && keyed->span.start >= access->span.start && keyed->span.end <= access->span.end))
    access = keyed;
  if (!may_test_receiver(draft, access)) return false;
  // A key that varies may be one that primitives have.
  if (access == keyed && !is_constant(draft, keyed->last)) return false;
  const Node *test = duck_test(draft, access);
  if (!test || !takes_conjunction(test)) return false;
  draft_insert(draft, test->span.start,
               draft_format(draft, "%s && ", type_tests(draft, access->first, &repair->keys, "!==", " && ")));
  draft->outcome.title = GUARD_TITLE;
  draft_risk(draft,
             "a property that is added to `String.prototype` or `Number.prototype` is no longer found");
  return true;
}

// Puts `prefix` before the node, and parentheses around both unless it `is_bare`.
static bool prefix_with(Draft *draft, const Node *node, const char *prefix, bool is_bare) {
  // A parenthesis that opens a line could continue the statement before it, unless an operator ends that
  // line.
  char before = byte_at(draft->text, skip_spaces_back(draft->text, node->span.start) - 1);
  if (!is_bare && starts_line(draft->text, node->span.start) && !is_one_of(before, "&|?(")) return false;
  draft_insert(draft, node->span.start, draft_format(draft, "%s%s", is_bare ? "" : "(", prefix));
  if (!is_bare) draft_insert(draft, node->span.end, ")");
  return true;
}

// A primitive passes `typeof v.valueOf === 'function'`, and is its own `v.valueOf()`.
bool draft_shortcut(Draft *draft, const Repair *repair) {
  const Node *access = node_around(draft, repair->place.span, NODE_MEMBER);
  if (!may_test_receiver(draft, access) || access->flags & IS_OPTIONAL) return false;
  const char *tests = type_tests(draft, access->first, &repair->keys, "===", " || ");
  const Node *call = plain_call_of(access), *test = duck_test(draft, access);
  draft->outcome.title = GUARD_TITLE;
  draft_risk(draft,
             "a method that replaces one of `String.prototype` or `Number.prototype` is no longer found");
  if (test && test != access && strcmp(name_of(draft, test->last), "function") == 0) {
    bool takes_disjunction = takes_any_expression(test) || (takes_conjunction(test) && !is_and(test->parent));
    return prefix_with(draft, test, draft_format(draft, "%s || ", tests), takes_disjunction);
  }
  if (!call || call->last->first || strcmp(name_of(draft, access), "valueOf") != 0) return false;
  bool is_bare = takes_any_expression(call) &&
                 !is_word_byte(byte_at(draft->text, skip_blanks(draft->text, call->span.end)));
  return prefix_with(draft, call, draft_format(draft, "%s ? %s : ", tests, source_of(draft, access->first)),
                     is_bare);
}
