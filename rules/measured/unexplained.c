// Findings for measured time that no cause explains, worded from what V8 logged at the operation.
#include "base/hash.h"
#include "rules/cures/cures.h"
#include "rules/measured/measured.h"

typedef struct {
  const Rule *rule;
  const char *message, *help;
} Words;

typedef struct {
  uint32_t strings, primitives, dictionaries, arrays, count;
} Receivers;

static Receivers receivers_of(const Facts *facts, const Charge *charge) {
  Receivers receivers = {.count = charge->steps.count};
  for (uint32_t i = 0; i < charge->steps.count; i++) {
    const Step *step = &facts->steps.items[charge->steps.items[i]];
    const char *root = facts_root_name(facts, step->map);
    receivers.primitives += (step->flags & STEP_PRIMITIVE) != 0;
    receivers.strings += step->flags & STEP_PRIMITIVE && strcmp(root, "string") == 0;
    receivers.dictionaries += map_is_dictionary(facts->maps, step->map);
    receivers.arrays += strcmp(root, "Array") == 0;
  }
  return receivers;
}

// The interpreter may have seen one key where V8 saw several.
bool charge_is_named(const Facts *facts, const Charge *charge) {
  return charge->site != NONE && facts->sites.items[charge->site].key != NONE &&
         !(charge->spot->keys & KEYS_SEVERAL_NAMES);
}

bool charge_has_primitives(const Facts *facts, const Charge *charge) {
  return charge->spot->state == CACHE_MEGAMORPHIC && receivers_of(facts, charge).primitives > 0;
}

typedef enum {
  TOPIC_STRINGS,
  TOPIC_PRIMITIVES,
  TOPIC_CHURN,
  TOPIC_DICTIONARY,
  TOPIC_MAPS,
  TOPIC_KEYS,
  TOPIC_OTHER
} Topic;

static Topic topic_of(const Facts *facts, const Charge *charge) {
  const HotSpot *spot = charge->spot;
  Receivers receivers = receivers_of(facts, charge);
  bool has_one_key = spot->expense == EXPENSE_KEYED_LOAD && spot->keys == KEYS_NAME && spot->map_count > 1;
  if (charge_is_named(facts, charge) || has_one_key) {
    if (receivers.strings && receivers.strings == receivers.count) return TOPIC_STRINGS;
    if (charge_has_primitives(facts, charge)) return TOPIC_PRIMITIVES;
    if (spot->is_churning) return TOPIC_CHURN;
    return receivers.dictionaries && spot->state != CACHE_MEGAMORPHIC ? TOPIC_DICTIONARY : TOPIC_MAPS;
  }
  return spot->expense == EXPENSE_COPY || spot->expense == EXPENSE_PROTOTYPE ||
                 spot->expense == EXPENSE_DEFINE || spot->expense <= EXPENSE_NAMED_STORE
             ? TOPIC_OTHER
             : TOPIC_KEYS;
}

// One change of habit cures the first three wherever they are. The others take a change to their function.
uint64_t unexplained_topic(const Check *check, const Charge *charge) {
  Topic topic = topic_of(check->facts, charge);
  if (topic <= TOPIC_CHURN) return topic;
  return hash_mix(table_pair(topic, topic == TOPIC_OTHER ? charge->spot->expense : 0), charge->function);
}

// " in `parse`", or ""
static const char *where(Check *check, const Charge *charge) {
  for (uint32_t id = charge->function; id != NONE; id = check->facts->functions.items[id].parent) {
    const Function *function = &check->facts->functions.items[id];
    if (function->parent != NONE && *function->name) return check_text(check, " in `%s`", function->name);
  }
  return "";
}

static Words word_receivers(Check *check, const Charge *charge, Topic topic) {
  const char *access = charge_is_named(check->facts, charge)
                           ? access_phrase(check, charge->site)
                           : check_text(check, "a keyed read%s", where(check, charge));
  switch (topic) {
    case TOPIC_STRINGS:
      return (Words){
          &rule_megamorphic_site,
          check_text(
              check,
              "strings of several internal kinds (flat, joined, sliced) reach %s, and each kind is a shape",
              access),
          "read `length` once, outside the loop, and call a method through a saved reference, as in "
          "`charCodeAt.call(text, i)`"};
    case TOPIC_PRIMITIVES:
      return (Words){
          &rule_megamorphic_site,
          check_text(
              check,
              "primitives as well as objects reach %s, and each type, and each kind of string, is a shape",
              access),
          "test `typeof value` first, so that only objects, or only strings, get to the read"};
    case TOPIC_CHURN:
      return (Words){&rule_class_per_call,
                     check_text(check,
                                "classes or prototypes are made again and again, so ever new shapes reach "
                                "%s, and its cache never settles",
                                access),
                     "make these objects from one class, defined once, and keep what varies in fields, such "
                     "as a reference to what was their prototype"};
    case TOPIC_DICTIONARY:
      return (Words){&rule_dictionary_mode,
                     check_text(check, "a hash table reaches %s, so V8 looks the name up each time", access),
                     "make the object with a literal or a class, and use no `delete` on it; keep a real "
                     "table in a `Map`"};
    default: break;
  }
  if (charge->spot->state == CACHE_MEGAMORPHIC) {
    return (Words){&rule_megamorphic_site,
                   check_text(check, "too many shapes for its cache reach %s", access),
                   "give the objects one shape; or read the property in the callers, which each see fewer "
                   "shapes, and pass the value in"};
  }
  return (Words){
      &rule_polymorphic_site,
      check_text(check, charge->spot->map_count > 1 ? "several shapes reach %s" : "V8 could not inline %s",
                 access),
      "give the objects one shape, or read the property once and keep the value"};
}

static Words word_enumeration(Check *check, const Charge *charge) {
  if (charge->is_loop) {
    return (Words){&rule_slow_enumeration,
                   check_text(check,
                              "the `for...in`%s cannot use the keys that a shape has cached, so V8 gathers "
                              "and checks them each time",
                              where(check, charge)),
                   "loop over `Object.keys`, which passes by the prototypes; for a table, use a `Map`"};
  }
  return (Words){&rule_slow_enumeration,
                 check_text(check, "V8 lists the object's keys anew at each call%s", where(check, charge)),
                 "list the keys once and keep the list, or keep the entries in a `Map`"};
}

static Words word_keyed(Check *check, const Charge *charge) {
  const HotSpot *spot = charge->spot;
  const char *in = where(check, charge);
  Receivers receivers = receivers_of(check->facts, charge);
  if (spot->expense == EXPENSE_KEYS) return word_enumeration(check, charge);
  if (spot->expense == EXPENSE_DELETE) {
    return (Words){
        &rule_delete_property,
        check_text(check, "the `delete`%s goes through V8's generic code, and leaves a hash table", in),
        "store `undefined` instead, or keep the entries in a `Map`"};
  }
  if (spot->keys & KEYS_NEGATIVE && receivers.arrays) {
    return (Words){
        &rule_out_of_bounds,
        check_text(check,
                   "a negative index is a name to V8, which leaves this access%s megamorphic for all indices",
                   in),
        "test the index first; if negative indices hold data, add an offset to all"};
  }
  // V8 logs an object and the empty string alike, as no key.
  if (spot->keys & KEYS_OBJECT && !(spot->keys & KEYS_NAME)) {
    return (Words){&rule_keyed_site,
                   check_text(check, "a key%s is no string or index, so V8 converts it at each access", in),
                   "convert the key to a string once, or use a `Map`, which takes it as it is"};
  }
  if (spot->expense == EXPENSE_LOOKUP) {
    return (Words){
        &rule_keyed_site,
        check_text(check, "the test for a key%s has no cache that fits, so V8 searches the object each time",
                   in),
        "keep the keys in a `Set` or a `Map`; or read the property once, and compare it with `undefined`"};
  }
  if (spot->keys == KEYS_INDEX && spot->state == CACHE_MONOMORPHIC && !receivers.dictionaries) {
    return (Words){&rule_keyed_site,
                   check_text(check, "the indexed access%s sees one shape, but V8 could not inline it", in),
                   "stay within the length of an array, and leave no holes; on a string, use `charCodeAt`"};
  }
  if (!(spot->keys & (KEYS_NAME | KEYS_NEGATIVE)) && spot->keys) {
    return (Words){
        &rule_keyed_site,
        check_text(check, "the indexed access%s meets too many kinds of array, or holes and missing indices",
                   in),
        "use packed arrays of one kind and stay within their length, or a `Map` for scattered numbers"};
  }
  return (Words){&rule_keyed_site,
                 check_text(check, "many names reach the keyed access%s, so V8 looks each one up", in),
                 "for a table, use a `Map`; for a record, write an access for each field, or loop over the "
                 "keys that it has in place of probing for each that it may have"};
}

static Words word_other(Check *check, const Charge *charge) {
  const char *in = where(check, charge);
  switch (charge->spot->expense) {
    case EXPENSE_COPY:
      return (Words){&rule_slow_copy, check_text(check, "the copy%s adds one property at a time", in),
                     "write a literal that names each property, or start the literal with a single spread"};
    case EXPENSE_PROTOTYPE:
      return (Words){&rule_class_per_call,
                     check_text(check, "V8 sets up a prototype each time that this code%s runs", in),
                     "define one class, outside the function, and keep what varies in fields; for a scope or "
                     "a table, use a `Map`"};
    case EXPENSE_DEFINE:
      return (Words){&rule_slow_copy,
                     check_text(check, "V8's runtime defines or inspects properties one at a time%s", in),
                     "use plain stores, and put accessors on the prototype, once"};
    default:
      return (Words){
          &rule_megamorphic_site,
          check_text(
              check,
              "an implied access%s, such as an iterator's or a literal's, goes through V8's generic code",
              in),
          "give the objects one shape; over arrays, use a counting loop"};
  }
}

static Words word(Check *check, const Charge *charge, Topic topic) {
  if (topic == TOPIC_OTHER) return word_other(check, charge);
  return topic == TOPIC_KEYS ? word_keyed(check, charge) : word_receivers(check, charge, topic);
}

uint64_t unexplained_cure(Check *check, const Charge *charge) {
  Words words = word(check, charge, topic_of(check->facts, charge));
  // Scattered accesses that see a few shapes have nothing in common to change.
  return words.rule == &rule_polymorphic_site ? unexplained_topic(check, charge) : hash_string(words.help);
}

// Where objects are made from the prototype or class that is made most often; or NULL.
static const Step *churning_creation(const Check *check, const Charge *charge) {
  const Step *best = NULL;
  uint32_t most = 1;
  for (uint32_t i = 0; i < charge->steps.count; i++) {
    const Step *creation = step_creation(check->facts, charge->steps.items[i]);
    uint32_t roots = history_kind(&check->causes->histories, charge->steps.items[i])->roots;
    if (roots <= most || !place_contains((Place){charge->place.file, {0, NONE}}, creation->place)) continue;
    most = roots;
    best = creation;
  }
  return best;
}

void report_unexplained(Check *check, const Bill *bill, const Charge *charge) {
  Topic topic = topic_of(check->facts, charge);
  Words words = word(check, charge, topic);
  const Step *creation = topic == TOPIC_CHURN ? churning_creation(check, charge) : NULL;
  check->rule = words.rule;
  Finding *finding = creation ? finding_at(check, creation->place, creation->function, LEVEL_NOTE)
                              : finding_at(check, charge->place, charge->function, LEVEL_NOTE);
  if (creation) finding->label = "each prototype gives these objects new shapes";
  finding->message = words.message;
  finding->help = words.help;
  if (topic == TOPIC_OTHER) finding->remedy = cure_descriptors(check, charge);
  if (topic == TOPIC_STRINGS) finding->remedy = cure_string_calls(check);
  if (topic == TOPIC_PRIMITIVES) finding->remedy = cure_by_guarding_file(check, charge->place.file);
  if (topic == TOPIC_KEYS && share_is_costly(charge->steady))
    finding->remedy = cure_lookups(check, bill, charge);
  if (charge_is_named(check->facts, charge))
    finding->subject = key_name(check, check->facts->sites.items[charge->site].key);
  if (topic == TOPIC_STRINGS || topic >= TOPIC_KEYS || charge->steps.count < 2) return;
  for (uint32_t i = 0; i < charge->steps.count && i < MAX_RELATED_CREATIONS; i++)
    finding_relate(check, finding, RELATED_CREATION,
                   step_creation(check->facts, charge->steps.items[i])->place, "created here");
  finding_show_shapes(check, finding, charge->steps.items, charge->steps.count);
}
