// What the parts of the server share. One thread owns all of it; analyses run as jobs.
//
// An edit is parsed first. If it is whole, a small project is analysed again at once. A large one gets a
// preview of the edited file, and is analysed when the typing pauses. Until then, the findings of the last
// analysis are carried along with the text.
#pragma once
#include "lsp/job.h"
#include "lsp/protocol/rpc.h"
#include "lsp/snapshot.h"

// In milliseconds.
enum {
  PUBLISH_DELAY = 100,  // The longest that an edit's diagnostics wait for its analysis.
  DEBOUNCE_DELAY = 300, // The pause in typing before a large project is analysed, or a finding withdrawn.
  UNFINISHED_LINE_DELAY = 2000, // The pause before an unfinished line is analysed as it stands.
  MAX_ANSWER_DELAY = 1000,      // The longest that a hover waits for an analysis, if there is an older one.
};

// What is analysed as one: a folder of the client's, or an open file that lies in none.
struct Workspace {
  Arena arena; // Owns the workspace, and its names.
  Workspace *next;
  const char *uri;       // Of a folder, as the client spells it.
  const char *directory; // With links resolved.
  Document *lone;        // NULL for a folder.
  EngineCache *cache;

  Snapshot *snapshot; // NULL until the first analysis ends.
  Snapshot *fresh;    // A later one, kept back until the typing pauses.
  uint32_t serial;    // It tells `snapshot` from every one of other texts.
  Analysis *failure;  // The latest analysis, if it could not be done.
  bool has_answered;  // An analysis has succeeded.
  bool is_stale;      // Something changed since the latest analysis began, or that has skipped something.
  bool is_drafted;    // Nothing has changed since a draft began that lacks only samples; see engine/draft.h.
};

// What the client said that it can do.
typedef struct {
  bool pulls, refreshes_diagnostics, refreshes_hints;
  bool takes_related, takes_links, takes_tags, takes_markdown;
  bool takes_actions, resolves_actions, takes_versioned_edits;
  bool watches, gives_configuration, registers_configuration;
  bool shows_progress, shows_status;
} Client;

typedef enum {
  SEVERITY_NONE,
  SEVERITY_ERROR,
  SEVERITY_WARNING,
  SEVERITY_INFORMATION,
  SEVERITY_HINT
} Severity;

typedef struct {
  bool shows_hints;
  bool reports_closed_files;
  Severity notes;
} Settings;

typedef struct {
  bool is_deferred; // The call is to be made again when something has changed.
  cJSON *result;
  RpcError error;
  const char *message;
} Answer;

#define LATER ((Answer){.is_deferred = true})

typedef struct Server Server;
typedef struct Call Call;
typedef Answer Responder(Server *server, const Call *call);
// Gives NULL, or what is wrong with the notification.
typedef const char *Listener(Server *server, const cJSON *params);

// A request that has no answer yet.
struct Call {
  cJSON *message;
  const cJSON *params;
  Responder *respond;
  Moment deadline;
  bool is_outdated; // Its document has changed since it came.
};

typedef enum { STAGE_NEW, STAGE_SERVING, STAGE_SHUT_DOWN } Stage;
typedef enum { PROGRESS_NONE, PROGRESS_ASKED, PROGRESS_SHOWN } ProgressStage;

struct Server {
  Arena arena;
  Arena scratch; // For one turn of the loop.
  Inbox *inbox;
  Request defaults;
  Stage stage;
  Client client;
  uint32_t client_process;
  Settings settings;
  const char *manuals_uri; // The folder of the rules' pages, or NULL.
  uint32_t serial;         // The last number that was given out.

  Document *documents;
  Workspace *workspaces;
  Vec(Call) calls;

  Job *checking, *previewing, *settling, *fixing;
  EngineCache *preview_cache;
  Moment now; // At the start of this turn.
  Moment quiet_from;

  bool open_files_changed, all_files_changed; // Their diagnostics may have.
  bool hints_changed;
  Names published_uris;
  Vec(uint64_t) published; // By id in `published_uris`: a hash of what was pushed, or 0 for nothing.

  ProgressStage progress;
  uint32_t progress_serial;
  uint64_t progress_hash, status_hash; // Of what was last sent.
};

static inline Answer answer_with(cJSON *result) { return (Answer){.result = result}; }
static inline Answer answer_error(RpcError error, const char *message) {
  return (Answer){.error = error, .message = message};
}

// server.c: sends a request. `topic` comes back with the response.
void server_ask(Server *server, const char *topic, const char *method, cJSON *params);

// lifecycle.c
Responder on_initialize, on_shutdown;
Listener on_initialized, on_configuration;
void settings_apply(Server *server, const cJSON *settings);

// manuals.c: keeps a copy of the rules' pages for links to lead to. Gives their folder's URI, or NULL.
const char *manuals_install(Arena *arena);

// sync.c
Listener on_open, on_change, on_will_save, on_save, on_close, on_files_changed, on_folders_changed;
// These give NULL if it is not open.
Document *document_named(Server *server, const cJSON *params);
Document *document_at(const Server *server, const char *real_path);

// workspace.c
void workspace_add_folder(Server *server, const char *uri);
void workspace_remove(Server *server, Workspace *workspace);
// Gives a workspace of its own to each open file that lies in no folder, and to no other.
void workspaces_house_documents(Server *server);
// The one whose findings count for a file, or NULL.
Workspace *workspace_of(const Server *server, const char *real_path);
// Marks as stale the workspaces that the file may bear on. With `text`, not those that analysed just that.
void workspaces_touch(Server *server, const char *real_path, const Text *text);
// Gives a new job the workspace's request, with the open files as overlays, `first` before the others.
Job *workspace_job(const Server *server, Workspace *workspace, Document *first);

// schedule.c
void schedule_edit(Server *server, Document *document, Moment delay);
void schedule_accept(Server *server, Document *document);
bool workspace_is_settling(const Server *server, const Workspace *workspace);
// Starts a job that tries fixes, for a workspace that is current.
void schedule_fixing(Server *server, Job *job);
// Takes the results of jobs, and starts those that are due.
void schedule_advance(Server *server);
// When there will next be something to do, if nothing else happens; or NEVER.
Moment schedule_next_moment(const Server *server);
// Whether its snapshot is of the texts as they are, if only as a draft. NULL is current.
bool workspace_is_current(const Server *server, const Workspace *workspace);
// The same, and it is no draft.
bool workspace_is_settled(const Server *server, const Workspace *workspace);
bool server_is_settled(const Server *server);
// Whether an analysis of the latest edit may still come in time for its first diagnostics.
bool document_is_awaited(const Server *server, const Document *document);

// publish.c
void publish_changes(Server *server);
Responder on_document_diagnostic, on_workspace_diagnostic;

// status.c
void status_update(Server *server);
void status_progress_granted(Server *server, bool is_granted);
void status_report_analysis(Server *server, const Workspace *workspace, const Analysis *analysis);
Responder on_settle;

// hover.c, hints.c, actions.c
Responder on_hover, on_transition_tree, on_inlay_hint, on_code_action, on_resolve_action;
