// Merges histories into the tree of their maps, and collapses chains of edges that do not branch.
#include "causes/history.h"
#include "explain/explainer.h"
#include "report/terminal/page.h"

// These keep a node short. Folding a shorter run of stores would save no room.
enum { MAX_ORIGINS = 3, MIN_FOLDED_RUN_LENGTH = 4, MAX_LABELLED_KEYS = 6 };

// A map, as reached along one path.
typedef struct {
  uint32_t parent;
  IdVec children;
  IdVec steps; // Those that lead here, one for each place.
  uint32_t layout;
} Branch;

typedef struct {
  Draft *draft;
  Arena scratch;
  Vec(Branch) branches;
  Table by_edge;
  IdVec roots;
} Tree;

static const Step *step_at(const Tree *tree, uint32_t step) { return &tree->draft->facts->steps.items[step]; }

static const Step *first_step(const Tree *tree, uint32_t branch) {
  return step_at(tree, tree->branches.items[branch].steps.items[0]);
}

static Place origin_place(const Tree *tree, const Step *step) {
  return step_origin_place(tree->draft->facts, step);
}

static uint32_t follow(Tree *tree, uint32_t parent, uint32_t step) {
  uint32_t *slot =
      table_slot(&tree->scratch, &tree->by_edge, table_pair(parent, step_at(tree, step)->map.index));
  if (*slot == NONE) {
    *slot = tree->branches.count;
    vec_push(&tree->scratch, &tree->branches, (Branch){.parent = parent, .layout = NONE});
    IdVec *siblings = parent == NONE ? &tree->roots : &tree->branches.items[parent].children;
    vec_push(&tree->scratch, siblings, *slot);
  }
  IdVec *steps = &tree->branches.items[*slot].steps;
  Place place = origin_place(tree, step_at(tree, step));
  for (uint32_t i = 0; i < steps->count; i++) {
    if (place_equal(origin_place(tree, step_at(tree, steps->items[i])), place)) return *slot;
  }
  vec_push(&tree->scratch, steps, step);
  return *slot;
}

static void add_history(Tree *tree, uint32_t last, uint32_t layout) {
  IdVec path = {0};
  for (uint32_t step = last; step != NONE; step = step_at(tree, step)->parent) {
    uint32_t parent = step_at(tree, step)->parent;
    if (parent == NONE || !map_equal(step_at(tree, parent)->map, step_at(tree, step)->map))
      vec_push(&tree->scratch, &path, step);
  }
  uint32_t branch = NONE;
  for (uint32_t i = path.count; i-- > 0;) branch = follow(tree, branch, path.items[i]);
  if (branch != NONE) tree->branches.items[branch].layout = layout;
}

static const char *root_label(const Draft *draft, const Step *step) {
  MapInfo info = map_info(draft->facts->maps, step->map);
  const char *name = facts_root_name(draft->facts, step->map);
  const char *mode = info.is_dictionary ? " (dictionary)" : "";
  if (info.root_kind == ROOT_ARRAY) return elements_kind_name(info.elements);
  if (info.root_kind == ROOT_LITERAL) {
    const char *maker = step->kind == STEP_CLONE   ? "copy"
                        : step->kind == STEP_PARSE ? "parsed object"
                                                   : "literal";
    return arena_format(draft->arena, "%s, %u slot%s", maker, info.inobject_slots,
                        info.inobject_slots == 1 ? "" : "s");
  }
  if (step->kind == STEP_CONSTRUCT) return arena_format(draft->arena, "new %s%s", name, mode);
  return arena_format(draft->arena, "%s%s", step->kind == STEP_OBJECT_CREATE ? "Object.create" : name, mode);
}

static const char *change_label(const Draft *draft, const Step *step) {
  static const char *const integrity_verbs[] = {[INTEGRITY_OPEN] = "reconfigure",
                                                [INTEGRITY_NONEXTENSIBLE] = "prevent extensions",
                                                [INTEGRITY_SEALED] = "seal",
                                                [INTEGRITY_FROZEN] = "freeze"};
  const char *key = facts_key_text(draft->facts, step->key);
  switch (step->kind) {
    case STEP_ACCESSOR: return arena_format(draft->arena, "+%s (accessor)", key);
    case STEP_RECONFIGURE: return arena_format(draft->arena, "redefine %s", key);
    case STEP_DELETE: return arena_format(draft->arena, "delete %s", *key ? key : "a key");
    case STEP_SET_PROTOTYPE: return "new prototype";
    case STEP_BECOME_PROTOTYPE: return "used as a prototype";
    case STEP_INTEGRITY: return integrity_verbs[map_info(draft->facts->maps, step->map).integrity];
    case STEP_ELEMENTS: return elements_kind_name(step->elements);
    default: return arena_format(draft->arena, "+%s", *key ? key : "a key");
  }
}

static bool is_dictionary(const Draft *draft, const Step *step) {
  return map_is_dictionary(draft->facts->maps, step->map);
}

static const char *edge_label(const Tree *tree, const IdVec *run) {
  const Draft *draft = tree->draft;
  const Step *first = first_step(tree, run->items[0]), *last = first_step(tree, *vec_last(run));
  if (first->parent == NONE) return root_label(draft, first);
  Buffer label = {.arena = draft->arena};
  uint32_t shown = run->count > MAX_LABELLED_KEYS ? MAX_LABELLED_KEYS - 2 : run->count - 1;
  for (uint32_t i = 0; i < shown; i++)
    buffer_format(&label, "%s ", change_label(draft, first_step(tree, run->items[i])));
  if (shown + 1 < run->count) buffer_format(&label, "(%u more) ", run->count - shown - 1);
  buffer_add_string(&label, change_label(draft, last));
  if (is_dictionary(draft, last) && !is_dictionary(draft, step_at(tree, last->parent)))
    buffer_add_string(&label, " (to dictionary)");
  return buffer_string(&label);
}

// The child that every object here goes on to by gaining a property, or NONE.
static uint32_t only_addition(const Tree *tree, uint32_t id) {
  const Branch *branch = &tree->branches.items[id];
  if (branch->parent == NONE || branch->layout != NONE || branch->children.count != 1) return NONE;
  const Step *own = first_step(tree, id), *next = first_step(tree, branch->children.items[0]);
  bool both_add = step_adds_key(own) && step_adds_key(next) && !is_dictionary(tree->draft, next);
  return both_add ? branch->children.items[0] : NONE;
}

static bool share_a_place(const Tree *tree, uint32_t left, uint32_t right) {
  return place_equal(origin_place(tree, first_step(tree, left)), origin_place(tree, first_step(tree, right)));
}

static bool is_plain(const Tree *tree, uint32_t branch) {
  const Step *step = first_step(tree, branch);
  return step->place.file != NONE && origin_of(tree->draft, step, false).conditions.count == 0;
}

// The branches that one node stands for, from `first` on.
static IdVec run_from(Tree *tree, uint32_t first, bool parts) {
  IdVec run = {0};
  vec_push(&tree->scratch, &run, first);
  uint32_t next;
  while ((next = only_addition(tree, *vec_last(&run))) != NONE && share_a_place(tree, first, next))
    vec_push(&tree->scratch, &run, next);
  if (parts) return run;
  // Among many maps, only the forks are of interest.
  if (tree->draft->endings.count > cache_limit(tree->draft->facts->target)) {
    while ((next = only_addition(tree, *vec_last(&run))) != NONE) vec_push(&tree->scratch, &run, next);
    return run;
  }
  if (run.count > 1 || !is_plain(tree, first)) return run;
  while ((next = only_addition(tree, *vec_last(&run))) != NONE &&
         first_step(tree, next)->function == first_step(tree, first)->function && is_plain(tree, next))
    vec_push(&tree->scratch, &run, next);
  if (run.count < MIN_FOLDED_RUN_LENGTH) run.count = 1;
  return run;
}

// A literal shows on the edge of its keys, and need not show on its root too.
static bool shows_below(const Tree *tree, const Branch *branch, Place place) {
  for (uint32_t i = 0; i < branch->children.count; i++) {
    const IdVec *steps = &tree->branches.items[branch->children.items[i]].steps;
    for (uint32_t j = 0; j < steps->count; j++) {
      if (place_equal(origin_place(tree, step_at(tree, steps->items[j])), place)) return true;
    }
  }
  return false;
}

static void add_origins(const Tree *tree, TreeNode *node, const Branch *branch) {
  for (uint32_t i = 0; i < branch->steps.count; i++) {
    const Step *step = step_at(tree, branch->steps.items[i]);
    if (step->place.file == NONE || (branch->parent == NONE && shows_below(tree, branch, step->place)))
      continue;
    if (node->origin_count++ >= MAX_ORIGINS) continue;
    Origin origin = origin_of(tree->draft, step, node->parts);
    vec_push(tree->draft->arena, &node->origins, origin);
  }
}

typedef struct {
  uint32_t branch, parent;
  bool parts;
} Pending;

typedef Vec(Pending) Stack;

static void push_branches(Tree *tree, Stack *stack, const IdVec *branches, uint32_t parent, bool parts) {
  for (uint32_t i = branches->count; i-- > 0;)
    vec_push(&tree->scratch, stack, (Pending){branches->items[i], parent, parts});
}

static void add_node(Tree *tree, Stack *stack, Pending pending) {
  Draft *draft = tree->draft;
  IdVec run = run_from(tree, pending.branch, pending.parts);
  const Branch *first = &tree->branches.items[pending.branch], *last = &tree->branches.items[*vec_last(&run)];
  TreeNode node = {.parent = pending.parent,
                   .label = edge_label(tree, &run),
                   .layout = last->layout,
                   .parts = pending.parts};
  add_origins(tree, &node, first);
  if (node.origins.count && !share_a_place(tree, pending.branch, *vec_last(&run))) {
    node.origins.items[0].code = arena_format(draft->arena, "%s (and %s)", node.origins.items[0].code,
                                              counted(draft->arena, run.count - 1, "more store"));
  }
  uint32_t id = draft->out->nodes.count;
  vec_push(draft->arena, &draft->out->nodes, node);
  vec_push(draft->arena, &draft->first_steps, first->steps.items[0]);
  vec_push(draft->arena, &draft->last_steps, last->steps.items[0]);
  if (pending.parent != NONE) vec_push(draft->arena, &draft->out->nodes.items[pending.parent].children, id);
  push_branches(tree, stack, &last->children, id, last->children.count + (last->layout != NONE) > 1);
}

void draft_tree(Draft *draft) {
  Tree tree = {.draft = draft};
  for (uint32_t i = 0; i < draft->endings.count; i++) {
    const IdVec *steps = &draft->endings.items[i].steps;
    for (uint32_t j = 0; j < steps->count; j++) add_history(&tree, steps->items[j], i);
  }
  Stack stack = {0};
  push_branches(&tree, &stack, &tree.roots, NONE, false);
  while (stack.count) add_node(&tree, &stack, stack.items[--stack.count]);
  arena_free(&tree.scratch);
}
