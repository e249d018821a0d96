#include "syntax/tree/parse.h"

#include "syntax/tree/copy.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

static const TSLanguage *language_of(Dialect dialect) {
  if (dialect == DIALECT_JAVASCRIPT) return tree_sitter_javascript();
  return dialect == DIALECT_TSX ? tree_sitter_tsx() : tree_sitter_typescript();
}

Tree *tree_parse(Arena *arena, Text source, const SyntaxOptions *options) {
  Tree *tree = ARENA_NEW(arena, Tree);
  *tree = (Tree){.arena = arena, .source = source, .options = options};
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language_of(options->dialect));
  TSTree *parsed = ts_parser_parse_string(parser, NULL, source.bytes, source.length);
  Flaws flaws = tree_copy(tree, parsed);
  ts_tree_delete(parsed);
  ts_parser_delete(parser);
  if (flaws.errors.count)
    vec_push(arena, &tree->problems, (IrProblem){flaws.errors.items[0], "syntax error"});
  if (flaws.is_too_deep) tree_refuse_nesting(tree, (Span){0, 0});
  return tree;
}
