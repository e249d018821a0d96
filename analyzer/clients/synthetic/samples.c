// Several samples of made-up calls. What the client learns early steers all its later episodes, so more
// episodes repeat its luck. Each sample therefore learns anew, on a replica, with seeds of its own.
#include <assert.h>

#include "clients/synthetic/explorer.h"
#include "facts/average.h"
#include "os/process.h"

bool samples_fit(const Explorer *explorer) {
  return run_size(explorer->vm) <= MOST_SAMPLE_BYTES && !schedule_is_spent(explorer);
}

static void play(void *context, uint32_t sample, Realm replica) {
  Explorer explorer = lessons_copy(context);
  lessons_move(&explorer, replica.explorer);
  explorer.sample = 1 + sample;
  for (Entry *entry = explorer.entries.items; entry < explorer.entries.items + explorer.entries.count;
       entry++) {
    entry->seed = seed_in_sample(&explorer, entry->seed);
    vec_unshare(&explorer.arena, &entry->receivers); // Learning reorders them.
  }
  schedule_rounds(&explorer, NULL);
  arena_free(&explorer.arena);
}

static void review(void *context, Facts *facts) {
  const Sampling *sampling = ((const Explorer *)context)->program->sampling;
  if (arena_bytes(&facts->arena) >= LARGE_SAMPLE_BYTES) process_release_memory();
  sampling->review(sampling->context, facts);
}

static void merge(void *context, uint32_t sample, const Renaming *renaming) {
  (void)sample;
  (void)renaming;
  if (run_size(((const Explorer *)context)->vm) >= LARGE_SAMPLE_BYTES) process_release_memory();
}

static bool is_enough(Explorer *explorer, uint32_t count) {
  const Sampling *sampling = explorer->program->sampling;
  Facts *facts = run_preview(explorer->vm);
  facts_average(facts, count);
  bool answer = sampling->is_enough(sampling->context, facts);
  facts_free_copy(facts);
  return answer;
}

_Static_assert((int)LARGEST_BATCH <= (int)MOST_SHARDS, "A batch must fit the crew");

// The first batches double the samples.
static uint32_t extend(void *context, uint32_t count) {
  Explorer *explorer = context;
  bool is_spent = count >= explorer->program->sampling->most || run_size(explorer->vm) > MOST_MERGED_BYTES;
  if (is_spent || is_enough(explorer, count)) return 0;
  return count < LARGEST_BATCH ? count : LARGEST_BATCH;
}

uint32_t samples_play(Explorer *explorer, Crew *crew) {
  assert(explorer->round == 0); // The other lists that learning rewrites are still empty.
  run_only_merge(explorer->vm);
  return crew_play(crew, (Shards){.count = FEWEST_SAMPLES,
                                  .sampled_operations = explorer->all_operations,
                                  .context = explorer,
                                  .play = play,
                                  .review = review,
                                  .merge = merge,
                                  .extend = extend});
}
