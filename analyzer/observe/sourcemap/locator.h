// From a position in a script that V8 ran to the file that a person wrote.
#pragma once
#include "base/names.h"
#include "observe/sourcemap/source_map.h"

typedef struct Script Script;
struct Script {
  const char *path;           // Absolute, with links resolved.
  Text text;                  // Empty if it cannot be read.
  SourceMap map;              // Empty if it has none.
  bool is_compiled_in_memory; // What ran is not the text of the file, so only `map` leads anywhere.
  Text run_text;              // What ran, if a log has said.

  // Once asked for, by index in map.sources.
  Script **sources;
  bool *was_sought;
  const char *map_folder;
  LineIndex lines, editor_lines; // Once asked for.
};

// Start one with an arena and the roots.
typedef struct {
  Arena *arena;
  Strings roots;    // The project's folders, in which a path from another machine is looked for by its end.
  Names bases;      // The roots and the folders above them, each once.
  Strings problems; // The source maps that could not be used, each with the cause.
  bool is_foreign;  // The logs may come from another machine, or from a browser.
  Names paths;
  Vec(Script *) scripts; // By id in `paths`.
} Locator;

// Adds a folder, or the folder of a file, as a root.
void locator_add_root(Locator *locator, const char *path);

// The file of a URL that may come from another machine; NULL if there is none here.
Script *locator_find(Locator *locator, const char *url);
// The same for a script that ran with this text, which a loader or a server may have compiled.
Script *locator_find_run(Locator *locator, const char *url, Text text);

typedef struct {
  Script *script; // NULL for nowhere.
  Position position;
} Located;

// Positions here count lines as V8 and source maps do. These are the script's lines by that count.
const LineIndex *locator_lines(Locator *locator, Script *script);
// The same position as an editor counts, and as the analysis does.
Position locator_editor_position(Locator *locator, Located at);

// One step back through a source map. Compiled code may have been compiled again, so ask until it ends.
Located locator_origin(Locator *locator, Located generated);
enum { MAX_MAP_CHAIN = 4 };

// Reads a whole file, which may be a pipe. NULL, or why it cannot.
const char *read_large_file(Arena *arena, const char *path, Text *text);
