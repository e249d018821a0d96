#include "lsp/draft.h"

#include "base/hash.h"
#include "base/table.h"

// It holds across edits.
static uint64_t identity_of(const Analysis *analysis, const Finding *finding) {
  const char *parts[] = {analysis->files.items[finding->place.file].path, finding->rule, finding->function,
                         finding->subject};
  uint64_t identity = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++) identity = hash_mix(identity, hash_string(parts[i]));
  return identity;
}

void draft_keep_levels(Analysis *draft, const Analysis *before) {
  // What tests have to say is no luck.
  if (before->lacks_clients) return;
  Arena scratch = {0};
  Table levels = {0};
  for (uint32_t i = 0; i < before->findings.count; i++) {
    const Finding *finding = &before->findings.items[i];
    uint32_t *level = table_slot(&scratch, &levels, identity_of(before, finding));
    if (*level == NONE || *level < finding->level) *level = finding->level;
  }
  for (uint32_t i = 0; i < draft->findings.count; i++) {
    Finding *finding = &draft->findings.items[i];
    uint32_t level = table_get(&levels, identity_of(draft, finding));
    if (finding->needs_evidence && level != NONE) finding->level = (Level)level;
  }
  arena_free(&scratch);
}
