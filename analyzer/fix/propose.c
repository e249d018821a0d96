// Drafts the repairs that findings ask for, file by file, and puts each finding's fix together.
#include "fix/edits.h"
#include "fix/source/scan.h"
#include "fix/task.h"
#include "os/parallel.h"

// MAX_WORKERS sizes the array of arenas. A title names few keys, to fit an editor's menu.
enum { MAX_WORKERS = 64, MAX_NAMED_KEYS = 3 };

typedef struct {
  Fixes *fixes;
  Arena scratch;
  Mentions mentions;
  Vec(Task *) tasks;
  Table task_ids; // By the address of the repair, which the findings of one family share.
  Vec(FileTasks) files;
  Table file_ids, groups;
  Arena arenas[MAX_WORKERS];
} Proposer;

static void add_task(Proposer *proposer, const Repair *repair) {
  Arena *arena = &proposer->scratch;
  uint32_t file = repair->place.file;
  const SourceFile *source = file == NONE ? NULL : &proposer->fixes->analysis->files.items[file];
  if (!source || !source->is_reported || source->is_test || repair->is_suppressed ||
      table_get(&proposer->task_ids, (uintptr_t)repair) != NONE)
    return;
  table_set(arena, &proposer->task_ids, (uintptr_t)repair, proposer->tasks.count);
  table_set(arena, &proposer->groups, source->group, 0);
  if (table_get(&proposer->file_ids, file) == NONE) {
    table_set(arena, &proposer->file_ids, file, proposer->files.count);
    vec_push(arena, &proposer->files,
             (FileTasks){file, .checks = {source->has_exact_optionals, source->has_lax_nulls,
                                          source->checks_javascript}});
  }
  Task *task = ARENA_NEW(arena, Task);
  task->repair = repair;
  vec_push(arena, &proposer->tasks, task);
  FileTasks *work = &proposer->files.items[table_get(&proposer->file_ids, file)];
  vec_push(arena, &work->tasks, task);
}

// A script shares its globals with other code, though no import says so.
static bool may_be_script(Text text) {
  return !text_contains(text, "export") && !text_contains(text, "import ") &&
         !text_contains(text, "require(");
}

// In the groups that are to be edited, in scripts, and in the user's files that are only imported.
static void read_mentions(Proposer *proposer) {
  const Analysis *analysis = proposer->fixes->analysis;
  MentionFile *files = ARENA_ARRAY(&proposer->scratch, MentionFile, analysis->files.count);
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    const SourceFile *source = &analysis->files.items[i];
    bool is_read = source->is_reported ? table_get(&proposer->groups, source->group) != NONE
                                       : !strstr(source->real_path, "/node_modules/");
    bool is_script = source->is_reported && may_be_script(source->text);
    files[i] = (MentionFile){source->real_path, source->text, source->group, is_read || is_script, is_script};
  }
  proposer->mentions = mentions_read(&proposer->scratch, files, analysis->files.count);
}

static void draft_file(void *context, uint32_t index, uint32_t worker) {
  Proposer *proposer = context;
  tasks_draft(&proposer->arenas[worker], &proposer->mentions, &proposer->files.items[index]);
}

static uint32_t index_in(const Lines *keys, const char *name) {
  for (uint32_t i = 0; i < keys->count; i++)
    if (strcmp(keys->items[i], name) == 0) return i;
  return NONE;
}

// The finding's own key comes first.
static const char *initialising_title(Arena *arena, Lines *keys, const char *own, RepairKind kind) {
  uint32_t index = own ? index_in(keys, own) : 0;
  const char *first = keys->items[index];
  memmove(keys->items + 1, keys->items, index * sizeof *keys->items);
  keys->items[0] = first;
  Buffer title = {.arena = arena};
  for (uint32_t i = 0; i < keys->count && i < MAX_NAMED_KEYS; i++)
    buffer_format(&title, "%s`%s`",
                  i == 0                 ? "initialise "
                  : i + 1 == keys->count ? " and "
                                         : ", ",
                  keys->items[i]);
  if (keys->count > MAX_NAMED_KEYS) buffer_format(&title, " and %u more", keys->count - MAX_NAMED_KEYS);
  buffer_add_string(&title,
                    kind == REPAIR_CONSTRUCTOR ? " when the object is constructed" : " in the literal");
  return buffer_string(&title);
}

static bool add_outcome(Arena *arena, Fix *fix, Lines *keys, const Outcome *outcome) {
  Edits own = {0};
  for (uint32_t i = 0; i < outcome->edits.count; i++) {
    Edit edit = {outcome->edits.items[i].place, arena_string(arena, outcome->edits.items[i].text)};
    if (!edits_join(arena, &own, &(Edits){&edit, 1, 1})) return false;
  }
  if (!edits_join(arena, &fix->edits, &own)) return false;
  if (!fix->title && outcome->title) fix->title = arena_string(arena, outcome->title);
  if (!fix->risk) fix->risk = outcome->risk;
  for (uint32_t i = 0; i < outcome->keys.count; i++)
    if (index_in(keys, outcome->keys.items[i]) == NONE) vec_push(arena, keys, outcome->keys.items[i]);
  return true;
}

static const Fix *assemble(const Proposer *proposer, const Remedy *remedy) {
  Arena *arena = &proposer->fixes->arena;
  Fix fix = {0};
  Lines keys = {0};
  RepairKind kind = REPAIR_CONSTRUCTOR;
  for (const Repair *repair = remedy->repairs.items; repair < remedy->repairs.items + remedy->repairs.count;
       repair++) {
    kind = repair->kind;
    uint32_t id = table_get(&proposer->task_ids, (uintptr_t)repair);
    const Task *task = id < proposer->tasks.count ? proposer->tasks.items[id] : NULL;
    if (task && task->is_made && add_outcome(arena, &fix, &keys, &task->outcome)) continue;
    // Literals change together or not at all, and the first repair of other kinds is the finding's own.
    if (repair->kind == REPAIR_EXTEND || repair->kind == REPAIR_RESHAPE) return NULL;
    if (repair->kind != REPAIR_CONSTRUCTOR && repair == remedy->repairs.items && !repair->is_suppressed &&
        !repair->is_partial)
      return NULL;
  }
  if (fix.edits.count == 0 || (!fix.title && keys.count == 0) ||
      (remedy->key && index_in(&keys, remedy->key) == NONE))
    return NULL;
  if (!fix.title) fix.title = initialising_title(arena, &keys, remedy->key, kind);
  return arena_copy(arena, &fix, sizeof fix);
}

Fixes *fixes_propose(const Analysis *analysis, const bool *wanted, uint32_t jobs) {
  Arena arena = {0};
  Fixes *fixes = ARENA_NEW(&arena, Fixes);
  *fixes = (Fixes){.arena = arena, .analysis = analysis};
  const Findings *findings = &analysis->findings;
  fixes->by_finding = ARENA_ARRAY(&fixes->arena, const Fix *, findings->count);
  Proposer proposer = {.fixes = fixes};
  for (uint32_t i = 0; i < findings->count; i++) {
    const Remedy *remedy = &findings->items[i].remedy;
    for (uint32_t j = 0; (!wanted || wanted[i]) && j < remedy->repairs.count; j++)
      add_task(&proposer, &remedy->repairs.items[j]);
  }
  if (proposer.tasks.count > 0) {
    read_mentions(&proposer);
    if (jobs == 0) jobs = parallel_processor_count();
    parallel_for(jobs < MAX_WORKERS ? jobs : MAX_WORKERS, proposer.files.count, draft_file, &proposer);
  }
  for (uint32_t i = 0; i < findings->count; i++)
    if ((!wanted || wanted[i]) && findings->items[i].remedy.repairs.count)
      fixes->by_finding[i] = assemble(&proposer, &findings->items[i].remedy);
  for (uint32_t i = 0; i < MAX_WORKERS; i++) arena_free(&proposer.arenas[i]);
  arena_free(&proposer.scratch);
  return fixes;
}

void fixes_free(Fixes *fixes) {
  if (!fixes) return;
  Arena arena = fixes->arena;
  arena_free(&arena);
}
