#include "cli/since.h"

#include "os/path.h"
#include "project/files/source.h"

static bool is_unknown_to_git(const Revision *revision, const char *path) {
  for (uint32_t i = 0; i < revision->ignored.count; i++) {
    if (path_within(revision->ignored.items[i], path)) return true;
  }
  return !path_within(revision->root, path);
}

// Left in place, such a file would be compared with itself. One that is only imported serves both revisions.
static void hide_unversioned(Arena *arena, Revision *revision, const Analysis *analysis) {
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    const SourceFile *file = &analysis->files.items[i];
    if (file->is_reported && is_unknown_to_git(revision, file->real_path))
      vec_push(arena, &revision->overlays, (Overlay){file->real_path, {0}});
  }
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
    if (path_within(revision->overlays.items[i].path, path)) is_new = !revision->overlays.items[i].text.bytes;
  }
  return is_new ? NULL : named;
}

// Adds the old paths of the files that have moved into a named folder.
static void add_arrivals(Arena *arena, const Revision *revision, const char *named, Strings *paths) {
  const char *folder = disk_real_path(arena, named);
  for (uint32_t i = 0; folder && i < revision->renames.count; i++) {
    const char *from = path_join(arena, revision->root, revision->renames.items[i].from);
    const char *to = path_join(arena, revision->root, revision->renames.items[i].to);
    if (language_is_code(language_of(from)) && path_within(folder, to) && !path_within(folder, from) &&
        disk_status(to).kind == FILE_REGULAR)
      vec_push(arena, paths, from);
  }
}

// NULL if none of the paths was there.
static Analysis *analyse_revision(const Revision *revision, Session *session) {
  Arena *arena = &session->arguments->arena;
  Request request = session->request;
  Strings paths = {0};
  for (uint32_t i = 0; i < request.path_count; i++) {
    const char *path = old_path(arena, revision, request.paths[i]);
    if (path) vec_push(arena, &paths, path);
    add_arrivals(arena, revision, request.paths[i], &paths);
  }
  if (!paths.count) return NULL;
  request.paths = paths.items;
  request.path_count = paths.count;
  request.overlays = revision->overlays.items;
  request.overlay_count = revision->overlays.count;
  request.is_old_revision = true;
  Analysis *analysis = engine_analyse(&request);
  meter_clear(&session->meter);
  return analysis;
}

void revision_compare(Revision *revision, Session *session) {
  Arena *arena = &session->arguments->arena;
  session->report.known_from = revision->name;
  hide_unversioned(arena, revision, session->analysis);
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
