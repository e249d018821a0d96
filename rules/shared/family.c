#include "rules/shared/family.h"

// A property whose constant string tells most of the members from one of them, or NONE.
static uint32_t tag_of(const Check *check, const Cause *cause) {
  const IdVec *members = &cause->members;
  for (uint32_t first = 0; first < members->count && first < MAX_TAG_ATTEMPTS; first++) {
    uint32_t tag = NONE;
    uint32_t holders = 1;
    for (uint32_t i = 0; i < members->count; i++) {
      uint32_t found = histories_tag(check->facts, members->items[first], members->items[i]);
      if (tag == NONE) tag = found;
      holders += found != NONE && found == tag;
    }
    if (holders * 2 > members->count) return tag;
  }
  return NONE;
}

static uint32_t shared_key_count(const Check *check, const Cause *cause) {
  IdVec keys = {0};
  history_keys(check->scratch, check->facts, cause->members.items[0], &keys);
  uint32_t shared = 0;
  for (uint32_t i = 0; i < keys.count; i++) {
    uint32_t key = check->facts->steps.items[keys.items[i]].key;
    uint32_t holders = 1;
    while (holders < cause->members.count &&
           history_find_key(check->facts, cause->members.items[holders], key) != NONE)
      holders++;
    shared += holders == cause->members.count;
  }
  return shared;
}

FamilyType family_type(const Check *check, const Cause *cause) {
  const Histories *histories = &check->causes->histories;
  uint32_t instances = 0;
  uint32_t variants = 0;
  uint32_t keys = 0;
  for (uint32_t i = 0; i < cause->members.count; i++) {
    uint32_t step = cause->members.items[i];
    bool is_like_first =
        i > 0 && histories->items[step].kind == histories->items[cause->members.items[0]].kind;
    instances += step_creation(check->facts, step)->root != NONE && !is_like_first;
    variants += kind_has_variants(history_kind(histories, step));
    keys += histories->items[step].key_count;
  }
  if (instances * 2 > cause->members.count) return FAMILY_CLASSES;
  if (variants * 2 > cause->members.count || tag_of(check, cause) != NONE) return FAMILY_TAGGED;
  // On average, half of a member's properties are common to all.
  return shared_key_count(check, cause) * cause->members.count * 2 >= keys ? FAMILY_OPTIONAL_FIELDS
                                                                           : FAMILY_UNRELATED;
}

// Whether all but one are spread copies with the same keys: some targets give a copy's copy a new map.
static bool are_copies(const Check *check, const Cause *cause) {
  uint32_t copies = 0, shared = shared_key_count(check, cause);
  for (uint32_t i = 0; i < cause->members.count; i++) {
    uint32_t step = cause->members.items[i];
    if (check->causes->histories.items[step].key_count != shared) return false;
    copies += step_creation(check->facts, step)->kind == STEP_CLONE;
  }
  return copies + 1 >= cause->members.count;
}

// V8's log stops listing the maps at an access once it is megamorphic.
static const char *count_phrase(Check *check, const Cause *cause, uint32_t count) {
  bool is_partial = causes_are_measured(check->causes) && cause->kind == CAUSE_MANY_KINDS;
  return check_text(check, "%s%u", is_partial ? "at least " : "", count);
}

// "objects of 7 classes (`List`, `Map`, ...)", or "12 shapes of 4 classes (...)"
static const char *classes_phrase(Check *check, const Cause *cause) {
  Table seen = {0};
  Buffer names = {.arena = check->scratch};
  uint32_t classes = 0, named = 0;
  for (uint32_t i = 0; i < cause->members.count; i++) {
    uint32_t step = cause->members.items[i];
    uint32_t *root = table_slot(check->scratch, &seen, step_creation(check->facts, step)->root);
    if (*root != NONE) continue;
    *root = classes++;
    const char *name = class_name(check, step);
    // The classes of one factory all have its name.
    if (name && named < MAX_NAMED_CLASSES && history_kind(&check->causes->histories, step)->roots == 1)
      buffer_format(&names, "%s`%s`", named++ > 0 ? ", " : " (", name);
  }
  if (named > 0) buffer_add_string(&names, named < classes ? ", ...)" : ")");
  if (classes == cause->members.count)
    return check_text(check, "objects of %s classes%s", count_phrase(check, cause, classes),
                      buffer_string(&names));
  return check_text(check, "%s shapes of %u classes%s", count_phrase(check, cause, cause->members.count),
                    classes, buffer_string(&names));
}

static const char *members_phrase(Check *check, const Cause *cause, FamilyType type) {
  const char *count = count_phrase(check, cause, cause->members.count);
  uint32_t tag = tag_of(check, cause);
  switch (type) {
    case FAMILY_CLASSES: return classes_phrase(check, cause);
    case FAMILY_TAGGED:
      if (tag == NONE) return check_text(check, "%s variants of one kind of object", count);
      return check_text(check, "%s variants that differ by `%s`", count, key_name(check, tag));
    case FAMILY_OPTIONAL_FIELDS:
      if (are_copies(check, cause))
        return check_text(check, "copies by spread, with the same properties in %s shapes,", count);
      return check_text(check, "similar objects with %s different sets of properties", count);
    default: return check_text(check, "%s unrelated kinds of object", count);
  }
}

static bool reads_own_field(const Check *check, const Cause *cause) {
  return history_find_key(check->facts, cause->members.items[0], cause->key) != NONE;
}

static const char *advice(Check *check, const Cause *cause, FamilyType type) {
  const char *key = key_name(check, cause->key);
  if (cause->kind == CAUSE_FEW_KINDS && type != FAMILY_OPTIONAL_FIELDS && !causes_are_measured(check->causes))
    return "V8 handles up to 4 shapes well: leave this as it is, unless a profile points here or a fifth is "
           "to come";
  switch (type) {
    case FAMILY_CLASSES:
      return check_text(
          check,
          "each class has its own shape, even with a common base: merge the classes that differ "
          "only in data into one with a kind field%s",
          reads_own_field(check, cause)
              ? ", or move the fields that shared code reads into one object, and pass that to the hot code"
              : "");
    case FAMILY_TAGGED:
      return check_text(
          check,
          "give all variants the same properties in the same order, with what varies under one of them; "
          "or read `%s` once and pass the value on",
          key);
    case FAMILY_OPTIONAL_FIELDS:
      if (are_copies(check, cause))
        return "make the copy with a literal that names each property, and no spread";
      return "give every object all the properties, in the same order, with `undefined` or a default for "
             "those it lacks";
    default:
      return check_text(check, "read `%s` in the callers, which each see fewer shapes, and pass the value in",
                        key);
  }
}

// Whether the store gives objects of one class their property last, when their shapes already differ. Each
// then has it in another place, and takes a transition that no cache holds.
static bool adds_last(const Check *check, const SlowAccess *access) {
  const Site *site = &check->facts->sites.items[access->site];
  if (!site->is_store || access->evidence < ENOUGH_EVIDENCE || access->is_foreign) return false;
  uint32_t root = step_creation(check->facts, access->step)->root, adding = 0;
  for (const Sighting *seen = site->sightings.items; seen < site->sightings.items + site->sightings.count;
       seen++)
    adding += seen->absent > 0 && !seen->is_rare && step_creation(check->facts, seen->step)->root == root;
  return step_creation(check->facts, access->step)->kind == STEP_CONSTRUCT &&
         adding > cache_limit(check->facts->target);
}

Effort family_effort(const Check *check, const Cause *cause) {
  for (uint32_t i = 0; i < cause->named; i++)
    if (adds_last(check, &cause->accesses.items[i])) return EFFORT_FIELD;
  return cause->keys.count == 0 && family_type(check, cause) == FAMILY_CLASSES ? EFFORT_DESIGN : EFFORT_LOCAL;
}

static void advise_first_fields(Check *check, Finding *finding, const Cause *cause) {
  IdVec keys = {0};
  for (uint32_t i = 0; i < cause->named; i++) {
    const Site *site = &check->facts->sites.items[cause->accesses.items[i].site];
    if (!adds_last(check, &cause->accesses.items[i])) continue;
    if (!ids_contain(&keys, site->key)) vec_push(check->scratch, &keys, site->key);
    finding_relate(
        check, finding, RELATED_CAUSE, site->place,
        check_text(check, "`%s` is added last, when the shapes already differ", key_name(check, site->key)));
  }
  if (keys.count > 0)
    finding->help =
        check_text(check, "initialise %s in the constructor, so that these stores add nothing; then %s",
                   every_key(check, &keys), finding->help);
}

static void word_rereads(Check *check, Finding *finding, const Cause *cause, FamilyType type) {
  bool has_method = false;
  for (uint32_t i = 0; i < cause->rereads.count; i++) {
    const Site *site = &check->facts->sites.items[cause->rereads.items[i]];
    finding_relate(check, finding, RELATED_CAUSE, site->place,
                   check_text(check, "`%s` is read here, and again later", key_name(check, site->key)));
    has_method |= site->sightings.count > 0 && site->sightings.items[0].absent > 0;
  }
  finding->message =
      check_text(check, "%s reach %s, which the function repeats, and V8 cannot reuse a megamorphic read",
                 members_phrase(check, cause, type), access_phrase(check, cause->site));
  finding->help =
      check_text(check, "read %s once, and keep %s in a local variable for as long as it cannot change%s",
                 every_key(check, &cause->keys), cause->keys.count == 1 ? "it" : "each",
                 has_method ? "; give a method its object by `call`" : "");
}

void family_report(Check *check, const Cause *cause, Level level) {
  FamilyType type = family_type(check, cause);
  Finding *finding = finding_for(check, cause, level);
  finding->message = check_text(
      check, "%s reach %s%s", members_phrase(check, cause, type), slow_accesses_phrase(check, cause),
      cause->kind == CAUSE_MANY_KINDS ? ", and V8 caches at most 4 shapes for an access" : "");
  finding->label = label_shapes(check, cause, &check->facts->sites.items[cause->site]);
  finding->cost = split_cost_text(check, cause);
  finding->help = advice(check, cause, type);
  if (cause->keys.count > 0) word_rereads(check, finding, cause, type);
  if (cause->kind == CAUSE_MANY_KINDS) advise_first_fields(check, finding, cause);
  for (uint32_t i = 0; i < cause->members.count && i < MAX_RELATED_CREATIONS; i++)
    finding_relate(check, finding, RELATED_CREATION,
                   step_creation(check->facts, cause->members.items[i])->place, "created here");
  finding_show_shapes(check, finding, cause->members.items, cause->members.count);
  finding_trace(check, finding, cause);
}
