#include "cli/baseline_file.h"

#include <errno.h>

#include "cli/output.h"
#include "project/limits.h"
#include "project/path.h"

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

static BaselineUse mark_known(BaselineFile *file, Session *session) {
  BaselineUse use = baseline_apply(&session->arguments->arena, &file->baseline, session->analysis);
  session->report.is_known = use.is_known;
  session->report.known_from = "the baseline";
  return use;
}

bool baseline_file_apply(BaselineFile *file, Session *session) {
  Arguments *arguments = session->arguments;
  BaselineUse use = mark_known(file, session);
  if (!arguments->prunes_baseline) {
    if (use.stale_count && !arguments->is_quiet) {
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
  baseline_update(&arguments->arena, &file->baseline, session->analysis);
  if (!save(file, &arguments->arena)) return false;
  mark_known(file, session);
  if (!arguments->is_quiet) {
    remark("recorded %s in %s, notes included",
           counted(&arguments->arena, session->analysis->findings.count, "finding"), file->name);
  }
  return true;
}
