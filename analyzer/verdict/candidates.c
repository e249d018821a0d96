#include "verdict/candidates.h"

#include <math.h>

#include "verdict/thresholds.h"

static float share(double part, double whole) { return whole > 0 ? (float)(part / whole) : 0; }

static void keep_busier(Candidates *all, Table *table, uint64_t key, uint32_t site) {
  uint32_t *best = table_slot(&all->arena, table, key);
  if (*best == NONE || all->feedback[site].weight > all->feedback[*best].weight) *best = site;
}

// A majority vote (Boyer-Moore) among the accesses of one property name, on the kind of their commonest
// receiver.
typedef struct NameVote {
  uint32_t count, lead; // The votes cast, and the lead of `kind` over all the others.
  uint64_t kind;        // The leading kind.
  uint32_t latest;      // The last site that voted for it.
} NameVote;

static void add_vote(NameVote *votes, uint32_t site, uint64_t kind) {
  votes->count++;
  if (votes->lead == 0) votes->kind = kind;
  votes->lead += kind == votes->kind ? 1 : -1U;
  if (kind == votes->kind) votes->latest = site;
}

static uint32_t source_by_name(const Candidates *all, uint32_t key) {
  const NameVote *votes = key == NONE ? NULL : &all->votes[key];
  if (!votes || votes->lead < MIN_VOTE_LEAD || votes->lead * 2 < votes->count) return NONE;
  ReceiverType type = all->feedback[votes->latest].items[0].type;
  return type == RECEIVER_INSTANCE || type == RECEIVER_PLAIN ? votes->latest : NONE;
}

Candidates candidates_begin(const Facts *facts) {
  Candidates all = {.facts = facts};
  all.feedback = feedback_gather(&all.arena, facts);
  all.votes = ARENA_ARRAY(&all.arena, NameVote, facts->keys.texts.count);
  for (uint32_t i = facts->sites.count; i-- > 0;) {
    const Site *site = &facts->sites.items[i];
    const Feedback *feedback = &all.feedback[i];
    if (feedback->count == 0) continue;
    // A store that adds the property sees the object before it has it.
    if (site->key != NONE && feedback->items[0].supplied < feedback->items[0].executions &&
        !(site->is_store && feedback->items[0].absent))
      add_vote(&all.votes[site->key], i, feedback->items[0].kind);
    if (site->variable != NONE) table_set(&all.arena, &all.nearest_of_variable, site->variable, i);
    if (site->tally.explored == 0 || feedback->count == 1) continue;
    keep_busier(&all, &all.best_of_map, feedback->items[0].map.index, i);
    for (uint32_t j = 0; site->variable != NONE && j < feedback->count; j++) {
      keep_busier(&all, &all.best_of_variable, table_pair(site->variable, feedback->items[j].map.index), i);
    }
  }
  return all;
}

// Sets the clues that compare the map with the commoner ones at the access.
static void compare(const Candidates *all, Candidate *candidate) {
  const Receiver *receiver = candidate->receiver, *first = all->list.items[0].receiver;
  uint32_t relatives = 0;
  for (uint32_t i = 0; i < all->list.count; i++)
    relatives += all->list.items[i].receiver->kind == receiver->kind;
  bool is_array = receiver->type == RECEIVER_ARRAY, is_variant = relatives > 0 && !is_array;
  float *clues = candidate->clues;
  clues[CLUE_ANY_MAP] = 1;
  clues[CLUE_RANK] = logf((float)all->list.count);
  clues[CLUE_VARIANT] = is_variant;
  clues[CLUE_FURTHER_VARIANT] = is_variant ? logf((float)relatives) : 0;
  clues[CLUE_LATE_VARIANT] = is_variant && receiver->is_late;
  clues[CLUE_PLAIN] = receiver->type == RECEIVER_PLAIN;
  clues[CLUE_DICTIONARY] = receiver->is_dictionary;
  clues[CLUE_OTHER_TYPE] = receiver->type != first->type;
  clues[CLUE_PRIMITIVE] = receiver->type == RECEIVER_PRIMITIVE || first->type == RECEIVER_PRIMITIVE;
  clues[CLUE_ARRAY_VARIANT] = is_array && relatives > 0;
  clues[CLUE_WARM_UP] = is_array && (receiver->is_warm_up || first->is_warm_up);
  clues[CLUE_SYNTHETIC] = receiver->is_synthetic || first->is_synthetic;
  clues[CLUE_SUPPLIED] = share(receiver->supplied, receiver->executions);
  clues[CLUE_FIRST_SUPPLIED] = share(first->supplied, first->executions);
}

static Candidate *candidate_for(Candidates *all, const Receiver *receiver, bool is_inferred) {
  for (uint32_t i = 0; i < all->list.count; i++) {
    if (map_equal(all->list.items[i].receiver->map, receiver->map)) return &all->list.items[i];
  }
  Candidate candidate = {.receiver = receiver, .is_inferred = is_inferred};
  if (all->list.count > 0) compare(all, &candidate);
  vec_push(&all->arena, &all->list, candidate);
  return vec_last(&all->list);
}

static void add_own(Candidates *all, const Feedback *own, const Receiver *receiver) {
  float *clues = candidate_for(all, receiver, false)->clues;
  clues[CLUE_SEEN] = 1;
  clues[CLUE_SEEN_AT_STARTUP] = receiver->startup > 0;
  clues[CLUE_WEIGHT] = (float)log1p(receiver->weight);
  clues[CLUE_EPISODES] = log1pf((float)receiver->episodes);
  clues[CLUE_TOGETHER] = log1pf((float)receiver->together);
  clues[CLUE_LACKS_PROPERTY] = fabsf(share(receiver->absent, receiver->executions) -
                                     share(own->items[0].absent, own->items[0].executions));
}

// An access that few episodes reached may well get the maps that its objects have at a busier one. `clue` is
// CLUE_ON_VARIABLE or CLUE_OF_KIND.
static void infer_from(Candidates *all, const Feedback *own, uint32_t source, int clue) {
  if (source == NONE) return;
  const Feedback *theirs = &all->feedback[source];
  for (const Receiver *receiver = theirs->items; receiver < theirs->items + theirs->count; receiver++) {
    bool is_related = clue == CLUE_ON_VARIABLE ||
                      (receiver->type != RECEIVER_ARRAY && receiver->kind == own->items[0].kind);
    if (receiver->weight == 0 || !is_related) continue;
    Candidate *candidate = candidate_for(all, receiver, true);
    candidate->clues[clue] = 1;
    candidate->clues[clue == CLUE_ON_VARIABLE ? CLUE_VARIABLE_WEIGHT : CLUE_KIND_WEIGHT] =
        (float)log1p(receiver->weight);
    float expected_here = (float)log1p(own->weight * receiver->weight / theirs->weight);
    if (candidate->is_inferred)
      candidate->clues[CLUE_OVERDUE] = fmaxf(candidate->clues[CLUE_OVERDUE], expected_here);
  }
}

static void infer_maps(Candidates *all, uint32_t index) {
  const Site *site = &all->facts->sites.items[index];
  const Feedback *own = &all->feedback[index];
  if (own->count == 0) {
    // With no episodes the whole program ran, so an access that it did not reach is dead.
    if (all->facts->episodes == 0 || site->kind == SITE_ITERATED) return;
    uint32_t source = table_get(&all->nearest_of_variable, site->variable);
    all->clues[CLUE_BY_NAME] = source == NONE;
    infer_from(all, own, source != NONE ? source : source_by_name(all, site->key), CLUE_ON_VARIABLE);
    return;
  }
  if (site->variable != NONE) table_set(&all->arena, &all->nearest_of_variable, site->variable, index);
  if (site->tally.explored == 0) return;
  uint32_t commonest = own->items[0].map.index;
  infer_from(all, own, table_get(&all->best_of_variable, table_pair(site->variable, commonest)),
             CLUE_ON_VARIABLE);
  infer_from(all, own, table_get(&all->best_of_map, commonest), CLUE_OF_KIND);
}

void candidates_collect(Candidates *all, uint32_t index) {
  const Site *site = &all->facts->sites.items[index];
  const Feedback *own = &all->feedback[index];
  all->list.count = 0;
  all->clues[CLUE_BY_NAME] = 0;
  // A map with no weight was seen only when a module was run again, and met no other map there.
  for (uint32_t i = 0; i < own->count && (i == 0 || own->items[i].weight > 0); i++)
    add_own(all, own, &own->items[i]);
  infer_maps(all, index);
  all->clues[CLUE_ANY_SITE] = 1;
  all->clues[CLUE_APPROXIMATE] = all->list.count > 0 && all->list.items[0].receiver->is_approximate;
  all->clues[CLUE_UNKNOWN_PLAIN] = all->list.count > 0 &&
                                   all->list.items[0].receiver->type == RECEIVER_PLAIN &&
                                   site->unknown.credible > 0;
  all->clues[CLUE_BUSY] = (float)log1p(own->weight);
  all->clues[CLUE_UNKNOWN_SHARE] = share(site->unknown.episodes, site->tally.episodes);
  all->clues[CLUE_UNREACHED] = own->count == 0;
  all->clues[CLUE_ARRAY] = all->list.count > 0 && all->list.items[0].receiver->type == RECEIVER_ARRAY;
}
