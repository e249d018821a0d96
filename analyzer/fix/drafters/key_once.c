// An object that is the key of several accesses is turned into its string once, before the first.
#include "fix/draft.h"

typedef Vec(const Node *) Nodes;

static bool is_key(const Node *use) {
  return use->parent->kind == NODE_SUBSCRIPT && use->parent->last == use;
}

// A read of its properties leaves its text as it is, and any other use may change it.
static bool is_only_read(const Node *use) {
  const Node *node = use;
  while (node_is_access(node->parent) && node->parent->first == node) node = node->parent;
  bool is_callee = node->parent->kind == NODE_CALL && node->parent->first == node;
  return node != use && !is_callee && !is_assigned(node);
}

// The statement of the innermost block around both nodes that holds the first; or NULL.
static const Node *statement_before_both(const Node *first, const Node *last) {
  for (const Node *node = first; node->parent && node->kind != NODE_FUNCTION; node = node->parent)
    if (node->parent->kind == NODE_BLOCK && node->parent->span.end >= last->span.end) return node;
  return NULL;
}

// Whether the statement evaluates the node each time that it runs.
static bool always_reaches(const Node *statement, const Node *node) {
  for (; node != statement; node = node->parent) {
    const Node *outer = node->parent;
    switch (outer->kind) {
      case NODE_IF:
      case NODE_CONDITIONAL:
      case NODE_LOGICAL:
      case NODE_COMPOUND_ASSIGN:
        if (outer->first != node) return false;
        break;
      case NODE_MEMBER:
      case NODE_SUBSCRIPT:
      case NODE_BINARY:
      case NODE_UNARY:
      case NODE_UPDATE:
      case NODE_ASSIGN:
      case NODE_DECLARATOR:
      case NODE_VARIABLES:
      case NODE_RETURN:
      case NODE_EXPRESSION_STATEMENT:
        if (outer->flags & IS_OPTIONAL) return false;
        break;
      default: return false;
    }
  }
  return true;
}

// Whether it keeps its value and its text from the statement on, through the one that holds `last`.
static bool stays_the_same(const Node *key, const Node *statement, const Node *last) {
  for (; statement && statement->span.start < last->span.end; statement = statement->next) {
    EACH_NODE(node, statement) {
      if (node->kind == NODE_AWAIT || node->kind == NODE_YIELD) return false;
      if (node->kind == NODE_IDENTIFIER && node->binding == key->binding && !is_key(node) &&
          !is_only_read(node))
        return false;
    }
  }
  return true;
}

bool draft_key_once(Draft *draft, const Repair *repair) {
  const Node *access = node_around(draft, repair->place.span, NODE_SUBSCRIPT),
             *key = access ? access->last : NULL;
  const Binding *binding = key && key->kind == NODE_IDENTIFIER ? key->binding : NULL;
  // A string may not index a type that the key does.
  if (!binding || binding->kind > BINDING_PARAMETER || binding->is_captured || is_checked(draft) ||
      declares(draft, "String"))
    return false;
  Nodes uses = {0};
  EACH_NODE(node, function_around(key)) {
    if (node->kind == NODE_IDENTIFIER && node->binding == binding && is_key(node))
      vec_push(draft->arena, &uses, node);
  }
  if (uses.count < 2) return false;
  const Node *last = *vec_last(&uses), *statement = statement_before_both(uses.items[0], last),
             *before = NULL;
  const char *name =
      free_name(draft, key, (const char *[]){draft_format(draft, "%sKey", name_of(draft, key)), NULL});
  if (!statement || !name || !always_reaches(statement, uses.items[0]) ||
      !stays_the_same(key, statement, last))
    return false;
  for (const Node *node = statement->parent->first; node != statement; node = node->next) before = node;
  Lines lines = {0};
  vec_push(draft->arena, &lines,
           draft_format(draft, "%s %s = String(%s)", is_modern(draft) ? "const" : "var", name,
                        source_of(draft, key)));
  insert_statements(draft, statement->parent, before, &lines);
  for (uint32_t i = 0; i < uses.count; i++) draft_replace(draft, uses.items[i]->span, name);
  draft->outcome.title = draft_format(draft, "convert `%s` to a string once", name_of(draft, key));
  draft_risk(draft, "its `toString` is called only once, though its text may change, and a symbol in its "
                    "place would become a string");
  return true;
}
