#include "cli/io/baseline_file.h"

#include <errno.h>

#include "cli/io/output.h"
#include "os/path.h"
#include "project/limits.h"

// Gives the reason why it cannot be read, or NULL.
static const char *load(Arena *arena, BaselineFile *file, bool may_be_empty) {
  file->path = disk_real_path(arena, file->name);
  if (!file->path) return disk_error_text(errno);
  file->baseline.folder = path_parent(arena, file->path);
  FileStatus status = disk_status(file->path);
  if (status.kind != FILE_REGULAR) return "it is not a regular file";
  if (status.size > MAX_FILE_SIZE)
    return arena_format(arena, "it is larger than %d MiB", MAX_FILE_SIZE >> 20);
  if (status.size == 0 && may_be_empty) return NULL;
  Text text;
  int error = disk_read(arena, file->path, (uint32_t)status.size, &text);
  return error ? disk_error_text(error) : baseline_parse(arena, text, &file->baseline);
}

bool baseline_file_read(Arena *arena, const char *name, BaselineFile *file) {
  *file = (BaselineFile){.name = name};
  const char *problem = load(arena, file, false);
  return !problem || complain("cannot read the baseline %s: %s", name, problem);
}

bool baseline_file_start(Arena *arena, const char *name, BaselineFile *file) {
  *file = (BaselineFile){.name = name};
  if (disk_status(name).kind != FILE_MISSING) {
    const char *problem = load(arena, file, true);
    return !problem || complain("will not write a baseline over %s: %s", name, problem);
  }
  const char *portable = disk_portable_path(arena, name), *slash = strrchr(portable, '/');
  const char *folder =
      disk_real_path(arena, slash ? arena_copy(arena, portable, (size_t)(slash + 1 - portable)) : ".");
  if (!folder) return complain("cannot write %s: %s", name, disk_error_text(errno));
  file->baseline.folder = folder;
  file->path = name;
  return true;
}

static bool save(BaselineFile *file, Arena *arena) {
  Output output;
  if (!output_open(arena, file->path, &output)) return false;
  baseline_print(&file->baseline, output.stream);
  return output_finish(&output);
}

// The folder in which callers may lie: the repository, or without one the baseline's folder or the working
// one.
static const char *project_folder(const BaselineFile *file, Session *session) {
  const char *root = session->report.root;
  bool is_repository = disk_status(path_join(&session->arguments->arena, root, ".git")).kind != FILE_MISSING;
  return !is_repository && path_within(file->baseline.folder, root) ? file->baseline.folder : root;
}

// Takes out what hides findings for this run alone: an unsaved buffer, and rules that are turned off. False
// if there is no such thing.
static bool restore_defaults(Arena *arena, Request *request) {
  Vec(RuleLevel) levels = {0};
  for (uint32_t i = 0; i < request->level_count; i++)
    if (request->levels[i].level != LEVEL_OFF) vec_push(arena, &levels, request->levels[i]);
  bool hides = request->overlay_count || levels.count < request->level_count;
  request->levels = levels.items;
  request->level_count = levels.count;
  request->overlay_count = 0;
  return hides;
}

// A finding may depend on callers outside the named paths, so the whole project is analysed, as it is on the
// disk, before an entry is dropped. NULL if there is no need.
static Analysis *analyse_with_callers(BaselineFile *file, Session *session) {
  Arena *arena = &session->arguments->arena;
  if (!baseline_seems_stale(arena, &file->baseline, session->analysis)) return NULL;
  const char *folder = project_folder(file, session);
  Request request = session->request;
  bool hides = restore_defaults(arena, &request);
  Strings paths = {0};
  vec_push(arena, &paths, folder);
  for (uint32_t i = 0; i < request.path_count; i++) {
    const char *real = disk_real_path(arena, request.paths[i]);
    if (real && path_within(real, folder) && !hides) return NULL;
    if (real) vec_push(arena, &paths, request.paths[i]);
  }
  request.paths = paths.items;
  request.path_count = paths.count;
  Analysis *wider = engine_analyse(&request);
  meter_clear(&session->meter);
  if (wider->error)
    remark("kept the entries that seem stale, since their callers cannot be analysed: %s", wider->error);
  return wider;
}

static bool names_only_folders(Session *session) {
  for (uint32_t i = 0; i < session->request.path_count; i++) {
    const char *real = disk_real_path(&session->arguments->arena, session->request.paths[i]);
    if (!real || disk_status(real).kind != FILE_FOLDER) return false;
  }
  return true;
}

static BaselineUse mark_known(BaselineFile *file, Session *session, const Analysis *wider) {
  BaselineUse use = baseline_apply(&session->arguments->arena, &file->baseline, session->analysis, wider);
  session->report.is_known = use.is_known;
  session->report.known_from = "the baseline";
  return use;
}

bool baseline_file_apply(BaselineFile *file, Session *session) {
  Arguments *arguments = session->arguments;
  Analysis *wider = arguments->prunes_baseline ? analyse_with_callers(file, session) : NULL;
  BaselineUse use = mark_known(file, session, wider);
  analysis_free(wider);
  if (!arguments->prunes_baseline) {
    if (use.stale_count && !arguments->is_quiet && names_only_folders(session)) {
      remark("%s has %s; `--prune-baseline` tidies it", file->name,
             counted(&arguments->arena, use.stale_count, "stale finding"));
    }
    return true;
  }
  uint32_t removed = file->baseline.entries.count - use.remaining.count;
  file->baseline.entries = use.remaining;
  if ((removed || use.has_moves) && !save(file, &arguments->arena)) return false;
  if (!arguments->is_quiet)
    remark("removed %s from %s", counted(&arguments->arena, removed, "stale finding"), file->name);
  return true;
}

bool baseline_file_record(BaselineFile *file, Session *session) {
  Arguments *arguments = session->arguments;
  Analysis *wider = analyse_with_callers(file, session);
  baseline_update(&arguments->arena, &file->baseline, session->analysis, wider);
  analysis_free(wider);
  if (!save(file, &arguments->arena)) return false;
  mark_known(file, session, NULL);
  if (!arguments->is_quiet) {
    remark("recorded %s in %s, notes included",
           counted(&arguments->arena, session->analysis->findings.count, "finding"), file->name);
  }
  return true;
}
