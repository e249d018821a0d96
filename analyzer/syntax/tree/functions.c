// Normal forms of functions and classes.
#include "syntax/tree/normalise.h"
#include "syntax/tree/respell.h"

Node *normalise_parameter(Tree *tree, Node *node) {
  Node decorators = {0};
  node_move_children(node, NODE_DECORATOR, &decorators);
  Node *target = node_shift(node);
  if (!target || target->kind == NODE_THIS) return NULL;
  Node *type = node->first && node->first->kind == NODE_TYPE ? node_shift(node) : NULL;
  Node *value = node_shift(node);
  node->first = node->last = NULL;
  if (target->kind != NODE_IDENTIFIER) node->flags &= ~IS_PROPERTY;
  if (value) target = node_of(tree, NODE_DEFAULT, (Span){target->span.start, node->span.end}, target, value);
  node_append(node, target);
  if (type) node_append(node, type);
  node_move_children(&decorators, NODE_DECORATOR, node);
  return node;
}

Node *normalise_parameters(Tree *tree, Node *node) {
  for (uint32_t count = node_count(node); count > 0; count--) {
    Node *child = node_shift(node);
    node_append(node, child->kind == NODE_PARAMETER
                          ? child
                          : node_of(tree, NODE_PARAMETER, child->span, child, NULL));
  }
  return node;
}

Node *normalise_function(Tree *tree, Node *node) {
  if (node->flags & IS_ARROW && node->first->kind == NODE_IDENTIFIER) {
    Node *name = node_shift(node);
    node_prepend(node, normalise_parameters(tree, node_of(tree, NODE_PARAMETERS, name->span, name, NULL)));
  }
  bool is_named = node->first->kind == NODE_IDENTIFIER;
  const Node *parameters = is_named ? node->first->next : node->first;
  if (parameters->kind != NODE_PARAMETERS || parameters->next != node->last) return node_break(node);
  if (node->flags & IS_DECLARATION && !is_named) return node_break(node);
  normalise_braces(tree, node->last);
  return node;
}

// ` @(a)` was respelt as the call `@_(a)`.
Node *normalise_decorator(Tree *tree, Node *node) {
  if (tree->source.bytes[node->span.start] == '@') return node;
  node->span.start++;
  Node *arguments = node_shift(node)->last;
  if (!arguments || arguments->kind != NODE_ARGUMENTS || !arguments->first) return NULL;
  arguments->kind = NODE_SEQUENCE;
  node_append(node, arguments->first->next ? arguments : arguments->first);
  return node;
}

// A parameter's decorators run with the class, so they move to the method.
static void lift_parameter_decorators(Node *method, const Node *parameters) {
  uint32_t index = 0;
  EACH_CHILD(parameter, parameters) {
    EACH_CHILD(child, parameter) {
      if (child->kind == NODE_DECORATOR) child->name = index;
    }
    node_move_children(parameter, NODE_DECORATOR, method);
    index++;
  }
}

Node *normalise_method(Tree *tree, Node *node) {
  Node decorators = {0};
  node_move_children(node, NODE_DECORATOR, &decorators);
  if (node_count(node) != 3 || node->first->next->kind != NODE_PARAMETERS) return node_break(node);
  Node *key = node_shift(node);
  Node *parameters = node_shift(node);
  Node *function = node_of(tree, NODE_FUNCTION, node->span, parameters, node_shift(node));
  function->flags = node->flags & (IS_ASYNC | IS_STAR);
  node_append(node, key);
  node_append(node, function);
  node_move_children(&decorators, NODE_DECORATOR, node);
  lift_parameter_decorators(node, parameters);
  return node;
}

Node *normalise_field(Tree *tree, Node *node) {
  Node decorators = {0};
  node_move_children(node, NODE_DECORATOR, &decorators);
  if (!node->first) return NULL;
  if (node->flags & IS_ABSTRACT) node->flags |= IS_AMBIENT;
  Node *key = node_shift(node);
  Node *value = node_shift(node);
  if (follows_word(tree->words, key->span.start, "accessor")) node->flags |= IS_ACCESSOR;
  node->first = node->last = NULL;
  node_append(node, key);
  if (value) node_append(node, node_of(tree, NODE_INITIALISER, value->span, value, NULL));
  node_move_children(&decorators, NODE_DECORATOR, node);
  return node;
}

static Node *generated(Node *node) {
  node->flags |= IS_GENERATED;
  return node;
}

static Node *generated_method(Tree *tree, Node *key, Node *parameters, Node *body, uint32_t flags) {
  Node *function = generated(node_of(tree, NODE_FUNCTION, key->span, parameters, body));
  Node *method = generated(node_of(tree, NODE_METHOD, key->span, key, function));
  method->flags |= flags;
  return method;
}

// `get x() { return this.#storage }` or `set x(value) { this.#storage = value }`.
static Node *storage_accessor(Tree *tree, const Node *field, Node *key, uint32_t which) {
  Span span = key->span;
  Node *name = node_named(tree, NODE_PRIVATE_NAME, span, field->first->name);
  Node *body = generated(node_of(tree, NODE_MEMBER, span, node_new(tree, NODE_THIS, span), name));
  Node *parameters = node_new(tree, NODE_PARAMETERS, span);
  if (which == IS_SETTER) {
    uint32_t value = tree_intern(tree, text_of("value"));
    node_append(parameters, node_named(tree, NODE_IDENTIFIER, span, value));
    body = node_of(tree, NODE_ASSIGN, span, body, node_named(tree, NODE_IDENTIFIER, span, value));
  }
  uint32_t flags = which | (field->flags & (IS_STATIC | IS_HIDDEN));
  return generated_method(tree, key, normalise_parameters(tree, parameters), body, flags);
}

// `accessor x` is a private field, and a getter and a setter that follow it.
static void append_auto_accessor(Tree *tree, Node *body, Node *field) {
  Node *key = node_shift(field);
  Text text = tree_text(tree, key->span);
  const char *storage = arena_format(tree->arena, "#%.*s accessor storage", (int)text.length, text.bytes);
  uint32_t name = names_add_unique(tree->arena, &tree->names, text_of(storage));
  node_prepend(field, node_named(tree, NODE_PRIVATE_NAME, key->span, name));
  // An empty computed key stands for the one just before it.
  Node *same_key = node_named(tree, key->kind, key->span, key->name);
  same_key->number = key->number;
  node_append(body, field);
  node_append(body, storage_accessor(tree, field, key, IS_GETTER));
  node_append(body, storage_accessor(tree, field, same_key, IS_SETTER));
}

static bool is_constructor(const Tree *tree, const Node *member) {
  if (member->kind != NODE_METHOD || member->flags & (IS_STATIC | IS_GETTER | IS_SETTER)) return false;
  uint32_t name = member->first->name;
  return name != NONE && text_is(tree_name_text(tree, name), "constructor");
}

Node *normalise_class_body(Tree *tree, Node *node) {
  Node *body = node_new(tree, NODE_CLASS_BODY, node->span);
  Node *constructor = NULL;
  Node decorators = {0}; // The TypeScript grammars put those of a method beside it.
  for (Node *member; (member = node_shift(node));) {
    if (member->kind == NODE_DECORATOR) node_append(&decorators, member);
    if (member->kind != NODE_METHOD && member->kind != NODE_FIELD && member->kind != NODE_STATIC_BLOCK)
      continue;
    if (decorators.first) {
      node_move_children(member, NODE_DECORATOR, &decorators);
      node_move_children(&decorators, NODE_DECORATOR, member);
    }
    if (is_constructor(tree, member)) {
      constructor = member;
    } else if (member->kind == NODE_FIELD && (member->flags & (IS_ACCESSOR | IS_AMBIENT)) == IS_ACCESSOR) {
      append_auto_accessor(tree, body, member);
    } else {
      node_append(body, member);
    }
  }
  if (!constructor) {
    Node *parameters = node_new(tree, NODE_PARAMETERS, node->span);
    Node *block = node_new(tree, NODE_BLOCK, node->span);
    constructor = generated_method(tree, node_new(tree, NODE_NAME, node->span), parameters, block, 0);
  }
  constructor->flags |= IS_CONSTRUCTOR;
  node_prepend(body, constructor);
  return body;
}

Node *normalise_class(Node *node) {
  const Node *body = node_find(node, NODE_CLASS_BODY);
  node_move_children(node, NODE_DECORATOR, node);
  if (!body || (node->flags & IS_DECLARATION && node->first->kind != NODE_IDENTIFIER))
    return node_break(node);
  return node;
}
