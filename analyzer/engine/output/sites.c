#include "engine/output/sites.h"

typedef struct {
  Group *group;
  const Facts *facts;
  Arena *arena;
  Arena scratch;
  uint32_t *map_indices;       // By MapId.index: one more than the index in Group.maps, or 0.
  const char **function_names; // By function, once worked out.
} Collector;

bool group_reports_on(const Run *run, const Group *group, Place place) {
  if (place.file == NONE) return false;
  const Module *module = run->loaded.items[place.file];
  return module->is_reported && &run->groups.items[module->group] == group;
}

static MapReport describe_map(Collector *collector, MapId map) {
  const Facts *facts = collector->facts;
  MapInfo info = map_info(facts->maps, map);
  MapReport report = {.root = arena_string(collector->arena, facts_root_name(facts, map)),
                      .is_dictionary = info.is_dictionary,
                      .elements = info.elements};
  MapProperty *properties = ARENA_ARRAY(&collector->scratch, MapProperty, info.property_count);
  map_properties(facts->maps, map, properties);
  vec_reserve(collector->arena, &report.properties, info.property_count);
  for (uint32_t i = 0; i < info.property_count; i++) {
    const char *key = arena_string(collector->arena, facts_key_text(facts, properties[i].key.index));
    vec_push(collector->arena, &report.properties, key);
  }
  return report;
}

static uint32_t map_index(Collector *collector, MapId map) {
  uint32_t *index = &collector->map_indices[map.index];
  if (*index == 0) {
    vec_push(collector->arena, &collector->group->maps, describe_map(collector, map));
    *index = collector->group->maps.count;
  }
  return *index - 1;
}

static const char *function_name(Collector *collector, uint32_t id) {
  if (id == NONE || collector->facts->functions.items[id].parent == NONE) return "";
  const char **path = &collector->function_names[id];
  if (*path) return *path;
  const Function *function = &collector->facts->functions.items[id];
  const char *outer = function_name(collector, function->parent);
  if (!*function->name) return *path = outer;
  return *path = arena_format(collector->arena, "%s%s%s", outer, *outer ? "." : "", function->name);
}

static SiteReport describe_site(Collector *collector, const Site *site) {
  SiteReport report = {
      .place = site->place,
      .property = arena_string(collector->arena, facts_key_text(collector->facts, site->key)),
      .function = function_name(collector, site->function),
      .is_store = site->is_store,
      .state = site->state,
      .unknown_reason = site->unknown_reason,
      .complete = site->complete,
      .confidence = site->confidence,
      .heat = site->heat};
  for (uint32_t i = 0; i < site->maps.count; i++) {
    vec_push(collector->arena, &report.maps, map_index(collector, site->maps.items[i]));
  }
  return report;
}

void collect_sites(const Run *run, Group *group, const Facts *facts, Arena *arena) {
  Collector collector = {.group = group, .facts = facts, .arena = arena};
  collector.map_indices = ARENA_ARRAY(&collector.scratch, uint32_t, map_table_size(facts->maps));
  collector.function_names = ARENA_ARRAY(&collector.scratch, const char *, facts->functions.count);
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    if (site->kind != SITE_NAMED || !group_reports_on(run, group, site->place)) continue;
    vec_push(arena, &group->sites, describe_site(&collector, site));
  }
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    const Operation *operation = &facts->operations.items[i];
    if (operation->flags & STEP_GENERATED || !group_reports_on(run, group, operation->place)) continue;
    vec_push(arena, &group->operations,
             (OperationReport){operation->place, operation->kind, operation->mechanism});
  }
  arena_free(&collector.scratch);
}
