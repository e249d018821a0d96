// The input of one run: files that are connected by imports, and share a realm.
#pragma once
#include <stdatomic.h>

#include "ir/ir.h"
#include "shapemodel/target.h"

// What a file is to the code that it calls.
typedef enum {
  CLIENT_NONE,
  CLIENT_NAMED,
  CLIENT_BENCHMARK,
  CLIENT_SETUP, // A runner loads it before the tests.
  CLIENT_TEST,
  CLIENT_EXAMPLE,
  CLIENT_SUPPORT, // It runs only if another client imports it.
} ClientKind;

typedef struct {
  uint32_t file;      // What places in it carry as Place.file.
  const char *path;   // As the program sees it: see Fixtures. NULL if it lies outside the repository.
  const IrModule *ir; // NULL for a JSON file.
  Text json;
  Text source; // What the spans of `ir` lie in, for `Function.prototype.toString`.
  const uint32_t
      *imports; // For each of ir->requests, an index in Program.units; NONE if it is not among them.
  const bool *is_unresolved; // For each request: there is such code, but it was not found. May be NULL.
  bool is_reported; // The user asked about it. The others run only when imported, and are not explored.
  bool is_test;
  ClientKind client;      // A real client is neither reported nor an entry.
  bool is_linked_by_node; // An ES module by its extension or its package's `type`, so `__esModule` means
                          // nothing.
  bool is_entry; // The client may call its exports: a configured entry point, reported or not; where none are
                 // configured, each reported file.
  bool is_public;    // Its package.json offers it to other packages, by `main`, `module` or `exports`.
  bool is_component; // Of Vue or Svelte: its exports go to the framework.
  bool is_example;   // The code in a README: a client, whose own objects and functions are of no interest.
} Unit;

typedef enum {
  FIXTURE_HIDDEN, // Outside the repository, ignored by git, or too large: nothing is known of it.
  FIXTURE_MISSING,
  FIXTURE_FILE,
  FIXTURE_FOLDER,
} FixtureKind;

typedef struct {
  FixtureKind kind;
  uint32_t size;
  Text contents; // A file's bytes, or a folder's names in order, each ending in a NUL.
} Fixture;

// The files that the program may read. It sees its repository at REPOSITORY_PATH, wherever that really is.
#define REPOSITORY_PATH "/repository"
typedef struct {
  void *context;
  // NULL if there are none. `path` is absolute and normal. The contents last as long as the run. Any thread
  // may call it.
  Fixture (*find)(void *context, const char *path, bool wants_contents);
  const char *directory; // The working directory; NULL if it is unknown.
  // Told of each function whose text the program reads. It may be NULL. Any thread may call it.
  void (*note_quote)(void *context, Place function);
} Fixtures;

struct Facts;

// Fewer are hardly steadier than one.
enum { FEWEST_SAMPLES = 4, MOST_SAMPLES = 32 };

// For a run whose facts are the mean of several samples of made-up calls.
typedef struct {
  uint32_t most; // A power of two.
  void *context;
  // Both may change the facts, except for their maps, and must keep no part of them. The first is told of
  // each sample, on any thread. The second is asked after each batch but the last.
  void (*review)(void *context, struct Facts *sample);
  bool (*is_enough)(void *context, struct Facts *mean);
} Sampling;

typedef struct {
  Target target;
  uint32_t seed;
  const Sampling *sampling; // NULL for a single sample.
  const Unit *units;        // Their order settles ties.
  uint32_t unit_count;
  Fixtures fixtures;
  // Lowers a script that the program has built, as for `new Function`. It may be NULL.
  IrModule *(*lower)(Arena *arena, Text script);
  const atomic_bool *cancelled; // Or NULL. Once set, the run ends early, and its facts are of no use.

  // A run for pinned code is thorough: it has larger budgets, and ends no loop for showing nothing new.
  const Place *pinned;
  uint32_t pinned_count;
  // 0 for a run in which the environment lacks what it may lack, EVERY_SETTING for one in which it has all
  // that the code asks for, and any other number for a mix.
  uint32_t variation;
  struct Forks *forks;

  bool traces_paths; // Fill Facts.passages.

  atomic_int *spare_threads; // Or NULL. While it is positive, the run may borrow so many.
} Program;

enum { EVERY_SETTING = 1 };

static inline bool program_is_thorough(const Program *program) { return program->pinned_count > 0; }

static inline bool program_is_cancelled(const Program *program) {
  return program->cancelled && atomic_load_explicit(program->cancelled, memory_order_relaxed);
}

// A budget that left the user's code unfinished.
typedef struct {
  const char *limit; // NULL if there was none.
  Place place;
} Cutoff;
