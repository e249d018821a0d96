#include "lsp/protocol/uri.h"

#include <ctype.h>

#include "os/disk.h"
#include "os/path.h"
#include "project/limits.h"

static const char *decode(Arena *arena, const char *text) {
  Buffer decoded = {.arena = arena};
  for (; *text; text++) {
    char byte = *text;
    if (byte == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
      byte = (char)strtoul((char[]){text[1], text[2], '\0'}, NULL, 16);
      text += 2;
    }
    buffer_add_char(&decoded, byte);
  }
  return buffer_string(&decoded);
}

const char *uri_path(Arena *arena, const char *uri) {
  if (!uri || !starts_with(uri, "file:/")) return NULL;
  const char *rest = uri + strlen("file:");
  // Any other host stays, as the start of a UNC path.
  if (starts_with(rest, "///")) rest += strlen("//");
  if (starts_with(rest, "//localhost/")) rest += strlen("//localhost");
  const char *path = disk_path_of_uri(arena, decode(arena, rest));
  return strlen(path) <= MAX_PATH_LENGTH ? path_join(arena, "/", path) : NULL;
}

static const char *resolve_links(Arena *arena, const char *path) {
  const char *real = disk_real_path(arena, path), *parent = path_parent(arena, path);
  if (real || !parent) return real ? real : path;
  return path_join(arena, resolve_links(arena, parent), path_base(path));
}

const char *uri_real_path(Arena *arena, const char *uri) {
  const char *path = uri_path(arena, uri);
  return path ? resolve_links(arena, path) : NULL;
}

const char *uri_encode(Arena *arena, const char *text) {
  Buffer encoded = {.arena = arena};
  for (; *text; text++) {
    if (isalnum((uint8_t)*text) || strchr("-._~/", *text)) {
      buffer_add_char(&encoded, *text);
    } else {
      buffer_format(&encoded, "%%%02X", (uint8_t)*text);
    }
  }
  return buffer_string(&encoded);
}

const char *uri_of_path(Arena *arena, const char *path) {
  const char *slashes = starts_with(path, "//") ? "" : *path == '/' ? "//" : "///";
  return arena_format(arena, "file:%s%s", slashes, uri_encode(arena, path));
}

const char *uri_below(Arena *arena, const char *folder_uri, const char *path) {
  return arena_format(arena, "%s%s%s", folder_uri, ends_with(folder_uri, "/") ? "" : "/",
                      uri_encode(arena, path));
}
