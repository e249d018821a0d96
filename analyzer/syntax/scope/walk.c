// The first step of scope analysis. It follows parent links, so that no depth of tree can overflow the stack.
#include "syntax/scope/resolver.h"

static Function *current_function(const Resolver *resolver) { return resolver->scope->function; }

static void open_scope(Resolver *resolver, Node *node) {
  node->scope = scope_new(resolver, current_function(resolver));
  scope_enter(resolver, node->scope);
}

static void give_role(Node *target, Role role, uint32_t flags) {
  target->role = role;
  target->flags |= flags & IS_EXPORTED;
}

static Role declaring_role(const Node *node) {
  if (node->flags & IS_VAR) return ROLE_VAR;
  return node->flags & IS_LEXICAL ? ROLE_LEXICAL : ROLE_ASSIGN;
}

static Binding *declare_property(Resolver *resolver, Binding *owner, uint32_t name) {
  Binding *binding = declare(resolver, owner->members, name, BINDING_PROPERTY);
  binding->owner = owner;
  return binding;
}

// The name of the namespace whose body holds this `export`; NULL in any other place.
static const Node *exporting_namespace(const Node *node) {
  while (node->kind != NODE_EXPORT) node = node->parent;
  const Node *holder = node->parent->parent;
  return holder && holder->kind == NODE_NAMESPACE ? holder->first : NULL;
}

static void add_export(Resolver *resolver, Node *local, uint32_t name) {
  vec_push(resolver->tree->arena, &resolver->result.exports, (Export){local, name});
}

// A namespace keeps its exported variables in itself. Functions and classes have a local variable too.
static Binding *declare_name(Resolver *resolver, Node *name) {
  Scope *scope = name->role == ROLE_VAR ? scope_of_vars(resolver->scope) : resolver->scope;
  BindingKind kind = name->role == ROLE_VAR ? BINDING_VAR : BINDING_LEXICAL;
  if (name->role == ROLE_PARAMETER) kind = BINDING_PARAMETER;
  if (!(name->flags & IS_EXPORTED)) return declare(resolver, scope, name->name, kind);

  const Node *namespace = exporting_namespace(name);
  if (namespace) {
    Binding *property = declare_property(resolver, namespace->binding, name->name);
    bool is_local = name->parent->flags & IS_DECLARATION || declared_in(resolver, scope, name->name);
    if (!is_local) return property;
  } else if (resolver->scope == resolver->result.body->scope) {
    const Node *statement = name->parent->parent;
    bool is_default = statement->kind == NODE_EXPORT && statement->flags & IS_DEFAULT;
    add_export(resolver, name, is_default ? tree_intern(resolver->tree, text_of("default")) : name->name);
  }
  return declare(resolver, scope, name->name, kind);
}

static void enter_identifier(Resolver *resolver, Node *node) {
  if (node->role == ROLE_NONE) return;
  if (node->role != ROLE_READ) node->flags |= WRITES_VARIABLE;
  if (node->role > ROLE_ASSIGN) declare_name(resolver, node);
  log_event(resolver, EVENT_REFERENCE, node);
}

// The name of a function, class, enum or namespace, which belongs to the scope around it.
static Binding *declare_own_name(Resolver *resolver, Node *node, Role role) {
  Node *name = node->first;
  give_role(name, role, node->flags);
  name->binding = declare_name(resolver, name);
  name->role = ROLE_NONE;
  if (name->binding->is_initialised && node->flags & IS_DECLARATION) name->binding->is_reassigned = true;
  name->binding->is_initialised = true;
  return name->binding;
}

static bool has_use_strict(const Resolver *resolver, const Node *body) {
  EACH_CHILD(statement, body) {
    if (statement->kind != NODE_EXPRESSION_STATEMENT || statement->first->kind != NODE_STRING) break;
    if (text_is(tree_name_text(resolver->tree, statement->first->name), "use strict")) return true;
  }
  return false;
}

static void declare_function(Resolver *resolver, Node *node) {
  Scope *scope = resolver->scope;
  declare_own_name(resolver, node, scope->holds_vars ? ROLE_VAR : ROLE_LEXICAL)->is_function = true;
  vec_push(resolver->tree->arena, &scope->functions, node);
  if (scope->holds_vars || scope->function->is_strict || node->flags & (IS_ASYNC | IS_STAR)) return;
  vec_push(resolver->tree->arena, &resolver->block_functions, (Event){.scope = scope, .node = node->first});
}

static void enter_function(Resolver *resolver, Node *node) {
  if (node->flags & IS_DECLARATION) declare_function(resolver, node);
  if (node->first->kind == NODE_IDENTIFIER) node->first->role = ROLE_NONE;
  Function *function = function_new(resolver, node);
  function->is_strict = current_function(resolver)->is_strict || resolver->class_depth > 0 ||
                        (node->last->kind == NODE_BLOCK && has_use_strict(resolver, node->last));
  if (node->parent->kind == NODE_METHOD) note_method(resolver, function, node->parent);
  node->scope = function->scope;
  scope_enter(resolver, node->scope);
}

static void leave_function(Resolver *resolver, Node *node) {
  bool names_itself = node->first->kind == NODE_IDENTIFIER && !(node->flags & IS_DECLARATION);
  if (names_itself) declare(resolver, node->scope, node->first->name, BINDING_CALLEE);
  node->flags &= ~WRITES_VARIABLE;
  scope_leave(resolver);
}

static bool has_simple_parameters(const Node *function) {
  EACH_CHILD(parameter, node_find(function, NODE_PARAMETERS)) {
    if (parameter->first->kind != NODE_IDENTIFIER) return false;
  }
  return true;
}

static void enter_block(Resolver *resolver, Node *node) {
  NodeKind holder = node->parent->kind;
  if (holder == NODE_FUNCTION && has_simple_parameters(node->parent)) return;
  open_scope(resolver, node);
  node->scope->holds_vars =
      holder == NODE_FUNCTION || holder == NODE_STATIC_BLOCK || holder == NODE_NAMESPACE;
}

// An enum or a namespace. Its `scope` holds the members, which all its declarations see.
static void enter_container(Resolver *resolver, Node *node) {
  if (node->first->kind != NODE_IDENTIFIER) {
    *node = (Node){.kind = NODE_ERROR, .span = node->span, .parent = node->parent, .next = node->next};
    return;
  }
  Binding *binding = declare_own_name(resolver, node, ROLE_LEXICAL);
  if (binding->kind == BINDING_LEXICAL) binding->kind = BINDING_VAR; // It is read before it is set.
  if (!binding->members) binding->members = scope_new(resolver, current_function(resolver));
  node->scope = binding->members;
  scope_enter(resolver, node->scope);
  if (node->kind != NODE_ENUM) return;
  for (const Node *member = node->first->next; member; member = member->next) {
    uint32_t name = member->kind == NODE_PAIR ? member->first->name : member->name;
    if (name != NONE) declare_property(resolver, binding, name);
  }
}

static void enter_variables(Resolver *resolver, Node *node) {
  EACH_CHILD(declarator, node) {
    if (declarator->kind != NODE_DECLARATOR) continue;
    give_role(declarator->first, node->flags & IS_VAR ? ROLE_VAR : ROLE_LEXICAL, node->flags);
    if (!(node->flags & IS_USING) || declarator->first->kind != NODE_IDENTIFIER) continue;
    declarator->first->flags |= node->flags & IS_ASYNC;
    vec_push(resolver->tree->arena, &resolver->scope->disposables, declarator->first);
  }
}

static void enter_for_each(Resolver *resolver, Node *node) {
  open_scope(resolver, node);
  give_role(node->first, declaring_role(node), 0);
  if (node->flags & IS_USING && node->first->kind == NODE_IDENTIFIER) {
    vec_push(resolver->tree->arena, &node->scope->disposables, node->first);
  }
}

static void enter_specifiers(Resolver *resolver, Node *node) {
  bool is_top_level = node->parent->kind == NODE_PROGRAM;
  EACH_CHILD(specifier, node) {
    EACH_CHILD(name, specifier) name->role = ROLE_NONE;
    if (!specifier->first || !is_top_level) continue;
    if (node->kind == NODE_IMPORT) {
      specifier->binding = declare(resolver, resolver->scope, specifier->last->name, BINDING_IMPORT);
    } else if (node->last->kind != NODE_STRING && specifier->first->kind == NODE_IDENTIFIER) {
      specifier->first->role = ROLE_READ;
      add_export(resolver, specifier->first, specifier->last->name);
    }
  }
}

static void enter_assignment(Resolver *resolver, Node *node) {
  give_role(node->first, ROLE_ASSIGN, 0);
  bool is_on_this = node_is_access(node->first) && node->first->first->kind == NODE_THIS;
  if (node->kind == NODE_ASSIGN && is_on_this) current_function(resolver)->this_stores++;
}

static void enter(Resolver *resolver, Node *node) {
  Function *function = current_function(resolver);
  Function *receiver = function->receiver;
  if (node->parent->kind == NODE_WITH && node->parent->last == node)
    log_event(resolver, EVENT_ENTER_WITH, node);
  switch (node->kind) {
    case NODE_IDENTIFIER: enter_identifier(resolver, node); break;
    case NODE_PRIVATE_NAME: log_event(resolver, EVENT_REFERENCE, node); break;
    case NODE_THIS: node->binding = use_hidden(resolver, &receiver->self, receiver, function); break;
    case NODE_NEW_TARGET:
      node->binding = use_hidden(resolver, &receiver->new_target, receiver, function);
      break;
    case NODE_SUPER:
      note_super(resolver, node);
      node->binding = receiver->self;
      break;
    case NODE_FUNCTION: enter_function(resolver, node); break;
    case NODE_CLASS:
      if (node->flags & IS_DECLARATION) declare_own_name(resolver, node, ROLE_LEXICAL);
      resolver->class_depth++;
      enter_class(resolver, node);
      break;
    case NODE_INITIALISER: enter_initialiser(resolver, node->parent); break;
    case NODE_STATIC_BLOCK: enter_initialiser(resolver, node); break;
    case NODE_BLOCK: enter_block(resolver, node); break;
    case NODE_FOR:
    case NODE_SWITCH_BODY: open_scope(resolver, node); break;
    case NODE_FOR_EACH: enter_for_each(resolver, node); break;
    case NODE_CATCH:
      open_scope(resolver, node);
      if (node->first != node->last) give_role(node->first, ROLE_LEXICAL, 0);
      break;
    case NODE_ENUM:
    case NODE_NAMESPACE: enter_container(resolver, node); break;
    case NODE_VARIABLES: enter_variables(resolver, node); break;
    case NODE_IMPORT:
    case NODE_EXPORT_LIST: enter_specifiers(resolver, node); break;
    case NODE_EXPORT: node->first->flags |= IS_EXPORTED; break;
    case NODE_ASSIGN:
    case NODE_COMPOUND_ASSIGN:
    case NODE_UPDATE: enter_assignment(resolver, node); break;
    case NODE_PARAMETER: give_role(node->first, ROLE_PARAMETER, 0); break;
    case NODE_OBJECT_PATTERN:
    case NODE_ARRAY_PATTERN: EACH_CHILD(child, node) give_role(child, node->role, node->flags); break;
    case NODE_PAIR: give_role(node->last, node->role, node->flags); break;
    case NODE_DEFAULT:
    case NODE_REST: give_role(node->first, node->role, node->flags); break;
    default: break;
  }
}

static void leave(Resolver *resolver, Node *node) {
  switch (node->kind) {
    case NODE_FUNCTION: leave_function(resolver, node); break;
    case NODE_CLASS:
      resolver->class_depth--;
      scope_leave(resolver);
      break;
    case NODE_BLOCK:
      if (node->scope) scope_leave(resolver);
      break;
    case NODE_INITIALISER:
    case NODE_STATIC_BLOCK:
    case NODE_FOR:
    case NODE_SWITCH_BODY:
    case NODE_FOR_EACH:
    case NODE_CATCH:
    case NODE_ENUM:
    case NODE_NAMESPACE: scope_leave(resolver); break;
    case NODE_WITH: log_event(resolver, EVENT_LEAVE_WITH, node); break;
    default: break;
  }
  node->parent->flags |= node->flags & WRITES_VARIABLE;
}

// False if the tree is too deep.
static bool walk(Resolver *resolver, const Node *root) {
  uint32_t depth = 0;
  for (Node *node = root->first; node;) {
    depth += !node_continues_chain(node);
    if (depth > MAX_NESTING) return false;
    enter(resolver, node);
    if (node->first) {
      node = node->first;
      continue;
    }
    for (;; node = node->parent) {
      leave(resolver, node);
      depth -= !node_continues_chain(node);
      if (node->next || node->parent == root) break;
    }
    node = node->next;
  }
  return true;
}

static void declare_commonjs_parameters(Resolver *resolver) {
  static const char *const names[COMMONJS_PARAMETER_COUNT] = {"exports", "require", "module", "__filename",
                                                              "__dirname"};
  for (uint32_t i = 0; i < COMMONJS_PARAMETER_COUNT; i++) {
    uint32_t name = tree_intern(resolver->tree, text_of(names[i]));
    Binding *binding = declare(resolver, resolver->scope, name, BINDING_PARAMETER);
    binding->slot = i;
    binding->is_initialised = true;
    if (strcmp(names[i], "module") == 0) resolver->result.module = binding;
  }
}

Scopes scopes_analyse(Tree *tree) {
  Resolver resolver = {.tree = tree};
  Scopes *result = &resolver.result;
  // TypeScript and bundlers take module syntax in any file.
  bool is_module = tree->has_module_syntax || tree->options->module_kind == MODULE_KIND_ES;
  result->is_es_module = is_module && !tree->has_export_assignment;
  result->body = function_new(&resolver, tree->root);
  result->body->is_strict = is_module || has_use_strict(&resolver, tree->root);
  tree->root->scope = result->body->scope;
  scope_enter(&resolver, tree->root->scope);
  if (!result->is_es_module) declare_commonjs_parameters(&resolver);

  if (!walk(&resolver, tree->root)) {
    tree_refuse_nesting(tree);
    return scopes_analyse(tree);
  }
  bind_references(&resolver);
  mark_requires(tree);
  for (uint32_t i = 0; i < result->exports.count; i++) {
    Binding *binding = result->exports.items[i].local->binding;
    if (binding) binding->is_captured = true;
  }
  return *result;
}
