// `shapelint compare`: two saved runs, side by side.
#include "cli/commands/commands.h"
#include "cli/io/console.h"
#include "cli/io/destinations.h"
#include "cli/io/output.h"
#include "observations/saved_run.h"
#include "observe/sourcemap/locator.h"
#include "report/compare/runs.h"

static bool read_run(Arena *arena, const char *path, Observations *run) {
  Text text = {0};
  const char *error = read_large_file(arena, path, &text);
  if (!error) error = saved_run_read(arena, text, run);
  return !error || complain("%s:%s%s", path, error[0] >= '1' && error[0] <= '9' ? "" : " ", error);
}

static bool compare(Arguments *arguments) {
  if (arguments->operands.count != 2)
    return complain(
        "`shapelint compare` needs two saved runs, as in `shapelint compare before.json after.json`");
  const char *format = arguments->output.format ? arguments->output.format->name : "text";
  bool is_json = strcmp(format, "json") == 0;
  if ((!is_json && strcmp(format, "text") != 0) || arguments->further_reports.count)
    return complain("`shapelint compare` writes one report, as text or json");
  Observations before, after;
  if (!destinations_check(arguments) || !read_run(&arguments->arena, arguments->operands.items[0], &before) ||
      !read_run(&arguments->arena, arguments->operands.items[1], &after))
    return false;
  Output output = {.stream = stdout};
  if (arguments->output.path && !output_open(&arguments->arena, arguments->output.path, &output))
    return false;
  if (is_json) {
    runs_write_json(&before, &after, output.stream);
  } else {
    runs_write_text(&before, &after, console_look(arguments, output.stream), output.stream);
  }
  return !arguments->output.path || output_finish(&output);
}

Status run_compare(Arguments *arguments) { return compare(arguments) ? STATUS_CLEAN : STATUS_FAILED; }
