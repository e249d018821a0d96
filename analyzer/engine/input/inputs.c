// What a run looked at on the disk, so that a caller can tell when another run is due.
#include "engine/run.h"

struct Input {
  const char *path;
  const char *target; // Where it led, if it is a link that led somewhere.
  FileStatus status;
  bool was_read; // Or listed. Else only its kind bore on the run.
};

static void digest_results(Run *run) {
  Analysis *analysis = run->analysis;
  Digest *digest = &analysis->digest;
  digest_add_string(digest, analysis->error);
  for (uint32_t i = 0; i < run->groups.count; i++) digest_add_digest(digest, run->groups.items[i].key);
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    digest_add_string(digest, analysis->skipped.items[i].path);
    digest_add_string(digest, analysis->skipped.items[i].reason);
  }
  for (uint32_t i = 0; i < analysis->targets.count; i++) {
    digest_add_string(digest, analysis->targets.items[i].source);
    digest_add_number(digest, analysis->targets.items[i].unmodelled_major);
  }
  for (uint32_t i = 0; i < analysis->unresolved.count; i++) {
    digest_add_string(digest, analysis->unresolved.items[i].specifier);
    digest_add_number(digest, analysis->unresolved.items[i].needs_install);
  }
}

void list_inputs(Run *run) {
  digest_results(run);
  Analysis *analysis = run->analysis;
  Arena *arena = &analysis->arena;
  analysis->inputs = ARENA_ARRAY(arena, Input, run->project.files.count);
  for (uint32_t i = 0; i < run->project.files.count; i++) {
    const File *file = run->project.files.items[i];
    // A path below a link is covered by watching the link and the real file.
    if ((file->parent && file->parent->real != file->parent) || file->overlay.bytes || file->is_hidden)
      continue;
    analysis->inputs[analysis->input_count++] =
        (Input){.path = arena_string(arena, file->path),
                .target = file->real == file ? NULL : arena_string(arena, file->real->path),
                .status = file->status,
                .was_read = file->was_read};
  }
}

static bool has_changed(Arena *scratch, const Input *input) {
  FileStatus now = disk_status(input->path);
  if (now.kind == FILE_LINK) {
    const char *target = disk_real_path(scratch, input->path);
    if (target && input->target) return strcmp(target, input->target) != 0;
    return target || input->target || input->status.kind != FILE_MISSING;
  }
  if (input->target || now.kind != input->status.kind) return true;
  return input->was_read && (now.version != input->status.version || now.size != input->status.size);
}

static bool has_any_changed(const Analysis *analysis, bool of_texts) {
  Arena scratch = {0};
  bool is_changed = false;
  for (uint32_t i = 0; i < analysis->input_count && !is_changed; i++) {
    const Input *input = &analysis->inputs[i];
    if (!of_texts || (input->was_read && input->status.kind == FILE_REGULAR))
      is_changed = has_changed(&scratch, input);
  }
  arena_free(&scratch);
  return is_changed;
}

bool analysis_is_outdated(const Analysis *analysis) { return has_any_changed(analysis, false); }

bool analysis_is_edited(const Analysis *analysis) { return has_any_changed(analysis, true); }
