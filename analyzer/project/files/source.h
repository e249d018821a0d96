// What a file is, by its name and by its bytes.
#pragma once
#include "base/text.h"

typedef enum {
  LANGUAGE_OTHER,
  LANGUAGE_JSON,
  LANGUAGE_JAVASCRIPT,
  LANGUAGE_TYPESCRIPT,
  LANGUAGE_TSX,
  LANGUAGE_COMPONENT, // Vue or Svelte.
  LANGUAGE_README,    // Never by its name: only a package's own README is read.
} Language;

Language language_of(const char *path);
static inline bool language_is_code(Language language) { return language >= LANGUAGE_JAVASCRIPT; }

bool path_is_declaration(const char *path);
// `path` starts below the folder that the user named.
bool path_is_test(const char *path);

Text text_without_bom(Text text);
// NULL, or why this is not UTF-8 text. A few stray bytes are no reason.
const char *text_refusal(Text text);
bool text_is_minified(Text text);
// Whether a comment at its top says that a tool wrote it.
bool text_is_generated(Text text);
