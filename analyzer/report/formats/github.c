// Annotations, as GitHub Actions workflow commands. A step shows ten of each level, so the worst come first.
#include "os/path.h"
#include "report/escape.h"
#include "report/report.h"

static void write_encoded(FILE *stream, Arena *arena, const char *text, const char *special) {
  for (const char *byte = printable(arena, text); *byte; byte++) {
    if (strchr(special, *byte)) {
      fprintf(stream, "%%%02X", *byte);
    } else {
      fputc(*byte, stream);
    }
  }
}

static void write_opening(FILE *stream, Arena *arena, Level level, const char *file) {
  fprintf(stream, "::%s file=", level == LEVEL_NOTE ? "notice" : level_name(level));
  write_encoded(stream, arena, file, "%:,");
}

static void write_further_line(FILE *stream, Arena *arena, const char *text) {
  if (!text) return;
  fputs("%0A", stream);
  write_encoded(stream, arena, as_sentence(arena, text), "%");
}

static const char *hottest_access(Arena *arena, const Report *report, const Finding *finding) {
  const Related *access = finding->related.items;
  if (!finding->related.count || access->kind != RELATED_ACCESS) return NULL;
  return arena_format(arena, "at %s:%u: %s", repository_path(arena, report, access->place.file),
                      place_start(report->analysis, access->place).line, access->message);
}

static void write_annotation(FILE *stream, Arena *arena, const Report *report, const Finding *finding) {
  Position start = place_start(report->analysis, finding->place),
           end = place_end(report->analysis, finding->place);
  write_opening(stream, arena, finding->level, repository_path(arena, report, finding->place.file));
  fprintf(stream, ",line=%u,endLine=%u", start.line, end.line);
  if (start.line == end.line) fprintf(stream, ",col=%u,endColumn=%u", start.column, end.column);
  fprintf(stream, ",title=shapelint (%s)::", finding->rule);
  write_encoded(stream, arena, as_sentence(arena, finding->message), "%");
  write_further_line(stream, arena, hottest_access(arena, report, finding));
  write_further_line(stream, arena, cost_sentence(arena, finding));
  write_further_line(stream, arena, evidence_sentence(arena, finding));
  write_further_line(stream, arena, finding->help);
  fputc('\n', stream);
}

void github_write(const Report *report, FILE *stream) {
  Arena arena = {0};
  FindingList findings = report_worst_first(&arena, report, FOR_PEOPLE);
  for (uint32_t i = 0; i < findings.count; i++) write_annotation(stream, &arena, report, findings.items[i]);
  for (uint32_t i = 0; i < report->analysis->skipped.count; i++) {
    const Skipped *skipped = &report->analysis->skipped.items[i];
    const char *path = path_join(&arena, report->directory, skipped->path);
    write_opening(stream, &arena, LEVEL_NOTE, path_relative(&arena, report->root, path));
    fputs(",title=shapelint (skipped)::", stream);
    write_encoded(stream, &arena, skipped->reason, "%");
    fputc('\n', stream);
  }
  arena_free(&arena);
}
