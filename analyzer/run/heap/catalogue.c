#include "run/heap/catalogue.h"

#include "run/heap/string.h"
#include "shapemodel/merge.h"

typedef struct {
  Text text;
  KeyInfo info;
} ListedKey;

typedef struct {
  uint64_t label;
  uint32_t map;
} ListedRoot;

struct Catalogue {
  Extent since;
  Vec(uint64_t) labels;
  Vec(ListedKey) keys;
  Vec(ListedRoot) roots;
  MapTable *maps;
  Histories *histories;
};

Extent heap_extent(const Heap *heap) {
  const Facts *facts = heap->facts;
  return (Extent){heap->keys.count, heap->labels.count, map_table_size(heap->maps), facts->steps.count,
                  facts->roots.count};
}

Catalogue *catalogue_export(Arena *arena, const Heap *heap, Extent since) {
  Catalogue *catalogue = ARENA_NEW(arena, Catalogue);
  catalogue->since = since;
  for (uint32_t id = since.objects; id < heap->labels.count; id++)
    vec_push(arena, &catalogue->labels, heap->labels.items[id]);
  for (uint32_t id = since.keys; id < heap->keys.count; id++) {
    Text text = heap->facts->keys.texts.items[id];
    text.bytes = arena_copy(arena, text.bytes, text.length);
    vec_push(arena, &catalogue->keys, (ListedKey){text, heap->keys.items[id]});
  }
  for (uint32_t i = 0; i < heap->root_maps.capacity; i++) {
    const TableEntry *entry = &heap->root_maps.entries[i];
    if (entry->used && entry->value >= since.maps)
      vec_push(arena, &catalogue->roots, (ListedRoot){entry->key, entry->value});
  }
  catalogue->maps = map_table_copy(heap->maps);
  catalogue->histories = record_export_histories(arena, heap->recorder, since);
  return catalogue;
}

void catalogue_free(Catalogue *catalogue) { map_table_free(catalogue->maps); }

static uint32_t merge_key(Heap *heap, const ListedKey *key, const uint32_t *objects) {
  if (key->info.is_symbol)
    return key_of_symbol(heap, objects[key->info.identity], key->text, key->info.is_private);
  uint32_t id = key_from_text(heap, key->text).id;
  heap->keys.items[id].is_invented |= key->info.is_invented;
  return id;
}

static Renaming merge_names(Arena *scratch, Heap *heap, const Catalogue *catalogue) {
  Extent since = catalogue->since;
  Renaming renaming = {
      .keys = renaming_new(scratch, since.keys + catalogue->keys.count, since.keys),
      .objects = renaming_new(scratch, since.objects + catalogue->labels.count, since.objects)};
  for (uint32_t i = 0; i < catalogue->labels.count; i++)
    renaming.objects[since.objects + i] = heap_identity_of(heap, catalogue->labels.items[i]);
  for (uint32_t i = 0; i < catalogue->keys.count; i++)
    renaming.keys[since.keys + i] = merge_key(heap, &catalogue->keys.items[i], renaming.objects);
  return renaming;
}

static void merge_histories(Arena *scratch, Heap *heap, const Catalogue *catalogue, Renaming *renaming) {
  for (uint32_t i = 0; i < catalogue->roots.count; i++) {
    ListedRoot root = catalogue->roots.items[i];
    *heap_root_slot(heap, root.label) = renaming->maps[root.map];
  }
  record_merge_histories(scratch, heap->recorder, catalogue->histories, renaming);
}

void catalogue_adopt(Arena *scratch, Heap *heap, const Catalogue *catalogue) {
  Renaming renaming = merge_names(scratch, heap, catalogue);
  map_table_assign(heap->maps, catalogue->maps);
  renaming.maps = renaming_new(scratch, map_table_size(heap->maps), map_table_size(heap->maps));
  merge_histories(scratch, heap, catalogue, &renaming);
}

Renaming catalogue_merge(Arena *scratch, Heap *heap, const Catalogue *catalogue, const Counts *counts) {
  Renaming renaming = merge_names(scratch, heap, catalogue);
  renaming.maps = renaming_new(scratch, map_table_size(catalogue->maps), catalogue->since.maps);
  for (uint32_t i = 0; i < catalogue->roots.count; i++) {
    ListedRoot root = catalogue->roots.items[i];
    renaming.maps[root.map] = table_get(&heap->root_maps, root.label);
  }
  map_table_merge(heap->maps, catalogue->maps, (MapRenaming){renaming.keys, renaming.objects, renaming.maps});
  merge_histories(scratch, heap, catalogue, &renaming);
  record_merge_counts(heap->recorder, counts, &renaming);
  map_table_merge_fields(heap->maps, catalogue->maps, renaming.maps);
  return renaming;
}
