#include "scene.h"

enum { OBJECTS = 4096 };

static Place next_place(Scene *scene) {
  scene->offset += 2;
  return (Place){0, {scene->offset, scene->offset + 1}};
}

Scene scene_new(void) {
  Scene scene = {.facts = facts_new(DEFAULT_TARGET, (ObjectId){1}, (ObjectId){2})};
  vec_push(&scene.facts->arena, &scene.facts->functions, (Function){.name = "", .parent = NONE});
  return scene;
}

void scene_free(Scene *scene) {
  facts_free(scene->facts);
  arena_free(&scene->arena);
}

uint32_t scene_function(Scene *scene, const char *name) {
  Facts *facts = scene->facts;
  vec_push(&facts->arena, &facts->functions, (Function){.name = name, .place = next_place(scene)});
  return facts->functions.count - 1;
}

static uint32_t key_of(Facts *facts, const char *key) {
  return names_intern(&facts->arena, &facts->keys, text_of(key));
}

uint32_t scene_construct(Scene *scene, const char *name) {
  Facts *facts = scene->facts;
  MapId map = map_root_constructor(facts->maps, (ObjectId){facts->roots.count + 3}, 0, HOLEY_ELEMENTS);
  vec_push(&facts->arena, &facts->roots,
           (Root){.map = map, .name = name, .definition = next_place(scene), .replacement = NOWHERE});
  Step step = {.parent = NONE,
               .creation = facts->steps.count,
               .kind = STEP_CONSTRUCT,
               .map = map,
               .key = NONE,
               .constant = NONE,
               .place = next_place(scene),
               .root = facts->roots.count - 1,
               .tally = {.startup = OBJECTS}};
  vec_push(&facts->arena, &facts->steps, step);
  return step.creation;
}

uint32_t scene_store(Scene *scene, uint32_t parent, const char *key, uint32_t function, uint32_t flags) {
  Facts *facts = scene->facts;
  Step step = facts->steps.items[parent];
  step.parent = parent;
  step.kind = STEP_NAMED_STORE;
  step.flags = flags;
  step.key = key_of(facts, key);
  step.map = map_add_field(facts->maps, step.map, (KeyId){step.key}, 0, STORE_NAMED);
  step.place = next_place(scene);
  step.function = function;
  step.root = NONE;
  step.tally.startup /= 2;
  vec_push(&facts->arena, &facts->steps, step);
  return facts->steps.count - 1;
}

Site *scene_read(Scene *scene, const uint32_t *steps, uint32_t count, Tally tally, double heat) {
  Facts *facts = scene->facts;
  Site site = {.place = next_place(scene),
               .key = key_of(facts, "id"),
               .variable = NONE,
               .binding = NONE,
               .tally = {.startup = tally.startup * count,
                         .explored = tally.explored * count,
                         .repeated = tally.repeated * count,
                         .episodes = tally.episodes,
                         .credible = tally.credible},
               .state = cache_state(DEFAULT_TARGET, count),
               .confidence = 1,
               .unstable = 1,
               .megamorphic = count > cache_limit(DEFAULT_TARGET),
               .heat = heat};
  for (uint32_t i = 0; i < count; i++) {
    MapId map = facts->steps.items[steps[i]].map;
    vec_push(&facts->arena, &site.sightings,
             (Sighting){.step = steps[i], .map = map, .tally = tally, .together = tally.credible});
    vec_push(&facts->arena, &site.maps, map);
  }
  vec_push(&facts->arena, &facts->sites, site);
  return vec_last(&facts->sites);
}

uint32_t scene_check(Scene *scene) {
  scene->findings = (Findings){.arena = &scene->arena};
  rules_check(scene->facts, NULL, NULL, &scene->findings);
  return scene->findings.count;
}

uint32_t related_count(const Finding *finding, RelatedKind kind) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < finding->related.count; i++) count += finding->related.items[i].kind == kind;
  return count;
}
