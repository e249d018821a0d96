#include "engine/cache/remedies.h"

#include "engine/output/sites.h"

CODEC_KNOWS(Remedy, 24);
CODEC_KNOWS(Repair, 56);
CODEC_KNOWS(RepairKey, 32);
CODEC_KNOWS(Culprit, 24);

static bool is_any_suppressed(const Run *run, const Group *group, const Culprits *culprits) {
  for (uint32_t i = 0; i < culprits->count; i++) {
    const Culprit *culprit = &culprits->items[i];
    if (!group_reports_on(run, group, culprit->place)) continue;
    Module *module = run->loaded.items[culprit->place.file];
    if (suppressions_apply(&module->suppressions, culprit->rule, culprit->place.span.start, false))
      return true;
  }
  return false;
}

void remedy_apply_suppressions(const Run *run, const Group *group, Remedy *remedy) {
  for (uint32_t i = 0; i < remedy->repairs.count; i++) {
    Repair *repair = &remedy->repairs.items[i];
    repair->is_suppressed = is_any_suppressed(run, group, &repair->culprits);
    for (uint32_t j = 0; j < repair->keys.count; j++)
      repair->keys.items[j].is_suppressed = is_any_suppressed(run, group, &repair->keys.items[j].culprits);
  }
}

static void code_culprits(Codec *codec, Culprits *culprits, PlaceCoder *code_place) {
  CODEC_ITEMS(codec, culprits);
  for (uint32_t i = 0; i < culprits->count; i++) {
    code_place(codec, &culprits->items[i].place);
    codec_string(codec, &culprits->items[i].rule);
  }
}

static void code_repair(Codec *codec, Repair *repair, PlaceCoder *code_place) {
  code_place(codec, &repair->place);
  code_culprits(codec, &repair->culprits, code_place);
  CODEC_ITEMS(codec, &repair->keys);
  for (uint32_t i = 0; i < repair->keys.count; i++) {
    codec_string(codec, &repair->keys.items[i].name);
    code_culprits(codec, &repair->keys.items[i].culprits, code_place);
  }
}

void code_remedy(Codec *codec, Remedy *remedy, PlaceCoder *code_place) {
  CODEC_ITEMS(codec, &remedy->repairs);
  for (uint32_t i = 0; i < remedy->repairs.count; i++)
    code_repair(codec, &remedy->repairs.items[i], code_place);
  codec_string(codec, &remedy->key);
}
