// One run of a program, as its clients see it: a realm, its start-up, and what is known of its code.
#pragma once
#include "run/interp/client.h"

// A realm with the builtins and the platform, and the program loaded but not run. It lives in `arena`.
Vm *run_open(Arena *arena, const Program *program);
void run_connect(Vm *vm, ClientHooks hooks);
// Frees all but the facts, which it completes and returns.
Facts *run_close(Vm *vm);
// A copy of them as they would be if it closed now, for facts_free_copy. The run can then go on.
Facts *run_preview(Vm *vm);

Heap *run_heap(Vm *vm);
Object *run_intrinsic(const Vm *vm, Intrinsic intrinsic);
// By index in the facts' functions.
const Code *run_code(const Vm *vm, uint32_t function);
bool run_is_unwinding(const Vm *vm);
// False for a function that nothing outside can get hold of, if the run is thorough.
bool run_may_call(Vm *vm, const Code *code);
// The named access that is being executed, or NONE.
uint32_t run_current_site(const Vm *vm);

// The work done so far.
typedef struct {
  uint64_t ticks, instructions;
} Work;

Work run_work(const Vm *vm);
// The first budget that left the user's code unfinished. A client may put its own there.
Cutoff *run_cutoff(Vm *vm);

// Start-up. Modules go by their index among the program's units.

// Runs its body, those that it imports, and then the event loop. False if it had been run before.
bool run_module(Vm *vm, uint32_t unit);
// Call after the last. What follows, until the first episode, has a budget of its own.
void run_end_startup(Vm *vm);
// Whether the modules that run are examples from a README.
void run_set_examples(Vm *vm, bool are_running);
// Its namespace, or `module.exports`.
Value run_exports(Vm *vm, uint32_t unit);
const Code *run_module_body(const Vm *vm, uint32_t unit);
// Whether its body tested an unknown, so that another run of it may go another way.
bool run_module_met_unknowns(Vm *vm, uint32_t unit);
// The same for all of start-up, its event loop included.
bool run_met_unknowns(Vm *vm);
