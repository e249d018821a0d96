#include "fix/source/loops.h"

#include "fix/source/imports.h"

static bool is_own_method(const Draft *draft, const Node *node) {
  const Node *declarator = sole_declarator(draft, node);
  if (declarator) node = declarator->last;
  return node->kind == NODE_MEMBER && strcmp(name_of(draft, node), "hasOwnProperty") == 0;
}

static OwnTest direct_own_test(const Draft *draft, const Node *call) {
  if (!call || call->kind != NODE_CALL || call->last->kind != NODE_ARGUMENTS || call->flags & IS_OPTIONAL)
    return (OwnTest){0};
  const Node *callee = call->first, *arguments = call->last;
  if (callee->kind != NODE_MEMBER || callee->flags & IS_OPTIONAL || node_find(arguments, NODE_SPREAD))
    return (OwnTest){0};
  if (node_count(arguments) == 1 && is_own_method(draft, callee))
    return (OwnTest){callee->first, arguments->first};
  bool is_test = is_call_of(draft, call, "Object", "hasOwn") ||
                 (strcmp(name_of(draft, callee), "call") == 0 && is_own_method(draft, callee->first));
  return is_test && node_count(arguments) == 2 ? (OwnTest){arguments->first, arguments->last} : (OwnTest){0};
}

static bool is_parameter(const Node *node, const Node *parameter) {
  return parameter && node->kind == NODE_IDENTIFIER && parameter->first->kind == NODE_IDENTIFIER &&
         node->binding == parameter->first->binding;
}

static bool is_own_helper(const Draft *draft, const Node *function) {
  const Node *parameters = node_find(function, NODE_PARAMETERS);
  OwnTest inner = direct_own_test(draft, sole_result(function));
  return inner.object && is_parameter(inner.object, parameters->first) &&
         is_parameter(inner.key, parameters->first->next);
}

OwnTest own_test(const Draft *draft, const Node *call) {
  OwnTest test = direct_own_test(draft, call);
  if (test.object || call->kind != NODE_CALL || call->last->kind != NODE_ARGUMENTS) return test;
  const Node *helper = function_named(draft, call->first), *arguments = call->last;
  if (node_count(arguments) != 2 || node_find(arguments, NODE_SPREAD)) return test;
  bool is_helper =
      helper ? is_own_helper(draft, helper) : imports_function(draft, call->first, is_own_helper);
  return is_helper ? (OwnTest){arguments->first, arguments->last} : test;
}

const Node *sole_statement(const Node *statement) {
  if (statement->kind != NODE_BLOCK) return statement;
  return statement->first == statement->last ? statement->first : NULL;
}

static bool guards(const Draft *draft, const KeyLoop *loop, const Node *call) {
  OwnTest test = own_test(draft, call);
  return test.object && is_same_reference(draft, test.object, loop->object) &&
         is_same_reference(draft, test.key, loop->key);
}

static GuardForm find_guard(const Draft *draft, KeyLoop *loop) {
  const Node *body = loop->loop->last, *guard = body->kind == NODE_BLOCK ? body->first : body;
  if (!guard || guard->kind != NODE_IF || guard->first->next != guard->last) return GUARD_NONE;
  const Node *test = guard->first, *skip = sole_statement(guard->last);
  GuardForm form = sole_statement(body) ? GUARD_WRAPS : GUARD_NONE;
  if (test->kind == NODE_UNARY && test->op == OP_NOT) {
    form = skip && skip->kind == NODE_CONTINUE && !skip->first && guard->next ? GUARD_SKIPS : GUARD_NONE;
    test = test->first;
  }
  for (; form != GUARD_NONE && form != GUARD_SKIPS && is_and(test); test = test->first) form = GUARD_LEADS;
  loop->guard = guard;
  loop->test = test;
  return guards(draft, loop, test) ? form : GUARD_NONE;
}

KeyLoop key_loop(const Draft *draft, const Node *node) {
  if (!node || node_count(node) != 3 || node->flags & IS_ASYNC) return (KeyLoop){0};
  KeyLoop loop = {.loop = node, .key = node->first, .object = node->first->next};
  if (node->flags & IS_OF) {
    if (!is_call_of(draft, loop.object, "Object", "keys") || !loop.object->last->first) return (KeyLoop){0};
    loop.object = loop.object->last->first;
  }
  if (loop.key->kind != NODE_IDENTIFIER || !is_reference(draft, loop.object)) return (KeyLoop){0};
  EACH_NODE(part, node->last) {
    bool is_target = (part->parent->kind == NODE_ASSIGN && part->parent->first == part) ||
                     (part->kind == NODE_IDENTIFIER && part->role != ROLE_READ);
    if (is_target && is_same_reference(draft, part, loop.object)) return (KeyLoop){0};
  }
  loop.form = find_guard(draft, &loop);
  return loop;
}
