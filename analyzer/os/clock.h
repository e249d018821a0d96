// Time, for debouncing and polling. No result of an analysis may depend on it.
#pragma once
#include <stdint.h>

// Milliseconds since some fixed moment.
typedef int64_t Moment;
#define NEVER INT64_MAX

Moment clock_now(void);
void clock_sleep(uint32_t milliseconds);
