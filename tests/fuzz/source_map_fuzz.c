// A source map, and a script that may name one.
#include "fuzz.h"
#include "observe/sourcemap/comment.h"
#include "observe/sourcemap/source_map.h"
#include "observe/sourcemap/url.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Text text = {arena_copy(&arena, data, size), (uint32_t)size};
  const char *url = url_of_source_map(&arena, text);
  if (url) url_any_path(&arena, url);
  if (url) url_data(&arena, url, &text);
  SourceMap map;
  source_map_parse(&arena, text, &map);
  for (uint32_t i = 0; i < map.mappings.count; i++) {
    const Mapping *found = source_map_find(&map, map.mappings.items[i].generated);
    if (!found || (found->source != NONE && found->source >= map.sources.count)) abort();
  }
  arena_free(&arena);
  return 0;
}
