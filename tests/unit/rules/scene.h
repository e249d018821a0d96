// Facts written by hand, so that a test can set the evidence exactly. Each place is new, and in one file.
#pragma once
#include "rules/rule.h"

typedef struct {
  Facts *facts;
  uint32_t offset;
  Arena arena;
  Findings findings;
} Scene;

Scene scene_new(void);
void scene_free(Scene *scene);

uint32_t scene_function(Scene *scene, const char *name);
// A new class, and `new` on it. Returns the step.
uint32_t scene_construct(Scene *scene, const char *name);
// A named store in `function`, which half of the objects at `parent` take.
uint32_t scene_store(Scene *scene, uint32_t parent, const char *key, uint32_t function, uint32_t flags);
// A read that each of these histories reaches as `tally` says, and whose verdict expects them all.
Site *scene_read(Scene *scene, const uint32_t *steps, uint32_t count, Tally tally, double heat);

// Runs the rules afresh, and returns the number of findings.
uint32_t scene_check(Scene *scene);
uint32_t related_count(const Finding *finding, RelatedKind kind);
