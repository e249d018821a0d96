#include "syntax/tree/copy.h"

#include "syntax/tree/literal.h"
#include "syntax/tree/misreadings.h"
#include "syntax/tree/normalise.h"
#include "syntax/tree/parser_runtime.h"
#include "syntax/tree/respell.h"
#include "syntax/tree/symbols.h"

typedef struct {
  Node *node;
  const SymbolInfo *info;
  bool expects_element; // In an array, after `[` or a comma.
  bool has_error;
  const Node *function; // The innermost function or method around it, or NULL.
  uint32_t code_end;    // Of its last child so far that is no comment; or 0.
  bool ends_in_comment;
} Open;

typedef struct {
  Tree *tree;
  const TSLanguage *language;
  const SymbolInfo **infos; // By symbol, looked up on first use.
  uint32_t symbol_count;
  bool has_errors;
  bool has_directives;
  Span suspect; // The latest node with an error inside it, until one is found.
  Vec(Open) open;
  Flaws flaws;
} Copier;

static const SymbolInfo *info_of(Copier *copier, TSNode parsed) {
  uint32_t symbol = ts_node_symbol(parsed);
  if (symbol >= copier->symbol_count) return symbol_info("ERROR", true);
  if (!copier->infos[symbol])
    copier->infos[symbol] = symbol_info(ts_node_type(parsed), ts_node_is_named(parsed));
  return copier->infos[symbol];
}

static Span span_of(TSNode parsed) { return (Span){ts_node_start_byte(parsed), ts_node_end_byte(parsed)}; }

static void add_comment(Copier *copier, Span span) {
  Tree *tree = copier->tree;
  Text text = tree_text(tree, span);
  if (copier->has_directives && text_contains(text, "shapelint-"))
    vec_push(tree->arena, &tree->directives, span);
  if (text.length > 4 && text.bytes[1] == '*' && text.bytes[2] == '*') {
    vec_push(tree->arena, &tree->doc_comments, span);
  }
}

// What a `const` adds if the source says `using`.
static uint32_t respelt_using(Text source, Span keyword) {
  if (keyword.start == keyword.end || source.bytes[keyword.start] != 'u') return 0;
  return follows_word(source, keyword.start, "await") ? IS_USING | IS_ASYNC : IS_USING;
}

static void add_token(Copier *copier, const SymbolInfo *info, TSNode parsed) {
  Tree *tree = copier->tree;
  Open *open = vec_last(&copier->open);
  Node *parent = open->node;
  bool is_respelt_let = info->flags == IS_VAR && tree->source.bytes[ts_node_start_byte(parsed)] == 'l';
  parent->flags |= is_respelt_let ? IS_LEXICAL : info->flags;
  if (info->op != OP_UNDEFINED) parent->op = info->op;
  if (info->op == OP_GREATER && tree->source.bytes[ts_node_start_byte(parsed)] == '<') parent->op = OP_LESS;
  if (info->flags == IS_LEXICAL) parent->flags |= respelt_using(tree->words, span_of(parsed));
  switch (parent->kind) {
    case NODE_UPDATE:
      if (!parent->first) parent->flags |= IS_PREFIX;
      break;
    case NODE_ARRAY:
    case NODE_ARRAY_PATTERN:
      if (!text_is(tree_text(tree, span_of(parsed)), ",")) break;
      if (open->expects_element) node_append(parent, node_new(tree, NODE_HOLE, span_of(parsed)));
      open->expects_element = true;
      break;
    case NODE_MEMBER: // In a decorator, `?.` is respelt as `.`.
      if (parent->first && tree->source.bytes[parent->first->span.end] == '?') parent->flags |= IS_OPTIONAL;
      break;
    case NODE_SPECIFIER:
    case NODE_NAMESPACE_SPECIFIER:
      if (!(info->flags & IS_DEFAULT)) break;
      node_append(parent,
                  node_named(tree, NODE_IDENTIFIER, span_of(parsed), tree_intern(tree, text_of("default"))));
      break;
    default: break;
  }
}

static void add_error(Copier *copier, TSNode parsed) {
  if (!ts_node_is_error(parsed) && !ts_node_is_missing(parsed)) {
    if (ts_node_has_error(parsed) && copier->flaws.errors.count == 0) copier->suspect = span_of(parsed);
    return;
  }
  Arena *arena = copier->tree->arena;
  bool names_token = ts_node_is_missing(parsed) && !ts_node_is_named(parsed);
  const char *reason =
      names_token ? arena_format(arena, "syntax error: expected `%s`", ts_node_type(parsed)) : "syntax error";
  vec_push(arena, &copier->flaws.errors, (IrProblem){span_of(parsed), reason});
}

// Text that is erased may still hold errors and directives.
static bool is_worth_entering(const Copier *copier, const SymbolInfo *info, TSNode parsed) {
  if (!info->is_leaf) return true;
  if (copier->has_errors && ts_node_has_error(parsed)) return true;
  return copier->has_directives && text_contains(tree_text(copier->tree, span_of(parsed)), "shapelint-");
}

static bool has_enough_children(const Node *node, uint32_t wanted) {
  for (const Node *child = node->first; child && wanted > 0; child = child->next) wanted--;
  return wanted == 0;
}

static void close_node(Copier *copier) {
  Open open = copier->open.items[--copier->open.count];
  Open *outer = vec_last(&copier->open);
  Node *node = open.node;
  // The grammars put an implied semicolon after the comments that follow a statement.
  if (open.ends_in_comment && open.code_end) node->span.end = open.code_end;
  outer->code_end = node->span.end;
  outer->ends_in_comment = open.ends_in_comment;
  if (open.info->is_leaf) node->first = node->last = NULL;
  if (node->kind == NODE_ERASED || outer->info->is_leaf) return;
  bool is_broken = node->flags & IS_DAMAGED && node->kind < NODE_PROGRAM && node->kind != NODE_CLASS &&
                   node->kind != NODE_FUNCTION;
  if (is_broken || !has_enough_children(node, open.info->min_children)) {
    *node = (Node){.kind = NODE_ERROR, .span = node->span, .name = NONE};
  }
  outer->expects_element = false;
  if (node->kind == NODE_TYPE && outer->node->kind == NODE_PARENTHESES)
    check_parenthesised_type(copier->tree, &copier->flaws, outer->node, node->span);
  // The children of an error node are unreliable.
  if (!open.has_error && outer->node->kind != NODE_BROKEN) check_node(copier->tree, &copier->flaws, node);
  normalise_into(copier->tree, &copier->flaws, outer->node, node);
}

static bool starts_loop_head(const Copier *copier, uint32_t start) {
  const Open *open = vec_last(&copier->open);
  return open->node->kind == NODE_SUBSCRIPT && open->node->span.start == start &&
         open[-1].node->kind == NODE_FOR_EACH && !open[-1].node->first;
}

// Inside an error, the function around a word is not known.
static void check_word(Copier *copier, const Node *node, const Node *function) {
  if (node->kind == NODE_IDENTIFIER) {
    check_await_name(copier->tree, &copier->flaws, node->span, function);
    if (starts_loop_head(copier, node->span.start)) check_let_name(copier->tree, &copier->flaws, node->span);
  } else if ((node->kind == NODE_AWAIT || node->kind == NODE_YIELD) && !copier->has_errors) {
    check_operator_word(copier->tree, &copier->flaws, node, function);
  }
}

// For a token, or for a type that is erased.
static void check_erased(Copier *copier, TSNode parsed) {
  NodeKind parent = vec_last(&copier->open)->node->kind;
  if (parent != NODE_BINARY && parent != NODE_WRAPPER && !copier->has_errors) return;
  Span span = span_of(parsed);
  const char *bytes = copier->tree->source.bytes;
  if (span.start == 0 || span.start == span.end || bytes[span.start] != '<') return;
  bool follows_operand = is_word_byte(bytes[span.start - 1]) || bytes[span.start - 1] == ')';
  if (parent == NODE_BINARY || (follows_operand && (parent == NODE_BROKEN || parent == NODE_WRAPPER)))
    check_angle_bracket(copier->tree, &copier->flaws, span.start, !ts_node_is_named(parsed));
}

// A method's key and decorators run outside it.
static const Node *function_around(const Open *outer, NodeKind kind) {
  bool is_code = kind == NODE_BLOCK || kind == NODE_PARAMETERS;
  bool enters = outer->node->kind == NODE_FUNCTION || (outer->node->kind == NODE_METHOD && is_code);
  return enters ? outer->node : outer->function;
}

// Whether it opened a node, which close_node must end.
static bool open_node(Copier *copier, TSNode parsed, bool *enters) {
  const SymbolInfo *info = info_of(copier, parsed);
  if (copier->has_errors) add_error(copier, parsed);
  *enters = is_worth_entering(copier, info, parsed);
  vec_last(&copier->open)->ends_in_comment = info->kind == NODE_COMMENT;
  if (info->kind == NODE_COMMENT) {
    add_comment(copier, span_of(parsed));
    if (copier->has_errors) check_comment(copier->tree, &copier->flaws, span_of(parsed));
    return false;
  }
  vec_last(&copier->open)->code_end = ts_node_end_byte(parsed);
  if (info->kind == NODE_ERASED && tree_is_typescript(copier->tree)) check_erased(copier, parsed);
  if (info->kind == NODE_ERASED && !ts_node_is_named(parsed)) {
    add_token(copier, info, parsed);
    return false;
  }
  if (info->kind == NODE_ERASED && !*enters) return false;
  Node *node = node_new(copier->tree, info->kind, span_of(parsed));
  node->flags = info->flags;
  if (copier->has_errors && ts_node_is_missing(parsed)) node->flags |= IS_DAMAGED;
  bool has_error = copier->has_errors && ts_node_has_error(parsed);
  const Node *function = function_around(vec_last(&copier->open), node->kind);
  check_word(copier, node, function);
  vec_push(
      copier->tree->arena, &copier->open,
      (Open){
          .node = node, .info = info, .expects_element = true, .has_error = has_error, .function = function});
  return true;
}

static Visit meet(void *context, TSNode parsed) {
  Copier *copier = context;
  if (copier->flaws.is_too_deep) return VISIT_NO_MORE;
  bool enters;
  if (!open_node(copier, parsed, &enters)) return VISIT_NEXT;
  if (enters) return VISIT_CHILDREN;
  close_node(copier);
  return VISIT_NEXT;
}

static void leave(void *context) { close_node(context); }

Flaws tree_copy(Tree *tree, const TSTree *parsed) {
  TSNode root = ts_tree_root_node(parsed);
  Copier copier = {.tree = tree, .language = ts_tree_language(parsed), .has_errors = ts_node_has_error(root)};
  copier.symbol_count = ts_language_symbol_count(copier.language);
  copier.infos = ARENA_ARRAY(tree->arena, const SymbolInfo *, copier.symbol_count);
  copier.has_directives = text_contains(tree->source, "shapelint-");
  tree->root = node_new(tree, NODE_PROGRAM, (Span){0, tree->source.length});
  vec_push(tree->arena, &copier.open, (Open){.node = tree->root, .info = symbol_info("program", true)});

  parsed_walk(parsed, &(ParsedVisitor){&copier, meet, leave});
  // The token that is missing may be one that the walk does not show.
  if (copier.has_errors && copier.flaws.errors.count == 0) {
    vec_push(tree->arena, &copier.flaws.errors, (IrProblem){copier.suspect, "syntax error"});
  }
  return copier.flaws;
}
