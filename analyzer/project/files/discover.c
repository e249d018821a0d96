#include "project/files/discover.h"

#include <errno.h>

#include "os/path.h"
#include "project/files/gitignore.h"
#include "project/files/repository.h"
#include "project/files/source.h"
#include "project/settings/config.h"
#include "project/settings/tsconfig.h"

// What holds on the way down from one named folder.
typedef struct {
  const File *named;
  const Gitignore *gitignore;
  const Config *overruled; // The configuration whose `ignore` selects the named folder itself.
} Scope;

typedef struct {
  File *file;
  Scope scope;
} Link;

typedef struct {
  Project *project;
  Discoveries found;
  Table files;     // From a real file to its index in `found`.
  Table entered;   // The real folders under the named one that is being walked.
  Vec(Link) links; // Followed last, so that a file goes by its own path where it can.
  uint32_t sightings;
} Walk;

static void add(Walk *walk, Discovered discovered) {
  Arena *arena = &walk->project->arena;
  walk->sightings++;
  uint32_t *index = table_slot(arena, &walk->files, discovered.file->real->id);
  if (*index == NONE) {
    *index = walk->found.count;
    vec_push(arena, &walk->found, discovered);
    return;
  }
  Discovered *earlier = &walk->found.items[*index];
  if (discovered.file == discovered.file->real) earlier->file = discovered.file;
  earlier->is_named |= discovered.is_named;
  earlier->is_test &= discovered.is_test;
}

static bool has(Project *project, const File *folder, const char *name) {
  return file_kind(project_file(project, folder, name)) != FILE_MISSING;
}

static bool is_output_of_tsconfig(Project *project, const File *folder) {
  File *file = project_find_upwards(project, folder->parent, "tsconfig.json");
  if (!file || file_is_installed(folder) != file_is_installed(file)) return false;
  const Tsconfig *tsconfig = tsconfig_load(project, file);
  // Some projects compile in place, into the folder of their sources.
  bool holds_sources =
      tsconfig_folder(project, tsconfig, TS_ROOT_DIR) == folder || ends_with(folder->path, "/src");
  return tsconfig_folder(project, tsconfig, TS_OUT_DIR) == folder && !holds_sources;
}

static bool is_skipped_folder(Project *project, const File *folder) {
  Text name = text_of(path_base(folder->path));
  if (name.bytes[0] == '.' || name_is_among(name, "node_modules bower_components jspm_packages dist"))
    return true;
  // Further down, as in src/commands/build, these names are ordinary.
  const File *parent = folder->parent;
  if (name_is_among(name, "build out coverage storybook-static") &&
      (has(project, parent, "package.json") || has(project, parent, "src") ||
       (parent == project->directory && !project_find_upwards(project, parent, "package.json")))) {
    return true;
  }
  return is_output_of_tsconfig(project, folder->real);
}

static bool has_sibling(Project *project, const File *file, const char *extension) {
  const char *name = path_base(file->path);
  int stem = (int)(path_extension(name) - name);
  return has(project, file->parent, arena_format(&project->arena, "%.*s%s", stem, name, extension));
}

static bool is_skipped_file(Project *project, const File *file) {
  const char *name = path_base(file->path);
  if (!language_is_code(language_of(name)) || path_is_declaration(name)) return true;
  if (strstr(name, ".min.") || ends_with(name, "-min.js")) return true;
  // Yarn's loaders, and what macOS and Emacs leave beside a file.
  if (starts_with(name, ".pnp.") || starts_with(name, "._") || starts_with(name, ".#")) return true;
  // Compiled in place.
  return ends_with(name, ".js") &&
         (has_sibling(project, file, ".ts") || has_sibling(project, file, ".tsx")) &&
         (has_sibling(project, file, ".js.map") || has_sibling(project, file, ".d.ts"));
}

static bool is_ignored(Project *project, const Scope *scope, const Config *config, const File *file) {
  if (config != scope->overruled && config_covers(config, &config->ignore, file)) return true;
  return gitignore_ignores(scope->gitignore, file) && !repository_tracks(project, file);
}

// Such as rollup.config.js or .eslintrc.js. Like a test, it is no part of the product.
static bool configures_tool(Project *project, const File *file) {
  const char *name = path_base(file->path);
  return (name[0] == '.' || strstr(name, ".config.")) && has(project, file->parent, "package.json");
}

static void walk_folder(Walk *walk, const File *folder, Scope scope);

static void visit(Walk *walk, File *file, const Scope *scope) {
  if (file_kind(file) == FILE_FOLDER) {
    walk_folder(walk, file, *scope);
  } else {
    bool is_test = path_is_test(path_within(scope->named->path, file->path));
    add(walk, (Discovered){.file = file, .is_test = is_test || configures_tool(walk->project, file)});
  }
}

static void consider(Walk *walk, File *file, const Scope *scope, const Config *config) {
  Project *project = walk->project;
  const File *real = file->real;
  bool is_folder = real->status.kind == FILE_FOLDER, is_loop = real->status.error == ELOOP;
  if (real->is_hidden) return;
  if (!is_folder && !is_loop && is_skipped_file(project, file)) return;
  if ((is_folder && is_skipped_folder(project, file)) || is_ignored(project, scope, config, file)) return;
  if (is_loop || (is_folder && path_within(real->path, file->parent->real->path))) {
    project_add_problem(project, file, "%s", disk_error_text(ELOOP));
  } else if (real->parent != file->parent->real ||
             strcmp(path_base(real->path), path_base(file->path)) != 0) {
    vec_push(&project->arena, &walk->links, (Link){file, *scope});
  } else {
    visit(walk, file, scope);
  }
}

static void walk_folder(Walk *walk, const File *folder, Scope scope) {
  Project *project = walk->project;
  uint32_t *entered = table_slot(&project->arena, &walk->entered, folder->real->id);
  if (*entered != NONE) {
    for (const File *above = folder->parent; above; above = above->parent) {
      if (above->real == folder->real) project_add_problem(project, folder, "%s", disk_error_text(ELOOP));
    }
    return;
  }
  *entered = 1;
  Files children = {0};
  int error = project_list(project, folder, &children);
  if (error && folder == scope.named) project_fail(project, folder, "%s", disk_error_text(error));
  if (error && folder != scope.named) project_add_problem(project, folder, "%s", disk_error_text(error));
  scope.gitignore = gitignore_enter(project, scope.gitignore, folder);
  const Config *config = config_for(project, folder);
  for (uint32_t i = 0; i < children.count; i++) consider(walk, children.items[i], &scope, config);
}

static void walk_named_folder(Walk *walk, const File *folder, Scope scope) {
  walk->entered = (Table){0};
  walk->links.count = 0;
  walk_folder(walk, folder, scope);
  for (uint32_t i = 0; i < walk->links.count; i++) {
    Link link = walk->links.items[i];
    visit(walk, link.file, &link.scope);
  }
}

static void add_folder(Walk *walk, const File *folder) {
  const Config *config = config_for(walk->project, folder);
  Scope scope = {.named = folder, .gitignore = gitignore_above(walk->project, folder)};
  if (config_covers(config, &config->ignore, folder)) scope.overruled = config;
  uint32_t before = walk->sightings;
  walk_named_folder(walk, folder, scope);
  if (walk->sightings > before) return;
  // Rules such as `generated/**` ignore all that a folder holds, though not the folder.
  bool is_own_config = config->file && config->file->parent->real == folder->real;
  walk_named_folder(walk, folder, (Scope){.named = folder, .overruled = is_own_config ? NULL : config});
}

static void add_file(Walk *walk, File *file) {
  // A script in a `bin` folder often has no extension.
  if (language_is_code(language_of(file->real->path)) || !*path_extension(file->real->path)) {
    add(walk, (Discovered){.file = file, .is_named = true, .is_test = path_is_test(path_base(file->path))});
  } else {
    project_add_problem(walk->project, file, "not a JavaScript, TypeScript, Vue or Svelte file");
  }
}

Discoveries discover(Project *project, Files named) {
  Walk walk = {.project = project};
  vec_sort(&named, file_compare);
  for (uint32_t i = 0; i < named.count; i++) {
    File *file = named.items[i];
    int error = file->real->status.error;
    if (file_kind(file) == FILE_FOLDER) {
      add_folder(&walk, file);
    } else if (error == ELOOP) {
      project_add_problem(project, file, "%s", disk_error_text(error));
    } else if (file_kind(file) == FILE_MISSING) {
      project_fail(project, file, "%s", disk_error_text(error));
    } else {
      add_file(&walk, file);
    }
  }
  return walk.found;
}
