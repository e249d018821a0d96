// Code that no path runs can still list the keys of an object. So where a path passes such code by, the code
// is skimmed: read straight through with the values at hand, and with no effect on the run.
#pragma once
#include "run/interp/machine.h"

// `pc` is an instruction of the running function that has never run, and that this path does not go to.
void skim_from(Vm *vm, const Frame *frame, uint32_t pc);

static inline void skim_if_unrun(Vm *vm, const Frame *frame, uint32_t pc) {
  if (vm->reliances.passes[frame->code->first_instruction + pc] != HAS_RUN) skim_from(vm, frame, pc);
}
