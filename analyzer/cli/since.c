#include "cli/since.h"

#include "cli/platform.h"
#include "project/path.h"
#include "project/source.h"

// Git's own messages go to standard error. `problem` is what to say after them.
static bool git(Buffer *output, const char *problem, const char *const *words) {
  bool succeeded = false;
  int error = platform_capture(words, output, &succeeded);
  buffer_string(output);
  if (error) return complain("`--since` cannot run git: %s", disk_error_text(error));
  return succeeded || complain("%s", problem);
}

#define GIT(output, problem, ...) git((output), (problem), (const char *const[]){"git", __VA_ARGS__, NULL})

static const char *without_line_end(Buffer *output) {
  if (output->count) output->count--;
  return buffer_string(output);
}

// The next of the NUL-separated fields; NULL after the last.
static const char *next_field(const Buffer *output, uint32_t *offset) {
  if (*offset >= output->count) return NULL;
  const char *field = output->items + *offset;
  *offset += (uint32_t)strlen(field) + 1;
  return field;
}

// What decides the program's shapes. Today's configuration and ignore rules judge both revisions.
static bool bears_on_analysis(const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  return language_is_code(language_of(path)) || strcmp(name, "pnpm-workspace.yaml") == 0 ||
         (ends_with(name, ".json") && strcmp(name, "shapelint.json") != 0);
}

static void add_overlay(Arena *arena, Revision *revision, const char *path, Text text) {
  vec_push(arena, &revision->overlays, (Overlay){path_join(arena, revision->root, path), text});
}

static void add_absence(Arena *arena, Revision *revision, const char *path) {
  if (bears_on_analysis(path)) add_overlay(arena, revision, path, (Text){0});
}

static bool add_blob(Arena *arena, Revision *revision, const char *path, const char *blob) {
  if (!bears_on_analysis(path)) return true;
  Buffer text = {.arena = arena};
  if (!GIT(&text, arena_format(arena, "git cannot read %s at `%s`", path, revision->name), "cat-file", "blob",
           blob))
    return false;
  add_overlay(arena, revision, path, (Text){text.items, text.count});
  return true;
}

// Each change reads ":OLD_MODE NEW_MODE OLD_BLOB NEW_BLOB STATUS", then a path, or two for a rename.
static bool add_changes(Arena *arena, Revision *revision, const char *commit) {
  Buffer changes = {.arena = arena};
  if (!GIT(&changes, "git cannot list the changed files", "diff", "--raw", "-z", "--no-abbrev",
           "--find-renames", "--no-relative", "--ignore-submodules", commit, "--"))
    return false;
  uint32_t offset = 0;
  for (const char *change; (change = next_field(&changes, &offset));) {
    char old_mode[8], blob[80], status;
    const char *path = next_field(&changes, &offset);
    if (!path || sscanf(change, ":%7s %*s %79s %*s %c", old_mode, blob, &status) != 3)
      return complain("cannot understand git's list of changes");
    if (status == 'A') add_absence(arena, revision, path);
    if (starts_with(old_mode, "100") && !add_blob(arena, revision, path, blob)) return false;
    const char *new_path = status == 'R' ? next_field(&changes, &offset) : NULL;
    if (!new_path) continue;
    add_absence(arena, revision, new_path);
    vec_push(arena, &revision->renames, (Rename){path, new_path});
  }
  return true;
}

static bool add_untracked(Arena *arena, Revision *revision) {
  Buffer paths = {.arena = arena};
  if (!GIT(&paths, "git cannot list the untracked files", "ls-files", "-z", "--others", "--exclude-standard",
           "--full-name", ":/"))
    return false;
  uint32_t offset = 0;
  for (const char *path; (path = next_field(&paths, &offset));) {
    if (!path_passes_through(path, "node_modules")) add_absence(arena, revision, path);
  }
  return true;
}

bool revision_load(Arena *arena, const char *name, Revision *revision) {
  *revision = (Revision){.name = name};
  if (name[0] == '-') return complain("`--since` needs a git revision, not `%s`", name);
  Buffer root = {.arena = arena}, commit = {.arena = arena};
  if (!GIT(&root, "`--since` works only inside a git repository", "rev-parse", "--show-toplevel"))
    return false;
  revision->root = disk_real_path(arena, without_line_end(&root));
  if (!revision->root) return complain("cannot find the repository %s", root.items);
  const char *problem = arena_format(arena,
                                     "git finds no commit that `%s` and HEAD share; check the name, and in a "
                                     "shallow clone fetch more history",
                                     name);
  return GIT(&commit, problem, "merge-base", name, "HEAD") && add_untracked(arena, revision) &&
         add_changes(arena, revision, without_line_end(&commit));
}

// A named file as the revision had it: under its old name, or NULL if it is new.
static const char *old_path(Arena *arena, const Revision *revision, const char *named) {
  const char *path = disk_real_path(arena, named);
  if (!path) return NULL;
  const char *relative = path_relative(arena, revision->root, path);
  for (uint32_t i = 0; i < revision->renames.count; i++) {
    const Rename *rename = &revision->renames.items[i];
    if (strcmp(rename->to, relative) == 0) return path_join(arena, revision->root, rename->from);
  }
  bool is_new = false;
  for (uint32_t i = 0; i < revision->overlays.count; i++) {
    if (strcmp(revision->overlays.items[i].path, path) == 0) is_new = !revision->overlays.items[i].text.bytes;
  }
  return is_new ? NULL : named;
}

// NULL if none of the paths was there.
static Analysis *analyse_revision(const Revision *revision, Session *session) {
  Arena *arena = &session->arguments->arena;
  Request request = session->request;
  Strings paths = {0};
  for (uint32_t i = 0; i < request.path_count; i++) {
    const char *path = old_path(arena, revision, request.paths[i]);
    if (path) vec_push(arena, &paths, path);
  }
  if (!paths.count) return NULL;
  request.paths = paths.items;
  request.path_count = paths.count;
  request.overlays = revision->overlays.items;
  request.overlay_count = revision->overlays.count;
  Analysis *analysis = engine_analyse(&request);
  meter_clear(&session->meter);
  return analysis;
}

void revision_compare(const Revision *revision, Session *session) {
  Arena *arena = &session->arguments->arena;
  session->report.known_from = revision->name;
  bool is_unchanged = !revision->overlays.count && !session->request.overlay_count;
  Analysis *old = is_unchanged ? session->analysis : analyse_revision(revision, session);
  if (!old) return;
  if (old->error) {
    remark("all findings count as new, since `%s` cannot be analysed: %s", revision->name, old->error);
  } else {
    session->report.is_known =
        change_compare(arena, old, session->analysis, revision->root, &revision->renames);
  }
  if (!is_unchanged) analysis_free(old);
}
