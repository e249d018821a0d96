// The cure for tests of a property that strings and numbers reach. A megamorphic read is at its slowest on
// them, and they never have the property.
#include "cost/heat.h"
#include "rules/cures/cures.h"
#include "rules/shared/keys.h"

// The results of `typeof` for the primitives that came and lacked the property.
static RepairKeys missing_primitives(Check *check, const Site *site) {
  static const char *const primitives[] = {"string", "number"};
  RepairKeys types = {0};
  for (size_t i = 0; !site->is_store && site->state == CACHE_MEGAMORPHIC && i < COUNT_OF(primitives); i++) {
    for (uint32_t j = 0; j < site->sightings.count; j++) {
      const Sighting *sighting = &site->sightings.items[j];
      if (sighting->step == NONE || !sighting->was_nullish ||
          !(check->facts->steps.items[sighting->step].flags & STEP_PRIMITIVE) ||
          strcmp(facts_root_name(check->facts, sighting->map), primitives[i]) != 0)
        continue;
      vec_push(check->out->arena, &types, (RepairKey){.name = primitives[i]});
      break;
    }
  }
  return types;
}

static void guard(Check *check, Remedy *remedy, const Site *site) {
  Repair repair = {REPAIR_TYPE_GUARD, site->place, .keys = missing_primitives(check, site),
                   .is_partial = true};
  if (repair.keys.count == 0 || key_is_on_primitives(facts_key_text(check->facts, site->key))) return;
  repair_blame(check, &repair, site->place);
  remedy_add(check, remedy, repair);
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
        missing_primitives(check, &check->facts->sites.items[cause->accesses.items[i].site]).count > 0;
  return has_primitives && cure_pays(check, cause, level) ? cure_by_guarding_file(check, cause->place.file)
                                                          : (Remedy){0};
}
