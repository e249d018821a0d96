#include "project/files/clients.h"

#include "os/path.h"
#include "project/files/gitignore.h"
#include "project/files/repository.h"
#include "project/files/setup.h"
#include "project/files/source.h"
#include "project/settings/config.h"

#define TEST_FOLDERS "test tests spec __tests__ __tests __test__"
#define BENCHMARK_FOLDERS "bench benches benchmark benchmarks perf"
#define EXAMPLE_FOLDERS "example examples"
#define FIXTURE_FOLDERS "fixture fixtures __fixtures__"
// Within a folder of clients.
#define SUPPORT_FOLDERS                                                                                   \
  FIXTURE_FOLDERS " __mocks__ __snapshots__ assets cypress data e2e expected samples snapshots testdata " \
                  "third_party vendor"
#define SKIPPED_FOLDERS "node_modules bower_components jspm_packages dist coverage"

static Text first_name(const char *path) { return (Text){path, (uint32_t)strcspn(path, "/")}; }

static Text stem_of(const char *name) { return (Text){name, (uint32_t)strcspn(name, ".")}; }

static bool is_setup(const char *name) {
  return name_is_among(stem_of(name), "setup setupTests setup-tests test-setup test_setup helper test_helper "
                                      "test-helper spec_helper spec-helper");
}

static bool needs_browser_or_compiler(const char *name) {
  return strstr(name, ".test-d.") || strstr(name, ".e2e") || strstr(name, ".cy.") ||
         strstr(name, ".stories.");
}

FoundKind client_kind_of(const File *package, const File *file) {
  const char *path = path_within(package->path, file->path), *name = path_base(file->path);
  if (!path) return FOUND_NOTHING;
  // The stem stands for a folder, so that `bench.js` at the top counts too.
  Text top = strchr(path, '/') ? first_name(path) : stem_of(name);
  bool is_benchmark = name_is_among(top, BENCHMARK_FOLDERS) || strstr(name, ".bench.") ||
                      path_passes_through(path, "__benchmarks__");
  bool is_example = strchr(path, '/') && name_is_among(top, EXAMPLE_FOLDERS);
  bool is_test = path_is_test(path) || name_is_among(top, "test tests");
  if (!is_benchmark && !is_example && !is_test)
    return name_is_among(top, FIXTURE_FOLDERS) ? FOUND_SUPPORT : FOUND_NOTHING;
  if (path_passes_through(path, SUPPORT_FOLDERS) || needs_browser_or_compiler(name) || name[0] == '.' ||
      strstr(name, ".min.") || strstr(name, ".config.") || language_of(name) == LANGUAGE_COMPONENT ||
      name_is_among(stem_of(name), "chai mocha jasmine qunit sinon"))
    return FOUND_SUPPORT;
  if (is_benchmark) return FOUND_BENCHMARK;
  return !is_test ? FOUND_EXAMPLE : is_setup(name) ? FOUND_SETUP : FOUND_TEST;
}

bool is_script_of(const File *package, const File *file) {
  const char *path = path_within(package->path, file->path);
  if (!path) return false;
  return strchr(path, '/') ? name_is_among(first_name(path), "scripts script tools tasks")
                           : name_is_among(stem_of(path), "gulpfile Gulpfile gruntfile Gruntfile Makefile");
}

typedef struct {
  Project *project;
  const File *package;
  Files sources;
  FoundClients found;
} Search;

static void add(Search *search, File *file, FoundKind kind) {
  vec_push(&search->project->arena, &search->found, (FoundClient){file, kind});
}

static bool is_searched(const Search *search, const File *folder) {
  Text name = text_of(path_base(folder->path));
  if (name.bytes[0] == '.' || name_is_among(name, SKIPPED_FOLDERS " " SUPPORT_FOLDERS)) return false;
  if (folder->parent != search->package) return true;
  for (uint32_t i = 0; i < search->sources.count; i++) {
    if (search->sources.items[i] == folder) return true;
  }
  return name_is_among(name, TEST_FOLDERS " __benchmarks__ " BENCHMARK_FOLDERS " " EXAMPLE_FOLDERS);
}

static void search_folder(Search *search, const File *folder, const Gitignore *gitignore) {
  Project *project = search->project;
  Files children = {0};
  project_list(project, folder, &children);
  gitignore = gitignore_enter(project, gitignore, folder);
  const Config *config = config_for(project, search->package);
  for (uint32_t i = 0; i < children.count; i++) {
    File *file = children.items[i];
    // A link may lead anywhere.
    if (file->real != file || file->is_hidden) continue;
    bool is_folder = file_kind(file) == FILE_FOLDER;
    bool is_code = file_kind(file) == FILE_REGULAR && language_is_code(language_of(file->path)) &&
                   !path_is_declaration(file->path);
    FoundKind kind = is_code ? client_kind_of(search->package, file) : FOUND_NOTHING;
    if (is_folder ? !is_searched(search, file) : kind <= FOUND_SUPPORT) continue;
    if (config_covers(config, &config->ignore, file)) continue;
    if (gitignore_ignores(gitignore, file) && !repository_tracks(project, file)) continue;
    is_folder ? search_folder(search, file, gitignore) : add(search, file, kind);
  }
}

FoundClients find_clients(Project *project, const File *package, Files sources) {
  Search search = {project, package, sources, {0}};
  Files setup = find_setup_files(project, package);
  for (uint32_t i = 0; i < setup.count; i++) add(&search, setup.items[i], FOUND_SETUP);
  search_folder(&search, package, gitignore_above(project, package));
  return search.found;
}
