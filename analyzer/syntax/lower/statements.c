#include "syntax/lower/lower.h"

static void lower_declarator(Frame *f, const Node *variables, const Node *declarator) {
  const Node *target = declarator->first;
  const Binding *binding = target->kind == NODE_IDENTIFIER ? target->binding : NULL;
  bool is_unused = binding && binding->first_read == NONE && !(variables->flags & IS_EXPORTED);
  if (variables->flags & IS_ELIDABLE && is_unused && !f->tree->options->compiler.keeps_unused_imports) return;
  if (target->next) {
    lower_assignment(f, declarator->span, target, target->next);
  } else if (!(variables->flags & IS_VAR) && own_register(f, target) != NONE) {
    emit(f, declarator->span, OP_UNDEFINED, own_register(f, target), 0, 0);
  }
}

static void lower_variables(Frame *f, const Node *node) {
  uint32_t top = f->code.top;
  EACH_CHILD(declarator, node) {
    if (declarator->kind == NODE_DECLARATOR) lower_declarator(f, node, declarator);
    f->code.top = top;
  }
}

static void lower_if(Frame *f, const Node *node) {
  uint32_t done = new_label(f);
  do {
    const Node *then = node->first->next;
    uint32_t otherwise = new_label(f);
    lower_branch(f, node->first, false, otherwise, 0);
    lower_statement(f, then);
    if (then->next) emit(f, then->span, OP_JUMP, done, 0, 0);
    place(f, otherwise);
    node = then->next;
  } while (node && node_continues_chain(node));
  if (node) lower_statement(f, node);
  place(f, done);
}

static void lower_case_test(Frame *f, const Node *test, uint32_t subject, uint32_t label, uint32_t left) {
  uint32_t matches = temporary(f);
  emit(f, test->span, OP_SAME, matches, subject, lower_value(f, test))->d = left;
  emit(f, test->span, OP_JUMP_IF_TRUE, label, matches, 0);
  f->code.top = matches;
}

static bool tests_write_variables(const Node *body) {
  EACH_CHILD(clause, body) {
    if (clause->first && !(clause->flags & IS_DEFAULT) && clause->first->flags & WRITES_VARIABLE) return true;
  }
  return false;
}

static void lower_switch(Frame *f, const Node *node) {
  const Node *body = node->last;
  if (body->kind != NODE_SWITCH_BODY) return;
  uint32_t subject = lower_operand(f, node->first, tests_write_variables(body) ? body : NULL);
  uint32_t otherwise = push_control(f, node)->break_label;
  allocate_scope(f, body->span, body->scope);
  hoist_functions(f, body->scope);
  uint32_t *labels = ARENA_ARRAY(f->tree->arena, uint32_t, node_count(body));
  uint32_t count = 0, tests = 0;
  EACH_CHILD(clause, body) tests += clause->kind == NODE_CASE && !(clause->flags & IS_DEFAULT);
  EACH_CHILD(clause, body) {
    uint32_t label = labels[count++] = new_label(f);
    if (clause->kind != NODE_CASE) continue;
    if (clause->flags & IS_DEFAULT) {
      otherwise = label;
    } else {
      lower_case_test(f, clause->first, subject, label, tests--);
    }
  }
  emit(f, node->first->span, OP_JUMP, otherwise, 0, 0);
  EACH_CHILD(clause, body) {
    place(f, *labels++);
    if (clause->kind == NODE_CASE)
      lower_statements(f, clause->flags & IS_DEFAULT ? clause->first : clause->first->next);
  }
  pop_control(f);
}

// The function is already made; in a block of sloppy code it also sets a `var` here.
static void lower_function_declaration(Frame *f, const Node *node) {
  Binding *binding = node->first->binding;
  if (binding->partner) store_binding(f, node->span, binding->partner, binding_value(f, node->span, binding));
}

static void lower_class_declaration(Frame *f, const Node *node) {
  uint32_t value = binding_register(f, node->first->binding);
  if (value == NONE) value = temporary(f);
  lower_class(f, node, value);
  store_binding(f, node->span, node->first->binding, value);
}

static void lower_export_assignment(Frame *f, const Node *node) {
  uint32_t value = lower_value(f, node->first);
  uint8_t marks = begin_generated(f);
  uint32_t module = binding_value(f, node->span, f->unit->scopes.module);
  emit_set(f, node->span, module, value, module_word(f->unit, "exports"));
  f->code.marks = marks;
}

void lower_statement(Frame *f, const Node *node) {
  uint32_t top = f->code.top;
  switch (node->kind) {
    case NODE_EMPTY:
    case NODE_IMPORT:
    case NODE_EXPORT_LIST: break;
    case NODE_EXPRESSION_STATEMENT: lower_effect(f, node->first); break;
    case NODE_VARIABLES: lower_variables(f, node); break;
    case NODE_BLOCK:
      if (node->scope) lower_in_scope(f, node->span, node->scope, node->first);
      break;
    case NODE_IF: lower_if(f, node); break;
    case NODE_SWITCH: lower_switch(f, node); break;
    case NODE_FOR:
    case NODE_FOR_EACH:
    case NODE_WHILE:
    case NODE_DO: lower_loop(f, node); break;
    case NODE_TRY: lower_try(f, node); break;
    case NODE_WITH:
      lower_effect(f, node->first);
      lower_statement(f, node->last);
      break;
    case NODE_BREAK:
    case NODE_CONTINUE: lower_jump(f, node); break;
    case NODE_RETURN: emit_return(f, node->span, node->first ? lower_value(f, node->first) : NONE); break;
    case NODE_THROW: emit(f, node->span, OP_THROW, lower_value(f, node->first), 0, 0); break;
    case NODE_LABELLED:
      push_control(f, node);
      lower_statement(f, node->last);
      pop_control(f);
      break;
    case NODE_EXPORT:
      lower_statement(f, node->first);
      export_from_namespace(f, node);
      break;
    case NODE_EXPORT_ASSIGN: lower_export_assignment(f, node); break;
    case NODE_ENUM: lower_enum(f, node); break;
    case NODE_NAMESPACE: lower_namespace(f, node); break;
    default:
      if (!(node->flags & IS_DECLARATION)) {
        lower_effect(f, node);
      } else if (node->kind == NODE_CLASS) {
        lower_class_declaration(f, node);
      } else {
        lower_function_declaration(f, node);
      }
  }
  f->code.top = top;
}

void lower_statements(Frame *f, const Node *first) {
  for (const Node *node = first; node; node = node->next) lower_statement(f, node);
}
