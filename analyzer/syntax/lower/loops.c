// Every loop is LOOP_ENTER, LOOP_HEAD, its test and body, and one backward JUMP.
#include "syntax/lower/lower.h"
#include "syntax/tree/scan.h"

typedef struct {
  Span span;
  uint32_t head, exit, next; // Labels.
} Loop;

static Loop begin_loop(Frame *f, const Node *node) {
  Control *control = push_control(f, node);
  control->continue_label = new_label(f);
  Loop loop = {node->span, new_label(f), control->break_label, control->continue_label};
  uint32_t state = temporary(f);
  emit(f, loop.span, OP_LOOP_ENTER, state, 0, 0);
  f->code.loop_depth++;
  place(f, loop.head);
  emit(f, loop.span, OP_LOOP_HEAD, loop.exit, state, 0);
  return loop;
}

static void end_loop(Frame *f, const Loop *loop) {
  emit(f, loop->span, OP_JUMP, loop->head, 0, 0);
  f->code.loop_depth--;
  pop_control(f);
}

static void lower_test(Frame *f, const Loop *loop, const Node *test) {
  if (test->kind == NODE_EXPRESSION_STATEMENT) test = test->first;
  if (test->kind != NODE_EMPTY) lower_branch(f, test, false, loop->exit, IR_FLAG_LOOP_TEST);
}

// Closures made in one round must not see the next round's values.
static void renew_cells(Frame *f, Span span, const Scope *scope) {
  for (const Binding *binding = scope->first; binding; binding = binding->next) {
    if (!binding->is_captured || !binding->is_reassigned) continue;
    uint32_t value = temporary(f);
    emit(f, span, OP_CELL_GET, value, binding->slot, 0);
    emit(f, span, OP_BOX, binding->slot, value, 0);
    f->code.top = value;
  }
}

static void lower_for(Frame *f, const Node *node) {
  const Node *test = node->first->next;
  allocate_scope(f, node->span, node->scope);
  begin_scope(f, node->span, node->scope);
  lower_statement(f, node->first);
  renew_cells(f, node->span, node->scope);
  Loop loop = begin_loop(f, node);
  lower_test(f, &loop, test);
  lower_statement(f, node->last);
  place(f, loop.next);
  renew_cells(f, node->span, node->scope);
  if (test->next != node->last) lower_effect(f, test->next);
  end_loop(f, &loop);
  end_scope(f, node->span, node->scope);
}

static uint32_t open_iterator(Frame *f, const Node *subject, bool over_values) {
  uint32_t iterator = temporary(f);
  uint32_t value = lower_value(f, subject);
  uint32_t site = over_values ? add_iteration_sites(f, subject->span, subject) : 0;
  emit(f, subject->span, over_values ? OP_ITERATE : OP_ITERATE_KEYS, iterator, value, 0)->d = site;
  f->code.top = iterator + 1;
  return iterator;
}

// The code from `start` on runs while the iterator is open.
static void add_iteration(Frame *f, uint32_t start, uint32_t iterator) {
  vec_push(f->tree->arena, &f->code.iterations, (IrIteration){start, ir_position(&f->code), iterator});
}

// The flag may also come from `await using`.
static bool is_for_await(const Frame *f, const Node *node) {
  Text source = f->tree->words;
  return node->flags & IS_ASYNC &&
         byte_at(source, skip_trivia(source, word_at(source, node->span.start).end)) != '(';
}

static void lower_for_each(Frame *f, const Node *node) {
  const Node *target = node->first;
  const Node *subject = target->next;
  if (subject->next != node->last) { // `for (var key = first in object)`
    if (target->kind == NODE_IDENTIFIER) lower_assignment(f, target->span, target, subject);
    subject = subject->next;
  }
  uint32_t iterator = open_iterator(f, subject, node->flags & IS_OF);
  Loop loop = begin_loop(f, node);
  if (node->flags & IS_OF) f->control->iterator = iterator;
  allocate_scope(f, target->span, node->scope);
  begin_scope(f, target->span, node->scope);
  // The last NEXT writes undefined, which only a variable of this round may take.
  uint32_t value = target->role == ROLE_LEXICAL ? own_register(f, target) : NONE;
  if (value == NONE) value = temporary(f);
  emit(f, subject->span, OP_NEXT, value, iterator, loop.exit);
  uint32_t start = ir_position(&f->code);
  if (is_for_await(f, node)) emit(f, subject->span, OP_AWAIT, value, value, 0);
  assign_target(f, target->span, target, value);
  lower_statement(f, node->last);
  end_scope(f, target->span, node->scope);
  if (node->flags & IS_OF) add_iteration(f, start, iterator);
  place(f, loop.next);
  end_loop(f, &loop);
}

static void lower_while(Frame *f, const Node *node) {
  Loop loop = begin_loop(f, node);
  if (node->kind == NODE_WHILE) lower_test(f, &loop, node->first);
  lower_statement(f, node->kind == NODE_WHILE ? node->last : node->first);
  place(f, loop.next);
  if (node->kind == NODE_DO) lower_test(f, &loop, node->last);
  end_loop(f, &loop);
}

void lower_loop(Frame *f, const Node *node) {
  if (node->kind == NODE_FOR) {
    lower_for(f, node);
  } else if (node->kind == NODE_FOR_EACH) {
    lower_for_each(f, node);
  } else {
    lower_while(f, node);
  }
}

void lower_delegation(Frame *f, const Node *node, uint32_t out) {
  uint32_t iterator = open_iterator(f, node->first, true);
  uint32_t done = new_label(f);
  emit(f, node->span, OP_UNDEFINED, out, 0, 0);
  Loop loop = begin_loop(f, node);
  emit(f, node->span, OP_NEXT, out, iterator, done)->flags = IR_FLAG_DELEGATE;
  uint32_t start = ir_position(&f->code);
  emit(f, node->span, OP_YIELD, out, out, 0);
  add_iteration(f, start, iterator);
  end_loop(f, &loop);
  emit(f, node->span, OP_OPAQUE, out, IR_TYPE_ANY, 0); // The loop ran out of budget.
  place(f, done);
}
