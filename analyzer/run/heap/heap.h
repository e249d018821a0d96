// The objects of one realm. What an episode changes can be undone, and what it allocates is then dropped.
#pragma once
#include "record/recorder.h"
#include "run/heap/value.h"

// A variable that closures share.
struct Cell {
  Value value;
  uint32_t epoch;
};

typedef struct {
  void *memory;
  const void *saved;
  size_t size;
} TrailEntry;

typedef struct {
  uint64_t hash;     // Of its text, for seeds.
  String *string;    // Of a name, made on first use.
  uint32_t identity; // Of a symbol that the program made; else 0.
  bool is_symbol, is_private;
  bool has_underscore; // At its start.
  bool is_invented;    // It stands for a name that the analysis cannot know, and so belongs to no map.
  bool is_guarded;     // Some object has had an accessor or a read-only property of this name.
} KeyInfo;

// The calls in progress, outermost first: enough to tell whether an object is still being built.
enum { CALL_IS_MODULE = 1 };
typedef struct {
  uint32_t *serials; // Each call has an even number of its own, plus CALL_IS_MODULE for a module's body.
  uint32_t depth;
} CallStack;

// Code that the program has built.
typedef struct {
  uint32_t first_instruction;
  uint64_t label;
} ScriptLabel;

enum { INVENTED_NAMES = 512 };

typedef struct {
  Arena lasting;  // Start-up's objects, and everything that outlives an episode.
  Arena fleeting; // The running episode's.
  Arena *arena;   // The one of the two that is in use.
  uint32_t epoch; // 0 during start-up; each episode has its own.
  Vec(TrailEntry) trail;

  Facts *facts;
  MapTable *maps;
  Recorder *recorder;
  Cursor cursor;
  CallStack calls;
  Vec(KeyInfo) keys;                 // By id in facts->keys.
  uint32_t invented[INVENTED_NAMES]; // The ids of those that key_invent has made, else 0.

  Table ordinals;                 // How many identities each maker has handed out in this epoch.
  Vec(uint64_t) labels;           // By id.
  Table identities;               // From a label to an id.
  Table root_maps;                // From a label to a root that is made only once.
  Vec(ScriptLabel) scripts;       // In the order of their instructions.
  Table symbols;                  // From an id to a key.
  uint32_t watched_call;          // Changes to objects that were made before this call are counted,
  uint32_t older_changes;         // here.
  const Object *made_up_receiver; // What the client's innermost call is made on, or NULL.
  bool has_31_bit_smis;
  bool is_storing_box;  // The number being copied comes from a field of doubles, and so is one even if whole.
  bool is_speculative;  // The path may be one that no real run takes, so it must leave no mark on the maps.
  bool repeats_startup; // The episode runs a module again, so what it makes has the identities of the first
                        // time.
} Heap;

// The shape model must know these two before they exist.
enum { OBJECT_PROTOTYPE_ID = 1, ARRAY_PROTOTYPE_ID };

// The heap must not move afterwards.
void heap_init(Heap *heap, Target target);
// Frees all but the facts.
void heap_free(Heap *heap);

// The recorder must be told too.
void heap_begin_episode(Heap *heap);
void heap_undo_episode(Heap *heap);
// Call before changing memory that is older than the episode.
void heap_save(Heap *heap, void *memory, size_t size);

// A *label* says what made an identity or a root. Ids depend on the order of events, but a label is the same
// in every heap of the program, so it must not be made from an id or an address.
enum { LABEL_LASTING = 1, LABEL_UNKNOWN, LABEL_PROTOTYPE, LABEL_PROTOTYPE_MAP };
uint32_t heap_identity_of(Heap *heap, uint64_t label);
static inline uint64_t heap_label(const Heap *heap, ObjectId id) { return heap->labels.items[id.index]; }
// The instruction's own number; or, as scripts are numbered in the order in which they are built, one that is
// made from its script's label.
uint32_t heap_instruction_label(const Heap *heap, uint32_t instruction);
// The slot, NONE at first, for the root that has this label. Valid until the next call.
uint32_t *heap_root_slot(Heap *heap, uint64_t label);

// A number for the next prototype, accessor or symbol that `maker` makes. The first one in each episode gets
// the same number, and so on, or lazy start-up would seem to make a new class in every episode.
uint32_t heap_identity(Heap *heap, uint64_t maker);

// Whether the target's V8 holds it as a Smi. Our own have 32 bits on every target.
static inline bool is_target_smi(const Heap *heap, Value value) {
  return is_smi(value) &&
         (!heap->has_31_bit_smis || (as_smi(value) >= -(1 << 30) && as_smi(value) < 1 << 30));
}

Cell *cell_new(Heap *heap, Value value);

static inline void cell_set(Heap *heap, Cell *cell, Value value) {
  if (cell->epoch != heap->epoch) heap_save(heap, cell, sizeof *cell);
  *cell = (Cell){value, heap->epoch};
}
