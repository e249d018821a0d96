#include "cost/hot_marks.h"
#include "cost/heat.h"
#include "cost/thresholds.h"
#include "facts/operations.h"

enum { MARKED_HOT = 1 << 30 }; // Among a step's flags, above those that the interpreter sets.

static bool is_within(Place place, const Place *places, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (places[i].file == place.file && places[i].span.start <= place.span.start &&
        place.span.end <= places[i].span.end)
      return true;
  return false;
}

void mark_hot_code(Facts *facts, const Place *places, uint32_t count) {
  if (count == 0) return;
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    Site *site = &facts->sites.items[i];
    if (is_within(site->place, places, count)) site->heat = MARKED_HEAT;
  }
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    Step *step = &facts->steps.items[i];
    if (is_within(step->place, places, count)) step->flags |= MARKED_HOT;
  }
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    Operation *operation = &facts->operations.items[i];
    if (is_within(operation->place, places, count)) operation->flags |= MARKED_HOT;
  }
  for (uint32_t i = 0; i < facts->prototype_events.count; i++) {
    PrototypeEvent *event = &facts->prototype_events.items[i];
    if (is_within(event->place, places, count)) event->flags |= MARKED_HOT;
  }
}

bool heat_is_marked(double heat) { return heat > UINT32_MAX; }

bool site_is_marked_hot(const Site *site) { return site->heat >= MARKED_HEAT; }

bool tally_is_repeated(const Tally *tally) {
  return tally->explored > 0 && tally->repeated * MAX_RUNS_PER_REPEAT >= tally->explored;
}

// The factor that caps the heat of code which the package itself seldom repeats; 1 for other code.
static double repetition(const Tally *tally) {
  double heat = tally_heat(tally), counted = tally_counted_heat(tally);
  if (tally_is_repeated(tally) || heat <= counted + MAX_UNREPEATED_HEAT) return 1;
  return (counted + MAX_UNREPEATED_HEAT) / heat;
}

double site_heat(const Site *site) {
  return site_is_marked_hot(site) ? site->heat : site->heat * repetition(&site->tally);
}

double event_heat(const Tally *tally, uint32_t flags) {
  return flags & MARKED_HOT ? MARKED_HEAT : tally_heat(tally) * repetition(tally);
}
