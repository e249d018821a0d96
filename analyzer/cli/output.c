#include "cli/output.h"

#include <errno.h>

#include "cli/console.h"
#include "cli/platform.h"

static bool complain_of_writing(const char *name, int error) {
  return complain("cannot write %s: %s", name, disk_error_text(error));
}

bool output_open(Arena *arena, const char *path, Output *output) {
  *output = (Output){.path = path};
  // A link is written through: it may be /dev/stdout, whose file the shell holds open.
  FileKind kind = disk_status(path).kind;
  if (kind == FILE_MISSING || kind == FILE_REGULAR) {
    output->draft = arena_format(arena, "%s.%u.tmp", path, platform_process_id());
  }
  output->stream = fopen(output->draft ? output->draft : path, "wb");
  return output->stream || complain_of_writing(path, errno);
}

static int flush(FILE *stream) {
  if (fflush(stream) == 0 && !ferror(stream)) return 0;
  return errno ? errno : EIO;
}

bool output_finish(Output *output) {
  int error = flush(output->stream);
  if (fclose(output->stream) != 0 && !error) error = errno;
  if (!error && output->draft) error = platform_replace(output->draft, output->path);
  if (error && output->draft) remove(output->draft);
  return !error || complain_of_writing(output->path, error);
}

bool output_finish_standard(void) {
  int error = flush(stdout);
  return !error || complain_of_writing("standard output", error);
}
