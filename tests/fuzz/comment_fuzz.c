// The input is a source file: its comments are read as directives, and the whole as a component.
#include <assert.h>

#include "fuzz.h"
#include "project/comments/suppression.h"
#include "project/files/component.h"

static uint32_t comment_end(Text text, uint32_t start) {
  bool is_block = text.bytes[start + 1] == '*';
  for (uint32_t at = start + 2; at < text.length; at++) {
    if (!is_block && text.bytes[at] == '\n') return at;
    if (is_block && at > start + 2 && text.bytes[at - 1] == '*' && text.bytes[at] == '/') return at + 1;
  }
  return text.length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Text text = {(const char *)data, (uint32_t)size};
  LineIndex lines = line_index_build(&arena, text);
  Vec(Span) comments = {0};
  for (uint32_t at = 0; at + 1 < text.length; at++) {
    if (data[at] != '/' || (data[at + 1] != '/' && data[at + 1] != '*')) continue;
    Span comment = {at, comment_end(text, at)};
    vec_push(&arena, &comments, comment);
    assert(directive_subject_line(&lines, comment, &(uint32_t){0}) <= lines.starts.count);
    at = comment.end - 1;
  }
  Suppressions suppressions = suppressions_read(&arena, &lines, comments.items, comments.count);
  for (uint32_t i = 0; i < suppressions.all.count; i++) assert(suppressions.all.items[i].written.end <= size);
  (void)suppressions_apply(&suppressions, "late-field", text.length / 2, false);

  ComponentScripts scripts = component_scripts(&arena, text);
  for (uint32_t i = 0; i < text.length; i++) {
    assert(scripts.code.bytes[i] == text.bytes[i] || strchr(" \n;", scripts.code.bytes[i]));
  }
  (void)text_refusal(text);
  (void)text_is_minified(text);
  arena_free(&arena);
  return 0;
}
