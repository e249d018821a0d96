#include "project/files/glob.h"

#include "os/path.h"
#include "project/limits.h"

static Text first_part(const char *path) { return (Text){path, (uint32_t)strcspn(path, "/")}; }

// NULL after the last part.
static const char *after_part(const char *path) {
  const char *slash = strchr(path, '/');
  return slash ? slash + 1 : NULL;
}

static uint32_t next_literal(Text glob, uint32_t *at) {
  if (glob.bytes[*at] == '\\' && *at + 1 < glob.length) ++*at;
  return utf8_next(glob, at);
}

// `*at` is just after the `[`. As in git, a class that is never closed matches nothing.
static bool class_matches(Text glob, uint32_t *at, uint32_t character) {
  bool negated = *at < glob.length && (glob.bytes[*at] == '!' || glob.bytes[*at] == '^'), found = false;
  *at += negated;
  for (uint32_t first = *at; *at < glob.length;) {
    if (glob.bytes[*at] == ']' && *at > first) {
      ++*at;
      return found != negated;
    }
    uint32_t low = next_literal(glob, at), high = low;
    if (*at + 1 < glob.length && glob.bytes[*at] == '-' && glob.bytes[*at + 1] != ']') {
      ++*at;
      high = next_literal(glob, at);
    }
    found |= character == low || (character >= low && character <= high);
  }
  return false;
}

static bool character_matches(Text glob, uint32_t *at, uint32_t character) {
  char byte = glob.bytes[*at];
  if (byte != '?' && byte != '[') return next_literal(glob, at) == character;
  ++*at;
  return byte == '?' || class_matches(glob, at, character);
}

// After a mismatch only the latest star backtracks: it can match whatever an earlier one could.
static bool name_matches(Text glob, Text name) {
  uint32_t at = 0, offset = 0, star = NONE, star_offset = 0;
  while (offset < name.length) {
    if (at < glob.length && glob.bytes[at] == '*') {
      star = ++at;
      star_offset = offset;
    } else if (at == glob.length || !character_matches(glob, &at, utf8_next(name, &offset))) {
      if (star == NONE) return false;
      utf8_next(name, &star_offset);
      at = star;
      offset = star_offset;
    }
  }
  while (at < glob.length && glob.bytes[at] == '*') at++;
  return at == glob.length;
}

// The same, one level up: `**` is the star, and names are the characters.
bool glob_matches(const char *glob, const char *path) {
  const char *star = NULL, *star_path = NULL;
  while (path) {
    if (glob && text_is(first_part(glob), "**")) {
      glob = star = after_part(glob);
      star_path = path;
      if (!glob) return true;
    } else if (glob && name_matches(first_part(glob), first_part(path))) {
      glob = after_part(glob);
      path = after_part(path);
    } else {
      if (!star) return false;
      glob = star;
      path = star_path = after_part(star_path);
    }
  }
  return !glob;
}

static bool expand(Arena *arena, const char *glob, Strings *globs, uint32_t *room) {
  // The first `}` after a `{` closes an innermost group.
  const char *open = NULL, *close = glob;
  for (; *close && !(open && *close == '}'); close++) {
    if (*close == '{') open = close;
  }
  if (!open || !*close) {
    if (*room == 0) return false;
    --*room;
    vec_push(arena, globs, glob);
    return true;
  }
  for (const char *choice = open + 1; choice <= close;) {
    int length = (int)strcspn(choice, ",}");
    const char *chosen =
        arena_format(arena, "%.*s%.*s%s", (int)(open - glob), glob, length, choice, close + 1);
    if (!expand(arena, chosen, globs, room)) return false;
    choice += length + 1;
  }
  return true;
}

bool glob_expand_braces(Arena *arena, const char *glob, Strings *globs) {
  uint32_t room = MAX_GLOB_ALTERNATIVES;
  return strlen(glob) <= MAX_GLOB_LENGTH && expand(arena, glob, globs, &room);
}

typedef struct {
  Project *project;
  Files *found;
  Table tried; // Pairs of a folder and a length of pattern left, which ends link loops and repeated `**`.
} Search;

static void find(Search *search, const File *from, const char *glob) {
  Project *project = search->project;
  File *file = from->real;
  uint32_t *tried =
      table_slot(&project->arena, &search->tried, table_pair(file->id, glob ? strlen(glob) : NONE));
  if (*tried != NONE || file_kind(file) == FILE_MISSING) return;
  *tried = 1;
  if (!glob) {
    vec_push(&project->arena, search->found, file);
    return;
  }
  if (file_kind(file) != FILE_FOLDER) return;
  Text part = first_part(glob);
  const char *rest = after_part(glob);
  // Names such as `[id].ts` are common, so a part is first taken as it stands.
  find(search, project_file(project, file, arena_copy(&project->arena, part.bytes, part.length)), rest);
  if (strcspn(glob, "*?[") >= part.length) return;
  bool is_deep = text_is(part, "**");
  if (is_deep && rest) find(search, file, rest);
  Files children = {0};
  project_list(project, file, &children);
  for (uint32_t i = 0; i < children.count; i++) {
    const char *name = path_base(children.items[i]->path);
    if (name[0] == '.' || strcmp(name, "node_modules") == 0) continue;
    if (is_deep) find(search, children.items[i], glob);
    if (is_deep ? !rest : name_matches(part, text_of(name))) find(search, children.items[i], rest);
  }
}

void glob_find(Project *project, const File *folder, const char *glob, Files *found) {
  find(&(Search){.project = project, .found = found}, folder, glob);
}
