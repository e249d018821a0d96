#include "project/project.h"

#include <ctype.h>
#include <errno.h>

#include "os/path.h"
#include "project/limits.h"

static File *file_at(Project *project, const char *path);

static void examine(Project *project, File *file) {
  const File *parent = file->parent;
  if (parent && parent->real != parent) {
    file->real = project_file(project, parent->real, path_base(file->path))->real;
    return;
  }
  file->status = disk_status(file->path);
  if (file->status.kind != FILE_LINK) return;
  const char *target = disk_real_path(&project->arena, file->path);
  file->status = (FileStatus){.error = target ? ENOENT : errno};
  if (target) file->real = file_at(project, target)->real;
}

static File *file_at(Project *project, const char *path) {
  Arena *arena = &project->arena;
  uint32_t id = names_intern(arena, &project->paths, text_of(path));
  if (id < project->files.count) return project->files.items[id];
  File *file = ARENA_NEW(arena, File);
  *file = (File){.id = id, .path = project->paths.texts.items[id].bytes, .real = file};
  vec_push(arena, &project->files, file);
  if (strlen(path) > MAX_PATH_LENGTH) {
    file->parent = project->directory;
    file->status.error = ENAMETOOLONG;
    return file;
  }
  const char *parent = path_parent(arena, path);
  if (parent) file->parent = file_at(project, parent);
  examine(project, file);
  return file;
}

void project_open(Project *project, const char *directory) {
  *project = (Project){0};
  if (!directory) directory = ".";
  const char *real = disk_real_path(&project->arena, directory);
  if (!real) project->error = arena_format(&project->arena, "%s: %s", directory, disk_error_text(errno));
  project->directory = file_at(project, real ? real : "/");
}

void project_close(Project *project) { arena_free(&project->arena); }

void project_overlay(Project *project, const char *path, Text text) {
  File *file = project_named_file(project, path)->real;
  file->overlay = text;
  file->is_hidden = !text.bytes;
  if (!text.bytes) {
    file->status = (FileStatus){.error = ENOENT};
    return;
  }
  file->status = (FileStatus){.kind = FILE_REGULAR, .size = text.length};
  for (; file->parent; file = file->parent) {
    vec_push(&project->arena, &file->parent->overlaid_names, path_base(file->path));
    if (file->parent->status.kind != FILE_MISSING) break;
    file->parent->status = (FileStatus){.kind = FILE_FOLDER};
  }
}

File *project_named_file(Project *project, const char *path) {
  return project_file(project, project->directory, disk_portable_path(&project->arena, path));
}

File *project_file(Project *project, const File *folder, const char *path) {
  // Most paths have been seen before, and would only fill the project's arena.
  Arena scratch = {0};
  File *file = file_at(project, path_join(&scratch, folder->path, path));
  arena_free(&scratch);
  return file;
}

File *project_regular_file(Project *project, const File *folder, const char *path) {
  File *file = project_file(project, folder, path)->real;
  return file->status.kind == FILE_REGULAR ? file : NULL;
}

File *project_find_upwards(Project *project, const File *folder, const char *name) {
  for (; folder; folder = folder->parent) {
    File *file = project_regular_file(project, folder, name);
    if (file) return file;
  }
  return NULL;
}

static int compare_names(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

int project_list(Project *project, const File *folder, Files *children) {
  Arena scratch = {0};
  Strings names = {0};
  const Strings *overlaid = &folder->real->overlaid_names;
  folder->real->was_read = true;
  int error = disk_list(&scratch, folder->real->path, &names);
  for (uint32_t i = 0; i < overlaid->count; i++) vec_push(&scratch, &names, overlaid->items[i]);
  vec_sort(&names, compare_names);
  for (uint32_t i = 0; i < names.count; i++) {
    if (i > 0 && strcmp(names.items[i], names.items[i - 1]) == 0) continue;
    File *child = project_file(project, folder, names.items[i]);
    vec_push(&project->arena, children, child);
  }
  arena_free(&scratch);
  return error == ENOENT && overlaid->count ? 0 : error;
}

const char *project_display_path(Project *project, const File *file) {
  return path_relative(&project->arena, project->directory->path, file->path);
}

void project_add_problem(Project *project, const File *file, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Problem problem = {file, arena_vformat(&project->arena, format, arguments)};
  va_end(arguments);
  vec_push(&project->arena, &project->problems, problem);
}

void project_fail(Project *project, const File *file, const char *format, ...) {
  if (project->error) return;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(&project->arena, format, arguments);
  va_end(arguments);
  const char *separator = isdigit((uint8_t)message[0]) ? ":" : ": ";
  project->error =
      arena_format(&project->arena, "%s%s%s", project_display_path(project, file), separator, message);
}

bool file_is_installed(const File *file) { return strstr(file->real->path, "/node_modules/") != NULL; }

const char *file_read(Arena *arena, const File *file, Text *text) {
  file->real->was_read = true;
  file = file->real;
  *text = text_of("");
  if (file->status.kind == FILE_MISSING) return disk_error_text(file->status.error);
  if (file->status.kind == FILE_FOLDER) return "a folder, not a file";
  if (file->status.kind == FILE_SPECIAL) return "a pipe, socket or device, not a regular file";
  if (file->status.size > MAX_FILE_SIZE) {
    return arena_format(arena, "larger than the limit of %d MiB", MAX_FILE_SIZE >> 20);
  }
  if (file->overlay.bytes) {
    *text = (Text){arena_copy(arena, file->overlay.bytes, file->overlay.length), file->overlay.length};
    return NULL;
  }
  int error = disk_read(arena, file->path, (uint32_t)file->status.size, text);
  return error ? disk_error_text(error) : NULL;
}

int file_compare(const void *left, const void *right) {
  return strcmp((*(File *const *)left)->path, (*(File *const *)right)->path);
}

const File *file_installed_package(const File *file) {
  for (const File *inner = file; file->parent; inner = file, file = file->parent) {
    if (strcmp(path_base(file->parent->path), "node_modules") == 0)
      return path_base(file->path)[0] == '@' ? inner : file;
  }
  return NULL;
}
