// Writing files. Each function that can fail says why, and gives false.
#pragma once
#include <stdio.h>

#include "base/text.h"

// A file that takes the place of the old one only once it is whole. A link, device or pipe is written
// directly.
typedef struct {
  FILE *stream;
  const char *path;
  const char *draft; // NULL if it is written directly.
} Output;

// Whether the path names a device or an open descriptor, which is added to and never emptied.
bool output_is_stream(const char *path);
bool output_open(Arena *arena, const char *path, Output *output);
bool output_finish(Output *output);
bool output_finish_standard(void);
