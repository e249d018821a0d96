#include "project/files/patterns.h"

#include "os/path.h"
#include "project/files/glob.h"
#include "project/files/source.h"
#include "project/limits.h"

static void add(Arena *arena, Patterns *patterns, Text glob, bool negated) {
  Pattern pattern = {.negated = negated, .only_folders = glob.length && glob.bytes[glob.length - 1] == '/'};
  glob.length -= pattern.only_folders;
  pattern.glob = arena_copy(arena, glob.bytes, glob.length);
  pattern.anchored = strchr(pattern.glob, '/') != NULL;
  pattern.glob += pattern.glob[0] == '/';
  if (pattern.glob[0]) vec_push(arena, patterns, pattern);
}

static Text without_trailing_spaces(Text line) {
  while (line.length && line.bytes[line.length - 1] == ' ') {
    if (line.length > 1 && line.bytes[line.length - 2] == '\\') break;
    line.length--;
  }
  return line;
}

void patterns_add_gitignore(Arena *arena, Patterns *patterns, Text text) {
  text = text_without_bom(text);
  for (uint32_t start = 0, end; start < text.length; start = end + 1) {
    for (end = start; end < text.length && text.bytes[end] != '\n' && text.bytes[end] != '\r';) end++;
    Text line = without_trailing_spaces((Text){text.bytes + start, end - start});
    if (line.length == 0 || line.length > MAX_GLOB_LENGTH || line.bytes[0] == '#') continue;
    bool negated = line.bytes[0] == '!';
    add(arena, patterns, (Text){line.bytes + negated, line.length - negated}, negated);
  }
}

bool patterns_add(Arena *arena, Patterns *patterns, const char *written) {
  bool negated = written[0] == '!';
  Strings globs = {0};
  if (!glob_expand_braces(arena, path_with_slashes(arena, written + negated), &globs)) return false;
  for (uint32_t i = 0; i < globs.count; i++) {
    const char *glob = globs.items[i];
    if (strcmp(glob, ".") == 0 || strcmp(glob, "./") == 0) glob = "**";
    add(arena, patterns, text_of(glob + starts_with(glob, "./")), negated);
  }
  return true;
}

Match patterns_match(const Patterns *patterns, const char *path, bool is_folder) {
  const char *name = path_base(path);
  for (uint32_t i = patterns->count; i-- > 0;) {
    const Pattern *pattern = &patterns->items[i];
    if (pattern->only_folders && !is_folder) continue;
    if (!glob_matches(pattern->glob, pattern->anchored ? path : name)) continue;
    return pattern->negated ? MATCH_NEGATED : MATCH_POSITIVE;
  }
  return MATCH_NONE;
}

bool patterns_cover(const Patterns *patterns, const char *path, bool is_folder) {
  if (patterns->count == 0 || !*path) return false;
  Arena scratch = {0};
  char *prefix = arena_string(&scratch, path);
  Match match = patterns_match(patterns, prefix, is_folder);
  for (char *slash; match == MATCH_NONE && (slash = strrchr(prefix, '/'));) {
    *slash = '\0';
    match = patterns_match(patterns, prefix, true);
  }
  arena_free(&scratch);
  return match == MATCH_POSITIVE;
}
