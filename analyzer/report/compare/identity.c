#include "report/compare/identity.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/table.h"
#include "causes/causes.h"
#include "os/path.h"
#include "report/escape.h"
#include "rules/rule.h"

// Only the start counts, so that an edit deep in a flagged class or literal changes nothing.
enum { HASHED_CODE_SIZE = 64 };

static const char *code_hash(Arena *arena, const Analysis *analysis, Place place) {
  const char *source = analysis->files.items[place.file].text.bytes;
  char kept[HASHED_CODE_SIZE] = {0};
  size_t size = 0;
  for (uint32_t i = place.span.start; i < place.span.end && size < sizeof kept; i++) {
    if (!strchr(" \t\r\n'\"`;,()", source[i])) kept[size++] = source[i];
  }
  return arena_format(arena, "%08" PRIx32, (uint32_t)hash_bytes(kept, size));
}

static Identity identity_of(Arena *arena, const Analysis *analysis, const char *folder, uint32_t index,
                            uint32_t related) {
  const Finding *finding = &analysis->findings.items[index];
  Related cause = {.place = finding->place,
                   .function = finding->function,
                   .subject = finding->subject,
                   .is_confident = finding->confidence >= MIN_CONFIDENCE};
  if (related != NONE) cause = finding->related.items[related];
  // As valid UTF-8, since they must come back unchanged from JSON.
  return (Identity){
      .file =
          valid_utf8(arena, path_relative(arena, folder, analysis->files.items[cause.place.file].real_path)),
      .rule = finding->rule,
      .function = valid_utf8(arena, cause.function ? cause.function : ""),
      .subject = valid_utf8(arena, cause.subject ? cause.subject : ""),
      .code = code_hash(arena, analysis, cause.place),
      .level = finding->level,
      .finding = index,
      .related = related,
      .place = cause.place,
      .counts_as_new = cause.is_confident};
}

Identities identities_of(Arena *arena, const Analysis *analysis, const char *folder) {
  Identities identities = {0};
  for (uint32_t i = 0; i < analysis->findings.count; i++) {
    const Finding *finding = &analysis->findings.items[i];
    vec_push(arena, &identities, identity_of(arena, analysis, folder, i, NONE));
    for (uint32_t j = 0; j < finding->related.count; j++) {
      const Related *related = &finding->related.items[j];
      if (related_is_merged_cause(related) && analysis->files.items[related->place.file].is_reported)
        vec_push(arena, &identities, identity_of(arena, analysis, folder, i, j));
    }
  }
  return identities;
}

enum { BY_FILE = 1, BY_RULE = 2, BY_FUNCTION = 4, BY_SUBJECT = 8, BY_CODE = 16, BY_ALL = 31 };

// From the surest match to the loosest. Each allows one kind of edit.
static const unsigned passes[] = {
    BY_ALL,
    BY_ALL & ~BY_CODE,     // The statement was reworded.
    BY_ALL & ~BY_FUNCTION, // The function, or one around it, was renamed.
    BY_ALL & ~BY_FILE,     // The file was moved.
    BY_ALL & ~BY_RULE,     // The same store is now judged late and not conditional, or the reverse.
};

static uint64_t key_of(const Identity *identity, unsigned parts) {
  bool may_change_rule = !(parts & BY_RULE) && rule_has(identity->rule, RULE_ADDS_FIELD);
  uint64_t key = hash_string(may_change_rule ? "" : identity->rule);
  if (parts & BY_FILE) key = hash_mix(key, hash_string(identity->file));
  if (parts & BY_FUNCTION) key = hash_mix(key, hash_string(identity->function));
  if (parts & BY_SUBJECT) key = hash_mix(key, hash_string(identity->subject));
  if (parts & BY_CODE) key = hash_mix(key, hash_string(identity->code));
  return key;
}

typedef struct {
  Arena *arena;
  const Identities *old, *current;
  uint32_t *matches;
  bool *is_taken; // By old finding.
} Matching;

static void match_by(const Matching *matching, unsigned parts) {
  // The free old findings of each key, as a list in their own order.
  Table firsts = {0};
  uint32_t *next = ARENA_ARRAY(matching->arena, uint32_t, matching->old->count);
  for (uint32_t i = matching->old->count; i-- > 0;) {
    const Identity *old = &matching->old->items[i];
    if (matching->is_taken[i] || (!(parts & BY_FILE) && !old->file_is_gone)) continue;
    uint32_t *first = table_slot(matching->arena, &firsts, key_of(old, parts));
    next[i] = *first;
    *first = i;
  }
  for (uint32_t i = 0; i < matching->current->count; i++) {
    if (matching->matches[i] != NONE) continue;
    uint32_t *first = table_slot(matching->arena, &firsts, key_of(&matching->current->items[i], parts));
    if (*first == NONE) continue;
    matching->matches[i] = *first;
    matching->is_taken[*first] = true;
    *first = next[*first];
  }
}

uint32_t *identities_match(Arena *arena, const Identities *old, const Identities *current) {
  Matching matching = {arena, old, current, ARENA_ARRAY(arena, uint32_t, current->count),
                       ARENA_ARRAY(arena, bool, old->count)};
  for (uint32_t i = 0; i < current->count; i++) matching.matches[i] = NONE;
  for (size_t i = 0; i < COUNT_OF(passes); i++) match_by(&matching, passes[i]);
  return matching.matches;
}

void identities_match_peers(Arena *arena, const Analysis *analysis, const char *folder, const Identities *old,
                            const Identities *current, uint32_t *matches) {
  bool *is_taken = ARENA_ARRAY(arena, bool, old->count);
  for (uint32_t i = 0; i < current->count; i++)
    if (matches[i] != NONE) is_taken[matches[i]] = true;
  Table free_ids = {0};
  for (uint32_t i = old->count; i-- > 0;)
    if (!is_taken[i]) table_set(arena, &free_ids, key_of(&old->items[i], BY_ALL & ~BY_SUBJECT), i);
  for (uint32_t i = 0; i < current->count; i++) {
    if (current->items[i].related != NONE) continue;
    const Finding *finding = &analysis->findings.items[current->items[i].finding];
    for (uint32_t j = 0; j < finding->related.count && matches[i] == NONE; j++) {
      if (finding->related.items[j].kind != RELATED_ACCESS || !finding->related.items[j].function) continue;
      Identity peer = identity_of(arena, analysis, folder, current->items[i].finding, j);
      uint32_t *id = table_slot(arena, &free_ids, key_of(&peer, BY_ALL & ~BY_SUBJECT));
      matches[i] = *id;
      *id = NONE;
    }
  }
}

// Exploration samples, so a new low-confidence cause may only have been missed before. That is unlikely for
// one next to an old cause.
static bool is_addition(const Identity *causes, const uint32_t *matches, uint32_t count, uint32_t index) {
  if (matches[index] != NONE) return false;
  uint64_t function = key_of(&causes[index], BY_FILE | BY_FUNCTION);
  for (uint32_t i = 0; i < count; i++) {
    if (matches[i] != NONE && key_of(&causes[i], BY_FILE | BY_FUNCTION) == function) return true;
  }
  return causes[index].counts_as_new;
}

// A review shows a finding only on a line that the change touched.
static void lead_with(Finding *finding, uint32_t related) {
  if (related == NONE) return;
  Related *slot = &finding->related.items[related], cause = *slot;
  *slot = (Related){RELATED_CAUSE,     finding->place,   finding->label ? finding->label : finding->message,
                    finding->function, finding->subject, finding->confidence >= MIN_CONFIDENCE};
  finding->place = cause.place;
  finding->label = cause.message;
  finding->function = cause.function;
  finding->subject = cause.subject;
}

static uint32_t trace(Finding *finding, const Identity *causes, const uint32_t *matches, uint32_t count) {
  uint32_t old = NONE;
  for (uint32_t i = 0; i < count && old == NONE; i++) old = matches[i];
  for (uint32_t i = 0; i < count && old != NONE; i++) {
    if (!is_addition(causes, matches, count, i)) continue;
    lead_with(finding, causes[i].related);
    return NONE;
  }
  return old;
}

uint32_t *findings_trace(Arena *arena, Analysis *analysis, const Identities *current,
                         const uint32_t *matches) {
  uint32_t *origins = ARENA_ARRAY(arena, uint32_t, analysis->findings.count);
  for (uint32_t start = 0, end; start < current->count; start = end) {
    uint32_t finding = current->items[start].finding;
    for (end = start; end < current->count && current->items[end].finding == finding;) end++;
    origins[finding] =
        trace(&analysis->findings.items[finding], current->items + start, matches + start, end - start);
  }
  return origins;
}

const char **fingerprints_of(Arena *arena, const Report *report) {
  uint32_t count = report->analysis->findings.count;
  const char **fingerprints = ARENA_ARRAY(arena, const char *, count);
  Table last_ordinals = {0};
  for (uint32_t i = 0; i < count; i++) {
    Identity identity = identity_of(arena, report->analysis, report->root, i, NONE);
    uint64_t key = key_of(&identity, BY_ALL & ~BY_CODE);
    uint32_t *ordinal = table_slot(arena, &last_ordinals, key);
    *ordinal = *ordinal == NONE ? 0 : *ordinal + 1;
    fingerprints[i] = arena_format(arena, "%016" PRIx64, hash_mix(key, *ordinal));
  }
  return fingerprints;
}
