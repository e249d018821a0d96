// Which file an import means. Node, TypeScript and bundlers each have their rules, and all of them are
// accepted.
#pragma once
#include "project/project.h"

// The real source or JSON file; NULL for a builtin, a stylesheet, a declaration, or what is not there.
File *resolve_import(Project *project, const File *importer, const char *specifier, bool is_require);
// The file that a tsconfig.json in `folder` extends, or NULL.
File *resolve_tsconfig(Project *project, const File *folder, const char *specifier);
// Whether the file's package.json offers it to other packages.
bool resolve_is_public(Project *project, const File *file);
