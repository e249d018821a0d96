// Changing the file system. Errors are errno values.
#pragma once
#include "base/text.h"

typedef enum { FOLDER_SHARED, FOLDER_PRIVATE } FolderAccess; // As the umask allows; or for this user only.

int folder_make(const char *path, FolderAccess access);
// Also makes the missing folders above it. EEXIST if it was there.
int folder_make_all(Arena *arena, const char *path, FolderAccess access);
// A new private folder whose name starts with `prefix`: absolute, with `/`. NULL with errno set.
const char *folder_make_temporary(Arena *arena, const char *prefix);
int folder_remove(const char *path);
// Where the user's programs keep their caches; NULL if that is not known.
const char *folder_for_caches(Arena *arena);

// Renames atomically, over any file that is there.
int file_replace(const char *from, const char *to);
// Where files have no mode, or it cannot be set, these two do nothing.
void file_copy_mode(const char *from, const char *to);
void file_make_executable(const char *path);
// Creates a file that holds `text` and flushes it to the disk, with the permissions and, if that is allowed,
// the owner of `model`. EACCES if `model` is read-only, and EMLINK if it has other hard links, which
// replacing it would break.
int file_write_like(const char *path, Text text, const char *model);
