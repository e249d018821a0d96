#include "verdict/candidates.h"

#include <math.h>

// Keeps the logarithm of a weight finite.
static const double TRACE = 0.05;

enum { LEAST_LEAD = 2 };

static float log_share(double part, double whole) { return (float)log((part + TRACE) / (whole + TRACE)); }
static float share(double part, double whole) { return whole > 0 ? (float)(part / whole) : 0; }

static void keep_busier(Candidates *all, Table *table, uint64_t key, uint32_t site) {
  uint32_t *best = table_slot(&all->arena, table, key);
  if (*best == NONE || all->arrivals[site].weight > all->arrivals[*best].weight) *best = site;
}

// The accesses of one name.
typedef struct Namesakes {
  uint32_t count, lead; // The majority's, over all the others.
  uint64_t kind;        // What most of them get most.
  uint32_t latest;      // One of those.
} Namesakes;

static void count_namesake(Namesakes *namesakes, uint32_t site, uint64_t kind) {
  namesakes->count++;
  if (namesakes->lead == 0) namesakes->kind = kind;
  namesakes->lead += kind == namesakes->kind ? 1 : -1U;
  if (kind == namesakes->kind) namesakes->latest = site;
}

static uint32_t lender_by_name(const Candidates *all, uint32_t key) {
  const Namesakes *namesakes = key == NONE ? NULL : &all->namesakes[key];
  if (!namesakes || namesakes->lead < LEAST_LEAD || namesakes->lead * 2 < namesakes->count) return NONE;
  Sort sort = all->arrivals[namesakes->latest].items[0].sort;
  return sort == SORT_INSTANCE || sort == SORT_PLAIN ? namesakes->latest : NONE;
}

Candidates candidates_begin(const Facts *facts) {
  Candidates all = {.facts = facts};
  all.arrivals = arrivals_gather(&all.arena, facts);
  all.namesakes = ARENA_ARRAY(&all.arena, Namesakes, facts->keys.texts.count);
  for (uint32_t i = facts->sites.count; i-- > 0;) {
    const Site *site = &facts->sites.items[i];
    const Arrivals *arrivals = &all.arrivals[i];
    if (arrivals->count == 0) continue;
    // A store that adds the property sees the object before it has it.
    if (site->key != NONE && arrivals->items[0].supplied < arrivals->items[0].executions &&
        !(site->is_store && arrivals->items[0].absent))
      count_namesake(&all.namesakes[site->key], i, arrivals->items[0].kind);
    if (site->variable != NONE) table_set(&all.arena, &all.nearest_of_variable, site->variable, i);
    if (site->tally.explored == 0 || arrivals->count == 1) continue;
    keep_busier(&all, &all.best_of_map, arrivals->items[0].map.index, i);
    for (uint32_t j = 0; site->variable != NONE && j < arrivals->count; j++) {
      keep_busier(&all, &all.best_of_variable, table_pair(site->variable, arrivals->items[j].map.index), i);
    }
  }
  return all;
}

// What the map is like, beside those that are commoner.
static void compare(const Candidates *all, Candidate *candidate) {
  const Arrival *arrival = candidate->arrival, *first = all->list.items[0].arrival;
  uint32_t relatives = 0;
  for (uint32_t i = 0; i < all->list.count; i++)
    relatives += all->list.items[i].arrival->kind == arrival->kind;
  bool is_array = arrival->sort == SORT_ARRAY, is_variant = relatives > 0 && !is_array;
  float *clues = candidate->clues;
  clues[CLUE_ANY_MAP] = 1;
  clues[CLUE_RANK] = logf((float)all->list.count);
  clues[CLUE_BUILDERS] = log1pf((float)arrival->builders);
  clues[CLUE_NOT_CREDIBLE] = !arrival->is_credible;
  clues[CLUE_VARIANT] = is_variant;
  clues[CLUE_FURTHER_VARIANT] = is_variant ? logf((float)relatives) : 0;
  clues[CLUE_LATE_VARIANT] = is_variant && arrival->is_late;
  clues[CLUE_PLAIN] = arrival->sort == SORT_PLAIN;
  clues[CLUE_DICTIONARY] = arrival->is_dictionary;
  clues[CLUE_OTHER_SORT] = arrival->sort != first->sort;
  clues[CLUE_PRIMITIVE] = arrival->sort == SORT_PRIMITIVE || first->sort == SORT_PRIMITIVE;
  clues[CLUE_ARRAY_VARIANT] = is_array && relatives > 0;
  clues[CLUE_WARM_UP] = is_array && (arrival->is_warm_up || first->is_warm_up);
  clues[CLUE_MADE_UP] = arrival->is_made_up || first->is_made_up;
  clues[CLUE_SUPPLIED] = share(arrival->supplied, arrival->executions);
  clues[CLUE_FIRST_SUPPLIED] = share(first->supplied, first->executions);
  clues[CLUE_TOGETHER_SHARE] = share(arrival->together, arrival->episodes);
}

static Candidate *candidate_for(Candidates *all, const Arrival *arrival, bool is_borrowed) {
  for (uint32_t i = 0; i < all->list.count; i++) {
    if (map_equal(all->list.items[i].arrival->map, arrival->map)) return &all->list.items[i];
  }
  Candidate candidate = {.arrival = arrival, .is_borrowed = is_borrowed};
  if (all->list.count > 0) compare(all, &candidate);
  vec_push(&all->arena, &all->list, candidate);
  return vec_last(&all->list);
}

static void add_own(Candidates *all, const Arrivals *own, const Arrival *arrival) {
  float *clues = candidate_for(all, arrival, false)->clues;
  clues[CLUE_SEEN] = 1;
  clues[CLUE_SEEN_AT_STARTUP] = arrival->startup > 0;
  clues[CLUE_WEIGHT] = (float)log1p(arrival->weight);
  clues[CLUE_FAINT] = (float)exp(-4 * arrival->weight);
  clues[CLUE_SHARE] = log_share(arrival->weight, own->weight);
  clues[CLUE_EPISODES] = log1pf((float)arrival->episodes);
  clues[CLUE_TOGETHER] = log1pf((float)arrival->together);
  clues[CLUE_LACKS_PROPERTY] = fabsf(share(arrival->absent, arrival->executions) -
                                     share(own->items[0].absent, own->items[0].executions));
}

// An access that few episodes reached may well get the maps that its objects have at a busier one. `clue` is
// CLUE_ON_VARIABLE or CLUE_OF_KIND, which a share and a weight follow.
static void borrow(Candidates *all, const Arrivals *own, uint32_t lender, int clue) {
  if (lender == NONE) return;
  const Arrivals *lent = &all->arrivals[lender];
  for (const Arrival *arrival = lent->items; arrival < lent->items + lent->count; arrival++) {
    bool is_related =
        clue == CLUE_ON_VARIABLE || (arrival->sort != SORT_ARRAY && arrival->kind == own->items[0].kind);
    if (arrival->weight == 0 || !is_related) continue;
    Candidate *candidate = candidate_for(all, arrival, true);
    candidate->clues[clue] = 1;
    candidate->clues[clue + 1] = log_share(arrival->weight, lent->weight);
    candidate->clues[clue + 2] = (float)log1p(arrival->weight);
    float expected_here = (float)log1p(own->weight * arrival->weight / lent->weight);
    if (candidate->is_borrowed)
      candidate->clues[CLUE_OVERDUE] = fmaxf(candidate->clues[CLUE_OVERDUE], expected_here);
  }
}

static void borrow_maps(Candidates *all, uint32_t index) {
  const Site *site = &all->facts->sites.items[index];
  const Arrivals *own = &all->arrivals[index];
  if (own->count == 0) {
    // In a program that ran exactly, what was not reached does not run.
    if (all->facts->episodes == 0) return;
    uint32_t lender = table_get(&all->nearest_of_variable, site->variable);
    all->clues[CLUE_BY_NAME] = lender == NONE;
    borrow(all, own, lender != NONE ? lender : lender_by_name(all, site->key), CLUE_ON_VARIABLE);
    return;
  }
  if (site->variable != NONE) table_set(&all->arena, &all->nearest_of_variable, site->variable, index);
  if (site->tally.explored == 0) return;
  uint32_t commonest = own->items[0].map.index;
  borrow(all, own, table_get(&all->best_of_variable, table_pair(site->variable, commonest)),
         CLUE_ON_VARIABLE);
  borrow(all, own, table_get(&all->best_of_map, commonest), CLUE_OF_KIND);
}

void candidates_collect(Candidates *all, uint32_t index) {
  const Site *site = &all->facts->sites.items[index];
  const Arrivals *own = &all->arrivals[index];
  all->list.count = 0;
  all->clues[CLUE_BY_NAME] = 0;
  // A map without weight came only in other runs of a module, and there met no other.
  for (uint32_t i = 0; i < own->count && (i == 0 || own->items[i].weight > 0); i++)
    add_own(all, own, &own->items[i]);
  borrow_maps(all, index);
  all->clues[CLUE_ANY_SITE] = 1;
  all->clues[CLUE_DOUBTFUL] = all->list.count > 0 && all->list.items[0].arrival->is_doubtful;
  all->clues[CLUE_UNKNOWN_PLAIN] =
      all->list.count > 0 && all->list.items[0].arrival->sort == SORT_PLAIN && site->unknown.credible > 0;
  all->clues[CLUE_BUSY] = (float)log1p(own->weight);
  all->clues[CLUE_UNKNOWN_SHARE] = share(site->unknown.episodes, site->tally.episodes);
  all->clues[CLUE_UNREACHED] = own->count == 0;
  all->clues[CLUE_ARRAY] = all->list.count > 0 && all->list.items[0].arrival->sort == SORT_ARRAY;
}
