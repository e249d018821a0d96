// Scheduling work on the event loop, and running it. Time is virtual: it passes only while the loop waits.
#pragma once
#include "run/interp/vm.h"

// jobs.c

// A job that follows from the code that is running.
Job job_follow_up(const Vm *vm, JobRun *run);
// One that calls `callee` with no `this`.
Job job_of_call(Vm *vm, Value callee, const Value *arguments, uint32_t count);
void job_enqueue(Vm *vm, QueueKind kind, Job job);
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
