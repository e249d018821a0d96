#include "causes/blame.h"

#include <math.h>

#include "base/hash.h"
#include "cost/hot_marks.h"

Cause *cause_new(Causes *causes, CauseKind kind, Place place, uint32_t step) {
  const Step *blamed = &causes->facts->steps.items[step];
  Cause cause = {.kind = kind,
                 .place = place,
                 .function = blamed->function,
                 .key = blamed->key,
                 .step = step,
                 .rival = NONE,
                 .original = causes->items.count,
                 .event = NONE};
  vec_push(causes->arena, &causes->items, cause);
  return vec_last(&causes->items);
}

Cause *cause_at(Causes *causes, CauseKind kind, Place place, uint32_t step) {
  uint32_t *slot = table_slot(causes->arena, &causes->by_place, hash_mix(place_hash(place), kind));
  if (*slot != NONE) return &causes->items.items[*slot];
  *slot = causes->items.count;
  return cause_new(causes, kind, place, step);
}

void cause_add_key(Causes *causes, Cause *cause, uint32_t key) {
  if (key == NONE || cause->keys.count == MAX_CAUSE_KEYS || ids_contain(&cause->keys, key)) return;
  vec_push(causes->arena, &cause->keys, key);
}

double evidence_factor(double evidence) {
  return evidence < ENOUGH_EVIDENCE ? evidence / WEAK_EVIDENCE_DIVISOR : 1;
}

static double access_weight(const SlowAccess *access) {
  return access->heat * evidence_factor(access->evidence);
}

bool cause_add_access(Causes *causes, Cause *cause, SlowAccess access) {
  bool is_worst = cause->accesses.count == 0 || access_weight(&access) > access_weight(&cause->worst);
  if (is_worst) cause->worst = access;
  if (cause->accesses.count == 0 || vec_last(&cause->accesses)->site != access.site) {
    vec_push(causes->arena, &cause->accesses, access);
    return is_worst;
  }
  SlowAccess *last = vec_last(&cause->accesses);
  double limit = site_heat(&causes->facts->sites.items[access.site]);
  double heat = last->heat + access.heat;
  double evidence = last->evidence + access.evidence;
  if (is_worst) *last = access;
  last->heat = heat < limit ? heat : limit;
  last->evidence = evidence;
  return is_worst;
}

static double enough_episodes(const Site *site) {
  return fmin(ENOUGH_EPISODES, fmax(FEWEST_EPISODES, site->tally.episodes / 2.0));
}

double sighting_evidence(const Site *site, const Sighting *sighting) {
  const Tally *tally = &sighting->tally;
  if (site_is_marked_hot(site)) return (double)tally->startup + tally->credible;
  return tally->startup / ENOUGH_STARTUP_HITS + tally->credible / enough_episodes(site);
}

double meeting_evidence(const Site *site, const Sighting *sighting) {
  const Tally *tally = &sighting->tally;
  if (site_is_marked_hot(site)) return sighting_evidence(site, sighting);
  return tally->startup / ENOUGH_STARTUP_HITS + sighting->together / enough_episodes(site) +
         tally->credible / ENOUGH_EPISODES_APART;
}

double step_evidence(const Step *step) {
  return step->tally.startup + step->tally.credible / ENOUGH_EPISODES;
}

double sighting_heat(const Site *site, const Sighting *sighting) {
  uint64_t total = tally_total(&site->tally);
  // Objects whose histories were not kept are taken to be like those that were.
  if (site->overflowed) {
    total = 0;
    for (uint32_t i = 0; i < site->sightings.count; i++)
      total += tally_total(&site->sightings.items[i].tally);
  }
  return total == 0 ? 0 : site_heat(site) * (double)tally_total(&sighting->tally) / (double)total;
}

uint32_t site_map_index(const Site *site, MapId map) {
  for (uint32_t i = 0; i < site->maps.count; i++)
    if (map_equal(site->maps.items[i], map)) return i;
  return NONE;
}

const Sighting *site_sighting(const Site *site, uint32_t step) {
  for (uint32_t i = 0; i < site->sightings.count; i++)
    if (site->sightings.items[i].step == step) return &site->sightings.items[i];
  return NULL;
}

SlowAccess swap_sides(SlowAccess access) {
  uint32_t step = access.step;
  access.step = access.other;
  access.other = step;
  return access;
}

void blame_step(Causes *causes, CauseKind kind, uint32_t step, uint32_t rival, SlowAccess access,
                bool is_indirect) {
  const Step *blamed = &causes->facts->steps.items[step];
  if (blamed->place.file == NONE || blamed->flags & (STEP_ERROR_PATH | STEP_GENERATED | STEP_EXPORTS)) return;
  Cause *cause = cause_at(causes, kind, blamed->place, step);
  cause_add_key(causes, cause, blamed->key);
  if (cause->accesses.count == 0) cause->is_indirect = is_indirect;
  if (is_indirect && !cause->is_indirect) return;
  if (cause->is_indirect && !is_indirect) {
    cause->is_indirect = false;
    cause->accesses.count = 0;
  }
  if (!cause_add_access(causes, cause, access)) return;
  cause->step = step;
  cause->key = blamed->key;
  cause->rival = rival;
}
