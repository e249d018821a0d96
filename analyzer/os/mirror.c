#include "os/mirror.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/disk.h"
#include "os/path.h"
#include "os/timed.h"
#include "os/write.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

int mirror_link(const char *target, const char *path) {
  enum { WITHOUT_PRIVILEGE = 2 };
  DWORD flags =
      WITHOUT_PRIVILEGE | (disk_status(target).kind == FILE_FOLDER ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0);
  return CreateSymbolicLinkA(path, target, flags) ? 0 : EACCES;
}
#else
int mirror_link(const char *target, const char *path) { return symlink(target, path) == 0 ? 0 : errno; }
#endif

typedef struct {
  Arena *arena;
  const char *from, *to, *failed;
} Mirror;

int mirror_write(const char *path, Text text) {
  struct stat old;
  bool existed = stat(path, &old) == 0;
  remove(path);
  FILE *file = fopen(path, "wb");
  if (!file) return errno;
  bool is_written = fwrite(text.bytes, 1, text.length, file) == text.length;
  if (fclose(file) != 0 || !is_written) return EIO;
  return existed && chmod(path, old.st_mode & 0777) != 0 ? errno : 0;
}

static int copy_file(const char *from, const char *to) {
  FILE *source = fopen(from, "rb");
  // What the user cannot read, the user's commands cannot either.
  if (!source) return errno == EACCES ? 0 : errno;
  FILE *copy = fopen(to, "wb");
  int error = copy ? 0 : errno;
  char block[16384];
  while (!error && !feof(source)) {
    size_t size = fread(block, 1, sizeof block, source);
    if (ferror(source) || fwrite(block, 1, size, copy) != size) error = EIO;
  }
  fclose(source);
  if (copy && fclose(copy) != 0) error = EIO;
  file_copy_mode(from, to);
  return error;
}

static int copy_link(const Mirror *mirror, const char *from, const char *to) {
  const char *target = disk_real_path(mirror->arena, from),
             *inside = target ? path_within(mirror->from, target) : NULL;
  if (!target) return 0;
  return mirror_link(inside ? path_join(mirror->arena, mirror->to, inside) : target, to);
}

// `holds_packages` in `node_modules` and in a scope there.
static int copy_folder(Mirror *mirror, const char *from, const char *to, bool holds_packages) {
  Strings names = {0};
  mirror->failed = from;
  int error = folder_make(to, FOLDER_PRIVATE);
  if (!error) error = disk_list(mirror->arena, from, &names);
  for (uint32_t i = 0; !error && i < names.count; i++) {
    const char *name = names.items[i], *source = path_join(mirror->arena, from, name),
               *copy = path_join(mirror->arena, to, name);
    FileKind kind = disk_status(source).kind;
    if (timed_is_interrupted()) return EINTR;
    // The temporary folder may lie in the project.
    if (strcmp(name, ".git") == 0 || path_within(source, mirror->to) ||
        (holds_packages && strcmp(name, ".cache") == 0))
      continue;
    mirror->failed = source;
    if (kind == FILE_LINK) error = copy_link(mirror, source, copy);
    if (kind == FILE_REGULAR) error = copy_file(source, copy);
    if (kind != FILE_FOLDER) continue;
    bool is_package = holds_packages && name[0] != '@' && strcmp(name, ".bin") != 0;
    error = is_package
                ? mirror_link(source, copy)
                : copy_folder(mirror, source, copy, holds_packages || strcmp(name, "node_modules") == 0);
  }
  return error;
}

int mirror_make(Arena *arena, const char *from, const char *to, const char **failed) {
  Mirror mirror = {arena, from, to, from};
  int error = copy_folder(&mirror, from, to, false);
  *failed = mirror.failed;
  return error;
}

void mirror_remove(const char *path) {
  Arena arena = {0};
  Strings names = {0};
  if (disk_status(path).kind == FILE_FOLDER) disk_list(&arena, path, &names);
  for (uint32_t i = 0; i < names.count; i++) mirror_remove(path_join(&arena, path, names.items[i]));
  if (remove(path) != 0) folder_remove(path);
  arena_free(&arena);
}
