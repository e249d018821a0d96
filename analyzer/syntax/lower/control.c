// Jumps out of statements, and `try`. A `finally` is emitted once: whatever leaves the code it guards notes a
// route, and resumes after it.
#include "syntax/lower/lower.h"

enum { ROUTE_NORMAL, ROUTE_THROW, FIRST_EXIT_ROUTE };
// Each `return` keeps its own route, and so its own span, until a `finally` has this many.
enum { DISTINCT_EXITS = 16 };

struct Exit {
  const Control *target; // NULL for a return.
  uint32_t label;
  Span span;
};

Control *push_control(Frame *f, const Node *statement) {
  Control *control = ARENA_NEW(f->tree->arena, Control);
  control->outer = f->control;
  control->statement = statement;
  control->break_label = new_label(f);
  control->continue_label = control->iterator = NONE;
  return f->control = control;
}

void pop_control(Frame *f) {
  place(f, f->control->break_label);
  f->control = f->control->outer;
}

static uint32_t route_of(Frame *f, Control *guard, Exit exit) {
  for (uint32_t i = guard->exits.count; i > DISTINCT_EXITS; i--) {
    if (guard->exits.items[i - 1].label == exit.label) return FIRST_EXIT_ROUTE + i - 1;
  }
  vec_push(f->tree->arena, &guard->exits, exit);
  return FIRST_EXIT_ROUTE + guard->exits.count - 1;
}

static void close_iterator(Frame *f, Span span, const Control *loop) {
  if (loop->iterator != NONE) emit(f, span, OP_CLOSE, loop->iterator, 0, 0);
}

static void leave(Frame *f, Exit exit, uint32_t value) {
  Control *guard = f->control;
  for (; guard != exit.target && guard->statement; guard = guard->outer) close_iterator(f, exit.span, guard);
  if (guard != exit.target) {
    if (!exit.target) emit_move(f, exit.span, guard->value, value);
    emit(f, exit.span, OP_INTEGER, guard->route, route_of(f, guard, exit), 0);
    emit(f, exit.span, OP_JUMP, guard->break_label, 0, 0);
  } else if (exit.target) {
    if (exit.label == exit.target->break_label) close_iterator(f, exit.span, exit.target);
    emit(f, exit.span, OP_JUMP, exit.label, 0, 0);
  } else if (function_is_derived(f->function)) {
    emit(f, exit.span, OP_RETURN_DERIVED, value, binding_value(f, exit.span, f->function->self), 0);
  } else {
    emit(f, exit.span, OP_RETURN, value, 0, 0);
  }
}

void emit_return(Frame *f, Span span, uint32_t value) {
  if (value == NONE) {
    value = temporary(f);
    emit(f, span, OP_UNDEFINED, value, 0, 0);
  }
  leave(f, (Exit){.label = NONE, .span = span}, value);
}

static bool has_label(const Node *statement, uint32_t name) {
  for (const Node *outer = statement->parent; outer->kind == NODE_LABELLED; outer = outer->parent) {
    if (outer->first->name == name) return true;
  }
  return false;
}

static bool is_target(const Control *control, const Node *jump) {
  const Node *statement = control->statement;
  const Node *label = jump->first;
  if (!statement) return false;
  if (jump->kind == NODE_CONTINUE)
    return control->continue_label != NONE && (!label || has_label(statement, label->name));
  if (statement->kind == NODE_LABELLED) return label && statement->first->name == label->name;
  return !label;
}

void lower_jump(Frame *f, const Node *node) {
  const Control *target = f->control;
  while (target && !is_target(target, node)) target = target->outer;
  if (!target) return;
  uint32_t label = node->kind == NODE_BREAK ? target->break_label : target->continue_label;
  leave(f, (Exit){target, label, node->span}, NONE);
}

static void add_handler(Frame *f, uint32_t start, uint32_t end, uint32_t exception, bool is_finally) {
  IrHandler handler = {start, end, ir_position(&f->code), exception, is_finally};
  vec_push(f->tree->arena, &f->code.handlers, handler);
}

void begin_guard(Frame *f) {
  Control *guard = push_control(f, NULL);
  guard->route = temporary(f);
  guard->value = temporary(f);
  guard->start = ir_position(&f->code);
  f->try_depth++;
}

Control *begin_finally(Frame *f, Span span) {
  Control *guard = f->control;
  uint32_t end = ir_position(&f->code);
  emit(f, span, OP_INTEGER, guard->route, ROUTE_NORMAL, 0);
  emit(f, span, OP_JUMP, guard->break_label, 0, 0);
  add_handler(f, guard->start, end, guard->value, true);
  emit(f, span, OP_INTEGER, guard->route, ROUTE_THROW, 0);
  f->try_depth--;
  pop_control(f);
  return guard;
}

// Gives the label at which the test of the next route starts.
static uint32_t test_route(Frame *f, Span span, const Control *guard, uint32_t route) {
  uint32_t test = temporary(f);
  uint32_t other = new_label(f);
  uint8_t marks = begin_generated(f);
  emit(f, span, OP_INTEGER, test, route, 0);
  emit(f, span, OP_SAME, test, guard->route, test);
  emit(f, span, OP_JUMP_IF_FALSE, other, test, 0);
  f->code.marks = marks;
  f->code.top = test;
  return other;
}

void end_finally(Frame *f, Span span, const Control *guard) {
  uint32_t top = f->code.top;
  for (uint32_t i = 0; i < guard->exits.count; i++) {
    uint32_t other = test_route(f, span, guard, FIRST_EXIT_ROUTE + i);
    leave(f, guard->exits.items[i], guard->value);
    place(f, other);
    f->code.top = top;
  }
  uint32_t normal = test_route(f, span, guard, ROUTE_THROW);
  emit(f, span, OP_THROW, guard->value, 0, 0);
  place(f, normal);
}

static void lower_try_catch(Frame *f, const Node *block, const Node *clause) {
  uint32_t exception = temporary(f);
  uint32_t done = new_label(f);
  uint32_t start = ir_position(&f->code);
  f->try_depth++;
  lower_statement(f, block);
  f->try_depth--;
  uint32_t end = ir_position(&f->code);
  emit(f, block->span, OP_JUMP, done, 0, 0);

  add_handler(f, start, end, exception, false);
  uint8_t marks = f->code.marks;
  f->code.marks |= IR_MARK_IN_CATCH;
  allocate_scope(f, clause->span, clause->scope);
  if (clause->first != clause->last) assign_target(f, clause->first->span, clause->first, exception);
  lower_statement(f, clause->last);
  f->code.marks = marks;
  place(f, done);
}

void lower_try(Frame *f, const Node *node) {
  const Node *clause = node_find(node, NODE_CATCH);
  const Node *finally = node_find(node, NODE_FINALLY);
  if (finally) begin_guard(f);
  if (clause) {
    lower_try_catch(f, node->first, clause);
  } else {
    lower_statement(f, node->first);
  }
  if (!finally) return;
  const Control *guard = begin_finally(f, finally->span);
  lower_statement(f, finally->first);
  end_finally(f, finally->span, guard);
}
