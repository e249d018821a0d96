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
  Group *group;
  uint32_t most_samples;
  Arena arena;
  Poll *poll;
  Look last;
  bool is_settled; // By the last look, before all the samples were taken.
} Inquiry;

static uint64_t identity_of(const Finding *finding) {
  return hash_mix(place_hash(finding->place), hash_string(finding->rule));
}

static int compare_identities(const void *left, const void *right) {
  return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// With bars that are `margin` times as high, and shares and odds that are `skew` times what the samples give.
// Comments and settings have no say, or hiding one finding could move the others.
static Look look_at(Inquiry *inquiry, const Facts *facts, double margin, double skew) {
  Arena scratch = {0};
  Findings findings = {.arena = &scratch};
  Facts skewed = *facts;
  skewed.skew = skew / margin;
  skewed.odds_skew = skew;
  if (!run_is_cancelled(inquiry->run)) rules_check(&skewed, NULL, NULL, &findings);
  Look look = {0};
  for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++) {
    if (!finding->is_doubtful || !group_reports_on(inquiry->run, inquiry->group, finding->place)) continue;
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

// The factor by which a share must clear its bar, in the mean of so many samples.
static double margin_of(uint32_t samples) { return 1 + SHARE_ERROR / sqrt(fmax(samples, 1)); }

// The factor by which the samples that are yet to come may well move a share.
static double leeway_of(uint32_t taken, uint32_t most) {
  return 1 + SHARE_ERROR * sqrt(1.0 / taken - 1.0 / most);
}

// Whether the latest samples have changed no warning, and the rest are unlikely to.
static bool is_settled(void *context, Facts *mean) {
  Inquiry *inquiry = context;
  run_report_samples(inquiry->run, mean->samples, inquiry->most_samples);
  verdict_decide(mean, inquiry->poll);
  double margin = margin_of(inquiry->most_samples), leeway = leeway_of(mean->samples, inquiry->most_samples);
  Look before = inquiry->last, now = look_at(inquiry, mean, margin, 1);
  inquiry->last = now;
  inquiry->is_settled = agree(now, before) && agree(now, look_at(inquiry, mean, margin, leeway)) &&
                        agree(now, look_at(inquiry, mean, margin, 1 / leeway));
  return inquiry->is_settled;
}

static void poll_sample(void *context, Facts *sample) {
  verdict_decide(sample, NULL);
  poll_add(((Inquiry *)context)->poll, sample);
}

// Frees `first`.
static Facts *sample_further(Inquiry *inquiry, Program program, const Archive *archive, Facts *first) {
  run_report_samples(inquiry->run, 0, inquiry->most_samples);
  inquiry->poll = poll_new(&inquiry->arena, first->sites.count);
  facts_free(first);
  program.sampling = &(Sampling){inquiry->most_samples, inquiry, poll_sample, is_settled};
  Facts *facts = explore_program(&program);
  verdict_decide(facts, inquiry->poll);
  facts->has_settled = inquiry->is_settled;
  inquiry->group->has_run = true;
  archive_keep(archive, STAGE_MEAN, facts);
  return facts;
}

// Frees `first`, unless it returns it: the request may forbid the samples.
static Facts *mean_of(Inquiry *inquiry, const Program *program, const Archive *archive, Facts *first) {
  FurtherSamples allowed = inquiry->run->request->further_samples;
  Facts *mean = allowed == SAMPLES_NEVER ? NULL : archive_find(archive, STAGE_MEAN);
  if (!mean) return allowed == SAMPLES_AS_NEEDED ? sample_further(inquiry, *program, archive, first) : first;
  facts_free(first);
  return mean;
}

// `warned` is the look with the shares as they are.
static void list_doubts(Arena *arena, Inquiry *inquiry, const Facts *facts, Look warned, Doubts *doubts) {
  if (warned.warnings.count == 0) return;
  Look sure =
      look_at(inquiry, facts, margin_of(facts->has_settled ? inquiry->most_samples : facts->samples), 1);
  for (uint32_t i = 0; i < warned.warnings.count; i++) {
    uint64_t identity = warned.warnings.items[i];
    if (!warns_of(sure, identity)) table_set(arena, &doubts->warnings, identity, 0);
  }
}

Facts *settle_doubts(Arena *arena, Run *run, Group *group, const Program *program, const Archive *archive,
                     Facts *facts, Doubts *left) {
  if (facts->episodes == 0 || run_is_cancelled(run)) return facts;
  uint32_t most = run_most_samples(run);
  Inquiry inquiry = {.run = run, .group = group, .most_samples = most};
  Look look = inquiry.last = look_at(&inquiry, facts, 1, 1);
  bool wants_samples = look.count > 0 && most >= FEWEST_SAMPLES && facts->has_room_for_samples;
  if (wants_samples) facts = mean_of(&inquiry, program, archive, facts);
  group->lacks_samples = wants_samples && facts->samples == 0;
  group->statistics.further_samples = facts->samples;
  if (facts->samples > 0) look = look_at(&inquiry, facts, 1, 1);
  list_doubts(arena, &inquiry, facts, look, left);
  arena_free(&inquiry.arena);
  return facts;
}

void demote_doubtful_findings(const Doubts *doubts, Group *group) {
  Findings *findings = &group->findings;
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    bool is_borderline = finding->is_doubtful && table_get(&doubts->warnings, identity_of(finding)) != NONE;
    finding->awaits_samples = finding->is_doubtful && group->lacks_samples;
    if (!is_borderline || finding->level != LEVEL_WARNING) continue;
    finding->level = LEVEL_NOTE;
    finding->evidence = arena_format(findings->arena, "%s; its cost is borderline",
                                     finding->evidence ? finding->evidence : "from made-up calls");
  }
}
