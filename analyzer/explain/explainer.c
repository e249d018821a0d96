// Finds what stands at a place, and the histories that end there.
#include "explain/explainer.h"

#include "causes/history.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "os/path.h"

// A tree of more than FEW_MAPS is hard to read. ALL_MAPS bounds the output even when all are asked for.
enum { FEW_MAPS = 8, ALL_MAPS = 128, HISTORIES_PER_MAP = 4 };

// A map counts as final if this share of its objects stay in it. Fewer may only be episodes that were cut
// short.
static const double MIN_FINAL_SHARE = 0.1;

Explainer *explainer_new(const Analysis *analysis) {
  Arena arena = {0};
  Explainer *explainer = ARENA_NEW(&arena, Explainer);
  explainer->indices = ARENA_ARRAY(&arena, FactIndex *, analysis->facts.count);
  explainer->outlines = ARENA_ARRAY(&arena, Outline *, analysis->files.count);
  explainer->analysis = analysis;
  explainer->most_maps = FEW_MAPS;
  explainer->arena = arena;
  return explainer;
}

void explainer_free(Explainer *explainer) {
  if (!explainer) return;
  Arena arena = explainer->arena;
  arena_free(&arena);
}

void explainer_show_all(Explainer *explainer) { explainer->most_maps = ALL_MAPS; }

static int worst_first(const void *left, const void *right) {
  const Site *a = *(const Site *const *)left, *b = *(const Site *const *)right;
  if (a->maps.count != b->maps.count) return COMPARE(b->maps.count, a->maps.count);
  int order = place_compare(a->place, b->place);
  if (order == 0) order = COMPARE(a->is_store, b->is_store);
  return order ? order : COMPARE(a, b);
}

static void index_sites(Arena *arena, FactIndex *index) {
  for (uint32_t i = 0; i < index->facts->sites.count; i++) {
    const Site *site = &index->facts->sites.items[i];
    uint32_t *slot = table_slot(arena, &index->sites, place_hash(site->place));
    const Site *rival = *slot == NONE ? NULL : &index->facts->sites.items[*slot];
    if (!rival || worst_first(&site, &rival) < 0) *slot = i;
    if (site->key == NONE || !heat_is_hot(site_heat(site))) continue;
    for (uint32_t j = 0; j < site->maps.count; j++)
      table_set(arena, &index->hot_fields, table_pair(site->maps.items[j].index, site->key), 0);
  }
}

static void index_steps(Arena *arena, FactIndex *index) {
  const Step *steps = index->facts->steps.items;
  for (uint32_t i = 0; i < index->facts->steps.count; i++) {
    uint32_t *slot = table_slot(arena, &index->commonest, steps[i].map.index);
    if (*slot == NONE || step_objects(&steps[i]) > step_objects(&steps[*slot])) *slot = i;
  }
}

// NULL if no kept facts cover the file.
static const FactIndex *index_for(Explainer *explainer, uint32_t file) {
  const Analysis *analysis = explainer->analysis;
  uint32_t group = file < analysis->files.count ? analysis->files.items[file].group : NONE;
  if (group >= analysis->facts.count) return NULL;
  if (!explainer->indices[group]) {
    FactIndex *index = explainer->indices[group] = ARENA_NEW(&explainer->arena, FactIndex);
    index->facts = analysis->facts.items[group];
    index_sites(&explainer->arena, index);
    index_steps(&explainer->arena, index);
  }
  return explainer->indices[group];
}

static Draft draft_start(Explainer *explainer, const FactIndex *index, Subject subject, Place place) {
  Explanation *out = ARENA_NEW(&explainer->arena, Explanation);
  *out = (Explanation){.subject = subject, .place = place};
  return (Draft){.explainer = explainer,
                 .arena = &explainer->arena,
                 .index = index,
                 .facts = index->facts,
                 .focus = NOWHERE,
                 .out = out};
}

static bool passes_focus(const Draft *draft, const Ending *ending) {
  for (uint32_t i = 0; i < ending->steps.count; i++) {
    for (uint32_t step = ending->steps.items[i]; step != NONE;
         step = draft->facts->steps.items[step].parent) {
      if (place_equal(draft->facts->steps.items[step].place, draft->focus)) return true;
    }
  }
  return false;
}

// Keeps the commonest maps. If none of them shows the finding, one that does replaces the last.
static void limit_endings(Draft *draft, uint32_t most) {
  for (uint32_t i = 0; draft->focus.file != NONE && i < draft->endings.count; i++) {
    if (!passes_focus(draft, &draft->endings.items[i])) continue;
    if (i >= most) draft->endings.items[most - 1] = draft->endings.items[i];
    break;
  }
  if (draft->endings.count > most) draft->endings.count = most;
}

static const Explanation *draft_finish(Draft *draft) {
  draft->out->map_count = draft->endings.count;
  limit_endings(draft, draft->explainer->most_maps);
  draft_layouts(draft);
  draft_tree(draft);
  draft_headline(draft);
  draft_partings(draft);
  draft_notes(draft);
  return draft->out;
}

typedef struct {
  uint32_t step;
  uint64_t objects;
} Count;

typedef Vec(Count) Counts;

static int commonest_first(const void *left, const void *right) {
  const Count *a = left, *b = right;
  return a->objects != b->objects ? COMPARE(b->objects, a->objects) : COMPARE(a->step, b->step);
}

static Ending ending_at_site(const Draft *draft, MapId map) {
  Counts counts = {0};
  for (uint32_t i = 0; i < draft->site->sightings.count; i++) {
    const Sighting *sighting = &draft->site->sightings.items[i];
    if (map_equal(sighting->map, map) && sighting->step != NONE)
      vec_push(draft->arena, &counts, (Count){sighting->step, tally_total(&sighting->tally)});
  }
  vec_sort(&counts, commonest_first);
  Ending ending = {.map = map};
  for (uint32_t i = 0; i < counts.count && i < HISTORIES_PER_MAP; i++)
    vec_push(draft->arena, &ending.steps, counts.items[i].step);
  // The verdict may expect a map that only another access of the same objects saw.
  uint32_t commonest = table_get(&draft->index->commonest, map.index);
  if (!ending.steps.count && commonest != NONE) vec_push(draft->arena, &ending.steps, commonest);
  return ending;
}

static const Explanation *explain_site(Explainer *explainer, const FactIndex *index, const Site *site,
                                       Place focus) {
  Draft draft = draft_start(explainer, index, SUBJECT_ACCESS, site->place);
  draft.site = site;
  draft.focus = focus;
  draft.out->state = site->state;
  for (uint32_t i = 0; i < site->maps.count; i++) {
    Ending ending = ending_at_site(&draft, site->maps.items[i]);
    vec_push(draft.arena, &draft.endings, ending);
  }
  return draft_finish(&draft);
}

// The steps on which objects stay for a while, among those from a step at `place` or its constructor on.
static Counts resting_steps(Arena *arena, const Facts *facts, Place place) {
  const Step *steps = facts->steps.items;
  Table moved_on = {0}; // By step: its objects that went on being built.
  IdVec members = {0};
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    bool follows = steps[i].parent != NONE && table_get(&moved_on, steps[i].parent) != NONE;
    if (!follows && !place_equal(steps[i].place, place) &&
        !place_equal(constructor_of(facts, &steps[i]), place))
      continue;
    table_set(arena, &moved_on, i, 0);
    vec_push(arena, &members, i);
    if (!follows || !(steps[i].flags & STEP_BUILDING)) continue;
    uint32_t *count = table_slot(arena, &moved_on, steps[i].parent);
    uint64_t sum = *count + step_objects(&steps[i]);
    *count = sum < NONE ? (uint32_t)sum : NONE - 1;
  }
  Counts counts = {0};
  for (uint32_t i = 0; i < members.count; i++) {
    const Step *step = &steps[members.items[i]];
    uint64_t objects = step_objects(step), moved = table_get(&moved_on, members.items[i]);
    if (moved < objects && (double)(objects - moved) >= MIN_FINAL_SHARE * step->tally.explored)
      vec_push(arena, &counts, (Count){members.items[i], objects - moved});
  }
  vec_sort(&counts, commonest_first);
  return counts;
}

static const Explanation *explain_creation(Explainer *explainer, const FactIndex *index, Place place) {
  Draft draft = draft_start(explainer, index, SUBJECT_CREATION, place);
  Arena scratch = {0};
  Counts counts = resting_steps(&scratch, draft.facts, place);
  Table by_map = {0};
  for (uint32_t i = 0; i < counts.count; i++) {
    MapId map = draft.facts->steps.items[counts.items[i].step].map;
    uint32_t *slot = table_slot(&scratch, &by_map, map.index);
    if (*slot >= draft.endings.count) {
      *slot = draft.endings.count;
      vec_push(draft.arena, &draft.endings, (Ending){.map = map});
    }
    IdVec *steps = &draft.endings.items[*slot].steps;
    if (steps->count < HISTORIES_PER_MAP) vec_push(draft.arena, steps, counts.items[i].step);
  }
  arena_free(&scratch);
  return draft.endings.count ? draft_finish(&draft) : NULL;
}

typedef Vec(Place) Places;

static bool overlaps(Place place, Place range) {
  return place.file == range.file && place.span.start < range.span.end && range.span.start < place.span.end;
}

static int compare_places(const void *left, const void *right) {
  return place_compare(*(const Place *)left, *(const Place *)right);
}

// A function, a class and its prototype are objects too, but not what a reader asks about.
static bool makes_data(const Facts *facts, const Step *step) {
  if (step->parent != NONE || step->flags & (STEP_EXPORTS | STEP_GENERATED)) return false;
  return step->kind != STEP_BUILTIN ||
         !name_is_among(text_of(facts_root_name(facts, step->map)), "class prototype");
}

// The creations and constructors that overlap a range, each once and in order.
static Places creations_in(Arena *arena, const Facts *facts, Place range) {
  Places places = {0};
  Table seen = {0};
  for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++) {
    if (!makes_data(facts, step)) continue;
    const Place candidates[] = {step->place, constructor_of(facts, step)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
      if (!overlaps(candidates[i], range) || table_get(&seen, place_hash(candidates[i])) != NONE) continue;
      table_set(arena, &seen, place_hash(candidates[i]), 0);
      vec_push(arena, &places, candidates[i]);
    }
  }
  vec_sort(&places, compare_places);
  return places;
}

static uint32_t length_of(Place place) { return place.span.end - place.span.start; }

const Explanation *explain_offset(Explainer *explainer, uint32_t file, uint32_t offset) {
  const FactIndex *index = index_for(explainer, file);
  if (!index) return NULL;
  Place point = {file, {offset, offset + 1}}, best = {file, {0, NONE}};
  for (uint32_t i = 0; i < index->facts->sites.count; i++) {
    Place place = index->facts->sites.items[i].place;
    if (overlaps(place, point) && length_of(place) < length_of(best)) best = place;
  }
  Places creations = creations_in(&explainer->arena, index->facts, point);
  bool is_creation = false;
  for (uint32_t i = 0; i < creations.count; i++) {
    if (length_of(creations.items[i]) > length_of(best)) continue;
    best = creations.items[i];
    is_creation = true;
  }
  if (is_creation) return explain_creation(explainer, index, best);
  uint32_t site = table_get(&index->sites, place_hash(best));
  return site == NONE ? NULL : explain_site(explainer, index, &index->facts->sites.items[site], NOWHERE);
}

static bool starts_in(Place place, Place range) {
  return place.file == range.file && range.span.start <= place.span.start &&
         place.span.start < range.span.end;
}

Explanations explain_line(Explainer *explainer, uint32_t file, uint32_t line) {
  Arena *arena = &explainer->arena;
  Explanations list = {0};
  const FactIndex *index = index_for(explainer, file);
  if (!index || line == 0 || line > explainer->analysis->files.items[file].lines.starts.count) return list;
  Place range = {file, line_index_line(&explainer->analysis->files.items[file].lines, line)};
  Vec(const Site *) sites = {0};
  for (uint32_t i = 0; i < index->facts->sites.count; i++) {
    const Site *site = &index->facts->sites.items[i];
    if (starts_in(site->place, range) && table_get(&index->sites, place_hash(site->place)) == i)
      vec_push(arena, &sites, site);
  }
  vec_sort(&sites, worst_first);
  for (uint32_t i = 0; i < sites.count; i++) {
    const Explanation *explanation = explain_site(explainer, index, sites.items[i], NOWHERE);
    vec_push(arena, &list, explanation);
  }
  Places creations = creations_in(arena, index->facts, range);
  for (uint32_t i = 0; i < creations.count; i++) {
    if (!starts_in(creations.items[i], range)) continue;
    const Explanation *explanation = explain_creation(explainer, index, creations.items[i]);
    if (explanation) vec_push(arena, &list, explanation);
  }
  return list;
}

static const Site *site_at(const FactIndex *index, Place place) {
  uint32_t site = table_get(&index->sites, place_hash(place));
  return site == NONE ? NULL : &index->facts->sites.items[site];
}

const Explanation *explain_finding(Explainer *explainer, const Finding *finding) {
  const FactIndex *index = index_for(explainer, finding->place.file);
  if (!index) return NULL;
  const Site *site = site_at(index, finding->place);
  for (uint32_t i = 0; !site && i < finding->related.count; i++) {
    if (finding->related.items[i].kind == RELATED_ACCESS)
      site = site_at(index, finding->related.items[i].place);
  }
  return site ? explain_site(explainer, index, site, finding->place)
              : explain_creation(explainer, index, finding->place);
}
