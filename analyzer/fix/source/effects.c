// What evaluating an expression can do, and who could notice.
#include "fix/draft.h"

static Effect effect_of_variable(const Draft *draft, const Node *node) {
  const Binding *binding = node->binding;
  if (is_global(draft, node, "undefined") || is_global(draft, node, "NaN") ||
      is_global(draft, node, "Infinity"))
    return EFFECT_NONE;
  if (!binding || node->flags & IS_DYNAMIC) return EFFECT_READS;
  if (binding->kind != BINDING_PARAMETER && binding->kind != BINDING_VAR) {
    // A lexical variable throws until its declaration has run.
    const Node *declarator = sole_declarator(draft, node);
    if (!declarator || declarator->span.end > node->span.start) return EFFECT_READS;
    if (function_around(declarator) != function_around(node) || declarator->parent->parent->kind == NODE_CASE)
      return EFFECT_READS;
  }
  bool has_alias = binding->kind == BINDING_PARAMETER && binding->function->arguments;
  return binding->is_reassigned || has_alias || draft->has_eval ? EFFECT_READS_VARIABLE : EFFECT_NONE;
}

static bool is_arithmetic(const Draft *draft, const Node *call) {
  const Node *callee = call->first;
  return callee->kind == NODE_MEMBER && is_global(draft, callee->first, "Math") &&
         strcmp(name_of(draft, callee), "random") != 0;
}

static Effect own_effect(const Draft *draft, const Node *node) {
  switch (node->kind) {
    case NODE_NULL:
    case NODE_TRUE:
    case NODE_FALSE:
    case NODE_NUMBER:
    case NODE_BIGINT:
    case NODE_STRING:
    case NODE_REGEXP:
    case NODE_FUNCTION:
    case NODE_ARRAY:
    case NODE_HOLE:
    case NODE_OBJECT:
    case NODE_PAIR:
    case NODE_METHOD:
    case NODE_NAME:
    case NODE_ARGUMENTS:
    case NODE_LOGICAL:
    case NODE_CONDITIONAL: return EFFECT_NONE;
    case NODE_IDENTIFIER: return effect_of_variable(draft, node);
    case NODE_UNARY:
      if (node->op == OP_DELETE) return EFFECT_ANY;
      return node->op == OP_NOT || node->first->kind == NODE_NUMBER ? EFFECT_NONE : EFFECT_READS;
    case NODE_CALL: return is_arithmetic(draft, node) ? EFFECT_READS : EFFECT_ANY;
    case NODE_MEMBER:
      return draft_mentions(draft, MENTION_ACCESSOR, name_of(draft, node)) ? EFFECT_ANY : EFFECT_READS;
    case NODE_THIS:
    case NODE_PRIVATE_NAME:
    case NODE_SUBSCRIPT:
    case NODE_COMPUTED:
    case NODE_BINARY:
    case NODE_TEMPLATE:
    case NODE_SUBSTITUTION: return EFFECT_READS;
    default: return EFFECT_ANY;
  }
}

Effect effect_of(const Draft *draft, const Node *expression) {
  Effect most = EFFECT_NONE;
  for (const Node *node = expression; node && most < EFFECT_ANY;
       node = node_after(node, expression, node->kind != NODE_FUNCTION)) {
    Effect effect = own_effect(draft, node);
    if (effect > most) most = effect;
  }
  return most;
}

// Another script can read an outermost variable at any time, and so can an importer in a cycle.
static bool is_shared(const Draft *draft, const Node *identifier) {
  const Binding *binding = identifier->binding;
  if (!draft->is_module) return binding->kind == BINDING_VAR || binding->scope == draft->tree->root->scope;
  for (uint32_t i = 0; i < draft->scopes.exports.count; i++)
    if (draft->scopes.exports.items[i].local->binding == binding) return true;
  return false;
}

bool is_file_private(const Draft *draft, const Node *identifier) {
  const Binding *binding = identifier->binding;
  if (binding->function && binding->function->node != draft->tree->root) return true;
  // A component's template sees its variables.
  bool is_commonjs =
      draft->scopes.module && !draft->is_component && !draft->mentions->files[draft->file].is_script;
  return (is_commonjs && !draft->is_module) || !is_shared(draft, identifier);
}

bool is_exposed(const Draft *draft, const Node *identifier) {
  const Binding *binding = identifier->binding;
  const Node *function = function_around(identifier);
  if (!binding || binding->is_captured || identifier->flags & IS_DYNAMIC || draft->has_eval) return true;
  if (binding->kind != BINDING_LEXICAL && binding->kind != BINDING_VAR) return true;
  // A `var` with a parameter's name is one of the `arguments`.
  if (binding->kind == BINDING_VAR && binding->function && binding->function->arguments) return true;
  if (function->kind == NODE_PROGRAM && is_shared(draft, identifier)) return true;
  bool is_declared_here = identifier->parent->kind == NODE_DECLARATOR && binding->kind == BINDING_LEXICAL;
  for (const Node *node = identifier; node != function && !is_declared_here; node = node->parent) {
    if (node->kind == NODE_TRY) return true;
  }
  return false;
}
