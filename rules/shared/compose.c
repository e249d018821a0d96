// Builds findings from causes: their places, the accesses that suffer, and the way from one to the other.
#include "rules/shared/witness.h"

static void add_function_path(Buffer *path, const Facts *facts, uint32_t id) {
  if (id == NONE || facts->functions.items[id].parent == NONE) return;
  const Function *function = &facts->functions.items[id];
  add_function_path(path, facts, function->parent);
  if (!*function->name) return;
  if (path->count > 0) buffer_add_char(path, '.');
  buffer_add_string(path, function->name);
}

static const char *function_path(Check *check, uint32_t function) {
  Buffer path = {.arena = check->out->arena};
  add_function_path(&path, check->facts, function);
  return buffer_string(&path);
}

Finding *finding_at(Check *check, Place place, uint32_t function, Level level) {
  Finding finding = {.rule = check->rule->id,
                     .level = level,
                     .place = place,
                     .function = function_path(check, function),
                     .subject = "",
                     .confidence = 1};
  vec_push(check->out->arena, check->out, finding);
  return vec_last(check->out);
}

bool is_made_up(const Finding *finding, Cost cost) {
  return finding->share_basis == SHARE_GUESSED && !cost_is_real(cost) && !cost.is_marked;
}

// Whether another sample of made-up calls may well make it a warning. What its rule holds to be a note seldom
// becomes one, and is worth a second look only if it is dear.
static bool is_near_warning(const Check *check, Level level, Cost cost, Effort effort, bool is_routine) {
  Cost judged = {0};
  cost_merge(&judged, cost, level == LEVEL_WARNING ? DOUBTFUL_WITHIN : 1 / DEAR_NOTE_FACTOR);
  return cost_repays(check, judged, effort, is_routine && level == LEVEL_WARNING);
}

void finding_charge(const Check *check, Finding *finding, Cost cost, Effort effort, bool is_routine) {
  Appraisal appraisal = cost_appraise(&check->causes->whole, cost);
  bool is_guessed = appraisal.basis == SHARE_GUESSED;
  finding->weight = is_guessed ? cost.time * finding->confidence : cost.real_time;
  finding->share = appraisal.share;
  finding->share_basis = appraisal.basis;
  // Many tests that show the fault also show what it costs, whatever made-up calls add.
  bool is_overruled = is_guessed && finding->witness.tests >= DECIDING_TESTS && !cost.is_marked;
  finding->is_doubtful = is_made_up(finding, cost) && !is_overruled &&
                         is_near_warning(check, finding->level, cost, effort, is_routine);
  if (finding->level == LEVEL_WARNING && (is_overruled || !cost_repays(check, cost, effort, is_routine)))
    finding->level = LEVEL_NOTE;
}

// The code that was not found may set the same fields in a base class, or never give the answer that was
// guessed.
static bool rests_on_unresolved_import(const Facts *facts, const Cause *cause) {
  if (cause->step == NONE || cause_is_family(cause->kind)) return false;
  return (facts->steps.items[cause->step].flags | step_creation(facts, cause->step)->flags) & STEP_UNRESOLVED;
}

Finding *finding_for(Check *check, const Cause *cause, Level level) {
  if (level > LEVEL_NOTE && rests_on_unresolved_import(check->facts, cause)) level = LEVEL_NOTE;
  Finding *finding = finding_at(check, cause->place, cause->function, level);
  finding->subject = key_name(check, cause->key);
  finding->confidence = (float)cause->confidence;
  finding->witness = witness_of_cause(check->facts, cause);
  Impact impact = cause_impact(check->facts, cause);
  // A swap is slow whatever object comes, so no guess is in it.
  bool swaps_in_bulk =
      cause->kind == CAUSE_PROTOTYPE_SWAP && is_made_in_bulk(&check->facts->steps.items[cause->step]);
  finding_charge(check, finding, cause->cost, cause_effort(check, cause),
                 impact.has_strong_evidence || swaps_in_bulk);
  if (check->rule->cure) finding->remedy = check->rule->cure(check, cause, finding->level);
  finding->access_count = impact.count > 0 ? impact.count : cause->accesses.count;
  for (uint32_t i = 0; i < cause->named; i++) {
    const Site *site = &check->facts->sites.items[cause->accesses.items[i].site];
    const char *label = check->rule->label_access(check, cause, site);
    if (cause_is_family(cause->kind)) {
      finding_relate_peer(check, finding, site->place, site->function, label);
    } else {
      finding_relate(check, finding, RELATED_ACCESS, site->place, label);
    }
  }
  return finding;
}

void finding_relate(Check *check, Finding *finding, RelatedKind kind, Place place, const char *message) {
  if (place.file == NONE || (kind != RELATED_ACCESS && place_equal(place, finding->place))) return;
  for (uint32_t i = 0; i < finding->related.count; i++)
    if (finding->related.items[i].kind == kind && place_equal(finding->related.items[i].place, place)) return;
  vec_push(check->out->arena, &finding->related, (Related){.kind = kind, .place = place, .message = message});
}

void finding_relate_peer(Check *check, Finding *finding, Place place, uint32_t function,
                         const char *message) {
  uint32_t count = finding->related.count;
  finding_relate(check, finding, RELATED_ACCESS, place, message);
  if (finding->related.count > count) vec_last(&finding->related)->function = function_path(check, function);
}

void finding_relate_merged(Check *check, Finding *finding, const Cause *cause, const char *predicate) {
  for (uint32_t i = 0; i < cause->merged.count && i < MAX_RELATED_CAUSES; i++) {
    const Cause *other = &check->causes->items.items[cause->merged.items[i]];
    const char *message =
        other->key == NONE ? predicate : check_text(check, "`%s` %s", key_name(check, other->key), predicate);
    if (other->accesses.count > 1)
      message = check_text(check, "%s (%u accesses)", message, other->accesses.count);
    uint32_t count = finding->related.count;
    finding_relate(check, finding, RELATED_CAUSE, other->place, message);
    if (finding->related.count == count) continue;
    vec_last(&finding->related)->function = function_path(check, other->function);
    vec_last(&finding->related)->subject = key_name(check, other->key);
    vec_last(&finding->related)->is_confident = !other->is_indirect && other->confidence >= MIN_CONFIDENCE;
  }
}

static void add_flow(Check *check, Finding *finding, Place place, const char *message) {
  if (place.file == NONE) return;
  vec_push(check->out->arena, &finding->flow, (FlowStep){place, message});
}

void finding_trace(Check *check, Finding *finding, const Cause *cause) {
  Place creation = step_creation(check->facts, cause->step)->place;
  if (!place_equal(creation, finding->place)) add_flow(check, finding, creation, "created here");
  add_flow(check, finding, finding->place, finding->label);
  if (cause->accesses.count == 0) return;
  const Site *site = &check->facts->sites.items[cause->accesses.items[0].site];
  if (!place_equal(site->place, finding->place))
    add_flow(check, finding, site->place, check->rule->label_access(check, cause, site));
}
