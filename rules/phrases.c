// The words that findings share.
#include "facts/hot_marks.h"
#include "rules/check.h"

enum { MAX_LISTED_KEYS = 4 };

const char *check_text(Check *check, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vformat(check->out->arena, format, arguments);
  va_end(arguments);
  return text;
}

const char *key_name(Check *check, uint32_t key) {
  return key == NONE ? "" : arena_string(check->out->arena, facts_key_text(check->facts, key));
}

const char *key_list(Check *check, const IdVec *keys) {
  Buffer text = {.arena = check->out->arena};
  uint32_t shown = keys->count > MAX_LISTED_KEYS ? MAX_LISTED_KEYS - 1 : keys->count;
  for (uint32_t i = 0; i < shown; i++) {
    if (i > 0) buffer_add_string(&text, i + 1 == keys->count ? " and " : ", ");
    buffer_format(&text, "`%s`", facts_key_text(check->facts, keys->items[i]));
  }
  if (shown < keys->count) buffer_format(&text, " and %u more", keys->count - shown);
  return buffer_string(&text);
}

const char *class_name(Check *check, uint32_t step) {
  const Step *creation = step_creation(check->facts, step);
  if (creation->kind != STEP_CONSTRUCT || creation->root == NONE) return NULL;
  const char *name = check->facts->roots.items[creation->root].name;
  return name && *name ? arena_string(check->out->arena, name) : NULL;
}

const char *objects_phrase(Check *check, uint32_t step) {
  const char *name = class_name(check, step);
  return name ? check_text(check, "`%s` objects", name) : "objects";
}

static const char *nearest_name(const Facts *facts, uint32_t function) {
  for (; function != NONE; function = facts->functions.items[function].parent) {
    const Function *around = &facts->functions.items[function];
    if (around->parent != NONE && *around->name) return around->name;
  }
  return NULL;
}

const char *access_phrase(Check *check, uint32_t id) {
  const Site *site = &check->facts->sites.items[id];
  const char *what = site->is_store ? "the indexed store" : "the indexed read";
  if (site->kind == SITE_ITERATED) what = "the iteration";
  if (site->key != NONE)
    what =
        check_text(check, "the %s `%s`", site->is_store ? "store to" : "read of", key_name(check, site->key));
  const char *function = nearest_name(check->facts, site->function);
  return function ? check_text(check, "%s in `%s`", what, function) : what;
}

// Doubtful accesses count only when there are no others.
static uint32_t victim_count(const Check *check, const Cause *cause) {
  uint32_t credible = cause_toll(check->facts, cause).count;
  return credible > 0 ? credible : cause->victims.count;
}

const char *victims_phrase(Check *check, const Cause *cause) {
  const char *hottest = access_phrase(check, cause->victims.items[0].site);
  uint32_t others = victim_count(check, cause) - 1;
  if (others == 0) return hottest;
  return check_text(check, "%s and %u other access%s", hottest, others, others == 1 ? "" : "es");
}

const char *birthplace_phrase(Check *check, uint32_t step) {
  const char *name = class_name(check, step);
  if (name) return check_text(check, "in the constructor of `%s`", name);
  switch (step_creation(check->facts, step)->kind) {
    case STEP_CONSTRUCT: return "in the constructor";
    case STEP_LITERAL: return "in the literal that creates the object";
    default: return "where the object is created";
  }
}

const char *cost_text(Check *check, const Cause *cause, const char *measured) {
  uint32_t count = victim_count(check, cause);
  uint32_t hot = cause_toll(check->facts, cause).hot_count;
  if (count == 0) return measured;
  if (count == 1) return check_text(check, "1 access, in %s code; %s", hot ? "hot" : "cold", measured);
  if (hot == count) return check_text(check, "%u accesses in hot code; %s", count, measured);
  if (hot == 0) return check_text(check, "%u accesses, none in hot code; %s", count, measured);
  return check_text(check, "%u accesses, %u of them in hot code; %s", count, hot, measured);
}

const char *split_cost_text(Check *check, const Cause *cause) {
  const Site *site = &check->facts->sites.items[cause->victims.items[0].site];
  return cost_text(check, cause,
                   site->state == CACHE_MEGAMORPHIC
                       ? "a read that sees 5 or more shapes takes about 5.6 times as long"
                       : "a read that sees 2 to 4 shapes takes 1.5 to 2 times as long");
}
