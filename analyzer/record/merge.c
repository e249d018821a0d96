// Adds the counts of a log to a recorder, as if it had seen those episodes itself.
#include "record/counts.h"

static void add_count(Tally *tally, Count count) {
  tally->explored += count.explored;
  tally->repeated += count.repeated;
  tally->episodes += count.episodes;
  tally->credible += count.credible;
}

static void add_tally(Tally *tally, const Tally *part) { add_count(tally, count_of(0, part)); }

static void merge_step(Facts *facts, const StepCount *count, const Renaming *renaming) {
  Step *step = &facts->steps.items[renaming->steps[count->count.id]];
  add_count(&step->tally, count->count);
  step->flags |= count->flags;
  step->held |= count->held;
  if (step->constant != renamed(renaming->keys, count->constant)) step->constant = NONE;
}

static void merge_sighting(Recorder *recorder, uint32_t id, const Sighting *part, const Renaming *renaming) {
  SiteCache *cache = &recorder->site_caches[id];
  uint32_t position = find_sighting(recorder, cache, renaming->steps[part->step]);
  if (position == NONE) {
    add_tally(&rest_of(recorder, cache)->unlisted, &part->tally);
    return;
  }
  Sighting *sighting = &cache->sightings[position];
  add_tally(&sighting->tally, &part->tally);
  sighting->together += part->together;
  sighting->doubles += part->doubles;
  sighting->smis += part->smis;
  sighting->weight += part->weight;
  sighting->supplied += part->supplied;
  sighting->absent += part->absent;
  sighting->is_doubtful |= part->is_doubtful;
  sighting->is_unguessed |= part->is_unguessed;
  sighting->was_nullish |= part->was_nullish;
}

static void merge_site(Recorder *recorder, const SiteCount *count) {
  SiteCache *cache = &recorder->site_caches[count->count.id];
  cache->episodes += count->count.episodes;
  cache->credible += count->count.credible;
  if (!count->has_rest) return;
  SiteRest *rest = rest_of(recorder, cache);
  add_count(&rest->unknown, count->unknown);
  add_count(&rest->unlisted, count->unlisted);
  rest->string_maps |= count->string_maps;
  rest->overflowed |= count->overflowed;
}

static void merge_sites(Recorder *recorder, const Counts *counts, const Renaming *renaming) {
  uint32_t next = 0;
  for (uint32_t i = 0; i < counts->sites.count; i++) {
    const SiteCount *count = &counts->sites.items[i];
    merge_site(recorder, count);
    for (uint32_t end = next + count->sightings; next < end; next++)
      merge_sighting(recorder, count->count.id, &counts->sightings.items[next], renaming);
  }
}

static void merge_operation(Recorder *recorder, const OperationCount *count, const Renaming *renaming) {
  Facts *facts = recorder->facts;
  const Operation *part = &count->operation;
  uint32_t *id = table_slot(recorder->arena, &recorder->operations, count->key);
  if (*id == NONE) *id = add_operation(facts, part);
  Operation *operation = &facts->operations.items[*id];
  if (operation_is_settled_by_trials(facts, operation)) return;
  for (uint32_t i = 0; i < part->name_count; i++)
    operation_add_name(operation, renaming->keys[part->names[i]]);
  for (const Operand *operand = part->operands; operand < part->operands + part->operand_count; operand++) {
    operation_add_operand(
        operation,
        (Operand){renaming->steps[operand->step], {renaming->maps[operand->map.index]}, operand->count});
  }
  operation->properties += part->properties;
  add_tally(&operation->tally, &part->tally);
  for (int mark = 0; mark < MARK_COUNT; mark++) add_tally(&operation->marks[mark], &part->marks[mark]);
}

static void merge_operations(Recorder *recorder, const Counts *counts, const Renaming *renaming) {
  for (uint32_t i = 0; i < counts->operations.count; i++)
    merge_operation(recorder, &counts->operations.items[i], renaming);
  for (uint32_t i = 0; i < counts->operations.count; i++) {
    const OperationCount *count = &counts->operations.items[i];
    if (count->operation.source == NONE) continue;
    recorder->facts->operations.items[table_get(&recorder->operations, count->key)].source =
        table_get(&recorder->operations, count->source_key);
  }
}

static void merge_prototype_event(Recorder *recorder, const PrototypeCount *count, const Renaming *renaming) {
  Facts *facts = recorder->facts;
  uint32_t *id = table_slot(&facts->arena, &recorder->prototype_events, count->key);
  if (*id == NONE) {
    PrototypeEvent event = count->event;
    event.key = renamed(renaming->keys, event.key);
    event.tally = (Tally){0};
    *id = facts->prototype_events.count;
    vec_push(&facts->arena, &facts->prototype_events, event);
  }
  facts->prototype_events.items[*id].site = count->event.site;
  add_tally(&facts->prototype_events.items[*id].tally, &count->event.tally);
}

// The field may have held other values here, so the same store may change it in another way, or not at all.
static void merge_field_event(Facts *facts, FieldEvent event, const Renaming *renaming) {
  event.owner.index = renaming->maps[event.owner.index];
  event.key = renaming->keys[event.key];
  event.from = map_field_representation(facts->maps, event.owner);
  event.change = map_store_field(facts->maps, event.owner, event.to);
  event.to = map_field_representation(facts->maps, event.owner);
  if (event.change != FIELD_UNCHANGED) vec_push(&facts->arena, &facts->field_events, event);
}

static void merge_events(Recorder *recorder, const Counts *counts, const Renaming *renaming) {
  for (uint32_t i = 0; i < counts->prototype_events.count; i++)
    merge_prototype_event(recorder, &counts->prototype_events.items[i], renaming);
  for (uint32_t i = 0; i < counts->field_events.count; i++)
    merge_field_event(recorder->facts, counts->field_events.items[i], renaming);
  for (uint32_t i = 0; i < counts->reliances.count; i++) {
    Reliance reliance = counts->reliances.items[i];
    record_reliance(recorder, renamed(renaming->steps, reliance.creation),
                    renamed(renaming->keys, reliance.key), reliance.kind);
  }
  for (uint32_t i = 0; i < counts->copies.count; i++) {
    Copy copy = counts->copies.items[i];
    record_copy(recorder, renaming->steps[copy.from], renaming->steps[copy.to]);
  }
  for (uint32_t i = 0; i < counts->passages.count; i++) {
    Passage passage = counts->passages.items[i];
    passage.step = renamed(renaming->steps, passage.step);
    merge_passage(recorder, passage);
  }
  for (uint32_t i = 0; i < counts->limits.count; i++)
    find_limit(recorder->facts, counts->limits.items[i].name)->hits += counts->limits.items[i].hits;
}

void record_merge_counts(Recorder *recorder, const Counts *counts, const Renaming *renaming) {
  Facts *facts = recorder->facts;
  facts->episodes += counts->episodes;
  for (uint32_t i = 0; i < counts->steps.count; i++) merge_step(facts, &counts->steps.items[i], renaming);
  for (uint32_t i = 0; i < counts->calls.count; i++) {
    const CallCount *count = &counts->calls.items[i];
    add_count(&facts->functions.items[count->count.id].calls, count->count);
    facts->functions.items[count->count.id].episode_accesses += count->accesses;
  }
  merge_sites(recorder, counts, renaming);
  merge_operations(recorder, counts, renaming);
  merge_events(recorder, counts, renaming);
}
