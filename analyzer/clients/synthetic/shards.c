// Plays the rounds of a large program on several threads. Its entries are dealt into *shards*. Each shard is
// played on a replica, and the logs are merged in the order of the shards, so the threads change no result.
#include <pthread.h>

#include "clients/synthetic/explorer.h"
#include "os/parallel.h"

typedef struct {
  Explorer first; // As start-up left it, with the arena of the realm.
  Arena storage;
  Snapshot *snapshot; // NULL until it is first needed.
} Replica;

typedef struct {
  Explorer explorer; // Its arena holds the log too.
  RunLog *log;
  bool was_cut;
  bool is_played;
} Shard;

struct Crew {
  Explorer *explorer;
  uint32_t shard_count;
  Replica replicas[MOST_SHARDS];

  // Of the running round.
  Explorer known;
  Briefing *briefing;
  Shard shards[MOST_SHARDS];
  atomic_uint next;     // To be played.
  pthread_mutex_t lock; // For `is_played`, and what follows.
  uint32_t merged;
  bool is_merging;
};

// It follows from the program alone. Each shard costs a reset and a merge, and each replica a start-up, so a
// small program has none.
static uint32_t count_shards(const Explorer *explorer) {
  uint64_t operations = explorer->all_operations;
  if (explorer->replayed_instructions > operations * MOST_REPLAYED_PER_OPERATION) return 0;
  // Runs for pins learn from each other in ways that no log carries.
  if (program_is_thorough(explorer->program)) return 0;
  uint32_t count = MOST_SHARDS;
  while (count > 1 && operations < (uint64_t)count * OPERATIONS_PER_SHARD) count /= 2;
  return count > 1 ? count : 0;
}

Crew *crew_new(Explorer *explorer) {
  uint32_t count = count_shards(explorer);
  if (count == 0) return NULL;
  Crew *crew = ARENA_NEW(&explorer->arena, Crew);
  crew->explorer = explorer;
  crew->shard_count = count;
  pthread_mutex_init(&crew->lock, NULL);
  return crew;
}

void crew_free(Crew *crew) {
  if (!crew) return;
  for (Replica *replica = crew->replicas; replica < crew->replicas + MOST_SHARDS; replica++) {
    if (replica->snapshot) replica_close(replica->first.vm);
    arena_free(&replica->first.arena);
    arena_free(&replica->storage);
  }
  pthread_mutex_destroy(&crew->lock);
}

// The limit for one shard. Shards are not equal, so it may take more than its part of what is left.
static uint64_t share_of(const Crew *crew, uint64_t used, uint64_t limit) {
  return used + (limit - used) * SHARES_PER_SHARD / crew->shard_count;
}

static void play_shard(Crew *crew, Replica *replica, uint32_t index) {
  Shard *shard = &crew->shards[index];
  Explorer *explorer = &shard->explorer;
  replica_begin(replica->first.vm, replica->snapshot, crew->briefing);
  *explorer = lessons_copy(&crew->known);
  lessons_move(explorer, &replica->first);
  for (uint32_t id = 0; id < explorer->entries.count; id++) {
    Entry *entry = &explorer->entries.items[id];
    entry->is_active &= hash_mix(entry->seed, SALT_SHARD) % crew->shard_count == index;
  }
  explorer->shard = index;
  explorer->shard_count = crew->shard_count;
  explorer->last_tick = share_of(crew, run_work(explorer->vm).ticks, explorer->last_tick);
  explorer->most_histories = share_of(crew, explorer->facts->steps.count, explorer->most_histories);
  shard->was_cut = !schedule_play_round(explorer);
  shard->log = replica_end(&explorer->arena, explorer->vm, crew->briefing);
}

static void merge_shard(Crew *crew, Shard *shard) {
  Renaming renaming = run_merge(&shard->explorer.arena, crew->explorer->vm, shard->log);
  lessons_merge(crew->explorer, &crew->known, &shard->explorer, &renaming);
  arena_free(&shard->explorer.arena);
}

// Whoever finds the next log ready merges it, while the others go on playing.
static void hand_in(Crew *crew, uint32_t index) {
  pthread_mutex_lock(&crew->lock);
  crew->shards[index].is_played = true;
  while (!crew->is_merging && crew->merged < crew->shard_count && crew->shards[crew->merged].is_played) {
    Shard *shard = &crew->shards[crew->merged++];
    crew->is_merging = true;
    pthread_mutex_unlock(&crew->lock);
    merge_shard(crew, shard);
    pthread_mutex_lock(&crew->lock);
    crew->is_merging = false;
  }
  pthread_mutex_unlock(&crew->lock);
}

static void work(void *context, uint32_t job, uint32_t thread) {
  (void)job;
  Crew *crew = context;
  Replica *replica = &crew->replicas[thread];
  if (!replica->snapshot && atomic_load(&crew->next) < crew->shard_count) {
    explorer_start(&replica->first, crew->known.program);
    replica->snapshot =
        replica_save(&replica->storage, replica->first.vm, &replica->first.arena, crew->known.facts);
  }
  // A start-up that was cancelled is not the one that the briefing follows.
  if (program_is_cancelled(crew->known.program)) return;
  for (uint32_t index; (index = atomic_fetch_add(&crew->next, 1)) < crew->shard_count;) {
    play_shard(crew, replica, index);
    hand_in(crew, index);
  }
}

static uint32_t borrow_threads(atomic_int *spare, uint32_t most) {
  int left = spare ? atomic_load(spare) : 0;
  while (left > 0) {
    int taken = left < (int)most ? left : (int)most;
    if (atomic_compare_exchange_weak(spare, &left, left - taken)) return (uint32_t)taken;
  }
  return 0;
}

bool crew_play_round(Crew *crew) {
  const Program *program = crew->explorer->program;
  crew->known = lessons_copy(crew->explorer);
  crew->briefing = run_brief(&crew->known.arena, crew->explorer->vm, crew->known.replayed_extent);
  memset(crew->shards, 0, sizeof crew->shards);
  atomic_store(&crew->next, 0);
  crew->merged = 0;
  uint32_t borrowed = borrow_threads(program->spare_threads, crew->shard_count - 1);
  parallel_for(1 + borrowed, 1 + borrowed, work, crew);
  if (borrowed) atomic_fetch_add(program->spare_threads, (int)borrowed);
  briefing_free(crew->briefing);
  arena_free(&crew->known.arena);
  bool is_whole = crew->merged == crew->shard_count;
  for (uint32_t i = 0; i < crew->shard_count; i++) is_whole &= !crew->shards[i].was_cut;
  return is_whole;
}
