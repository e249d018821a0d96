// Where only initialisation reached an access, its maps are exact and are counted. A map from an episode is
// only possible, so a logistic model (clues.def) gives the probability that a real run brings it.
#include "verdict/verdict.h"

#include <math.h>

#include "cost/breadth.h"
#include "cost/heat.h"
#include "verdict/candidates.h"
#include "verdict/mechanisms.h"
#include "verdict/ranks.h"
#include "verdict/thresholds.h"

#define MAP_CLUE(name, weight) weight,
#define SITE_CLUE(name, unstable, megamorphic)
static const double MAP_WEIGHTS[] = {
#include "verdict/clues.def"
};
#undef MAP_CLUE
#undef SITE_CLUE

#define MAP_CLUE(name, weight)
#define SITE_CLUE(name, unstable, megamorphic) unstable,
static const double UNSTABLE_WEIGHTS[] = {
#include "verdict/clues.def"
};
#undef SITE_CLUE

#define SITE_CLUE(name, unstable, megamorphic) megamorphic,
static const double MEGAMORPHIC_WEIGHTS[] = {
#include "verdict/clues.def"
};
#undef MAP_CLUE
#undef SITE_CLUE

static double probability_from(const float *clues, const double *weights, uint32_t count) {
  double odds = 0;
  for (uint32_t i = 0; i < count; i++) odds += clues[i] * weights[i];
  return 1 / (1 + exp(-odds));
}

static int most_probable_first(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->probability != b->probability) return COMPARE(b->probability, a->probability);
  if (a->receiver->weight != b->receiver->weight) return COMPARE(b->receiver->weight, a->receiver->weight);
  if (a->receiver->startup != b->receiver->startup)
    return COMPARE(b->receiver->startup, a->receiver->startup);
  return COMPARE(a->receiver->map.index, b->receiver->map.index);
}

typedef struct {
  uint32_t maps;
  double confidence;
} Prediction;

static uint32_t clamp(double count, uint32_t least, uint32_t most) {
  return (uint32_t)fmin(fmax(round(count), least), most);
}

// The expected number of maps beyond the first.
static double weigh_maps(Candidates *candidates) {
  double more = 0;
  candidates->list.items[0].probability = 1;
  for (uint32_t i = 1; i < candidates->list.count; i++) {
    Candidate *next = &candidates->list.items[i];
    next->probability = probability_from(next->clues, MAP_WEIGHTS, MAP_CLUES);
    more += next->probability;
  }
  return more;
}

// Counts the maps with at least this level of evidence, and adds 1 to their probability so that they sort
// first.
static uint32_t favour(Candidates *candidates, EvidenceLevel least) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < candidates->list.count; i++) {
    Candidate *next = &candidates->list.items[i];
    if (next->is_inferred || next->receiver->evidence < least) continue;
    next->probability++;
    count++;
  }
  return count;
}

// Whatever the model says, maps with strong or exact evidence are believed.
static Odds raise_by_evidence(const Candidates *candidates, Odds odds, uint32_t strong, uint32_t exact) {
  uint32_t strong_kinds = 0, limit = cache_limit(candidates->facts->target);
  for (uint32_t i = 0; i < candidates->list.count; i++)
    strong_kinds +=
        candidates->list.items[i].probability >= 1 && candidates->list.items[i].clues[CLUE_VARIANT] == 0;
  if (strong > 1) odds.unstable = fmax(odds.unstable, exact > 1 ? 1 : UNSTABLE_IF_STRONG);
  if (strong > limit && (exact > limit || strong_kinds > limit))
    odds.megamorphic = fmax(odds.megamorphic, exact > limit ? 1 : MEGAMORPHIC_IF_STRONG);
  return odds;
}

// `more` is the expected number of maps beyond the first.
static Prediction predict(const Candidates *candidates, Odds odds, double more) {
  uint32_t count = candidates->list.count, limit = cache_limit(candidates->facts->target);
  bool has_suite = candidates->facts->trials.count >= SUITE_TRIALS;
  if (count > limit && odds.megamorphic >= (has_suite ? MEGAMORPHIC_BESIDE_TESTS : MEGAMORPHIC_FROM))
    return (Prediction){clamp(1 + more, limit + 1, count), odds.megamorphic};
  if (count > 1 && odds.unstable >= UNSTABLE_FROM)
    return (Prediction){clamp(1 + more, 2, limit), odds.unstable - odds.megamorphic};
  return (Prediction){1, 1 - odds.unstable};
}

static Prediction weigh(Candidates *candidates, Site *site, const Poll *poll) {
  double more = weigh_maps(candidates);
  candidates->clues[CLUE_MORE_MAPS] = (float)log(more + UNSEEN_MAPS);
  Odds odds = {.unstable = probability_from(candidates->clues, UNSTABLE_WEIGHTS, SITE_CLUES)};
  odds.megamorphic = odds.unstable * probability_from(candidates->clues, MEGAMORPHIC_WEIGHTS, SITE_CLUES);
  uint32_t strong = favour(candidates, EVIDENCE_STRONG), exact = favour(candidates, EVIDENCE_EXACT);
  if (!poll || !poll_mean(poll, (uint32_t)(site - candidates->facts->sites.items), &odds))
    odds = raise_by_evidence(candidates, odds, strong, exact);
  vec_sort(&candidates->list, most_probable_first);
  site->unstable = (float)odds.unstable;
  site->megamorphic = (float)odds.megamorphic;
  return predict(candidates, odds, fmax(more, strong - 1.0));
}

// Tests are not the code's users, so what they show is only likely.
static void temper(Site *site) {
  bool is_megamorphic = site->state == CACHE_MEGAMORPHIC;
  site->confidence *= (float)(site->maps.count == 1 ? TESTED_MONOMORPHIC
                              : is_megamorphic      ? TESTED_MEGAMORPHIC
                                                    : TESTED_POLYMORPHIC);
  site->complete &= site->unlisted.startup == 0;
}

static void decide(Facts *facts, Candidates *candidates, Site *site, const Poll *poll) {
  bool is_exact = site_is_exact(site);
  bool saw_all =
      !site->unknown.startup && !site->unknown.explored && !site->overflowed && !site->saw_doubtful;
  Prediction prediction = is_exact ? (Prediction){candidates->list.count, saw_all ? 1 : INCOMPLETE_CONFIDENCE}
                                   : weigh(candidates, site, poll);
  const Feedback *own = &candidates->feedback[site - facts->sites.items];
  bool lists_all = site->sightings.count > 0 && candidates->list.count >= own->count && !own->omits_rare;
  for (uint32_t i = 0; i < candidates->list.count; i++) {
    const Candidate *candidate = &candidates->list.items[i];
    if (i < prediction.maps) vec_push(&facts->arena, &site->maps, candidate->receiver->map);
    lists_all &= i < prediction.maps || candidate->is_inferred;
  }
  site->state = cache_state(facts->target, prediction.maps);
  if (is_exact) {
    site->unstable = prediction.maps > 1;
    site->megamorphic = site->state == CACHE_MEGAMORPHIC;
  }
  site->complete = lists_all && saw_all;
  site->confidence = (float)prediction.confidence;
  if (site->rank == RANK_TESTS) temper(site);
}

void verdict_decide(Facts *facts, const Poll *poll) {
  ranks_apply(facts);
  Candidates candidates = candidates_begin(facts);
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    Site *site = &facts->sites.items[i];
    site->heat = tally_heat(&site->tally);
    candidates_collect(&candidates, i);
    if (candidates.list.count > 0) {
      decide(facts, &candidates, site, poll);
    } else {
      site->unknown_reason =
          site->tally.startup || site->tally.explored ? REASON_UNKNOWN_VALUE : REASON_NOT_REACHED;
    }
  }
  arena_free(&candidates.arena);
  facts->usual_breadth = breadth_usual(facts);
  mechanisms_decide(facts);
}
