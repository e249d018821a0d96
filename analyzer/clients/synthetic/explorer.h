// The synthetic client. It calls into the heap that start-up left, one *episode* at a time: a short
// chain of calls, after which everything is undone. Episodes run in rounds, and know only what earlier rounds
// learned, so none depends on its neighbours, but for the stock, and an edit moves only the episodes that run
// it.
#pragma once
#include "base/hash.h"
#include "clients/crew.h"
#include "clients/startup.h"
#include "clients/synthetic/guesses.h"
#include "clients/synthetic/limits.h"
#include "run/episode/episode.h"
#include "run/interp/limits.h"

typedef enum {
  ENTRY_CALL,      // `self.callee(...)`, both from start-up.
  ENTRY_CONSTRUCT, // `new callee(...)`
  ENTRY_METHOD,    // A method, or an accessor, of an object that must be made first.
  ENTRY_RERUN,     // A module's body, again.
} EntryKind;

typedef struct {
  Object *object;
  uint32_t kind;
  uint32_t distance; // Links from a result or a callback's argument.
} Pooled;

// What one call gave the client, kept beyond its episode.
typedef struct {
  Arena arena;
  const Pooled *objects;
  uint32_t count;
  float credibility;
} Batch;

// An entry as a producer, in one round.
typedef struct {
  uint32_t calls;
  uint64_t ticks;
  bool is_dear; // In this round or, without shards, an earlier one.
  bool is_ordered;
  Vec(Batch) batches;
} Stock;

// Something that the client can call.
typedef struct {
  EntryKind kind;
  const Code *code; // NULL for a builtin that wraps source code, such as a bound function.
  Value callee, self;
  uint32_t function; // That of `code`, for an entry that is found after start-up.
  uint32_t key;      // Of a method.
  IdVec receivers;   // The kinds that have the method.
  uint64_t seed;
  bool is_handler;  // Code that the analysis cannot see calls it, presumably often.
  bool is_internal; // No client would call it. It is tried only while nothing else reaches it.
  bool is_foreign;  // In a dependency: called only to get an object ready.
  bool changes_objects,
      was_seen_changing; // Other than those that it makes; as of earlier rounds, and as of now.
  bool is_active;
  uint32_t settled_receivers; // How many of them are from earlier rounds.
  uint32_t calls, episodes;
  uint32_t reach;      // Operations in the functions that it has reached.
  uint32_t histories;  // That its episodes were the first to see.
  int64_t credit;      // In ticks.
  double call_weight;  // How likely a client is to call it, from 0 to 1.
  double budget_share; // Its part of the code that it reaches; see schedule.c.
  double pinned_share; // The same for the pinned code, from 0 to 1.
  IdVec reached;       // Functions.
  bool was_cut;        // An episode left a loop with known bounds unfinished,
  uint64_t cut_seed;   // and this was the first.
  Stock stock;
} Entry;

typedef struct {
  uint32_t entry;
  uint32_t successes;
  uint32_t distance; // From the result of the call, at the least.
  uint64_t last_seed;
  float reliability;              // The share of the entry's calls that were clean successes.
  uint32_t clean_successes;       // Those that passed over no error.
  uint64_t recipes[MOST_RECIPES]; // The seeds of some of these, to be played again.
} Producer;

// Objects that are interchangeable as arguments: those of one prototype, or plain ones of one map.
typedef struct {
  uint64_t seed;
  bool is_plain;
  uint32_t id;         // Of the map if it is plain, else of the prototype.
  IdVec keys;          // Own and inherited, of the first one seen.
  uint32_t step;       // That one's history.
  uint32_t times_held; // How often the client came to hold one.
  IdVec users;         // Entries: its public methods, and the functions that take it first.
  uint32_t settled_users;
  IdVec prototypes;        // Ids, nearest first.
  Vec(Producer) producers; // Those of earlier rounds.
  Vec(Producer) candidate_producers;
  bool is_namespace; // It only groups functions, and is no argument.
  Value sample;      // One that start-up made, or undefined.
} Kind;

// Where an input comes in: a parameter of an entry, or a path of properties below one.
typedef struct {
  uint64_t seed;
  uint32_t depth;
  IdVec keys;  // Every name that has been used on it.
  IdVec sites; // The first few at which that happened.
  bool is_indexed;
  bool is_changed;              // By the running shard.
  uint32_t last_key, last_part; // One more than the name of the part that was asked for last, and its origin.

  // As of earlier rounds.
  Types builtin; // The builtin types that have every name which it needs.
  IdVec kinds;   // Else the best matches.
} Origin;

// A kind that has some key.
typedef struct {
  uint32_t kind;
  bool is_tag; // Every object of the kind has the same string there.
} Owner;

typedef Vec(Owner) Owners;

struct Explorer {
  Vm *vm;
  Heap *heap;
  const Facts *facts;
  const Program *program;
  Arena arena;
  uint32_t round;                     // From 1; 0 during start-up.
  uint64_t last_tick, most_histories; // Beyond these, exploration ends.
  uint32_t sample;                    // 0 for the first, which the further ones are held against.
  uint32_t shard, shard_count;        // Of a round that is split; else both are 0.
  bool is_library;                    // Something is exported for others to call.

  Vec(Entry) entries;
  Table entry_ids, user_ids;
  Vec(Kind) kinds;
  Table kind_ids;
  Vec(Owners) owners; // By key.
  uint32_t settled_kinds;
  Vec(Origin) origins;
  Table origin_ids;
  Vec(Value) escaped;   // During start-up.
  Vec(Producer) orders; // To be stocked when the running episode has ended.
  size_t stock_bytes;

  // Which entries reach which functions.
  uint32_t function_count;
  uint32_t *last_entry; // By function: one more than an entry that is known to reach it.
  uint32_t *operations; // By function, for those that are reported: its size.
  uint64_t all_operations;
  bool *is_pinned; // By function: it holds pinned code.
  uint32_t pinned_functions;

  // The running episode.
  uint32_t calling; // The entry whose call is innermost.
  uint32_t nesting; // Calls made to produce an argument for another.

  uint64_t call_seed, call_ticks; // Of the innermost call.
  bool runs_long;                 // It has the budget to finish its loops.
  Vec(Pooled) pool;
  Table pooled;
};

// start.c: opens a realm, runs its start-up and finds the first entries. `explorer` must not move afterwards.
void explorer_start(Explorer *explorer, const Program *program);

// entries.c
// Adds what start-up has exported, or handed to unseen code.
void entries_add_first(Explorer *explorer, const ModuleRole *roles);
void entries_add_methods(Explorer *explorer, uint32_t kind, const Object *object);
// The entry for this method, which is added if it is new.
uint32_t entries_method(Explorer *explorer, const Code *code, uint32_t key);
// Adds the functions that nothing has reached.
void entries_add_unreached(Explorer *explorer);
bool is_public_key(const Explorer *explorer, uint32_t key);

// pool.c: the objects that the client holds, and their kinds.
static inline uint64_t kind_identity(bool is_plain, uint32_t id) { return table_pair(!is_plain, id); }
// The kind that objects with this map have been found to be, or NONE.
uint32_t kind_of_map(const Explorer *explorer, MapId map);
// NONE for an object that is of no use as an argument or a receiver.
uint32_t kind_of(Explorer *explorer, Object *object);
void pool_add(Explorer *explorer, Value value);
void pool_hold(Explorer *explorer, Pooled pooled);
// The seed for a call of the producer: `seed`, or one that has worked.
uint64_t pool_choose_seed(const Producer *producer, uint64_t seed);
// An object of this kind: one that the client holds, or a new one. NULL if none can be had.
Object *pool_obtain(Explorer *explorer, uint32_t kind, uint64_t seed);
void pool_note_user(Explorer *explorer, uint32_t kind, uint32_t entry);
// Adds what a shard has seen of a producer.
void pool_merge_producer(Explorer *explorer, uint32_t kind, const Producer *found);
void pool_learn(Explorer *explorer);

// stock.c
void stock_note_cost(Explorer *explorer, const Producer *producer, uint64_t ticks);
// Between episodes only, as is stock_clear.
void stock_fill(Explorer *explorer);
void stock_clear(Explorer *explorer);
// Puts in the pool a batch that holds the kind, if there is one.
void stock_take(Explorer *explorer, const Stock *stock, uint32_t kind, uint64_t seed);

// origin.c: what the code needs of each input, and which kinds have that.
uint32_t origin_with(Explorer *explorer, uint64_t seed, uint32_t depth);
// Notes that the running instruction uses `key` on an input from the origin `id`.
void origin_note_use(Explorer *explorer, uint32_t id, Key key);
void origin_add_key(Explorer *explorer, Origin *origin, uint32_t key);
void origin_add_site(Explorer *explorer, Origin *origin, uint32_t site);
void origins_learn(Explorer *explorer);

// inputs.c: inputs, and what they are taken for.
Value input_new(Explorer *explorer, uint64_t origin_seed, const IrParameter *declared, uint64_t seed);
void inputs_connect(Explorer *explorer);

// calls.c
EpisodeResult play_episode(Explorer *explorer, uint32_t id, uint64_t seed);
// An episode of one call, whose results are kept.
Batch play_production(Explorer *explorer, uint32_t id, uint64_t seed);
// Calls a few of the things that change `object`, as a client would before passing it on.
void prepare_object(Explorer *explorer, Object *object, uint64_t seed);
// May use something that the client has just been given, as a callback would.
void act_as_callback(Explorer *explorer, uint64_t seed);
// One call of the entry `id`. `receiver` may be NULL; a plain function takes it as its first argument.
Value call_entry(Explorer *explorer, uint32_t id, Object *receiver, uint64_t seed);

// effort.c: by function, a factor of its budget.
const float *efforts_of(Arena *arena, const Explorer *explorer);

// schedule.c
// Finds the sizes of the functions, which the rounds need.
void schedule_measure(Explorer *explorer);
// Without a crew, all are played in the explorer's own realm.
void schedule_rounds(Explorer *explorer, Crew *crew);
// Whether the rounds have passed the limits that end a program built to explode.
bool schedule_is_spent(const Explorer *explorer);
// Plays the active entries in the explorer's own realm. False if exploration must end.
bool schedule_play_round(Explorer *explorer);

// lessons.c
// A copy, with an arena of its own, that counts from nothing. The original must outlive the round.
Explorer lessons_copy(const Explorer *original);
// Sets a copy to work in the replica that `first` has started. It must not move afterwards.
void lessons_move(Explorer *explorer, const Explorer *first);
// Adds what `shard` has learned since it was copied from `known`. Its active entries are those that it
// played.
void lessons_merge(Explorer *explorer, const Explorer *known, const Explorer *shard,
                   const Renaming *renaming);

// shards.c
// As schedule_play_round, on the crew's replicas. A shard that passes its limits ends only itself.
void shards_play_round(Explorer *explorer, Crew *crew, uint32_t count);

// samples.c
// Whether the one that the explorer has played is within the limits for taking more.
bool samples_fit(const Explorer *explorer);
// As schedule_rounds, as many times over as Program.sampling asks. The facts get the sum. Returns the number.
uint32_t samples_play(Explorer *explorer, Crew *crew);

static inline uint64_t seed_in_sample(const Explorer *explorer, uint64_t seed) {
  return explorer->sample ? hash_mix(seed, explorer->sample) : seed;
}

// The entry's ticks for one round.
static inline double entry_allowance(const Entry *entry) {
  return entry->budget_share * TICKS_PER_OPERATION + entry->pinned_share * PINNED_TICKS;
}

// A count only to the next power of two, so that small changes elsewhere leave a ranking alone.
static inline uint32_t magnitude(uint32_t count) { return count ? 32 - (uint32_t)__builtin_clz(count) : 0; }

static inline bool happens(uint64_t seed, uint64_t purpose, double probability) {
  return hash_fraction(hash_mix(seed, purpose)) < probability;
}
