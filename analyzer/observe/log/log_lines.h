// The lines and fields of a V8 log, read a block at a time.
#pragma once
#include <stdio.h>

#include "base/text.h"

enum { MAX_LOG_FIELDS = 16 };

typedef struct {
  FILE *file;
  void (*advance)(void *context, size_t bytes); // Told of each block that is read; or NULL.
  void *context;
} LogSource;

// Start one with a source and the buffer's arena.
typedef struct {
  LogSource source;
  Buffer buffer;
  uint32_t next;
  // The current line's, which last until the next. Those that it lacks are empty.
  const char *fields[MAX_LOG_FIELDS];
} LogLines;

// False at the end. A last line that a dying process left unfinished is dropped.
bool log_next_line(LogLines *lines);
// A field's text in UTF-8, with V8's escapes undone.
Text log_text(Arena *arena, const char *field);
