#include "causes/operations.h"

#include <math.h>

#include "base/hash.h"
#include "causes/blame.h"
#include "cost/hot_marks.h"

// A fault that concerns one sort of key or object needs this share of the executions.
static const double MOST = 0.5;
// A copy that is written for its commonest few kinds must serve this share of its objects.
static const double NEARLY_ALL = 0.8;
// A guess at how often a list of names from outside is long enough to make a hash table.
static const double CHANCE_OF_WIDE = 0.25;
// Code for each of this many kinds is still short. With more, the operation is general code.
enum { FEW_KINDS = 4 };
// Made-up calls bring some objects of any kind. One with less than this share of them is not counted.
static const double STRAY_SHARE = 0.05;

typedef struct {
  Arena *arena;
  const Facts *facts;
  const Histories *histories;
  bool *is_read_by_name;    // By kind.
  bool *is_handed_out;      // By kind: code that is not the package's may see it.
  bool *is_read_by_key;     // By kind.
  const Operation **spread; // By kind: the busiest clone of such objects, or NULL.
  bool *is_field;           // By key: the source gives some object a property of this name.
  OperationCauses causes;
  Table by_subject;
} Finder;

static void find_named_reads(Finder *finder) {
  const Facts *facts = finder->facts;
  finder->is_read_by_name = ARENA_ARRAY(finder->arena, bool, finder->histories->kinds.count);
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    for (uint32_t i = 0; site->key != NONE && !site->is_store && i < site->sightings.count; i++) {
      const Sighting *sighting = &site->sightings.items[i];
      if (!sighting->is_rare && sighting->absent < tally_total(&sighting->tally))
        finder->is_read_by_name[finder->histories->items[sighting->step].kind] = true;
    }
  }
}

static void find_keyed_uses(Finder *finder) {
  const Facts *facts = finder->facts;
  finder->is_read_by_key = ARENA_ARRAY(finder->arena, bool, finder->histories->kinds.count);
  finder->spread = ARENA_ARRAY(finder->arena, const Operation *, finder->histories->kinds.count);
  for (const Operation *use = facts->operations.items;
       use < facts->operations.items + facts->operations.count; use++) {
    for (uint32_t i = 0; i < operation_usual_operands(use); i++) {
      uint32_t kind = finder->histories->items[use->operands[i].step].kind;
      const Operation **spread = &finder->spread[kind];
      if (use->kind == OPERATION_CLONE &&
          (!*spread || tally_total(&use->tally) > tally_total(&(*spread)->tally)))
        *spread = use;
      finder->is_read_by_key[kind] |= operation_has_key(use->kind) && use->kind != OPERATION_STORE;
    }
  }
}

static void find_handed_out(Finder *finder) {
  const Facts *facts = finder->facts;
  finder->is_handed_out = ARENA_ARRAY(finder->arena, bool, finder->histories->kinds.count);
  for (uint32_t i = 0; i < facts->reliances.count; i++) {
    const Reliance *reliance = &facts->reliances.items[i];
    if (reliance->creation != NONE && reliance->kind & (RELIES_ON_JSON | RELIES_ON_RESULT))
      finder->is_handed_out[finder->histories->items[reliance->creation].kind] = true;
  }
}

static void find_fields(Finder *finder) {
  const Facts *facts = finder->facts;
  finder->is_field = ARENA_ARRAY(finder->arena, bool, facts->keys.texts.count);
  for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++) {
    bool is_named =
        step->kind == STEP_LITERAL_KEY || step->kind == STEP_CLASS_FIELD || step->kind == STEP_NAMED_STORE;
    if (is_named && step->key != NONE) finder->is_field[step->key] = true;
  }
}

// If not, the names are data to the code that makes the objects, as the columns of a query are.
static bool names_fields(const Finder *finder, const Operation *operation) {
  uint32_t fields = 0;
  for (uint32_t i = 0; i < operation_usual_names(operation); i++)
    fields += finder->is_field[operation->names[i]];
  return fields > MOST * operation_usual_names(operation);
}

static bool is_array(const Facts *facts, uint32_t step) {
  MapInfo info = map_info(facts->maps, step_creation(facts, step)->map);
  return info.root_kind == ROOT_ARRAY || info.elements >= INT8_ELEMENTS;
}

// Whether the program knows the names of such an object's properties. A literal that is made once, and looked
// up by key, is a table whatever else reads it.
static bool is_record(const Finder *finder, uint32_t step, bool is_one_of_many) {
  const Kind *kind = history_kind(finder->histories, step);
  const Step *creation = step_creation(finder->facts, step);
  if (kind->is_table || creation->kind == STEP_BUILTIN || is_array(finder->facts, step)) return false;
  bool has_names = finder->is_read_by_name[finder->histories->items[step].kind] ||
                   (kind->computed_keys == 0 && (kind->keys.count > 0 || creation->kind == STEP_CONSTRUCT));
  return has_names && (creation->root != NONE || kind->objects > 1 || is_one_of_many);
}

static uint32_t kind_of_operand(const Finder *finder, const Operation *operation, uint32_t index) {
  return finder->histories->items[operation->operands[index].step].kind;
}

// What the known objects at an operation are.
typedef struct {
  uint32_t step; // The commonest, or NONE.
  uint32_t kinds;
  uint32_t usual_kinds; // Without strays.
  double records;       // Shares of all executions.
  double unknown;
  double listed; // Those on the maps that were kept.
} Objects;

static double share_of_kind(const Finder *finder, const Operation *operation, uint32_t kind) {
  double all = 0, own = 0;
  for (uint32_t i = 0; i < operation_usual_operands(operation); i++) {
    all += operation->operands[i].count;
    if (kind_of_operand(finder, operation, i) == kind) own += operation->operands[i].count;
  }
  return own / all;
}

static Objects objects_of(const Finder *finder, const Operation *operation) {
  Objects objects = {.step = NONE, .unknown = operation_share(operation, MARK_UNKNOWN_OBJECT)};
  uint32_t most = 0;
  for (uint32_t i = 0; i < operation_usual_operands(operation); i++) {
    uint32_t first = 0, kind = kind_of_operand(finder, operation, i);
    while (kind_of_operand(finder, operation, first) != kind) first++;
    objects.kinds += first == i;
    objects.usual_kinds += first == i && (operation->tally.explored == 0 ||
                                          share_of_kind(finder, operation, kind) >= STRAY_SHARE);
    if (operation->operands[i].count <= most) continue;
    most = operation->operands[i].count;
    objects.step = operation->operands[i].step;
  }
  for (uint32_t i = 0; i < operation_usual_operands(operation); i++) {
    double share = operation->operands[i].count / (double)tally_total(&operation->tally);
    objects.listed += share;
    if (is_record(finder, operation->operands[i].step, objects.kinds > FEW_KINDS)) objects.records += share;
  }
  // The objects whose maps are rare, or were not kept, are taken to be like the others.
  if (objects.listed > 0 && (operation->rare_operands || operation->operand_count == KEPT_OPERANDS))
    objects.records *= (1 - objects.unknown) / objects.listed;
  return objects;
}

static bool is_mostly(const Operation *operation, OperationMark mark) {
  return operation_share(operation, mark) > MOST;
}

// How often made-up calls pass an unknown object is their own choice, so the known ones decide.
static bool are_from_outside(Objects objects) { return objects.unknown >= NEARLY_ALL; }

static bool are_records(Objects objects) {
  return !are_from_outside(objects) && objects.records > MOST * (1 - objects.unknown);
}

// Objects from outside are records if the code knows their names.
static bool may_be_records(Objects objects) { return are_records(objects) || are_from_outside(objects); }

static bool are_own_records(Objects objects) {
  return are_records(objects) && objects.usual_kinds <= FEW_KINDS;
}

// The package cannot name the keys of such an object, however few one client gives it.
static bool is_made_by_client(const Facts *facts, uint32_t step) {
  const Step *creation = step_creation(facts, step);
  for (uint32_t i = 0; i < facts->trials.count && creation->root == NONE; i++)
    if (facts->trials.items[i].place.file == creation->place.file) return true;
  return creation->flags & STEP_TEST_MADE || creation->kind == STEP_PARSE;
}

static bool is_one_known_kind(const Finder *finder, Objects objects) {
  return objects.kinds == 1 && objects.records > NEARLY_ALL &&
         !is_made_by_client(finder->facts, objects.step);
}

static Fault fault_of_names(const Finder *finder, const Operation *operation, Objects objects) {
  if (operation->kind == OPERATION_LOAD && is_mostly(operation, MARK_METHOD) && objects.records > MOST &&
      !is_mostly(operation, MARK_LISTED_KEY))
    return FAULT_DISPATCH;
  if (is_mostly(operation, MARK_SHARED) || operation_usual_names(operation) < 2 ||
      (is_mostly(operation, MARK_DICTIONARY) && objects.kinds == 1))
    return FAULT_NONE;
  if (is_mostly(operation, MARK_CONSTANT_KEY) && is_mostly(operation, MARK_CONSTRUCTING))
    return FAULT_FIELD_HELPER;
  if (objects.unknown < MOST && !names_fields(finder, operation)) return FAULT_NONE;
  if (is_mostly(operation, MARK_CONSTANT_KEY) && may_be_records(objects)) return FAULT_FIELD_NAMES;
  // Code that lists the keys of whatever it is given cannot name them.
  bool lists_one_kind = is_mostly(operation, MARK_LISTED_KEY) && is_one_known_kind(finder, objects);
  return lists_one_kind ? FAULT_FIELD_NAMES : FAULT_NONE;
}

static Fault fault_of_loop(const Finder *finder, const Operation *store) {
  const Operation *load = &finder->facts->operations.items[store->source];
  Objects sources = objects_of(finder, load);
  if (is_mostly(store, MARK_SHARED) || !may_be_records(sources)) return FAULT_NONE;
  if (are_own_records(sources) || is_mostly(store, MARK_CONSTANT_KEY)) return FAULT_COPY_LOOP;
  // A spread is no slower than the loop for any objects, but it cannot fill one that exists.
  bool may_spread = are_from_outside(sources) && operation_share(store, MARK_NEW_TARGET) > 0 &&
                    operation_share(store, MARK_COPIED) > NEARLY_ALL;
  return may_spread ? FAULT_COPY_LOOP : FAULT_GENERIC_COPY;
}

static Fault fault_of_copy(const Finder *finder, const Operation *operation, Objects objects) {
  bool has_few_maps = operation_usual_operands(operation) <= cache_limit(finder->facts->target);
  if (is_mostly(operation, MARK_SHARED) || is_mostly(operation, MARK_DICTIONARY)) return FAULT_NONE;
  // Only keys that are known can be written out.
  bool is_known = has_few_maps && is_one_known_kind(finder, objects) && !is_mostly(operation, MARK_OPEN);
  if (operation->kind == OPERATION_REST) return is_known ? FAULT_REST : FAULT_NONE;
  if (operation->kind != OPERATION_ASSIGN) return FAULT_NONE;
  if (is_mostly(operation, MARK_NEW_TARGET)) return has_few_maps ? FAULT_ASSIGN_TO_NEW : FAULT_NONE;
  return is_known ? FAULT_ASSIGN_FIELDS : FAULT_NONE;
}

static Fault fault_of_template(const Finder *finder, const Operation *store, Objects objects) {
  if (store->kind != OPERATION_STORE || objects.kinds != 1 || objects.unknown > MOST) return FAULT_NONE;
  uint32_t kind = finder->histories->items[objects.step].kind;
  const Operation *spread = finder->spread[kind];
  const Step *creation = step_creation(finder->facts, objects.step);
  if (!spread || finder->is_read_by_key[kind] || creation->kind != STEP_LITERAL) return FAULT_NONE;
  // One spread where the object is filled is how a program makes it fast again.
  if (spread->function == store->function) return FAULT_NONE;
  if (is_mostly(spread, MARK_DICTIONARY))
    return map_is_dictionary(finder->facts->maps, creation->map) ? FAULT_NONE : FAULT_WIDE_TEMPLATE;
  // Made-up input has few names, so no episode sees the object grow as a real one may.
  bool is_open = store->tally.startup == 0 && store->marks[MARK_DATA_KEY].credible >= ENOUGH_EPISODES;
  return is_open ? FAULT_OPEN_TEMPLATE : FAULT_NONE;
}

static Fault fault_of(const Finder *finder, const Operation *operation, Objects objects) {
  Fault fault = fault_of_template(finder, operation, objects);
  if (fault != FAULT_NONE) return fault;
  switch (operation->mechanism) {
    case MECHANISM_SEVERAL_NAMES: return fault_of_names(finder, operation, objects);
    case MECHANISM_BUILT_KEY:
      if (is_mostly(operation, MARK_SHARED)) return FAULT_NONE;
      // A builtin's methods cannot move to a `Map`.
      if (objects.records > MOST || (is_mostly(operation, MARK_METHOD) && objects.step != NONE &&
                                     step_creation(finder->facts, objects.step)->kind == STEP_BUILTIN))
        return FAULT_BUILT_NAME;
      // The keys of an object from outside are not the program's to choose.
      return objects.unknown > MOST ? FAULT_NONE : FAULT_BUILT_KEY;
    case MECHANISM_OBJECT_KEY: return FAULT_OBJECT_KEY;
    case MECHANISM_NUMBER_KEY: return objects.unknown > MOST ? FAULT_NONE : FAULT_NUMBER_KEY;
    case MECHANISM_MANY_ARRAYS: return FAULT_MANY_ARRAYS;
    case MECHANISM_OWN_TEST:
      return operation_usual_names(operation) == 1 && is_mostly(operation, MARK_CONSTANT_KEY) &&
                     are_records(objects)
                 ? FAULT_OWN_TEST
                 : FAULT_NONE;
    case MECHANISM_MIXED_PRIMITIVES: return FAULT_MIXED_PRIMITIVES;
    case MECHANISM_MIXED_STRINGS: return FAULT_MIXED_STRINGS;
    case MECHANISM_EXPORT_GETTER: return FAULT_EXPORT_GETTER;
    case MECHANISM_COPY_LOOP: return fault_of_loop(finder, operation);
    case MECHANISM_COPY_BY_KEY: return fault_of_copy(finder, operation, objects);
    case MECHANISM_GROWING_COPY: return FAULT_GROWING_COPY;
    case MECHANISM_RUNTIME_DEFINE:
      return is_mostly(operation, MARK_SHARED) || objects.unknown > MOST ? FAULT_NONE : FAULT_DEFINE;
    case MECHANISM_INHERITED_KEYS: return FAULT_INHERITED_KEYS;
    case MECHANISM_INDEXED_KEYS: return FAULT_INDEXED_KEYS;
    case MECHANISM_DICTIONARY_KEYS: return FAULT_DICTIONARY_KEYS;
    case MECHANISM_NEGATIVE_INDEX: return FAULT_NEGATIVE_INDEX;
    case MECHANISM_PAST_END: return FAULT_PAST_END;
    case MECHANISM_FROZEN_ELEMENTS: return FAULT_FROZEN;
    default: return FAULT_NONE;
  }
}

// Whether the objects are tables that the package keeps to itself. One that it hands out must stay an object.
static bool may_become_map(const Finder *finder, Objects objects) {
  if (objects.step == NONE || objects.unknown + objects.records > MOST) return false;
  return !finder->is_handed_out[finder->histories->items[objects.step].kind] &&
         step_creation(finder->facts, objects.step)->kind != STEP_BUILTIN &&
         !is_array(finder->facts, objects.step) && !is_made_by_client(finder->facts, objects.step);
}

static double tally_evidence(const Tally *tally) {
  return tally->startup / ENOUGH_STARTUP_HITS + tally->credible / ENOUGH_EPISODES;
}

// That of the fifth map, which is the one that overflows the cache.
static double evidence_of_many(const Facts *facts, const Site *site) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < site->maps.count; i++) {
    double evidence = 0;
    for (uint32_t j = 0; j < site->sightings.count; j++)
      if (map_equal(site->sightings.items[j].map, site->maps.items[i]))
        evidence += sighting_evidence(site, &site->sightings.items[j]);
    count += evidence >= ENOUGH_EVIDENCE;
  }
  return count > cache_limit(facts->target) ? ENOUGH_EVIDENCE + site->megamorphic : WEAK_FAMILY_EVIDENCE;
}

static double evidence_of(const Facts *facts, const Operation *operation) {
  if (operation->mechanism == MECHANISM_MANY_ARRAYS && operation->site != NONE)
    return evidence_of_many(facts, &facts->sites.items[operation->site]);
  return tally_evidence(operation_slow_tally(operation));
}

static uint32_t blamed_step(const Finder *finder, Fault fault, const Operation *operation) {
  for (uint32_t i = 0; i < operation_usual_operands(operation); i++) {
    uint32_t step = operation->operands[i].step, blamed = NONE;
    if (fault == FAULT_FROZEN) blamed = history_find_step(finder->facts, step, STEP_INTEGRITY);
    if (fault == FAULT_DICTIONARY_KEYS) blamed = finder->histories->items[step].dictionary;
    if (blamed != NONE) return blamed;
  }
  return NONE;
}

static bool is_of_template(Fault fault) {
  return fault == FAULT_WIDE_TEMPLATE || fault == FAULT_OPEN_TEMPLATE;
}

// Whether the cure changes the object, and so all the operations on it.
static bool is_cured_at_object(Fault fault) {
  return fault == FAULT_BUILT_KEY || fault == FAULT_OBJECT_KEY || fault == FAULT_NUMBER_KEY ||
         fault == FAULT_CUT_KEY || fault == FAULT_DICTIONARY_KEYS || is_of_template(fault);
}

static uint64_t subject_of(const Finder *finder, Fault fault, const SlowOperation *slow, uint32_t blamed) {
  if (fault == FAULT_FROZEN) return place_hash(finder->facts->steps.items[blamed].place);
  if (fault == FAULT_EXPORT_GETTER) return place_hash(slow->operation->cause);
  // The tests for a type are mostly a line each, and the same values go through all of them.
  if (fault == FAULT_MIXED_PRIMITIVES || fault == FAULT_MIXED_STRINGS) return slow->operation->place.file;
  // This is a habit of style, and has one cure wherever it stands.
  if (fault == FAULT_ASSIGN_TO_NEW) return slow->operation->place.file;
  if (is_cured_at_object(fault) && slow->step != NONE)
    return table_pair(finder->histories->items[slow->step].kind, NONE);
  return slow->operation->function;
}

static void add_to_cause(Finder *finder, Fault fault, SlowOperation slow) {
  uint32_t blamed = blamed_step(finder, fault, slow.operation);
  if (fault == FAULT_FROZEN && (blamed == NONE || finder->facts->steps.items[blamed].place.file == NONE))
    return;
  uint32_t *slot = table_slot(finder->arena, &finder->by_subject,
                              hash_mix(subject_of(finder, fault, &slow, blamed), fault));
  if (*slot == NONE) {
    *slot = finder->causes.count;
    vec_push(finder->arena, &finder->causes, (OperationCause){.fault = fault, .blamed = blamed});
  }
  OperationCause *cause = &finder->causes.items[*slot];
  // Several stores may fill one template.
  for (uint32_t i = 0; is_of_template(fault) && i < cause->operations.count; i++)
    if (cause->operations.items[i].operation == slow.operation) return;
  vec_push(finder->arena, &cause->operations, slow);
}

static SlowOperation slow_operation(const Finder *finder, const Operation *operation, uint32_t step) {
  return (SlowOperation){operation, operation_cost(finder->facts, operation), step,
                         evidence_of(finder->facts, operation)};
}

static SlowOperation slow_spread(const Finder *finder, Fault fault, uint32_t step) {
  const Operation *spread = finder->spread[finder->histories->items[step].kind];
  OperationCost cost = {.price = PRICE_DICTIONARY_SPREAD, .heat = event_heat(&spread->tally, spread->flags)};
  double chance = fault == FAULT_OPEN_TEMPLATE ? CHANCE_OF_WIDE : 1;
  cost_add(&cost.total, finder->facts, &spread->tally, spread->function, chance * cost.heat, cost.price);
  return (SlowOperation){spread, cost, step, tally_evidence(&spread->tally)};
}

static double operation_weight(const SlowOperation *slow) {
  return slow->cost.total.time * evidence_factor(slow->evidence);
}

static int costliest_first(const void *left_item, const void *right_item) {
  const SlowOperation *left = left_item;
  const SlowOperation *right = right_item;
  if (operation_weight(left) != operation_weight(right))
    return COMPARE(operation_weight(right), operation_weight(left));
  if (left->operation->function != right->operation->function)
    return COMPARE(left->operation->function, right->operation->function);
  int order = place_compare(left->operation->place, right->operation->place);
  return order != 0 ? order : COMPARE(left->operation->kind, right->operation->kind);
}

// The client empties a stack that real callers never would. Code that tests for that shows that they do.
static bool is_plausible(const Operation *operation) {
  if (operation_slow_tally(operation)->startup > 0) return true;
  // It makes up lengths and indices too, which seldom fit each other.
  if (operation->mechanism == MECHANISM_PAST_END) return false;
  return operation->mechanism != MECHANISM_NEGATIVE_INDEX || operation_share(operation, MARK_EXPECTED) > 0;
}

// Within a function, the episodes that come by follow from its branches, and vary less than a cost does.
static bool may_lead(const SlowOperation *slow, const SlowOperation *costliest) {
  if (slow->operation->function != costliest->operation->function)
    return is_in_front(operation_weight(slow), operation_weight(costliest));
  return slow->operation->tally.episodes >= MIN_LEADING_BREADTH * costliest->operation->tally.episodes;
}

static SlowOperation lead_of(const Facts *facts, const OperationCause *cause) {
  const SlowOperation *costliest = cause->operations.items, *lead = costliest;
  if (is_of_template(cause->fault)) {
    while (lead->operation->kind != OPERATION_STORE) lead++;
    SlowOperation store = *lead;
    store.cost.price = PRICE_DICTIONARY_SPREAD;
    return store;
  }
  if (costliest->operation->tally.explored == 0) return *costliest;
  for (const SlowOperation *slow = costliest; slow < costliest + cause->operations.count; slow++) {
    if (slow->evidence >= ENOUGH_EVIDENCE && may_lead(slow, costliest) &&
        facts_compare_places(facts, slow->operation->place, lead->operation->place) < 0)
      lead = slow;
  }
  return *lead;
}

static void weigh(const Finder *finder, OperationCause *cause) {
  vec_sort(&cause->operations, costliest_first);
  cause->lead = lead_of(finder->facts, cause);
  uint32_t step = cause->lead.step;
  cause->is_on_table = step != NONE && !is_array(finder->facts, step) && !is_record(finder, step, false);
  bool is_exact = false;
  for (uint32_t i = 0; i < cause->operations.count; i++) {
    const SlowOperation *slow = &cause->operations.items[i];
    cost_merge(&cause->cost, slow->cost.total, evidence_factor(slow->evidence));
    if (is_plausible(slow->operation)) cause->evidence = fmax(cause->evidence, slow->evidence);
    if (slow->evidence >= ENOUGH_EVIDENCE) cause->heat += slow->cost.heat;
    is_exact |= operation_slow_tally(slow->operation)->startup > 0;
  }
  cause->confidence = is_exact ? 1 : cause->evidence / (cause->evidence + 1);
}

// A copying loop's read is part of the copy.
static bool *find_copied_loads(const Finder *finder) {
  const Facts *facts = finder->facts;
  bool *is_copied = ARENA_ARRAY(finder->arena, bool, facts->operations.count);
  for (uint32_t i = 0; i < facts->operations.count; i++)
    if (facts->operations.items[i].mechanism == MECHANISM_COPY_LOOP)
      is_copied[facts->operations.items[i].source] = true;
  return is_copied;
}

// The tests and special cases of a copying loop go with it.
static void join_copies(Finder *finder) {
  OperationCause *causes = finder->causes.items;
  for (OperationCause *cause = causes; cause < causes + finder->causes.count; cause++) {
    if (cause->fault != FAULT_FIELD_NAMES) continue;
    uint32_t function = cause->operations.items[0].operation->function;
    uint32_t copy = table_get(&finder->by_subject, hash_mix(function, FAULT_COPY_LOOP));
    if (copy == NONE) copy = table_get(&finder->by_subject, hash_mix(function, FAULT_GENERIC_COPY));
    if (copy == NONE) continue;
    for (uint32_t i = 0; i < cause->operations.count; i++)
      vec_push(finder->arena, &causes[copy].operations, cause->operations.items[i]);
    cause->fault = FAULT_NONE;
  }
}

OperationCauses find_operation_causes(Arena *arena, const Histories *histories) {
  const Facts *facts = histories->facts;
  Finder finder = {.arena = arena, .facts = facts, .histories = histories};
  find_named_reads(&finder);
  find_keyed_uses(&finder);
  find_fields(&finder);
  find_handed_out(&finder);
  const bool *is_copied = find_copied_loads(&finder);
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    const Operation *operation = &facts->operations.items[i];
    if (operation->flags & (STEP_ERROR_PATH | STEP_GENERATED)) continue;
    if (is_copied[i] && operation->mechanism == MECHANISM_SEVERAL_NAMES) continue;
    Objects objects = objects_of(&finder, operation);
    Fault fault = fault_of(&finder, operation, objects);
    if (fault == FAULT_NONE && operation_has_cut_keys(operation) && may_become_map(&finder, objects))
      fault = FAULT_CUT_KEY;
    if (fault == FAULT_NONE) continue;
    if (operation->mechanism == MECHANISM_COPY_LOOP) {
      const Operation *load = &facts->operations.items[operation->source];
      objects = objects_of(&finder, load);
      if (load->mechanism == MECHANISM_SEVERAL_NAMES)
        add_to_cause(&finder, fault, slow_operation(&finder, load, objects.step));
    }
    add_to_cause(&finder, fault, slow_operation(&finder, operation, objects.step));
    if (is_of_template(fault)) add_to_cause(&finder, fault, slow_spread(&finder, fault, objects.step));
  }
  join_copies(&finder);
  for (uint32_t i = 0; i < finder.causes.count; i++) weigh(&finder, &finder.causes.items[i]);
  return finder.causes;
}
