// expectation: an access under a `shapelint-expect` comment sees more maps than the comment allows.
#include "rules/expectation.h"

#include "rules/check.h"

enum { MAX_RELATED_ACCESSES = 8 };

static const char UNDECIDED[] = "undecided";

typedef Vec(const Site *) Sites;

typedef struct {
  Sites broken, undecided;
  uint32_t count, reached;
} Survey;

static int worst_first(const void *left, const void *right) {
  const Site *a = *(const Site *const *)left, *b = *(const Site *const *)right;
  if (a->maps.count != b->maps.count) return COMPARE(b->maps.count, a->maps.count);
  int order = place_compare(a->place, b->place);
  return order ? order : COMPARE(a, b);
}

static bool sees_unknown_values(const Site *site) { return site->unknown.startup || site->unknown.explored; }

static Survey survey_of(Check *check, Place scope, CacheState limit) {
  Survey survey = {0};
  const Facts *facts = check->facts;
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    if (site->place.file != scope.file || site->place.span.start < scope.span.start ||
        site->place.span.end > scope.span.end || site->kind == SITE_ITERATED)
      continue;
    survey.count++;
    survey.reached += site->state != CACHE_UNKNOWN || site->doubt != DOUBT_NOT_REACHED;
    if (site->state > limit) {
      vec_push(check->scratch, &survey.broken, site);
    } else if (sees_unknown_values(site) && !site->on_error_path) {
      vec_push(check->scratch, &survey.undecided, site);
    }
  }
  vec_sort(&survey.broken, worst_first);
  vec_sort(&survey.undecided, worst_first);
  return survey;
}

// The first access, with "and 3 other accesses".
static const char *sites_phrase(Check *check, const Sites *sites) {
  const char *first = access_phrase(check, (uint32_t)(sites->items[0] - check->facts->sites.items));
  uint32_t others = sites->count - 1;
  return others ? check_text(check, "%s and %u other access%s", first, others, others == 1 ? "" : "es")
                : first;
}

static void report_broken(Check *check, const Pin *pin, const Sites *sites, const char *claim) {
  const Site *worst = sites->items[0];
  Finding *finding = finding_at(check, worst->place, worst->function, LEVEL_ERROR);
  finding->subject = claim;
  finding->message = check_text(check, "this code is pinned as %s, but %u shapes reach %s", claim,
                                worst->maps.count, sites_phrase(check, sites));
  finding->label = cache_state_name(worst->state);
  finding->help = "run `shapelint explain FILE:LINE` on this access to see where its shapes part";
  finding->weight = worst->heat;
  finding->confidence = worst->confidence;
  finding->access_count = sites->count;
  for (uint32_t i = 0; i < sites->count && i < MAX_RELATED_ACCESSES; i++) {
    finding_relate(check, finding, RELATED_ACCESS, sites->items[i]->place,
                   check_text(check, "%u shapes reach this access", sites->items[i]->maps.count));
  }
  finding_relate(check, finding, RELATED_CAUSE, pin->comment, "pinned here");
}

static Finding *report_pin(Check *check, const Pin *pin, Level level, const char *message, const char *help) {
  Finding *finding = finding_at(check, pin->comment, NONE, level);
  finding->subject = "shapelint-expect";
  finding->message = message;
  finding->help = help;
  return finding;
}

static void report_undecided(Check *check, const Pin *pin, const Survey *survey) {
  const char *reason = survey->reached ? check_text(check, "values that the analysis cannot see reach %s",
                                                    sites_phrase(check, &survey->undecided))
                                       : "the analysis found no path to the code";
  Finding *finding =
      report_pin(check, pin, LEVEL_NOTE, check_text(check, "this pin cannot be decided: %s", reason),
                 "analyse the code together with the callers that make its objects");
  finding->label = UNDECIDED;
  for (uint32_t i = 0; i < survey->undecided.count && i < MAX_RELATED_ACCESSES; i++)
    finding_relate(check, finding, RELATED_ACCESS, survey->undecided.items[i]->place,
                   "its shapes are not all known");
}

static void judge_pin(Check *check, const Pin *pin, CacheState limit) {
  Survey survey = survey_of(check, pin->scope, limit);
  if (survey.count == 0) {
    report_pin(check, pin, LEVEL_WARNING, "this `shapelint-expect` comment pins no property access",
               "put it on the line above a function or a statement that has one");
  } else if (survey.broken.count) {
    report_broken(check, pin, &survey.broken, cache_state_name(limit));
  } else if (survey.undecided.count || !survey.reached) {
    report_undecided(check, pin, &survey);
  }
}

void check_pin(const Facts *facts, const Pin *pin, Findings *out) {
  Arena scratch = {0};
  Check check = {.facts = facts, .rule = rule_find("expectation"), .out = out, .scratch = &scratch};
  if (text_is(pin->claim, cache_state_name(CACHE_MONOMORPHIC))) {
    judge_pin(&check, pin, CACHE_MONOMORPHIC);
  } else if (text_is(pin->claim, cache_state_name(CACHE_POLYMORPHIC))) {
    judge_pin(&check, pin, CACHE_POLYMORPHIC);
  } else {
    report_pin(&check, pin, LEVEL_WARNING,
               pin->claim.length
                   ? check_text(&check, "`shapelint-expect` does not know `%.*s`, so this pins nothing",
                                (int)pin->claim.length, pin->claim.bytes)
                   : "this `shapelint-expect` comment does not say what it expects",
               "write `shapelint-expect monomorphic`, or `polymorphic` to allow up to 4 shapes");
  }
  arena_free(&scratch);
}

bool finding_is_undecided_pin(const Finding *finding) {
  return finding->label && strcmp(finding->label, UNDECIDED) == 0;
}
