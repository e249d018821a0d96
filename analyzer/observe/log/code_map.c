#include "observe/log/code_map.h"

// A corrupt size must not fill the page table.
enum { PAGE_BITS = 10, MAX_CODE_SIZE = 1 << 28 };

static uint64_t number(const char *field) { return strtoull(field, NULL, 0); }

// script-source,ID,URL,TEXT
static void read_script(CodeMap *map, const char *const *fields) {
  if (!*fields[2] || starts_with(fields[2], "node:")) return;
  Arena scratch = {0};
  Script *script =
      locator_find_run(map->locator, log_text(&scratch, fields[2]).bytes, log_text(&scratch, fields[3]));
  table_set(map->arena, &map->script_ids, number(fields[1]), map->scripts.count);
  vec_push(map->arena, &map->scripts, script);
  arena_free(&scratch);
}

Script *code_map_script(const CodeMap *map, uint64_t id) {
  uint32_t index = table_get(&map->script_ids, id);
  return index == NONE ? NULL : map->scripts.items[index];
}

// New code may take the address of dead code, so the newest comes first.
static void enter_pages(CodeMap *map, uint32_t id) {
  const Code *code = &map->code.items[id];
  for (uint64_t page = code->start >> PAGE_BITS; page <= (code->end - 1) >> PAGE_BITS; page++) {
    uint32_t *newest = table_slot(map->arena, &map->pages, page);
    vec_push(map->arena, &map->page_entries, (PageEntry){id, *newest});
    *newest = map->page_entries.count - 1;
  }
}

uint32_t code_map_find(const CodeMap *map, uint64_t address) {
  const PageEntry *entries = map->page_entries.items;
  for (uint32_t i = table_get(&map->pages, address >> PAGE_BITS); i < map->page_entries.count;
       i = entries[i].older) {
    const Code *code = &map->code.items[entries[i].code];
    if (code->start <= address && address < code->end) return entries[i].code;
  }
  return NONE;
}

// A function that V8 will not optimise has bytecode with no mark. Newer versions put letters around the mark.
static Tier tier_of(const char *mark) {
  return strchr(mark, '^') ? TIER_BASELINE : strpbrk(mark, "+*") ? TIER_OPTIMISED : TIER_INTERPRETER;
}

// code-creation,TYPE,KIND,TIME,ADDRESS,SIZE,NAME,FUNCTION,MARK
static void read_code(CodeMap *map, const char *const *fields) {
  uint64_t start = number(fields[4]), size = number(fields[5]);
  if (size == 0 || size > MAX_CODE_SIZE || start > UINT64_MAX - size) return;
  Code code = {start, start + size, .function = NONE};
  if (strcmp(fields[1], "Builtin") == 0) code.builtin = arena_string(map->arena, fields[6]);
  if (strcmp(fields[1], "BytecodeHandler") == 0) code.builtin = "";
  if (*fields[7]) {
    code.tier = tier_of(fields[8]);
    uint32_t *id = table_slot(map->arena, &map->function_ids, number(fields[7]));
    // New bytecode is a new function, which may have the address of a dead one.
    if (*id == NONE || code.tier == TIER_INTERPRETER) {
      *id = map->functions.count;
      vec_push(map->arena, &map->functions, (RunFunction){0});
    }
    code.function = *id;
  }
  vec_push(map->arena, &map->code, code);
  enter_pages(map, map->code.count - 1);
}

// code-move,FROM,TO
static void move_code(CodeMap *map, const char *const *fields) {
  uint32_t id = code_map_find(map, number(fields[1]));
  uint64_t to = number(fields[2]);
  if (id == NONE || to > UINT64_MAX - MAX_CODE_SIZE) return;
  Code *code = &map->code.items[id];
  code->end = to + (code->end - code->start);
  code->start = to;
  enter_pages(map, id);
}

// The number after `letter` at `*text`, which moves past it; NONE if another letter is there.
static uint32_t take(const char **text, char letter) {
  if (**text != letter) return NONE;
  char *end;
  uint32_t value = (uint32_t)strtoul(*text + 1, &end, 10);
  *text = end;
  return value;
}

// Functions are `S<address>`, inlinings `F<function>O<offset>I<parent>`, and positions
// `C<at>O<offset>I<inlining>`.
static void read_positions(CodeMap *map, Code *code, const char *positions, const char *inlinings,
                           const char *functions) {
  Arena scratch = {0};
  for (char *end; *functions == 'S'; functions = end)
    vec_push(map->arena, &code->inlined, table_get(&map->function_ids, strtoull(functions + 1, &end, 16)));
  IdVec owners = {0};
  for (; (inlinings = strchr(inlinings, 'F'));) {
    uint32_t index = take(&inlinings, 'F');
    vec_push(&scratch, &owners, index < code->inlined.count ? code->inlined.items[index] : NONE);
  }
  while (*positions == 'C') {
    CodePosition position = {.at = take(&positions, 'C')};
    position.offset = take(&positions, 'O');
    uint32_t inlining = take(&positions, 'I');
    position.function = inlining == NONE          ? code->function
                        : inlining < owners.count ? owners.items[inlining]
                                                  : NONE;
    vec_push(map->arena, &code->positions, position);
  }
  arena_free(&scratch);
}

// code-source-info,ADDRESS,SCRIPT,START,END,POSITIONS,INLININGS,FUNCTIONS
static void read_code_source(CodeMap *map, const char *const *fields) {
  uint32_t id = code_map_find(map, number(fields[1]));
  Code *code = id == NONE ? NULL : &map->code.items[id];
  if (!code || code->function == NONE) return;
  map->functions.items[code->function] = (RunFunction){
      code_map_script(map, number(fields[2])), {(uint32_t)number(fields[3]), (uint32_t)number(fields[4])}};
  if (map->keeps_positions && !code->positions.count)
    read_positions(map, code, fields[5], fields[6], fields[7]);
}

const CodePosition *code_position(const Code *code, uint32_t at) {
  uint32_t low = 0, high = code->positions.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (code->positions.items[middle].at <= at) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low > 0 && code->positions.items[low - 1].function != NONE ? &code->positions.items[low - 1] : NULL;
}

bool code_map_read(CodeMap *map, const char *const *fields) {
  const char *event = fields[0];
  if (strcmp(event, "code-creation") == 0) {
    read_code(map, fields);
  } else if (strcmp(event, "code-source-info") == 0) {
    read_code_source(map, fields);
  } else if (strcmp(event, "script-source") == 0) {
    read_script(map, fields);
  } else if (strcmp(event, "code-move") == 0) {
    move_code(map, fields);
  } else if (strcmp(event, "sfi-move") == 0) {
    table_set(map->arena, &map->function_ids, number(fields[2]),
              table_get(&map->function_ids, number(fields[1])));
  } else if (strcmp(event, "v8-version") == 0) {
    map->v8_version =
        arena_format(map->arena, "%u.%u", (unsigned)number(fields[1]), (unsigned)number(fields[2]));
  } else {
    return false;
  }
  return true;
}
