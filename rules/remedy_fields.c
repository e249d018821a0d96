// Chooses the properties to initialise in a family of objects, and the constructor or literal for each.
#include "rules/survey.h"

// More would cost each object more memory and time than one shape saves.
enum { MAX_ADDED_TO_INSTANCE = 32, MAX_ADDED_TO_LITERAL = 12 };

typedef Vec(const Field *) FieldList;

static bool is_wanted(const Check *check, const Field *field, bool is_instance) {
  const char *name = facts_key_text(check->facts, field->key);
  uint32_t reliances = survey_reliances(check->survey, field->kind, field->key);
  if (!field->is_believed || name[0] == '#' || starts_with(name, "Symbol(")) return false;
  if (reliances & ~(is_instance ? RELIES_ON_DEFAULT : 0U)) return false;
  return !is_instance || !field_is_certain(check, field) || field->least_rank != field->most_rank;
}

static int by_store(const void *left_item, const void *right_item) {
  const Field *left = *(const Field *const *)left_item, *right = *(const Field *const *)right_item;
  int order = place_compare(left->store, right->store);
  return order ? order : COMPARE(left, right);
}

static FieldList wanted_fields(Check *check, uint32_t family, bool is_instance) {
  const Survey *survey = check->survey;
  FieldList all = {0};
  for (uint32_t kind = family; kind != NONE; kind = survey->kinds[kind].next) {
    const Kind *objects = &check->causes->histories.kinds.items[kind];
    if (objects->is_table || kind_has_variants(objects)) continue;
    if (is_instance && !survey->kinds[kind].is_blamed) continue;
    uint32_t start = all.count;
    for (uint32_t id = survey->kinds[kind].first_field; id != NONE; id = survey->fields.items[id].next)
      if (is_wanted(check, &survey->fields.items[id], is_instance))
        vec_push(check->scratch, &all, &survey->fields.items[id]);
    if (all.count - start > MAX_ADDED_TO_INSTANCE) all.count = start;
  }
  vec_sort(&all, by_store);
  return all;
}

static void add_key(Check *check, RepairKeys *keys, const Field *field, bool is_early) {
  RepairKey key = {key_name(check, field->key), field_filler(check, field), .is_early = is_early};
  for (RepairKey *other = keys->items; other < keys->items + keys->count; other++) {
    if (strcmp(other->name, key.name) != 0) continue;
    if (other->filler != key.filler) other->filler = FILLER_UNDEFINED;
    other->is_early |= is_early;
    return;
  }
  vec_push(check->out->arena, keys, key);
}

static Repair *constructor_repair(Check *check, Remedy *remedy, Place head) {
  for (uint32_t i = 0; i < remedy->repairs.count; i++)
    if (place_equal(remedy->repairs.items[i].place, head)) return &remedy->repairs.items[i];
  vec_push(check->out->arena, &remedy->repairs, (Repair){.kind = REPAIR_CONSTRUCTOR, .place = head});
  return vec_last(&remedy->repairs);
}

static Place head_of(const Facts *facts, uint32_t function) {
  return (Place){facts->functions.items[function].place.file, facts->functions.items[function].head};
}

// What a base class's constructor may set must be initialised before it does, so in that constructor. So is
// what most of the family have.
static bool belongs_in_base(const Check *check, const Field *field) {
  const Survey *survey = check->survey;
  const KindSurvey *own = &survey->kinds[field->kind];
  if (own->base == NONE) return false;
  if (field->is_early || survey->kinds[survey_family(survey, field->kind)].is_copied_into ||
      field->constructor == own->base)
    return true;
  uint32_t kinds = 0, holders = 0;
  for (uint32_t kind = survey_family(survey, field->kind); kind != NONE; kind = survey->kinds[kind].next) {
    kinds++;
    holders += survey_field(survey, kind, field->key) != NULL;
  }
  return holders > 1 && holders * 2 > kinds && table_get(&survey->shared, field->key) == NONE;
}

static void plan_constructors(Check *check, Remedy *remedy, const FieldList *fields) {
  const Facts *facts = check->facts;
  const Survey *survey = check->survey;
  Table in_base = {0};
  for (uint32_t i = 0; i < fields->count; i++)
    if (belongs_in_base(check, fields->items[i]))
      table_set(check->scratch, &in_base, fields->items[i]->key, 0);
  for (uint32_t i = 0; i < fields->count; i++) {
    const Field *field = fields->items[i];
    uint32_t root = step_creation(facts, survey->kinds[field->kind].born)->root;
    Place head = root == NONE ? NOWHERE : facts->roots.items[root].definition;
    if (table_get(&in_base, field->key) != NONE) {
      Place base = head_of(facts, survey->kinds[field->kind].base);
      // In the base it could run an accessor that another subclass may have.
      bool may_hide = table_get(&survey->shared, field->key) != NONE &&
                      !(survey_reliances(survey, field->kind, field->key) & RELIES_ON_DEFAULT);
      if (may_hide && !place_equal(base, head) && field->constructor != survey->kinds[field->kind].base)
        continue;
      head = base;
    } else if (field->constructor != NONE) {
      head = head_of(facts, field->constructor);
    }
    if (head.file != NONE)
      add_key(check, &constructor_repair(check, remedy, head)->keys, field,
              field->is_early || survey->kinds[survey_family(survey, field->kind)].is_copied_into);
  }
}

// Literals of one family all get the same keys, or they would no longer share a shape.
static void plan_literals(Check *check, Remedy *remedy, uint32_t family, const FieldList *fields) {
  const Survey *survey = check->survey;
  RepairKeys keys = {0};
  for (uint32_t i = 0; i < fields->count; i++) add_key(check, &keys, fields->items[i], false);
  // What code copies into it by the dozen would still make its shapes differ.
  if (survey->kinds[family].is_copied_into || keys.count == 0 || keys.count > MAX_ADDED_TO_LITERAL) return;
  for (uint32_t kind = family; kind != NONE; kind = survey->kinds[kind].next) {
    Place literal = step_creation(check->facts, survey->kinds[kind].born)->place;
    vec_push(check->out->arena, &remedy->repairs, (Repair){REPAIR_EXTEND, literal, .keys = keys});
  }
}

Remedy remedy_for_fields(Check *check, uint32_t kind) {
  Survey *survey = survey_of(check);
  uint32_t family = survey_family(survey, kind);
  if (survey->kinds[family].remedy) return *survey->kinds[family].remedy;
  Remedy *remedy = ARENA_NEW(check->scratch, Remedy);
  survey->kinds[family].remedy = remedy;
  StepKind creation = step_creation(check->facts, survey->kinds[family].born)->kind;
  FieldList fields = wanted_fields(check, family, creation == STEP_CONSTRUCT);
  if (creation == STEP_CONSTRUCT) plan_constructors(check, remedy, &fields);
  if (creation == STEP_LITERAL || creation == STEP_CLONE) plan_literals(check, remedy, family, &fields);
  return *remedy;
}
