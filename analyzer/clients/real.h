// Real clients: the files that the user named, or the package's benchmarks, tests and examples.
#pragma once
#include "clients/crew.h"

// Call after start-up. Runs all that leaves a mark on the heap, and gives the suite's tests, which leave
// none. NULL if there are no clients.
Suite *real_clients_begin(Arena *arena, Vm *vm, const Program *program);
void real_clients_finish(Suite *suite, Crew *crew);
