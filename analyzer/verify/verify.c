#include "verify/verify.h"

#include "verify/claims.h"

struct Verifier {
  Arena *arena;
  Analysis *analysis;
  Locator *locator;
  AccessIndex accesses;
  Result *results; // By finding.
  Table miss_ids;  // By site.
  Table ran;       // The sites that did.
  Verification verification;
};

Verifier *verifier_new(Analysis *analysis, Locator *locator) {
  Arena *arena = locator->arena;
  Verifier *verifier = ARENA_NEW(arena, Verifier);
  *verifier = (Verifier){arena, analysis, locator, access_index_build(arena, analysis),
                         .results = ARENA_ARRAY(arena, Result, analysis->findings.count)};
  return verifier;
}

bool verification_needs_map_details(const Analysis *analysis) {
  for (uint32_t i = 0; i < analysis->findings.count; i++) {
    if (claim_needs_map_details(&analysis->findings.items[i])) return true;
  }
  return false;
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

void verifier_add(Verifier *verifier, Recording *recording) {
  verifier->verification.isolates++;
  Arena *arena = &recording->arena;
  ObservedRun run = {arena, verifier->analysis, recording,
                     .matches = match_caches(arena, &verifier->accesses, verifier->locator, recording)};
  for (uint32_t i = 0; i < recording->changes.count; i++) {
    const SeenChange *change = &recording->changes.items[i];
    Place places[MAX_MAP_CHAIN];
    for (uint32_t j = places_of(&verifier->accesses, verifier->locator, change->at, places); j-- > 0;)
      vec_push(arena, &run.changes, (Change){change->kind, places[j]});
  }
  note_version(verifier, &run.matches, recording->v8_version);
  for (uint32_t i = 0; i < run.matches.count; i++) note_access(verifier, &run.matches.items[i]);
  for (uint32_t i = 0; i < verifier->analysis->findings.count; i++)
    keep_stronger(verifier, &verifier->results[i], claim_check(&run, &verifier->analysis->findings.items[i]));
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
    finding->confirmation = confirmations[verifier->results[i].outcome];
    finding->observed = verifier->results[i].observed;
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
