#include "engine/doubts.h"

#include <math.h>

#include "base/hash.h"
#include "clients/explore.h"
#include "engine/output/sites.h"
#include "engine/votes.h"
#include "rules/rule.h"
#include "verdict/verdict.h"

// Twice the standard deviation of one sample's share, relative to that share, for a typical finding.
static const double SHARE_ERROR = 0.5;

typedef enum { DOUBT_BORDERLINE, DOUBT_OUTVOTED } Doubt;

typedef struct {
  Run *run;
  Group *group;
  uint32_t most_samples;
  Arena arena;
  Poll *poll;
  uint64_t last_look; // Its fingerprint.
  bool is_settled;    // Before all the samples were taken.

  pthread_mutex_t lock; // For what follows, and `arena`, while samples run.
  Votes votes;
  uint32_t voters;
} Inquiry;

// A family and the primitives at one access share a place and a rule, but only the family has a subject.
// Which subject a finding has may change with the samples, and with what is marked hot.
static uint64_t identity_of(const Finding *finding) {
  return hash_mix(place_hash(finding->place), hash_string(finding->rule) + (*finding->subject != '\0'));
}

// Of the findings that rest on made-up calls.
typedef struct {
  Findings warnings;
  bool has_doubt; // Some are warnings, or near to one.
} Look;

// With bars that are `margin` times as high. Comments and settings have no say, or hiding one finding could
// move the others.
static Look look_at(Arena *arena, const Inquiry *inquiry, const Facts *facts, double margin) {
  Findings findings = {.arena = arena};
  Facts skewed = *facts;
  skewed.skew = 1 / margin;
  if (!run_is_cancelled(inquiry->run)) rules_check(&skewed, NULL, NULL, &findings);
  Look look = {0};
  for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++) {
    if (!finding->is_doubtful || !group_reports_on(inquiry->run, inquiry->group, finding->place)) continue;
    look.has_doubt = true;
    if (finding->level != LEVEL_NOTE) vec_push(arena, &look.warnings, *finding);
  }
  return look;
}

// The factor by which a share must clear its bar, in the mean of so many samples.
static double margin_of(uint32_t samples) { return 1 + SHARE_ERROR / sqrt(fmax(samples, 1)); }

// Equal for two looks with the same warnings, in any order.
static uint64_t fingerprint_of(Look look) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < look.warnings.count; i++) sum += identity_of(&look.warnings.items[i]);
  return sum;
}

static void decide_mean(const Inquiry *inquiry, Facts *mean) {
  verdict_decide(mean, inquiry->poll);
  mean->votes = inquiry->votes;
  vec_unshare(&mean->arena, &mean->votes);
}

// Whether the latest samples have changed no warning, and the rest are unlikely to.
static bool is_settled(void *context, Facts *mean) {
  Inquiry *inquiry = context;
  run_report_samples(inquiry->run, mean->samples, inquiry->most_samples);
  decide_mean(inquiry, mean);
  Arena scratch = {0};
  Look look = look_at(&scratch, inquiry, mean, margin_of(inquiry->most_samples));
  Ballot ballot = ballot_open(&scratch, mean);
  uint64_t earlier = inquiry->last_look;
  inquiry->last_look = fingerprint_of(look);
  inquiry->is_settled =
      inquiry->last_look == earlier && ballot_is_clear(&ballot, &look.warnings, inquiry->most_samples);
  arena_free(&scratch);
  return inquiry->is_settled;
}

static void poll_sample(void *context, Facts *sample) {
  Inquiry *inquiry = context;
  verdict_decide(sample, NULL);
  poll_add(inquiry->poll, sample);
  Arena scratch = {0};
  Findings warnings = look_at(&scratch, inquiry, sample, 1).warnings;
  pthread_mutex_lock(&inquiry->lock);
  for (uint32_t i = 0; i < warnings.count; i++)
    vec_push(&inquiry->arena, &inquiry->votes, (Vote){warnings.items[i].place, inquiry->voters});
  inquiry->voters++;
  pthread_mutex_unlock(&inquiry->lock);
  arena_free(&scratch);
}

// Frees `first`.
static Facts *sample_further(Inquiry *inquiry, Program program, const Archive *archive, Facts *first) {
  run_report_samples(inquiry->run, 0, inquiry->most_samples);
  inquiry->poll = poll_new(&inquiry->arena, first->sites.count);
  facts_free(first);
  program.sampling = &(Sampling){inquiry->most_samples, inquiry, poll_sample, is_settled};
  Facts *facts = explore_program(&program);
  decide_mean(inquiry, facts);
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

// `warned` are the warnings with the bars as they are.
static void list_doubts(Arena *arena, Inquiry *inquiry, const Facts *facts, Findings warned, Doubts *doubts) {
  if (warned.count == 0) return;
  Ballot ballot = ballot_open(&inquiry->arena, facts);
  for (uint32_t i = 0; i < warned.count; i++) {
    bool is_outvoted = ballot_outvotes(&ballot, &warned.items[i]);
    table_set(arena, &doubts->warnings, identity_of(&warned.items[i]),
              is_outvoted ? DOUBT_OUTVOTED : DOUBT_BORDERLINE);
  }
  double margin = margin_of(facts->has_settled ? inquiry->most_samples : facts->samples);
  Findings sure = look_at(&inquiry->arena, inquiry, facts, margin).warnings;
  for (uint32_t i = 0; i < sure.count; i++) {
    uint32_t *doubt = table_slot(arena, &doubts->warnings, identity_of(&sure.items[i]));
    if (*doubt == DOUBT_BORDERLINE) *doubt = NONE;
  }
}

Facts *settle_doubts(Arena *arena, Run *run, Group *group, const Program *program, const Archive *archive,
                     Facts *facts, Doubts *left) {
  if (facts->episodes == 0 || run_is_cancelled(run)) return facts;
  uint32_t most = run_most_samples(run);
  Inquiry inquiry = {.run = run, .group = group, .most_samples = most};
  pthread_mutex_init(&inquiry.lock, NULL);
  Look look = look_at(&inquiry.arena, &inquiry, facts, 1);
  inquiry.last_look = fingerprint_of(look);
  bool wants_samples = look.has_doubt && most >= FEWEST_SAMPLES && facts->has_room_for_samples;
  if (wants_samples) facts = mean_of(&inquiry, program, archive, facts);
  group->lacks_samples = wants_samples && facts->samples == 0;
  group->statistics.further_samples = facts->samples;
  if (facts->samples > 0) look = look_at(&inquiry.arena, &inquiry, facts, 1);
  list_doubts(arena, &inquiry, facts, look.warnings, left);
  pthread_mutex_destroy(&inquiry.lock);
  arena_free(&inquiry.arena);
  return facts;
}

void demote_doubtful_findings(const Doubts *doubts, Group *group) {
  Findings *findings = &group->findings;
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    uint32_t doubt = finding->is_doubtful ? table_get(&doubts->warnings, identity_of(finding)) : NONE;
    finding->awaits_samples = finding->is_doubtful && group->lacks_samples;
    if (doubt == NONE || finding->level != LEVEL_WARNING) continue;
    finding->level = LEVEL_NOTE;
    finding->evidence = arena_format(
        findings->arena, "%s; %s", finding->evidence ? finding->evidence : "from made-up calls",
        doubt == DOUBT_OUTVOTED ? "few samples of made-up calls agree" : "its cost is borderline");
  }
}
