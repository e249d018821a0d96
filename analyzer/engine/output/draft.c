#include "engine/draft.h"

#include "base/hash.h"
#include "base/table.h"

// They count work and not time, so that every machine behaves alike.
enum { SMALL_FILES = 64, SMALL_INSTRUCTIONS = 4000000 };

// A share that has changed by more was changed by the edit.
static const double LUCKY_FACTOR = 2;

bool analysis_is_small(const Analysis *analysis) {
  return analysis->files.count <= SMALL_FILES && analysis->statistics.instructions <= SMALL_INSTRUCTIONS;
}

// It holds across edits.
static uint64_t identity_of(const Analysis *analysis, const Finding *finding) {
  const char *parts[] = {analysis->files.items[finding->place.file].path, finding->rule, finding->function,
                         finding->subject};
  uint64_t identity = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++) identity = hash_mix(identity, hash_string(parts[i]));
  return identity;
}

static bool is_about_as_dear(const Finding *left, const Finding *right) {
  return left->share <= LUCKY_FACTOR * right->share && right->share <= LUCKY_FACTOR * left->share;
}

void draft_keep_levels(Analysis *draft, const Analysis *before) {
  // What tests have to say is no luck.
  if (before->lacks_clients) return;
  Arena scratch = {0};
  Table dearest = {0};
  for (uint32_t i = 0; i < before->findings.count; i++) {
    uint32_t *id = table_slot(&scratch, &dearest, identity_of(before, &before->findings.items[i]));
    if (*id == NONE || before->findings.items[*id].share < before->findings.items[i].share) *id = i;
  }
  for (uint32_t i = 0; i < draft->findings.count; i++) {
    Finding *finding = &draft->findings.items[i];
    uint32_t id = finding->awaits_samples ? table_get(&dearest, identity_of(draft, finding)) : NONE;
    if (id != NONE && is_about_as_dear(finding, &before->findings.items[id]))
      finding->level = before->findings.items[id].level;
  }
  arena_free(&scratch);
}
