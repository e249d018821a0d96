// Decides what deserves a warning.
#include <math.h>

#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "rules/shared/family.h"

void check_each(Check *check, CauseKind kind, CauseReporter *report) {
  for (uint32_t i = 0; i < check->causes->items.count; i++) {
    const Cause *cause = &check->causes->items.items[i];
    if (cause->kind == kind && !cause->is_merged) report(check, cause);
  }
}

bool cause_is_costly(const Check *check, const Cause *cause) {
  Impact impact = cause_impact(check->facts, cause);
  if (impact.is_exact || impact.hot_count >= MIN_EXPLORED_ACCESSES) return true;
  return impact.has_strong_evidence &&
         (impact.hot_count * MIN_HOT_ONE_IN >= impact.count ||
          cost_appraise(&check->causes->whole, cause->cost).share >= OPERATION_SHARE);
}

bool cause_runs_often(const Cause *cause) {
  bool is_paid = cause->is_paid_by_workload && cause->own_run_heat >= ENOUGH_STARTUP_HITS;
  return cause->own_evidence >= ENOUGH_EVIDENCE && (heat_is_hot(cause->own_heat) || is_paid);
}

bool cause_dominates_calls(const Cause *cause) {
  return cause->own_evidence >= ENOUGH_EVIDENCE && cause->own_cost.call_share >= DOMINANT_SHARE_OF_CALLS;
}

static bool reaches(const Cause *cause, uint32_t site) {
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    if (cause->accesses.items[i].site == site) return true;
  return false;
}

bool cause_is_one_of_many(const Check *check, const Cause *cause) {
  StepKind kind = check->facts->steps.items[cause->step].kind;
  uint32_t id = cause->accesses.items[0].site, cured = 1;
  const Site *site = &check->facts->sites.items[id];
  if ((kind != STEP_LITERAL && kind != STEP_LITERAL_KEY) || site->rank >= RANK_WORKLOAD) return false;
  for (uint32_t i = 0; i < cause->merged.count; i++)
    cured += reaches(&check->causes->items.items[cause->merged.items[i]], id);
  return site->maps.count > cache_limit(check->facts->target) + cured;
}

bool is_made_in_bulk(const Step *step) {
  return step->tally.repeated * IN_BULK_ONE_IN >= step->tally.explored;
}

// Whether episodes add the field to objects that start-up made. A real run does that once; episodes seem to
// repeat it only because each is undone.
static bool changes_lasting_objects(const Check *check, const Cause *cause) {
  return cause_adds_field(cause->kind) &&
         history_kind(&check->causes->histories, cause->step)->made.explored == 0 &&
         check->facts->steps.items[cause->step].tally.startup == 0;
}

// Of the cost of its accesses, from 0 to 1. By their states, one access near the threshold would decide.
static double megamorphic_part(const Facts *facts, const Cause *cause, Impact impact) {
  double all = 0, part = 0;
  for (const SlowAccess *access = cause->accesses.items; access < cause->accesses.items + impact.count;
       access++) {
    all += access->cost.time;
    part += access->cost.time *
            fmin(1, pow(facts->sites.items[access->site].megamorphic / LIKELY_MEGAMORPHIC, 2));
  }
  return all > 0 ? part / all : 0;
}

// For a cause that only exploration shows to be hot.
static bool is_worth_warning(const Check *check, const Cause *cause, Impact impact) {
  if (impact.hot_count == 0) return false;
  bool is_lone = history_kind(&check->causes->histories, cause->step)->objects == 1;
  if (changes_lasting_objects(check, cause) && (is_lone || !impact.has_strong_evidence)) return false;
  if (impact.has_strong_evidence) return true;
  double share = cost_appraise(&check->causes->whole, cause->cost).share;
  double many = megamorphic_part(check->facts, cause, impact);
  bool is_much = share * (many / MANY_SHAPES_SHARE + (1 - many) / FEW_SHAPES_SHARE) >= 1 ||
                 cause->cost.call_share >= FIELD_SHARE_OF_CALLS;
  return is_much && cause->confidence >= MIN_CONFIDENCE;
}

Level split_level(const Check *check, const Cause *cause) {
  Impact impact = cause_impact(check->facts, cause);
  if (!cause->is_indirect && (impact.is_exact || is_worth_warning(check, cause, impact)))
    return LEVEL_WARNING;
  if (impact.count > 0) return LEVEL_NOTE;
  // What the program's own run showed is exact, however seldom it happened.
  return check->facts->sites.items[cause->accesses.items[0].site].tally.explored == 0 ? LEVEL_NOTE
                                                                                      : LEVEL_OFF;
}

Effort cause_effort(const Check *check, const Cause *cause) {
  if (cause_adds_field(cause->kind)) return EFFORT_FIELD;
  return cause_is_family(cause->kind) ? family_effort(check, cause) : EFFORT_LOCAL;
}

bool cost_repays(const Check *check, Cost cost, Effort effort, bool is_routine) {
  const Whole *whole = &check->causes->whole;
  Appraisal appraisal = cost_appraise(whole, cost);
  if (cost.is_marked) return true;
  if (appraisal.basis != SHARE_GUESSED)
    return clients_pay_for(whole, cost) && (whole->has_workload || appraisal.share >= SHARE_OF_TESTS[effort]);
  if (whole->has_clients) return appraisal.share >= SHARE_BESIDE_CLIENTS[effort];
  // A program's own counts are exact, and shapes that meet with no guess do so in a library of any size.
  if (cost_is_real(cost) || (is_routine && effort != EFFORT_DESIGN)) return true;
  return appraisal.share >= SHARE_OF_CALLS[effort] ||
         (effort == EFFORT_FIELD && cost.call_share >= FIELD_SHARE_OF_CALLS);
}
