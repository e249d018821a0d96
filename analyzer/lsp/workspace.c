// Which files are analysed together, and which analyses a change bears on.
#include "lsp/protocol/uri.h"
#include "lsp/server.h"
#include "os/path.h"
#include "project/files/source.h"

static Workspace *add(Server *server, const char *directory) {
  Arena arena = {0};
  Workspace *workspace = ARENA_NEW(&arena, Workspace);
  *workspace = (Workspace){
      .directory = arena_string(&arena, directory), .cache = engine_cache_new(), .is_stale = true};
  workspace->arena = arena;
  Workspace **link = &server->workspaces;
  while (*link) link = &(*link)->next;
  return *link = workspace;
}

void workspace_add_folder(Server *server, const char *uri) {
  const char *path = uri_real_path(&server->scratch, uri);
  if (!path) return;
  for (const Workspace *other = server->workspaces; other; other = other->next) {
    if (!other->lone && strcmp(other->directory, path) == 0) return;
  }
  Workspace *workspace = add(server, path);
  workspace->uri = arena_string(&workspace->arena, uri);
}

void workspace_remove(Server *server, Workspace *workspace) {
  Job **slots[] = {&server->previewing, &server->settling, &server->fixing};
  for (size_t i = 0; i < COUNT_OF(slots); i++) {
    if (*slots[i] && (*slots[i])->workspace == workspace) job_free(slots[i]);
  }
  Workspace **link = &server->workspaces;
  while (*link != workspace) link = &(*link)->next;
  *link = workspace->next;
  snapshot_free(workspace->snapshot);
  snapshot_free(workspace->fresh);
  analysis_free(workspace->failure);
  engine_cache_free(workspace->cache);
  Arena arena = workspace->arena;
  arena_free(&arena);
  server->all_files_changed = true;
}

// A link in a folder may lead out of it.
static bool covers(const Workspace *folder, const char *real_path) {
  return path_within(folder->directory, real_path) || snapshot_reports(folder->snapshot, real_path);
}

static Workspace *innermost_folder(const Server *server, const char *real_path) {
  Workspace *best = NULL;
  for (Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    if (workspace->lone || !covers(workspace, real_path)) continue;
    if (!best || strlen(workspace->directory) > strlen(best->directory)) best = workspace;
  }
  return best;
}

static Workspace *lone_workspace(const Server *server, const char *real_path) {
  Workspace *workspace = server->workspaces;
  while (workspace && !(workspace->lone && strcmp(workspace->lone->path, real_path) == 0))
    workspace = workspace->next;
  return workspace;
}

Workspace *workspace_of(const Server *server, const char *real_path) {
  Workspace *lone = lone_workspace(server, real_path);
  return lone ? lone : innermost_folder(server, real_path);
}

void workspaces_house_documents(Server *server) {
  for (Document *document = server->documents; document; document = document->next) {
    Workspace *own = lone_workspace(server, document->path);
    bool is_lone = !document->is_file || !innermost_folder(server, document->path);
    if (own && !is_lone) workspace_remove(server, own);
    if (!own && is_lone && language_is_code(language_of(document->path)))
      add(server, path_parent(&server->scratch, document->path))->lone = document;
  }
}

static bool bears_on(const Server *server, const Workspace *workspace, const char *path, const Text *text) {
  const Snapshot *snapshot = workspace->snapshot;
  uint32_t file = snapshot_file(snapshot, path);
  if (file != NONE) {
    bool is_latest =
        !workspace->fresh && (workspace->is_drafted || !workspace_is_settling(server, workspace));
    return !text || !is_latest || !text_equal(*text, snapshot->analysis->files.items[file].text);
  }
  const Document *document = document_at(server, path);
  bool is_code = language_is_code(language_of(path));
  // Logs and git's files change all the time, and would keep further samples from ever ending.
  if (!is_code && !document && workspace->is_drafted && !workspace->fresh)
    return analysis_is_outdated(snapshot->analysis);
  // A configuration may lie anywhere above, and before the first analysis no import is known.
  if (!snapshot || !is_code) return true;
  if (document && !document->is_file) return workspace->lone == document;
  return path_within(workspace->directory, path) != NULL;
}

void workspaces_touch(Server *server, const char *real_path, const Text *text) {
  for (Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    if (!bears_on(server, workspace, real_path, text)) continue;
    if (workspace->is_drafted && workspace_is_settling(server, workspace)) job_cancel(server->settling);
    workspace->is_stale = true;
    workspace->is_drafted = false;
  }
}

static Overlay overlay_of(Job *job, const Document *document) {
  return (Overlay){arena_string(&job->arena, document->path), job_copy(job, document->accepted)};
}

Job *workspace_job(const Server *server, Workspace *workspace, Document *first) {
  Job *job = job_new();
  job->workspace = workspace;
  job->document = first;
  if (!first) first = workspace->lone;
  Vec(Overlay) overlays = {0};
  if (first) vec_push(&job->arena, &overlays, overlay_of(job, first));
  for (const Document *document = server->documents; document; document = document->next) {
    bool is_other = document->is_file && (!first || strcmp(document->path, first->path) != 0);
    if (is_other && document_at(server, document->path) == document)
      vec_push(&job->arena, &overlays, overlay_of(job, document));
  }
  job->request = server->defaults;
  job->request.directory = arena_string(&job->arena, workspace->directory);
  job->request.cache = workspace->cache;
  // Interpreting tests takes seconds, so a workspace's first answer, and any about one file, does without.
  job->request.skips_clients = first != NULL || !workspace->has_answered;
  bool needs_draft = !workspace->is_drafted && !snapshot_is_small(workspace->snapshot);
  job->request.further_samples = job->document || needs_draft ? SAMPLES_IF_CACHED : SAMPLES_AS_NEEDED;
  job->request.overlays = overlays.items;
  job->request.overlay_count = overlays.count;
  job->request.paths = first ? &overlays.items[0].path : NULL;
  job->request.path_count = first != NULL;
  return job;
}
