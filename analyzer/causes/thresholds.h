// The guesses and thresholds that decide what is blamed. Judge a change with `scripts/score`.
#pragma once

// Evidence: how often something was seen, as a multiple of what is enough to expect it in a real run.

static const double ENOUGH_EVIDENCE = 1;
// Enough executions during initialisation: V8 keeps no feedback for about this many calls.
static const double ENOUGH_STARTUP_HITS = 8;
// Enough credible episodes. Half of those that reached the access will do, down to the fewest, or else an
// access that is seldom reached could never have enough.
static const double ENOUGH_EPISODES = 5, FEWEST_EPISODES = 2;
// Maps that were never seen in one episode may belong to different programs, so they need far more.
static const double ENOUGH_EPISODES_APART = 40;
// An access with too little evidence still orders causes, but must not outweigh one with enough.
static const double WEAK_EVIDENCE_DIVISOR = 10;
// A family's access either has enough evidence or not. This stands for not.
static const double WEAK_FAMILY_EVIDENCE = 0.5;
// Evidence is strong if the episodes forced next to nothing, which is this mean credibility, and the maps met
// in this share of the episodes that reach the access.
static const float STRONG_MEAN_CREDIBILITY = 0.85F, STRONG_MEETING_SHARE = 0.15F;
// If the program itself brought less than this share of a sighting's objects, it is the client's guess.
static const double MIN_OWN_SHARE = 0.1;

// Confidence. The weights are log-odds, rounded from a fit to the corpus; docs/accuracy.md has how often each
// band holds.

static const double SPLIT_ODDS = -1.6, FAMILY_ODDS = 0.9;
static const double WEAK_FAMILY_ODDS = -1;       // Added for a family with too little evidence.
static const double UNSTABLE_ODDS_WEIGHT = 0.45; // Times the log-odds that the named accesses are unstable.
static const double LOG_EVIDENCE_WEIGHT = 0.5;   // Times the logarithm of the best evidence at a hot one.
static const double LOG_EPISODES_WEIGHT = 0.25;  // The same, for the episodes that took the blamed step.
static const double EVIDENCE_FLOOR = 0.1;        // Keeps that logarithm finite.
// Caps, so that no one clue settles the matter.
static const double MAX_PROBABILITY = 0.95, MAX_STARTUP_HITS = 100;
// From this on, a cause is trusted by itself: it ranks before costlier ones with less.
static const double MIN_CONFIDENCE = 0.6;

// Kinds of object.

enum {
  MIN_TABLE_KEYS = 3, // A record may get a computed key or two; an object with this many may be a table.
  MIN_VARIANTS = 5,   // Tags, and functions that build them: enough to make an access megamorphic by design.
  // Variants have this many times more keys in all than any one has; optional fields do not.
  VARIANT_KEY_RATIO = 2,
  MIN_SUBTYPE_KEYS = 3,   // Written after a spread.
  GENERIC_COPY_KINDS = 3, // Code that copies to this many kinds only follows its input,
  GENERIC_COPY_KEYS = 24, // and so does code that adds this many keys.
  // An episode can end inside a constructor, so this share may lack a field that all get.
  UNFINISHED_ONE_IN = 5,
  // Nearer counts go by position, so that a finding does not move with small changes in them.
  CLEAR_MAJORITY = 2,
  CLEAR_GUESSED_MAJORITY = 8,
};
// A store that finds this share of its objects complete adds its field late.
static const double MIN_LATE_SHARE = 0.05;
// A field with a smaller share of numbers holds anything by design.
static const double NUMERIC_FIELD_SHARE = 0.8;
// With this share of doubles, a field or an array holds doubles: sums of fractions are whole now and then.
static const double DOUBLE_SHARE = 0.25;

// Which two maps at an access to compare: the likest, since their difference has the fewest causes.

enum {
  LIKE_SAME_KEYS_AND_LINEAGE = 100,
  LIKE_SAME_KEYS = 90,
  LIKE_SAME_LINEAGE = 80, // Less one for each key that differs.
  LIKE_DICTIONARY = 1,
  // Above any likeness, so two maps with enough evidence never join through one without.
  EVIDENCE_BONUS = 1000,
  // From made-up calls, a map that is earlier in the source goes first unless it is this many times rarer.
  CLEARLY_RARER = 4,
};

// Families.

// An access that shares this fraction of its kinds with a family joins it, since each sees only some members.
enum { FAMILY_OVERLAP_ONE_IN = 3 };
// An access with this probability of being slow is named before hotter ones that have less.
static const double PROBABLE_FAMILY_ACCESS = 0.65;
// From this probability of being megamorphic, it counts for a family of many even if it saw few of them.
static const double POSSIBLY_MEGAMORPHIC = 0.4;
// A function that reads a family's fields again and again is a cause of its own from this share of the time.
static const double COSTLY_SHARE_OF_REREADS = 0.004;
// The read of a field that the members share shows the cure better than a call or a test does.
static const double FIELD_PREFERENCE = 4;
// A read is a better place to start a cure than a store, so only this share of a store's heat counts.
static const double FAMILY_STORE_SHARE = 0.5;

// Ranking and merging.

// Of the best of a finding's places. One with less is listed, but the finding does not stand at it.
static const double MIN_LEADING_SHARE = 0.1;
// An improbable cause with less of the worst one's cost is too faint for every sample to show it.
static const double FAINT_SHARE = 0.02;
// A family's finding stands at an access with this share of the episodes of the one that has most.
static const double MIN_LEADING_BREADTH = 0.5;
// One that sees only one map too many counts for less than that, since it may well see none too many.
static const double BARELY_MANY_STANDING = 0.45;
// A merged cause with less confidence is not listed: it would name properties that no real object gets.
static const double MIN_LISTED_CONFIDENCE = 0.45;
enum {
  MAX_NAMED_ACCESSES = 8,  // A reader looks at no more.
  ORDER_DEFERS_WITHIN = 2, // A wrong order defers to an optional field unless it costs this many times more.
};

// Limits on the work, which tables and generated code would make quadratic.

enum {
  MAX_SITE_MAPS = 64,          // Compared at one access.
  MAX_CAUSE_KEYS = 64,         // Kept for one cause.
  MAX_BLAMED_KEYS = 12,        // For one pair of histories.
  MAX_COMPARED_ACCESSES = 512, // Of one store, to see whether its objects are alike.
  MAX_COMPARED_KEYS = 64,      // Of one kind, for the same.
  MAX_DESCENDANTS = 256,       // Looked at for one step.
  MAX_TAG_DEPTH = 32,          // Steps searched for a tag.
};
