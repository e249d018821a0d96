#include "syntax/outline.h"

#include "syntax/tree/parse.h"

typedef struct {
  Arena *arena;
  Outline outline;
} Walk;

static void add_guard(Walk *walk, GuardKind kind, Span test, Span body) {
  vec_push(walk->arena, &walk->outline.guards, (Guard){kind, test, body});
}

// A `throw` does not count as a guard: the path that throws leaves no object of another shape.
static bool jumps_away(const Node *statement) {
  while (statement && statement->kind == NODE_BLOCK) statement = statement->last;
  return statement && (statement->kind == NODE_RETURN || statement->kind == NODE_CONTINUE ||
                       statement->kind == NODE_BREAK);
}

static void add_branches(Walk *walk, const Node *node) {
  const Node *test = node->first, *then = test ? test->next : NULL;
  if (!then) return;
  add_guard(walk, GUARD_IF, test->span, then->span);
  if (then->next) {
    add_guard(walk, GUARD_UNLESS, test->span, then->next->span);
  } else if (jumps_away(then) && node->next) {
    add_guard(walk, GUARD_UNLESS, test->span, (Span){node->span.end, node->parent->span.end});
  }
}

static void add_logical(Walk *walk, const Node *node) {
  GuardKind kind = node->op == OP_JUMP_IF_FALSE  ? GUARD_IF
                   : node->op == OP_JUMP_IF_TRUE ? GUARD_UNLESS
                                                 : GUARD_NULLISH;
  add_guard(walk, kind, node->first->span, node->last->span);
}

static void add_cases(Walk *walk, const Node *node) {
  const Node *first_label = NULL;
  EACH_CHILD(clause, node->last) {
    if (clause->kind != NODE_CASE || !clause->first) continue;
    if (!first_label) first_label = clause;
    if (clause->flags & IS_DEFAULT) {
      add_guard(walk, GUARD_DEFAULT, node->first->span, clause->span);
    } else if (clause->first->next) {
      add_guard(walk, GUARD_CASE, (Span){first_label->span.start, clause->first->span.end}, clause->span);
    } else {
      continue;
    }
    first_label = NULL;
  }
}

static void add_loop(Walk *walk, const Node *node) {
  const Node *subject = node->first;
  while (subject->next && subject->next != node->last) subject = subject->next;
  add_guard(walk, GUARD_EACH, subject->span, node->last->span);
}

static void add_spread(Walk *walk, const Node *node) {
  const Node *source = node->first;
  if ((source->kind == NODE_CONDITIONAL || source->kind == NODE_LOGICAL) && source->first)
    add_guard(walk, GUARD_CHOICE, source->first->span, node->span);
}

static bool is_statement(const Node *node) {
  return (node->kind > NODE_PROGRAM && node->kind <= NODE_NAMESPACE) || node->flags & IS_DECLARATION ||
         node->kind == NODE_METHOD || node->kind == NODE_FIELD || node->kind == NODE_STATIC_BLOCK ||
         node->kind == NODE_PAIR || node->kind == NODE_CASE;
}

static void visit(Walk *walk, const Node *node) {
  if (node->flags & IS_GENERATED) return;
  if (is_statement(node)) vec_push(walk->arena, &walk->outline.statements, node->span);
  if (!node->first) return;
  switch (node->kind) {
    case NODE_IF:
    case NODE_CONDITIONAL: add_branches(walk, node); break;
    case NODE_LOGICAL: add_logical(walk, node); break;
    case NODE_SWITCH: add_cases(walk, node); break;
    case NODE_FOR_EACH: add_loop(walk, node); break;
    case NODE_SPREAD: add_spread(walk, node); break;
    case NODE_CATCH: add_guard(walk, GUARD_CATCH, node->span, node->span); break;
    default: break;
  }
}

static const Node *next_node(const Node *node) {
  if (node->first) return node->first;
  while (node && !node->next) node = node->parent;
  return node ? node->next : NULL;
}

static int outer_first(const void *left, const void *right) {
  const Span *a = left, *b = right;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

Outline syntax_outline(Arena *arena, Text source, const SyntaxOptions *options) {
  Arena scratch = {0};
  Walk walk = {.arena = arena};
  for (const Node *node = tree_parse(&scratch, source, options)->root; node; node = next_node(node))
    visit(&walk, node);
  vec_sort(&walk.outline.statements, outer_first);
  arena_free(&scratch);
  return walk.outline;
}
