// The contents of a report, and the writers of its formats.
#pragma once
#include <stdio.h>

#include "fix/fix.h"
#include "report/terminal/page.h"
#include "report/verification.h"

typedef Vec(const Finding *) FindingList;

typedef struct {
  const Analysis *analysis;
  bool *is_known;         // By finding: it was there before, so it is left out. NULL when none is.
  const char *known_from; // Where those were: "the baseline", or a revision.
  uint32_t untied;        // New warnings that count as notes, since no change leads to them.
  const char *directory;  // The working directory: absolute, with links resolved.
  const char *root;       // The same for the repository, which code hosts' paths start from.
  bool shows_notes;       // In the formats for people. Those for programs hold notes anyway,
  bool is_quiet;          // unless this is set. Then text has no summary either.
  const char *sarif_category;
  const Verification *verification; // NULL unless a real run was logged.
  int exit_status;                  // Of a command that was just measured.
  const Fixes *fixes;               // Or NULL.
  Look look;
} Report;

typedef void Writer(const Report *report, FILE *stream);

Writer text_write_findings, text_write_sites, json_write_findings, json_write_sites;
Writer sarif_write, github_write, gitlab_write, markdown_write;

typedef enum { FOR_PEOPLE, FOR_PROGRAMS } Audience;

// The findings to report, by place.
FindingList report_findings(Arena *arena, const Report *report, Audience audience);
FindingList report_worst_first(Arena *arena, const Report *report, Audience audience);

typedef struct {
  uint32_t errors, warnings, notes;
  uint32_t known; // Warnings and errors that are left out.
} Counts;

Counts report_counts(const Report *report);

// NULL if the finding has none.
const Fix *report_fix(const Report *report, const Finding *finding);
// The title, and for an unsafe fix what it risks.
const char *fix_description(Arena *arena, const Fix *fix);

Position place_start(const Analysis *analysis, Place place);
Position place_end(const Analysis *analysis, Place place);
// "src/a.js:3:14"
const char *place_text(Arena *arena, const Analysis *analysis, Place place);
// A file's path from the root of the repository.
const char *repository_path(Arena *arena, const Report *report, uint32_t file);
// The text with a capital and a full stop.
const char *as_sentence(Arena *arena, const char *text);
// NULL if the finding states no cost.
const char *cost_sentence(Arena *arena, const Finding *finding);
const char *evidence_sentence(Arena *arena, const Finding *finding);
// The message, cost and help, as sentences.
const char *finding_prose(Arena *arena, const Finding *finding);
