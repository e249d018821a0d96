#include "explain/html/listing.h"

// Past these sizes, a file shows only the lines around those that are linked.
enum { MAX_WHOLE_FILE_SIZE = 100 << 10, ALL_WHOLE_FILES = 2 << 20, CONTEXT_LINES = 5 };
// Highlights are capped for minified lines. Past OPEN_FILES, files start collapsed to keep the page short.
enum { MAX_HIGHLIGHTS = 200, OPEN_FILES = 3 };

static const char *link_to(void *context, Arena *arena, Place place) {
  Listing *listing = context;
  vec_push(listing->arena, &listing->targets, place);
  return arena_format(arena, "#%s",
                      html_anchor(arena, place.file, place_start(listing->analysis, place).line));
}

Links listing_links(Listing *listing) { return (Links){link_to, listing}; }

typedef struct {
  const Finding *finding;
  uint32_t number;
} Callout;

// Each index moves forward with the lines, as all three lists are in order of place.
typedef struct {
  Html *html;
  const Listing *listing;
  Vec(Callout) callouts;
  uint32_t next_target, next_callout, next_site;
  uint64_t whole_bytes;
} Cursor;

static bool starts_before(Place place, uint32_t file, uint32_t offset) {
  return place.file < file || (place.file == file && place.span.start < offset);
}

static void highlight_sites(Cursor *cursor, uint32_t file, Span line, Highlights *highlights) {
  Arena *arena = cursor->html->arena;
  const Analysis *analysis = cursor->html->analysis;
  for (; cursor->next_site < analysis->sites.count; cursor->next_site++) {
    const SiteReport *site = &analysis->sites.items[cursor->next_site];
    if (!starts_before(site->place, file, line.end)) break;
    if (starts_before(site->place, file, line.start) || site->maps.count < 2 ||
        highlights->count >= MAX_HIGHLIGHTS)
      continue;
    const char *state = cache_state_name(site->state);
    const char *title =
        arena_format(arena, "%s %s: %u maps", state, site->is_store ? "store" : "read", site->maps.count);
    vec_push(arena, highlights, (Highlight){site->place.span, state, title});
  }
}

static void add_callout(Html *html, const Callout *callout) {
  html_markup(html, "<div class=\"callout %s\"><a href=\"#F%u\">%u. %s</a> ",
              level_name(callout->finding->level), callout->number, callout->number, callout->finding->rule);
  html_prose(html, callout->finding->message);
  html_markup(html, "</div>\n");
}

static void add_line(Cursor *cursor, uint32_t file, uint32_t line, uint32_t focus) {
  Html *html = cursor->html;
  Span span = line_index_line(&html->analysis->files.items[file].lines, line);
  Highlights highlights = {0};
  uint32_t first = cursor->next_callout;
  for (; cursor->next_callout < cursor->callouts.count; cursor->next_callout++) {
    const Finding *finding = cursor->callouts.items[cursor->next_callout].finding;
    if (!starts_before(finding->place, file, span.end + 1)) break;
    if (highlights.count < MAX_HIGHLIGHTS)
      vec_push(html->arena, &highlights, (Highlight){finding->place.span, level_name(finding->level), NULL});
  }
  highlight_sites(cursor, file, span, &highlights);
  html_source_line(html, file, line, focus < span.end ? focus : span.start, &highlights, true);
  for (uint32_t i = first; i < cursor->next_callout; i++) add_callout(html, &cursor->callouts.items[i]);
}

static void add_heading(Cursor *cursor, uint32_t file, bool is_open) {
  Html *html = cursor->html;
  uint32_t count = 0;
  while (cursor->next_callout + count < cursor->callouts.count &&
         cursor->callouts.items[cursor->next_callout + count].finding->place.file == file)
    count++;
  html_markup(html, "<details class=\"file\"%s><summary><code>", is_open ? " open" : "");
  html_text(html, html->analysis->files.items[file].path);
  html_markup(html, "</code> <small>%s</small></summary><div class=\"source\">\n",
              count ? counted(html->arena, count, "finding") : "");
}

static void add_file(Cursor *cursor, uint32_t file, bool is_open) {
  const Analysis *analysis = cursor->html->analysis;
  const SourceFile *source = &analysis->files.items[file];
  const Place *targets = cursor->listing->targets.items;
  bool is_whole = source->is_reported && source->text.length <= MAX_WHOLE_FILE_SIZE &&
                  cursor->whole_bytes < ALL_WHOLE_FILES;
  if (is_whole) cursor->whole_bytes += source->text.length;
  uint32_t context = is_whole ? source->lines.starts.count : CONTEXT_LINES, line = 1, last = 0;
  add_heading(cursor, file, is_open);
  for (; cursor->next_target < cursor->listing->targets.count && targets[cursor->next_target].file == file;
       cursor->next_target++) {
    Place target = targets[cursor->next_target];
    uint32_t target_line = place_start(analysis, target).line;
    for (; line < target_line && line <= last; line++) add_line(cursor, file, line, 0);
    if (target_line > line + context) {
      html_markup(cursor->html, "<div class=\"gap\">&hellip;</div>\n");
      line = target_line - context;
    }
    for (; line <= target_line; line++) add_line(cursor, file, line, target.span.start);
    last = target_line + context;
  }
  for (; line <= last && line <= line_count(source); line++) add_line(cursor, file, line, 0);
  html_markup(cursor->html, "</div></details>\n");
}

static int compare_targets(const void *left, const void *right) {
  return place_compare(*(const Place *)left, *(const Place *)right);
}

static int compare_callouts(const void *left, const void *right) {
  const Callout *a = left, *b = right;
  int order = place_compare(a->finding->place, b->finding->place);
  return order ? order : COMPARE(a->number, b->number);
}

void html_listing(Html *html, Listing *listing, const FindingList *findings) {
  Cursor cursor = {.html = html, .listing = listing};
  for (uint32_t i = 0; i < findings->count; i++)
    vec_push(listing->arena, &cursor.callouts, (Callout){findings->items[i], i + 1});
  vec_sort(&cursor.callouts, compare_callouts);
  vec_sort(&listing->targets, compare_targets);
  uint32_t files = 0;
  for (uint32_t i = 0; i < listing->targets.count; i++)
    files += i == 0 || listing->targets.items[i].file != listing->targets.items[i - 1].file;
  while (cursor.next_target < listing->targets.count)
    add_file(&cursor, listing->targets.items[cursor.next_target].file, files <= OPEN_FILES);
}
