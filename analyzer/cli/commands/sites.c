// `shapelint sites`
#include "cli/commands/commands.h"
#include "cli/session.h"

Status run_sites(Arguments *arguments) {
  for (uint32_t i = 0; destination_at(arguments, i); i++) {
    const Format *format = destination_at(arguments, i)->format;
    if (format->write_sites) continue;
    complain("`shapelint sites` writes text or json, not %s", format->name);
    return STATUS_FAILED;
  }
  arguments->request.wants_sites = true;
  Session session;
  bool is_done = session_start(&session, arguments) && session_deliver(&session, true);
  session_end(&session);
  return is_done ? STATUS_CLEAN : STATUS_FAILED;
}
