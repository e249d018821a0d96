// An explanation for a terminal, a tooltip, a browser or a program. Users' text stays text in each.
#pragma once
#include <cjson/cJSON.h>

#include "explain/explanation.h"
#include "report/terminal/page.h"

// Without the empty one after a final line end.
static inline uint32_t line_count(const SourceFile *file) {
  return file->lines.starts.count - (*vec_last(&file->lines.starts) == file->text.length);
}

void explanation_write(Page *page, const Analysis *analysis, const Explanation *explanation);

// Short enough for a hover: the headline, the tree and layouts in a fenced block, and the remarks.
const char *explanation_markdown(Arena *arena, const Analysis *analysis, const Explanation *explanation);

// Where a place in a page leads. `href` gives a URL, which is escaped afterwards; or NULL for no link.
typedef struct {
  const char *(*href)(void *context, Arena *arena, Place place);
  void *context;
} Links;

// A whole document, with the tree as a picture. It has one inline style sheet and no script, and loads
// nothing. In a VS Code webview it takes the editor's colours. `links` may be zeroed.
const char *explanations_page(Arena *arena, const Analysis *analysis, Explanations explanations, Links links);

cJSON *explanation_json(const Analysis *analysis, const Explanation *explanation);
