// Scope analysis: which variable each name means, and which variables closures share.
#pragma once
#include "syntax/tree/node.h"

typedef struct Binding Binding;
typedef struct Scope Scope;
typedef struct Function Function;

typedef enum {
  BINDING_VAR,
  BINDING_LEXICAL,
  BINDING_PARAMETER,
  BINDING_CALLEE,   // A function expression's own name.
  BINDING_HIDDEN,   // `this`, a home object, a computed key: what the source gives no name.
  BINDING_IMPORT,   // Has no register.
  BINDING_PROPERTY, // A member of an enum or a namespace, kept in `owner`. Has no register.
  BINDING_PRIVATE_FIELD,
  BINDING_PRIVATE_METHOD,   // Holds the method; `owner` holds the brand.
  BINDING_PRIVATE_ACCESSOR, // Holds the getter, and `partner` the setter.
} BindingKind;

struct Binding {
  uint8_t kind;
  bool is_captured; // Lives in a cell.
  bool is_initialised;
  bool is_reassigned;
  bool is_function;
  bool is_require; // It holds what `createRequire` made.
  uint32_t id;
  uint32_t name;
  uint32_t first_read; // An offset, or NONE.
  uint32_t with_depth;
  uint32_t slot; // Set by lowering: its register, or the index of an import. NONE until then.
  Function *function;
  Scope *scope;
  Binding *next; // In its scope.
  Binding *shadowed;
  Binding *owner;
  Binding *partner; // Also: for a function declared in a block of sloppy code, the `var` that it sets.
  Scope *members;   // Of an enum or a namespace, over all its declarations.
};

typedef Vec(Node *) NodeVec;

typedef struct {
  Node *node;
  Scope *scope;
  Binding *own_name;
  Function *initialisers[2]; // Of instances, and of the class itself; NULL where there is nothing to do.
  Binding *initialiser;      // Holds the first of them.
  Binding *homes[2];         // The prototype and the class, where `super` needs them.
  Binding *brands[2];        // Where there are private methods.
} Class;

struct Scope {
  uint32_t id;
  bool holds_vars;
  Scope *parent;
  Function *function;
  Class *class_info; // If it is a class's.
  Binding *first, *last;
  NodeVec functions;   // Declarations to hoist.
  NodeVec disposables; // The declarators of `using`.
};

struct Function {
  Node *node;         // PROGRAM, FUNCTION, or the CLASS of an initialiser.
  Scope *scope;       // Of the parameters.
  Function *receiver; // The nearest that is no arrow: whose `this` it sees.
  Node *member;       // The METHOD, or a FIELD of an initialiser.
  Class *class_info;  // If that is a class's.
  bool is_strict;
  uint32_t this_stores;
  Binding *self, *new_target, *callee, *arguments; // NULL unless used.
};

typedef struct {
  Node *local; // An identifier.
  uint32_t name;
} Export;

typedef struct {
  bool is_es_module;
  Function *body;
  Binding *module; // CommonJS's parameter.
  Vec(Export) exports;
} Scopes;

enum { COMMONJS_PARAMETER_COUNT = 5 };

// Sets `binding` on identifiers, private names and `this` (NULL for a global), and `scope` on the nodes that
// open one. An object literal's `binding` is its home object, a field's its computed key.
// It refuses a tree that is nested too deeply.
Scopes scopes_analyse(Tree *tree);

static inline bool is_static(const Node *member) { return member->flags & IS_STATIC; }

// The variable that holds the object whose prototype `super` means; NULL outside a method.
Binding *function_home(const Function *function);

static inline bool function_is_constructor(const Function *function) {
  return function->member && function->member->flags & IS_CONSTRUCTOR;
}

static inline bool function_is_derived(const Function *function) {
  return function_is_constructor(function) && node_find(function->class_info->node, NODE_HERITAGE);
}

// Whether it is `createRequire(import.meta.url)`. `alias` is another name of that function, or NONE.
bool makes_require(Tree *tree, const Node *call, uint32_t alias);
