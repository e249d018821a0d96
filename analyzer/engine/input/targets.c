// Which V8 each group is analysed for.
#include "engine/run.h"
#include "project/settings/node_version.h"

static const char *source_path(Run *run, const File *file) {
  return arena_string(&run->analysis->arena, project_display_path(&run->project, file));
}

static bool is_reported_in(const Run *run, const Group *group, const Module *module) {
  return module->is_reported && group_owns(run, group, module);
}

// The flag; else the first configuration with a target; else the first statement of a Node version.
static TargetUse target_of(Run *run, const Group *group) {
  if (run->request->has_target) return (TargetUse){.target = run->request->target, .source = "--target"};
  const NodeVersion *stated = NULL;
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    if (!is_reported_in(run, group, module)) continue;
    if (module->config->has_target)
      return (TargetUse){.target = module->config->target, .source = source_path(run, module->config->file)};
    if (!stated || !stated->file) stated = node_version_for(&run->project, module->file->parent);
  }
  if (!stated || !stated->file) return (TargetUse){.target = DEFAULT_TARGET};
  return (TargetUse){stated->target, source_path(run, stated->file), stated->unmodelled_major, 0};
}

static int most_files_first(const void *left, const void *right) {
  const TargetUse *a = left, *b = right;
  return a->files != b->files ? COMPARE(b->files, a->files) : COMPARE(a->target, b->target);
}

void choose_targets(Run *run) {
  TargetUse uses[TARGET_COUNT] = {0};
  for (uint32_t i = 0; i < run->groups.count; i++) {
    Group *group = &run->groups.items[i];
    TargetUse chosen = target_of(run, group), *use = &uses[chosen.target];
    group->target = chosen.target;
    chosen.files = use->files;
    if (!use->source) *use = chosen;
    for (uint32_t j = 0; j < group->modules.count; j++)
      use->files += is_reported_in(run, group, group->modules.items[j]);
  }
  Analysis *analysis = run->analysis;
  for (uint32_t i = 0; i < TARGET_COUNT; i++) {
    if (uses[i].files) vec_push(&analysis->arena, &analysis->targets, uses[i]);
  }
  vec_sort(&analysis->targets, most_files_first);
  if (analysis->targets.count) analysis->target = analysis->targets.items[0].target;
}
