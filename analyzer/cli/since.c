#include "cli/since.h"

#include "os/path.h"
#include "project/files/source.h"

enum { MOST_NAMED_SETTINGS = 3 };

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

static Analysis *analyse_again(Session *session, const Request *request) {
  Analysis *analysis = engine_analyse(request);
  meter_clear(&session->meter);
  return analysis;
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
  return analyse_again(session, &request);
}

static IdVec without_tied(Arena *arena, const Analysis *analysis, IdVec ids) {
  IdVec untied = {0};
  for (uint32_t i = 0; i < ids.count; i++) {
    const Finding *finding = &analysis->findings.items[ids.items[i]];
    if (!finding->related.count || vec_last(&finding->related)->kind != RELATED_CHANGE)
      vec_push(arena, &untied, ids.items[i]);
  }
  return untied;
}

static bool is_setting(const char *path) {
  return strcmp(path_extension(path), ".json") == 0 || path_base(path)[0] == '.' ||
         language_of(path) == LANGUAGE_README;
}

// Ties those that today's code does not have under the old settings. `twin` is a copy of today's analysis.
static void tie_to_settings(const Revision *revision, Session *session, Analysis *twin, IdVec untied) {
  Arena *arena = &session->arguments->arena;
  Vec(Overlay) overlays = {0};
  Buffer names = {.arena = &session->analysis->arena};
  for (uint32_t i = 0; i < revision->overlays.count; i++) {
    Overlay overlay = revision->overlays.items[i];
    if (!is_setting(overlay.path)) continue;
    if (overlays.count < MOST_NAMED_SETTINGS)
      buffer_format(&names, "%s`%s`", overlays.count ? " or " : "",
                    path_relative(arena, revision->root, overlay.path));
    vec_push(arena, &overlays, overlay);
  }
  if (!overlays.count || !untied.count) return;
  if (overlays.count > MOST_NAMED_SETTINGS) buffer_add_string(&names, " or another setting");
  Request request = session->request;
  for (uint32_t i = 0; i < request.overlay_count; i++) vec_push(arena, &overlays, request.overlays[i]);
  request.overlays = overlays.items;
  request.overlay_count = overlays.count;
  request.is_old_revision = true;
  Analysis *before = analyse_again(session, &request);
  const bool *is_known =
      before->error ? NULL : change_compare(arena, before, twin, revision->root, &(Renames){0});
  const char *message = arena_format(names.arena, "the change to %s brings this", buffer_string(&names));
  for (uint32_t i = 0; i < untied.count; i++) {
    Finding *finding = &session->analysis->findings.items[untied.items[i]];
    if (!is_known || !is_known[untied.items[i]]) tie_add(session->analysis, finding, finding->place, message);
  }
  analysis_free(before);
}

// Paths are costly to record, so the code is analysed once more for the findings that need them. Gives those
// that still have no tie.
static IdVec trace_ties(const Revision *revision, Session *session, const FileChange *changes, IdVec untied) {
  Arena *arena = &session->arguments->arena;
  Analysis *analysis = session->analysis;
  Request request = session->request;
  request.cache = NULL;
  request.keeps_facts = request.traces_paths = true;
  Analysis *twin = analyse_again(session, &request);
  bool is_twin = !twin->error && twin->files.count == analysis->files.count &&
                 twin->findings.count == analysis->findings.count;
  for (uint32_t i = 0; is_twin && i < untied.count; i++) {
    Finding *finding = &analysis->findings.items[untied.items[i]];
    uint32_t group = twin->files.items[finding->place.file].group;
    if (group != NONE) tie_by_paths(analysis, changes, finding, twin->facts.items[group]);
  }
  if (is_twin) tie_to_settings(revision, session, twin, without_tied(arena, analysis, untied));
  analysis_free(twin);
  // If files changed in the meantime, the findings stand.
  return is_twin ? without_tied(arena, analysis, untied) : (IdVec){0};
}

// A new warning that no change explains comes from sampling, and becomes a note.
static void tie_findings(const Revision *revision, Session *session, const Analysis *old) {
  Arena *arena = &session->arguments->arena;
  Analysis *analysis = session->analysis;
  const FileChange *changes = change_by_file(arena, old, analysis, revision->root, &revision->renames);
  IdVec untied = {0};
  for (uint32_t i = 0; i < analysis->findings.count; i++) {
    Finding *finding = &analysis->findings.items[i];
    if (!session->report.is_known[i] && finding->level > LEVEL_NOTE &&
        !tie_by_places(analysis, changes, finding))
      vec_push(arena, &untied, i);
  }
  if (untied.count) untied = trace_ties(revision, session, changes, untied);
  for (uint32_t i = 0; i < untied.count; i++) {
    Finding *finding = &analysis->findings.items[untied.items[i]];
    finding->level = LEVEL_NOTE;
    finding->message = arena_format(&analysis->arena, "%s (no changed line leads here)", finding->message);
  }
  session->report.untied = untied.count;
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
    tie_findings(revision, session, old);
  }
  if (!is_unchanged) analysis_free(old);
}
