#include "run/heap/heap.h"

#include "base/hash.h"
#include "run/heap/string.h"

// A maker's later identities repeat the last: by then every access that they reach is megamorphic.
enum { MAX_IDENTITIES_PER_MAKER = 256 };
// Few episodes need more, so it is not kept for the next.
enum { MOST_SPARE_BYTES = 4 << 20 };

void heap_init(Heap *heap, Target target) {
  *heap = (Heap){.arena = &heap->lasting};
  for (uint64_t id = 0; id <= ARRAY_PROTOTYPE_ID; id++) heap_identity_of(heap, id);
  heap->facts = facts_new(target, (ObjectId){OBJECT_PROTOTYPE_ID}, (ObjectId){ARRAY_PROTOTYPE_ID});
  heap->has_31_bit_smis = target_traits(target)->has_31_bit_smis;
  heap->maps = heap->facts->maps;
  heap->cursor.instruction = NONE;
  heap->recorder = recorder_new(&heap->lasting, heap->facts, &heap->cursor);
  keys_init(heap);
}

void heap_free(Heap *heap) {
  arena_free(&heap->lasting);
  arena_free(&heap->fleeting);
}

void heap_begin_episode(Heap *heap) {
  heap->epoch++;
  heap->arena = &heap->fleeting;
  heap->ordinals = (Table){0};
}

void heap_undo_episode(Heap *heap) {
  while (heap->trail.count > 0) {
    const TrailEntry *entry = &heap->trail.items[--heap->trail.count];
    memcpy(entry->memory, entry->saved, entry->size);
  }
  if (heap->fleeting.size > MOST_SPARE_BYTES) arena_free(&heap->fleeting);
  arena_reset(&heap->fleeting);
}

void heap_save(Heap *heap, void *memory, size_t size) {
  if (heap->epoch == 0) return;
  vec_push(&heap->lasting, &heap->trail,
           (TrailEntry){memory, arena_copy(&heap->fleeting, memory, size), size});
}

uint32_t heap_identity_of(Heap *heap, uint64_t label) {
  uint32_t *identity = table_slot(&heap->lasting, &heap->identities, label);
  if (*identity != NONE) return *identity;
  vec_push(&heap->lasting, &heap->labels, label);
  return *identity = heap->labels.count - 1;
}

uint32_t heap_instruction_label(const Heap *heap, uint32_t instruction) {
  const ScriptLabel *scripts = heap->scripts.items;
  uint32_t count = heap->scripts.count;
  if (instruction == NONE || count == 0 || instruction < scripts[0].first_instruction) return instruction;
  while (scripts[count - 1].first_instruction > instruction) count--;
  uint64_t label = hash_mix(scripts[count - 1].label, instruction - scripts[count - 1].first_instruction);
  return (uint32_t)label | 1U << 31;
}

uint32_t *heap_root_slot(Heap *heap, uint64_t label) {
  return table_slot(&heap->lasting, &heap->root_maps, label);
}

uint32_t heap_identity(Heap *heap, uint64_t maker) {
  uint32_t *ordinal = table_slot(heap->arena, &heap->ordinals, maker);
  if (*ordinal != MAX_IDENTITIES_PER_MAKER) ++*ordinal;
  return heap_identity_of(heap,
                          hash_mix(maker, table_pair(*ordinal, heap->epoch != 0 && !heap->repeats_startup)));
}

Cell *cell_new(Heap *heap, Value value) {
  Cell *cell = ARENA_NEW(heap->arena, Cell);
  *cell = (Cell){value, heap->epoch};
  return cell;
}
