// A finding shows its costliest accesses and only counts the rest, and a general copier is no finding to act
// on. So a function's megamorphic accesses that neither shows, and that are costly by themselves, become a
// family of their own.
#include "causes/blame.h"

// A site is accounted for if a finding shows it, or if the cure of some store or literal covers it.
static bool *find_accounted(const Causes *causes) {
  bool *is_accounted = ARENA_ARRAY(causes->arena, bool, causes->facts->sites.count);
  for (const Cause *cause = causes->items.items; cause < causes->items.items + causes->items.count; cause++) {
    bool is_family = cause_is_family(cause->kind);
    if (cause->is_merged || cause->is_indirect || !(is_family || cause_is_split(cause->kind))) continue;
    uint32_t count = is_family ? cause->named : cause->accesses.count;
    for (uint32_t i = 0; i < count; i++)
      if (cause->accesses.items[i].evidence >= ENOUGH_EVIDENCE)
        is_accounted[cause->accesses.items[i].site] = true;
  }
  return is_accounted;
}

typedef struct {
  Vec(SlowAccess) accesses;
  Cost cost;
  uint32_t worst; // Among `accesses`.
} Remainder;

static void add_family(Causes *causes, const Remainder *remainder) {
  Cause *cause = family_at(causes, remainder->accesses.items[remainder->worst].site);
  if (!cause) return;
  for (uint32_t i = 0; i < remainder->accesses.count; i++)
    cause_add_access(causes, cause, remainder->accesses.items[i]);
}

void find_costly_accesses(Causes *causes) {
  if (!causes->whole.has_workload) return;
  bool *is_accounted = find_accounted(causes);
  Table by_function = {0};
  Vec(Remainder) remainders = {0};
  for (const Cause *cause = causes->items.items; cause < causes->items.items + causes->items.count; cause++) {
    if (cause->is_merged || !(cause_is_family(cause->kind) || cause_is_split(cause->kind))) continue;
    for (uint32_t i = 0; i < cause->accesses.count; i++) {
      const SlowAccess *access = &cause->accesses.items[i];
      const Site *site = &causes->facts->sites.items[access->site];
      if (is_accounted[access->site] || access->evidence < ENOUGH_EVIDENCE || access->is_foreign ||
          site->state != CACHE_MEGAMORPHIC)
        continue;
      is_accounted[access->site] = true;
      uint32_t *slot = table_slot(causes->arena, &by_function, site->function);
      if (*slot == NONE) {
        *slot = remainders.count;
        vec_push(causes->arena, &remainders, (Remainder){0});
      }
      Remainder *remainder = &remainders.items[*slot];
      vec_push(causes->arena, &remainder->accesses, *access);
      cost_merge(&remainder->cost, access->cost, 1);
      if (access->cost.time > remainder->accesses.items[remainder->worst].cost.time)
        remainder->worst = remainder->accesses.count - 1;
    }
  }
  for (uint32_t i = 0; i < remainders.count; i++)
    if (workload_pays_for(&causes->whole, remainders.items[i].cost)) add_family(causes, &remainders.items[i]);
}
