#include "os/gate.h"

void gate_open(Gate *gate, uint64_t capacity) {
  *gate = (Gate){.capacity = capacity};
  pthread_mutex_init(&gate->lock, NULL);
  pthread_cond_init(&gate->has_room, NULL);
}

void gate_close(Gate *gate) {
  pthread_cond_destroy(&gate->has_room);
  pthread_mutex_destroy(&gate->lock);
}

void gate_enter(Gate *gate, uint64_t weight) {
  pthread_mutex_lock(&gate->lock);
  while (gate->load > 0 && gate->load + weight > gate->capacity)
    pthread_cond_wait(&gate->has_room, &gate->lock);
  gate->load += weight;
  pthread_mutex_unlock(&gate->lock);
}

void gate_leave(Gate *gate, uint64_t weight) {
  pthread_mutex_lock(&gate->lock);
  gate->load -= weight;
  pthread_cond_broadcast(&gate->has_room);
  pthread_mutex_unlock(&gate->lock);
}
