#include "facts/facts.h"

#include "facts/operations.h"

Facts *facts_new(Target target, ObjectId object_prototype, ObjectId array_prototype) {
  Arena arena = {0};
  Facts *facts = ARENA_NEW(&arena, Facts);
  facts->arena = arena;
  facts->target = target;
  facts->skew = 1;
  facts->maps = map_table_new(target, object_prototype, array_prototype);
  return facts;
}

void facts_free(Facts *facts) {
  if (!facts) return;
  map_table_free(facts->maps);
  arena_free(&facts->site_arena);
  Arena arena = facts->arena;
  arena_free(&arena);
}

Facts *facts_copy(const Facts *facts) {
  Arena arena = {0};
  Facts *copy = arena_copy(&arena, facts, sizeof *facts);
  copy->arena = arena;
  copy->site_arena = (Arena){0};
  vec_unshare(&copy->arena, &copy->functions);
  vec_unshare(&copy->arena, &copy->sites);
  vec_unshare(&copy->arena, &copy->steps);
  vec_unshare(&copy->arena, &copy->operations);
  vec_unshare(&copy->arena, &copy->prototype_events);
  vec_unshare(&copy->arena, &copy->reliances);
  return copy;
}

void facts_free_copy(Facts *copy) {
  copy->maps = NULL;
  facts_free(copy);
}

int facts_compare_places(const Facts *facts, Place left, Place right) {
  int order = COMPARE(table_get(&facts->file_ranks, left.file), table_get(&facts->file_ranks, right.file));
  return order != 0 ? order : place_compare(left, right);
}

const char *facts_key_text(const Facts *facts, uint32_t key) {
  return key == NONE ? "" : facts->keys.texts.items[key].bytes;
}

const char *facts_root_name(const Facts *facts, MapId map) {
  const char *name = map.index < facts->root_names.count ? facts->root_names.items[map.index] : NULL;
  return name ? name : "literal";
}

void tally_add_runs(Tally *sum, const Tally *part) {
  uint32_t peak = (uint32_t)sum->peak + part->peak;
  sum->startup += part->startup;
  sum->explored += part->explored;
  sum->repeated += part->repeated;
  sum->tested += part->tested;
  sum->peak = (peak < MAX_PEAK ? peak : MAX_PEAK) & MAX_PEAK;
  if (part->tests <= sum->tests) return;
  sum->tests = part->tests;
  sum->last_test = part->last_test;
}

double facts_step_objects(const Facts *facts, uint32_t step) {
  const Tally *tally = &facts->steps.items[step].tally;
  return tally->startup + (facts->step_means ? facts->step_means[step].explored : (double)tally->explored);
}

double facts_step_takers(const Facts *facts, uint32_t step) {
  const Tally *tally = &facts->steps.items[step].tally;
  return tally->startup + (facts->step_means ? facts->step_means[step].credible : (double)tally->credible);
}
