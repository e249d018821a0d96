#include "report/compare/change.h"

#include "base/hash.h"
#include "base/table.h"
#include "os/path.h"
#include "report/compare/identity.h"
#include "rules/rule.h"

// Exploration is random sampling, and any edit changes the sample. An old note that became a warning counts
// as new only if it grew by this factor.
enum { PROMOTION_FACTOR = 4 };

typedef struct {
  Arena *arena;
  const Analysis *old;
  Analysis *current;
  const char *root;
  const Renames *renames;
  Table old_files; // From the hash of a file's present path in the repository to its old index.
  Table sites;     // From a position to the current site there that was also there before; of two, the load.
  uint32_t *old_sites; // By current site.
} Change;

static const char *renamed(const Change *change, const char *path) {
  for (uint32_t i = 0; i < change->renames->count; i++) {
    if (strcmp(change->renames->items[i].from, path) == 0) return change->renames->items[i].to;
  }
  return path;
}

static uint64_t file_key(const Change *change, const Analysis *analysis, uint32_t file) {
  const char *path = path_relative(change->arena, change->root, analysis->files.items[file].real_path);
  return hash_string(analysis == change->old ? renamed(change, path) : path);
}

// For each site, a key that the same access has in the other revision. It holds the number of like accesses
// in the function, since nothing tells which is which once one is added.
static uint64_t *site_keys(const Change *change, const Analysis *analysis) {
  Arena *arena = change->arena;
  uint64_t *keys = ARENA_ARRAY(arena, uint64_t, analysis->sites.count), of_file = 0;
  uint32_t *ordinals = ARENA_ARRAY(arena, uint32_t, analysis->sites.count);
  Table last_ordinals = {0};
  for (uint32_t i = 0, file = NONE; i < analysis->sites.count; i++) {
    const SiteReport *site = &analysis->sites.items[i];
    if (site->place.file != file) {
      file = site->place.file;
      of_file = file_key(change, analysis, file);
    }
    keys[i] = hash_mix(hash_mix(of_file, hash_string(site->function)),
                       hash_string(site->property) + site->is_store);
    uint32_t *last = table_slot(arena, &last_ordinals, keys[i]);
    ordinals[i] = *last = *last == NONE ? 0 : *last + 1;
  }
  for (uint32_t i = 0; i < analysis->sites.count; i++) {
    keys[i] = hash_mix(keys[i], table_pair(ordinals[i], table_get(&last_ordinals, keys[i])));
  }
  return keys;
}

static uint64_t position_key(Place place) { return table_pair(place.file, place.span.start); }

static void pair_sites(Change *change) {
  const uint64_t *old_keys = site_keys(change, change->old), *keys = site_keys(change, change->current);
  Table by_key = {0};
  for (uint32_t i = 0; i < change->old->sites.count; i++) table_set(change->arena, &by_key, old_keys[i], i);
  change->old_sites = ARENA_ARRAY(change->arena, uint32_t, change->current->sites.count);
  for (uint32_t i = change->current->sites.count; i-- > 0;) {
    change->old_sites[i] = table_get(&by_key, keys[i]);
    if (change->old_sites[i] != NONE)
      table_set(change->arena, &change->sites, position_key(change->current->sites.items[i].place), i);
  }
}

typedef struct {
  const SiteReport *before, *after; // Both NULL for a new access.
} SitePair;

static SitePair site_at(const Change *change, Place place) {
  uint32_t index = table_get(&change->sites, position_key(place));
  if (index == NONE) return (SitePair){0};
  return (SitePair){&change->old->sites.items[change->old_sites[index]],
                    &change->current->sites.items[index]};
}

// Says in `*message` how the access at `place` grew, if it did. True if it became megamorphic.
static bool tell_growth(const Change *change, Place place, const char **message) {
  SitePair site = site_at(change, place);
  if (!site.before || !site.before->maps.count || site.after->maps.count <= site.before->maps.count)
    return false;
  Arena *arena = &change->current->arena;
  *message = arena_format(arena, "%s (was %s, now %u)", *message,
                          counted(arena, site.before->maps.count, "map"), site.after->maps.count);
  return site.after->state == CACHE_MEGAMORPHIC && site.before->state != CACHE_MEGAMORPHIC;
}

static bool is_about_site(const Finding *finding) { return rule_has(finding->rule, RULE_AT_ACCESS); }

// True if one of the finding's accesses became megamorphic.
static bool tell_growths(const Change *change, Finding *finding) {
  bool is_worse = is_about_site(finding) && tell_growth(change, finding->place, &finding->message);
  for (uint32_t i = 0; i < finding->related.count; i++) {
    Related *related = &finding->related.items[i];
    if (related->kind == RELATED_ACCESS) is_worse |= tell_growth(change, related->place, &related->message);
  }
  return is_worse;
}

// The access was as bad before, though no finding stood on it.
static bool is_old_news(const Change *change, const Finding *finding) {
  SitePair site = is_about_site(finding) ? site_at(change, finding->place) : (SitePair){0};
  return site.before && site.before->state >= site.after->state &&
         site.after->heat <= PROMOTION_FACTOR * site.before->heat;
}

// Levels depend on paths, so code that moves, as out of the tests, needs no growth.
static bool was_promoted(const Change *change, const Finding *old, const Finding *current) {
  bool has_moved = strcmp(change->old->files.items[old->place.file].real_path,
                          change->current->files.items[current->place.file].real_path) != 0;
  return old->level == LEVEL_NOTE && current->level > LEVEL_NOTE &&
         (has_moved || current->weight > PROMOTION_FACTOR * old->weight);
}

static uint32_t occurrences(Text text, Text part) {
  uint32_t count = 0;
  for (uint32_t i = 0; i + part.length <= text.length; i++)
    count += memcmp(text.bytes + i, part.bytes, part.length) == 0;
  return count;
}

static bool is_new_code(const Change *change, Place place) {
  uint32_t old_file = table_get(&change->old_files, file_key(change, change->current, place.file));
  Text code = {change->current->files.items[place.file].text.bytes + place.span.start,
               place.span.end - place.span.start};
  return old_file == NONE || occurrences(change->current->files.items[place.file].text, code) >
                                 occurrences(change->old->files.items[old_file].text, code);
}

static void list_old_files(Change *change) {
  for (uint32_t i = 0; i < change->old->files.count; i++)
    table_set(change->arena, &change->old_files, file_key(change, change->old, i), i);
}

// For each finding, the old identity that it continues, or NONE.
static const uint32_t *trace_findings(Change *change, Identities *before) {
  Arena *arena = change->arena;
  list_old_files(change);
  for (uint32_t i = 0; i < before->count; i++) {
    before->items[i].file = renamed(change, before->items[i].file);
    // Code that leaves one file for another is no more new than a renamed file.
    before->items[i].file_is_gone = true;
  }
  Identities after = identities_of(arena, change->current, change->root);
  const uint32_t *matches = identities_match(arena, before, &after);
  for (uint32_t i = 0; i < after.count; i++)
    after.items[i].counts_as_new = matches[i] == NONE && is_new_code(change, after.items[i].place);
  return findings_trace(arena, change->current, &after, matches);
}

bool *change_compare(Arena *arena, const Analysis *old, Analysis *current, const char *root,
                     const Renames *renames) {
  Change change = {.arena = arena, .old = old, .current = current, .root = root, .renames = renames};
  pair_sites(&change);
  Identities before = identities_of(arena, old, root);
  const uint32_t *origins = trace_findings(&change, &before);

  bool *is_known = ARENA_ARRAY(arena, bool, current->findings.count);
  for (uint32_t i = 0; i < current->findings.count; i++) {
    Finding *finding = &current->findings.items[i];
    if (tell_growths(&change, finding)) continue;
    is_known[i] =
        origins[i] == NONE
            ? is_old_news(&change, finding)
            : !was_promoted(&change, &old->findings.items[before.items[origins[i]].finding], finding);
  }
  return is_known;
}

const FileChange *change_by_file(Arena *arena, const Analysis *old, Analysis *current, const char *root,
                                 const Renames *renames) {
  Change change = {.arena = arena, .old = old, .current = current, .root = root, .renames = renames};
  list_old_files(&change);
  FileChange *changes = ARENA_ARRAY(arena, FileChange, current->files.count);
  LineIndex nothing = line_index_build(arena, text_of(""));
  for (uint32_t i = 0; i < current->files.count; i++) {
    const SourceFile *file = &current->files.items[i];
    uint32_t id = table_get(&change.old_files, file_key(&change, current, i));
    const SourceFile *before = id == NONE ? NULL : &old->files.items[id];
    if (before && strcmp(before->real_path, file->real_path) != 0)
      changes[i].moved_from = arena_string(arena, before->path);
    // A dependency that only this revision imports is as it was.
    bool is_same =
        before ? text_equal(before->text, file->text) : strstr(file->real_path, "/node_modules/") != NULL;
    if (!is_same) changes[i].hunks = hunks_between(arena, before ? &before->lines : &nothing, &file->lines);
  }
  return changes;
}
