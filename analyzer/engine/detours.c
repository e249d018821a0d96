// Plain runs come first, under several settings of the environment. Detours then take the ways that none of
// them took. A plain run can break a pin; a detour, which may be impossible, only leaves it undecided.
#include "engine/detours.h"

#include "clients/explore.h"

enum {
  // Each setting of the environment is on in at least three eighths of the mixed runs.
  VARIATIONS = 16,
  // A slow program gets only this many, once they have taken the ticks below.
  LEAST_VARIATIONS = 4,
  MOST_TICKS_OF_VARIATIONS = 40000000,

  TICKS_OF_DETOURS = 20000000,
  TICKS_TO_START_RUN = 20000,
  LEAST_DETOURS = 8,
  MOST_DETOURS = 256,
  CHEAP_CLIENT_TICKS = 500000, // Such a client joins every detour, though it has not reached the pin.
};

// Forks to turn together, on a path that `context` leads to.
typedef struct {
  IdVec context, turned;
  uint32_t variation;
} Batch;

typedef struct {
  Arena *arena;
  const Run *run;
  Program program;
  Pins *pins;
  Forks forks;
  bool has_client;
  Vec(Batch) queue;
  uint32_t detours_left;
} Detours;

static PinnedRun run_plainly(Detours *detours, bool has_client) {
  PinnedRun result = explore_pinned(&detours->program, has_client);
  for (uint32_t i = 0; i < detours->pins->count; i++) {
    pin_observe(detours->arena, &detours->pins->items[i], result.facts, &detours->forks,
                detours->program.variation != 0);
  }
  detours->forks.is_open |= result.met_unknowns || result.facts->episodes > 0;
  facts_free(result.facts);
  return result;
}

static bool is_explored(const Pins *pins) {
  for (uint32_t i = 0; i < pins->count; i++)
    if (pins->items[i].is_explored) return true;
  return false;
}

static bool any_stands(const Detours *detours) {
  for (uint32_t i = 0; i < detours->pins->count; i++)
    if (pin_stands(&detours->pins->items[i])) return !run_is_cancelled(detours->run);
  return false;
}

static Cutoff run_variations(Detours *detours, PinnedRun first) {
  Program *program = &detours->program;
  Cutoff cutoff = first.cutoff;
  uint32_t variations = first.met_unknowns ? VARIATIONS : EVERY_SETTING;
  for (uint64_t ticks = 0;
       program->variation < variations && !cutoff.limit && !run_is_cancelled(detours->run);) {
    if (program->variation >= LEAST_VARIATIONS && ticks > MOST_TICKS_OF_VARIATIONS) break;
    program->variation++;
    PinnedRun next = run_plainly(detours, program->variation == EVERY_SETTING && is_explored(detours->pins));
    if (next.met_unknowns) variations = VARIATIONS;
    ticks += next.ticks;
    cutoff = next.cutoff;
  }
  return cutoff;
}

static bool has_untaken_way(const Forks *forks, const Fork *fork) {
  if (!fork->is_users) return false;
  if (fork->kind == FORK_THROW || fork->kind == FORK_LOOP) return true;
  return fork->outcomes[false] != fork->outcomes[true] && fork->varies &&
         (forks->is_open || fork->kind == FORK_SETTING);
}

static IdVec slice(IdVec ids, uint32_t start, uint32_t end) {
  return (IdVec){ids.items + start, end - start, end - start};
}

// Queues the forks from index `first` on, in at most about `most` batches.
static void queue_forks(Detours *detours, uint32_t first, IdVec context, uint32_t most) {
  const Forks *forks = &detours->forks;
  IdVec by_variation[VARIATIONS + 1] = {0};
  uint32_t count = 0;
  for (uint32_t id = first; id < forks->all.count; id++) {
    const Fork *fork = &forks->all.items[id];
    if (!fork->most_visits || !has_untaken_way(forks, fork)) continue;
    vec_push(detours->arena, &by_variation[fork->variation], id);
    count++;
  }
  uint32_t size = (count + most - 1) / most;
  for (uint32_t variation = 0; variation <= VARIATIONS; variation++) {
    IdVec ids = by_variation[variation];
    for (uint32_t at = 0; at < ids.count; at += size) {
      IdVec turned = slice(ids, at, at + size < ids.count ? at + size : ids.count);
      vec_push(detours->arena, &detours->queue, (Batch){context, turned, variation});
    }
  }
}

static Facts *run_detour(Detours *detours, IdVec chosen, bool has_client) {
  Forks *forks = &detours->forks;
  for (uint32_t i = 0; i < forks->all.count; i++) forks->all.items[i].is_chosen = false;
  for (uint32_t i = 0; i < chosen.count; i++) forks->all.items[chosen.items[i]].is_chosen = true;
  forks->detour++;
  return explore_pinned(&detours->program, has_client).facts;
}

static bool affects_pins(const Detours *detours, const Facts *facts) {
  for (uint32_t i = 0; i < detours->pins->count; i++) {
    const Pin *pin = &detours->pins->items[i];
    if (pin_stands(pin) && pin_is_affected(pin, facts)) return true;
  }
  return false;
}

static void blame(Detours *detours, const Facts *facts, uint32_t fork) {
  for (uint32_t i = 0; i < detours->pins->count; i++) {
    Pin *pin = &detours->pins->items[i];
    if (pin_stands(pin)) pin_observe_detour(pin, facts, &detours->forks.all.items[fork]);
  }
}

// A batch that affects a pin is halved, until one fork is left to blame.
static void try_batch(Detours *detours, Batch batch) {
  IdVec chosen = {0}, missed = {0}, turned = batch.turned;
  for (uint32_t i = 0; i < batch.context.count; i++)
    vec_push(detours->arena, &chosen, batch.context.items[i]);
  for (uint32_t i = 0; i < turned.count; i++) vec_push(detours->arena, &chosen, turned.items[i]);
  uint32_t known = detours->forks.all.count;
  detours->program.variation = batch.variation;
  detours->detours_left -= detours->detours_left > 0;
  Facts *facts = run_detour(detours, chosen, detours->has_client);
  bool affects = affects_pins(detours, facts);
  if (affects && turned.count == 1) blame(detours, facts, turned.items[0]);
  facts_free(facts);
  if (!any_stands(detours)) return;

  // One turn may have led the run past another.
  for (uint32_t i = 0; i < turned.count; i++)
    if (!detours->forks.all.items[turned.items[i]].turns) vec_push(detours->arena, &missed, turned.items[i]);
  if (!affects && missed.count && missed.count < turned.count)
    vec_push(detours->arena, &detours->queue, (Batch){batch.context, missed, batch.variation});
  queue_forks(detours, known, chosen, 1 + detours->detours_left / (detours->queue.count + 1));

  uint32_t half = affects ? turned.count / 2 : 0;
  if (half) try_batch(detours, (Batch){batch.context, slice(turned, 0, half), batch.variation});
  if (half && any_stands(detours))
    try_batch(detours, (Batch){batch.context, slice(turned, half, turned.count), batch.variation});
}

static void note_untried(Detours *detours, const Batch *batch) {
  for (uint32_t i = 0; i < batch->turned.count; i++) {
    Place place = detours->forks.all.items[batch->turned.items[i]].place;
    for (Pin *pin = detours->pins->items; pin < detours->pins->items + detours->pins->count; pin++)
      if (pin->comment.file == place.file && !pin->untried.span.end) pin->untried = place;
  }
}

static void try_startup(Detours *detours, uint64_t ticks) {
  uint64_t affordable = TICKS_OF_DETOURS / (ticks + TICKS_TO_START_RUN);
  detours->detours_left = affordable < LEAST_DETOURS  ? LEAST_DETOURS
                          : affordable > MOST_DETOURS ? MOST_DETOURS
                                                      : (uint32_t)affordable;
  // The rest is kept for the forks that lie behind these.
  queue_forks(detours, 0, (IdVec){0}, detours->detours_left / 3);
  uint32_t first_batches = detours->queue.count;
  for (uint32_t i = 0; i < detours->queue.count && any_stands(detours); i++) {
    if (i < first_batches || detours->detours_left) {
      try_batch(detours, detours->queue.items[i]);
    } else {
      note_untried(detours, &detours->queue.items[i]);
    }
  }
}

// Episodes are undone, so one run serves all their forks, unless it affects a pin.
static void try_episodes(Detours *detours, IdVec chosen) {
  Facts *facts = run_detour(detours, chosen, true);
  bool affects = affects_pins(detours, facts);
  uint32_t half = chosen.count / 2;
  if (affects && half) try_episodes(detours, slice(chosen, 0, half));
  if (affects && half && affects_pins(detours, facts))
    try_episodes(detours, slice(chosen, half, chosen.count));
  if (affects && !half) blame(detours, facts, chosen.items[0]);
  facts_free(facts);
}

static IdVec forks_of_episodes(const Detours *detours) {
  IdVec ids = {0};
  for (uint32_t id = 0; id < detours->forks.all.count; id++) {
    const Fork *fork = &detours->forks.all.items[id];
    if (fork->in_episodes && !fork->detour && fork->kind != FORK_LOOP &&
        has_untaken_way(&detours->forks, fork))
      vec_push(detours->arena, &ids, id);
  }
  return ids;
}

Unseen try_pins(Arena *scratch, const Run *run, const Program *program, Pins *pins) {
  Detours detours = {.arena = scratch, .run = run, .program = *program, .pins = pins};
  detours.forks = (Forks){.arena = scratch, .eval = NOWHERE};
  Place *scopes = ARENA_ARRAY(scratch, Place, pins->count);
  for (uint32_t i = 0; i < pins->count; i++) scopes[i] = pins->items[i].scope;
  detours.program.pinned = scopes;
  detours.program.pinned_count = pins->count;
  detours.program.forks = &detours.forks;

  PinnedRun first = run_plainly(&detours, true);
  uint64_t client_ticks = first.ticks - detours.forks.startup_ticks;
  Cutoff cutoff = run_variations(&detours, first);
  if (!cutoff.limit) {
    detours.has_client = is_explored(pins) || client_ticks < CHEAP_CLIENT_TICKS;
    try_startup(&detours, detours.forks.startup_ticks + (detours.has_client ? client_ticks : 0));
    detours.program.variation = 0;
    detours.forks.turns_episodes = true;
    IdVec chosen = forks_of_episodes(&detours);
    if (chosen.count && any_stands(&detours)) try_episodes(&detours, chosen);
  }
  return (Unseen){.limit = cutoff.limit, .cut = cutoff.place, .eval = detours.forks.eval};
}
