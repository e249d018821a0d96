#include "cli/io/cache_file.h"

#include <errno.h>

#include "cli/io/console.h"
#include "cli/io/output.h"
#include "os/write.h"

static const char *file_in(Arena *arena, const char *folder) {
  return arena_format(arena, "%s/shapelint.cache", folder);
}

void cache_file_load(const char *folder, EngineCache *cache) {
  Arena scratch = {0};
  const char *path = file_in(&scratch, folder);
  FileStatus status = disk_status(path);
  Text text;
  if (status.kind == FILE_REGULAR && status.size <= MAX_EXPORT_BYTES &&
      disk_read(&scratch, path, (uint32_t)status.size, &text) == 0) {
    engine_cache_import(cache, text);
  }
  arena_free(&scratch);
}

// Readers, and other writers, see the old file or the new one whole.
static void replace(Arena *arena, const char *path, Text text) {
  Output output;
  if (!output_open(arena, path, &output)) return;
  fwrite(text.bytes, 1, text.length, output.stream);
  output_finish(&output);
}

static bool prepare_folder(Arena *arena, const char *folder) {
  if (disk_status(folder).kind != FILE_MISSING) return true;
  int error = folder_make_all(arena, disk_portable_path(arena, folder), FOLDER_SHARED);
  if (error && error != EEXIST)
    return complain("cannot make the folder %s: %s", folder, disk_error_text(error));
  replace(arena, arena_format(arena, "%s/.gitignore", folder), text_of("*\n"));
  return true;
}

void cache_file_save(const char *folder, EngineCache *cache) {
  Arena scratch = {0};
  Text exported = engine_cache_export(cache, &scratch);
  if (exported.bytes && prepare_folder(&scratch, folder)) {
    const char *path = file_in(&scratch, folder);
    FileKind kind = disk_status(path).kind;
    // A link would be written through, and may lead to any file.
    if (kind == FILE_MISSING || kind == FILE_REGULAR) {
      replace(&scratch, path, exported);
    } else {
      complain("cannot write %s: not a regular file", path);
    }
  }
  arena_free(&scratch);
}
