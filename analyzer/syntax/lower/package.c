// A README's examples often use their package by its name, and never import it.
#include <ctype.h>

#include "syntax/lower/lower.h"

// `Fuse` spells `fuse.js`, and `markdownIt` spells `@scope/markdown-it`.
bool spells_package(const Frame *f, Text word) {
  const char *rest = f->tree->options->package_name;
  if (!rest) return false;
  if (strchr(rest, '/')) rest = strrchr(rest, '/') + 1;
  for (uint32_t i = 0; i < word.length; i++, rest++) {
    rest += strspn(rest, "-.");
    if (!*rest || tolower((unsigned char)word.bytes[i]) != tolower((unsigned char)*rest)) return false;
  }
  rest += strspn(rest, "-.");
  return !*rest || strcmp(rest, "js") == 0;
}

// As `exports[name] ?? exports.default ?? exports`.
void load_package(Frame *f, const Node *name, uint32_t out) {
  Span span = name->span;
  uint32_t exports = temporary(f), done = new_label(f);
  uint8_t marks = begin_generated(f);
  IrRequest request = {module_word(f->unit, f->tree->options->package_name), true, span};
  emit(f, span, OP_REQUIRE, exports, push_request(f, request), 0);
  emit_get(f, span, out, exports, module_name(f->unit, name->name));
  emit(f, span, OP_JUMP_IF_NOT_NULLISH, done, out, 0);
  emit_get(f, span, out, exports, module_word(f->unit, "default"));
  emit(f, span, OP_JUMP_IF_NOT_NULLISH, done, out, 0);
  emit_move(f, span, out, exports);
  place(f, done);
  f->code.marks = marks;
  f->code.top = exports;
}
