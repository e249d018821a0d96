#include "syntax/tree/node.h"

Node *node_new(Tree *tree, NodeKind kind, Span span) { return node_named(tree, kind, span, NONE); }

Node *node_named(Tree *tree, NodeKind kind, Span span, uint32_t name) {
  Node *node = ARENA_NEW(tree->arena, Node);
  node->kind = kind;
  node->span = span;
  node->name = name;
  return node;
}

Node *node_of(Tree *tree, NodeKind kind, Span span, Node *first, Node *second) {
  Node *node = node_new(tree, kind, span);
  node_append(node, first);
  if (second) node_append(node, second);
  return node;
}

void node_append(Node *parent, Node *child) {
  child->parent = parent;
  child->next = NULL;
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
}

void node_prepend(Node *parent, Node *child) {
  child->parent = parent;
  child->next = parent->first;
  parent->first = child;
  if (!parent->last) parent->last = child;
}

Node *node_shift(Node *parent) {
  Node *child = parent->first;
  if (!child) return NULL;
  parent->first = child->next;
  if (!parent->first) parent->last = NULL;
  child->next = NULL;
  return child;
}

void node_move_children(Node *from, NodeKind kind, Node *to) {
  Node kept = {0};
  Node moved = {0};
  for (Node *child; (child = node_shift(from));) node_append(child->kind == kind ? &moved : &kept, child);
  for (Node *child; (child = node_shift(&kept));) node_append(from, child);
  for (Node *child; to && (child = node_shift(&moved));) node_append(to, child);
}

Node *node_find(const Node *parent, NodeKind kind) {
  EACH_CHILD(child, parent) {
    if (child->kind == kind) return child;
  }
  return NULL;
}

uint32_t node_count(const Node *parent) {
  uint32_t count = 0;
  EACH_CHILD(child, parent) count++;
  return count;
}

bool node_continues_chain(const Node *node) {
  const Node *parent = node->parent;
  switch (node->kind) {
    case NODE_BINARY: return parent->kind == NODE_BINARY && parent->first == node;
    case NODE_LOGICAL: return parent->kind == NODE_LOGICAL && parent->first == node && parent->op == node->op;
    case NODE_IF: return parent->kind == NODE_IF && parent->first->next->next == node;
    case NODE_MEMBER:
    case NODE_SUBSCRIPT:
    case NODE_CALL:
      // Parentheses end an optional chain, but `(a.b)()` still passes `a`.
      if (parent->first != node) return false;
      return parent->kind == NODE_CALL || (node_is_access(parent) && !(node->flags & IS_PARENTHESISED));
    default: return false;
  }
}

void tree_refuse(Tree *tree, const char *reason) {
  tree->root = node_new(tree, NODE_PROGRAM, (Span){0, 0});
  tree->problems.count = tree->directives.count = 0;
  vec_push(tree->arena, &tree->problems, (IrProblem){tree->root->span, reason});
}

void tree_refuse_nesting(Tree *tree) {
  tree_refuse(tree, arena_format(tree->arena, "nested more than %d levels deep", MAX_NESTING));
}
