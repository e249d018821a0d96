// What is said about a run as a whole.
#include <inttypes.h>

#include "report/text.h"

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
}

static uint32_t skipped_file_count(const Analysis *analysis) {
  const Skipped *skipped = analysis->skipped.items;
  uint32_t count = 0;
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    count += i == 0 || strcmp(skipped[i].path, skipped[i - 1].path) != 0;
  }
  return count;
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
  buffer_format(&remarks, "Modelled %s", target_traits(analysis->target)->name);
  if (statistics->functions) {
    // Rounded down, so that 100% means all.
    uint64_t percent = (uint64_t)statistics->reached_functions * 100 / statistics->functions;
    buffer_format(&remarks, "; reached %" PRIu64 "%% of %s", percent,
                  counted(arena, statistics->functions, "function"));
  }
  buffer_add_char(&remarks, '.');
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
  write_figure(
      &page, "groups",
      arena_format(arena, "%u, of which %u from the cache", statistics->groups, statistics->cached_groups));
  write_figure(&page, "work",
               arena_format(arena, "%s, %s", counted(arena, statistics->instructions, "instruction"),
                            counted(arena, statistics->episodes, "episode")));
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
