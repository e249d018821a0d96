// Scheduling work on the event loop, and running it. Time is virtual: it passes only while the loop waits.
#pragma once
#include "run/interp/vm.h"

// A chain of jobs is a loop by other means, and has budgets like one. At start-up it also ends once it has
// long shown nothing new.
enum {
  STARTUP_TIMER_ROUNDS = 2000,
  STARTUP_TIMER_MILLISECONDS = 10 * 60 * 1000,
  THOROUGH_TIMER_ROUNDS = 200000,
  EPISODE_TIMER_ROUNDS = 3,
  EPISODE_JOB_ROUNDS = 12,
};

// jobs.c

// A job that follows from the code that is running.
Job job_follow_up(const Vm *vm, JobRun *run);
// One that calls `callee` with no `this`.
Job job_of_call(Vm *vm, Value callee, const Value *arguments, uint32_t count);
void job_enqueue(Vm *vm, QueueKind kind, Job job);
// Whether a chain of jobs that has come this far must end.
bool jobs_are_spent(const Vm *vm, uint32_t depth);
// Runs the loop from within other code, until `is_done`. False if nothing was left that could bring that
// about.
bool jobs_run_until(Vm *vm, bool (*is_done)(const void *context), const void *context);

// timers.c

static inline Timer *timer_of(const Object *object) { return object->data; }
// Milliseconds that the loop has waited.
static inline double clock_now(const Vm *vm) { return as_number(vm->clock.value); }
void clock_advance(Vm *vm, double milliseconds);

// Schedules it, in place of any run that is pending.
void timer_start(Vm *vm, Object *timer);
void timer_clear(Vm *vm, Object *timer);
// The pending timer with this id, or NULL.
Object *timer_find(Vm *vm, uint32_t id);
// The timer that the job would run, or NULL if it is another kind of job.
const Timer *job_timer(const Job *job);
// Takes the next timer or immediate, and moves the clock on to it. False if there is none.
bool timers_take(Vm *vm, Job *job);
// False if the queue is empty.
bool queue_take(JobQueue *queue, Job *job);
