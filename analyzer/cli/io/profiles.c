#include "cli/io/profiles.h"

#include "observe/profile/placement.h"

// One broken build can give a problem for every file; the first few show the cause.
enum { MAX_PROBLEMS = 10 };

Locator locator_for(Arguments *arguments) {
  Locator locator = {.arena = &arguments->arena};
  locator_add_root(&locator, ".");
  for (uint32_t i = 0; i < arguments->operands.count; i++)
    locator_add_root(&locator, arguments->operands.items[i]);
  return locator;
}

void locator_report(const Locator *locator) {
  for (uint32_t i = 0; i < locator->problems.count && i < MAX_PROBLEMS; i++)
    remark("%s", locator->problems.items[i]);
  if (locator->problems.count > MAX_PROBLEMS)
    remark("and %u more such files", locator->problems.count - MAX_PROBLEMS);
}

static bool read_profile(const char *path, Profile *profile, Locator *locator, double weight) {
  Arena scratch = {0};
  Text text = {0};
  ProfileNodes nodes = {0};
  const char *error = read_large_file(&scratch, path, &text);
  if (!error) error = cpuprofile_parse(&scratch, text, &nodes);
  if (error)
    complain("cannot use the profile %s:%s%s", path, error[0] >= '1' && error[0] <= '9' ? "" : " ", error);
  if (!error) profile_add(profile, locator, &nodes, weight);
  arena_free(&scratch);
  return !error;
}

bool profiles_read(Session *session) {
  Arguments *arguments = session->arguments;
  const Strings *paths = &arguments->profiles;
  if (!paths->count) return true;
  if (arguments->request.run_path) return complain("choose one of `--profile` and `--run`");
  session->request.ignores_saved_run = true;
  Profile *profile = ARENA_NEW(&arguments->arena, Profile);
  Locator locator = locator_for(arguments);

  for (uint32_t i = 0; i < paths->count; i++) {
    if (!read_profile(paths->items[i], profile, &locator, 1.0 / paths->count)) return false;
  }
  locator_report(&locator);
  session->request.profile = profile;
  return true;
}

void profiles_check_match(const Session *session) {
  const RunSummary *run = session->analysis->run;
  if (run && run->path && run->matches_nothing && session->request.run_path)
    remark("the run in %s has none of the files that were analysed, so the findings are predicted",
           run->path);
  const Strings *paths = &session->arguments->profiles;
  if (!paths->count || session->analysis->profiled_files) return;
  remark("the profile %s matches no file that was analysed%s, so the findings are ranked without it",
         paths->items[0], paths->count > 1 ? ", nor do the others" : "");
}
