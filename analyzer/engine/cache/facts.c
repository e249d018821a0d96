#include "engine/cache/facts.h"

#include <assert.h>

#include "facts/operations.h"

CODEC_KNOWS(Facts, 448);
CODEC_KNOWS(Function, 88);
CODEC_KNOWS(Site, 240);
CODEC_KNOWS(Sighting, 80);
CODEC_KNOWS(Step, 96);
CODEC_KNOWS(Operation, 1416);
CODEC_KNOWS(Root, 64);
CODEC_KNOWS(Trial, 20);
CODEC_KNOWS(FieldEvent, 48);
CODEC_KNOWS(PrototypeEvent, 72);

Place place_to_stored(const Placing *placing, Place place) {
  if (place.file == NONE) return place;
  uint32_t position = table_get(&placing->positions, place.file);
  assert(position != NONE);
  return (Place){position, layout_to_ranks(&placing->layouts[position], place.span)};
}

Place place_from_stored(const Placing *placing, Place stored) {
  if (stored.file == NONE) return stored;
  return (Place){placing->program->units[stored.file].file,
                 layout_to_offsets(&placing->layouts[stored.file], stored.span)};
}

typedef Place Move(const Placing *placing, Place place);

#define MOVE_EACH(vec, field) \
  for (uint32_t at = 0; at < (vec).count; at++) (vec).items[at].field = move(placing, (vec).items[at].field)

static void move_places(const Placing *placing, Facts *facts, Move *move) {
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    Function *function = &facts->functions.items[i];
    function->head = move(placing, (Place){function->place.file, function->head}).span;
  }
  MOVE_EACH(facts->functions, place);
  MOVE_EACH(facts->sites, place);
  MOVE_EACH(facts->steps, place);
  MOVE_EACH(facts->operations, place);
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    Operation *operation = &facts->operations.items[i];
    if (operation->kind == OPERATION_IMPORT) operation->cause = move(placing, operation->cause);
  }
  MOVE_EACH(facts->roots, definition);
  MOVE_EACH(facts->roots, replacement);
  MOVE_EACH(facts->roots, prototype);
  MOVE_EACH(facts->trials, place);
  MOVE_EACH(facts->field_events, place);
  MOVE_EACH(facts->prototype_events, place);
  MOVE_EACH(facts->votes, place);
}

static void code_keys(Codec *codec, Names *keys) {
  CODEC_EACH(codec, &keys->texts, codec_text);
  uint32_t slots = keys->ids.capacity;
  keys->ids.entries = codec_array(codec, keys->ids.entries, &slots, &keys->ids.capacity, sizeof(TableEntry));
}

static void code_function(Codec *codec, Function *function) { codec_string(codec, &function->name); }

static void code_site(Codec *codec, Site *site) {
  CODEC_ITEMS(codec, &site->sightings);
  CODEC_ITEMS(codec, &site->maps);
}

static void code_root(Codec *codec, Root *root) { codec_string(codec, &root->name); }

void code_limit(Codec *codec, LimitCount *limit) { codec_string(codec, &limit->name); }

static void code_maps(void *codec, void *items, uint32_t count, size_t item_size) {
  codec_items(codec, items, count, item_size);
}

static void code_tables(Codec *codec, Facts *facts) {
  map_table_transfer(facts->maps, code_maps, codec);
  code_keys(codec, &facts->keys);
  CODEC_EACH(codec, &facts->functions, code_function);
  CODEC_EACH(codec, &facts->sites, code_site);
  CODEC_ITEMS(codec, &facts->steps);
  uint32_t means = facts->step_means ? facts->steps.count : 0, capacity;
  facts->step_means = codec_array(codec, facts->step_means, &means, &capacity, sizeof(StepMean));
  CODEC_ITEMS(codec, &facts->operations);
  CODEC_EACH(codec, &facts->roots, code_root);
  CODEC_ITEMS(codec, &facts->trials);
  CODEC_ITEMS(codec, &facts->field_events);
  CODEC_ITEMS(codec, &facts->prototype_events);
  CODEC_ITEMS(codec, &facts->reliances);
  CODEC_ITEMS(codec, &facts->copies);
  CODEC_ITEMS(codec, &facts->votes);
  CODEC_EACH(codec, &facts->root_names, codec_string);
  CODEC_EACH(codec, &facts->limits, code_limit);
}

void facts_write(Codec *codec, const Placing *placing, Facts *facts) {
  assert(facts->passages.count == 0);
  move_places(placing, facts, place_to_stored);
  codec_value(codec, facts, sizeof *facts);
  code_tables(codec, facts);
  move_places(placing, facts, place_from_stored);
}

Facts *facts_read(const Codec *codec, const Placing *placing) {
  const Program *program = placing->program;
  Facts *facts = facts_new(program->target, NO_OBJECT, NO_OBJECT), stored;
  Codec reader = codec_reader(&facts->arena, codec->unread);
  codec_value(&reader, &stored, sizeof stored);
  stored.arena = facts->arena;
  stored.maps = facts->maps;
  stored.site_arena = (Arena){0};
  stored.file_ranks = (Table){0};
  memset(&stored.passages, 0, sizeof stored.passages);
  *facts = stored;
  code_tables(&reader, facts);
  move_places(placing, facts, place_from_stored);
  facts->file_ranks = table_copy(&facts->arena, &placing->positions);
  return facts;
}
