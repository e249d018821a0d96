// The benchmark's floor: parses each file with Tree-sitter as its makers ship it, and walks the tree once.
#include <stdio.h>
#include <tree_sitter/api.h>

#include "base/text.h"
#include "os/disk.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);

static uint64_t count_nodes(const TSTree *tree) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
  uint64_t count = 1;
  for (bool has_more = true; has_more; count += has_more) {
    if (ts_tree_cursor_goto_first_child(&cursor)) continue;
    while (has_more && !ts_tree_cursor_goto_next_sibling(&cursor))
      has_more = ts_tree_cursor_goto_parent(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return count;
}

int main(int count, char **paths) {
  TSParser *parser = ts_parser_new();
  Arena arena = {0};
  unsigned long long nodes = 0;
  int parsed = 0;
  for (Text text; parsed + 1 < count; parsed++) {
    const char *path = paths[parsed + 1];
    if (disk_read(&arena, path, (uint32_t)disk_status(path).size, &text) != 0) break;
    ts_parser_set_language(parser,
                           ends_with(path, ".ts") ? tree_sitter_typescript() : tree_sitter_javascript());
    TSTree *tree = ts_parser_parse_string(parser, NULL, text.bytes, text.length);
    nodes += count_nodes(tree);
    ts_tree_delete(tree);
    arena_reset(&arena);
  }
  printf("%d files, %llu nodes\n", parsed, nodes);
  arena_free(&arena);
  ts_parser_delete(parser);
  return 0;
}
