// Where one V8 isolate spent its time, from the ticks in its log (`--prof --log-code --log-source-position`).
#pragma once
#include "observations/observations.h"
#include "observe/log/code_map.h"

typedef enum {
  LEAF_SCRIPT,  // The machine code of a JavaScript function, or a bytecode handler.
  LEAF_GENERIC, // A builtin that is one of the expenses.
  LEAF_CACHE,   // One that is so only under optimised code. Other code calls it for every access.
  LEAF_NATIVE,  // V8's C++, which the log does not name.
  LEAF_OTHER,
} Leaf;

// The ticks that have the same top of the stack.
typedef struct {
  Leaf leaf;
  Expense expense; // For LEAF_GENERIC and LEAF_CACHE.
  uint64_t native; // For LEAF_NATIVE, equal for ticks in one C++ function.
  // The innermost JavaScript frame: its code, or NONE, and the instruction there.
  uint32_t code, at;
  // A builtin that has built no frame hides the function that called it. The frame above is then that of this
  // function's caller, and `call` names the call in Samples.callees. Else it is 0.
  uint64_t call;
  bool is_in_library; // A builtin such as `forEach` lies between the frame and the leaf.
  double ticks[PERIOD_COUNT];
} Sample;

typedef struct {
  uint32_t code;
  uint32_t next; // The next callee of the same call, or NONE.
  double ticks;
} Callee;

typedef struct {
  Arena *arena;
  CodeMap code;
  Vec(Sample) items;
  Table first_callees; // By call.
  Vec(Callee) callees;
  double ticks[PERIOD_COUNT], collector[PERIOD_COUNT], compiler[PERIOD_COUNT];
  double interval; // Between ticks, in seconds.
} Samples;

// Reads the log twice. Memory follows the amount of code, and not the length of the log.
Samples samples_read(Arena *arena, LogSource log, Locator *locator);
