// An *episode* is a few calls that a client makes into the heap that start-up left, after which all that they
// changed is undone.
#pragma once
#include "run/episode/run.h"

typedef struct {
  uint64_t seed;
  EpisodeKind kind;
  bool forces_arms; // It may enter arms that no path has taken.
  bool runs_long;   // Loops with known bounds run to their end.
} EpisodeOptions;

typedef struct {
  IdVec entered;         // The functions that it called; valid until the next episode.
  bool cut_bounded_loop; // It would see more if it ran long.
} EpisodeResult;

void episode_begin(Vm *vm, EpisodeOptions options);
EpisodeResult episode_end(Vm *vm);
// Replaces the memory in which episodes make objects. Those of an episode whose memory is taken just before
// its end stay, as start-up's do, until the caller frees it.
Arena episode_exchange_memory(Vm *vm, Arena arena);
// Lets later episodes use what earlier ones showed of the code. Call it between rounds only, so that no
// episode depends on its neighbours.
void episode_learn(Vm *vm);

typedef struct {
  uint64_t seed;    // The call falls the same way wherever it is made.
  uint64_t ticks;   // Its budget.
  bool is_lenient;  // Errors are passed over rather than thrown.
  bool is_repeated; // Real callers make it often.
} CallOptions;

// Runs `call`, which may be in the middle of another call of the client's, and then the event loop if it is
// not.
void episode_call_scope(Vm *vm, CallOptions options, void (*call)(void *context), void *context);
// Runs a module's body again, for the sake of other branches. The episode must be a rerun.
void episode_rerun(Vm *vm, const Code *body, uint64_t ticks, bool varies_environment);

// A seed that is the same throughout the innermost call, and another in any other.
uint64_t episode_salted(Vm *vm, uint64_t seed);
// Whether the innermost call has passed over an error.
bool episode_passed_error(Vm *vm);
float episode_credibility(Vm *vm);
void episode_scale_credibility(Vm *vm, float factor);
void episode_cap_credibility(Vm *vm, float most);

// Whether objects that existed before are changed, from here on.
typedef struct {
  uint32_t call, changes;
} Watch;

Watch episode_watch(Vm *vm);
bool episode_end_watch(Vm *vm, Watch outer);
