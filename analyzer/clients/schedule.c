// How many episodes each entry gets. Each function has a budget that follows from its size, and the entries
// that reach it share that. So effort follows the code, not the number of exports, and no budget is shared by
// unrelated code.
#include "clients/explorer.h"

// Of being picked by a client, for a method that the program calls itself.
static const double CALLED_BY_PROGRAM = 0.3;
// Over 1, so that a large program, which also takes long to read, gets less in all than a middling one.
static const double EFFORT_DECLINE = 1.7;

// Tests and arithmetic do not count, so an edit that touches no object moves no budget.
static uint32_t operations_in(const IrFunction *ir) {
  uint32_t operations = 1;
  for (uint32_t pc = 0; pc < ir->code.count; pc++) {
    Op op = ir->code.items[pc].op;
    operations += op == OP_CALL || op == OP_CONSTRUCT || op == OP_SET_NAMED || op == OP_NEW_OBJECT ||
                  op == OP_LOOP_HEAD;
  }
  return operations;
}

static void note_reach(Explorer *explorer, uint32_t id) {
  IdVec *entered = &explorer->vm->entered, *reached = &explorer->entries.items[id].reached;
  bool is_marked = false;
  for (uint32_t i = 0; i < entered->count; i++) {
    uint32_t function = entered->items[i];
    if (explorer->last_reacher[function] == id + 1 ||
        !explorer->vm->codes[function].module->unit->is_reported)
      continue;
    for (uint32_t j = 0; !is_marked && j < reached->count; j++)
      explorer->last_reacher[reached->items[j]] = id + 1;
    is_marked = true;
    if (explorer->last_reacher[function] == id + 1) continue;
    explorer->last_reacher[function] = id + 1;
    vec_push(&explorer->arena, reached, function);
    vec_push(&explorer->arena, &explorer->reach, table_pair(id, function));
  }
  entered->count = 0;
}

static void share_budgets(Explorer *explorer) {
  const Vm *vm = explorer->vm;
  Arena scratch = {0};
  double *claims = ARENA_ARRAY(&scratch, double, vm->code_count);
  const uint32_t *sizes = explorer->operations;
  Entry *entries = explorer->entries.items;
  for (uint32_t i = 0; i < explorer->entries.count; i++)
    entries[i].allowance = entries[i].pinned_share = entries[i].reach = 0;
  for (uint32_t i = 0; i < explorer->reach.count; i++) {
    claims[(uint32_t)explorer->reach.items[i]] += entries[explorer->reach.items[i] >> 32].appeal;
  }
  for (uint32_t i = 0; i < explorer->reach.count; i++) {
    uint32_t function = (uint32_t)explorer->reach.items[i];
    Entry *entry = &entries[explorer->reach.items[i] >> 32];
    entry->reach += sizes[function];
    entry->allowance += sizes[function] * entry->appeal / claims[function];
    if (explorer->is_pinned[function])
      entry->pinned_share += entry->appeal / claims[function] / explorer->pinned_functions;
  }
  arena_free(&scratch);
}

static bool is_reached(const Explorer *explorer, const Code *code) {
  const Tally *calls = &explorer->vm->heap.facts->functions.items[code->function].calls;
  return calls->startup > 0 || calls->explored > 0;
}

static uint64_t popularity(const Explorer *explorer, const Entry *entry, uint32_t id) {
  const Kind *kind = &explorer->kinds.items[id];
  return (uint64_t)magnitude(kind->sightings) << 32 | (uint32_t)hash_mix(entry->seed, kind->seed);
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
  entry->appeal = entry->is_internal || is_called ? CALLED_BY_PROGRAM : 1;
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
  program_learn(explorer->vm);
  frontier_learn(explorer->vm);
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

static bool is_superfluous(const Explorer *explorer, const Entry *entry) {
  const Vm *vm = explorer->vm;
  return entry->is_internal && entry->episodes == 0 && vm->ticks > THRIFTY_FROM_TICK &&
         vm->heap.facts->functions.items[entry->code->function].calls.episodes >= AMPLE_EPISODES;
}

static void run_episode(Explorer *explorer, uint32_t id, uint64_t seed) {
  Vm *vm = explorer->vm;
  uint64_t ticks = vm->ticks, instructions = vm->instructions;
  uint32_t histories = vm->heap.facts->steps.count;
  episode_run(explorer, id, seed);
  note_reach(explorer, id);
  Entry *entry = &explorer->entries.items[id];
  entry->episodes++;
  if (vm->path.cut_bounded_loop && !entry->was_cut) entry->cut_seed = seed;
  entry->was_cut |= vm->path.cut_bounded_loop;
  int64_t cost = cost_of(vm->ticks - ticks, vm->instructions - instructions);
  entry->ticks += (uint64_t)cost;
  entry->credit -= cost;
  entry->histories += vm->heap.facts->steps.count - histories;
  if (entry->histories > MOST_HISTORIES_PER_ENTRY)
    record_limit(&vm->heap.recorder, "object histories of one entry");
}

// What an entry overdraws, it goes without later. A large program cannot afford that: there, an entry that
// can pay for a part of an episode gets one that often.
static bool can_pay(const Explorer *explorer, const Entry *entry, uint64_t seed) {
  if (entry->histories > MOST_HISTORIES_PER_ENTRY) return false;
  if (explorer->effort >= 1) return entry->credit > 0;
  return chance_of(seed, OP_LOOP_ENTER, (double)entry->credit * entry->episodes / (double)entry->ticks);
}

static void run_entry(Explorer *explorer, uint32_t id) {
  Entry *entry = &explorer->entries.items[id];
  uint64_t seed = hash_mix(entry->seed + SEED, explorer->round);
  if (is_superfluous(explorer, entry)) return;
  if (entry->episodes == 0) {
    explorer->is_brief = explorer->effort < 0.5;
    for (uint32_t i = 0; i < (explorer->is_brief ? 1 : FIRST_EPISODES); i++)
      run_episode(explorer, id, hash_mix(seed, i));
    explorer->is_brief = false;
    explorer->entries.items[id].credit = 0;
    return;
  }
  // Rounded to a power of two, so that small changes elsewhere leave it alone.
  double allowance =
      entry->allowance * explorer->effort * TICKS_PER_OPERATION + entry->pinned_share * PINNED_TICKS;
  if (allowance > 0) entry->credit += (int64_t)exp2(round(log2(allowance)));
  for (uint32_t i = 0;
       i < MOST_EPISODES && can_pay(explorer, &explorer->entries.items[id], hash_mix(seed, i)); i++) {
    run_episode(explorer, id, hash_mix(seed, i));
  }
}

static bool must_end(Explorer *explorer) {
  Vm *vm = explorer->vm;
  if (vm->program->cancelled && atomic_load(vm->program->cancelled)) return true;
  if (vm->ticks <= MOST_TICKS &&
      vm->heap.facts->steps.count - explorer->startup_histories <= MOST_NEW_HISTORIES)
    return false;
  record_limit(&vm->heap.recorder, "steps of all episodes");
  if (!vm->cutoff.limit) vm->cutoff = (Cutoff){"steps of all episodes", NOWHERE};
  return true;
}

// A large program gets less for each operation. That goes in halvings, so that growth seldom changes it.
static double effort_for(const Explorer *explorer) {
  double operations = 0;
  for (uint32_t i = 0; i < explorer->vm->code_count; i++) operations += explorer->operations[i];
  if (operations < TINY_OPERATIONS * 4) return operations < TINY_OPERATIONS ? 4 : 2;
  return 1 / exp2(fmax(0, ceil(EFFORT_DECLINE * log2(operations / FULL_EFFORT_OPERATIONS))));
}

static void find_pinned_functions(Explorer *explorer) {
  const Program *program = explorer->vm->program;
  const Facts *facts = explorer->vm->heap.facts;
  explorer->is_pinned = ARENA_ARRAY(&explorer->arena, bool, explorer->vm->code_count);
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
  Vm *vm = explorer->vm;
  uint64_t end = vm->ticks + MOST_LONG_TICKS;
  share_budgets(explorer);
  explorer->runs_long = true;
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t id = 0, count = explorer->entries.count; id < count; id++) {
      Entry entry = explorer->entries.items[id];
      if (!entry.was_cut || (entry.pinned_share > 0) != (pass == 0)) continue;
      Cutoff before = vm->cutoff;
      if (vm->ticks < end) run_episode(explorer, id, entry.cut_seed);
      if (vm->ticks >= end && !vm->cutoff.limit) vm->cutoff = (Cutoff){"steps of all episodes", NOWHERE};
      if (pass > 0) vm->cutoff = before;
    }
  }
}

void schedule_rounds(Explorer *explorer) {
  const Vm *vm = explorer->vm;
  explorer->last_reacher = ARENA_ARRAY(&explorer->arena, uint32_t, vm->code_count);
  explorer->operations = ARENA_ARRAY(&explorer->arena, uint32_t, vm->code_count);
  for (uint32_t i = 0; i < vm->code_count; i++) {
    if (vm->codes[i].module->unit->is_reported) explorer->operations[i] = operations_in(vm->codes[i].ir);
  }
  find_pinned_functions(explorer);
  explorer->effort = effort_for(explorer);
  explorer->startup_histories = explorer->vm->heap.facts->steps.count;
  while (explorer->round < ROUNDS) {
    learn(explorer);
    explorer->round++;
    for (uint32_t id = 0, count = explorer->entries.count; id < count; id++) {
      if (must_end(explorer)) return;
      if (explorer->entries.items[id].is_active) run_entry(explorer, id);
    }
  }
  if (program_is_thorough(vm->program)) finish_loops(explorer);
}
