// V8 cannot reuse the result of a megamorphic read, so a function that reads one property of one object again
// and again pays each time. Unlike the family that it reads, that has a cure in the function itself. So the
// costly functions that do so are taken out of their families, and become causes of their own.
#include "causes/blame.h"

// So many reads must run where one would do.
static const double MIN_READS = 1.25;

typedef struct {
  Vec(SlowAccess) accesses;
  IdVec reads; // All that may be megamorphic, since those in a family change with the client's choices.
  Cost cost;
  bool holds_family; // A family stands in it.
  bool is_taken;
} Reader;

typedef struct {
  Causes *causes;
  Table by_function;
  Vec(Reader) readers;
} Readers;

static const Site *site_of(const Causes *causes, const SlowAccess *access) {
  return &causes->facts->sites.items[access->site];
}

static Reader *reader_of(Readers *all, uint32_t function) {
  uint32_t *slot = table_slot(all->causes->arena, &all->by_function, function);
  if (*slot == NONE) {
    *slot = all->readers.count;
    vec_push(all->causes->arena, &all->readers, (Reader){0});
  }
  return &all->readers.items[*slot];
}

static void add_family(Readers *all, const Cause *family) {
  const Causes *causes = all->causes;
  reader_of(all, family->function)->holds_family = true;
  for (uint32_t i = 0; i < family->accesses.count; i++) {
    const SlowAccess *access = &family->accesses.items[i];
    const Site *site = site_of(causes, access);
    if (access->evidence < ENOUGH_EVIDENCE || site->rank >= RANK_WORKLOAD || site->function == NONE) continue;
    Reader *reader = reader_of(all, site->function);
    vec_push(causes->arena, &reader->accesses, *access);
    cost_add(&reader->cost, causes->facts, &site->tally, site->function, access->heat * site->megamorphic,
             PRICE_LOAD_5_MAPS);
  }
}

static bool are_same_read(const Site *left, const Site *right) {
  return left->key == right->key && left->binding != NONE && left->binding == right->binding;
}

static bool is_read_again(const Facts *facts, const IdVec *reads, uint32_t index) {
  const Site *first = &facts->sites.items[reads->items[index]];
  uint64_t runs = tally_total(&first->tally), most = runs;
  for (uint32_t i = index + 1; i < reads->count; i++) {
    const Site *later = &facts->sites.items[reads->items[i]];
    if (!are_same_read(first, later)) continue;
    runs += tally_total(&later->tally);
    if (tally_total(&later->tally) > most) most = tally_total(&later->tally);
  }
  // Reads in branches that exclude each other run at most once for each call, all together.
  const Tally *calls = &facts->functions.items[first->function].calls;
  bool run_together = runs > (first->tally.explored > 0 ? tally_total(calls) : calls->startup);
  // Two calls of a method are how it is meant to be used. A test for it, and then a call, is not.
  return run_together && (double)runs >= MIN_READS * (double)most && !first->is_called;
}

static void find_slow_reads(Readers *all) {
  const Facts *facts = all->causes->facts;
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    if (site->key == NONE || site->is_store || site->megamorphic < POSSIBLY_MEGAMORPHIC) continue;
    uint32_t reader = table_get(&all->by_function, site->function);
    if (reader < all->readers.count) vec_push(all->causes->arena, &all->readers.items[reader].reads, id);
  }
}

static void take_out(Causes *causes, Reader *reader) {
  const Site *sites = causes->facts->sites.items;
  IdVec reads = reader->reads;
  Cause *cause = NULL;
  for (uint32_t i = 0; i < reads.count; i++) {
    if (!is_read_again(causes->facts, &reads, i)) continue;
    if (!cause) cause = family_at(causes, reads.items[i]);
    if (!cause) continue;
    cause_add_key(causes, cause, sites[reads.items[i]].key);
    vec_push(causes->arena, &cause->rereads, reads.items[i]);
  }
  reader->is_taken = cause != NULL;
  for (uint32_t i = 0; cause && i < reader->accesses.count; i++)
    cause_add_access(causes, cause, reader->accesses.items[i]);
}

static void drop_taken(Readers *all, Cause *family) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < family->accesses.count; i++) {
    SlowAccess access = family->accesses.items[i];
    if (!reader_of(all, site_of(all->causes, &access)->function)->is_taken)
      family->accesses.items[kept++] = access;
  }
  family->accesses.count = kept;
}

void find_rereads(Causes *causes) {
  Readers all = {.causes = causes};
  uint32_t count = causes->items.count;
  for (uint32_t i = 0; i < count; i++)
    if (causes->items.items[i].kind == CAUSE_MANY_KINDS) add_family(&all, &causes->items.items[i]);
  find_slow_reads(&all);
  for (Reader *reader = all.readers.items; reader < all.readers.items + all.readers.count; reader++)
    if (!reader->holds_family && cost_appraise(&causes->whole, reader->cost).share >= COSTLY_SHARE_OF_REREADS)
      take_out(causes, reader);
  for (uint32_t i = 0; i < count; i++)
    if (causes->items.items[i].kind == CAUSE_MANY_KINDS) drop_taken(&all, &causes->items.items[i]);
}
