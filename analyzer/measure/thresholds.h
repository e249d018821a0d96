// The guesses and limits behind a measurement.
#pragma once

// How likely one execution of an access is to call a builtin, by the state of its cache, beside a megamorphic
// one. Optimised code inlines the others, unless it cannot.
static const double DICTIONARY_ODDS = 0.3, POLYMORPHIC_ODDS = 0.01, MONOMORPHIC_ODDS = 0.0002;
// The same for the builtins that look in an access's own cache, which a megamorphic one mostly passes by.
static const double CACHED_MEGAMORPHIC_ODDS = 0.3, CACHED_POLYMORPHIC_ODDS = 0.1,
                    CACHED_MONOMORPHIC_ODDS = 0.003;
// A call `f.call(a, b)` may be one of `hasOwnProperty` under another name.
static const double UNNAMED_CALL_ODDS = 0.01;
// No access that hits its cache takes this many seconds, even if the counted run did far less work.
static const double LONGEST_CACHED_ACCESS = 5e-6;
// C++ counts as an expense if this much of its time was called for by slow operations.
static const double NATIVE_MAJORITY = 0.5;
// The part of a polymorphic access's own time that its extra checks take; see "Costs" in docs/v8-model.md.
static const double CHECKS_PART = 0.4;

enum {
  // How many bytes from its logged position an access is looked for. V8 misplaces one within its statement.
  MAX_MATCH_DISTANCE = 300,
  // How far from its position an operation is looked for, in characters.
  MAX_OPERATION_DISTANCE = 60,
  // A cache that has met this many ever newer maps is fed by code that makes maps without end.
  CHURNING_MAPS = 100,
  // A key is looked for this far after the position that V8 gives its literal, in bytes.
  MAX_LITERAL_LENGTH = 4000,
  // A larger script is not parsed for its operations.
  MAX_PARSED_SCRIPT = 16 << 20,
};

// What is kept, so that a saved run stays small.
enum { MAX_SPOTS = 500, MAX_SPOT_MAPS = 10, MAX_BUSY_FUNCTIONS = 40, MAX_MAP_HISTORY = 200 };
static const double LEAST_SPOT_SHARE = 0.0001, LEAST_FUNCTION_SHARE = 0.002;
