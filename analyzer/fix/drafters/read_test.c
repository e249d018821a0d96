// `hasOwnProperty.call(o, 'k')` becomes `o.k !== undefined`, which has an inline cache.
#include "fix/source/loops.h"

static bool reads_as_it_tests(const Draft *draft, const Node *object, const char *name) {
  if (is_on_every_object(name) || may_intercept(draft, name) || draft_mentions(draft, MENTION_UNSET, name) ||
      draft_mentions(draft, MENTION_OBJECT_PROTOTYPE, ""))
    return false;
  // The comparison would narrow any other type.
  Fit fit = typing_of_member(draft, object, name).fit;
  return !is_checked(draft) || fit == FIT_ANY || fit == FIT_OPTIONAL;
}

bool draft_read_test(Draft *draft, const Repair *repair) {
  const Node *call = node_around(draft, repair->place.span, NODE_CALL);
  OwnTest test = call ? own_test(draft, call) : (OwnTest){0};
  const char *name = repair->keys.items[0].name;
  if (!test.object || test.key->kind != NODE_STRING || strcmp(name_of(draft, test.key), name) != 0 ||
      !is_reference(draft, test.object) || !reads_as_it_tests(draft, test.object, name) ||
      declares(draft, "undefined"))
    return false;
  bool is_negated =
      call->parent->kind == NODE_UNARY && call->parent->op == OP_NOT && !(call->flags & IS_PARENTHESISED);
  const Node *whole = is_negated ? call->parent : call;
  if (!takes_conjunction(whole) || text_contains(tree_text(draft->tree, whole->span), "/")) return false;
  draft_replace(draft, whole->span,
                draft_format(draft, "%s%s %s undefined", source_of(draft, test.object),
                             member_source(draft, name), is_negated ? "===" : "!=="));
  draft->outcome.title = draft_format(draft, "compare `%s` with `undefined`", name);
  draft_risk(draft, "an inherited property now counts, and one that holds `undefined` does not");
  return true;
}
