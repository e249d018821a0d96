// Tries fixes by analysing the edited texts. As many as go together are tried at once.
#include "fix/edits.h"

enum { MAX_TRIALS = 6 };

typedef struct {
  Arena *arena;
  const Analysis *before, *after;
  Edits edits;
  uint32_t *old_files; // By file after.
} Trial;

static Place as_before(const Trial *trial, Place place) {
  if (place.file != NONE) place.file = trial->old_files[place.file];
  return place;
}

static bool meet(Place left, Place right) {
  return left.file == right.file && left.file != NONE && left.span.start < right.span.end &&
         right.span.start < left.span.end;
}

static void match_files(Trial *trial) {
  trial->old_files = ARENA_ARRAY(trial->arena, uint32_t, trial->after->files.count);
  for (uint32_t i = 0, old = 0; i < trial->after->files.count; i++) {
    int order = -1;
    while (old < trial->before->files.count &&
           (order = strcmp(trial->before->files.items[old].path, trial->after->files.items[i].path)) < 0)
      old++;
    trial->old_files[i] = order == 0 ? old : NONE;
  }
}

static bool is_skipped(const Analysis *analysis, const char *path) {
  for (uint32_t i = 0; i < analysis->skipped.count; i++)
    if (strcmp(analysis->skipped.items[i].path, path) == 0) return true;
  return false;
}

static bool breaks_syntax(const Trial *trial, const Fix *fix) {
  for (uint32_t i = 0; i < fix->edits.count; i++) {
    const char *path = trial->before->files.items[fix->edits.items[i].place.file].path;
    if (is_skipped(trial->after, path) && !is_skipped(trial->before, path)) return true;
  }
  return false;
}

static bool persists(const Trial *trial, const Finding *old) {
  Place place = edits_move(&trial->edits, old->place);
  for (uint32_t i = 0; i < trial->after->findings.count; i++) {
    const Finding *finding = &trial->after->findings.items[i];
    if (meet(as_before(trial, finding->place), place) && strcmp(finding->rule, old->rule) == 0 &&
        strcmp(finding->subject, old->subject) == 0 && finding->level >= old->level)
      return true;
  }
  return false;
}

// A cause that was listed under another may come to stand alone.
static bool was_known(const Trial *trial, const Finding *finding) {
  Place place = as_before(trial, finding->place);
  for (uint32_t i = 0; i < trial->before->findings.count; i++) {
    const Finding *old = &trial->before->findings.items[i];
    if (strcmp(old->rule, finding->rule) != 0) continue;
    if (old->place.file == place.file && meet(edits_move(&trial->edits, old->place), place)) return true;
    for (uint32_t j = 0; j < old->related.count; j++) {
      const Related *related = &old->related.items[j];
      if (related->function && related->place.file == place.file &&
          meet(edits_move(&trial->edits, related->place), place))
        return true;
    }
  }
  return false;
}

// Of a divergence, either side may be the one that is reported.
static bool blames(const Trial *trial, const Finding *finding, Place edited) {
  if (meet(as_before(trial, finding->place), edited)) return true;
  for (uint32_t i = 0; ends_with(finding->rule, "-divergence") && i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind != RELATED_ACCESS && meet(as_before(trial, related->place), edited)) return true;
  }
  return false;
}

static bool causes_warning(const Trial *trial, const Fix *fix) {
  for (uint32_t i = 0; i < fix->edits.count; i++) {
    Place edited = edits_result(&trial->edits, &fix->edits.items[i]);
    for (uint32_t j = 0; j < trial->after->findings.count; j++) {
      const Finding *finding = &trial->after->findings.items[j];
      if (finding->level >= LEVEL_WARNING && blames(trial, finding, edited) && !was_known(trial, finding))
        return true;
    }
  }
  return false;
}

static bool is_sound(const Trial *trial, const Finding *finding, const Fix *fix) {
  if (trial->after->error || trial->after->was_cancelled) return false;
  return !breaks_syntax(trial, fix) && !persists(trial, finding) && !causes_warning(trial, fix);
}

// Tries as many of `untried` as it can, and leaves the rest there. A safe fix must work without the unsafe
// ones.
static void try_some(Arena *arena, Fixes *fixes, const Request *request, IdVec *untried) {
  Trial trial = {.arena = arena, .before = fixes->analysis};
  bool are_safe = !fixes->by_finding[untried->items[0]]->risk;
  IdVec tried = {0}, left = {0};
  for (uint32_t i = 0; i < untried->count; i++) {
    const Fix *fix = fixes->by_finding[untried->items[i]];
    IdVec *list = are_safe == !fix->risk && edits_join(arena, &trial.edits, &fix->edits) ? &tried : &left;
    vec_push(arena, list, untried->items[i]);
  }
  *untried = left;

  Request edited = request_with_edits(arena, request, fixes->analysis, &trial.edits);
  Analysis *after = engine_analyse(&edited);
  trial.after = after;
  match_files(&trial);
  for (uint32_t i = 0; i < tried.count; i++) {
    const Fix **fix = &fixes->by_finding[tried.items[i]];
    if (!is_sound(&trial, &fixes->analysis->findings.items[tried.items[i]], *fix)) *fix = NULL;
  }
  analysis_free(after);
}

void fixes_check(Fixes *fixes, const Request *request) {
  Arena arena = {0};
  IdVec untried = fixes_by_weight(&arena, fixes);
  for (uint32_t trials = 0; untried.count > 0 && trials < MAX_TRIALS; trials++)
    try_some(&arena, fixes, request, &untried);
  for (uint32_t i = 0; i < untried.count; i++) fixes->by_finding[untried.items[i]] = NULL;
  arena_free(&arena);
}
