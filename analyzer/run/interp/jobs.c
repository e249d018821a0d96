// The event loop. A job leaves its queue before it runs, so it may run the loop in turn.
#include "run/interp/jobs.h"

#include "run/interp/machine.h"

Job job_follow_up(const Vm *vm, JobRun *run) {
  return (Job){.run = run, .depth = vm->event_loop.depth + 1, .repeated = vm->heap.cursor.repeated};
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
  if (!vm->unwinding) vec_push(vm->heap.arena, &vm->event_loop.queues[kind].jobs, job);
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
  EventLoop *loop = &vm->event_loop;
  if (loop->drains_microtasks && queue_take(&loop->queues[QUEUE_MICROTASK], job)) return true;
  loop->drains_microtasks = false;
  if (queue_take(&loop->queues[QUEUE_NEXT_TICK], job)) return true;
  loop->drains_microtasks = queue_take(&loop->queues[QUEUE_MICROTASK], job);
  return loop->drains_microtasks || timers_take(vm, job) || queue_take(&loop->queues[QUEUE_IDLE], job);
}

static void note_cut(Vm *vm) { vm->hooks.budgets.cut_off(vm, "event loop steps"); }

// Its callback would still run, so the synthetic client takes it over.
static void drop(Vm *vm, const Job *job) {
  note_cut(vm);
  if (job_timer(job)) vm_escape(vm, job_timer(job)->callback);
  if (job->run == run_call) vm_escape(vm, job->operands[CALLEE]);
}

// A job starts on an empty stack: nothing catches what it throws.
static void run_job(Vm *vm, const Job *job) {
  Frame *frame = vm->frame;
  uint32_t catchers = vm->native_catchers, depth = vm->event_loop.depth;
  bool repeated = vm->heap.cursor.repeated;
  vm->frame = NULL;
  vm->native_catchers = 0;
  vm->event_loop.depth = job->depth;
  vm->heap.cursor.repeated = job->repeated;
  vm->native_depth++;
  job->run(vm, job);
  vm->native_depth--;
  vm->frame = frame;
  vm->native_catchers = catchers;
  vm->event_loop.depth = depth;
  vm->heap.cursor.repeated = repeated;
  vm->unwinding = vm->is_stopped;
}

static bool next_job(Vm *vm, Job *job) { return take_job(vm, job) || await_release(vm, job); }

static void enter_loop(Vm *vm) {
  EventLoop *loop = &vm->event_loop;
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
    (vm->hooks.budgets.ends_job(vm, &job) ? drop : run_job)(vm, &job);
  vm->event_loop.nesting--;
  return is_done(context);
}

void vm_run_event_loop(Vm *vm) {
  EventLoop *loop = &vm->event_loop;
  // The client may make a call from within a job. What that schedules waits for the run in progress.
  if (loop->nesting > 0) return;
  enter_loop(vm);
  // Getting here takes a real program long enough for the shortest timers to be due.
  if (loop->timers.count > 0) clock_advance(vm, 1);
  Job job;
  while (!vm->hooks.budgets.ends_job(vm, NULL) && next_job(vm, &job)) {
    (vm_tick(vm, 1) && !vm->hooks.budgets.ends_job(vm, &job) ? run_job : drop)(vm, &job);
    vm_recover(vm);
  }
  while (take_job(vm, &job)) drop(vm, &job);
  if (await_abandon(vm)) note_cut(vm);
  loop->nesting--;
}
