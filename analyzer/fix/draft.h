// Turning one repair into edits: the parsed file, what the drafters share, and the drafters themselves.
#pragma once
#include "fix/source/scan.h"
#include "fix/task.h"
#include "syntax/scope/scope.h"

typedef struct {
  Arena *arena; // Owns the outcome.
  const Mentions *mentions;
  uint32_t file;
  Text text;
  Tree *tree;
  Scopes scopes;
  const char *newline;
  const char *indent_unit;
  bool is_typescript;
  TypeChecks checks;
  bool is_component;
  bool is_module; // Else another script may see its outermost variables.
  bool has_eval, has_with;
  bool hides_nan; // It has a `with`, or a variable called `NaN`.
  Outcome outcome;
} Draft;

// Each gives false if it cannot make the repair, and then its outcome is void.
typedef bool Drafter(Draft *draft, const Repair *repair);
Drafter draft_constructor, draft_literal, draft_spread, draft_delete, draft_double, draft_own_keys, draft_map,
    draft_bounds, draft_type_guard, draft_copy_by_name, draft_hoist, draft_bare_table, draft_key_once,
    draft_shortcut, draft_string_call, draft_read_test, draft_descriptors;

static inline bool is_checked(const Draft *draft) {
  return draft->is_typescript || draft->checks.checks_javascript;
}

// Whether other scripts may share its outermost variables.
static inline bool is_script(const Draft *draft) {
  return !draft->is_module && draft->mentions->files[draft->file].is_script;
}

// Parses the text into `scratch`, and learns its style. False if it has a syntax error.
bool draft_open(Draft *draft, Arena *scratch);

// draft.c

const char *draft_format(Draft *draft, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *draft_copy(Draft *draft, Text text);
const char *source_of(Draft *draft, const Node *node);
void draft_replace(Draft *draft, Span span, const char *text);
void draft_insert(Draft *draft, uint32_t at, const char *text);
void draft_risk(Draft *draft, const char *risk);
bool draft_mentions(const Draft *draft, Mention mention, const char *name);
bool is_identifier(const char *name);
// As a literal or a class writes it: `k`, `"a-b"`.
const char *key_source(Draft *draft, const char *name);
// `.k`, `["a-b"]`
const char *member_source(Draft *draft, const char *name);
bool is_on_every_object(const char *name);
// Whether the property may be present with no value.
bool may_fill(const Draft *draft, const RepairKey *key);
// Whether the source gives some object a getter, a setter or attributes under that name.
bool may_intercept(const Draft *draft, const char *name);
const char *initial_value_source(Draft *draft, const RepairKey *key);

// Whether the code at `at` would continue an expression that ended just before it.
bool may_run_on(const Draft *draft, uint32_t at);
// Leaves out a semicolon that opens a later line, as in `;[a] = b`.
uint32_t statement_end(const Draft *draft, const Node *statement);
// Inserts statements or class fields, given without semicolons, after `anchor`, or first if that is NULL.
void insert_statements(Draft *draft, const Node *block, const Node *anchor, const Lines *lines);
// The text of `span` with `to` in place of `from` at the start of each line but the first; NULL if that would
// change a string, which is looked for under `root`.
const char *reindented(Draft *draft, const Node *root, Span span, Text from, Text to);

// nodes.c

// The next node under `root`, parents first; NULL after the last.
const Node *node_after(const Node *node, const Node *root, bool enters);
#define EACH_NODE(node, root) for (const Node *node = (root); node; node = node_after(node, (root), true))
// The outermost of that kind with exactly that span, or NULL.
const Node *node_at(const Draft *draft, Span span, NodeKind kind);
// The innermost of that kind that covers the span, or NULL.
const Node *node_around(const Draft *draft, Span span, NodeKind kind);
// Whether the file has a variable of that name, which may hide a global.
bool declares(const Draft *draft, const char *name);
// Whether the file uses syntax that is newer than ES5.
bool is_modern(const Draft *draft);
// The class or function with that head, or NULL.
const Node *definition_at(const Draft *draft, Span head);
// The nearest function, field initialiser or program around the node.
const Node *function_around(const Node *node);
// The name of an identifier, a key or a member; "" if it has none.
const char *name_of(const Draft *draft, const Node *node);
bool is_global(const Draft *draft, const Node *node, const char *name);
bool has_kind(const Node *root, NodeKind kind);
bool uses_binding(const Node *root, const Binding *binding);
// The declarator that gives the variable its only value, or NULL.
const Node *sole_declarator(const Draft *draft, const Node *identifier);
// The assignment, if the statement is `object.name = value`; else NULL.
const Node *named_store(const Node *statement);
// The field of that name in a class's body, or NULL.
const Node *class_field(const Draft *draft, const Node *body, const char *name);

// Where a new object goes in `const o = value` or `o = value`, as a whole statement.
typedef struct {
  const Node *target; // NULL if the value does not stand so.
  const Node *statement;
  const Node *next; // The statement that runs next, or NULL.
} Holder;

Holder holder_of(const Node *value);

// values.c

typedef enum { PRIMITIVE_STRING, PRIMITIVE_NUMBER } Primitive;

bool is_and(const Node *node);
// `holder.method(...)`, where the holder is a global.
bool is_call_of(const Draft *draft, const Node *call, const char *holder, const char *method);
// A variable, `this`, or plain properties of one: what can be evaluated twice.
bool is_reference(const Draft *draft, const Node *node);
bool is_same_reference(const Draft *draft, const Node *left, const Node *right);
// The function that the variable always holds, or NULL.
const Node *function_named(const Draft *draft, const Node *identifier);
// The first of the names that the function around the node does not use; NULL if it uses all.
const char *free_name(const Draft *draft, const Node *node, const char *const *names);
// What the function returns, if it does nothing else; or NULL.
const Node *sole_result(const Node *function);
// Whether it is neither `null` nor `undefined`.
bool is_surely_present(const Draft *draft, const Node *value);
bool is_surely(const Draft *draft, const Node *node, Primitive type);
// Whether it is a string literal, or a variable outside its function that holds one or a symbol.
bool is_constant(const Draft *draft, const Node *node);
// Whether the variable has its only value by the time that `statement` runs.
bool is_defined_before(const Draft *draft, const Node *identifier, const Node *statement);
// Whether only the truth of its value is used.
bool is_tested(const Draft *draft, const Node *node);
// Whether it is an operand of an equality, or the left one of `??` or `||`.
bool is_compared_or_defaulted(const Node *node);
// Whether the access is stored to or deleted.
bool is_assigned(const Node *access);
// Whether a conditional expression can stand there without parentheses.
bool takes_any_expression(const Node *node);
// The same for `a && b`.
bool takes_conjunction(const Node *node);
// The call, if the member stands as in `a.b(...)`; else NULL.
const Node *plain_call_of(const Node *member);

// effects.c

typedef enum {
  EFFECT_NONE,           // It gives the same whenever it is evaluated, runs no code and does not throw.
  EFFECT_READS_VARIABLE, // The same, but it reads a variable that can change.
  EFFECT_READS,          // It may throw, or run a getter or a conversion.
  EFFECT_ANY,
} Effect;

Effect effect_of(const Draft *draft, const Node *expression);
// Whether other code could read the variable between two of its function's statements, or after one
// throws.
bool is_exposed(const Draft *draft, const Node *identifier);
// Whether no other file can name the variable.
bool is_file_private(const Draft *draft, const Node *identifier);

// typing.c

// How the declared type of an object, in TypeScript or JSDoc, takes a property.
typedef enum {
  FIT_UNKNOWN,  // It may be an error to name it.
  FIT_ANY,      // Anything goes: JavaScript, or `any`.
  FIT_OPEN,     // It may be named, but not given `undefined`.
  FIT_OPTIONAL, // It may be given `undefined` too.
  FIT_REQUIRED, // As FIT_OPEN, and no assignment narrows its type.
} Fit;

typedef struct {
  Fit fit;
  bool takes_numbers;
} Typing;

// The declared type of the variable or field that `name` declares; empty if there is none.
Text annotation_of(const Draft *draft, const Node *name);
bool is_declared_as(const Draft *draft, const Node *reference, const char *type);
// Whether the declarations show that instances of the class have a property of that name, to read and to set.
bool is_declared_member(const Draft *draft, const Node *class_node, const char *name);
// Whether `@ts-expect-error` or `@ts-ignore` stands in the span, or on the line above it.
bool is_under_expected_error(const Draft *draft, Span span);
Typing typing_of_literal(const Draft *draft, const Node *literal, const char *name);
Typing typing_of_field(const Draft *draft, const Node *field);
// That of `receiver.name`.
Typing typing_of_member(const Draft *draft, const Node *receiver, const char *name);
// That of `this.name` in JavaScript, by the JSDoc on the stores to it.
Typing typing_of_stores(const Draft *draft, const char *name);
// The filler, spelt so that the type takes it; NULL if there is no such spelling.
const char *typed_initial_value(Draft *draft, const RepairKey *key, Typing typing);
// Gives a class field that has none an initialiser.
void initialise_field(Draft *draft, const Node *field, const char *value);
