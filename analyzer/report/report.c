#include "report/report.h"

#include "os/path.h"

static bool is_known(const Report *report, uint32_t index) {
  return report->is_known && report->is_known[index];
}

// The analysis has this order, but a comparison may have moved a finding to its new cause.
static int compare_places(const void *left_finding, const void *right_finding) {
  const Finding *left = *(const Finding *const *)left_finding,
                *right = *(const Finding *const *)right_finding;
  int order = place_compare(left->place, right->place);
  return order ? order : COMPARE(left, right);
}

FindingList report_findings(Arena *arena, const Report *report, Audience audience) {
  bool has_notes = report->shows_notes || (audience == FOR_PROGRAMS && !report->is_quiet);
  FindingList list = {0};
  for (uint32_t i = 0; i < report->analysis->findings.count; i++) {
    const Finding *finding = &report->analysis->findings.items[i];
    if (!is_known(report, i) && (has_notes || finding->level > LEVEL_NOTE)) vec_push(arena, &list, finding);
  }
  vec_sort(&list, compare_places);
  return list;
}

static int compare_harm(const void *left_finding, const void *right_finding) {
  const Finding *left = *(const Finding *const *)left_finding,
                *right = *(const Finding *const *)right_finding;
  if (left->level != right->level) return COMPARE(right->level, left->level);
  // A guessed time is on no scale with a real one. With a profile, every weight is measured.
  if (left->share_basis != right->share_basis && !(left->measured && right->measured))
    return COMPARE(right->share_basis, left->share_basis);
  if (left->weight != right->weight) return COMPARE(right->weight, left->weight);
  return compare_places(left_finding, right_finding);
}

FindingList report_worst_first(Arena *arena, const Report *report, Audience audience) {
  FindingList list = report_findings(arena, report, audience);
  vec_sort(&list, compare_harm);
  return list;
}

Counts report_counts(const Report *report) {
  Counts counts = {0};
  for (uint32_t i = 0; i < report->analysis->findings.count; i++) {
    Level level = report->analysis->findings.items[i].level;
    if (is_known(report, i)) {
      counts.known += level > LEVEL_NOTE;
      continue;
    }
    counts.errors += level == LEVEL_ERROR;
    counts.warnings += level == LEVEL_WARNING;
    counts.notes += level == LEVEL_NOTE;
  }
  return counts;
}

Position place_start(const Analysis *analysis, Place place) {
  return line_index_position(&analysis->files.items[place.file].lines, place.span.start);
}

Position place_end(const Analysis *analysis, Place place) {
  return line_index_position(&analysis->files.items[place.file].lines, place.span.end);
}

const char *place_text(Arena *arena, const Analysis *analysis, Place place) {
  Position start = place_start(analysis, place);
  return arena_format(arena, "%s:%u:%u", analysis->files.items[place.file].path, start.line, start.column);
}

const char *repository_path(Arena *arena, const Report *report, uint32_t file) {
  return path_relative(arena, report->root, report->analysis->files.items[file].real_path);
}

const char *as_sentence(Arena *arena, const char *text) {
  char *sentence = arena_format(arena, "%s%s", text, ends_with(text, ".") ? "" : ".");
  if (sentence[0] >= 'a' && sentence[0] <= 'z') sentence[0] += 'A' - 'a';
  return sentence;
}

const char *cost_sentence(Arena *arena, const Finding *finding) {
  return finding->cost ? as_sentence(arena, arena_format(arena, "cost: %s", finding->cost)) : NULL;
}

const char *evidence_sentence(Arena *arena, const Finding *finding) {
  return finding->evidence ? arena_format(arena, "Evidence: %s.", finding->evidence) : NULL;
}

const char *finding_prose(Arena *arena, const Finding *finding) {
  Buffer prose = {.arena = arena};
  buffer_add_string(&prose, as_sentence(arena, finding->message));
  if (finding->cost) buffer_format(&prose, " %s", cost_sentence(arena, finding));
  if (finding->evidence) buffer_format(&prose, " %s", evidence_sentence(arena, finding));
  if (finding->measured) buffer_format(&prose, " %s", as_sentence(arena, finding->measured));
  if (finding->confirmation)
    buffer_format(&prose, " Verdict: %s; %s.", confirmation_name(finding->confirmation), finding->observed);
  if (finding->help) buffer_format(&prose, " %s", as_sentence(arena, finding->help));
  return buffer_string(&prose);
}

const Fix *report_fix(const Report *report, const Finding *finding) {
  return report->fixes ? report->fixes->by_finding[finding - report->analysis->findings.items] : NULL;
}

const char *fix_description(Arena *arena, const Fix *fix) {
  return fix->risk ? arena_format(arena, "%s (unsafe: %s)", fix->title, fix->risk) : fix->title;
}
