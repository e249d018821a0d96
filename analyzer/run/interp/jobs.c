// The event loop. A job leaves its queue before it runs, so it may run the loop in turn.
#include "run/interp/jobs.h"

#include "run/interp/machine.h"

Job job_follow_up(const Vm *vm, JobRun *run) {
  return (Job){.run = run, .depth = vm->path.loop.depth + 1, .repeated = vm->heap.recorder.repeated};
}

enum { CALLEE, ARGUMENTS, ARGUMENT_COUNT };

static void run_call(Vm *vm, const Job *job) {
  vm_call(vm, job->operands[CALLEE], UNDEFINED, payload_of(job->operands[ARGUMENTS]),
          (uint32_t)as_smi(job->operands[ARGUMENT_COUNT]));
}

Job job_of_call(Vm *vm, Value callee, const Value *arguments, uint32_t count) {
  Job job = job_follow_up(vm, run_call);
  job.operands[CALLEE] = callee;
  job.operands[ARGUMENTS] =
      tagged(TAG_CELL, (uintptr_t)arena_copy(vm->heap.arena, arguments, count * sizeof(Value)));
  job.operands[ARGUMENT_COUNT] = smi_value((int32_t)count);
  return job;
}

void job_enqueue(Vm *vm, QueueKind kind, Job job) {
  if (!vm->unwinding) vec_push(vm->heap.arena, &vm->path.loop.queues[kind].jobs, job);
}

bool queue_take(JobQueue *queue, Job *job) {
  if (queue->first == queue->jobs.count) return false;
  *job = queue->jobs.items[queue->first++];
  uint32_t left = queue->jobs.count - queue->first;
  if (left < queue->first) {
    memmove(queue->jobs.items, queue->jobs.items + queue->first, left * sizeof *job);
    queue->jobs.count = left;
    queue->first = 0;
  }
  return true;
}

static bool take_job(Vm *vm, Job *job) {
  EventLoop *loop = &vm->path.loop;
  if (loop->drains_microtasks && queue_take(&loop->queues[QUEUE_MICROTASK], job)) return true;
  loop->drains_microtasks = false;
  if (queue_take(&loop->queues[QUEUE_NEXT_TICK], job)) return true;
  loop->drains_microtasks = queue_take(&loop->queues[QUEUE_MICROTASK], job);
  return loop->drains_microtasks || timers_take(vm, job) || queue_take(&loop->queues[QUEUE_IDLE], job);
}

static bool is_stale(const Vm *vm) { return budget_is_stale(vm, vm->path.loop.entry_tick); }

bool jobs_are_spent(const Vm *vm, uint32_t depth) {
  if (vm->path.runs_long) return false;
  return vm_in_episode(vm) ? depth > EPISODE_JOB_ROUNDS : depth > UNCUT_ROUNDS && is_stale(vm);
}

static bool is_over_budget(const Vm *vm, const Job *job) {
  const Timer *timer = job_timer(job);
  if (!timer || timer->delay == 0) return !job->is_resumption && jobs_are_spent(vm, job->depth);
  if (vm->path.runs_long || (!vm_in_episode(vm) && program_is_thorough(vm->program)))
    return job->depth > THOROUGH_TIMER_ROUNDS;
  if (vm_in_episode(vm)) return job->depth > EPISODE_TIMER_ROUNDS;
  if (job->depth <= UNCUT_ROUNDS) return timer->repeats && job->depth > 2 && is_stale(vm);
  return job->depth > STARTUP_TIMER_ROUNDS || is_stale(vm) ||
         clock_now(vm) - vm->path.loop.entry_time > STARTUP_TIMER_MILLISECONDS;
}

static void note_cut(Vm *vm) { budget_cut_off(vm, "event loop steps"); }

// Its callback would still run, so the synthetic client takes it over.
static void drop(Vm *vm, const Job *job) {
  note_cut(vm);
  vm->path.cut_bounded_loop = true;
  if (job_timer(job)) vm_escape(vm, job_timer(job)->callback);
  if (job->run == run_call) vm_escape(vm, job->operands[CALLEE]);
}

// A job starts on an empty stack: nothing catches what it throws.
static void run_job(Vm *vm, const Job *job) {
  Frame *frame = vm->frame;
  uint32_t catchers = vm->native_catchers, depth = vm->path.loop.depth;
  bool repeated = vm->heap.recorder.repeated;
  vm->frame = NULL;
  vm->native_catchers = 0;
  vm->path.loop.depth = job->depth;
  vm->heap.recorder.repeated = job->repeated;
  vm->native_depth++;
  job->run(vm, job);
  vm->native_depth--;
  vm->frame = frame;
  vm->native_catchers = catchers;
  vm->path.loop.depth = depth;
  vm->heap.recorder.repeated = repeated;
  vm->unwinding = vm->path.stopped;
}

static bool next_job(Vm *vm, Job *job) { return take_job(vm, job) || await_release(vm, job); }

static void enter_loop(Vm *vm) {
  EventLoop *loop = &vm->path.loop;
  if (loop->nesting++ > 0) return;
  loop->entry_tick = vm->ticks;
  loop->entry_time = clock_now(vm);
}

bool jobs_run_until(Vm *vm, bool (*is_done)(const void *context), const void *context) {
  if (vm->native_depth >= MAX_CALL_DEPTH) {
    note_cut(vm);
    return is_done(context);
  }
  enter_loop(vm);
  for (Job job; !is_done(context) && vm_tick(vm, 1) && next_job(vm, &job);)
    (is_over_budget(vm, &job) ? drop : run_job)(vm, &job);
  vm->path.loop.nesting--;
  return is_done(context);
}

void vm_run_deferred(Vm *vm) {
  EventLoop *loop = &vm->path.loop;
  // The client may make a call from within a job. What that schedules waits for the run in progress.
  if (loop->nesting > 0) return;
  enter_loop(vm);
  // Getting here takes a real program long enough for the shortest timers to be due.
  if (loop->timers.count > 0) clock_advance(vm, 1);
  Job job;
  while (vm->ticks <= vm->path.wind_down_at && next_job(vm, &job)) {
    (vm_tick(vm, 1) && !is_over_budget(vm, &job) ? run_job : drop)(vm, &job);
    vm_recover(vm);
  }
  while (take_job(vm, &job)) drop(vm, &job);
  if (await_abandon(vm)) note_cut(vm);
  loop->nesting--;
}
