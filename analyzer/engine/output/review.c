#include "engine/output/review.h"

#include "engine/cache/remedies.h"
#include "engine/output/sites.h"
#include "project/settings/nearest.h"
#include "rules/comments.h"
#include "rules/rule.h"

static Level level_in(const Run *run, const Module *module, const char *rule, Level level) {
  static const Level levels[] = {[SETTING_OFF] = LEVEL_OFF,
                                 [SETTING_NOTE] = LEVEL_NOTE,
                                 [SETTING_WARNING] = LEVEL_WARNING,
                                 [SETTING_ERROR] = LEVEL_ERROR};
  Setting setting = config_setting(module->config, module->shown, rule);
  if (setting != SETTING_DEFAULT) level = levels[setting];
  for (uint32_t i = 0; i < run->request->level_count; i++) {
    if (strcmp(run->request->levels[i].rule, rule) == 0) level = run->request->levels[i].level;
  }
  return module->is_test && level > LEVEL_NOTE ? LEVEL_NOTE : level;
}

typedef struct {
  const Run *run;
  const Group *group;
} Reviewer;

static Visibility visibility(const void *context, CauseKind kind, Place place) {
  const Reviewer *reviewer = context;
  if (!group_reports_on(reviewer->run, reviewer->group, place)) return HIDDEN_WITH_FILE;
  Module *module = reviewer->run->loaded.items[place.file];
  if (module->client) return HIDDEN_WITH_FILE;
  const char *rule = rule_for_cause(kind);
  if (suppressions_apply(&module->suppressions, rule, place.span.start, false)) return HIDDEN_BY_COMMENT;
  return level_in(reviewer->run, module, rule, LEVEL_NOTE) == LEVEL_OFF ? HIDDEN_BY_SETTING : VISIBLE;
}

static bool is_foreign(const void *context, Place place) {
  const Module *module = ((const Reviewer *)context)->run->loaded.items[place.file];
  return module->is_installed || module->is_test || (!module->is_reported && module->client != CLIENT_NONE);
}

static uint32_t line_of(const void *context, Place place) {
  const Module *module = ((const Reviewer *)context)->run->loaded.items[place.file];
  return line_index_position(&module->lines, place.span.start).line;
}

void check_rules(const Run *run, Group *group, const Facts *facts, const Bill *bill) {
  rules_check(facts, &(CauseFilter){visibility, is_foreign, line_of, &(Reviewer){run, group}, NULL}, bill,
              &group->findings);
}

// Reviews the findings from index `first` on.
static void sift(const Run *run, Group *group, uint32_t first) {
  Findings *findings = &group->findings;
  uint32_t kept = first;
  for (uint32_t i = first; i < findings->count; i++) {
    Finding *finding = &findings->items[i];
    if (!group_reports_on(run, group, finding->place)) continue;
    Module *module = run->loaded.items[finding->place.file];
    if (module->client && !rule_has(finding->rule, RULE_ABOUT_COMMENTS)) continue;
    finding->level = level_in(run, module, finding->rule, finding->level);
    // No evidence changes a level that is configured.
    finding->awaits_samples &= level_in(run, module, finding->rule, LEVEL_OFF) == LEVEL_OFF;
    // A comment that disables every rule would suppress the finding about itself.
    bool must_be_named = rule_has(finding->rule, RULE_ABOUT_COMMENTS);
    bool is_suppressed =
        suppressions_apply(&module->suppressions, finding->rule, finding->place.span.start, must_be_named);
    if (finding->level == LEVEL_OFF) continue;
    group->statistics.suppressed_findings += is_suppressed;
    if (!is_suppressed) findings->items[kept++] = *finding;
  }
  findings->count = kept;
}

static const char *copy(Findings *findings, Text text) {
  return arena_copy(findings->arena, text.bytes, text.length);
}

static bool has_exports(const Module *module) {
  const IrModule *ir = module->ir;
  if (!ir->is_es_module) return strstr(module->text.bytes, "exports") != NULL;
  const IrFunction *body = &ir->functions.items[0];
  for (uint32_t pc = 0; pc < body->code.count; pc++) {
    if (body->code.items[pc].op == OP_EXPORT) return true;
  }
  return false;
}

static void check_suppression(const Run *run, Findings *findings, const Module *module,
                              const Suppression *suppression) {
  Place place = {module->index, suppression->written};
  const char *rule = copy(findings, suppression->rule);
  if (*rule && !rule_find(rule)) {
    const Strings *rules = &run->project.rules;
    report_unknown_rule(findings, place, rule, nearest_name(rule, rules->items, rules->count));
    return;
  }
  // If code was skipped or never ran, the finding may have been missed, so the comment may still be needed.
  if (module->problem || module->ir->problems.count || module->is_test || rule_has(rule, RULE_ABOUT_COMMENTS))
    return;
  // The finding may come from callers, which are not read for a file that is named alone.
  if (module_is_named_alone(module) && has_exports(module)) return;
  if (*rule && level_in(run, module, rule, LEVEL_NOTE) == LEVEL_OFF) return;
  report_unused_suppression(findings, place, rule);
}

static void check_directive(Findings *findings, const Module *module, const Directive *directive) {
  const char *name = copy(findings, span_text(module->text, directive->name));
  if (directive->kind == DIRECTIVE_MISSPELT)
    report_unknown_directive(findings, (Place){module->index, directive->name}, name, directive->meant);
}

static void check_comments(const Run *run, Findings *findings, const Module *module) {
  const Suppressions *suppressions = &module->suppressions;
  for (uint32_t i = 0; i < suppressions->all.count; i++) {
    if (!suppressions->all.items[i].is_used)
      check_suppression(run, findings, module, &suppressions->all.items[i]);
  }
  for (uint32_t i = 0; i < suppressions->others.count; i++)
    check_directive(findings, module, &suppressions->others.items[i]);
  for (uint32_t i = 0; i < module->unattached_hot_marks.count && !module->ir->problems.count; i++) {
    report_unused_hot_mark(findings, (Place){module->index, module->unattached_hot_marks.items[i]});
  }
}

void review_findings(const Run *run, Group *group) {
  sift(run, group, 0);
  for (uint32_t i = 0; i < group->findings.count; i++)
    remedy_apply_suppressions(run, group, &group->findings.items[i].remedy);
  uint32_t first = group->findings.count;
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    if (group_reports_on(run, group, (Place){.file = module->index}))
      check_comments(run, &group->findings, module);
  }
  sift(run, group, first);
}
