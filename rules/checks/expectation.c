// expectation: an access under a `shapelint-expect` comment sees more maps than the comment allows, or the
// analysis cannot show that it does not.
#include "rules/expectation.h"

#include "rules/shared/check.h"

static bool is_unguessed(const Sighting *sighting) {
  return sighting->tally.startup > 0 || (sighting->tally.credible > 0 && sighting->supplied == 0);
}

static uint32_t count_maps(const Site *site, bool counts_guesses) {
  const Sighting *sightings = site->sightings.items;
  uint32_t count = 0;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    bool is_new = counts_guesses || is_unguessed(&sightings[i]);
    for (uint32_t j = 0; j < i && is_new; j++)
      is_new =
          !map_equal(sightings[j].map, sightings[i].map) || !(counts_guesses || is_unguessed(&sightings[j]));
    count += is_new;
  }
  return count;
}

// An input that is used as an array gets a made-up elements kind, so its map is not known.
static bool saw_unknown(const Site *site) {
  return tally_total(&site->unknown) > 0 || site->saw_doubtful || site->overflowed;
}

static void find_handover(Pin *pin, const Facts *facts, const Site *site, const Forks *forks) {
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    for (uint32_t j = 0; sighting->is_doubtful && j < forks->handovers.count && !pin->handover.span.end;
         j++) {
      const Handover *handover = &forks->handovers.items[j];
      if (handover->creation == facts->steps.items[sighting->step].creation) pin->handover = handover->call;
    }
  }
}

static void observe_access(PinnedAccess *access, const Site *site, bool is_varied) {
  uint32_t maps = count_maps(site, false), possible = count_maps(site, true);
  if (maps > access->maps) {
    access->maps = maps;
    access->needs_setting = is_varied;
  }
  if (possible > access->possible_maps) access->possible_maps = possible;
  access->is_reached |= tally_total(&site->tally) > 0;
  access->is_on_error_path |= site->on_error_path;
  access->saw_unknown |= saw_unknown(site);
}

void pin_observe(Arena *arena, Pin *pin, const Facts *facts, const Forks *forks, bool is_varied) {
  pin->target = facts->target;
  for (uint32_t id = 0; id < facts->sites.count && !is_varied; id++) {
    const Site *site = &facts->sites.items[id];
    if (place_contains(pin->scope, site->place) && site->kind != SITE_ITERATED)
      vec_push(arena, &pin->accesses, (PinnedAccess){.site = id});
  }
  for (uint32_t i = 0; i < pin->accesses.count; i++) {
    const Site *site = &facts->sites.items[pin->accesses.items[i].site];
    observe_access(&pin->accesses.items[i], site, is_varied);
    pin->is_explored |= site->tally.explored > 0;
    find_handover(pin, facts, site, forks);
  }
}

static CacheState limit_of(const Pin *pin) {
  return text_is(pin->claim, cache_state_name(CACHE_POLYMORPHIC)) ? CACHE_POLYMORPHIC : CACHE_MONOMORPHIC;
}

bool pin_stands(const Pin *pin) {
  for (uint32_t i = 0; i < pin->accesses.count; i++) {
    const PinnedAccess *access = &pin->accesses.items[i];
    bool falls = access->saw_unknown || cache_state(pin->target, access->possible_maps) > limit_of(pin);
    if (falls && !access->is_on_error_path) return false;
  }
  return pin->accesses.count > 0 && !pin->is_doubted;
}

static uint32_t maps_before_detours(const PinnedAccess *access) {
  return access->possible_maps ? access->possible_maps : 1;
}

static uint32_t maps_added(const PinnedAccess *access, const Site *site) {
  uint32_t maps = count_maps(site, true), before = maps_before_detours(access);
  return maps > before ? maps - before : 0;
}

bool pin_is_affected(const Pin *pin, const Facts *detour) {
  for (uint32_t i = 0; i < pin->accesses.count; i++) {
    const PinnedAccess *access = &pin->accesses.items[i];
    const Site *site = &detour->sites.items[access->site];
    if (!access->is_on_error_path && (saw_unknown(site) || maps_added(access, site))) return true;
  }
  return false;
}

// A real run may turn several forks, so their maps add up.
void pin_observe_detour(Pin *pin, const Facts *detour, const Fork *turned) {
  for (uint32_t i = 0; i < pin->accesses.count; i++) {
    PinnedAccess *access = &pin->accesses.items[i];
    const Site *site = &detour->sites.items[access->site];
    if (access->is_on_error_path) continue;
    access->added_maps += maps_added(access, site);
    pin->is_doubted |= saw_unknown(site) || cache_state(pin->target, maps_before_detours(access) +
                                                                         access->added_maps) > limit_of(pin);
  }
  pin->doubt = *turned;
}

typedef Vec(PinnedAccess) Accesses;

typedef struct {
  Accesses broken, unknown, guessed, unreached;
} AccessGroups;

static int worst_first(const void *left, const void *right) {
  const PinnedAccess *a = left, *b = right;
  return a->maps != b->maps ? COMPARE(b->maps, a->maps) : COMPARE(a->site, b->site);
}

static AccessGroups group_accesses(Check *check, const Pin *pin, CacheState limit) {
  AccessGroups groups = {0};
  for (uint32_t i = 0; i < pin->accesses.count; i++) {
    const PinnedAccess *access = &pin->accesses.items[i];
    Accesses *list = NULL;
    if (!access->is_reached) list = &groups.unreached;
    if (cache_state(check->facts->target, access->possible_maps) > limit) list = &groups.guessed;
    if (access->saw_unknown) list = &groups.unknown;
    if (access->is_on_error_path) list = NULL;
    if (cache_state(check->facts->target, access->maps) > limit) list = &groups.broken;
    if (list) vec_push(check->scratch, list, *access);
  }
  vec_sort(&groups.broken, worst_first);
  return groups;
}

static const Site *site_of(const Check *check, const PinnedAccess *access) {
  return &check->facts->sites.items[access->site];
}

// The first access, with "and 3 other accesses".
static const char *accesses_phrase(Check *check, const Accesses *accesses) {
  const char *first = access_phrase(check, accesses->items[0].site);
  uint32_t others = accesses->count - 1;
  return others ? check_text(check, "%s and %u other access%s", first, others, others == 1 ? "" : "es")
                : first;
}

static void report_broken(Check *check, const Pin *pin, const Accesses *accesses, const char *claim) {
  const PinnedAccess *worst = &accesses->items[0];
  const Site *site = site_of(check, worst);
  Finding *finding = finding_at(check, site->place, site->function, LEVEL_ERROR);
  finding->subject = claim;
  finding->message =
      check_text(check, "this code is pinned as %s, but %s%u shapes reach %s", claim,
                 worst->needs_setting ? "with some inputs or settings of the environment, " : "", worst->maps,
                 accesses_phrase(check, accesses));
  finding->label = cache_state_name(cache_state(check->facts->target, worst->maps));
  finding->help = "run `shapelint explain FILE:LINE` on this access to see where its shapes part";
  finding->weight = site->heat;
  finding->access_count = accesses->count;
  for (uint32_t i = 0; i < accesses->count && i < MAX_NAMED_ACCESSES; i++) {
    finding_relate(check, finding, RELATED_ACCESS, site_of(check, &accesses->items[i])->place,
                   check_text(check, "%u shapes reach this access", accesses->items[i].maps));
  }
  finding_relate(check, finding, RELATED_CAUSE, pin->comment, "pinned here");
}

static Finding *report_pin(Check *check, const Pin *pin, const char *message, const char *help) {
  Finding *finding = finding_at(check, pin->comment, NONE, LEVEL_WARNING);
  finding->subject = "shapelint-expect";
  finding->message = message;
  finding->help = help;
  return finding;
}

static Finding *report_undecided(Check *check, const Pin *pin, const char *reason, const char *help) {
  Finding *finding =
      report_pin(check, pin, check_text(check, "this pin cannot be decided: %s", reason), help);
  finding->label = "undecided";
  return finding;
}

static void report_accesses(Check *check, const Pin *pin, const Accesses *accesses, const char *reason) {
  Finding *finding = report_undecided(
      check, pin, check_text(check, "%s %s", reason, accesses_phrase(check, accesses)),
      "analyse the code together with the callers that make its objects, or pin a smaller part of it");
  for (uint32_t i = 0; i < accesses->count && i < MAX_NAMED_ACCESSES; i++)
    finding_relate(check, finding, RELATED_ACCESS, site_of(check, &accesses->items[i])->place,
                   "its shapes are not all known");
}

static void report_skipped(Check *check, const Pin *pin, const Unseen *unseen) {
  report_undecided(check, pin,
                   check_text(check, "`%s` was skipped, in whole or in part", unseen->skipped_file),
                   "mend that file, or add it to `ignore` if it has nothing to do with this code");
}

static void report_cut(Check *check, const Pin *pin, const Unseen *unseen) {
  Finding *finding = report_undecided(
      check, pin,
      check_text(check, "the analysis ran out of a budget (%s) before the program ended", unseen->limit),
      "move the long-running code to a file that you `ignore`, and keep a shorter caller");
  finding_relate(check, finding, RELATED_CAUSE, unseen->cut, "the budget ran out here");
}

static void report_place(Check *check, const Pin *pin, const char *reason, const char *help, Place place,
                         const char *label) {
  finding_relate(check, report_undecided(check, pin, reason, help), RELATED_CAUSE, place, label);
}

static void report_doubt(Check *check, const Pin *pin) {
  static const struct {
    const char *condition, *label;
  } texts[] = {
      [FORK_TEST] = {"a test comes out the other way", "a longer run or another input may turn this test"},
      [FORK_SETTING] = {"a test comes out the other way", "another input may turn this test"},
      [FORK_LOOP] = {"a loop runs longer", "the input decides when this loop ends"},
      [FORK_THROW] = {"an error is caught", "this may throw"},
  };
  report_place(check, pin,
               check_text(check, "other shapes may reach it if %s", texts[pin->doubt.kind].condition),
               "give the objects of that path the same shape, or keep them from the pinned code",
               pin->doubt.place, texts[pin->doubt.kind].label);
}

static void judge_pin(Check *check, const Pin *pin, const Unseen *unseen, CacheState limit) {
  AccessGroups groups = group_accesses(check, pin, limit);
  if (groups.broken.count) {
    report_broken(check, pin, &groups.broken, cache_state_name(limit));
  } else if (unseen->skipped_file) {
    report_skipped(check, pin, unseen);
  } else if (pin->accesses.count == 0) {
    report_pin(check, pin, "this `shapelint-expect` comment pins no property access",
               "put it on the line above a function or a statement that has one");
  } else if (groups.unknown.count && pin->handover.span.end) {
    report_place(check, pin, "its objects go to code that the analysis cannot see, which may change them",
                 "install that code, or give it a copy", pin->handover, "they are handed over here");
  } else if (groups.unknown.count) {
    report_accesses(check, pin, &groups.unknown, "values that the analysis cannot see reach");
  } else if (groups.guessed.count) {
    report_accesses(check, pin, &groups.guessed,
                    "made-up calls, which may not be like real ones, bring more shapes to");
  } else if (unseen->limit) {
    report_cut(check, pin, unseen);
  } else if (unseen->eval.file != NONE) {
    report_place(check, pin, "`eval` runs code that the analysis cannot see",
                 "write that code out, or run it with `new Function`", unseen->eval, "it is called here");
  } else if (pin->is_doubted) {
    report_doubt(check, pin);
  } else if (pin->untried.span.end) {
    report_place(check, pin, "its file has more untaken paths than the analysis can try",
                 "move the pinned code and its callers to a smaller file", pin->untried,
                 "this one was not tried");
  } else if (groups.unreached.count == pin->accesses.count || (groups.unreached.count && pin->is_explored)) {
    // Where the program's own run reaches the rest, an access that it does not reach is dead.
    report_accesses(check, pin, &groups.unreached, "the analysis found no path to");
  }
}

void check_pin(const Facts *facts, const Pin *pin, const Unseen *unseen, Findings *out) {
  Arena scratch = {0};
  Check check = {.facts = facts, .rule = &rule_expectation, .out = out, .scratch = &scratch};
  if (text_is(pin->claim, cache_state_name(CACHE_MONOMORPHIC))) {
    judge_pin(&check, pin, unseen, CACHE_MONOMORPHIC);
  } else if (text_is(pin->claim, cache_state_name(CACHE_POLYMORPHIC))) {
    judge_pin(&check, pin, unseen, CACHE_POLYMORPHIC);
  } else if (unseen->skipped_file && pin->claim.length == 0) {
    report_skipped(&check, pin, unseen);
  } else {
    report_pin(&check, pin,
               pin->claim.length
                   ? check_text(&check, "`shapelint-expect` does not know `%.*s`, so this pins nothing",
                                (int)pin->claim.length, pin->claim.bytes)
                   : "this `shapelint-expect` comment does not say what it expects",
               "write `shapelint-expect monomorphic`, or `polymorphic` to allow up to 4 shapes");
  }
  arena_free(&scratch);
}

DEFINE_RULE(expectation,
  .id = "expectation",
  .level = LEVEL_ERROR,
  .summary = "An access under `shapelint-expect` sees more shapes than it allows",
  .causes = 0,
  .check = NULL,
  .label_access = NULL,
  .prices = PRICES(SPLIT_PRICES),
  .claim = CLAIM_STATE_EXCEEDED,
  .cure = NULL,
  .traits = 0);
