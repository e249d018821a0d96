#include "syntax/tree/normalise.h"

#include "syntax/tree/entities.h"
#include "syntax/tree/scan.h"

Node *node_break(Node *node) {
  *node = (Node){.kind = NODE_ERROR, .span = node->span, .name = NONE};
  return node;
}

// In the name of a JSX tag, `this` comes as an identifier.
static Node *read_identifier(Tree *tree, Node *node) {
  if (text_is(tree_text(tree, node->span), "this")) {
    node->kind = NODE_THIS;
  } else {
    node->name = literal_cooked(tree, node->span);
  }
  return node;
}

// An `await` may have been respelt as `void`.
static Node *read_unary(const Tree *tree, Node *node) {
  if (tree->source.bytes[node->span.start] == 'a') node->kind = NODE_AWAIT;
  return node;
}

static Node *read_number(Tree *tree, Node *node) {
  Text text = tree_text(tree, node->span);
  if (text.length > 0 && text.bytes[text.length - 1] == 'n') node->kind = NODE_BIGINT;
  node->number = literal_number(tree, node->span);
  return node;
}

static Node *read_string(Tree *tree, const Node *parent, Node *node) {
  if (node->span.end - node->span.start < 2) return node_break(node);
  Span inside = {node->span.start + 1, node->span.end - 1};
  node->name = parent->kind == NODE_JSX_ATTRIBUTE
                   ? intern_jsx_text(tree, tree_name_text(tree, literal_raw(tree, inside)))
                   : literal_cooked(tree, inside);
  return node;
}

static Node *read_template(Tree *tree, const Node *parent, Node *node) {
  if (node->span.end - node->span.start < 2) return node_break(node);
  bool is_tagged = parent->kind == NODE_CALL && parent->first;
  if (node->first || is_tagged) return node;
  node->kind = NODE_STRING;
  return read_string(tree, parent, node);
}

static Node *read_meta_property(Tree *tree, Node *node) {
  if (tree->source.bytes[node->span.start] != 'i') return node;
  tree->has_module_syntax = true;
  node->kind = NODE_IMPORT_META;
  return node;
}

static Node *expand_shorthand(Tree *tree, Node *node) {
  node->kind = NODE_NAME;
  node->name = literal_cooked(tree, node->span);
  Node *value = node_named(tree, NODE_IDENTIFIER, node->span, node->name);
  Node *pair = node_of(tree, NODE_PAIR, node->span, node, value);
  pair->flags = IS_SHORTHAND;
  return pair;
}

static Node *expand_shorthand_default(Tree *tree, Node *node) {
  Node *pair = node_shift(node);
  if (pair->kind != NODE_PAIR) return node_break(node);
  Node *key = node_shift(pair);
  node->kind = NODE_DEFAULT;
  node_prepend(node, node_shift(pair));
  return node_of(tree, NODE_PAIR, node->span, key, node);
}

static bool is_misread_block(const Node *node) {
  if (node->kind != NODE_OBJECT || node->flags & IS_PARENTHESISED) return false;
  const Node *pair = node->first;
  return pair && !pair->next && pair->kind == NODE_PAIR && pair->first->kind == NODE_NAME &&
         !(pair->flags & IS_SHORTHAND);
}

// `{ a: b }` holds a label.
Node *normalise_braces(Tree *tree, Node *node) {
  // A cast such as `<T>{ a: b }` left no trace, but for the text.
  if (byte_before(tree->source, node->span.start) == '>' &&
      byte_at(tree->source, spaces_start(tree->source, node->span.start) - 2) != '=')
    return node;
  for (Node *block = node; is_misread_block(block); block = block->first->last) {
    Node *labelled = block->first;
    block->kind = NODE_BLOCK;
    labelled->kind = NODE_LABELLED;
    if (is_misread_block(labelled->last)) continue;
    Node *label = node_shift(labelled), *value = node_shift(labelled);
    node_append(labelled, label);
    node_append(labelled, node_of(tree, NODE_EXPRESSION_STATEMENT, value->span, value, NULL));
  }
  return node;
}

// The TypeScript grammars take a namespace for an expression.
static Node *normalise_statement(Tree *tree, Node *node) {
  NodeKind kind = normalise_braces(tree, node->first)->kind;
  return kind == NODE_NAMESPACE || kind == NODE_EMPTY || kind == NODE_BLOCK ? node->first : node;
}

static bool holds_statements(const Node *node) {
  return node->kind == NODE_PROGRAM || node->kind == NODE_BLOCK || node->kind == NODE_BROKEN ||
         (node->kind == NODE_CASE && (node->first || node->flags & IS_DEFAULT));
}

// Whole statements among the text of an error still count, but none that would leave the code around them.
static bool is_salvageable(const Node *node) {
  switch (node->kind) {
    case NODE_VARIABLES:
    case NODE_EXPRESSION_STATEMENT:
    case NODE_IMPORT:
    case NODE_EXPORT:
    case NODE_EXPORT_LIST:
    case NODE_ENUM:
    case NODE_NAMESPACE: return true;
    default: return node->flags & IS_DECLARATION;
  }
}

static void salvage(Node *parent, Node *error) {
  parent->flags |= IS_DAMAGED;
  if (!holds_statements(parent)) return;
  for (Node *child; (child = node_shift(error));) {
    if (is_salvageable(child)) node_append(parent, child);
  }
}

static Node *rewrite(Tree *tree, Flaws *flaws, Node *parent, Node *node) {
  switch (node->kind) {
    case NODE_IDENTIFIER: return read_identifier(tree, node);
    case NODE_NAME:
    case NODE_PRIVATE_NAME: node->name = literal_cooked(tree, node->span); return node;
    case NODE_NUMBER: return read_number(tree, node);
    case NODE_STRING: return read_string(tree, parent, node);
    case NODE_TEMPLATE: return read_template(tree, parent, node);
    case NODE_NEW_TARGET: return read_meta_property(tree, node);
    case NODE_SHORTHAND: return expand_shorthand(tree, node);
    case NODE_SHORTHAND_DEFAULT: return expand_shorthand_default(tree, node);
    case NODE_PARENTHESES: node->first->flags |= IS_PARENTHESISED; return node->first;
    case NODE_WRAPPER: return node->first;
    case NODE_NEW: return normalise_new(node);
    case NODE_CAST: return normalise_cast(node);
    case NODE_UNARY: return read_unary(tree, node);
    case NODE_DECORATOR: return normalise_decorator(tree, node);
    case NODE_BINARY:
    case NODE_MEMBER:
    case NODE_SUBSCRIPT:
    case NODE_CALL:
    case NODE_UPDATE: return normalise_precedence(flaws, node);
    case NODE_EXPRESSION_STATEMENT: return normalise_statement(tree, node);
    case NODE_FUNCTION: return normalise_function(tree, node);
    case NODE_PARAMETER: return normalise_parameter(tree, node);
    case NODE_PARAMETERS: return normalise_parameters(tree, node);
    case NODE_METHOD: return normalise_method(tree, node);
    case NODE_FIELD: return normalise_field(tree, node);
    case NODE_CLASS_BODY: return normalise_class_body(tree, node);
    case NODE_CLASS: return normalise_class(node);
    case NODE_HERITAGE: return node->first ? node : NULL;
    case NODE_IMPORT: return normalise_import(tree, node);
    case NODE_IMPORT_ALIAS: return normalise_import_alias(tree, node);
    case NODE_EXPORT:
      if (parent->kind == NODE_PROGRAM) tree->has_module_syntax = true;
      return normalise_export(tree, node);
    case NODE_SPECIFIER: return node->flags & IS_TYPE_ONLY ? NULL : node;
    case NODE_NAMESPACE: return normalise_namespace(tree, node);
    case NODE_JSX_TAG:
      return parent->kind == NODE_JSX_ELEMENT && !parent->first ? node : normalise_jsx(tree, node, NULL);
    case NODE_JSX_ELEMENT: return normalise_jsx(tree, node_shift(node), node);
    case NODE_TYPE: return parent->kind == NODE_PARAMETER ? node : NULL;
    case NODE_ENUM: vec_push(tree->arena, &tree->type_definitions, node->span); return node;
    case NODE_TYPE_DEFINITION:
      vec_push(tree->arena, &tree->type_definitions, node->span);
      node->kind = NODE_EMPTY;
      return node;
    case NODE_MODIFIER: parent->flags |= node->flags & (IS_OPTIONAL | IS_PROPERTY | IS_HIDDEN); return NULL;
    case NODE_BROKEN: salvage(parent, node); return NULL;
    case NODE_PROGRAM:
    case NODE_GROUP:
      for (Node *child; (child = node_shift(node));) node_append(parent, child);
      return NULL;
    default: return node;
  }
}

void normalise_into(Tree *tree, Flaws *flaws, Node *parent, Node *node) {
  node = rewrite(tree, flaws, parent, node);
  if (node && !(node->kind == NODE_EMPTY && holds_statements(parent))) node_append(parent, node);
}
