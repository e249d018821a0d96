// The fingerprint by which GitHub follows an alert from commit to commit: `primaryLocationLineHash`.
#pragma once
#include "base/text.h"

typedef struct {
  uint64_t hash;
  uint32_t occurrence; // Among the file's lines with this hash, from 1.
} LineHash;

// One for each line of the text.
const LineHash *line_hashes(Arena *arena, Text text);
const char *line_hash_text(Arena *arena, LineHash hash);
