#include "cli/trials/bench.h"

#include <errno.h>
#include <math.h>

#include "os/child.h"
#include "os/mirror.h"
#include "os/path.h"
#include "os/timed.h"
#include "os/write.h"

typedef enum { PHASE_BUILD, PHASE_TESTS, PHASE_BENCHMARK } BenchStep;
typedef enum { SIDE_ORIGINAL, SIDE_EDITED } Side;

// A command hangs if it takes this many times as long as on the unchanged code, and this much more.
enum { HANG_FACTOR = 10, HANG_MILLISECONDS = 10000, SHOWN_LOG_BYTES = 2000, MAX_LOG_BYTES = 1 << 26 };

static const char *const step_names[] = {"build", "test command", "benchmark"};

// Its repository if the working directory is in that, so that a workspace's packages find each other.
static const char *project_root(const Session *session) {
  const Report *report = &session->report;
  return path_within(report->root, report->directory) ? report->root : report->directory;
}

bool bench_holds(const Session *session, const char *real_path) {
  const char *inside = path_within(project_root(session), real_path);
  return inside && !path_passes_through(inside, "node_modules .git");
}

// Both copies have paths of one length.
static const char *copy_of(const Bench *bench, Side side, const char *path) {
  Arena *arena = &bench->session->arguments->arena;
  return path_join(arena, path_join(arena, bench->folder, side == SIDE_ORIGINAL ? "old" : "new"),
                   path_within(bench->root, path));
}

// A command that names the project by its absolute path must run the copy.
static const char *redirected(const Bench *bench, Side side, const char *text) {
  Buffer result = {.arena = &bench->session->arguments->arena};
  size_t length = strlen(bench->root);
  for (const char *start = text; *text;) {
    bool is_root = strncmp(text, bench->root, length) == 0 && strchr("/ '\"", text[length]) &&
                   (text == start || strchr(" '\"=", text[-1]));
    if (is_root) buffer_add_string(&result, copy_of(bench, side, bench->root));
    if (!is_root) buffer_add_char(&result, *text);
    text += is_root ? length : 1;
  }
  return buffer_string(&result);
}

static const char *command_of(const Bench *bench, BenchStep step, Side side) {
  Arguments *arguments = bench->session->arguments;
  const char *given = step == PHASE_BUILD ? arguments->build_command : arguments->test_command;
  if (step != PHASE_BENCHMARK) return given ? redirected(bench, side, given) : NULL;
  Buffer line = {.arena = &arguments->arena};
  for (uint32_t i = 0; i < arguments->program.count; i++)
    buffer_format(&line, "%s ",
                  timed_quote(line.arena, redirected(bench, side, arguments->program.items[i])));
  return buffer_string(&line);
}

static const char *log_of(const Bench *bench) {
  return path_join(&bench->session->arguments->arena, bench->folder, "log");
}

static bool is_over(const Bench *bench) {
  return bench->is_interrupted || bench->has_failed || clock_now() > bench->deadline;
}

// Whether it succeeded, as a command that was not given does.
static bool run_step(Bench *bench, BenchStep step, Side side, double *seconds) {
  const char *line = command_of(bench, step, side);
  if (!line) return true;
  if (is_over(bench)) return false;
  Moment limit = bench->longest[step] ? clock_now() + bench->longest[step] : NEVER;
  Timed run = {0};
  int error = timed_run(line, copy_of(bench, side, bench->session->report.directory), log_of(bench),
                        limit < bench->deadline ? limit : bench->deadline, &run);
  if (error) bench->has_failed = !complain("cannot run the %s: %s", step_names[step], disk_error_text(error));
  bench->is_interrupted |= run.end == TIMED_INTERRUPTED || timed_is_interrupted();
  if (seconds) *seconds = run.seconds;
  return !error && run.end == TIMED_ENDED && run.status == 0;
}

static void show_log(const Bench *bench) {
  uint64_t size = disk_status(log_of(bench)).size;
  Text log;
  if (size > MAX_LOG_BYTES ||
      disk_read(&bench->session->arguments->arena, log_of(bench), (uint32_t)size, &log) != 0)
    return;
  for (const char *line = log.bytes + (log.length > SHOWN_LOG_BYTES ? log.length - SHOWN_LOG_BYTES : 0);
       *line;) {
    size_t length = strcspn(line, "\r\n");
    if (length > 0) remark("  %.*s", (int)length, line);
    line += length + (line[length] != '\0');
  }
}

static bool make_copies(Bench *bench) {
  Arena *arena = &bench->session->arguments->arena;
  bench->folder = folder_make_temporary(arena, "shapelint-trials");
  if (!bench->folder) return complain("cannot make a temporary folder: %s", disk_error_text(errno));
  for (Side side = SIDE_ORIGINAL; side <= SIDE_EDITED; side++) {
    const char *failed;
    int error = mirror_make(arena, bench->root, copy_of(bench, side, bench->root), &failed);
    bench->is_interrupted = error == EINTR;
    if (error)
      return !bench->is_interrupted && complain("cannot copy %s: %s", failed, disk_error_text(error));
  }
  // Node also looks for packages above the project.
  for (const char *above = path_parent(arena, bench->root); above; above = path_parent(arena, above)) {
    const char *packages = path_join(arena, above, "node_modules");
    if (disk_status(packages).kind != FILE_MISSING &&
        mirror_link(packages, path_join(arena, bench->folder, "node_modules")) == 0)
      break;
  }
  return true;
}

bool bench_open(Bench *bench, const Session *session, Moment deadline) {
  *bench = (Bench){.session = session, .root = project_root(session), .deadline = deadline};
  child_set_up();
  child_forward_signals();
  if (!make_copies(bench)) return false;
  for (BenchStep step = PHASE_BUILD; step <= PHASE_BENCHMARK; step++) {
    Moment start = clock_now();
    if (!run_step(bench, step, SIDE_ORIGINAL, NULL)) {
      if (bench->is_interrupted || bench->has_failed) return false;
      if (is_over(bench)) return complain("the time was up before any fix was tried; raise `--time-limit`");
      complain("the %s fails on a copy of the project with no fix in it", step_names[step]);
      show_log(bench);
      return false;
    }
    Moment taken = clock_now() - start;
    bench->longest[step] = HANG_FACTOR * taken + HANG_MILLISECONDS;
    bench->trial_time += step == PHASE_BENCHMARK ? taken * (2 * session->arguments->pairs + 1) : taken;
  }
  return true;
}

static void write_files(Bench *bench, const Revisions *revisions, bool is_edited) {
  for (uint32_t i = 0; !bench->has_failed && i < revisions->files.count; i++) {
    const RevisedFile *file = &revisions->files.items[i];
    int error =
        mirror_write(copy_of(bench, SIDE_EDITED, file->real_path), is_edited ? file->text : file->original);
    if (error)
      bench->has_failed = !complain("cannot write the copy of %s: %s", file->path, disk_error_text(error));
  }
}

// Student's t for a two-sided interval of 95%. Beyond the table it is within 1% of this formula.
static double critical_value(uint32_t freedom) {
  static const double first[] = {12.71, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
  return freedom > 0 && freedom <= COUNT_OF(first) ? first[freedom - 1] : 1.96 + 2.6 / freedom;
}

// The sides take turns to go first, so that a machine that drifts favours neither.
static Gain time_pairs(Bench *bench) {
  uint32_t pairs = bench->session->arguments->pairs;
  double sum = 0, squares = 0;
  // The first run fills caches, such as those of a loader that compiles.
  if (!run_step(bench, PHASE_BENCHMARK, SIDE_EDITED, NULL)) return (Gain){.end = TRIAL_FAILS_BENCHMARK};
  for (uint32_t pair = 0; pair < pairs; pair++) {
    double seconds[2] = {0};
    for (uint32_t turn = 0; turn < 2; turn++) {
      Side side = (Side)((pair + turn) % 2);
      if (!run_step(bench, PHASE_BENCHMARK, side, &seconds[side]))
        return (Gain){.end = TRIAL_FAILS_BENCHMARK};
    }
    double change = log(fmax(seconds[SIDE_EDITED], 1e-6) / fmax(seconds[SIDE_ORIGINAL], 1e-6));
    sum += change;
    squares += change * change;
  }
  double mean = sum / pairs;
  double margin = critical_value(pairs - 1) * sqrt(fmax(0, squares - sum * mean) / (pairs - 1) / pairs);
  return (Gain){TRIAL_TIMED, exp(mean), exp(mean - margin), exp(mean + margin)};
}

Gain bench_try(Bench *bench, const Revisions *revisions) {
  Gain trial = {.end = TRIAL_TIMED};
  Moment start = clock_now();
  write_files(bench, revisions, true);
  if (!run_step(bench, PHASE_BUILD, SIDE_EDITED, NULL)) {
    trial.end = TRIAL_FAILS_BUILD;
  } else if (!run_step(bench, PHASE_TESTS, SIDE_EDITED, NULL)) {
    trial.end = TRIAL_FAILS_TESTS;
  } else {
    trial = time_pairs(bench);
  }
  write_files(bench, revisions, false);
  // The first estimate is from runs with cold caches.
  if (trial.end == TRIAL_TIMED) bench->trial_time = clock_now() - start;
  if (trial.end != TRIAL_TIMED && is_over(bench)) trial.end = TRIAL_NOT_RUN;
  return trial;
}

void bench_close(Bench *bench) {
  if (bench->folder) mirror_remove(bench->folder);
}
