// Analyses built by hand, so that a report can be tested on input that no rule would produce on demand.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>
#include <cmocka.h>

#include "report/report.h"

// The repository is /repo, and the working directory too.
typedef struct {
  Analysis analysis;
  Report report;
  cJSON *json; // The last that sample_json gave.
} Sample;

int sample_set_up(void **state);
int sample_tear_down(void **state);
#define SAMPLE_TEST(test) cmocka_unit_test_setup_teardown(test, sample_set_up, sample_tear_down)

uint32_t sample_file(Sample *sample, const char *path, const char *text);
// The first place where the file has this code.
Place sample_place(const Sample *sample, uint32_t file, const char *code);
// A `late-field` warning. The pointer holds until the next one is added.
Finding *sample_finding(Sample *sample, Place place);
void sample_relate(Sample *sample, Finding *finding, RelatedKind kind, Place place, const char *message);
// `properties` are separated by spaces, and those that differ start with `*`.
void sample_shape(Sample *sample, Finding *finding, const char *root, const char *properties);

const char *sample_render(Sample *sample, Writer *writer);
const cJSON *sample_json(Sample *sample, Writer *writer);
// The value at a path such as "runs/0/results", which must exist.
const cJSON *json_at(const cJSON *root, const char *path);

void assert_contains(const char *text, const char *part);
