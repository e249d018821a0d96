#include "observe/sourcemap/align.h"

#include <ctype.h>

#include "base/hash.h"
#include "base/table.h"

enum {
  // So many equal tokens in a row show the same code.
  RUN_LENGTH = 5,
  // How many places with those tokens are looked at.
  MAX_CANDIDATES = 200,
  // Blanking out a type may leave a semicolon or a bracket behind.
  ODD_BYTES_ONE_IN = 50,
};

static uint32_t second_line(Text text) {
  const char *end = text.length ? memchr(text.bytes, '\n', text.length) : NULL;
  return end ? (uint32_t)(end - text.bytes) : text.length;
}

bool keeps_positions(Text run, Text source) {
  uint32_t odd = 0;
  for (uint32_t i = second_line(run), j = second_line(source); j < source.length; i++, j++)
    odd += i >= run.length || (run.bytes[i] != source.bytes[j] && run.bytes[i] != ' ');
  return odd <= source.length / ODD_BYTES_ONE_IN;
}

typedef struct {
  uint32_t offset;
  uint64_t hash;
} Token;

typedef Vec(Token) Tokens;

static bool is_word_byte(char byte) { return isalnum((uint8_t)byte) || byte == '_' || byte == '$'; }

// Compilers choose their own quotes and semicolons.
static Tokens tokens_of(Arena *arena, Text text) {
  Tokens tokens = {0};
  for (uint32_t at = 0, end; at < text.length; at = end) {
    end = at + 1;
    while (end < text.length && is_word_byte(text.bytes[at]) && is_word_byte(text.bytes[end])) end++;
    if ((uint8_t)text.bytes[at] > ' ' && !strchr(";'\"", text.bytes[at]))
      vec_push(arena, &tokens, (Token){at, hash_bytes(text.bytes + at, end - at)});
  }
  return tokens;
}

static uint64_t run_hash(const Tokens *tokens, uint32_t first) {
  uint64_t hash = 0;
  for (uint32_t i = first; i < first + RUN_LENGTH && i < tokens->count; i++)
    hash = hash_mix(hash, tokens->items[i].hash);
  return hash;
}

// For each token that ran, that of the source, or NONE.
static uint32_t *pair_tokens(Arena *arena, const Tokens *run, const Tokens *source) {
  Table firsts = {0};
  uint32_t *next = ARENA_ARRAY(arena, uint32_t, source->count),
           *pairs = ARENA_ARRAY(arena, uint32_t, run->count);
  for (uint32_t j = source->count; j-- > 0;) {
    uint32_t *first = table_slot(arena, &firsts, run_hash(source, j));
    next[j] = *first;
    *first = j;
  }
  for (uint32_t i = 0, j = 0; i < run->count; i++) {
    bool follows =
        i > 0 && pairs[i - 1] != NONE && j < source->count && source->items[j].hash == run->items[i].hash;
    // Else the next place with these tokens; or if the code was moved up, the last.
    uint32_t found = follows ? j : table_get(&firsts, run_hash(run, i));
    for (uint32_t n = 0; found < j && next[found] != NONE && n < MAX_CANDIDATES; n++) found = next[found];
    pairs[i] = found;
    if (found != NONE) j = found + 1;
  }
  return pairs;
}

void source_map_align(Arena *arena, Text run, Text source, SourceMap *map) {
  Arena scratch = {0};
  Tokens ran = tokens_of(&scratch, run), written = tokens_of(&scratch, source);
  LineIndex run_lines = line_index_build_ecmascript(&scratch, run);
  LineIndex source_lines = line_index_build_ecmascript(&scratch, source);
  const uint32_t *pairs = pair_tokens(&scratch, &ran, &written);
  vec_push(arena, &map->sources, "");
  for (uint32_t i = 0; i < ran.count; i++) {
    if (pairs[i] >= written.count) continue;
    vec_push(arena, &map->mappings,
             (Mapping){line_index_position(&run_lines, ran.items[i].offset),
                       line_index_position(&source_lines, written.items[pairs[i]].offset), 0});
  }
  arena_free(&scratch);
}
