// What a program could tell about a family of objects: which keys they have, and what those hold at first.
#include "rules/cures/usage.h"

static uint32_t set_at(const Table *table, uint32_t family, uint32_t key) {
  uint32_t value = table_get(table, table_pair(family, key));
  return value == NONE ? 0 : value;
}

uint32_t usage_reliances(const FieldUsage *usage, uint32_t kind, uint32_t key) {
  uint32_t family = usage_family(usage, kind);
  return set_at(&usage->reliances, family, key) | set_at(&usage->reliances, family, NONE) |
         (key == NONE ? 0 : set_at(&usage->reliances, NONE, key));
}

bool usage_sees_placeholder(const FieldUsage *usage, uint32_t kind, uint32_t key) {
  uint32_t family = usage_family(usage, kind);
  return usage->kinds[family].is_copied || usage->kinds[family].is_explored ||
         usage_reliances(usage, kind, key) & (RELIES_ON_KEYS | RELIES_ON_JSON) ||
         set_at(&usage->empty_reads, family, key) || set_at(&usage->empty_reads, family, NONE) ||
         table_get(&usage->blind_reads, key) != NONE;
}

static uint32_t family_of(const Check *check, uint32_t step) {
  return step == NONE ? NONE : usage_family(check->usage, kind_of(check, step));
}

// The reliances that a copy passes back to its source. A key added to the source reaches the copy, where it
// can be seen, or can hide what the copy inherits.
static uint32_t passed_to_source(uint32_t kinds) {
  return (kinds & (RELIES_ON_TEST | RELIES_ON_MERGE | RELIES_ON_KEYS | RELIES_ON_JSON)) |
         (kinds & (RELIES_ON_DEFAULT | RELIES_ON_UNKNOWN) ? RELIES_ON_MERGE : 0U);
}

typedef struct {
  uint32_t family, key, kinds;
} Pending;

// By family, the families that are copied to it.
static IdVec *find_sources(Check *check, FieldUsage *usage) {
  IdVec *sources = ARENA_ARRAY(check->scratch, IdVec, check->causes->histories.kinds.count);
  for (uint32_t i = 0; i < check->facts->copies.count; i++) {
    Copy copy = check->facts->copies.items[i];
    uint32_t source = family_of(check, copy.from);
    usage->kinds[source].is_copied = true;
    vec_push(check->scratch, &sources[family_of(check, copy.to)], source);
  }
  return sources;
}

static bool lists_any_argument(const Facts *facts) {
  for (uint32_t i = 0; i < facts->reliances.count; i++)
    if (facts->reliances.items[i].kind == RELIES_ON_RESULT && facts->reliances.items[i].creation == NONE)
      return true;
  return false;
}

static void spread_reliances(Check *check, FieldUsage *usage) {
  const IdVec *sources = find_sources(check, usage);
  Vec(Pending) pending = {0};
  bool lists_results = lists_any_argument(check->facts);
  for (uint32_t i = 0; i < check->facts->reliances.count; i++) {
    Reliance reliance = check->facts->reliances.items[i];
    Pending item = {family_of(check, reliance.creation), reliance.key, reliance.kind};
    if (item.kinds & RELIES_ON_SHARING) table_set(check->scratch, &usage->shared, item.key, 0);
    if (item.kinds & RELIES_ON_VALUE)
      table_set(check->scratch, &usage->empty_reads, table_pair(item.family, item.key), 1);
    if (item.kinds & RELIES_ON_RESULT && lists_results) item.kinds |= RELIES_ON_KEYS;
    item.kinds &= ~(uint32_t)(RELIES_ON_SHARING | RELIES_ON_VALUE | RELIES_ON_RESULT);
    vec_push(check->scratch, &pending, item);
  }
  while (pending.count > 0) {
    Pending next = pending.items[--pending.count];
    uint32_t known = set_at(&usage->reliances, next.family, next.key);
    if (!(next.kinds & ~known)) continue;
    table_set(check->scratch, &usage->reliances, table_pair(next.family, next.key), known | next.kinds);
    for (uint32_t i = 0; next.family != NONE && i < sources[next.family].count; i++)
      vec_push(check->scratch, &pending,
               (Pending){sources[next.family].items[i], next.key, passed_to_source(next.kinds)});
  }
}

static void read_load(Check *check, FieldUsage *usage, const Site *site) {
  // V8's log holds no values, and only some of the maps.
  bool is_blind = tally_total(&site->tally) == 0 || tally_total(&site->unknown) > 0 || site->overflowed ||
                  site->rank == RANK_MEASURED;
  if (is_blind && site->key != NONE) table_set(check->scratch, &usage->blind_reads, site->key, 0);
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step != NONE && sighting->was_nullish)
      table_set(check->scratch, &usage->empty_reads, table_pair(family_of(check, sighting->step), site->key),
                1);
  }
}

static void rely(Check *check, FieldUsage *usage, uint32_t family, uint32_t key, RelianceKind kind) {
  table_set(check->scratch, &usage->reliances, table_pair(family, key),
            set_at(&usage->reliances, family, key) | kind);
}

// V8's log says nothing of what a store hides, nor of how objects that were never interpreted are used.
static void read_logged_steps(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  uint32_t first = facts->steps.count - facts->logged_steps;
  bool *is_interpreted = ARENA_ARRAY(check->scratch, bool, check->causes->histories.kinds.count);
  for (uint32_t id = 0; id < first; id++) is_interpreted[family_of(check, id)] = true;
  for (uint32_t id = first; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    uint32_t family = family_of(check, id);
    if (!is_interpreted[family]) rely(check, usage, family, NONE, RELIES_ON_UNKNOWN);
    if (step_adds_key(step) && step_creation(facts, id)->kind == STEP_CONSTRUCT &&
        table_get(&usage->shared, step->key) != NONE)
      rely(check, usage, family, step->key, RELIES_ON_DEFAULT);
  }
}

void usage_read_reliances(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  spread_reliances(check, usage);
  read_logged_steps(check, usage);
  for (uint32_t id = 0; id < facts->sites.count; id++)
    if (!facts->sites.items[id].is_store) read_load(check, usage, &facts->sites.items[id]);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    if (facts->steps.items[id].parent == NONE && facts->steps.items[id].tally.explored > 0)
      usage->kinds[family_of(check, id)].is_explored = true;
  }
}
