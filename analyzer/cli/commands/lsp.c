// `shapelint lsp`
#include "lsp/lsp.h"

#include <errno.h>

#include "cli/commands/commands.h"
#include "cli/io/console.h"

Status run_lsp(Arguments *arguments) {
  const char *stray = arguments->stdin_filename ? "stdin-filename" : arguments->cache_folder ? "cache" : NULL;
  if (stray || arguments->watches) {
    complain("`--%s` does not apply to `shapelint lsp`", stray ? stray : "watch");
    return STATUS_FAILED;
  }
  // Each workspace folder stands for the working directory in its analysis.
  Request defaults = arguments->request;
  const char **paths[] = {&defaults.config_path, &defaults.run_path};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    const char *given = *paths[i];
    if (given) *paths[i] = disk_real_path(&arguments->arena, given);
    if (given && !*paths[i]) {
      complain("%s: %s", given, disk_error_text(errno));
      return STATUS_FAILED;
    }
  }
  return (Status)lsp_serve(&defaults, arguments->client_process);
}
