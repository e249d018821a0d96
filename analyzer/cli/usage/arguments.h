// What the command line asks for.
#pragma once
#include "cli/usage/formats.h"
#include "engine/engine.h"
#include "os/disk.h"

typedef struct Command Command;
typedef struct Watch Watch;

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

typedef struct {
  const Format *format;
  const char *path; // NULL for standard output.
} Destination;

typedef struct {
  Arena arena; // Also serves the command, for all that lasts as long as the process.
  const Command *command;
  Strings operands;
  Strings program; // For a command that runs one, the words after `--`.
  bool wants_help, wants_version;

  Request request; // Its paths, levels and overlays are not yet filled.
  Vec(RuleLevel) levels;
  const char *stdin_filename;
  Strings clients, profiles;
  const char *cache_folder;
  struct CacheFolder *open_cache; // That folder, while the command runs.
  bool watches;
  Watch *watch; // Set in each round of `--watch`.

  Destination output;
  Vec(Destination) further_reports;
  ColourChoice colour;
  bool shows_notes, is_quiet, wants_statistics;
  const char *sarif_category;

  uint32_t max_warnings;
  bool exits_zero;
  const char *baseline, *new_baseline, *since;
  bool prunes_baseline;

  bool applies_fixes, shows_diff, allows_unsafe_fixes;
  Strings only;   // The rules and places whose findings are to be fixed; none for all.
  bool has_fixed; // So this is the second analysis, which repeats no remark of the first.

  const char *saved_run; // Where `measure` is to write it.
  Strings logs;
  bool runs_once;
  const char *test_command, *build_command; // For trials of fixes, like the next two.
  uint32_t pairs, time_limit;

  bool names_stdio;
  uint32_t client_process;
} Arguments;

// `arguments` starts zeroed. False, after saying why, if the words make no sense.
bool arguments_parse(Arguments *arguments, const char *const *words, uint32_t count);
