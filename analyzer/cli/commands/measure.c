// `shapelint measure`: runs the user's command, and reports what shapes cost in it.
#include "cli/commands/measure.h"

#include "cli/commands/commands.h"
#include "cli/commands/logging.h"
#include "cli/io/output.h"
#include "cli/io/profiles.h"
#include "cli/trials/trials.h"
#include "measure/measure.h"
#include "observations/saved_run.h"
#include "os/path.h"

// A saved run lists the findings from this share up.
static const double LEAST_SAVED_SHARE = 0.001;

typedef struct {
  Locator locator;
  Measurer *measurer;
  uint32_t logs; // Those that are V8's.
  bool has_caches;
} Reading;

static void read_shapes(void *context, LogSource log) {
  Reading *reading = context;
  Recording recording = recording_read(log, &reading->locator);
  reading->logs += recording.v8_version != NULL;
  reading->has_caches |= recording.caches.count > 0;
  if (recording.v8_version) measurer_add_shapes(reading->measurer, &recording);
  arena_free(&recording.arena);
}

static void read_time(void *context, LogSource log) {
  measurer_add_time(((Reading *)context)->measurer, log);
}

static bool read_logs(const Arguments *arguments, Reading *reading, const Strings *shapes,
                      const Strings *times) {
  if (!logs_read(arguments, shapes, 1, read_shapes, reading)) return false;
  if (!arguments->runs_once) measurer_share_caches(reading->measurer);
  return logs_read(arguments, times, 2, read_time, reading);
}

static void announce(const Arguments *arguments, const char *text) {
  if (!arguments->is_quiet) remark("%s", text);
}

// Logging maps and counting blocks would distort the times, so each has a run of its own.
static bool run_command(Arguments *arguments, Reading *reading, ChildExit *ending) {
  const Strings *command = &arguments->program;
  Strings shapes = {0}, times = {0};
  ChildExit second = {0};
  Logging logging;
  bool is_done = logging_start(&logging, &arguments->arena);
  if (is_done && arguments->runs_once) {
    is_done = logging_run(&logging, LOG_SHAPES | LOG_TIME, command, ending, &times);
    shapes = times;
  } else if (is_done) {
    announce(arguments, "run 1 of 2, for the times");
    is_done = logging_run(&logging, LOG_TIME, command, ending, &times);
    if (is_done && times.count) {
      announce(arguments, "run 2 of 2, for the shapes; this one is slower");
      is_done = logging_run(&logging, LOG_SHAPES | LOG_COUNTS | LOG_UNOPTIMISED, command, &second, &shapes);
    }
  }
  if (ending->status == 0 || ending->was_interrupted) *ending = second.status ? second : *ending;
  is_done = is_done && read_logs(arguments, reading, &shapes, &times);
  logging_end(&logging);
  return is_done;
}

static bool check_result(const Arguments *arguments, const Reading *reading, const Observations *run,
                         const ChildExit *ending) {
  if (run->isolates && reading->has_caches) return true;
  if (!ending_check(ending)) return false;
  if (!arguments->logs.count) {
    return complain(
        reading->logs
            ? "the command ran none of the analysed files; if it runs compiled code, that needs source maps"
            : "the command started no Node process that wrote V8's log");
  }
  if (!reading->logs) return complain("%s is not a log of V8's", arguments->logs.items[0]);
  return complain(
      "the logs have no %s in the analysed files; V8 needs the flags `--prof --log-ic --log-maps --log-code "
      "--log-source-position --no-short-builtin-calls`, and compiled code needs source maps",
      run->isolates ? "inline caches" : "time");
}

Observations *measure_take(const Session *session, ChildExit *ending) {
  Arguments *arguments = session->arguments;
  Reading reading = {.locator = locator_for(arguments)};
  reading.locator.is_foreign = arguments->logs.count > 0;
  reading.measurer = measurer_new(session->analysis, &reading.locator);
  if (arguments->logs.count ? !read_logs(arguments, &reading, &arguments->logs, &arguments->logs)
                            : !run_command(arguments, &reading, ending))
    return NULL;
  Observations *run = measurer_finish(reading.measurer, session->report.directory, KEEP_COSTLY);
  locator_report(&reading.locator);
  return check_result(arguments, &reading, run, ending) ? run : NULL;
}

static bool save(const Session *session, Observations *run) {
  // Whatever a failed run never reached would later pass for cured.
  if (session->report.exit_status)
    return complain("%s was not written, since the run is incomplete", session->arguments->saved_run);
  Arena *arena = &session->arguments->arena;
  FindingList findings = report_worst_first(arena, &session->report, FOR_PROGRAMS);
  for (uint32_t i = 0; i < findings.count; i++) {
    const Finding *finding = findings.items[i];
    if (finding->share_basis != SHARE_MEASURED || finding->share < LEAST_SAVED_SHARE) continue;
    const char *file =
        path_relative(arena, run->folder, session->analysis->files.items[finding->place.file].real_path);
    vec_push(arena, &run->findings,
             (ObservedFinding){finding->rule, file, finding->function, finding->subject, finding->message,
                               place_start(session->analysis, finding->place).line, finding->share});
  }
  Output output;
  if (!output_open(arena, session->arguments->saved_run, &output)) return false;
  fputs(saved_run_write(arena, run).bytes, output.stream);
  return output_finish(&output);
}

static bool check_options(const Arguments *arguments) {
  if (!arguments->program.count == !arguments->logs.count) {
    return complain(
        arguments->logs.count
            ? "choose one of `--log` and a command"
            : "`shapelint measure` needs a command after `--`, as in `shapelint measure src -- node app.js`");
  }
  if (arguments->profiles.count || arguments->request.run_path)
    return complain("`shapelint measure` takes its own times, and no `--profile` or `--run`");
  // Before the command runs, which may take long.
  const char *folder = arguments->saved_run ? strrchr(arguments->saved_run, '/') : NULL;
  if (!folder || folder == arguments->saved_run) return true;
  Arena scratch = {0};
  bool exists =
      disk_status(arena_copy(&scratch, arguments->saved_run, (size_t)(folder - arguments->saved_run))).kind !=
      FILE_MISSING;
  arena_free(&scratch);
  return exists || complain("cannot write %s: its folder does not exist", arguments->saved_run);
}

static Status measure(Session *session) {
  ChildExit ending = {0};
  Observations *run = measure_take(session, &ending);
  if (!run || !session_observe(session, run)) return STATUS_FAILED;
  session->report.exit_status = ending.was_interrupted ? 0 : ending.status;
  bool is_saved = !session->arguments->saved_run || save(session, run);
  if (session->arguments->applies_fixes || session->arguments->shows_diff) {
    if (ending.was_interrupted) complain("interrupted; no file was changed");
    bool is_ready = !ending.was_interrupted && ending_check(&ending) && is_saved;
    return is_ready && trials_run(session) ? STATUS_CLEAN : STATUS_FAILED;
  }
  bool is_delivered = session_deliver(session, false);
  if (!ending_check(&ending) || !is_saved || !is_delivered) return STATUS_FAILED;
  return status_for(session->arguments, report_counts(&session->report));
}

Status run_measure(Arguments *arguments) {
  if (!check_options(arguments) || !trials_check_options(arguments)) return STATUS_FAILED;
  arguments->request.keeps_facts = arguments->request.ignores_saved_run = true;
  Session session;
  Status status = session_start(&session, arguments) ? measure(&session) : STATUS_FAILED;
  session_end(&session);
  return status;
}
