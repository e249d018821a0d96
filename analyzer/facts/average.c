#include "facts/average.h"

#include "facts/operations.h"

static uint32_t mean_of(uint64_t sum, uint32_t samples) { return (uint32_t)((sum + samples / 2) / samples); }

static uint32_t at_least_one(uint32_t mean, uint64_t sum) { return mean == 0 && sum > 0 ? 1 : mean; }

static bool is_rare(const Tally *tally, uint32_t samples) {
  return tally->startup == 0 && tally->episodes > 0 && mean_of(tally->episodes, samples) == 0;
}

// Returns the factor by which its executions have shrunk.
static double average(Tally *tally, uint32_t samples) {
  uint64_t before = tally_total(tally);
  tally->explored = at_least_one(mean_of(tally->explored, samples), tally->explored);
  tally->episodes = at_least_one(mean_of(tally->episodes, samples), tally->episodes);
  tally->repeated = mean_of(tally->repeated, samples);
  tally->credible = mean_of(tally->credible, samples);
  return before ? (double)tally_total(tally) / (double)before : 1;
}

static uint32_t shrunk(uint64_t count, double factor) { return (uint32_t)((double)count * factor + 0.5); }

// The same for a part of `whole`, where it matters whether that is none of it or all.
static uint32_t shrunk_part(uint32_t part, uint64_t whole, double factor) {
  uint32_t count = at_least_one(shrunk(part, factor), part);
  return part < whole && count > 1 && count == shrunk(whole, factor) ? count - 1 : count;
}

static uint32_t samples_with(const Sighting *sighting, uint32_t samples) {
  return sighting->tally.startup > 0 || sighting->logs > samples ? samples : sighting->logs;
}

static bool is_commoner(const Sighting *left, const Sighting *right, uint32_t samples) {
  int order = COMPARE(samples_with(left, samples), samples_with(right, samples));
  if (order == 0) order = COMPARE(left->tally.episodes, right->tally.episodes);
  return order != 0 ? order > 0 : left < right;
}

// A typical sample has what half of them show. Where histories are so many that each is seldom seen, it has
// as many as they show on average.
static void mark_rare(const Site *site, uint32_t samples) {
  Sightings all = site->sightings;
  Sighting *end = all.items + all.count;
  uint32_t shown = site->crowded_out;
  for (const Sighting *sighting = all.items; sighting < end; sighting++)
    shown += samples_with(sighting, samples);
  for (Sighting *sighting = all.items; sighting < end; sighting++) {
    if (2 * samples_with(sighting, samples) >= samples) continue;
    uint32_t rank = 0;
    for (const Sighting *other = all.items; other < end; other++)
      rank += is_commoner(other, sighting, samples);
    sighting->is_rare = rank >= shown / samples;
  }
}

static void average_sighting(Sighting *sighting, uint32_t samples) {
  Sighting sum = *sighting;
  // One that stands for many seldom histories counts as in the samples that have it.
  if (!sum.is_rare && 2 * samples_with(&sum, samples) < samples) samples = sum.logs;
  double factor = average(&sighting->tally, samples);
  sighting->together = mean_of(sum.together, samples);
  sighting->weight /= (float)samples;
  sighting->supplied =
      sum.supplied == sum.tally.explored ? sighting->tally.explored : mean_of(sum.supplied, samples);
  sighting->absent = shrunk_part(sum.absent, tally_total(&sum.tally), factor);
  sighting->smis = shrunk(sum.smis, factor);
  sighting->doubles = shrunk(sum.doubles, factor);
}

static void average_site(Site *site, uint32_t samples) {
  average(&site->tally, samples);
  average(&site->unknown, samples);
  average(&site->unlisted, samples);
  if (site->sightings.count > 0) mark_rare(site, samples);
  for (uint32_t i = 0; i < site->sightings.count; i++)
    if (site->sightings.items[i].logs > 0) average_sighting(&site->sightings.items[i], samples);
}

// Which entries of one of an operation's lists a typical sample has, as in mark_rare. `logs` has a count for
// each, and `shown` is the sum of the lists' lengths. Gives their number, and puts them first in `order`.
static uint32_t find_usual(const uint8_t *logs, uint32_t count, uint32_t samples, uint32_t shown,
                           uint32_t *order) {
  uint32_t usual = 0, last = count, least = at_least_one(shown / samples, shown);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t rank = 0;
    for (uint32_t j = 0; j < count; j++) rank += logs[j] > logs[i] || (logs[j] == logs[i] && j < i);
    order[2U * logs[i] >= samples || rank < least ? usual++ : --last] = i;
  }
  return usual;
}

static void set_rare_names_last(Operation *operation) {
  const Operation sum = *operation;
  uint32_t order[KEPT_NAMES];
  operation->rare_names = (uint8_t)(sum.name_count - find_usual(sum.name_logs, sum.name_count, sum.logs,
                                                                sum.logged_names, order));
  for (uint32_t i = 0; i < sum.name_count; i++) operation->names[i] = sum.names[order[i]];
}

static void set_rare_operands_last(Operation *operation) {
  const Operation sum = *operation;
  uint32_t order[KEPT_OPERANDS];
  uint8_t logs[KEPT_OPERANDS] = {0};
  uint32_t shown = sum.logged_operands;
  for (uint32_t i = 0; i < sum.operand_count; i++) {
    logs[i] = sum.operands[i].logs;
    if (logs[i] == MOST_LOGS) shown += sum.logs;
  }
  operation->rare_operands =
      (uint8_t)(sum.operand_count - find_usual(logs, sum.operand_count, sum.logs, shown, order));
  for (uint32_t i = 0; i < sum.operand_count; i++) operation->operands[i] = sum.operands[order[i]];
}

static void average_operation(Operation *operation, uint32_t samples) {
  uint64_t whole = tally_total(&operation->tally);
  double factor = average(&operation->tally, samples);
  for (int mark = 0; mark < MARK_COUNT; mark++) average(&operation->marks[mark], samples);
  for (uint32_t i = 0; i < operation->operand_count; i++)
    operation->operands[i].count = shrunk_part(operation->operands[i].count, whole, factor);
  operation->properties = shrunk(operation->properties, factor);
  if (operation->logs == 0) return;
  set_rare_names_last(operation);
  set_rare_operands_last(operation);
}

static void average_steps(Facts *facts, uint32_t samples) {
  facts->step_means = ARENA_ARRAY(&facts->arena, StepMean, facts->steps.count);
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    Step *step = &facts->steps.items[id];
    facts->step_means[id] = (StepMean){(float)step->tally.explored / (float)samples,
                                       (float)step->tally.credible / (float)samples};
    if (is_rare(&step->tally, samples)) step->flags |= STEP_RARE;
    average(&step->tally, samples);
  }
}

void facts_average(Facts *facts, uint32_t samples) {
  facts->samples = samples;
  for (uint32_t i = 0; i < facts->sites.count; i++) average_site(&facts->sites.items[i], samples);
  for (uint32_t i = 0; i < facts->operations.count; i++)
    average_operation(&facts->operations.items[i], samples);
  average_steps(facts, samples);
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    average(&facts->functions.items[i].calls, samples);
    facts->functions.items[i].episode_accesses /= samples;
  }
  for (uint32_t i = 0; i < facts->prototype_events.count; i++)
    average(&facts->prototype_events.items[i].tally, samples);
}
