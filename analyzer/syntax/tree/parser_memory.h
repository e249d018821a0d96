// Tree-sitter's memory. It comes from an arena, which is faster than malloc, and is counted: on ambiguous
// input a single action of the parser can take gigabytes, long before any callback could cancel it.
#pragma once
#include <stdbool.h>

// Runs `job`, which must hold all use of Tree-sitter, and then frees all that Tree-sitter allocated.
// False if the job was cut short because Tree-sitter asked for too much.
bool with_parser_memory(void (*job)(void *context), void *context);
