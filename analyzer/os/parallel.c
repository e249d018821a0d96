#include "os/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "os/fault.h"

typedef struct {
  ParallelJob *job;
  void *context;
  const char *activity; // The caller's, for a job that names none of its own.
  uint32_t count;
  atomic_uint next;
} Queue;

typedef struct {
  Queue *queue;
  uint32_t number;
  pthread_t thread;
} Worker;

static void work(void *argument) {
  const Worker *worker = argument;
  Queue *queue = worker->queue;
  for (uint32_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;) {
    fault_set_activity("%s", queue->activity);
    queue->job(queue->context, index, worker->number);
  }
}

static void *start_worker(void *worker) {
  fault_guard_thread(work, worker);
  return NULL;
}

void parallel_for(uint32_t threads, uint32_t count, ParallelJob *job, void *context) {
  if (count == 0) return;
  if (threads > count) threads = count;
  if (threads == 0) threads = 1;
  Arena arena = {0};
  Queue queue = {.job = job, .context = context, .activity = fault_activity(), .count = count};
  Worker *workers = ARENA_ARRAY(&arena, Worker, threads);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PARALLEL_STACK_SIZE);
  uint32_t started = 0;
  for (; started < threads; started++) {
    workers[started] = (Worker){.queue = &queue, .number = started};
    // Under a memory limit fewer threads start, and those take all the jobs.
    if (pthread_create(&workers[started].thread, &attributes, start_worker, &workers[started]) != 0) break;
  }
  if (started == 0) {
    (void)fputs("shapelint: cannot start a thread\n", stderr);
    _Exit(2);
  }
  for (uint32_t i = 0; i < started; i++) pthread_join(workers[i].thread, NULL);
  pthread_attr_destroy(&attributes);
  arena_free(&arena);
}

uint32_t parallel_processor_count(void) {
#ifdef _WIN32
  long count = pthread_num_processors_np();
#else
  long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
  return count > 0 ? (uint32_t)count : 1;
}
