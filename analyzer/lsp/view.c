#include "lsp/view.h"

#include "lsp/protocol/uri.h"

View view_open(Server *server, const Workspace *workspace, const Analysis *analysis) {
  return (View){server, workspace, analysis,
                ARENA_ARRAY(&server->scratch, FileView *, analysis->files.count)};
}

// Below the folder as the client spells it, since that may be through a link.
static const char *closed_uri(Arena *arena, const Workspace *workspace, const SourceFile *source) {
  bool is_below = workspace->uri && !starts_with(source->path, "../") && !strchr(source->path, ':');
  return is_below ? uri_below(arena, workspace->uri, source->path) : uri_of_path(arena, source->real_path);
}

const FileView *view_file(View *view, uint32_t file) {
  if (view->files[file]) return view->files[file];
  Arena *arena = &view->server->scratch;
  const SourceFile *source = &view->analysis->files.items[file];
  FileView *shown = view->files[file] = ARENA_NEW(arena, FileView);
  const Document *document = shown->document = document_at(view->server, source->real_path);
  shown->uri = document ? document->uri : closed_uri(arena, view->workspace, source);
  shown->lines = document ? &document->lines : &source->lines;
  shown->drift = drift_between(arena, source->text, shown->lines->text);
  return shown;
}

cJSON *view_location(View *view, Place place) {
  if (place.file == NONE) return NULL;
  const FileView *file = view_file(view, place.file);
  Span span;
  if (!drift_carry(&file->drift, place.span, &span)) return NULL;
  cJSON *location = rpc_object("uri", cJSON_CreateString(file->uri));
  cJSON_AddItemToObject(location, "range", rpc_range(file->lines, span));
  return location;
}

// Gives NULL, or what is wrong. A column is clamped, as the protocol asks, and so is the end of a range.
static const char *read_span(const LineIndex *lines, const cJSON *params, Span *span) {
  Position start, end;
  if (rpc_read_position(params, "position", &start)) {
    end = start;
  } else if (!rpc_read_position(params, "range.start", &start) ||
             !rpc_read_position(params, "range.end", &end)) {
    return "the request needs a position or a range";
  }
  // Editors that end each line with a line break have a position after the last one.
  if (start.line > lines->starts.count + 1) return "the position is past the end of the document";
  *span = (Span){line_index_offset(lines, start), line_index_offset(lines, end)};
  return span->start <= span->end ? NULL : "the range ends before it starts";
}

static bool must_wait(const Server *server, const Call *call, const Workspace *workspace, Waiting waiting) {
  if (workspace_is_current(server, workspace)) return false;
  return waiting == WAIT_UNTIL_CURRENT || !workspace->snapshot || server->now < call->deadline;
}

static Answer find_focus(Server *server, const Call *call, Waiting waiting, Focus *focus) {
  if (call->is_outdated) return answer_error(RPC_CONTENT_MODIFIED, "the document has changed");
  const Document *document = focus->document = document_named(server, call->params);
  if (!document) return answer_error(RPC_INVALID_PARAMS, "the document is not open");
  const char *problem = read_span(&document->lines, call->params, &focus->span);
  if (problem) return answer_error(RPC_INVALID_PARAMS, problem);
  const Workspace *workspace = focus->workspace = workspace_of(server, document->path);
  if (must_wait(server, call, workspace, waiting)) return LATER;
  if (workspace && snapshot_reports(workspace->snapshot, document->path)) {
    focus->file = snapshot_file(workspace->snapshot, document->path);
    focus->explainer = snapshot_explainer(workspace->snapshot);
    focus->view = view_open(server, workspace, workspace->snapshot->analysis);
  }
  return answer_with(NULL);
}

bool focus_on(Server *server, const Call *call, Waiting waiting, Focus *focus, Answer *answer) {
  *focus = (Focus){0};
  *answer = find_focus(server, call, waiting, focus);
  return focus->view.analysis != NULL;
}

const Facts *focus_facts(const Focus *focus) {
  const Analysis *analysis = focus->view.analysis;
  return analysis->facts.items[analysis->files.items[focus->file].group];
}
