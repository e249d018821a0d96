// A copy of all that some arenas hold. It is put back at the same addresses, so every pointer stays valid.
#pragma once
#include <stdint.h>

#include "base/arena.h"

typedef struct Snapshot Snapshot;

// It lives in `storage`, which is none of `arenas`. An Arena may itself lie in the memory of one of them.
Snapshot *snapshot_take(Arena *storage, Arena *const *arenas, uint32_t count);
// Undoes every change and allocation since. No arena may ever have been reset, or since been freed.
void snapshot_restore(const Snapshot *snapshot);
