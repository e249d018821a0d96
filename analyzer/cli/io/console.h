// Errors, remarks and progress on standard error.
#pragma once
#include "cli/usage/arguments.h"

// Each writes one printable line on standard error. The complaints give false, for their callers to pass on.
void remark(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool complain_of_unknown(Arena *arena, const char *noun, const char *given, const Strings *valid);

// The nearest of `valid` if `given` looks like a typo of it; else NULL.
const char *likely_meant(const char *given, const Strings *valid);

Look console_look(const Arguments *arguments, FILE *stream);

// A line of progress on standard error, which appears only on a terminal and in a long run.
typedef struct {
  double next_draw;
  bool is_drawn;
} Meter;

// False if standard error is no terminal, and the meter is not to be shown.
bool meter_start(Meter *meter);
void meter_show(Meter *meter, const char *activity, uint64_t done, uint64_t total);
void meter_attach(Meter *meter, Request *request);
void meter_clear(Meter *meter);
