// The interpreter's state. Builtins use only `heap`, `intrinsics`, `traits` and `unwinding`.
#pragma once
#include "run/heap/object.h"
#include "run/interp/event_loop.h"
#include "run/interp/limits.h"
#include "run/interp/program.h"

typedef struct Code Code;
typedef struct Frame Frame;
typedef struct Module Module;

typedef enum {
#define INTRINSIC(id, name, prototype) INTRINSIC_##id,
#include "run/interp/intrinsics.def"
#undef INTRINSIC
  INTRINSIC_COUNT
} Intrinsic;

typedef struct {
  Value self; // Resolved.
  const Value *arguments;
  uint32_t count;
  int variant;
  Value new_target; // Undefined unless called with `new`; the builtin then makes its own instance.
  Value bound;
  Object *callee;
} Call;

typedef Value Native(Vm *vm, const Call *call);

// The data of an OBJECT_FUNCTION: source code and what it captured, or a builtin.
typedef struct {
  Code *code;
  Native *native;
  Value bound;
  int variant;
  uint32_t name, length; // Of a builtin.
  Cell *captures[];
} Closure;

// How the interpreter tells the synthetic client what happens to its inputs. `context` is the client's own.
typedef struct {
  void *context;
  // `key` is about to be read from or stored to an input. The client may resolve the input to an object.
  void (*use)(void *context, Unknown *input, Key key);
  // The origin of the part of an input that is found under `key`.
  uint32_t (*part)(void *context, uint32_t origin, Key key);
  // An unknown has been found to inherit from `prototype`. The client may resolve it to such an object.
  void (*instance)(void *context, Unknown *unknown, Object *prototype);
  // An input has been called, and its arguments have left the program.
  void (*called)(void *context, const Unknown *input, Unknown *result);
  // A value has left the program.
  void (*escape)(void *context, Value value);
} Client;

// What belongs to one path: initialisation, or one episode.
typedef struct {
  uint64_t salt;      // Makes the same unknown fall differently in another episode.
  uint64_t decisions; // So far.
  uint64_t wind_down_at,
      stop_at; // Ticks after which loops and recursion end early, and at which the call ends.
  uint64_t stop_instruction;
  size_t stop_bytes, stop_histories;
  uint32_t passed_errors;
  uint32_t forcings_left;
  bool lenient;            // Errors are passed over rather than thrown.
  bool varies_environment; // Else what may be missing from the environment is missing.
  bool inexact;            // A loop or call was cut, so values may be wrong.
  bool runs_long;          // In an episode: a loop with known bounds runs to its end.
  bool cut_bounded_loop;   // Such a loop was cut.
  bool stopped;            // The unwinding is no exception, and nothing catches it.
  Table fresh_seeds;
  Table meanings; // From an invented name to the key that it was taken for.
  EventLoop loop;
} Path;

// A property that an object gained at start-up, when its prototypes had none of that name.
typedef struct {
  Value prototype;
  uint32_t step, key;
} EarlyProperty;

enum { FUNCTION_MAP_KINDS = 8 };

struct Vm {
  Heap heap;
  Object *intrinsics[INTRINSIC_COUNT];
  const TargetTraits *traits;
  bool unwinding;

  const Program *program;
  Module *modules; // One for each unit.
  Code *codes;     // By index in the facts' functions.
  uint32_t code_count;
  Client client;

  Path path;
  Cell clock; // See clock_now.
  Frame *frame;
  Value *registers;
  uint32_t registers_used;
  Value exception;
  uint32_t native_depth, native_catchers;
  double leaning; // If not 0, the chance that the test under way should have of being true.
  uint32_t call_serial;
  uint64_t ticks, instructions;
  uint64_t known_discoveries, last_discovery; // The recorder's count, and the tick at which it last grew.
  uint64_t unknown_tests;                     // Decisions, and tests of the environment.
  IdVec entered; // The functions that the episode has entered. The client empties it.
  Vec(EarlyProperty) early_properties;
  Cutoff cutoff; // The first, of initialisation or of an episode that runs long.

  // Histories and roots that many objects share.
  uint32_t function_steps[FUNCTION_MAP_KINDS];
  uint32_t string_step, number_step, boolean_step, symbol_step, empty_array_step;
  Table roots;       // From what decides a constructor's root to its index in the facts.
  Table shared_maps; // From what decides any other root to its map.
};
