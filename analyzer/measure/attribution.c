// Books each tick to the operation that spent it.
//
// A tick names its operation only if the builtin has built a frame and the code has positions. A megamorphic
// read builds none, so its tick shows the *caller* of the function that made it. The callees of that call are
// known from other ticks, and the time is divided among their operations by how often each ran, and how slow
// its cache is.
#include <math.h>

#include "base/hash.h"
#include "measure/ledger.h"
#include "observe/log/samples.h"

// A function as it ran.
typedef struct {
  uint32_t page;    // NONE if it has no file.
  IdVec operations; // Without those of the functions in it.
  double own_ticks; // In its machine code, wherever that was inlined.
  double ticks[PERIOD_COUNT], shape_ticks[PERIOD_COUNT];
} Owner;

typedef struct {
  uint32_t operation; // NONE for code with no file.
  uint32_t function;
  double weight;
} Candidate;

typedef struct {
  double ticks, votes[EXPENSE_COUNT];
} Native;

typedef struct {
  Measurer *measurer;
  Arena *arena;
  const Samples *samples;
  Owner *owners;      // By function.
  double *code_ticks; // By code, as a callee.
  Table part_ids;     // By code and function.
  Vec(double) parts;  // The function's own ticks in that code.
  Table native_ids;
  Vec(Native) natives;
  Vec(Candidate) candidates;
  double outside[PERIOD_COUNT];
} Books;

static const Code *code_of(const Books *books, uint32_t id) { return &books->samples->code.code.items[id]; }

static RunOperation *operation_of(const Books *books, uint32_t id) {
  return &books->measurer->operations.items[id];
}

static double total(const double ticks[PERIOD_COUNT]) { return ticks[PERIOD_STARTUP] + ticks[PERIOD_STEADY]; }

// NULL if the log gives none.
static const CodePosition *position_of(const Books *books, const Sample *sample) {
  return sample->code == NONE ? NULL : code_position(code_of(books, sample->code), sample->at);
}

static uint32_t function_of(const Books *books, const Sample *sample) {
  const CodePosition *position = position_of(books, sample);
  return position ? position->function : sample->code == NONE ? NONE : code_of(books, sample->code)->function;
}

// Which function each operation lies in.

typedef struct {
  uint32_t page;
  Span span;
  uint32_t id;
  bool is_operation;
} Item;

static int outermost_first(const void *left, const void *right) {
  const Item *a = left, *b = right;
  if (a->page != b->page) return COMPARE(a->page, b->page);
  if (a->span.start != b->span.start) return COMPARE(a->span.start, b->span.start);
  if (a->is_operation != b->is_operation) return COMPARE(a->is_operation, b->is_operation);
  return a->span.end != b->span.end ? COMPARE(b->span.end, a->span.end) : COMPARE(a->id, b->id);
}

static void find_pages(Books *books) {
  const CodeMap *map = &books->samples->code;
  for (uint32_t i = 0; i < map->functions.count; i++) {
    Script *script = map->functions.items[i].script;
    books->owners[i].page = script ? page_of(books->measurer, script) : NONE;
  }
}

static bool has_equal_span(const Item *a, const Item *b) {
  return a->span.start == b->span.start && a->span.end == b->span.end;
}

static void find_owners(Books *books) {
  Measurer *measurer = books->measurer;
  const CodeMap *map = &books->samples->code;
  for (uint32_t i = 0; i < books->samples->items.count; i++) {
    uint32_t function = function_of(books, &books->samples->items.items[i]);
    if (function != NONE && books->owners[function].page != NONE)
      page_parse(measurer, books->owners[function].page);
  }
  Vec(Item) items = {0}, open = {0};
  for (uint32_t i = 0; i < map->functions.count; i++) {
    if (books->owners[i].page != NONE)
      vec_push(books->arena, &items, (Item){books->owners[i].page, map->functions.items[i].span, i, false});
  }
  for (uint32_t i = 0; i < measurer->operations.count; i++)
    vec_push(books->arena, &items,
             (Item){operation_of(books, i)->page, operation_of(books, i)->span, i, true});
  vec_sort(&items, outermost_first);
  for (const Item *item = items.items; item < items.items + items.count; item++) {
    while (open.count &&
           (vec_last(&open)->page != item->page || vec_last(&open)->span.end <= item->span.start))
      open.count--;
    if (!item->is_operation) vec_push(books->arena, &open, *item);
    // A function that was compiled twice, or whose file was loaded twice, is there twice.
    for (uint32_t i = open.count;
         item->is_operation && i-- > 0 && has_equal_span(&open.items[i], vec_last(&open));)
      vec_push(books->arena, &books->owners[open.items[i].id].operations, item->id);
  }
}

// Weights.

static double *part_of(Books *books, uint32_t code, uint32_t function) {
  uint32_t *id = table_slot(books->arena, &books->part_ids, table_pair(code, function));
  if (*id == NONE) {
    *id = books->parts.count;
    vec_push(books->arena, &books->parts, 0);
  }
  return &books->parts.items[*id];
}

static void weigh_code(Books *books) {
  const Samples *samples = books->samples;
  for (uint32_t i = 0; i < samples->callees.count; i++)
    books->code_ticks[samples->callees.items[i].code] += samples->callees.items[i].ticks;
  for (const Sample *sample = samples->items.items; sample < samples->items.items + samples->items.count;
       sample++) {
    if (sample->leaf != LEAF_SCRIPT || sample->code == NONE) continue;
    uint32_t function = function_of(books, sample);
    *part_of(books, sample->code, function) += total(sample->ticks);
    books->owners[function].own_ticks += total(sample->ticks);
  }
}

static bool is_slow(const RunOperation *operation) {
  if (!operation->has_cache) return !operation->is_unnamed_call;
  return operation->spot.state == CACHE_MEGAMORPHIC || operation->spot.is_churning ||
         operation->met & MET_DICTIONARY;
}

static double odds(const RunOperation *operation, Leaf leaf) {
  if (!operation->has_cache) return operation->is_unnamed_call ? UNNAMED_CALL_ODDS : 1;
  bool is_cached = leaf == LEAF_CACHE;
  if (operation->spot.state == CACHE_MEGAMORPHIC) return is_cached ? CACHED_MEGAMORPHIC_ODDS : 1;
  if (operation->met & MET_DICTIONARY) return is_cached ? 1 : DICTIONARY_ODDS;
  if (operation->spot.state == CACHE_POLYMORPHIC)
    return is_cached ? CACHED_POLYMORPHIC_ODDS : POLYMORPHIC_ODDS;
  return is_cached ? CACHED_MONOMORPHIC_ODDS : MONOMORPHIC_ODDS;
}

// `part` is how much of the function's work is in question.
static void add_function(Books *books, uint32_t function, Expense expense, Leaf leaf, double part) {
  const Owner *owner = &books->owners[function];
  for (uint32_t i = 0; i < owner->operations.count; i++) {
    uint32_t id = owner->operations.items[i];
    if (operation_of(books, id)->expense != expense) continue;
    double weight = part * odds(operation_of(books, id), leaf) * operation_executions(books->measurer, id);
    if (weight > 0) vec_push(books->arena, &books->candidates, (Candidate){id, function, weight});
  }
}

// A function's executions are divided among the copies of its code as its ticks are.
static void add_code(Books *books, uint32_t id, const Sample *sample, double part) {
  const Code *code = code_of(books, id);
  for (uint32_t i = 0; i <= code->inlined.count; i++) {
    uint32_t function = i < code->inlined.count ? code->inlined.items[i] : code->function;
    if (function == NONE) continue;
    double here = (*part_of(books, id, function) + 0.5) / (books->owners[function].own_ticks + 1);
    add_function(books, function, sample->expense, sample->leaf, part * here);
  }
}

// Booking.

static void book(Books *books, Candidate candidate, const Sample *sample, double part) {
  if (candidate.operation != NONE && sample->leaf == LEAF_NATIVE)
    operation_of(books, candidate.operation)->runtime_ticks += total(sample->ticks) * part;
  for (Period i = 0; i < PERIOD_COUNT; i++) {
    double ticks = sample->ticks[i] * part;
    *(candidate.operation == NONE ? &books->outside[i]
                                  : &operation_of(books, candidate.operation)->ticks[i]) += ticks;
    if (candidate.function == NONE) continue;
    books->owners[candidate.function].ticks[i] += ticks;
    books->owners[candidate.function].shape_ticks[i] += ticks;
  }
}

static void book_as_work(Books *books, const Sample *sample, double part) {
  uint32_t function = function_of(books, sample);
  for (Period i = 0; function != NONE && i < PERIOD_COUNT; i++)
    books->owners[function].ticks[i] += sample->ticks[i] * part;
}

// False if there is none.
static bool book_candidates(Books *books, const Sample *sample, double part) {
  double sum = 0;
  for (uint32_t i = 0; i < books->candidates.count; i++) sum += books->candidates.items[i].weight;
  for (uint32_t i = 0; i < books->candidates.count; i++)
    book(books, books->candidates.items[i], sample, part * books->candidates.items[i].weight / sum);
  books->candidates.count = 0;
  return sum > 0;
}

static uint32_t distance_to(const RunOperation *operation, uint32_t offset) {
  if (offset < operation->span.start) return operation->span.start - offset;
  return offset > operation->span.end ? offset - operation->span.end : 0;
}

// The operation within `reach` of a position, or NONE. EXPENSE_COUNT asks for any that is slow.
static uint32_t operation_near(const Books *books, const CodePosition *position, Expense expense,
                               uint32_t reach) {
  const Owner *owner = &books->owners[position->function];
  uint32_t best = NONE;
  uint64_t least = UINT64_MAX;
  for (uint32_t i = 0; i < owner->operations.count; i++) {
    const RunOperation *operation = operation_of(books, owner->operations.items[i]);
    if (expense == EXPENSE_COUNT ? !is_slow(operation) : operation->expense != expense) continue;
    uint32_t distance = distance_to(operation, position->offset);
    uint64_t rank = table_pair(distance, operation->span.end - operation->span.start);
    if (distance > reach || rank >= least) continue;
    best = owner->operations.items[i];
    least = rank;
  }
  return best;
}

static bool ran_too_seldom(const Books *books, uint32_t id, const Sample *sample) {
  bool is_counted = books->measurer->pages.items[operation_of(books, id)->page].counts.count > 0;
  return is_counted && total(sample->ticks) * books->samples->interval >
                           LONGEST_CACHED_ACCESS * operation_executions(books->measurer, id);
}

// For a tick whose innermost frame is that of the function that called the builtin.
static void book_in_frame(Books *books, const Sample *sample, Expense expense) {
  uint32_t function = function_of(books, sample),
           page = function == NONE ? NONE : books->owners[function].page;
  const CodePosition *position = position_of(books, sample);
  if (page == NONE) {
    book(books, (Candidate){NONE, NONE, 1}, sample, 1);
  } else if (position) {
    uint32_t id = operation_near(books, position, expense, MAX_OPERATION_DISTANCE);
    // A builtin that is called under another name.
    if (id == NONE) {
      id = operation_at(books->measurer, page, position->offset, expense);
      vec_push(books->arena, &books->owners[function].operations, id);
    }
    // The slow paths at the end of optimised code may all have the position of its last statement.
    const RunOperation *found = operation_of(books, id);
    Sample spread = *sample;
    spread.expense = expense;
    if (found->has_cache && !is_slow(found) &&
        (sample->leaf != LEAF_CACHE || ran_too_seldom(books, id, sample)))
      add_code(books, sample->code, &spread, 1);
    if (!book_candidates(books, sample, 1)) book(books, (Candidate){id, function, 1}, sample, 1);
  } else {
    add_function(books, function, expense, sample->leaf, 1);
    if (!book_candidates(books, sample, 1)) book_as_work(books, sample, 1);
  }
}

static bool has_any_file(const Books *books, const Code *code) {
  for (uint32_t i = 0; i < code->inlined.count; i++) {
    if (code->inlined.items[i] != NONE && books->owners[code->inlined.items[i]].page != NONE) return true;
  }
  return books->owners[code->function].page != NONE;
}

// False if the call has no known callee with such an operation.
static bool book_in_callees(Books *books, const Sample *sample) {
  const Callee *callees = books->samples->callees.items;
  uint32_t first = table_get(&books->samples->first_callees, sample->call);
  double all = 0, routine = 0, outside = 0;
  for (uint32_t i = first; i != NONE; i = callees[i].next) {
    const Code *code = code_of(books, callees[i].code);
    all += callees[i].ticks;
    if (sample->leaf == LEAF_CACHE && code->tier != TIER_OPTIMISED) {
      routine += callees[i].ticks;
    } else if (!has_any_file(books, code)) {
      outside += callees[i].ticks;
    } else {
      add_code(books, callees[i].code, sample, callees[i].ticks / books->code_ticks[callees[i].code]);
    }
  }
  if (!book_candidates(books, sample, (all - routine - outside) / fmax(all, 1e-9)) && routine + outside == 0)
    return false;
  book(books, (Candidate){NONE, NONE, 1}, sample, outside / all);
  book_as_work(books, sample, routine / all);
  return true;
}

static bool is_at_own_operation(const Books *books, const Sample *sample) {
  const CodePosition *position = position_of(books, sample);
  uint32_t id = position ? operation_near(books, position, sample->expense, 0) : NONE;
  return id != NONE &&
         (is_slow(operation_of(books, id)) || !operation_of(books, id)->has_cache ||
          (sample->leaf == LEAF_CACHE && operation_of(books, id)->spot.state > CACHE_MONOMORPHIC));
}

// The last resort, for a call whose callee no tick has shown: any function that has shown none.
static bool book_anywhere(Books *books, const Sample *sample) {
  for (uint32_t i = 0; i < books->samples->code.functions.count; i++)
    add_function(books, i, sample->expense, sample->leaf, 1 / (1 + books->owners[i].own_ticks));
  return book_candidates(books, sample, 1);
}

static void book_builtin(Books *books, const Sample *sample) {
  if (sample->call && book_in_callees(books, sample)) return;
  const Code *code = sample->code == NONE ? NULL : code_of(books, sample->code);
  bool has_file = code && books->owners[function_of(books, sample)].page != NONE;
  bool is_cached = sample->expense <= EXPENSE_KEYED_STORE;
  bool is_framed =
      !sample->call || (!sample->is_in_library && code &&
                        (!is_cached || !position_of(books, sample) || is_at_own_operation(books, sample)));
  if (sample->leaf == LEAF_CACHE && (!code || code->tier != TIER_OPTIMISED)) {
    book_as_work(books, sample, 1);
  } else if (is_framed || !has_file || !book_anywhere(books, sample)) {
    book_in_frame(books, sample, sample->expense);
  }
}

// The log names no C++ function, so each is known by the operations that call it.

static Native *native_of(Books *books, const Sample *sample) {
  uint32_t *id = table_slot(books->arena, &books->native_ids, sample->native);
  if (*id == NONE) {
    *id = books->natives.count;
    vec_push(books->arena, &books->natives, (Native){0});
  }
  return &books->natives.items[*id];
}

static void vote(Books *books, const Sample *sample) {
  const CodePosition *position = position_of(books, sample);
  if (!position || books->owners[position->function].page == NONE) return;
  Native *native = native_of(books, sample);
  uint32_t id = operation_near(books, position, EXPENSE_COUNT, 0);
  native->ticks += total(sample->ticks);
  if (id != NONE) native->votes[operation_of(books, id)->expense] += total(sample->ticks);
}

static void book_native(Books *books, const Sample *sample) {
  const Native *native = native_of(books, sample);
  Expense winner = 0;
  double votes = 0;
  for (Expense i = 0; i < EXPENSE_COUNT; i++) {
    votes += native->votes[i];
    if (native->votes[i] > native->votes[winner]) winner = i;
  }
  if (votes > native->ticks * NATIVE_MAJORITY) {
    book_in_frame(books, sample, winner);
  } else {
    book_as_work(books, sample, 1);
  }
}

static void book_script(Books *books, const Sample *sample) {
  book_as_work(books, sample, 1);
  const CodePosition *position = position_of(books, sample);
  if (!position || code_of(books, sample->code)->tier != TIER_OPTIMISED) return;
  uint32_t id = operation_near(books, position, EXPENSE_NAMED_LOAD, 0);
  if (id == NONE) id = operation_near(books, position, EXPENSE_NAMED_STORE, 0);
  RunOperation *operation = id == NONE ? NULL : operation_of(books, id);
  // Kinds of string are several maps too, and no program can help that.
  if (!operation || operation->spot.state != CACHE_POLYMORPHIC || operation->spot.map_count < 2) return;
  for (Period i = 0; i < PERIOD_COUNT; i++) operation->checks[i] += CHECKS_PART * sample->ticks[i];
}

static void book_samples(Books *books) {
  const Sample *first = books->samples->items.items, *end = first + books->samples->items.count;
  for (const Sample *sample = first; sample < end; sample++) {
    if (sample->leaf == LEAF_NATIVE) vote(books, sample);
  }
  for (const Sample *sample = first; sample < end; sample++) {
    switch (sample->leaf) {
      case LEAF_SCRIPT: book_script(books, sample); break;
      case LEAF_GENERIC:
      case LEAF_CACHE: book_builtin(books, sample); break;
      case LEAF_NATIVE: book_native(books, sample); break;
      case LEAF_OTHER: book_as_work(books, sample, 1); break;
    }
  }
}

// From the functions that ran to those of the source.

static Place place_of(const Books *books, uint32_t function) {
  uint32_t page = books->owners[function].page;
  return page == NONE
             ? NOWHERE
             : page_place(books->measurer, page, books->samples->code.functions.items[function].span.start);
}

static const Function *function_around(const Analysis *analysis, Place place) {
  const Facts *facts = analysis->facts.items[analysis->files.items[place.file].group];
  const Function *best = NULL;
  for (const Function *function = facts->functions.items;
       function < facts->functions.items + facts->functions.count; function++) {
    if (function->place.file != place.file) continue;
    if (!best || (place_contains(function->place, place) && place.span.start < function->place.span.end &&
                  place_contains(best->place, function->place)))
      best = function;
  }
  return best;
}

static void add_function_time(Books *books, const Owner *owner, Place place) {
  Measurer *measurer = books->measurer;
  for (Period i = 0; i < PERIOD_COUNT; i++)
    measurer->totals[i].own += owner->ticks[i] - owner->shape_ticks[i];
  const Function *function =
      owner->ticks[PERIOD_STEADY] >= 1 ? function_around(measurer->analysis, place) : NULL;
  if (!function) return;
  uint32_t *id = table_slot(measurer->arena, &measurer->function_ids, (uintptr_t)function);
  if (*id == NONE) {
    *id = measurer->functions.count;
    vec_push(measurer->arena, &measurer->functions, (FunctionTime){function, 0, 0});
  }
  measurer->functions.items[*id].ticks += owner->ticks[PERIOD_STEADY];
  measurer->functions.items[*id].shape_ticks += owner->shape_ticks[PERIOD_STEADY];
}

static void add_totals(Books *books, const Place *places) {
  Measurer *measurer = books->measurer;
  const Samples *samples = books->samples;
  for (uint32_t i = 0; i < samples->code.functions.count; i++) {
    if (places[i].file != NONE) add_function_time(books, &books->owners[i], places[i]);
  }
  measurer->isolates++;
  measurer->seconds += total(samples->ticks) * samples->interval;
  for (Period i = 0; i < PERIOD_COUNT; i++) {
    measurer->totals[i].samples += samples->ticks[i];
    measurer->totals[i].outside += books->outside[i];
    measurer->totals[i].collector += samples->collector[i];
    measurer->totals[i].compiler += samples->compiler[i];
  }
}

static void note_compiled(Measurer *measurer, Place place) {
  uint32_t *id =
      table_slot(measurer->arena, &measurer->compiled_ids, table_pair(place.file, place.span.start));
  if (*id != NONE) return;
  *id = measurer->compiled.count;
  vec_push(measurer->arena, &measurer->compiled, place);
}

void measurer_add_time(Measurer *measurer, LogSource log) {
  Arena arena = {0};
  Samples samples = samples_read(&arena, log, measurer->locator);
  uint32_t functions = samples.code.functions.count;
  Books books = {measurer, &arena, &samples, ARENA_ARRAY(&arena, Owner, functions),
                 .code_ticks = ARENA_ARRAY(&arena, double, samples.code.code.count)};
  find_pages(&books);
  Place *places = ARENA_ARRAY(&arena, Place, functions);
  bool has_run = false;
  for (uint32_t i = 0; i < functions; i++) {
    places[i] = place_of(&books, i);
    if (places[i].file == NONE) continue;
    has_run = measurer->has_run[places[i].file] = true;
    note_compiled(measurer, places[i]);
  }
  if (has_run) {
    find_owners(&books);
    weigh_code(&books);
    book_samples(&books);
    add_totals(&books, places);
    if (!measurer->v8_version && samples.code.v8_version)
      measurer->v8_version = arena_string(measurer->arena, samples.code.v8_version);
  }
  arena_free(&arena);
}
