// Initialises properties where a class or a constructor function makes its objects.
#include "fix/draft.h"

static bool is_among(const RepairKeys *keys, const char *name) {
  for (uint32_t i = 0; i < keys->count; i++)
    if (strcmp(keys->items[i].name, name) == 0) return true;
  return false;
}

static bool is_super_call(const Node *statement) {
  const Node *call = statement->kind == NODE_EXPRESSION_STATEMENT ? statement->first : statement;
  return call->kind == NODE_CALL && call->first->kind == NODE_SUPER;
}

static bool is_tested_for_new(const Node *node) {
  return node->kind == NODE_THIS && node->parent->kind == NODE_BINARY && node->parent->op == OP_INSTANCEOF;
}

// `if (!(this instanceof F)) return new F()`, before which `this` may be anything.
static bool is_guard(const Node *statement) {
  EACH_NODE(node, statement) {
    if (is_tested_for_new(node) || node->kind == NODE_NEW_TARGET) return true;
  }
  return false;
}

// Whether the statement can neither set one of the keys nor finish the object.
static bool may_come_first(const Draft *draft, const Node *statement, const RepairKeys *keys) {
  EACH_NODE(node, statement) {
    if (node->kind == NODE_SUPER || (node->kind == NODE_RETURN && !node->first)) return false;
    if (node->kind != NODE_THIS || is_tested_for_new(node)) continue;
    const Node *member = node->parent;
    if (member->kind != NODE_MEMBER || is_among(keys, name_of(draft, member))) return false;
    if (member->parent->kind == NODE_CALL && member->parent->first == member) return false;
  }
  return true;
}

static bool is_directive(const Node *statement) {
  return statement->kind == NODE_EXPRESSION_STATEMENT && statement->first->kind == NODE_STRING;
}

// The new stores follow the opening run of plain ones, unless a setter among those may set one of the keys.
static bool find_anchor(const Draft *draft, const Node *body, const RepairKeys *keys, bool is_derived,
                        const Node **anchor) {
  bool has_early = false;
  for (uint32_t i = 0; i < keys->count; i++) has_early |= keys->items[i].is_early;
  const Node *statement = body->first;
  if (is_derived) {
    while (statement && !is_super_call(statement)) statement = statement->next;
    if (!statement) return false;
    *anchor = statement;
    statement = statement->next;
  }
  for (; statement && may_come_first(draft, statement, keys); statement = statement->next) {
    bool stores = named_store(statement) && has_kind(statement, NODE_THIS);
    if (stores && has_early) break;
    if (stores || is_guard(statement) || is_directive(statement)) *anchor = statement;
  }
  for (; statement && body->parent->parent->kind != NODE_METHOD; statement = statement->next)
    if (is_guard(statement)) return false;
  return true;
}

// Whether the initialiser of a field could set another.
static bool runs_code_first(const Node *class_node) {
  EACH_CHILD(member, node_find(class_node, NODE_CLASS_BODY)) {
    if (member->kind != NODE_FIELD || is_static(member) || member->last->kind != NODE_INITIALISER) continue;
    if (member->last->first->kind != NODE_FUNCTION && has_kind(member, NODE_THIS)) return true;
  }
  return false;
}

static bool declares_method(const Draft *draft, const Node *body, const char *name) {
  EACH_CHILD(member, body) {
    if (member->kind == NODE_METHOD && !is_static(member) && strcmp(name_of(draft, member->first), name) == 0)
      return true;
  }
  return false;
}

// Whether the constructor's first mention of the property is a store that always runs.
static bool always_stores(const Draft *draft, const Node *function, const char *name) {
  EACH_NODE(node, function->last) {
    if (node->kind == NODE_RETURN && !node->first) break;
    if (node->kind != NODE_MEMBER || node->first->kind != NODE_THIS ||
        strcmp(name_of(draft, node), name) != 0)
      continue;
    const Node *store = node->parent;
    if (store->kind != NODE_ASSIGN || store->first != node) break;
    while (store->parent->kind == NODE_ASSIGN) store = store->parent;
    return store->parent->kind == NODE_EXPRESSION_STATEMENT && store->parent->parent == function->last;
  }
  return false;
}

// Whether the constructor has the store that a fix would add. A saved run goes on showing the maps without
// it.
static bool is_started(const Draft *draft, const Node *function, const char *name) {
  EACH_CHILD(statement, function->last) {
    const Node *store = named_store(statement);
    if (store && store->first->first->kind == NODE_THIS && strcmp(name_of(draft, store->first), name) == 0 &&
        (is_global(draft, store->last, "undefined") || is_same_reference(draft, store->first, store->last)))
      return true;
  }
  return false;
}

// Whether `F.member` gives away the function, or its prototype.
static bool hands_out(const Draft *draft, const Node *member) {
  const Node *use = member->parent;
  if (strcmp(name_of(draft, member), "prototype") != 0) return strcmp(name_of(draft, member), "bind") == 0;
  if (use->kind == NODE_ASSIGN && use->first == member)
    return use->parent->kind != NODE_EXPRESSION_STATEMENT || use->last->kind == NODE_ASSIGN ||
           use->last->kind == NODE_IDENTIFIER || use->last->kind == NODE_MEMBER;
  if (use->kind != NODE_ARGUMENTS) return !node_is_access(use) && use->kind != NODE_BINARY;
  const Node *callee = use->parent->first;
  return callee->kind != NODE_MEMBER || !is_global(draft, callee->first, "Object");
}

// Whether other code may get hold of the class, and extend it: its name is used for more than to construct,
// to test or to reach a member.
static bool is_handed_out(const Draft *draft, const Node *definition, const RepairKey *key) {
  const Node *name = definition->first, *statement = definition;
  if (!(definition->flags & IS_DECLARATION)) {
    if (definition->parent->kind != NODE_DECLARATOR) return true;
    name = definition->parent->first;
    statement = definition->parent->parent;
  }
  if (name->kind != NODE_IDENTIFIER || statement->parent->kind == NODE_EXPORT) return true;
  if (statement->parent->kind == NODE_PROGRAM && is_script(draft)) return true;
  EACH_NODE(node, draft->tree->root) {
    if (node == name || node->kind != NODE_IDENTIFIER || node->name != name->name) continue;
    const Node *use = node->parent;
    bool is_head =
        use->first == node && (use->kind == NODE_NEW || use->kind == NODE_CALL || use->kind == NODE_MEMBER);
    if (!is_head && use->kind != NODE_BINARY && use != definition) return true;
    // Those who only add to a prototype are not meant to use the names that it marks as private.
    if (is_head && use->kind == NODE_MEMBER && key->name[0] != '_' && hands_out(draft, use)) return true;
  }
  return false;
}

static bool suits(Draft *draft, const Node *definition, const RepairKey *key) {
  // A subclass's accessor would run, or without a setter make the store throw.
  if (!may_fill(draft, key) || may_intercept(draft, key->name)) return false;
  if (key->is_hook && is_handed_out(draft, definition, key)) return false;
  if (!draft->is_typescript && !typed_initial_value(draft, key, typing_of_stores(draft, key->name)))
    return false;
  const Node *function = definition->kind == NODE_CLASS
                             ? node_find(definition, NODE_CLASS_BODY)->first->first->next
                             : definition;
  if ((!key->is_early && always_stores(draft, function, key->name)) || is_started(draft, function, key->name))
    return false;
  if (definition->kind != NODE_CLASS) return !draft->is_typescript;
  const Node *body = node_find(definition, NODE_CLASS_BODY), *field = class_field(draft, body, key->name);
  bool is_kept = key->initial_value == INITIAL_INHERITED;
  if (key->is_early && !is_kept && !key->follows_base && node_find(definition, NODE_HERITAGE)) return false;
  if (key->initial_value != INITIAL_INHERITED && declares_method(draft, body, key->name)) return false;
  if (!draft->is_typescript) return !field;
  if (is_kept)
    return !(body->first->flags & IS_GENERATED) && !(field && field->first != field->last) &&
           is_declared_member(draft, definition, key->name);
  if (!field || field->first != field->last || field->flags & IS_ABSTRACT ||
      !typed_initial_value(draft, key, typing_of_field(draft, field)))
    return false;
  // In a subclass, `declare` only narrows a property of the base.
  return !(field->flags & IS_AMBIENT && node_find(definition, NODE_HERITAGE));
}

// TypeScript declares each property, so the value goes there, where it narrows no type.
static void initialise_declarations(Draft *draft, const Node *body, const RepairKeys *keys) {
  for (const RepairKey *key = keys->items; key < keys->items + keys->count; key++) {
    if (key->initial_value == INITIAL_INHERITED) continue;
    const Node *field = class_field(draft, body, key->name);
    for (uint32_t at = field->span.start; at < field->first->span.start;
         at = skip_trivia(draft->text, skip_word(draft->text, at + 1))) {
      if (is_at(draft->text, at, "declare "))
        draft_replace(draft, (Span){at, skip_blanks(draft->text, skip_word(draft->text, at))}, "");
    }
    initialise_field(draft, field, typed_initial_value(draft, key, typing_of_field(draft, field)));
  }
}

static const char *first_value(Draft *draft, const RepairKey *key) {
  return typed_initial_value(draft, key, typing_of_stores(draft, key->name));
}

static void add_fields(Draft *draft, const Node *body, const RepairKeys *keys) {
  const Node *anchor = NULL;
  EACH_CHILD(member, body) {
    if (member->kind == NODE_FIELD && !is_static(member)) anchor = member;
  }
  Lines lines = {0};
  for (const RepairKey *key = keys->items; key < keys->items + keys->count; key++)
    vec_push(draft->arena, &lines,
             draft_format(draft, "%s = %s", key_source(draft, key->name), first_value(draft, key)));
  insert_statements(draft, body, anchor, &lines);
}

static bool add_stores(Draft *draft, const Node *function, const RepairKeys *keys, bool is_derived) {
  const Node *anchor = NULL;
  if (function->last->kind != NODE_BLOCK || !find_anchor(draft, function->last, keys, is_derived, &anchor))
    return false;
  Lines lines = {0};
  for (const RepairKey *key = keys->items; key < keys->items + keys->count; key++)
    vec_push(draft->arena, &lines,
             draft_format(draft, "this%s = %s", member_source(draft, key->name), first_value(draft, key)));
  insert_statements(draft, function->last, anchor, &lines);
  return true;
}

// A declaration cannot read its own property.
static RepairKeys inherited_among(Draft *draft, const RepairKeys *keys) {
  RepairKeys inherited = {0};
  for (uint32_t i = 0; i < keys->count; i++)
    if (keys->items[i].initial_value == INITIAL_INHERITED) vec_push(draft->arena, &inherited, keys->items[i]);
  return inherited;
}

bool draft_constructor(Draft *draft, const Repair *repair) {
  const Node *definition = definition_at(draft, repair->place.span);
  if (!definition) return false;
  RepairKeys keys = {0};
  bool may_be_set = definition->kind == NODE_CLASS && runs_code_first(definition);
  for (uint32_t i = 0; i < repair->keys.count; i++) {
    RepairKey key = repair->keys.items[i];
    if (key.is_early && may_be_set) key.initial_value = INITIAL_INHERITED;
    if (!suits(draft, definition, &key)) continue;
    vec_push(draft->arena, &keys, key);
    vec_push(draft->arena, &draft->outcome.keys, key.name);
  }
  if (keys.count == 0) return false;
  draft_risk(draft, "the objects gain keys");
  if (definition->kind != NODE_CLASS) return add_stores(draft, definition, &keys, false);

  const Node *body = node_find(definition, NODE_CLASS_BODY), *constructor = body->first;
  if (draft->is_typescript) {
    initialise_declarations(draft, body, &keys);
    keys = inherited_among(draft, &keys);
  } else if (constructor->flags & IS_GENERATED) {
    add_fields(draft, body, &keys);
    return true;
  }
  return keys.count == 0 ||
         add_stores(draft, constructor->first->next, &keys, node_find(definition, NODE_HERITAGE));
}
