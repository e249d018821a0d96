// Objects that are dear to make and much in demand, such as a compiler or a renderer. A few are made in each
// round and outlive their episodes, so that other episodes need not each make one. What those do to them is
// undone.
#include "clients/synthetic/explorer.h"

// Each shard has a stock of its own, and a part of each limit.
static uint32_t parts_of(const Explorer *explorer) {
  return explorer->shard_count ? explorer->shard_count : 1;
}

void stock_note_cost(Explorer *explorer, const Producer *producer, uint64_t ticks) {
  Stock *stock = &explorer->entries.items[producer->entry].stock;
  stock->ticks += ticks;
  stock->calls++;
  stock->is_dear |= stock->ticks >= STOCKING_TICKS / parts_of(explorer) &&
                    stock->ticks >= (uint64_t)stock->calls * CALL_TICKS;
  // A pin must hold for every way of making the object.
  if (!stock->is_dear || stock->is_ordered || program_is_thorough(explorer->program)) return;
  stock->is_ordered = true;
  vec_push(&explorer->arena, &explorer->orders, *producer);
}

static void make_batches(Explorer *explorer, Producer producer) {
  uint64_t seed = hash_mix(~explorer->entries.items[producer.entry].seed, explorer->round);
  Stock made = {0};
  size_t bytes = 0;
  for (uint32_t i = 0; i < STOCK_BATCHES && bytes < AMPLE_BATCH_BYTES; i += parts_of(explorer)) {
    Batch batch = play_production(explorer, producer.entry,
                                  pool_choose_seed(&producer, hash_mix(seed, explorer->shard + i)));
    vec_push(&explorer->arena, &made.batches, batch);
    bytes += batch.arena.size;
  }
  explorer->stock_bytes += bytes;
  explorer->entries.items[producer.entry].stock.batches = made.batches;
}

void stock_fill(Explorer *explorer) {
  // Making one batch may order others.
  for (uint32_t i = 0;
       i < explorer->orders.count && explorer->stock_bytes < MOST_STOCK_BYTES / parts_of(explorer); i++)
    make_batches(explorer, explorer->orders.items[i]);
  explorer->orders.count = 0;
}

static bool holds(const Batch *batch, uint32_t kind) {
  for (uint32_t i = 0; i < batch->count; i++) {
    if (batch->objects[i].kind == kind) return true;
  }
  return false;
}

void stock_take(Explorer *explorer, const Stock *stock, uint32_t kind, uint64_t seed) {
  for (uint32_t i = 0; i < stock->batches.count; i++) {
    const Batch *batch = &stock->batches.items[(seed + i) % stock->batches.count];
    if (!holds(batch, kind)) continue;
    for (uint32_t j = 0; j < batch->count; j++) pool_hold(explorer, batch->objects[j]);
    episode_scale_credibility(explorer->vm, batch->credibility);
    return;
  }
}

void stock_clear(Explorer *explorer) {
  for (uint32_t id = 0; id < explorer->entries.count; id++) {
    Stock *stock = &explorer->entries.items[id].stock;
    for (uint32_t i = 0; i < stock->batches.count; i++) arena_free(&stock->batches.items[i].arena);
    *stock = (Stock){.is_dear = stock->is_dear};
  }
  explorer->stock_bytes = 0;
}
