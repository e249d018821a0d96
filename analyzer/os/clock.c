#include "os/clock.h"

#include <time.h>

Moment clock_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (Moment)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void clock_sleep(uint32_t milliseconds) {
  nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}
