#include "cli/io/spool.h"

static SpoolEntry *find(const Spool *spool, uint64_t name) {
  for (uint32_t i = 0; i < spool->entries.count; i++)
    if (spool->entries.items[i].name == name) return &spool->entries.items[i];
  return NULL;
}

void spool_write(Spool *spool, uint64_t name, Text record) {
  pthread_mutex_lock(&spool->lock);
  if (!spool->file) spool->file = tmpfile();
  FILE *file = spool->file;
  SpoolEntry entry = {.name = name, .length = record.length}, *older = find(spool, name);
  bool is_written = file && fseek(file, 0, SEEK_END) == 0 && fgetpos(file, &entry.start) == 0 &&
                    fwrite(record.bytes, 1, record.length, file) == record.length && fflush(file) == 0;
  if (is_written && older) *older = entry;
  if (is_written && !older) vec_push(&spool->arena, &spool->entries, entry);
  pthread_mutex_unlock(&spool->lock);
}

Text spool_read(Spool *spool, Arena *arena, uint64_t name) {
  Text record = {0};
  pthread_mutex_lock(&spool->lock);
  const SpoolEntry *entry = find(spool, name);
  if (entry && fsetpos(spool->file, &entry->start) == 0) {
    char *bytes = arena_reserve(arena, entry->length);
    if (fread(bytes, 1, entry->length, spool->file) == entry->length) record = (Text){bytes, entry->length};
  }
  pthread_mutex_unlock(&spool->lock);
  return record;
}

void spool_empty(Spool *spool) {
  if (spool->file) (void)fclose(spool->file);
  spool->file = NULL;
  arena_free(&spool->arena);
  memset(&spool->entries, 0, sizeof spool->entries);
}
