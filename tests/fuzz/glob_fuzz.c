// The first line is a path, and the rest are patterns.
#include <assert.h>

#include "fuzz.h"
#include "os/path.h"
#include "project/files/glob.h"
#include "project/files/patterns.h"

// Arenas hide overruns from AddressSanitizer, so the matcher gets strings of their own.
static void match_exactly_allocated(const char *glob, const char *path) {
  char *own_glob = strdup(glob), *own_path = strdup(path);
  if (own_glob && own_path) (void)glob_matches(own_glob, own_path);
  free(own_glob);
  free(own_path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  const char *text = arena_copy(&arena, data, size);
  size_t length = strcspn(text, "\n");
  const char *path = arena_copy(&arena, text, length), *glob = text + length + (text[length] == '\n');

  Patterns patterns = {0};
  patterns_add_gitignore(&arena, &patterns, (Text){(const char *)data + length, (uint32_t)(size - length)});
  (void)patterns_add(&arena, &patterns, glob);
  (void)patterns_cover(&patterns, path, size % 2);
  match_exactly_allocated(glob, path);
  assert(glob_matches("**", path));

  const char *absolute = path_join(&arena, "/", path), *folder = path_join(&arena, "/", glob);
  assert(glob_matches(absolute, absolute) || strpbrk(absolute, "[\\"));
  assert(strcmp(path_join(&arena, folder, path_relative(&arena, folder, absolute)), absolute) == 0);
  arena_free(&arena);
  return 0;
}
