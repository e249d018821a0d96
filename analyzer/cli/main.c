#include "cli/commands.h"
#include "cli/output.h"
#include "cli/platform.h"

int main(int count, char **words) {
  platform_start();
  Arguments arguments = {0};
  Status status = STATUS_FAILED;
  if (arguments_parse(&arguments, (const char *const *)words + 1, (uint32_t)count - 1))
    status = command_run(&arguments);
  if (!output_finish_standard()) status = STATUS_FAILED;
  arena_free(&arguments.arena);
  return (int)status;
}
