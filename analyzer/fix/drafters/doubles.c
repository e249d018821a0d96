// Starts a field of doubles with a double, so that V8 neither boxes its values nor replaces the map.
#include "fix/draft.h"

static const char CHANGED_VALUE[] = "the property starts with another value";

static bool uses_this(const Node *node) { return has_kind(node, NODE_THIS) || has_kind(node, NODE_SUPER); }

// Whether the statement is `this.name = value`, and the value does not look at the object.
static bool is_plain_store(const Node *statement) {
  const Node *store = named_store(statement);
  return store && store->first->first->kind == NODE_THIS && !uses_this(store->last);
}

static bool has_prying_field(const Node *class_node) {
  EACH_CHILD(member, node_find(class_node, NODE_CLASS_BODY)) {
    if (has_kind(member, NODE_DECORATOR) || (member->kind == NODE_FIELD && uses_this(member))) return true;
  }
  return node_find(class_node, NODE_HERITAGE) || node_find(class_node, NODE_DECORATOR);
}

// Whether it makes a data property, which no subclass's setter can take a store from.
static bool is_own_field(const Node *field) {
  return field && !(field->flags & (IS_AMBIENT | IS_ABSTRACT | IS_ACCESSOR));
}

// Whether the constructor overwrites the field before anything else can get at the object. Only stores to the
// class's own fields may come first, as any other could run a subclass's setter.
static bool is_overwritten_unseen(const Draft *draft, const Node *field) {
  const Node *body = field->parent, *constructor = body->first->first->next;
  if (has_prying_field(body->parent) || uses_this(constructor->first) || draft->has_eval) return false;
  EACH_CHILD(statement, constructor->last) {
    if (!is_plain_store(statement)) return false;
    const Node *stored = class_field(draft, body, name_of(draft, statement->first->first));
    if (stored == field) return true;
    if (!is_own_field(stored)) return false;
  }
  return false;
}

static bool may_change_value(Draft *draft, const Repair *repair) {
  draft_risk(draft, CHANGED_VALUE);
  return !repair->is_observed && !draft_mentions(draft, MENTION_NULLISH, repair->keys.items[0].name);
}

static bool start_declaration(Draft *draft, const Node *field, const Repair *repair) {
  if (!is_own_field(field) || is_static(field) || !typing_of_field(draft, field).takes_numbers) return false;
  if (!is_overwritten_unseen(draft, field) && !may_change_value(draft, repair)) return false;
  initialise_field(draft, field, "NaN");
  return true;
}

static bool is_missing(const Draft *draft, const Node *value) {
  return value->kind == NODE_NULL || is_global(draft, value, "undefined");
}

// Zero has no equivalent double: `-0` is observable by printing and by division.
static bool replace_value(Draft *draft, const Node *value, const Repair *repair) {
  if (!is_missing(draft, value) || !may_change_value(draft, repair)) return false;
  draft_replace(draft, value->span, "NaN");
  return true;
}

bool draft_double(Draft *draft, const Repair *repair) {
  const char *name = repair->keys.items[0].name;
  const Node *field = node_at(draft, repair->place.span, NODE_FIELD),
             *pair = node_at(draft, repair->place.span, NODE_PAIR);
  const Node *store = node_at(draft, repair->place.span, NODE_ASSIGN);
  if (draft->hides_nan) return false;
  draft->outcome.title = draft_format(draft, "start `%s` as a double", name);
  if (field && field->first == field->last) return start_declaration(draft, field, repair);
  if (field) return field->last->kind == NODE_INITIALISER && replace_value(draft, field->last->first, repair);
  if (pair) return !(pair->flags & IS_SHORTHAND) && replace_value(draft, pair->last, repair);
  return store && store->first->kind == NODE_MEMBER && replace_value(draft, store->last, repair);
}
