// Tree-sitter's runtime, with short cuts for what is all that shapelint asks of it: one parse of a whole
// UTF-8 text, and one walk over the tree. The trees are the same as without them. This file reaches into the
// runtime's private parts, so it must be read again whenever the pinned version changes.
#include "syntax/tree/parser_hooks.h"
#include "syntax/tree/parser_runtime.h"

#define ts_language_lookup search_parse_table
#include "language.h"
#undef ts_language_lookup
#include "stack.h"

enum { RECENT_LOOKUP_BITS = 12 };

// Most states have their row stored as a list to search, and few of those rows are in the processor's cache.
static inline uint16_t ts_language_lookup(const TSLanguage *language, TSStateId state, TSSymbol symbol) {
  static _Thread_local uint64_t recent[1 << RECENT_LOOKUP_BITS];
  // The number of states tells the grammars apart.
  uint64_t key = (uint64_t)language->state_count << 32 | (uint32_t)state << 16 | symbol;
  uint64_t *entry = &recent[key * 0x9e3779b97f4a7c15U >> (64 - RECENT_LOOKUP_BITS)];
  if (*entry >> 16 != key) *entry = key << 16 | search_parse_table(language, state, symbol);
  return (uint16_t)*entry;
}

static void push(Stack *stack, StackVersion version, Subtree subtree, TSStateId state);
static bool reduce_in_place(TSParser *parser, TSParseAction action);

#include "alloc.c"
#include "get_changed_ranges.c"
#include "language.c"
#include "lexer.c"
#include "node.c"
#include "patched_parser.c"
#include "stack.c"
#include "subtree.c"
#include "tree.c"
#include "tree_cursor.c"
#include "wasm_store.c"

// From one ASCII character to the next, within a chunk.
static void advance_quickly(TSLexer *public_lexer, bool skips) {
  Lexer *lexer = (Lexer *)public_lexer;
  Length *position = &lexer->current_position;
  uint32_t next = position->bytes + 1 - lexer->chunk_start;
  if (lexer->lookahead_size != 1 || next >= lexer->chunk_size || (uint8_t)lexer->chunk[next] >= 0x80) {
    ts_lexer__advance(public_lexer, skips);
    return;
  }
  bool ends_line = public_lexer->lookahead == '\n';
  Length moved = {position->bytes + 1,
                  {position->extent.row + ends_line, ends_line ? 0 : position->extent.column + 1}};
  *position = moved;
  if (skips) lexer->token_start_position = moved;
  lexer->column_data.valid = false;
  public_lexer->lookahead = lexer->chunk[next];
}

TSParser *parser_new(void) {
  TSParser *parser = ts_parser_new();
  parser->lexer.data.advance = advance_quickly;
  return parser;
}

// How many entries of the stack hold `count` symbols and the comments among them; -1 if another reading of
// the text shares any of them.
static int count_unshared(const StackNode *node, uint32_t count) {
  int entries = 0;
  for (; count > 0; node = node->links[0].node, entries++) {
    if (node->ref_count != 1 || node->link_count != 1 || !node->links[0].subtree.ptr) return -1;
    count -= !ts_subtree_extra(node->links[0].subtree);
  }
  return entries;
}

// As ts_stack_push, which also clears the room for seven more links.
static void push(Stack *stack, StackVersion version, Subtree subtree, TSStateId state) {
  StackHead *head = &stack->heads.contents[version];
  StackNode *below = head->node;
  StackNode *node = stack->node_pool.size ? array_pop(&stack->node_pool) : ts_malloc(sizeof *node);
  node->state = state;
  node->position = length_add(below->position, ts_subtree_total_size(subtree));
  node->links[0] = (StackLink){below, subtree, false};
  node->link_count = 1;
  node->ref_count = 1;
  node->error_cost = below->error_cost + ts_subtree_error_cost(subtree);
  node->node_count = below->node_count + stack__subtree_node_count(subtree);
  node->dynamic_precedence = below->dynamic_precedence + ts_subtree_dynamic_precedence(subtree);
  head->node = node;
}

// While the text has one reading, a reduction need not fork the stack and then drop the original.
static bool reduce_in_place(TSParser *parser, TSParseAction action) {
  Stack *stack = parser->stack;
  if (stack->heads.size != 1) return false;
  StackHead *head = &stack->heads.contents[0];
  int entries = count_unshared(head->node, action.reduce.child_count);
  if (entries < 0) return false;
  uint32_t capacity = (uint32_t)(ts_subtree_alloc_size(entries) / sizeof(Subtree));
  SubtreeArray children = {ts_malloc(capacity * sizeof(Subtree)), entries, capacity};
  while (entries-- > 0) {
    children.contents[entries] = head->node->links[0].subtree;
    array_push(&stack->node_pool, head->node);
    head->node = head->node->links[0].node;
  }
  ts_subtree_array_remove_trailing_extras(&children, &parser->trailing_extras);
  MutableSubtree parent =
      ts_subtree_new_node(action.reduce.symbol, &children, action.reduce.production_id, parser->language);
  parent.ptr->parse_state = head->node->state;
  parent.ptr->dynamic_precedence += action.reduce.dynamic_precedence;
  TSStateId next = ts_language_lookup(parser->language, head->node->state, action.reduce.symbol);
  push(stack, 0, ts_subtree_from_mut(parent), next);
  for (uint32_t i = 0; i < parser->trailing_extras.size; i++)
    push(stack, 0, parser->trailing_extras.contents[i], next);
  return true;
}

// The children of one node that are still to come.
typedef struct {
  const Subtree *next, *end;
  const TSSymbol *aliases; // From the next child that is no comment; or NULL.
  bool is_shown;
} Level;

static Level level_of(const TSTree *tree, Subtree parent, bool is_shown) {
  const Subtree *children = ts_subtree_children(parent);
  return (Level){children, children + parent.ptr->child_count,
                 ts_language_alias_sequence(tree->language, parent.ptr->production_id), is_shown};
}

void parsed_walk(const TSTree *tree, const ParsedVisitor *visitor) {
  Array(Level) outer = array_new();
  Level level = {&tree->root, &tree->root + 1, NULL, false};
  uint32_t offset = 0;
  for (;;) {
    if (level.next == level.end) {
      if (level.is_shown) visitor->leave(visitor->context);
      if (outer.size == 0) break;
      level = array_pop(&outer);
      continue;
    }
    const Subtree *subtree = level.next++;
    TSSymbol alias = level.aliases && !ts_subtree_extra(*subtree) ? *level.aliases++ : 0;
    bool is_shown = alias || ts_subtree_visible(*subtree) || subtree == &tree->root;
    Visit visit = VISIT_CHILDREN;
    if (is_shown) {
      Length start = {.bytes = offset + ts_subtree_padding(*subtree).bytes};
      visit = visitor->meet(visitor->context, ts_node_new(tree, subtree, start, alias));
    }
    if (visit == VISIT_NO_MORE) break;
    if (visit == VISIT_CHILDREN && ts_subtree_child_count(*subtree) > 0) {
      array_push(&outer, level);
      level = level_of(tree, *subtree, is_shown);
      continue;
    }
    if (visit == VISIT_CHILDREN && is_shown) visitor->leave(visitor->context);
    offset += ts_subtree_total_bytes(*subtree);
  }
  array_delete(&outer);
}
