// tsconfig.json and jsconfig.json, with what they extend.
#pragma once
#include "project/settings/json.h"

// An option's value, and the folder of the file that gave it.
typedef struct {
  const Json *value; // NULL if it is not set.
  const File *folder;
} TsOption;

typedef enum {
  TS_TARGET,
  TS_MODULE,
  TS_DEFINES_FIELDS,
  TS_EXPERIMENTAL_DECORATORS,
  TS_VERBATIM_MODULES,
  TS_EXACT_OPTIONALS,
  TS_STRICT,
  TS_STRICT_NULLS,
  TS_CHECK_JS,
  TS_NO_EMIT,
  TS_BASE_URL,
  TS_PATHS,
  TS_OUT_DIR,
  TS_ROOT_DIR,
  TS_ROOT_DIRS,
  TS_CUSTOM_CONDITIONS,
  TS_FILES, // From here on, they stand outside `compilerOptions`.
  TS_INCLUDE,
  TS_EXCLUDE,
  TS_OPTION_COUNT,
} TsOptionName;

struct Tsconfig {
  const File *file;
  bool is_loading;
  bool is_broken;
  bool is_for_typescript_6; // Or later.
  TsOption options[TS_OPTION_COUNT];
  const Json *references;
};

// What is wrong with it joins the project's problems.
const Tsconfig *tsconfig_load(Project *project, File *file);
// The nearest one, or the project among its `references` that includes the file; NULL if there is none.
const Tsconfig *tsconfig_for(Project *project, const File *source);

// These take NULL, which stands for the way Node and esbuild run TypeScript.

bool tsconfig_is_on(const Tsconfig *tsconfig, TsOptionName name);
// The edition that syntax is lowered to: 2009 for ES5, 2015 for ES2015, and so on; 0 for the newest.
uint16_t tsconfig_target_year(const Tsconfig *tsconfig);
bool tsconfig_assigns_fields(const Tsconfig *tsconfig);
// Whether it says so outright.
bool tsconfig_emits_commonjs(const Tsconfig *tsconfig);
// Whether every type takes `undefined`.
bool tsconfig_has_lax_nulls(const Tsconfig *tsconfig);
// The folder that an option names, or NULL.
File *tsconfig_folder(Project *project, const Tsconfig *tsconfig, TsOptionName name);

// A path written in an option, which starts from `folder` unless it begins with `${configDir}`.
const char *tsconfig_path(Project *project, const Tsconfig *tsconfig, const File *folder,
                          const char *written);
