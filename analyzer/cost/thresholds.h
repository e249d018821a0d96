// The guesses and thresholds behind heat. Prices are in prices.def.
#pragma once

// Predicted heat, in executions.

// Below this V8 has hardly begun to optimise, and the slowest access costs microseconds in all.
static const double HOT_EXECUTIONS = 1000;
// Tests have small inputs, so each execution in the busiest test stands for this many,
static const double RUNS_PER_TESTED_RUN = 25;
// unless no test runs the code more often than this: then it only sets something up.
static const double MAX_SET_UP_RUNS = 3;
// So does code whose mean, the busiest test aside, is within that multiple of its least, over this many
// tests.
static const double MIN_TESTS_FOR_MEAN = 16;
// A test that runs the code more often than this, beside the mean of the others, probes a limit.
static const double MAX_PEAK_OVER_MEAN = 30;
// An episode stands for one call from a real client, which makes many.
static const double CALLS_PER_EPISODE = 2;
// These two were chosen by the recorded counts that `tests/corpus/clients.mjs` scores against. Past this many
// episodes, more of them tell of the client's effort, and only the executions in each tell of the code.
static const double SATURATING_EPISODES = 60;
// What is left of the heat of code that only forced paths reached. Real input often gets there.
static const double LEAST_TRUST = 0.2;
// An episode's loops are cut after a few iterations, where real ones run on. Each stands for this many.
static const double ITERATIONS_PER_ITERATION = 50;
// The client calls each entry as often as its budget allows, which says nothing about a real program. So
// explored code can be hot only if the package itself repeats it, in at least one of this many executions.
static const double MAX_RUNS_PER_REPEAT = 12;
// Other explored code keeps this much heat at most: enough to rank it, and too little to be hot.
static const double MAX_UNREPEATED_HEAT = 100;
// For code under `shapelint-hot`. More than any tally gives, so that it also ranks first.
static const double MARKED_HEAT = 1e12;

// The cost model.

// The time of code that is not slow, in nanoseconds: that of an access and of the arithmetic, allocation and
// library calls that go with one, and that of a call.
static const double TIME_PER_ACCESS = 2, TIME_PER_CALL = 2;
// The share of a workload's time from which a cure is worth making.
static const double COSTLY_SHARE = 0.005;
// The same for a share that is estimated: on the corpus, small ones were about half of what was recorded.
static const double COSTLY_SHARE_OF_WORKLOAD = 0.003;
// Tests spread their time over all the code, where a user spends it on a part.
static const double COSTLY_SHARE_OF_TESTS = 0.001;
// With this share of the synthetic client's calls that reach a cost, tests that barely touch it do not
// decide.
static const double COSTLY_SHARE_OF_CALLS = 0.002;
// Anything is a large share of a client that does next to nothing. This is the time of a thousand reads that
// see two maps.
static const double LEAST_COSTLY_TIME = 400;

// Measured heat, in shares of a profile's time.

// Code between the two keeps its predicted level, so that noise in the profile does not flip it.
static const double HOT_SHARE = 0.01, COLD_SHARE = 0.005;
// In a short profile a stray sample is a large share, so hot code needs a few, or else a good part of all.
static const double MIN_HOT_SAMPLES = 5, SURELY_HOT_SHARE = 0.2;
// A caller's time may or may not belong to a function that it inlined, so it counts for less.
static const double INHERITED_TIME_FACTOR = 0.5;
// Predicted weights are scaled to below 1, so any measured time outranks them.
static const double WHOLE_PROFILE_WEIGHT = 1e6;
