#include "report/compare/runs.h"

#include <math.h>

#include "cost/model.h"
#include "report/formats/json.h"
#include "report/run.h"

typedef enum { FATE_CURED, FATE_NEW, FATE_KEPT, FATE_COUNT } Fate;

static const char *const FATES[] = {[FATE_CURED] = "cured", [FATE_NEW] = "new", [FATE_KEPT] = "remaining"};

typedef struct {
  const ObservedFinding *before, *after; // One may be NULL.
} Pair;

typedef Vec(Pair) Pairs;

static bool is_equal(const char *left, const char *right) { return strcmp(left, right) == 0; }

// A finding stands at its costliest place, which noise may change. So the fit is loosened step by step.
static bool fits(const ObservedFinding *a, const ObservedFinding *b, int looseness) {
  if (!is_equal(a->file, b->file)) return false;
  bool same_rule = is_equal(a->rule, b->rule), same_function = is_equal(a->function, b->function);
  bool same_subject = is_equal(a->subject, b->subject);
  if (looseness == 0) return same_rule && same_function && same_subject;
  if (looseness == 1) return same_rule && (same_function || (same_subject && *a->subject));
  return same_function && *a->function;
}

static Pairs pair_up(Arena *arena, const Observations *before, const Observations *after) {
  Pairs pairs = {0};
  bool *is_paired = ARENA_ARRAY(arena, bool, after->findings.count);
  for (uint32_t i = 0; i < before->findings.count; i++)
    vec_push(arena, &pairs, (Pair){&before->findings.items[i], NULL});
  for (int looseness = 0; looseness < 3; looseness++) {
    for (Pair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
      for (uint32_t i = 0; i < after->findings.count && !pair->after; i++) {
        if (is_paired[i] || !fits(pair->before, &after->findings.items[i], looseness)) continue;
        is_paired[i] = true;
        pair->after = &after->findings.items[i];
      }
    }
  }
  for (uint32_t i = 0; i < after->findings.count; i++) {
    if (!is_paired[i]) vec_push(arena, &pairs, (Pair){NULL, &after->findings.items[i]});
  }
  return pairs;
}

static double share_of(const ObservedFinding *finding) { return finding ? finding->share : 0; }

// A share must change threefold to count as cured or new, or one near the limit of a warning would flip by
// noise.
static const double CLEAR_CHANGE = 3;

// FATE_COUNT if it is too small to mention.
static Fate fate_of(Pair pair) {
  double before = share_of(pair.before), after = share_of(pair.after);
  if (!share_is_costly(before) && !share_is_costly(after)) return FATE_COUNT;
  if (!share_is_costly(after) && after * CLEAR_CHANGE <= before) return FATE_CURED;
  return !share_is_costly(before) && before * CLEAR_CHANGE <= after ? FATE_NEW : FATE_KEPT;
}

static const ObservedFinding *shown(Pair pair) {
  return pair.after && fate_of(pair) != FATE_CURED ? pair.after : pair.before;
}

static void write_pair(Page *page, Pair pair) {
  const ObservedFinding *finding = shown(pair);
  page_format(page, STYLE_BOLD, "  %4.1f%% -> %4.1f%%", 100 * share_of(pair.before),
              100 * share_of(pair.after));
  page_format(page, STYLE_PLAIN, "  %s:%u  %s", finding->file, finding->line, finding->rule);
  if (*finding->function) page_format(page, STYLE_PLAIN, " in `%s`", finding->function);
  page_end_line(page);
}

void runs_write_text(const Observations *before, const Observations *after, Look look, FILE *stream) {
  Page page = page_open(stream, look);
  page_format(&page, STYLE_BOLD, "Shapes cost %s of the first run, and %s of the second.",
              share_text(&page.arena, totals_cost(&before->totals[PERIOD_STEADY])),
              share_text(&page.arena, totals_cost(&after->totals[PERIOD_STEADY])));
  page_end_line(&page);
  page_format(&page, STYLE_PLAIN, "The command was busy for %.2f s, and then for %.2f s", before->seconds,
              after->seconds);
  if (before->seconds > 0)
    page_format(&page, STYLE_PLAIN, " (%+.0f%%)", 100 * (after->seconds / before->seconds - 1));
  page_add(&page, STYLE_PLAIN, ".");
  if (!is_equal(before->v8_version, after->v8_version))
    page_format(&page, STYLE_PLAIN, " It ran on V8 %s, and then on V8 %s.", before->v8_version,
                after->v8_version);
  page_end_line(&page);
  Pairs pairs = pair_up(&page.arena, before, after);
  for (Fate fate = 0; fate < FATE_COUNT; fate++) {
    for (uint32_t i = 0, written = 0; i < pairs.count; i++) {
      if (fate_of(pairs.items[i]) != fate) continue;
      if (!written++) {
        page_end_line(&page);
        page_format(&page, fate == FATE_NEW ? STYLE_WARNING : STYLE_BOLD, "%s:", FATES[fate]);
        page_end_line(&page);
      }
      write_pair(&page, pairs.items[i]);
    }
  }
  page_close(&page);
}

static cJSON *run_json(const Observations *run) {
  cJSON *object = cJSON_CreateObject();
  json_add_totals(object, run->totals, run->seconds);
  return object;
}

void runs_write_json(const Observations *before, const Observations *after, FILE *stream) {
  Arena arena = {0};
  cJSON *root = cJSON_CreateObject();
  cJSON_AddNumberToObject(root, "version", 1);
  cJSON_AddItemToObject(root, "before", run_json(before));
  cJSON_AddItemToObject(root, "after", run_json(after));
  Pairs pairs = pair_up(&arena, before, after);
  for (Fate fate = 0; fate < FATE_COUNT; fate++) {
    cJSON *list = cJSON_AddArrayToObject(root, FATES[fate]);
    for (uint32_t i = 0; i < pairs.count; i++) {
      if (fate_of(pairs.items[i]) != fate) continue;
      const ObservedFinding *finding = shown(pairs.items[i]);
      cJSON *object = json_append_object(list);
      cJSON_AddStringToObject(object, "rule", finding->rule);
      cJSON_AddStringToObject(object, "file", finding->file);
      cJSON_AddNumberToObject(object, "line", finding->line);
      cJSON_AddStringToObject(object, "function", finding->function);
      cJSON_AddStringToObject(object, "message", finding->message);
      cJSON_AddNumberToObject(object, "before", share_of(pairs.items[i].before));
      cJSON_AddNumberToObject(object, "after", share_of(pairs.items[i].after));
    }
  }
  json_print(stream, root);
  fputc('\n', stream);
  arena_free(&arena);
}
