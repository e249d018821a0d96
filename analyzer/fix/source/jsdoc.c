#include "fix/source/jsdoc.h"

static Text doc_around(Text text, uint32_t at) {
  while (at > 0 && !is_at(text, at, "/*")) at--;
  return is_at(text, at, "/**") ? text_between(text, at, skip_comment(text, at)) : text_of("");
}

Text doc_before(Text text, uint32_t at) {
  at = skip_spaces_back(text, at);
  // A line comment may stand between, such as one for a linter.
  for (Text indent = indent_at(text, at); at > 0; indent = indent_at(text, at)) {
    uint32_t start = (uint32_t)(indent.bytes - text.bytes) + indent.length;
    if (start >= at || !is_at(text, start, "//")) break;
    at = skip_spaces_back(text, start);
  }
  return ends_at(text, at, "*/") ? doc_around(text, at - 2) : text_of("");
}

static bool passes_on_doc(const Node *holder) {
  switch (holder->kind) {
    case NODE_DECLARATOR:
    case NODE_VARIABLES:
    case NODE_EXPORT:
    case NODE_ASSIGN:
    case NODE_PAIR:
    case NODE_METHOD:
    case NODE_INITIALISER:
    case NODE_FIELD: return true;
    default: return false;
  }
}

Text doc_of(Text text, const Node *node) {
  Text comment = doc_before(text, node->span.start);
  for (; !comment.length && node->parent && passes_on_doc(node->parent); node = node->parent)
    comment = doc_before(text, node->parent->span.start);
  return comment;
}

// The type of the next such tag from `*at` on, which moves past it. `@return` stands for `@returns` too.
static Text next_type(Text comment, const char *tag, uint32_t *at) {
  for (; *at < comment.length; ++*at) {
    if (!is_at(comment, *at, tag)) continue;
    uint32_t open = skip_spaces(comment, skip_word(comment, *at + 1));
    if (!is_at(comment, open, "{") || (is_at(comment, *at, "@typedef") && strcmp(tag, "@typedef") != 0))
      continue;
    *at = skip_brackets(comment, open);
    return trimmed(text_between(comment, open + 1, *at > open + 1 ? *at - 1 : open + 1));
  }
  return text_of("");
}

Text doc_type(Text comment, const char *tag) {
  uint32_t at = 0;
  return next_type(comment, tag, &at);
}

Text doc_named_type(Text comment, const char *tag, const char *name, bool *is_optional) {
  for (uint32_t at = 0; at < comment.length;) {
    Text type = next_type(comment, tag, &at);
    uint32_t start = skip_spaces(comment, at);
    *is_optional = is_at(comment, start, "[");
    start += *is_optional;
    if (text_is(text_between(comment, start, skip_word(comment, start)), name)) return type;
  }
  return text_of("");
}

Text doc_typedef(Text text, uint32_t at) {
  uint32_t start = at, end = at;
  while (start > 0 && !is_at(text, start, "@typedef")) start--;
  while (end < text.length && !is_at(text, end, "@typedef") && !is_at(text, end, "*/")) end++;
  return text_between(text, start, end);
}
