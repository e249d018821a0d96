#include "cli/usage/options.h"

#include "cli/io/console.h"
#include "rules/rule.h"

// More is surely a typo.
enum { MAX_JOBS_OPTION = 1024, MAX_PAIRS_OPTION = 1000 };

const char *rule_choices(uint32_t index) { return index < rule_count() ? rule_at(index)->id : NULL; }

static const char *format_choices(uint32_t index) { return format_at(index) ? format_at(index)->name : NULL; }

static const char *target_choices(uint32_t index) {
  return index < TARGET_COUNT ? target_traits((Target)index)->name : NULL;
}

static const char *level_choices(uint32_t index) {
  return index <= LEVEL_ERROR ? level_name((Level)index) : NULL;
}

static const char *colour_choices(uint32_t index) {
  static const char *const names[] = {
      [COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never"};
  return index < COUNT_OF(names) ? names[index] : NULL;
}

static const char *sample_choices(uint32_t index) {
  static const char *const counts[] = {"1", "4", "8", "16", "32"};
  return index < COUNT_OF(counts) ? counts[index] : NULL;
}

Strings choices_list(Arena *arena, Choices *choices) {
  Strings list = {0};
  while (choices(list.count)) vec_push(arena, &list, choices(list.count));
  return list;
}

uint32_t choose(Arena *arena, const char *noun, const char *value, Choices *choices) {
  Strings list = choices_list(arena, choices);
  for (uint32_t i = 0; i < list.count; i++) {
    if (strcmp(list.items[i], value) == 0) return i;
  }
  complain_of_unknown(arena, noun, value, &list);
  return NONE;
}

static bool parse_number(const char *option, const char *value, uint32_t least, uint32_t most,
                         uint32_t *number) {
  unsigned long long parsed = strtoull(value, NULL, 10);
  if (value[strspn(value, "0123456789")] || parsed < least || parsed > most) {
    return complain("`--%s` needs a whole number from %u to %u, not `%s`", option, least, most, value);
  }
  *number = (uint32_t)parsed;
  return true;
}

// Splits `A=B`, and gives A; NULL if a side is missing.
static const char *split_pair(Arena *arena, const char *value, const char **right) {
  size_t length = strcspn(value, "=");
  *right = value + length + (value[length] == '=');
  return length && **right ? arena_copy(arena, value, length) : NULL;
}

static bool set_target(Arguments *arguments, const char *value) {
  uint32_t target = choose(&arguments->arena, "target", value, target_choices);
  if (target == NONE) return false;
  arguments->request.target = (Target)target;
  arguments->request.has_target = true;
  return true;
}

static bool set_jobs(Arguments *arguments, const char *value) {
  return parse_number("jobs", value, 1, MAX_JOBS_OPTION, &arguments->request.jobs);
}

static bool set_seed(Arguments *arguments, const char *value) {
  return parse_number("seed", value, 0, INT32_MAX, &arguments->request.seed);
}

static bool set_samples(Arguments *arguments, const char *value) {
  return choose(&arguments->arena, "number of samples", value, sample_choices) != NONE &&
         parse_number("samples", value, 1, INT32_MAX, &arguments->request.most_samples);
}

static bool set_max_warnings(Arguments *arguments, const char *value) {
  return parse_number("max-warnings", value, 0, INT32_MAX, &arguments->max_warnings);
}

static bool set_client_process(Arguments *arguments, const char *value) {
  return parse_number("clientProcessId", value, 1, INT32_MAX, &arguments->client_process);
}

static bool set_format(Arguments *arguments, const char *value) {
  arguments->output.format = format_at(choose(&arguments->arena, "format", value, format_choices));
  return arguments->output.format != NULL;
}

static bool set_colour(Arguments *arguments, const char *value) {
  uint32_t choice = choose(&arguments->arena, "colour mode", value, colour_choices);
  if (choice != NONE) arguments->colour = (ColourChoice)choice;
  return choice != NONE;
}

static bool add_report(Arguments *arguments, const char *value) {
  const char *path, *name = split_pair(&arguments->arena, value, &path);
  if (!name)
    return complain("`--report` needs FORMAT=FILE, such as `sarif=shapelint.sarif`, not `%s`", value);
  const Format *format = format_at(choose(&arguments->arena, "format", name, format_choices));
  if (format) vec_push(&arguments->arena, &arguments->further_reports, (Destination){format, path});
  return format != NULL;
}

static bool add_rule_level(Arguments *arguments, const char *value) {
  Arena *arena = &arguments->arena;
  const char *level_text, *name = split_pair(arena, value, &level_text);
  if (!name) return complain("`--rule` needs NAME=LEVEL, such as `late-field=off`, not `%s`", value);
  if (choose(arena, "rule", name, rule_choices) == NONE) return false;
  uint32_t level = choose(arena, "level", level_text, level_choices);
  if (level != NONE) vec_push(arena, &arguments->levels, (RuleLevel){name, (Level)level});
  return level != NONE;
}

static bool add_client(Arguments *arguments, const char *value) {
  vec_push(&arguments->arena, &arguments->clients, value);
  arguments->request.clients = arguments->clients.items;
  arguments->request.client_count = arguments->clients.count;
  return true;
}

static bool add_profile(Arguments *arguments, const char *value) {
  vec_push(&arguments->arena, &arguments->profiles, value);
  return true;
}

static bool add_only(Arguments *arguments, const char *value) {
  vec_push(&arguments->arena, &arguments->only, value);
  return strpbrk(value, ":./\\") || choose(&arguments->arena, "rule", value, rule_choices) != NONE;
}

static bool add_log(Arguments *arguments, const char *value) {
  vec_push(&arguments->arena, &arguments->logs, value);
  return true;
}

static bool set_pairs(Arguments *arguments, const char *value) {
  return parse_number("pairs", value, 2, MAX_PAIRS_OPTION, &arguments->pairs);
}

static bool set_time_limit(Arguments *arguments, const char *value) {
  return parse_number("time-limit", value, 1, INT32_MAX, &arguments->time_limit);
}

#define FIELD(name) .field = offsetof(Arguments, name)

const Option options[] = {
    {GROUP_ANALYSIS, "target", 0, "NAME", "Model this V8 (by default the project's Node, or node24)",
     target_choices, .apply = set_target},
    {GROUP_ANALYSIS, "config", 'c', "FILE", "Use this configuration, not the nearest shapelint.json",
     FIELD(request.config_path)},
    {GROUP_ANALYSIS, "client", 0, "FILE", "Interpret this caller, not the package's tests; may be repeated",
     .apply = add_client},
    {GROUP_ANALYSIS, "run", 0, "FILE", "Take times and shapes from this run, which `measure` saved",
     FIELD(request.run_path)},
    {GROUP_ANALYSIS, "stdin-filename", 0, "FILE", "Analyse standard input as if it were this file",
     FIELD(stdin_filename)},
    {GROUP_ANALYSIS, "seed", 0, "N", "Draw the made-up calls anew, to show what is luck; the default is 0",
     .apply = set_seed},
    {GROUP_ANALYSIS, "samples", 0, "N", "Settle a doubt with at most N samples of made-up calls, not 32",
     sample_choices, .apply = set_samples},
    {GROUP_ANALYSIS, "jobs", 'j', "N", "Use N threads, not one for each processor; the output is the same",
     .apply = set_jobs},
    {GROUP_ANALYSIS, "cache", 0, "DIR", "Keep results in this folder for later runs; the output is the same",
     FIELD(cache_folder)},
    {GROUP_ANALYSIS, "watch", 'w', NULL, "Report again whenever a file changes", FIELD(watches)},

    {GROUP_OUTPUT, "format", 'f', "FORMAT", "Write the report in this format", format_choices,
     .apply = set_format},
    {GROUP_OUTPUT, "output-file", 'o', "FILE", "Write the report to a file, not to standard output",
     FIELD(output.path)},
    {GROUP_OUTPUT, "report", 0, "FORMAT=FILE",
     "Write a further report from the same analysis; may be repeated", format_choices, .apply = add_report},
    {GROUP_OUTPUT, "quiet", 'q', NULL, "Leave out notes, the summary and progress", FIELD(is_quiet)},
    {GROUP_OUTPUT, "stats", 0, NULL, "Print times, work done and limits reached on standard error",
     FIELD(wants_statistics)},

    {GROUP_FINDINGS, "show-notes", 0, NULL, "Also show notes: findings that cost little or are less certain",
     FIELD(shows_notes)},
    {GROUP_FINDINGS, "rule", 0, "NAME=LEVEL", "Set a rule to off, note, warning or error; may be repeated",
     rule_choices, .apply = add_rule_level},
    {GROUP_FINDINGS, "profile", 0, "FILE",
     "Rank and level findings by the time in a .cpuprofile; may be repeated", .apply = add_profile},
    {GROUP_FINDINGS, "max-warnings", 0, "N", "Pass with up to N warnings", .apply = set_max_warnings},
    {GROUP_FINDINGS, "exit-zero", 0, NULL, "Pass whatever is found", FIELD(exits_zero)},
    {GROUP_FINDINGS, "sarif-category", 0, "NAME", "Tell this SARIF upload from others for the same commit",
     FIELD(sarif_category)},

    {GROUP_NEW, "write-baseline", 0, "FILE", "Record today's findings, and pass", FIELD(new_baseline)},
    {GROUP_NEW, "baseline", 0, "FILE", "Report only the findings that are not in this baseline",
     FIELD(baseline)},
    {GROUP_NEW, "prune-baseline", 0, NULL, "Remove the entries of `--baseline` that no longer occur",
     FIELD(prunes_baseline)},
    {GROUP_NEW, "since", 0, "REF", "Report only what is new or worse since this git revision", FIELD(since)},

    {GROUP_FIXES, "fix", 0, NULL, "Apply the fixes that no program could observe, and report what is left",
     FIELD(applies_fixes)},
    {GROUP_FIXES, "diff", 0, NULL, "Print the fixes as a unified diff, and change nothing",
     FIELD(shows_diff)},
    {GROUP_FIXES, "unsafe-fixes", 0, NULL, "Include the fixes that a program could observe",
     FIELD(allows_unsafe_fixes)},
    {GROUP_FIXES, "only", 0, "WHICH",
     "Fix only a rule's findings, or those at FILE:LINE[:COLUMN]; may be repeated", .apply = add_only},

    {GROUP_MEASURE, "save", 0, "FILE", "Save the run, for `--run` and `shapelint compare`", FIELD(saved_run)},
    {GROUP_MEASURE, "once", 0, NULL, "Run the command once, not twice; the shares are rougher",
     FIELD(runs_once)},
    {GROUP_MEASURE, "log", 0, "FILE",
     "Read this log of V8's, as from Chrome, and run nothing; may be repeated", .apply = add_log},
    {GROUP_MEASURE, "test", 0, "COMMAND",
     "With `--fix` or `--diff`, drop each fix that fails this shell command", FIELD(test_command)},
    {GROUP_MEASURE, "build", 0, "COMMAND", "Run this shell command before each fix is tested and timed",
     FIELD(build_command)},
    {GROUP_MEASURE, "pairs", 0, "N", "Time each fix in N pairs of runs, not 8", .apply = set_pairs},
    {GROUP_MEASURE, "time-limit", 0, "SECONDS", "Stop trying fixes after this long, not after 600",
     .apply = set_time_limit},

    {GROUP_SERVER, "stdio", 0, NULL, "Accepted for editors that pass it; there is no other transport",
     FIELD(names_stdio)},
    {GROUP_SERVER, "clientProcessId", 0, "PID", "End when this process does", .apply = set_client_process},

    {GROUP_GENERAL, "color", 0, "WHEN", "Use colour", colour_choices, .apply = set_colour},
    {GROUP_GENERAL, "help", 'h', NULL, "Print help", FIELD(wants_help)},
    {GROUP_GENERAL, "version", 'V', NULL, "Print the version", FIELD(wants_version)},
    {0},
};

const char *option_group_title(OptionGroup group) {
  static const char *const titles[] = {
      [GROUP_ANALYSIS] = "Analysis",    [GROUP_OUTPUT] = "Output",  [GROUP_FINDINGS] = "Findings",
      [GROUP_NEW] = "Only what is new", [GROUP_FIXES] = "Fixes",    [GROUP_SERVER] = "Language server",
      [GROUP_MEASURE] = "Measuring",    [GROUP_GENERAL] = "General"};
  return titles[group];
}

bool option_letter_takes_value(char letter) {
  for (const Option *option = options; option->name; option++) {
    if (option->letter == letter) return option->value != NULL;
  }
  return false;
}

bool option_takes_pair(const Option *option) { return option->value && strchr(option->value, '='); }

bool option_apply(const Option *option, Arguments *arguments, const char *value) {
  if (option->apply) return option->apply(arguments, value);
  void *field = (char *)arguments + option->field;
  if (option->value) {
    *(const char **)field = value;
  } else {
    *(bool *)field = true;
  }
  return true;
}
