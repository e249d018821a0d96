// Code that the program builds while it runs.
#pragma once
#include "run/interp/vm.h"

// Runs a CommonJS script in the global scope, and gives what it returns. HOLE if it cannot be read.
Value script_run(Vm *vm, Value text);
