// Steps that leave an object in a slow state, and the later accesses that pay for them.
#include "causes/blame.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"

typedef struct {
  Causes *causes;
  uint32_t site;
  const Sighting *sighting;
  double heat;
} Visit;

static bool is_blameless(const Step *step) {
  return step->place.file == NONE || step->flags & (STEP_ERROR_PATH | STEP_GENERATED);
}

static Cause *cause_of_step(Causes *causes, CauseKind kind, uint32_t id) {
  const Step *step = &causes->facts->steps.items[id];
  Cause *cause = cause_at(causes, kind, step->place, id);
  cause_add_key(causes, cause, step->key);
  return cause;
}

static CauseKind dictionary_cause(const Step *step) {
  return step->kind == STEP_DELETE ? CAUSE_DELETE : CAUSE_DICTIONARY;
}

// `share` is the part of the sighting's executions that pay.
static void charge(const Visit *visit, CauseKind kind, uint32_t id, double share) {
  const Facts *facts = visit->causes->facts;
  if (share <= 0 || is_blameless(&facts->steps.items[id])) return;
  SlowAccess access = {.site = visit->site,
                       .step = visit->sighting->step,
                       .other = NONE,
                       .heat = visit->heat * share,
                       .evidence = sighting_evidence(&facts->sites.items[visit->site], visit->sighting)};
  Cause *cause = cause_of_step(visit->causes, kind, id);
  if (!cause_add_access(visit->causes, cause, access)) return;
  cause->step = id;
  cause->key = facts->steps.items[id].key;
}

static double share_of(const Sighting *sighting, uint32_t count) {
  return (double)count / (double)tally_total(&sighting->tally);
}

static void visit_dictionary(const Visit *visit, const Site *site, uint32_t id) {
  const Step *step = &visit->causes->facts->steps.items[id];
  if (step->flags & STEP_EXPORTS || is_blameless(step)) return;
  if (site->key != NONE) {
    // A table's methods are looked up by name too, but they are not its own.
    bool is_instance = step_creation(visit->causes->facts, id)->kind == STEP_CONSTRUCT;
    charge(visit, dictionary_cause(step), id,
           is_instance ? 1 : 1 - share_of(visit->sighting, visit->sighting->absent));
  } else if (site->kind == SITE_KEYED && (!site->is_store || step->parent == NONE)) {
    cause_of_step(visit->causes, dictionary_cause(step), id)->keyed_heat += visit->heat;
  }
}

static void visit_widened(const Visit *visit, uint32_t id) {
  const Facts *facts = visit->causes->facts;
  const Sighting *sighting = visit->sighting;
  const Step *step = &facts->steps.items[id];
  if (is_blameless(step)) return;
  bool holds_anything = map_info(facts->maps, step->map).elements >= PACKED_ELEMENTS;
  if (!holds_anything && step->parent == NONE) return;
  uint32_t numbers = holds_anything ? sighting->doubles + sighting->smis : sighting->smis;
  Cause *cause = cause_of_step(visit->causes, CAUSE_WIDENING, id);
  cause->keyed_heat += visit->heat;
  cause->double_heat += visit->heat * share_of(sighting, sighting->doubles);
  charge(visit, CAUSE_WIDENING, id, share_of(sighting, numbers));
}

static void visit_sighting(const Visit *visit) {
  const Site *site = &visit->causes->facts->sites.items[visit->site];
  const History *history = &visit->causes->histories.items[visit->sighting->step];
  bool reads_elements = site->key == NONE;
  if (history->dictionary != NONE) visit_dictionary(visit, site, history->dictionary);
  if (history->sparse != NONE && reads_elements) charge(visit, CAUSE_SPARSE, history->sparse, 1);
  // The elements that a method such as `forEach` passes on are counted at its name.
  bool visits_doubles = visit->sighting->doubles > 0;
  if (history->widening != NONE && (reads_elements || visits_doubles))
    visit_widened(visit, history->widening);
  // Array methods read the elements too. They do not count if the array changes again: it was still being
  // filled.
  if (history->holes != NONE && !site->is_store &&
      (reads_elements || (history->first_child == NONE && site->tally.explored == 0)))
    charge(visit, CAUSE_HOLES, history->holes, 1);
}

static bool is_slow(const History *history) {
  return history->dictionary != NONE || history->holes != NONE || history->sparse != NONE ||
         history->widening != NONE;
}

static void find_accesses(Causes *causes) {
  for (uint32_t id = 0; id < causes->facts->sites.count; id++) {
    const Site *site = &causes->facts->sites.items[id];
    if (site->on_error_path || causes_pass_over(causes, site)) continue;
    for (uint32_t i = 0; i < site->sightings.count; i++) {
      const Sighting *sighting = &site->sightings.items[i];
      if (sighting->step == NONE || !is_slow(&causes->histories.items[sighting->step])) continue;
      if (tally_total(&sighting->tally) == 0 || site_map_index(site, sighting->map) == NONE) continue;
      if (sighting_is_misguess(&causes->histories, id, sighting)) continue;
      visit_sighting(&(Visit){causes, id, sighting, sighting_heat(site, sighting)});
    }
  }
}

// What the step costs each time, apart from the accesses that it slows; PRICE_COUNT for nothing.
static Price operation_price(const Step *step) {
  switch (step->kind) {
    case STEP_DELETE: return PRICE_DELETE;
    case STEP_ACCESSOR: return PRICE_GETTER_IN_LITERAL;
    case STEP_SET_PROTOTYPE:
      return step->flags & STEP_IN_LITERAL ? PRICE_PROTO_IN_LITERAL : PRICE_SET_PROTOTYPE;
    default: return PRICE_COUNT;
  }
}

static void count_operation(Causes *causes, CauseKind kind, uint32_t id) {
  const Step *step = &causes->facts->steps.items[id];
  Cause *cause = cause_of_step(causes, kind, id);
  double heat = event_heat(&step->tally, step->flags);
  if (operation_price(step) != PRICE_COUNT)
    cost_add(&cause->own_cost, causes->facts, &step->tally, step->function, heat, operation_price(step));
  cause->own_heat += heat;
  cause->own_run_heat += heat_is_marked(heat) ? heat : tally_counted_heat(&step->tally);
  cause->own_evidence += step_evidence(step);
}

static void find_operations(Causes *causes) {
  for (uint32_t id = 0; id < causes->facts->steps.count; id++) {
    const Step *step = &causes->facts->steps.items[id];
    if (is_blameless(step) || causes->histories.items[id].is_misguessed) continue;
    if (causes_are_measured(causes) && !causes->filter->steps_of_run[id]) continue;
    if (causes->histories.items[id].dictionary == id) {
      if (!(step->flags & STEP_EXPORTS)) count_operation(causes, dictionary_cause(step), id);
    } else if (step->kind == STEP_SET_PROTOTYPE) {
      count_operation(causes, CAUSE_PROTOTYPE_SWAP, id);
    }
  }
}

void find_events(Causes *causes) {
  find_operations(causes);
  find_accesses(causes);
}
