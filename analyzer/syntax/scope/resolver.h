// Scope analysis has two steps. A walk declares names and logs what it meets; once all are declared, a replay
// of the log binds each reference.
#pragma once
#include "syntax/scope/scope.h"

typedef enum { EVENT_ENTER, EVENT_LEAVE, EVENT_REFERENCE, EVENT_ENTER_WITH, EVENT_LEAVE_WITH } EventKind;

typedef struct {
  EventKind kind;
  Scope *scope;
  Node *node;
} Event;

typedef struct {
  Tree *tree;
  Scopes result;
  Scope *scope;
  uint32_t scope_count;
  uint32_t class_depth; // Classes open in the current function, whose code is strict.
  Vec(Binding *) bindings;
  Table declared; // From a scope and a name to a binding.
  Vec(Event) events;
  Vec(Event) block_functions;
} Resolver;

Scope *scope_new(Resolver *resolver, Function *function);
void scope_enter(Resolver *resolver, Scope *scope);
void scope_leave(Resolver *resolver);
Scope *scope_of_vars(Scope *scope);
Function *function_new(Resolver *resolver, Node *node);

// The binding of that name in that scope, made if it is new.
Binding *declare(Resolver *resolver, Scope *scope, uint32_t name, BindingKind kind);
Binding *declared_in(const Resolver *resolver, const Scope *scope, uint32_t name);
// Makes `*slot` if it is NULL, as a variable of `function` that belongs to no scope, and notes a use from
// `user`.
Binding *use_hidden(Resolver *resolver, Binding **slot, Function *function, const Function *user);
// A captured variable of that scope.
Binding *declare_hidden(Resolver *resolver, Scope *scope);
void log_event(Resolver *resolver, EventKind kind, Node *node);

void bind_references(Resolver *resolver);

void enter_class(Resolver *resolver, Node *node);
// A field's value or a static block.
void enter_initialiser(Resolver *resolver, Node *member);
void note_method(Resolver *resolver, Function *function, Node *method);
void note_super(Resolver *resolver, const Node *node);

// requires.c: call it once all names are bound.
void mark_requires(Tree *tree);
