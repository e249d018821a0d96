#include "cli/revision.h"

#include <ctype.h>

#include "base/names.h"
#include "cli/commands/watch.h"
#include "cli/io/console.h"
#include "os/child.h"
#include "os/path.h"
#include "project/files/source.h"

// Git's own messages go to standard error. `problem` is what to say after them.
static bool git(Buffer *output, const char *problem, const char *const *words) {
  bool succeeded = false;
  int error = child_capture(words, output, &succeeded);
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

// Any file may be a fixture that a test reads. Today's configuration and ignore rules judge both revisions.
static bool bears_on_analysis(const char *path) {
  return !name_is_among(text_of(path_base(path)), "shapelint.json .gitignore");
}

// The repository, or one of its submodules.
typedef struct {
  Arena *arena;
  Revision *revision;
  const char *folder;
} Checkout;

static const char submodule_mode[] = "160000";

static const char *absolute(const Checkout *checkout, const char *path) {
  return path_join(checkout->arena, checkout->folder, path);
}

static const char *from_root(const Checkout *checkout, const char *path) {
  return path_relative(checkout->arena, checkout->revision->root, absolute(checkout, path));
}

static void add_overlay(const Checkout *checkout, const char *path, Text text) {
  vec_push(checkout->arena, &checkout->revision->overlays, (Overlay){absolute(checkout, path), text});
}

// Git names another repository by its folder alone.
static void add_absence(const Checkout *checkout, const char *path) {
  if (bears_on_analysis(path) || disk_status(absolute(checkout, path)).kind == FILE_FOLDER)
    add_overlay(checkout, path, (Text){0});
}

static bool add_blob(const Checkout *checkout, const char *path, const char *blob) {
  if (!bears_on_analysis(path)) return true;
  Buffer text = {.arena = checkout->arena};
  const char *problem = arena_format(checkout->arena, "git cannot read %s at `%s`", from_root(checkout, path),
                                     checkout->revision->name);
  if (!GIT(&text, problem, "-C", checkout->folder, "cat-file", "blob", blob)) return false;
  add_overlay(checkout, path, (Text){text.items, text.count});
  return true;
}

static bool add_checkout(const Checkout *checkout, const char *commit);

static bool add_submodule(const Checkout *parent, const char *path, const char *commit) {
  Checkout submodule = {parent->arena, parent->revision, absolute(parent, path)};
  return disk_status(absolute(&submodule, ".git")).kind == FILE_MISSING || add_checkout(&submodule, commit);
}

// Each change reads ":OLD_MODE NEW_MODE OLD_BLOB NEW_BLOB STATUS", then a path, or two for a rename.
static bool add_changes(const Checkout *checkout, const char *commit, Names *changed) {
  Buffer changes = {.arena = checkout->arena};
  const char *problem = arena_format(
      checkout->arena, "git cannot list the changed files of %s; in a shallow clone, fetch more history",
      checkout->folder);
  // With other settings, git trusts a file-system monitor or a timestamp, and can miss changes.
  if (!GIT(&changes, problem, "-C", checkout->folder, "-c", "core.fsmonitor=", "-c", "core.trustctime=true",
           "-c", "core.checkStat=default", "diff", "--raw", "-z", "--no-abbrev", "--find-renames",
           "--ignore-submodules=none", commit, "--"))
    return false;
  uint32_t offset = 0;
  for (const char *change; (change = next_field(&changes, &offset));) {
    char old_mode[8], blob[80], status;
    const char *path = next_field(&changes, &offset);
    if (!path || sscanf(change, ":%7s %*s %79s %*s %c", old_mode, blob, &status) != 3)
      return complain("cannot understand git's list of changes");
    const char *new_path = status == 'R' ? next_field(&changes, &offset) : NULL;
    names_intern(checkout->arena, changed, text_of(new_path ? new_path : path));
    if (strcmp(old_mode, submodule_mode) == 0) {
      if (!add_submodule(checkout, new_path ? new_path : path, blob)) return false;
      continue;
    }
    if (status == 'A') add_absence(checkout, path);
    if (starts_with(old_mode, "100") && !add_blob(checkout, path, blob)) return false;
    if (!new_path) continue;
    add_absence(checkout, new_path);
    vec_push(checkout->arena, &checkout->revision->renames,
             (Rename){from_root(checkout, path), from_root(checkout, new_path)});
  }
  return true;
}

// Git does not look at a file that is marked assume-unchanged or skip-worktree. Unless it is among the
// changes, the index has it as the revision does. Each entry reads "TAG MODE BLOB STAGE", then a tab and the
// path.
static bool add_overlooked(const Checkout *checkout, const Names *changed) {
  Buffer entries = {.arena = checkout->arena};
  if (!GIT(&entries, "git cannot list the tracked files", "-C", checkout->folder, "ls-files", "-z", "-v",
           "--stage"))
    return false;
  uint32_t offset = 0;
  for (const char *entry; (entry = next_field(&entries, &offset));) {
    char tag = *entry, mode[8], blob[80];
    if (tag != 'S' && !islower((uint8_t)tag)) continue;
    const char *path = strchr(entry, '\t');
    if (!path++ || sscanf(entry + 1, "%7s %79s", mode, blob) != 2)
      return complain("cannot understand git's list of files");
    // What a sparse checkout leaves out is absent from both revisions.
    bool is_left_out = toupper(tag) == 'S' && disk_status(absolute(checkout, path)).kind == FILE_MISSING;
    if (is_left_out || names_find(changed, text_of(path)) != NONE) continue;
    if (strcmp(mode, submodule_mode) == 0 && !add_submodule(checkout, path, blob)) return false;
    if (starts_with(mode, "100") && !add_blob(checkout, path, blob)) return false;
  }
  return true;
}

static bool add_untracked(const Checkout *checkout) {
  static const char problem[] = "git cannot list the untracked files";
  Buffer paths = {.arena = checkout->arena}, ignored = {.arena = checkout->arena};
  if (!GIT(&paths, problem, "-C", checkout->folder, "ls-files", "-z", "--others", "--exclude-standard") ||
      !GIT(&ignored, problem, "-C", checkout->folder, "ls-files", "-z", "--others", "--exclude-standard",
           "--ignored", "--directory"))
    return false;
  uint32_t offset = 0;
  for (const char *path; (path = next_field(&paths, &offset));) {
    if (!path_passes_through(path, "node_modules")) add_absence(checkout, path);
  }
  offset = 0;
  for (const char *path; (path = next_field(&ignored, &offset));)
    vec_push(checkout->arena, &checkout->revision->ignored, absolute(checkout, path));
  return true;
}

static bool add_checkout(const Checkout *checkout, const char *commit) {
  Names changed = {0};
  return add_untracked(checkout) && add_changes(checkout, commit, &changed) &&
         add_overlooked(checkout, &changed);
}

// NULL, after saying why, if there is none.
static const char *merge_base(Arguments *arguments) {
  Arena *arena = &arguments->arena;
  Buffer git_folder = {.arena = arena}, commit = {.arena = arena};
  if (!GIT(&git_folder, "`--since` works only inside a git repository", "rev-parse", "--absolute-git-dir"))
    return NULL;
  uint64_t version = disk_status(without_line_end(&git_folder)).version;
  const char *problem = arena_format(arena,
                                     "git finds no commit that `%s` and HEAD share; check the name, and in a "
                                     "shallow clone fetch more history",
                                     arguments->since);
  if (!GIT(&commit, problem, "merge-base", arguments->since, "HEAD")) return NULL;
  if (arguments->watch) watch_revision(arguments->watch, git_folder.items, version, commit.items);
  return without_line_end(&commit);
}

bool revision_load(Arguments *arguments, Revision *revision) {
  Arena *arena = &arguments->arena;
  *revision = (Revision){.name = arguments->since};
  if (revision->name[0] == '-') return complain("`--since` needs a git revision, not `%s`", revision->name);
  const char *commit = merge_base(arguments);
  Buffer root = {.arena = arena};
  if (!commit || !GIT(&root, "`--since` needs a working tree", "rev-parse", "--show-toplevel")) return false;
  revision->root = disk_real_path(arena, without_line_end(&root));
  if (!revision->root) return complain("cannot find the repository %s", root.items);
  return add_checkout(&(Checkout){arena, revision, revision->root}, commit);
}
