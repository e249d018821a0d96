// A file's outline, which takes a second parse and so is made only on demand.
#pragma once
#include "syntax/outline.h"

// From any thread. The path tells the language.
Outline file_outline(Arena *arena, const char *path, Text text);
