// The values of string and number literals, and classes of bytes.
#pragma once
#include "syntax/tree/node.h"

// Interns source text with its escapes read, and its line ends as in a template.
uint32_t literal_cooked(Tree *tree, Span span);
// The same, with the escapes left as written.
uint32_t literal_raw(Tree *tree, Span span);
double literal_number(Tree *tree, Span span);
// Interns the key that a number stands for.
uint32_t literal_number_key(Tree *tree, double number);
// Whether a key names an element and not a property.
bool literal_is_index(Text key);

bool text_contains(Text text, const char *word);

static inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static inline bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
static inline bool is_space(char byte) { return is_blank(byte) || byte == '\n' || byte == '\r'; }

static inline bool is_word_byte(char byte) {
  char lower = (char)(byte | 0x20);
  return (lower >= 'a' && lower <= 'z') || is_digit(byte) || byte == '_' || byte == '$' || byte & 0x80;
}
