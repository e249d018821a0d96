#include "syntax/syntax.h"

#include "syntax/lower/lower.h"
#include "syntax/tree/development.h"
#include "syntax/tree/parse.h"

#define KEEP(arena, to, from) IR_KEEP((arena), (to), (from).items, (from).count)

static IrModule *keep_module(Arena *arena, const Unit *unit) {
  IrModule *module = ARENA_NEW(arena, IrModule);
  module->is_es_module = unit->scopes.is_es_module;
  module->names = unit->module.names;
  module->getter_export = unit->module.getter_export;
  KEEP(arena, &module->numbers, unit->module.numbers);
  KEEP(arena, &module->functions, unit->module.functions);
  KEEP(arena, &module->sites, unit->module.sites);
  KEEP(arena, &module->requests, unit->module.requests);
  KEEP(arena, &module->imports, unit->module.imports);
  KEEP(arena, &module->reexports, unit->module.reexports);
  KEEP(arena, &module->directives, unit->tree->directives);
  KEEP(arena, &module->development, unit->tree->development);
  KEEP(arena, &module->jsx_props, unit->tree->jsx_props);
  KEEP(arena, &module->problems, unit->tree->problems);
  for (uint32_t i = 0; i < module->problems.count; i++) {
    module->problems.items[i].reason = arena_string(arena, module->problems.items[i].reason);
  }
  return module;
}

IrModule *syntax_lower(Arena *arena, Text source, const SyntaxOptions *options) {
  Arena scratch = {0};
  Unit unit = {
      .tree = tree_parse(&scratch, source, options), .arena = arena, .workspace = {.arena = &scratch}};
  find_development_branches(unit.tree);
  unit.scopes = scopes_analyse(unit.tree);
  index_types(&unit);
  lower_module(&unit);
  IrModule *module = keep_module(arena, &unit);
  arena_free(&scratch);
  return module;
}
