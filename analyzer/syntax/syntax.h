// Source text in, register code out. The tree lives only during the call.
#pragma once
#include <stdatomic.h>

#include "ir/ir.h"

typedef enum { DIALECT_JAVASCRIPT, DIALECT_TYPESCRIPT, DIALECT_TSX } Dialect;

typedef enum {
  MODULE_KIND_DETECT, // An ES module if it has `import` or `export` declarations, or `import.meta`.
  MODULE_KIND_ES,
  MODULE_KIND_COMMONJS,
} ModuleKind;

// How TypeScript is compiled, as the governing tsconfig.json says.
typedef struct {
  bool assigns_fields; // `useDefineForClassFields` is off.
  bool experimental_decorators;
  bool keeps_unused_imports; // `verbatimModuleSyntax`.
  bool emits_commonjs;
  uint16_t target_year; // 2009 for ES5, 2015 for ES2015, and so on; 0 for the newest.
} CompilerOptions;

typedef struct {
  Dialect dialect;
  ModuleKind module_kind;
  CompilerOptions compiler;
  const char
      *package_name; // For a README, in which a global that spells it stands for the package; else NULL.
  const atomic_bool *cancelled; // Or NULL. Once it is set, the module that comes back is of no use.
} SyntaxOptions;

// Always gives a module, allocated in `arena`, with no pointer into `source`. What could not be read is
// opaque and listed in its `problems`; a file that is refused whole has an empty body. Needs the stack of a
// parallel_for thread. Calls on different threads are independent.
IrModule *syntax_lower(Arena *arena, Text source, const SyntaxOptions *options);
