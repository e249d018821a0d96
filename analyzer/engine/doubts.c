#include "engine/doubts.h"

#include <math.h>

#include "base/hash.h"
#include "clients/explore.h"
#include "engine/output/sites.h"
#include "rules/rule.h"
#include "verdict/verdict.h"

// Twice the standard deviation of one sample's share, relative to that share, for a typical finding.
static const double SHARE_ERROR = 0.5;

// The findings that rest on made-up calls, and are warnings or near to one.
typedef struct {
  uint32_t count;
  Vec(uint64_t) warnings; // The identities of those that are, in order.
} Look;

typedef struct {
  Run *run;
  const Group *group;
  uint32_t most_samples;
  Arena arena;
  Look last;
} Inquiry;

static uint64_t identity_of(const Finding *finding) {
  return hash_mix(place_hash(finding->place), hash_string(finding->rule));
}

static int compare_identities(const void *left, const void *right) {
  return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// With shares that are `skew` times what the samples give. Comments and settings have no say, or hiding one
// finding could move the others.
static Look look_at(Inquiry *inquiry, const Facts *facts, double skew) {
  Arena scratch = {0};
  Findings findings = {.arena = &scratch};
  Facts skewed = *facts;
  skewed.skew = skew;
  if (!run_is_cancelled(inquiry->run)) rules_check(&skewed, NULL, NULL, &findings);
  Look look = {0};
  for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++) {
    if (!finding->needs_evidence || !group_reports_on(inquiry->run, inquiry->group, finding->place)) continue;
    look.count++;
    if (finding->level != LEVEL_NOTE) vec_push(&inquiry->arena, &look.warnings, identity_of(finding));
  }
  vec_sort(&look.warnings, compare_identities);
  arena_free(&scratch);
  return look;
}

static bool warns_of(Look look, uint64_t identity) {
  return look.warnings.count > 0 &&
         bsearch(&identity, look.warnings.items, look.warnings.count, sizeof identity, compare_identities);
}

static bool agree(Look left, Look right) {
  for (uint32_t i = 0; i < left.warnings.count; i++)
    if (!warns_of(right, left.warnings.items[i])) return false;
  return left.warnings.count == right.warnings.count;
}

// The factor by which the mean's shares may well be off.
static double margin_of(const Facts *facts) { return 1 + SHARE_ERROR / sqrt(fmax(facts->samples, 1)); }

// Whether the latest samples have changed no warning, and have left no share near its bar.
static bool is_settled(void *context, Facts *mean) {
  Inquiry *inquiry = context;
  run_report_samples(inquiry->run, mean->samples, inquiry->most_samples);
  Look before = inquiry->last;
  verdict_decide(mean);
  inquiry->last = look_at(inquiry, mean, 1);
  return agree(inquiry->last, before) && agree(inquiry->last, look_at(inquiry, mean, margin_of(mean))) &&
         agree(inquiry->last, look_at(inquiry, mean, 1 / margin_of(mean)));
}

static Facts *sample_further(Inquiry *inquiry, Program program) {
  run_report_samples(inquiry->run, 0, inquiry->most_samples);
  program.sampling = &(Sampling){inquiry->most_samples, inquiry, is_settled};
  Facts *facts = explore_program(&program);
  verdict_decide(facts);
  inquiry->last = look_at(inquiry, facts, 1);
  return facts;
}

static void list_doubts(Arena *arena, Inquiry *inquiry, const Facts *facts, Doubts *doubts) {
  if (inquiry->last.warnings.count == 0) return;
  Look sure = look_at(inquiry, facts, 1 / margin_of(facts));
  for (uint32_t i = 0; i < inquiry->last.warnings.count; i++) {
    uint64_t identity = inquiry->last.warnings.items[i];
    if (!warns_of(sure, identity)) table_set(arena, &doubts->warnings, identity, 0);
  }
}

Facts *settle_doubts(Arena *arena, Run *run, Group *group, const Program *program, Facts *facts,
                     Doubts *left) {
  if (facts->episodes == 0 || run_is_cancelled(run)) return facts;
  uint32_t most = run->request->most_samples ? run->request->most_samples : MOST_SAMPLES;
  Inquiry inquiry = {.run = run, .group = group, .most_samples = most};
  inquiry.last = look_at(&inquiry, facts, 1);
  bool wants_samples = inquiry.last.count > 0 && most >= FEWEST_SAMPLES && facts->has_room_for_samples;
  group->lacks_samples = wants_samples && run->request->skips_samples;
  if (wants_samples && !group->lacks_samples) {
    facts_free(facts);
    facts = sample_further(&inquiry, *program);
    group->statistics.further_samples = facts->samples;
  }
  list_doubts(arena, &inquiry, facts, left);
  arena_free(&inquiry.arena);
  return facts;
}

void demote_doubtful_findings(const Doubts *doubts, Group *group) {
  Findings *findings = &group->findings;
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    bool is_doubtful = finding->needs_evidence && table_get(&doubts->warnings, identity_of(finding)) != NONE;
    finding->needs_evidence &= group->lacks_samples;
    if (!is_doubtful || finding->level != LEVEL_WARNING) continue;
    finding->level = LEVEL_NOTE;
    finding->evidence = arena_format(findings->arena, "%s; its cost is borderline",
                                     finding->evidence ? finding->evidence : "from made-up calls");
  }
}
