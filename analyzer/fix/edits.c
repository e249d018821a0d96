#include "fix/edits.h"

// The first of the edits that does not lie before `place`.
static uint32_t lower_bound(const Edits *edits, Place place) {
  uint32_t low = 0, high = edits->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (place_compare(edits->items[middle].place, place) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Two insertions at one point overlap too, as they would have no order.
static bool overlap(Place first, Place second) {
  return first.file == second.file &&
         (second.span.start < first.span.end || second.span.start == first.span.start);
}

static bool holds(const Edits *set, uint32_t index, const Edit *edit) {
  return index < set->count && place_equal(set->items[index].place, edit->place) &&
         strcmp(set->items[index].text, edit->text) == 0;
}

bool edits_join(Arena *arena, Edits *set, const Edits *edits) {
  for (uint32_t i = 0; i < edits->count; i++) {
    const Edit *edit = &edits->items[i];
    uint32_t at = lower_bound(set, edit->place);
    if (holds(set, at, edit)) continue;
    if (at > 0 && overlap(set->items[at - 1].place, edit->place)) return false;
    if (at < set->count && overlap(edit->place, set->items[at].place)) return false;
  }
  for (uint32_t i = 0; i < edits->count; i++) {
    uint32_t at = lower_bound(set, edits->items[i].place);
    if (holds(set, at, &edits->items[i])) continue;
    vec_reserve(arena, set, set->count + 1);
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof(Edit));
    set->items[at] = edits->items[i];
  }
  return true;
}

static uint32_t growth(const Edit *edit) {
  return (uint32_t)strlen(edit->text) - (edit->place.span.end - edit->place.span.start);
}

Place edits_move(const Edits *edits, Place place) {
  Span span = place.span;
  uint32_t before = 0, within = 0;
  for (uint32_t i = lower_bound(edits, (Place){.file = place.file});
       i < edits->count && edits->items[i].place.file == place.file; i++) {
    Span edited = edits->items[i].place.span;
    if (edited.end <= place.span.start) {
      before += growth(&edits->items[i]);
    } else if (edited.start < place.span.end) {
      if (edited.start < span.start) span.start = edited.start;
      if (edited.end > span.end) span.end = edited.end;
      within += growth(&edits->items[i]);
    } else {
      break;
    }
  }
  return (Place){place.file, {span.start + before, span.end + before + within}};
}

Place edits_result(const Edits *edits, const Edit *edit) {
  uint32_t start = edit->place.span.start;
  for (uint32_t i = lower_bound(edits, (Place){.file = edit->place.file}),
                end = lower_bound(edits, edit->place);
       i < end; i++)
    start += growth(&edits->items[i]);
  return (Place){edit->place.file, {start, start + (uint32_t)strlen(edit->text)}};
}

Text edits_apply(Arena *arena, const Analysis *analysis, const Edits *edits, uint32_t file) {
  Text old = analysis->files.items[file].text;
  Buffer text = {.arena = arena};
  uint32_t done = 0;
  for (uint32_t i = lower_bound(edits, (Place){.file = file});
       i < edits->count && edits->items[i].place.file == file; i++) {
    buffer_add(&text, old.bytes + done, edits->items[i].place.span.start - done);
    buffer_add_string(&text, edits->items[i].text);
    done = edits->items[i].place.span.end;
  }
  buffer_add(&text, old.bytes + done, old.length - done);
  const char *bytes = buffer_string(&text);
  return (Text){bytes, text.count};
}

Request request_with_edits(Arena *arena, const Request *request, const Analysis *analysis,
                           const Edits *edits) {
  Vec(Overlay) overlays = {0};
  for (uint32_t i = 0; i < request->overlay_count; i++) vec_push(arena, &overlays, request->overlays[i]);
  // Of two overlays for one file, the later holds.
  for (uint32_t i = 0; i < edits->count; i++) {
    uint32_t file = edits->items[i].place.file;
    if (i > 0 && edits->items[i - 1].place.file == file) continue;
    const char *path = arena_string(arena, analysis->files.items[file].real_path);
    vec_push(arena, &overlays, (Overlay){path, edits_apply(arena, analysis, edits, file)});
  }
  Request edited = *request;
  edited.overlays = overlays.items;
  edited.overlay_count = overlays.count;
  edited.is_trial = true;
  edited.progress = NULL;
  edited.wants_sites = edited.keeps_facts = false;
  return edited;
}

static int worst_first(const void *left_item, const void *right_item) {
  const Finding *left = *(const Finding *const *)left_item, *right = *(const Finding *const *)right_item;
  if (left->level != right->level) return COMPARE(right->level, left->level);
  return left->weight != right->weight ? COMPARE(right->weight, left->weight) : COMPARE(left, right);
}

IdVec fixes_by_weight(Arena *arena, const Fixes *fixes) {
  const Findings *findings = &fixes->analysis->findings;
  Vec(const Finding *) sorted = {0};
  for (uint32_t i = 0; i < findings->count; i++)
    if (fixes->by_finding[i]) vec_push(arena, &sorted, &findings->items[i]);
  vec_sort(&sorted, worst_first);
  IdVec order = {0};
  for (uint32_t i = 0; i < sorted.count; i++)
    vec_push(arena, &order, (uint32_t)(sorted.items[i] - findings->items));
  return order;
}

Edits fixes_combine(Arena *arena, const Fixes *fixes, bool includes_unsafe, bool *taken) {
  Edits edits = {0};
  IdVec order = fixes_by_weight(arena, fixes);
  for (uint32_t i = 0; i < order.count; i++) {
    const Fix *fix = fixes->by_finding[order.items[i]];
    if ((includes_unsafe || !fix->risk) && edits_join(arena, &edits, &fix->edits) && taken)
      taken[order.items[i]] = true;
  }
  return edits;
}
