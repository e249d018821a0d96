// Finds what an imported name stands for, by looking through the connected files for its definitions.
#include "fix/source/imports.h"

static bool is_required(const Draft *draft, const Node *value) {
  return value->kind == NODE_CALL && value->first->kind == NODE_IDENTIFIER &&
         strcmp(name_of(draft, value->first), "require") == 0;
}

// Whether the node declares the variable by taking a value from another module.
static bool imports(const Draft *draft, const Node *node, const Binding *binding) {
  if (node->kind == NODE_SPECIFIER) return node->binding == binding;
  if (node->kind != NODE_PAIR || node->last->kind != NODE_IDENTIFIER || node->last->binding != binding)
    return false;
  const Node *pattern = node->parent;
  return pattern->kind == NODE_OBJECT_PATTERN && pattern->parent->kind == NODE_DECLARATOR &&
         is_required(draft, pattern->parent->last);
}

static bool is_imported(const Draft *draft, const Node *identifier) {
  if (identifier->kind != NODE_IDENTIFIER || !identifier->binding || identifier->binding->is_reassigned)
    return false;
  EACH_NODE(node, draft->tree->root) {
    if (imports(draft, node, identifier->binding))
      return strcmp(name_of(draft, node->first), name_of(draft, identifier)) == 0;
  }
  return false;
}

// Whether the name is given to some other value here, as in `{ a as name }`, `name: a` or `o.name = a`.
static bool is_alias(const Draft *draft, const Node *node, const char *name) {
  bool is_export = node->kind == NODE_SPECIFIER && node->parent->kind == NODE_EXPORT_LIST;
  if (!is_export && node->kind != NODE_PAIR && node->kind != NODE_METHOD && node->kind != NODE_ASSIGN)
    return false;
  const Node *target = is_export ? node->last : node->first, *value = is_export ? node->first : node->last;
  return strcmp(name_of(draft, target), name) == 0 &&
         (value->kind != NODE_IDENTIFIER || strcmp(name_of(draft, value), name) != 0);
}

// Counts the file's definitions of the name. False if one of them fails the test, or may.
static bool judge_file(const Draft *draft, const char *name, FunctionTest *test, uint32_t *count) {
  EACH_NODE(node, draft->tree->root) {
    if (is_alias(draft, node, name)) return false;
    bool defines = node->kind == NODE_IDENTIFIER && node->parent->first == node &&
                   (node->parent->kind == NODE_FUNCTION || node->parent->kind == NODE_DECLARATOR);
    if (!defines || strcmp(name_of(draft, node), name) != 0) continue;
    const Node *function = function_named(draft, node);
    if (!function || !test(draft, function)) return false;
    ++*count;
  }
  return true;
}

bool imports_function(const Draft *draft, const Node *identifier, FunctionTest *test) {
  if (!is_imported(draft, identifier)) return false;
  const Mentions *mentions = draft->mentions;
  const char *name = name_of(draft, identifier);
  uint32_t count = 0;
  bool holds = true;
  for (uint32_t file = 0; holds && file < mentions->file_count; file++) {
    const MentionFile *source = &mentions->files[file];
    if (!source->is_read || source->group != mentions->files[draft->file].group ||
        !text_contains(source->text, name))
      continue;
    Arena scratch = {0};
    Draft other = {.arena = &scratch, .mentions = mentions, .file = file, .text = source->text};
    holds = draft_open(&other, &scratch) && judge_file(&other, name, test, &count);
    arena_free(&scratch);
  }
  return holds && count > 0;
}
