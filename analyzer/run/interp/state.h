// The interpreter's state.
#pragma once
#include "run/interp/client.h"
#include "run/interp/hooks.h"
#include "run/interp/limits.h"

// The builtins that instructions need.
typedef struct {
  void (*install)(Vm *vm); // Fills the intrinsics and the global object.
  Value (*regexp_literal)(Vm *vm, String *source, String *flags);
  Value (*json_module)(Vm *vm, Text text);
  Value (*new_require)(Vm *vm, const char *path); // For the file at `path`, which may be NULL.
  Value (*import_meta)(Vm *vm, const char *path, uint64_t seed);
} Library;

// The instruction whose truth is being worked out: a comparison, a jump, or a call of a builtin.
typedef struct {
  const Instr *instr; // Or NULL.
  const Code *code;
  bool is_negated; // The question asked is the opposite of the instruction's.
} Test;

// A property that an object gained at start-up, when its prototypes had none of that name.
typedef struct {
  Value prototype;
  uint32_t step, key;
} EarlyProperty;

// What skipped code would rely on. It counts unless that instruction runs after all.
typedef struct {
  uint32_t instruction, step, key;
  RelianceKind kind;
} SkimmedReliance;

enum { HAS_RUN = UINT16_MAX };

// The state of reliance.c and skim.c.
typedef struct {
  Vec(EarlyProperty) early_properties;
  Table departures; // By instruction and step, how often such an object has gone to unseen code there.
  uint16_t *passes; // By instruction: HAS_RUN, or how often a path has passed it by.
  uint32_t skimmed; // The instruction that is being skimmed, or NONE.
  Vec(SkimmedReliance) pending;
  Table pending_ids;
} Reliances;

// The last keyed load that found a value.
typedef struct {
  Value object, key, value;
  uint32_t operation;
} KeyedLoad;

// A string that was joined from parts, and has not been a key yet.
typedef struct {
  Value string;
  uint32_t call_serial; // The latest call when it was made.
} BuiltString;

enum { REMEMBERED_STRINGS = 4 };

// What operations.c remembers from one operation to the next. The values are only ever compared.
typedef struct {
  uint32_t epoch;
  KeyedLoad last;
  BuiltString built[REMEMBERED_STRINGS];
  uint32_t built_count;
  Value key_object;     // The last object that was a key,
  uint32_t key_id;      // what it gave,
  uint32_t key_call;    // and the serial of the call that used it.
  Value enumerated;     // The object of the running `for...in`, if that uses its map's list of keys.
  bool listing_repeats; // The last enumeration was itself under a loop.
} KeyedState;

enum { FUNCTION_MAP_KINDS = 8 };

struct Vm {
  Heap heap;
  Object *intrinsics[INTRINSIC_COUNT];
  const TargetTraits *traits;
  bool unwinding;

  const Program *program;
  Module *modules; // One for each unit.
  Code *codes;     // By index in the facts' functions.
  uint32_t code_count, instruction_count;
  // The scripts that the program has built. They share the last of the instructions' numbers.
  Vec(Module *) scripts;
  Table script_ids;
  uint32_t next_script_instruction;
  Library library;
  Hooks hooks;
  ClientHooks client;

  Frame *frame;
  Value *registers;
  uint32_t registers_used;
  uint32_t call_serial;
  uint32_t native_depth, native_catchers;
  Value exception;
  bool is_stopped; // The unwinding is no exception, and nothing catches it.
  Test test;
  KeyedState keyed;
  bool tested_unresolved; // Since the last jump, a value from an import that was not found.
  EventLoop event_loop;
  Cell clock; // See clock_now.

  // Meters, which only the policy judges.
  uint64_t ticks, instructions;
  uint64_t decisions; // Tests of unknowns on this path.

  Reliances reliances;

  // Histories and roots that many objects share.
  uint32_t function_steps[FUNCTION_MAP_KINDS];
  uint32_t string_step, number_step, boolean_step, symbol_step, empty_array_step;
  Table stored_keys; // Pairs of a file and a key that it stores by name.
};
