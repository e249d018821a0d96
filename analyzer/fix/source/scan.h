// Steps through source text between the nodes of the tree. Offsets past the end read as NUL.
#pragma once
#include "base/span.h"
#include "syntax/tree/literal.h"

static inline char byte_at(Text text, uint32_t at) { return at < text.length ? text.bytes[at] : '\0'; }
static inline Text text_between(Text text, uint32_t start, uint32_t end) {
  return (Text){text.bytes + start, end - start};
}

bool is_at(Text text, uint32_t at, const char *expected);
bool ends_at(Text text, uint32_t at, const char *expected);
bool is_one_of(char byte, const char *bytes);
Text trimmed(Text text);
bool spans_lines(Text text);

uint32_t skip_word(Text text, uint32_t at);
uint32_t skip_blanks(Text text, uint32_t at);
uint32_t skip_spaces(Text text, uint32_t at);
uint32_t skip_spaces_back(Text text, uint32_t at);
// `at` itself if no comment starts there. The end of a line is no part of its comment.
uint32_t skip_comment(Text text, uint32_t at);
// Spaces and comments.
uint32_t skip_trivia(Text text, uint32_t at);
// The comments that end the line; `at` itself if there are none, or code follows them.
uint32_t skip_trailing_comments(Text text, uint32_t at);
// From an opening bracket of a type to just past its partner.
uint32_t skip_brackets(Text text, uint32_t at);

// Whether only blanks stand before the offset on its line.
bool starts_line(Text text, uint32_t at);
// The same for what follows it, with comments allowed.
bool ends_line(Text text, uint32_t at);
// The blanks that start the offset's line.
Text indent_at(Text text, uint32_t at);
