// `shapelint verify`: runs the user's command, and holds the predicted findings to what V8 did.
#include "verify/verify.h"

#include "cli/commands/commands.h"
#include "cli/commands/logging.h"
#include "cli/io/profiles.h"
#include "measure/measure.h"

typedef struct {
  Locator locator;
  Verifier *verifier;
  Measurer *measurer;
} Reading;

static void read_shapes(void *context, LogSource log) {
  Reading *reading = context;
  Recording recording = recording_read(log, &reading->locator);
  if (recording.v8_version) {
    Isolate isolate = measurer_add_shapes(reading->measurer, &recording);
    verifier_add(reading->verifier, &isolate);
  }
  arena_free(&recording.arena);
}

static void read_time(void *context, LogSource log) {
  measurer_add_time(((Reading *)context)->measurer, log);
}

static bool observe(Session *session, Reading *reading, ChildExit *ending) {
  Arguments *arguments = session->arguments;
  Needs needs = verification_needs(session->analysis);
  unsigned contents = LOG_SHAPES | LOG_COUNTS | LOG_UNOPTIMISED | (needs.map_details ? LOG_MAP_DETAILS : 0) |
                      (needs.samples ? LOG_TIME : 0);
  Strings logs = {0};
  Logging logging;
  bool is_done = logging_start(&logging, &arguments->arena) &&
                 logging_run(&logging, contents, &arguments->program, ending, &logs) &&
                 logs_read(arguments, &logs, 1, read_shapes, reading) &&
                 (!needs.samples || logs_read(arguments, &logs, 2, read_time, reading));
  logging_end(&logging);
  return is_done;
}

// The engine finds the causes of what the prediction missed, given the real maps.
static void explain_misses(const Session *session, const Reading *reading, Verification *verification) {
  Request request = session->request;
  request.observations = measurer_finish(reading->measurer, session->report.directory, KEEP_MEGAMORPHIC);
  request.profile = NULL;
  request.progress = NULL;
  request.keeps_facts = request.wants_sites = false;
  Analysis *observed = engine_analyse(&request);
  if (!observed->error)
    verification_add_causes(&session->arguments->arena, verification, session->analysis, observed);
  analysis_free(observed);
}

// A finding that the run refutes does not count.
static Status status_of(const Session *session) {
  Arena *arena = &session->arguments->arena;
  FindingList findings = report_findings(arena, &session->report, FOR_PEOPLE);
  Counts counts = {0};
  for (uint32_t i = 0; i < findings.count; i++) {
    if (findings.items[i]->confirmation == CONFIRMATION_REFUTED) continue;
    counts.errors += findings.items[i]->level == LEVEL_ERROR;
    counts.warnings += findings.items[i]->level == LEVEL_WARNING;
  }
  return status_for(session->arguments, counts);
}

static Status verify(Session *session) {
  Reading reading = {.locator = locator_for(session->arguments)};
  reading.measurer = measurer_new(session->analysis, &reading.locator);
  reading.verifier = verifier_new(&session->arguments->arena, session->analysis, reading.measurer);
  ChildExit ending = {0};
  if (!observe(session, &reading, &ending)) return STATUS_FAILED;
  Verification *verification = ARENA_NEW(&session->arguments->arena, Verification);
  *verification = verifier_finish(reading.verifier);
  verification->exit_status = ending.status;
  if (verification->missed.count) explain_misses(session, &reading, verification);
  locator_report(&reading.locator);
  if (!verification->isolates) {
    if (ending_check(&ending)) complain("the command started no Node process that wrote V8's log");
    return STATUS_FAILED;
  }
  if (!verification->accesses_run)
    remark(
        "the command ran no access of the analysed files; if it runs compiled code, that needs source maps");
  session->report.verification = verification;
  bool is_delivered = session_deliver(session, false);
  return ending_check(&ending) && is_delivered ? status_of(session) : STATUS_FAILED;
}

Status run_verify(Arguments *arguments) {
  if (!arguments->program.count) {
    complain("`shapelint verify` needs a command after `--`, as in `shapelint verify src -- node app.js`");
    return STATUS_FAILED;
  }
  arguments->request.keeps_facts = arguments->request.ignores_saved_run = true;
  Session session;
  Status status = session_start(&session, arguments) ? verify(&session) : STATUS_FAILED;
  session_end(&session);
  return status;
}
