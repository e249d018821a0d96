// Inlay hints: how many shapes reach each access that sees more than one.
#include "lsp/view.h"
#include "report/formats/json.h"

typedef struct {
  const Site *site;
  uint32_t end; // Of the name, in the present text.
} Hint;

typedef Vec(Hint) Hints;

// Of the load and the store in `a.b += 1`, the worse comes first.
static int compare_hints(const void *left, const void *right) {
  const Hint *a = left, *b = right;
  if (a->end != b->end) return COMPARE(a->end, b->end);
  if (a->site->maps.count != b->site->maps.count) return COMPARE(b->site->maps.count, a->site->maps.count);
  return COMPARE(a->site, b->site);
}

// Nearly every array that starts empty changes its elements kind once, which is not worth a remark at each
// `push`.
static bool deserves_hint(const Facts *facts, const Site *site) {
  if (site->kind != SITE_NAMED || site->state < CACHE_POLYMORPHIC) return false;
  for (uint32_t i = 0; i < site->maps.count; i++) {
    MapInfo info = map_info(facts->maps, site->maps.items[i]);
    if (info.root_kind != ROOT_ARRAY) return true;
  }
  return site->state == CACHE_MEGAMORPHIC;
}

static Hints find_hints(Arena *arena, Focus *focus) {
  const Facts *facts = focus_facts(focus);
  const Drift *drift = &view_file(&focus->view, focus->file)->drift;
  Hints hints = {0};
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    Span span;
    if (site->place.file != focus->file || !deserves_hint(facts, site)) continue;
    if (drift_carry_whole(drift, site->place.span, &span)) vec_push(arena, &hints, (Hint){site, span.end});
  }
  vec_sort(&hints, compare_hints);
  return hints;
}

// 0 stands for "megamorphic".
static uint32_t shown_count(const Site *site) {
  return site->state == CACHE_MEGAMORPHIC ? 0 : site->maps.count;
}

// In `p.x * p.x + p.y * p.y`, once is enough.
static bool repeats(const Hints *hints, uint32_t index, uint32_t line_start) {
  enum { FURTHEST = 64 };
  const Hint *hint = &hints->items[index];
  for (uint32_t i = index; i-- > 0 && index - i < FURTHEST && hints->items[i].end > line_start;) {
    const Site *earlier = hints->items[i].site;
    if (hints->items[i].end == hint->end) return true;
    if (earlier->variable != NONE && earlier->variable == hint->site->variable &&
        shown_count(earlier) == shown_count(hint->site))
      return true;
  }
  return false;
}

static void add_hint(Arena *arena, cJSON *list, const LineIndex *lines, const Hint *hint) {
  uint32_t count = shown_count(hint->site);
  cJSON *item = json_append_object(list);
  cJSON_AddItemToObject(item, "position", rpc_position(lines, hint->end));
  cJSON_AddStringToObject(item, "label", count ? arena_format(arena, "%u shapes", count) : "megamorphic");
  cJSON_AddTrueToObject(item, "paddingLeft");
  cJSON_AddBoolToObject(item, "paddingRight", !strchr(" ,;)]", lines->text.bytes[hint->end]));
}

Answer on_inlay_hint(Server *server, const Call *call) {
  Focus focus;
  Answer answer;
  Waiting waiting = server->client.refreshes_hints ? WAIT_A_WHILE : WAIT_UNTIL_CURRENT;
  if (!server->settings.shows_hints) return answer_with(cJSON_CreateArray());
  if (!focus_on(server, call, waiting, &focus, &answer)) return answer;
  const LineIndex *lines = &focus.document->lines;
  Hints hints = find_hints(&server->scratch, &focus);
  cJSON *list = cJSON_CreateArray();
  for (uint32_t i = 0; i < hints.count; i++) {
    const Hint *hint = &hints.items[i];
    if (hint->end < focus.span.start || hint->end > focus.span.end) continue;
    Span line = line_index_line(lines, line_index_position(lines, hint->end).line);
    if (!repeats(&hints, i, line.start)) add_hint(&server->scratch, list, lines, hint);
  }
  return answer_with(list);
}
