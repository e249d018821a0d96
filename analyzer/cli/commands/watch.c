// Changes are found by asking for the status of each path that the last run looked at. That works alike on
// every system and on mounted folders, and covers the paths where an import found nothing.
#include "cli/commands/watch.h"

#include "base/hash.h"
#include "cli/io/console.h"
#include "engine/draft.h"
#include "os/clock.h"
#include "os/parallel.h"
#include "os/terminal.h"

enum {
  // Too short for a person to notice.
  MIN_PAUSE_MS = 100,
  PATHS_PER_MS = 25, // A stat takes a microsecond or two, so polling costs a few percent of a core.
  SETTLING_MS = 30,  // Saving a file may take several writes.
};

struct Watch {
  Arena arena;
  const Arguments *arguments;
  Analysis *latest;
  // What says which findings are old: the baseline, git's folder, or NULL.
  const char *reference;
  uint64_t reference_version, reference_meaning;
  Digest reported;                // Of all that the last report came from.
  bool has_analysed, has_changed; // In this round.
};

static uint64_t reference_version(const Watch *watch) {
  return watch->reference ? disk_status(watch->reference).version : 0;
}

void watch_revision(Watch *watch, const char *git_folder, uint64_t version, const char *commit) {
  if (!watch->reference) watch->reference = arena_string(&watch->arena, git_folder);
  watch->reference_version = version;
  watch->reference_meaning = hash_string(commit);
}

static uint32_t pause_for(const Analysis *analysis) {
  return MIN_PAUSE_MS + analysis->input_count / PATHS_PER_MS;
}

// Further samples, which one thread takes while another looks for an edit that would waste them.
typedef struct {
  Request request;
  const Analysis *draft;
  Analysis *settled;
  atomic_bool is_over;
} Settling;

static void settle_or_poll(void *context, uint32_t job, uint32_t worker) {
  (void)worker;
  Settling *settling = context;
  if (job == 0) {
    settling->settled = engine_analyse(&settling->request);
  } else {
    while (!settling->is_over && !analysis_is_edited(settling->draft))
      clock_sleep(pause_for(settling->draft));
  }
  settling->is_over = true;
}

// NULL if an edit came first.
static Analysis *settle(const Request *request, const Analysis *draft) {
  Settling settling = {.request = *request, .draft = draft};
  settling.request.cancelled = &settling.is_over;
  parallel_for(2, 2, settle_or_poll, &settling);
  if (!settling.settled->was_cancelled) return settling.settled;
  analysis_free(settling.settled);
  return NULL;
}

static bool replaces_reports(const Arguments *arguments) {
  return !arguments->output.path && terminal_is_attached(stdout);
}

// Only a person gets a draft, in place of the last report. Reports that check fixes or compare revisions
// analyse again, and so would not be quick.
static bool wants_draft(const Watch *watch, const Analysis *draft) {
  const Arguments *arguments = watch->arguments;
  if (!replaces_reports(arguments) || arguments->further_reports.count || arguments->since ||
      arguments->shows_diff || arguments->output.format->fixes == FIXES_CHECKED)
    return false;
  return !analysis_is_small(draft) && !(watch->latest && digest_equal(watch->latest->digest, draft->digest));
}

Analysis *watch_analyse(const Watch *watch, const Request *request) {
  Request quick = *request;
  quick.further_samples = SAMPLES_IF_CACHED;
  for (bool is_restart = false;; is_restart = true) {
    Analysis *draft = engine_analyse(&quick);
    if (!draft->lacks_samples) return draft;
    if (wants_draft(watch, draft)) {
      if (watch->latest) draft_keep_levels(draft, watch->latest);
      return draft;
    }
    // Only once, or a file that some tool keeps writing would put the report off for ever.
    Analysis *settled = is_restart ? engine_analyse(request) : settle(request, draft);
    analysis_free(draft);
    if (settled) return settled;
    clock_sleep(SETTLING_MS);
  }
}

bool watch_accept(Watch *watch, Analysis *analysis) {
  analysis_free(watch->latest);
  watch->latest = analysis;
  watch->has_analysed = true;
  Digest digest = analysis->digest;
  digest_add_number(&digest, watch->reference_meaning);
  watch->has_changed = !digest_equal(digest, watch->reported);
  watch->reported = digest;
  if (watch->has_changed && replaces_reports(watch->arguments)) {
    fputs("\x1b[H\x1b[2J", stdout);
    fflush(stdout);
  }
  return watch->has_changed;
}

static void wait_for_change(const Watch *watch) {
  do {
    clock_sleep(pause_for(watch->latest));
  } while (!analysis_is_outdated(watch->latest) && reference_version(watch) == watch->reference_version);
  clock_sleep(SETTLING_MS);
}

static bool can_watch(const Arguments *arguments) {
  bool reads_standard_input = arguments->stdin_filename != NULL;
  for (uint32_t i = 0; i < arguments->operands.count; i++)
    reads_standard_input |= strcmp(arguments->operands.items[i], "-") == 0;
  if (reads_standard_input) return complain("`--watch` cannot read standard input");
  if (arguments->program.count)
    return complain("`--watch` would run the command on every change; leave it out");
  if (arguments->applies_fixes)
    return complain("`--watch` would fix files while they are being edited; use `--diff`");
  if (arguments->new_baseline || arguments->prunes_baseline)
    return complain("`--watch` would rewrite the baseline on every change; run that once, without it");
  return true;
}

Status watch_run(const Command *command, const Arguments *arguments) {
  if (!can_watch(arguments)) return STATUS_FAILED;
  Watch watch = {.arguments = arguments, .reference = arguments->baseline};
  for (;;) {
    // A command changes its arguments, and fills their arena.
    Arguments round = *arguments;
    round.arena = (Arena){0};
    round.operands = (Strings){0};
    for (uint32_t i = 0; i < arguments->operands.count; i++)
      vec_push(&round.arena, &round.operands, arguments->operands.items[i]);
    round.watch = &watch;
    round.request.lists_inputs = true;
    watch.has_analysed = false;
    watch.reference_version = watch.reference_meaning = reference_version(&watch);
    command->run(&round);
    arena_free(&round.arena);
    if (!watch.has_analysed || fflush(stdout) != 0) break;
    if (watch.latest->lacks_samples) {
      remark("this is a draft, which further samples may change");
      continue;
    }
    if (watch.has_changed && !arguments->is_quiet) remark("watching for changes; Ctrl-C stops");
    wait_for_change(&watch);
  }
  analysis_free(watch.latest);
  arena_free(&watch.arena);
  return STATUS_FAILED;
}
