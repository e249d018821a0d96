// The flat register code that a file is lowered to. It is immutable once built, and knows no other file.
#pragma once
#include "base/names.h"
#include "base/span.h"

typedef enum {
#define OP(name, a, b, c, d) OP_##name,
#include "ir/ops.def"
#undef OP
} Op;

// What Instr.flags means depends on the instruction.
enum {
  // DEFINE_NAMED, DEFINE_KEYED. With none of MEMBER and FIELD, it is a key of an object literal.
  IR_FLAG_GETTER = 1 << 0,
  IR_FLAG_SETTER = 1 << 1,
  IR_FLAG_MEMBER = 1 << 2,        // A class's method or accessor: not enumerable.
  IR_FLAG_FIELD = 1 << 3,         // A class field, a parameter property or a private brand.
  IR_FLAG_UNINITIALISED = 1 << 4, // A field declared with no initialiser.

  IR_FLAG_NULL_PROTOTYPE = 1 << 0, // NEW_OBJECT, CLONE_OBJECT: the literal has `__proto__: null`.
  IR_FLAG_SPARSE = 1 << 1,         // NEW_OBJECT: its index keys are too far apart for fast elements.
  IR_FLAG_FROZEN = 1 << 1,         // END_ARRAY: the strings of a tagged template.
  IR_FLAG_LEADING = 1 << 0,        // ARRAY_SPREAD: the first entry of a literal.
  IR_FLAG_AFTER_SPREAD = 1 << 0,   // ARRAY_ADD.
  IR_FLAG_SYNTHETIC = 1 << 0,      // END_ARRAY: the array only carries spread arguments.
  IR_FLAG_EXTENDS = 1 << 0,        // CLASS.
  IR_FLAG_SPREAD = 1 << 0,         // CALL, CONSTRUCT.
  IR_FLAG_DYNAMIC = 1 << 0,        // IMPORT.
  IR_FLAG_DELEGATE = 1 << 0,  // NEXT, of `yield*`: sends a, and at the end gives what the iterator returned.
  IR_FLAG_LOOP_TEST = 1 << 0, // A conditional jump in a loop's own test.
  IR_FLAG_OPTIONAL = 1 << 1,  // JUMP_IF_NULLISH: the `?.` of a chain.
};

enum {
  IR_MARK_GENERATED = 1 << 0, // Code that a compiler writes (an enum, a namespace): never reported.
  IR_MARK_IN_CATCH = 1 << 1,
  IR_MARK_DOWNLEVELLED =
      1 << 2, // A field or a spread that the compiler turns into a call, for an old target.
};

typedef struct {
  uint8_t op;
  uint8_t flags;
  uint8_t marks;
  uint8_t loop_depth; // Loops around it in its own function, from LOOP_HEAD to the last backward jump.
  uint32_t a, b, c, d;
} Instr;

typedef enum {
  IR_TYPE_ANY,
  IR_TYPE_BOOLEAN,
  IR_TYPE_NUMBER,
  IR_TYPE_BIGINT,
  IR_TYPE_STRING,
  IR_TYPE_FUNCTION,
  IR_TYPE_OBJECT,
} IrType;

// What a TypeScript annotation or a JSDoc tag declares. It guides inputs, and proves no map.
typedef struct {
  uint8_t type;        // An IrType; of the elements, for an array.
  bool array;          // `T[]`, `Array<T>`, `readonly T[]`.
  bool optional;       // `x?`, a default value, `[x]`, or a union with undefined or null.
  uint32_t class_name; // For IR_TYPE_OBJECT, the name of the type; else, or if it has none, NONE.
} IrParameter;

typedef struct {
  bool from_register; // Else from the parent's own captures.
  uint32_t index;
} IrCapture;

// A throw in [start, end) puts its value in `exception` and goes to `target`. Inner handlers come first.
typedef struct {
  uint32_t start, end, target, exception;
  bool is_finally;
} IrHandler;

// A throw that leaves [start, end) closes the iterator in this register. Inner loops come first.
typedef struct {
  uint32_t start, end, iterator;
} IrIteration;

enum {
  IR_FUNCTION_STRICT = 1 << 0,
  IR_FUNCTION_ARROW = 1 << 1,
  IR_FUNCTION_METHOD = 1 << 2, // Accessors too: not a constructor.
  IR_FUNCTION_ASYNC = 1 << 3,
  IR_FUNCTION_GENERATOR = 1 << 4,
  IR_FUNCTION_CLASS = 1 << 5,     // A class's constructor, written or implied.
  IR_FUNCTION_DERIVED = 1 << 6,   // Of a class that extends: `this` comes from `super()`.
  IR_FUNCTION_SYNTHETIC = 1 << 7, // No function in the source: a field initialiser, an implied constructor.
  IR_FUNCTION_PRIVATE = 1 << 8,   // `#m`, or TypeScript's `private` and `protected`: no outside caller.
  IR_FUNCTION_ABSTRACT = 1 << 9,  // The constructor of an abstract class.
  IR_FUNCTION_VARIADIC = 1 << 10, // It reads `arguments`, or has a rest parameter.
};

typedef struct {
  uint32_t name;   // Its own, or that of the variable, property or assignment target that takes it; or NONE.
  uint32_t parent; // NONE for the module's body.
  uint32_t flags;
  Span span;       // The whole function; for a constructor, the whole class.
  Span head;       // What a report underlines: the name, else `function`, `class` or the parameters.
  uint32_t length; // As Function.length.
  uint32_t register_count;
  uint32_t expected_fields; // V8's estimate: `this.x =` stores in its body, plus the class's instance fields.
  Vec(IrParameter) parameters; // Without the rest parameter. Argument i arrives in register i.
  Vec(Instr) code;             // Ends with a return. The other registers start as undefined.
  Vec(Span) spans;             // One for each instruction.
  Vec(IrCapture) captures;
  Vec(IrHandler) handlers;
  Vec(IrIteration) iterations;
} IrFunction;

typedef enum {
  IR_SITE_NAMED,  // `a.b`, `a?.b`, `a.#b`, `super.b`, `{ b } = a`: what `sites` lists.
  IR_SITE_QUOTED, // `a["b"]`, and named accesses that the source does not spell.
  IR_SITE_KEYED,  // `a[b]`
  // `for...of`, an array pattern. The next two sites are its reads of each result.
  IR_SITE_ITERATED,
  IR_SITE_DONE,
  IR_SITE_VALUE,
} IrSiteKind;

// One inline cache. `a.b += 1` has two.
typedef struct {
  uint8_t kind;
  bool is_store;
  uint32_t name; // With the `#` of a private name; NONE if keyed or iterated.
  uint32_t function;
  uint32_t variable;  // Equal, within a module, for receivers that are one variable or one function's `this`;
                      // else NONE.
  bool is_reassigned; // That variable is.
  bool is_on_this;
  bool is_called; // What it reads is called at once.
  Span span;      // The property name; `[b]` if keyed; the iterable if iterated.
} IrSite;

typedef struct {
  uint32_t specifier;
  bool is_require; // Chooses between the `require` and `import` conditions of a package.
  Span span;
} IrRequest;

typedef struct {
  uint32_t request;
  uint32_t name; // NONE for the whole namespace.
} IrImport;

// `export { imported as exported } from`, `export * as exported from` (no `imported`), `export * from`
// (neither).
typedef struct {
  uint32_t request, imported, exported;
} IrReexport;

typedef struct {
  Span span;
  const char *reason;
} IrProblem;

typedef struct {
  // If not, function 0 takes CommonJS's five parameters: exports, require, module, __filename, __dirname.
  bool is_es_module;
  Names names;
  Vec(double) numbers;
  Vec(IrFunction) functions; // The module's body first, and parents before their children.
  Vec(IrSite) sites;
  Vec(IrRequest) requests; // Each `import`, and each `require` or `import()` of a constant. None for types.
  Vec(IrImport) imports;
  Vec(IrReexport) reexports;
  Span getter_export;    // The first re-export that the compiler turns into a getter; empty if there is none.
  Vec(Span) directives;  // The comments that hold "shapelint-".
  Vec(Span) development; // The branches that a production build leaves out.
  Vec(Span) jsx_props;   // The literals that attributes become.
  Vec(IrProblem) problems; // What was left out, such as a syntax error.
} IrModule;
