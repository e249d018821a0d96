#include "cli/io/output.h"

#include <errno.h>

#include "cli/io/console.h"
#include "os/process.h"
#include "os/write.h"

static bool complain_of_writing(const char *name, int error) {
  return complain("cannot write %s: %s", name, disk_error_text(error));
}

bool output_is_stream(const char *path) {
  return starts_with(path, "/dev/fd/") ||
         (starts_with(path, "/dev/") && !strchr(path + strlen("/dev/"), '/'));
}

bool output_open(Arena *arena, const char *path, Output *output) {
  *output = (Output){.path = path};
  // Reopening their file would give it a second offset, and one writer would overwrite the other.
  if (strcmp(path, "/dev/stdout") == 0) output->stream = stdout;
  if (strcmp(path, "/dev/stderr") == 0) output->stream = stderr;
  if (output->stream) return true;
  FileKind kind = disk_status(path).kind;
  if (kind == FILE_MISSING || kind == FILE_REGULAR) {
    output->draft = arena_format(arena, "%s.%u.tmp", path, process_id());
  }
  output->stream = fopen(output->draft ? output->draft : path, output_is_stream(path) ? "ab" : "wb");
  if (!output->stream) return complain_of_writing(path, errno);
  if (kind == FILE_REGULAR) file_copy_mode(path, output->draft);
  return true;
}

static int flush(FILE *stream) {
  if (fflush(stream) == 0 && !ferror(stream)) return 0;
  return errno ? errno : EIO;
}

bool output_finish(Output *output) {
  int error = flush(output->stream);
  bool is_standard = output->stream == stdout || output->stream == stderr;
  if (!is_standard && fclose(output->stream) != 0 && !error) error = errno;
  if (!error && output->draft) error = file_replace(output->draft, output->path);
  if (error && output->draft) remove(output->draft);
  return !error || complain_of_writing(output->path, error);
}

bool output_finish_standard(void) {
  int error = flush(stdout);
  return !error || complain_of_writing("standard output", error);
}
