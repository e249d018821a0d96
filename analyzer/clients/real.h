// Real clients: the files that the user named, or the package's benchmarks, tests and examples.
#pragma once
#include "clients/crew.h"

// Call after start-up.
void real_clients_run(Arena *arena, Vm *vm, const Program *program, Crew *crew);
