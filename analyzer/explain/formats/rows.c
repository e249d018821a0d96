#include "explain/formats/rows.h"

#include "os/path.h"
#include "report/escape.h"
#include "report/report.h"

// In terminal cells.
enum { GAP = 2, MAX_COLUMN_WIDTH = 44, STORAGE_WIDTH = 19, TRAITS_WIDTH = 13 };

static void add_piece(Arena *arena, Rows *rows, uint32_t column, Style style, const char *text) {
  vec_push(arena, vec_last(rows), (Piece){column, style, text});
}

static void add_row(Arena *arena, Rows *rows, Style style, const char *text) {
  vec_push(arena, rows, (Row){0});
  if (*text) add_piece(arena, rows, 0, style, text);
}

static uint32_t width_of(const char *text) { return printable_width(text_of(text)); }

// A few long entries overrun their column, and do not push all the others away.
static void widen(uint32_t *column, uint32_t width) {
  if (width > *column && width <= MAX_COLUMN_WIDTH) *column = width;
}

const char *brief_place_text(Arena *arena, const Analysis *analysis, Place place) {
  return arena_format(arena, "%s:%u", path_base(analysis->files.items[place.file].real_path),
                      place_start(analysis, place).line);
}

// The lines to the left of a node: on its own row, and on the rows below it.
typedef struct {
  const char *own, *below;
} Rails;

// Only a fork indents, so that a long chain of stores stays narrow.
static Rails rails_of(Arena *arena, const Explanation *explanation, const Rails *rails, uint32_t id) {
  const TreeNode *node = &explanation->nodes.items[id];
  if (node->parent == NONE) return (Rails){"", ""};
  const TreeNode *parent = &explanation->nodes.items[node->parent];
  const char *outer = rails[node->parent].below;
  if (!node->parts && parent->parent != NONE) return (Rails){outer, outer};
  bool is_last = *vec_last(&parent->children) == id;
  return (Rails){arena_format(arena, "%s%s ", outer, is_last ? "└─" : "├─"),
                 arena_format(arena, "%s%s  ", outer, is_last ? " " : "│")};
}

typedef struct {
  Arena *arena;
  const Analysis *analysis;
  const Explanation *explanation;
  bool is_brief;
  Rails *rails;
  uint32_t label_width, place_width;
  Rows rows;
} Grid;

static const char *badge_of(const Grid *grid, const TreeNode *node) {
  if (node->layout == NONE) return "";
  return arena_format(grid->arena, "[%s]", grid->explanation->layouts.items[node->layout].name);
}

static const char *where(const Grid *grid, Place place) {
  return (grid->is_brief ? brief_place_text : place_text)(grid->arena, grid->analysis, place);
}

static void measure(Grid *grid) {
  for (uint32_t i = 0; i < grid->explanation->nodes.count; i++) {
    const TreeNode *node = &grid->explanation->nodes.items[i];
    grid->rails[i] = rails_of(grid->arena, grid->explanation, grid->rails, i);
    widen(&grid->label_width, width_of(grid->rails[i].own) + width_of(node->label) +
                                  (node->layout == NONE ? 0 : 1 + width_of(badge_of(grid, node))));
    for (uint32_t j = 0; j < node->origins.count; j++)
      widen(&grid->place_width, width_of(where(grid, node->origins.items[j].place)));
  }
}

static void add_node_rows(Grid *grid, uint32_t id) {
  Arena *arena = grid->arena;
  Rows *rows = &grid->rows;
  const TreeNode *node = &grid->explanation->nodes.items[id];
  const Rails *rails = &grid->rails[id];
  bool forks =
      node->children.count && (node->parent == NONE || node->children.count + (node->layout != NONE) > 1);
  const char *below = arena_format(arena, "%s%s", rails->below, forks ? "│" : "");
  uint32_t place_column = grid->label_width + GAP, code_column = place_column + grid->place_width + GAP;
  add_row(arena, rows, STYLE_FRAME, rails->own);
  add_piece(arena, rows, width_of(rails->own), node->parts ? STYLE_WARNING : STYLE_PLAIN, node->label);
  if (node->layout != NONE) add_piece(arena, rows, 0, STYLE_NOTE, badge_of(grid, node));
  for (uint32_t i = 0; i < node->origins.count; i++) {
    const Origin *origin = &node->origins.items[i];
    if (i > 0) add_row(arena, rows, STYLE_FRAME, below);
    add_piece(arena, rows, place_column, STYLE_DIM, where(grid, origin->place));
    add_piece(arena, rows, code_column, STYLE_PLAIN, origin->code);
    for (uint32_t j = 0; j < origin->conditions.count; j++) {
      add_row(arena, rows, STYLE_FRAME, below);
      add_piece(arena, rows, code_column + GAP, STYLE_BOLD, origin->conditions.items[j].text);
    }
  }
  if (node->origin_count == node->origins.count) return;
  add_row(arena, rows, STYLE_FRAME, below);
  add_piece(
      arena, rows, place_column, STYLE_DIM,
      arena_format(arena, "and %s", counted(arena, node->origin_count - node->origins.count, "more place")));
}

Rows tree_rows(Arena *arena, const Analysis *analysis, const Explanation *explanation, bool is_brief) {
  Grid grid = {.arena = arena, .analysis = analysis, .explanation = explanation, .is_brief = is_brief};
  grid.rails = ARENA_ARRAY(arena, Rails, explanation->nodes.count);
  measure(&grid);
  for (uint32_t i = 0; i < explanation->nodes.count; i++) add_node_rows(&grid, i);
  return grid.rows;
}

const char *field_storage(Arena *arena, const Field *field) {
  if (field->property.is_accessor) return "accessor";
  return arena_format(arena, "%s %u", field->property.is_inobject ? "in-object" : "out-of-object",
                      field->slot);
}

const char *field_traits(Arena *arena, const Field *field) {
  const MapProperty *property = &field->property;
  if (property->is_accessor) return "";
  const char *representation = property->representation == REPRESENTATION_NONE
                                   ? "unknown"
                                   : representation_name(property->representation);
  return arena_format(arena, "%s%s%s", representation,
                      property->attributes & ATTRIBUTE_READ_ONLY ? ", read-only" : "",
                      property->attributes & ATTRIBUTE_DONT_ENUM ? ", not enumerable" : "");
}

static bool is_hot_outside(const Field *field) {
  return field->is_hot && !field->property.is_inobject && !field->property.is_accessor;
}

bool field_is_shown(const Layout *layout, uint32_t index, uint32_t shown, uint32_t most) {
  const Field *field = &layout->fields.items[index];
  if (layout->fields.count <= most || field->is_accessed) return true;
  return shown < most && (field->differs || is_hot_outside(field));
}

static void add_field_row(Arena *arena, Rows *rows, const Field *field, uint32_t name_width) {
  uint32_t column = 2 * GAP + name_width + GAP;
  add_row(arena, rows, STYLE_PLAIN, "");
  add_piece(arena, rows, 2 * GAP, field->differs ? STYLE_WARNING : STYLE_PLAIN, field->name);
  add_piece(arena, rows, column, STYLE_PLAIN, field_storage(arena, field));
  add_piece(arena, rows, column + STORAGE_WIDTH, STYLE_PLAIN, field_traits(arena, field));
  column += STORAGE_WIDTH + TRAITS_WIDTH;
  if (field->is_accessed) add_piece(arena, rows, column, STYLE_BOLD, "<- this access");
  if (is_hot_outside(field)) add_piece(arena, rows, column, STYLE_WARNING, "(hot)");
}

static void add_layout_rows(Arena *arena, Rows *rows, const Layout *layout, uint32_t name_width,
                            uint32_t most_fields) {
  add_row(arena, rows, STYLE_NOTE, arena_format(arena, "[%s]", layout->name));
  add_piece(arena, rows, 0, STYLE_BOLD, arena_format(arena, "%s:", layout->root));
  add_piece(arena, rows, 0, STYLE_PLAIN, layout->summary);
  uint32_t shown = 0;
  for (uint32_t i = 0; i < layout->fields.count; i++) {
    if (!field_is_shown(layout, i, shown, most_fields)) continue;
    add_field_row(arena, rows, &layout->fields.items[i], name_width);
    shown++;
  }
  if (shown == layout->fields.count) return;
  add_row(arena, rows, STYLE_PLAIN, "");
  add_piece(arena, rows, 2 * GAP, STYLE_DIM,
            arena_format(arena, "and %s", counted(arena, layout->fields.count - shown, "more field")));
}

Rows layout_rows(Arena *arena, const Explanation *explanation, uint32_t most_fields) {
  uint32_t name_width = 0;
  for (uint32_t i = 0; i < explanation->layouts.count; i++) {
    const Layout *layout = &explanation->layouts.items[i];
    for (uint32_t j = 0; j < layout->fields.count; j++)
      widen(&name_width, width_of(layout->fields.items[j].name));
  }
  Rows rows = {0};
  for (uint32_t i = 0; i < explanation->layouts.count; i++)
    add_layout_rows(arena, &rows, &explanation->layouts.items[i], name_width, most_fields);
  return rows;
}
