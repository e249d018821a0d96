// Builds an array without the holes that `new Array(n)` starts it with.
#include "fix/draft.h"

static const char UNCHECKED_LENGTH[] = "a length that is not valid no longer throws";

static bool reads_alike(const Draft *draft, const Node *left, const Node *right) {
  return text_equal(tree_text(draft->tree, left->span), tree_text(draft->tree, right->span));
}

static bool is_valid_length(const Draft *draft, const Node *length) {
  const Node *declarator = sole_declarator(draft, length);
  if (declarator && declarator->parent->flags & IS_LEXICAL) length = declarator->last;
  return length->kind == NODE_NUMBER && length->number <= INT32_MAX &&
         length->number == (double)(int32_t)length->number;
}

// `number` of `new Array<number>(n)`.
static const char *element_type(Draft *draft, const Node *creation) {
  Text type = trimmed(text_between(draft->text, creation->first->span.end, creation->last->span.start));
  return is_at(type, 0, "<") ? draft_copy(draft, text_between(type, 1, type.length - 1)) : "any";
}

// On the targets where `fill` leaves the array holey.
static bool replace_fill(Draft *draft, const Node *creation, const Node *length) {
  const Node *call = creation->parent->parent;
  if (call->kind != NODE_CALL || call->first != creation->parent || node_count(call->last) != 1) return false;
  const Node *value = call->last->first;
  // An object would be made anew for each element.
  bool is_simple = !has_kind(value, NODE_OBJECT) && !has_kind(value, NODE_ARRAY) &&
                   !has_kind(value, NODE_FUNCTION) && !has_kind(value, NODE_REGEXP);
  if (!is_simple || effect_of(draft, value) > EFFECT_LOOKS ||
      text_contains(tree_text(draft->tree, call->span), "/"))
    return false;
  const char *type = draft->is_typescript ? draft_format(draft, ": %s", element_type(draft, creation)) : "";
  Text size = text_between(draft->text, creation->last->span.start + 1, creation->last->span.end - 1);
  Text filler = text_between(draft->text, call->last->span.start + 1, call->last->span.end - 1);
  if (ends_at(trimmed(filler), trimmed(filler).length, ",")) return false;
  draft_replace(draft, call->span,
                draft_format(draft, "Array.from({ length: %s }, ()%s => %s)", draft_copy(draft, size), type,
                             draft_copy(draft, filler)));
  if (!is_valid_length(draft, length)) draft_risk(draft, UNCHECKED_LENGTH);
  return true;
}

// The counter of `for (let i = 0; i < bound; i++)`, or NULL.
static const Binding *counter_of(const Node *loop) {
  if (loop->kind != NODE_FOR || node_count(loop) != 4) return NULL;
  const Node *start = loop->first, *test = start->next, *update = test->next;
  if (start->kind == NODE_VARIABLES || start->kind == NODE_EXPRESSION_STATEMENT)
    start = start->first == start->last ? start->first : NULL;
  if (test->kind == NODE_EXPRESSION_STATEMENT) test = test->first;
  if (!start || (start->kind != NODE_DECLARATOR && start->kind != NODE_ASSIGN) ||
      start->first->kind != NODE_IDENTIFIER)
    return NULL;
  const Binding *counter = start->first->binding;
  bool starts_at_zero = start->last->kind == NODE_NUMBER && start->last->number == 0;
  bool is_below = test->kind == NODE_BINARY && test->op == OP_LESS && test->first->kind == NODE_IDENTIFIER &&
                  test->first->binding == counter;
  bool adds_one =
      update->kind == NODE_UPDATE || (update->kind == NODE_COMPOUND_ASSIGN &&
                                      update->last->kind == NODE_NUMBER && update->last->number == 1);
  bool counts = adds_one && update->op == OP_ADD && update->first->kind == NODE_IDENTIFIER &&
                update->first->binding == counter;
  return starts_at_zero && is_below && counts ? counter : NULL;
}

static bool is_element_store(const Draft *draft, const Node *statement, const Node *array,
                             const Binding *counter) {
  const Node *store = statement->kind == NODE_EXPRESSION_STATEMENT ? statement->first : statement;
  if (store->kind != NODE_ASSIGN || store->first->kind != NODE_SUBSCRIPT) return false;
  const Node *index = store->first->last;
  return reads_alike(draft, store->first->first, array) && index->kind == NODE_IDENTIFIER &&
         index->binding == counter;
}

// Any other key could be "length".
static bool is_index(const Node *key, const Binding *counter) {
  return key->kind == NODE_NUMBER || (key->kind == NODE_IDENTIFIER && key->binding == counter) ||
         (key->kind == NODE_BINARY && key->op != OP_ADD);
}

// Whether each round stores its element, and does nothing with the array but read others.
static bool fills_in_order(const Draft *draft, const Node *body, const Node *array, const Binding *counter) {
  const Node *store = body->kind == NODE_BLOCK ? body->first : body;
  while (store && !is_element_store(draft, store, array, counter)) store = store == body ? NULL : store->next;
  if (!store) return false;
  EACH_NODE(node, body) {
    if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) return false;
    if (node->kind == NODE_IDENTIFIER && node->binding == counter && node->role != ROLE_READ) return false;
    if (node->kind != array->kind || !reads_alike(draft, node, array)) continue;
    const Node *element = node->parent, *use = element->parent;
    if (element->kind != NODE_SUBSCRIPT || element->first != node || !is_index(element->last, counter))
      return false;
    if (array->kind == NODE_IDENTIFIER && node->binding != array->binding) return false;
    bool is_operand = use->kind == NODE_BINARY || use->kind == NODE_ARGUMENTS ||
                      (use->kind == NODE_ASSIGN && use->last == element);
    if (!is_operand && use->parent != store) return false;
  }
  return true;
}

// In the loop's header, that name would mean the counter.
static bool names_counter(const Node *length, const Node *counter) {
  EACH_NODE(node, length) {
    if (node->kind == NODE_IDENTIFIER && node->name == counter->name) return true;
  }
  return false;
}

static bool grow_in_loop(Draft *draft, const Node *creation, const Node *length) {
  Holder holder = holder_of(creation);
  const Binding *counter = holder.next ? counter_of(holder.next) : NULL;
  if (!counter || effect_of(draft, length) == EFFECT_ANY ||
      !fills_in_order(draft, holder.next->last, holder.target, counter))
    return false;
  const Node *test = holder.next->first->next, *array = holder.target;
  if (test->kind == NODE_EXPRESSION_STATEMENT) test = test->first;
  const Node *bound = test->last;
  bool is_own_length = bound->kind == NODE_MEMBER && reads_alike(draft, bound->first, array) &&
                       strcmp(name_of(draft, bound), "length") == 0;
  bool is_steady = length->kind == NODE_NUMBER ||
                   (length->kind == NODE_IDENTIFIER && length->binding && !length->binding->is_reassigned);
  if (is_own_length ? !is_steady : !reads_alike(draft, bound, length)) return false;
  if (text_contains(tree_text(draft->tree, creation->span), "/") || names_counter(length, test->first))
    return false;

  bool is_annotated =
      array->parent->kind == NODE_ASSIGN || annotation_after(draft, array, creation->span.start).length;
  const char *type = element_type(draft, creation);
  const char *typed = draft_format(draft, is_identifier(type) ? "[] as %s[]" : "[] as Array<%s>", type);
  draft_replace(draft, creation->span, draft->is_typescript && !is_annotated ? typed : "[]");
  if (is_own_length) draft_replace(draft, bound->span, source_of(draft, length));
  if (!is_valid_length(draft, length)) draft_risk(draft, UNCHECKED_LENGTH);
  if (array->kind != NODE_IDENTIFIER || is_exposed(draft, array) || counter->is_captured)
    draft_risk(draft, "the array is shorter until it is filled");
  return true;
}

bool draft_packing(Draft *draft, const Repair *repair) {
  const Node *creation = node_at(draft, repair->place.span, NODE_NEW);
  if (!creation) creation = node_at(draft, repair->place.span, NODE_CALL);
  if (!creation || !is_global(draft, creation->first, "Array") || creation->last->kind != NODE_ARGUMENTS)
    return false;
  const Node *length = creation->last->first;
  if (!length || length->next || length->kind == NODE_SPREAD || creation->flags & IS_PARENTHESISED)
    return false;
  draft->outcome.title = "build the array without holes";
  bool is_filled =
      creation->parent->kind == NODE_MEMBER && strcmp(name_of(draft, creation->parent), "fill") == 0;
  return is_filled ? replace_fill(draft, creation, length) : grow_in_loop(draft, creation, length);
}
