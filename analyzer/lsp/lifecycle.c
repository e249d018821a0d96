// The start and end of a session: what each side can do, and the user's settings.
#include "lsp/protocol/uri.h"
#include "lsp/server.h"
#include "os/process.h"

static const char capabilities[] =
    "{\"positionEncoding\":\"utf-16\","
    "\"textDocumentSync\":{\"openClose\":true,\"change\":2,\"willSave\":true,\"save\":true},"
    "\"hoverProvider\":true,"
    "\"inlayHintProvider\":true,"
    "\"codeActionProvider\":{\"codeActionKinds\":[\"quickfix\",\"source.fixAll.shapelint\"],"
    "\"resolveProvider\":true},"
    "\"workspace\":{\"workspaceFolders\":{\"supported\":true,\"changeNotifications\":true}}}";

static const char pulling[] =
    "{\"identifier\":\"shapelint\",\"interFileDependencies\":true,\"workspaceDiagnostics\":true}";

// The last watcher is for folders, whose files go with them unannounced. Kind 5 is creation and deletion.
static const char watching[] =
    "{\"registrations\":[{\"id\":\"files\",\"method\":\"workspace/didChangeWatchedFiles\","
    "\"registerOptions\":{\"watchers\":["
    "{\"globPattern\":\"**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx,vue,svelte,json}\"},"
    "{\"globPattern\":\"**/{shapelint.json,.gitignore,.nvmrc,.node-version,pnpm-workspace.yaml}\"},"
    "{\"globPattern\":\"**/.git/index\"},"
    "{\"globPattern\":\"**/*\",\"kind\":5}]}}]}";

static const char configuring[] =
    "{\"registrations\":[{\"id\":\"settings\",\"method\":\"workspace/didChangeConfiguration\"}]}";

static Client read_client(const cJSON *can) {
  const cJSON *text = rpc_get(can, "textDocument"), *workspace = rpc_get(can, "workspace");
  // Version 3.17 has these only under `publishDiagnostics`, and 3.18 under `diagnostic` as well.
  const cJSON *push = rpc_get(text, "publishDiagnostics"), *pull = rpc_get(text, "diagnostic");
  return (Client){
      .pulls = cJSON_IsObject(pull),
      .refreshes_diagnostics = rpc_is_true(workspace, "diagnostics.refreshSupport"),
      .refreshes_hints = rpc_is_true(workspace, "inlayHint.refreshSupport"),
      .takes_related = rpc_is_true(push, "relatedInformation") || rpc_is_true(pull, "relatedInformation"),
      .takes_links =
          rpc_is_true(push, "codeDescriptionSupport") || rpc_is_true(pull, "codeDescriptionSupport"),
      .takes_tags = rpc_get(push, "tagSupport") || rpc_get(pull, "tagSupport"),
      .takes_markdown = rpc_lists(text, "hover.contentFormat", "markdown"),
      .takes_actions = cJSON_IsObject(rpc_get(text, "codeAction.codeActionLiteralSupport")),
      .resolves_actions = rpc_is_true(text, "codeAction.dataSupport") &&
                          rpc_lists(text, "codeAction.resolveSupport.properties", "edit"),
      .takes_versioned_edits = rpc_is_true(workspace, "workspaceEdit.documentChanges"),
      .watches = rpc_is_true(workspace, "didChangeWatchedFiles.dynamicRegistration"),
      .gives_configuration = rpc_is_true(workspace, "configuration"),
      .registers_configuration = rpc_is_true(workspace, "didChangeConfiguration.dynamicRegistration"),
      .shows_progress = rpc_is_true(can, "window.workDoneProgress"),
      .shows_status = rpc_is_true(can, "experimental.shapelintStatus")};
}

static void read_switch(const cJSON *settings, const char *name, bool *value) {
  if (cJSON_IsBool(rpc_get(settings, name))) *value = rpc_is_true(settings, name);
}

// A setting that is not given keeps its value.
void settings_apply(Server *server, const cJSON *settings) {
  if (rpc_get(settings, "shapelint")) settings = rpc_get(settings, "shapelint");
  bool showed_hints = server->settings.shows_hints;
  read_switch(settings, "inlayHints", &server->settings.shows_hints);
  read_switch(settings, "closedFiles", &server->settings.reports_closed_files);
  const char *notes = rpc_string(settings, "notes");
  if (notes && strcmp(notes, "off") == 0) {
    server->settings.notes = SEVERITY_NONE;
  } else if (notes && strcmp(notes, "hint") == 0) {
    server->settings.notes = SEVERITY_HINT;
  } else if (notes && strcmp(notes, "information") == 0) {
    server->settings.notes = SEVERITY_INFORMATION;
  } else if (notes) {
    rpc_show(MESSAGE_WARNING, "shapelint: the setting `notes` must be `hint`, `information` or `off`");
  }
  server->hints_changed |= showed_hints != server->settings.shows_hints;
  server->all_files_changed = true;
}

static void add_folders(Server *server, const cJSON *params) {
  const cJSON *folder, *folders = rpc_get(params, "workspaceFolders");
  cJSON_ArrayForEach(folder, folders) workspace_add_folder(server, rpc_string(folder, "uri"));
  if (!server->workspaces) workspace_add_folder(server, rpc_string(params, "rootUri"));
  const char *path = rpc_string(params, "rootPath");
  if (!server->workspaces && path && *path) workspace_add_folder(server, uri_of_path(&server->scratch, path));
}

Answer on_initialize(Server *server, const Call *call) {
  if (server->stage != STAGE_NEW) return answer_error(RPC_INVALID_REQUEST, "`initialize` may come only once");
  if (!cJSON_IsObject(call->params)) return answer_error(RPC_INVALID_PARAMS, "`params` must be an object");
  server->stage = STAGE_SERVING;
  server->quiet_from = NEVER; // Until `initialized`, before which the server may ask for nothing.
  server->client = read_client(rpc_get(call->params, "capabilities"));
  // A client on another machine, or outside a container, names a process that cannot be seen from here.
  uint32_t process = rpc_count(call->params, "processId");
  if (process != NONE && process != 0 && process_is_alive(process)) server->client_process = process;
  server->settings = (Settings){.shows_hints = true, .reports_closed_files = true, .notes = SEVERITY_HINT};
  settings_apply(server, rpc_get(call->params, "initializationOptions"));
  server->hints_changed = false;
  if (server->client.takes_links) server->manuals_uri = manuals_install(&server->arena);
  add_folders(server, call->params);

  cJSON *offered = cJSON_Parse(capabilities), *result = rpc_object("capabilities", offered);
  if (server->client.pulls) cJSON_AddItemToObject(offered, "diagnosticProvider", cJSON_Parse(pulling));
  cJSON_AddItemToObject(result, "serverInfo",
                        cJSON_Parse("{\"name\":\"shapelint\",\"version\":\"" SHAPELINT_VERSION "\"}"));
  return answer_with(result);
}

static void ask_for_settings(Server *server) {
  if (!server->client.gives_configuration) return;
  server_ask(server, "settings", "workspace/configuration",
             cJSON_Parse("{\"items\":[{\"section\":\"shapelint\"}]}"));
}

const char *on_initialized(Server *server, const cJSON *params) {
  (void)params;
  server->quiet_from = server->now;
  if (server->client.watches) server_ask(server, "watch", "client/registerCapability", cJSON_Parse(watching));
  if (server->client.registers_configuration)
    server_ask(server, "configure", "client/registerCapability", cJSON_Parse(configuring));
  ask_for_settings(server);
  return NULL;
}

const char *on_configuration(Server *server, const cJSON *params) {
  const cJSON *settings = rpc_get(params, "settings");
  settings_apply(server, settings);
  if (!rpc_get(settings, "shapelint")) ask_for_settings(server);
  return NULL;
}

Answer on_shutdown(Server *server, const Call *call) {
  (void)call;
  server->stage = STAGE_SHUT_DOWN;
  job_cancel(server->previewing);
  job_cancel(server->settling);
  job_cancel(server->fixing);
  return answer_with(NULL);
}
