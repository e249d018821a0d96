// An analysis as the client must see it now: with its URIs, and with places moved along with later edits.
#pragma once
#include "lsp/drift.h"
#include "lsp/server.h"

typedef struct {
  const char *uri;
  const Document *document; // NULL if it is closed.
  const LineIndex *lines;
  Drift drift; // From the analysed text to that of `lines`.
} FileView;

// It lasts for one turn of the loop.
typedef struct {
  Server *server;
  const Workspace *workspace;
  const Analysis *analysis;
  FileView **files; // Each is filled when it is first needed.
} View;

View view_open(Server *server, const Workspace *workspace, const Analysis *analysis);
const FileView *view_file(View *view, uint32_t file);
// NULL if the code is gone.
cJSON *view_location(View *view, Place place);

// The document that a request is about.
typedef struct {
  Document *document;
  Workspace *workspace;
  View view;
  Explainer *explainer;
  uint32_t file;
  Span span; // In the document's present text.
} Focus;

typedef enum {
  WAIT_A_WHILE, // Then an older analysis will do.
  WAIT_UNTIL_CURRENT,
} Waiting;

// Reads a request's document, and its `position` or `range`. If there is nothing to look at, or not yet, it
// gives false and the answer.
bool focus_on(Server *server, const Call *call, Waiting waiting, Focus *focus, Answer *answer);
const Facts *focus_facts(const Focus *focus);
