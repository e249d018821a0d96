// Which file an import means. Node, TypeScript and bundlers each have their rules, and all of them are
// accepted.
#pragma once
#include "project/project.h"

// The real source or JSON file; NULL for a builtin, a stylesheet, a declaration, or what is not there.
File *resolve_import(Project *project, const File *importer, const char *specifier, bool is_require);

// The source that a client of `package` means by the package's own name or its build output; else NULL.
File *resolve_own_source(Project *project, const File *package, const File *importer, const char *specifier,
                         bool is_require);

typedef enum {
  IMPORT_NOT_SOURCE, // There is no code to read: a builtin, an asset, types.
  IMPORT_NOT_FOUND,
  IMPORT_NOT_INSTALLED, // A dependency that installing would bring.
} ImportFailure;

// A builtin, a module that a runtime or a bundler makes up (`bun:test`, `./a.svg?url`), or an asset.
bool names_no_source(const char *specifier);
// Why resolve_import gave NULL.
ImportFailure resolve_failure(Project *project, const File *importer, const char *specifier, bool is_require);

// The file that a tsconfig.json in `folder` extends, or NULL.
File *resolve_tsconfig(Project *project, const File *folder, const char *specifier);
// Whether the file's package.json offers it to other packages.
bool resolve_is_public(Project *project, const File *file);
// Those that it offers by name, and not by a pattern.
Files resolve_public_files(Project *project, Manifest *manifest);
