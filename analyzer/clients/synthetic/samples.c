// Several samples of made-up calls. What the client learns early steers all its later episodes, so more
// episodes repeat its luck. Each sample therefore learns anew, on a replica, with seeds of its own.
#include <assert.h>

#include "clients/synthetic/explorer.h"

uint32_t samples_affordable(const Explorer *explorer, uint64_t first_instruction) {
  uint64_t instructions = run_work(explorer->vm).instructions - first_instruction;
  if (explorer->facts->episodes == 0 || first_instruction > MOST_REPEATED_INSTRUCTIONS ||
      run_size(explorer->vm) > MOST_SAMPLED_BYTES)
    return 1;
  for (uint32_t count = MOST_SAMPLES; count >= FEWEST_SAMPLES; count /= 2)
    if (count * instructions <= MOST_SAMPLED_INSTRUCTIONS) return count;
  return 1;
}

static void play(void *context, uint32_t sample, Realm replica) {
  Explorer explorer = lessons_copy(context);
  lessons_move(&explorer, replica.explorer);
  explorer.sample = sample;
  for (Entry *entry = explorer.entries.items; entry < explorer.entries.items + explorer.entries.count;
       entry++) {
    entry->seed = seed_in_sample(&explorer, entry->seed);
    vec_unshare(&explorer.arena, &entry->receivers); // Learning reorders them.
  }
  schedule_rounds(&explorer, NULL);
  arena_free(&explorer.arena);
}

void samples_play(Explorer *explorer, Crew *crew, uint32_t count) {
  assert(explorer->round == 0); // The other lists that learning rewrites are still empty.
  crew_play(crew, (Shards){count, explorer, play, NULL});
}
