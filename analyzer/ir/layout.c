#include "ir/layout.h"

#include <assert.h>

#include "base/fields.h"

// A field that the digest left out would let the cache give stale results.
#define LAYOUT_KNOWS(Type, size) KNOWS_FIELDS(Type, size, "update its digest")
LAYOUT_KNOWS(IrModule, 208);
LAYOUT_KNOWS(IrFunction, 136);
LAYOUT_KNOWS(IrSite, 28);
LAYOUT_KNOWS(Instr, 20);

typedef Vec(Span) Spans;

// An end comes before a start at the same offset, so that a space between the two changes no rank.
static uint32_t start_bound(Span span) { return 2 * span.start + 1; }
static uint32_t end_bound(Span span) { return 2 * span.end; }

static Spans spans_of(Arena *arena, const IrModule *ir) {
  Spans spans = {0};
  vec_push(arena, &spans, (Span){0, 0});
  vec_push(arena, &spans, ir->getter_export);
  for (uint32_t i = 0; i < ir->sites.count; i++) vec_push(arena, &spans, ir->sites.items[i].span);
  for (uint32_t i = 0; i < ir->functions.count; i++) {
    const IrFunction *function = &ir->functions.items[i];
    vec_push(arena, &spans, function->span);
    vec_push(arena, &spans, function->head);
    for (uint32_t pc = 0; pc < function->spans.count; pc++)
      vec_push(arena, &spans, function->spans.items[pc]);
  }
  return spans;
}

static IdVec bounds_of(Arena *arena, Arena *scratch, Spans spans) {
  uint32_t limit = 0;
  for (const Span *span = spans.items; span < spans.items + spans.count; span++) {
    if (start_bound(*span) > limit) limit = start_bound(*span);
    if (end_bound(*span) > limit) limit = end_bound(*span);
  }
  bool *is_bound = ARENA_ARRAY(scratch, bool, limit + 1);
  for (const Span *span = spans.items; span < spans.items + spans.count; span++)
    is_bound[start_bound(*span)] = is_bound[end_bound(*span)] = true;
  IdVec bounds = {0};
  for (uint32_t bound = 0; bound <= limit; bound++)
    if (is_bound[bound]) vec_push(scratch, &bounds, bound);
  vec_unshare(arena, &bounds);
  return bounds;
}

// Structs with padding go field by field, since its bytes are arbitrary.
#define ADD_FIELDS(buffer, ...) \
  buffer_add((buffer), (const char *)(const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))
#define ADD_ITEMS(digest, vec) digest_add_bytes((digest), (vec).items, (vec).count * sizeof *(vec).items)

static void add_function(Digest *digest, Buffer *fields, const IrFunction *function) {
  ADD_FIELDS(fields, function->name, function->parent, function->flags, function->length,
             function->register_count, function->expected_fields, function->parameters.count,
             function->captures.count, function->handlers.count);
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    IrParameter parameter = function->parameters.items[i];
    ADD_FIELDS(fields, parameter.type, parameter.array, parameter.optional, parameter.class_name);
  }
  for (uint32_t i = 0; i < function->captures.count; i++)
    ADD_FIELDS(fields, function->captures.items[i].from_register, function->captures.items[i].index);
  for (uint32_t i = 0; i < function->handlers.count; i++) {
    IrHandler handler = function->handlers.items[i];
    ADD_FIELDS(fields, handler.start, handler.end, handler.target, handler.exception, handler.is_finally);
  }
  ADD_ITEMS(digest, function->code);
  ADD_ITEMS(digest, function->iterations);
}

// The lists that are left out, such as `directives`, matter only once the facts are judged.
static void add_module(Digest *digest, Arena *scratch, const IrModule *ir) {
  Buffer fields = {.arena = scratch};
  ADD_FIELDS(&fields, ir->is_es_module, ir->names.texts.count, ir->functions.count, ir->sites.count);
  for (uint32_t i = 0; i < ir->names.texts.count; i++)
    digest_add_bytes(digest, ir->names.texts.items[i].bytes, ir->names.texts.items[i].length);
  for (uint32_t i = 0; i < ir->functions.count; i++) add_function(digest, &fields, &ir->functions.items[i]);
  for (const IrSite *site = ir->sites.items; site < ir->sites.items + ir->sites.count; site++) {
    ADD_FIELDS(&fields, site->kind, site->is_store, site->name, site->function, site->variable,
               site->is_reassigned, site->is_on_this, site->is_called);
  }
  for (uint32_t i = 0; i < ir->requests.count; i++)
    ADD_FIELDS(&fields, ir->requests.items[i].specifier, ir->requests.items[i].is_require);
  ADD_ITEMS(digest, fields);
  ADD_ITEMS(digest, ir->numbers);
  ADD_ITEMS(digest, ir->imports);
  ADD_ITEMS(digest, ir->reexports);
}

IrLayout ir_layout(Arena *arena, const IrModule *ir) {
  Arena scratch = {0};
  Spans spans = spans_of(&scratch, ir);
  IrLayout layout = {.bounds = bounds_of(arena, &scratch, spans)};
  for (uint32_t i = 0; i < spans.count; i++) spans.items[i] = layout_to_ranks(&layout, spans.items[i]);
  ADD_ITEMS(&layout.digest, spans);
  add_module(&layout.digest, &scratch, ir);
  arena_free(&scratch);
  return layout;
}

static uint32_t rank_of(const IrLayout *layout, uint32_t bound) {
  uint32_t low = 0, high = layout->bounds.count - 1;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (layout->bounds.items[middle] < bound) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  assert(layout->bounds.items[low] == bound);
  return low;
}

Span layout_to_ranks(const IrLayout *layout, Span span) {
  return (Span){rank_of(layout, start_bound(span)), rank_of(layout, end_bound(span))};
}

Span layout_to_offsets(const IrLayout *layout, Span ranks) {
  return (Span){layout->bounds.items[ranks.start] / 2, layout->bounds.items[ranks.end] / 2};
}
