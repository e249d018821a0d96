#include "lsp/system.h"

#include <errno.h>
#include <time.h>

#include "project/disk.h"
#include "project/files/path.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef _WIN32
#include <direct.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

bool system_process_lives(uint32_t id) {
  HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);
  if (!process) return GetLastError() == ERROR_ACCESS_DENIED;
  bool lives = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
  CloseHandle(process);
  return lives;
}

static void make_one_folder(const char *path) { _mkdir(path); }

const char *system_cache_folder(Arena *arena) {
  const char *folder = getenv("LOCALAPPDATA");
  return folder ? disk_portable_path(arena, folder) : NULL;
}

const char *system_path_of_uri(Arena *arena, const char *path) {
  bool has_drive = path[0] == '/' && path[1] && path[2] == ':';
  return disk_portable_path(arena, path + has_drive);
}

#else
#include <signal.h>
#include <sys/stat.h>

bool system_process_lives(uint32_t id) { return kill((pid_t)id, 0) == 0 || errno != ESRCH; }

static void make_one_folder(const char *path) { mkdir(path, S_IRWXU); }

const char *system_cache_folder(Arena *arena) {
  const char *folder = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (folder && path_is_absolute(folder)) return folder;
  return home && path_is_absolute(home) ? path_join(arena, home, ".cache") : NULL;
}

const char *system_path_of_uri(Arena *arena, const char *path) { return disk_portable_path(arena, path); }

#endif

// glibc keeps a heap for each thread, and by itself gives back only the free end of one. Each analysis runs
// on new threads, so over a long session every heap would grow to the size of a whole analysis.
void system_release_memory(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

Moment system_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (Moment)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void system_make_folder(Arena *arena, const char *path) {
  if (!path || disk_status(path).kind != FILE_MISSING) return;
  system_make_folder(arena, path_parent(arena, path));
  make_one_folder(path);
}
