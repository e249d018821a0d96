// Chooses which of the maps at each access to compare. Each is joined to the one most like it, so that n maps
// give at most n - 1 splits, and what no split explains is left as a crowd.
#include "causes/blame.h"
#include "cost/hot_marks.h"

enum {
  CREDIBLE_BONUS = 1000
}; // Above any likeness: two credible maps are never joined through a doubtful one.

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
  uint32_t step;     // Its most credible history.
  bool has_property; // As its own.
  bool is_joined;
  Link link;       // Its best link to the maps joined so far,
  uint32_t target; // and the one that it leads to.
} Party;

typedef struct {
  Causes *causes;
  uint32_t site_id;
  const Site *site;
  double heat; // Of the objects that count.
  uint32_t count;
  Party parties[MAX_SITE_MAPS];
  IdVec party_of; // By sighting; NONE for one that does not count.
} Meeting;

static uint32_t party_with(const Meeting *meeting, MapId map) {
  for (uint32_t i = 0; i < meeting->count; i++)
    if (map_equal(meeting->parties[i].map, map)) return i;
  return NONE;
}

// The verdict says how many maps to expect, but is less sure which. So the well-attested ones take part too.
static void invite(Meeting *meeting) {
  const Site *site = meeting->site;
  meeting->count = 0;
  for (uint32_t i = 0; i < site->maps.count && i < MAX_SITE_MAPS; i++)
    meeting->parties[meeting->count++] = (Party){.map = site->maps.items[i], .step = NONE};
  for (uint32_t i = 0; i < site->sightings.count && meeting->count < MAX_SITE_MAPS; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (meeting_evidence(site, sighting) >= 1 && party_with(meeting, sighting->map) == NONE)
      meeting->parties[meeting->count++] = (Party){.map = sighting->map, .step = NONE};
  }
}

// If no object that comes has the property, they were reached through a wrong guess at what holds them.
static bool may_find_property(const Facts *facts, const Site *site) {
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step != NONE && (sighting->absent < tally_total(&sighting->tally) ||
                                   step_creation(facts, sighting->step)->root != NONE))
      return true;
  }
  return site->is_store || site->tally.startup > 0;
}

static void gather(Meeting *meeting) {
  const Site *site = meeting->site;
  bool finds_property = may_find_property(meeting->causes->facts, site);
  invite(meeting);
  meeting->party_of.count = 0;
  meeting->heat = 0;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    const Histories *histories = &meeting->causes->histories;
    bool counts = sighting->step != NONE && !history_kind(histories, sighting->step)->is_table &&
                  !sighting_is_misguess(histories, meeting->site_id, sighting);
    uint32_t index = counts ? party_with(meeting, sighting->map) : NONE;
    vec_push(meeting->causes->arena, &meeting->party_of, index);
    if (index == NONE) continue;
    Party *party = &meeting->parties[index];
    double evidence = meeting_evidence(site, sighting);
    party->evidence += evidence;
    party->own_evidence += finds_property ? evidence * sighting_own_share(sighting) : 0;
    party->has_property |= sighting->absent < tally_total(&sighting->tally);
    meeting->heat += sighting_heat(site, sighting);
    if (party->step != NONE && evidence <= party->best_evidence) continue;
    party->step = sighting->step;
    party->best_evidence = evidence;
  }
}

static double smaller(double left, double right) { return left < right ? left : right; }

// Lets each map that is not yet joined consider the sighting `from` as its partner.
static void offer_sighting(Meeting *meeting, uint32_t from) {
  const Site *site = meeting->site;
  const Sighting *joined = &site->sightings.items[from];
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    if (meeting->party_of.items[i] == NONE) continue;
    Party *party = &meeting->parties[meeting->party_of.items[i]];
    if (party->is_joined) continue;
    const Sighting *sighting = &site->sightings.items[i];
    Link link = {.step = sighting->step, .other = joined->step};
    link.likeness = split_likeness(&meeting->causes->histories, link.step, link.other);
    if (link.likeness == 0) continue;
    link.evidence = smaller(meeting_evidence(site, sighting), meeting_evidence(site, joined));
    if (link.evidence >= 1) link.likeness += CREDIBLE_BONUS;
    if (link.likeness < party->link.likeness) continue;
    if (link.likeness == party->link.likeness && link.evidence <= party->link.evidence) continue;
    party->link = link;
    party->target = meeting->party_of.items[from];
  }
}

// The best-linked map that is not yet joined, else the commonest; NONE when all are.
static uint32_t next_party(const Meeting *meeting) {
  uint32_t best = NONE;
  for (uint32_t i = 0; i < meeting->count; i++) {
    const Party *party = &meeting->parties[i];
    if (party->is_joined || party->step == NONE) continue;
    if (best == NONE || party->link.likeness > meeting->parties[best].link.likeness) best = i;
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

// That unrelated objects meet is shown only by the program: the client would bring any that fit.
static double evidence_beside(const Meeting *meeting, const Party *party, const Party *other) {
  bool is_related = histories_are_related(&meeting->causes->histories, party->step, other->step);
  return is_related ? party->evidence : party->own_evidence;
}

static bool explain(Meeting *meeting, const Party *party) {
  if (party->link.likeness == 0) return false;
  const Party *target = &meeting->parties[party->target];
  double evidence = smaller(evidence_beside(meeting, party, target), evidence_beside(meeting, target, party));
  return blame_split(meeting->causes, (Victim){.site = meeting->site_id,
                                               .step = party->link.step,
                                               .other = party->link.other,
                                               .heat = meeting->heat,
                                               .evidence = evidence});
}

static bool is_credible_member(const Meeting *meeting, const Party *party) {
  for (const Party *other = meeting->parties; other < meeting->parties + meeting->count; other++)
    if (other != party && other->step != NONE && evidence_beside(meeting, party, other) >= 1) return true;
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

// How much of a site's heat counts against a family. A read is a better place to start a cure than a store,
// and a base class's constructor sees every subclass merely because the client makes one of each.
static double family_share(const Histories *histories, const Site *site) {
  if (site_is_marked_hot(site)) return 1;
  double share = site->is_store ? 0.5 : 1;
  return is_in_construction(histories, site) ? share * site->tally.startup / (site_heat(site) + 1) : share;
}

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

static Crowd join_all(Meeting *meeting) {
  Crowd crowd = {.site = meeting->site_id, .heat = meeting->heat};
  crowd.heat *= family_share(&meeting->causes->histories, meeting->site);
  uint32_t holders = 0;
  for (uint32_t index = next_party(meeting); index != NONE; index = next_party(meeting)) {
    Party *party = &meeting->parties[index];
    party->is_joined = true;
    bool is_expected = index < meeting->site->maps.count || meeting->site->state == CACHE_MEGAMORPHIC;
    if (!explain(meeting, party) && is_expected && is_record(meeting->causes->facts, party->step)) {
      vec_push(meeting->causes->arena, &crowd.members, party->step);
      holders += party->has_property;
      crowd.credible += is_credible_member(meeting, party);
    }
    for (uint32_t i = 0; i < meeting->party_of.count; i++)
      if (meeting->party_of.items[i] == index) offer_sighting(meeting, i);
  }
  bool is_many = crowd.members.count > MAX_POLYMORPHIC_MAPS;
  crowd.chance = is_many ? meeting->site->megamorphic : meeting->site->unstable;
  crowd.has_field = is_most(holders, crowd.members.count);
  // If none has the property as its own, it is a method.
  crowd.is_motley =
      holders > 0 && !crowd.has_field && !are_mostly_related(&meeting->causes->histories, &crowd.members);
  return crowd;
}

void find_splits(Causes *causes, Crowds *crowds) {
  Meeting meeting = {.causes = causes};
  for (uint32_t id = 0; id < causes->facts->sites.count; id++) {
    const Site *site = &causes->facts->sites.items[id];
    // An access by a computed key is slow or fast by its keys, whatever the maps.
    if (site->key == NONE || site->maps.count < 2 || site->on_error_path) continue;
    meeting.site_id = id;
    meeting.site = site;
    gather(&meeting);
    Crowd crowd = join_all(&meeting);
    if (crowd.members.count > 1) vec_push(causes->arena, crowds, crowd);
  }
}
