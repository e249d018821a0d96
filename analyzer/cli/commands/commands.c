#include "cli/commands/commands.h"

#include "cli/commands/watch.h"
#include "cli/io/cache_file.h"
#include "cli/io/console.h"

enum {
  ANALYSES = 1 << GROUP_ANALYSIS | 1 << GROUP_OUTPUT,
  JUDGES = ANALYSES | 1 << GROUP_FINDINGS | 1 << GROUP_NEW,
};

const Command commands[] = {
    {"check", "[PATH...]", "Report where differing shapes slow the program (the default)",
     JUDGES | 1 << GROUP_FIXES, run_check, NULL},
    {"sites", "[PATH...]", "List each property access with the maps predicted to reach it", ANALYSES,
     run_sites, NULL},
    {"explain", "FILE:LINE[:COLUMN] [PATH...]", "Show the maps at an access, and where their histories part",
     ANALYSES, run_explain, NULL},
    {"measure", "[PATH...] -- COMMAND", "Run a command, and report what shapes cost in it, where and why",
     ANALYSES | 1 << GROUP_FINDINGS | 1 << GROUP_FIXES | 1 << GROUP_MEASURE, run_measure, NULL},
    {"compare", "FILE FILE", "Show what is cured and what is new between two saved runs", 1 << GROUP_OUTPUT,
     run_compare, NULL},
    {"verify", "[PATH...] -- COMMAND", "Run a command under V8's logging, and confirm or refute each finding",
     ANALYSES | 1 << GROUP_FINDINGS, run_verify, NULL},
    {"lsp", "", "Run the language server on standard input and output",
     1 << GROUP_ANALYSIS | 1 << GROUP_SERVER, run_lsp, NULL},
    {"rule", "[NAME]", "Print a rule's manual page, or list the rules", 0, run_rule, rule_choices},
    {"completions", "SHELL", "Print the completion script for bash, zsh or fish", 0, run_completions,
     shell_choices},
    {"man", "", "Print the man page", 0, run_man, NULL},
    {0},
};

const Command *command_find(const char *name) {
  for (const Command *command = commands; command->name; command++) {
    if (strcmp(command->name, name) == 0) return command;
  }
  return NULL;
}

bool command_takes(const Command *command, const Option *option) {
  return option->group == GROUP_GENERAL || (command->groups >> option->group & 1);
}

bool command_takes_paths(const Command *command) {
  return strstr(command->operands, "PATH") || strstr(command->operands, "FILE");
}

bool command_takes_program(const Command *command) { return strstr(command->operands, "-- ") != NULL; }

static Status run_with_cache(const Command *command, Arguments *arguments) {
  EngineCache *cache = arguments->request.cache = engine_cache_new();
  CacheFolder folder;
  arguments->open_cache = arguments->cache_folder ? &folder : NULL;
  if (arguments->open_cache) cache_file_open(&folder, arguments->cache_folder, cache);
  Status status = arguments->watches ? watch_run(command, arguments) : command->run(arguments);
  if (arguments->open_cache) cache_file_close(&folder);
  arguments->open_cache = NULL;
  engine_cache_free(cache);
  return status;
}

Status command_run(Arguments *arguments) {
  if (arguments->wants_help) return run_help(arguments);
  if (arguments->wants_version) {
    puts("shapelint " SHAPELINT_VERSION);
    return STATUS_CLEAN;
  }
  const Command *command = arguments->command ? arguments->command : &commands[0];
  uint32_t most = command->choices ? 1 : 0;
  if (!command_takes_paths(command) && arguments->operands.count > most) {
    complain("`shapelint %s` does not expect `%s`", command->name, arguments->operands.items[most]);
    return STATUS_FAILED;
  }
  return arguments->cache_folder || arguments->watches ? run_with_cache(command, arguments)
                                                       : command->run(arguments);
}
