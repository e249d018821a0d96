// One round in shards. Each plays some of the entries, with its own copy of what the client knows.
#include "clients/synthetic/explorer.h"

typedef struct {
  Explorer *explorer;
  Explorer known; // As the round began.
  uint32_t count;
  Explorer shards[MOST_SHARDS];
} Round;

// The limit for one shard. Shards are not equal, so it may take more than its part of what is left.
static uint64_t share_of(const Round *round, uint64_t used, uint64_t limit) {
  return used + (limit - used) * SHARES_PER_SHARD / round->count;
}

static void play(void *context, uint32_t shard, Realm replica) {
  Round *round = context;
  Explorer *explorer = &round->shards[shard];
  *explorer = lessons_copy(&round->known);
  lessons_move(explorer, replica.explorer);
  for (uint32_t id = 0; id < explorer->entries.count; id++) {
    Entry *entry = &explorer->entries.items[id];
    entry->is_active &= hash_mix(entry->seed, SALT_SHARD) % round->count == shard;
  }
  explorer->shard = shard;
  explorer->shard_count = round->count;
  explorer->last_tick = share_of(round, run_work(replica.vm).ticks, explorer->last_tick);
  explorer->most_histories = share_of(round, explorer->facts->steps.count, explorer->most_histories);
  schedule_play_round(explorer);
}

static void merge(void *context, uint32_t shard, const Renaming *renaming) {
  Round *round = context;
  lessons_merge(round->explorer, &round->known, &round->shards[shard], renaming);
  arena_free(&round->shards[shard].arena);
}

void shards_play_round(Explorer *explorer, Crew *crew, uint32_t count) {
  Round round = {.explorer = explorer, .known = lessons_copy(explorer), .count = count};
  crew_play(crew, (Shards){.count = count, .context = &round, .play = play, .merge = merge});
  arena_free(&round.known.arena);
}
