#include "engine/pins.h"

#include "engine/detours.h"
#include "engine/hot.h"
#include "engine/outline.h"
#include "os/path.h"

static const char PIN[] = "shapelint-expect";

bool text_has_pin(Text text) { return text_find(text, text_of(PIN)) != NONE; }

static bool was_skipped(const Module *module) {
  if (module->is_installed || module->is_test || module->is_for_clients ||
      module->language == LANGUAGE_README)
    return false;
  return module->problem || (module->summary && module->summary->syntax_problem);
}

// What an import of the file must spell out: its name with no extension, or for an index, perhaps its
// folder's.
static bool may_import(Text importer, const File *file) {
  const char *name = path_base(file->path);
  Text stem = {name, (uint32_t)(strlen(name) - strlen(path_extension(name)))};
  return text_is(stem, "index") || text_find(importer, stem) != NONE;
}

static bool bears_on(const Run *run, const Group *group, const Module *skipped) {
  if (group_owns(run, group, skipped)) return true;
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    if (!group_owns(run, group, module)) continue;
    if (!skipped->text.bytes || may_import(skipped->text, module->file)) return true;
    for (uint32_t j = 0; module->imports && j < module->summary->requests.count; j++)
      if (module->imports[j] == skipped) return true;
  }
  return false;
}

static bool has_pin(const Run *run, const Group *group) {
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    if (group_owns(run, group, module) && text_has_pin(module->text)) return true;
  }
  return false;
}

const Module *pins_skipped_file(const Run *run, const Group *group) {
  if (run->project.problems.count == 0 || !has_pin(run, group)) return NULL;
  const Module *first = NULL;
  for (uint32_t i = 0; i < run->modules.count; i++) {
    const Module *module = run->modules.items[i];
    if (!was_skipped(module) || (first && strcmp(first->file->path, module->file->path) < 0)) continue;
    if (bears_on(run, group, module)) first = module;
  }
  return first;
}

// The statement that starts first on the line; else a function that does, such as a callback.
static Span scope_on(const Module *module, const Outline *outline, const HotCandidates *functions,
                     uint32_t line) {
  Span range = line_index_line(&module->lines, line);
  for (uint32_t i = 0; i < outline->statements.count; i++) {
    Span statement = outline->statements.items[i];
    if (statement.start >= range.start && statement.start < range.end) return statement;
  }
  return hot_subject(functions, &module->lines, line);
}

static void read_pins(Arena *scratch, const Module *module, Pins *pins) {
  Outline outline = {0};
  HotCandidates functions = {0};
  uint32_t next_code = 0, first = pins->count;
  for (uint32_t i = 0; i < module->suppressions.others.count; i++) {
    const Directive *directive = &module->suppressions.others.items[i];
    if (directive->kind != DIRECTIVE_EXPECT) continue;
    if (pins->count == first) {
      outline = file_outline(scratch, module->file->path, module->text);
      functions = hot_candidates(scratch, module->ir);
    }
    uint32_t line = directive_subject_line(&module->lines, directive->comment, &next_code);
    Pin pin = {.comment = {module->index, directive->comment},
               .scope = {module->index, scope_on(module, &outline, &functions, line)}};
    if (directive->arguments.count) pin.claim = span_text(module->text, directive->arguments.items[0]);
    vec_push(scratch, pins, pin);
  }
  // The comments of code that could not be parsed are not known.
  uint32_t unread =
      pins->count == first && was_skipped(module) ? text_find(module->text, text_of(PIN)) : NONE;
  if (unread != NONE)
    vec_push(scratch, pins, (Pin){.comment = {module->index, {unread, unread + sizeof PIN - 1}}});
}

void check_pins(Arena *scratch, const Run *run, Group *group, const Program *program, const Facts *facts) {
  Pins pins = {0};
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    if (group_owns(run, group, module) && module->is_reported) read_pins(scratch, module, &pins);
  }
  if (pins.count == 0) return;
  Unseen unseen = try_pins(scratch, run, program, &pins);
  unseen.skipped_file = group->skipped_caller;
  for (uint32_t i = 0; i < pins.count; i++) check_pin(facts, &pins.items[i], &unseen, &group->findings);
}
