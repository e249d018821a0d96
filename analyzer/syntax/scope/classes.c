// The hidden variables of classes and methods.
#include "syntax/scope/resolver.h"

static Function *initialiser_of(Resolver *resolver, Class *class_info, Node *member) {
  Function **slot = &class_info->initialisers[is_static(member)];
  if (*slot) return *slot;
  Function *function = *slot = function_new(resolver, class_info->node);
  function->member = member;
  function->class_info = class_info;
  function->is_strict = true;
  use_hidden(resolver, &function->self, function, function);
  if (!is_static(member)) class_info->initialiser = declare_hidden(resolver, class_info->scope);
  return function;
}

static void declare_private(Resolver *resolver, Class *class_info, const Node *member) {
  BindingKind kind = BINDING_PRIVATE_FIELD;
  if (member->kind == NODE_METHOD) {
    kind = member->flags & (IS_GETTER | IS_SETTER) ? BINDING_PRIVATE_ACCESSOR : BINDING_PRIVATE_METHOD;
  }
  Binding *binding = declare(resolver, class_info->scope, member->first->name, kind);
  binding->is_captured = true;
  if (binding->kind == BINDING_PRIVATE_FIELD || binding->owner) return;
  Binding **brand = &class_info->brands[is_static(member)];
  if (!*brand) *brand = declare_hidden(resolver, class_info->scope);
  binding->owner = *brand;
  if (binding->kind == BINDING_PRIVATE_ACCESSOR)
    binding->partner = declare_hidden(resolver, class_info->scope);
}

static void declare_member(Resolver *resolver, Class *class_info, Node *member) {
  if (member->first->kind == NODE_PRIVATE_NAME) declare_private(resolver, class_info, member);
  if (member->flags & IS_AMBIENT && !node_find(member, NODE_INITIALISER)) return;
  if (member->kind != NODE_METHOD) initialiser_of(resolver, class_info, member);
  bool needs_key_later = member->kind == NODE_FIELD || member->last->kind == NODE_DECORATOR;
  if (member->first->kind == NODE_COMPUTED && needs_key_later) {
    member->binding = declare_hidden(resolver, class_info->scope);
  }
}

// A decorator's `binding` holds its value, and later what it returned.
static void declare_decorators(Resolver *resolver, Class *class_info, const Node *member) {
  EACH_CHILD(child, member) {
    if (child->kind == NODE_DECORATOR) child->binding = declare_hidden(resolver, class_info->scope);
  }
}

void enter_class(Resolver *resolver, Node *node) {
  Class *class_info = ARENA_NEW(resolver->tree->arena, Class);
  class_info->node = node;
  class_info->scope = node->scope = scope_new(resolver, resolver->scope->function);
  node->scope->class_info = class_info;
  scope_enter(resolver, node->scope);
  // Inside the class its name is a constant of its own.
  if (node->first->kind == NODE_IDENTIFIER) {
    node->first->role = ROLE_NONE;
    class_info->own_name = declare(resolver, node->scope, node->first->name, BINDING_LEXICAL);
  }
  declare_decorators(resolver, class_info, node);
  EACH_CHILD(member, node_find(node, NODE_CLASS_BODY)) {
    declare_member(resolver, class_info, member);
    declare_decorators(resolver, class_info, member);
  }
}

void enter_initialiser(Resolver *resolver, Node *member) {
  scope_enter(resolver, initialiser_of(resolver, resolver->scope->class_info, member)->scope);
}

static void note_super_call(Resolver *resolver, Function *user) {
  Function *constructor = user->receiver;
  use_hidden(resolver, &constructor->self, constructor, user);
  use_hidden(resolver, &constructor->new_target, constructor, user);
  use_hidden(resolver, &constructor->callee, constructor, user);
}

void note_method(Resolver *resolver, Function *function, Node *method) {
  function->member = method;
  if (method->parent->kind != NODE_CLASS_BODY) return;
  function->class_info = resolver->scope->class_info;
  if (!function_is_constructor(function)) return;
  use_hidden(resolver, &function->self, function, function);
  if (function_is_derived(function)) note_super_call(resolver, function);
}

Binding *function_home(const Function *function) {
  if (function->class_info) return function->class_info->homes[is_static(function->member)];
  return function->member && function->member->parent->kind == NODE_OBJECT ? function->member->parent->binding
                                                                           : NULL;
}

void note_super(Resolver *resolver, const Node *node) {
  Function *user = resolver->scope->function;
  Function *method = user->receiver;
  use_hidden(resolver, &method->self, method, user);
  if (node->parent->kind == NODE_CALL) {
    note_super_call(resolver, user);
  } else if (method->class_info) {
    Binding **home = &method->class_info->homes[is_static(method->member)];
    if (!*home) *home = declare_hidden(resolver, method->class_info->scope);
  } else if (method->member && method->member->parent->kind == NODE_OBJECT) {
    use_hidden(resolver, &method->member->parent->binding, method->scope->parent->function, method);
  }
}
