// What the stages of engine_analyse share.
#pragma once
#include <pthread.h>

#include "engine/cache/cache.h"
#include "os/gate.h"
#include "project/comments/suppression.h"
#include "project/files/discover.h"
#include "project/files/source.h"
#include "project/settings/config.h"
#include "run/interp/program.h"
#include "syntax/syntax.h"

typedef struct {
  const char *specifier;
  bool is_require;
} ImportRequest;

// All that a run needs of a file's code unless its group must be analysed.
typedef struct {
  Vec(ImportRequest) requests;                    // As in its IrModule.
  const char *component_problem, *syntax_problem; // Or NULL.
  bool is_refused_whole;
} Summary;

// A file that was named, found or imported.
typedef struct Module Module;
typedef Vec(Module *) Modules;

struct Module {
  File *file;        // The real one.
  const File *shown; // As it was reached.
  const char *path;  // As reports write it.
  Language language;
  const Config *config; // NULL if it is installed.
  bool is_named, is_reported, is_test, is_entry, is_public;
  ClientKind client;
  Module *setup;       // For a test, the file that its runner loads first, which may give it globals.
  bool is_product;     // Reported and no client, or imported by such a file.
  bool is_for_clients; // It is read only because a client that nobody named needs it.
  bool is_script;      // A tool of the package's own.
  bool is_installed;   // Part of a dependency that the user did not name.

  bool is_queued;
  SyntaxOptions options;
  bool has_exact_optionals, has_lax_nulls, checks_javascript;
  CachedFile *cached;

  // Once read.
  bool is_loaded;
  const char *problem; // Why all of it was left out, or if it is loaded, a part.
  Text text;
  LineIndex lines;
  Digest key;                 // Of the text and how it is lowered, if the request has a cache.
  Summary *summary;           // NULL for JSON.
  Module **imports;           // For each of summary->requests; NULL where it leads nowhere.
  const IrModule *ir;         // NULL for JSON, and while the summary is enough.
  atomic_uint waiting_groups; // Those that have yet to run it.

  // While its own group is judged.
  Suppressions suppressions;
  Vec(Span) unattached_hot_marks; // The `shapelint-hot` comments above no function or loop.

  uint32_t index; // In Analysis.files.
  uint32_t group; // The one that it belongs to; NONE for a dependency or data, which groups only borrow.
};

typedef struct GroupFixtures GroupFixtures;

// Files that imports connect, and what came of running them.
typedef struct {
  Modules modules;
  uint64_t size;
  Target target;
  GroupFixtures *fixtures;
  const char *skipped_caller; // The path of a skipped file that may call its pinned code, or NULL.
  Digest key;                 // Of all that its results depend on, if the request has a cache.

  bool is_done;
  bool has_run;       // Else its results, or its facts, came from the cache.
  bool lacks_samples; // The request has skipped them, so its results serve only such a request.
  SharedFacts *facts; // If they are to be kept.
  Findings findings;
  Vec(OperationReport) operations;
  Vec(SiteReport) sites; // Their maps are indices in `maps`.
  Vec(MapReport) maps;
  Statistics statistics;
} Group;

typedef struct PlacedRun PlacedRun;

typedef struct {
  const Request *request;
  Analysis *analysis;
  Project project;
  Arena *arena; // The project's: what dies with the run.
  EngineCache *cache;
  uint32_t jobs;
  atomic_int
      spare_threads; // `jobs`, less the groups that are not finished and the threads that they have borrowed.
  Gate *gate;        // For parsing and analysing, by bytes of source.
  Arena *worker_arenas; // One for each thread; they live as long as the analysis.

  Files named;
  Files packages; // The folders of those that hold the product.
  Modules modules;
  Table module_ids; // From a file's id to an index in `modules`.
  Modules queue;    // To be read next.
  Vec(Group) groups;
  Modules loaded;       // By Module.index.
  const Config *config; // That of the folder that holds all the paths.
  PlacedRun *placed;    // NULL without a real run.

  pthread_mutex_t project_lock; // For `project` and `arena`, while groups run.
  pthread_mutex_t progress_lock;
  uint32_t done, total;
} Run;

static inline bool run_is_cancelled(const Run *run) {
  return run->request->cancelled && atomic_load(run->request->cancelled);
}

static inline bool group_owns(const Run *run, const Group *group, const Module *module) {
  return module->group != NONE && &run->groups.items[module->group] == group;
}

// The first file of its own. A borrowed one may be in many groups.
static inline const Module *group_home(const Run *run, const Group *group) {
  Module *const *module = group->modules.items;
  while (!group_owns(run, group, *module)) module++;
  return *module;
}

static inline uint32_t run_most_samples(const Run *run) {
  return run->request->most_samples ? run->request->most_samples : MOST_SAMPLES;
}

// Whether it is a client, or a test that was not run, so that its code counts in no statistic.
static inline bool is_aside(const Module *module, const Function *body) {
  return module->client || (module->is_test && body->calls.startup == 0);
}

static inline bool module_is_named_alone(const Module *module) {
  return module->is_named && module->config->entries.count == 0;
}

// Counts one more of `total` as done. From any thread.
void run_advance(Run *run, Phase phase);
void run_report_samples(Run *run, uint32_t done, uint32_t most);
void statistics_add_limit(Arena *arena, Statistics *statistics, LimitCount limit);

// load.c
void add_discovered(Run *run, Discoveries found);
// Reads the discovered files, and all that they import except what is installed.
void load_own_modules(Run *run);
// NULL if the file, which may be NULL, has none yet.
Module *known_module(const Run *run, const File *file);
Module *imported_module(Run *run, File *file);
// Reads and summarises a file that does not thereby join the run. NULL if it cannot be read.
const Summary *preview_module(Run *run, File *file);
void queue_module(Run *run, Module *module);
Module *queue_readme(Run *run, File *file, const char *package_name);
// Reads and summarises the queue, and resolves its imports.
void load_queue(Run *run);

void resolve_imports(Run *run, Module *module);
// Reads the queue, and all that it imports except what is installed.
void load_with_imports(Run *run);

// facades.c: reads the packages' entries that only pass on reported code, which must have been read.
void load_facades(Run *run);

// clients.c
// Reads the real clients of the product, which must have been read.
void load_clients(Run *run);
// The module that an import of a client's means, or NULL.
Module *resolve_for_client(Run *run, const Module *client, const ImportRequest *request);

// lower.c
// These two are for any thread. The second gives what had to be left out of a component, or NULL.
void summarise_module(const Run *run, Arena *arena, Module *module);
const char *lower_module_code(const Run *run, Module *module);
void keep_summary(Run *run, const Module *module);

// group.c: splits the modules into groups, and loads the dependencies of each.
void form_groups(Run *run);

// targets.c: gives each group its target.
void choose_targets(Run *run);

// gaps.c: what the analysis could not see.
void count_accesses(const Run *run, Group *group, const Facts *facts);
void list_gaps(Run *run);

// examples.c: adds the packages' READMEs to their groups.
void add_examples(Run *run);

// analyse.c
void analyse_groups(Run *run);

// results.c: only if the request has a cache.
void restore_results(Run *run, Group *group);
void keep_results(Run *run, Group *group);

// inputs.c
void list_inputs(Run *run);

// merge.c: fills the analysis. Files are numbered before the groups run.
void list_files(Run *run);
void merge_results(Run *run);
void list_skipped(Run *run);
