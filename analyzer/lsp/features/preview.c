#include "lsp/features/preview.h"

#include "lsp/drift.h"

// Findings lie only in the one file that is reported.
static bool was_there(const Finding *finding, const Analysis *old, const Drift *drift) {
  for (uint32_t i = 0; i < old->findings.count; i++) {
    const Finding *earlier = &old->findings.items[i];
    if (strcmp(earlier->rule, finding->rule) != 0) continue;
    Span span;
    if (drift_carry(drift, earlier->place.span, &span) && spans_overlap(span, finding->place.span))
      return true;
  }
  return false;
}

static Analysis *analyse_with_text(Arena *arena, Request request, Text text) {
  Overlay *overlays = arena_copy(arena, request.overlays, sizeof(Overlay) * request.overlay_count);
  overlays[0].text = text;
  request.overlays = overlays;
  return engine_analyse(&request);
}

Preview preview_make(const Request *request, Text before) {
  Analysis *analysis = engine_analyse(request);
  Preview preview = {.analysis = analysis};
  if (!analysis->error && !analysis->was_cancelled && analysis->findings.count) {
    Arena *arena = &analysis->arena;
    Analysis *old = analyse_with_text(arena, *request, before);
    Drift drift = drift_between(arena, before, request->overlays[0].text);
    for (uint32_t i = 0; i < analysis->findings.count; i++) {
      if (!was_there(&analysis->findings.items[i], old, &drift)) vec_push(arena, &preview.added, i);
    }
    analysis_free(old);
  }
  if (preview.added.count == 0) preview_clear(&preview);
  return preview;
}

void preview_clear(Preview *preview) {
  analysis_free(preview->analysis);
  *preview = (Preview){0};
}
