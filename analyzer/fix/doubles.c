// Starts a field of doubles with a double, so that V8 neither boxes its values nor replaces the map.
#include "fix/draft.h"

static const char CHANGED_VALUE[] = "the property starts with another value";

static bool is_store_to_this(const Node *store) { return store && store->first->first->kind == NODE_THIS; }

static bool has_prying_field(const Node *class_node) {
  EACH_CHILD(member, node_find(class_node, NODE_CLASS_BODY)) {
    if (has_kind(member, NODE_DECORATOR) || (member->kind == NODE_FIELD && has_kind(member, NODE_THIS)))
      return true;
  }
  return node_find(class_node, NODE_HERITAGE) || node_find(class_node, NODE_DECORATOR);
}

// Whether no program can give the class a setter or a subclass: it is only ever constructed.
static bool is_final(const Draft *draft, const Node *class_node) {
  const Node *name = class_node->first;
  if (!(class_node->flags & IS_DECLARATION) || class_node->parent->kind == NODE_EXPORT || draft->has_eval)
    return false;
  // Both can hand out the class without naming it.
  if (has_kind(class_node, NODE_STATIC_BLOCK) || has_kind(class_node, NODE_NEW_TARGET)) return false;
  if (has_prying_field(class_node) || draft_mentions(draft, MENTION_OBJECT_PROTOTYPE, "") ||
      draft_mentions(draft, MENTION_REFLECTION, ""))
    return false;
  EACH_NODE(node, draft->tree->root) {
    if (node->kind == NODE_METHOD && node->flags & IS_SETTER && node->parent->parent == class_node)
      return false;
    if (node == name || node->kind != NODE_IDENTIFIER || node->name != name->name) continue;
    if (node->parent->kind != NODE_NEW || node->parent->first != node) return false;
  }
  return true;
}

// Whether the constructor overwrites the field before anything else can get at the object. Only stores to the
// class's own fields may come first, as any other could run a subclass's setter.
static bool is_overwritten_unseen(const Draft *draft, const Node *field) {
  const Node *body = field->parent, *constructor = body->first->first->next;
  if (has_prying_field(body->parent) || has_kind(constructor->first, NODE_THIS) || draft->has_eval)
    return false;
  EACH_CHILD(statement, constructor->last) {
    const Node *store = named_store(statement);
    if (!is_store_to_this(store) || has_kind(store->last, NODE_THIS) || has_kind(store->last, NODE_SUPER))
      return false;
    const Node *stored = class_field(draft, body, name_of(draft, store->first));
    if (stored == field) return true;
    if (!stored || (draft->is_typescript && !is_final(draft, body->parent))) return false;
  }
  return false;
}

static bool start_declaration(Draft *draft, const Node *field, const char *name) {
  if (field->flags & IS_AMBIENT || !typing_of_field(draft, field).takes_numbers) return false;
  if (!is_overwritten_unseen(draft, field)) {
    if (draft_mentions(draft, MENTION_NULLISH, name)) return false;
    draft_risk(draft, CHANGED_VALUE);
  }
  initialise_field(draft, field, "NaN");
  return true;
}

// In arithmetic `undefined` acts as `NaN`, and `null` as zero.
static bool replace_value(Draft *draft, const Node *value, const char *name) {
  bool is_missing = value->kind == NODE_NULL || is_global(draft, value, "undefined");
  bool is_zero = value->kind == NODE_NUMBER && value->number == 0;
  if (!is_zero && (!is_missing || draft_mentions(draft, MENTION_NULLISH, name))) return false;
  bool is_counted_on = is_zero || (value->kind == NODE_NULL && draft_mentions(draft, MENTION_UPDATE, name));
  draft_replace(draft, value->span, is_counted_on ? "-0" : "NaN");
  draft_risk(draft, CHANGED_VALUE);
  return true;
}

// The first value decides the field's representation, and later integers do not change it.
static bool store_double_first(Draft *draft, const Node *store, const char *name) {
  const Node *statement = store->parent, *block = statement->parent, *function = block->parent;
  if (!is_store_to_this(named_store(statement)) || block->kind != NODE_BLOCK ||
      function->kind != NODE_FUNCTION)
    return false;
  if (has_kind(store->last, NODE_THIS) || !typing_of_member(draft, store->first->first, name).takes_numbers)
    return false;
  const Node *method = function->parent, *previous = NULL;
  bool is_unseen = method->flags & IS_CONSTRUCTOR && is_final(draft, method->parent->parent);
  for (const Node *other = block->first; other != statement; previous = other, other = other->next) {
    const Node *earlier = named_store(other);
    is_unseen &= is_store_to_this(earlier) && !has_kind(earlier->last, NODE_THIS);
  }
  if (!is_unseen) draft_risk(draft, "a setter for the property would run twice");
  Lines lines = {0};
  vec_push(
      draft->arena, &lines,
      draft_format(draft, "%s = NaN /* starts the field as a double */", source_of(draft, store->first)));
  insert_statements(draft, block, previous, &lines);
  return true;
}

bool draft_double(Draft *draft, const Repair *repair) {
  const char *name = repair->keys.items[0].name;
  const Node *field = node_at(draft, repair->place.span, NODE_FIELD),
             *pair = node_at(draft, repair->place.span, NODE_PAIR);
  const Node *store = node_at(draft, repair->place.span, NODE_ASSIGN);
  draft->outcome.title = draft_format(draft, "start `%s` as a double", name);
  if (field && field->first == field->last) return start_declaration(draft, field, name);
  if (field) return field->last->kind == NODE_INITIALISER && replace_value(draft, field->last->first, name);
  if (pair) return !(pair->flags & IS_SHORTHAND) && replace_value(draft, pair->last, name);
  if (!store || store->first->kind != NODE_MEMBER) return false;
  bool is_missing = store->last->kind == NODE_NULL || is_global(draft, store->last, "undefined");
  return is_missing ? replace_value(draft, store->last, name) : store_double_first(draft, store, name);
}
