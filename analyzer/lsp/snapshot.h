// A finished analysis, with what the server works out from it.
#pragma once
#include "explain/explanation.h"
#include "fix/fix.h"

typedef struct {
  uint64_t wanted; // A hash of the findings that they were asked for.
  Fixes *fixes;
} CheckedFixes;

typedef struct {
  Analysis *analysis; // Its arena owns the rest.
  Names real_paths;
  IdVec files; // By id in `real_paths`.
  Explainer *explainer;
  uint32_t explainer_uses;
  Vec(CheckedFixes) checked;
} Snapshot;

// Takes over the analysis.
Snapshot *snapshot_new(Analysis *analysis);
void snapshot_free(Snapshot *snapshot);
// Its explanations last until the next call.
Explainer *snapshot_explainer(Snapshot *snapshot);

// These take NULL. The first gives an index in Analysis.files, or NONE.
uint32_t snapshot_file(const Snapshot *snapshot, const char *real_path);
bool snapshot_reports(const Snapshot *snapshot, const char *real_path);
// Whether analysing it all again is as quick as a keystroke.
bool snapshot_is_small(const Snapshot *snapshot);

// `earlier` may be NULL.
bool snapshots_share_texts(const Snapshot *earlier, const Snapshot *later);

// The indices of a file's findings.
Span findings_in_file(const Analysis *analysis, uint32_t file);
