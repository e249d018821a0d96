// What the accesses add to FieldUsage: which stores are credible, which properties are read while
// missing, and what numbers they hold.
#include "rules/cures/usage.h"

// How many objects reach an access, and how many of them are of the family.
typedef struct {
  uint64_t all, of_family;
} ReceiverCounts;

static ReceiverCounts count_receivers(const Check *check, const Site *site, uint32_t family) {
  ReceiverCounts counts = {0};
  for (const Sighting *sighting = site->sightings.items;
       sighting < site->sightings.items + site->sightings.count; sighting++) {
    uint64_t count = tally_total(&sighting->tally);
    counts.all += count;
    if (sighting->step != NONE && usage_family(check->usage, kind_of(check, sighting->step)) == family)
      counts.of_family += count;
  }
  return counts;
}

// A guessed argument never counts: no code may pass such an object there.
static bool belongs_at(const Check *check, const Site *site, const Sighting *sighting) {
  const Step *step = &check->facts->steps.items[sighting->step];
  if (sighting->tally.startup > 0) return true;
  if (sighting_is_misguess(&check->causes->histories, (uint32_t)(site - check->facts->sites.items), sighting))
    return false;
  bool is_in_constructor =
      site->function != NONE && check->facts->functions.items[site->function].is_constructor;
  if (is_in_constructor && step->parent != NONE && !(step->flags & STEP_BUILDING) &&
      step_creation(check->facts, sighting->step)->root != NONE)
    return false;
  ReceiverCounts counts =
      count_receivers(check, site, usage_family(check->usage, kind_of(check, sighting->step)));
  return sighting->is_unguessed && (double)counts.of_family >= MIN_FAMILY_SHARE * (double)counts.all;
}

// `receivers` is the store itself, or if no path reached it, another access to the same variable.
static void read_store(Check *check, FieldUsage *usage, const Site *store, const Site *receivers) {
  bool is_reached = store == receivers;
  if (!is_reached && table_get(&usage->shared, store->key) != NONE) return;
  for (uint32_t i = 0; i < receivers->sightings.count; i++) {
    const Sighting *sighting = &receivers->sightings.items[i];
    if (sighting->step == NONE || (!is_reached && !sighting->is_unguessed)) continue;
    uint32_t kind = kind_of(check, sighting->step);
    Field *field = usage_field(usage, kind, store->key);
    if (field && is_reached) {
      field->is_named = true;
      field->is_unguessed |= sighting->is_unguessed;
    }
    if (field ? field->is_credible
              : is_reached || history_find_key(check->facts, sighting->step, store->key) != NONE)
      continue;
    if (!belongs_at(check, receivers, sighting)) continue;
    field = usage_add_field(check, usage, kind, store->key, store->place);
    field->is_credible = true;
    if (!is_reached && table_get(&usage->helpers, store->function) != NONE) field->is_early = true;
  }
}

static void read_values(const Check *check, const FieldUsage *usage, const Site *site) {
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step == NONE || (sighting->absent == 0 && sighting->doubles == 0 && sighting->smis == 0))
      continue;
    Field *field = usage_field(usage, kind_of(check, sighting->step), site->key);
    if (!field) continue;
    field->is_missed |= sighting->absent > 0 && !site->is_store;
    field->doubles += sighting->doubles;
    field->smis += sighting->smis;
    field->has_real_double |= sighting->doubles > sighting->tally.explored;
  }
}

void usage_read_sites(Check *check, FieldUsage *usage) {
  const Site *sites = check->facts->sites.items;
  Table busiest = {0}; // By variable.
  for (uint32_t id = 0; id < check->facts->sites.count; id++) {
    const Site *site = &sites[id];
    uint32_t rival = site->variable == NONE ? id : table_get(&busiest, site->variable);
    if (rival == NONE || tally_total(&site->tally) > tally_total(&sites[rival].tally))
      table_set(check->scratch, &busiest, site->variable, id);
    for (uint32_t i = 0; i < site->sightings.count && site->rank >= RANK_WORKLOAD; i++) {
      const Sighting *sighting = &site->sightings.items[i];
      if (sighting->step != NONE && (sighting->workload || site->rank == RANK_MEASURED))
        usage->kinds[kind_of(check, sighting->step)].is_in_workload = true;
    }
    read_values(check, usage, site);
  }
  for (const Site *site = sites; site < sites + check->facts->sites.count; site++) {
    if (!site->is_store || site->key == NONE || site->on_error_path) continue;
    bool is_inferred = tally_total(&site->tally) == 0 && site->variable != NONE;
    read_store(check, usage, site, is_inferred ? &sites[table_get(&busiest, site->variable)] : site);
  }
}

static bool is_only_guessed(const Check *check, const Cause *cause) {
  const Field *field = usage_field(check->usage, kind_of(check, cause->step), cause->key);
  return field && field->is_named && !field->is_unguessed && !field->is_credible;
}

Cause cause_without_guesses(Check *check, const Cause *cause) {
  usage_of(check);
  Cause shown = *cause;
  shown.merged = shown.keys = (IdVec){0};
  Table wanted = {0};
  table_set(check->scratch, &wanted, cause->key, 0);
  for (uint32_t i = 0; i < cause->merged.count; i++) {
    const Cause *other = &check->causes->items.items[cause->merged.items[i]];
    if (is_only_guessed(check, other)) continue;
    vec_push(check->scratch, &shown.merged, cause->merged.items[i]);
    for (uint32_t j = 0; j < other->keys.count; j++)
      table_set(check->scratch, &wanted, other->keys.items[j], 0);
  }
  Table dropped = {0};
  for (uint32_t i = 0; i < cause->merged.count; i++) {
    uint32_t key = check->causes->items.items[cause->merged.items[i]].key;
    if (table_get(&wanted, key) == NONE) table_set(check->scratch, &dropped, key, 0);
  }
  for (uint32_t i = 0; i < cause->keys.count; i++)
    if (table_get(&dropped, cause->keys.items[i]) == NONE)
      vec_push(check->scratch, &shown.keys, cause->keys.items[i]);
  return shown;
}
