// The result of analysing a set of paths: plain data, sorted, and the same whatever the number of threads.
#pragma once
#include "base/digest.h"
#include "facts/operations.h"
#include "observations/observations.h"
#include "rules/finding.h"

typedef struct {
  const char *path;      // Relative to the working directory, with `/`.
  const char *real_path; // Absolute, with links resolved.
  Text text;
  LineIndex lines;
  bool is_test;     // Or another client, or a file of theirs.
  bool is_reported; // Else it was only imported.
  uint32_t group;   // For a reported file, the index in Analysis.facts of the run that covers it; else NONE.
  bool has_exact_optionals; // In its TypeScript, an optional property may not hold `undefined`.
  bool has_lax_nulls;       // `strictNullChecks` is off, so every type accepts `undefined`.
  bool checks_javascript;   // Its tsconfig has `checkJs`.
} SourceFile;

// A file that was left out, in whole or in part.
typedef struct {
  const char *path;
  const char *reason;
} Skipped;

typedef struct {
  const char *root;
  Vec(const char *) properties;
  bool is_dictionary;
  ElementsKind elements;
} MapReport;

typedef struct {
  Place place;
  const char *property;
  const char *function; // As in a finding.
  bool is_store;
  CacheState state;
  UnknownReason unknown_reason;
  bool complete;
  float confidence;
  double heat;
  IdVec maps; // Indices in Analysis.maps, which are numbered in order of first use.
} SiteReport;

typedef struct {
  Place place;
  OperationKind kind;
  Mechanism mechanism;
} OperationReport;

// A target that some files were analysed for, and why.
typedef struct {
  Target target;
  const char *source; // "--target", a path as in SourceFile, or NULL for the default.
  uint32_t
      unmodelled_major; // The Node that the source names, if the target is only the nearest to it; else 0.
  uint32_t files;       // The reported ones.
} TargetUse;

// An import of the user's own code that leads to no file.
typedef struct {
  const char *specifier;
  const char *path; // Of the importer.
  bool needs_install;
} UnresolvedImport;

typedef struct {
  uint32_t reported_files;
  uint32_t functions, reached_functions; // In the reported files.
  uint32_t accesses, unknown_accesses;   // The named ones there.
  uint32_t suppressed_findings;
  uint32_t groups, cached_groups;
  uint32_t rejudged_groups;               // Their facts came from the cache, and the rules ran again.
  uint32_t further_samples;               // Of made-up calls, where the first left a doubt.
  uint32_t tests, finished_tests;         // Examples too.
  uint32_t workloads, finished_workloads; // Benchmarks and named clients.
  uint64_t instructions, episodes;
  double discover_seconds, lower_seconds, analyse_seconds; // For `--stats` alone.
  Vec(LimitCount) limits;
} Statistics;

typedef struct Input Input;

typedef struct {
  Arena arena;
  Target target;           // That of most files.
  Vec(TargetUse) targets;  // The same first. There are several where the parts of a project differ.
  const char *error;       // Why the job could not be done, naming the path and the cause; or NULL.
  bool lacks_clients;      // The request has skipped some,
  bool lacks_samples;      // or further samples that a doubt called for.
  bool was_cancelled;      // Then the rest is incomplete.
  const char *config_path; // The configuration that was used, written as SourceFile.path is; or NULL.
  Vec(SourceFile) files;   // By Place.file, in path order.
  Findings findings;       // Those in reported files, by place and then rule.
  Vec(SiteReport)
      sites; // The named accesses of reported files, by place, loads first; if they were asked for.
  Vec(MapReport) maps;
  Vec(OperationReport) operations;  // Those that ran, by place; with the sites.
  Vec(Skipped) skipped;             // In path order.
  Vec(UnresolvedImport) unresolved; // In path order.
  Vec(const char *) spent_budgets;  // The limits that left a part of the program out, by name.
  Vec(Facts *) facts;      // One for each group of files that imports connect; if they were asked for.
  uint32_t profiled_files; // Those in which Request.profile has time.
  const RunSummary *run;   // NULL without a real run.
  Statistics statistics;

  // If the request lists inputs.
  Input *inputs;
  uint32_t input_count;
  Digest digest; // With a cache, it is the same for two runs only if their results are.
} Analysis;
