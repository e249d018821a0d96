#include "explore/explore.h"

#include "explore/explorer.h"
#include "facts/verdict.h"

Facts *explore_program(const Program *program) {
  Vm vm;
  vm_init(&vm, program);
  Explorer explorer = {.vm = &vm, .calling = NONE};
  guess_connect(&explorer);
  startup_run(&explorer);
  schedule_rounds(&explorer);
  arena_free(&explorer.arena);
  Facts *facts = vm_finish(&vm);
  verdict_decide(facts);
  return facts;
}
