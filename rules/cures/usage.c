#include "rules/cures/usage.h"

#include "base/hash.h"
#include "cost/heat.h"
#include "rules/shared/keys.h"

uint32_t usage_family(const FieldUsage *usage, uint32_t kind) {
  KindUsage *kinds = usage->kinds;
  while (kinds[kind].family != kind) kind = kinds[kind].family = kinds[kinds[kind].family].family;
  return kind;
}

Field *usage_field(const FieldUsage *usage, uint32_t kind, uint32_t key) {
  uint32_t id = table_get(&usage->field_ids, table_pair(kind, key));
  return id == NONE ? NULL : &usage->fields.items[id];
}

static bool is_nearly_all(const Check *check, uint32_t kind, uint64_t count) {
  const Kind *objects = &check->causes->histories.kinds.items[kind];
  bool is_explored = check->usage->kinds[kind].has_explored_objects;
  return count >= objects->objects - (is_explored ? objects->objects / INCOMPLETE_ONE_IN : 0);
}

bool field_is_always_built(const Check *check, const Field *field) {
  return !field->is_blamed && is_nearly_all(check, field->kind, field->built);
}

// Guessed input makes a `NaN` of any counter sooner or later, and a counter is slower as a double.
static Representation representation_in_use(const Field *field) {
  bool is_counter = field->representation == REPRESENTATION_DOUBLE && !field->has_real_double &&
                    field->doubles * DOUBLES_ONE_IN < field->doubles + field->smis;
  return is_counter ? REPRESENTATION_SMI : field->representation;
}

// `undefined` would make V8 box each double, and check each integer.
InitialValue field_initial_value(const Check *check, const Field *field) {
  const FieldUsage *usage = check->usage;
  if (usage_reliances(usage, field->kind, field->key) & RELIES_ON_DEFAULT) return INITIAL_INHERITED;
  // A subclass may have a method of that name, and never store to it.
  bool has_relatives = usage->kinds[field->kind].chain.count > 0 &&
                       usage->kinds[usage_family(usage, field->kind)].next != NONE;
  if (has_relatives && table_get(&usage->shared, field->key) != NONE) return INITIAL_INHERITED;
  if (field->is_missed ||
      (!field_is_always_built(check, field) && usage_sees_placeholder(usage, field->kind, field->key)))
    return INITIAL_UNDEFINED;
  Representation representation = representation_in_use(field);
  if (!is_nearly_all(check, field->kind, field->objects))
    return representation == REPRESENTATION_DOUBLE && heat_is_hot(field->heat) ? INITIAL_RARE_DOUBLE
                                                                               : INITIAL_UNDEFINED;
  if (representation == REPRESENTATION_DOUBLE) return INITIAL_DOUBLE;
  bool is_integer = representation == REPRESENTATION_SMI && is_nearly_all(check, field->kind, field->built);
  return is_integer ? INITIAL_INTEGER : INITIAL_UNDEFINED;
}

static bool is_by_constructor(const Facts *facts, const Step *step) {
  return step->function != NONE && facts->functions.items[step->function].is_constructor;
}

uint32_t chain_level(const KindUsage *kind, uint32_t constructor) {
  for (uint32_t i = 0; i < kind->chain.count; i++)
    if (kind->chain.items[i] == constructor) return i;
  return NONE;
}

static bool is_chain_link(const Facts *facts, const Step *step) {
  return step_adds_key(step) && step->flags & STEP_CONSTRUCTING && is_by_constructor(facts, step) &&
         facts->functions.items[step->function].is_reported;
}

// The last constructor that had added a property by that step, or NONE.
static uint32_t latest_constructor(const Facts *facts, uint32_t id) {
  while (id != NONE && !is_chain_link(facts, &facts->steps.items[id])) id = facts->steps.items[id].parent;
  return id == NONE ? NONE : facts->steps.items[id].function;
}

// Each chain follows the commonest history: exploration sometimes skips a call, including the one to the base
// class.
static void find_chains(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  uint32_t *next = ARENA_ARRAY(check->scratch, uint32_t, facts->steps.count); // 0 if there is none.
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (step->parent == NONE || !(step->flags & STEP_CONSTRUCTING)) continue;
    uint32_t *rival = &next[step->parent];
    if (*rival == 0 || tally_total(&step->tally) > tally_total(&facts->steps.items[*rival].tally))
      *rival = id;
  }
  uint64_t *most = ARENA_ARRAY(check->scratch, uint64_t, check->causes->histories.kinds.count);
  for (uint32_t first = 0; first < facts->steps.count; first++) {
    if (facts->steps.items[first].parent != NONE || next[first] == 0) continue;
    uint64_t count = tally_total(&facts->steps.items[next[first]].tally);
    KindUsage *kind = &usage->kinds[kind_of(check, first)];
    if (count <= most[kind_of(check, first)]) continue;
    most[kind_of(check, first)] = count;
    kind->chain.count = 0;
    for (uint32_t id = next[first]; id != 0; id = next[id])
      if (is_chain_link(facts, &facts->steps.items[id]) &&
          chain_level(kind, facts->steps.items[id].function) == NONE)
        vec_push(check->scratch, &kind->chain, facts->steps.items[id].function);
  }
}

static void find_births(Check *check, FieldUsage *usage) {
  const History *histories = check->causes->histories.items;
  for (uint32_t id = 0; id < check->facts->steps.count; id++) {
    KindUsage *kind = &usage->kinds[histories[id].kind];
    const Step *step = &check->facts->steps.items[id];
    kind->has_explored_objects |= step->parent == NONE && step->tally.explored > 0;
    if (step->kind == STEP_LITERAL_KEY && histories[id].key_count > histories[kind->born].key_count)
      kind->born = id;
  }
}

static void join(Check *check, FieldUsage *usage, Table *firsts, uint64_t trait, uint32_t kind) {
  uint32_t *first = table_slot(check->scratch, firsts, trait);
  if (*first == NONE) *first = kind;
  uint32_t left = usage_family(usage, *first), right = usage_family(usage, kind);
  usage->kinds[left > right ? left : right].family = left > right ? right : left;
}

static void form_families(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  const Histories *histories = &check->causes->histories;
  Table firsts = {0};
  for (uint32_t kind = 0; kind < histories->kinds.count; kind++)
    if (usage->kinds[kind].chain.count) join(check, usage, &firsts, base_of(&usage->kinds[kind]), kind);
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    for (uint32_t i = 0; site->key != NONE && site->sightings.count > 1 && i < site->sightings.count; i++) {
      if (site->sightings.items[i].step == NONE) continue;
      uint32_t kind = kind_of(check, site->sightings.items[i].step), born = usage->kinds[kind].born;
      if (step_creation(facts, born)->kind == STEP_LITERAL && histories->items[born].key_count > 0)
        join(check, usage, &firsts, hash_mix(histories->items[born].set, id), kind);
    }
  }
  for (uint32_t kind = histories->kinds.count; kind-- > 0;) {
    KindUsage *first = &usage->kinds[usage_family(usage, kind)];
    if (first == &usage->kinds[kind]) continue;
    usage->kinds[kind].next = first->next;
    first->next = kind;
  }
}

Field *usage_add_field(Check *check, FieldUsage *usage, uint32_t kind, uint32_t key, Place store) {
  uint32_t *id = table_slot(check->scratch, &usage->field_ids, table_pair(kind, key));
  if (*id == NONE) {
    *id = usage->fields.count;
    vec_push(check->scratch, &usage->fields,
             (Field){kind, key, usage->kinds[kind].first_field, store, NONE, NONE, NONE, NONE,
                     .least_rank = NONE});
    usage->kinds[kind].first_field = *id;
  }
  return &usage->fields.items[*id];
}

static bool adds_later(const Step *step) {
  return step_adds_key(step) && step->kind >= STEP_SPREAD_KEY && step->kind <= STEP_ASSIGN;
}

// Whether a cure may rely on a copied property. (Named stores are judged in usage_sites.c.) An episode copies
// whatever the client guessed, so only a spread counts, or a constructor's copying at start-up.
static bool is_credible_copy(const Check *check, uint32_t id) {
  const Step *step = &check->facts->steps.items[id];
  if (step->flags & STEP_GENERATED || step->kind == STEP_NAMED_STORE || step->kind == STEP_CLASS_FIELD)
    return false;
  if (step->kind != STEP_SPREAD_KEY) return step->tally.startup > 0 && step->flags & STEP_CONSTRUCTING;
  return !step_is_generic_copy(&check->causes->histories, id) &&
         (step->tally.startup > 0 || step->tally.credible > 0);
}

static void read_stores(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (!adds_later(step)) continue;
    bool is_copy = step->kind == STEP_KEYED_STORE || step->kind == STEP_ASSIGN;
    bool is_instance = step_creation(facts, id)->kind == STEP_CONSTRUCT;
    bool fills = is_instance
                     ? step->flags & STEP_CONSTRUCTING
                     : step->kind == STEP_ASSIGN || step_is_generic_copy(&check->causes->histories, id);
    KindUsage *kind = &usage->kinds[kind_of(check, id)];
    uint32_t latest =
        step->flags & STEP_CONSTRUCTING ? chain_level(kind, latest_constructor(facts, id)) : NONE;
    uint32_t level = latest == NONE ? 0 : latest;
    if (is_copy && fills && !check->causes->histories.items[id].is_misguessed &&
        !key_is_symbol(facts_key_text(facts, step->key))) {
      usage->kinds[usage_family(usage, kind_of(check, id))].is_copied_into = true;
      if (level < kind->copy_level) kind->copy_level = level;
    }
    Field *field = usage_add_field(check, usage, kind_of(check, id), step->key, step->place);
    if (place_compare(step->place, field->store) < 0) field->store = step->place;
    field->objects += tally_total(&step->tally);
    field->held |= step->held;
    field->heat += tally_heat(&step->tally);
    field->is_credible |= is_credible_copy(check, id);
    if (!map_is_dictionary(facts->maps, step->map))
      field->representation =
          representation_join(field->representation, map_field_representation(facts->maps, step->map));
    if (!(step->flags & (is_instance ? STEP_CONSTRUCTING : STEP_BUILDING))) continue;
    field->built += tally_total(&step->tally);
    if (is_instance && is_copy && step->tally.startup == 0) {
      if (level < field->guessed_level) field->guessed_level = level;
      continue;
    }
    if (level < field->level) field->level = level;
    if (step->tally.startup > 0 && level < field->real_level) field->real_level = level;
    field->precedes_chain |= latest == NONE;
    if (is_instance) table_set(check->scratch, &usage->helpers, step->function, 0);
    if (step->kind != STEP_CLASS_FIELD && (!is_by_constructor(facts, step) || step->kind != STEP_NAMED_STORE))
      field->is_early = true;
    if (!is_by_constructor(facts, step)) continue;
    if (field->constructor == NONE || step->function == base_of(kind)) field->constructor = step->function;
  }
}

// Made-up options may hold any of a class's own fields, which is no reason to start those in its base.
static void read_guessed_copies(FieldUsage *usage) {
  for (Field *field = usage->fields.items; field < usage->fields.items + usage->fields.count; field++) {
    if (field->guessed_level == NONE || field->constructor != NONE) continue;
    field->is_early = true;
    if (field->guessed_level < field->level) field->level = field->guessed_level;
  }
}

// A field that a subclass's constructor stores is that class's own. Made-up options can reach its setter
// while the base runs, which is no reason to start it in the base.
static void keep_own_fields(FieldUsage *usage) {
  for (Field *field = usage->fields.items; field < usage->fields.items + usage->fields.count; field++) {
    uint32_t own = chain_level(&usage->kinds[field->kind], field->constructor);
    if (own == NONE || own == 0 || field->real_level < own) continue;
    field->is_early &= field->level == own;
    field->level = own;
    field->is_own = true;
  }
}

static void read_blame(Check *check, FieldUsage *usage) {
  const Causes *causes = check->causes;
  for (const Cause *cause = causes->items.items; cause < causes->items.items + causes->items.count; cause++) {
    if (cause->is_duplicate && cause->is_merged) continue;
    bool adds_field = cause_adds_field(cause->kind);
    for (uint32_t i = 0; (adds_field || cause->kind == CAUSE_ORDER) && i < cause->accesses.count; i++) {
      uint32_t kind = kind_of(check, cause->accesses.items[i].step);
      usage->kinds[kind].is_blamed = true;
      Field *field = usage_field(usage, kind, cause->key);
      if (field && adds_field) field->is_blamed = true;
    }
  }
}

static void read_ranks(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  uint32_t *ranks = ARENA_ARRAY(check->scratch, uint32_t, facts->steps.count);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (step->parent != NONE) ranks[id] = ranks[step->parent];
    Field *field = adds_later(step) ? usage_field(usage, kind_of(check, id), step->key) : NULL;
    if (!field || !field_is_always_built(check, field) || !(step->flags & STEP_BUILDING)) continue;
    ranks[id]++;
    if (ranks[id] < field->least_rank) field->least_rank = ranks[id];
    if (ranks[id] > field->most_rank) field->most_rank = ranks[id];
  }
}

static void read_shared_keys(Check *check, FieldUsage *usage) {
  const Facts *facts = check->facts;
  for (uint32_t i = 0; i < facts->functions.count; i++)
    table_set(check->scratch, &usage->shared,
              names_find(&facts->keys, text_of(facts->functions.items[i].name)), 0);
  bool *is_prototype = ARENA_ARRAY(check->scratch, bool, check->causes->histories.kinds.count);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    StepKind kind = facts->steps.items[id].kind;
    if (kind == STEP_BECOME_PROTOTYPE || kind == STEP_BUILTIN) is_prototype[kind_of(check, id)] = true;
  }
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (is_prototype[kind_of(check, id)] && step->tally.startup > 0)
      table_set(check->scratch, &usage->shared, step->key, 0);
  }
}

FieldUsage *usage_of(Check *check) {
  if (check->usage) return check->usage;
  const Histories *histories = &check->causes->histories;
  FieldUsage *usage = check->usage = ARENA_NEW(check->scratch, FieldUsage);
  usage->kinds = ARENA_ARRAY(check->scratch, KindUsage, histories->kinds.count);
  for (uint32_t kind = 0; kind < histories->kinds.count; kind++) {
    usage->kinds[kind] = (KindUsage){.family = kind,
                                     .next = NONE,
                                     .first_field = NONE,
                                     .copy_level = NONE,
                                     .born = histories->kinds.items[kind].creation};
  }
  find_births(check, usage);
  find_chains(check, usage);
  form_families(check, usage);
  read_stores(check, usage);
  read_guessed_copies(usage);
  keep_own_fields(usage);
  read_blame(check, usage);
  read_ranks(check, usage);
  read_shared_keys(check, usage);
  usage_read_reliances(check, usage);
  usage_read_sites(check, usage);
  // A field that no store in the source sets comes from a built-in base class, before the constructor runs.
  for (Field *field = usage->fields.items; field < usage->fields.items + usage->fields.count; field++)
    field->is_early |= field->built > 0 && !field->is_named;
  return usage;
}
