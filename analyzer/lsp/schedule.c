// Schedules analyses, and decides when to publish their results.
#include "base/hash.h"
#include "engine/draft.h"
#include "lsp/server.h"
#include "os/path.h"
#include "os/process.h"
#include "project/files/source.h"

static bool is_for(const Job *job, const Workspace *workspace) { return job && job->workspace == workspace; }

static bool is_about(const Job *job, const Document *document) { return job && job->document == document; }

void schedule_edit(Server *server, Document *document, Moment delay) {
  if (is_about(server->checking, document)) job_cancel(server->checking);
  document->state = EDIT_UNCHECKED;
  document->check_at = server->now + delay;
  if (document->publish_by == NEVER) document->publish_by = server->now + PUBLISH_DELAY;
  server->quiet_from = server->now + DEBOUNCE_DELAY;
  server->open_files_changed = true;
}

// A named file is never taken for a test by its folder, so a preview would make warnings of a test's notes.
static bool deserves_preview(const Workspace *workspace, const Document *document) {
  if (!workspace || workspace->lone || !snapshot_reports(workspace->snapshot, document->path)) return false;
  const Snapshot *snapshot = workspace->snapshot;
  return !snapshot_is_small(snapshot) && path_within(workspace->directory, document->path) &&
         !snapshot->analysis->files.items[snapshot_file(snapshot, document->path)].is_test;
}

void schedule_accept(Server *server, Document *document) {
  bool is_new = !text_equal(document->accepted, document->lines.text);
  if (is_about(server->checking, document)) job_cancel(server->checking);
  document_accept(document);
  if (!is_new) return;
  workspaces_touch(server, document->path, NULL);
  document->wants_preview = deserves_preview(workspace_of(server, document->path), document);
  if (is_about(server->previewing, document)) job_cancel(server->previewing);
  job_cancel(server->fixing);
  // The first analysis runs on, or someone who keeps typing would never see anything.
  const Workspace *running = server->settling ? server->settling->workspace : NULL;
  if (running && running->is_stale && running->snapshot) job_cancel(server->settling);
}

static void finish_check(Server *server, Job *job) {
  if (job->is_broken) job->document->state = EDIT_BROKEN;
  if (!job->is_broken) schedule_accept(server, job->document);
}

// A preview with fewer findings waits for the full analysis, as every removal of a finding does.
static void finish_preview(Server *server, Job *job) {
  Preview shown = job->document->preview;
  if (job->preview.added.count < shown.added.count) return;
  job->document->preview = job->preview;
  job->preview = shown;
  server->open_files_changed = true;
}

static void take_draft(Workspace *workspace, Analysis *draft) {
  bool awaits_clients = draft->lacks_clients && !workspace->lone;
  // The samples of a small workspace are worth waiting for.
  workspace->is_drafted =
      draft->lacks_samples && !awaits_clients && !workspace->is_stale && !analysis_is_small(draft);
  workspace->is_stale |= draft->lacks_samples || awaits_clients;
  const Snapshot *latest = workspace->fresh ? workspace->fresh : workspace->snapshot;
  if (latest && draft->lacks_samples) draft_keep_levels(draft, latest->analysis);
}

static void finish_settling(Server *server, Job *job) {
  Workspace *workspace = job->workspace;
  Analysis *analysis = job->analysis;
  job->analysis = NULL;
  // A folder with no code is no fault of the user's.
  if (analysis->error && starts_with(analysis->error, "nothing to analyse")) analysis->error = NULL;
  status_report_analysis(server, workspace, analysis);
  analysis_free(workspace->failure);
  workspace->failure = analysis->error ? analysis : NULL;
  workspace->has_answered |= !analysis->error;
  if (!analysis->error && job->request.further_samples != SAMPLES_AS_NEEDED) take_draft(workspace, analysis);
  snapshot_free(workspace->fresh);
  workspace->fresh = analysis->error ? NULL : snapshot_new(analysis);
  server->all_files_changed = true;
}

static void finish_fixing(Server *server, Job *job) {
  (void)server;
  Snapshot *snapshot = job->workspace->snapshot;
  uint64_t wanted = hash_bytes(job->wanted, job->source->findings.count);
  vec_push(&snapshot->analysis->arena, &snapshot->checked, (CheckedFixes){wanted, job->fixes});
  job->fixes = NULL;
}

static void collect(Server *server, Job **slot, void (*finish)(Server *, Job *)) {
  Job *job = *slot;
  if (!job || !job->is_done) return;
  *slot = NULL;
  if (!job->is_cancelled) finish(server, job);
  job_free(&job);
}

static void drop_previews(Server *server, const Workspace *workspace) {
  if (is_for(server->previewing, workspace)) job_cancel(server->previewing);
  for (Document *document = server->documents; document; document = document->next) {
    if (workspace_of(server, document->path) != workspace) continue;
    document->wants_preview = false;
    preview_clear(&document->preview);
  }
}

// A half-typed name parses as well as a whole one, and may hide a finding for a keystroke or two.
static bool may_adopt(const Server *server, const Workspace *workspace) {
  if (!workspace->snapshot || server->now >= server->quiet_from) return true;
  return workspace->fresh->analysis->findings.count >= workspace->snapshot->analysis->findings.count;
}

static void adopt(Server *server, Workspace *workspace) {
  if (is_for(server->fixing, workspace)) job_free(&server->fixing);
  if (!snapshots_share_texts(workspace->snapshot, workspace->fresh)) workspace->serial = ++server->serial;
  snapshot_free(workspace->snapshot);
  workspace->snapshot = workspace->fresh;
  workspace->fresh = NULL;
  if (!workspace->is_stale || workspace->is_drafted) drop_previews(server, workspace);
  server->all_files_changed = server->hints_changed = true;
  process_release_memory();
}

static void start_check(Server *server, Document *document) {
  if (!language_is_code(language_of(document->path))) {
    schedule_accept(server, document);
    return;
  }
  Job *job = server->checking = job_new();
  job->document = document;
  job->path = arena_string(&job->arena, document->path);
  job->text = job_copy(job, document->lines.text);
  job->before = job_copy(job, document->accepted);
  job_start(job, work_check, server->inbox);
}

static void start_preview(Server *server, Document *document) {
  document->wants_preview = false;
  Workspace *workspace = workspace_of(server, document->path);
  if (!deserves_preview(workspace, document)) return;
  const Snapshot *snapshot = workspace->snapshot;
  Job *job = server->previewing = workspace_job(server, workspace, document);
  job->request.cache = server->preview_cache;
  job->before = job_copy(job, snapshot->analysis->files.items[snapshot_file(snapshot, document->path)].text);
  job_start(job, work_preview, server->inbox);
}

static bool is_due(const Server *server, const Workspace *workspace) {
  if (workspace->is_drafted && is_for(server->fixing, workspace)) return false;
  return workspace->is_stale && (server->now >= server->quiet_from || snapshot_is_small(workspace->snapshot));
}

// Those with open files come first.
static Workspace *next_due_of(const Server *server, bool is_drafted) {
  for (const Document *document = server->documents; document; document = document->next) {
    Workspace *workspace = workspace_of(server, document->path);
    if (workspace && workspace->is_drafted == is_drafted && is_due(server, workspace)) return workspace;
  }
  Workspace *workspace = server->workspaces;
  while (workspace && !(workspace->is_drafted == is_drafted && is_due(server, workspace)))
    workspace = workspace->next;
  return workspace;
}

// Further samples wait until no draft is due.
static Workspace *next_due(const Server *server) {
  Workspace *due = next_due_of(server, false);
  return due ? due : next_due_of(server, true);
}

static void make_way_for_drafts(Server *server) {
  Job *job = server->settling;
  if (!job || !job->workspace->is_drafted || !next_due_of(server, false)) return;
  job->workspace->is_stale = true;
  job_cancel(job);
}

static void start_settling(Server *server, Workspace *workspace) {
  // It uses the same cache.
  if (is_for(server->fixing, workspace)) job_free(&server->fixing);
  workspace->is_stale = false;
  server->settling = workspace_job(server, workspace, NULL);
  job_start(server->settling, work_settle, server->inbox);
}

void schedule_fixing(Server *server, Job *job) {
  // It needs the cache that further samples are using.
  if (is_for(server->settling, job->workspace)) {
    job_free(&server->settling);
    job->workspace->is_stale = true;
  }
  server->fixing = job;
  job_start(job, work_fix, server->inbox);
}

void schedule_advance(Server *server) {
  collect(server, &server->checking, finish_check);
  collect(server, &server->previewing, finish_preview);
  collect(server, &server->settling, finish_settling);
  collect(server, &server->fixing, finish_fixing);
  for (Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    if (workspace->fresh && may_adopt(server, workspace)) adopt(server, workspace);
  }
  for (Document *document = server->documents; document; document = document->next) {
    if (!server->checking && document->state == EDIT_UNCHECKED && server->now >= document->check_at)
      start_check(server, document);
    if (!server->previewing && document->wants_preview) start_preview(server, document);
  }
  make_way_for_drafts(server);
  Workspace *due = server->settling || server->checking ? NULL : next_due(server);
  if (due) start_settling(server, due);
}

static Moment sooner(const Server *server, Moment next, Moment moment) {
  return moment > server->now && moment < next ? moment : next;
}

Moment schedule_next_moment(const Server *server) {
  Moment next = sooner(server, NEVER, server->quiet_from);
  for (const Document *document = server->documents; document; document = document->next) {
    next = sooner(server, sooner(server, next, document->check_at), document->publish_by);
  }
  return next;
}

bool workspace_is_settling(const Server *server, const Workspace *workspace) {
  return is_for(server->settling, workspace);
}

static bool awaits_analysis(const Server *server, const Workspace *workspace) {
  return workspace->is_stale || workspace_is_settling(server, workspace);
}

bool workspace_is_current(const Server *server, const Workspace *workspace) {
  if (!workspace) return true;
  for (const Document *document = server->documents; document; document = document->next) {
    if (document->state == EDIT_UNCHECKED) return false;
  }
  return !workspace->fresh && (workspace->is_drafted || !awaits_analysis(server, workspace));
}

bool workspace_is_settled(const Server *server, const Workspace *workspace) {
  return !workspace || (workspace_is_current(server, workspace) && !awaits_analysis(server, workspace));
}

bool server_is_settled(const Server *server) {
  for (const Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    if (!workspace_is_settled(server, workspace)) return false;
  }
  return true;
}

bool document_is_awaited(const Server *server, const Document *document) {
  if (document->publish_by == NEVER || server->now >= document->publish_by) return false;
  if (document->state == EDIT_UNCHECKED) return document->check_at <= server->now;
  if (document->wants_preview || is_about(server->previewing, document)) return true;
  const Workspace *workspace = workspace_of(server, document->path);
  return workspace && snapshot_is_small(workspace->snapshot) && awaits_analysis(server, workspace);
}
