// Undoes the grammars' wrong trees: `a + b!.c` read as `(a + b)!.c`, `await f<T>(x)` as `(await f)<T>(x)`.
// Both leave an operator whose left operand binds more loosely than itself, with no parentheses.
#include "syntax/tree/normalise.h"

enum { PRECEDENCE_UNARY = 13, PRECEDENCE_POSTFIX, PRECEDENCE_TIGHTEST };

static uint32_t operator_precedence(Op op) {
  switch (op) {
    case OP_JUMP_IF_NOT_NULLISH: return 1;
    case OP_JUMP_IF_TRUE: return 2;
    case OP_JUMP_IF_FALSE: return 3;
    case OP_BIT_OR: return 4;
    case OP_BIT_XOR: return 5;
    case OP_BIT_AND: return 6;
    case OP_EQUAL:
    case OP_NOT_EQUAL:
    case OP_SAME:
    case OP_NOT_SAME: return 7;
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_GREATER:
    case OP_GREATER_EQUAL:
    case OP_INSTANCEOF:
    case OP_HAS: return 8;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_UNSIGNED: return 9;
    case OP_ADD:
    case OP_SUBTRACT: return 10;
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_REMAINDER: return 11;
    case OP_POWER: return 12;
    default: return 0;
  }
}

// How tightly a node holds its last child.
static uint32_t precedence(const Node *node) {
  if (node->flags & IS_PARENTHESISED) return PRECEDENCE_TIGHTEST;
  switch (node->kind) {
    case NODE_BINARY:
    case NODE_LOGICAL: return operator_precedence(node->op);
    case NODE_UNARY:
    case NODE_AWAIT: return PRECEDENCE_UNARY;
    case NODE_UPDATE: return node->flags & IS_PREFIX ? PRECEDENCE_UNARY : PRECEDENCE_TIGHTEST;
    default: return PRECEDENCE_TIGHTEST;
  }
}

static Node *take_last(Node *node) {
  Node *first = node_shift(node);
  Node *second = node_shift(node);
  if (!second) return first;
  node_append(node, first);
  return second;
}

static bool is_open_new(const Node *node) {
  return node->kind == NODE_NEW && !node->first->next && !(node->flags & IS_PARENTHESISED);
}

// `new a!.b()` is read as `(new a)!.b()`. A `new` with no arguments yet takes
// the accesses that follow it, and the first arguments.
static Node *join_new(Node *node) {
  Node *top = node->first, *taker = top;
  if (!is_open_new(top) || !(node_is_access(node) || node->kind == NODE_CALL)) return node;
  node_shift(node);
  for (uint32_t depth = 0;; depth++, taker = taker->first) {
    taker->span.end = node->span.end;
    if (!is_open_new(taker->first) || depth > MAX_NESTING) break;
  }
  if (node->last->kind == NODE_ARGUMENTS) {
    node_append(taker, node->last);
    return top;
  }
  node->span.start = taker->first->span.start;
  node_prepend(node, node_shift(taker));
  node_append(taker, node);
  return top;
}

// Moves `node` down the right edge of its left operand, to the operand that it really applies to.
static Node *sink(Flaws *flaws, Node *node, uint32_t own) {
  Node *top = node_shift(node);
  Node *holder = top;
  for (uint32_t depth = 0;; depth++, holder = holder->last) {
    holder->span.end = node->span.end;
    if (depth > MAX_NESTING) flaws->is_too_deep = true;
    if (precedence(holder->last) >= own || flaws->is_too_deep) break;
  }
  Node *operand = take_last(holder);
  node->span.start = operand->span.start;
  node_prepend(node, operand);
  node_append(holder, join_new(node));
  return top;
}

// `a in b < c` is read as `a in (b < c)`.
static bool holds_looser_operator(const Node *node, uint32_t own) {
  bool is_binary = node->kind == NODE_BINARY && node->last->kind == NODE_BINARY;
  return is_binary && node->op != OP_POWER && precedence(node->last) <= own;
}

// Moves `node` down the left edge of its right operand.
static Node *rotate_left(Node *node, uint32_t own) {
  Node *top = take_last(node), *holder = top;
  for (;; holder = holder->first) {
    holder->span.start = node->span.start;
    if (holder->first->kind != NODE_BINARY || precedence(holder->first) > own) break;
  }
  node_append(node, node_shift(holder));
  node->span.end = node->last->span.end;
  node_prepend(holder, node);
  return top;
}

Node *normalise_precedence(Flaws *flaws, Node *node) {
  uint32_t own = PRECEDENCE_POSTFIX;
  if (node->kind == NODE_BINARY) {
    own = operator_precedence(node->op);
    if (own == 0) return node_break(node);
    if (own <= operator_precedence(OP_JUMP_IF_FALSE)) node->kind = NODE_LOGICAL;
  }
  if (node->flags & IS_PREFIX) return node;
  if (precedence(node->first) < own) return sink(flaws, node, own);
  return holds_looser_operator(node, own) ? rotate_left(node, own) : join_new(node);
}

// `new new a()()` is read as `new (new a()())`. The first arguments after a `new` are its own.
Node *normalise_new(Node *node) {
  if (is_open_new(node->first) && node->first->next) {
    node->first->span.end = node->span.end;
    Node *arguments = take_last(node);
    node_append(node->first, arguments);
    return node;
  }
  Node *call = NULL;
  for (Node *link = node->first; !(link->flags & IS_PARENTHESISED); link = link->first) {
    if (link->kind != NODE_CALL && !node_is_access(link)) break;
    if (link->kind == NODE_CALL && link->last->kind == NODE_ARGUMENTS) call = link;
  }
  if (!call) return node;
  for (Node *link = call; link != node; link = link->parent) link->span.start = node->span.start;
  call->kind = NODE_NEW;
  node->kind = NODE_CALL;
  return node->first->next ? node : node->first;
}

// A cast binds as `<` does, so `a + b as T * c` multiplies the sum.
Node *normalise_cast(Node *node) {
  Node *value = node->first;
  if (value->kind == NODE_BINARY && precedence(value) > operator_precedence(OP_LESS))
    value->flags |= IS_PARENTHESISED;
  return value;
}
