#include "observe/log/samples.h"

#include "base/hash.h"

// V8's StateTag. From STATE_WAITING on, the thread is idle or is writing the log.
enum { STATE_SCRIPT, STATE_COLLECTOR, STATE_COMPILER = 4, STATE_WAITING = 7 };
enum { FIRST_FRAME = 6 };
// C++ that no runtime call names is told apart by blocks of this many bits of address.
enum { NATIVE_BLOCK_BITS = 10 };

// Start-up lasts until V8 has compiled this much of what it ever compiles for the program, in any tier, and
// for half the ticks at most.
static const double STARTUP_CODE = 0.9;

typedef struct {
  const char *prefix;
  Leaf leaf;
  Expense expense;
} BuiltinClass;

// The first that fits counts.
static const BuiltinClass BUILTINS[] = {
    {"LoadIC_NoFeedback", LEAF_OTHER, 0},
    {"LoadIC_String", LEAF_OTHER, 0},
    {"LoadIC_Function", LEAF_OTHER, 0},
    {"StoreIC_NoFeedback", LEAF_OTHER, 0},
    {"KeyedLoadIC_Sloppy", LEAF_OTHER, 0},
    {"KeyedStoreIC_Sloppy", LEAF_OTHER, 0},
    {"LoadIC_", LEAF_GENERIC, EXPENSE_NAMED_LOAD},
    {"LoadICTrampoline_", LEAF_GENERIC, EXPENSE_NAMED_LOAD},
    {"LoadIC", LEAF_CACHE, EXPENSE_NAMED_LOAD},
    {"LoadSuperIC", LEAF_CACHE, EXPENSE_NAMED_LOAD},
    {"StoreIC_", LEAF_GENERIC, EXPENSE_NAMED_STORE},
    {"StoreICTrampoline_", LEAF_GENERIC, EXPENSE_NAMED_STORE},
    {"StoreIC", LEAF_CACHE, EXPENSE_NAMED_STORE},
    {"DefineNamedOwnIC_", LEAF_OTHER, 0},
    {"DefineNamedOwnIC", LEAF_CACHE, EXPENSE_NAMED_STORE},
    {"KeyedLoadIC_", LEAF_GENERIC, EXPENSE_KEYED_LOAD},
    {"KeyedLoadICTrampoline_", LEAF_GENERIC, EXPENSE_KEYED_LOAD},
    {"KeyedLoadIC", LEAF_CACHE, EXPENSE_KEYED_LOAD},
    {"EnumeratedKeyedLoadIC", LEAF_CACHE, EXPENSE_KEYED_LOAD},
    {"KeyedStoreIC_", LEAF_GENERIC, EXPENSE_KEYED_STORE},
    {"KeyedStoreICTrampoline_", LEAF_GENERIC, EXPENSE_KEYED_STORE},
    {"KeyedStoreIC", LEAF_CACHE, EXPENSE_KEYED_STORE},
    {"DefineKeyedOwnIC_", LEAF_GENERIC, EXPENSE_KEYED_STORE},
    {"DefineKeyedOwnIC", LEAF_CACHE, EXPENSE_KEYED_STORE},
    {"ElementsTransitionAndStore", LEAF_GENERIC, EXPENSE_KEYED_STORE},
    {"KeyedHasIC_", LEAF_GENERIC, EXPENSE_LOOKUP},
    {"KeyedHasIC", LEAF_CACHE, EXPENSE_LOOKUP},
    {"HasProperty", LEAF_GENERIC, EXPENSE_LOOKUP},
    {"ObjectHasOwn", LEAF_GENERIC, EXPENSE_LOOKUP},
    {"ObjectPrototypeHasOwnProperty", LEAF_GENERIC, EXPENSE_LOOKUP},
    {"CloneObjectIC_", LEAF_GENERIC, EXPENSE_COPY},
    {"CloneObjectIC", LEAF_CACHE, EXPENSE_COPY},
    {"CopyDataProperties", LEAF_GENERIC, EXPENSE_COPY},
    {"SetDataProperties", LEAF_GENERIC, EXPENSE_COPY},
    {"ObjectAssign", LEAF_GENERIC, EXPENSE_COPY},
    {"ObjectFromEntries", LEAF_GENERIC, EXPENSE_COPY},
    {"DeleteProperty", LEAF_GENERIC, EXPENSE_DELETE},
    {"ReflectDeleteProperty", LEAF_GENERIC, EXPENSE_DELETE},
    {"ForInEnumerate", LEAF_GENERIC, EXPENSE_KEYS},
    {"ForInFilter", LEAF_GENERIC, EXPENSE_KEYS},
    {"ForInNext", LEAF_GENERIC, EXPENSE_KEYS},
    {"ObjectKeys", LEAF_GENERIC, EXPENSE_KEYS},
    {"ObjectValues", LEAF_GENERIC, EXPENSE_KEYS},
    {"ObjectEntries", LEAF_GENERIC, EXPENSE_KEYS},
    {"ObjectGetOwnPropertyNames", LEAF_GENERIC, EXPENSE_KEYS},
    {"ObjectCreate", LEAF_GENERIC, EXPENSE_PROTOTYPE},
    {"ObjectSetPrototypeOf", LEAF_GENERIC, EXPENSE_PROTOTYPE},
    {"ObjectPrototypeSetProto", LEAF_GENERIC, EXPENSE_PROTOTYPE},
    {"ReflectSetPrototypeOf", LEAF_GENERIC, EXPENSE_PROTOTYPE},
    {"ObjectGetOwnPropertyDescriptor", LEAF_GENERIC, EXPENSE_DEFINE},
};

// What the standard library does inside itself is nothing that the program's shapes could change.
static const char *const LIBRARIES[] = {"Array", "TypedArray", "String", "RegExp", "Json", "Promise"};

typedef struct {
  const BuiltinClass *class; // Or NULL.
  bool is_library, is_interpreter;
} CodeClass;

typedef struct {
  Samples *out;
  Vec(CodeClass) classes; // By code.
  Table sample_ids, callee_ids;
  uint64_t ticks, startup_ticks;
} Reader;

static CodeClass classify(const char *builtin) {
  CodeClass class = {.is_interpreter = builtin && (!*builtin || starts_with(builtin, "InterpreterEntry"))};
  for (size_t i = 0; builtin && !class.class && i < COUNT_OF(BUILTINS); i++) {
    if (starts_with(builtin, BUILTINS[i].prefix)) class.class = &BUILTINS[i];
  }
  if (class.class && class.class->leaf == LEAF_OTHER) class.class = NULL;
  for (size_t i = 0; builtin && i < COUNT_OF(LIBRARIES); i++)
    class.is_library |= starts_with(builtin, LIBRARIES[i]);
  return class;
}

typedef struct {
  uint64_t address;
  uint32_t code; // Or NONE.
} Frame;

// The program counter, then the frames.
typedef struct {
  Frame items[MAX_LOG_FIELDS];
  uint32_t count;
} Stack;

static const Code *code_of(const Reader *reader, Frame frame) {
  return frame.code == NONE ? NULL : &reader->out->code.code.items[frame.code];
}

static uint32_t next_script(const Reader *reader, const Stack *stack, uint32_t from) {
  while (from < stack->count &&
         !(stack->items[from].code != NONE && code_of(reader, stack->items[from])->tier))
    from++;
  return from;
}

// Names the call that made the frame at `index`: the JavaScript below it, and any builtin that lies between.
static uint64_t call_under(const Reader *reader, const Stack *stack, uint32_t index) {
  uint32_t caller = next_script(reader, stack, index + 1);
  uint64_t call =
      hash_mix(0, caller > index + 1 && index + 1 < stack->count ? stack->items[index + 1].code : NONE);
  if (caller < stack->count)
    call = hash_mix(hash_mix(call, stack->items[caller].code), stack->items[caller].address);
  return call | 1;
}

static void note_callee(Reader *reader, uint64_t call, uint32_t code, double ticks) {
  Samples *out = reader->out;
  uint32_t *id = table_slot(out->arena, &reader->callee_ids, hash_mix(call, code));
  if (*id == NONE) {
    uint32_t *first = table_slot(out->arena, &out->first_callees, call);
    vec_push(out->arena, &out->callees, (Callee){code, *first, 0});
    *id = *first = out->callees.count - 1;
  }
  out->callees.items[*id].ticks += ticks;
}

// A frame further down shows that a call is made, but little about how much time the callee takes itself.
static const double DEEPER_FRAME_TICKS = 0.05;

static void note_calls(Reader *reader, const Stack *stack, bool is_top_sure) {
  double ticks = is_top_sure ? 1 : DEEPER_FRAME_TICKS;
  for (uint32_t i = next_script(reader, stack, 0); i < stack->count;) {
    uint32_t next = next_script(reader, stack, i + 1);
    if (next < stack->count || stack->count <= MAX_LOG_FIELDS - FIRST_FRAME)
      note_callee(reader, call_under(reader, stack, i), stack->items[i].code, ticks);
    i = next;
    ticks = DEEPER_FRAME_TICKS;
  }
}

// The outermost builtin names what the source asked for.
static void find_leaf(const Reader *reader, const Stack *stack, uint32_t script, Sample *sample) {
  for (uint32_t i = script; i-- > 0;) {
    Frame frame = stack->items[i];
    CodeClass class = frame.code == NONE ? (CodeClass){0} : reader->classes.items[frame.code];
    if (class.class && (i == 0 || !sample->is_in_library)) {
      sample->leaf = class.class->leaf;
      sample->expense = class.class->expense;
      if (i == 0) sample->call = call_under(reader, stack, 0);
      return;
    }
    sample->is_in_library |= class.is_library;
    if (class.is_interpreter && i == 0) sample->leaf = LEAF_SCRIPT;
  }
  if (stack->items[0].code != NONE || sample->is_in_library) return;
  // Under a call of the runtime, V8 logs the called function as a frame.
  bool is_named = script > 1 && (stack->items[1].code == NONE);
  sample->leaf = LEAF_NATIVE;
  sample->native = is_named ? stack->items[1].address : stack->items[0].address >> NATIVE_BLOCK_BITS;
}

static void add_sample(Reader *reader, Sample sample, Period period) {
  Samples *out = reader->out;
  uint64_t key = hash_mix(hash_mix(table_pair(sample.code, sample.at), sample.native ^ sample.call),
                          table_pair(sample.leaf, sample.expense));
  uint32_t *id = table_slot(out->arena, &reader->sample_ids, key);
  if (*id == NONE) {
    *id = out->items.count;
    vec_push(out->arena, &out->items, sample);
  }
  out->items.items[*id].ticks[period]++;
}

static Stack stack_of(Reader *reader, const char *const *fields) {
  const CodeMap *map = &reader->out->code;
  while (reader->classes.count < map->code.count)
    vec_push(reader->out->arena, &reader->classes, classify(map->code.items[reader->classes.count].builtin));
  Stack stack = {.items = {{strtoull(fields[1], NULL, 16), NONE}}, .count = 1};
  for (size_t i = FIRST_FRAME; i < MAX_LOG_FIELDS && *fields[i]; i++) {
    // A return address is that of the instruction after the call.
    if (starts_with(fields[i], "0x")) stack.items[stack.count++].address = strtoull(fields[i], NULL, 16) - 1;
  }
  for (uint32_t i = 0; i < stack.count; i++) stack.items[i].code = code_map_find(map, stack.items[i].address);
  return stack;
}

// tick,ADDRESS,TIME,IS IN A CALLBACK,CALLBACK,STATE,FRAME...
static void read_tick(Reader *reader, const char *const *fields) {
  Samples *out = reader->out;
  unsigned long state = strtoul(fields[5], NULL, 10);
  if (state >= STATE_WAITING) return;
  Period period = reader->ticks++ < reader->startup_ticks ? PERIOD_STARTUP : PERIOD_STEADY;
  out->ticks[period]++;
  if (state == STATE_COLLECTOR) out->collector[period]++;
  if (state > STATE_COLLECTOR && state <= STATE_COMPILER) out->compiler[period]++;
  if (state != STATE_SCRIPT && state <= STATE_COMPILER) return;

  Stack stack = stack_of(reader, fields);
  uint32_t script = next_script(reader, &stack, 0);
  Sample sample = {.leaf = script == 0 ? LEAF_SCRIPT : LEAF_OTHER, .code = NONE};
  if (script < stack.count) {
    Frame frame = stack.items[script];
    const Code *code = code_of(reader, frame);
    sample.code = frame.code;
    // An interpreted frame gives the bytecode that is running.
    sample.at = (uint32_t)(frame.address - code->start) + (code->tier == TIER_INTERPRETER);
  }
  if (script > 0 && state == STATE_SCRIPT && *fields[3] == '0') find_leaf(reader, &stack, script, &sample);
  note_calls(reader, &stack, sample.leaf == LEAF_SCRIPT || sample.leaf == LEAF_NATIVE);
  add_sample(reader, sample, period);
}

// The first pass.
static uint64_t count_startup_ticks(LogLines *lines) {
  Arena scratch = {0};
  Vec(uint64_t) made_at = {0};
  uint64_t ticks = 0;
  while (log_next_line(lines)) {
    const char *const *fields = lines->fields;
    if (strcmp(fields[0], "tick") == 0) ticks += strtoul(fields[5], NULL, 10) < STATE_WAITING;
    if (ticks && strcmp(fields[0], "code-creation") == 0 && *fields[7] && !strstr(fields[6], "node:"))
      vec_push(&scratch, &made_at, ticks);
  }
  uint64_t startup = made_at.count ? made_at.items[(uint32_t)(STARTUP_CODE * made_at.count)] : 0;
  arena_free(&scratch);
  return ticks == 0 ? UINT64_MAX : startup < ticks / 2 ? startup : ticks / 2;
}

Samples samples_read(Arena *arena, LogSource log, Locator *locator) {
  Samples samples = {.arena = arena, .code = {arena, locator, .keeps_positions = true}, .interval = 1e-3};
  Arena buffer_arena = {0};
  LogLines lines = {.source = log, .buffer = {.arena = &buffer_arena}};
  Reader reader = {.out = &samples, .startup_ticks = count_startup_ticks(&lines)};
  rewind(log.file);
  lines.buffer.count = lines.next = 0;
  while (reader.startup_ticks != UINT64_MAX && log_next_line(&lines)) {
    const char *const *fields = lines.fields;
    if (strcmp(fields[0], "tick") == 0) {
      read_tick(&reader, fields);
    } else if (strcmp(fields[0], "profiler") == 0 && strcmp(fields[1], "begin") == 0) {
      samples.interval = (double)strtoul(fields[2], NULL, 10) / 1e6;
    } else {
      code_map_read(&samples.code, fields);
    }
  }
  arena_free(&buffer_arena);
  return samples;
}
