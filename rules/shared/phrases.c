// The words that findings share.
#include "cost/hot_marks.h"
#include "rules/shared/check.h"

const char *check_text(Check *check, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(check->out->arena, format, arguments);
  va_end(arguments);
  return text;
}

const char *key_name(Check *check, uint32_t key) {
  return key == NONE ? "" : arena_string(check->out->arena, facts_key_text(check->facts, key));
}

static const char *first_keys(Check *check, const IdVec *keys, uint32_t shown) {
  Buffer text = {.arena = check->out->arena};
  for (uint32_t i = 0; i < shown; i++) {
    if (i > 0) buffer_add_string(&text, i + 1 == keys->count ? " and " : ", ");
    buffer_format(&text, "`%s`", facts_key_text(check->facts, keys->items[i]));
  }
  if (shown < keys->count) buffer_format(&text, " and %u more", keys->count - shown);
  return buffer_string(&text);
}

const char *key_list(Check *check, const IdVec *keys) {
  return first_keys(check, keys, keys->count > MAX_LISTED_KEYS ? MAX_LISTED_KEYS - 1 : keys->count);
}

const char *every_key(Check *check, const IdVec *keys) { return first_keys(check, keys, keys->count); }

const char *class_name(Check *check, uint32_t step) {
  const Step *creation = step_creation(check->facts, step);
  if (creation->kind != STEP_CONSTRUCT || creation->root == NONE) return NULL;
  const char *name = check->facts->roots.items[creation->root].name;
  return name && *name ? arena_string(check->out->arena, name) : NULL;
}

static const char *nearest_name(const Facts *facts, uint32_t function) {
  for (; function != NONE; function = facts->functions.items[function].parent) {
    const Function *around = &facts->functions.items[function];
    if (around->parent != NONE && *around->name) return around->name;
  }
  return NULL;
}

// The classes, other than that of the blamed step, whose objects suffer from a split.
static uint32_t other_class_count(Check *check, const Cause *cause) {
  const History *histories = check->causes->histories.items;
  Table kinds = {0};
  uint32_t count = 0;
  table_set(check->scratch, &kinds, histories[cause->step].kind, 0);
  for (uint32_t i = 0; i < cause->accesses.count && cause_is_split(cause->kind); i++) {
    const SlowAccess *access = &cause->accesses.items[i];
    if (access->evidence < ENOUGH_EVIDENCE || !class_name(check, access->step)) continue;
    uint32_t *seen = table_slot(check->scratch, &kinds, histories[access->step].kind);
    count += *seen == NONE;
    *seen = 0;
  }
  return count;
}

const char *objects_phrase(Check *check, const Cause *cause) {
  const char *name = class_name(check, cause->step);
  if (!name) {
    const char *maker = nearest_name(check->facts, step_creation(check->facts, cause->step)->function);
    return maker ? check_text(check, "objects from `%s`", maker) : "objects";
  }
  uint32_t others = other_class_count(check, cause);
  if (others == 0) return check_text(check, "`%s` objects", name);
  // Whichever subclass is seen most often, the code is its base's.
  const char *owner = owning_class(check, cause);
  if (owner && strcmp(owner, name) != 0)
    return check_text(check, "objects of `%s` and its subclasses", owner);
  return check_text(check, "objects of `%s` and %u other class%s", name, others, others == 1 ? "" : "es");
}

const char *access_phrase(Check *check, uint32_t id) {
  const Site *site = &check->facts->sites.items[id];
  const char *what = site->is_store ? "the indexed store" : "the indexed read";
  if (site->kind == SITE_ITERATED) what = "the iteration";
  if (site->key != NONE)
    what =
        check_text(check, "the %s `%s`", site->is_store ? "store to" : "read of", key_name(check, site->key));
  const char *function = nearest_name(check->facts, site->function);
  return function ? check_text(check, "%s in `%s`", what, function) : what;
}

// Accesses with too little evidence count only when there are no others.
static uint32_t access_count(const Check *check, const Cause *cause) {
  uint32_t with_evidence = cause_impact(check->facts, cause).count;
  return with_evidence > 0 ? with_evidence : cause->accesses.count;
}

const char *slow_accesses_phrase(Check *check, const Cause *cause) {
  // A family's members are those of the access that it stands at.
  uint32_t site = cause_is_family(cause->kind) ? cause->site : cause->accesses.items[0].site;
  const char *first = access_phrase(check, site);
  uint32_t others = access_count(check, cause) - 1;
  if (others == 0) return first;
  return check_text(check, "%s and %u other access%s", first, others, others == 1 ? "" : "es");
}

const char *birthplace_phrase(Check *check, const Cause *cause) {
  const char *name = class_name(check, cause->step);
  const char *owner = owning_class(check, cause);
  if (!owner && name && other_class_count(check, cause) > 0)
    return check_text(check, "in the constructor of `%s` or of its base", name);
  if (owner) name = owner;
  if (name) return check_text(check, "in the constructor of `%s`", name);
  switch (step_creation(check->facts, cause->step)->kind) {
    case STEP_CONSTRUCT: return "in the constructor";
    case STEP_LITERAL: return "in the literal that creates the object";
    default: return "where the object is created";
  }
}

static bool starts_as_double(const Facts *facts, const Step *step) {
  for (uint32_t i = 0; i < facts->field_events.count; i++)
    if (map_equal(facts->field_events.items[i].owner, step->map))
      return facts->field_events.items[i].value == STORED_DOUBLE;
  return false;
}

static void add_once(Check *check, IdVec *keys, uint32_t key) {
  for (uint32_t i = 0; i < keys->count; i++)
    if (keys->items[i] == key) return;
  vec_push(check->scratch, keys, key);
}

const char *first_value_phrase(Check *check, const Cause *cause) {
  IdVec inherited = {0};
  IdVec doubles = {0};
  for (uint32_t i = 0; i <= cause->merged.count; i++) {
    const Cause *part = i == 0 ? cause : &check->causes->items.items[cause->merged.items[i - 1]];
    const Step *step = &check->facts->steps.items[part->step];
    if (step->flags & STEP_SHADOWS) {
      add_once(check, &inherited, step->key);
    } else if (starts_as_double(check->facts, step)) {
      add_once(check, &doubles, step->key);
    }
  }
  if (inherited.count == cause->keys.count) return "the inherited value, which `undefined` would hide";
  if (doubles.count == cause->keys.count) return "`NaN`, since `undefined` or `null` would box the doubles";
  const char *phrase = "`undefined` or `null`";
  if (doubles.count > 0)
    phrase = check_text(check, "%s, but `NaN` for %s", phrase, key_list(check, &doubles));
  if (inherited.count == 0) return phrase;
  return check_text(check, "%s, %s the inherited value for %s", phrase, doubles.count > 0 ? "and" : "but",
                    key_list(check, &inherited));
}

const char *label_shapes(Check *check, const Cause *cause, const Site *site) {
  (void)cause;
  return check_text(check, "%u%s shapes reach this access", site->maps.count,
                    site->overflowed ? " or more" : "");
}

const char *label_hash_table(Check *check, const Cause *cause, const Site *site) {
  (void)cause;
  return check_text(check, "%s through a hash table here", site->is_store ? "written" : "read");
}

const char *label_numbers(Check *check, const Cause *cause, const Site *site) {
  (void)cause;
  return check_text(check, "numbers are %s here", site->is_store ? "written" : "read");
}

const char *share_phrase(Check *check, Cost cost) {
  const Whole *whole = &check->causes->whole;
  Appraisal appraisal = cost_appraise(whole, cost);
  if (appraisal.basis != SHARE_OF_CLIENTS) return NULL;
  return check_text(check, "%s of the time of the %s, by estimate",
                    share_text(check->scratch, appraisal.share),
                    whole->has_workload ? "workload" : "tests and examples");
}

const char *cost_text(Check *check, const Cause *cause, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *measured = arena_vformat(check->out->arena, format, arguments);
  va_end(arguments);
  uint32_t count = access_count(check, cause);
  const char *share = share_phrase(check, cause->cost);
  if (share && count == 0) return share;
  if (share) return check_text(check, "%u access%s; %s", count, count == 1 ? "" : "es", share);
  uint32_t hot = cause_impact(check->facts, cause).hot_count;
  if (count == 0) return measured;
  if (count == 1) return check_text(check, "1 access, in %s code; %s", hot ? "hot" : "cold", measured);
  if (hot == count) return check_text(check, "%u accesses in hot code; %s", count, measured);
  if (hot == 0) return check_text(check, "%u accesses, none in hot code; %s", count, measured);
  return check_text(check, "%u accesses, %u of them in hot code; %s", count, hot, measured);
}

const char *split_cost_text(Check *check, const Cause *cause) {
  const Site *site = &check->facts->sites.items[cause->accesses.items[0].site];
  if (site->state == CACHE_MEGAMORPHIC) {
    return cost_text(check, cause, "a read that sees 5 or more shapes takes about %g times as long",
                     price_slowdown(PRICE_LOAD_5_MAPS));
  }
  return cost_text(check, cause, "a read that sees 2 to 4 shapes takes %g to %g times as long",
                   price_slowdown(PRICE_LOAD_2_MAPS), price_slowdown(PRICE_LOAD_4_MAPS));
}
