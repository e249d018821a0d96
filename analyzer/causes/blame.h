// What the finders of causes share.
#pragma once
#include "causes/causes.h"

// Valid until the next is made.
Cause *cause_new(Causes *causes, CauseKind kind, Place place, uint32_t step);
// The cause of this kind that was made at this place; or else a new one.
Cause *cause_at(Causes *causes, CauseKind kind, Place place, uint32_t step);
void cause_add_key(Causes *causes, Cause *cause, uint32_t key);
// Accesses must be added site by site. Returns whether this one is the worst so far.
bool cause_add_access(Causes *causes, Cause *cause, SlowAccess access);

// The evidence that such objects reach the site; see SlowAccess.evidence.
double sighting_evidence(const Site *site, const Sighting *sighting);
// The same for a sighting that matters only if another map comes too.
double meeting_evidence(const Site *site, const Sighting *sighting);
double step_evidence(const Step *step);
// The share of its cost that an access with this evidence counts for in a ranking.
double evidence_factor(double evidence);
// Whether something counts for enough, beside the best of its finding, that the finding may stand at it. Of
// those, the first in the source is taken: which of them is best would change with the client's choices.
static inline bool is_in_front(double weight, double best) { return weight >= best * MIN_LEADING_SHARE; }
// The sighting's part of the site's heat.
double sighting_heat(const Site *site, const Sighting *sighting);
// The sighting of this history, or NULL.
const Sighting *site_sighting(const Site *site, uint32_t step);
// The map's position in Site.maps, or NONE if the verdict does not expect it.
uint32_t site_map_index(const Site *site, MapId map);

// Blames the steps at which two histories that meet at a site part. Returns whether that explains the
// difference.
bool blame_split(Causes *causes, SlowAccess access);
// Whether the two differ because one was given another prototype. If so, blame_swap does as blame_split does.
bool differ_by_swap(const Facts *facts, SlowAccess access);
bool blame_swap(Causes *causes, SlowAccess access);
// As blame_split, where one class or prototype in the source was made more than once.
bool blame_roots(Causes *causes, SlowAccess access);
// Adds the access to the cause of this kind at the step.
void blame_step(Causes *causes, CauseKind kind, uint32_t step, uint32_t rival, SlowAccess access,
                bool is_indirect);
// Whether a step that adds a property does so conditionally or late.
CauseKind field_cause_kind(const Histories *histories, const Step *step);
// Exchanges `step` and `other`.
SlowAccess swap_sides(SlowAccess access);
// How alike two histories are, to choose which to compare; 0 if no split can lie between them.
uint32_t split_likeness(const Histories *histories, uint32_t left, uint32_t right);

// An access at which several maps meet with no split between them.
typedef struct {
  uint32_t site;
  double heat;
  double probability;     // That it sees as many maps.
  IdVec members;          // A history for each.
  uint32_t with_evidence; // How many of them a real run is expected to show.
  bool has_field;         // Most have the property as their own.
  bool is_duck_typed;     // They are unrelated, and the access only asks which of them have its property.
  uint32_t cache_limit;   // Of the target.
} FamilyAccess;

typedef Vec(FamilyAccess) FamilyAccesses;

void find_splits(Causes *causes, FamilyAccesses *family_accesses);
// Directly after find_splits.
void find_duplicates(Causes *causes);
void find_families(Causes *causes, FamilyAccesses *family_accesses);
// A new family of all the maps at a site, with no accesses yet; NULL if a cache holds them.
Cause *family_at(Causes *causes, uint32_t site);
// Directly after find_families.
void find_rereads(Causes *causes);
void blame_later_deletes(Causes *causes, const CauseFilter *filter);
void find_events(Causes *causes);
void find_field_changes(Causes *causes);
// After merge_causes. The causes that it adds are yet to be weighed.
void find_costly_accesses(Causes *causes);
// Its accesses must be ranked.
double cause_confidence(const Facts *facts, const Cause *cause);
// The causes must be ranked, the worst first.
void merge_causes(Causes *causes, const CauseFilter *filter);
