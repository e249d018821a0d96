#include "rules/survey.h"

#include "base/hash.h"
#include "cost/heat.h"

uint32_t survey_family(const Survey *survey, uint32_t kind) {
  KindSurvey *kinds = survey->kinds;
  while (kinds[kind].family != kind) kind = kinds[kind].family = kinds[kinds[kind].family].family;
  return kind;
}

Field *survey_field(const Survey *survey, uint32_t kind, uint32_t key) {
  uint32_t id = table_get(&survey->field_ids, table_pair(kind, key));
  return id == NONE ? NULL : &survey->fields.items[id];
}

// An episode can end before an object is finished, so a few explored ones may be missing.
static bool is_nearly_all(const Check *check, uint32_t kind, uint64_t count) {
  const Kind *objects = &check->causes->histories.kinds.items[kind];
  bool is_explored = check->facts->steps.items[objects->creation].tally.explored > 0;
  return count >= objects->objects - (is_explored ? objects->objects / 8 : 0);
}

bool field_is_certain(const Check *check, const Field *field) {
  return !field->is_blamed && is_nearly_all(check, field->kind, field->built);
}

// `undefined` would make V8 box each double, and check each integer.
Filler field_filler(const Check *check, const Field *field) {
  const Survey *survey = check->survey;
  if (survey_reliances(survey, field->kind, field->key) & RELIES_ON_DEFAULT) return FILLER_INHERITED;
  // A subclass may have a method of that name, and never store to it.
  bool has_relatives = survey->kinds[field->kind].base != NONE &&
                       survey->kinds[survey_family(survey, field->kind)].next != NONE;
  if (has_relatives && table_get(&survey->shared, field->key) != NONE) return FILLER_INHERITED;
  if (field->is_missed ||
      (!field_is_certain(check, field) && survey_sees_placeholder(survey, field->kind, field->key)))
    return FILLER_UNDEFINED;
  if (!is_nearly_all(check, field->kind, field->objects))
    return field->representation == REPRESENTATION_DOUBLE && facts_is_hot(field->heat) ? FILLER_RARE_DOUBLE
                                                                                       : FILLER_UNDEFINED;
  if (field->representation == REPRESENTATION_DOUBLE) return FILLER_DOUBLE;
  bool is_integer =
      field->representation == REPRESENTATION_SMI && is_nearly_all(check, field->kind, field->built);
  return is_integer ? FILLER_INTEGER : FILLER_UNDEFINED;
}

static bool is_by_constructor(const Facts *facts, const Step *step) {
  return step->function != NONE && facts->functions.items[step->function].is_constructor;
}

static void find_beginnings(Check *check, Survey *survey) {
  const Facts *facts = check->facts;
  const History *histories = check->causes->histories.items;
  uint64_t *most = ARENA_ARRAY(check->scratch, uint64_t, check->causes->histories.kinds.count);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    KindSurvey *kind = &survey->kinds[histories[id].kind];
    if (step->kind == STEP_LITERAL_KEY && histories[id].key_count > histories[kind->born].key_count)
      kind->born = id;
    if (!step_adds_key(step) || !(step->flags & STEP_CONSTRUCTING)) continue;
    // Exploration cuts a call short now and then, the one to the base class too.
    if (histories[id].key_count == 1 && is_by_constructor(facts, step) &&
        tally_total(&step->tally) > most[histories[id].kind]) {
      most[histories[id].kind] = tally_total(&step->tally);
      kind->base = step->function;
    }
  }
}

static void join(Check *check, Survey *survey, Table *firsts, uint64_t trait, uint32_t kind) {
  uint32_t *first = table_slot(check->scratch, firsts, trait);
  if (*first == NONE) *first = kind;
  uint32_t left = survey_family(survey, *first), right = survey_family(survey, kind);
  survey->kinds[left > right ? left : right].family = left > right ? right : left;
}

static void form_families(Check *check, Survey *survey) {
  const Facts *facts = check->facts;
  const Histories *histories = &check->causes->histories;
  Table firsts = {0};
  for (uint32_t kind = 0; kind < histories->kinds.count; kind++)
    if (survey->kinds[kind].base != NONE) join(check, survey, &firsts, survey->kinds[kind].base, kind);
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    for (uint32_t i = 0; site->key != NONE && site->sightings.count > 1 && i < site->sightings.count; i++) {
      if (site->sightings.items[i].step == NONE) continue;
      uint32_t kind = kind_of(check, site->sightings.items[i].step), born = survey->kinds[kind].born;
      if (step_creation(facts, born)->kind == STEP_LITERAL && histories->items[born].key_count > 0)
        join(check, survey, &firsts, hash_mix(histories->items[born].set, id), kind);
    }
  }
  for (uint32_t kind = histories->kinds.count; kind-- > 0;) {
    KindSurvey *first = &survey->kinds[survey_family(survey, kind)];
    if (first == &survey->kinds[kind]) continue;
    survey->kinds[kind].next = first->next;
    first->next = kind;
  }
}

Field *survey_add_field(Check *check, Survey *survey, uint32_t kind, uint32_t key, Place store) {
  uint32_t *id = table_slot(check->scratch, &survey->field_ids, table_pair(kind, key));
  if (*id == NONE) {
    *id = survey->fields.count;
    vec_push(check->scratch, &survey->fields,
             (Field){kind, key, survey->kinds[kind].first_field, store, NONE, .least_rank = NONE});
    survey->kinds[kind].first_field = *id;
  }
  return &survey->fields.items[*id];
}

static bool adds_later(const Step *step) {
  return step_adds_key(step) && step->kind >= STEP_SPREAD_KEY && step->kind <= STEP_ASSIGN;
}

// Named stores are judged at their sites. What exploration copies is whatever it guessed the source to be,
// and only a constructor's copying can be prepared for.
static bool is_believable_copy(const Check *check, uint32_t id) {
  const Step *step = &check->facts->steps.items[id];
  if (step->flags & STEP_GENERATED || step->kind == STEP_NAMED_STORE || step->kind == STEP_CLASS_FIELD)
    return false;
  if (step->kind != STEP_SPREAD_KEY) return step->tally.startup > 0 && step->flags & STEP_CONSTRUCTING;
  return !step_is_generic_copy(&check->causes->histories, id) &&
         (step->tally.startup > 0 || step->tally.credible > 0);
}

static void read_stores(Check *check, Survey *survey) {
  const Facts *facts = check->facts;
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (!adds_later(step)) continue;
    bool is_copy = step->kind == STEP_KEYED_STORE || step->kind == STEP_ASSIGN;
    bool is_instance = step_creation(facts, id)->kind == STEP_CONSTRUCT;
    bool fills = is_instance
                     ? step->flags & STEP_CONSTRUCTING
                     : step->kind == STEP_ASSIGN || step_is_generic_copy(&check->causes->histories, id);
    if (is_copy && fills && !check->causes->histories.items[id].is_misguessed &&
        !starts_with(facts_key_text(facts, step->key), "Symbol("))
      survey->kinds[survey_family(survey, kind_of(check, id))].is_copied_into = true;
    Field *field = survey_add_field(check, survey, kind_of(check, id), step->key, step->place);
    if (place_compare(step->place, field->store) < 0) field->store = step->place;
    field->objects += tally_total(&step->tally);
    field->held |= step->held;
    field->heat += facts_heat(&step->tally);
    field->is_believed |= is_believable_copy(check, id);
    if (!map_is_dictionary(facts->maps, step->map))
      field->representation =
          representation_join(field->representation, map_field_representation(facts->maps, step->map));
    if (!(step->flags & (is_instance ? STEP_CONSTRUCTING : STEP_BUILDING))) continue;
    field->built += tally_total(&step->tally);
    if (is_instance) table_set(check->scratch, &survey->helpers, step->function, 0);
    if (step->kind != STEP_CLASS_FIELD && (!is_by_constructor(facts, step) || step->kind != STEP_NAMED_STORE))
      field->is_early = true;
    if (!is_by_constructor(facts, step)) continue;
    if (field->constructor == NONE || step->function == survey->kinds[field->kind].base)
      field->constructor = step->function;
  }
}

static void read_blame(Check *check, Survey *survey) {
  const Causes *causes = check->causes;
  for (const Cause *cause = causes->items.items; cause < causes->items.items + causes->items.count; cause++) {
    if (cause->is_duplicate && cause->is_merged) continue;
    bool adds_field = cause_adds_field(cause->kind);
    for (uint32_t i = 0; (adds_field || cause->kind == CAUSE_ORDER) && i < cause->victims.count; i++) {
      uint32_t kind = kind_of(check, cause->victims.items[i].step);
      survey->kinds[kind].is_blamed = true;
      Field *field = survey_field(survey, kind, cause->key);
      if (field && adds_field) field->is_blamed = true;
    }
  }
}

static void read_ranks(Check *check, Survey *survey) {
  const Facts *facts = check->facts;
  uint32_t *ranks = ARENA_ARRAY(check->scratch, uint32_t, facts->steps.count);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (step->parent != NONE) ranks[id] = ranks[step->parent];
    Field *field = adds_later(step) ? survey_field(survey, kind_of(check, id), step->key) : NULL;
    if (!field || !field_is_certain(check, field) || !(step->flags & STEP_BUILDING)) continue;
    ranks[id]++;
    if (ranks[id] < field->least_rank) field->least_rank = ranks[id];
    if (ranks[id] > field->most_rank) field->most_rank = ranks[id];
  }
}

static void read_shared_keys(Check *check, Survey *survey) {
  const Facts *facts = check->facts;
  for (uint32_t i = 0; i < facts->functions.count; i++)
    table_set(check->scratch, &survey->shared,
              names_find(&facts->keys, text_of(facts->functions.items[i].name)), 0);
  bool *is_prototype = ARENA_ARRAY(check->scratch, bool, check->causes->histories.kinds.count);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    StepKind kind = facts->steps.items[id].kind;
    if (kind == STEP_BECOME_PROTOTYPE || kind == STEP_BUILTIN) is_prototype[kind_of(check, id)] = true;
  }
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (is_prototype[kind_of(check, id)] && step->tally.startup > 0)
      table_set(check->scratch, &survey->shared, step->key, 0);
  }
}

Survey *survey_of(Check *check) {
  if (check->survey) return check->survey;
  const Histories *histories = &check->causes->histories;
  Survey *survey = check->survey = ARENA_NEW(check->scratch, Survey);
  survey->kinds = ARENA_ARRAY(check->scratch, KindSurvey, histories->kinds.count);
  for (uint32_t kind = 0; kind < histories->kinds.count; kind++) {
    survey->kinds[kind] = (KindSurvey){.family = kind,
                                       .next = NONE,
                                       .first_field = NONE,
                                       .base = NONE,
                                       .born = histories->kinds.items[kind].creation};
  }
  find_beginnings(check, survey);
  form_families(check, survey);
  read_stores(check, survey);
  read_blame(check, survey);
  read_ranks(check, survey);
  read_shared_keys(check, survey);
  survey_read_reliances(check, survey);
  survey_read_sites(check, survey);
  // What a built-in base class adds is at no site.
  for (Field *field = survey->fields.items; field < survey->fields.items + survey->fields.count; field++)
    field->is_early |= field->built > 0 && !field->is_named;
  return survey;
}
