#include "syntax/tree/development.h"

enum { MAX_TEST_DEPTH = 8 };

typedef enum { NEVER = -1, MAYBE, ALWAYS } Truth;

static bool has_name(const Tree *tree, const Node *node, const char *name) {
  if (node->kind == NODE_MEMBER) node = node->last;
  return (node->kind == NODE_IDENTIFIER || node->kind == NODE_NAME) &&
         text_is(tree_name_text(tree, node->name), name);
}

static bool is_setting(const Tree *tree, const Node *node, const char *name) {
  return node->kind == NODE_MEMBER && has_name(tree, node, name) && has_name(tree, node->first, "env");
}

static Truth equality(const Tree *tree, const Node *left, const Node *right) {
  if (right->kind != NODE_STRING || !(has_name(tree, left, "NODE_ENV") || is_setting(tree, left, "MODE")))
    return MAYBE;
  return text_is(tree_name_text(tree, right->name), "production") ? ALWAYS : NEVER;
}

static Truth in_production(const Tree *tree, const Node *test, uint32_t depth) {
  if (has_name(tree, test, "__DEV__") || is_setting(tree, test, "DEV")) return NEVER;
  if (is_setting(tree, test, "PROD")) return ALWAYS;
  if (depth == MAX_TEST_DEPTH) return MAYBE;
  if (test->kind == NODE_UNARY && test->op == OP_NOT)
    return (Truth)-in_production(tree, test->first, depth + 1);
  if (test->kind == NODE_BINARY) {
    Truth equal = equality(tree, test->first, test->last);
    if (equal == MAYBE) equal = equality(tree, test->last, test->first);
    if (test->op == OP_SAME || test->op == OP_EQUAL) return equal;
    return test->op == OP_NOT_SAME || test->op == OP_NOT_EQUAL ? (Truth)-equal : MAYBE;
  }
  if (test->kind != NODE_LOGICAL || test->op == OP_JUMP_IF_NOT_NULLISH) return MAYBE;
  Truth left = in_production(tree, test->first, depth + 1),
        right = in_production(tree, test->last, depth + 1);
  return (test->op == OP_JUMP_IF_FALSE) == (left < right) ? left : right;
}

static bool ends_in_return(const Node *statement) {
  if (statement->kind == NODE_BLOCK && statement->last) statement = statement->last;
  return statement->kind == NODE_RETURN;
}

static void inspect(Tree *tree, const Node *node) {
  if (node->kind != NODE_IF && node->kind != NODE_CONDITIONAL && node->kind != NODE_LOGICAL) return;
  Truth truth = in_production(tree, node->first, 0);
  if (truth == MAYBE) return;
  const Node *then = node->first->next, *skipped = truth == NEVER ? then : then->next;
  if (node->kind == NODE_LOGICAL)
    skipped = node->op == (truth == NEVER ? OP_JUMP_IF_FALSE : OP_JUMP_IF_TRUE) ? then : NULL;
  if (skipped) vec_push(tree->arena, &tree->development, skipped->span);
  // Functions that are declared further on are hoisted, and may serve the code above.
  bool returns =
      node->kind == NODE_IF && truth == ALWAYS && node->parent->kind == NODE_BLOCK && ends_in_return(then);
  for (const Node *rest = returns ? node->next : NULL; rest; rest = rest->next) {
    if (rest->kind != NODE_FUNCTION) vec_push(tree->arena, &tree->development, rest->span);
  }
}

void find_development_branches(Tree *tree) {
  static const char *const marks[] = {"NODE_ENV", "__DEV__", "import.meta.env"};
  bool is_marked = false;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    is_marked |= text_find(tree->source, text_of(marks[i])) != NONE;
  for (const Node *node = is_marked ? tree->root : NULL; node;) {
    inspect(tree, node);
    if (node->first) {
      node = node->first;
      continue;
    }
    while (node != tree->root && !node->next) node = node->parent;
    node = node == tree->root ? NULL : node->next;
  }
}
