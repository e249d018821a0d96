// Chooses the properties to initialise in a family of objects, and the constructor or literal for each.
#include "rules/cures/cures.h"
#include "rules/shared/keys.h"

typedef Vec(const Field *) FieldList;

// Whether it is the family's only added key. Starting it as `undefined` then cannot change the order in its
// JSON.
static bool is_last_key(const FieldUsage *usage, const Field *field) {
  for (uint32_t kind = usage_family(usage, field->kind); kind != NONE; kind = usage->kinds[kind].next) {
    for (uint32_t id = usage->kinds[kind].first_field; id != NONE; id = usage->fields.items[id].next)
      if (usage->fields.items[id].key != field->key) return false;
  }
  return true;
}

static bool is_wanted(const Check *check, const Field *field, bool is_instance) {
  const char *name = facts_key_text(check->facts, field->key);
  if (!field->is_credible || name[0] == '#' || key_is_symbol(name)) return false;
  uint32_t reliances = usage_reliances(check->usage, field->kind, field->key) & ~(uint32_t)RELIES_ON_DELETE;
  if (is_instance) {
    return !(reliances & ~(uint32_t)(RELIES_ON_DEFAULT | RELIES_ON_SETTING)) &&
           (!field_is_always_built(check, field) || field->least_rank != field->most_rank);
  }
  reliances &= ~(uint32_t)(RELIES_ON_RERUN | RELIES_ON_PROTOTYPE);
  return !reliances || (reliances == RELIES_ON_JSON && is_last_key(check->usage, field));
}

// Whether users may supply the property on a prototype, which an own property would hide. That holds for a
// function, and for an option that is read even when it was not given. What is inherited is copied, and so
// is not hidden.
static bool is_hook(const Check *check, const Field *field, InitialValue initial_value) {
  if (initial_value == INITIAL_INHERITED) return false;
  if (field_is_always_built(check, field)) return false;
  if (field->held & HELD_FUNCTION || !(field->held & HELD_DATA)) return true;
  return field->held & HELD_FOREIGN && field->built > 0 && field->is_missed;
}

static void add_blamed_place(Check *check, BlamedPlaces *blamed_places, Place place, const char *rule) {
  for (uint32_t i = 0; i < blamed_places->count; i++)
    if (place_equal(blamed_places->items[i].place, place)) return;
  vec_push(check->out->arena, blamed_places, (BlamedPlace){place, rule});
}

// Adds the places where a suppression withholds the field's repair: its blamed stores, and its first store
// under the rule that would report it.
static void add_blamed_places(Check *check, BlamedPlaces *blamed_places, const Field *field) {
  uint32_t family = usage_family(check->usage, field->kind);
  for (uint32_t i = 0; i < check->causes->items.count; i++) {
    const Cause *cause = &check->causes->items.items[i];
    if (cause->key == field->key && cause->kind <= CAUSE_ORDER &&
        usage_family(check->usage, kind_of(check, cause->step)) == family)
      add_blamed_place(check, blamed_places, cause->place, rule_for_cause(cause->kind));
  }
  // A store that no path reached may run at either time.
  if (field->objects == 0)
    vec_push(check->out->arena, blamed_places,
             (BlamedPlace){field->store, rule_for_cause(CAUSE_CONDITIONAL_FIELD)});
  BlamedPlace first = {field->store,
                       rule_for_cause(field->built > 0 ? CAUSE_CONDITIONAL_FIELD : CAUSE_LATE_FIELD)};
  vec_push(check->out->arena, blamed_places, first);
}

static int by_store(const void *left_item, const void *right_item) {
  const Field *left = *(const Field *const *)left_item, *right = *(const Field *const *)right_item;
  int order = place_compare(left->store, right->store);
  return order ? order : COMPARE(left, right);
}

static FieldList wanted_fields(Check *check, uint32_t family, bool is_instance) {
  const FieldUsage *usage = check->usage;
  FieldList all = {0};
  // Where a workload shows which classes suffer, the others are left alone.
  bool has_real = false;
  for (uint32_t kind = family; kind != NONE; kind = usage->kinds[kind].next)
    has_real |= usage->kinds[kind].is_blamed && usage->kinds[kind].is_in_workload;
  for (uint32_t kind = family; kind != NONE; kind = usage->kinds[kind].next) {
    const Kind *objects = &check->causes->histories.kinds.items[kind];
    if (objects->is_table || kind_has_variants(objects)) continue;
    if (is_instance && (!usage->kinds[kind].is_blamed || (has_real && !usage->kinds[kind].is_in_workload)))
      continue;
    uint32_t start = all.count;
    for (uint32_t id = usage->kinds[kind].first_field; id != NONE; id = usage->fields.items[id].next)
      if (is_wanted(check, &usage->fields.items[id], is_instance))
        vec_push(check->scratch, &all, &usage->fields.items[id]);
    if (all.count - start > MAX_ADDED_TO_INSTANCE) all.count = start;
  }
  vec_sort(&all, by_store);
  return all;
}

static RepairKey *add_key(Check *check, RepairKeys *keys, const Field *field, InitialValue initial_value) {
  const char *name = key_name(check, field->key);
  uint32_t index = 0;
  while (index < keys->count && strcmp(keys->items[index].name, name) != 0) index++;
  if (index == keys->count)
    vec_push(check->out->arena, keys,
             (RepairKey){name, .initial_value = initial_value, .follows_base = true});
  RepairKey *key = &keys->items[index];
  // If one class of the family inherits a value, keep it: `undefined` would hide it.
  if (key->initial_value != initial_value)
    key->initial_value = key->initial_value == INITIAL_INHERITED || initial_value == INITIAL_INHERITED
                             ? INITIAL_INHERITED
                             : INITIAL_UNDEFINED;
  key->is_hook |= is_hook(check, field, initial_value);
  add_blamed_places(check, &key->blamed_places, field);
  return key;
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

// Whether most of the classes that run the constructor get the field.
static bool is_common_under(const FieldUsage *usage, const Field *field, uint32_t constructor) {
  uint32_t kinds = 0, holders = 0;
  for (uint32_t kind = usage_family(usage, field->kind); kind != NONE; kind = usage->kinds[kind].next) {
    if (chain_level(&usage->kinds[kind], constructor) == NONE) continue;
    kinds++;
    holders += usage_field(usage, kind, field->key) != NULL;
  }
  return holders > 1 && holders * 2 > kinds;
}

// Whether its own constructor gives it to every object, so that only its order is at stake.
static bool is_settled(const Check *check, const Field *field) {
  return !field->is_early && field->constructor != NONE && field_is_always_built(check, field);
}

// Where in its chain the field is to start: under the first constructor that may set it, or whose classes
// mostly have it. NONE stands for the class itself.
static uint32_t level_for(const Check *check, const Field *field) {
  const FieldUsage *usage = check->usage;
  const KindUsage *kind = &usage->kinds[field->kind];
  if (kind->chain.count == 0) return NONE;
  if (is_settled(check, field) || field->is_own) return field->level;
  // A store that no path reached may run under any constructor.
  uint32_t level = field->is_early && field->level == NONE ? 0 : field->level;
  bool may_hide =
      table_get(&usage->shared, field->key) != NONE && field_initial_value(check, field) != INITIAL_INHERITED;
  for (uint32_t i = 0; !may_hide && i < kind->chain.count && i < level; i++)
    if (is_common_under(usage, field, kind->chain.items[i])) return i;
  return level;
}

// The constructor in which the field starts; NONE if its class has none that adds a property.
static uint32_t starting_constructor(const Check *check, const Field *field, uint32_t level) {
  const KindUsage *kind = &check->usage->kinds[field->kind];
  if (level != NONE) return kind->chain.items[level];
  uint32_t root = step_creation(check->facts, kind->born)->root;
  if (kind->chain.count == 0 || root == NONE) return NONE;
  uint32_t last = kind->chain.items[kind->chain.count - 1];
  return place_equal(head_of(check->facts, last), check->facts->roots.items[root].definition) ? last : NONE;
}

// A field that a relative starts further up is started there for all.
static void share_levels(const Check *check, const FieldList *fields, uint32_t *levels) {
  for (uint32_t i = 0; i < fields->count; i++) {
    for (uint32_t j = 0; j < fields->count; j++) {
      if (fields->items[j]->key != fields->items[i]->key || i == j) continue;
      uint32_t level = chain_level(&check->usage->kinds[fields->items[i]->kind],
                                   starting_constructor(check, fields->items[j], levels[j]));
      if (level < levels[i]) levels[i] = level;
    }
  }
}

static void plan_field(Check *check, Remedy *remedy, const Field *field, uint32_t level) {
  const Facts *facts = check->facts;
  const FieldUsage *usage = check->usage;
  const KindUsage *kind = &usage->kinds[field->kind];
  uint32_t root = step_creation(facts, kind->born)->root,
           constructor = level == NONE ? field->constructor : kind->chain.items[level];
  Place own = root == NONE ? NOWHERE : facts->roots.items[root].definition;
  Place head = constructor == NONE ? own : head_of(facts, constructor);
  // In a base it could run an accessor that another subclass may have.
  bool may_hide = table_get(&usage->shared, field->key) != NONE &&
                  !(usage_reliances(usage, field->kind, field->key) & RELIES_ON_DEFAULT);
  if (head.file == NONE || (may_hide && !place_equal(head, own) && field->constructor != constructor)) return;
  // What a base class has copied in must not be lost.
  bool is_copied_into = usage->kinds[usage_family(usage, field->kind)].is_copied_into;
  bool may_be_set =
      is_copied_into && kind->chain.count > 0 &&
      !place_equal(head,
                   head_of(facts, kind->chain.items[kind->copy_level == NONE ? 0 : kind->copy_level])) &&
      (kind->copy_level == NONE || kind->copy_level < level);
  RepairKey *key = add_key(check, &constructor_repair(check, remedy, head)->keys, field,
                           may_be_set ? INITIAL_INHERITED : field_initial_value(check, field));
  key->is_early |= field->is_early || (is_copied_into && !is_settled(check, field) && !field->is_own);
  key->follows_base &= !field->precedes_chain && (field->built > 0 || !field->is_early);
}

static void plan_constructors(Check *check, Remedy *remedy, const FieldList *fields) {
  uint32_t *levels = ARENA_ARRAY(check->scratch, uint32_t, fields->count);
  for (uint32_t i = 0; i < fields->count; i++) levels[i] = level_for(check, fields->items[i]);
  share_levels(check, fields, levels);
  for (uint32_t i = 0; i < fields->count; i++) plan_field(check, remedy, fields->items[i], levels[i]);
}

// Literals of one family all get the same keys, or they would no longer share a shape.
static void plan_literals(Check *check, Remedy *remedy, uint32_t family, const FieldList *fields) {
  const FieldUsage *usage = check->usage;
  RepairKeys keys = {0};
  for (uint32_t i = 0; i < fields->count; i++)
    add_key(check, &keys, fields->items[i], field_initial_value(check, fields->items[i]));
  // If generic code copies properties into it, its shapes would differ anyway.
  if (usage->kinds[family].is_copied_into || keys.count == 0 || keys.count > MAX_ADDED_TO_LITERAL) return;
  for (uint32_t kind = family; kind != NONE; kind = usage->kinds[kind].next) {
    Place literal = step_creation(check->facts, usage->kinds[kind].born)->place;
    vec_push(check->out->arena, &remedy->repairs, (Repair){REPAIR_EXTEND, literal, .keys = keys});
  }
}

static Remedy remedy_for_fields(Check *check, uint32_t kind) {
  FieldUsage *usage = usage_of(check);
  uint32_t family = usage_family(usage, kind);
  if (usage->kinds[family].remedy) return *usage->kinds[family].remedy;
  Remedy *remedy = ARENA_NEW(check->scratch, Remedy);
  usage->kinds[family].remedy = remedy;
  StepKind creation = step_creation(check->facts, usage->kinds[family].born)->kind;
  FieldList fields = wanted_fields(check, family, creation == STEP_CONSTRUCT);
  if (creation == STEP_CONSTRUCT) plan_constructors(check, remedy, &fields);
  if (creation == STEP_LITERAL || creation == STEP_CLONE) plan_literals(check, remedy, family, &fields);
  return *remedy;
}

// One store may serve literals and instances alike, and which of them made-up calls put first is chance. If
// those have no cure, the instances that the other stores of the finding change may have one.
static Remedy remedy_for_instances(Check *check, const Cause *cause) {
  for (uint32_t i = 0; i < cause->merged.count; i++) {
    const Cause *other = &check->causes->items.items[cause->merged.items[i]];
    if (other->is_indirect || step_creation(check->facts, other->step)->kind != STEP_CONSTRUCT) continue;
    if (usage_field(check->usage, kind_of(check, other->step), cause->key))
      return remedy_for_fields(check, kind_of(check, other->step));
  }
  return (Remedy){0};
}

Remedy cure_by_initialising(Check *check, const Cause *cause, Level level) {
  if (!cure_pays(check, cause, level)) return (Remedy){0};
  if (level == LEVEL_NOTE && history_kind(&check->causes->histories, cause->step)->objects < FEW_OBJECTS)
    return (Remedy){0};
  // Keys before a leading spread would stop V8 from cloning its source.
  bool is_spread = check->facts->steps.items[cause->step].kind == STEP_SPREAD_KEY;
  if (step_creation(check->facts, cause->step)->kind == STEP_CLONE && !is_spread) return (Remedy){0};
  Remedy remedy = remedy_for_fields(check, kind_of(check, cause->step));
  const Step *creation = step_creation(check->facts, cause->step);
  if (remedy.repairs.count == 0 && creation->kind == STEP_LITERAL && creation->tally.explored > 0 &&
      !causes_are_measured(check->causes))
    remedy = remedy_for_instances(check, cause);
  remedy.key = key_name(check, cause->key);
  return remedy;
}
