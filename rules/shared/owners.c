// Says which class or literal each missing field belongs in.
#include "rules/shared/check.h"

static bool contains(Place outer, Place inner) {
  return outer.file == inner.file && outer.span.start <= inner.span.start && inner.span.end <= outer.span.end;
}

static bool stores_on_this(const Facts *facts, const Cause *cause) {
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++)
    if (site->is_on_this && site->is_store && site->key == cause->key && contains(cause->place, site->place))
      return true;
  return false;
}

// A constructor's place is its whole class.
static const char *class_around(const Facts *facts, Place place) {
  const Function *inner = NULL;
  for (const Function *function = facts->functions.items;
       function < facts->functions.items + facts->functions.count; function++) {
    if (function->is_constructor && contains(function->place, place) &&
        (!inner || contains(inner->place, function->place)))
      inner = function;
  }
  return inner && *inner->name ? inner->name : NULL;
}

const char *owning_class(Check *check, const Cause *cause) {
  if (!cause_adds_field(cause->kind) || !class_name(check, cause->step)) return NULL;
  return stores_on_this(check->facts, cause) ? class_around(check->facts, cause->place) : NULL;
}

typedef struct {
  const char *birthplace;
  IdVec keys;
} Owner;

typedef struct {
  Vec(Owner) items;
  Table listed; // Pairs of an owner and a key.
} Owners;

static void add_field(Check *check, Owners *owners, const char *birthplace, uint32_t key) {
  uint32_t index = 0;
  while (index < owners->items.count && strcmp(owners->items.items[index].birthplace, birthplace) != 0)
    index++;
  if (index == owners->items.count)
    vec_push(check->scratch, &owners->items, (Owner){.birthplace = birthplace});
  uint32_t *seen = table_slot(check->scratch, &owners->listed, table_pair(index, key));
  if (*seen == NONE) vec_push(check->scratch, &owners->items.items[index].keys, key);
  *seen = 0;
}

// A leader has the keys of the merged causes too.
static void add_key(Check *check, Owners *owners, const Cause *cause, const char *birthplace, uint32_t key) {
  bool is_merged = false;
  for (uint32_t i = 0; i < cause->merged.count; i++) {
    const Cause *other = &check->causes->items.items[cause->merged.items[i]];
    if (!ids_contain(&other->keys, key)) continue;
    add_field(check, owners, birthplace_phrase(check, other), key);
    is_merged = true;
  }
  if (!is_merged || key == cause->key) add_field(check, owners, birthplace, key);
}

const char *fields_phrase(Check *check, const Cause *cause) {
  Owners owners = {0};
  const char *birthplace = birthplace_phrase(check, cause);
  for (uint32_t i = 0; i < cause->keys.count; i++)
    add_key(check, &owners, cause, birthplace, cause->keys.items[i]);
  Buffer text = {.arena = check->out->arena};
  for (uint32_t i = 0; i < owners.items.count; i++) {
    const Owner *owner = &owners.items.items[i];
    buffer_format(&text, "%s%s %s",
                  i == 0                       ? ""
                  : i + 1 < owners.items.count ? ", "
                                               : ", and ",
                  every_key(check, &owner->keys), owner->birthplace);
  }
  return buffer_string(&text);
}
