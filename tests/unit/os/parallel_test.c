#include "os/parallel.h"

#include "tests/unit/base/check.h"

enum { JOBS = 100 };

typedef struct {
  uint32_t runs[JOBS], workers[JOBS];
} Log;

static void note(void *context, uint32_t index, uint32_t worker) {
  Log *log = context;
  log->runs[index]++;
  log->workers[index] = worker;
}

static void each_job_runs_once(void **state) {
  (void)state;
  for (uint32_t threads = 1; threads <= 4; threads += 3) {
    for (uint32_t count = 0; count <= JOBS; count += JOBS / 2) {
      Log log = {0};
      parallel_for(threads, count, note, &log);
      for (uint32_t i = 0; i < JOBS; i++) {
        assert_int_equal(log.runs[i], i < count);
        assert_true(log.workers[i] < threads);
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_job_runs_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
