#include "clients/crew.h"

#include <assert.h>
#include <pthread.h>

#include "clients/real.h"
#include "clients/synthetic/explorer.h"
#include "os/parallel.h"

enum {
  // The least that repays a shard's reset and merge.
  OPERATIONS_PER_SHARD = 8000,
  // Each replica costs a start-up. So many instructions of it are at most a fifth of the work that is shared.
  MOST_STARTUP_PER_OPERATION = 400,
  // A snapshot doubles a replica's start-up in memory. For a sample, repeating so many instructions costs
  // less.
  CHEAP_STARTUP_PER_OPERATION = 100,
  STARTUP_BYTES_PER_INSTRUCTION = 8, // Loading code takes time too.
  // Each shard copies all that start-up has left.
  MOST_STARTUP_BYTES = 96 << 20,
  // For all the replicas of a group. With its snapshot and log, one takes three times its heap and facts.
  MOST_REPLICA_MEGABYTES = 2048,
  REPLICA_SIZE_FACTOR = 3,
};

typedef struct {
  Explorer first; // As start-up left it, with the arena of the realm. It has no `vm` until one is needed.
  Suite *suite;
  Arena storage;
  Snapshot *snapshot; // NULL if it serves one shard.
} Replica;

typedef struct {
  Arena arena;
  RunLog *log; // NULL until the shard has been played.
  size_t replica_bytes;
} Result;

struct Crew {
  Explorer *explorer;
  Extent startup;
  uint64_t startup_instructions;
  size_t startup_bytes;
  size_t replica_bytes; // The most that one has had.
  Replica *replicas;    // By thread.

  // Of the running shards.
  Shards shards;
  Briefing *briefing;
  bool wants_threads;          // More than it has would be of use.
  atomic_uint next;            // To be played.
  pthread_mutex_t lock;        // For what follows.
  Result results[MOST_SHARDS]; // By the shard's remainder.
  uint32_t merged;
  bool is_merging;
};

Crew *crew_new(Explorer *explorer) {
  Crew *crew = ARENA_NEW(&explorer->arena, Crew);
  crew->explorer = explorer;
  crew->startup = run_extent(explorer->vm);
  crew->startup_instructions = run_work(explorer->vm).instructions;
  crew->startup_bytes = crew->replica_bytes = run_size(explorer->vm);
  pthread_mutex_init(&crew->lock, NULL);
  return crew;
}

// Gives its facts, for the caller to free; NULL if it had not started.
static Facts *stop(Replica *replica) {
  Facts *facts = replica->first.vm ? replica_close(replica->first.vm) : NULL;
  arena_free(&replica->first.arena);
  arena_free(&replica->storage);
  *replica = (Replica){0};
  return facts;
}

void crew_free(Crew *crew) {
  for (uint32_t i = 0; crew->replicas && i < MOST_SHARDS; i++) facts_free(stop(&crew->replicas[i]));
  pthread_mutex_destroy(&crew->lock);
}

uint32_t operations_in(const IrFunction *ir) {
  uint32_t operations = 1;
  for (uint32_t pc = 0; pc < ir->code.count; pc++) {
    Op op = ir->code.items[pc].op;
    operations += op == OP_CALL || op == OP_CONSTRUCT || op == OP_SET_NAMED || op == OP_NEW_OBJECT ||
                  op == OP_LOOP_HEAD;
  }
  return operations;
}

uint32_t crew_count_shards(const Crew *crew, uint64_t operations) {
  if (crew->startup_instructions > operations * MOST_STARTUP_PER_OPERATION ||
      crew->startup_bytes > MOST_STARTUP_BYTES)
    return 0;
  // Runs for pins learn from each other in ways that no log carries.
  if (program_is_thorough(crew->explorer->program)) return 0;
  uint32_t count = MOST_SHARDS;
  while (count > 1 && operations < (uint64_t)count * OPERATIONS_PER_SHARD) count /= 2;
  return count > 1 ? count : 0;
}

static void merge(Crew *crew, uint32_t shard, Result result) {
  Renaming renaming = run_merge(&result.arena, crew->explorer->vm, result.log);
  if (result.replica_bytes > crew->replica_bytes) crew->replica_bytes = result.replica_bytes;
  if (crew->shards.merge) crew->shards.merge(crew->shards.context, shard, &renaming);
  arena_free(&result.arena);
}

// Whoever finds the next log ready merges it, while the others go on playing.
static void hand_in(Crew *crew, uint32_t shard, Result result) {
  pthread_mutex_lock(&crew->lock);
  crew->results[shard % MOST_SHARDS] = result;
  while (!crew->is_merging && crew->merged < crew->shards.count &&
         crew->results[crew->merged % MOST_SHARDS].log) {
    uint32_t next = crew->merged++;
    crew->is_merging = true;
    pthread_mutex_unlock(&crew->lock);
    merge(crew, next, crew->results[next % MOST_SHARDS]);
    pthread_mutex_lock(&crew->lock);
    crew->is_merging = false;
  }
  pthread_mutex_unlock(&crew->lock);
}

static void play(Crew *crew, Replica *replica, uint32_t shard) {
  Result result = {0};
  replica_begin(replica->first.vm, crew->briefing);
  crew->shards.play(crew->shards.context, shard, (Realm){replica->first.vm, &replica->first, replica->suite});
  result.log = replica_end(&result.arena, replica->first.vm, crew->briefing);
  result.replica_bytes = run_size(replica->first.vm);
  Facts *own = crew->shards.review ? replica_facts(replica->first.vm) : NULL;
  // Its heap is of no use to the review.
  Facts *left = replica->snapshot ? NULL : stop(replica);
  if (own) crew->shards.review(crew->shards.context, own);
  if (replica->snapshot) replica_reset(replica->first.vm, replica->snapshot);
  facts_free(left);
  hand_in(crew, shard, result);
}

static bool needs_snapshots(const Crew *crew) {
  return crew->startup_instructions + crew->startup_bytes / STARTUP_BYTES_PER_INSTRUCTION >
         crew->shards.sampled_operations * CHEAP_STARTUP_PER_OPERATION;
}

static void start(const Crew *crew, Replica *replica) {
  const Explorer *explorer = crew->explorer;
  Arena *arena = &replica->first.arena;
  explorer_start(&replica->first, explorer->program);
  replica->suite = real_clients_begin(arena, replica->first.vm, explorer->program);
  replica_open(replica->first.vm, explorer->facts);
  if (needs_snapshots(crew)) replica->snapshot = replica_save(&replica->storage, replica->first.vm, arena);
  Extent extent = run_extent(replica->first.vm);
  assert(memcmp(&extent, &crew->startup, sizeof extent) == 0 || program_is_cancelled(explorer->program));
}

static void work(void *context, uint32_t job, uint32_t thread) {
  (void)job;
  Crew *crew = context;
  Replica *replica = &crew->replicas[thread];
  while (atomic_load(&crew->next) < crew->shards.count) {
    if (!replica->first.vm) start(crew, replica);
    // A start-up that was cancelled is not the one that the briefing follows.
    if (program_is_cancelled(crew->explorer->program)) return;
    uint32_t shard = atomic_fetch_add(&crew->next, 1);
    if (shard >= crew->shards.count) return;
    play(crew, replica, shard);
    // Another group has ended, so the rest is dealt again with its thread.
    if (crew->wants_threads && atomic_load(crew->explorer->program->spare_threads) > 0) return;
  }
}

// How many threads it has taken from the spare ones. The caller's own is not among them.
static uint32_t borrow_threads(Crew *crew) {
  atomic_int *spare = crew->explorer->program->spare_threads;
  size_t affordable = ((size_t)MOST_REPLICA_MEGABYTES << 20) / (REPLICA_SIZE_FACTOR * crew->replica_bytes);
  uint32_t unplayed = crew->shards.count - crew->merged;
  int most = (int)(affordable < unplayed ? affordable : unplayed) - 1;
  int taken = 0;
  for (int left = spare ? atomic_load(spare) : 0; taken == 0 && left > 0 && most > 0;) {
    int wanted = left < most ? left : most;
    if (atomic_compare_exchange_weak(spare, &left, left - wanted)) taken = wanted;
  }
  crew->wants_threads = spare && taken < most;
  return (uint32_t)taken;
}

static void play_the_rest(Crew *crew) {
  assert(crew->shards.count - crew->merged <= MOST_SHARDS);
  memset(crew->results, 0, sizeof crew->results);
  atomic_store(&crew->next, crew->merged);
  uint32_t borrowed = borrow_threads(crew);
  parallel_for(1 + borrowed, 1 + borrowed, work, crew);
  if (borrowed) atomic_fetch_add(crew->explorer->program->spare_threads, (int)borrowed);
}

uint32_t crew_play(Crew *crew, Shards shards) {
  Explorer *explorer = crew->explorer;
  Arena scratch = {0};
  if (!crew->replicas) crew->replicas = ARENA_ARRAY(&explorer->arena, Replica, MOST_SHARDS);
  crew->shards = shards;
  crew->briefing = run_brief(&scratch, explorer->vm, crew->startup);
  crew->merged = 0;
  while (crew->merged < crew->shards.count) {
    play_the_rest(crew);
    if (program_is_cancelled(explorer->program)) break;
    if (shards.extend && crew->merged == crew->shards.count)
      crew->shards.count += shards.extend(shards.context, crew->merged);
  }
  briefing_free(crew->briefing);
  arena_free(&scratch);
  return crew->merged;
}
