#include "engine/doubts.h"

#include "clients/explore.h"
#include "engine/output/sites.h"
#include "rules/rule.h"
#include "verdict/verdict.h"

// Comments and settings have no say, or hiding one finding could move the others.
static bool leaves_doubt(const Run *run, const Group *group, const Facts *facts) {
  Arena arena = {0};
  Findings findings = {.arena = &arena};
  rules_check(facts, NULL, NULL, &findings);
  bool is_in_doubt = false;
  for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++)
    is_in_doubt |= finding->needs_evidence && group_reports_on(run, group, finding->place);
  arena_free(&arena);
  return is_in_doubt;
}

Facts *settle_doubts(const Run *run, Group *group, Program program, Facts *facts) {
  program.samples = facts->affordable_samples;
  if (program.samples == 1 || run_is_cancelled(run) || !leaves_doubt(run, group, facts)) return facts;
  group->lacks_samples = run->request->skips_samples;
  if (group->lacks_samples) return facts;
  group->statistics.resampled_groups = 1;
  facts_free(facts);
  facts = explore_program(&program);
  verdict_decide(facts);
  return facts;
}
