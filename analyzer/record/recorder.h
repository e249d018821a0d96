// Writes what the interpreter sees into the facts. It knows nothing of values or of the IR.
#pragma once
#include "facts/facts.h"

typedef struct Recorder Recorder;

// Where execution stands. The interpreter keeps one up to date, and the recorder reads it.
typedef struct {
  uint32_t instruction; // Numbered across the program; NONE outside the source.
  uint32_t step_flags;  // Added to each step.
  bool repeated;        // Under a loop, a recursion, an iteration callback or a handler.
} Cursor;

typedef struct {
  Place place;
  uint32_t function;
  uint32_t flags; // Those of a step that depend on the code alone.
} Location;

// Looks up an instruction. This is slow, so it is asked only when something is seen for the first time.
typedef Location Locate(const void *context, uint32_t instruction);

// It lives in `arena`, and `cursor` must last as long.
Recorder *recorder_new(Arena *arena, Facts *facts, const Cursor *cursor);
// Call once the facts list the program's sites.
void record_program(Recorder *recorder, Locate *locate, const void *context);
// Those of a site so far, valid until the next access. Site.sightings is filled only at the end.
Sightings record_sightings(const Recorder *recorder, uint32_t site);
// Completes its facts; or, if it only adds up logs, a copy of them.
void record_finish(const Recorder *recorder, Facts *facts);

// Where sightings come from. They are start-up's until the first episode begins.

// Says that the file is a test, an example or a part of one, so that the shapes that it makes are set apart.
void record_test_file(Recorder *recorder, uint32_t file);
// A trial counts as start-up does, but is remembered as the source. It is the last of Facts.trials, of which
// there may be MAX_CLIENT_TRIALS.
void record_begin_trial(Recorder *recorder, Trial trial);
// Whether a limit was hit.
bool record_end_trial(Recorder *recorder);
bool record_is_in_trial(const Recorder *recorder);

typedef struct {
  bool is_rerun;       // A module's body runs again, so maps count only where they meet each other.
  bool new_sites_only; // The sites that start-up reached are left alone.
} EpisodeKind;

// The credibility from which a path counts in Tally.credible.
#define CREDIBLE 0.45F

void record_begin_episode(Recorder *recorder, EpisodeKind kind);
// The facts are up to date only after this. Gives the functions that were entered, valid until the next
// begins.
IdVec record_end_episode(Recorder *recorder);
void record_credibility(Recorder *recorder, float credibility);
// A README's examples run with start-up, but the values that they leave undeclared are guessed.
void record_examples(Recorder *recorder, bool are_running);
// A count that grows with each new step and sighting, which tells a loop that it is getting somewhere.
const uint64_t *record_discoveries(const Recorder *recorder);
// Whether start-up or this many episodes have run the site.
bool record_site_is_covered(const Recorder *recorder, uint32_t site, uint32_t episodes);

// Histories.

// The step after `parent` (NONE for a creation) at the running instruction, counted once more.
uint32_t record_step(Recorder *recorder, uint32_t parent, StepKind kind, uint32_t flags, MapId map,
                     uint32_t key);
void record_step_flags(Recorder *recorder, uint32_t step, uint32_t flags);
// What a step stored: HELD_ bits, and for a string its id in the keys, else NONE.
void record_stored(Recorder *recorder, uint32_t step, uint32_t held, uint32_t constant);
// Names the root of `map`, and of the maps that follow from it.
void record_root_name(Recorder *recorder, MapId map, const char *name);
// Gives its index in Facts.roots. It works out `replacement`.
uint32_t record_root(Recorder *recorder, Root root);
// NONE if `map` is not that of one of them.
uint32_t record_root_of(const Recorder *recorder, MapId map);
void record_step_root(Recorder *recorder, uint32_t step, uint32_t root);

// The step that a store took last time, which spares an episode the search of the transition tree.
typedef struct {
  uint64_t identity; // Of the store and the step before it; the caller's own hash.
  uint32_t step;
  bool is_steady; // It has given this step twice running.
  uint8_t representation;
} StepMemo;

// The memo for what follows `step`, valid until another is asked for. It has `identity` if that is
// remembered.
StepMemo *record_find_memo(Recorder *recorder, uint32_t step, uint64_t identity);
// Counts a known step once more, and gives its map.
MapId record_repeat(Recorder *recorder, uint32_t step);

// Accesses.

// Each is counted in the Sighting field of the same name.
enum {
  ACCESS_SUPPLIED = 1 << 0,
  ACCESS_DOUBTFUL = 1 << 1,
  ACCESS_ABSENT = 1 << 2,
  ACCESS_SMI = 1 << 3,
  ACCESS_DOUBLE = 1 << 4,
  ACCESS_NULLISH = 1 << 5,
  ACCESS_GUESSED = 1 << 6,
  ACCESS_AMBIENT = 1 << 7, // On the global object or the environment.
};

// `step` is the last of the receiver's history, or NONE for an unknown receiver.
void record_access(Recorder *recorder, uint32_t site, uint32_t step, uint32_t marks);
// The receiver of such an access was a string with this one of V8's maps for them.
void record_string_map(Recorder *recorder, uint32_t site, uint32_t map);

// Other events.

void record_call(Recorder *recorder, uint32_t function);
void record_field_event(Recorder *recorder, FieldEvent event);
void record_prototype_event(Recorder *recorder, uint32_t key, uint32_t site, bool is_replacement);
// `step` is the last of the object's history, or NONE for any object.
void record_reliance(Recorder *recorder, uint32_t step, uint32_t key, RelianceKind kind);
// `from` and `to` are the last steps of the two objects. True if it is the first such copy.
bool record_copy(Recorder *recorder, uint32_t from, uint32_t to);
void record_passage(Recorder *recorder, uint32_t step, uint32_t site, uint32_t instruction);
// `name` must be a constant.
void record_limit(Recorder *recorder, const char *name);
