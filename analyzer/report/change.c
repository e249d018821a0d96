#include "report/change.h"

#include "base/hash.h"
#include "base/table.h"
#include "project/path.h"
#include "report/identity.h"

// Exploration is a sample, which any edit draws anew. An old note fails a change only past this margin.
enum { PROMOTION_FACTOR = 4 };

typedef struct {
  Arena *arena;
  const Analysis *old;
  Analysis *current;
  const char *root;
  const Renames *renames;
  Table grown_sites;   // From a position to a current site that more maps reach than before.
  uint32_t *old_sites; // By current site.
} Change;

static const char *renamed(const Change *change, const char *path) {
  for (uint32_t i = 0; i < change->renames->count; i++) {
    if (strcmp(change->renames->items[i].from, path) == 0) return change->renames->items[i].to;
  }
  return path;
}

// For each site, a key that the same access has in the other revision. It holds the number of like accesses
// in the function, since nothing tells which is which once one is added.
static uint64_t *site_keys(const Change *change, const Analysis *analysis) {
  Arena *arena = change->arena;
  uint64_t *keys = ARENA_ARRAY(arena, uint64_t, analysis->sites.count), file_key = 0;
  uint32_t *ordinals = ARENA_ARRAY(arena, uint32_t, analysis->sites.count);
  Table last_ordinals = {0};
  for (uint32_t i = 0, file = NONE; i < analysis->sites.count; i++) {
    const SiteReport *site = &analysis->sites.items[i];
    if (site->place.file != file) {
      file = site->place.file;
      const char *path = path_relative(arena, change->root, analysis->files.items[file].real_path);
      file_key = hash_string(analysis == change->old ? renamed(change, path) : path);
    }
    keys[i] = hash_mix(hash_mix(file_key, hash_string(site->function)),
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

static void find_grown_sites(Change *change) {
  const uint64_t *old_keys = site_keys(change, change->old), *keys = site_keys(change, change->current);
  Table by_key = {0};
  for (uint32_t i = 0; i < change->old->sites.count; i++) table_set(change->arena, &by_key, old_keys[i], i);
  change->old_sites = ARENA_ARRAY(change->arena, uint32_t, change->current->sites.count);
  for (uint32_t i = 0; i < change->current->sites.count; i++) {
    const SiteReport *site = &change->current->sites.items[i];
    uint32_t old = change->old_sites[i] = table_get(&by_key, keys[i]);
    uint32_t old_count = old == NONE ? 0 : change->old->sites.items[old].maps.count;
    if (old_count && site->maps.count > old_count)
      table_set(change->arena, &change->grown_sites, position_key(site->place), i);
  }
}

// Says in `*message` how the access at `place` grew, if it did. True if it became megamorphic.
static bool tell_growth(const Change *change, Place place, const char **message) {
  uint32_t index = table_get(&change->grown_sites, position_key(place));
  if (index == NONE) return false;
  const SiteReport *site = &change->current->sites.items[index];
  const SiteReport *old = &change->old->sites.items[change->old_sites[index]];
  Arena *arena = &change->current->arena;
  *message = arena_format(arena, "%s (was %s, now %u)", *message, counted(arena, old->maps.count, "map"),
                          site->maps.count);
  return site->state == CACHE_MEGAMORPHIC && old->state != CACHE_MEGAMORPHIC;
}

// True if one of the finding's accesses became megamorphic.
static bool tell_growths(const Change *change, Finding *finding) {
  bool is_worse = ends_with(finding->rule, "-site") && tell_growth(change, finding->place, &finding->message);
  for (uint32_t i = 0; i < finding->related.count; i++) {
    Related *related = &finding->related.items[i];
    if (related->kind == RELATED_ACCESS) is_worse |= tell_growth(change, related->place, &related->message);
  }
  return is_worse;
}

static bool was_promoted(const Finding *old, const Finding *current) {
  return old->level == LEVEL_NOTE && current->level > LEVEL_NOTE &&
         current->weight > PROMOTION_FACTOR * old->weight;
}

bool *change_compare(Arena *arena, const Analysis *old, Analysis *current, const char *root,
                     const Renames *renames) {
  Change change = {.arena = arena, .old = old, .current = current, .root = root, .renames = renames};
  find_grown_sites(&change);
  Identities before = identities_of(arena, old, root), after = identities_of(arena, current, root);
  for (uint32_t i = 0; i < before.count; i++) {
    before.items[i].file = renamed(&change, before.items[i].file);
    // Code that leaves one file for another is no more new than a renamed file.
    before.items[i].file_is_gone = true;
  }
  const uint32_t *matches = identities_match(arena, &before, &after);

  bool *is_known = ARENA_ARRAY(arena, bool, after.count);
  for (uint32_t i = 0; i < after.count; i++) {
    Finding *finding = &current->findings.items[i];
    bool is_worse = tell_growths(&change, finding);
    is_known[i] = matches[i] != NONE && !is_worse && !was_promoted(&old->findings.items[matches[i]], finding);
  }
  return is_known;
}
