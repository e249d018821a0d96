// The state of Node's event loop. Each episode starts with an empty one.
#pragma once
#include "run/heap/object.h"

typedef struct Vm Vm;
typedef struct Waiter Waiter;
typedef struct Job Job;

typedef void JobRun(Vm *vm, const Job *job);

struct Job {
  JobRun *run;
  Value operands[4];
  uint32_t depth;     // The length of the chain of jobs, each scheduled by the one before, that led to it.
  bool repeated;      // It was scheduled by code that runs often.
  bool is_resumption; // It goes on with a call, whose own loops and recursion have budgets.
};

typedef struct {
  Vec(Job) jobs;
  uint32_t first;
} JobQueue;

// In order of priority. Timers come after promise jobs, and take turns with immediates.
typedef enum {
  QUEUE_NEXT_TICK,
  QUEUE_MICROTASK,
  QUEUE_IMMEDIATE, // Also the input and output that is modelled.
  QUEUE_IDLE,      // Stands in for the rest: it runs when nothing else is left.
  QUEUE_COUNT
} QueueKind;

// The data of a `Timeout` or an `Immediate`.
typedef struct {
  const void *brand;
  Value callback;
  const Value *arguments;
  uint32_t count;
  uint32_t id;         // 0 until the program asks for it.
  uint32_t generation; // Raised to cancel the run that is scheduled.
  double delay;        // In milliseconds; 0 for an immediate.
  bool repeats, is_cleared, is_unreferenced;
} Timer;

typedef struct {
  double due;
  uint32_t order;
  Job job;
} ScheduledTimer;

typedef struct {
  JobQueue queues[QUEUE_COUNT];
  Vec(ScheduledTimer) timers; // A binary heap, by `due` and then `order`.
  uint32_t timer_count;       // Scheduled so far.
  Object *running_timer;      // The last that fell due.
  uint32_t immediates_left;   // In this turn of the loop.
  bool drains_microtasks;     // They go on to the last before a `nextTick` callback runs.

  uint32_t nesting; // Runs of the loop in progress.
  uint64_t entry_tick;
  double entry_time; // Of the outermost.
  uint32_t depth;    // Of the running job.

  Vec(Waiter *) waiters; // The calls that have stopped at an `await`.
  uint32_t first_waiter; // Those before it have returned.
  Waiter *resumed;       // The innermost that is running again.
} EventLoop;
