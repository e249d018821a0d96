// The tree in words: what is explained, where its histories diverge, and what else a reader should know.
#include "causes/history.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "explain/explainer.h"
#include "report/terminal/page.h"

// Longer lists are cut and the rest counted, so that the remarks stay readable.
enum { MAX_NAMES = 6, MAX_OUTCOMES = 4, MAX_PARTINGS = 8 };

typedef Vec(const char *) Phrases;

static void add_remark(const Draft *draft, Remarks *remarks, Place place, const char *text) {
  vec_push(draft->arena, remarks, (Remark){place, text});
}

// "a, b and c", or past `most`, "a, b and 3 more".
static const char *listed(Arena *arena, const Phrases *phrases, uint32_t most) {
  Buffer list = {.arena = arena};
  uint32_t shown = phrases->count > most ? most - 1 : phrases->count;
  for (uint32_t i = 0; i < shown; i++)
    buffer_format(&list, "%s%s", i == 0 ? "" : i + 1 < phrases->count ? ", " : " and ", phrases->items[i]);
  if (shown < phrases->count) buffer_format(&list, " and %u more", phrases->count - shown);
  return buffer_string(&list);
}

static void add_once(Arena *arena, Phrases *phrases, const char *phrase) {
  for (uint32_t i = 0; i < phrases->count; i++) {
    if (strcmp(phrases->items[i], phrase) == 0) return;
  }
  vec_push(arena, phrases, phrase);
}

static const char *access_phrase(const Draft *draft) {
  const Site *site = draft->site;
  if (site->kind == SITE_ITERATED && site->key == NONE)
    return arena_format(draft->arena, "the iteration over `%s`", code_at(draft, site->place));
  const char *key = site->key == NONE ? code_at(draft, site->place) : facts_key_text(draft->facts, site->key);
  return arena_format(draft->arena, "the %s `%s`", site->is_store ? "store to" : "read of", key);
}

static const char *access_headline(const Draft *draft) {
  const Site *site = draft->site;
  if (site->state == CACHE_UNKNOWN) {
    return arena_format(draft->arena, "%s is unknown: %s", access_phrase(draft),
                        site->unknown_reason == REASON_NOT_REACHED
                            ? "the analysis found no path to it"
                            : "only values from outside the analysed code reach it");
  }
  return arena_format(draft->arena, "%s is %s: %s reach%s it", access_phrase(draft),
                      cache_state_name(site->state), counted(draft->arena, site->maps.count, "map"),
                      site->maps.count == 1 ? "es" : "");
}

void draft_headline(Draft *draft) {
  Explanation *out = draft->out;
  out->headline = draft->site
                      ? access_headline(draft)
                      : arena_format(draft->arena, "the objects of `%s` get %s", code_at(draft, out->place),
                                     counted(draft->arena, out->map_count, "map"));
}

// The names of the maps at a node and below it. Those nodes follow it directly.
static Phrases maps_below(const Draft *draft, uint32_t top) {
  const Explanation *out = draft->out;
  bool *is_below = ARENA_ARRAY(draft->arena, bool, out->layouts.count);
  for (uint32_t i = top; i < out->nodes.count; i++) {
    const TreeNode *node = &out->nodes.items[i];
    if (i > top && (node->parent == NONE || node->parent < top)) break;
    if (node->layout != NONE) is_below[node->layout] = true;
  }
  Phrases names = {0};
  for (uint32_t i = 0; i < out->layouts.count; i++) {
    if (is_below[i]) vec_push(draft->arena, &names, out->layouts.items[i].name);
  }
  return names;
}

static const Step *step_of(const Draft *draft, uint32_t node) {
  return &draft->facts->steps.items[draft->first_steps.items[node]];
}

static Place definition_of(const Draft *draft, uint32_t node) {
  uint32_t root = step_of(draft, node)->root;
  return root == NONE ? NOWHERE : draft->facts->roots.items[root].definition;
}

static void describe_roots(Draft *draft, const IdVec *roots) {
  Arena *arena = draft->arena;
  Place definition = definition_of(draft, roots->items[0]);
  bool share_definition = definition.file != NONE;
  Phrases all = {0};
  Buffer starts = {.arena = arena};
  for (uint32_t i = 0; i < roots->count; i++) {
    Phrases names = maps_below(draft, roots->items[i]);
    for (uint32_t j = 0; j < names.count; j++) add_once(arena, &all, names.items[j]);
    share_definition &= place_equal(definition_of(draft, roots->items[i]), definition);
    if (i >= MAX_NAMES) continue;
    buffer_format(&starts, "%s%s start%s as `%s`", i ? "; " : "", listed(arena, &names, MAX_NAMES),
                  names.count == 1 ? "s" : "", draft->out->nodes.items[roots->items[i]].label);
  }
  if (roots->count > MAX_NAMES)
    buffer_format(&starts, "; and %s", counted(arena, roots->count - MAX_NAMES, "more root"));
  if (all.count < 2) return;
  const char *text =
      share_definition
          ? arena_format(arena,
                         "at creation: `%s` is made anew for %s, and each prototype has a root of its own",
                         code_at(draft, definition), listed(arena, &all, MAX_NAMES))
          : arena_format(arena, "at creation, as different roots never share a map: %s",
                         buffer_string(&starts));
  add_remark(draft, &draft->out->partings, share_definition ? definition : NOWHERE, text);
}

// "B gets `email` if `user.email`"
static const char *outcome_of(const Draft *draft, uint32_t id) {
  const TreeNode *node = &draft->out->nodes.items[id];
  const Step *step = step_of(draft, id);
  Phrases names = maps_below(draft, id);
  Buffer text = {.arena = draft->arena};
  buffer_add_string(&text, listed(draft->arena, &names, MAX_NAMES));
  const char *ending = names.count == 1 ? "s" : "";
  if (step_adds_key(step)) {
    buffer_format(&text, " get%s `%s`", ending, facts_key_text(draft->facts, step->key));
  } else {
    buffer_format(&text, " take%s `%s`", ending, node->label);
  }
  if (node->origins.count && node->origins.items[0].conditions.count)
    buffer_format(&text, " %s", vec_last(&node->origins.items[0].conditions)->text);
  return buffer_string(&text);
}

static void describe_fork(Draft *draft, uint32_t id) {
  Arena *arena = draft->arena;
  const TreeNode *node = &draft->out->nodes.items[id];
  Buffer text = {.arena = arena};
  const Step *last = &draft->facts->steps.items[draft->last_steps.items[id]];
  buffer_format(&text,
                "after `%s`: ", step_adds_key(last) ? facts_key_text(draft->facts, last->key) : node->label);
  if (node->layout != NONE) buffer_format(&text, "%s stays; ", draft->out->layouts.items[node->layout].name);
  for (uint32_t i = 0; i < node->children.count && i < MAX_OUTCOMES; i++)
    buffer_format(&text, "%s%s", i ? "; " : "", outcome_of(draft, node->children.items[i]));
  if (node->children.count > MAX_OUTCOMES)
    buffer_format(&text, "; and %s", counted(arena, node->children.count - MAX_OUTCOMES, "more way"));
  const TreeNode *rarest = &draft->out->nodes.items[*vec_last(&node->children)];
  Place place = rarest->origins.count ? rarest->origins.items[0].place : NOWHERE;
  add_remark(draft, &draft->out->partings, place, buffer_string(&text));
}

void draft_partings(Draft *draft) {
  Explanation *out = draft->out;
  IdVec roots = {0};
  for (uint32_t i = 0; i < out->nodes.count; i++) {
    if (out->nodes.items[i].parent == NONE) vec_push(draft->arena, &roots, i);
  }
  if (roots.count > 1) describe_roots(draft, &roots);
  uint32_t untold = 0;
  for (uint32_t i = 0; i < out->nodes.count; i++) {
    const IdVec *children = &out->nodes.items[i].children;
    if (!children->count || !out->nodes.items[children->items[0]].parts || maps_below(draft, i).count < 2)
      continue;
    if (out->partings.count < MAX_PARTINGS) {
      describe_fork(draft, i);
    } else {
      untold++;
    }
  }
  if (untold) {
    add_remark(
        draft, &out->partings, NOWHERE,
        arena_format(draft->arena, "and at %s in the tree", counted(draft->arena, untold, "more fork")));
  }
}

static void note_fields_outside(Draft *draft) {
  Arena *arena = draft->arena;
  Phrases fields = {0}, maps = {0};
  bool are_hot = true;
  for (uint32_t i = 0; i < draft->out->layouts.count; i++) {
    const Layout *layout = &draft->out->layouts.items[i];
    for (uint32_t j = 0; j < layout->fields.count; j++) {
      const Field *field = &layout->fields.items[j];
      if (field->property.is_inobject || field->property.is_accessor ||
          !(field->is_hot || field->is_accessed))
        continue;
      are_hot &= field->is_hot;
      add_once(arena, &fields, arena_format(arena, "`%s`", field->name));
      add_once(arena, &maps, layout->name);
    }
  }
  if (!fields.count) return;
  const char *verb =
      fields.count == 1 ? (are_hot ? "is hot and sits" : "sits") : (are_hot ? "are hot and sit" : "sit");
  add_remark(
      draft, &draft->out->notes, NOWHERE,
      arena_format(arena,
                   "%s %s out of object in %s, so each access first loads the backing store; a property "
                   "that the constructor or literal itself sets has a slot in the object",
                   listed(arena, &fields, MAX_NAMES), verb, listed(arena, &maps, MAX_NAMES)));
}

static bool has_accessed_field(const Layout *layout) {
  for (uint32_t i = 0; i < layout->fields.count; i++) {
    if (layout->fields.items[i].is_accessed) return true;
  }
  return false;
}

static void note_lookups(Draft *draft) {
  Arena *arena = draft->arena;
  const Site *site = draft->site;
  Phrases dictionaries = {0}, lacking = {0};
  for (uint32_t i = 0; i < draft->out->layouts.count; i++) {
    const Layout *layout = &draft->out->layouts.items[i];
    if (layout->info.is_dictionary) vec_push(arena, &dictionaries, layout->name);
    if (!layout->info.is_dictionary && !has_accessed_field(layout)) vec_push(arena, &lacking, layout->name);
  }
  if (dictionaries.count) {
    add_remark(draft, &draft->out->notes, NOWHERE,
               arena_format(arena, "in %s the properties live in a hash table, which each access searches",
                            listed(arena, &dictionaries, MAX_NAMES)));
  }
  // If no map has the key it is a method, which needs no remark.
  if (!site || !lacking.count || lacking.count + dictionaries.count == draft->out->layouts.count) return;
  add_remark(draft, &draft->out->notes, NOWHERE,
             arena_format(arena, "`%s` is not a field of %s, so %s", facts_key_text(draft->facts, site->key),
                          listed(arena, &lacking, MAX_NAMES),
                          site->is_store ? "this store adds it" : "the read goes on to the prototypes"));
}

static void note_doubts(Draft *draft) {
  const Site *site = draft->site;
  const char *caveat =
      site->unknown.startup || site->unknown.explored
          ? "values from outside the analysed code also reach it, so a real run may see more maps"
      : site->overflowed ? "more histories reach it than the analysis keeps"
                         : "other maps may reach it, which the analysis does not expect in a real run";
  if (!site->complete) add_remark(draft, &draft->out->notes, NOWHERE, caveat);
  if (site->maps.count > 1 && !heat_is_hot(site_heat(site)))
    add_remark(draft, &draft->out->notes, NOWHERE, "the analysis does not expect this access to be hot");
}

void draft_notes(Draft *draft) {
  Explanation *out = draft->out;
  note_fields_outside(draft);
  note_lookups(draft);
  if (draft->site && draft->site->state != CACHE_UNKNOWN) note_doubts(draft);
  if (out->map_count > out->layouts.count) {
    add_remark(
        draft, &out->notes, NOWHERE,
        arena_format(draft->arena, "only %u of the %u maps are shown", out->layouts.count, out->map_count));
  }
}
