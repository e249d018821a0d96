#include "syntax/lower/lower.h"

static bool is_constant(const Node *node) { return node->kind >= NODE_NULL && node->kind <= NODE_STRING; }

// The first operand's operator in a chain such as `a + b - c`.
static const Node *chain_start(const Node *node) {
  while (node_continues_chain(node->first)) node = node->first;
  return node;
}

static void lower_binary(Frame *f, const Node *node, uint32_t out) {
  const Node *link = chain_start(node);
  uint32_t partial = link == node ? NONE : temporary(f);
  uint32_t top = f->code.top;
  uint32_t left = NONE;
  if (link->first->kind != NODE_PRIVATE_NAME) left = lower_operand(f, link->first, link->last);
  for (;; link = link->parent) {
    uint32_t result = link == node ? out : partial;
    if (left == NONE) {
      lower_private_test(f, link, result);
    } else {
      uint32_t right = lower_value(f, link->last);
      emit(f, link->span, link->op, result, left, right);
    }
    if (link == node) return;
    left = partial;
    f->code.top = top;
  }
}

static void lower_logical(Frame *f, const Node *node, uint32_t out) {
  const Node *link = chain_start(node);
  uint32_t done = new_label(f);
  lower_into(f, link->first, out);
  for (; link != node->parent; link = link->parent) {
    emit(f, link->first->span, link->op, done, out, 0);
    lower_into(f, link->last, out);
  }
  place(f, done);
}

// `out` is NONE if the result is not used.
static void lower_optionally(Frame *f, const Node *node, uint32_t out) {
  if (out == NONE) {
    lower_effect(f, node);
  } else {
    lower_into(f, node, out);
  }
}

static void lower_conditional(Frame *f, const Node *node, uint32_t out) {
  uint32_t otherwise = new_label(f);
  uint32_t done = new_label(f);
  lower_branch(f, node->first, false, otherwise, 0);
  lower_optionally(f, node->first->next, out);
  emit(f, node->span, OP_JUMP, done, 0, 0);
  place(f, otherwise);
  lower_optionally(f, node->last, out);
  place(f, done);
}

static const Node *lower_all_but_last(Frame *f, const Node *sequence) {
  for (const Node *child = sequence->first; child->next; child = child->next) lower_effect(f, child);
  return sequence->last;
}

static void lower_unary(Frame *f, const Node *node, uint32_t out) {
  const Node *operand = node->first;
  bool is_number = operand->kind == NODE_NUMBER;
  if (node->op == OP_DELETE && node_is_access(operand)) {
    lower_chain(f, node, out);
  } else if (node->op == OP_DELETE) {
    lower_effect(f, operand);
    emit(f, node->span, OP_BOOLEAN, out, operand->kind != NODE_IDENTIFIER || !operand->binding, 0);
  } else if (node->op == OP_UNDEFINED) {
    lower_effect(f, operand);
    emit(f, node->span, OP_UNDEFINED, out, 0, 0);
  } else if (node->op == OP_SUBTRACT && is_number) {
    emit_number(f, node->span, out, -operand->number);
  } else if (node->op == OP_NOT && is_number) {
    emit(f, node->span, OP_BOOLEAN, out, operand->number == 0, 0);
  } else {
    Op op = node->op;
    if (op == OP_SUBTRACT) op = OP_NEGATE;
    if (op != OP_NEGATE && op != OP_NOT && op != OP_BIT_NOT && op != OP_TYPEOF) op = OP_TO_NUMBER;
    emit(f, node->span, op, out, lower_value(f, operand), 0);
  }
}

static void lower_yield(Frame *f, const Node *node, uint32_t out) {
  if (node->first && node->flags & IS_STAR) {
    lower_delegation(f, node, out);
  } else if (node->first) {
    emit(f, node->span, OP_YIELD, out, lower_value(f, node->first), 0);
  } else {
    emit(f, node->span, OP_UNDEFINED, out, 0, 0);
    emit(f, node->span, OP_YIELD, out, out, 0);
  }
}

static void lower_jsx(Frame *f, const Node *node, uint32_t out) {
  uint32_t type = lower_operand(f, node->first, node);
  uint32_t props = lower_value(f, node->first->next);
  vec_push(f->tree->arena, &f->tree->jsx_props, node->first->next->span);
  for (const Node *key = node->first->next->next; key; key = key->next) lower_effect(f, key);
  emit(f, node->span, OP_JSX, out, type, props);
}

void lower_into(Frame *f, const Node *node, uint32_t out) {
  uint32_t top = f->code.top;
  Span span = node->span;
  switch (node->kind) {
    case NODE_IDENTIFIER: load_variable(f, node, out); break;
    case NODE_THIS:
    case NODE_SUPER:
    case NODE_NEW_TARGET: load_binding(f, span, node->binding, out); break;
    case NODE_IMPORT_META: emit(f, span, OP_IMPORT_META, out, 0, 0); break;
    case NODE_NULL: emit(f, span, OP_NULL, out, 0, 0); break;
    case NODE_TRUE:
    case NODE_FALSE: emit(f, span, OP_BOOLEAN, out, node->kind == NODE_TRUE, 0); break;
    case NODE_NUMBER: emit_number(f, span, out, node->number); break;
    case NODE_BIGINT: emit(f, span, OP_OPAQUE, out, IR_TYPE_BIGINT, 0); break;
    case NODE_STRING: emit(f, span, OP_STRING, out, module_name(f->unit, node->name), 0); break;
    case NODE_REGEXP: lower_regexp(f, node, out); break;
    case NODE_TEMPLATE: lower_template(f, node, out); break;
    case NODE_ARRAY: lower_array(f, node, out); break;
    case NODE_OBJECT: lower_object(f, node, out); break;
    case NODE_FUNCTION: lower_closure(f, node, out); break;
    case NODE_CLASS: lower_class(f, node, out); break;
    case NODE_MEMBER:
    case NODE_SUBSCRIPT:
    case NODE_CALL: lower_chain(f, node, out); break;
    case NODE_NEW: lower_new(f, node, out); break;
    case NODE_REQUIRE: emit(f, span, OP_REQUIRE, out, add_request(f, node->first, true), 0); break;
    case NODE_UNARY: lower_unary(f, node, out); break;
    case NODE_UPDATE: lower_update(f, node, out); break;
    case NODE_BINARY: lower_binary(f, node, out); break;
    case NODE_LOGICAL: lower_logical(f, node, out); break;
    case NODE_CONDITIONAL: lower_conditional(f, node, out); break;
    case NODE_ASSIGN:
    case NODE_COMPOUND_ASSIGN: emit_move(f, span, out, lower_value(f, node)); break;
    case NODE_SEQUENCE: lower_into(f, lower_all_but_last(f, node), out); break;
    case NODE_AWAIT: emit(f, span, OP_AWAIT, out, lower_value(f, node->first), 0); break;
    case NODE_YIELD: lower_yield(f, node, out); break;
    case NODE_JSX: lower_jsx(f, node, out); break;
    default: emit(f, span, OP_OPAQUE, out, IR_TYPE_ANY, 0); break;
  }
  f->code.top = top;
}

bool writes_last(const Node *node) {
  switch (node->kind) {
    case NODE_ARRAY:
    case NODE_OBJECT: return !node->first;
    case NODE_TEMPLATE:
    case NODE_CLASS:
    case NODE_UPDATE:
    case NODE_LOGICAL:
    case NODE_YIELD: return false;
    case NODE_CONDITIONAL: return writes_last(node->first->next) && writes_last(node->last);
    case NODE_SEQUENCE: return writes_last(node->last);
    default: return true;
  }
}

uint32_t lower_value(Frame *f, const Node *node) {
  if (node->kind == NODE_ASSIGN) return lower_assignment(f, node->span, node->first, node->last);
  if (node->kind == NODE_COMPOUND_ASSIGN) return lower_compound_assignment(f, node);
  uint32_t value = own_register(f, node);
  if (value != NONE) return value;
  value = temporary(f);
  lower_into(f, node, value);
  return value;
}

uint32_t lower_operand(Frame *f, const Node *node, const Node *later) {
  bool is_fixed = own_register(f, node) != NONE && !node->binding->is_reassigned;
  if (is_fixed || !later || !(later->flags & WRITES_VARIABLE)) return lower_value(f, node);
  uint32_t copy = temporary(f);
  lower_into(f, node, copy);
  return copy;
}

void lower_effect(Frame *f, const Node *node) {
  uint32_t top = f->code.top;
  if (node->kind == NODE_UPDATE) {
    lower_update(f, node, NONE);
  } else if (node->kind == NODE_SEQUENCE) {
    lower_effect(f, lower_all_but_last(f, node));
  } else if (node->kind == NODE_CONDITIONAL) {
    lower_conditional(f, node, NONE);
  } else if (node->kind == NODE_LOGICAL && node->op != OP_JUMP_IF_NOT_NULLISH) {
    uint32_t done = new_label(f);
    lower_branch(f, node->first, node->op == OP_JUMP_IF_TRUE, done, 0);
    lower_effect(f, node->last);
    place(f, done);
  } else if (!is_constant(node)) {
    lower_value(f, node);
  }
  f->code.top = top;
}

static void branch_logical(Frame *f, const Node *node, bool when, uint32_t label, uint8_t flags) {
  bool deciding = node->op == OP_JUMP_IF_TRUE;
  uint32_t past = new_label(f);
  const Node *link = chain_start(node);
  lower_branch(f, link->first, deciding, deciding == when ? label : past, flags);
  for (; link != node; link = link->parent)
    lower_branch(f, link->last, deciding, deciding == when ? label : past, flags);
  lower_branch(f, node->last, when, label, flags);
  place(f, past);
}

void lower_branch(Frame *f, const Node *node, bool when, uint32_t label, uint8_t flags) {
  uint32_t top = f->code.top;
  if (node->kind == NODE_UNARY && node->op == OP_NOT) {
    lower_branch(f, node->first, !when, label, flags);
  } else if (node->kind == NODE_LOGICAL && node->op != OP_JUMP_IF_NOT_NULLISH) {
    branch_logical(f, node, when, label, flags);
  } else if (node->kind == NODE_SEQUENCE) {
    lower_branch(f, lower_all_but_last(f, node), when, label, flags);
  } else if (node->kind == NODE_TRUE || node->kind == NODE_FALSE || node->kind == NODE_NUMBER) {
    bool truth = node->kind == NODE_NUMBER ? node->number != 0 : node->kind == NODE_TRUE;
    if (truth == when) emit(f, node->span, OP_JUMP, label, 0, 0);
  } else {
    uint32_t value = lower_value(f, node);
    emit(f, node->span, when ? OP_JUMP_IF_TRUE : OP_JUMP_IF_FALSE, label, value, 0)->flags = flags;
  }
  f->code.top = top;
}
