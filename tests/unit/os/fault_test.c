// Each fault happens in a child process, whose status and standard error are the result.
#include "os/fault.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/parallel.h"
#include "tests/unit/base/check.h"

typedef struct {
  int status; // -1 after death by a signal.
  char message[4096];
} Outcome;

static Outcome outcome_of(void (*body)(void *context), void *context) {
  FILE *errors = tmpfile();
  assert_non_null(errors);
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(errors), STDERR_FILENO);
    fault_install_handlers();
    fault_set_activity("analysing %s", "main.js");
    fault_guard_thread(body, context);
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  Outcome outcome = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
  assert_true(pread(fileno(errors), outcome.message, sizeof outcome.message - 1, 0) >= 0);
  (void)fclose(errors);
  return outcome;
}

static void expect_report(void (*body)(void *context), void *context, const char *text) {
  Outcome outcome = outcome_of(body, context);
  assert_int_equal(outcome.status, 2);
  assert_non_null(strstr(outcome.message, "shapelint: internal error ("));
  assert_non_null(strstr(outcome.message, text));
}

static void send_signal(void *number) { (void)raise(*(int *)number); }

static void abort_in(void *name) {
  fault_set_activity("analysing %s", (const char *)name);
  abort();
}

static int recurse(const volatile char *above, uint64_t depth) {
  volatile char frame[256] = {*above};
  return depth == UINT64_MAX ? 0 : recurse(frame, depth + 1) + frame[0];
}

static void overflow(void *context) {
  (void)context;
  _exit(recurse("", 0));
}

// The first job names a file and succeeds. The second fails, and names one only if it is given one.
static void job(void *name, uint32_t index, uint32_t worker) {
  (void)worker;
  if (index == 0 || name) fault_set_activity("analysing %s", index == 0 ? "earlier.js" : (const char *)name);
  if (index == 1) overflow(NULL);
}

static void overflow_in_worker(void *name) { parallel_for(1, 2, job, name); }

static void reports_each_signal(void **state) {
  (void)state;
  int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    expect_report(send_signal, &numbers[i], ") while analysing main.js\n");
}

static void reports_a_stack_overflow_on_any_thread(void **state) {
  (void)state;
  expect_report(overflow, NULL, "stack overflow) while analysing main.js\n");
  expect_report(overflow_in_worker, (char[]){"deep.js"}, "stack overflow) while analysing deep.js\n");
  expect_report(overflow_in_worker, NULL, "stack overflow) while analysing main.js\n");
}

static void keeps_a_name_on_one_line(void **state) {
  (void)state;
  expect_report(abort_in, (char[]){"a\n\x1b[2J.js"}, "assertion) while analysing a??[2J.js\n");
  char name[5000] = {0};
  memset(name, 'x', sizeof name - 1);
  expect_report(abort_in, name, "xxx\nThis is a bug");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reports_each_signal),
                                     cmocka_unit_test(reports_a_stack_overflow_on_any_thread),
                                     cmocka_unit_test(keeps_a_name_on_one_line)};
  // A sanitizer keeps the signals to itself; tests/cli/internal-error.test.mjs checks that.
  if (FAULT_HAS_SANITIZER) return 0;
  return cmocka_run_group_tests(tests, NULL, NULL);
}
