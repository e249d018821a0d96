#include "cli/fixing.h"

#include <errno.h>

#include "cli/choice.h"
#include "os/path.h"
#include "os/process.h"
#include "os/terminal.h"
#include "os/write.h"

static bool reads_standard_input(const Arguments *arguments) {
  for (uint32_t i = 0; i < arguments->operands.count; i++)
    if (strcmp(arguments->operands.items[i], "-") == 0) return true;
  return arguments->stdin_filename;
}

bool fixing_check_options(const Arguments *arguments) {
  if (!arguments->applies_fixes && !arguments->shows_diff) {
    const char *option = arguments->only.count            ? "only"
                         : arguments->allows_unsafe_fixes ? "unsafe-fixes"
                                                          : NULL;
    return !option || complain("`--%s` needs `--fix` or `--diff`", option);
  }
  if (arguments->new_baseline || arguments->prunes_baseline)
    return complain("fix first, and write the baseline in a run of its own");
  bool is_filter = !arguments->shows_diff && reads_standard_input(arguments);
  if ((arguments->shows_diff || is_filter) && (arguments->output.path || arguments->further_reports.count))
    return complain(
        "%s on standard output, and no report",
        is_filter ? "with standard input, `--fix` prints the fixed code" : "`--diff` prints a diff");
  for (uint32_t i = 0; is_filter && i < arguments->operands.count; i++)
    if (strcmp(arguments->operands.items[i], "-") != 0)
      return complain("`--fix` takes standard input or paths, not both");
  return true;
}

static bool is_unchanged(Arena *arena, const RevisedFile *file) {
  Text now;
  FileStatus status = disk_status(file->real_path);
  return status.kind == FILE_REGULAR && status.size == file->original.length &&
         disk_read(arena, file->real_path, file->original.length, &now) == 0 &&
         text_equal(now, file->original);
}

static const char *replace_by_draft(Arena *arena, const RevisedFile *file) {
  static const char changed[] = "it has changed since it was analysed";
  const char *name = arena_format(arena, ".shapelint-%u.tmp", process_id());
  const char *draft = path_join(arena, path_parent(arena, file->real_path), name);
  int error = file_write_like(draft, file->text, file->real_path);
  if (error == EMLINK) return "it has other hard links";
  if (error) return error == ENOENT ? changed : disk_error_text(error);
  // This comes last, to leave the least time for another writer.
  bool may_replace = is_unchanged(arena, file);
  if (may_replace) error = file_replace(draft, file->real_path);
  if (may_replace && !error) return NULL;
  remove(draft);
  return error ? disk_error_text(error) : changed;
}

// An interrupt waits until the draft is in place or gone.
const char *fixing_write(Arena *arena, const RevisedFile *file) {
  process_block_signals(true);
  const char *reason = replace_by_draft(arena, file);
  process_block_signals(false);
  return reason;
}

// A terminal must not obey escape sequences in the code. Anything else gets the exact bytes, to apply.
static void print_diff(const Arguments *arguments, Text diff) {
  Page page = page_open(stdout, console_look(arguments, stdout));
  bool is_exact = !page.look.has_colour && !terminal_is_attached(stdout);
  if (is_exact) fwrite(diff.bytes, 1, diff.length, stdout);
  for (uint32_t start = 0, end, line = 0; !is_exact && start < diff.length; start = end + 1, line++) {
    end = (uint32_t)((const char *)memchr(diff.bytes + start, '\n', diff.length - start) - diff.bytes);
    char sign = diff.bytes[start];
    Style style = line < 2      ? STYLE_BOLD
                  : sign == '-' ? STYLE_ERROR
                  : sign == '+' ? STYLE_NOTE
                  : sign == '@' ? STYLE_FRAME
                                : STYLE_PLAIN;
    page_add_text(&page, style, (Text){diff.bytes + start, end - start - (diff.bytes[end - 1] == '\r')});
    page_end_line(&page);
  }
  page_close(&page);
}

static void print_fixed_input(const Session *session, const Revisions *revisions) {
  Text text = revisions->files.count ? revisions->files.items[0].text : session->request.overlays[0].text;
  fwrite(text.bytes, 1, text.length, stdout);
}

static void summarise(Arguments *arguments, const Revisions *revisions, uint32_t files) {
  Arena *arena = &arguments->arena;
  const char *done = "nothing to fix";
  if (files > 0) {
    done = arena_format(
        arena, "%s %s in %s", arguments->shows_diff ? "would fix" : "fixed",
        files == revisions->files.count ? counted(arena, revisions->fixed, "finding") : "some findings",
        counted(arena, files, "file"));
  } else if (revisions->files.count > 0) {
    return;
  }
  if (revisions->unsafe_left == 0) remark("%s", done);
  if (revisions->unsafe_left > 0)
    remark("%s; `--unsafe-fixes` has fixes for %s", files ? done : "no safe fixes",
           counted(arena, revisions->unsafe_left, files ? "other finding" : "finding"));
}

Fixing fixing_deliver(Session *session, const Revisions *revisions) {
  Arguments *arguments = session->arguments;
  Arena *arena = &arguments->arena;
  Fixing fixing = {.has_printed = arguments->shows_diff || reads_standard_input(arguments)};
  uint32_t files = revisions->files.count;
  if (fixing.has_printed && !arguments->shows_diff) print_fixed_input(session, revisions);
  for (const RevisedFile *file = revisions->files.items;
       file < revisions->files.items + revisions->files.count; file++) {
    if (arguments->shows_diff) {
      // No patch applies through a link.
      const char *real_path = path_relative(arena, session->report.directory, file->real_path);
      print_diff(arguments, revised_diff(arena, file, real_path));
    }
    if (fixing.has_printed) continue;
    const char *reason = fixing_write(arena, file);
    if (reason) complain("did not fix %s: %s", file->path, reason);
    files -= reason != NULL;
    *(reason ? &fixing.has_failed : &fixing.has_written) = true;
  }
  fflush(stdout);
  if (!arguments->is_quiet) summarise(arguments, revisions, files);
  return fixing;
}

Fixing fixing_run(Session *session) {
  Arguments *arguments = session->arguments;
  if (!arguments->applies_fixes && !arguments->shows_diff) return (Fixing){0};
  RevisionScope scope;
  if (!choice_scope(session, &scope)) return (Fixing){.has_printed = true, .has_failed = true};
  Revisions revisions = revise(&arguments->arena, &session->request, session->analysis, scope);
  return fixing_deliver(session, &revisions);
}

Fixes *fixing_for_reports(const Session *session) {
  FixUse use = FIXES_UNUSED;
  for (uint32_t i = 0; destination_at(session->arguments, i); i++)
    if (destination_at(session->arguments, i)->format->fixes > use)
      use = destination_at(session->arguments, i)->format->fixes;
  if (use == FIXES_UNUSED) return NULL;
  Arena scratch = {0};
  FindingList shown =
      report_findings(&scratch, &session->report, use == FIXES_HINTED ? FOR_PEOPLE : FOR_PROGRAMS);
  bool *wanted = ARENA_ARRAY(&scratch, bool, session->analysis->findings.count);
  for (uint32_t i = 0; i < shown.count; i++)
    wanted[shown.items[i] - session->analysis->findings.items] = !shown.items[i]->remedy.is_slight;
  Fixes *fixes = fixes_propose(session->analysis, wanted, session->request.jobs);
  // After `--fix`, what is still proposed has been tried and has failed, or was not allowed.
  if (use == FIXES_CHECKED || session->arguments->applies_fixes) fixes_check(fixes, &session->request);
  arena_free(&scratch);
  return fixes;
}
