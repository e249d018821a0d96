// Reading the file system. Errors are errno values.
#pragma once
#include "base/text.h"

typedef enum { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_LINK, FILE_SPECIAL } FileKind;

typedef struct {
  FileKind kind;
  int error; // Why it is missing.
  uint64_t size;
  uint64_t version;   // Changes when a file is written or replaced, or the names in a folder change.
  int64_t written_at; // Only its order means anything.
} FileStatus;

typedef Vec(const char *) Strings;

// Does not follow a link in the last part.
FileStatus disk_status(const char *path);
// Absolute, with links resolved; NULL with errno set.
const char *disk_real_path(Arena *arena, const char *path);
// Adds the names in a folder, in no particular order.
int disk_list(Arena *arena, const char *path, Strings *names);
// Reads at most `size` bytes, and ends them with a NUL.
int disk_read(Arena *arena, const char *path, uint32_t size, Text *text);
// A path as the user's system writes it, in the form that path.h takes.
const char *disk_portable_path(Arena *arena, const char *path);
// The path that the decoded path of a `file:` URI stands for.
const char *disk_path_of_uri(Arena *arena, const char *path);
// The same words on every system, for the common errors.
const char *disk_error_text(int error);
