// V8 inlines small functions, and then books their time to the caller, often under the callee's line numbers.
// A megamorphic access builds no frame, so its time goes to the caller too, however large its function is.
// So the time of a line goes to the callees that can have spent it, and a line is believed only inside its
// function.
#include "engine/observed/profiled.h"

#include <ctype.h>
#include <math.h>

#include "base/hash.h"
#include "cost/profile.h"
#include "engine/observed/observed.h"
#include "os/path.h"
#include "rules/rule.h"

enum { LARGEST_INLINED = 2000, DEEPEST_INLINING = 3, MOST_CALLEES = 200 };

typedef struct {
  uint32_t function;
  uint32_t line; // Of the call that leads to it; 0 if the code does not name it.
} Callee;

typedef struct {
  double own;
  double returned;         // The part of `own` that V8 had booked to callers.
  double inherited;        // What may be its own, or another's.
  double megamorphic_heat; // The predicted executions of its megamorphic accesses.
  bool is_sampled;
  IdVec sampled_callees;
  uint32_t next_of_name; // The next small function of the same name, or NONE.
  bool has_callees;
  Vec(Callee) callees; // Those whose time V8 may book to it.
  IdVec busy_lines;    // For a module's body; a 0 stands for all of them.
} Measure;

struct Measures {
  Arena *arena;
  const Run *run;
  const Facts *facts;
  Measure *functions;
  CodeIndex code;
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
  const Profile *profile = run->request->profile;
  digest_add_number(digest, (uint64_t)profile->samples);
  for (const ProfiledCall *call = profile->calls.items; call < profile->calls.items + profile->calls.count;
       call++) {
    digest_add_number(digest, table_pair(call->caller_file, call->callee_file));
    digest_add_number(digest, table_pair(call->caller.line, call->caller.column));
    digest_add_number(digest, table_pair(call->callee.line, call->callee.column));
  }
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

// A constructor's place is its whole class.
static bool may_lose_time(const Measures *measures, uint32_t id) {
  const Function *function = &measures->facts->functions.items[id];
  return function->is_constructor || measures->functions[id].megamorphic_heat > 0 ||
         function->place.span.end - function->place.span.start <= LARGEST_INLINED;
}

static void index_functions(Measures *measures) {
  const Facts *facts = measures->facts;
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    if (site->state == CACHE_MEGAMORPHIC && site->function != NONE)
      measures->functions[site->function].megamorphic_heat += fmax(site->heat, 1);
  }
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    if (facts->functions.items[i].parent == NONE || !may_lose_time(measures, i)) continue;
    uint32_t *first =
        table_slot(measures->arena, &measures->by_name, hash_string(facts->functions.items[i].name));
    measures->functions[i].next_of_name = *first;
    *first = i;
  }
}

static uint32_t function_at(const Measures *measures, uint32_t file, uint32_t offset) {
  return code_function(&measures->code, (Place){file, {offset, offset}});
}

// NONE if the module is NULL, or has no code here.
static uint32_t function_starting(const Measures *measures, const Module *module, Position start) {
  if (!module) return NONE;
  return start.line ? function_at(measures, module->index, line_index_offset(&module->lines, start))
                    : table_get(&measures->code.bodies, module->index);
}

static void index_calls(Measures *measures, const Group *group) {
  const Profile *profile = measures->run->request->profile;
  const Module **modules = ARENA_ARRAY(measures->arena, const Module *, profile->timings.count);
  for (uint32_t i = 0; i < group->modules.count; i++) {
    uint32_t id = names_find(&profile->paths, text_of(group->modules.items[i]->file->path));
    if (id != NONE) modules[id] = group->modules.items[i];
  }
  Table known = {0};
  for (const ProfiledCall *call = profile->calls.items; call < profile->calls.items + profile->calls.count;
       call++) {
    uint32_t caller = function_starting(measures, modules[call->caller_file], call->caller);
    uint32_t callee = function_starting(measures, modules[call->callee_file], call->callee);
    if (caller == NONE || callee == NONE || table_get(&known, table_pair(caller, callee)) != NONE) continue;
    table_set(measures->arena, &known, table_pair(caller, callee), 0);
    measures->functions[callee].is_sampled = true;
    vec_push(measures->arena, &measures->functions[caller].sampled_callees, callee);
  }
}

static bool is_word_byte(char byte) {
  return isalnum((uint8_t)byte) || byte == '_' || byte == '$' || byte == '#';
}

// A line of NONE asks for any.
static bool has_callee(const Measure *measure, Callee callee) {
  for (uint32_t i = 0; i < measure->callees.count; i++) {
    const Callee *known = &measure->callees.items[i];
    if (known->function == callee.function && (known->line == callee.line || callee.line == NONE))
      return true;
  }
  return false;
}

// Adds to `root` the small functions whose names `caller` calls. `line` is NONE when `caller` is the root.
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
      Callee callee = {id, line != NONE ? line : line_index_position(&module->lines, at).line};
      if (id != caller && !has_callee(root, callee)) vec_push(measures->arena, &root->callees, callee);
    }
    start = at + 1;
  }
}

// Adds those that only the samples show `caller` to call, such as callbacks.
static void add_sampled_callees(const Measures *measures, Measure *root, uint32_t caller, uint32_t line) {
  const IdVec *callees = &measures->functions[caller].sampled_callees;
  for (uint32_t i = 0; i < callees->count && root->callees.count < MOST_CALLEES; i++) {
    uint32_t id = callees->items[i];
    if (id != caller && measures->functions[id].megamorphic_heat > 0 && !has_callee(root, (Callee){id, NONE}))
      vec_push(measures->arena, &root->callees, (Callee){id, line});
  }
}

static void find_callees(const Measures *measures, uint32_t function) {
  Measure *root = &measures->functions[function];
  if (root->has_callees) return;
  root->has_callees = true;
  add_callees(measures, root, function, NONE);
  add_sampled_callees(measures, root, function, 0);
  for (uint32_t depth = 1, next = 0; depth < DEEPEST_INLINING; depth++) {
    for (uint32_t end = root->callees.count; next < end; next++) {
      Callee callee = root->callees.items[next];
      add_callees(measures, root, callee.function, callee.line);
      add_sampled_callees(measures, root, callee.function, callee.line);
    }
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

static bool is_call(const Module *module, const Instr *instr, Span span, const void *context) {
  (void)module, (void)span, (void)context;
  return instr->op == OP_CALL || instr->op == OP_CONSTRUCT;
}

static bool line_has_call(const Measures *measures, uint32_t function, uint32_t line) {
  const Module *module = module_of(measures, function);
  Span span = line_index_line(&module->lines, line);
  return code_find(&measures->code, (Place){module->index, span}, span.end - span.start, is_call, NULL).instr;
}

// Those that may have spent the time: the ones that the line calls, and those of other files that have a line
// of that number.
static IdVec callees_at(const Measures *measures, uint32_t function, uint32_t line, bool is_own_line) {
  const Measure *measure = &measures->functions[function];
  bool may_call_any =
      is_own_line && measure->sampled_callees.count && line_has_call(measures, function, line);
  IdVec callees = {0};
  for (uint32_t i = 0; i < measure->callees.count; i++) {
    const Callee *callee = &measure->callees.items[i];
    bool may_be_its_line = module_of(measures, callee->function) != module_of(measures, function) &&
                           owns_line(measures, callee->function, line);
    if (is_own_line && !(callee->line ? callee->line == line : may_call_any) && !may_be_its_line) continue;
    uint32_t known = 0;
    while (known < callees.count && callees.items[known] != callee->function) known++;
    if (known == callees.count) vec_push(measures->arena, &callees, callee->function);
  }
  return callees;
}

// Divides the time among the callees that ran and have megamorphic accesses, by how often those are expected
// to run. False if there is none.
static bool return_to_callees(const Measures *measures, const IdVec *callees, double share) {
  double sum = 0;
  for (uint32_t i = 0; i < callees->count; i++) {
    const Measure *callee = &measures->functions[callees->items[i]];
    sum += callee->is_sampled ? callee->megamorphic_heat : 0;
  }
  for (uint32_t i = 0; sum > 0 && i < callees->count; i++) {
    Measure *callee = &measures->functions[callees->items[i]];
    double part = callee->is_sampled ? share * callee->megamorphic_heat / sum : 0;
    callee->own += part;
    callee->returned += part;
  }
  return sum > 0;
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
  IdVec callees = callees_at(measures, function, timing->line, is_own_line);
  // Without a line, the time may have been spent anywhere in the caller.
  bool is_returned = is_own_line && return_to_callees(measures, &callees, timing->share);
  *(is_returned ? &measure->inherited : &measure->own) += timing->share;
  vec_push(measures->arena, &measure->busy_lines, is_own_line ? timing->line : 0);
  for (uint32_t i = 0; i < callees.count; i++) {
    Measure *callee = &measures->functions[callees.items[i]];
    if (!is_returned || !callee->is_sampled || callee->megamorphic_heat == 0)
      callee->inherited += timing->share / callees.count;
  }
}

static void note_sample(const Measures *measures, uint32_t function, const Timing *timing) {
  (void)timing;
  measures->functions[function].is_sampled = true;
}

static void each_timing(const Measures *measures, const Group *group,
                        void (*visit)(const Measures *, uint32_t function, const Timing *)) {
  for (uint32_t i = 0; i < group->modules.count; i++) {
    const Timings *timings = timings_of(measures->run, group->modules.items[i]);
    for (uint32_t j = 0; timings && j < timings->count; j++) {
      uint32_t function = function_starting(measures, group->modules.items[i], timings->items[j].function);
      if (function != NONE && timings->items[j].share > 0) visit(measures, function, &timings->items[j]);
    }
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
    const IdVec *children = &measures->code.children[owners[i]];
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
  *measures = (Measures){arena, run, facts, .functions = ARENA_ARRAY(arena, Measure, facts->functions.count),
                         .code = code_index_build(arena, run, facts)};
  index_functions(measures);
  index_calls(measures, group);
  each_timing(measures, group, note_sample);
  each_timing(measures, group, add_time);
  for (uint32_t i = 0; i < facts->functions.count; i++) add_hot_code(measures, i, hot);
  return measures;
}

typedef struct {
  Table functions;
  double own, returned, inherited;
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
  sum->returned += measures->functions[function].returned;
  sum->inherited = fmax(sum->inherited, measures->functions[function].inherited);
}

static const char *percent(Arena *arena, double share) {
  return arena_format(arena, share < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * fmin(share, 1));
}

static const char *describe(Arena *arena, const Sum *sum) {
  if (sum->inherited > sum->own && !profile_is_cold(sum->inherited)) {
    return arena_format(arena,
                        "%s of the profile's time is in this code, and %s in calls whose time may be its own",
                        percent(arena, sum->own), percent(arena, sum->inherited));
  }
  if (!profile_is_cold(sum->returned)) {
    return arena_format(arena,
                        "%s of the profile's time is in this code, with the %s that V8 booked to its callers",
                        percent(arena, sum->own), percent(arena, sum->returned));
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
