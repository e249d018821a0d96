// The verdict's guesses and thresholds. The fitted weights are in clues.def. Judge a change with
// `scripts/score`.
#pragma once

// Tests cover an access well once this many have run it.
enum { COVERING_TESTS = 2 };
// A map must come in two tests, and in this share of those that run the access: a large suite tries every
// odd case twice.
static const double LEAST_SHARE_OF_TESTS = 0.01;

// How often the state that tests gave an access was V8's under a workload, on ten packages of the corpus.
static const double TESTED_MONOMORPHIC = 0.94, TESTED_POLYMORPHIC = 0.63, TESTED_MEGAMORPHIC = 0.75;

// Evidence for a map.

// Initialisation runs once but is exact, so a map that it brought counts as this many episodes.
static const double STARTUP_WEIGHT = 3;
// Evidence is strong when a map meets others routinely, and not in a few odd episodes. It needs at least:
static const double STRONG_MEETINGS = 3;      // this many episodes in which it met another map,
static const double STRONG_TOGETHER = 0.15;   // which are this share of its episodes;
static const double STRONG_SHARE = 0.03;      // this share of the access's weight;
static const double STRONG_CREDIBILITY = 0.7; // and this mean credibility.
// An unreached access takes the maps of others with its name, if one kind leads their vote by this much. A
// lead of one may be a coincidence of names.
enum { MIN_VOTE_LEAD = 2 };

// The state of an access.

// The probabilities from which it is predicted to be so. They trade precision for recall on the corpus.
static const double UNSTABLE_FROM = 0.42;
static const double MEGAMORPHIC_FROM = 0.475;
// An access that a whole suite leaves to made-up calls is seldom busy in a real run either. In the checkouts
// of the corpus, none of 29 that were under 0.6 was megamorphic, and 5 of 16 under 0.8.
static const double MEGAMORPHIC_BESIDE_TESTS = 0.7;
enum { SUITE_TRIALS = 32 };
// The least probabilities where enough maps have strong evidence: how often such accesses were so in the
// corpus.
static const double UNSTABLE_IF_STRONG = 0.85;
static const double MEGAMORPHIC_IF_STRONG = 0.6;
// The expected number of maps that no clue points to. It keeps a logarithm finite; fit.mjs reads it here.
static const double UNSEEN_MAPS = 0.05;
// The confidence in an exact count of maps, where some receivers were unknown and may have had others.
static const double INCOMPLETE_CONFIDENCE = 0.7;
