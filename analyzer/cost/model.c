#include "cost/model.h"

#include <math.h>

#include "cost/breadth.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "cost/operations.h"
#include "cost/thresholds.h"

static Price megamorphic_price(const Site *site) {
  return site->is_store ? PRICE_STORE_5_MAPS : PRICE_LOAD_5_MAPS;
}

static Price polymorphic_price(const Site *site) {
  return site->maps.count > 2 ? PRICE_LOAD_4_MAPS : PRICE_LOAD_2_MAPS;
}

Price site_price(const Site *site) {
  return site->state == CACHE_MEGAMORPHIC ? megamorphic_price(site) : polymorphic_price(site);
}

static void add_time(Cost *cost, const Facts *facts, const Tally *tally, uint32_t function, double heat,
                     double time_of_one) {
  double all = event_heat(tally, 0);
  double part = all > 0 ? fmin(heat / all, 1) : 0;
  double real = part * counted_heat_by_breadth(facts, tally);
  double guessed = fmax(heat - part * tally_counted_heat(tally), 0);
  double narrow = heat_is_marked(heat) ? 0 : guessed * (1 - breadth_of_episodes(facts, tally));
  cost->time += (real + guessed - narrow) * time_of_one;
  cost->narrow_time += narrow * time_of_one;
  cost->real_time += real * time_of_one;
  cost->is_marked |= heat_is_marked(heat);
  if (function == NONE || tally->explored == 0) return;
  double calls = TIME_PER_ACCESS * (double)(facts->functions.items[function].episode_accesses + 1);
  cost->call_share += facts->skew * part * tally->explored * time_of_one / calls;
}

void cost_add(Cost *cost, const Facts *facts, const Tally *tally, uint32_t function, double heat,
              Price price) {
  add_time(cost, facts, tally, function, heat, price_time(price));
}

// By the predicted state, an access near the threshold would cost five times more in one run than in the
// next.
void cost_add_split(Cost *cost, const Facts *facts, const Site *site, double heat) {
  double megamorphic = site->unstable > 0 ? fmin(site->megamorphic / site->unstable, 1) : 0;
  add_time(cost, facts, &site->tally, site->function, heat,
           megamorphic * price_time(megamorphic_price(site)) +
               (1 - megamorphic) * price_time(polymorphic_price(site)));
}

void cost_merge(Cost *cost, Cost part, double factor) {
  cost->time += factor * part.time;
  cost->real_time += factor * part.real_time;
  cost->narrow_time += factor * part.narrow_time;
  cost->call_share += factor * part.call_share;
  cost->is_marked |= part.is_marked;
}

bool cost_is_real(Cost cost) { return 2 * cost.real_time > cost.time + cost.narrow_time; }

Whole whole_estimate(const Facts *facts) {
  Whole whole = {.skew = facts->skew};
  for (uint32_t i = 0; i < facts->trials.count; i++) {
    whole.has_clients |= facts->trials.items[i].is_counted;
    whole.has_workload |= facts->trials.items[i].is_workload;
    whole.is_complete |= facts->trials.items[i].is_workload && facts->trials.items[i].is_finished;
  }
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    const Tally *calls = &facts->functions.items[i].calls;
    add_time(&whole.cost, facts, calls, NONE, event_heat(calls, 0), TIME_PER_CALL);
  }
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    bool is_slow = site->state == CACHE_MEGAMORPHIC || site->state == CACHE_POLYMORPHIC;
    add_time(&whole.cost, facts, &site->tally, NONE, site_heat(site),
             TIME_PER_ACCESS + (is_slow ? price_time(site_price(site)) : 0));
  }
  for (uint32_t i = 0; i < facts->operations.count; i++)
    cost_merge(&whole.cost, operation_cost(facts, &facts->operations.items[i]).total, 1);
  return whole;
}

// The whole lacks what deletes and changes of prototype take, so a time can exceed it.
static double share_of(double time, double whole) { return time > 0 ? time / (whole + time) : 0; }

bool clients_pay_for(const Whole *whole, Cost cost) {
  double share = share_of(cost.real_time, whole->cost.real_time);
  return whole->has_clients && cost.real_time >= LEAST_COSTLY_TIME &&
         share >= (whole->has_workload ? COSTLY_SHARE_OF_WORKLOAD : COSTLY_SHARE_OF_TESTS);
}

bool workload_pays_for(const Whole *whole, Cost cost) {
  return whole->has_workload && clients_pay_for(whole, cost);
}

Appraisal cost_appraise(const Whole *whole, Cost cost) {
  bool clients_pay = clients_pay_for(whole, cost);
  bool calls_pay = cost.call_share >= COSTLY_SHARE_OF_CALLS;
  bool is_real = cost_is_real(cost);
  bool clients_decide = whole->is_complete ? cost.real_time > 0 : whole->has_clients && is_real && !calls_pay;
  if (clients_pay || clients_decide)
    return (Appraisal){share_of(cost.real_time, whole->cost.real_time), SHARE_OF_CLIENTS};
  return (Appraisal){whole->skew * share_of(cost.time, whole->cost.time), SHARE_GUESSED};
}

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
