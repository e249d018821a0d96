// `shapelint check`, the default command.
#include "cli/commands/commands.h"
#include "cli/fixing.h"
#include "cli/io/baseline_file.h"
#include "cli/since.h"

static bool check_combination(const Arguments *arguments) {
  if (!!arguments->baseline + !!arguments->new_baseline + !!arguments->since > 1) {
    return complain("choose one of `--baseline`, `--write-baseline` and `--since`");
  }
  if (arguments->prunes_baseline && !arguments->baseline)
    return complain("`--prune-baseline` needs `--baseline FILE`");
  return fixing_check_options(arguments);
}

// Marks the findings that are not new. Errors in the options are reported before the slow analysis starts.
static bool analyse(Session *session, Arguments *arguments) {
  BaselineFile baseline = {0};
  Revision revision = {0};
  if (!check_combination(arguments)) return false;
  if (arguments->baseline && !baseline_file_read(&arguments->arena, arguments->baseline, &baseline))
    return false;
  if (arguments->new_baseline && !baseline_file_start(&arguments->arena, arguments->new_baseline, &baseline))
    return false;
  if (arguments->since && !revision_load(arguments, &revision)) return false;

  arguments->request.wants_sites = arguments->since != NULL;
  if (!session_start(session, arguments)) return false;
  if (arguments->baseline) return baseline_file_apply(&baseline, session);
  if (arguments->new_baseline) return baseline_file_record(&baseline, session);
  if (arguments->since) revision_compare(&revision, session);
  return true;
}

Status status_for(const Arguments *arguments, Counts counts) {
  if (arguments->exits_zero) return STATUS_CLEAN;
  bool has_too_many = counts.warnings > arguments->max_warnings;
  if (has_too_many && arguments->max_warnings) {
    remark("%u warnings are more than `--max-warnings %u` allows", counts.warnings, arguments->max_warnings);
  }
  return counts.errors || has_too_many ? STATUS_FINDINGS : STATUS_CLEAN;
}

static bool check(Session *session, Arguments *arguments) {
  if (!analyse(session, arguments)) return false;
  Fixing fixing = fixing_run(session);
  if (fixing.has_written) {
    session_end(session);
    *session = (Session){0};
    arguments->has_fixed = true;
    if (!analyse(session, arguments)) return false;
  }
  return (fixing.has_printed || session_deliver(session, false)) && !fixing.has_failed;
}

Status run_check(Arguments *arguments) {
  Session session = {0};
  Status status =
      check(&session, arguments) ? status_for(arguments, report_counts(&session.report)) : STATUS_FAILED;
  session_end(&session);
  return status;
}
