#include "verify/verify.h"

#include "rules/rule.h"
#include "verify/claims.h"
#include "verify/thresholds.h"

struct Verifier {
  Arena *arena;
  Analysis *analysis;
  Measurer *measurer;
  Result *results;     // By finding.
  bool *is_about_maps; // The same. Else it is about an operation.
  Table miss_ids;      // By site.
  Table ran;           // The sites that did.
  Verification verification;
};

Verifier *verifier_new(Arena *arena, Analysis *analysis, Measurer *measurer) {
  Verifier *verifier = ARENA_NEW(arena, Verifier);
  uint32_t count = analysis->findings.count;
  *verifier = (Verifier){arena, analysis, measurer, ARENA_ARRAY(arena, Result, count),
                         .is_about_maps = ARENA_ARRAY(arena, bool, count)};
  for (uint32_t i = 0; i < count; i++)
    verifier->is_about_maps[i] = !claim_operation(analysis, &analysis->findings.items[i]);
  return verifier;
}

Needs verification_needs(const Analysis *analysis) {
  Needs needs = {0};
  for (uint32_t i = 0; i < analysis->findings.count; i++) {
    const Operation *operation = claim_operation(analysis, &analysis->findings.items[i]);
    needs.map_details |= claim_needs_map_details(&analysis->findings.items[i]);
    needs.samples |= operation && operation_needs_samples(operation);
  }
  return needs;
}

static void note_access(Verifier *verifier, const Match *match) {
  const Site *site = match->access.site;
  if (site->kind != SITE_NAMED || !verifier->analysis->files.items[site->place.file].is_reported) return;
  table_set(verifier->arena, &verifier->ran, (uintptr_t)site, 0);
  if (seen_state(match->cache) != CACHE_MEGAMORPHIC || site->state == CACHE_MEGAMORPHIC) return;
  Verification *verification = &verifier->verification;
  uint32_t *id = table_slot(verifier->arena, &verifier->miss_ids, (uintptr_t)site);
  if (*id == NONE) {
    *id = verification->missed.count;
    vec_push(verifier->arena, &verification->missed,
             (Miss){site->place, match->access.key, site->is_store, site->state, .maps = 0});
  }
  Miss *miss = &verification->missed.items[*id];
  if (match->cache->most_maps > miss->maps) miss->maps = match->cache->most_maps;
}

// Between equal outcomes the text decides, so that the order of the logs does not.
static void keep_stronger(Verifier *verifier, Result *kept, Result result) {
  int order = kept->observed ? COMPARE(result.outcome, kept->outcome) : 1;
  if (order == 0) order = strcmp(result.observed, kept->observed);
  if (order > 0) *kept = (Result){result.outcome, arena_string(verifier->arena, result.observed)};
}

// Only a process that ran reported code counts: a package manager may well run on another Node.
static void note_version(Verifier *verifier, const Matches *matches, const char *v8_version) {
  bool is_other = false;
  for (uint32_t i = 0; i < matches->count && !is_other; i++) {
    const Access *access = &matches->items[i].access;
    is_other = verifier->analysis->files.items[access->site->place.file].is_reported &&
               strcmp(target_traits(access->facts->target)->v8_version, v8_version) != 0;
  }
  const char **kept = &verifier->verification.other_v8;
  if (is_other && (!*kept || strcmp(v8_version, *kept) < 0))
    *kept = arena_string(verifier->arena, v8_version);
}

void verifier_add(Verifier *verifier, const Isolate *isolate) {
  verifier->verification.isolates++;
  note_version(verifier, &isolate->matches, isolate->recording->v8_version);
  for (uint32_t i = 0; i < isolate->matches.count; i++) note_access(verifier, &isolate->matches.items[i]);
  for (uint32_t i = 0; i < verifier->analysis->findings.count; i++) {
    if (verifier->is_about_maps[i])
      keep_stronger(verifier, &verifier->results[i],
                    claim_check(isolate, &verifier->analysis->findings.items[i]));
  }
}

// What V8 did in code that hardly ran bears out no cost. A pin claims none.
static Result final_result(Verifier *verifier, uint32_t index) {
  const Finding *finding = &verifier->analysis->findings.items[index];
  Result result = verifier->results[index];
  Activity activity = {0};
  if (verifier->is_about_maps[index]) {
    Places places = claim_accesses(verifier->arena, finding);
    for (uint32_t i = 0; i < places.count; i++)
      activity_add(&activity, measurer_access(verifier->measurer, places.items[i]));
  } else {
    result = operation_check(verifier->arena, verifier->analysis, verifier->measurer, finding, &activity);
  }
  if (result.outcome != OUTCOME_CONFIRMED || !activity.is_counted ||
      activity.executions >= LEAST_EXECUTIONS || rule_find(finding->rule)->claim == CLAIM_STATE_EXCEEDED)
    return result;
  return (Result){
      OUTCOME_UNSEEN,
      arena_format(verifier->arena, "the code ran too seldom to cost anything (%s), though %s",
                   counted(verifier->arena, (uint32_t)activity.executions, "execution"), result.observed)};
}

static int compare_misses(const void *left, const void *right) {
  const Miss *a = left, *b = right;
  int order = place_compare(a->place, b->place);
  return order ? order : COMPARE(a->is_store, b->is_store);
}

Verification verifier_finish(Verifier *verifier) {
  static const Confirmation confirmations[] = {[OUTCOME_NOT_RUN] = CONFIRMATION_NOT_RUN,
                                               [OUTCOME_UNSEEN] = CONFIRMATION_NOT_RUN,
                                               [OUTCOME_REFUTED] = CONFIRMATION_REFUTED,
                                               [OUTCOME_CONFIRMED] = CONFIRMATION_CONFIRMED};
  for (uint32_t i = 0; i < verifier->analysis->findings.count; i++) {
    Finding *finding = &verifier->analysis->findings.items[i];
    Result result = final_result(verifier, i);
    finding->confirmation = confirmations[result.outcome];
    finding->observed = result.observed;
  }
  for (uint32_t i = 0; i < verifier->verification.missed.count; i++) {
    Miss *miss = &verifier->verification.missed.items[i];
    miss->executions = measurer_access(verifier->measurer, miss->place).executions;
  }
  vec_sort(&verifier->verification.missed, compare_misses);
  verifier->verification.accesses_run = verifier->ran.count;
  return verifier->verification;
}

// The command may have changed, added or removed files.
static bool has_same_files(const Analysis *left, const Analysis *right) {
  if (left->files.count != right->files.count) return false;
  for (uint32_t i = 0; i < left->files.count; i++) {
    if (!text_equal(left->files.items[i].text, right->files.items[i].text)) return false;
  }
  return true;
}

static uint64_t start_of(Place place) { return table_pair(place.file, place.span.start); }

void verification_add_causes(Arena *arena, Verification *verification, const Analysis *predicted,
                             const Analysis *observed) {
  if (!has_same_files(predicted, observed)) return;
  Table causes = {0};
  for (const Finding *finding = observed->findings.items;
       finding < observed->findings.items + observed->findings.count; finding++) {
    for (uint32_t i = 0; finding->measured && i < finding->related.count; i++) {
      if (finding->related.items[i].kind == RELATED_ACCESS)
        table_set(arena, &causes, start_of(finding->related.items[i].place),
                  (uint32_t)(finding - observed->findings.items));
    }
  }
  for (Miss *miss = verification->missed.items;
       miss < verification->missed.items + verification->missed.count; miss++) {
    uint32_t id = table_get(&causes, start_of(miss->place));
    if (id == NONE) continue;
    const Finding *finding = &observed->findings.items[id];
    miss->cause =
        (MissCause){arena_string(arena, finding->rule), finding->place, arena_string(arena, finding->message),
                    arena_string(arena, finding->help ? finding->help : "")};
  }
}
