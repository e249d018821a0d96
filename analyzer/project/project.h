// One run's view of the files: the disk, with texts in memory laid over it. Each path is looked at once, and
// what is learnt about it is kept. One thread at a time, except for file_read.
#pragma once
#include "base/names.h"
#include "os/disk.h"
#include "shapemodel/target.h"

typedef struct Config Config;
typedef struct Gitignore Gitignore;
typedef struct Manifest Manifest;
typedef struct NodeVersion NodeVersion;
typedef struct Tsconfig Tsconfig;

// A file or folder, present or not. There is one for each path, so equal pointers mean equal paths.
typedef struct File File;
struct File {
  uint32_t id;
  const char *path; // Absolute.
  File *parent;     // NULL for a root.
  File *real;       // With links resolved: often itself. The fields below are kept on the real one.

  FileStatus status; // Never FILE_LINK.
  bool was_read;     // Or listed.
  Text overlay;
  bool is_hidden;         // An overlay says that it is absent.
  Strings overlaid_names; // In a folder.

  // What the file holds, once it has been read as one of these.
  Config *config;
  Manifest *manifest;
  Tsconfig *tsconfig;

  const Tsconfig *governing; // For a source file whose nearest tsconfig.json has references.

  Names *tracked;                  // For the top of a work tree: the paths that git tracks, once asked for.
  const NodeVersion *node_version; // For a folder, once asked for.

  // For a folder: the ignore rules inside it, from `ignore_root` down, once a fixture has needed them.
  const Gitignore *ignore_rules;
  const File *ignore_root;

  bool has_members; // For a folder: `members` has been filled with the packages of its workspace, if it has
                    // one.
  Vec(Manifest *) members;
};

typedef Vec(File *) Files;

// Something that was left out, and did not stop the run.
typedef struct {
  const File *file;
  const char *reason;
} Problem;

typedef struct {
  Arena arena;
  File *directory;   // The working directory.
  Strings rules;     // The names that a configuration may use.
  File *config_file; // If set, it governs every file.
  bool may_lack_entries;
  const TargetTraits *target; // If set, it overrules every configuration.
  Vec(Problem) problems;
  const char *error; // The first reason why the job cannot be done.

  Names paths;
  Files files; // By id.
} Project;

// `directory` may be NULL. Sets `error` if it does not exist.
void project_open(Project *project, const char *directory);
void project_close(Project *project);

// Call this before anything else looks at files. The text must outlive the project; NULL bytes hide the file.
void project_overlay(Project *project, const char *path, Text text);

// A path that the user gave.
File *project_named_file(Project *project, const char *path);
File *project_file(Project *project, const File *folder, const char *path);
// The regular file at `path`, or NULL.
File *project_regular_file(Project *project, const File *folder, const char *path);
// The real file called `name` in `folder` or the nearest folder above it; or NULL.
File *project_find_upwards(Project *project, const File *folder, const char *name);
// What a folder holds, in order of name. Gives an errno value.
int project_list(Project *project, const File *folder, Files *children);

// As reports write it.
const char *project_display_path(Project *project, const File *file);
void project_add_problem(Project *project, const File *file, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Sets `error`, with the file's path before the message, which may start with "line:column: ".
void project_fail(Project *project, const File *file, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline FileKind file_kind(const File *file) { return file->real->status.kind; }
// Whether it lies under a node_modules folder.
bool file_is_installed(const File *file);
// The folder of the package under node_modules that holds it, or NULL.
const File *file_installed_package(const File *file);
// NULL, or why it cannot be read. The text ends with a NUL.
const char *file_read(Arena *arena, const File *file, Text *text);
// For qsort, on pointers to files.
int file_compare(const void *left, const void *right);
