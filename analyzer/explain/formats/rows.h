// The tree and the layouts as rows of monospaced text, which a terminal and a tooltip share.
#pragma once
#include "explain/explanation.h"
#include "report/terminal/page.h"

typedef struct {
  uint32_t column; // It starts here, or one space after the piece before it if that is longer.
  Style style;
  const char *text;
} Piece;

typedef Vec(Piece) Row;
typedef Vec(Row) Rows;

// With `is_brief`, a place lacks its folders.
Rows tree_rows(Arena *arena, const Analysis *analysis, const Explanation *explanation, bool is_brief);
// A layout with more than `most_fields` keeps only those that matter.
Rows layout_rows(Arena *arena, const Explanation *explanation, uint32_t most_fields);

// "a.js:3"
const char *brief_place_text(Arena *arena, const Analysis *analysis, Place place);
// "in-object 2", "out-of-object 0", "accessor"
const char *field_storage(Arena *arena, const Field *field);
// "Smi", "double, read-only"
const char *field_traits(Arena *arena, const Field *field);
// Whether to list a field, when `shown` have been and `most` may be.
bool field_is_shown(const Layout *layout, uint32_t index, uint32_t shown, uint32_t most);
