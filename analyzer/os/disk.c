#include "os/disk.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "os/path.h"

#ifdef _WIN32
#include <windows.h>

FileStatus disk_status(const char *path) {
  WIN32_FILE_ATTRIBUTE_DATA data;
  if (!GetFileAttributesExA(path, GetFileExInfoStandard, &data)) {
    return (FileStatus){.error = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT};
  }
  FileStatus status = {.size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow};
  status.version = hash_mix(data.ftLastWriteTime.dwHighDateTime, data.ftLastWriteTime.dwLowDateTime);
  status.written_at = (int64_t)data.ftLastWriteTime.dwHighDateTime << 32 | data.ftLastWriteTime.dwLowDateTime;
  status.kind = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
  if (data.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
    // Files kept in a cloud drive are reparse points too, but lead nowhere else.
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA(path, &found);
    if (search == INVALID_HANDLE_VALUE) return status;
    if (IsReparseTagNameSurrogate(found.dwReserved0)) status.kind = FILE_LINK;
    FindClose(search);
  }
  return status;
}

const char *disk_real_path(Arena *arena, const char *path) {
  char real[4096];
  HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  errno = GetLastError() == ERROR_CANT_RESOLVE_FILENAME ? ELOOP : ENOENT;
  if (file == INVALID_HANDLE_VALUE) return NULL;
  DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, 0);
  CloseHandle(file);
  if (length == 0 || length >= sizeof real) return NULL;
  const char *portable = path_with_slashes(arena, real);
  if (starts_with(portable, "//?/UNC/")) return arena_format(arena, "/%s", portable + strlen("//?/UNC"));
  return portable + strlen("//?/");
}

const char *disk_portable_path(Arena *arena, const char *path) {
  char *portable = path_with_slashes(arena, path);
  if (portable[0] >= 'a' && portable[0] <= 'z' && portable[1] == ':') portable[0] += 'A' - 'a';
  return portable;
}

const char *disk_path_of_uri(Arena *arena, const char *path) {
  bool has_drive = path[0] == '/' && path[1] && path[2] == ':';
  return disk_portable_path(arena, path + has_drive);
}

#else

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

FileStatus disk_status(const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0) return (FileStatus){.error = errno};
  // ctime is used because, unlike mtime, no program can set it back.
  uint64_t version =
      hash_mix(hash_mix(status.st_ino, (uint64_t)status.st_ctim.tv_sec), (uint64_t)status.st_ctim.tv_nsec);
  if (S_ISREG(status.st_mode))
    return (FileStatus){.kind = FILE_REGULAR,
                        .size = (uint64_t)status.st_size,
                        .version = version,
                        .written_at = status.st_mtime};
  if (S_ISDIR(status.st_mode)) return (FileStatus){.kind = FILE_FOLDER, .version = version};
  return (FileStatus){.kind = S_ISLNK(status.st_mode) ? FILE_LINK : FILE_SPECIAL};
}

const char *disk_real_path(Arena *arena, const char *path) {
  char real[PATH_MAX];
  return realpath(path, real) ? arena_string(arena, real) : NULL;
}

const char *disk_portable_path(Arena *arena, const char *path) { return arena_string(arena, path); }

const char *disk_path_of_uri(Arena *arena, const char *path) { return disk_portable_path(arena, path); }

#endif

int disk_list(Arena *arena, const char *path, Strings *names) {
  DIR *folder = opendir(path);
  if (!folder) return errno;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    vec_push(arena, names, arena_string(arena, entry->d_name));
  }
  closedir(folder);
  return 0;
}

int disk_read(Arena *arena, const char *path, uint32_t size, Text *text) {
  FILE *file = fopen(path, "rb");
  if (!file) return errno;
  char *bytes = arena_alloc(arena, (size_t)size + 1);
  *text = (Text){bytes, (uint32_t)fread(bytes, 1, size, file)};
  int error = ferror(file) ? EIO : 0;
  fclose(file);
  return error;
}

const char *disk_error_text(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR: return "no such file or directory";
    case EACCES: return "permission denied";
    case ELOOP: return "a loop of symbolic links";
    case ENAMETOOLONG: return "the path is too long";
    default: return strerror(error);
  }
}
