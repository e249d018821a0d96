// What one run over a group of files saw, as plain tables. Rules read these, and never the code or the heap.
//
// The run has three phases. *Initialisation* executes the module bodies, as Node would. *Trials* go on in the
// same way with real clients: tests, benchmarks and examples. *Exploration* then plays a client in many short
// episodes, with unknown arguments; what it sees may or may not happen in a real run.
#pragma once
#include "base/names.h"
#include "base/span.h"
#include "shapemodel/cache.h"
#include "shapemodel/map.h"

// A test, or the body of a real client's file.
typedef struct {
  Place place;
  bool is_workload; // Of a benchmark or a named client, which counts in full. Else a test or an example.
  bool is_test;     // A runner declared it as one, in whatever file.
  bool is_example;
  bool is_counted;  // Else it is a file's body that only declares tests or helpers.
  bool is_finished; // It was interpreted to its end, with no error and no budget in its way.
} Trial;

enum { MAX_CLIENT_TRIALS = UINT16_MAX, MAX_PEAK = (1 << 24) - 1, MAX_LEAST = UINT8_MAX };

// How often something happened.
typedef struct {
  // Times during initialisation and trials: the program's own count, or less where a loop was cut.
  uint32_t startup;
  uint32_t explored; // Times during episodes.
  uint32_t repeated; // Of `explored`, those under a loop, a recursion, an iteration callback or a handler.
  uint32_t episodes; // Episodes in which it happened.
  uint32_t credible; // Of `episodes`, those that had forced no branch and passed over no error until then.
  uint32_t last_episode; // Only for counting.
  uint32_t tested;       // Of `startup`, those in tests.
  uint32_t peak : 24;    // The most in any one test,
  uint32_t least : 8;    // and the fewest in any but the last, up to MAX_LEAST.
  uint32_t in_last_test; // Only for counting.
  uint16_t tests;        // Tests in which it happened.
  uint16_t last_test;    // The last of them: 1 + its index in Facts.trials.
} Tally;

// How many different uses of the code come by a place.
typedef struct {
  double episodes, tests;
} Breadth;

static inline uint64_t tally_total(const Tally *tally) { return (uint64_t)tally->startup + tally->explored; }
// Adds all but the episodes, which the two may or may not share. They are taken to share their tests.
void tally_add_runs(Tally *sum, const Tally *part);

typedef enum {
  // Creations.
  STEP_LITERAL,       // `{ ... }`; its keys follow as STEP_LITERAL_KEY.
  STEP_ARRAY,         // `[ ... ]`, with all its elements.
  STEP_CONSTRUCT,     // `new F`, at the `new`.
  STEP_OBJECT_CREATE, // `Object.create(p)`
  STEP_CLONE,         // `{ ...s }`; the keys of `s` follow as STEP_COPIED_KEY.
  STEP_REST,          // `{ a, ...rest } = s`; the same.
  STEP_PARSE,         // `JSON.parse`; keys follow as STEP_LITERAL_KEY.
  STEP_PRESIZED,      // `new Array(n)`
  STEP_BUILTIN,       // Any other result of a builtin, at its call; functions and primitives too.

  // Added properties.
  STEP_LITERAL_KEY,
  STEP_COPIED_KEY,
  STEP_SPREAD_KEY, // From a spread that is not the first entry of its literal.
  STEP_CLASS_FIELD,
  STEP_NAMED_STORE, // `o.k = v`
  STEP_KEYED_STORE, // `o[k] = v`
  STEP_ASSIGN,      // `Object.assign`
  STEP_DEFINE,      // `defineProperty`, `fromEntries`
  STEP_ACCESSOR,    // A getter or setter, in a literal or by `defineProperty`.

  // Other changes of map.
  STEP_RECONFIGURE,
  STEP_DELETE,
  STEP_SET_PROTOTYPE,
  STEP_BECOME_PROTOTYPE,
  STEP_INTEGRITY,
  STEP_ELEMENTS, // The elements kind changed, by a store, `push`, `length =`, `delete a[i]`, ...
} StepKind;

enum {
  // In the constructor, or in the call that made the object and before it was stored anywhere.
  STEP_BUILDING = 1 << 0,
  STEP_ERROR_PATH = 1 << 1,    // In a `catch`, on the way to a `throw`, or on an Error object.
  STEP_GENERATED = 1 << 2,     // In code that a compiler writes.
  STEP_IN_LITERAL = 1 << 3,    // A STEP_ACCESSOR or STEP_SET_PROTOTYPE that is part of an object literal.
  STEP_UNINITIALISED = 1 << 4, // A STEP_CLASS_FIELD with no initialiser.
  STEP_CONSTRUCTING = 1 << 7,  // STEP_BUILDING, and while its constructor runs.
  STEP_PRIMITIVE = 1 << 6,     // It stands for all strings, all numbers, and so on.
  STEP_EXPORTS = 1 << 5,    // On a function, a namespace, `module.exports` or the global object: no record.
  STEP_UNSHARED = 1 << 8,   // After STEP_BUILDING, but still before the object was stored anywhere.
  STEP_TEST_MADE = 1 << 20, // A test wrote this step, an earlier one, or the object's class.
  STEP_SHADOWS = 1 << 9,    // The new property hides an inherited one.
  STEP_UNRESOLVED =
      1 << 22,         // An import that was not found decides whether it is taken, or is the base class.
  STEP_RARE = 1 << 23, // See facts/average.h.
};

// What a new property was given.
enum {
  HELD_FUNCTION = 1 << 0,
  HELD_FOREIGN = 1 << 1, // A value from outside, which may be a function.
  HELD_DATA = 1 << 2,
  HELD_UNDEFINED = 1 << 3, // On a path that forced no branch and passed over no error.
};

// One step in the life of an object: its creation, or a change of its map. Steps form a tree, in which
// objects with the same history share a path. Two histories can end in one map; one history never ends in
// two.
typedef struct {
  uint32_t parent;   // NONE for a creation.
  uint32_t creation; // The first step of the path.
  StepKind kind;
  uint32_t flags;
  MapId map;             // Afterwards.
  ElementsKind elements; // That of `map`.
  uint32_t key;          // The property concerned, in Facts.keys; or NONE.
  // The string that every object got for it, in Facts.keys; NONE if they differed or had none.
  uint32_t constant;
  Place place;       // The innermost source code, so a builtin's step is at its call.
  uint32_t function; // The one around `place`, or NONE.
  uint32_t root;     // For STEP_CONSTRUCT and STEP_OBJECT_CREATE, in Facts.roots; else NONE.
  Tally tally;       // The objects that took it.
  uint32_t held;     // A set of HELD_ bits.
} Step;

// Two counts of a step's tally, in the mean of several samples and not rounded.
typedef struct {
  float explored, credible;
} StepMean;

// A constructor's or a prototype's own root map.
typedef struct {
  MapId map;
  const char *name;  // The class or function; "" if it has none.
  Place definition;  // The head of the class or function; for `Object.create(p)`, where `p` was made.
  Place replacement; // If the function had made objects with another `prototype`, where this one was made.
  // What `replacement` follows from: the function's label, or 0, and where its prototype was made.
  uint64_t maker;
  Place prototype;
} Root;

enum { MOST_LOGS = UINT8_MAX };

static inline uint8_t logs_added(uint8_t logs, uint8_t more) {
  return logs + more < MOST_LOGS ? (uint8_t)(logs + more) : MOST_LOGS;
}

// Objects of one history at one access.
typedef struct {
  uint32_t step;
  MapId map;
  Tally tally;
  uint32_t together; // Credible episodes in which another map had reached, or later reached, the access.
  uint32_t doubles;  // Times that the value read or stored was a double.
  uint32_t smis;     // The same for a small integer.
  float weight;      // The credibility of its episodes, summed.
  uint32_t supplied; // Times that the object was one that the synthetic client had chosen.
  bool is_doubtful;  // Some of the objects may really have another map, as when an unknown was spread into
                     // them.
  bool is_unguessed; // Some of the objects had been no argument of the client's.
  bool was_nullish;  // The value read or stored was `null` or `undefined`.
  bool is_replaced;  // An array of a wider kind took its place in the cache, and it did not come again.
  bool is_rare;      // See facts/average.h.
  uint8_t logs;      // That have been merged into it. With several samples, each is one log.
  uint16_t workload; // The first workload that brought it: 1 + its index in Facts.trials; or 0.
  uint32_t absent;   // Times that the object had no such property of its own.
} Sighting;

typedef Vec(Sighting) Sightings;

typedef enum {
  SITE_NAMED,
  SITE_QUOTED,
  SITE_KEYED,
  SITE_ITERATED // An iterable; with a key, the results of its iterator.
} SiteKind;     // Only SITE_NAMED is in `sites`.

typedef enum {
  REASON_NONE,
  REASON_NOT_REACHED,   // No path ran it.
  REASON_UNKNOWN_VALUE, // Only values from outside reached it.
} UnknownReason;

// Where the evidence for a verdict comes from, the best last.
typedef enum { RANK_SYNTHETIC, RANK_STARTUP, RANK_TESTS, RANK_WORKLOAD, RANK_MEASURED } Rank;

typedef struct {
  Place place;
  uint32_t function;
  uint32_t key;      // NONE for an iterable, or if keyed by anything but one constant.
  uint32_t variable; // Equal for accesses on one never-reassigned variable; else NONE.
  uint32_t binding;  // The same for any variable.
  SiteKind kind;
  bool is_store;
  bool is_on_this;
  bool is_called;       // What it reads is called at once.
  bool on_error_path;   // In a `catch`, or on the way to a `throw`.
  Tally tally;          // All executions.
  Tally unknown;        // Those on a value that the analysis cannot see.
  Tally unlisted;       // Those on histories that are not kept: past the last, or of no account.
  uint32_t crowded_out; // Sightings of merged logs that found no room.
  bool saw_doubtful;    // Some receiver may really have another map, as when an unknown was spread into it.
  bool overflowed;      // More histories came than are kept.
  // A set of the maps that strings had here, at start-up or in a workload. Sightings count them as one.
  uint16_t string_maps;
  Sightings sightings; // In order of first arrival.

  // The verdict.
  Rank rank; // From RANK_TESTS on, it has no sightings of the synthetic client's.
  CacheState state;
  UnknownReason unknown_reason; // Why the state is unknown.
  bool complete;
  float confidence;  // In the state, from 0 to 1.
  float unstable;    // The probability that it sees several maps,
  float megamorphic; // and that it sees more than a cache holds.
  Vec(MapId) maps;   // Those expected in a real run, the commonest first.
  double heat;       // Expected executions, for ranking; see cost/heat.h.
} Site;

typedef struct {
  const char *name; // "" if it has none.
  uint32_t parent;  // NONE for a module's body.
  Place place;
  Span head;
  bool is_constructor; // A class's, or a function that was called with `new`.
  bool is_reported;    // Else it is in a file that was only imported.
  Tally calls;
  uint64_t episode_accesses; // All that were made, by any code, in the episodes that called it.
} Function;

typedef enum { STORED_SMI, STORED_DOUBLE, STORED_UNDEFINED, STORED_NULL, STORED_OTHER } StoredValue;

// A field's representation changed. Its first value is an event too, so each change can name what it undid.
typedef struct {
  MapId owner;
  uint32_t key;
  FieldChange change;
  Representation from, to;
  StoredValue value;
  uint32_t flags; // As for a step.
  Place place;
  uint32_t function;
  bool at_startup;
  bool credible;
} FieldEvent;

// A property of a prototype was added, replaced or deleted, or its own prototype swapped, after an access had
// looked through it. Each time, V8 discards every cache that did.
typedef struct {
  uint32_t key; // NONE for a swap.
  uint32_t flags;
  Place place;
  uint32_t function;
  bool is_replacement; // A property only got another value.
  uint32_t site;       // The last access that had looked through it.
  Tally tally;
} PrototypeEvent;

// How a program depends on an object's lacking a property. A fix that adds the property must respect it.
typedef enum {
  RELIES_ON_DEFAULT = 1 << 0, // The object inherits a value or a method of that name, which a store then hid.
  RELIES_ON_UNKNOWN = 1 << 1, // It may: a prototype is unknown, or was not yet complete.
  RELIES_ON_TEST = 1 << 2,    // `in` or `hasOwn` found it missing.
  RELIES_ON_MERGE = 1 << 3,   // The object was copied over another that has it.
  RELIES_ON_KEYS = 1 << 4,    // Its keys were listed, or it went to unseen code that may list them.
  RELIES_ON_JSON = 1 << 5,    // `JSON.stringify` wrote it, which shows all but keys that hold `undefined`.
  RELIES_ON_RERUN = 1 << 6,   // A constructor function was called on it when it had properties.
  RELIES_ON_SETTING = 1 << 7, // With RELIES_ON_DEFAULT: what it inherits is no function.
  // These hold for a key, on any object.
  RELIES_ON_PROTOTYPE = 1 << 8, // A prototype's property of that name changed while it may have had heirs.
  RELIES_ON_DELETE = 1 << 9,    // It was deleted from an object that is not the program's own, or is frozen.
  RELIES_ON_SHARING = 1 << 10,  // Some prototype was given it.
  // These only qualify others.
  RELIES_ON_VALUE = 1 << 11, // A builtin read it, so no access shows what it held.
  RELIES_ON_RESULT =
      1 << 12, // The client was given it. For all objects: an entry lists any that it is given.
} RelianceKind;

typedef struct {
  uint32_t creation; // A step; NONE for all.
  uint32_t key;      // NONE for all.
  RelianceKind kind;
} Reliance;

// The properties of objects were copied to others. Both are creation steps.
typedef struct {
  uint32_t from, to;
} Copy;

typedef struct Operation Operation; // See facts/operations.h.

// Code that objects of one history went through.
typedef struct {
  uint32_t step; // NONE for values that are no objects.
  // The access that this code, or a call that it made, brought them to. PASSAGE_TO_STEP if it led to their
  // taking `step`; NONE if it only passed them on.
  uint32_t site;
  uint32_t function;
  Place place;
} Passage;

#define PASSAGE_TO_STEP (NONE - 1)

typedef struct {
  const char *name;
  uint64_t hits;
  bool was_hit_at_startup;
} LimitCount;

// A warning that one of several samples gave by itself.
typedef struct {
  Place place;
  uint32_t sample; // From 0, in no particular order.
} Vote;

typedef Vec(Vote) Votes;

typedef struct Facts {
  Arena arena;      // Owns all of it but `maps`,
  Arena site_arena; // and the table of sites.
  Target target;
  MapTable *maps;
  Names keys; // KeyId.index is an id here. A symbol reads `Symbol(description)`, a private name `#name`.
  Table file_ranks; // From Place.file to its position in the program.
  Vec(Function) functions;
  Vec(Site) sites;       // Every site of every file in the group, reached or not.
  Vec(Step) steps;       // Parents come before their children.
  StepMean *step_means;  // By step; NULL for a single sample.
  uint32_t logged_steps; // So many at the end come from the log of a real run, and were never interpreted.
  Vec(Operation) operations;
  Vec(Root) roots;
  Vec(Trial) trials;
  Vec(FieldEvent) field_events;
  Vec(PrototypeEvent) prototype_events;
  Vec(Reliance) reliances;
  Vec(Copy) copies;
  Vec(Passage) passages; // Only of a run that traces paths.
  // By MapId.index, for each map that a step has: "literal", "Array", a class's name.
  Vec(const char *) root_names;
  Vec(LimitCount) limits; // How often each budget ran out.
  uint64_t instructions;  // This and `episodes` are sums over all samples, where tallies are means.
  uint32_t episodes;
  uint32_t samples;          // Of made-up calls, if the facts are the mean of several; else 0.
  bool has_settled;          // They stopped short of the most, as the rest were unlikely to change a warning.
  bool has_room_for_samples; // Another run of the program could take several.
  double skew;               // Scales the shares of made-up calls. It is 1, but to see which are near a bar.
  Votes votes;               // Part of the verdict on a mean.
  Breadth usual_breadth;     // Part of the verdict: that of the accesses, as a mean by their heat.
} Facts;

Facts *facts_new(Target target, ObjectId object_prototype, ObjectId array_prototype);
void facts_free(Facts *facts);
// A copy that can be finished, averaged and judged apart from `facts`, which must not change while it lives.
// Neither has its sightings yet.
Facts *facts_copy(const Facts *facts);
void facts_free_copy(Facts *copy);

// The objects that took a step; and the same with one for each credible episode. These are for sums over
// steps, where the rounding of many rare ones would grow with the samples.
double facts_step_objects(const Facts *facts, uint32_t step);
double facts_step_takers(const Facts *facts, uint32_t step);
// As place_compare, but with files in the program's order, which their names do not change.
int facts_compare_places(const Facts *facts, Place left, Place right);
const char *facts_key_text(const Facts *facts, uint32_t key);
// Where a map starts, for a reader.
const char *facts_root_name(const Facts *facts, MapId map);
