// The synthetic client passes any object that has the right properties, and is sometimes wrong. Where the
// program itself brings other objects to an access, and never these, the guess is taken back, together with
// what it did to the objects.
#include "base/hash.h"
#include "causes/history.h"

double sighting_own_share(const Sighting *sighting) {
  uint64_t total = tally_total(&sighting->tally);
  return total == 0 || sighting->tally.startup > 0 ? 1 : 1 - (double)sighting->supplied / (double)total;
}

bool histories_are_related(const Histories *histories, uint32_t left, uint32_t right) {
  const History *first = &histories->items[left];
  const History *second = &histories->items[right];
  if (first->kind == second->kind) return true;
  return first->base != 0 && first->base == second->base &&
         step_creation(histories->facts, left)->root != NONE &&
         step_creation(histories->facts, right)->root != NONE;
}

static bool is_own(const Sighting *sighting) { return sighting_own_share(sighting) >= MIN_OWN_SHARE; }

static bool is_unrelated_guess(const Histories *histories, const Site *site, const Sighting *guess) {
  bool has_own = false;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step == NONE || sighting->is_rare || !is_own(sighting)) continue;
    if (histories_are_related(histories, sighting->step, guess->step)) return false;
    has_own |= sighting->tally.startup > 0 || sighting->tally.credible > 0;
  }
  return has_own;
}

static uint64_t store_identity(uint32_t kind, uint32_t function, uint32_t key) {
  return hash_mix(table_pair(kind, function), key);
}

void histories_find_misguesses(Arena *arena, Histories *histories) {
  const Facts *facts = histories->facts;
  Table stores = {0};
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    for (uint32_t i = 0; i < site->sightings.count; i++) {
      const Sighting *sighting = &site->sightings.items[i];
      if (sighting->step == NONE || is_own(sighting) || !is_unrelated_guess(histories, site, sighting))
        continue;
      table_set(arena, &histories->misguesses, table_pair(id, sighting->step), 0);
      uint32_t kind = histories->items[sighting->step].kind;
      if (site->is_store && !sighting->is_rare)
        table_set(arena, &stores, store_identity(kind, site->function, site->key), 0);
    }
  }
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (step->parent == NONE || step->tally.startup > 0) continue;
    History *history = &histories->items[id];
    history->is_misguessed =
        histories->items[step->parent].is_misguessed ||
        table_get(&stores, store_identity(history->kind, step->function, step->key)) != NONE;
  }
}

bool sighting_is_misguess(const Histories *histories, uint32_t site, const Sighting *sighting) {
  return histories->items[sighting->step].is_misguessed ||
         (!is_own(sighting) && table_get(&histories->misguesses, table_pair(site, sighting->step)) != NONE);
}
