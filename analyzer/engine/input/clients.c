// Which files are the real clients of the reported ones.
#include "engine/run.h"

static void name_client(Run *run, File *file) {
  if (file_kind(file) != FILE_REGULAR) {
    project_fail(&run->project, file, "%s",
                 file_kind(file) == FILE_MISSING ? disk_error_text(file->real->status.error)
                                                 : "a client must be a file");
    return;
  }
  if (!language_is_code(language_of(file->real->path))) {
    project_fail(&run->project, file, "a client must be a JavaScript or TypeScript file");
    return;
  }
  Module *module = imported_module(run, file->real);
  module->config = config_for(&run->project, file->parent);
  module->client = CLIENT_NAMED;
  module->is_named = true;
  module->is_reported = module->is_entry = module->is_test = module->is_installed = false;
  queue_module(run, module);
}

void queue_clients(Run *run) {
  for (uint32_t i = 0; i < run->request->client_count; i++)
    name_client(run, project_named_file(&run->project, run->request->clients[i]));
}
