// Timers and immediates, in the order in which Node's loop runs them.
#include "run/interp/jobs.h"
#include "run/interp/machine.h"

// What a turn of the loop takes, in milliseconds, so that endless immediates let timers fall due.
static const double TURN_TIME = 1.0 / 16;

enum { TIMER, GENERATION };

void clock_advance(Vm *vm, double milliseconds) {
  cell_set(&vm->heap, &vm->clock, number_value(clock_now(vm) + milliseconds));
}

static bool is_before(const ScheduledTimer *left, const ScheduledTimer *right) {
  return left->due != right->due ? left->due < right->due : left->order < right->order;
}

static void push_timer(Vm *vm, ScheduledTimer timer) {
  EventLoop *loop = &vm->event_loop;
  uint32_t at = loop->timers.count;
  vec_push(vm->heap.arena, &loop->timers, timer);
  ScheduledTimer *heap = loop->timers.items;
  for (; at > 0 && is_before(&timer, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
  heap[at] = timer;
}

static Job pop_timer(EventLoop *loop) {
  ScheduledTimer *heap = loop->timers.items;
  Job first = heap[0].job;
  uint32_t count = --loop->timers.count, at = 0;
  for (uint32_t child = 1; child < count; at = child, child = 2 * child + 1) {
    if (child + 1 < count && is_before(&heap[child + 1], &heap[child])) child++;
    if (!is_before(&heap[child], &heap[count])) break;
    heap[at] = heap[child];
  }
  heap[at] = heap[count];
  return first;
}

static bool is_pending(const Job *job) {
  return job_timer(job)->generation == (uint32_t)as_smi(job->operands[GENERATION]);
}

static void run_timer(Vm *vm, const Job *job) {
  Object *object = as_object(job->operands[TIMER]);
  const Timer *timer = timer_of(object);
  vm->heap.cursor.repeated |= timer->repeats;
  vm_call(vm, timer->callback, object_value(object), timer->arguments, timer->count);
  if (timer->repeats) timer_start(vm, object);
}

const Timer *job_timer(const Job *job) {
  return job->run == run_timer ? timer_of(as_object(job->operands[TIMER])) : NULL;
}

void timer_start(Vm *vm, Object *timer) {
  Timer *state = timer_of(timer);
  if (state->is_cleared || vm->unwinding) return;
  object_touch(&vm->heap, timer);
  Job job = job_follow_up(vm, run_timer);
  job.operands[TIMER] = object_value(timer);
  job.operands[GENERATION] = smi_value((int32_t)++state->generation);
  if (state->delay == 0) {
    job_enqueue(vm, QUEUE_IMMEDIATE, job);
  } else {
    push_timer(vm, (ScheduledTimer){clock_now(vm) + state->delay, vm->event_loop.timer_count++, job});
  }
}

void timer_clear(Vm *vm, Object *timer) {
  object_touch(&vm->heap, timer);
  timer_of(timer)->generation++;
  timer_of(timer)->is_cleared = true;
}

Object *timer_find(Vm *vm, uint32_t id) {
  const EventLoop *loop = &vm->event_loop;
  if (loop->running_timer && timer_of(loop->running_timer)->id == id) return loop->running_timer;
  for (uint32_t i = 0; i < loop->timers.count; i++, vm->instructions++) {
    const Job *job = &loop->timers.items[i].job;
    if (job_timer(job)->id == id) return as_object(job->operands[TIMER]);
  }
  return NULL;
}

// An episode's client has other work, which keeps the process alive.
static bool is_kept_alive(Vm *vm) {
  const EventLoop *loop = &vm->event_loop;
  if (vm_in_episode(vm)) return true;
  for (uint32_t i = 0; i < loop->timers.count; i++) {
    const Job *job = &loop->timers.items[i].job;
    if (is_pending(job) && !job_timer(job)->is_unreferenced) return true;
    vm->ticks += i % INSTRUCTIONS_PER_TICK == 0;
  }
  return false;
}

// Node would exit here, unless something that the analysis cannot see keeps it alive.
static void hand_over_timers(Vm *vm) {
  while (vm->event_loop.timers.count > 0) {
    Job job = pop_timer(&vm->event_loop);
    if (is_pending(&job)) vm_escape(vm, job_timer(&job)->callback);
  }
}

bool timers_take(Vm *vm, Job *job) {
  EventLoop *loop = &vm->event_loop;
  JobQueue *immediates = &loop->queues[QUEUE_IMMEDIATE];
  for (;;) {
    bool has_next = loop->timers.count > 0;
    const ScheduledTimer *next = loop->timers.items;
    if (loop->immediates_left > 0) {
      loop->immediates_left--;
      if (queue_take(immediates, job) && (!job_timer(job) || is_pending(job))) return true;
    } else if (has_next && !is_pending(&next->job)) {
      pop_timer(loop);
    } else if (has_next && next->due <= clock_now(vm)) {
      *job = pop_timer(loop);
      loop->running_timer = as_object(job->operands[TIMER]);
      return true;
    } else if (immediates->first < immediates->jobs.count) {
      loop->immediates_left = immediates->jobs.count - immediates->first;
      clock_advance(vm, TURN_TIME);
    } else if (has_next && is_kept_alive(vm)) {
      clock_advance(vm, next->due - clock_now(vm));
    } else {
      hand_over_timers(vm);
      return false;
    }
  }
}
