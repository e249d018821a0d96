#include "os/write.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/disk.h"
#include "os/path.h"

#ifdef _WIN32
#include <io.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static int create_private(const char *path) {
  return _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
}

static int copy_mode_and_flush(int descriptor, const struct stat *model) {
  (void)model;
  return _commit(descriptor) == 0 ? 0 : errno;
}

int folder_make(const char *path, FolderAccess access) {
  (void)access;
  return mkdir(path) == 0 ? 0 : errno;
}

const char *folder_make_temporary(Arena *arena, const char *prefix) {
  char parent[MAX_PATH + 1];
  errno = ENOENT;
  if (!GetTempPathA(sizeof parent, parent)) return NULL;
  const char *path =
      arena_format(arena, "%s%s-%lu-%lu", parent, prefix, GetCurrentProcessId(), GetTickCount());
  return mkdir(path) == 0 ? disk_real_path(arena, path) : NULL;
}

const char *folder_for_caches(Arena *arena) {
  const char *folder = getenv("LOCALAPPDATA");
  return folder ? disk_portable_path(arena, folder) : NULL;
}

void file_copy_mode(const char *from, const char *to) {
  (void)from;
  (void)to;
}

int file_replace(const char *from, const char *to) {
  return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : EACCES;
}

#else
static int create_private(const char *path) { return open(path, O_WRONLY | O_CREAT | O_EXCL, 0600); }

static int copy_mode_and_flush(int descriptor, const struct stat *model) {
  // Under another owner, a set-user-id bit would grant something else.
  mode_t kept = fchown(descriptor, model->st_uid, model->st_gid) == 0 ? 07777 : 0777;
  return fchmod(descriptor, model->st_mode & kept) == 0 && fsync(descriptor) == 0 ? 0 : errno;
}

int folder_make(const char *path, FolderAccess access) {
  return mkdir(path, access == FOLDER_PRIVATE ? S_IRWXU : 0777) == 0 ? 0 : errno;
}

const char *folder_make_temporary(Arena *arena, const char *prefix) {
  const char *parent = getenv("TMPDIR");
  char *path = arena_format(arena, "%s/%s-XXXXXX", parent && *parent ? parent : "/tmp", prefix);
  return mkdtemp(path) ? disk_real_path(arena, path) : NULL;
}

const char *folder_for_caches(Arena *arena) {
  const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (folder && path_is_absolute(folder)) return folder;
  return home && path_is_absolute(home) ? path_join(arena, home, ".cache") : NULL;
}

void file_copy_mode(const char *from, const char *to) {
  struct stat model;
  if (stat(from, &model) == 0) chmod(to, model.st_mode & 0777);
}

int file_replace(const char *from, const char *to) { return rename(from, to) == 0 ? 0 : errno; }
#endif

int folder_make_all(Arena *arena, const char *path, FolderAccess access) {
  char *parent = arena_string(arena, path);
  for (char *slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    folder_make(parent, access); // A failure that matters makes the last call fail too.
    *slash = '/';
  }
  return folder_make(path, access);
}

int folder_remove(const char *path) { return rmdir(path) == 0 ? 0 : errno; }

void file_make_executable(const char *path) { chmod(path, S_IRWXU); }

static int write_all(int descriptor, Text text) {
  for (uint32_t done = 0; done < text.length;) {
    long size = write(descriptor, text.bytes + done, text.length - done);
    if (size < 0) return errno;
    done += (uint32_t)size;
  }
  return 0;
}

int file_write_like(const char *path, Text text, const char *model) {
  struct stat status;
  if (stat(model, &status) != 0) return errno;
  if (!(status.st_mode & S_IWUSR) || access(model, W_OK) != 0) return EACCES;
  if (status.st_nlink > 1) return EMLINK;
  int descriptor = create_private(path);
  if (descriptor < 0) return errno;
  int error = write_all(descriptor, text);
  if (!error) error = copy_mode_and_flush(descriptor, &status);
  if (close(descriptor) != 0 && !error) error = errno;
  if (error) remove(path);
  return error;
}
