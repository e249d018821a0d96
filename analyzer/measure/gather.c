// Keeps what matters of the ledger, by place in the source.
#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "measure/ledger.h"
#include "observations/anchors.h"
#include "os/path.h"

// A spot, before it has an anchor.
typedef struct {
  Place place;
  HotSpot spot;
  double rank;
} Entry;

typedef struct {
  Measurer *measurer;
  Arena *arena;
  Observations *out;
  uint32_t *file_ids; // By analysed file.
  Table map_ids;      // By the ledger's map.
  Vec(Entry) entries;
  Table entry_ids;
} Gatherer;

static void add_files(Gatherer *gatherer, const char *folder) {
  const Analysis *analysis = gatherer->measurer->analysis;
  Arena *arena = gatherer->arena;
  const bool *has_run = gatherer->measurer->has_run;
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    while (has_run[i] && !path_within(folder, analysis->files.items[i].real_path) &&
           path_parent(arena, folder))
      folder = path_parent(arena, folder);
  }
  gatherer->out->folder = folder;
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    gatherer->file_ids[i] = has_run[i] ? gatherer->out->files.count : NONE;
    if (has_run[i])
      vec_push(arena, &gatherer->out->files,
               (ObservedFile){.path = arena_string(
                                  arena, path_relative(arena, folder, analysis->files.items[i].real_path))});
  }
}

static int compare_places(const void *left, const void *right) {
  return place_compare(*(const Place *)left, *(const Place *)right);
}

static int compare_with_inner(const void *outer_item, const void *inner_item) {
  const Place *outer = outer_item, *inner = inner_item;
  if (outer->file != inner->file) return COMPARE(outer->file, inner->file);
  return inner->span.start < outer->span.start ? 1 : inner->span.start >= outer->span.end ? -1 : 0;
}

// Only the log of times lists the functions that were compiled.
static bool is_idle(const Gatherer *gatherer, const Function *function) {
  const Measurer *measurer = gatherer->measurer;
  return gatherer->out->isolates && function->parent != NONE &&
         !bsearch(&function->place, measurer->compiled.items, measurer->compiled.count, sizeof(Place),
                  compare_with_inner);
}

static void add_hashes(Gatherer *gatherer, bool of_idle) {
  const Analysis *analysis = gatherer->measurer->analysis;
  for (uint32_t group = 0; group < analysis->facts.count; group++) {
    const Facts *facts = analysis->facts.items[group];
    for (uint32_t i = 0; i < facts->functions.count; i++) {
      Place place = facts->functions.items[i].place;
      const SourceFile *file = &analysis->files.items[place.file];
      if (file->group != group || gatherer->file_ids[place.file] == NONE ||
          is_idle(gatherer, &facts->functions.items[i]) != of_idle)
        continue;
      ObservedFile *observed = &gatherer->out->files.items[gatherer->file_ids[place.file]];
      vec_push(gatherer->arena, &observed->functions, function_hash(file->text, place.span));
      observed->idle += of_idle;
    }
  }
}

static void add_function_hashes(Gatherer *gatherer) {
  Measurer *measurer = gatherer->measurer;
  // A coarse source map may put a function's start outside it.
  for (uint32_t i = 0; i < measurer->accesses_run.count; i++)
    vec_push(gatherer->arena, &measurer->compiled, measurer->accesses_run.items[i].place);
  vec_sort(&measurer->compiled, compare_places);
  add_hashes(gatherer, false);
  add_hashes(gatherer, true);
}

static uint32_t add_anchor(Gatherer *gatherer, Place place) {
  if (place.file == NONE || gatherer->file_ids[place.file] == NONE) return NONE;
  const LineIndex *lines = &gatherer->measurer->analysis->files.items[place.file].lines;
  vec_push(gatherer->arena, &gatherer->out->anchors,
           anchor_at(lines, gatherer->file_ids[place.file], place.span.start));
  return gatherer->out->anchors.count - 1;
}

static uint32_t add_map(Gatherer *gatherer, uint32_t id) {
  uint32_t known = table_get(&gatherer->map_ids, id);
  if (known != NONE) return known;
  const LedgerMap *map = &gatherer->measurer->maps.items[id];
  uint32_t parent = map->parent == NONE ? NONE : add_map(gatherer, map->parent);
  ObservedMap kept = {map->origin, parent, map->name, add_anchor(gatherer, map->place)};
  table_set(gatherer->arena, &gatherer->map_ids, id, gatherer->out->maps.count);
  vec_push(gatherer->arena, &gatherer->out->maps, kept);
  return gatherer->out->maps.count - 1;
}

// Several operations are one spot if their file ran as several scripts.
static void add_entry(Gatherer *gatherer, uint32_t id, Place place, Expense expense, const double *ticks) {
  Measurer *measurer = gatherer->measurer;
  const RunOperation *operation = &measurer->operations.items[id];
  bool is_store = operation->site && operation->site->is_store;
  uint32_t *slot =
      table_slot(gatherer->arena, &gatherer->entry_ids,
                 hash_mix(table_pair(place.file, place.span.start), table_pair(expense, is_store)));
  if (*slot == NONE) {
    *slot = gatherer->entries.count;
    vec_push(
        gatherer->arena, &gatherer->entries,
        (Entry){place, {.expense = expense, .is_site = operation->site != NULL, .is_store = is_store}, 0});
  }
  HotSpot *spot = &gatherer->entries.items[*slot].spot;
  if (measurer->pages.items[operation->page].counts.count)
    spot->executions += operation_executions(measurer, id);
  if (operation->spot.maps.count > spot->maps.count) spot->maps = operation->spot.maps;
  if (operation->spot.map_count > spot->map_count) spot->map_count = operation->spot.map_count;
  if (operation->spot.state > spot->state) spot->state = operation->spot.state;
  spot->keys |= operation->spot.keys;
  spot->is_churning |= operation->spot.is_churning;
  for (Period i = 0; i < PERIOD_COUNT; i++) {
    double share = ticks[i] / fmax(measurer->totals[i].samples, 1);
    spot->shares[i] += share;
    gatherer->out->totals[i].expenses[expense] += share;
  }
}

static void add_operation(Gatherer *gatherer, uint32_t id) {
  Measurer *measurer = gatherer->measurer;
  const RunOperation *operation = &measurer->operations.items[id];
  double ticks = operation->ticks[PERIOD_STARTUP] + operation->ticks[PERIOD_STEADY];
  double checks = operation->checks[PERIOD_STARTUP] + operation->checks[PERIOD_STEADY];
  if (ticks + checks == 0) return;
  Place place =
      operation->site ? operation->site->place : page_place(measurer, operation->page, operation->span.start);
  if (place.file == NONE || (operation->is_loaders && !operation->site)) {
    for (Period i = 0; i < PERIOD_COUNT; i++) measurer->totals[i].outside += operation->ticks[i];
    return;
  }
  measurer->has_run[place.file] = true;
  if (ticks > 0) add_entry(gatherer, id, place, operation->expense, operation->ticks);
  if (checks > 0) add_entry(gatherer, id, place, EXPENSE_CHECKS, operation->checks);
}

static void add_if_megamorphic(Gatherer *gatherer, uint32_t id) {
  const RunOperation *operation = &gatherer->measurer->operations.items[id];
  if (operation->site && operation->spot.state == CACHE_MEGAMORPHIC)
    add_entry(gatherer, id, operation->site->place, operation->expense, (double[PERIOD_COUNT]){0});
}

static int costliest_first(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  if (a->rank != b->rank) return COMPARE(b->rank, a->rank);
  if (a->spot.executions != b->spot.executions) return COMPARE(b->spot.executions, a->spot.executions);
  int order = place_compare(a->place, b->place);
  return order ? order
               : COMPARE(table_pair(a->spot.expense, a->spot.is_store),
                         table_pair(b->spot.expense, b->spot.is_store));
}

static void add_spots(Gatherer *gatherer) {
  Observations *out = gatherer->out;
  for (Entry *entry = gatherer->entries.items; entry < gatherer->entries.items + gatherer->entries.count;
       entry++)
    entry->rank = fmax(entry->spot.shares[PERIOD_STEADY], share_of_run(out->totals, entry->spot.shares));
  vec_sort(&gatherer->entries, costliest_first);
  for (uint32_t i = 0; i < gatherer->entries.count; i++) {
    const Entry *entry = &gatherer->entries.items[i];
    if (out->isolates && (i == MAX_SPOTS || entry->rank < LEAST_SPOT_SHARE)) break;
    HotSpot spot = entry->spot;
    spot.anchor = add_anchor(gatherer, entry->place);
    spot.maps = (IdVec){0};
    for (uint32_t j = 0; j < entry->spot.maps.count; j++) {
      uint32_t map = add_map(gatherer, entry->spot.maps.items[j]);
      vec_push(gatherer->arena, &spot.maps, map);
    }
    vec_push(gatherer->arena, &out->spots, spot);
  }
}

static int busiest_first(const void *left, const void *right) {
  const FunctionTime *a = left, *b = right;
  return a->ticks != b->ticks ? COMPARE(b->ticks, a->ticks)
                              : place_compare(a->function->place, b->function->place);
}

static void add_functions(Gatherer *gatherer) {
  Measurer *measurer = gatherer->measurer;
  double samples = measurer->totals[PERIOD_STEADY].samples;
  vec_sort(&measurer->functions, busiest_first);
  for (uint32_t i = 0; i < measurer->functions.count && i < MAX_BUSY_FUNCTIONS; i++) {
    const FunctionTime *time = &measurer->functions.items[i];
    if (time->ticks < LEAST_FUNCTION_SHARE * samples) break;
    BusyFunction function = {add_anchor(gatherer, (Place){time->function->place.file, time->function->head}),
                             arena_string(gatherer->arena, time->function->name), time->ticks / samples,
                             time->shape_ticks / samples};
    vec_push(gatherer->arena, &gatherer->out->functions, function);
  }
}

Observations *measurer_finish(Measurer *measurer, const char *directory, Keeping keeping) {
  Arena *arena = measurer->arena;
  Observations *out = ARENA_NEW(arena, Observations);
  *out = (Observations){.v8_version = measurer->v8_version ? measurer->v8_version : "",
                        .isolates = keeping == KEEP_COSTLY ? measurer->isolates : 0,
                        .seconds = measurer->seconds};
  Gatherer gatherer = {measurer, arena, out,
                       .file_ids = ARENA_ARRAY(arena, uint32_t, measurer->analysis->files.count)};
  for (uint32_t i = 0; i < measurer->operations.count; i++)
    (keeping == KEEP_COSTLY ? add_operation : add_if_megamorphic)(&gatherer, i);
  for (Period i = 0; i < PERIOD_COUNT; i++) {
    const Totals *ticks = &measurer->totals[i];
    Totals *totals = &out->totals[i];
    double samples = fmax(ticks->samples, 1);
    totals->samples = ticks->samples;
    totals->outside = ticks->outside / samples;
    totals->own = fmax(ticks->own / samples - totals->expenses[EXPENSE_CHECKS], 0);
    totals->collector = ticks->collector / samples;
    totals->compiler = ticks->compiler / samples;
  }
  add_files(&gatherer, directory);
  add_function_hashes(&gatherer);
  add_spots(&gatherer);
  add_functions(&gatherer);
  return out;
}
