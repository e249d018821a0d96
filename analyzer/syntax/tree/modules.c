// Normal forms of imports, exports and namespaces.
#include "syntax/tree/normalise.h"

static Node *empty(Node *node) {
  node_break(node)->kind = NODE_EMPTY;
  return node;
}

static Node *default_name(Tree *tree, Span span) {
  Node *name = node_named(tree, NODE_IDENTIFIER, span, tree_intern(tree, text_of("default")));
  name->flags = IS_GENERATED;
  return name;
}

static Node *constant(Tree *tree, Span span, Node *name, Node *value) {
  Node *variables =
      node_of(tree, NODE_VARIABLES, span, node_of(tree, NODE_DECLARATOR, span, name, value), NULL);
  variables->flags = IS_LEXICAL;
  return variables;
}

// `import a = b.c` and `import a = require("m")`.
Node *normalise_import_alias(Tree *tree, Node *node) {
  Node *name = node_shift(node);
  Node *value = node_shift(node);
  if (name->kind != NODE_IDENTIFIER) return node_break(node);
  if (value->kind == NODE_STRING) value = node_of(tree, NODE_REQUIRE, node->span, value, NULL);
  Node *variables = constant(tree, node->span, name, value);
  variables->flags |= IS_ELIDABLE;
  return variables;
}

static void drop_broken_specifiers(Node *node) {
  for (uint32_t count = node_count(node); count > 0; count--) {
    Node *child = node_shift(node);
    bool is_specifier = child->kind == NODE_SPECIFIER || child->kind == NODE_NAMESPACE_SPECIFIER;
    bool is_whole = is_specifier && child->first->name != NONE && child->last->name != NONE;
    if (is_whole || (child->kind == NODE_STRING && count == 1)) node_append(node, child);
  }
}

Node *normalise_import(Tree *tree, Node *node) {
  if (node->first->kind == NODE_VARIABLES) return node->flags & IS_TYPE_ONLY ? empty(node) : node->first;
  tree->has_module_syntax = true;
  if (node->flags & IS_TYPE_ONLY) return empty(node);
  if (node->last->kind != NODE_STRING) return node_break(node);
  if (node->first->kind == NODE_IDENTIFIER) {
    Node *local = node_shift(node);
    node_prepend(node, node_of(tree, NODE_SPECIFIER, local->span, default_name(tree, local->span), local));
  }
  drop_broken_specifiers(node);
  return node;
}

// What `export default` exports always gets a variable.
static void declare_default(Tree *tree, Node *node) {
  Node *value = node_shift(node);
  bool is_declarable = (value->kind == NODE_FUNCTION || value->kind == NODE_CLASS) &&
                       !(value->flags & (IS_ARROW | IS_PARENTHESISED));
  if (is_declarable) {
    if (value->first->kind != NODE_IDENTIFIER) node_prepend(value, default_name(tree, value->span));
    value->flags |= IS_DECLARATION;
  } else {
    value = constant(tree, node->span, default_name(tree, value->span), value);
  }
  node_prepend(node, value);
}

static bool is_declaration(const Node *node) {
  return node->flags & IS_DECLARATION || node->kind == NODE_VARIABLES || node->kind == NODE_ENUM ||
         node->kind == NODE_NAMESPACE;
}

Node *normalise_export(Tree *tree, Node *node) {
  if (node->flags & HAS_EQUALS && node->first) {
    tree->has_export_assignment = true;
    node->kind = NODE_EXPORT_ASSIGN;
    return node;
  }
  Node *subject = node->last;
  if (node->flags & IS_TYPE_ONLY || (subject && subject->kind == NODE_EMPTY)) return empty(node);
  node_move_children(node, NODE_DECORATOR, subject && subject->kind == NODE_CLASS ? subject : NULL);
  if (node->first && node->flags & IS_DEFAULT) declare_default(tree, node);
  if (node->first && is_declaration(node->first)) return node;
  node->kind = NODE_EXPORT_LIST;
  drop_broken_specifiers(node);
  return node;
}

Node *normalise_namespace(Tree *tree, Node *node) {
  Node *name = node_shift(node);
  Node *body = node_shift(node);
  // One that holds only types leaves nothing.
  if (!body || body->kind != NODE_BLOCK || !body->first) return empty(node);
  // `namespace A.B {}` is `namespace A { export namespace B {} }`.
  while (name->kind == NODE_MEMBER && name->last->kind == NODE_NAME) {
    Node *outer = node_shift(name);
    Node *inner = node_shift(name);
    inner->kind = NODE_IDENTIFIER;
    Node *exported =
        node_of(tree, NODE_EXPORT, node->span, node_of(tree, NODE_NAMESPACE, node->span, inner, body), NULL);
    body = node_of(tree, NODE_BLOCK, node->span, exported, NULL);
    name = outer;
  }
  return name->kind == NODE_IDENTIFIER ? node_of(tree, NODE_NAMESPACE, node->span, name, body) : empty(node);
}
