// `delete o.k` becomes `o.k = undefined`.
#include "fix/draft.h"

// `process.env.k = undefined` would store the string "undefined".
static bool may_be_environment(Draft *draft, const Node *receiver) {
  if (text_contains(tree_text(draft->tree, receiver->span), "process") ||
      strcmp(name_of(draft, receiver), "env") == 0)
    return true;
  if (!draft_mentions(draft, MENTION_ENVIRONMENT, "") || receiver->kind == NODE_THIS) return false;
  const Node *declarator = sole_declarator(draft, receiver);
  return !declarator || (declarator->last->kind != NODE_OBJECT && declarator->last->kind != NODE_NEW);
}

static bool is_optional_chain(const Node *node) {
  for (; node_is_access(node) || node->kind == NODE_CALL; node = node->first)
    if (node->flags & IS_OPTIONAL) return true;
  return false;
}

bool draft_delete(Draft *draft, const Repair *repair) {
  const Node *removal = node_at(draft, repair->place.span, NODE_UNARY);
  const RepairKey *key = &repair->keys.items[0];
  if (!removal || removal->op != OP_DELETE || removal->parent->kind != NODE_EXPRESSION_STATEMENT)
    return false;
  const Node *member = removal->first;
  bool is_named =
      member->kind == NODE_MEMBER || (member->kind == NODE_SUBSCRIPT && member->last->kind == NODE_STRING);
  if (!is_named || is_optional_chain(member) || !may_fill(draft, key) || may_intercept(draft, key->name) ||
      may_be_environment(draft, member->first))
    return false;

  uint32_t operand = skip_spaces(draft->text, skip_word(draft->text, removal->span.start));
  // Without its keyword the statement must not continue the one before, or read as a block.
  char before = byte_at(draft->text, skip_spaces_back(draft->text, removal->span.start) - 1);
  char first = byte_at(draft->text, skip_trivia(draft->text, operand));
  if (!is_word_byte(first) && !(first == '(' && is_one_of(before, ";{"))) return false;
  draft_replace(draft, (Span){removal->span.start, operand}, "");
  const char *initial_value =
      typed_initial_value(draft, key, typing_of_member(draft, member->first, key->name));
  if (!initial_value) return false;
  draft_insert(draft, removal->span.end, draft_format(draft, " = %s", initial_value));
  draft->outcome.title = draft_format(draft, "set `%s` to `undefined` instead of deleting it", key->name);
  draft_risk(draft, "the key stays on the object");
  return true;
}
