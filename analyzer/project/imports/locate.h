// From a path as an import writes it to a file: extensions, folders, and the sources of what a package
// builds.
#pragma once
#include "project/settings/manifest.h"

typedef struct {
  Project *project;
  bool prefers_typescript; // Where both a.ts and a.js exist.
  bool is_require;
  bool is_for_browser;
  bool wants_tsconfig;      // The file is JSON, and named by `extends`.
  const Tsconfig *tsconfig; // The importer's, or NULL.
} Lookup;

// Each gives a real file, or NULL.

File *locate_path(const Lookup *lookup, const File *folder, const char *path);
// A path in a package.json. In a package that is not installed, a source stands for what is built from it.
File *locate_in_package(const Lookup *lookup, const File *package, const char *path);
// A package's main file, leaving `exports` aside.
File *locate_main(const Lookup *lookup, const File *package);
// The `source` of a package.json, from which bundlers build its main file. NULL for an installed package.
File *locate_declared_source(const Lookup *lookup, const File *package);
