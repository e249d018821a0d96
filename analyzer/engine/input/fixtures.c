#include "engine/input/fixtures.h"

#include "os/path.h"
#include "project/files/fixture.h"

enum {
  MAX_FIXTURE_BYTES = 16 << 20,
  // Of one group. Whatever it asks for beyond these is hidden.
  MAX_FIXTURE_READS = 20000,
  MAX_BYTES_READ = 128 << 20,
  MAX_FIXTURE_PATH = 1024,
};

static const char *seen_path(Arena *arena, const File *root, const char *path) {
  const char *within = path_within(root->path, path);
  return within ? arena_format(arena, "%s%s%s", REPOSITORY_PATH, *within ? "/" : "", within) : NULL;
}

const char *fixtures_path_of(Arena *arena, const Group *group, const Module *module) {
  return seen_path(arena, group->fixtures->root, module->file->path);
}

// The first client, or else the first file of the group's own.
static const Module *leader_of(const Run *run, const Group *group) {
  const Module *leader = NULL;
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Module *module = group->modules.items[i];
    if (group_owns(run, group, module) && module->client != CLIENT_NONE) return module;
    if (!leader && group_owns(run, group, module)) leader = module;
  }
  return leader;
}

void fixtures_open(Run *run, Group *group) {
  Project *project = &run->project;
  const Module *leader = leader_of(run, group);
  const File *root = fixture_root(project, leader->file), *previous = leader->file->parent;
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const File *file = group->modules.items[i]->file;
    if (!group_owns(run, group, group->modules.items[i]) || file->parent == previous) continue;
    previous = file->parent;
    const File *other = fixture_root(project, file);
    if (path_within(other->path, root->path)) root = other;
  }
  group->fixtures = ARENA_NEW(run->arena, GroupFixtures);
  *group->fixtures = (GroupFixtures){.run = run, .root = root};
  // Tests are run from their package's folder. A library is run from anywhere.
  if (leader->client == CLIENT_NONE) return;
  const File *folder = leader->file->parent;
  while (folder != root && folder->parent && !project_regular_file(project, folder, "package.json"))
    folder = folder->parent;
  group->fixtures->directory = seen_path(run->arena, root, folder->path);
}

static Fixture list_visible(Arena *arena, Project *project, const File *root, const File *folder) {
  Files children = {0};
  if (project_list(project, folder, &children)) return (Fixture){0};
  Buffer names = {.arena = arena};
  for (uint32_t i = 0; i < children.count; i++) {
    const File *child = children.items[i];
    if (file_kind(child) != FILE_MISSING && fixture_is_visible(project, root, child))
      buffer_add(&names, path_base(child->path), strlen(path_base(child->path)) + 1);
  }
  return (Fixture){.kind = FIXTURE_FOLDER, .contents = {buffer_string(&names), names.count}};
}

static Fixture look(Arena *arena, const GroupFixtures *fixtures, const char *path, bool wants_contents) {
  Project *project = &fixtures->run->project;
  const char *within = path_within(REPOSITORY_PATH, path);
  // On Windows these two would lead elsewhere.
  if (!within || strpbrk(within, "\\:")) return (Fixture){0};
  File *file = project_file(project, fixtures->root, within);
  if (!fixture_is_visible(project, fixtures->root, file)) return (Fixture){0};
  if (file_kind(file) == FILE_MISSING) return (Fixture){.kind = FIXTURE_MISSING};
  if (file_kind(file) == FILE_FOLDER)
    return wants_contents ? list_visible(arena, project, fixtures->root, file)
                          : (Fixture){.kind = FIXTURE_FOLDER};
  file->real->was_read = true; // Its size is a part of the answer.
  if (file->real->status.size > MAX_FIXTURE_BYTES) return (Fixture){0};
  Fixture fixture = {.kind = FIXTURE_FILE, .size = (uint32_t)file->real->status.size};
  return wants_contents && file_read(arena, file, &fixture.contents) ? (Fixture){0} : fixture;
}

static Digest digest_of(Fixture fixture) {
  Digest digest = {0};
  digest_add_number(&digest, table_pair(fixture.kind, fixture.size));
  if (fixture.contents.length) digest_add_bytes(&digest, fixture.contents.bytes, fixture.contents.length);
  return digest;
}

Digest fixtures_answer(const Group *group, const char *path, bool wants_contents) {
  Arena scratch = {0};
  Digest digest = digest_of(look(&scratch, group->fixtures, path, wants_contents));
  arena_free(&scratch);
  return digest;
}

static Fixture answer(GroupFixtures *fixtures, const char *path, bool wants_contents) {
  Arena *scratch = fixtures->scratch;
  if (strlen(path) > MAX_FIXTURE_PATH || !path_within(REPOSITORY_PATH, path)) return (Fixture){0};
  char question[MAX_FIXTURE_PATH + 2] = {wants_contents ? '+' : '-'};
  memcpy(question + 1, path, strlen(path) + 1);
  uint32_t id = names_find(&fixtures->asked, text_of(question));
  if (id != NONE) return fixtures->answers.items[id];
  if (fixtures->reads.count == MAX_FIXTURE_READS || fixtures->bytes_read > MAX_BYTES_READ)
    return (Fixture){0};

  Run *run = fixtures->run;
  Fixture fixture = look(scratch, fixtures, path, wants_contents);
  vec_push(run->arena, &fixtures->reads,
           (FixtureRead){arena_string(run->arena, path), wants_contents, digest_of(fixture)});
  fixtures->bytes_read += fixture.contents.length;
  names_intern(scratch, &fixtures->asked, text_of(question));
  vec_push(scratch, &fixtures->answers, fixture);
  return fixture;
}

static Fixture find(void *context, const char *path, bool wants_contents) {
  GroupFixtures *fixtures = context;
  pthread_mutex_lock(&fixtures->run->project_lock);
  Fixture fixture = answer(fixtures, path, wants_contents);
  pthread_mutex_unlock(&fixtures->run->project_lock);
  return fixture;
}

static void note_quote(void *context, Place function) {
  GroupFixtures *fixtures = context;
  pthread_mutex_lock(&fixtures->run->project_lock);
  uint32_t *index = table_slot(fixtures->scratch, &fixtures->quoted, place_hash(function));
  if (*index == NONE) {
    *index = fixtures->quotes.count;
    vec_push(fixtures->scratch, &fixtures->quotes, function);
  }
  pthread_mutex_unlock(&fixtures->run->project_lock);
}

Fixtures fixtures_serve(Arena *scratch, const Group *group) {
  group->fixtures->scratch = scratch;
  group->fixtures->reads.count = 0;
  return (Fixtures){group->fixtures, find, group->fixtures->directory, note_quote};
}
