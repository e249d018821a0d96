#include "facts/record.h"

#include "base/hash.h"

// Past the first limit, a new history joins a sighting of the same map if there is one.
enum { DISTINCT_HISTORIES = 24, MAX_SIGHTINGS = 64 };

static Location locate(const Recorder *recorder) {
  if (recorder->instruction == NONE) return (Location){.place = NOWHERE, .function = NONE};
  return recorder->locate(recorder->context, recorder->instruction);
}

void record_root_name(Recorder *recorder, MapId map, const char *name) {
  Facts *facts = recorder->facts;
  vec_reserve(&facts->arena, &facts->root_names, map.index + 1);
  if (facts->root_names.count <= map.index) facts->root_names.count = map.index + 1;
  if (!facts->root_names.items[map.index]) facts->root_names.items[map.index] = name;
}

static uint32_t add_step(Recorder *recorder, Step step) {
  Facts *facts = recorder->facts;
  Location location = locate(recorder);
  step.place = location.place;
  step.function = location.function;
  step.flags |= location.flags;
  step.elements = map_info(facts->maps, step.map).elements;
  step.creation = facts->steps.count;
  step.root = step.constant = NONE;
  if (step.parent != NONE) {
    const Step *parent = &facts->steps.items[step.parent];
    step.creation = parent->creation;
    record_root_name(recorder, step.map, facts_root_name(facts, parent->map));
  }
  vec_push(&facts->arena, &facts->steps, step);
  recorder->discoveries++;
  return facts->steps.count - 1;
}

uint32_t record_step(Recorder *recorder, uint32_t parent, StepKind kind, uint32_t flags, MapId map,
                     uint32_t key) {
  flags |= recorder->step_flags;
  uint64_t identity =
      hash_mix(table_pair(parent, recorder->instruction), table_pair(map.index, flags << 8 | kind));
  uint32_t *slot = table_slot(&recorder->facts->arena, &recorder->steps, identity);
  if (*slot == NONE) {
    *slot =
        add_step(recorder, (Step){.parent = parent, .kind = kind, .flags = flags, .map = map, .key = key});
  }
  record_tally(recorder, &recorder->facts->steps.items[*slot].tally);
  return *slot;
}

void record_constant(Recorder *recorder, uint32_t step, uint32_t constant) {
  Step *taken = &recorder->facts->steps.items[step];
  bool is_first = taken->tally.startup + taken->tally.explored == 1;
  taken->constant = is_first || taken->constant == constant ? constant : NONE;
}

static uint32_t find_sighting(Recorder *recorder, Site *site, uint32_t step) {
  MapId map = recorder->facts->steps.items[step].map;
  uint32_t same_map = NONE;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    if (site->sightings.items[i].step == step) return i;
    if (same_map == NONE && map_equal(site->sightings.items[i].map, map)) same_map = i;
  }
  if (same_map != NONE && site->sightings.count >= DISTINCT_HISTORIES) return same_map;
  if (site->sightings.count == MAX_SIGHTINGS) {
    site->overflowed = true;
    return NONE;
  }
  vec_push(&recorder->facts->arena, &site->sightings, (Sighting){.step = step, .map = map});
  recorder->discoveries++;
  return site->sightings.count - 1;
}

static void count_together(const Recorder *recorder, Sighting *sighting) {
  if (sighting->last_together == recorder->episode) return;
  sighting->last_together = recorder->episode;
  sighting->together++;
  if (recorder->is_another_run) sighting->weight += recorder->credibility;
}

static void note_first_in_episode(const Recorder *recorder, Site *site, Sighting *sighting) {
  if (!recorder->is_another_run) sighting->weight += recorder->credibility;
  if (recorder->credibility < CREDIBLE) return;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    Sighting *other = &site->sightings.items[i];
    if (other->tally.last_episode != recorder->episode || map_equal(other->map, sighting->map)) continue;
    count_together(recorder, other);
    count_together(recorder, sighting);
  }
}

static Site *visit(Recorder *recorder, uint32_t index) {
  Site *site = &recorder->facts->sites.items[index];
  if (recorder->new_sites_only && site->tally.startup > 0) return NULL;
  record_tally(recorder, &site->tally);
  return site;
}

Sighting *record_sighting(Recorder *recorder, uint32_t index, uint32_t step) {
  Site *site = visit(recorder, index);
  if (!site) return NULL;
  if (site->sightings.count == 0 || site->sightings.items[site->last_sighting].step != step) {
    uint32_t found = find_sighting(recorder, site, step);
    if (found == NONE) return NULL;
    site->last_sighting = found;
  }
  Sighting *sighting = &site->sightings.items[site->last_sighting];
  if (sighting->tally.last_episode != recorder->episode) note_first_in_episode(recorder, site, sighting);
  record_tally(recorder, &sighting->tally);
  return sighting;
}

void record_unknown_receiver(Recorder *recorder, uint32_t index) {
  Site *site = visit(recorder, index);
  if (site) record_tally(recorder, &site->unknown);
}

void record_field_event(Recorder *recorder, FieldEvent event) {
  Location location = locate(recorder);
  event.place = location.place;
  event.function = location.function;
  event.flags |= location.flags | recorder->step_flags;
  event.at_startup = recorder->episode == 0;
  event.credible = recorder->credibility >= CREDIBLE;
  vec_push(&recorder->facts->arena, &recorder->facts->field_events, event);
}

void record_prototype_event(Recorder *recorder, uint32_t key, uint32_t site, bool is_replacement) {
  Facts *facts = recorder->facts;
  uint32_t *slot = table_slot(&facts->arena, &recorder->prototype_events,
                              table_pair(recorder->instruction, is_replacement));
  if (*slot == NONE) {
    Location at = locate(recorder);
    *slot = facts->prototype_events.count;
    vec_push(&facts->arena, &facts->prototype_events,
             (PrototypeEvent){.key = key,
                              .is_replacement = is_replacement,
                              .flags = at.flags,
                              .place = at.place,
                              .function = at.function});
  }
  facts->prototype_events.items[*slot].site = site;
  record_tally(recorder, &facts->prototype_events.items[*slot].tally);
}

void record_limit(Recorder *recorder, const char *name) {
  Facts *facts = recorder->facts;
  uint32_t i = 0;
  while (i < facts->limits.count && strcmp(facts->limits.items[i].name, name) != 0) i++;
  if (i == facts->limits.count) vec_push(&facts->arena, &facts->limits, (LimitCount){.name = name});
  facts->limits.items[i].hits++;
}
