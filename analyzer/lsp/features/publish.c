// Getting diagnostics to the client: pushed, or pulled if it asks for that, and only when they have changed.
#include <inttypes.h>

#include "base/hash.h"
#include "lsp/features/diagnostics.h"
#include "lsp/protocol/uri.h"

typedef struct {
  const char *uri;
  Document *document; // NULL if it is closed.
  cJSON *diagnostics;
} Listing;

typedef Vec(Listing) Listings;

static void list_closed_files(Server *server, const Workspace *workspace, Listings *listings) {
  const Analysis *analysis = workspace->snapshot->analysis;
  View view = view_open(server, workspace, analysis);
  for (uint32_t i = 0; i < analysis->findings.count;) {
    uint32_t file = analysis->findings.items[i].place.file;
    i = findings_in_file(analysis, file).end;
    const char *path = analysis->files.items[file].real_path;
    if (document_at(server, path) || workspace_of(server, path) != workspace) continue;
    vec_push(&server->scratch, listings,
             (Listing){view_file(&view, file)->uri, NULL, diagnostics_in_file(&view, file)});
  }
}

// The closed files that have findings.
static Listings closed_listings(Server *server) {
  Listings listings = {0};
  for (const Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    if (workspace->snapshot && server->settings.reports_closed_files)
      list_closed_files(server, workspace, &listings);
  }
  return listings;
}

static Names uris_in_use(Server *server, const Listings *closed) {
  Names uris = {0};
  for (uint32_t i = 0; i < closed->count; i++)
    names_intern(&server->scratch, &uris, text_of(closed->items[i].uri));
  for (const Document *document = server->documents; document; document = document->next)
    names_intern(&server->scratch, &uris, text_of(document->uri));
  return uris;
}

static void push(Server *server, Listing listing) {
  uint32_t id = names_intern(&server->arena, &server->published_uris, text_of(listing.uri));
  if (id == server->published.count) vec_push(&server->arena, &server->published, 0);
  uint64_t hash = rpc_hash(listing.diagnostics);
  if (listing.document) hash = hash_mix(hash, (uint64_t)listing.document->version);
  if (hash == server->published.items[id]) {
    cJSON_Delete(listing.diagnostics);
    return;
  }
  server->published.items[id] = hash;
  cJSON *params = rpc_object("uri", cJSON_CreateString(listing.uri));
  if (listing.document) cJSON_AddNumberToObject(params, "version", listing.document->version);
  cJSON_AddItemToObject(params, "diagnostics", listing.diagnostics);
  rpc_notify("textDocument/publishDiagnostics", params);
}

// Clearing comes first, as a client may take an old spelling and a new one for the same file.
static void push_closed_files(Server *server) {
  Listings closed = closed_listings(server);
  Names in_use = uris_in_use(server, &closed);
  for (uint32_t id = 0; id < server->published.count; id++) {
    Text uri = server->published_uris.texts.items[id];
    if (server->published.items[id] && names_find(&in_use, uri) == NONE)
      push(server, (Listing){uri.bytes, NULL, cJSON_CreateArray()});
  }
  for (uint32_t i = 0; i < closed.count; i++) push(server, closed.items[i]);
}

// An empty list before the file's first analysis would say that it is clean.
static bool has_diagnostics_ready(const Server *server, const Document *document) {
  const Workspace *workspace = workspace_of(server, document->path);
  if (workspace_is_current(server, workspace)) return true;
  if (document_is_awaited(server, document)) return false;
  uint32_t file = snapshot_file(workspace->snapshot, document->path);
  // The saved file's diagnostics do not apply to a buffer that was opened with other text.
  return file != NONE &&
         (document->is_published || document->publish_by != NEVER ||
          text_equal(workspace->snapshot->analysis->files.items[file].text, document->accepted));
}

static bool is_being_pulled(Server *server, const Document *document) {
  for (uint32_t i = 0; i < server->calls.count; i++) {
    const Call *call = &server->calls.items[i];
    if (call->respond == on_document_diagnostic && document_named(server, call->params) == document)
      return true;
  }
  return false;
}

// Gives whether the client must pull again. After an edit it does so unasked.
static bool publish_document(Server *server, Document *document) {
  cJSON *diagnostics = diagnostics_of_document(server, document);
  document->publish_by = NEVER;
  document->is_published = true;
  if (!server->client.pulls) {
    push(server, (Listing){document->uri, document, diagnostics});
    return false;
  }
  uint64_t hash = rpc_hash(diagnostics);
  cJSON_Delete(diagnostics);
  bool is_outdated = hash != document->pulled && !is_being_pulled(server, document);
  if (is_outdated) document->pulled = hash;
  return is_outdated;
}

void publish_changes(Server *server) {
  if (server->all_files_changed && !server->client.pulls) push_closed_files(server);
  bool wants_pull = false, is_waiting = false;
  for (Document *document = server->documents; document; document = document->next) {
    if (!server->all_files_changed && !server->open_files_changed) break;
    bool is_ready = has_diagnostics_ready(server, document);
    is_waiting |= !is_ready;
    if (is_ready) wants_pull |= publish_document(server, document);
  }
  if (wants_pull && server->client.refreshes_diagnostics)
    server_ask(server, "refresh", "workspace/diagnostic/refresh", NULL);
  if (server->hints_changed && server->client.refreshes_hints)
    server_ask(server, "refresh", "workspace/inlayHint/refresh", NULL);
  server->open_files_changed = is_waiting;
  server->all_files_changed = server->hints_changed = false;
}

static cJSON *pull_report(Server *server, cJSON *diagnostics, const char *previous_id) {
  const char *id = arena_format(&server->scratch, "%" PRIx64, rpc_hash(diagnostics));
  bool is_unchanged = previous_id && strcmp(previous_id, id) == 0;
  cJSON *report = rpc_object("kind", cJSON_CreateString(is_unchanged ? "unchanged" : "full"));
  cJSON_AddStringToObject(report, "resultId", id);
  if (is_unchanged) cJSON_Delete(diagnostics);
  if (!is_unchanged) cJSON_AddItemToObject(report, "items", diagnostics);
  return report;
}

static cJSON *diagnostics_of_closed_file(Server *server, const Workspace *workspace, const char *path) {
  if (!workspace || !workspace->snapshot) return cJSON_CreateArray();
  View view = view_open(server, workspace, workspace->snapshot->analysis);
  return diagnostics_in_file(&view, snapshot_file(workspace->snapshot, path));
}

Answer on_document_diagnostic(Server *server, const Call *call) {
  const char *uri = rpc_string(call->params, "textDocument.uri");
  if (!uri) return answer_error(RPC_INVALID_PARAMS, "the request needs `textDocument.uri`");
  Document *document = document_named(server, call->params);
  const char *path = document ? document->path : uri_real_path(&server->scratch, uri);
  const Workspace *workspace = path ? workspace_of(server, path) : NULL;
  if (workspace && !workspace_is_settled(server, workspace)) {
    // Answer early only if the full analysis is slow and the client can be told to pull again.
    bool is_early_welcome = server->client.refreshes_diagnostics && !snapshot_is_small(workspace->snapshot);
    if (!document || !is_early_welcome || !has_diagnostics_ready(server, document)) return LATER;
  }
  cJSON *diagnostics = document ? diagnostics_of_document(server, document)
                                : diagnostics_of_closed_file(server, workspace, path);
  if (document) document->pulled = rpc_hash(diagnostics);
  return answer_with(pull_report(server, diagnostics, rpc_string(call->params, "previousResultId")));
}

// What the client has, by real path.
typedef struct {
  Names paths;
  Vec(const cJSON *) results; // By id in `paths`; NULL once the file has been reported.
} Held;

static Held read_held(Server *server, const cJSON *params) {
  Held held = {0};
  const cJSON *result, *results = rpc_get(params, "previousResultIds");
  cJSON_ArrayForEach(result, results) {
    const char *path = uri_real_path(&server->scratch, rpc_string(result, "uri"));
    if (path && names_intern(&server->scratch, &held.paths, text_of(path)) == held.results.count)
      vec_push(&server->scratch, &held.results, result);
  }
  return held;
}

static const cJSON *take_held(Server *server, Held *held, const char *uri) {
  const char *path = uri_real_path(&server->scratch, uri);
  uint32_t id = path ? names_find(&held->paths, text_of(path)) : NONE;
  if (id >= held->results.count) return NULL;
  const cJSON *result = held->results.items[id];
  held->results.items[id] = NULL;
  return result;
}

static void add_if_changed(Server *server, cJSON *items, Listing listing, const cJSON *held) {
  bool is_news = held || listing.diagnostics->child;
  cJSON *report = pull_report(server, listing.diagnostics, rpc_string(held, "value"));
  if (!is_news || !rpc_get(report, "items")) {
    cJSON_Delete(report);
    return;
  }
  cJSON_AddStringToObject(report, "uri", listing.uri);
  cJSON_AddItemToObject(
      report, "version",
      listing.document ? cJSON_CreateNumber(listing.document->version) : cJSON_CreateNull());
  cJSON_AddItemToArray(items, report);
}

Answer on_workspace_diagnostic(Server *server, const Call *call) {
  if (!server_is_settled(server)) return LATER;
  Held held = read_held(server, call->params);
  Listings listings = closed_listings(server);
  for (Document *document = server->documents; document; document = document->next) {
    if (document->is_file)
      vec_push(&server->scratch, &listings,
               (Listing){document->uri, document, diagnostics_of_document(server, document)});
  }
  cJSON *items = cJSON_CreateArray();
  for (uint32_t i = 0; i < listings.count; i++)
    add_if_changed(server, items, listings.items[i], take_held(server, &held, listings.items[i].uri));
  for (uint32_t i = 0; i < held.results.count; i++) {
    const cJSON *result = held.results.items[i];
    if (result)
      add_if_changed(server, items, (Listing){rpc_string(result, "uri"), NULL, cJSON_CreateArray()}, result);
  }
  return answer_with(rpc_object("items", items));
}
