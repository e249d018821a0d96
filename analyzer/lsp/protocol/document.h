// A buffer that the client has open.
#pragma once
#include "lsp/features/preview.h"
#include "os/clock.h"

// How far the latest edit has got.
typedef enum {
  EDIT_ACCEPTED,  // Analyses take the text as it is.
  EDIT_UNCHECKED, // It has not been parsed yet.
  EDIT_BROKEN,    // It added a syntax error, so analyses go on taking the text from before.
} EditState;

typedef struct Document Document;
struct Document {
  Arena arena; // Owns the document, and its names.
  Document *next;
  const char *uri;  // As the client spells it.
  const char *path; // With links resolved. It is made up for a buffer that is no file.
  bool is_file;
  int version;

  Arena text_arena;
  LineIndex lines; // With the text.
  Arena accepted_arena;
  Text accepted;
  EditState state;
  Moment check_at;    // While it is unchecked.
  bool is_autosaving; // The coming save is not the user's own.

  bool wants_preview;
  Preview preview;

  Moment publish_by; // NEVER unless an edit waits for its diagnostics.
  bool is_published;
  uint64_t pulled; // A hash of the diagnostics that a pulling client has, or was told to fetch.
};

Document *document_new(const char *uri, const char *path, bool is_file);
void document_free(Document *document);

// Replaces a span by text from a message, and gives the offset where the change ends.
uint32_t document_replace(Document *document, Span span, const char *text);
void document_accept(Document *document);
