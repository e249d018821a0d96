// What the source alone shows about a value.
#include "fix/draft.h"
#include "os/path.h"

// Variables and functions that are followed for one question.
enum { MAX_FOLLOWED = 4 };

bool is_and(const Node *node) { return node->kind == NODE_LOGICAL && node->op == OP_JUMP_IF_FALSE; }

bool is_call_of(const Draft *draft, const Node *call, const char *holder, const char *method) {
  return call->kind == NODE_CALL && call->last->kind == NODE_ARGUMENTS && call->first->kind == NODE_MEMBER &&
         is_global(draft, call->first->first, holder) && strcmp(name_of(draft, call->first), method) == 0;
}

bool is_reference(const Draft *draft, const Node *node) {
  for (; node->kind == NODE_MEMBER; node = node->first)
    if (node->flags & (IS_OPTIONAL | IS_PARENTHESISED) || may_intercept(draft, name_of(draft, node)))
      return false;
  return (node->kind == NODE_IDENTIFIER || node->kind == NODE_THIS) && !(node->flags & IS_PARENTHESISED);
}

bool is_same_reference(const Draft *draft, const Node *left, const Node *right) {
  for (; left->kind == NODE_MEMBER && right->kind == NODE_MEMBER; left = left->first, right = right->first)
    if (strcmp(name_of(draft, left), name_of(draft, right)) != 0) return false;
  if (left->kind != right->kind || (left->kind != NODE_THIS && left->kind != NODE_IDENTIFIER)) return false;
  return left->binding == right->binding && (left->kind == NODE_THIS || left->name == right->name);
}

const Node *function_named(const Draft *draft, const Node *identifier) {
  const Binding *binding = identifier->kind == NODE_IDENTIFIER ? identifier->binding : NULL;
  if (!binding || binding->is_reassigned) return NULL;
  for (uint32_t i = 0; binding->is_function && i < binding->scope->functions.count; i++)
    if (binding->scope->functions.items[i]->first->binding == binding)
      return binding->scope->functions.items[i];
  const Node *declarator = sole_declarator(draft, identifier);
  return declarator && declarator->last->kind == NODE_FUNCTION ? declarator->last : NULL;
}

const char *free_name(const Draft *draft, const Node *node, const char *const *names) {
  for (; *names; names++) {
    bool is_used = false;
    EACH_NODE(other, function_around(node)) {
      is_used |= other->kind == NODE_IDENTIFIER && strcmp(name_of(draft, other), *names) == 0;
    }
    if (!is_used) return *names;
  }
  return NULL;
}

const Node *sole_result(const Node *function) {
  const Node *body = function->last;
  if (function->flags & (IS_ASYNC | IS_STAR)) return NULL;
  if (body->kind != NODE_BLOCK) return body;
  return body->first && body->first == body->last && body->first->kind == NODE_RETURN ? body->first->first
                                                                                      : NULL;
}

// Whether the statement, if it completes, has read a property of the value.
static bool always_reads(const Draft *draft, const Node *statement, const Node *value) {
  if (statement->kind != NODE_VARIABLES && statement->kind != NODE_EXPRESSION_STATEMENT) return false;
  for (const Node *node = statement; node;) {
    if (node->flags & IS_OPTIONAL) return false;
    if (node_is_access(node) && is_same_reference(draft, node->first, value)) return true;
    bool may_skip =
        node->kind == NODE_FUNCTION || node->kind == NODE_CLASS || node->kind == NODE_LOGICAL ||
        node->kind == NODE_CONDITIONAL || node->kind == NODE_DEFAULT ||
        (node->kind == NODE_COMPOUND_ASSIGN && (node->op < OP_ADD || node->op > OP_SHIFT_UNSIGNED));
    node = node_after(node, statement, !may_skip);
  }
  return false;
}

bool is_surely_present(const Draft *draft, const Node *value) {
  if (value->kind == NODE_THIS) return true;
  if (value->kind != NODE_IDENTIFIER || !value->binding || value->binding->is_reassigned) return false;
  const Node *declarator = sole_declarator(draft, value), *function = function_around(value);
  if (declarator && declarator->parent->flags & IS_LEXICAL &&
      (declarator->last->kind == NODE_OBJECT || declarator->last->kind == NODE_NEW))
    return true;
  for (const Node *node = value; node->parent != function; node = node->parent) {
    const Node *outer = node->parent, *test = outer->first;
    for (const Node *before = outer->first; outer->kind == NODE_BLOCK && before != node;
         before = before->next)
      if (always_reads(draft, before, value)) return true;
    if (outer->kind != NODE_IF || test->next != node) continue;
    while (is_and(test)) test = test->first;
    if (is_same_reference(draft, test, value)) return true;
  }
  return false;
}

typedef struct {
  const Draft *draft;
  const Binding *open[MAX_FOLLOWED];
  uint32_t depth;
  uint32_t left; // Bounds the recursion, as a chain of operators can be of any length.
} Inquiry;

static bool has_type(Inquiry *inquiry, const Node *node, Primitive type);

// Whether the identifier only reads its variable, or gives it a value of that type.
static bool keeps_type(Inquiry *inquiry, const Node *use, Primitive type) {
  const Node *holder = use->parent;
  if (use->role == ROLE_READ) return true;
  if (holder->kind == NODE_UPDATE) return type == PRIMITIVE_NUMBER;
  if (holder->kind == NODE_FOR_EACH) return type == PRIMITIVE_STRING && !(holder->flags & IS_OF);
  if (holder->first != use || holder->last == use) return false;
  if (holder->kind == NODE_COMPOUND_ASSIGN && holder->op == OP_ADD && type == PRIMITIVE_STRING) return true;
  return (holder->kind == NODE_DECLARATOR || holder->kind == NODE_ASSIGN ||
          holder->kind == NODE_COMPOUND_ASSIGN) &&
         (holder->kind != NODE_COMPOUND_ASSIGN || type == PRIMITIVE_NUMBER) &&
         has_type(inquiry, holder->last, type);
}

static bool variable_has_type(Inquiry *inquiry, const Node *node, Primitive type) {
  const Binding *binding = node->binding;
  if (is_declared_as(inquiry->draft, node, type == PRIMITIVE_STRING ? "string" : "number")) return true;
  if (!binding || binding->kind > BINDING_LEXICAL || binding->is_function || !binding->function) return false;
  for (uint32_t i = 0; i < inquiry->depth; i++)
    if (inquiry->open[i] == binding) return true;
  if (inquiry->depth == MAX_FOLLOWED) return false;
  inquiry->open[inquiry->depth++] = binding;
  bool holds = true;
  EACH_NODE(use, binding->function->node) {
    if (holds && use->kind == NODE_IDENTIFIER && use->binding == binding)
      holds = keeps_type(inquiry, use, type);
  }
  inquiry->depth--;
  return holds;
}

static bool call_has_type(Inquiry *inquiry, const Node *call, Primitive type) {
  const Draft *draft = inquiry->draft;
  const Node *callee = call->first, *function = function_named(draft, callee);
  if (function) return sole_result(function) && has_type(inquiry, sole_result(function), type);
  if (callee->kind != NODE_MEMBER)
    return is_global(draft, callee, type == PRIMITIVE_STRING ? "String" : "Number");
  if (type == PRIMITIVE_NUMBER) return is_global(draft, callee->first, "Math");
  return !(callee->flags & IS_OPTIONAL) &&
         name_is_among(text_of(name_of(draft, callee)),
                       "toString join toLowerCase toUpperCase trim substring toFixed");
}

static bool has_type(Inquiry *inquiry, const Node *node, Primitive type) {
  if (inquiry->left == 0) return false;
  inquiry->left--;
  bool is_string = type == PRIMITIVE_STRING;
  switch (node->kind) {
    case NODE_STRING:
    case NODE_TEMPLATE: return is_string;
    case NODE_NUMBER:
    case NODE_UPDATE: return !is_string;
    case NODE_UNARY: return !is_string && (node->op == OP_SUBTRACT || node->op == OP_ADD);
    case NODE_IDENTIFIER: return variable_has_type(inquiry, node, type);
    case NODE_CALL: return call_has_type(inquiry, node, type);
    case NODE_BINARY:
      if (node->op != OP_ADD) return !is_string && node->op >= OP_SUBTRACT && node->op <= OP_SHIFT_UNSIGNED;
      return is_string ? has_type(inquiry, node->last, type) || has_type(inquiry, node->first, type)
                       : has_type(inquiry, node->last, type) && has_type(inquiry, node->first, type);
    default: return false;
  }
}

bool is_surely(const Draft *draft, const Node *node, Primitive type) {
  return has_type(&(Inquiry){.draft = draft, .left = 256}, node, type);
}

bool is_tested(const Draft *draft, const Node *node) {
  for (; node->parent->kind == NODE_LOGICAL; node = node->parent)
    if (node->parent->op != OP_JUMP_IF_FALSE && node->parent->op != OP_JUMP_IF_TRUE) return false;
  const Node *outer = node->parent;
  if (outer->kind == NODE_ARGUMENTS) return is_global(draft, outer->parent->first, "Boolean");
  if (outer->kind == NODE_UNARY) return outer->op == OP_NOT;
  return outer->first == node &&
         (outer->kind == NODE_IF || outer->kind == NODE_CONDITIONAL || outer->kind == NODE_WHILE);
}

bool is_assigned(const Node *access) {
  const Node *outer = access->parent;
  switch (outer->kind) {
    case NODE_ASSIGN:
    case NODE_COMPOUND_ASSIGN:
    case NODE_FOR_EACH:
    case NODE_DEFAULT: return outer->first == access;
    case NODE_UPDATE:
    case NODE_REST:
    case NODE_ARRAY_PATTERN: return true;
    case NODE_PAIR: return outer->parent->kind == NODE_OBJECT_PATTERN;
    default: return outer->kind == NODE_UNARY && outer->op == OP_DELETE;
  }
}

bool is_compared_or_defaulted(const Node *node) {
  const Node *outer = node->parent;
  if (outer->kind == NODE_BINARY) return outer->op >= OP_EQUAL && outer->op <= OP_NOT_SAME;
  return outer->kind == NODE_LOGICAL && outer->first == node && !is_and(outer);
}

bool is_constant(const Draft *draft, const Node *node) {
  const Node *declarator = sole_declarator(draft, node);
  if (!declarator || function_around(declarator) == function_around(node)) return node->kind == NODE_STRING;
  const Node *value = declarator->last;
  return value->kind == NODE_STRING || is_call_of(draft, value, "Symbol", "for") ||
         (value->kind == NODE_CALL && is_global(draft, value->first, "Symbol"));
}

bool is_defined_before(const Draft *draft, const Node *identifier, const Node *statement) {
  if (identifier->binding->is_reassigned) return false;
  for (const Node *before = statement->parent->first; before != statement; before = before->next) {
    const Node *definition = before->kind == NODE_EXPORT ? before->first : before;
    const Node *declarator = sole_declarator(draft, identifier);
    if (declarator ? declarator->parent == definition
                   : definition->kind == NODE_CLASS && definition->first->kind == NODE_IDENTIFIER &&
                         definition->first->name == identifier->name)
      return true;
  }
  return false;
}

bool takes_any_expression(const Node *node) {
  NodeKind outer = node->parent->kind;
  return node->flags & IS_PARENTHESISED || outer == NODE_DECLARATOR || outer == NODE_RETURN ||
         outer == NODE_ARGUMENTS || outer == NODE_FUNCTION || outer == NODE_ASSIGN || outer == NODE_PAIR ||
         outer == NODE_ARRAY;
}

bool takes_conjunction(const Node *node) {
  const Node *outer = node->parent;
  if (outer->kind == NODE_LOGICAL) return is_and(outer) || outer->op == OP_JUMP_IF_TRUE;
  return takes_any_expression(node) || outer->kind == NODE_IF || outer->kind == NODE_WHILE ||
         outer->kind == NODE_CONDITIONAL;
}

const Node *plain_call_of(const Node *member) {
  const Node *call = member->parent;
  bool is_call = call->kind == NODE_CALL && call->first == member && call->last->kind == NODE_ARGUMENTS;
  return is_call && !((member->flags | call->flags) & IS_OPTIONAL) && !(member->flags & IS_PARENTHESISED)
             ? call
             : NULL;
}
