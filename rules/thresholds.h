// The guesses and thresholds that rules and cures share. One that a single rule uses is at the top of its
// file.
#pragma once

// Levels, for causes that only exploration shows to be hot.
enum {
  MIN_EXPLORED_ACCESSES = 3, // Hot ones. One guessed call can bring a wrong object to an access or two.
  MIN_HOT_ONE_IN = 3, // With fewer, this fraction must be hot: one loop among cold accesses is set-up code.
  // Objects are made in bulk if this fraction is made under a loop, not once for each call.
  IN_BULK_ONE_IN = 2,
};

// With less, a `delete` or an operation that only episodes show comes and goes with the client's choices.
static const double MIN_GUESSED_CONFIDENCE = 0.75;

// The share of the time that repays a cure, by its Effort: that of tests, that of the synthetic client, and
// that of the synthetic client in code that real clients leave alone, which is seldom busy in a real run.
static const double SHARE_OF_TESTS[] = {0.003, 0.01, 0.02};
static const double SHARE_OF_CALLS[] = {0.001, 0.001, 0.005};
static const double SHARE_BESIDE_CLIENTS[] = {0.01, 0.01, 0.05};
// V8 handles 2 to 4 maps well, so a split that stays at those needs more than any cure does. In between, it
// needs less the likelier its accesses are to be megamorphic.
static const double FEW_SHAPES_SHARE = 0.02, MANY_SHAPES_SHARE = 0.001;
static const double LIKELY_MEGAMORPHIC = 0.475;
// A field's first value is also repaid by this share of the calls that reach it, however few they are.
static const double FIELD_SHARE_OF_CALLS = 0.25;
// An operation is a warning with this share of all made-up calls, or else with the next two.
static const double OPERATION_SHARE = 0.02;
static const double LEAST_OPERATION_SHARE = 0.01;
static const double OPERATION_SHARE_OF_CALLS = 0.1; // Of those that reach it.
static const double PROBE_SHARE = 0.005;            // For a test of an own key, or a read on primitives.
static const double DOMINANT_SHARE_OF_CALLS = 1;    // As much again as the calls would take without it.

// The share of made-up calls that one sample gives a finding is seldom off by more than this factor.
static const double DOUBTFUL_WITHIN = 2;
// A note is dear if it repays its cure this many times.
static const double DEAR_NOTE_FACTOR = 4;

// With so many tests that show a fault, their share of time alone decides its level.
enum { DECIDING_TESTS = 16 };

// Cures.
enum {
  MAX_ADDED_TO_INSTANCE = 32, // More fields would cost each object more memory and time than one shape saves.
  MAX_ADDED_TO_LITERAL = 12,  // The same, for a literal.
  FEW_OBJECTS = 4,            // Fewer soon have all their properties, so a note about them needs no cure.
  // An episode can end before an object is finished, so this fraction may lack a field.
  INCOMPLETE_ONE_IN = 8,
  DOUBLES_ONE_IN = 8, // With fewer among its numbers, all from made-up calls, a field holds integers.
};
// If a family has a smaller share of a store's objects, a wrong guess brought it there.
static const double MIN_FAMILY_SHARE = 0.15;

// How much a finding shows, so that it can be read at a glance.
enum {
  MAX_LISTED_KEYS = 4,
  MAX_NAMED_CLASSES = 3,
  MAX_SHOWN_SHAPES = 5, // Enough to show why an access is megamorphic.
  MAX_RELATED_CREATIONS = 8,
  MAX_RELATED_CAUSES = 1024, // Far more, since a baseline can tell only the listed ones from new ones.
};

// The members of a family that the others are compared with to find its tag. The first may be one without it.
enum { MAX_TAG_ATTEMPTS = 3 };
