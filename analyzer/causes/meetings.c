// Chooses which of the maps at each access to compare, by growing a spanning tree over them (Prim's
// algorithm) with likeness as the weight. So n maps give at most n - 1 splits. Those that no split explains
// are a family.
#include <math.h>

#include "causes/blame.h"
#include "cost/hot_marks.h"

typedef struct {
  uint32_t likeness;
  double evidence;
  uint32_t step, other;
} Link;

typedef struct {
  MapId map;
  double evidence;
  double own_evidence; // Leaving out the objects that the client chose.
  double best_evidence;
  uint32_t step;     // Its history with the most evidence.
  bool has_property; // As its own.
  bool is_joined;
  Link link;       // Its best link to the maps joined so far,
  uint32_t target; // and the one that it leads to.
} MapNode;

typedef struct {
  Causes *causes;
  uint32_t site_id;
  const Site *site;
  double heat; // Of the objects that count.
  uint32_t count;
  MapNode nodes[MAX_SITE_MAPS];
  IdVec node_of; // By sighting; NONE for one that does not count.
} Meeting;

static uint32_t node_with(const Meeting *meeting, MapId map) {
  for (uint32_t i = 0; i < meeting->count; i++)
    if (map_equal(meeting->nodes[i].map, map)) return i;
  return NONE;
}

// The verdict predicts the number of maps better than which they are, so maps with enough evidence are added
// too.
static void add_nodes(Meeting *meeting) {
  const Site *site = meeting->site;
  meeting->count = 0;
  for (uint32_t i = 0; i < site->maps.count && i < MAX_SITE_MAPS; i++)
    meeting->nodes[meeting->count++] = (MapNode){.map = site->maps.items[i], .step = NONE};
  for (uint32_t i = 0; i < site->sightings.count && meeting->count < MAX_SITE_MAPS; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (meeting_evidence(site, sighting) >= ENOUGH_EVIDENCE && node_with(meeting, sighting->map) == NONE)
      meeting->nodes[meeting->count++] = (MapNode){.map = sighting->map, .step = NONE};
  }
}

// False if only plain objects without the property reach a read: the client then guessed their container
// wrongly.
static bool may_find_property(const Facts *facts, const Site *site) {
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step != NONE && !sighting->is_rare &&
        (sighting->absent < tally_total(&sighting->tally) ||
         step_creation(facts, sighting->step)->root != NONE))
      return true;
  }
  return site->is_store || site->tally.startup > 0;
}

static void gather(Meeting *meeting) {
  const Site *site = meeting->site;
  bool finds_property = may_find_property(meeting->causes->facts, site);
  add_nodes(meeting);
  meeting->node_of.count = 0;
  meeting->heat = 0;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    const Histories *histories = &meeting->causes->histories;
    bool counts = sighting->step != NONE && !history_kind(histories, sighting->step)->is_table &&
                  !sighting_is_misguess(histories, meeting->site_id, sighting);
    uint32_t index = counts ? node_with(meeting, sighting->map) : NONE;
    vec_push(meeting->causes->arena, &meeting->node_of, index);
    if (index == NONE) continue;
    MapNode *node = &meeting->nodes[index];
    double evidence = meeting_evidence(site, sighting);
    node->evidence += evidence;
    node->own_evidence += finds_property ? evidence * sighting_own_share(sighting) : 0;
    node->has_property |= sighting->absent < tally_total(&sighting->tally);
    meeting->heat += sighting_heat(site, sighting);
    if (node->step != NONE && evidence <= node->best_evidence) continue;
    node->step = sighting->step;
    node->best_evidence = evidence;
  }
}

// Lets each map that is not yet joined consider the sighting `from` as its partner.
static void offer_sighting(Meeting *meeting, uint32_t from) {
  const Site *site = meeting->site;
  const Sighting *joined = &site->sightings.items[from];
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    if (meeting->node_of.items[i] == NONE) continue;
    MapNode *node = &meeting->nodes[meeting->node_of.items[i]];
    if (node->is_joined) continue;
    const Sighting *sighting = &site->sightings.items[i];
    Link link = {.step = sighting->step, .other = joined->step};
    link.likeness = split_likeness(&meeting->causes->histories, link.step, link.other);
    if (link.likeness == 0) continue;
    link.evidence = fmin(meeting_evidence(site, sighting), meeting_evidence(site, joined));
    if (link.evidence >= ENOUGH_EVIDENCE) link.likeness += EVIDENCE_BONUS;
    if (link.likeness < node->link.likeness) continue;
    if (link.likeness == node->link.likeness && link.evidence <= node->link.evidence) continue;
    node->link = link;
    node->target = meeting->node_of.items[from];
  }
}

// By their creations, and then by their steps from the last.
static int compare_histories(const Facts *facts, uint32_t left, uint32_t right) {
  const Step *steps = facts->steps.items;
  int order =
      facts_compare_places(facts, step_creation(facts, left)->place, step_creation(facts, right)->place);
  while (order == 0 && left != right && left != NONE && right != NONE) {
    order = facts_compare_places(facts, steps[left].place, steps[right].place);
    left = steps[left].parent;
    right = steps[right].parent;
  }
  return order;
}

// The branches of a test are often equally likely, so which of their maps is the commoner is chance.
static bool overtakes(const Meeting *meeting, const MapNode *node, const MapNode *commoner) {
  if (node->link.likeness != commoner->link.likeness) return node->link.likeness > commoner->link.likeness;
  return meeting->site->tally.explored > 0 && node->evidence * CLEARLY_RARER > commoner->evidence &&
         compare_histories(meeting->causes->facts, node->step, commoner->step) < 0;
}

// The best-linked map that is not yet joined, else the commonest; NONE when all are.
static uint32_t next_node(const Meeting *meeting) {
  uint32_t best = NONE;
  for (uint32_t i = 0; i < meeting->count; i++) {
    const MapNode *node = &meeting->nodes[i];
    if (node->is_joined || node->step == NONE) continue;
    if (best == NONE || overtakes(meeting, node, &meeting->nodes[best])) best = i;
  }
  return best;
}

// Arrays, strings and functions differ in ways that other rules report, or that nobody can change.
static bool is_record(const Facts *facts, uint32_t step) {
  StepKind creation = step_creation(facts, step)->kind;
  if (facts->steps.items[step].flags & STEP_ERROR_PATH) return false;
  return creation != STEP_BUILTIN && creation != STEP_ARRAY && creation != STEP_PRESIZED &&
         map_info(facts->maps, facts->steps.items[step].map).root_kind != ROOT_PROTOTYPE;
}

// For unrelated objects, only those that the program brought count: the client passes any that fit.
static double evidence_beside(const Meeting *meeting, const MapNode *node, const MapNode *other) {
  bool is_related = histories_are_related(&meeting->causes->histories, node->step, other->step);
  return is_related ? node->evidence : node->own_evidence;
}

static bool explain(Meeting *meeting, const MapNode *node) {
  if (node->link.likeness == 0) return false;
  const MapNode *target = &meeting->nodes[node->target];
  double evidence = fmin(evidence_beside(meeting, node, target), evidence_beside(meeting, target, node));
  return blame_split(meeting->causes, (SlowAccess){.site = meeting->site_id,
                                                   .step = node->link.step,
                                                   .other = node->link.other,
                                                   .heat = meeting->heat,
                                                   .evidence = evidence});
}

static bool member_has_evidence(const Meeting *meeting, const MapNode *node) {
  for (const MapNode *other = meeting->nodes; other < meeting->nodes + meeting->count; other++)
    if (other != node && other->step != NONE && evidence_beside(meeting, node, other) >= ENOUGH_EVIDENCE)
      return true;
  return false;
}

static bool is_in_construction(const Histories *histories, const Site *site) {
  if (site->function != NONE && histories->facts->functions.items[site->function].is_constructor) return true;
  for (uint32_t i = 0; i < site->sightings.count && site->is_store; i++) {
    uint32_t step = site->sightings.items[i].step;
    if (history_is_constructed_further(histories, step, site->key, site->function)) return true;
  }
  return false;
}

// How much of a site's heat counts against a family. In a constructor only start-up's counts: a base
// class's sees every subclass merely because the client makes one of each.
static double family_share(const Histories *histories, const Site *site) {
  if (site_is_marked_hot(site)) return 1;
  double share = site->is_store ? FAMILY_STORE_SHARE : 1;
  return is_in_construction(histories, site) ? share * site->tally.startup / (site_heat(site) + 1) : share;
}

// Two thirds or more.
static bool is_most(uint32_t part, uint32_t whole) { return part * 3 >= whole * 2; }

static bool are_mostly_related(const Histories *histories, const IdVec *members) {
  for (uint32_t i = 0; i * 3 <= members->count && i < members->count; i++) {
    uint32_t related = 0;
    for (uint32_t j = i; j < members->count; j++)
      related += histories_are_related(histories, members->items[i], members->items[j]);
    if (is_most(related, members->count)) return true;
  }
  return false;
}

static FamilyAccess join_all(Meeting *meeting) {
  FamilyAccess access = {.site = meeting->site_id};
  uint32_t holders = 0;
  for (uint32_t index = next_node(meeting); index != NONE; index = next_node(meeting)) {
    MapNode *node = &meeting->nodes[index];
    node->is_joined = true;
    bool is_expected = index < meeting->site->maps.count || meeting->site->state == CACHE_MEGAMORPHIC;
    if (!explain(meeting, node) && is_expected && is_record(meeting->causes->facts, node->step)) {
      vec_push(meeting->causes->arena, &access.members, node->step);
      holders += node->has_property;
      access.with_evidence += member_has_evidence(meeting, node);
    }
    for (uint32_t i = 0; i < meeting->node_of.count; i++)
      if (meeting->node_of.items[i] == index) offer_sighting(meeting, i);
  }
  access.cache_limit = cache_limit(meeting->causes->facts->target);
  bool is_many = access.members.count > access.cache_limit;
  // A full cache slows every execution, also those on objects that the analysis cannot see.
  bool may_be_full = meeting->site->megamorphic >= POSSIBLY_MEGAMORPHIC;
  access.heat = (may_be_full ? site_heat(meeting->site) : meeting->heat) *
                family_share(&meeting->causes->histories, meeting->site);
  access.probability = is_many ? meeting->site->megamorphic : meeting->site->unstable;
  access.has_field = is_most(holders, access.members.count);
  // If none has the property as its own, it is a method.
  access.is_duck_typed =
      holders > 0 && !access.has_field && !are_mostly_related(&meeting->causes->histories, &access.members);
  return access;
}

void find_splits(Causes *causes, FamilyAccesses *family_accesses) {
  Meeting meeting = {.causes = causes};
  for (uint32_t id = 0; id < causes->facts->sites.count; id++) {
    const Site *site = &causes->facts->sites.items[id];
    // An access by a computed key is slow or fast by its keys, whatever the maps.
    if (site->key == NONE || site->maps.count < 2 || site->on_error_path) continue;
    if (causes_pass_over(causes, site)) continue;
    meeting.site_id = id;
    meeting.site = site;
    gather(&meeting);
    FamilyAccess access = join_all(&meeting);
    if (access.members.count > (site->megamorphic < POSSIBLY_MEGAMORPHIC))
      vec_push(causes->arena, family_accesses, access);
  }
}
