// `shapelint verify`, the one command that runs the user's code.
#include "verify/verify.h"

#include <errno.h>

#include "cli/commands/commands.h"
#include "cli/commands/logging.h"
#include "cli/io/profiles.h"
#include "os/child.h"

static bool read_logs(const Logging *logging, Verifier *verifier) {
  Strings logs = logging_list(logging);
  for (uint32_t i = 0; i < logs.count; i++) {
    FILE *log = fopen(logs.items[i], "rb");
    if (!log) return complain("cannot read %s: %s", logs.items[i], disk_error_text(errno));
    verifier_read(verifier, log);
    fclose(log);
  }
  return true;
}

static bool observe(Session *session, Verifier *verifier, ChildExit *ending) {
  Arguments *arguments = session->arguments;
  child_forward_signals();
  Logging logging;
  bool is_done =
      logging_start(&logging, &arguments->arena, verification_needs_map_details(session->analysis));
  int error =
      is_done ? child_run(&arguments->arena, logging_command(&logging, &arguments->program), ending) : 0;
  if (error) is_done = complain("cannot run `%s`: %s", arguments->program.items[0], disk_error_text(error));
  if (ending->was_terminated) is_done = complain("stopped by a signal");
  is_done = is_done && read_logs(&logging, verifier);
  logging_end(&logging);
  return is_done;
}

static bool check_ending(const ChildExit *ending) {
  if (ending->status == 0 || ending->was_interrupted) return true;
  if (ending->signal) return complain("the command failed: signal %d ended it", ending->signal);
  return complain("the command failed with exit status %d", ending->status);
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
  Locator locator = locator_for(session->arguments);
  Verifier *verifier = verifier_new(session->analysis, &locator);
  ChildExit ending = {0};
  if (!observe(session, verifier, &ending)) return STATUS_FAILED;
  Verification *verification = ARENA_NEW(locator.arena, Verification);
  *verification = verifier_finish(verifier);
  verification->exit_status = ending.status;
  locator_report(&locator);
  if (!verification->isolates) {
    if (check_ending(&ending)) complain("the command started no Node process that wrote V8's log");
    return STATUS_FAILED;
  }
  if (!verification->accesses_run)
    remark(
        "the command ran no access of the analysed files; if it runs compiled code, that needs source maps");
  session->report.verification = verification;
  bool is_delivered = session_deliver(session, false);
  return check_ending(&ending) && is_delivered ? status_of(session) : STATUS_FAILED;
}

Status run_verify(Arguments *arguments) {
  if (!arguments->program.count) {
    complain("`shapelint verify` needs a command after `--`, as in `shapelint verify src -- node app.js`");
    return STATUS_FAILED;
  }
  arguments->request.keeps_facts = true;
  Session session;
  Status status = session_start(&session, arguments) ? verify(&session) : STATUS_FAILED;
  session_end(&session);
  return status;
}
