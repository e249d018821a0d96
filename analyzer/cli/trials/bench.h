// Two scratch copies of the project: one stays as it is, and the other takes the edits on trial.
#pragma once
#include "cli/session.h"
#include "fix/revise.h"
#include "os/clock.h"

typedef enum {
  TRIAL_NOT_RUN, // The time was up, or the user interrupted.
  TRIAL_TIMED,
  TRIAL_FAILS_BUILD,
  TRIAL_FAILS_TESTS,
  TRIAL_FAILS_BENCHMARK,
} TrialEnd;

// The time with the edits, as a multiple of the time without.
typedef struct {
  TrialEnd end;
  double ratio;     // The geometric mean over the pairs,
  double low, high; // and its 95% confidence interval.
} Gain;

typedef struct {
  const Session *session;
  const char *root;   // What is copied.
  const char *folder; // Holds the copies.
  Moment deadline;
  Moment longest[3]; // What the build, the tests and the benchmark may take before they count as hanging.
  Moment trial_time; // What one trial is expected to take.
  bool is_interrupted, has_failed;
} Bench;

// Makes the copies, and runs each command on the unchanged code. False, after saying why, if that fails.
// bench_close must follow in any case.
bool bench_open(Bench *bench, const Session *session, Moment deadline);
// Whether the file is part of the copies.
bool bench_holds(const Session *session, const char *real_path);
// Builds, tests and times the edited copy, and then restores it.
Gain bench_try(Bench *bench, const Revisions *revisions);
void bench_close(Bench *bench);
