// A table that starts as `Object.create(null)` is a hash table from the start, and a lookup that misses ends
// there.
#include "fix/draft.h"

// Whether the variable is used in a way that needs `Object.prototype`: for a method, or as text.
static bool needs_prototype(const Draft *draft, const Node *variable) {
  EACH_NODE(use, draft->tree->root) {
    if (use->kind != NODE_IDENTIFIER || use->binding != variable->binding) continue;
    const Node *outer = use->parent;
    bool is_operand =
        outer->kind == NODE_BINARY && outer->op != OP_HAS && outer->op != OP_SAME && outer->op != OP_NOT_SAME;
    if (outer->kind == NODE_MEMBER || outer->kind == NODE_SUBSTITUTION || is_operand) return true;
  }
  return false;
}

bool draft_bare_table(Draft *draft, const Repair *repair) {
  const Node *literal = node_at(draft, repair->place.span, NODE_OBJECT);
  if (!literal || !text_is(tree_text(draft->tree, literal->span), "{}") || declares(draft, "Object"))
    return false;
  const Node *holder = literal->parent->first;
  if (holder->kind == NODE_IDENTIFIER && holder->binding &&
      (!is_file_private(draft, holder) || needs_prototype(draft, holder)))
    return false;
  draft_replace(draft, literal->span, "Object.create(null)");
  draft->outcome.title = "make the table with `Object.create(null)`";
  draft_risk(draft, "the table has no `hasOwnProperty`, `toString` or other inherited property");
  return true;
}
