// Telling the user what the server is doing: progress, the status item, and the log.
#include "lsp/server.h"
#include "report/escape.h"
#include "report/terminal/page.h"

static const char *progress_token(Server *server) {
  return arena_format(&server->scratch, "shapelint/%u", server->progress_serial);
}

static cJSON *progress_value(const char *kind) { return rpc_object("kind", cJSON_CreateString(kind)); }

static void send_progress(Server *server, cJSON *value) {
  cJSON *params = rpc_object("token", cJSON_CreateString(progress_token(server)));
  cJSON_AddItemToObject(params, "value", value);
  rpc_notify("$/progress", params);
}

// Sends nothing that the client already has.
static bool is_news(uint64_t *sent, cJSON *value) {
  uint64_t hash = rpc_hash(value), previous = *sent;
  *sent = hash;
  if (hash == previous) cJSON_Delete(value);
  return hash != previous;
}

void status_progress_granted(Server *server, bool is_granted) {
  if (server->progress != PROGRESS_ASKED) return;
  server->progress = is_granted ? PROGRESS_SHOWN : PROGRESS_NONE;
  server->client.shows_progress = is_granted;
  if (!is_granted) return;
  cJSON *value = progress_value("begin");
  cJSON_AddStringToObject(value, "title", "shapelint");
  cJSON_AddStringToObject(value, "message", "reading");
  send_progress(server, value);
}

// There is no percentage, as most of the time may go to one group of files.
static void report_progress(Server *server, const Job *job) {
  cJSON *value = progress_value("report");
  const char *message = "analysing";
  if (job->phase == PHASE_READING && (job->done < job->total || job->total == 0))
    message = arena_format(&server->scratch, "reading, %u of %u files", job->done, job->total);
  cJSON_AddStringToObject(value, "message", message);
  if (is_news(&server->progress_hash, value)) send_progress(server, value);
}

static void update_progress(Server *server) {
  const Job *job = server->settling;
  bool is_first = job && !job->workspace->snapshot && !job->workspace->failure;
  if (is_first && server->progress == PROGRESS_NONE && server->client.shows_progress) {
    server->progress = PROGRESS_ASKED;
    server->progress_serial++;
    server_ask(server, "progress", "window/workDoneProgress/create",
               rpc_object("token", cJSON_CreateString(progress_token(server))));
  }
  if (server->progress != PROGRESS_SHOWN) return;
  if (is_first) {
    report_progress(server, job);
  } else {
    send_progress(server, progress_value("end"));
    server->progress = PROGRESS_NONE;
  }
}

static cJSON *describe_status(const Server *server) {
  cJSON *status = rpc_object("settled", cJSON_CreateBool(server_is_settled(server)));
  cJSON *errors = cJSON_AddArrayToObject(status, "errors"),
        *unparsed = cJSON_AddArrayToObject(status, "unparsed");
  uint32_t files = 0;
  for (const Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    if (workspace->failure) cJSON_AddItemToArray(errors, cJSON_CreateString(workspace->failure->error));
    if (workspace->snapshot) files += workspace->snapshot->analysis->statistics.reported_files;
  }
  for (const Document *document = server->documents; document; document = document->next) {
    if (document->state == EDIT_BROKEN) cJSON_AddItemToArray(unparsed, cJSON_CreateString(document->uri));
  }
  cJSON_AddNumberToObject(status, "files", files);
  return status;
}

void status_update(Server *server) {
  update_progress(server);
  if (!server->client.shows_status || server->quiet_from == NEVER) return;
  cJSON *status = describe_status(server);
  if (is_news(&server->status_hash, status)) rpc_notify("shapelint/status", status);
}

// The diagnostics go out before the answer.
Answer on_settle(Server *server, const Call *call) {
  (void)call;
  bool is_published = !server->open_files_changed && !server->all_files_changed;
  return server_is_settled(server) && is_published ? answer_with(describe_status(server)) : LATER;
}

static bool was_skipped(const Snapshot *snapshot, const Skipped *skipped) {
  for (uint32_t i = 0; snapshot && i < snapshot->analysis->skipped.count; i++) {
    if (strcmp(snapshot->analysis->skipped.items[i].path, skipped->path) == 0) return true;
  }
  return false;
}

void status_report_analysis(Server *server, const Workspace *workspace, const Analysis *analysis) {
  Arena *arena = &server->scratch;
  if (analysis->error) {
    if (workspace->failure && strcmp(workspace->failure->error, analysis->error) == 0) return;
    rpc_show(MESSAGE_ERROR, arena_format(arena, "shapelint: %s", printable(arena, analysis->error)));
    return;
  }
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    const Skipped *skipped = &analysis->skipped.items[i];
    if (was_skipped(workspace->snapshot, skipped)) continue;
    rpc_log(MESSAGE_WARNING,
            printable(arena, arena_format(arena, "skipped %s: %s", skipped->path, skipped->reason)));
  }
  if (workspace->snapshot || workspace->lone) return;
  rpc_log(MESSAGE_INFO, arena_format(arena, "%s: %s, %s", printable(arena, workspace->directory),
                                     counted(arena, analysis->statistics.reported_files, "file"),
                                     counted(arena, analysis->findings.count, "finding")));
}
