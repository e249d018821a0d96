#include "lsp/snapshot.h"

#include "engine/draft.h"

enum { MAX_EXPLAINER_USES = 200 };

Snapshot *snapshot_new(Analysis *analysis) {
  Arena *arena = &analysis->arena;
  Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
  *snapshot = (Snapshot){.analysis = analysis, .explainer = explainer_new(analysis)};
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    uint32_t id = names_intern(arena, &snapshot->real_paths, text_of(analysis->files.items[i].real_path));
    if (id == snapshot->files.count) vec_push(arena, &snapshot->files, i);
  }
  return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
  if (!snapshot) return;
  for (uint32_t i = 0; i < snapshot->checked.count; i++) fixes_free(snapshot->checked.items[i].fixes);
  explainer_free(snapshot->explainer);
  analysis_free(snapshot->analysis);
}

// An explainer never frees its explanations, so it is replaced now and then: a session can last hours without
// an edit.
Explainer *snapshot_explainer(Snapshot *snapshot) {
  if (++snapshot->explainer_uses % MAX_EXPLAINER_USES == 0) {
    explainer_free(snapshot->explainer);
    snapshot->explainer = explainer_new(snapshot->analysis);
  }
  return snapshot->explainer;
}

uint32_t snapshot_file(const Snapshot *snapshot, const char *real_path) {
  uint32_t id = snapshot ? names_find(&snapshot->real_paths, text_of(real_path)) : NONE;
  return id == NONE ? NONE : snapshot->files.items[id];
}

bool snapshot_reports(const Snapshot *snapshot, const char *real_path) {
  uint32_t file = snapshot_file(snapshot, real_path);
  return file != NONE && snapshot->analysis->files.items[file].is_reported;
}

bool snapshots_share_texts(const Snapshot *earlier, const Snapshot *later) {
  if (!earlier || earlier->analysis->files.count != later->analysis->files.count) return false;
  for (uint32_t i = 0; i < later->analysis->files.count; i++) {
    if (strcmp(earlier->analysis->files.items[i].path, later->analysis->files.items[i].path) != 0 ||
        !text_equal(earlier->analysis->files.items[i].text, later->analysis->files.items[i].text))
      return false;
  }
  return true;
}

bool snapshot_is_small(const Snapshot *snapshot) { return snapshot && analysis_is_small(snapshot->analysis); }

static uint32_t findings_before(const Findings *findings, uint32_t file) {
  uint32_t low = 0, high = findings->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (findings->items[middle].place.file < file) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Span findings_in_file(const Analysis *analysis, uint32_t file) {
  return (Span){findings_before(&analysis->findings, file), findings_before(&analysis->findings, file + 1)};
}
