// Keeping up with the client's buffers, files and folders.
#include "lsp/protocol/uri.h"
#include "lsp/server.h"
#include "lsp/typing.h"
#include "os/disk.h"
#include "os/path.h"
#include "project/files/source.h"

enum { SAVE_MANUAL = 1, FILE_EVENT_CHANGED = 2, FILE_EVENT_DELETED = 3 };

Document *document_at(const Server *server, const char *real_path) {
  Document *document = server->documents;
  while (document && strcmp(document->path, real_path) != 0) document = document->next;
  return document;
}

static Document *document_spelt(const Server *server, const char *uri) {
  Document *document = server->documents;
  while (document && strcmp(document->uri, uri) != 0) document = document->next;
  return document;
}

Document *document_named(Server *server, const cJSON *params) {
  const char *uri = rpc_string(params, "textDocument.uri");
  Document *document = uri ? document_spelt(server, uri) : NULL;
  const char *path = document ? NULL : uri_real_path(&server->scratch, uri);
  return path ? document_at(server, path) : document;
}

static const char *not_open(Server *server, const cJSON *params) {
  const char *uri = rpc_string(params, "textDocument.uri");
  return uri ? arena_format(&server->scratch, "%s is not open", uri) : "it has no `textDocument.uri`";
}

static const char *extension_for(const char *language) {
  static const char *const extensions[][2] = {{"javascript", ".js"}, {"javascriptreact", ".jsx"},
                                              {"typescript", ".ts"}, {"typescriptreact", ".tsx"},
                                              {"vue", ".vue"},       {"svelte", ".svelte"}};
  for (size_t i = 0; language && i < COUNT_OF(extensions); i++) {
    if (strcmp(extensions[i][0], language) == 0) return extensions[i][1];
  }
  return ".txt";
}

// It lies in the first folder, so that it has that configuration and can import from there.
static const char *invent_path(Server *server, const char *language) {
  Arena *arena = &server->scratch;
  const Workspace *first = server->workspaces;
  const char *folder = first ? first->directory : disk_real_path(arena, ".");
  const char *name = arena_format(arena, "untitled-%u%s", ++server->serial, extension_for(language));
  return path_join(arena, folder ? folder : "/", name);
}

static void overtake_calls(Server *server, const Document *document) {
  for (uint32_t i = 0; i < server->calls.count; i++) {
    Call *call = &server->calls.items[i];
    call->is_outdated |= document_named(server, call->params) == document;
  }
}

static void close_document(Server *server, Document *document) {
  overtake_calls(server, document);
  if (server->checking && server->checking->document == document) job_free(&server->checking);
  if (server->previewing && server->previewing->document == document) job_free(&server->previewing);
  Workspace *workspace = workspace_of(server, document->path);
  if (workspace && workspace->lone == document) workspace_remove(server, workspace);
  Document **link = &server->documents;
  while (*link != document) link = &(*link)->next;
  *link = document->next;

  Text saved = {0};
  FileStatus status = disk_status(document->path);
  bool is_saved = status.kind == FILE_REGULAR && status.size == document->accepted.length &&
                  disk_read(&server->scratch, document->path, document->accepted.length, &saved) == 0 &&
                  text_equal(saved, document->accepted);
  if (document->is_file && !is_saved) workspaces_touch(server, document->path, NULL);
  server->all_files_changed = true;
  document_free(document);
}

static void read_version(Document *document, const cJSON *params) {
  const cJSON *version = rpc_get(params, "textDocument.version");
  if (cJSON_IsNumber(version)) document->version = version->valueint;
}

const char *on_open(Server *server, const cJSON *params) {
  const char *uri = rpc_string(params, "textDocument.uri"), *text = rpc_string(params, "textDocument.text");
  if (!uri || !text) return "it needs `textDocument.uri` and `textDocument.text`";
  Document *document = document_spelt(server, uri);
  if (document) close_document(server, document);
  const char *path = uri_real_path(&server->scratch, uri);
  bool is_file = path != NULL;
  if (!is_file) path = invent_path(server, rpc_string(params, "textDocument.languageId"));
  document = document_new(uri, path, is_file);
  document->next = server->documents;
  server->documents = document;
  read_version(document, params);
  document_replace(document, (Span){0}, text);
  document_accept(document);
  workspaces_house_documents(server);
  // A client that does not watch files may have changed others meanwhile.
  if (is_file) workspaces_touch(server, document->path, server->client.watches ? &document->accepted : NULL);
  if (server->quiet_from == NEVER) server->quiet_from = server->now;
  server->all_files_changed = true;
  return NULL;
}

static bool is_valid_change(const cJSON *change) {
  Position position;
  const cJSON *range = rpc_get(change, "range");
  return rpc_string(change, "text") &&
         (!range || cJSON_IsNull(range) ||
          (rpc_read_position(range, "start", &position) && rpc_read_position(range, "end", &position)));
}

// Positions past the end are clamped and a range may run backwards, as in the protocol's own library.
static Span changed_span(const LineIndex *lines, const cJSON *change, bool *is_past_end) {
  Position start, end;
  if (!rpc_read_position(change, "range.start", &start) || !rpc_read_position(change, "range.end", &end))
    return (Span){0, lines->text.length};
  *is_past_end |= start.line > lines->starts.count + 1;
  uint32_t first = line_index_offset(lines, start), second = line_index_offset(lines, end);
  return first <= second ? (Span){first, second} : (Span){second, first};
}

const char *on_change(Server *server, const cJSON *params) {
  Document *document = document_named(server, params);
  if (!document) return not_open(server, params);
  const cJSON *change, *changes = rpc_get(params, "contentChanges");
  if (!cJSON_IsArray(changes)) return "`contentChanges` must be an array";
  cJSON_ArrayForEach(change, changes) {
    if (!is_valid_change(change)) return "a change needs `text`, and its `range` two positions";
  }
  uint32_t cursor = 0;
  bool is_past_end = false;
  cJSON_ArrayForEach(change, changes) {
    Span span = changed_span(&document->lines, change, &is_past_end);
    cursor = document_replace(document, span, rpc_string(change, "text"));
  }
  read_version(document, params);
  overtake_calls(server, document);
  schedule_edit(server, document, typing_breaks_off(&document->lines, cursor) ? UNFINISHED_LINE_DELAY : 0);
  return is_past_end ? "a change starts past the end of the text, and was put at the end" : NULL;
}

const char *on_will_save(Server *server, const cJSON *params) {
  Document *document = document_named(server, params);
  if (!document) return not_open(server, params);
  document->is_autosaving = rpc_count(params, "reason") != SAVE_MANUAL;
  return NULL;
}

// Text that the user saved is analysed, even if it does not parse.
const char *on_save(Server *server, const cJSON *params) {
  Document *document = document_named(server, params);
  if (!document) return not_open(server, params);
  if (!document->is_autosaving && document->state != EDIT_ACCEPTED) schedule_accept(server, document);
  document->is_autosaving = false;
  if (!server->client.watches) workspaces_touch(server, document->path, NULL);
  return NULL;
}

const char *on_close(Server *server, const cJSON *params) {
  Document *document = document_named(server, params);
  if (!document) return not_open(server, params);
  close_document(server, document);
  return NULL;
}

// The file, or any in the folder.
static bool was_analysed(const Server *server, const char *path) {
  for (const Workspace *workspace = server->workspaces; workspace; workspace = workspace->next) {
    const Analysis *analysis = workspace->snapshot ? workspace->snapshot->analysis : NULL;
    if (!analysis) return true;
    for (uint32_t i = 0; i < analysis->files.count; i++) {
      if (path_within(path, analysis->files.items[i].real_path)) return true;
    }
  }
  return false;
}

// A dev server rewrites such folders all the time, which would keep a project from ever settling.
static bool is_unread_output(const Server *server, const char *path) {
  const Workspace *workspace = workspace_of(server, path);
  const char *below = workspace ? path_within(workspace->directory, path) : NULL;
  if (!below || path_passes_through(below, "node_modules") || starts_with(path_base(path), "tsconfig"))
    return false;
  const char *hidden = *below == '.' ? below : strstr(below, "/.");
  bool is_output = (hidden && strchr(hidden + 1, '/')) || path_passes_through(below, "dist");
  return is_output && !was_analysed(server, path);
}

static bool matters(const Server *server, const char *path, uint32_t event) {
  if (ends_with(path, "/.git/index")) return true; // It says which ignored files are tracked.
  if (document_at(server, path) || path_passes_through(path, ".git") || is_unread_output(server, path))
    return false;
  if (language_of(path) != LANGUAGE_OTHER) return true;
  if (name_is_among(text_of(path_base(path)), ".gitignore .nvmrc .node-version pnpm-workspace.yaml"))
    return true;
  if (event == FILE_EVENT_DELETED) return was_analysed(server, path);
  return event != FILE_EVENT_CHANGED && disk_status(path).kind == FILE_FOLDER;
}

const char *on_files_changed(Server *server, const cJSON *params) {
  const cJSON *change, *changes = rpc_get(params, "changes");
  if (!cJSON_IsArray(changes)) return "`changes` must be an array";
  cJSON_ArrayForEach(change, changes) {
    const char *path = uri_real_path(&server->scratch, rpc_string(change, "uri"));
    if (!path || !matters(server, path, rpc_count(change, "type"))) continue;
    workspaces_touch(server, path, NULL);
    // A checkout or an install comes as many events.
    server->quiet_from = server->now + DEBOUNCE_DELAY;
  }
  return NULL;
}

static void remove_folder(Server *server, const char *uri) {
  const char *path = uri_real_path(&server->scratch, uri);
  for (Workspace *workspace = server->workspaces; path && workspace; workspace = workspace->next) {
    if (workspace->lone || strcmp(workspace->directory, path) != 0) continue;
    workspace_remove(server, workspace);
    return;
  }
}

const char *on_folders_changed(Server *server, const cJSON *params) {
  const cJSON *folder, *removed = rpc_get(params, "event.removed"), *added = rpc_get(params, "event.added");
  cJSON_ArrayForEach(folder, removed) remove_folder(server, rpc_string(folder, "uri"));
  cJSON_ArrayForEach(folder, added) workspace_add_folder(server, rpc_string(folder, "uri"));
  workspaces_house_documents(server);
  return NULL;
}
