// unused-suppression: a comment for shapelint has no effect, because it is stale, misplaced or misspelt.
#include "rules/comments.h"
#include "rules/registry.h"

static Finding *add(Findings *out, Place place, const char *subject) {
  vec_push(out->arena, out,
           (Finding){.rule = rule_unused_suppression.id,
                     .level = rule_unused_suppression.level,
                     .place = place,
                     .function = "",
                     .subject = subject,
                     .confidence = 1});
  return vec_last(out);
}

void report_unused_suppression(Findings *out, Place place, const char *rule) {
  Finding *finding = add(out, place, rule);
  finding->message =
      *rule ? arena_format(out->arena, "this comment suppresses `%s`, which is not reported here", rule)
            : "this comment suppresses nothing";
  finding->label = "unused suppression";
  finding->help = "remove it, or move it to the line where the finding is reported";
}

void report_unknown_rule(Findings *out, Place place, const char *name, const char *nearest) {
  Finding *finding = add(out, place, name);
  finding->message = arena_format(out->arena, "this comment names `%s`, which is not a rule", name);
  finding->help = arena_format(out->arena, "did you mean `%s`? A reason goes after `--`", nearest);
}

void report_unknown_directive(Findings *out, Place place, const char *name, const char *nearest) {
  Finding *finding = add(out, place, name);
  finding->message = arena_format(out->arena, "`%s` is not a comment that shapelint knows", name);
  finding->help = arena_format(out->arena, "did you mean `%s`?", nearest);
}

void report_unused_hot_mark(Findings *out, Place place) {
  Finding *finding = add(out, place, "shapelint-hot");
  finding->message = "this `shapelint-hot` comment marks nothing";
  finding->help = "put it on the line above a function, a class or a loop";
}

DEFINE_RULE(unused_suppression,
  .id = "unused-suppression",
  .level = LEVEL_WARNING,
  .summary = "A `shapelint-disable` comment suppresses nothing",
  .causes = 0,
  .check = NULL,
  .label_access = NULL,
  .prices = NO_PRICES,
  .claim = CLAIM_NOTHING,
  .cure = NULL,
  .traits = RULE_ABOUT_COMMENTS);
