// Jobs that pass a gate never weigh more together than it allows.
#include "os/gate.h"

#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>

#include <cmocka.h>

#include "os/parallel.h"

enum { CAPACITY = 10, JOBS = 60 };

typedef struct {
  Gate gate;
  atomic_uint load, overloads, finished;
} Traffic;

static void pass(void *context, uint32_t index, uint32_t worker) {
  (void)worker;
  Traffic *traffic = context;
  uint32_t weight = index % (CAPACITY + 3) + 1;
  gate_enter(&traffic->gate, weight);
  uint32_t others = atomic_fetch_add(&traffic->load, weight);
  if (others > 0 && others + weight > CAPACITY) traffic->overloads++;
  sched_yield();
  traffic->load -= weight;
  gate_leave(&traffic->gate, weight);
  traffic->finished++;
}

static void heavy_jobs_take_turns(void **state) {
  (void)state;
  Traffic traffic = {0};
  gate_open(&traffic.gate, CAPACITY);
  parallel_for(6, JOBS, pass, &traffic);
  gate_close(&traffic.gate);
  assert_int_equal(traffic.finished, JOBS);
  assert_int_equal(traffic.overloads, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(heavy_jobs_take_turns)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
