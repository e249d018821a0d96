#include "project/imports/resolve.h"

#include "project/settings/tsconfig.h"
#include "tree.h"

static const char *resolved(Project *project, const char *importer, const char *specifier, bool is_require) {
  const File *file = resolve_import(project, project_named_file(project, importer), specifier, is_require);
  return file ? project_display_path(project, file) : "nothing";
}

#define JSON(...) #__VA_ARGS__
#define ASSERT_IMPORT(importer, specifier, path) \
  assert_string_equal(resolved(&project, importer, specifier, false), path)
#define ASSERT_REQUIRE(importer, specifier, path) \
  assert_string_equal(resolved(&project, importer, specifier, true), path)

static void relative_imports_take_every_tools_rules(void **state) {
  (void)state;
  Project project;
  TREE(&project, "a.js", "", "a.ts", "", "a/index.js", "", "m.mts", "", "v.tsx", "", "t.d.ts", "", "s.css",
       "", "d.json", "", "x y.js", "", "user.service.ts", "");
  ASSERT_IMPORT("i.js", "./a", "a.js");
  ASSERT_IMPORT("i.ts", "./a", "a.ts");
  ASSERT_IMPORT("i.js", "./a.js", "a.js");
  ASSERT_IMPORT("i.ts", "./a.js", "a.ts");
  ASSERT_IMPORT("i.js", "./a/", "a/index.js");
  ASSERT_IMPORT("a/b.js", ".", "a/index.js");
  ASSERT_IMPORT("i.ts", "./m.mjs", "m.mts");
  ASSERT_IMPORT("i.ts", "./v.js", "v.tsx");
  ASSERT_IMPORT("i.ts", "./user.service", "user.service.ts");
  ASSERT_IMPORT("i.js", "./x%20y.js", "x y.js");
  ASSERT_REQUIRE("i.js", "./d", "d.json");
  ASSERT_IMPORT("i.ts", "./t.d", "nothing");
  ASSERT_IMPORT("i.js", "./s.css", "nothing");
  project_close(&project);
}

static void exports_match_in_order_and_hide_the_rest(void **state) {
  (void)state;
  Project project;
  TREE(&project, "node_modules/p/package.json", JSON({
    "main" : "old.js",
    "exports" : {
      "." : {"types" : "./t.d.ts", "import" : "./m.mjs", "default" : "./c.js"},
      "./early" : {"default" : "./c.js", "import" : "./m.mjs"},
      "./f/*" : "./l/*.js",
      "./f/deep/*" : "./*.js",
      "./f/no/*" : null
    }
  }),
       "node_modules/p/m.mjs", "", "node_modules/p/c.js", "", "node_modules/p/old.js", "",
       "node_modules/p/l/x/y.js", "", "node_modules/p/l/no/y.js", "", "node_modules/@s/q/package.json",
       JSON({"main" : "lib", "module" : "es.js"}), "node_modules/@s/q/lib/index.js", "",
       "node_modules/@s/q/es.js", "", "node_modules/events/index.js", "");
  ASSERT_IMPORT("src/i.js", "p", "node_modules/p/m.mjs");
  ASSERT_REQUIRE("src/i.js", "p", "node_modules/p/c.js");
  ASSERT_IMPORT("src/i.js", "p/early", "node_modules/p/c.js");
  ASSERT_IMPORT("src/i.js", "p/f/x/y", "node_modules/p/l/x/y.js");
  ASSERT_IMPORT("src/i.js", "p/f/deep/c", "node_modules/p/c.js");
  ASSERT_IMPORT("src/i.js", "p/f/no/y", "nothing");
  ASSERT_IMPORT("src/i.js", "p/old.js", "nothing");
  ASSERT_IMPORT("src/i.js", "@s/q", "node_modules/@s/q/lib/index.js");
  ASSERT_IMPORT("src/i.js", "@s/q/es", "node_modules/@s/q/es.js");
  ASSERT_REQUIRE("src/i.js", "events", "nothing");
  ASSERT_REQUIRE("src/i.js", "events/", "node_modules/events/index.js");
  project_close(&project);
}

static void a_package_reaches_its_own_sources(void **state) {
  (void)state;
  Project project;
  TREE(&project, "package.json", JSON({
    "name" : "me",
    "exports" : {"." : "./dist/esm/index.mjs", "./x/*" : "./dist/x/*.js"},
    "imports" : {"#u/*" : "./src/util/*.js", "#dep" : "dep"}
  }),
       "src/index.ts", "", "src/x/a.ts", "", "src/util/b.ts", "", "dist/esm/index.mjs", "",
       "node_modules/dep/index.js", "");
  ASSERT_IMPORT("src/i.ts", "me", "src/index.ts");
  ASSERT_IMPORT("src/i.ts", "#u/b", "src/util/b.ts");
  ASSERT_IMPORT("src/i.ts", "#dep", "node_modules/dep/index.js");
  assert_true(resolve_is_public(&project, project_named_file(&project, "src/index.ts")));
  assert_true(resolve_is_public(&project, project_named_file(&project, "src/x/a.ts")));
  assert_false(resolve_is_public(&project, project_named_file(&project, "src/util/b.ts")));
  project_close(&project);
}

static void an_unbuilt_bundle_stands_for_the_index(void **state) {
  (void)state;
  Project project;
  TREE(&project, "package.json",
       JSON({"name" : "me", "exports" : {"." : "./dist/me.prod.js", "./*" : "./*"}}), "src/index.ts", "",
       "src/inner.ts", "");
  ASSERT_IMPORT("demo/i.ts", "me", "src/index.ts");
  assert_true(resolve_is_public(&project, project_named_file(&project, "src/index.ts")));
  assert_false(resolve_is_public(&project, project_named_file(&project, "src/inner.ts")));
  project_close(&project);
}

static void paths_start_where_they_were_declared(void **state) {
  (void)state;
  Project project;
  TREE(
      &project, "cfg/base.json", JSON({
        "compilerOptions" : {"paths" : {"@/*" : [ "./none/*", "../lib/*" ], "own/*" : ["${configDir}/o/*"]}}
      }),
      "a/tsconfig.json", JSON({"extends" : "../cfg/base"}), "b/tsconfig.json",
      JSON(
          {"extends" : "../cfg/base.json", "compilerOptions" : {"baseUrl" : "src", "paths" : {"z" : ["y"]}}}),
      "lib/x.ts", "", "a/o/x.ts", "", "b/src/y.ts", "");
  ASSERT_IMPORT("a/i.ts", "@/x", "lib/x.ts");
  ASSERT_IMPORT("a/i.ts", "own/x", "a/o/x.ts");
  ASSERT_IMPORT("b/i.ts", "@/x", "nothing");
  ASSERT_IMPORT("b/i.ts", "z", "b/src/y.ts");
  ASSERT_IMPORT("b/i.ts", "y", "b/src/y.ts");
  assert_int_equal(project.problems.count, 0);
  project_close(&project);
}

static bool assigns_under(const char *tsconfig) {
  Project project;
  TREE(&project, "tsconfig.json", tsconfig, "old.json",
       JSON({"compilerOptions" : {"target" : "es6"}, "include" : ["src"]}),
       "node_modules/@c/new/tsconfig.json", JSON({"compilerOptions" : {"target" : "ES2023"}}));
  bool assigns = tsconfig_assigns_fields(tsconfig_for(&project, project_named_file(&project, "src/a.ts")));
  project_close(&project);
  return assigns;
}

static void field_semantics_follow_the_compiler(void **state) {
  (void)state;
  assert_false(tsconfig_assigns_fields(NULL));
  assert_true(assigns_under("{}"));
  assert_true(assigns_under(JSON({"compilerOptions" : {"target" : "ES2021", "module" : "nodenext"}})));
  assert_false(assigns_under(JSON({"compilerOptions" : {"module" : "Node16"}})));
  assert_false(assigns_under(JSON({"compilerOptions" : {"useDefineForClassFields" : true}})));
  assert_true(
      assigns_under(JSON({"compilerOptions" : {"target" : "esnext", "useDefineForClassFields" : false}})));
  assert_false(assigns_under(JSON({"extends" : [ "./old", "@c/new" ]})));
  assert_true(assigns_under(JSON({"extends" : [ "@c/new/tsconfig.json", "./old" ]})));
  assert_true(
      assigns_under(JSON({"extends" : "@c/new", "files" : [], "references" : [ {"path" : "./old.json"} ]})));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(relative_imports_take_every_tools_rules),
                                     cmocka_unit_test(exports_match_in_order_and_hide_the_rest),
                                     cmocka_unit_test(a_package_reaches_its_own_sources),
                                     cmocka_unit_test(an_unbuilt_bundle_stands_for_the_index),
                                     cmocka_unit_test(paths_start_where_they_were_declared),
                                     cmocka_unit_test(field_semantics_follow_the_compiler)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
