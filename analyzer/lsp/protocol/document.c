#include "lsp/protocol/document.h"

#include "lsp/protocol/inbox.h"

static void set_text(Document *document, Arena arena, Text text) {
  arena_free(&document->text_arena);
  document->text_arena = arena;
  document->lines = line_index_build(&document->text_arena, text);
  // Editors leave a BOM out of their buffers. One that sends it counts it as well.
  document->lines.starts.items[0] = 0;
}

Document *document_new(const char *uri, const char *path, bool is_file) {
  Arena arena = {0};
  Document *document = ARENA_NEW(&arena, Document);
  *document = (Document){.uri = arena_string(&arena, uri),
                         .path = arena_string(&arena, path),
                         .is_file = is_file,
                         .publish_by = NEVER};
  document->arena = arena;
  set_text(document, (Arena){0}, text_of(""));
  return document;
}

void document_free(Document *document) {
  preview_clear(&document->preview);
  arena_free(&document->text_arena);
  arena_free(&document->accepted_arena);
  Arena arena = document->arena;
  arena_free(&arena);
}

uint32_t document_replace(Document *document, Span span, const char *text) {
  Text old = document->lines.text;
  uint32_t end = span.start + (uint32_t)strlen(text), length = end + old.length - span.end;
  Arena arena = {0};
  char *bytes = arena_alloc(&arena, (size_t)length + 1);
  memcpy(bytes, old.bytes, span.start);
  for (uint32_t i = span.start; i < end; i++, text++) bytes[i] = *text == ESCAPED_NUL ? '\0' : *text;
  memcpy(bytes + end, old.bytes + span.end, old.length - span.end);
  // Some clients send the whole text for each keystroke.
  for (uint32_t same = span.end;
       end > span.start && same > span.start && bytes[end - 1] == old.bytes[same - 1];) {
    end--;
    same--;
  }
  set_text(document, arena, (Text){bytes, length});
  return end;
}

void document_accept(Document *document) {
  Text text = document->lines.text;
  arena_free(&document->accepted_arena);
  document->accepted = (Text){arena_copy(&document->accepted_arena, text.bytes, text.length), text.length};
  document->state = EDIT_ACCEPTED;
}
