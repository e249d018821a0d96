// Valid code that a grammar cannot read is given to it in another spelling, of the same length. Names and
// values are always read from the original, so a change inside a string or a comment does no harm.
#pragma once
#include "syntax/syntax.h"

// Each changes `spelling`, which starts as a copy of `source`.
// For what is common, or would be misread with no error.
void respell_before_parsing(Text source, Dialect dialect, char *spelling);
// For what is rare. Its patterns are looser, so the result counts only if it parses better.
void respell_after_errors(Text source, Dialect dialect, char *spelling);

// Whether `word` stands just before `offset`, on the same line.
bool follows_word(Text source, uint32_t offset, const char *word);
