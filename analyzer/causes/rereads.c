// V8 cannot reuse the result of a megamorphic read, so a function that reads one property of one object again
// and again pays each time. Unlike the family that it reads, that has a cure in the function itself. So the
// costly functions that do so are taken out of their families, and become causes of their own.
#include "causes/blame.h"

// Two reads of a name may be of two objects, as in a comparison. Three seldom are of three.
enum { SURE = 2 };

typedef struct {
  Vec(SlowAccess) accesses; // In the order of their sites.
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
    if (access->evidence < ENOUGH_EVIDENCE || site->rank >= RANK_WORKLOAD) continue;
    Reader *reader = reader_of(all, site->function);
    vec_push(causes->arena, &reader->accesses, *access);
    cost_add(&reader->cost, causes->facts, &site->tally, site->function, access->heat * site->megamorphic,
             PRICE_LOAD_5_MAPS);
  }
}

// How surely two accesses read one property of one object: SURE for a variable that is never reassigned.
static uint32_t sameness(const Site *left, const Site *right) {
  if (left->key != right->key || left->is_store || right->is_store || left->is_on_this != right->is_on_this)
    return 0;
  return left->is_on_this ? SURE : left->variable != right->variable ? 0 : left->variable != NONE ? SURE : 1;
}

// A method is found on the prototype, and must be called on its object.
static bool reads_field(const Causes *causes, const SlowAccess *access) {
  return history_find_key(causes->facts, access->step, site_of(causes, access)->key) != NONE;
}

static bool is_read_again(const Causes *causes, const Reader *reader, uint32_t index) {
  const SlowAccess *accesses = reader->accesses.items;
  uint32_t sum = 0;
  for (uint32_t i = index + 1; i < reader->accesses.count && sum < SURE; i++)
    sum += sameness(site_of(causes, &accesses[index]), site_of(causes, &accesses[i]));
  return sum >= SURE && reads_field(causes, &accesses[index]);
}

static int by_site(const void *left, const void *right) {
  return COMPARE(((const SlowAccess *)left)->site, ((const SlowAccess *)right)->site);
}

static void take_out(Causes *causes, Reader *reader) {
  vec_sort(&reader->accesses, by_site);
  Cause *cause = NULL;
  for (uint32_t i = 0; i < reader->accesses.count; i++) {
    if (!is_read_again(causes, reader, i)) continue;
    if (!cause) cause = family_at(causes, reader->accesses.items[i].site);
    if (cause) cause_add_key(causes, cause, site_of(causes, &reader->accesses.items[i])->key);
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
  for (Reader *reader = all.readers.items; reader < all.readers.items + all.readers.count; reader++)
    if (!reader->holds_family && cost_appraise(&causes->whole, reader->cost).share >= COSTLY_SHARE_OF_REREADS)
      take_out(causes, reader);
  for (uint32_t i = 0; i < count; i++)
    if (causes->items.items[i].kind == CAUSE_MANY_KINDS) drop_taken(&all, &causes->items.items[i]);
}
