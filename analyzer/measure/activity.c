// Looks up what the ledger holds for a place in the source.
#include "measure/ledger.h"

void activity_add(Activity *sum, Activity part) {
  if (!part.has_run) return;
  sum->is_counted = part.is_counted && (sum->is_counted || !sum->has_run);
  sum->has_run = true;
  sum->executions += part.executions;
  sum->runtime_ticks += part.runtime_ticks;
  if (part.state > sum->state) sum->state = part.state;
  sum->met |= part.met;
}

static Activity activity_of(Measurer *measurer, uint32_t id) {
  const RunOperation *operation = &measurer->operations.items[id];
  bool has_counts = measurer->pages.items[operation->page].counts.count > 0;
  double executions = has_counts ? operation_executions(measurer, id) : 0;
  double ticks = operation->ticks[PERIOD_STARTUP] + operation->ticks[PERIOD_STEADY];
  return (Activity){.has_run = operation->has_cache || executions > 0 || ticks > 0,
                    .is_counted = executions > 0 && !operation->is_uncounted,
                    .executions = executions,
                    .runtime_ticks = operation->runtime_ticks,
                    .state = operation->spot.state,
                    .met = operation->met};
}

static int compare_placements(const void *left, const void *right) {
  const Placement *a = left, *b = right;
  int order = place_compare(a->place, b->place);
  return order ? order : COMPARE(a->operation, b->operation);
}

// Of those that start within the place. EXPENSE_COUNT asks for every kind.
static Activity sum_within(Measurer *measurer, const Placements *placements, Place place, Expense expense) {
  uint32_t low = 0, high = placements->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (place_compare(placements->items[middle].place, (Place){place.file, {place.span.start, 0}}) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  Activity sum = {0};
  for (; low < placements->count; low++) {
    const Placement *placement = &placements->items[low];
    if (placement->place.file != place.file || placement->place.span.start >= place.span.end) break;
    if (expense == EXPENSE_COUNT || measurer->operations.items[placement->operation].expense == expense)
      activity_add(&sum, activity_of(measurer, placement->operation));
  }
  return sum;
}

Activity measurer_access(Measurer *measurer, Place place) {
  if (!measurer->is_sorted) vec_sort(&measurer->accesses_run, compare_placements);
  measurer->is_sorted = true;
  place.span.end = place.span.start + 1;
  return sum_within(measurer, &measurer->accesses_run, place, EXPENSE_COUNT);
}

static void place_page(Measurer *measurer, uint32_t page) {
  const IdVec *ids = &measurer->pages.items[page].operations;
  for (uint32_t i = 0; i < ids->count; i++) {
    Place places[MAX_MAP_CHAIN];
    uint32_t count =
        page_places(measurer, page, measurer->operations.items[ids->items[i]].span.start, places);
    for (uint32_t j = 0; j < count; j++)
      vec_push(measurer->arena, &measurer->all_placed, (Placement){places[j], ids->items[i]});
  }
}

// A script is parsed if its counts or its caches lie in a reported file.
static bool is_reported(Measurer *measurer, uint32_t id) {
  const Page *page = &measurer->pages.items[id];
  for (uint32_t i = 0; i < page->operations.count; i++)
    if (measurer->operations.items[page->operations.items[i]].site) return true;
  for (uint32_t i = 0; i < page->counts.count; i++)
    if (page_place(measurer, id, page->counts.items[i].offset).file != NONE) return true;
  return false;
}

static void place_all(Measurer *measurer) {
  for (uint32_t page = 0; page < measurer->pages.count; page++) {
    if (!is_reported(measurer, page)) continue;
    page_parse(measurer, page);
    place_page(measurer, page);
  }
  vec_sort(&measurer->all_placed, compare_placements);
  measurer->is_placed = true;
}

Activity measurer_operation(Measurer *measurer, Place place, Expense expense) {
  if (!measurer->is_placed) place_all(measurer);
  const LineIndex *lines = &measurer->analysis->files.items[place.file].lines;
  Span first = line_index_line(lines, line_index_position(lines, place.span.start).line);
  Span last = line_index_line(lines, line_index_position(lines, place.span.end).line);
  Activity exact = sum_within(measurer, &measurer->all_placed, place, expense);
  if (exact.has_run) return exact;
  return sum_within(measurer, &measurer->all_placed, (Place){place.file, {first.start, last.end}}, expense);
}
