// The files of a package that call its code without being part of it: tests, benchmarks and examples.
#pragma once
#include "project/project.h"

typedef enum {
  FOUND_NOTHING,
  FOUND_SUPPORT, // A fixture, a mock or a vendored library, which matters only if a client imports it.
  FOUND_SETUP,
  FOUND_TEST,
  FOUND_BENCHMARK,
  FOUND_EXAMPLE,
} FoundKind;

typedef struct {
  File *file;
  FoundKind kind;
} FoundClient;

typedef Vec(FoundClient) FoundClients;

// What a file of the package is, by its path alone.
FoundKind client_kind_of(const File *package, const File *file);
// Whether it is one of the package's own tools, such as a build script.
bool is_script_of(const File *package, const File *file);
// Looks at the top of the package, in its folders for clients, and in `sources`, which are folders at its
// top. Support files are left out.
FoundClients find_clients(Project *project, const File *package, Files sources);
