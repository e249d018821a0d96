// The program as this run sees it: its functions and sites numbered across files, and its names as keys.
#include "run/interp/machine.h"
#include "run/interp/reliance.h"

enum { SCRIPT_INSTRUCTIONS = 1 << 18 };

static const char *function_name(Facts *facts, const IrModule *ir, const IrFunction *function) {
  return function->name == NONE ? ""
                                : arena_string(&facts->arena, ir->names.texts.items[function->name].bytes);
}

// From the function's name, those around it and the first properties that it uses: so neither its position
// nor its file's name moves a result. Twins are numbered, since a seed also identifies an entry's inputs.
static uint64_t function_seed(Arena *scratch, Table *twins, const Module *module, const IrFunction *ir,
                              uint64_t around) {
  enum { SEEDING_NAMES = 4 };
  const Text *names = module->ir->names.texts.items;
  uint64_t seed = hash_mix(around, ir->name == NONE ? 0 : hash_string(names[ir->name].bytes));
  for (uint32_t pc = 0, count = 0; pc < ir->code.count && count < SEEDING_NAMES; pc++) {
    const Instr *instr = &ir->code.items[pc];
    if (instr->op != OP_GET_NAMED && instr->op != OP_SET_NAMED) continue;
    if (pc > 0 && instr[-1].op == OP_GLOBAL_GET)
      continue; // A line that logs, or tests a flag, is no new function.
    seed = hash_mix(seed, hash_string(names[instr->c].bytes));
    count++;
  }
  return hash_mix(seed, ++*table_slot(scratch, twins, seed));
}

static Code new_code(Module *module, const IrFunction *ir, uint32_t function, uint32_t first_instruction,
                     uint64_t seed) {
  return (Code){.ir = ir,
                .instructions = ir->code.items,
                .captures = ir->captures.items,
                .capture_count = ir->captures.count,
                .flags = ir->flags,
                .register_count = ir->register_count,
                .parameter_count = ir->parameters.count,
                .module = module,
                .unit = module->unit,
                .function = function,
                .first_instruction = first_instruction,
                .seed = seed};
}

static void load_functions(Vm *vm, Module *module, Arena *scratch, Table *twins) {
  Facts *facts = vm->heap.facts;
  uint32_t first = facts->functions.count;
  module->codes = vm->codes + first;
  for (uint32_t i = 0; i < module->ir->functions.count; i++) {
    const IrFunction *ir = &module->ir->functions.items[i];
    const char *name = function_name(facts, module->ir, ir);
    bool is_nested = ir->parent != NONE && module->ir->functions.items[ir->parent].parent != NONE;
    uint64_t seed = function_seed(scratch, twins, module, ir,
                                  is_nested ? module->codes[ir->parent].seed : vm->program->seed);
    module->codes[i] = new_code(module, ir, first + i, vm->instruction_count, seed);
    vm->instruction_count += ir->code.count;
    vec_push(&facts->arena, &facts->functions,
             (Function){.name = name,
                        .parent = ir->parent == NONE ? NONE : first + ir->parent,
                        .place = {module->unit->file, ir->span},
                        .head = ir->head,
                        .is_constructor = ir->flags & IR_FUNCTION_CLASS,
                        .is_reported = module->unit->is_reported});
  }
}

static void load_sites(Vm *vm, Module *module) {
  static const SiteKind kinds[] = {
      [IR_SITE_NAMED] = SITE_NAMED,       [IR_SITE_QUOTED] = SITE_QUOTED, [IR_SITE_KEYED] = SITE_KEYED,
      [IR_SITE_ITERATED] = SITE_ITERATED, [IR_SITE_DONE] = SITE_ITERATED, [IR_SITE_VALUE] = SITE_ITERATED};
  Facts *facts = vm->heap.facts;
  Arena scratch = {0};
  Table variables = {0};
  module->first_site = facts->sites.count;
  for (uint32_t i = 0; i < module->ir->sites.count; i++) {
    const IrSite *ir = &module->ir->sites.items[i];
    Site site = {.place = {module->unit->file, ir->span},
                 .function = module->codes[ir->function].function,
                 .key = NONE,
                 .variable = NONE,
                 .binding = NONE,
                 .kind = kinds[ir->kind],
                 .is_store = ir->is_store,
                 .is_on_this = ir->is_on_this,
                 .is_called = ir->is_called};
    Key key = ir->name == NONE ? index_key(0) : module_key(vm, module, ir->name);
    if (key.kind == KEY_NAME) site.key = key.id;
    if (site.is_store && site.key != NONE)
      table_set(&vm->heap.lasting, &vm->stored_keys, table_pair(site.place.file, site.key), 0);
    if (ir->kind >= IR_SITE_DONE) site.key = ir->kind == IR_SITE_DONE ? NAME_DONE : NAME_VALUE;
    if (ir->variable != NONE) {
      uint32_t *first = table_slot(&scratch, &variables, ir->variable);
      if (*first == NONE) *first = facts->sites.count;
      site.binding = *first;
      if (!ir->is_reassigned) site.variable = *first;
    }
    vec_push(&facts->site_arena, &facts->sites, site);
  }
  arena_free(&scratch);
}

static void add_tables(Vm *vm, Module *module) {
  Arena *arena = &vm->heap.lasting;
  const IrModule *ir = module->ir;
  module->keys = ARENA_ARRAY(arena, Key, ir->names.texts.count);
  for (uint32_t i = 0; i < ir->names.texts.count; i++) module->keys[i].kind = KEY_UNKNOWN;
  module->strings = ARENA_ARRAY(arena, Value, ir->names.texts.count);
  module->imports = ARENA_ARRAY(arena, Cell *, ir->imports.count);
  module->externals = ARENA_ARRAY(arena, Value, ir->requests.count);
}

static void load_module(Vm *vm, Module *module, Arena *scratch, Table *twins) {
  add_tables(vm, module);
  load_functions(vm, module, scratch, twins);
  load_sites(vm, module);
}

bool program_mentions(const Vm *vm, const char *names) {
  enum { LONGEST_NAME = 32 };
  char prefixed[LONGEST_NAME] = "node:";
  const uint32_t prefix = (uint32_t)strlen(prefixed);
  while (*names) {
    Text name = {names, (uint32_t)strcspn(names, " ")};
    memcpy(prefixed + prefix, names, name.length);
    for (uint32_t i = 0; i < vm->program->unit_count; i++) {
      const IrModule *ir = vm->program->units[i].ir;
      if (ir && (names_find(&ir->names, name) != NONE ||
                 names_find(&ir->names, (Text){prefixed, prefix + name.length}) != NONE))
        return true;
    }
    names += name.length + (names[name.length] == ' ');
  }
  return false;
}

bool program_add_script(Vm *vm, const Unit *unit, uint32_t function, uint64_t seed) {
  Arena *arena = &vm->heap.lasting;
  const IrModule *ir = unit->ir;
  Module *module = ARENA_NEW(arena, Module);
  *module = (Module){.unit = unit, .ir = ir, .first_site = NONE, .state = MODULE_DONE};
  module->codes = ARENA_ARRAY(arena, Code, ir->functions.count);
  uint32_t next = vm->next_script_instruction;
  for (uint32_t i = 0; i < ir->functions.count; i++) {
    module->codes[i] = new_code(module, &ir->functions.items[i], function, next, hash_mix(seed, i));
    next += ir->functions.items[i].code.count;
  }
  if (next > vm->instruction_count) return false;
  uint64_t label = hash_mix(seed, heap_instruction_label(&vm->heap, vm->heap.cursor.instruction));
  vec_push(arena, &vm->heap.scripts, (ScriptLabel){vm->next_script_instruction, label});
  vm->next_script_instruction = next;
  add_tables(vm, module);
  vec_push(arena, &vm->scripts, module);
  return true;
}

void program_load(Vm *vm) {
  const Program *program = vm->program;
  Facts *facts = vm->heap.facts;
  Arena scratch = {0};
  Table twins = {0};
  uint32_t site_count = 0;
  for (uint32_t i = 0; i < program->unit_count; i++) {
    const IrModule *ir = program->units[i].ir;
    vm->code_count += ir ? ir->functions.count : 0;
    site_count += ir ? ir->sites.count : 0;
  }
  vec_reserve(&facts->site_arena, &facts->sites, site_count);
  vec_reserve(&facts->arena, &facts->functions, vm->code_count);
  vm->codes = ARENA_ARRAY(&vm->heap.lasting, Code, vm->code_count);
  vm->modules = ARENA_ARRAY(&vm->heap.lasting, Module, program->unit_count);
  for (uint32_t i = 0; i < program->unit_count; i++) {
    vm->modules[i] = (Module){.unit = &program->units[i], .ir = program->units[i].ir};
    table_set(&facts->arena, &facts->file_ranks, program->units[i].file, i);
    if (vm->modules[i].ir) load_module(vm, &vm->modules[i], &scratch, &twins);
  }
  arena_free(&scratch);
  vm->next_script_instruction = vm->instruction_count;
  if (program_mentions(vm, "Function")) vm->instruction_count += SCRIPT_INSTRUCTIONS;
  record_program(vm->heap.recorder, program_locate, vm);
  reliances_start(vm);
}

Key module_intern(Vm *vm, Module *module, uint32_t name) {
  return module->keys[name] = key_from_text(&vm->heap, module->ir->names.texts.items[name]);
}

Value module_string(Vm *vm, Module *module, uint32_t name) {
  if (!is_undefined(module->strings[name])) return module->strings[name];
  Arena *arena = vm->heap.arena;
  vm->heap.arena = &vm->heap.lasting;
  // What a client spells is data to the code that it calls.
  bool is_data = module->unit->client != CLIENT_NONE || module->unit->is_example;
  Key key = module_key(vm, module, name);
  module->strings[name] =
      is_data ? key_to_value_from(&vm->heap, key, STRING_DATA) : key_to_value(&vm->heap, key);
  vm->heap.arena = arena;
  return module->strings[name];
}

static bool leads_to_throw(const Instr *instr, uint32_t pc, const uint8_t *must_throw) {
  switch ((Op)instr->op) {
    case OP_THROW: return true;
    case OP_RETURN:
    case OP_RETURN_DERIVED:
    case OP_YIELD:
    case OP_LOOP_HEAD: return false;
    case OP_JUMP: return instr->a > pc && must_throw[instr->a];
    case OP_JUMP_IF_TRUE:
    case OP_JUMP_IF_FALSE:
    case OP_JUMP_IF_NULLISH:
    case OP_JUMP_IF_NOT_NULLISH:
    case OP_JUMP_IF_DEFINED: return instr->a > pc && must_throw[instr->a] && must_throw[pc + 1];
    default: return must_throw[pc + 1];
  }
}

static void mark_throwing_paths(Code *code) {
  for (uint32_t i = 0; i < code->throwing_calls.count; i++)
    code->must_throw[code->throwing_calls.items[i]] = true;
  for (uint32_t pc = code->ir->code.count; pc-- > 0;) {
    code->must_throw[pc] |= leads_to_throw(&code->ir->code.items[pc], pc, code->must_throw);
  }
  code->always_throws =
      code->must_throw[0] && !(code->ir->flags & (IR_FUNCTION_ASYNC | IR_FUNCTION_GENERATOR));
  code->has_new_throwing_calls = false;
}

const uint8_t *code_find_throws(Vm *vm, Code *code) {
  if (code->must_throw) return code->must_throw;
  code->must_throw = ARENA_ARRAY(&vm->heap.lasting, uint8_t, code->ir->code.count + 1);
  mark_throwing_paths(code);
  return code->must_throw;
}

void code_note_throwing_call(Vm *vm, Code *code, uint32_t pc) {
  for (uint32_t i = 0; i < code->throwing_calls.count; i++) {
    if (code->throwing_calls.items[i] == pc) return;
  }
  vec_push(&vm->heap.lasting, &code->throwing_calls, pc);
  code->has_new_throwing_calls = true;
}

void program_update_throws(Vm *vm) {
  for (uint32_t i = 0; i < vm->code_count; i++) {
    if (vm->codes[i].has_new_throwing_calls) mark_throwing_paths(&vm->codes[i]);
  }
}

void code_note_guard(Vm *vm, Code *code, const Instr *jump) {
  vm->tested_unresolved = false;
  const Instr *instructions = code->instructions;
  uint32_t start = (uint32_t)(jump - instructions) + 1, end = jump->a;
  // A loop of unknown length makes no shape that a known one would not.
  if (end <= start || (jump->flags & IR_FLAG_LOOP_TEST)) return;
  const Instr *last = &instructions[end - 1];
  if (last->op == OP_JUMP && last->a > end) end = last->a; // An `else` follows.
  if (last->op == OP_RETURN) end = code->ir->code.count;
  if (!code->is_guarded) code->is_guarded = ARENA_ARRAY(&vm->heap.lasting, uint8_t, code->ir->code.count);
  memset(code->is_guarded + start, true, end - start);
}

static bool is_error_path(const Code *code, uint32_t pc) {
  // A module that ends by throwing is no error path from its first line on.
  bool ends_in_throw =
      code->must_throw && code->must_throw[pc] && (code->ir->parent != NONE || !code->must_throw[0]);
  return ends_in_throw || (code->ir->code.items[pc].marks & IR_MARK_IN_CATCH);
}

static const Code *code_at(const Vm *vm, uint32_t instruction) {
  const Code *running = vm->frame ? vm->frame->code : NULL;
  if (running && instruction - running->first_instruction < running->ir->code.count) return running;
  const Code *codes = vm->codes;
  uint32_t low = 0, high = vm->code_count;
  for (uint32_t i = 0; i < vm->scripts.count && vm->scripts.items[i]->codes->first_instruction <= instruction;
       i++) {
    codes = vm->scripts.items[i]->codes;
    high = vm->scripts.items[i]->ir->functions.count;
  }
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(codes[middle].first_instruction <= instruction ? &low : &high) = middle;
  }
  return &codes[low];
}

Location program_locate(const void *context, uint32_t instruction) {
  const Code *code = code_at(context, instruction);
  uint32_t pc = instruction - code->first_instruction;
  Location location = {{code->module->unit->file, code->ir->spans.items[pc]}, code->function, 0};
  if (code->ir->code.items[pc].marks & IR_MARK_GENERATED) location.flags |= STEP_GENERATED;
  if (is_error_path(code, pc)) location.flags |= STEP_ERROR_PATH;
  if (code->is_guarded && code->is_guarded[pc]) location.flags |= STEP_UNRESOLVED;
  return location;
}

bool op_has_site(Op op) {
  return op == OP_GET_NAMED || op == OP_GET_KEYED || op == OP_GET_SUPER || op == OP_SET_NAMED ||
         op == OP_SET_KEYED || op == OP_ITERATE;
}

void program_describe_sites(Vm *vm, Facts *facts) {
  program_update_throws(vm);
  for (const Code *code = vm->codes; code < vm->codes + vm->code_count; code++) {
    for (uint32_t pc = 0; code->must_throw && pc < code->ir->code.count; pc++) {
      const Instr *instr = &code->ir->code.items[pc];
      if (!op_has_site(instr->op)) continue;
      facts->sites.items[code->module->first_site + instr->d].on_error_path = is_error_path(code, pc);
    }
  }
}
