#include "engine/cache/remedies.h"

#include "engine/output/sites.h"

CODEC_KNOWS(Remedy, 32);
CODEC_KNOWS(Repair, 56);
CODEC_KNOWS(RepairKey, 32);
CODEC_KNOWS(BlamedPlace, 24);

static bool is_any_suppressed(const Run *run, const Group *group, const BlamedPlaces *blamed_places) {
  for (uint32_t i = 0; i < blamed_places->count; i++) {
    const BlamedPlace *blamed = &blamed_places->items[i];
    if (!group_reports_on(run, group, blamed->place)) continue;
    Module *module = run->loaded.items[blamed->place.file];
    if (suppressions_apply(&module->suppressions, blamed->rule, blamed->place.span.start, false)) return true;
  }
  return false;
}

void remedy_apply_suppressions(const Run *run, const Group *group, Remedy *remedy) {
  for (uint32_t i = 0; i < remedy->repairs.count; i++) {
    Repair *repair = &remedy->repairs.items[i];
    repair->is_suppressed = is_any_suppressed(run, group, &repair->blamed_places);
    for (uint32_t j = 0; j < repair->keys.count; j++)
      repair->keys.items[j].is_suppressed =
          is_any_suppressed(run, group, &repair->keys.items[j].blamed_places);
  }
}

static void code_blamed_places(Codec *codec, BlamedPlaces *blamed_places, PlaceCoder *code_place) {
  CODEC_ITEMS(codec, blamed_places);
  for (uint32_t i = 0; i < blamed_places->count; i++) {
    code_place(codec, &blamed_places->items[i].place);
    codec_string(codec, &blamed_places->items[i].rule);
  }
}

static void code_repair(Codec *codec, Repair *repair, PlaceCoder *code_place) {
  code_place(codec, &repair->place);
  code_blamed_places(codec, &repair->blamed_places, code_place);
  CODEC_ITEMS(codec, &repair->keys);
  for (uint32_t i = 0; i < repair->keys.count; i++) {
    codec_string(codec, &repair->keys.items[i].name);
    code_blamed_places(codec, &repair->keys.items[i].blamed_places, code_place);
  }
}

void code_remedy(Codec *codec, Remedy *remedy, PlaceCoder *code_place) {
  CODEC_ITEMS(codec, &remedy->repairs);
  for (uint32_t i = 0; i < remedy->repairs.count; i++)
    code_repair(codec, &remedy->repairs.items[i], code_place);
  codec_string(codec, &remedy->key);
}
