#include "cli/trials/trials.h"

#include <math.h>

#include "cli/choice.h"
#include "cli/fixing.h"
#include "cli/trials/bench.h"
#include "fix/edits.h"
#include "os/timed.h"

enum { DEFAULT_PAIRS = 8, DEFAULT_SECONDS = 600 };
// A smaller gain is not worth an edit, however sure it is.
static const double LARGEST_KEPT_RATIO = 0.98;

typedef struct {
  const Finding *finding; // The worst of those that it cures.
  const Fix *fix;
  uint32_t cured;
  Gain trial;
  bool is_kept;
} Candidate;

typedef struct {
  Session *session;
  Arena *arena;
  Bench bench;
  Vec(Candidate) candidates;
  uint32_t unsafe_left;
  Gain all;      // Of those that passed and were not slower alone.
  Gain together; // Of those that are kept, in runs that had no part in choosing them.
} Trials;

bool trials_check_options(Arguments *arguments) {
  bool is_trial = arguments->applies_fixes || arguments->shows_diff;
  if (!is_trial &&
      (arguments->test_command || arguments->build_command || arguments->pairs || arguments->time_limit))
    return complain("`--test`, `--build`, `--pairs` and `--time-limit` need `--fix` or `--diff`");
  if (is_trial && (!arguments->program.count || arguments->stdin_filename || arguments->watches))
    return complain("fixes are tried once, on files, with a benchmark after `--`");
  for (uint32_t i = 0; is_trial && i < arguments->operands.count; i++)
    if (strcmp(arguments->operands.items[i], "-") == 0)
      return complain("fixes are tried on files, not on standard input");
  if (is_trial && (arguments->output.path || arguments->output.format != format_at(0) ||
                   arguments->further_reports.count))
    return complain("with `--fix` or `--diff`, `shapelint measure` prints a table of gains, and no report");
  if (!arguments->pairs) arguments->pairs = DEFAULT_PAIRS;
  if (!arguments->time_limit) arguments->time_limit = DEFAULT_SECONDS;
  return fixing_check_options(arguments);
}

static bool is_same_fix(const Fix *left, const Fix *right) {
  if (left->edits.count != right->edits.count) return false;
  for (uint32_t i = 0; i < left->edits.count; i++) {
    const Edit *first = &left->edits.items[i], *second = &right->edits.items[i];
    if (!place_equal(first->place, second->place) || strcmp(first->text, second->text) != 0) return false;
  }
  return true;
}

// The costliest first, so that they are tried before the time is up.
static bool gather(Trials *trials, Fixes *fixes, RevisionScope scope) {
  const Analysis *analysis = fixes->analysis;
  for (uint32_t i = 0; i < analysis->findings.count && !scope.includes_unsafe; i++) {
    if (!fixes->by_finding[i] || !fixes->by_finding[i]->risk) continue;
    fixes->by_finding[i] = NULL;
    trials->unsafe_left++;
  }
  fixes_check(fixes, &trials->session->request);
  IdVec order = fixes_by_weight(trials->arena, fixes);
  for (uint32_t i = 0; i < order.count; i++) {
    const Fix *fix = fixes->by_finding[order.items[i]];
    for (uint32_t j = 0; j < fix->edits.count; j++) {
      const SourceFile *file = &analysis->files.items[fix->edits.items[j].place.file];
      if (!bench_holds(trials->session, file->real_path))
        return complain(
            "cannot try a fix in %s: run this in the project that holds it, outside `node_modules`",
            file->path);
    }
    uint32_t same = 0;
    while (same < trials->candidates.count && !is_same_fix(trials->candidates.items[same].fix, fix)) same++;
    if (same == trials->candidates.count)
      vec_push(trials->arena, &trials->candidates,
               (Candidate){.finding = &analysis->findings.items[order.items[i]], .fix = fix});
    trials->candidates.items[same].cured++;
  }
  return true;
}

static bool pays(Gain trial) {
  return trial.end == TRIAL_TIMED && trial.high < 1 && trial.ratio <= LARGEST_KEPT_RATIO;
}
static bool is_harmless(Gain trial) { return trial.end == TRIAL_TIMED && trial.low <= 1; }

// Marks the candidates that `is_wanted` and that go together, and gives their edits.
static Revisions keep(Trials *trials, bool (*is_wanted)(Gain), uint32_t *count) {
  Edits edits = {0};
  uint32_t cured = *count = 0;
  for (uint32_t i = 0; i < trials->candidates.count; i++) {
    Candidate *candidate = &trials->candidates.items[i];
    candidate->is_kept =
        is_wanted && is_wanted(candidate->trial) && edits_join(trials->arena, &edits, &candidate->fix->edits);
    *count += candidate->is_kept;
    cured += candidate->is_kept ? candidate->cured : 0;
  }
  Revisions revisions = revisions_of(trials->arena, trials->session->analysis, &edits);
  revisions.fixed = cured;
  revisions.unsafe_left = trials->unsafe_left;
  return revisions;
}

static Gain try_announced(Trials *trials, const Revisions *revisions, const char *what) {
  Bench *bench = &trials->bench;
  if (bench->is_interrupted || bench->has_failed) return (Gain){0};
  if (!trials->session->arguments->is_quiet)
    remark("%s (about %.0f s)", what, ceil((double)bench->trial_time / 1000));
  return bench_try(bench, revisions);
}

static bool has_time_for(const Trials *trials, uint32_t count) {
  return clock_now() + count * trials->bench.trial_time <= trials->bench.deadline;
}

// The trials that must still fit after one more: of the chosen fixes, and of all that are no slower.
static uint32_t closing_trials(const Trials *trials) {
  for (uint32_t i = 0; i < trials->candidates.count; i++)
    if (is_harmless(trials->candidates.items[i].trial) && !pays(trials->candidates.items[i].trial)) return 2;
  return 1;
}

static Revisions choose_fixes(Trials *trials) {
  for (uint32_t i = 0; i < trials->candidates.count; i++) {
    if (!has_time_for(trials, i == 0 ? 1 : 1 + closing_trials(trials))) break;
    Candidate *candidate = &trials->candidates.items[i];
    Revisions alone = revisions_of(trials->arena, trials->session->analysis, &candidate->fix->edits);
    candidate->trial = try_announced(trials, &alone,
                                     arena_format(trials->arena, "trying fix %u of %u: %s", i + 1,
                                                  trials->candidates.count, candidate->fix->title));
  }
  // An access may stay megamorphic until the last of several fixes.
  uint32_t harmless, count;
  Revisions all = keep(trials, is_harmless, &harmless);
  keep(trials, pays, &count);
  if (harmless > 1 && harmless > count && (count == 0 || has_time_for(trials, 2)))
    trials->all = try_announced(trials, &all, "trying the fixes that are no slower, together");
  double best = 1;
  for (uint32_t i = 0; i < trials->candidates.count; i++)
    if (trials->candidates.items[i].is_kept) best *= trials->candidates.items[i].trial.ratio;
  bool needs_all = pays(trials->all) && trials->all.high < best;
  Revisions kept = keep(trials, needs_all ? is_harmless : pays, &count);
  if (count > 0) trials->together = try_announced(trials, &kept, "timing the chosen fixes again");
  return pays(trials->together) ? kept : keep(trials, NULL, &count);
}

static const char *percent(Arena *arena, double ratio) {
  double change = round(100 * (ratio - 1));
  return change == 0 ? "0%" : arena_format(arena, "%+.0f%%", change);
}

static void write_row(Page *page, Gain trial, bool is_kept, const char *what) {
  static const char *const failures[] = {[TRIAL_NOT_RUN] = "not tried",
                                         [TRIAL_FAILS_BUILD] = "fails the build",
                                         [TRIAL_FAILS_TESTS] = "fails the tests",
                                         [TRIAL_FAILS_BENCHMARK] = "benchmark fails"};
  const char *verdict = trial.end != TRIAL_TIMED ? failures[trial.end]
                        : is_kept                ? "kept"
                        : pays(trial)            ? "faster"
                        : is_harmless(trial)     ? "within noise"
                                                 : "slower";
  if (trial.end == TRIAL_TIMED)
    page_format(page, STYLE_PLAIN, "%5s  %5s to %s", percent(&page->arena, trial.ratio),
                percent(&page->arena, trial.low), percent(&page->arena, trial.high));
  page_move_to(page, 23);
  page_add(page, is_kept ? STYLE_NOTE : STYLE_PLAIN, verdict);
  page_move_to(page, 40);
  page_add(page, STYLE_PLAIN, what);
  page_end_line(page);
}

// `git apply` and `patch` pass over it, so it can stand before the diff.
static void write_table(const Trials *trials) {
  const Session *session = trials->session;
  Page page = page_open(stdout, console_look(session->arguments, stdout));
  page_format(&page, STYLE_BOLD, "%5s  %-14s  %-15s  %s", "Time", "95% interval", "Result", "Fix");
  page_end_line(&page);
  bool is_cut = false;
  for (uint32_t i = 0; i < trials->candidates.count; i++) {
    const Candidate *candidate = &trials->candidates.items[i];
    is_cut |= candidate->trial.end == TRIAL_NOT_RUN;
    write_row(&page, candidate->trial, candidate->is_kept,
              arena_format(&page.arena, "%s %s",
                           place_text(&page.arena, session->analysis, candidate->finding->place),
                           candidate->fix->title));
  }
  if (trials->all.end != TRIAL_NOT_RUN)
    write_row(&page, trials->all, false, "all that are no slower, together");
  if (trials->together.end != TRIAL_NOT_RUN)
    write_row(&page, trials->together, pays(trials->together), "the chosen fixes, in new runs");
  page_format(&page, STYLE_DIM, "CPU time of the benchmark, over %u pairs of runs.",
              session->arguments->pairs);
  page_end_line(&page);
  page_close(&page);
  fflush(stdout);
  bool is_unconfirmed = false;
  for (uint32_t i = 0; i < trials->candidates.count; i++)
    is_unconfirmed |= pays(trials->candidates.items[i].trial) && trials->together.end == TRIAL_NOT_RUN;
  if ((is_cut || is_unconfirmed) && !trials->bench.is_interrupted && !trials->bench.has_failed)
    remark("the time did not reach for every trial; raise `--time-limit`, or lower `--pairs`");
}

static bool try_all(Trials *trials, Revisions *kept) {
  const Arguments *arguments = trials->session->arguments;
  Bench *bench = &trials->bench;
  if (!arguments->is_quiet) remark("copying the project, and running the commands with no fix");
  bool is_open = bench_open(bench, trials->session, clock_now() + 1000 * (Moment)arguments->time_limit);
  if (is_open) *kept = choose_fixes(trials);
  bench_close(bench);
  bench->is_interrupted |= timed_is_interrupted();
  uint32_t count;
  if (bench->is_interrupted || bench->has_failed) keep(trials, NULL, &count);
  if (is_open) write_table(trials);
  return bench->is_interrupted ? complain("interrupted; no file was changed") : is_open && !bench->has_failed;
}

bool trials_run(Session *session) {
  Trials trials = {.session = session, .arena = &session->arguments->arena};
  RevisionScope scope;
  if (!choice_scope(session, &scope)) return false;
  bool *wanted = ARENA_ARRAY(trials.arena, bool, session->analysis->findings.count);
  for (uint32_t i = 0; i < session->analysis->findings.count; i++)
    wanted[i] = revision_covers(scope, session->analysis, i);
  Fixes *fixes = fixes_propose(session->analysis, wanted, session->request.jobs);
  bool is_done = gather(&trials, fixes, scope);
  Revisions kept = {.unsafe_left = trials.unsafe_left};
  is_done = is_done && (trials.candidates.count == 0 || try_all(&trials, &kept));
  if (is_done && trials.candidates.count > 0 && kept.files.count == 0) {
    remark("no fix was shown to pay");
  } else if (is_done) {
    is_done = !fixing_deliver(session, &kept).has_failed;
  }
  fixes_free(fixes);
  return is_done;
}
