// What initialisation saw is exact, and is simply counted. What episodes saw could happen, but the question
// is what will: each map counts for its chance of turning up in a real run. The numbers are fitted to the
// corpus.
#include "facts/verdict.h"

#include <math.h>

#include "facts/arrivals.h"

// Expected numbers of maps.
static const double POLYMORPHIC_FROM = 1.46;
static const double MEGAMORPHIC_FROM = 5.30;

// A map's chance grows with its episodes, and with its share of the access's.
static const double CHANCE_PER_EPISODE = 2.56;
static const double SHARE_EXPONENT = 0.08;

// What is left of that chance if the map is ...
static const double NEVER_TOGETHER = 1.00;  // never seen in one episode with another;
static const double SUPPLIED = 1.00;        // of an object that the client chose;
static const double NOT_CREDIBLE = 0.21;    // built only on forced paths;
static const double BUILT_VARIANT = 0.53;   // another variant of a commoner kind, by options;
static const double LATE_VARIANT = 0.83;    // the same, by the order of calls;
static const double FURTHER_VARIANT = 0.95; // for each such variant before it;
static const double OTHER_ARRAY = 0.30;   // another elements kind, which a cache may replace rather than add;
static const double MADE_UP_ARRAY = 0.24; // that of an input, whose kind is not known;
static const double PRIMITIVE = 0.59;     // a primitive's, beside another type;
static const double FROM_VARIABLE = 0.54; // seen only at another access of the same variable;
static const double FROM_KIND = 0.16;     // seen only where the same objects come more often.
// How fast a map's absence from an access shows that it does not come there.
static const double ABSENCE = 2.70;

typedef struct {
  const Arrival *arrival;
  double chance;
  bool is_borrowed;
} Candidate;

typedef struct {
  Arena arena;
  Facts *facts;
  const Arrivals *arrivals; // By site.
  Table
      best_of_variable; // From a variable and a map to the site of that variable that has the most episodes.
  Table best_of_map;    // From a map to the busiest site at which it is the commonest.
  Table nearest_of_variable; // From a variable to its latest site that was reached.
  Vec(Candidate) candidates;
} Judge;

static double own_chance(const Arrival *arrival, const Arrivals *site) {
  if (arrival->startup > 0) return 1;
  if (arrival->weight == 0) return 0;
  double chance =
      (1 - exp(-CHANCE_PER_EPISODE * arrival->weight)) * pow(arrival->weight / site->weight, SHARE_EXPONENT);
  if (arrival->together == 0) chance *= NEVER_TOGETHER;
  if (!arrival->is_credible) chance *= NOT_CREDIBLE;
  return chance * (1 - (1 - SUPPLIED) * arrival->supplied / arrival->weight);
}

static double novelty(const Judge *judge, const Arrival *arrival) {
  uint32_t relatives = 0;
  bool meets_made_up = arrival->is_made_up;
  for (uint32_t i = 0; i < judge->candidates.count; i++) {
    const Arrival *commoner = judge->candidates.items[i].arrival;
    relatives += commoner->kind == arrival->kind;
    meets_made_up |= commoner->is_made_up;
  }
  if (arrival->is_primitive || judge->candidates.items[0].arrival->is_primitive) return PRIMITIVE;
  if (relatives == 0) return 1;
  double first = arrival->is_array  ? (meets_made_up ? MADE_UP_ARRAY : OTHER_ARRAY)
                 : arrival->is_late ? LATE_VARIANT
                                    : BUILT_VARIANT;
  return first * pow(FURTHER_VARIANT, relatives - 1);
}

static void add_candidate(Judge *judge, const Arrival *arrival, double chance, bool is_borrowed) {
  for (uint32_t i = 0; i < judge->candidates.count; i++) {
    Candidate *known = &judge->candidates.items[i];
    if (map_equal(known->arrival->map, arrival->map)) return;
  }
  if (judge->candidates.count == 0) {
    chance = 1;
  } else if (is_borrowed || arrival->startup == 0) {
    chance *= novelty(judge, arrival);
  }
  vec_push(&judge->arena, &judge->candidates, (Candidate){arrival, chance, is_borrowed});
}

// An access that few episodes reached may well get the maps that its objects have at a busier one.
static void borrow(Judge *judge, const Arrivals *own, uint32_t lender, double trust, bool same_kind_only) {
  if (lender == NONE || &judge->arrivals[lender] == own) return;
  const Arrivals *lent = &judge->arrivals[lender];
  for (uint32_t i = 0; i < lent->count; i++) {
    const Arrival *arrival = &lent->items[i];
    if (arrival->weight == 0 ||
        (same_kind_only && (arrival->is_array || arrival->kind != own->items[0].kind)))
      continue;
    double unseen = exp(-ABSENCE * own->weight * arrival->weight / lent->weight);
    add_candidate(judge, arrival, trust * unseen * own_chance(arrival, lent), true);
  }
}

static void keep_busier(Judge *judge, Table *table, uint64_t key, uint32_t site) {
  uint32_t *best = table_slot(&judge->arena, table, key);
  if (*best == NONE || judge->arrivals[site].weight > judge->arrivals[*best].weight) *best = site;
}

static void index_lenders(Judge *judge) {
  for (uint32_t i = judge->facts->sites.count; i-- > 0;) {
    const Site *site = &judge->facts->sites.items[i];
    const Arrivals *arrivals = &judge->arrivals[i];
    if (arrivals->count == 0) continue;
    if (site->variable != NONE) table_set(&judge->arena, &judge->nearest_of_variable, site->variable, i);
    if (site->tally.explored == 0 || arrivals->count == 1) continue;
    keep_busier(judge, &judge->best_of_map, arrivals->items[0].map.index, i);
    for (uint32_t j = 0; site->variable != NONE && j < arrivals->count; j++) {
      keep_busier(judge, &judge->best_of_variable, table_pair(site->variable, arrivals->items[j].map.index),
                  i);
    }
  }
}

static void collect_candidates(Judge *judge, uint32_t index) {
  const Site *site = &judge->facts->sites.items[index];
  const Arrivals *own = &judge->arrivals[index];
  judge->candidates.count = 0;
  for (uint32_t i = 0; i < own->count; i++)
    add_candidate(judge, &own->items[i], own_chance(&own->items[i], own), false);
  if (own->count == 0) {
    // In a program that ran exactly, what was not reached does not run.
    uint32_t lender = table_get(&judge->nearest_of_variable, site->variable);
    if (lender != NONE && judge->facts->episodes > 0) borrow(judge, own, lender, FROM_VARIABLE, false);
    return;
  }
  if (site->variable != NONE) table_set(&judge->arena, &judge->nearest_of_variable, site->variable, index);
  if (site->tally.explored == 0) return;
  uint32_t commonest = own->items[0].map.index;
  borrow(judge, own, table_get(&judge->best_of_variable, table_pair(site->variable, commonest)),
         FROM_VARIABLE, false);
  borrow(judge, own, table_get(&judge->best_of_map, commonest), FROM_KIND, true);
}

static int likeliest_first(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  if (a->chance != b->chance) return COMPARE(b->chance, a->chance);
  if (a->arrival->weight != b->arrival->weight) return COMPARE(b->arrival->weight, a->arrival->weight);
  if (a->arrival->startup != b->arrival->startup) return COMPARE(b->arrival->startup, a->arrival->startup);
  return COMPARE(a->arrival->map.index, b->arrival->map.index);
}

static uint32_t believed_count(double expected, uint32_t candidates, bool is_exact) {
  uint32_t count = (uint32_t)lround(expected);
  if (is_exact) return count;
  if (expected < POLYMORPHIC_FROM) return 1;
  if (expected >= MEGAMORPHIC_FROM && candidates > MAX_POLYMORPHIC_MAPS) {
    return count > MAX_POLYMORPHIC_MAPS ? count : MAX_POLYMORPHIC_MAPS + 1;
  }
  return count < 2 ? 2 : count > MAX_POLYMORPHIC_MAPS ? MAX_POLYMORPHIC_MAPS : count;
}

static void decide(Judge *judge, Site *site) {
  double expected = 0;
  for (uint32_t i = 0; i < judge->candidates.count; i++) expected += judge->candidates.items[i].chance;
  vec_sort(&judge->candidates, likeliest_first);
  bool is_exact = site->tally.explored == 0 && site->sightings.count > 0;
  uint32_t count = believed_count(expected, judge->candidates.count, is_exact), own = 0, own_believed = 0;
  for (uint32_t i = 0; i < judge->candidates.count; i++) {
    const Candidate *candidate = &judge->candidates.items[i];
    if (i < count) vec_push(&judge->facts->arena, &site->maps, candidate->arrival->map);
    own += !candidate->is_borrowed;
    own_believed += !candidate->is_borrowed && i < count;
  }
  site->state = cache_state(count);
  bool saw_unknown = site->unknown.startup > 0 || site->unknown.explored > 0;
  site->complete = own > 0 && own_believed == own && !saw_unknown && !site->overflowed && !site->saw_doubtful;
  site->confidence = is_exact && site->complete ? 1 : 0.7F;
}

void verdict_decide(Facts *facts) {
  Judge judge = {.facts = facts};
  judge.arrivals = arrivals_gather(&judge.arena, facts);
  index_lenders(&judge);
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    Site *site = &facts->sites.items[i];
    site->heat = facts_heat(&site->tally);
    collect_candidates(&judge, i);
    if (judge.candidates.count > 0) {
      decide(&judge, site);
    } else {
      site->doubt = site->tally.startup || site->tally.explored ? DOUBT_UNKNOWN_VALUE : DOUBT_NOT_REACHED;
    }
  }
  arena_free(&judge.arena);
}
