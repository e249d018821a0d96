#include "cli/commands/commands.h"
#include "cli/io/output.h"
#include "os/child.h"
#include "os/fault.h"
#include "os/process.h"
#include "os/terminal.h"

typedef struct {
  const char *const *words;
  uint32_t count;
  Status status;
} Invocation;

// What an internal error names, unless it happens in work on particular files.
static void note_command(Arena *arena, const Invocation *invocation) {
  Buffer command = {.arena = arena};
  for (uint32_t i = 0; i < invocation->count; i++) buffer_format(&command, " %s", invocation->words[i]);
  fault_set_activity("running `shapelint%s`", buffer_string(&command));
}

static void run(void *context) {
  Invocation *invocation = context;
  Arguments arguments = {0};
  note_command(&arguments.arena, invocation);
  if (arguments_parse(&arguments, invocation->words, invocation->count))
    invocation->status = command_run(&arguments);
  if (!output_finish_standard()) invocation->status = STATUS_FAILED;
  arena_free(&arguments.arena);
}

int main(int count, char **words) {
  process_set_up();
  terminal_set_up();
  child_set_up();
  fault_install_handlers();
  Invocation invocation = {(const char *const *)words + 1, (uint32_t)count - 1, STATUS_FAILED};
  fault_guard_thread(run, &invocation);
  return (int)invocation.status;
}
