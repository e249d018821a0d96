// How many episodes each entry gets. Each function has a budget that follows from its size, and the entries
// that reach it share that. So effort follows the code, not the number of exports, and no budget is shared by
// unrelated code.
#include "clients/synthetic/explorer.h"

static void note_reach(Explorer *explorer, uint32_t id, const IdVec *entered) {
  IdVec *reached = &explorer->entries.items[id].reached;
  bool is_marked = false;
  for (uint32_t i = 0; i < entered->count; i++) {
    uint32_t function = entered->items[i];
    if (explorer->last_entry[function] == id + 1 || !run_code(explorer->vm, function)->unit->is_reported)
      continue;
    for (uint32_t j = 0; !is_marked && j < reached->count; j++)
      explorer->last_entry[reached->items[j]] = id + 1;
    is_marked = true;
    if (explorer->last_entry[function] == id + 1) continue;
    explorer->last_entry[function] = id + 1;
    vec_push(&explorer->arena, reached, function);
  }
}

// `claims` has, by function, the weights of all the entries that reach it.
static void take_share(const Explorer *explorer, Entry *entry, const double *claims, const float *efforts) {
  entry->budget_share = entry->pinned_share = entry->reach = 0;
  for (uint32_t i = 0; i < entry->reached.count; i++) {
    uint32_t function = entry->reached.items[i], size = explorer->operations[function];
    double part = entry->call_weight / claims[function];
    entry->reach += size;
    entry->budget_share += size * efforts[function] * part;
    if (explorer->is_pinned[function]) entry->pinned_share += part / explorer->pinned_functions;
  }
}

static void share_budgets(Explorer *explorer) {
  Arena scratch = {0};
  double *claims = ARENA_ARRAY(&scratch, double, explorer->facts->functions.count);
  const float *efforts = efforts_of(&scratch, explorer);
  Entry *end = explorer->entries.items + explorer->entries.count;
  for (const Entry *entry = explorer->entries.items; entry < end; entry++) {
    for (uint32_t i = 0; i < entry->reached.count; i++) claims[entry->reached.items[i]] += entry->call_weight;
  }
  for (Entry *entry = explorer->entries.items; entry < end; entry++)
    take_share(explorer, entry, claims, efforts);
  arena_free(&scratch);
}

static bool is_reached(const Explorer *explorer, const Code *code) {
  const Tally *calls = &explorer->facts->functions.items[code->function].calls;
  return calls->startup > 0 || calls->explored > 0;
}

static uint64_t popularity(const Explorer *explorer, const Entry *entry, uint32_t id) {
  const Kind *kind = &explorer->kinds.items[id];
  return (uint64_t)magnitude(kind->times_held) << 32 | (uint32_t)hash_mix(entry->seed, kind->seed);
}

// Brings to the front the kinds that the library hands out most.
static void rank_receivers(const Explorer *explorer, Entry *entry) {
  uint32_t *kinds = entry->receivers.items;
  entry->settled_receivers = entry->receivers.count;
  for (uint32_t i = 0; i < MOST_RECEIVERS; i++) {
    for (uint32_t j = i + 1; j < entry->receivers.count; j++) {
      if (popularity(explorer, entry, kinds[j]) <= popularity(explorer, entry, kinds[i])) continue;
      uint32_t displaced = kinds[i];
      kinds[i] = kinds[j];
      kinds[j] = displaced;
    }
  }
}

static void settle_entry(const Explorer *explorer, Entry *entry) {
  bool is_called = entry->code && entry->code->called_by_program;
  entry->call_weight = entry->is_internal || is_called ? CALLED_BY_PROGRAM : 1;
  rank_receivers(explorer, entry);
  entry->changes_objects = entry->was_seen_changing;
  if (entry->is_foreign) return;
  if (!entry->is_internal) {
    entry->is_active = true;
  } else if (!entry->is_active) {
    entry->is_active =
        explorer->round + 1 >= FIRST_INTERNAL_ROUND && entry->code && !is_reached(explorer, entry->code);
  }
}

static void learn(Explorer *explorer) {
  if (explorer->round + 1 >= FIRST_INTERNAL_ROUND) entries_add_unreached(explorer);
  for (uint32_t i = 0; i < explorer->entries.count; i++) settle_entry(explorer, &explorer->entries.items[i]);
  episode_learn(explorer->vm);
  pool_learn(explorer);
  origins_learn(explorer);
  share_budgets(explorer);
}

// What an episode costs, in ticks. Long stretches of code with no call or loop would otherwise be free.
static int64_t cost_of(uint64_t ticks, uint64_t instructions) {
  uint64_t covered = ticks * INSTRUCTIONS_PER_TICK;
  return (int64_t)(ticks +
                   (instructions > covered ? (instructions - covered) / DENSE_INSTRUCTIONS_PER_TICK : 0));
}

static void run_episode(Explorer *explorer, uint32_t id, uint64_t seed) {
  uint64_t ticks = run_work(explorer->vm).ticks, instructions = run_work(explorer->vm).instructions;
  uint32_t histories = explorer->facts->steps.count;
  EpisodeResult result = play_episode(explorer, id, seed);
  note_reach(explorer, id, &result.entered);
  Entry *entry = &explorer->entries.items[id];
  entry->episodes++;
  if (result.cut_bounded_loop && !entry->was_cut) entry->cut_seed = seed;
  entry->was_cut |= result.cut_bounded_loop;
  int64_t cost =
      cost_of(run_work(explorer->vm).ticks - ticks, run_work(explorer->vm).instructions - instructions);
  entry->credit -= cost;
  entry->histories += explorer->facts->steps.count - histories;
  if (entry->histories > MOST_HISTORIES_PER_ENTRY)
    record_limit(explorer->heap->recorder, "object histories of one entry");
  stock_fill(explorer);
}

// An entry with any credit gets an episode, and pays off the debt in later rounds.
static bool can_pay(const Entry *entry) {
  return entry->credit > 0 && entry->histories <= MOST_HISTORIES_PER_ENTRY;
}

// Any test of a global gives a module a rerun. In a library those come last, so that such a test, which may
// be no more than a line that logs, moves no other episode.
static bool is_late(const Explorer *explorer, const Entry *entry) {
  return entry->kind == ENTRY_RERUN && explorer->is_library;
}

static uint32_t count_rounds(const Explorer *explorer) {
  for (uint32_t id = 0; id < explorer->entries.count; id++) {
    if (is_late(explorer, &explorer->entries.items[id])) return ROUNDS + LATE_ROUNDS;
  }
  return ROUNDS;
}

static void run_entry(Explorer *explorer, uint32_t id) {
  Entry *entry = &explorer->entries.items[id];
  uint64_t seed = hash_mix(entry->seed, explorer->round);
  if (entry->episodes == 0) {
    // A method that gets no receiver reaches nothing, and would have no budget to try again.
    if (entry->kind == ENTRY_METHOD) note_reach(explorer, id, &(IdVec){&entry->function, 1, 1});
    for (uint32_t i = 0; i < FIRST_EPISODES; i++) run_episode(explorer, id, hash_mix(seed, i));
    explorer->entries.items[id].credit = 0;
    return;
  }
  // Rounded to a power of two, so that small changes elsewhere leave it alone.
  double allowance = entry_allowance(entry) * (is_late(explorer, entry) ? ROUNDS - 1 : 1);
  if (allowance > 0) entry->credit += (int64_t)exp2(round(log2(allowance)));
  for (uint32_t i = 0; i < MOST_EPISODES && can_pay(&explorer->entries.items[id]); i++) {
    run_episode(explorer, id, hash_mix(seed, i));
  }
}

bool schedule_is_spent(const Explorer *explorer) {
  return run_work(explorer->vm).ticks > explorer->last_tick ||
         explorer->facts->steps.count > explorer->most_histories;
}

static bool must_end(Explorer *explorer) {
  if (program_is_cancelled(explorer->program)) return true;
  if (!schedule_is_spent(explorer)) return false;
  record_limit(explorer->heap->recorder, "steps of all episodes");
  if (!run_cutoff(explorer->vm)->limit)
    *run_cutoff(explorer->vm) = (Cutoff){"steps of all episodes", NOWHERE};
  return true;
}

static void find_pinned_functions(Explorer *explorer) {
  const Program *program = explorer->program;
  const Facts *facts = explorer->facts;
  explorer->is_pinned = ARENA_ARRAY(&explorer->arena, bool, explorer->facts->functions.count);
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    for (uint32_t i = 0; i < program->pinned_count && !explorer->is_pinned[site->function]; i++) {
      explorer->is_pinned[site->function] = place_contains(program->pinned[i], site->place);
      explorer->pinned_functions += explorer->is_pinned[site->function];
    }
  }
}

// A second shape may come late in a loop, so the episodes that cut one are played again to its end. A loop
// may also stand before the call of pinned code, so the entries that have not reached it follow.
static void finish_loops(Explorer *explorer) {
  uint64_t end = run_work(explorer->vm).ticks + MOST_LONG_TICKS;
  share_budgets(explorer);
  explorer->runs_long = true;
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t id = 0, count = explorer->entries.count; id < count; id++) {
      Entry entry = explorer->entries.items[id];
      if (!entry.was_cut || (entry.pinned_share > 0) != (pass == 0)) continue;
      Cutoff before = *run_cutoff(explorer->vm);
      if (run_work(explorer->vm).ticks < end) run_episode(explorer, id, entry.cut_seed);
      if (run_work(explorer->vm).ticks >= end && !run_cutoff(explorer->vm)->limit)
        *run_cutoff(explorer->vm) = (Cutoff){"steps of all episodes", NOWHERE};
      if (pass > 0) *run_cutoff(explorer->vm) = before;
    }
  }
}

bool schedule_play_round(Explorer *explorer) {
  uint32_t id = 0, count = explorer->entries.count;
  for (; id < count && !must_end(explorer); id++) {
    const Entry *entry = &explorer->entries.items[id];
    if (entry->is_active && is_late(explorer, entry) == (explorer->round > ROUNDS)) run_entry(explorer, id);
  }
  stock_clear(explorer);
  return id == count;
}

void schedule_measure(Explorer *explorer) {
  explorer->operations = ARENA_ARRAY(&explorer->arena, uint32_t, explorer->facts->functions.count);
  for (uint32_t i = 0; i < explorer->facts->functions.count; i++) {
    if (run_code(explorer->vm, i)->unit->is_reported)
      explorer->operations[i] = operations_in(run_code(explorer->vm, i)->ir);
    explorer->all_operations += explorer->operations[i];
  }
}

void schedule_rounds(Explorer *explorer, Crew *crew) {
  explorer->last_entry = ARENA_ARRAY(&explorer->arena, uint32_t, explorer->facts->functions.count);
  find_pinned_functions(explorer);
  explorer->last_tick =
      run_work(explorer->vm).ticks + MOST_TICKS + explorer->all_operations * MOST_TICKS_PER_OPERATION;
  explorer->most_histories = explorer->facts->steps.count + MOST_NEW_HISTORIES +
                             explorer->all_operations * MOST_HISTORIES_PER_OPERATION;
  uint32_t shards = crew ? crew_count_shards(crew, explorer->all_operations) : 0;
  bool goes_on = true;
  for (uint32_t rounds = count_rounds(explorer); goes_on && explorer->round < rounds;) {
    learn(explorer);
    explorer->round++;
    goes_on = shards ? !must_end(explorer) : schedule_play_round(explorer);
    if (goes_on && shards) shards_play_round(explorer, crew, shards);
  }
  if (goes_on && program_is_thorough(explorer->program)) finish_loops(explorer);
}
