// Every probability of the policy. They are estimates of how programs are used, and `scripts/score` judges a
// change.
#pragma once
#include "record/recorder.h"

// Tests of an unknown.
static const double EVEN = 0.5;
static const double HAS_TYPE = 0.4; // Tests of types come in chains, whose later arms must be reached too.
static const double EQUALS_CONSTANT = 0.3; // The same for comparisons with constants.
static const double EQUALS_OBJECT = 0.15;  // Such a test guards a special case.
static const double IS_INSTANCE = 0.3;
static const double IS_STRING =
    0.6; // `slice`, `indexOf` and their kin are called on strings more than on arrays.
static const double PASSES_TEST = 0.4;
static const double MATCHES_AGAIN = 0.97;   // Short of certain, so that a loop over all matches ends.
static const double IS_VALID_NUMBER = 0.85; // A test for NaN guards against bad input.
static const double HAS_BRAND = 0.2, HAS_RARE_BRAND = 0.1; // Most values are of no builtin class.

// That an input is there at all. Callers pass most arguments, some options, and few that are deeply nested.
static const double ARGUMENT_GIVEN = 0.7, OPTION_GIVEN = 0.35, DEEP_OPTION_GIVEN = 0.05;
// That a setting of the environment is there, in a mixed run for pins. It then has a given value half the
// time.
static const double SETTING_GIVEN = 0.75;

// Where a jump leads outweighs what it tests. Programs mostly work, and loops mostly go round again.
static const double TO_THROW = 0.03, LOOP_GOES_ON = 0.75;

// Unknown keys. A lookup is mostly meant to succeed, and a store to add an entry.
static const double LOAD_FINDS_KEY = 0.65, STORE_FINDS_KEY = 0.4, NAME_MEANS_KEY = 0.65;
static const double OVERRIDES_DEFAULT = 0.15; // A caller sets few of the options.

// That a path which may be forced takes an arm that is wanted.
static const double FORCES_ARM = 0.3;

// Factors and bounds of a path's credibility. Those under CREDIBLE make it speculative at once.
static const float AFTER_THROW = 0.8F;      // A failed check says little about the rest of the input.
static const float AFTER_TYPE_ERROR = 0.4F; // The input was of the wrong kind.
static const float AFTER_FORCING = 0.3F;
static const float AFTER_CUT = 0.3F;            // A loop with known bounds left its work half done.
static const float BEFORE_THROW = CREDIBLE / 2; // Made-up input fails far more often than real input.
