// What others reuse of the Markdown report.
#pragma once
#include "base/arena.h"

// Code in backticks stays code, and nothing else has any meaning.
const char *markdown_prose(Arena *arena, const char *raw);
