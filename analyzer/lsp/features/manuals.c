// The rules' pages are compiled into the program, and a link needs a file.
#include <stdio.h>

#include "lsp/protocol/uri.h"
#include "lsp/server.h"
#include "os/disk.h"
#include "os/write.h"
#include "rules/rule.h"

static bool keep_page(Arena *arena, const char *path, const char *page) {
  Text kept;
  if (disk_read(arena, path, (uint32_t)strlen(page) + 1, &kept) == 0 && text_is(kept, page)) return true;
  FILE *file = fopen(path, "wb");
  if (!file) return false;
  bool is_written = fputs(page, file) >= 0;
  return fclose(file) == 0 && is_written;
}

const char *manuals_install(Arena *arena) {
  const char *cache = folder_for_caches(arena);
  if (!cache) return NULL;
  const char *folder = arena_format(arena, "%s/shapelint/" SHAPELINT_VERSION "/rules", cache);
  folder_make_all(arena, folder, FOLDER_PRIVATE);
  for (uint32_t i = 0; i < rule_count(); i++) {
    const char *id = rule_at(i)->id, *page = rule_manual(id);
    if (page && !keep_page(arena, arena_format(arena, "%s/%s.md", folder, id), page)) return NULL;
  }
  return uri_of_path(arena, folder);
}
