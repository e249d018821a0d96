// Finding what the client can call.
#include "clients/synthetic/explorer.h"

bool is_public_key(const Explorer *explorer, uint32_t key) {
  const Heap *heap = explorer->heap;
  return !key_info(heap, key)->is_private && !key_info(heap, key)->has_underscore;
}

static bool is_explored(const Code *code) { return code->unit->is_reported || code->unit->is_entry; }

static Entry *find_entry(Explorer *explorer, uint64_t identity) {
  uint32_t id = table_get(&explorer->entry_ids, identity);
  return id == NONE ? NULL : &explorer->entries.items[id];
}

static Entry *add_entry(Explorer *explorer, uint64_t identity, Entry entry) {
  table_set(&explorer->arena, &explorer->entry_ids, identity, explorer->entries.count);
  entry.seed = seed_in_sample(explorer, entry.seed);
  vec_push(&explorer->arena, &explorer->entries, entry);
  return vec_last(&explorer->entries);
}

static bool has_own_methods(const Object *function) {
  const Property *prototype = object_find(function, NAME_PROTOTYPE);
  if (!prototype || !is_object(prototype->value)) return false;
  const Object *object = as_object(prototype->value);
  bool inherits = is_object(object->prototype) && as_object(object->prototype)->id != OBJECT_PROTOTYPE_ID;
  return inherits || object->property_count > (object_find(object, NAME_CONSTRUCTOR) ? 1U : 0U);
}

static bool looks_like_constructor(const Explorer *explorer, const Object *function, Value self) {
  const Code *code = closure_of(function)->code;
  if (!code || !function_is_constructor(function)) return false;
  const Function *facts = &explorer->facts->functions.items[code->function];
  bool is_capitalised = facts->name[0] >= 'A' && facts->name[0] <= 'Z';
  return facts->is_constructor || has_own_methods(function) ||
         (code->ir->expected_fields > 0 && (is_capitalised || is_undefined(self)));
}

static void add_function(Explorer *explorer, Object *function, Value self, uint64_t name, Entry entry) {
  Code *code = closure_of(function)->code;
  if (function->flags & OBJECT_BUILTIN) return;
  if (code && (!is_explored(code) || (code->ir->flags & IR_FUNCTION_ABSTRACT))) return;
  Entry *known = find_entry(explorer, (uintptr_t)function);
  if (known) {
    known->is_handler |= entry.is_handler;
    return;
  }
  entry.kind = looks_like_constructor(explorer, function, self) ? ENTRY_CONSTRUCT : ENTRY_CALL;
  entry.code = code;
  entry.callee = object_value(function);
  entry.self = self;
  entry.seed = hash_mix(code ? code->seed : explorer->program->seed, name);
  explorer->is_library |= !entry.is_internal;
  add_entry(explorer, (uintptr_t)function, entry);
}

typedef struct {
  Value value, holder;
  uint64_t name;
  uint32_t depth;
} Found;

typedef struct {
  Arena arena;
  Vec(Found) queue;
  Table seen;
} Walk;

static void visit(Walk *walk, Found found) {
  found.value = resolved(has_tag(found.value, TAG_CELL) ? as_cell(found.value)->value : found.value);
  if (!is_object(found.value) || found.depth > ENTRY_DEPTH || walk->queue.count >= MOST_EXPORTED_OBJECTS)
    return;
  if (found.depth > 0 && (as_object(found.value)->flags & OBJECT_BUILTIN)) return;
  uint32_t *seen = table_slot(&walk->arena, &walk->seen, found.value.bits);
  if (*seen != NONE) return;
  *seen = 0;
  vec_push(&walk->arena, &walk->queue, found);
}

static void visit_parts(Explorer *explorer, Walk *walk, Found whole) {
  Vm *vm = explorer->vm;
  Object *object = as_object(whole.value);
  Value holder = object->kind == OBJECT_NAMESPACE ? UNDEFINED : whole.value;
  for (uint32_t i = 0; i < object->property_count; i++) {
    Property property = object->properties[i];
    if (!is_public_key(explorer, property.key) || property.key == NAME_PROTOTYPE) continue;
    // Compilers and bundlers export through getters. Those of a prototype are meant for its heirs.
    if (property.is_accessor && (whole.depth > 1 || (object->flags & OBJECT_PROTOTYPE))) continue;
    Value value = property.is_accessor ? vm_get(vm, whole.value, name_key(property.key)) : property.value;
    vm_recover(vm);
    visit(walk, (Found){value, holder, key_info(explorer->heap, property.key)->hash, whole.depth + 1});
  }
  for (uint32_t i = 0; i < object->allocated && i < POOL_SCAN; i++) {
    visit(walk, (Found){object->elements[i], UNDEFINED, i, whole.depth + 1});
  }
}

// A framework that is handed one, as in `{ methods: { save() {} } }`, calls its functions on another object.
static bool is_literal(Value holder) {
  if (!is_kind(holder, OBJECT_PLAIN)) return false;
  Value prototype = as_object(holder)->prototype;
  return is_object(prototype) && as_object(prototype)->id == OBJECT_PROTOTYPE_ID;
}

// Adds what can be called on `value`, or on what it holds.
static void collect(Explorer *explorer, Value value, bool is_handler) {
  Walk walk = {0};
  visit(&walk, (Found){.value = value});
  for (uint32_t i = 0; i < walk.queue.count; i++) {
    Found found = walk.queue.items[i];
    Object *object = as_object(found.value);
    // Its methods are meant for the objects that inherit them.
    if (object->kind != OBJECT_FUNCTION && (object->flags & OBJECT_PROTOTYPE) &&
        object_find(object, NAME_CONSTRUCTOR))
      continue;
    if (object->kind == OBJECT_FUNCTION) {
      Value self = is_handler && is_literal(found.holder) ? HOLE : found.holder;
      add_function(explorer, object, self, found.name, (Entry){.is_handler = is_handler});
    } else if (found.depth > 0 || !(object->flags & OBJECT_BUILTIN)) {
      uint32_t kind = kind_of(explorer, object);
      if (kind != NONE && is_undefined(explorer->kinds.items[kind].sample))
        explorer->kinds.items[kind].sample = found.value;
    }
    visit_parts(explorer, &walk, found);
  }
  arena_free(&walk.arena);
}

uint32_t entries_method(Explorer *explorer, const Code *code, uint32_t key) {
  uint64_t identity = hash_mix(code->function, key);
  uint32_t id = table_get(&explorer->entry_ids, identity);
  if (id != NONE) return id;
  bool is_internal = !is_public_key(explorer, key) || (code->ir->flags & IR_FUNCTION_PRIVATE);
  add_entry(explorer, identity,
            (Entry){.kind = ENTRY_METHOD,
                    .code = code,
                    .function = code->function,
                    .key = key,
                    .seed = hash_mix(code->seed, key_info(explorer->heap, key)->hash),
                    .is_internal = is_internal,
                    .is_foreign = !is_explored(code)});
  return explorer->entries.count - 1;
}

static void add_method(Explorer *explorer, uint32_t kind, uint32_t key, Value function) {
  const Code *code = code_of(function);
  if (!code || (code->ir->flags & IR_FUNCTION_CLASS) || key == NAME_CONSTRUCTOR) return;
  // A script that an episode has built may not be there in the next.
  if (explorer->round > 0 && code != run_code(explorer->vm, code->function)) return;
  uint32_t id = entries_method(explorer, code, key);
  Entry *entry = &explorer->entries.items[id];
  vec_push(&explorer->arena, &entry->receivers, kind);
  if (!entry->is_internal) pool_note_user(explorer, kind, id);
}

static bool is_overridden(const Object *object, const Object *holder, uint32_t key) {
  for (const Object *link = object; link != holder; link = as_object(link->prototype)) {
    if (object_find(link, key)) return true;
  }
  return false;
}

void entries_add_methods(Explorer *explorer, uint32_t kind, const Object *object) {
  for (Value link = object_value(object); is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    const Object *holder = as_object(link);
    // The functions that an exported object holds are entries already.
    if (holder == object && !(object->flags & OBJECT_FLEETING)) continue;
    for (uint32_t i = 0; i < holder->property_count; i++) {
      const Property *property = &holder->properties[i];
      if (key_info(explorer->heap, property->key)->is_invented ||
          is_overridden(object, holder, property->key))
        continue;
      if (!property->is_accessor) {
        add_method(explorer, kind, property->key, property->value);
        continue;
      }
      add_method(explorer, kind, property->key, property_accessor(property)->getter);
      add_method(explorer, kind, property->key, property_accessor(property)->setter);
    }
  }
}

static void add_rerun(Explorer *explorer, const Code *body) {
  add_entry(explorer, (uintptr_t)body, (Entry){.kind = ENTRY_RERUN, .code = body, .seed = body->seed});
}

void entries_add_first(Explorer *explorer, const ModuleRole *roles) {
  Vm *vm = explorer->vm;
  for (uint32_t i = 0; i < explorer->program->unit_count; i++) {
    const Unit *unit = &explorer->program->units[i];
    if (!roles[i].is_wanted || !unit->is_entry || !unit->ir) continue;
    if (unit->is_public || !roles[i].is_imported) collect(explorer, run_exports(vm, i), unit->is_component);
    // A thorough run is itself repeated under other settings.
    if (run_module_met_unknowns(vm, i) && !program_is_thorough(explorer->program))
      add_rerun(explorer, run_module_body(vm, i));
  }
  // A script may publish itself as a global.
  collect(explorer, object_value(run_intrinsic(vm, INTRINSIC_GLOBAL)), false);
  for (uint32_t i = 0; i < explorer->escaped.count; i++) collect(explorer, explorer->escaped.items[i], true);
  vm_recover(vm);
}

void entries_add_unreached(Explorer *explorer) {
  Vm *vm = explorer->vm;
  uint8_t *is_method = ARENA_ARRAY(&explorer->arena, uint8_t, explorer->facts->functions.count);
  for (uint32_t i = 0; i < explorer->entries.count; i++) {
    if (explorer->entries.items[i].kind == ENTRY_METHOD)
      is_method[explorer->entries.items[i].code->function] = true;
  }
  for (uint32_t function = 0; function < explorer->facts->functions.count; function++) {
    const Code *code = run_code(vm, function);
    const Tally *calls = &explorer->facts->functions.items[code->function].calls;
    if (!code->first_closure || calls->startup || calls->explored || is_method[code->function]) continue;
    if ((code->ir->flags & IR_FUNCTION_SYNTHETIC) && !(code->ir->flags & IR_FUNCTION_CLASS)) continue;
    if (run_may_call(vm, code))
      add_function(explorer, code->first_closure, HOLE, 0,
                   (Entry){.function = function, .is_internal = true});
  }
}
