// Every probability and threshold of the synthetic client. They are estimates of how libraries are used, and
// `scripts/score` judges a change.
#pragma once

// Episodes and calls.
static const double FORCES_ARMS = 0.5; // The other episodes stay credible.
static const double IS_LENIENT = 0.6;  // Made-up input fails most checks, so most calls pass over errors.
static const double VARIES_ENVIRONMENT = 0.5; // In a rerun of a module.
static const double DOUBLES_BUDGET = 0.4;     // So that a few calls go deep.
static const double TICKS_PER_REACH = 2;      // A call can run all the code that its entry is known to reach.
static const double CALLS_AGAIN = 0.3;        // Rather than using a result.
static const double CALLBACK_CALLS = 0.3;     // A callback uses the library in turn.
static const double FAVOURS_FIRST = 2;        // An exponent: the commonest receiver comes most often.

// Weights of a method among its class's others.
static const double CALLED_BY_PROGRAM = 0.3; // It is less likely to be meant for clients.
static const double ONLY_READS = 0.1;        // It does nothing to prepare an object.

// Where an object comes from. Clients mostly pass on what they were just given.
static const double TAKES_HELD = 0.75, TAKES_SAMPLE = 0.3;
static const double TRIES_ANEW = 0.2; // The least, for a producer whose made-up input mostly fails.

// Taking an input for one of the program's own objects.
static const double GUESSES = 0.7; // Now and then it stays unknown, in case there are more names to learn.
static const double LEAST_MATCH = 0.6; // Of the names used on it, which a kind must have; some are optional.
static const double NEAR_BEST = 0.85;  // Of those that the best kind has.

// Credibility. A guess is usually right; no client calls an internal function at all.
static const float GUESS_CREDIBILITY = 0.95F, INTERNAL_CREDIBILITY = 0.5F;

// Of a function's budget, once it has shown no possible cause.
static const float CLEARED_EFFORT = 0.25F;
