// From the positions that V8 gives to instructions and functions.
#include "engine/observed/observed.h"

CodeIndex code_index_build(Arena *arena, const Run *run, const Facts *facts) {
  CodeIndex index = {
      .run = run, .facts = facts, .children = ARENA_ARRAY(arena, IdVec, facts->functions.count)};
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    const Function *function = &facts->functions.items[i];
    if (function->parent == NONE) table_set(arena, &index.bodies, function->place.file, i);
    if (function->parent != NONE) vec_push(arena, &index.children[function->parent], i);
  }
  return index;
}

static bool holds(Span span, uint32_t offset) { return span.start <= offset && offset < span.end; }

Located code_find(const CodeIndex *index, Place at, uint32_t reach, InstrTest *test, const void *context) {
  Located best = {NULL, NOWHERE, NONE};
  uint32_t body = table_get(&index->bodies, at.file), offset = at.span.start;
  if (body == NONE) return best;
  const Module *module = index->run->loaded.items[at.file];
  uint64_t least = UINT64_MAX;
  for (uint32_t i = 0; i < module->ir->functions.count; i++) {
    const IrFunction *function = &module->ir->functions.items[i];
    if (i > 0 && !holds(function->span, offset)) continue;
    for (uint32_t pc = 0; pc < function->code.count; pc++) {
      Span span = function->spans.items[pc];
      if (span.end <= offset || span.start > offset + reach) continue;
      // The call or literal around a whole callback is not what ran in it.
      uint64_t rank = table_pair(span.start > offset ? span.start - offset : 0, span.end - span.start);
      if (rank >= least || !test(module, &function->code.items[pc], span, context)) continue;
      if (span.start < offset && code_function(index, at) != body + i &&
          !(function->flags & IR_FUNCTION_SYNTHETIC))
        continue;
      least = rank;
      best = (Located){&function->code.items[pc], {at.file, span}, body + i};
    }
  }
  return best;
}

// A class's methods lie within its constructor's place, so the shortest of the children counts.
uint32_t code_function(const CodeIndex *index, Place at) {
  uint32_t outer = NONE;
  for (uint32_t inner = table_get(&index->bodies, at.file); inner != NONE;) {
    outer = inner;
    inner = NONE;
    uint32_t shortest = NONE;
    const IdVec *children = &index->children[outer];
    for (uint32_t i = 0; i < children->count; i++) {
      Span span = index->facts->functions.items[children->items[i]].place.span;
      if (!holds(span, at.span.start) || span.end - span.start >= shortest) continue;
      inner = children->items[i];
      shortest = span.end - span.start;
    }
  }
  return outer;
}
