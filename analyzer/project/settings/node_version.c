#include "project/settings/node_version.h"

#include <ctype.h>
#include <strings.h>

#include "project/files/repository.h"
#include "project/files/source.h"
#include "project/settings/manifest.h"
#include "project/settings/semver.h"

enum { LAST_MAJOR = 99 };

static uint32_t major_of(Target target) { return target_traits(target)->node_major; }

// The first line that is no comment, and none of nvm's `key=value` settings.
static const char *version_line(Arena *arena, Text text) {
  for (const char *at = text_without_bom(text).bytes; *at; at += strcspn(at, "\r\n")) {
    at += strspn(at, " \t\r\n");
    size_t length = strcspn(at, "#\r\n");
    while (length && isspace((uint8_t)at[length - 1])) length--;
    if (length && !memchr(at, '=', length)) return arena_copy(arena, at, length);
  }
  return "";
}

// 0 for an alias that moves, such as `lts/*` or `node`.
static uint32_t major_named(const char *name) {
  static const char *const lts[] = {"argon",   "boron",    "carbon", "dubnium", "erbium",  "fermium",
                                    "gallium", "hydrogen", "iron",   "jod",     "krypton", "lithium"};
  if (strncasecmp(name, "lts/", 4) == 0 || strncasecmp(name, "lts-", 4) == 0) name += 4;
  for (uint32_t i = 0; i < COUNT_OF(lts); i++) {
    if (strcasecmp(name, lts[i]) == 0) return 4 + 2 * i;
  }
  if (starts_with(name, "node-")) name += strlen("node-");
  name += *name == 'v';
  size_t digits = strspn(name, "0123456789");
  return digits <= 3 && (!name[digits] || name[digits] == '.') ? (uint32_t)strtoul(name, NULL, 10) : 0;
}

static NodeVersion nearest_to(const File *file, uint32_t major) {
  Target target = 0;
  while (target < NEWEST_NODE && major_of(target + 1) <= major) target++;
  return (NodeVersion){file, target, major_of(target) == major ? 0 : major};
}

static NodeVersion from_version_file(Project *project, const File *folder, const char *name) {
  const File *file = project_file(project, folder, name);
  if (file_kind(file) != FILE_REGULAR) return (NodeVersion){0};
  Text text;
  const char *error = file_read(&project->arena, file, &text);
  if (!error) error = text_refusal(text);
  if (error) project_add_problem(project, file, "%s", error);
  uint32_t major = error ? 0 : major_named(version_line(&project->arena, text));
  return major ? nearest_to(file, major) : (NodeVersion){0};
}

// For a range that allows no modelled version: the one that stands in for all that it does allow.
static NodeVersion from_unmodelled(const File *file, const char *range) {
  NodeVersion version = {0};
  for (uint32_t major = 1; major <= LAST_MAJOR; major++) {
    if (!semver_allows_major(range, major)) continue;
    NodeVersion next = nearest_to(file, major);
    if (version.file && version.target != next.target) return (NodeVersion){0};
    if (!version.file || major < major_of(next.target)) version = next;
  }
  return version;
}

static NodeVersion from_engines(Project *project, const File *folder) {
  const Manifest *manifest = manifest_in(project, folder);
  const char *range = manifest ? json_string(json_get(json_get(manifest->json, "engines"), "node")) : NULL;
  NodeVersion version = {0};
  for (Target target = 0; range && target <= NEWEST_NODE; target++) {
    if (!semver_allows_major(range, major_of(target))) continue;
    if (version.file) return (NodeVersion){0};
    version = (NodeVersion){.file = project_file(project, folder, "package.json"), .target = target};
  }
  return version.file || !range ? version
                                : from_unmodelled(project_file(project, folder, "package.json"), range);
}

static NodeVersion stated_in(Project *project, const File *folder) {
  // A dependency runs on the Node of the project that installed it.
  if (file_is_installed(folder)) return (NodeVersion){0};
  NodeVersion version = from_version_file(project, folder, ".nvmrc");
  if (!version.file) version = from_version_file(project, folder, ".node-version");
  return version.file ? version : from_engines(project, folder);
}

const NodeVersion *node_version_for(Project *project, const File *folder) {
  File *real = folder->real;
  if (real->node_version) return real->node_version;
  NodeVersion *version = ARENA_NEW(&project->arena, NodeVersion);
  *version = stated_in(project, real);
  bool is_final = version->file || !real->parent || repository_starts_at(project, real);
  return real->node_version = is_final ? version : node_version_for(project, real->parent);
}
