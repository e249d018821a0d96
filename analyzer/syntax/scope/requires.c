// Variables that hold this module's `require` under another name.
#include "syntax/scope/resolver.h"
#include "syntax/tree/literal.h"

static bool is_named(Tree *tree, const Node *node, const char *name) {
  return node->name != NONE && text_is(tree_name_text(tree, node->name), name);
}

// With another argument, it would load from another folder.
bool makes_require(Tree *tree, const Node *call, uint32_t alias) {
  if (call->kind != NODE_CALL || call->last->kind != NODE_ARGUMENTS || !call->last->first) return false;
  const Node *callee = call->first->kind == NODE_MEMBER ? call->first->last : call->first;
  bool is_renamed = callee->kind == NODE_IDENTIFIER && callee->name == alias;
  Text base = tree_text(tree, call->last->first->span);
  return (is_renamed || is_named(tree, callee, "createRequire")) &&
         (text_is(base, "import.meta.url") || text_is(base, "import.meta.filename") ||
          text_is(base, "__filename"));
}

// `*alias` is the name under which `createRequire` was imported.
static void mark(Tree *tree, const Node *node, uint32_t *alias) {
  const Node *first = node->first, *last = node->last;
  if (!first) return;
  if (node->kind == NODE_DECLARATOR && first->kind == NODE_IDENTIFIER && first->binding)
    first->binding->is_require = !first->binding->is_reassigned && makes_require(tree, last, *alias);
  bool renames = (node->kind == NODE_SPECIFIER || node->kind == NODE_PAIR) && last->kind == NODE_IDENTIFIER;
  if (renames && is_named(tree, first, "createRequire")) *alias = last->name;
  EACH_CHILD(child, node) mark(tree, child, alias);
}

void mark_requires(Tree *tree) {
  uint32_t name = names_find(&tree->names, text_of("createRequire"));
  if (name != NONE) mark(tree, tree->root, &name);
}
