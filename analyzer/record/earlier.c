// A log must hold only what is new. So what was counted before it began is dropped, or set aside where the
// rules will want it back.
#include "record/counts.h"

// What a sighting or an operation does not count apart for start-up.
typedef struct {
  uint32_t site, position;
  uint32_t doubles, smis, supplied, absent;
} EarlierValues;

typedef struct {
  uint64_t properties;
  Vec(Operand) operands;
} EarlierOperands;

struct Earlier {
  Vec(EarlierValues) values;
  Vec(EarlierOperands) operations; // By id.
  Vec(FieldEvent) field_events;
  Vec(Reliance) reliances;
  Vec(Copy) copies;
};

// Drops the counts that are not kept apart for start-up, or with `is_all` every count.
static void forget_site(SiteCache *cache, bool is_all) {
  for (uint32_t i = 0; i < cache->count; i++) {
    Sighting *sighting = &cache->sightings[i];
    sighting->doubles = sighting->smis = sighting->supplied = sighting->absent = 0;
    if (is_all) sighting->tally = (Tally){0};
  }
  if (!is_all) return;
  cache->rest = NULL;
  cache->ran_at_startup = false;
}

static void forget_operation(Operation *operation, bool is_all) {
  operation->properties = operation->operand_count = 0;
  if (!is_all) return;
  operation->tally = (Tally){0};
  memset(operation->marks, 0, sizeof operation->marks);
}

static void forget(Recorder *recorder, bool is_all) {
  Facts *facts = recorder->facts;
  for (uint32_t i = 0; i < facts->sites.count; i++) forget_site(&recorder->site_caches[i], is_all);
  for (uint32_t i = 0; i < facts->operations.count; i++)
    forget_operation(&facts->operations.items[i], is_all);
  facts->field_events.count = facts->reliances.count = facts->copies.count = 0;
  facts->passages.count = facts->limits.count = 0;
}

static Earlier *set_aside(Arena *arena, const Recorder *recorder) {
  const Facts *facts = recorder->facts;
  Earlier *earlier = ARENA_NEW(arena, Earlier);
  for (uint32_t site = 0; site < facts->sites.count; site++) {
    const SiteCache *cache = &recorder->site_caches[site];
    for (uint32_t i = 0; i < cache->count; i++) {
      const Sighting *seen = &cache->sightings[i];
      if (seen->doubles || seen->smis || seen->supplied || seen->absent)
        vec_push(arena, &earlier->values,
                 (EarlierValues){site, i, seen->doubles, seen->smis, seen->supplied, seen->absent});
    }
  }
  for (uint32_t id = 0; id < facts->operations.count; id++) {
    Operation *operation = &facts->operations.items[id];
    EarlierOperands kept = {operation->properties, {operation->operands, operation->operand_count, 0}};
    vec_unshare(arena, &kept.operands);
    vec_push(arena, &earlier->operations, kept);
  }
  COPY_VEC(arena, earlier->field_events, facts->field_events);
  COPY_VEC(arena, earlier->reliances, facts->reliances);
  COPY_VEC(arena, earlier->copies, facts->copies);
  return earlier;
}

void record_begin_logs(Recorder *recorder, const Facts *first) {
  recorder->earlier = set_aside(recorder->arena, recorder);
  arena_free(&recorder->facts->site_arena);
  recorder->facts->sites.items = first->sites.items;
  recorder->earlier_trials = recorder->facts->trials.count;
  forget(recorder, false);
}

void record_log_trials(Recorder *recorder) {
  Facts *facts = recorder->facts;
  forget(recorder, true);
  for (uint32_t i = 0; i < facts->steps.count; i++) facts->steps.items[i].tally = (Tally){0};
  for (uint32_t i = 0; i < facts->functions.count; i++) facts->functions.items[i].calls = (Tally){0};
  for (uint32_t i = 0; i < facts->prototype_events.count; i++)
    facts->prototype_events.items[i].tally = (Tally){0};
  recorder->logs_trials = true;
}

static void restore_values(Recorder *recorder, EarlierValues values) {
  Sighting *sighting = &recorder->site_caches[values.site].sightings[values.position];
  sighting->doubles += values.doubles;
  sighting->smis += values.smis;
  sighting->supplied += values.supplied;
  sighting->absent += values.absent;
}

static void restore_operands(Operation *operation, EarlierOperands earlier) {
  const Operation later = *operation;
  operation->properties += earlier.properties;
  operation->operand_count = 0;
  for (uint32_t i = 0; i < earlier.operands.count; i++)
    operation_add_operand(operation, earlier.operands.items[i]);
  for (uint32_t i = 0; i < later.operand_count; i++) operation_add_operand(operation, later.operands[i]);
}

// `earlier` is spoilt, as it is given the later items too.
#define RESTORE_VEC(arena, vec, earlier)                                                        \
  do {                                                                                          \
    for (uint32_t at = 0; at < (vec).count; at++) vec_push(arena, &(earlier), (vec).items[at]); \
    COPY_VEC(arena, vec, earlier);                                                              \
  } while (0)

void record_end_logs(Recorder *recorder) {
  Facts *facts = recorder->facts;
  Earlier earlier = *recorder->earlier;
  vec_unshare(&facts->arena, &facts->sites);
  for (uint32_t i = 0; i < earlier.values.count; i++) restore_values(recorder, earlier.values.items[i]);
  for (uint32_t id = 0; id < earlier.operations.count; id++)
    restore_operands(&facts->operations.items[id], earlier.operations.items[id]);
  RESTORE_VEC(&facts->arena, facts->field_events, earlier.field_events);
  RESTORE_VEC(&facts->arena, facts->reliances, earlier.reliances);
  RESTORE_VEC(&facts->arena, facts->copies, earlier.copies);
}
