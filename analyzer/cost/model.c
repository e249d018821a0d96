#include "cost/model.h"

#include <math.h>

#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "cost/thresholds.h"

Price site_price(const Site *site) {
  if (site->state == CACHE_MEGAMORPHIC) return PRICE_LOAD_5_MAPS;
  return site->maps.count > 2 ? PRICE_LOAD_4_MAPS : PRICE_LOAD_2_MAPS;
}

static double site_time(const Site *site) {
  bool is_slow = site->state == CACHE_MEGAMORPHIC || site->state == CACHE_POLYMORPHIC;
  return site_heat(site) * (TIME_PER_ACCESS + (is_slow ? price_time(site_price(site)) : 0));
}

Whole whole_estimate(Arena *arena, const Facts *facts) {
  Whole whole = {.of_function = ARENA_ARRAY(arena, double, facts->functions.count)};
  for (uint32_t i = 0; i < facts->functions.count; i++)
    whole.of_function[i] = TIME_PER_CALL * event_heat(&facts->functions.items[i].calls, 0);
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++)
    if (site->function != NONE) whole.of_function[site->function] += site_time(site);
  for (uint32_t i = 0; i < facts->functions.count; i++) whole.total += whole.of_function[i];
  return whole;
}

// The total lacks what slow operations take, so a time can exceed it.
double whole_share(const Whole *whole, double time) { return time > 0 ? time / (whole->total + time) : 0; }

bool share_is_costly(double share) { return share >= COSTLY_SHARE; }

const char *share_text(Arena *arena, double share) {
  if (share < 0.001) return "under 0.1%";
  return arena_format(arena, share < 0.0095 ? "about %.1f%%" : "about %.0f%%", 100 * fmin(share, 1));
}

const char *share_basis_name(ShareBasis basis) {
  static const char *const NAMES[] = {
      [SHARE_GUESSED] = "guessed", [SHARE_OF_CLIENTS] = "clients", [SHARE_MEASURED] = "measured"};
  return NAMES[basis];
}
