// A scratch copy of a project, in which its commands can run. Errors are errno values.
#pragma once
#include "base/text.h"

// Copies the folder `from` to the new folder `to`, without `.git`. Installed packages are linked and not
// copied, and a link that leads into the project leads into the copy. `*failed` names the path of an error.
int mirror_make(Arena *arena, const char *from, const char *to, const char **failed);
int mirror_link(const char *target, const char *path);
// Puts a new file in the place of whatever is there, so that nothing is written through a link.
int mirror_write(const char *path, Text text);
// Follows no link.
void mirror_remove(const char *path);
