// The results of all groups share one file, which every run reads. The facts of a group are far larger, and
// seldom needed, so they have files of their own.
#include "cli/io/cache_file.h"

#include <errno.h>
#include <inttypes.h>

#include "cli/io/console.h"
#include "cli/io/output.h"
#include "os/write.h"

// A group that is renamed or removed leaves its files behind.
enum { MAX_FACTS_BYTES = 256 << 20 };

static const char RESULTS[] = "shapelint.cache", FACTS[] = "shapelint.facts.";

typedef struct {
  const char *path;
  FileStatus status;
} FactsFile;

static const char *file_in(Arena *arena, const char *folder, const char *name) {
  return arena_format(arena, "%s/%s", folder, name);
}

static Text read_file(Arena *arena, const char *path) {
  FileStatus status = disk_status(path);
  Text text;
  bool is_read = status.kind == FILE_REGULAR && status.size <= MAX_EXPORT_BYTES &&
                 disk_read(arena, path, (uint32_t)status.size, &text) == 0;
  return is_read ? text : (Text){0};
}

// Readers, and other writers, see the old file or the new one whole.
static bool replace(Arena *arena, const char *path, Text text) {
  FileKind kind = disk_status(path).kind;
  // A link would be written through, and may lead to any file.
  if (kind != FILE_MISSING && kind != FILE_REGULAR)
    return complain("cannot write %s: not a regular file", path);
  Output output;
  if (!output_open(arena, path, &output)) return false;
  fwrite(text.bytes, 1, text.length, output.stream);
  return output_finish(&output);
}

static bool prepare_folder(Arena *arena, const char *folder) {
  if (disk_status(folder).kind != FILE_MISSING) return true;
  int error = folder_make_all(arena, disk_portable_path(arena, folder), FOLDER_SHARED);
  if (error && error != EEXIST)
    return complain("cannot make the folder %s: %s", folder, disk_error_text(error));
  replace(arena, file_in(arena, folder, ".gitignore"), text_of("*\n"));
  return true;
}

static int newest_first(const void *left, const void *right) {
  const FactsFile *a = left, *b = right;
  int order = COMPARE(b->status.written_at, a->status.written_at);
  return order != 0 ? order : strcmp(a->path, b->path);
}

static void remove_oldest_facts(Arena *arena, const char *folder) {
  Strings names = {0};
  Vec(FactsFile) files = {0};
  disk_list(arena, folder, &names);
  for (uint32_t i = 0; i < names.count; i++) {
    const char *path = file_in(arena, folder, names.items[i]);
    if (starts_with(names.items[i], FACTS)) vec_push(arena, &files, (FactsFile){path, disk_status(path)});
  }
  vec_sort(&files, newest_first);
  uint64_t size = 0;
  for (uint32_t i = 0; i < files.count; i++) {
    size += files.items[i].status.size;
    if (size > MAX_FACTS_BYTES && files.items[i].status.kind == FILE_REGULAR) remove(files.items[i].path);
  }
}

static const char *facts_path(Arena *arena, const char *folder, uint64_t name) {
  return arena_format(arena, "%s/%s%016" PRIx64, folder, FACTS, name);
}

static Text read_facts(void *context, Arena *arena, uint64_t name) {
  CacheFolder *folder = context;
  Text record = spool_read(&folder->spool, arena, name);
  return record.bytes ? record : read_file(arena, facts_path(arena, folder->path, name));
}

static void write_facts(void *context, uint64_t name, Text record) {
  if (record.length <= MAX_FACTS_BYTES) spool_write(&((CacheFolder *)context)->spool, name, record);
}

static void save_facts(CacheFolder *folder) {
  for (uint32_t i = 0; i < folder->spool.entries.count; i++) {
    Arena scratch = {0};
    uint64_t name = folder->spool.entries.items[i].name;
    Text record = spool_read(&folder->spool, &scratch, name);
    if (record.bytes) replace(&scratch, facts_path(&scratch, folder->path, name), record);
    arena_free(&scratch);
  }
}

void cache_file_open(CacheFolder *folder, const char *path, EngineCache *cache) {
  *folder = (CacheFolder){.path = path, .cache = cache, .spool.lock = PTHREAD_MUTEX_INITIALIZER};
  Arena scratch = {0};
  engine_cache_import(cache, read_file(&scratch, file_in(&scratch, path, RESULTS)));
  engine_cache_set_keeper(cache, (RecordKeeper){folder, write_facts, read_facts});
  arena_free(&scratch);
}

void cache_file_save(CacheFolder *folder) {
  Arena scratch = {0};
  Text exported = engine_cache_export(folder->cache, &scratch);
  if (exported.bytes && prepare_folder(&scratch, folder->path) &&
      replace(&scratch, file_in(&scratch, folder->path, RESULTS), exported)) {
    save_facts(folder);
    remove_oldest_facts(&scratch, folder->path);
  }
  if (exported.bytes) spool_empty(&folder->spool);
  arena_free(&scratch);
}

void cache_file_close(CacheFolder *folder) { spool_empty(&folder->spool); }
