// Paths in, findings out: the one call behind the command line and the editor.
#pragma once
#include <stdatomic.h>

#include "engine/analysis.h"
#include "observations/profile.h"

typedef struct {
  const char *rule; // A name that rule_find knows.
  Level level;
} RuleLevel;

// Text that stands in for a file on the disk, or for one that is not there: standard input, an editor's
// buffer, an older revision. It serves for imports and for configuration files too.
typedef struct {
  const char *path; // Absolute, or relative to the working directory.
  Text text;        // With NULL `bytes`, the file counts as absent.
} Overlay;

typedef enum { PHASE_READING, PHASE_ANALYSING, PHASE_SAMPLING } Phase;

// Called from any thread, but never from two at once. While reading, `total` grows as imports are found.
// While sampling, the counts are of one group's samples, which may end early.
typedef void Progress(void *context, Phase phase, uint32_t done, uint32_t total);

// Lowered files, and the facts and results of groups, kept between runs. One run at a time. It never changes
// a result.
typedef struct EngineCache EngineCache;

EngineCache *engine_cache_new(void);
void engine_cache_free(EngineCache *cache);

enum { MAX_EXPORT_BYTES = 1 << 30 };

// What another process could use of it; NULL `bytes` if nothing was added since the last export.
Text engine_cache_export(EngineCache *cache, Arena *arena);
// Takes what is intact in an export. Any text is safe to pass.
void engine_cache_import(EngineCache *cache, Text exported);

// The facts of a group are too large for an export, so they go as records of their own. Any thread may call
// these.
typedef struct {
  void *context;
  void (*write)(void *context, uint64_t name, Text record);
  // Whatever was last written under the name, or nothing; any text is safe.
  Text (*read)(void *context, Arena *arena, uint64_t name);
} RecordKeeper;

// Without one, the cache holds its records in memory.
void engine_cache_set_keeper(EngineCache *cache, RecordKeeper keeper);

// For a group that its first sample of made-up calls leaves in doubt.
typedef enum {
  SAMPLES_AS_NEEDED,
  SAMPLES_IF_CACHED,
  SAMPLES_NEVER, // So that the cache changes nothing.
} FurtherSamples;

// A zeroed field asks for the default.
typedef struct {
  const char *const *paths; // The files and folders to report on.
  uint32_t path_count;
  const char *directory; // Used in place of the process's working directory.

  const char *config_path; // Else each file is governed by the nearest shapelint.json above it.
  bool has_target;         // Else the configuration's, the project's own Node, or DEFAULT_TARGET.
  Target target;
  uint32_t seed;           // Of every choice that the analysis draws.
  uint32_t most_samples;   // Of made-up calls, for a finding in doubt: a power of two, or 0 for the default.
  const RuleLevel *levels; // These override the configuration; a later one wins.
  uint32_t level_count;

  // Files to interpret as users of the code, in place of those that are configured or would be found.
  const char *const *clients;
  uint32_t client_count;
  // For a quick answer. The analysis says whether anything was skipped.
  bool skips_clients;
  FurtherSamples further_samples;

  const Overlay *overlays;
  uint32_t overlay_count;
  bool is_old_revision; // The overlays make an earlier revision, which may lack a configured entry.
  bool is_trial;        // They try out edits that the user has not made.

  const Profile *profile; // It says what is hot, unless it has no time in any of the files.

  // A real run, which is the best evidence: these, or else those saved at `run_path`, or else the
  // configuration's.
  const Observations *observations;
  const char *run_path;
  bool ignores_saved_run;

  bool wants_sites;  // Fill Analysis.sites and Analysis.maps.
  bool keeps_facts;  // Fill Analysis.facts.
  bool traces_paths; // Fill their passages. It takes `keeps_facts`, and no cache.
  bool lists_inputs; // Prepare for analysis_is_outdated.

  uint32_t jobs; // By default, one for each processor.
  EngineCache *cache;
  bool drops_code; // Frees each group's once it is done, so a later run with the same cache must parse it
                   // again.
  Progress *progress;
  void *progress_context;
  const atomic_bool *cancelled; // Once set, the call returns early with Analysis.was_cancelled.
} Request;

// Always gives an analysis, which holds no pointer into the request or the cache. Look at its `error` first.
Analysis *engine_analyse(const Request *request);
void analysis_free(Analysis *analysis);
// Whether a path that the run looked at, or looked for, has changed on the disk since.
bool analysis_is_outdated(const Analysis *analysis);
// The same for the files that it read. Folders and missing paths often change to no effect.
bool analysis_is_edited(const Analysis *analysis);
