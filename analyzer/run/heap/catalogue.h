// The keys, identities, maps and histories that a heap has met. With it, another heap of the same program can
// give them the same meaning, although it holds none of the objects.
#pragma once
#include "record/log.h"
#include "run/heap/heap.h"

typedef struct Catalogue Catalogue;

Extent heap_extent(const Heap *heap);
// Of what lies beyond `since`. It has no pointer into the heap.
Catalogue *catalogue_export(Arena *arena, const Heap *heap, Extent since);
void catalogue_free(Catalogue *catalogue);

// For a heap whose extent is `since`: afterwards every id means there what it meant in the other.
void catalogue_adopt(Arena *scratch, Heap *heap, const Catalogue *catalogue);
// For a heap that has itself gone on since then. `counts` are from the same stretch of the other's run.
Renaming catalogue_merge(Arena *scratch, Heap *heap, const Catalogue *catalogue, const Counts *counts);
