// The tree as a picture: a box for each node, under its parent.
#include "explain/formats/rows.h"
#include "explain/html/html.h"
#include "report/escape.h"

// In pixels. The style sheet sets a monospaced font of 12, whose cells are at most this wide.
static const double CELL = 7.3;
static const double MIN_SCALE = 0.75; // A tree that is still too wide scrolls.
enum { LINE = 16, PADDING = 8, COLUMN_GAP = 14, ROW_GAP = 22, BADGE = 22, MARGIN = 4 };
// Widths are in cells. Boxes are narrower in a tree with many leaves, so that it fits the page.
enum { MAX_BOX_WIDTH = 40, MAX_NARROW_BOX_WIDTH = 28, MANY_LEAVES = 4, MAX_WRAPPED_LINES = 3 };

typedef struct {
  const char *style;
  const char *text;
  Place link;
} Caption;

typedef struct {
  Vec(Caption) captions;
  uint32_t x, y, width, height;
  uint32_t left, breadth; // Of the room that it shares with the nodes below it.
  uint32_t children_breadth;
  uint32_t next_left; // Where its next child's room starts.
} Box;

typedef struct {
  Html *html;
  const Explanation *explanation;
  uint32_t cells; // The most in one line of a box.
  Box *boxes;
  uint32_t width, height;
} Picture;

// Where a line from `start` ends: after a space if it can.
static uint32_t line_end(Text text, uint32_t start, uint32_t cells) {
  uint32_t end = start, after_space = start;
  for (uint32_t width = 0, next = start; next < text.length; end = next) {
    width += glyph_next(text, &next).width;
    if (width > cells) return after_space > start + cells / 2 ? after_space : end;
    if (text.bytes[next - 1] == ' ') after_space = next;
  }
  return end;
}

static void add_caption(const Picture *picture, Box *box, const char *style, const char *raw, Place link) {
  Arena *arena = picture->html->arena;
  Text text = text_of(raw);
  for (uint32_t start = 0, lines = 1, end; start < text.length && lines <= MAX_WRAPPED_LINES;
       start = end, lines++) {
    end = line_end(text, start, picture->cells);
    bool is_cut = lines == MAX_WRAPPED_LINES && end < text.length;
    const char *line = arena_format(arena, "%.*s%s", (int)(end - start), raw + start, is_cut ? "…" : "");
    vec_push(arena, &box->captions, (Caption){style, line, link});
    // It is even, so that the middles of boxes line up.
    uint32_t width = 2 * ((uint32_t)(printable_width(text_of(line)) * CELL / 2) + 1 + PADDING);
    if (width > box->width) box->width = width;
  }
}

static const char *without_backticks(Arena *arena, const char *text) {
  const char *first = strchr(text, '`'), *last = strrchr(text, '`');
  if (first == last) return text;
  return arena_format(arena, "%.*s%.*s%s", (int)(first - text), text, (int)(last - first - 1), first + 1,
                      last + 1);
}

static void fill_box(const Picture *picture, Box *box, const TreeNode *node) {
  Html *html = picture->html;
  add_caption(picture, box, "label", node->label, NOWHERE);
  if (node->layout != NONE) box->width += BADGE + PADDING;
  for (uint32_t i = 0; i < node->origins.count; i++) {
    const Origin *origin = &node->origins.items[i];
    add_caption(picture, box, "code", origin->code, NOWHERE);
    for (uint32_t j = 0; j < origin->conditions.count; j++)
      add_caption(picture, box, "condition", without_backticks(html->arena, origin->conditions.items[j].text),
                  NOWHERE);
    add_caption(picture, box, "where", brief_place_text(html->arena, html->analysis, origin->place),
                origin->place);
  }
  if (node->origin_count > node->origins.count) {
    const char *more = counted(html->arena, node->origin_count - node->origins.count, "more place");
    add_caption(picture, box, "where", arena_format(html->arena, "and %s", more), NOWHERE);
  }
  box->height = box->captions.count * LINE + 2 * PADDING;
}

static void measure(Picture *picture) {
  const TreeNode *nodes = picture->explanation->nodes.items;
  for (uint32_t i = picture->explanation->nodes.count; i-- > 0;) {
    Box *box = &picture->boxes[i];
    fill_box(picture, box, &nodes[i]);
    box->breadth = box->width + COLUMN_GAP;
    if (box->children_breadth > box->breadth) box->breadth = box->children_breadth;
    if (nodes[i].parent != NONE) picture->boxes[nodes[i].parent].children_breadth += box->breadth;
  }
}

static void arrange(Picture *picture) {
  const TreeNode *nodes = picture->explanation->nodes.items;
  for (uint32_t i = 0; i < picture->explanation->nodes.count; i++) {
    Box *box = &picture->boxes[i],
        *parent = nodes[i].parent == NONE ? NULL : &picture->boxes[nodes[i].parent];
    uint32_t *left = parent ? &parent->next_left : &picture->width;
    box->left = *left;
    *left += box->breadth;
    box->next_left = box->left + (box->breadth - box->children_breadth) / 2;
    box->x = box->left + (box->breadth - box->width) / 2;
    box->y = parent ? parent->y + parent->height + ROW_GAP : MARGIN;
    if (box->y + box->height + MARGIN > picture->height) picture->height = box->y + box->height + MARGIN;
  }
}

static void draw_edge(Html *html, const Box *from, const Box *to, bool parts) {
  uint32_t start = from->x + from->width / 2, end = to->x + to->width / 2, top = from->y + from->height;
  html_markup(html, "<path class=\"edge%s\" d=\"M%u %uv%uH%uV%um-4 -5l4 5l4 -5\"/>\n", parts ? " parts" : "",
              start, top, ROW_GAP / 2 - 2, end, to->y);
}

static void draw_box(const Picture *picture, const Box *box, const TreeNode *node) {
  Html *html = picture->html;
  html_markup(html, "<g class=\"node%s%s\"><rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"6\"/>",
              node->parts ? " parts" : "", node->layout != NONE ? " reaches" : "", box->x, box->y, box->width,
              box->height);
  for (uint32_t i = 0; i < box->captions.count; i++) {
    const Caption *caption = &box->captions.items[i];
    const char *closing = html_open_link(html, caption->link);
    html_markup(html, "<text class=\"%s\" x=\"%u\" y=\"%u\">", caption->style, box->x + PADDING,
                box->y + PADDING + (i + 1) * LINE - 4);
    html_text(html, caption->text);
    html_markup(html, "</text>%s", closing);
  }
  if (node->layout != NONE) {
    uint32_t x = box->x + box->width - BADGE / 2 - MARGIN, y = box->y + BADGE / 2 + MARGIN;
    html_markup(html,
                "<circle cx=\"%u\" cy=\"%u\" r=\"%u\"/><text class=\"name\" x=\"%u\" y=\"%u\">%s</text>", x,
                y, BADGE / 2 - 1, x, y + 4, picture->explanation->layouts.items[node->layout].name);
  }
  html_markup(html, "</g>\n");
}

void html_picture(Html *html, const Explanation *explanation) {
  if (!explanation->nodes.count) return;
  uint32_t leaves = 0;
  for (uint32_t i = 0; i < explanation->nodes.count; i++)
    leaves += !explanation->nodes.items[i].children.count;
  Picture picture = {.html = html,
                     .explanation = explanation,
                     .cells = leaves >= MANY_LEAVES ? MAX_NARROW_BOX_WIDTH : MAX_BOX_WIDTH,
                     .boxes = ARENA_ARRAY(html->arena, Box, explanation->nodes.count)};
  measure(&picture);
  arrange(&picture);
  html_markup(html,
              "<div class=\"picture\" tabindex=\"0\"><svg viewBox=\"0 0 %u %u\" role=\"group\" "
              "aria-label=\"Transition tree\" style=\"max-width:%upx;min-width:%.0fpx\">\n",
              picture.width, picture.height, picture.width, picture.width * MIN_SCALE);
  for (uint32_t i = 0; i < explanation->nodes.count; i++) {
    const TreeNode *node = &explanation->nodes.items[i];
    if (node->parent != NONE) draw_edge(html, &picture.boxes[node->parent], &picture.boxes[i], node->parts);
    draw_box(&picture, &picture.boxes[i], node);
  }
  html_markup(html, "</svg></div>\n");
}
