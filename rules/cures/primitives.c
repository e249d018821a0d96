// The cures for reads that strings and numbers reach. A megamorphic read is at its slowest on them, and what
// it will find is known.
#include "cost/heat.h"
#include "rules/cures/cures.h"
#include "rules/shared/keys.h"

// Of a run's time. A call that costs less is not worth its longer form.
static const double LEAST_CALL_SHARE = 0.001;
// Of a read's executions. Made-up calls bring a few primitives wherever they may pass any value.
static const double STRAY_SHARE = 0.05;

static bool is_primitive(const Facts *facts, const Sighting *sighting, const char *type) {
  return sighting->step != NONE && facts->steps.items[sighting->step].flags & STEP_PRIMITIVE &&
         strcmp(facts_root_name(facts, sighting->map), type) == 0;
}

static bool is_megamorphic_read(const Site *site) {
  return !site->is_store && site->state == CACHE_MEGAMORPHIC;
}

// Whether every string and number has it, and so has nearly every object.
static bool is_conversion(const Facts *facts, uint32_t key) {
  const char *name = facts_key_text(facts, key);
  return strcmp(name, "valueOf") == 0 || strcmp(name, "toString") == 0;
}

static bool is_stray(const Site *site, const Sighting *sighting) {
  return sighting->tally.startup == 0 &&
         (sighting->is_rare || sighting->tally.explored < STRAY_SHARE * site->tally.explored);
}

// The results of `typeof` for the primitives that came and lacked the property, or had it if it is a
// conversion.
static RepairKeys idle_primitives(Check *check, const Site *site) {
  static const char *const primitives[] = {"string", "number"};
  RepairKeys types = {0};
  for (size_t i = 0; is_megamorphic_read(site) && i < COUNT_OF(primitives); i++) {
    for (uint32_t j = 0; j < site->sightings.count; j++) {
      const Sighting *sighting = &site->sightings.items[j];
      if (!is_primitive(check->facts, sighting, primitives[i]) || is_stray(site, sighting) ||
          !(sighting->was_nullish || is_conversion(check->facts, site->key)))
        continue;
      vec_push(check->out->arena, &types, (RepairKey){.name = primitives[i]});
      break;
    }
  }
  return types;
}

static void add(Check *check, Remedy *remedy, Repair repair) {
  repair.is_partial = true;
  repair_blame(check, &repair, repair.place);
  remedy_add(check, remedy, repair);
}

static void guard(Check *check, Remedy *remedy, const Site *site) {
  RepairKeys types = idle_primitives(check, site);
  if (types.count == 0) return;
  if (is_conversion(check->facts, site->key)) {
    add(check, remedy, (Repair){REPAIR_SHORTCUT, site->place, .keys = types});
  } else if (!key_is_on_primitives(facts_key_text(check->facts, site->key))) {
    add(check, remedy, (Repair){REPAIR_TYPE_GUARD, site->place, .keys = types});
  }
}

// The same values go through all of them, and those by a constant key have no finding.
Remedy cure_by_guarding_file(Check *check, uint32_t file) {
  const Facts *facts = check->facts;
  Remedy remedy = {0};
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++)
    if (site->place.file == file && heat_is_hot(site->heat)) guard(check, &remedy, site);
  return remedy;
}

Remedy cure_by_guarding(Check *check, const Cause *cause, Level level) {
  bool has_primitives = false;
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    has_primitives |=
        idle_primitives(check, &check->facts->sites.items[cause->accesses.items[i].site]).count > 0;
  return has_primitives && cure_pays(check, cause, level) ? cure_by_guarding_file(check, cause->place.file)
                                                          : (Remedy){0};
}

static bool has_mixed_strings(const Facts *facts, const Charge *charge) {
  if (charge->site == NONE || charge->spot->state != CACHE_MEGAMORPHIC) return false;
  const Site *site = &facts->sites.items[charge->site];
  for (uint32_t i = 0; i < site->sightings.count; i++)
    if (!is_primitive(facts, &site->sightings.items[i], "string")) return false;
  return site->kind == SITE_NAMED && !site->is_store && site->sightings.count > 0;
}

// Whether the program gives an object of its own such a property.
static bool is_defined(Check *check, uint32_t key) {
  const Facts *facts = check->facts;
  for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++)
    if (step->key == key && step->held & HELD_FUNCTION) return true;
  return table_get(&usage_of(check)->shared, key) != NONE;
}

Remedy cure_string_calls(Check *check) {
  Remedy remedy = {0};
  for (uint32_t i = 0; check->bill && i < check->bill->charges.count; i++) {
    const Charge *charge = &check->bill->charges.items[i];
    if (charge->steady < LEAST_CALL_SHARE || !has_mixed_strings(check->facts, charge)) continue;
    bool is_observed = is_defined(check, check->facts->sites.items[charge->site].key);
    add(check, &remedy, (Repair){REPAIR_STRING_CALL, charge->place, .is_observed = is_observed});
  }
  return remedy;
}
