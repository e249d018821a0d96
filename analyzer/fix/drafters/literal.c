// Makes an object literal list certain keys in a certain order: it takes in the stores that follow it, moves
// its entries, and gains a filler for each key that it still lacks.
#include "fix/source/entries.h"

enum { MAX_ENTRIES = 127 }; // Beyond this, V8 shares no map between literals.

static uint32_t index_of(const Entries *entries, const char *name) {
  for (uint32_t i = 0; i < entries->items.count; i++)
    if (strcmp(entries->items.items[i].name, name) == 0) return i;
  return NONE;
}

static bool is_wanted(const Repair *repair, const char *name) {
  for (uint32_t i = 0; i < repair->keys.count; i++)
    if (strcmp(repair->keys.items[i].name, name) == 0) return !repair->keys.items[i].is_suppressed;
  return false;
}

static bool is_plain(const Entries *entries) {
  for (uint32_t i = 0; i < entries->items.count; i++) {
    const char *name = entries->items.items[i].name;
    if (!*name || strcmp(name, "__proto__") == 0 || index_of(entries, name) != i) return false;
  }
  return true;
}

// In a literal an anonymous function is named after its key; in an assignment to a property it is not.
static bool is_anonymous(const Node *value) {
  return (value->kind == NODE_FUNCTION || value->kind == NODE_CLASS) && value->first->kind != NODE_IDENTIFIER;
}

// A store narrows the type of the property for the code that follows it, and an entry does not.
static bool keeps_types(const Draft *draft, const Node *literal, const Node *store) {
  const char *name = name_of(draft, store->first);
  Fit fit = typing_of_literal(draft, literal, name).fit;
  if (!draft->is_typescript && !draft->checks.checks_javascript) return true;
  if (fit == FIT_UNKNOWN || has_kind(store->last, NODE_FUNCTION)) return false;
  if (fit == FIT_REQUIRED) return true;
  const Binding *binding = store->first->first->binding;
  EACH_NODE(node, function_around(store)) {
    if (node->kind != NODE_IDENTIFIER || node->binding != binding || node->span.start < store->span.end)
      continue;
    const Node *use = node->parent;
    bool is_destructured =
        (use->kind == NODE_DECLARATOR || use->kind == NODE_ASSIGN) && use->first->kind == NODE_OBJECT_PATTERN;
    if (is_destructured || use->kind == NODE_SUBSCRIPT ||
        (use->kind == NODE_MEMBER && strcmp(name_of(draft, use), name) == 0))
      return false;
  }
  return true;
}

static bool may_absorb(const Draft *draft, const Entries *entries, const Repair *repair, const Node *target,
                       const Node *store) {
  if (!store || store->first->first->kind != NODE_IDENTIFIER ||
      store->first->first->binding != target->binding)
    return false;
  const char *name = name_of(draft, store->first);
  if (!is_wanted(repair, name) || index_of(entries, name) != NONE || strcmp(name, "__proto__") == 0)
    return false;
  // Evaluating the value may run code that reads the partly built object, which would no longer exist yet.
  if (is_exposed(draft, target) && effect_of(draft, store->last) >= EFFECT_READS) return false;
  return !uses_binding(store->last, target->binding) && keeps_types(draft, entries->literal, store);
}

static void absorb_stores(Draft *draft, Entries *entries, const Repair *repair) {
  Holder holder = holder_of(entries->literal);
  const Node *target = holder.target;
  if (!target || target->kind != NODE_IDENTIFIER || !target->binding || target->flags & IS_DYNAMIC) return;
  // An import, or a function expression's own name, cannot be reassigned.
  if (target->binding->kind > BINDING_PARAMETER) return;
  for (const Node *next = holder.next; may_absorb(draft, entries, repair, target, named_store(next));
       next = next->next)
    if (!entries_absorb(draft, entries, &holder, next)) return;
}

static bool make_initial_value(Draft *draft, const Node *literal, const RepairKey *key, Entry *entry) {
  const char *initial_value = typed_initial_value(draft, key, typing_of_literal(draft, literal, key->name));
  if (!initial_value || key->initial_value == INITIAL_INHERITED || !may_fill(draft, key)) return false;
  *entry = (Entry){.name = key->name, .turn = NONE};
  entry->text = draft_format(draft, "%s: %s", key_source(draft, key->name), initial_value);
  return true;
}

// Puts the entries in their new order. Added keys go before any spread, which may give them values.
static bool arrange(Draft *draft, Entries *entries, const Repair *repair) {
  Entries old = *entries;
  uint32_t kept = 0;
  while (repair->kind == REPAIR_EXTEND && kept < old.written && *old.items.items[kept].name) kept++;
  entries->items.items = NULL;
  entries->items.count = entries->items.capacity = 0;
  for (uint32_t i = 0; i < kept; i++) vec_push(draft->arena, &entries->items, old.items.items[i]);
  for (const RepairKey *key = repair->keys.items; key < repair->keys.items + repair->keys.count; key++) {
    uint32_t index = index_of(&old, key->name);
    Entry entry;
    if (index == NONE && make_initial_value(draft, old.literal, key, &entry)) {
      vec_push(draft->arena, &entries->items, entry);
    } else if (index != NONE && (repair->kind == REPAIR_RESHAPE || index >= old.written)) {
      vec_push(draft->arena, &entries->items, old.items.items[index]);
    } else if (index == NONE && (repair->kind == REPAIR_RESHAPE || may_fill(draft, key))) {
      return false;
    }
  }
  for (uint32_t i = kept; repair->kind == REPAIR_EXTEND && i < old.written; i++)
    vec_push(draft->arena, &entries->items, old.items.items[i]);
  for (uint32_t i = 0; i < old.items.count; i++)
    if (index_of(entries, old.items.items[i].name) == NONE) return false;
  return true;
}

static bool may_swap(Effect first, Effect second) {
  return first == EFFECT_NONE || second == EFFECT_NONE || (first < EFFECT_ANY && second < EFFECT_ANY);
}

typedef struct {
  bool is_moved, is_filled, names_function;
} Difference;

// False if values with side effects would be evaluated in another order.
static bool compare(const Draft *draft, const Entries *entries, Difference *difference) {
  const Entry *items = entries->items.items;
  Effect effects[MAX_ENTRIES] = {0};
  *difference = (Difference){0};
  if (entries->items.count > MAX_ENTRIES) return false;
  for (uint32_t i = 0; i < entries->items.count; i++) {
    difference->is_filled |= !items[i].node;
    if (!items[i].node) continue;
    effects[i] = effect_of(draft, items[i].value);
    difference->names_function |= items[i].turn >= entries->written && is_anonymous(items[i].value);
    for (uint32_t j = 0; j < i; j++) {
      if (!items[j].node || items[j].turn < items[i].turn) continue;
      if (!may_swap(effects[i], effects[j])) return false;
      difference->is_moved = true;
    }
  }
  return true;
}

static bool is_editable(Draft *draft, const Node *literal) {
  EACH_CHILD(entry, literal) {
    if (entry->flags & (IS_GETTER | IS_SETTER)) return false;
  }
  Text text = tree_text(draft->tree, literal->span);
  bool is_environment =
      literal->parent->kind == NODE_ASSIGN && strcmp(name_of(draft, literal->parent->first), "env") == 0;
  return is_at(text, 0, "{") && ends_at(text, text.length, "}") && literal->parent->kind != NODE_JSX &&
         !is_environment && !memchr(text.bytes, '\0', text.length) && node_count(literal) <= MAX_ENTRIES;
}

static bool plan(Draft *draft, const Node *literal, const Repair *repair, bool absorbs, Entries *entries,
                 Difference *difference) {
  *entries = entries_read(draft, literal);
  if (repair->kind == REPAIR_RESHAPE && !is_plain(entries)) return false;
  if (absorbs && is_plain(entries)) absorb_stores(draft, entries, repair);
  return arrange(draft, entries, repair) && compare(draft, entries, difference);
}

// `options || {}` stands in for the caller's object, whose shape is beyond our reach.
static bool is_stand_in(const Node *literal) {
  NodeKind outer = literal->parent->kind;
  return !literal->first && (outer == NODE_LOGICAL || outer == NODE_DEFAULT);
}

bool draft_literal(Draft *draft, const Repair *repair) {
  const Node *literal = node_at(draft, repair->place.span, NODE_OBJECT);
  Entries entries;
  Difference difference;
  if (!literal || !is_editable(draft, literal) || is_stand_in(literal)) return false;
  if (!plan(draft, literal, repair, true, &entries, &difference) &&
      !plan(draft, literal, repair, false, &entries, &difference))
    return false;
  if (!entries.statement && !difference.is_moved && !difference.is_filled) return true;
  if (repair->is_observed && (difference.is_moved || difference.is_filled)) return false;

  bool may_have_setter =
      draft_mentions(draft, MENTION_OBJECT_PROTOTYPE, "") || draft_mentions(draft, MENTION_DEFINITION, "");
  for (const Entry *entry = entries.items.items; entry < entries.items.items + entries.items.count; entry++) {
    if (entry->turn < entries.written) continue;
    vec_push(draft->arena, &draft->outcome.keys, entry->name);
    may_have_setter |= draft_mentions(draft, MENTION_DEFINITION, entry->name);
  }
  if (difference.is_filled) draft_risk(draft, "the objects gain keys");
  if (difference.is_moved) draft_risk(draft, "the order of keys changes");
  if (difference.names_function) draft_risk(draft, "a function gains a name");
  if (may_have_setter) draft_risk(draft, "a setter on `Object.prototype` would no longer run");
  if (repair->kind == REPAIR_RESHAPE)
    draft->outcome.title = entries.items.count > entries.written ? "write the object as one literal"
                                                                 : "put the keys in one order";
  entries_write(draft, &entries);
  return true;
}
