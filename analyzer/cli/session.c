#include "cli/session.h"

#include <errno.h>

#include "cli/commands/commands.h"
#include "cli/commands/watch.h"
#include "cli/fixing.h"
#include "cli/io/cache_file.h"
#include "cli/io/output.h"
#include "cli/io/profiles.h"
#include "os/path.h"
#include "project/limits.h"
#include "report/formats/text.h"

static const char default_stdin_filename[] = "stdin.js";

static bool overlay_standard_input(Session *session, const char *path) {
  Arena *arena = &session->arguments->arena;
  Buffer text = {.arena = arena};
  char block[16384];
  // The engine refuses what is past its limit, so there is no need to read on.
  while (text.count <= MAX_FILE_SIZE && !feof(stdin) && !ferror(stdin))
    buffer_add(&text, block, fread(block, 1, sizeof block, stdin));
  if (ferror(stdin)) return complain("cannot read standard input: %s", disk_error_text(errno));
  Overlay *overlay = ARENA_NEW(arena, Overlay);
  *overlay = (Overlay){path, {buffer_string(&text), text.count}};
  session->request.overlays = overlay;
  session->request.overlay_count = 1;
  return true;
}

static bool gather_paths(Session *session) {
  Arguments *arguments = session->arguments;
  const char *stdin_path = arguments->stdin_filename;
  Strings paths = {0};
  for (uint32_t i = 0; i < arguments->operands.count; i++) {
    const char *operand = arguments->operands.items[i];
    if (strcmp(operand, "-") != 0) {
      vec_push(&arguments->arena, &paths, operand);
    } else if (!stdin_path) {
      stdin_path = default_stdin_filename;
    }
  }
  if (stdin_path) vec_push(&arguments->arena, &paths, stdin_path);
  if (!paths.count) vec_push(&arguments->arena, &paths, ".");
  session->request.paths = paths.items;
  session->request.path_count = paths.count;
  return !stdin_path || overlay_standard_input(session, stdin_path);
}

static const char *repository_above(Arena *arena, const char *folder) {
  while (folder && disk_status(path_join(arena, folder, ".git")).kind == FILE_MISSING)
    folder = path_parent(arena, folder);
  return folder;
}

// The repository of the working directory, or else that of the code, or else the working directory itself.
static const char *find_root(Arena *arena, const Analysis *analysis, const char *directory) {
  const char *root = repository_above(arena, directory);
  for (uint32_t i = 0; !root && i < analysis->files.count; i++) {
    if (!analysis->files.items[i].is_reported) continue;
    root = repository_above(arena, path_parent(arena, analysis->files.items[i].real_path));
    break;
  }
  return root ? root : directory;
}

static void suggest_command(Arguments *arguments) {
  if (arguments->command || !arguments->operands.count) return;
  const char *first = arguments->operands.items[0];
  Strings names = {0};
  for (const Command *command = commands; command->name; command++)
    vec_push(&arguments->arena, &names, command->name);
  const char *meant = strcmp(first, "help") == 0 ? "--help" : likely_meant(first, &names);
  if (meant && disk_status(first).kind == FILE_MISSING) remark("did you mean `shapelint %s`?", meant);
}

static void name_skipped(const Analysis *analysis) {
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    const Skipped *skipped = &analysis->skipped.items[i];
    bool has_position = skipped->reason[0] >= '1' && skipped->reason[0] <= '9';
    remark("skipped %s:%s%s", skipped->path, has_position ? "" : " ", skipped->reason);
  }
}

bool session_start(Session *session, Arguments *arguments) {
  *session = (Session){.arguments = arguments, .request = arguments->request};
  const char *directory = disk_real_path(&arguments->arena, ".");
  if (!directory) return complain("cannot find the working directory: %s", disk_error_text(errno));
  if (!destinations_check(arguments) || !gather_paths(session) || !profiles_read(session)) return false;
  session->request.levels = arguments->levels.items;
  session->request.level_count = arguments->levels.count;
  for (uint32_t i = 0; destination_at(arguments, i); i++) {
    if (destination_at(arguments, i)->format->needs_facts)
      session->request.keeps_facts = session->request.wants_sites = true;
  }
  if (!arguments->is_quiet) meter_attach(&session->meter, &session->request);

  Request once = session->request;
  once.drops_code = true;
  Analysis *analysis = session->analysis =
      arguments->watch ? watch_analyse(arguments->watch, &session->request) : engine_analyse(&once);
  meter_clear(&session->meter);
  if (arguments->watch && !watch_accept(arguments->watch, analysis)) return false;
  if (!arguments->has_fixed) name_skipped(analysis);
  if (analysis->error) {
    complain("%s", analysis->error);
    suggest_command(arguments);
    return false;
  }
  profiles_check_match(session);
  session->report = (Report){.analysis = analysis,
                             .directory = directory,
                             .root = find_root(&arguments->arena, analysis, directory),
                             .shows_notes = arguments->shows_notes,
                             .is_quiet = arguments->is_quiet,
                             .sarif_category = arguments->sarif_category};
  return true;
}

bool session_observe(Session *session, const Observations *observations) {
  session->request.observations = session->arguments->request.observations = observations;
  analysis_free(session->analysis);
  session->report.analysis = session->analysis = engine_analyse(&session->request);
  meter_clear(&session->meter);
  return !session->analysis->error || complain("%s", session->analysis->error);
}

static bool deliver(Session *session, const Destination *destination, bool of_sites) {
  Output output = {.stream = stdout};
  if (destination->path && !output_open(&session->arguments->arena, destination->path, &output)) return false;
  session->report.look = console_look(session->arguments, output.stream);
  (of_sites ? destination->format->write_sites : destination->format->write_findings)(&session->report,
                                                                                      output.stream);
  if (destination->path) return output_finish(&output);
  fflush(stdout); // Before anything more on standard error. A failure is reported at exit.
  return true;
}

static void save_cache(const Session *session) {
  if (session->analysis && session->arguments->open_cache) cache_file_save(session->arguments->open_cache);
}

bool session_deliver(Session *session, bool of_sites) {
  save_cache(session);
  Fixes *fixes = of_sites ? NULL : fixing_for_reports(session);
  session->report.fixes = fixes;
  // Standard output comes last, as a reader that quits early ends the process.
  bool is_delivered = true;
  for (uint32_t i = session->arguments->further_reports.count + 1; i-- > 0;) {
    is_delivered &= deliver(session, destination_at(session->arguments, i), of_sites);
  }
  if (session->arguments->wants_statistics) statistics_write(session->analysis, stderr);
  fixes_free(fixes);
  session->report.fixes = NULL;
  return is_delivered;
}

void session_end(Session *session) {
  save_cache(session);
  if (session->analysis && !session->arguments->watch) analysis_free(session->analysis);
}
