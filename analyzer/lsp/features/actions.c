// Code actions: fixes, and comments that silence a finding.
//
// No fix reaches the user before an analysis of the edited code has confirmed it. In a large project that
// takes a while, so if the client can, it is put off until the user has chosen the action.
#include <ctype.h>

#include "base/hash.h"
#include "lsp/features/diagnostics.h"
#include "lsp/features/suppress.h"
#include "os/disk.h"
#include "report/escape.h"
#include "report/formats/json.h"
#include "rules/rule.h"

static const char quick_fix[] = "quickfix", fix_all[] = "source.fixAll.shapelint";

static cJSON *text_edit(const LineIndex *lines, Span span, const char *text) {
  cJSON *edit = rpc_object("range", rpc_range(lines, span));
  cJSON_AddStringToObject(edit, "newText", text);
  return edit;
}

static cJSON *workspace_edit_new(const Server *server) {
  return server->client.takes_versioned_edits ? rpc_object("documentChanges", cJSON_CreateArray())
                                              : rpc_object("changes", cJSON_CreateObject());
}

// Gives the list for the file's edits.
static cJSON *workspace_edit_add_file(cJSON *edit, const FileView *file) {
  if (cJSON_IsObject(edit->child)) return cJSON_AddArrayToObject(edit->child, file->uri);
  cJSON *change = json_append_object(edit->child), *name = cJSON_AddObjectToObject(change, "textDocument");
  cJSON_AddStringToObject(name, "uri", file->uri);
  cJSON_AddItemToObject(name, "version",
                        file->document ? cJSON_CreateNumber(file->document->version) : cJSON_CreateNull());
  return cJSON_AddArrayToObject(change, "edits");
}

// A client that does not watch files leaves the server unaware that one has changed.
static bool is_as_analysed(View *view, uint32_t file) {
  const SourceFile *source = &view->analysis->files.items[file];
  const Document *document = view_file(view, file)->document;
  if (document) return text_equal(document->lines.text, source->text);
  Text saved;
  return disk_read(&view->server->scratch, source->real_path, source->text.length + 1, &saved) == 0 &&
         text_equal(saved, source->text);
}

// NULL if there are no edits, or one of their files has changed since the analysis.
static cJSON *workspace_edit_of(View *view, const Edits *edits) {
  if (edits->count == 0) return NULL;
  cJSON *edit = workspace_edit_new(view->server), *list = NULL;
  for (uint32_t i = 0; i < edits->count; i++) {
    Place place = edits->items[i].place;
    const FileView *file = view_file(view, place.file);
    if (i == 0 || place.file != edits->items[i - 1].place.file) {
      if (!is_as_analysed(view, place.file)) {
        cJSON_Delete(edit);
        return NULL;
      }
      list = workspace_edit_add_file(edit, file);
    }
    cJSON_AddItemToArray(list, text_edit(file->lines, place.span, edits->items[i].text));
  }
  return edit;
}

// NULL until a job has checked them.
static const Fixes *checked_fixes(Server *server, Workspace *workspace, const bool *wanted) {
  const Snapshot *snapshot = workspace->snapshot;
  uint32_t count = snapshot->analysis->findings.count;
  uint64_t hash = hash_bytes(wanted, count);
  for (uint32_t i = 0; i < snapshot->checked.count; i++) {
    if (snapshot->checked.items[i].wanted == hash) return snapshot->checked.items[i].fixes;
  }
  if (server->fixing) return NULL;
  Job *job = workspace_job(server, workspace, NULL);
  job->source = snapshot->analysis;
  job->wanted = arena_copy(&job->arena, wanted, count);
  schedule_fixing(server, job);
  return NULL;
}

static cJSON *add_action(cJSON *actions, const char *kind, const char *title, cJSON *diagnostic) {
  cJSON *action = json_append_object(actions);
  cJSON_AddStringToObject(action, "title", title);
  cJSON_AddStringToObject(action, "kind", kind);
  if (diagnostic) cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"), diagnostic);
  return action;
}

static const char *title_of(Arena *arena, const Fix *fix) {
  char *title =
      fix->risk ? arena_format(arena, "%s (%s)", fix->title, fix->risk) : arena_string(arena, fix->title);
  title[0] = (char)toupper((uint8_t)title[0]);
  return printable(arena, title);
}

static void add_fix(Focus *focus, cJSON *actions, uint32_t index, const Fix *fix, bool is_checked) {
  cJSON *edit = fix ? workspace_edit_of(&focus->view, &fix->edits) : NULL;
  if (!edit) return;
  const Finding *finding = &focus->view.analysis->findings.items[index];
  cJSON *diagnostic = diagnostic_of(&focus->view, finding);
  cJSON *action = add_action(actions, quick_fix, title_of(&focus->view.server->scratch, fix), diagnostic);
  cJSON_AddBoolToObject(action, "isPreferred", !fix->risk);
  if (is_checked) {
    cJSON_AddItemToObject(action, "edit", edit);
    return;
  }
  cJSON_Delete(edit);
  cJSON *data = cJSON_AddObjectToObject(action, "data");
  cJSON_AddNumberToObject(data, "analysis", focus->workspace->serial);
  cJSON_AddNumberToObject(data, "file", finding->place.file);
  cJSON_AddNumberToObject(data, "offset", finding->place.span.start);
  cJSON_AddStringToObject(data, "rule", finding->rule);
}

static void add_suppression(Focus *focus, cJSON *actions, const Finding *finding, Insertion insertion,
                            const char *where) {
  if (!insertion.text) return;
  Server *server = focus->view.server;
  const FileView *file = view_file(&focus->view, focus->file);
  cJSON *edit = workspace_edit_new(server);
  cJSON_AddItemToArray(workspace_edit_add_file(edit, file),
                       text_edit(file->lines, (Span){insertion.offset, insertion.offset}, insertion.text));
  const char *title = arena_format(&server->scratch, "Suppress %s %s", finding->rule, where);
  cJSON_AddItemToObject(add_action(actions, quick_fix, title, diagnostic_of(&focus->view, finding)), "edit",
                        edit);
}

static void add_suppressions(Focus *focus, cJSON *actions, const bool *wanted) {
  Arena *arena = &focus->view.server->scratch;
  const Document *document = focus->document;
  const Findings *findings = &focus->view.analysis->findings;
  Names offered = {0};
  for (uint32_t i = 0; i < findings->count; i++) {
    const Finding *finding = &findings->items[i];
    Span span;
    if (!wanted[i] || rule_has(finding->rule, RULE_ABOUT_COMMENTS)) continue;
    if (names_find(&offered, text_of(finding->rule)) != NONE) continue;
    if (!drift_carry(&view_file(&focus->view, focus->file)->drift, finding->place.span, &span)) continue;
    names_intern(arena, &offered, text_of(finding->rule));
    add_suppression(focus, actions, finding,
                    suppress_on_line(arena, document->path, &document->lines, span.start, finding->rule),
                    "on this line");
    add_suppression(focus, actions, finding,
                    suppress_in_file(arena, document->path, &document->lines, finding->rule), "in this file");
  }
}

// Marks the findings that touch a span of the present text. NULL if there are none.
static const bool *findings_touching(Focus *focus, Span range, bool includes_notes) {
  const Analysis *analysis = focus->view.analysis;
  Server *server = focus->view.server;
  Span findings = findings_in_file(analysis, focus->file), span;
  bool *wanted = NULL;
  for (uint32_t i = findings.start; i < findings.end; i++) {
    const Finding *finding = &analysis->findings.items[i];
    if (finding->level == LEVEL_NOTE && !includes_notes) continue;
    if (!drift_carry(&view_file(&focus->view, focus->file)->drift, finding->place.span, &span)) continue;
    if (span.start > range.end || range.start > span.end) continue;
    if (!wanted) wanted = ARENA_ARRAY(&server->scratch, bool, analysis->findings.count);
    wanted[i] = true;
  }
  return wanted;
}

// False if they are not ready.
static bool add_quick_fixes(Server *server, Focus *focus, cJSON *actions) {
  const bool *wanted = findings_touching(focus, focus->span, server->settings.notes != SEVERITY_NONE);
  if (!wanted) return true;
  const Analysis *analysis = focus->view.analysis;
  if (workspace_is_current(server, focus->workspace) && !focus->workspace->failure) {
    bool puts_off = server->client.resolves_actions && !snapshot_is_small(focus->workspace->snapshot);
    Fixes *proposed = puts_off ? fixes_propose(analysis, wanted, 1) : NULL;
    const Fixes *fixes = puts_off ? proposed : checked_fixes(server, focus->workspace, wanted);
    if (!fixes) return false;
    for (uint32_t i = 0; i < analysis->findings.count; i++) {
      if (wanted[i]) add_fix(focus, actions, i, fixes->by_finding[i], !puts_off);
    }
    if (proposed) fixes_free(proposed);
  }
  add_suppressions(focus, actions, wanted);
  return true;
}

static bool add_fix_all(Server *server, Focus *focus, cJSON *actions) {
  const bool *wanted = findings_touching(focus, (Span){0, NONE}, false);
  if (!wanted || focus->workspace->failure) return true;
  const Fixes *fixes = checked_fixes(server, focus->workspace, wanted);
  if (!fixes) return false;
  Edits edits = fixes_combine(&server->scratch, fixes, false, NULL);
  cJSON *edit = workspace_edit_of(&focus->view, &edits);
  if (edit)
    cJSON_AddItemToObject(add_action(actions, fix_all, "Apply shapelint's safe fixes", NULL), "edit", edit);
  return true;
}

// "source" asks for "source.fixAll" too.
static bool asks_for(const cJSON *only, const char *kind) {
  const cJSON *item;
  cJSON_ArrayForEach(item, only) {
    const char *asked = cJSON_GetStringValue(item);
    if (asked && starts_with(kind, asked) && strchr(".", kind[strlen(asked)])) return true;
  }
  return false;
}

// An editor asks every server at each move of the cursor, and shows no action until all have answered. So a
// slow analysis is worth waiting for only where the editor shows one of its findings.
static bool would_hold_up_others(Server *server, const cJSON *params) {
  const Document *document = document_named(server, params);
  const Workspace *workspace = document ? workspace_of(server, document->path) : NULL;
  if (!workspace || workspace_is_current(server, workspace) || snapshot_is_small(workspace->snapshot))
    return false;
  const cJSON *diagnostic, *diagnostics = rpc_get(params, "context.diagnostics");
  cJSON_ArrayForEach(diagnostic, diagnostics) {
    const char *source = rpc_string(diagnostic, "source");
    if (source && strcmp(source, "shapelint") == 0) return false;
  }
  return rpc_get(params, "context.triggerKind") != NULL;
}

Answer on_code_action(Server *server, const Call *call) {
  const cJSON *only = rpc_get(call->params, "context.only");
  bool wants_all = asks_for(only, fix_all);
  bool wants_quick = cJSON_GetArraySize(only) == 0 || asks_for(only, quick_fix);
  if (!server->client.takes_actions ||
      (!wants_all && (!wants_quick || would_hold_up_others(server, call->params))))
    return answer_with(cJSON_CreateArray());
  Focus focus;
  Answer answer;
  if (!focus_on(server, call, WAIT_UNTIL_CURRENT, &focus, &answer)) return answer;
  cJSON *actions = cJSON_CreateArray();
  if ((!wants_all || add_fix_all(server, &focus, actions)) &&
      (!wants_quick || add_quick_fixes(server, &focus, actions)))
    return answer_with(actions);
  cJSON_Delete(actions);
  return LATER;
}

// By its place, since further samples may have renumbered the findings of a draft.
static uint32_t finding_named(const Analysis *analysis, const cJSON *action) {
  const char *rule = rpc_string(action, "data.rule");
  uint32_t file = rpc_count(action, "data.file"), offset = rpc_count(action, "data.offset");
  for (uint32_t i = 0; rule && i < analysis->findings.count; i++) {
    const Finding *finding = &analysis->findings.items[i];
    if (finding->place.file == file && finding->place.span.start == offset &&
        strcmp(finding->rule, rule) == 0)
      return i;
  }
  return NONE;
}

Answer on_resolve_action(Server *server, const Call *call) {
  static const char changed[] = "the code has changed since this fix was offered";
  if (!rpc_string(call->params, "title"))
    return answer_error(RPC_INVALID_PARAMS, "the request needs a code action");
  if (!rpc_get(call->params, "data")) return answer_with(cJSON_Duplicate(call->params, true));
  uint32_t serial = rpc_count(call->params, "data.analysis");
  Workspace *workspace = server->workspaces;
  while (workspace && !(workspace->snapshot && workspace->serial == serial)) workspace = workspace->next;
  if (!workspace || !workspace_is_current(server, workspace))
    return answer_error(RPC_REQUEST_FAILED, changed);
  const Analysis *analysis = workspace->snapshot->analysis;
  uint32_t index = finding_named(analysis, call->params);
  if (index == NONE) return answer_error(RPC_REQUEST_FAILED, "the finding has been withdrawn");
  bool *wanted = ARENA_ARRAY(&server->scratch, bool, analysis->findings.count);
  wanted[index] = true;
  const Fixes *fixes = checked_fixes(server, workspace, wanted);
  if (!fixes) return LATER;
  if (!fixes->by_finding[index])
    return answer_error(RPC_REQUEST_FAILED,
                        "shapelint tried this fix: it leaves the finding, or causes another");
  View view = view_open(server, workspace, analysis);
  cJSON *edit = workspace_edit_of(&view, &fixes->by_finding[index]->edits);
  if (!edit) return answer_error(RPC_REQUEST_FAILED, changed);
  cJSON *action = cJSON_Duplicate(call->params, true);
  cJSON_AddItemToObject(action, "edit", edit);
  return answer_with(action);
}
