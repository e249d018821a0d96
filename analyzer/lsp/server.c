// The loop: take messages, move the analyses on, answer what can be answered, and wait.
#include "lsp/server.h"

#include "lsp/lsp.h"
#include "os/clock.h"
#include "os/process.h"

// In milliseconds: how often to check that the client still runs, and to report progress.
enum { CLIENT_CHECK_INTERVAL = 1000, PROGRESS_INTERVAL = 100 };

static Listener on_cancel;

typedef struct {
  const char *name;
  Responder *respond;
  Listener *listen;
} Method;

static const Method methods[] = {
    {"initialize", .respond = on_initialize},
    {"shutdown", .respond = on_shutdown},
    {"textDocument/diagnostic", .respond = on_document_diagnostic},
    {"workspace/diagnostic", .respond = on_workspace_diagnostic},
    {"textDocument/hover", .respond = on_hover},
    {"textDocument/inlayHint", .respond = on_inlay_hint},
    {"textDocument/codeAction", .respond = on_code_action},
    {"codeAction/resolve", .respond = on_resolve_action},
    {"shapelint/transitionTree", .respond = on_transition_tree},
    {"shapelint/settle", .respond = on_settle},
    {"initialized", .listen = on_initialized},
    {"$/cancelRequest", .listen = on_cancel},
    {"textDocument/didOpen", .listen = on_open},
    {"textDocument/didChange", .listen = on_change},
    {"textDocument/willSave", .listen = on_will_save},
    {"textDocument/didSave", .listen = on_save},
    {"textDocument/didClose", .listen = on_close},
    {"workspace/didChangeConfiguration", .listen = on_configuration},
    {"workspace/didChangeWatchedFiles", .listen = on_files_changed},
    {"workspace/didChangeWorkspaceFolders", .listen = on_folders_changed},
};

static Method find_method(const char *name) {
  for (size_t i = 0; i < COUNT_OF(methods); i++) {
    if (strcmp(methods[i].name, name) == 0) return methods[i];
  }
  return (Method){.name = name};
}

// Gives whether the call is over.
static bool conclude(const Call *call, Answer answer) {
  if (answer.is_deferred) return false;
  const cJSON *id = rpc_get(call->message, "id");
  if (answer.error) rpc_refuse(id, answer.error, answer.message);
  if (!answer.error) rpc_respond(id, answer.result);
  cJSON_Delete(call->message);
  return true;
}

// Cancels the waiting call with this id, or with NULL, all of them.
static void cancel_calls(Server *server, const cJSON *id) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < server->calls.count; i++) {
    const Call *call = &server->calls.items[i];
    if (!id || cJSON_Compare(id, rpc_get(call->message, "id"), true)) {
      conclude(call, answer_error(RPC_CANCELLED, "cancelled"));
    } else {
      server->calls.items[kept++] = *call;
    }
  }
  server->calls.count = kept;
}

static const char *on_cancel(Server *server, const cJSON *params) {
  const cJSON *id = rpc_get(params, "id");
  if (id) cancel_calls(server, id);
  return id ? NULL : "it has no `id`";
}

static void retry_calls(Server *server) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < server->calls.count; i++) {
    const Call *call = &server->calls.items[i];
    if (!conclude(call, call->respond(server, call))) server->calls.items[kept++] = *call;
  }
  server->calls.count = kept;
}

static Answer first_answer(Server *server, const Call *call, const char *name) {
  if (server->stage == STAGE_SHUT_DOWN) return answer_error(RPC_INVALID_REQUEST, "the server has shut down");
  if (server->stage == STAGE_NEW && call->respond != on_initialize)
    return answer_error(RPC_NOT_INITIALISED, "`initialize` must come first");
  if (!call->respond)
    return answer_error(RPC_METHOD_NOT_FOUND, arena_format(&server->scratch, "unknown method `%s`", name));
  if (call->respond == on_shutdown) cancel_calls(server, NULL);
  return call->respond(server, call);
}

static void take_request(Server *server, cJSON *message, Method method) {
  Call call = {message, rpc_get(message, "params"), method.respond,
               .deadline = server->now + MAX_ANSWER_DELAY};
  if (!conclude(&call, first_answer(server, &call, method.name)))
    vec_push(&server->arena, &server->calls, call);
}

// A notification has no response, so what is wrong with one goes to the client's log.
static void take_notification(Server *server, const cJSON *message, Method method) {
  if (server->stage != STAGE_SERVING || !method.listen) return;
  const char *problem = method.listen(server, rpc_get(message, "params"));
  if (problem) rpc_log(MESSAGE_ERROR, arena_format(&server->scratch, "%s: %s", method.name, problem));
}

void server_ask(Server *server, const char *topic, const char *method, cJSON *params) {
  rpc_request(arena_format(&server->scratch, "%s/%u", topic, ++server->serial), method, params);
}

static void take_response(Server *server, const cJSON *message) {
  const char *id = rpc_string(message, "id");
  if (!id || server->stage != STAGE_SERVING) return;
  if (starts_with(id, "progress/")) status_progress_granted(server, !rpc_get(message, "error"));
  if (starts_with(id, "settings/")) settings_apply(server, cJSON_GetArrayItem(rpc_get(message, "result"), 0));
}

static void take_message(Server *server, cJSON *message) {
  const cJSON *id = rpc_get(message, "id");
  const char *name = rpc_string(message, "method");
  bool has_id = cJSON_IsString(id) || cJSON_IsNumber(id);
  if (name && has_id) {
    take_request(server, message, find_method(name));
    return;
  }
  if (name && !id) {
    take_notification(server, message, find_method(name));
  } else if (!name && (rpc_get(message, "result") || rpc_get(message, "error"))) {
    take_response(server, message);
  } else {
    rpc_refuse(has_id ? id : NULL, RPC_INVALID_REQUEST, "not a request, a notification or a response");
  }
  cJSON_Delete(message);
}

// Takes all that have come, so that a burst of edits is analysed once. False when there will be no more.
static bool drain_inbox(Server *server) {
  for (Incoming incoming; inbox_take(server->inbox, &incoming); arena_reset(&server->scratch)) {
    if (incoming.is_end || incoming_is_exit(&incoming)) {
      cJSON_Delete(incoming.json);
      return false;
    }
    server->now = clock_now();
    if (incoming.json) take_message(server, incoming.json);
    if (!incoming.json) rpc_refuse(NULL, RPC_PARSE_ERROR, incoming.problem);
  }
  return true;
}

static Moment next_moment(const Server *server) {
  Moment next =
      server->now + (server->progress == PROGRESS_SHOWN ? PROGRESS_INTERVAL : CLIENT_CHECK_INTERVAL);
  for (uint32_t i = 0; i < server->calls.count; i++) {
    Moment moment = server->calls.items[i].deadline;
    if (moment > server->now && moment < next) next = moment;
  }
  Moment scheduled = schedule_next_moment(server);
  return scheduled < next ? scheduled : next;
}

static void take_turn(Server *server) {
  server->now = clock_now();
  if (server->stage != STAGE_SERVING) return;
  schedule_advance(server);
  publish_changes(server);
  status_update(server);
  retry_calls(server);
  arena_free(&server->scratch);
}

static void server_close(Server *server) {
  for (uint32_t i = 0; i < server->calls.count; i++) cJSON_Delete(server->calls.items[i].message);
  job_free(&server->checking);
  while (server->workspaces) workspace_remove(server, server->workspaces);
  for (Document *document = server->documents, *next; document; document = next) {
    next = document->next;
    document_free(document);
  }
  engine_cache_free(server->preview_cache);
  inbox_close(server->inbox);
  arena_free(&server->scratch);
  arena_free(&server->arena);
}

int lsp_serve(const Request *defaults, uint32_t client_process) {
  Server server = {.inbox = inbox_open(),
                   .defaults = *defaults,
                   .client_process = client_process,
                   .preview_cache = engine_cache_new()};
  while (drain_inbox(&server)) {
    take_turn(&server);
    // The reading thread cannot be stopped while another process holds the pipe open.
    if (server.client_process && !process_is_alive(server.client_process)) _Exit(1);
    inbox_wait(server.inbox, next_moment(&server));
  }
  server_close(&server);
  return server.stage == STAGE_SHUT_DOWN ? 0 : 1;
}
