#include "syntax/tree/parse.h"

#include "syntax/tree/copy.h"
#include "syntax/tree/literal.h"
#include "syntax/tree/parser_memory.h"
#include "syntax/tree/parser_runtime.h"
#include "syntax/tree/respell.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

// A step is one call of the progress callback: a hundred actions of the parser.
enum {
  // With the next, stops input on which the parser or its error recovery is superlinear.
  MAX_STEPS = 200000,
  MAX_RECOVERY_STEPS = 1000,
  CHUNK_SIZE = 4096,
  READS_PER_CHUNK = 16, // How often the lexer may go over the text, on average.
  SPARE_READS = 16384,
  // Each round parses the file again.
  MAX_REPAIR_ROUNDS = 12,
  // Later errors mostly follow from the first.
  MAX_REPORTED_ERRORS = 10,
  // In bytes. A pragma stands in a file's opening comments.
  PRAGMA_REACH = 4096,
};

typedef struct {
  Tree *tree; // NULL if it ran out of budget.
  Flaws flaws;
  Span broken; // The first top-level statement that has an error.
} Attempt;

// All attempts at a file share one budget, except for the steps, which each repair must repeat.
typedef struct {
  Arena *arena;
  Text source;
  Text words; // As in Tree.
  const SyntaxOptions *options;
  char *spelling;
  uint32_t steps, recovery_steps, reads_left;
  Attempt latest;
} Parse;

static const TSLanguage *language_of(Dialect dialect) {
  if (dialect == DIALECT_JAVASCRIPT) return tree_sitter_javascript();
  return dialect == DIALECT_TSX ? tree_sitter_tsx() : tree_sitter_typescript();
}

// The text goes in chunks because steps do not count the lexer, which can scan to the end for each token.
static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  (void)point;
  Parse *parse = payload;
  *length = 0;
  if (offset >= parse->source.length || parse->reads_left == 0) return "";
  parse->reads_left--;
  uint32_t left = parse->source.length - offset;
  *length = left < CHUNK_SIZE ? left : CHUNK_SIZE;
  return parse->spelling + offset;
}

static bool is_over_budget(const Parse *parse) {
  const atomic_bool *cancelled = parse->options->cancelled;
  if (cancelled && atomic_load_explicit(cancelled, memory_order_relaxed)) return true;
  return parse->steps > MAX_STEPS || parse->recovery_steps > MAX_RECOVERY_STEPS || parse->reads_left == 0;
}

static bool count_step(TSParseState *state) {
  Parse *parse = state->payload;
  parse->steps++;
  parse->recovery_steps += state->has_error;
  return is_over_budget(parse);
}

static Tree *tree_new(const Parse *parse) {
  Tree *tree = ARENA_NEW(parse->arena, Tree);
  *tree = (Tree){
      .arena = parse->arena, .source = parse->source, .words = parse->words, .options = parse->options};
  return tree;
}

static Span first_broken_statement(const TSTree *parsed) {
  TSNode root = ts_tree_root_node(parsed);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    TSNode child = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(child)) return (Span){ts_node_start_byte(child), ts_node_end_byte(child)};
    // A bare token, where the whole file was taken for one error.
    if (!ts_node_is_named(child)) return (Span){ts_node_start_byte(child), ts_node_end_byte(root)};
  }
  return (Span){0};
}

// The parser and its tree are not deleted, since their memory is freed whole.
static void parse_and_copy(void *context) {
  Parse *parse = context;
  TSParser *parser = parser_new();
  ts_parser_set_language(parser, language_of(parse->options->dialect));
  TSInput input = {.payload = parse, .read = read_chunk, .encoding = TSInputEncodingUTF8};
  TSParseOptions options = {.payload = parse, .progress_callback = count_step};
  const TSTree *parsed = ts_parser_parse_with_options(parser, NULL, input, options);
  if (!parsed || is_over_budget(parse)) return;
  parse->latest.tree = tree_new(parse);
  parse->latest.flaws = tree_copy(parse->latest.tree, parsed);
  if (parse->latest.flaws.errors.count > 0) parse->latest.broken = first_broken_statement(parsed);
}

static Attempt attempt(Parse *parse) {
  parse->latest = (Attempt){0};
  parse->steps = 0;
  return with_parser_memory(parse_and_copy, parse) ? parse->latest : (Attempt){0};
}

static void apply_respellings(Parse *parse, const Flaws *flaws) {
  for (uint32_t i = 0; i < flaws->respellings.count; i++) {
    Respelling respelling = flaws->respellings.items[i];
    memset(parse->spelling + respelling.span.start, ' ', respelling.span.end - respelling.span.start);
    memcpy(parse->spelling + respelling.span.start, respelling.text, strlen(respelling.text));
  }
}

static uint64_t damage(const Flaws *flaws) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < flaws->errors.count; i++) {
    bytes += 2 + flaws->errors.items[i].span.end - flaws->errors.items[i].span.start;
  }
  return bytes;
}

// A repair may have blanked some.
static void keep_comments(Tree *repaired, const Tree *original) {
  if (repaired->directives.count < original->directives.count) repaired->directives = original->directives;
  if (repaired->doc_comments.count < original->doc_comments.count)
    repaired->doc_comments = original->doc_comments;
}

// One repair may uncover the need for another. Those that the tree points to come first, as they are exact.
static Attempt attempt_with_repairs(Parse *parse) {
  Attempt first = attempt(parse), latest = first, best = first;
  bool has_guessed = false;
  for (uint32_t round = 0; round < MAX_REPAIR_ROUNDS && latest.tree && !latest.flaws.is_too_deep; round++) {
    if (latest.flaws.respellings.count == 0 && latest.flaws.errors.count == 0) break;
    const char *before = arena_copy(parse->arena, parse->spelling, parse->source.length);
    apply_respellings(parse, &latest.flaws);
    bool is_exact = memcmp(before, parse->spelling, parse->source.length) != 0;
    if (!is_exact) {
      if (has_guessed || latest.flaws.errors.count == 0) break;
      respell_after_errors(parse->words, parse->options->dialect, parse->spelling);
      has_guessed = true;
      if (memcmp(before, parse->spelling, parse->source.length) == 0) break;
    }
    latest = attempt(parse);
    if (latest.tree && damage(&latest.flaws) < damage(&best.flaws) + is_exact) best = latest;
  }
  if (best.tree) keep_comments(best.tree, first.tree);
  return best;
}

// The start of the next line that begins with a word or a decorator, and so presumably with a statement.
static uint32_t next_unindented_line(const char *text, uint32_t offset) {
  while (text[offset] &&
         !(text[offset] == '\n' && (is_word_byte(text[offset + 1]) || text[offset + 1] == '@')))
    offset++;
  return offset + (text[offset] != '\0');
}

// An unclosed bracket or quote draws in the statements that follow. Indentation shows where the broken one
// ends, and without it the rest may be whole.
static Attempt contain_error(Parse *parse, Attempt flawed) {
  if (!flawed.tree || flawed.flaws.is_too_deep || flawed.broken.end == 0) return flawed;
  uint32_t start = flawed.broken.start, end = next_unindented_line(parse->spelling, start);
  if (flawed.broken.end <= end && vec_last(&flawed.flaws.errors)->span.end <= end) return flawed;
  memset(parse->spelling + start, ' ', end - start);
  Attempt contained = attempt(parse);
  if (!contained.tree || contained.flaws.errors.count > 0) return flawed;
  IrProblem error = flawed.flaws.errors.items[0];
  if (error.span.start >= end)
    error = (IrProblem){{start, end}, "syntax error: this statement is never closed"};
  vec_push(parse->arena, &contained.flaws.errors, error);
  return contained;
}

static bool is_flow(const Parse *parse) {
  Text source = parse->source;
  Text head = {source.bytes, source.length < PRAGMA_REACH ? source.length : PRAGMA_REACH};
  return parse->options->dialect == DIALECT_JAVASCRIPT &&
         (text_contains(head, "@flow") || text_contains(head, "@noflow") ||
          text_contains(source, "\nimport type {") || text_contains(source, "\nexport type "));
}

// An error inside another is the same error.
static void report_errors(Tree *tree, const Flaws *flaws) {
  uint32_t covered = 0;
  for (uint32_t i = 0; i < flaws->errors.count && tree->problems.count < MAX_REPORTED_ERRORS; i++) {
    IrProblem error = flaws->errors.items[i];
    if (i > 0 && error.span.start <= covered) continue;
    covered = error.span.end;
    // The span of the whole file would say that none of it was read.
    if (error.span.start == 0) error.span.end = tree->source.length > 0;
    vec_push(tree->arena, &tree->problems, error);
  }
}

static const char *budget_reason(const Parse *parse) {
  if (parse->recovery_steps > MAX_RECOVERY_STEPS) return "too many syntax errors";
  return parse->reads_left == 0
             ? "too costly to parse: the same text is scanned again and again, as after an unclosed comment"
             : "too large or too ambiguous to parse";
}

static bool is_unusual_space(uint32_t code_point) {
  return code_point == 0xA0 || code_point == 0x1680 || (code_point >= 0x2000 && code_point <= 0x200A) ||
         code_point == 0x202F || code_point == 0x205F || code_point == 0x3000 || code_point == 0xFEFF;
}

// The scanners and the repairs would take a no-break space or a byte order mark for part of a word.
static Text with_plain_spaces(Arena *arena, Text source) {
  char *bytes = NULL;
  for (uint32_t at = 0; at < source.length;) {
    uint32_t start = at;
    if (!(source.bytes[at] & 0x80)) {
      at++;
    } else if (is_unusual_space(utf8_next(source, &at))) {
      if (!bytes) bytes = arena_copy(arena, source.bytes, source.length);
      memset(bytes + start, ' ', at - start);
    }
  }
  return bytes ? (Text){bytes, source.length} : source;
}

Tree *tree_parse(Arena *arena, Text source, const SyntaxOptions *options) {
  Parse parse = {.arena = arena, .source = source, .options = options};
  parse.reads_left = source.length / CHUNK_SIZE * READS_PER_CHUNK + SPARE_READS;
  parse.words = with_plain_spaces(arena, source);
  parse.spelling = arena_copy(arena, parse.words.bytes, source.length);
  respell_before_parsing(parse.words, options->dialect, parse.spelling);
  Attempt result = contain_error(&parse, attempt_with_repairs(&parse));

  Tree *tree = result.tree ? result.tree : tree_new(&parse);
  if ((!result.tree || result.flaws.errors.count > 0) && is_flow(&parse)) {
    tree_refuse(tree, "Flow type annotations are not supported");
  } else if (!result.tree) {
    tree_refuse(tree, budget_reason(&parse));
  } else if (result.flaws.is_too_deep) {
    tree_refuse_nesting(tree);
  } else {
    report_errors(tree, &result.flaws);
  }
  return tree;
}
