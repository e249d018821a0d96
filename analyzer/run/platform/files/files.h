// Paths and files, as the program sees them: always as on POSIX, with its repository at REPOSITORY_PATH.
#pragma once
#include "run/platform/support.h"

// `path` from the absolute `folder`, in normal form. NULL if it is relative and `folder` is NULL.
const char *posix_resolve(Vm *vm, const char *folder, const char *path);
const char *posix_dirname(Vm *vm, const char *path);
// A known string with no NUL in it; else NULL.
const char *known_path(Vm *vm, Value value);

// Hidden if `path` is NULL, or the program may read nothing.
static inline Fixture fixture_at(Vm *vm, const char *path, bool wants_contents) {
  const Fixtures *fixtures = &vm->program->fixtures;
  return path && fixtures->find ? fixtures->find(fixtures->context, path, wants_contents) : (Fixture){0};
}
