#include "syntax/tree/development.h"

enum { MAX_TEST_DEPTH = 8, MAX_HELPER_DEPTH = 6 };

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
  bool is_flag =
      has_name(tree, test, "__DEV__") || (test->kind == NODE_IDENTIFIER && has_name(tree, test, "DEV"));
  if (is_flag || is_setting(tree, test, "DEV")) return NEVER;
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

// The node after this one within `root`, parents first; or NULL.
static const Node *next_within(const Node *root, const Node *node) {
  if (node->first) return node->first;
  while (node != root && !node->next) node = node->parent;
  return node == root ? NULL : node->next;
}

// Functions that only those branches name. Names are compared by their spelling, which errs towards none.

typedef struct {
  Tree *tree;
  uint32_t *in_production, *in_development; // Mentions, by name.
  Table left_out;                           // By span.
  Vec(const Node *) functions;              // Declarations, each with its name as its first child.
} Mentions;

// What the source does not spell, such as an implied constructor, may have no name.
static bool is_name(const Node *node) {
  return (node->kind == NODE_IDENTIFIER || node->kind == NODE_NAME) && node->name != NONE;
}

static bool declares_private_function(const Node *node) {
  if (node->kind == NODE_FUNCTION && node->flags & IS_DECLARATION)
    return is_name(node->first) && node->parent->kind != NODE_EXPORT;
  return node->kind == NODE_DECLARATOR && is_name(node->first) && node->last->kind == NODE_FUNCTION &&
         node->parent->parent->kind != NODE_EXPORT;
}

static void count_mentions(Mentions *mentions) {
  const Node *root = mentions->tree->root;
  uint32_t end = 0; // Of the branch that the walk is in.
  for (const Node *node = root; node; node = next_within(root, node)) {
    if (node->span.end > end &&
        table_get(&mentions->left_out, table_pair(node->span.start, node->span.end)) != NONE)
      end = node->span.end;
    bool is_left_out = node->span.start < end;
    if (is_name(node)) (is_left_out ? mentions->in_development : mentions->in_production)[node->name]++;
    if (!is_left_out && declares_private_function(node))
      vec_push(mentions->tree->arena, &mentions->functions, node);
  }
}

static bool serves_only_development(const Mentions *mentions, const Node *function) {
  uint32_t name = function->first->name, own = 0;
  if (mentions->in_development[name] == 0) return false;
  for (const Node *node = function; node; node = next_within(function, node))
    own += is_name(node) && node->name == name;
  return mentions->in_production[name] <= own;
}

static void add_helpers(Tree *tree) {
  Mentions mentions = {.tree = tree};
  for (uint32_t known = 0, depth = 0; known < tree->development.count && depth < MAX_HELPER_DEPTH; depth++) {
    for (; known < tree->development.count; known++) {
      Span span = tree->development.items[known];
      table_set(tree->arena, &mentions.left_out, table_pair(span.start, span.end), 0);
    }
    mentions.in_production = ARENA_ARRAY(tree->arena, uint32_t, tree->names.texts.count);
    mentions.in_development = ARENA_ARRAY(tree->arena, uint32_t, tree->names.texts.count);
    mentions.functions.count = 0;
    count_mentions(&mentions);
    for (uint32_t i = 0; i < mentions.functions.count; i++)
      if (serves_only_development(&mentions, mentions.functions.items[i]))
        vec_push(tree->arena, &tree->development, mentions.functions.items[i]->span);
  }
}

void find_development_branches(Tree *tree) {
  static const char *const marks[] = {"NODE_ENV", "DEV", "import.meta.env"};
  bool is_marked = false;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    is_marked |= text_find(tree->source, text_of(marks[i])) != NONE;
  for (const Node *node = is_marked ? tree->root : NULL; node; node = next_within(tree->root, node))
    inspect(tree, node);
  add_helpers(tree);
}
