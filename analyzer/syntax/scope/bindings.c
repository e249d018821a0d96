#include "syntax/scope/resolver.h"

Scope *scope_new(Resolver *resolver, Function *function) {
  Scope *scope = ARENA_NEW(resolver->tree->arena, Scope);
  scope->id = resolver->scope_count++;
  scope->function = function;
  return scope;
}

void log_event(Resolver *resolver, EventKind kind, Node *node) {
  vec_push(resolver->tree->arena, &resolver->events, (Event){kind, resolver->scope, node});
}

void scope_enter(Resolver *resolver, Scope *scope) {
  scope->parent = resolver->scope;
  resolver->scope = scope;
  log_event(resolver, EVENT_ENTER, NULL);
}

void scope_leave(Resolver *resolver) {
  log_event(resolver, EVENT_LEAVE, NULL);
  resolver->scope = resolver->scope->parent;
}

Scope *scope_of_vars(Scope *scope) {
  while (!scope->holds_vars) scope = scope->parent;
  return scope;
}

Function *function_new(Resolver *resolver, Node *node) {
  Function *function = ARENA_NEW(resolver->tree->arena, Function);
  function->node = node;
  function->receiver = node->flags & IS_ARROW ? resolver->scope->function->receiver : function;
  function->scope = scope_new(resolver, function);
  function->scope->holds_vars = true;
  return function;
}

static Binding *binding_new(Resolver *resolver, Function *function, uint32_t name, BindingKind kind) {
  Binding *binding = ARENA_NEW(resolver->tree->arena, Binding);
  binding->kind = kind;
  binding->id = resolver->bindings.count;
  binding->name = name;
  binding->first_read = binding->slot = NONE;
  binding->function = function;
  vec_push(resolver->tree->arena, &resolver->bindings, binding);
  return binding;
}

static Binding *add_to_scope(Scope *scope, Binding *binding) {
  binding->scope = scope;
  *(scope->last ? &scope->last->next : &scope->first) = binding;
  scope->last = binding;
  return binding;
}

Binding *declare(Resolver *resolver, Scope *scope, uint32_t name, BindingKind kind) {
  uint32_t *id = table_slot(resolver->tree->arena, &resolver->declared, table_pair(scope->id, name));
  if (*id != NONE) return resolver->bindings.items[*id];
  *id = resolver->bindings.count;
  return add_to_scope(scope, binding_new(resolver, scope->function, name, kind));
}

Binding *declared_in(const Resolver *resolver, const Scope *scope, uint32_t name) {
  uint32_t id = table_get(&resolver->declared, table_pair(scope->id, name));
  return id == NONE ? NULL : resolver->bindings.items[id];
}

Binding *use_hidden(Resolver *resolver, Binding **slot, Function *function, const Function *user) {
  if (!*slot) *slot = binding_new(resolver, function, NONE, BINDING_HIDDEN);
  if (user != function) (*slot)->is_captured = true;
  return *slot;
}

Binding *declare_hidden(Resolver *resolver, Scope *scope) {
  Binding *binding = add_to_scope(scope, binding_new(resolver, scope->function, NONE, BINDING_HIDDEN));
  binding->is_captured = true;
  return binding;
}

// In sloppy code a function declared in a block also sets a `var`, unless that would clash.
static void hoist_block_function(Resolver *resolver, Scope *block, uint32_t name) {
  Scope *vars = scope_of_vars(block);
  for (const Scope *scope = block; scope != vars->function->scope;) {
    scope = scope->parent;
    const Binding *other = declared_in(resolver, scope, name);
    if (other && other->kind != BINDING_VAR) return;
  }
  Binding *variable = declare(resolver, vars, name, BINDING_VAR);
  variable->is_reassigned = true;
  declared_in(resolver, block, name)->partner = variable;
}

typedef struct {
  Binding **visible; // By name.
  uint32_t with_depth;
  uint32_t arguments;
} Replay;

static void note_use(Binding *binding, const Function *user, const Node *node) {
  bool reads = node->role == ROLE_READ || node->role == ROLE_ASSIGN;
  if (reads && node->span.start < binding->first_read) binding->first_read = node->span.start;
  if (node->role != ROLE_READ) {
    if (node->role == ROLE_ASSIGN || binding->is_initialised) binding->is_reassigned = true;
    binding->is_initialised = true;
  }
  while (binding->kind == BINDING_PROPERTY) binding = binding->owner;
  if (binding->function != user) binding->is_captured = true;
}

// Of the functions that can see a variable, the inner start later.
static bool is_declared_within(const Binding *binding, const Function *function) {
  return binding && binding->scope->id >= function->scope->id;
}

static void bind(Resolver *resolver, const Replay *replay, Node *node, Function *user) {
  Binding *binding = replay->visible[node->name];
  Function *receiver = user->receiver;
  bool has_arguments = receiver->node->kind == NODE_FUNCTION;
  if (node->name == replay->arguments && has_arguments && !is_declared_within(binding, receiver)) {
    binding = use_hidden(resolver, &receiver->arguments, receiver, user);
  } else if (node->kind == NODE_IDENTIFIER && replay->with_depth > (binding ? binding->with_depth : 0)) {
    node->flags |= IS_DYNAMIC;
  }
  node->binding = binding;
  if (binding) note_use(binding, user, node);
}

static void show_scope(Replay *replay, const Scope *scope) {
  for (Binding *binding = scope->first; binding; binding = binding->next) {
    if (binding->name == NONE) continue;
    binding->with_depth = replay->with_depth;
    binding->shadowed = replay->visible[binding->name];
    replay->visible[binding->name] = binding;
  }
}

static void hide_scope(Replay *replay, const Scope *scope) {
  for (const Binding *binding = scope->first; binding; binding = binding->next) {
    if (binding->name != NONE) replay->visible[binding->name] = binding->shadowed;
  }
}

void bind_references(Resolver *resolver) {
  Tree *tree = resolver->tree;
  for (uint32_t i = 0; i < resolver->block_functions.count; i++) {
    Event event = resolver->block_functions.items[i];
    hoist_block_function(resolver, event.scope, event.node->name);
  }
  Replay replay = {.visible = ARENA_ARRAY(tree->arena, Binding *, tree->names.texts.count),
                   .arguments = names_find(&tree->names, text_of("arguments"))};
  for (uint32_t i = 0; i < resolver->events.count; i++) {
    Event event = resolver->events.items[i];
    switch (event.kind) {
      case EVENT_ENTER: show_scope(&replay, event.scope); break;
      case EVENT_LEAVE: hide_scope(&replay, event.scope); break;
      case EVENT_REFERENCE: bind(resolver, &replay, event.node, event.scope->function); break;
      case EVENT_ENTER_WITH: replay.with_depth++; break;
      case EVENT_LEAVE_WITH: replay.with_depth--; break;
    }
  }
}
