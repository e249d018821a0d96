// Every call of the server that differs between POSIX and Windows.
#pragma once
#include "base/text.h"

// Milliseconds since some fixed moment.
typedef int64_t Moment;
#define NEVER INT64_MAX

Moment system_now(void);
bool system_process_lives(uint32_t id);
// Hands freed memory back to the system.
void system_release_memory(void);
// Makes the folder and those above it, as far as it can.
void system_make_folder(Arena *arena, const char *path);
// Where the user's programs keep what they can make again; NULL if that is not known.
const char *system_cache_folder(Arena *arena);
// The path that the decoded path of a `file:` URI stands for.
const char *system_path_of_uri(Arena *arena, const char *path);
