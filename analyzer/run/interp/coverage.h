// What running has shown about the code itself, in a form that another realm of the program can take in.
#pragma once
#include "record/log.h"
#include "run/interp/state.h"

typedef struct Coverage Coverage;

Coverage *coverage_export(Arena *arena, const Vm *vm);
void coverage_merge(Vm *vm, const Coverage *coverage);
// What skimming has found goes only to the realm that will settle it.
void coverage_merge_skimmed(Vm *vm, const Coverage *coverage, const Renaming *renaming);
// Those of the program's files. The scripts that it builds are numbered otherwise in each realm.
uint32_t coverage_instructions(const Vm *vm);
