// `shapelint rule`
#include "cli/commands/commands.h"
#include "cli/io/console.h"
#include "report/manual.h"

Status run_rule(Arguments *arguments) {
  const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
  if (name && choose(&arguments->arena, "rule", name, rule_choices) == NONE) return STATUS_FAILED;
  Page page = page_open(stdout, console_look(arguments, stdout));
  if (name) {
    manual_write(&page, rule_find(name));
  } else {
    manual_write_index(&page);
  }
  page_close(&page);
  return STATUS_CLEAN;
}
