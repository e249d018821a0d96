// Adds the counts of a log to a recorder, as if it had seen those episodes or trials itself.
#include "record/counts.h"

typedef struct {
  Recorder *recorder;
  Facts *facts;
  const Counts *counts;
  const Renaming *renaming;
  uint32_t trial_shift; // Added to the number of a trial in the log.
} Merge;

static uint32_t smaller(uint32_t left, uint32_t right) { return left < right ? left : right; }

// Its tests come after all those of `tally`.
static void add_tests(const Merge *merge, Tally *tally, const Tally *part) {
  uint32_t least = tally->tests ? smaller(tally->least, tally->in_last_test) : MAX_LEAST;
  tally->least = (uint8_t)smaller(least, part->least);
  if (part->peak > tally->peak) tally->peak = part->peak;
  tally->tested += part->tested;
  tally->tests += part->tests;
  tally->in_last_test = part->in_last_test;
  tally->last_test = (uint16_t)(part->last_test + merge->trial_shift);
}

static void add_tally(const Merge *merge, Tally *tally, const Tally *part) {
  tally->startup += part->startup;
  tally->explored += part->explored;
  tally->repeated += part->repeated;
  tally->episodes += part->episodes;
  tally->credible += part->credible;
  if (part->tests > 0) add_tests(merge, tally, part);
}

static void merge_step(const Merge *merge, const StepCount *count) {
  Step *step = &merge->facts->steps.items[merge->renaming->steps[count->step]];
  add_tally(merge, &step->tally, &count->tally);
  step->flags |= count->flags;
  step->held |= count->held;
  if (step->constant != renamed(merge->renaming->keys, count->constant)) step->constant = NONE;
}

static void merge_sighting(const Merge *merge, SiteCache *cache, const Sighting *part) {
  uint32_t position = find_sighting(merge->recorder, cache, merge->renaming->steps[part->step]);
  if (position == NONE) {
    SiteRest *rest = rest_of(merge->recorder, cache);
    add_tally(merge, &rest->unlisted, &part->tally);
    rest->crowded_out++;
    return;
  }
  Sighting *sighting = &cache->sightings[position];
  bool arrives = sighting->tally.startup == 0 || (sighting->is_replaced && !part->is_replaced);
  if (part->tally.startup > 0 && arrives) enter_cache(merge->facts, cache, sighting);
  if (part->workload > merge->counts->earlier_trials && !sighting->workload)
    sighting->workload = (uint16_t)(part->workload + merge->trial_shift);
  add_tally(merge, &sighting->tally, &part->tally);
  sighting->logs = logs_added(sighting->logs, 1);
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

static void merge_rest(const Merge *merge, SiteRest *rest, const SiteRest *part) {
  add_tally(merge, &rest->tests, &part->tests);
  add_tally(merge, &rest->unknown, &part->unknown);
  add_tally(merge, &rest->unlisted, &part->unlisted);
  rest->string_maps |= part->string_maps;
  rest->overflowed |= part->overflowed;
}

// Each of a log's lists, with the item that was read last.
typedef struct {
  const Merge *merge;
  Text counts, sightings, rests;
  SiteCount count;
  Sighting sighting;
  SiteRest rest;
} SiteReader;

static void read_site(SiteReader *reader) {
  if (!packed_next(&reader->counts, &reader->count, sizeof(SiteCount))) reader->count.site = NONE;
}

static void merge_site(void *context, uint32_t site) {
  SiteReader *reader = context;
  const SiteCount *count = &reader->count;
  if (count->site != site) return;
  const Merge *merge = reader->merge;
  SiteCache *cache = &merge->recorder->site_caches[site];
  cache->episodes += count->episodes;
  cache->credible += count->credible;
  cache->ran_at_startup |= count->ran_in_trial;
  if (count->has_rest && packed_next(&reader->rests, &reader->rest, sizeof(SiteRest)))
    merge_rest(merge, rest_of(merge->recorder, cache), &reader->rest);
  for (uint32_t i = 0;
       i < count->sightings && packed_next(&reader->sightings, &reader->sighting, sizeof(Sighting)); i++)
    merge_sighting(merge, cache, &reader->sighting);
  read_site(reader);
}

static void merge_sites(const Merge *merge) {
  const Counts *counts = merge->counts;
  SiteReader reader = {.merge = merge,
                       .counts = packed_start(&counts->sites),
                       .sightings = packed_start(&counts->sightings),
                       .rests = packed_start(&counts->rests)};
  read_site(&reader);
  if (merge->recorder->has_shelf) {
    shelf_revise(merge->recorder, merge_site, &reader);
  } else {
    while (reader.count.site != NONE) merge_site(&reader, reader.count.site);
  }
}

// A log keeps the first few maps that came, which is a draw by their frequency. Of several such draws, the
// commonest are kept.
static void merge_operand(Operation *operation, Operand operand) {
  if (operation_add_operand(operation, operand)) return;
  Operand *rarest = operation->operands;
  for (Operand *kept = rarest; kept < operation->operands + operation->operand_count; kept++)
    if (kept->count < rarest->count) rarest = kept;
  if (rarest->count < operand.count) *rarest = operand;
}

static bool is_startup_operand(const Operation *operation, MapId map) {
  for (uint32_t i = 0; i < operation->operand_count; i++)
    if (map_equal(operation->operands[i].map, map)) return operation->operands[i].logs == MOST_LOGS;
  return false;
}

static void merge_lists(const Renaming *renaming, Operation *operation, const Operation *part) {
  for (uint32_t i = 0; i < part->name_count; i++) {
    uint32_t at = operation_add_name(operation, renaming->keys[part->names[i]]);
    if (at != NONE) operation->name_logs[at] = logs_added(operation->name_logs[at], 1);
  }
  for (const Operand *operand = part->operands; operand < part->operands + part->operand_count; operand++) {
    MapId map = {renaming->maps[operand->map.index]};
    operation->logged_operands += !is_startup_operand(operation, map);
    merge_operand(operation, (Operand){renaming->steps[operand->step], map, operand->count, 1});
  }
  operation->logs = logs_added(operation->logs, 1);
  operation->logged_names += part->name_count;
}

static void merge_operation(const Merge *merge, const OperationCount *count) {
  const Operation *part = &count->operation;
  uint32_t *id = table_slot(merge->recorder->arena, &merge->recorder->operations, count->key);
  if (*id == NONE) *id = add_operation(merge->facts, part);
  Operation *operation = &merge->facts->operations.items[*id];
  if (part->tally.explored > 0 && operation_is_settled_by_trials(merge->facts, operation)) return;
  merge_lists(merge->renaming, operation, part);
  operation->properties += part->properties;
  add_tally(merge, &operation->tally, &part->tally);
  for (int mark = 0; mark < MARK_COUNT; mark++) add_tally(merge, &operation->marks[mark], &part->marks[mark]);
}

static void merge_operations(const Merge *merge) {
  const Counts *counts = merge->counts;
  const Table *ids = &merge->recorder->operations;
  Text operations = packed_start(&counts->operations);
  for (OperationCount count = {0}; packed_next(&operations, &count, sizeof count);)
    merge_operation(merge, &count);
  for (uint32_t i = 0; i < counts->sources.count; i++) {
    SourceCount source = counts->sources.items[i];
    operation_add_source(merge->facts, &merge->facts->operations.items[table_get(ids, source.store)],
                         table_get(ids, source.load));
  }
}

static void merge_prototype_event(const Merge *merge, const PrototypeCount *count) {
  Facts *facts = merge->facts;
  uint32_t *id = table_slot(&facts->arena, &merge->recorder->prototype_events, count->key);
  if (*id == NONE) {
    PrototypeEvent event = count->event;
    event.key = renamed(merge->renaming->keys, event.key);
    event.tally = (Tally){0};
    *id = facts->prototype_events.count;
    vec_push(&facts->arena, &facts->prototype_events, event);
  }
  facts->prototype_events.items[*id].site = count->event.site;
  add_tally(merge, &facts->prototype_events.items[*id].tally, &count->event.tally);
}

// The field may have held other values here, so the same store may change it in another way, or not at all.
static void merge_field_event(const Merge *merge, FieldEvent event) {
  Facts *facts = merge->facts;
  event.owner.index = merge->renaming->maps[event.owner.index];
  event.key = merge->renaming->keys[event.key];
  event.from = map_field_representation(facts->maps, event.owner);
  event.change = map_store_field(facts->maps, event.owner, event.to);
  event.to = map_field_representation(facts->maps, event.owner);
  if (event.change != FIELD_UNCHANGED) vec_push_large(&facts->arena, &facts->field_events, event);
}

static void merge_events(const Merge *merge) {
  const Counts *counts = merge->counts;
  const Renaming *renaming = merge->renaming;
  for (uint32_t i = 0; i < counts->prototype_events.count; i++)
    merge_prototype_event(merge, &counts->prototype_events.items[i]);
  for (uint32_t i = 0; i < counts->field_events.count; i++)
    merge_field_event(merge, counts->field_events.items[i]);
  for (uint32_t i = 0; i < counts->reliances.count; i++) {
    Reliance reliance = counts->reliances.items[i];
    record_reliance(merge->recorder, renamed(renaming->steps, reliance.creation),
                    renamed(renaming->keys, reliance.key), reliance.kind);
  }
  for (uint32_t i = 0; i < counts->copies.count; i++) {
    Copy copy = counts->copies.items[i];
    record_copy(merge->recorder, renaming->steps[copy.from], renaming->steps[copy.to]);
  }
  for (uint32_t i = 0; i < counts->passages.count; i++) {
    Passage passage = counts->passages.items[i];
    passage.step = renamed(renaming->steps, passage.step);
    merge_passage(merge->recorder, passage);
  }
  for (uint32_t i = 0; i < counts->limits.count; i++)
    find_limit(merge->facts, counts->limits.items[i].name)->hits += counts->limits.items[i].hits;
}

void record_merge_counts(Recorder *recorder, const Counts *counts, const Renaming *renaming) {
  Facts *facts = recorder->facts;
  Merge merge = {recorder, facts, counts, renaming, facts->trials.count - counts->earlier_trials};
  facts->episodes += counts->episodes;
  for (uint32_t i = 0; i < counts->trials.count; i++)
    vec_push(&facts->arena, &facts->trials, counts->trials.items[i]);
  Text steps = packed_start(&counts->steps);
  for (StepCount count = {0}; packed_next(&steps, &count, sizeof count);) merge_step(&merge, &count);
  for (uint32_t i = 0; i < counts->calls.count; i++) {
    const CallCount *count = &counts->calls.items[i];
    add_tally(&merge, &facts->functions.items[count->function].calls, &count->tally);
    facts->functions.items[count->function].episode_accesses += count->accesses;
  }
  merge_sites(&merge);
  merge_operations(&merge);
  merge_events(&merge);
}
