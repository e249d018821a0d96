// Describes the maps that meet, to be shown side by side.
#include "rules/shared/check.h"

static const char *detail_of(const Check *check, uint32_t step) {
  const Facts *facts = check->facts;
  const History *history = &check->causes->histories.items[step];
  MapInfo info = map_info(facts->maps, facts->steps.items[step].map);
  if (info.is_dictionary) return "dictionary";
  if (info.integrity == INTEGRITY_FROZEN) return "frozen";
  if (info.integrity == INTEGRITY_SEALED) return "sealed";
  if (info.integrity == INTEGRITY_NONEXTENSIBLE) return "not extensible";
  switch (step_creation(facts, step)->kind) {
    case STEP_LITERAL: return history->birth == 0 && history->key_count > 0 ? "built up from {}" : NULL;
    case STEP_CLONE: return "copied by spread";
    case STEP_REST: return "rest of a pattern";
    case STEP_PARSE: return "parsed from JSON";
    case STEP_ARRAY:
    case STEP_PRESIZED: return elements_kind_name(info.elements);
    default: return NULL;
  }
}

static uint32_t position_of(const Facts *facts, const IdVec *keys, uint32_t key) {
  for (uint32_t i = 0; i < keys->count; i++)
    if (facts->steps.items[keys->items[i]].key == key) return i;
  return NONE;
}

// A property sets a shape apart if another shape lacks it, or has the same properties with this one
// elsewhere.
static bool differs(const Facts *facts, const IdVec *keys, uint32_t count, uint32_t shape, uint32_t position,
                    bool have_same_keys) {
  uint32_t key = facts->steps.items[keys[shape].items[position]].key;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t found = position_of(facts, &keys[i], key);
    if (found == NONE || (have_same_keys && found != position)) return true;
  }
  return false;
}

void finding_show_shapes(Check *check, Finding *finding, const uint32_t *steps, uint32_t count) {
  const Facts *facts = check->facts;
  const History *histories = check->causes->histories.items;
  Arena *arena = check->out->arena;
  finding->shape_count = count;
  if (count > MAX_SHOWN_SHAPES) count = MAX_SHOWN_SHAPES;
  IdVec keys[MAX_SHOWN_SHAPES] = {0};
  bool have_same_keys = true;
  for (uint32_t i = 0; i < count; i++) {
    history_keys(check->scratch, facts, steps[i], &keys[i]);
    have_same_keys &= histories[steps[i]].set == histories[steps[0]].set;
  }
  for (uint32_t i = 0; i < count; i++) {
    Shape shape = {.root = arena_string(arena, facts_root_name(facts, facts->steps.items[steps[i]].map)),
                   .detail = detail_of(check, steps[i]),
                   .creation = step_creation(facts, steps[i])->place};
    for (uint32_t j = 0; j < keys[i].count; j++) {
      ShapeProperty property = {key_name(check, facts->steps.items[keys[i].items[j]].key),
                                differs(facts, keys, count, i, j, have_same_keys)};
      vec_push(arena, &shape.properties, property);
    }
    vec_push(arena, &finding->shapes, shape);
  }
}

void finding_show_split(Check *check, Finding *finding, const Cause *cause) {
  const SlowAccess *access = &cause->worst;
  finding_show_shapes(check, finding, (uint32_t[]){access->other, access->step}, 2);
  finding->shape_count = check->facts->sites.items[access->site].maps.count;
}
