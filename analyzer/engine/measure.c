// V8 inlines small functions, and then books their time to the caller, often under the callee's line numbers.
// A megamorphic access builds no frame, so its time goes to the caller too, however large its function is.
// So a function also counts as hot if a hot line calls it, and a line is believed only inside its function.
#include "engine/measure.h"

#include <ctype.h>
#include <math.h>

#include "base/hash.h"
#include "cost/profile.h"
#include "os/path.h"
#include "rules/rule.h"

enum { LARGEST_INLINED = 2000, DEEPEST_INLINING = 3, MOST_CALLEES = 200 };

typedef struct {
  uint32_t function;
  uint32_t line; // Of the call that leads to it.
} Callee;

typedef struct {
  double own, inherited;
  IdVec children;
  uint32_t next_of_name; // The next small function of the same name, or NONE.
  bool has_callees;
  Vec(Callee) callees; // What may be inlined into it.
  IdVec busy_lines;    // For a module's body; a 0 stands for all of them.
} Measure;

struct Measures {
  Arena *arena;
  const Run *run;
  const Facts *facts;
  Measure *functions;
  Table bodies;  // From a file to the function that is its body.
  Table by_name; // From a name's hash to the first small function that has it.
};

static const Timings *timings_of(const Run *run, const Module *module) {
  const Profile *profile = run->request->profile;
  uint32_t id = names_find(&profile->paths, text_of(module->file->path));
  return id == NONE ? NULL : &profile->timings.items[id];
}

uint32_t count_profiled_files(const Run *run) {
  uint32_t count = 0;
  for (uint32_t i = 0; run->request->profile && i < run->loaded.count; i++)
    count += !run->loaded.items[i]->is_installed && timings_of(run, run->loaded.items[i]);
  return count;
}

void digest_timings(Digest *digest, const Run *run, const Group *group) {
  digest_add_number(digest, (uint64_t)run->request->profile->samples);
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Timings *timings = timings_of(run, group->modules.items[i]);
    digest_add_number(digest, timings ? timings->count : NONE);
    for (uint32_t j = 0; timings && j < timings->count; j++) {
      const Timing *timing = &timings->items[j];
      digest_add_number(digest, table_pair(timing->function.line, timing->function.column));
      digest_add_number(digest, timing->line);
      digest_add_bytes(digest, &timing->share, sizeof timing->share);
    }
  }
}

static Place place_of(const Measures *measures, uint32_t function) {
  return measures->facts->functions.items[function].place;
}

static const Module *module_of(const Measures *measures, uint32_t function) {
  return measures->run->loaded.items[place_of(measures, function).file];
}

static void index_functions(Measures *measures) {
  const Facts *facts = measures->facts;
  bool *is_megamorphic = ARENA_ARRAY(measures->arena, bool, facts->functions.count);
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    if (site->state == CACHE_MEGAMORPHIC && site->function != NONE) is_megamorphic[site->function] = true;
  }
  for (uint32_t i = 0; i < measures->facts->functions.count; i++) {
    const Function *function = &measures->facts->functions.items[i];
    if (function->parent == NONE) {
      table_set(measures->arena, &measures->bodies, function->place.file, i);
      continue;
    }
    vec_push(measures->arena, &measures->functions[function->parent].children, i);
    // A constructor's place is its whole class.
    if (!function->is_constructor && !is_megamorphic[i] &&
        function->place.span.end - function->place.span.start > LARGEST_INLINED)
      continue;
    uint32_t *first = table_slot(measures->arena, &measures->by_name, hash_string(function->name));
    measures->functions[i].next_of_name = *first;
    *first = i;
  }
}

// The innermost function at an offset, from `outer` down. A class's methods lie within its constructor's
// place.
static uint32_t function_within(const Measures *measures, uint32_t outer, uint32_t offset) {
  for (uint32_t inner = outer; inner != NONE;) {
    outer = inner;
    inner = NONE;
    uint32_t shortest = NONE;
    const IdVec *children = &measures->functions[outer].children;
    for (uint32_t i = 0; i < children->count; i++) {
      Span span = place_of(measures, children->items[i]).span;
      if (offset < span.start || offset >= span.end || span.end - span.start >= shortest) continue;
      inner = children->items[i];
      shortest = span.end - span.start;
    }
  }
  return outer;
}

static uint32_t function_at(const Measures *measures, uint32_t file, uint32_t offset) {
  uint32_t body = table_get(&measures->bodies, file);
  return body == NONE ? NONE : function_within(measures, body, offset);
}

static bool is_word_byte(char byte) {
  return isalnum((uint8_t)byte) || byte == '_' || byte == '$' || byte == '#';
}

static bool has_callee(const Measure *measure, Callee callee) {
  for (uint32_t i = 0; i < measure->callees.count; i++) {
    const Callee *known = &measure->callees.items[i];
    if (known->function == callee.function && known->line == callee.line) return true;
  }
  return false;
}

// Adds to `root` the small functions whose names `caller` calls. `line` is 0 when `caller` is the root.
static void add_callees(const Measures *measures, Measure *root, uint32_t caller, uint32_t line) {
  Place place = place_of(measures, caller);
  const Module *module = module_of(measures, caller);
  const char *source = module->text.bytes;
  for (uint32_t at = place.span.start, start = at; at < place.span.end && root->callees.count < MOST_CALLEES;
       at++) {
    if (is_word_byte(source[at])) continue;
    uint32_t first = source[at] == '(' && at > start
                         ? table_get(&measures->by_name, hash_bytes(source + start, at - start))
                         : NONE;
    // Where a function is declared, the parenthesis is its own.
    if (first != NONE && function_at(measures, place.file, at) != caller) first = NONE;
    for (uint32_t id = first; id != NONE && root->callees.count < MOST_CALLEES;
         id = measures->functions[id].next_of_name) {
      Callee callee = {id, line ? line : line_index_position(&module->lines, at).line};
      if (id != caller && !has_callee(root, callee)) vec_push(measures->arena, &root->callees, callee);
    }
    start = at + 1;
  }
}

static void find_callees(const Measures *measures, uint32_t function) {
  Measure *root = &measures->functions[function];
  if (root->has_callees) return;
  root->has_callees = true;
  add_callees(measures, root, function, 0);
  for (uint32_t depth = 1, next = 0; depth < DEEPEST_INLINING; depth++) {
    for (uint32_t end = root->callees.count; next < end; next++)
      add_callees(measures, root, root->callees.items[next].function, root->callees.items[next].line);
  }
}

// Whether a line starts or ends in the function's own code.
static bool owns_line(const Measures *measures, uint32_t function, uint32_t line) {
  const Module *module = module_of(measures, function);
  if (line == 0 || line > module->lines.starts.count) return false;
  Span span = line_index_line(&module->lines, line);
  while (span.start < span.end && (uint8_t)module->text.bytes[span.start] <= ' ') span.start++;
  Span own = place_of(measures, function).span;
  if (span.end <= own.start || span.start >= own.end) return false;
  return span.start < span.end && (function_at(measures, module->index, span.start) == function ||
                                   function_at(measures, module->index, span.end - 1) == function);
}

// Divides the time among the callees that may have spent it: those called on the line, and those of other
// files that have a line of that number.
static void pass_to_callees(const Measures *measures, uint32_t function, const Timing *timing,
                            bool is_own_line) {
  const Measure *measure = &measures->functions[function];
  Arena scratch = {0};
  Table seen = {0};
  IdVec callees = {0};
  for (uint32_t i = 0; i < measure->callees.count; i++) {
    const Callee *callee = &measure->callees.items[i];
    bool may_be_its_line = module_of(measures, callee->function) != module_of(measures, function) &&
                           owns_line(measures, callee->function, timing->line);
    if (is_own_line && callee->line != timing->line && !may_be_its_line) continue;
    if (table_get(&seen, callee->function) == NONE) vec_push(&scratch, &callees, callee->function);
    table_set(&scratch, &seen, callee->function, 0);
  }
  for (uint32_t i = 0; i < callees.count; i++)
    measures->functions[callees.items[i]].inherited += timing->share / callees.count;
  arena_free(&scratch);
}

static void add_time(const Measures *measures, uint32_t function, const Timing *timing) {
  Measure *measure = &measures->functions[function];
  find_callees(measures, function);
  bool is_own_line = owns_line(measures, function, timing->line);
  for (uint32_t i = 0; !is_own_line && i < measure->callees.count; i++) {
    uint32_t callee = measure->callees.items[i].function;
    if (!owns_line(measures, callee, timing->line)) continue;
    measures->functions[callee].own += timing->share;
    return;
  }
  measure->own += timing->share;
  vec_push(measures->arena, &measure->busy_lines, is_own_line ? timing->line : 0);
  pass_to_callees(measures, function, timing, is_own_line);
}

static void add_module_time(const Measures *measures, const Module *module) {
  const Timings *timings = timings_of(measures->run, module);
  uint32_t body = table_get(&measures->bodies, module->index);
  for (uint32_t i = 0; timings && body != NONE && i < timings->count; i++) {
    const Timing *timing = &timings->items[i];
    uint32_t function =
        timing->function.line
            ? function_within(measures, body, line_index_offset(&module->lines, timing->function))
            : body;
    if (timing->share > 0) add_time(measures, function, timing);
  }
}

static int compare_spans(const void *left, const void *right) {
  const Span *a = left, *b = right;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->end, b->end);
}

// Adds the parts of a range that belong to the function, and not to one that lies in it.
static void add_own_code(const Measures *measures, uint32_t function, Span range, Places *hot) {
  Place place = place_of(measures, function);
  uint32_t parent = measures->facts->functions.items[function].parent;
  const uint32_t owners[] = {function, parent};
  Vec(Span) holes = {0};
  for (size_t i = 0; i < COUNT_OF(owners) && owners[i] != NONE; i++) {
    const IdVec *children = &measures->functions[owners[i]].children;
    for (uint32_t j = 0; j < children->count; j++) {
      Span span = place_of(measures, children->items[j]).span;
      bool is_smaller = span.end - span.start < place.span.end - place.span.start || parent == NONE;
      if (is_smaller && span.end > range.start && span.start < range.end)
        vec_push(measures->arena, &holes, span);
    }
  }
  vec_push(measures->arena, &holes, (Span){range.end, range.end});
  vec_sort(&holes, compare_spans);
  for (uint32_t i = 0, at = range.start; i < holes.count; i++) {
    if (holes.items[i].start > at)
      vec_push(measures->arena, hot, (Place){place.file, {at, holes.items[i].start}});
    if (holes.items[i].end > at) at = holes.items[i].end;
  }
}

// A module's body is mostly set-up, so only the lines that took time are hot.
static void add_hot_code(const Measures *measures, uint32_t function, Places *hot) {
  const Measure *measure = &measures->functions[function];
  double share = measure->own + measure->inherited;
  if (!profile_is_hot(share, measures->run->request->profile->samples)) return;
  Span whole = place_of(measures, function).span;
  bool is_by_line = measures->facts->functions.items[function].parent == NONE;
  bool has_lines = false;
  for (uint32_t i = 0; is_by_line && i < measure->busy_lines.count; i++) {
    uint32_t line = measure->busy_lines.items[i];
    if (line)
      add_own_code(measures, function, line_index_line(&module_of(measures, function)->lines, line), hot);
    has_lines |= line != 0;
  }
  if (!has_lines) add_own_code(measures, function, whole, hot);
}

const Measures *measures_take(Arena *arena, const Run *run, const Group *group, const Facts *facts,
                              Places *hot) {
  Measures *measures = ARENA_NEW(arena, Measures);
  *measures = (Measures){arena, run, facts, .functions = ARENA_ARRAY(arena, Measure, facts->functions.count)};
  index_functions(measures);
  for (uint32_t i = 0; i < group->modules.count; i++) add_module_time(measures, group->modules.items[i]);
  for (uint32_t i = 0; i < facts->functions.count; i++) add_hot_code(measures, i, hot);
  return measures;
}

typedef struct {
  Table functions;
  double own, inherited;
  bool is_marked;
} Sum;

static void add_place(const Measures *measures, Sum *sum, Place place, const Places *marked) {
  for (const Place *mark = marked->items; mark < marked->items + marked->count; mark++)
    sum->is_marked |=
        mark->file == place.file && mark->span.start <= place.span.start && place.span.end <= mark->span.end;
  uint32_t function = function_at(measures, place.file, place.span.start);
  if (function == NONE || table_get(&sum->functions, function) != NONE) return;
  table_set(measures->arena, &sum->functions, function, 0);
  sum->own += measures->functions[function].own;
  sum->inherited = fmax(sum->inherited, measures->functions[function].inherited);
}

static const char *percent(Arena *arena, double share) {
  return arena_format(arena, share < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * fmin(share, 1));
}

static const char *describe(Arena *arena, const Sum *sum) {
  if (sum->inherited > sum->own && !profile_is_cold(sum->inherited)) {
    return arena_format(
        arena, "%s of the profile's time is in this code, and %s in callers to which V8 may have booked it",
        percent(arena, sum->own), percent(arena, sum->inherited));
  }
  if (sum->own == 0) return "the profile has no time in this code";
  return arena_format(arena, "%s of the profile's time is in this code", percent(arena, sum->own));
}

void measures_apply(const Measures *measures, Findings *findings, const Places *marked) {
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    Sum sum = {0};
    for (uint32_t i = 0; i < finding->related.count; i++) {
      if (finding->related.items[i].kind == RELATED_ACCESS)
        add_place(measures, &sum, finding->related.items[i].place, marked);
    }
    // A store that splits maps costs only at the accesses, but some operations are slow themselves.
    if (!sum.functions.count || rule_has(finding->rule, RULE_SLOW_ITSELF))
      add_place(measures, &sum, finding->place, marked);
    finding->time_share = fmin(sum.own, 1);
    finding->measured = describe(findings->arena, &sum);
    finding->weight = profile_weight(sum.own, sum.inherited, finding->weight);
    if (finding->level == LEVEL_WARNING && profile_is_cold(sum.own + sum.inherited) && !sum.is_marked)
      finding->level = LEVEL_NOTE;
  }
}
