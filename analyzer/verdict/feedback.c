#include "verdict/feedback.h"

#include "base/hash.h"
#include "verdict/thresholds.h"

typedef struct {
  bool is_late;
  ElementsKind widest; // For a creation, the kind that its arrays end up with.
} Lineage;

static Lineage *trace_lineages(Arena *arena, const Facts *facts) {
  Lineage *lineages = ARENA_ARRAY(arena, Lineage, facts->steps.count);
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    const Step *step = &facts->steps.items[i];
    Lineage before = step->parent == NONE ? (Lineage){0} : lineages[step->parent];
    lineages[i].is_late = before.is_late || (step->parent != NONE && !(step->flags & STEP_BUILDING));
    Lineage *creation = &lineages[step->creation];
    if (elements_is_fast(step->elements)) creation->widest = elements_join(creation->widest, step->elements);
  }
  return lineages;
}

static ReceiverType type_of(const Step *creation, RootKind root) {
  if (creation->flags & STEP_PRIMITIVE) return RECEIVER_PRIMITIVE;
  if (root == ROOT_ARRAY) return RECEIVER_ARRAY;
  if (root == ROOT_LITERAL || root == ROOT_DICTIONARY) return RECEIVER_PLAIN;
  return root == ROOT_BUILTIN ? RECEIVER_BUILTIN : RECEIVER_INSTANCE;
}

static Receiver describe(const Facts *facts, const Step *step) {
  const Step *creation = &facts->steps.items[step->creation];
  ReceiverType type = type_of(creation, map_info(facts->maps, creation->map).root_kind);
  return (Receiver){.map = step->map,
                    .kind = type == RECEIVER_PLAIN
                                ? hash_mix(creation->place.file, creation->place.span.start)
                            : type == RECEIVER_ARRAY ? 0
                                                     : creation->map.index,
                    .type = type,
                    .is_dictionary = map_is_dictionary(facts->maps, step->map),
                    .is_synthetic = type == RECEIVER_ARRAY,
                    .is_warm_up = type == RECEIVER_ARRAY,
                    .is_replaced = true,
                    .is_rare = true,
                    .is_late = true};
}

const Receiver *feedback_find(const Feedback *feedback, MapId map) {
  for (uint32_t i = 0; i < feedback->count; i++) {
    if (map_equal(feedback->items[i].map, map)) return &feedback->items[i];
  }
  return NULL;
}

static int commonest_first(const void *left, const void *right) {
  const Receiver *a = left, *b = right;
  if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
  return a->startup != b->startup ? COMPARE(b->startup, a->startup) : COMPARE(a->map.index, b->map.index);
}

static void add_sighting(Receiver *receiver, const Facts *facts, const Lineage *lineages,
                         const Sighting *sighting) {
  const Step *step = &facts->steps.items[sighting->step], *creation = &facts->steps.items[step->creation];
  bool learns_kind = creation->kind == STEP_ARRAY || creation->kind == STEP_PRESIZED;
  receiver->is_synthetic &= creation->place.file == NONE;
  receiver->is_warm_up &= learns_kind && step->elements != lineages[step->creation].widest;
  receiver->is_replaced &= sighting->is_replaced;
  receiver->is_late &= lineages[sighting->step].is_late;
  receiver->startup += sighting->tally.startup;
  receiver->episodes += sighting->tally.episodes;
  receiver->executions += sighting->tally.startup + sighting->tally.explored;
  receiver->is_rare &= sighting->is_rare;
  receiver->together += sighting->together;
  receiver->absent += sighting->absent;
  receiver->is_approximate |= sighting->is_doubtful && receiver->type != RECEIVER_ARRAY;
  receiver->supplied += sighting->supplied;
  receiver->weight += sighting->weight + (sighting->tally.startup > 0 ? STARTUP_WEIGHT : 0);
}

static EvidenceLevel evidence_of(const Receiver *receiver, double all) {
  if (receiver->startup > 0) return EVIDENCE_EXACT;
  bool is_routine = receiver->together >= STRONG_MEETINGS &&
                    receiver->together >= STRONG_TOGETHER * receiver->episodes &&
                    receiver->weight >= STRONG_SHARE * all;
  bool is_unguessed = receiver->supplied == 0 && receiver->weight >= STRONG_CREDIBILITY * receiver->episodes;
  return is_routine && is_unguessed && receiver->type != RECEIVER_ARRAY ? EVIDENCE_STRONG : EVIDENCE_WEAK;
}

static bool has_wider(const Facts *facts, const Feedback *feedback, const Receiver *receiver) {
  for (uint32_t i = 0; i < feedback->count; i++) {
    if (map_widens_to(facts->maps, receiver->map, feedback->items[i].map)) return true;
  }
  return false;
}

// A wider array takes the place of a narrower in the cache. One whose allocation site learns the wider kind
// never comes back, though the interpreter goes on making it.
static void drop_replaced(const Facts *facts, Feedback *feedback) {
  for (uint32_t i = feedback->count; i-- > 0;) {
    const Receiver *receiver = &feedback->items[i];
    if ((receiver->is_replaced || receiver->is_warm_up) && has_wider(facts, feedback, receiver))
      feedback->items[i] = feedback->items[--feedback->count];
  }
}

// The weights were fitted to single samples, so of several, only the maps of a typical one count.
// Where all are rare, the commonest stands for them.
static void drop_rare(Feedback *feedback) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < feedback->count; i++)
    if (!feedback->items[i].is_rare) feedback->items[kept++] = feedback->items[i];
  if (kept == 0 && feedback->count > 0) {
    vec_sort(feedback, commonest_first);
    kept = 1;
  }
  feedback->omits_rare = kept < feedback->count;
  feedback->count = kept;
}

// `room` has a place for each of the site's sightings.
static Feedback gather(Receiver *room, const Facts *facts, const Lineage *lineages, const Site *site) {
  Feedback feedback = {.items = room};
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    Receiver *receiver = (Receiver *)feedback_find(&feedback, sighting->map);
    if (!receiver) {
      receiver = &feedback.items[feedback.count++];
      *receiver = describe(facts, &facts->steps.items[sighting->step]);
    }
    add_sighting(receiver, facts, lineages, sighting);
  }
  drop_rare(&feedback);
  if (site->tally.explored == 0 && site->kind == SITE_NAMED) drop_replaced(facts, &feedback);
  for (uint32_t i = 0; i < feedback.count; i++) feedback.weight += feedback.items[i].weight;
  for (uint32_t i = 0; i < feedback.count; i++)
    feedback.items[i].evidence = evidence_of(&feedback.items[i], feedback.weight);
  vec_sort(&feedback, commonest_first);
  return feedback;
}

Feedback *feedback_gather(Arena *arena, const Facts *facts) {
  const Lineage *lineages = trace_lineages(arena, facts);
  Feedback *all = ARENA_ARRAY(arena, Feedback, facts->sites.count);
  Vec(Receiver) room = {0}; // Most sightings are rare, or share their map with another.
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    if (site->sightings.count == 0) continue;
    vec_reserve(arena, &room, site->sightings.count);
    all[i] = gather(room.items, facts, lineages, site);
    all[i].items = arena_copy(arena, room.items, all[i].count * sizeof(Receiver));
  }
  return all;
}
