// Every call of the command line that differs between POSIX and Windows. Errors are errno values.
#pragma once
#include <stdio.h>

#include "base/text.h"

// Makes the standard streams pass bytes unchanged.
void platform_start(void);

bool platform_is_terminal(FILE *stream);
// In cells; 0 if the stream is no terminal.
uint32_t platform_terminal_width(FILE *stream);

uint32_t platform_process_id(void);
void platform_sleep(uint32_t milliseconds);
int platform_make_folder(const char *path);
// Renames in one step, over any file that is there.
int platform_replace(const char *from, const char *to);
// Where files have no mode, or it cannot be set, nothing happens.
void platform_copy_mode(const char *from, const char *to);

// While they are held, signals such as an interrupt wait. For a thread that runs alone.
void platform_hold_signals(bool holds);

// Creates a file that holds `text` and is on the disk, with the permissions and, if that is allowed, the
// owner of `model`. EACCES if `model` is read-only, and EMLINK if it has other names, which replacing it
// would part from it.
int platform_write_like(const char *path, Text text, const char *model);

// Runs a program from PATH without a shell, and adds its standard output to `output`. `words` ends with NULL.
int platform_capture(const char *const *words, Buffer *output, bool *succeeded);
