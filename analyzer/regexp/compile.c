// From a pattern's tree to the matcher's code. Repeats are counted, never unrolled, so the code is linear.
#include "regexp/pattern.h"

typedef struct {
  Arena *arena;
  Vec(RegexpInstruction) code;
  uint32_t register_count;
  bool backward;
} Compiler;

static void compile(Compiler *compiler, const RegexpNode *node);

static uint32_t emit(Compiler *compiler, MatchOperation operation, const RegexpNode *node, uint32_t slot) {
  vec_push(compiler->arena, &compiler->code,
           (RegexpInstruction){
               .operation = operation, .backward = compiler->backward, .slot = slot, .node = node});
  return compiler->code.count - 1;
}

static void aim_here(Compiler *compiler, uint32_t instruction) {
  compiler->code.items[instruction].target = compiler->code.count;
}

static void compile_sequence(Compiler *compiler, const RegexpNode *node) {
  Vec(const RegexpNode *) postponed = {0};
  for (const RegexpNode *child = node->child; child; child = child->next) {
    if (compiler->backward) {
      vec_push(compiler->arena, &postponed, child);
    } else {
      compile(compiler, child);
    }
  }
  while (postponed.count > 0) compile(compiler, postponed.items[--postponed.count]);
}

static void compile_choice(Compiler *compiler, const RegexpNode *node) {
  IdVec exits = {0};
  const RegexpNode *child = node->child;
  for (; child->next; child = child->next) {
    uint32_t split = emit(compiler, MATCH_SPLIT, node, 0);
    compile(compiler, child);
    uint32_t jump = emit(compiler, MATCH_JUMP, node, 0);
    vec_push(compiler->arena, &exits, jump);
    aim_here(compiler, split);
  }
  compile(compiler, child);
  for (uint32_t i = 0; i < exits.count; i++) aim_here(compiler, exits.items[i]);
}

static void compile_repeat(Compiler *compiler, const RegexpNode *node) {
  if (node->child->kind == PATTERN_SET && !node->is_lazy) {
    emit(compiler, MATCH_RUN, node, 0);
    return;
  }
  uint32_t slot = compiler->register_count;
  compiler->register_count += 2;
  emit(compiler, MATCH_LOOP_INIT, node, slot);
  uint32_t test = emit(compiler, MATCH_LOOP_TEST, node, slot);
  emit(compiler, MATCH_LOOP_ENTER, node, slot);
  compile(compiler, node->child);
  emit(compiler, MATCH_LOOP_AGAIN, node, slot);
  vec_last(&compiler->code)->target = test;
  aim_here(compiler, test);
}

static void compile_look(Compiler *compiler, const RegexpNode *node) {
  bool backward = compiler->backward;
  uint32_t look = emit(compiler, MATCH_LOOK, node, 0);
  compiler->backward = node->looks_behind;
  compile(compiler, node->child);
  compiler->backward = backward;
  emit(compiler, MATCH_ACCEPT, node, 0);
  aim_here(compiler, look);
}

static void compile_group(Compiler *compiler, const RegexpNode *body, uint32_t group) {
  emit(compiler, MATCH_SAVE, body, 2 * group + compiler->backward);
  compile(compiler, body);
  emit(compiler, MATCH_SAVE, body, 2 * group + !compiler->backward);
}

static void compile(Compiler *compiler, const RegexpNode *node) {
  switch (node->kind) {
    case PATTERN_SET: emit(compiler, MATCH_SET, node, 0); break;
    case PATTERN_SEQUENCE: compile_sequence(compiler, node); break;
    case PATTERN_CHOICE: compile_choice(compiler, node); break;
    case PATTERN_GROUP: compile_group(compiler, node->child, node->group); break;
    case PATTERN_BACKREFERENCE: emit(compiler, MATCH_BACKREFERENCE, node, 2 * node->group); break;
    case PATTERN_REPEAT: compile_repeat(compiler, node); break;
    case PATTERN_LOOK: compile_look(compiler, node); break;
    case PATTERN_START:
    case PATTERN_END:
    case PATTERN_BOUNDARY: emit(compiler, MATCH_ASSERT, node, 0); break;
  }
}

const Regexp *regexp_compile(Arena *arena, Utf16 source, uint32_t flags) {
  Regexp *regexp = ARENA_NEW(arena, Regexp);
  regexp->flags = flags;
  regexp_parse(arena, regexp, source);
  if (regexp->status != REGEXP_READY) return regexp;
  Compiler compiler = {.arena = arena, .register_count = 2 * regexp->groups.count};
  compile_group(&compiler, regexp->tree, 0);
  emit(&compiler, MATCH_ACCEPT, regexp->tree, 0);
  regexp->code = compiler.code.items;
  regexp->register_count = compiler.register_count;
  return regexp;
}
