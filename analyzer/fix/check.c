// Tries fixes by analysing the edited texts. As many as go together are tried at once.
#include "fix/edits.h"
#include "rules/rule.h"

// Each trial is a whole analysis. Fixes that are still untried after these are withdrawn.
enum { MAX_TRIALS = 6 };

typedef struct {
  Arena *arena;
  const Analysis *before, *after;
  Edits edits;
  uint32_t *old_files; // By file after.
} Reanalysis;

static Place as_before(const Reanalysis *reanalysis, Place place) {
  if (place.file != NONE) place.file = reanalysis->old_files[place.file];
  return place;
}

static bool meet(Place left, Place right) {
  return left.file == right.file && left.file != NONE && left.span.start < right.span.end &&
         right.span.start < left.span.end;
}

static void match_files(Reanalysis *reanalysis) {
  reanalysis->old_files = ARENA_ARRAY(reanalysis->arena, uint32_t, reanalysis->after->files.count);
  for (uint32_t i = 0, old = 0; i < reanalysis->after->files.count; i++) {
    int order = -1;
    while (old < reanalysis->before->files.count &&
           (order = strcmp(reanalysis->before->files.items[old].path,
                           reanalysis->after->files.items[i].path)) < 0)
      old++;
    reanalysis->old_files[i] = order == 0 ? old : NONE;
  }
}

static bool is_skipped(const Analysis *analysis, const char *path) {
  for (uint32_t i = 0; i < analysis->skipped.count; i++)
    if (strcmp(analysis->skipped.items[i].path, path) == 0) return true;
  return false;
}

static bool breaks_syntax(const Reanalysis *reanalysis, const Fix *fix) {
  for (uint32_t i = 0; i < fix->edits.count; i++) {
    const char *path = reanalysis->before->files.items[fix->edits.items[i].place.file].path;
    if (is_skipped(reanalysis->after, path) && !is_skipped(reanalysis->before, path)) return true;
  }
  return false;
}

// Where further samples were skipped, they might make a warning of a note.
static bool may_reach(const Finding *finding, Level level) {
  return finding->level >= level || finding->awaits_samples;
}

static bool persists(const Reanalysis *reanalysis, const Finding *old) {
  Place place = edits_move(&reanalysis->edits, old->place);
  for (uint32_t i = 0; i < reanalysis->after->findings.count; i++) {
    const Finding *finding = &reanalysis->after->findings.items[i];
    if (meet(as_before(reanalysis, finding->place), place) && strcmp(finding->rule, old->rule) == 0 &&
        strcmp(finding->subject, old->subject) == 0 && may_reach(finding, old->level))
      return true;
  }
  return false;
}

// A cause that was merged into another finding may become a finding of its own.
static bool was_known(const Reanalysis *reanalysis, const Finding *finding) {
  Place place = as_before(reanalysis, finding->place);
  for (uint32_t i = 0; i < reanalysis->before->findings.count; i++) {
    const Finding *old = &reanalysis->before->findings.items[i];
    if (strcmp(old->rule, finding->rule) != 0) continue;
    if (old->place.file == place.file && meet(edits_move(&reanalysis->edits, old->place), place)) return true;
    for (uint32_t j = 0; j < old->related.count; j++) {
      const Related *related = &old->related.items[j];
      if (related_is_merged_cause(related) && related->place.file == place.file &&
          meet(edits_move(&reanalysis->edits, related->place), place))
        return true;
    }
  }
  return false;
}

// Of a divergence, either side may be the one that is reported.
static bool blames(const Reanalysis *reanalysis, const Finding *finding, Place edited) {
  if (meet(as_before(reanalysis, finding->place), edited)) return true;
  for (uint32_t i = 0; rule_has(finding->rule, RULE_EITHER_SIDE) && i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind != RELATED_ACCESS && meet(as_before(reanalysis, related->place), edited)) return true;
  }
  return false;
}

static bool causes_warning(const Reanalysis *reanalysis, const Fix *fix) {
  for (uint32_t i = 0; i < fix->edits.count; i++) {
    Place edited = edits_result(&reanalysis->edits, &fix->edits.items[i]);
    for (uint32_t j = 0; j < reanalysis->after->findings.count; j++) {
      const Finding *finding = &reanalysis->after->findings.items[j];
      if (may_reach(finding, LEVEL_WARNING) && blames(reanalysis, finding, edited) &&
          !was_known(reanalysis, finding))
        return true;
    }
  }
  return false;
}

static bool is_sound(const Reanalysis *reanalysis, const Finding *finding, const Fix *fix) {
  if (reanalysis->after->error || reanalysis->after->was_cancelled) return false;
  // Only a new run can show whether a measured finding has gone.
  bool may_stay = finding->remedy.repairs.items[0].is_partial || finding->share_basis == SHARE_MEASURED;
  return !breaks_syntax(reanalysis, fix) && (may_stay || !persists(reanalysis, finding)) &&
         !causes_warning(reanalysis, fix);
}

// Returns those that only further samples can judge.
static IdVec withdraw_unsound(Reanalysis *reanalysis, Fixes *fixes, const Request *edited, IdVec tried) {
  Analysis *after = engine_analyse(edited);
  reanalysis->after = after;
  match_files(reanalysis);
  IdVec doubtful = {0};
  for (uint32_t i = 0; i < tried.count; i++) {
    const Fix **fix = &fixes->by_finding[tried.items[i]];
    if (is_sound(reanalysis, &fixes->analysis->findings.items[tried.items[i]], *fix)) continue;
    if (after->lacks_samples) {
      vec_push(reanalysis->arena, &doubtful, tried.items[i]);
    } else {
      *fix = NULL;
    }
  }
  analysis_free(after);
  return doubtful;
}

// Tries as many of `untried` as it can, and leaves the rest there. A safe fix must work without the unsafe
// ones.
static void try_some(Arena *arena, Fixes *fixes, const Request *request, IdVec *untried) {
  Reanalysis reanalysis = {.arena = arena, .before = fixes->analysis};
  bool are_safe = !fixes->by_finding[untried->items[0]]->risk;
  IdVec tried = {0}, left = {0};
  for (uint32_t i = 0; i < untried->count; i++) {
    const Fix *fix = fixes->by_finding[untried->items[i]];
    IdVec *list =
        are_safe == !fix->risk && edits_join(arena, &reanalysis.edits, &fix->edits) ? &tried : &left;
    vec_push(arena, list, untried->items[i]);
  }
  *untried = left;

  Request edited = request_with_edits(arena, request, fixes->analysis, &reanalysis.edits);
  // A run's maps are those from before the edits.
  edited.observations = NULL;
  edited.ignores_saved_run = true;
  // One sample clears most fixes. Only the others are worth the many that settle a doubt.
  edited.further_samples = SAMPLES_NEVER;
  tried = withdraw_unsound(&reanalysis, fixes, &edited, tried);
  edited.further_samples = SAMPLES_AS_NEEDED;
  if (tried.count > 0) withdraw_unsound(&reanalysis, fixes, &edited, tried);
}

void fixes_check(Fixes *fixes, const Request *request) {
  Arena arena = {0};
  IdVec untried = fixes_by_weight(&arena, fixes);
  for (uint32_t trials = 0; untried.count > 0 && trials < MAX_TRIALS; trials++)
    try_some(&arena, fixes, request, &untried);
  for (uint32_t i = 0; i < untried.count; i++) fixes->by_finding[untried.items[i]] = NULL;
  arena_free(&arena);
}
