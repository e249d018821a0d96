// The input is a source file, which is lowered, verified, explored and judged.
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "clients/explore.h"
#include "fuzz.h"
#include "ir/verify.h"
#include "os/parallel.h"
#include "rules/rule.h"
#include "syntax/syntax.h"
#include "syntax/tree/literal.h"
#include "verdict/verdict.h"

// The length picks the options, so that any source file serves as a first input.
static SyntaxOptions options_for(uint32_t length) {
  static const Dialect dialects[] = {DIALECT_JAVASCRIPT, DIALECT_TYPESCRIPT, DIALECT_JAVASCRIPT, DIALECT_TSX};
  static const uint16_t years[] = {0, 2009, 2017, 2020};
  uint64_t bits = hash_mix(0, length);
  SyntaxOptions options = {.dialect = dialects[bits % COUNT_OF(dialects)]};
  if (options.dialect == DIALECT_JAVASCRIPT) return options;
  options.compiler = (CompilerOptions){.assigns_fields = bits & 4,
                                       .experimental_decorators = bits & 8,
                                       .keeps_unused_imports = bits & 16,
                                       .target_year = years[(bits >> 5) % COUNT_OF(years)]};
  return options;
}

static void analyse(void *context, uint32_t index, uint32_t worker) {
  (void)index, (void)worker;
  Text source = *(const Text *)context;
  Arena arena = {0};
  SyntaxOptions options = options_for(source.length);
  const IrModule *ir = syntax_lower(&arena, source, &options);
  const char *fault = ir_verify(&arena, ir, source.length);
  if (fault) {
    (void)fprintf(stderr, "ill-formed IR: %s\n", fault);
    abort();
  }
  // Every other import leads back to the file itself.
  uint32_t *imports = ARENA_ARRAY(&arena, uint32_t, ir->requests.count);
  for (uint32_t i = 0; i < ir->requests.count; i++) imports[i] = i % 2 ? 0 : NONE;
  Unit unit = {.ir = ir, .imports = imports, .is_reported = true, .is_entry = true};
  Facts *facts =
      explore_program(&(Program){.target = source.length % TARGET_COUNT, .units = &unit, .unit_count = 1});
  rules_check(facts, NULL, NULL, &(Findings){.arena = &arena});
  facts_free(facts);
  arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Text source = {size ? (const char *)data : "", (uint32_t)size};
  parallel_for(1, 1, analyse, &source); // For the size of its stack.
  return 0;
}

// Changing bytes nearly always breaks the syntax, and the interpreter then sees little. So most mutations
// exchange a whole word or add a whole line.

static bool is_in_line(char byte) { return byte != '\n'; }

// The first run of such bytes that ends after a random place.
static Span pick_run(Text text, uint64_t seed, bool (*belongs)(char)) {
  uint32_t start = (uint32_t)(seed % (text.length + 1));
  while (start < text.length && !belongs(text.bytes[start])) start++;
  uint32_t end = start;
  while (start > 0 && belongs(text.bytes[start - 1])) start--;
  while (end < text.length && belongs(text.bytes[end])) end++;
  return (Span){start, end};
}

static Text pick_text(Text text, uint64_t seed, bool (*belongs)(char)) {
  Span span = pick_run(text, seed, belongs);
  return (Text){text.bytes + span.start, span.end - span.start};
}

// Writes `text` to `out`, with `insert` in place of `span`. They may overlap.
static size_t splice(Text text, Span span, Text insert, uint8_t *out, size_t max_size) {
  Arena arena = {0};
  Buffer result = {.arena = &arena};
  buffer_add(&result, text.bytes, span.start);
  buffer_add(&result, insert.bytes, insert.length);
  buffer_add(&result, text.bytes + span.end, text.length - span.end);
  size_t size = result.count < max_size ? result.count : max_size;
  memcpy(out, buffer_string(&result), size);
  arena_free(&arena);
  return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  static const char awkward[] =
      "undefined\nnull\nthis\narguments\noutside\n__proto__\nprototype\nconstructor\n"
      "length\n[]\n[,1.5]\n({})\n''\n'\\ud800'\nNaN\nInfinity\n(-1)\n1e9\n4294967295\n"
      "1e300\n1n\nSymbol()\nObject\nArray\nglobalThis\n(()=>{})\n(class{})\n/a/g";
  Text text = {(const char *)data, (uint32_t)size};
  uint64_t choice = hash_mix(seed, 0) % 4;
  if (choice == 0) return LLVMFuzzerMutate(data, size, max_size);
  Text word = choice == 1 ? pick_text(text_of(awkward), hash_mix(seed, 1), is_in_line)
                          : pick_text(text, hash_mix(seed, 1), is_word_byte);
  return splice(text, pick_run(text, hash_mix(seed, 2), is_word_byte), word, data, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
  Text text = {(const char *)data, (uint32_t)size}, donor = {(const char *)other, (uint32_t)other_size};
  bool (*belongs)(char) = seed % 2 ? is_in_line : is_word_byte;
  Span span = pick_run(text, hash_mix(seed, 0), belongs);
  if (belongs == is_in_line) span.end = span.start;
  return splice(text, span, pick_text(donor, hash_mix(seed, 1), belongs), out, max_size);
}
