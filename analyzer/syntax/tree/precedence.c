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
  node_append(holder, node);
  return top;
}

Node *normalise_precedence(Tree *tree, Flaws *flaws, Node *node) {
  uint32_t own = PRECEDENCE_POSTFIX;
  if (node->kind == NODE_BINARY) {
    own = operator_precedence(node->op);
    if (own == 0) return node_break(node);
    if (own <= operator_precedence(OP_JUMP_IF_FALSE)) node->kind = NODE_LOGICAL;
  }
  const Node *left = node->first;
  if (node->flags & IS_PREFIX || left->flags & IS_PARENTHESISED) return node;
  if (left->flags & IS_ARROW && left->last->kind == NODE_BLOCK) {
    vec_push(tree->arena, &flaws->arrow_ends, left->span.end);
  }
  return precedence(left) < own ? sink(flaws, node, own) : node;
}
