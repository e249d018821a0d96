// `file:` URIs. Clients spell one file in several ways, so the server compares paths and echoes spellings.
#pragma once
#include "base/text.h"

// Absolute; NULL for another scheme.
const char *uri_path(Arena *arena, const char *uri);
// The same with links resolved, as far as the path exists.
const char *uri_real_path(Arena *arena, const char *uri);
const char *uri_of_path(Arena *arena, const char *path);
// `path` is relative, and does not go up.
const char *uri_below(Arena *arena, const char *folder_uri, const char *path);
// As a part of a URI: only letters, digits, `-._~` and `/` stay as they are.
const char *uri_encode(Arena *arena, const char *text);
