// Bounds the total weight of the jobs that run at once, so that memory does not grow with the number of
// threads.
#pragma once
#include <pthread.h>
#include <stdint.h>

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t has_room;
  uint64_t capacity, load;
} Gate;

void gate_open(Gate *gate, uint64_t capacity);
void gate_close(Gate *gate);
// Waits for room. A job heavier than the capacity runs alone.
void gate_enter(Gate *gate, uint64_t weight);
void gate_leave(Gate *gate, uint64_t weight);
