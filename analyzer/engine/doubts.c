#include "engine/doubts.h"

#include "base/hash.h"
#include "clients/explore.h"
#include "engine/output/sites.h"
#include "rules/rule.h"
#include "verdict/verdict.h"

// The findings that rest on made-up calls, and are warnings or near to one.
typedef struct {
  uint32_t count;
  uint64_t warnings; // A hash of the rules and places of those that are.
} Doubts;

typedef struct {
  const Run *run;
  const Group *group;
  Doubts last;
} Inquiry;

// Comments and settings have no say, or hiding one finding could move the others.
static Doubts find_doubts(const Run *run, const Group *group, const Facts *facts) {
  Arena arena = {0};
  Findings findings = {.arena = &arena};
  rules_check(facts, NULL, NULL, &findings);
  Doubts doubts = {0};
  for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++) {
    if (!finding->needs_evidence || !group_reports_on(run, group, finding->place)) continue;
    doubts.count++;
    if (finding->level != LEVEL_NOTE)
      doubts.warnings += hash_mix(place_hash(finding->place), hash_string(finding->rule));
  }
  arena_free(&arena);
  return doubts;
}

// Whether the latest samples have changed no warning.
static bool is_settled(void *context, Facts *mean) {
  Inquiry *inquiry = context;
  Doubts before = inquiry->last;
  verdict_decide(mean);
  inquiry->last = find_doubts(inquiry->run, inquiry->group, mean);
  return inquiry->last.warnings == before.warnings;
}

Facts *settle_doubts(const Run *run, Group *group, Program program, Facts *facts) {
  if (facts->affordable_samples == 1 || run_is_cancelled(run)) return facts;
  Inquiry inquiry = {run, group, find_doubts(run, group, facts)};
  if (inquiry.last.count == 0) return facts;
  group->lacks_samples = run->request->skips_samples;
  if (group->lacks_samples) return facts;
  program.sampling = &(Sampling){facts->affordable_samples, &inquiry, is_settled};
  facts_free(facts);
  facts = explore_program(&program);
  verdict_decide(facts);
  group->statistics.further_samples = facts->samples;
  return facts;
}
