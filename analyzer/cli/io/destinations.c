#include "cli/io/destinations.h"

#include "cli/io/console.h"
#include "cli/io/output.h"
#include "os/path.h"
#include "project/files/source.h"

const Destination *destination_at(const Arguments *arguments, uint32_t index) {
  if (index == 0) return &arguments->output;
  return index <= arguments->further_reports.count ? &arguments->further_reports.items[index - 1] : NULL;
}

// One name for all the ways to write a file's path, whether or not the file is there yet.
static const char *location_of(Arena *arena, const char *path) {
  const char *real = disk_real_path(arena, path), *directory = disk_real_path(arena, ".");
  if (real || !directory) return real ? real : path;
  const char *absolute = path_join(arena, directory, disk_portable_path(arena, path));
  const char *parent = path_parent(arena, absolute), *folder = parent ? disk_real_path(arena, parent) : NULL;
  return folder ? path_join(arena, folder, path_base(absolute)) : absolute;
}

static bool is_project_file(const char *path) {
  const char *name = path_base(path);
  return language_is_code(language_of(name)) ||
         name_is_among(text_of(name), "package.json shapelint.json jsconfig.json pnpm-workspace.yaml") ||
         (starts_with(name, "tsconfig.") && ends_with(name, ".json"));
}

static bool is_among(Arena *arena, const char *location, const Strings *paths) {
  for (uint32_t i = 0; i < paths->count; i++) {
    if (paths->items[i] && strcmp(location_of(arena, paths->items[i]), location) == 0) return true;
  }
  return false;
}

// `shapelint -o src/a.js src/b.js` is a mistake, and would destroy a source file.
bool destinations_check(Arguments *arguments) {
  Arena *arena = &arguments->arena;
  Strings taken = {0};
  vec_push(arena, &taken, arguments->baseline);
  vec_push(arena, &taken, arguments->new_baseline);
  vec_push(arena, &taken, arguments->request.config_path);
  for (uint32_t i = 0; i < arguments->profiles.count; i++)
    vec_push(arena, &taken, arguments->profiles.items[i]);
  vec_push(arena, &taken, arguments->request.run_path);
  for (uint32_t i = 0; i < arguments->logs.count; i++) vec_push(arena, &taken, arguments->logs.items[i]);
  // An operand may be a saved run.
  for (uint32_t i = 0; i < arguments->operands.count; i++)
    vec_push(arena, &taken, arguments->operands.items[i]);
  Strings written = {0};
  vec_push(arena, &written, arguments->saved_run);
  for (uint32_t i = 0; destination_at(arguments, i); i++)
    vec_push(arena, &written, destination_at(arguments, i)->path);
  for (uint32_t i = 0; i < written.count; i++) {
    const char *path = written.items[i];
    if (!path || output_is_stream(path)) continue;
    const char *location = location_of(arena, path);
    if (disk_status(location).kind != FILE_MISSING && is_project_file(location))
      return complain("will not write a report over the source file %s", path);
    if (is_among(arena, location, &taken))
      return complain("will not write a report over %s, which another option names", path);
    vec_push(arena, &taken, path);
  }
  return true;
}
