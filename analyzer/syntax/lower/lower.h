// Lowering: from the analysed tree to register code. Temporary registers form a stack above the variables.
#pragma once
#include "ir/builder.h"
#include "syntax/scope/scope.h"

// What all functions of a module share. `module` grows in scratch memory, except for its names.
typedef struct {
  Tree *tree;
  Arena *arena; // For the result.
  Scopes scopes;
  IrModule module;
  IrWorkspace workspace;
  IdVec module_names; // By the tree's name: the module's, plus one.
  Table captures;     // From a function's index and a binding's id to a capture.
  Table doc_comments; // From the offset of the code after it.
  Text *definitions;  // Those of the tree, without their comments.
  Table types;        // From a name to the index of its definition.
} Unit;

typedef struct Control Control;

// The function being lowered.
typedef struct Frame Frame;
struct Frame {
  Unit *unit;
  Tree *tree;
  Frame *parent;
  Function *function;
  uint32_t index;
  IrBuilder code;
  Control *control; // The innermost statement that a jump may leave.
  uint32_t try_depth;
};

// emit.c

static inline Instr *emit(Frame *f, Span span, Op op, uint32_t a, uint32_t b, uint32_t c) {
  return ir_emit(&f->code, span, (Instr){.op = op, .a = a, .b = b, .c = c});
}

static inline uint32_t temporary(Frame *f) { return ir_registers(&f->code, 1); }
static inline uint32_t new_label(Frame *f) { return ir_label(&f->code); }
static inline void place(Frame *f, uint32_t label) { ir_place(&f->code, label); }

// The module's id for a name of the tree; NONE for NONE.
uint32_t module_name(Unit *unit, uint32_t name);
uint32_t module_word(Unit *unit, const char *word);
// `name` is the module's. `receiver` is the expression whose property it is, or NULL.
uint32_t add_site(Frame *f, IrSiteKind kind, bool is_store, uint32_t name, Span span, const Node *receiver);
// Gives the first, which is that of the iterable.
uint32_t add_iteration_sites(Frame *f, Span span, const Node *iterable);
uint32_t push_request(Frame *f, IrRequest request);
uint32_t add_request(Frame *f, const Node *specifier, bool is_require);
void emit_move(Frame *f, Span span, uint32_t to, uint32_t from);
void emit_number(Frame *f, Span span, uint32_t out, double number);
// Marks what follows as generated, until the result is put back in `code.marks`.
uint8_t begin_generated(Frame *f);
// Accesses that the source does not spell.
void emit_get(Frame *f, Span span, uint32_t out, uint32_t object, uint32_t name);
void emit_set(Frame *f, Span span, uint32_t object, uint32_t value, uint32_t name);
// A new window that holds a method of `object` and that object, with room for the arguments.
uint32_t method_window(Frame *f, Span span, uint32_t object, const char *method, uint32_t argument_count);
// The same for a method of a global, such as `Object.assign`.
uint32_t builtin_window(Frame *f, Span span, const char *global, const char *method, uint32_t argument_count);

// package.c

bool spells_package(const Frame *f, Text word);
void load_package(Frame *f, const Node *name, uint32_t out);

// variables.c

// The register that holds the variable's value, or NONE if it lives elsewhere.
uint32_t binding_register(const Frame *f, const Binding *binding);
// The same for an identifier, `this` or `new.target`; NONE for any other node.
uint32_t own_register(const Frame *f, const Node *node);
void load_binding(Frame *f, Span span, Binding *binding, uint32_t out);
// Gives the variable's own register or a new temporary.
uint32_t binding_value(Frame *f, Span span, Binding *binding);
void store_binding(Frame *f, Span span, Binding *binding, uint32_t value);
void load_variable(Frame *f, const Node *name, uint32_t out);
void store_variable(Frame *f, Span span, const Node *name, uint32_t value);
// Gives a register, and a cell if it is captured, to a variable that has none.
void allocate_binding(Frame *f, Span span, Binding *binding);
void allocate_scope(Frame *f, Span span, const Scope *scope);
void hoist_functions(Frame *f, const Scope *scope);
// Around a scope's statements: they dispose of what its `using` declarations hold.
void begin_scope(Frame *f, Span span, const Scope *scope);
void end_scope(Frame *f, Span span, const Scope *scope);
// All four, around `first` and the statements after it.
void lower_in_scope(Frame *f, Span span, const Scope *scope, const Node *first);

// expressions.c

// `out` may be written before the operands are read, unless writes_last(node). Temporaries are released.
void lower_into(Frame *f, const Node *node, uint32_t out);
bool writes_last(const Node *node);
// Gives a register that holds the value and must not be written. The caller releases temporaries.
uint32_t lower_value(Frame *f, const Node *node);
// The same, for a value that must outlast the evaluation of `later`.
uint32_t lower_operand(Frame *f, const Node *node, const Node *later);
void lower_effect(Frame *f, const Node *node);
// Jumps to `label` if the node's truth equals `when`.
void lower_branch(Frame *f, const Node *node, bool when, uint32_t label, uint8_t flags);

// literals.c

// The tree's name for a property key that is no expression; else NONE.
uint32_t constant_key(Frame *f, const Node *key);
// A register that holds the key.
uint32_t lower_key(Frame *f, const Node *key, const Node *later);
void lower_object(Frame *f, const Node *node, uint32_t out);
// An array of the node's children.
void lower_array(Frame *f, const Node *node, uint32_t out);
void lower_template(Frame *f, const Node *node, uint32_t out);
// The first argument of a tag.
void lower_template_strings(Frame *f, const Node *node, uint32_t out);
void lower_regexp(Frame *f, const Node *node, uint32_t out);

// references.c

// A variable or a property, with its object and key evaluated.
typedef struct {
  const Node *node;
  uint32_t object;
  uint32_t key;  // A register, or NONE if `name` is set.
  uint32_t name; // The module's.
} Reference;

Reference lower_reference(Frame *f, const Node *node, const Node *later);
// For an access whose object is already in a register.
Reference property_reference(Frame *f, const Node *node, uint32_t object, const Node *later);
void load_reference(Frame *f, const Reference *reference, uint32_t out);
void store_reference(Frame *f, Span span, const Reference *reference, uint32_t value);
// TypeScript keeps private names in weak collections before ES2022.
static inline bool has_weak_privates(const Frame *f) { return tree_targets_before(f->tree, 2022); }
void add_private(Frame *f, Span span, Binding *key, uint32_t object, uint32_t value, uint8_t flags);
void lower_private_test(Frame *f, const Node *test, uint32_t out);

// calls.c

// An access or a call, with all those on its left; or the `delete` of one.
void lower_chain(Frame *f, const Node *node, uint32_t out);
void lower_new(Frame *f, const Node *node, uint32_t out);
// `arguments` is NULL in an implied constructor, which passes on its own.
void lower_super_call(Frame *f, Span span, const Node *arguments, uint32_t out);

// assignments.c

// These give a register, as lower_value does.
uint32_t lower_assignment(Frame *f, Span span, const Node *target, const Node *value);
uint32_t lower_compound_assignment(Frame *f, const Node *node);
// `out` is NONE if the result is not used.
void lower_update(Frame *f, const Node *node, uint32_t out);

// Where a value that is about to be made will go: a variable, a property or a pattern, perhaps with a
// default.
typedef struct {
  const Node *node;
  const Node *fallback;
  Reference reference;
  uint32_t value; // The register to put it in.
  uint32_t top;
} Target;

Target open_target(Frame *f, const Node *element);
void close_target(Frame *f, Span span, const Target *target);
// Assigns a value that is already in a register.
void assign_target(Frame *f, Span span, const Node *element, uint32_t value);

// control.c

typedef struct Exit Exit;

struct Control {
  Control *outer;
  const Node *statement; // A loop, a SWITCH or a LABELLED; NULL for a `finally`.
  uint32_t break_label;  // Of a `finally`, where it starts.
  uint32_t continue_label;
  uint32_t iterator; // The register of one that leaving the loop must close, or NONE.
  uint32_t start;    // The rest is for a `finally`.
  uint32_t route;    // A register that says how the guarded code was left.
  uint32_t value;    // A register for what it returned or threw.
  Vec(Exit) exits;
};

// Makes a break label; pop_control places it.
Control *push_control(Frame *f, const Node *statement);
void pop_control(Frame *f);
void lower_jump(Frame *f, const Node *node);
void emit_return(Frame *f, Span span, uint32_t value);
// Guarded code goes between the first two calls, and what must always run between the last two.
void begin_guard(Frame *f);
Control *begin_finally(Frame *f, Span span);
void end_finally(Frame *f, Span span, const Control *guard);
void lower_try(Frame *f, const Node *node);

// loops.c

void lower_loop(Frame *f, const Node *node);
void lower_delegation(Frame *f, const Node *node, uint32_t out);

// statements.c

void lower_statement(Frame *f, const Node *node);
// `first` and those after it.
void lower_statements(Frame *f, const Node *first);

// functions.c

void lower_closure(Frame *f, const Node *node, uint32_t out);
// Between these, emit the body of a function.
Frame open_frame(Unit *unit, Frame *parent, Function *function);
void close_frame(Frame *f, Span span);
// Valid until another frame is opened.
IrFunction *frame_function(const Frame *f);
void emit_prologue(Frame *f, Span span);
// The node that names a function or a class, or NULL.
const Node *naming_node(const Node *node);

// classes.c, fields.c and decorators.c

void lower_class(Frame *f, const Node *node, uint32_t out);
// Gives `this` its brand, fields and parameter properties.
void initialise_instance(Frame *f, Span span, Function *constructor);
void lower_initialiser(Frame *f, Function *function, uint32_t out);
uint32_t expected_fields(const Frame *f);
void evaluate_decorators(Frame *f, const Node *node);
// Those of the members, then those of the class, which may put another class in `constructor`.
void apply_decorators(Frame *f, const Node *node, uint32_t constructor, uint32_t prototype);
// Passes a field's first value through what its decorators returned.
void decorate_field_value(Frame *f, const Node *field, uint32_t value);

// containers.c

void lower_enum(Frame *f, const Node *node);
void lower_namespace(Frame *f, const Node *node);
// After an exported declaration in a namespace.
void export_from_namespace(Frame *f, const Node *export);

// modules.c

void lower_module(Unit *unit);

// types.c

void index_types(Unit *unit);
// Fills in one IrParameter for each parameter but the rest.
void describe_parameters(Unit *unit, const Node *function, IrParameter *out);
