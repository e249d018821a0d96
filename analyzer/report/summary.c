// The summary of a run.
#include <inttypes.h>

#include "base/names.h"
#include "report/formats/text.h"

// The rest are counted, so that the summary stays one sentence.
enum { MAX_NAMED_IMPORTS = 3 };

typedef Vec(const char *) Phrases;

static void add_count(Arena *arena, Phrases *phrases, uint32_t count, const char *quality, const char *noun) {
  if (count) vec_push(arena, phrases, counted(arena, count, arena_format(arena, "%s%s", quality, noun)));
}

// "a, b and c"
static const char *listed(Arena *arena, const Phrases *phrases) {
  Buffer list = {.arena = arena};
  for (uint32_t i = 0; i < phrases->count; i++) {
    buffer_format(&list, "%s%s", i == 0 ? "" : i + 1 < phrases->count ? ", " : " and ", phrases->items[i]);
  }
  return buffer_string(&list);
}

const char *summary_verdict(Arena *arena, const Report *report) {
  Counts counts = report_counts(report);
  const char *quality = report->known_from ? "new " : "";
  Phrases found = {0};
  add_count(arena, &found, counts.errors, quality, "error");
  add_count(arena, &found, counts.warnings, quality, "warning");
  if (report->shows_notes) add_count(arena, &found, counts.notes, quality, "note");
  const char *files = counted(arena, report->analysis->statistics.reported_files, "file");
  if (!found.count) return arena_format(arena, "No %swarnings in %s.", quality, files);
  return arena_format(arena, "Found %s in %s.", listed(arena, &found), files);
}

static void add_omissions(Buffer *remarks, const Report *report) {
  Arena *arena = remarks->arena;
  Counts counts = report_counts(report);
  Phrases hidden = {0};
  if (counts.notes && !report->shows_notes) {
    vec_push(arena, &hidden,
             arena_format(arena, "%s (`--show-notes`)", counted(arena, counts.notes, "note")));
  }
  if (counts.known) {
    const char *known = counted(arena, counts.known, "finding");
    vec_push(arena, &hidden, arena_format(arena, "%s already in %s", known, report->known_from));
  }
  add_count(arena, &hidden, report->analysis->statistics.suppressed_findings, "suppressed ", "finding");
  if (hidden.count) buffer_format(remarks, "Hidden: %s. ", listed(arena, &hidden));
  if (report->untied) {
    buffer_format(remarks, "No changed line leads to %s, lowered to %s. ",
                  counted(arena, report->untied, "new finding"), report->untied == 1 ? "a note" : "notes");
  }
}

static uint32_t skipped_file_count(const Analysis *analysis) {
  const Skipped *skipped = analysis->skipped.items;
  uint32_t count = 0;
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    count += i == 0 || strcmp(skipped[i].path, skipped[i - 1].path) != 0;
  }
  return count;
}

static const char *target_phrase(Arena *arena, const TargetUse *use) {
  const char *name = target_traits(use->target)->name;
  if (use->unmodelled_major)
    return arena_format(arena, "%s (for Node %u in %s)", name, use->unmodelled_major, use->source);
  return use->source ? arena_format(arena, "%s (from %s)", name, use->source) : name;
}

const char *summary_targets(Arena *arena, const Analysis *analysis) {
  Phrases targets = {0};
  for (uint32_t i = 0; i < analysis->targets.count; i++)
    vec_push(arena, &targets, target_phrase(arena, &analysis->targets.items[i]));
  return targets.count ? listed(arena, &targets) : target_traits(analysis->target)->name;
}

// Imports of packages that are not installed come first.
static const char *unresolved_phrase(Arena *arena, const Analysis *analysis) {
  Names specifiers = {0};
  for (uint32_t i = 0; i < analysis->unresolved.count; i++) {
    if (analysis->unresolved.items[i].needs_install)
      names_intern(arena, &specifiers, text_of(analysis->unresolved.items[i].specifier));
  }
  uint32_t installable = specifiers.texts.count;
  for (uint32_t i = 0; i < analysis->unresolved.count; i++)
    names_intern(arena, &specifiers, text_of(analysis->unresolved.items[i].specifier));
  uint32_t count = specifiers.texts.count;
  Phrases names = {0};
  for (uint32_t i = 0; i < count && i < MAX_NAMED_IMPORTS; i++)
    vec_push(arena, &names, arena_format(arena, "`%s`", specifiers.texts.items[i].bytes));
  if (count > MAX_NAMED_IMPORTS)
    vec_push(arena, &names, arena_format(arena, "%u more", count - MAX_NAMED_IMPORTS));
  return arena_format(arena, "%s did not resolve (%s)%s", counted(arena, count, "import"),
                      listed(arena, &names), installable ? "; installing dependencies will help" : "");
}

const char *summary_gaps(Arena *arena, const Analysis *analysis) {
  if (!analysis->unresolved.count && !analysis->spent_budgets.count) return NULL;
  Buffer gaps = {.arena = arena};
  buffer_add_string(&gaps, "The answer is partial: ");
  if (analysis->spent_budgets.count) {
    Phrases budgets = {analysis->spent_budgets.items, analysis->spent_budgets.count, 0};
    buffer_format(&gaps, "a budget cut the analysis short (%s)%s", listed(arena, &budgets),
                  analysis->unresolved.count ? ", and " : "");
  }
  if (analysis->unresolved.count) buffer_add_string(&gaps, unresolved_phrase(arena, analysis));
  buffer_add_char(&gaps, '.');
  return buffer_string(&gaps);
}

static void add_unknown_share(Buffer *remarks, const Statistics *statistics) {
  if (!statistics->unknown_accesses) return;
  uint64_t percent = (uint64_t)statistics->unknown_accesses * 100 / statistics->accesses;
  buffer_format(remarks, "; %s%" PRIu64 "%% of %s unknown", percent ? "" : "under ", percent ? percent : 1,
                counted(remarks->arena, statistics->accesses, "access"));
}

static void add_clients(Buffer *remarks, const Statistics *statistics) {
  Arena *arena = remarks->arena;
  Phrases parts = {0};
  if (statistics->tests) {
    vec_push(arena, &parts,
             arena_format(arena, "%u of %s", statistics->finished_tests,
                          counted(arena, statistics->tests, "test")));
  }
  if (statistics->workloads) {
    vec_push(arena, &parts,
             arena_format(arena, "%u of %s", statistics->finished_workloads,
                          counted(arena, statistics->workloads, "workload")));
  }
  if (parts.count) buffer_format(remarks, " Interpreted %s to the end.", listed(arena, &parts));
}

const char *summary_remarks(Arena *arena, const Report *report) {
  const Analysis *analysis = report->analysis;
  const Statistics *statistics = &analysis->statistics;
  Buffer remarks = {.arena = arena};
  if (report->verification) buffer_add_string(&remarks, verification_summary(arena, report));
  add_omissions(&remarks, report);
  if (analysis->skipped.count) {
    buffer_format(&remarks, "Skipped %s in whole or in part. ",
                  counted(arena, skipped_file_count(analysis), "file"));
  }
  buffer_format(&remarks, "Modelled %s", summary_targets(arena, analysis));
  if (statistics->functions) {
    // Rounded down, so that 100% means all.
    uint64_t percent = (uint64_t)statistics->reached_functions * 100 / statistics->functions;
    buffer_format(&remarks, "; reached %" PRIu64 "%% of %s", percent,
                  counted(arena, statistics->functions, "function"));
  }
  add_unknown_share(&remarks, statistics);
  buffer_add_char(&remarks, '.');
  add_clients(&remarks, statistics);
  const char *gaps = summary_gaps(arena, analysis);
  if (gaps) buffer_format(&remarks, " %s", gaps);
  return buffer_string(&remarks);
}

static void write_figure(Page *page, const char *name, const char *value) {
  page_add(page, STYLE_PLAIN, name);
  page_move_to(page, 15);
  page_add(page, STYLE_PLAIN, value);
  page_end_line(page);
}

void statistics_write(const Analysis *analysis, FILE *stream) {
  const Statistics *statistics = &analysis->statistics;
  const TargetTraits *target = target_traits(analysis->target);
  Page page = page_open(stream, (Look){0});
  Arena *arena = &page.arena;
  write_figure(&page, "target", arena_format(arena, "%s (V8 %s)", target->name, target->v8_version));
  write_figure(&page, "configuration", analysis->config_path ? analysis->config_path : "none");
  write_figure(
      &page, "files",
      arena_format(arena, "%u reported, %u read", statistics->reported_files, analysis->files.count));
  write_figure(&page, "functions",
               arena_format(arena, "%u reached of %u", statistics->reached_functions, statistics->functions));
  write_figure(&page, "groups",
               arena_format(arena, "%u, of which %u from the cache and %u only judged again",
                            statistics->groups, statistics->cached_groups, statistics->rejudged_groups));
  write_figure(&page, "work",
               arena_format(arena, "%s, %s, %s", counted(arena, statistics->instructions, "instruction"),
                            counted(arena, statistics->episodes, "episode"),
                            counted(arena, statistics->further_samples, "further sample")));
  write_figure(
      &page, "time",
      arena_format(arena, "%.2f s finding files, %.2f s parsing, %.2f s analysing",
                   statistics->discover_seconds, statistics->lower_seconds, statistics->analyse_seconds));
  for (uint32_t i = 0; i < statistics->limits.count; i++) {
    const LimitCount *limit = &statistics->limits.items[i];
    if (limit->hits)
      write_figure(&page, "limit reached",
                   arena_format(arena, "%s, %s", limit->name, counted(arena, limit->hits, "time")));
  }
  page_close(&page);
}
