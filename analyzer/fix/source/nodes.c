// Finding things in the syntax tree. Nothing here recurses, as a chain of operators can be of any length.
#include "fix/draft.h"

const Node *node_after(const Node *node, const Node *root, bool enters) {
  if (enters && node->first) return node->first;
  while (node != root && !node->next) node = node->parent;
  return node == root ? NULL : node->next;
}

static bool covers(const Node *node, Span span) {
  return node->span.start <= span.start && span.end <= node->span.end && !(node->flags & IS_GENERATED);
}

const Node *node_at(const Draft *draft, Span span, NodeKind kind) {
  const Node *root = draft->tree->root;
  for (const Node *node = root; node; node = node_after(node, root, covers(node, span))) {
    if (node->kind == kind && node->span.start == span.start && node->span.end == span.end) return node;
  }
  return NULL;
}

const Node *node_around(const Draft *draft, Span span, NodeKind kind) {
  const Node *root = draft->tree->root, *innermost = NULL;
  for (const Node *node = root; node; node = node_after(node, root, covers(node, span)))
    if (node->kind == kind && covers(node, span)) innermost = node;
  return innermost;
}

bool declares(const Draft *draft, const char *name) {
  uint32_t id = names_find(&draft->tree->names, text_of(name));
  for (const Node *root = draft->tree->root, *node = root; node && id != NONE;
       node = node_after(node, root, true))
    if (node->kind == NODE_IDENTIFIER && node->binding && node->name == id) return true;
  return false;
}

bool is_modern(const Draft *draft) {
  EACH_NODE(node, draft->tree->root) {
    if (node->kind == NODE_CLASS || (node->kind == NODE_FUNCTION && node->flags & IS_ARROW) ||
        ((node->kind == NODE_VARIABLES || node->kind == NODE_FOR_EACH) && node->flags & (IS_LEXICAL | IS_OF)))
      return true;
  }
  return draft->is_typescript;
}

static bool is_definition(const Node *node) {
  return node->kind == NODE_CLASS || node->kind == NODE_FUNCTION;
}

// A head is the definition's own name, the name that it is assigned to, or its keyword.
const Node *definition_at(const Draft *draft, Span head) {
  const Node *root = draft->tree->root, *innermost = NULL;
  for (const Node *node = root; node; node = node_after(node, root, covers(node, head))) {
    if (covers(node, head)) innermost = node;
  }
  if (!innermost || is_definition(innermost)) return innermost;
  const Node *holder = innermost->parent;
  if (holder && holder->kind == NODE_MEMBER) holder = holder->parent;
  if (!holder || is_definition(holder)) return holder;
  const Node *value = holder->last->kind == NODE_INITIALISER ? holder->last->first : holder->last;
  return is_definition(value) ? value : NULL;
}

const Node *function_around(const Node *node) {
  do {
    node = node->parent;
  } while (node->parent && node->kind != NODE_FUNCTION && node->kind != NODE_INITIALISER);
  return node;
}

const char *name_of(const Draft *draft, const Node *node) {
  if (node->kind == NODE_MEMBER) node = node->last;
  bool is_named = node->kind == NODE_IDENTIFIER || node->kind == NODE_NAME ||
                  node->kind == NODE_PRIVATE_NAME || node->kind == NODE_STRING;
  return is_named && node->name != NONE ? tree_name_text(draft->tree, node->name).bytes : "";
}

bool is_global(const Draft *draft, const Node *node, const char *name) {
  return node->kind == NODE_IDENTIFIER && !node->binding && !(node->flags & IS_DYNAMIC) &&
         strcmp(name_of(draft, node), name) == 0;
}

bool has_kind(const Node *root, NodeKind kind) {
  EACH_NODE(node, root) {
    if (node->kind == kind) return true;
  }
  return false;
}

bool uses_binding(const Node *root, const Binding *binding) {
  EACH_NODE(node, root) {
    if (node->kind == NODE_IDENTIFIER && node->binding == binding) return true;
  }
  return false;
}

const Node *sole_declarator(const Draft *draft, const Node *identifier) {
  const Binding *binding = identifier->kind == NODE_IDENTIFIER ? identifier->binding : NULL;
  if (!binding || binding->is_reassigned || identifier->flags & IS_DYNAMIC) return NULL;
  EACH_NODE(node, binding->function ? binding->function->node : draft->tree->root) {
    bool has_value = node->kind == NODE_DECLARATOR && node->first != node->last;
    if (has_value && node->first->kind == NODE_IDENTIFIER && node->first->binding == binding) return node;
  }
  return NULL;
}

const Node *named_store(const Node *statement) {
  if (!statement || statement->kind != NODE_EXPRESSION_STATEMENT) return NULL;
  const Node *store = statement->first;
  return store->kind == NODE_ASSIGN && store->first->kind == NODE_MEMBER ? store : NULL;
}

const Node *class_field(const Draft *draft, const Node *body, const char *name) {
  EACH_CHILD(member, body) {
    if (member->kind == NODE_FIELD && !is_static(member) && strcmp(name_of(draft, member->first), name) == 0)
      return member;
  }
  return NULL;
}

Holder holder_of(const Node *value) {
  const Node *holder = value->parent, *statement = holder->parent;
  bool is_declared = holder->kind == NODE_DECLARATOR && !holder->next && !(statement->flags & IS_USING);
  bool is_assigned = holder->kind == NODE_ASSIGN && statement->kind == NODE_EXPRESSION_STATEMENT;
  if (holder->last != value || !(is_declared || is_assigned)) return (Holder){0};
  if (statement->parent->kind == NODE_EXPORT) statement = statement->parent;
  NodeKind outer = statement->parent->kind;
  bool is_in_list = outer == NODE_BLOCK || outer == NODE_PROGRAM || outer == NODE_CASE;
  return (Holder){holder->first, statement, is_in_list ? statement->next : NULL};
}
