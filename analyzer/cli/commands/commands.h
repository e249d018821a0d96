// The table of subcommands.
#pragma once
#include "cli/usage/options.h"

typedef enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_FAILED } Status;

typedef Status Runner(Arguments *arguments);

struct Command {
  const char *name;
  const char *operands; // As usage shows them.
  const char *summary;
  unsigned groups; // A bit for each OptionGroup that it takes; all take GROUP_GENERAL.
  Runner *run;
  Choices *choices; // For its one operand, if that is no path.
};

// Ends with an entry that has no name. The first is the default.
extern const Command commands[];

// NULL when there is none.
const Command *command_find(const char *name);
bool command_takes(const Command *command, const Option *option);
bool command_takes_paths(const Command *command);
bool command_takes_program(const Command *command);
Status command_run(Arguments *arguments);

Runner run_check, run_sites, run_explain, run_verify, run_measure, run_compare, run_lsp, run_rule,
    run_completions, run_man, run_help;
// The status for these findings, under `--max-warnings` and `--exit-zero`.
Status status_for(const Arguments *arguments, Counts counts);
Choices shell_choices;
