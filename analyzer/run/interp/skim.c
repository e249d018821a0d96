#include "run/interp/skim.h"

#include "ir/operands.h"
#include "run/interp/reliance.h"

enum {
  FIRST_SKIMS = 4,        // Of one place. After these, only each power of two is skimmed.
  MOST_SKIMMED = 512,     // Instructions in one skim, those of callees included.
  DEEPEST_CALL = 2,       // That a skim follows.
  MOST_LOCALS = 1U << 14, // Each skim copies them.
};

// In a skim's registers, HOLE is a value that it could not work out, and this is any that comes from a module
// outside the program.
#define EXTERNAL smi_value(INT32_MIN)

typedef struct {
  Vm *vm;
  const Code *code;
  Cell *const *captures; // Or NULL.
  Value *registers;
  Value self;
  uint32_t depth;
  uint32_t *left;      // Instructions.
  const Code *closure; // The last function that the skimmed code makes,
  uint32_t closure_at; // and its register.
} Skim;

static void skim_code(Skim *skim, uint32_t pc);

// One element stands for all.
static Value any_element(Value value) {
  if (!is_object(value)) return HOLE;
  const Object *object = as_object(value);
  if (object->kind == OBJECT_MAP || object->kind == OBJECT_SET) {
    if (!object->dict || object->dict->count == 0) return HOLE;
    return object->kind == OBJECT_MAP ? object->dict->entries[0].value : object->dict->entries[0].key;
  }
  if (object->length > 0) return object_get_element(object, 0);
  return object->property_count && !object->properties[0].is_accessor ? object->properties[0].value : HOLE;
}

static bool is_unseen(const Vm *vm, Value value) {
  return is_unknown(value) ? is_unseen_code(vm, as_unknown(value)) : value_is(value, EXTERNAL);
}

static Value peek(const Vm *vm, Value target, Key key) {
  if (!is_object(target)) return is_unseen(vm, target) ? EXTERNAL : HOLE;
  if (key.kind != KEY_NAME) return any_element(target);
  Value holder = chain_holder(target, key.id);
  if (!is_object(holder)) return as_object(target)->flags & OBJECT_AMBIENT ? EXTERNAL : HOLE;
  const Property *property = object_find(as_object(holder), key.id);
  if (property->is_accessor) return HOLE;
  return has_tag(property->value, TAG_CELL) ? as_cell(property->value)->value : property->value;
}

static void skim_callee(const Skim *caller, const Code *code, Cell *const *captures, Value self,
                        const Value *arguments, uint32_t count) {
  Vm *vm = caller->vm;
  Value *registers = caller->registers + caller->code->register_count;
  if (caller->depth == DEEPEST_CALL || code->register_count > vm->registers + MAX_REGISTERS - registers)
    return;
  for (uint32_t i = 0; i < code->register_count; i++)
    registers[i] = i < count && i < code->parameter_count ? arguments[i] : HOLE;
  skim_code(&(Skim){vm, code, captures, registers, self, caller->depth + 1, caller->left, NULL, NONE}, 0);
}

static bool is_among(const char *name, const char *const *names) {
  for (; *names; names++)
    if (strcmp(name, *names) == 0) return true;
  return false;
}

// A builtin that is no method of the program's own data.
static void skim_builtin(Vm *vm, const char *name, Value self, const Value *arguments, uint32_t count) {
  static const char *const blind[] = {
      "Array",  "Boolean",        "Map",     "Number",  "Object",   "Promise",  "Set",
      "String", "WeakMap",        "WeakSet", "create",  "from",     "is",       "isArray",
      "isNaN",  "getPrototypeOf", "max",     "min",     "resolve",  "toString", "hasOwnProperty",
      "slice",  "setTimeout",     "push",    "indexOf", "nextTick", "freeze",   NULL};
  static const char *const shallow[] = {"keys",   "values",  "entries", "getOwnPropertyNames",
                                        "assign", "ownKeys", NULL};
  if (is_among(name, blind) || ends_with(name, "Error")) return;
  for (uint32_t i = 0; i < count; i++) {
    if (is_among(name, shallow)) {
      rely_on_keys(vm, arguments[i], RELIES_ON_KEYS);
    } else {
      rely_on_stand_in(vm, self, arguments[i]);
    }
  }
}

static void skim_call(const Skim *skim, Value callee, Value self, const Value *arguments, uint32_t count) {
  Vm *vm = skim->vm;
  callee = resolved(callee);
  self = resolved(self);
  if (!is_kind(callee, OBJECT_FUNCTION)) {
    for (uint32_t i = 0; i < count; i++)
      (is_unseen(vm, callee) ? rely_on_stranger : rely_on_client_code)(vm, arguments[i]);
    return;
  }
  const Closure *closure = closure_of(as_object(callee));
  if (closure->code) {
    skim_callee(skim, closure->code, closure->captures, self, arguments, count);
    return;
  }
  const char *name = facts_key_text(vm->heap.facts, closure->name);
  bool is_forwarded = is_kind(self, OBJECT_FUNCTION) && count > 0 && strcmp(name, "call") == 0;
  if (is_forwarded) {
    skim_call(skim, self, arguments[0], arguments + 1, count - 1);
  } else if (!is_object(self) || as_object(self)->flags & OBJECT_BUILTIN) {
    skim_builtin(vm, name, self, arguments, count);
  } else if (count > 0 && is_kind(arguments[0], OBJECT_FUNCTION) && !is_kind(self, OBJECT_FUNCTION)) {
    skim_call(skim, arguments[0], HOLE, (Value[]){any_element(self)}, 1);
  }
}

static Value skim_call_instruction(const Skim *skim, const Instr *instr) {
  const Value *window = skim->registers + instr->b;
  Value self = instr->op == OP_CALL ? resolved(window[1]) : HOLE;
  bool is_list = is_kind(self, OBJECT_ARRAY) || is_kind(self, OBJECT_MAP) || is_kind(self, OBJECT_SET);
  if (is_list && instr->c > 0 && skim->closure && skim->closure_at == instr->b + 2) {
    skim_callee(skim, skim->closure, NULL, HOLE, (Value[]){any_element(self)}, 1);
  } else {
    skim_call(skim, window[0], self, window + 2, instr->c);
  }
  // As `slice` and `filter` do, it may give the same elements.
  return is_list ? self : HOLE;
}

static Value skim_import(const Skim *skim, uint32_t request, const Cell *binding) {
  if (binding) return binding->value;
  return skim->code->unit->imports[request] == NONE ? EXTERNAL : HOLE;
}

// What the instruction gives. A literal is represented by the last object that is put in it.
static Value skim_instruction(Skim *skim, const Instr *instr) {
  Vm *vm = skim->vm;
  Module *module = skim->code->module;
  Value *r = skim->registers;
  switch ((Op)instr->op) {
    case OP_MOVE:
    case OP_BOX:
    case OP_AWAIT:
    case OP_ITERATE:
    case OP_CLONE_OBJECT:
    case OP_REST_OBJECT: return r[instr->b];
    case OP_THIS: return skim->self;
    case OP_CELL_GET: return has_tag(r[instr->b], TAG_CELL) ? as_cell(r[instr->b])->value : r[instr->b];
    case OP_CAPTURE_GET: return skim->captures ? skim->captures[instr->b]->value : HOLE;
    case OP_GLOBAL_GET:
      return peek(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), module_key(vm, module, instr->b));
    case OP_IMPORT_GET:
      return skim_import(skim, module->ir->imports.items[instr->b].request, module->imports[instr->b]);
    case OP_REQUIRE: return skim_import(skim, instr->b, NULL);
    case OP_GET_NAMED: return peek(vm, resolved(r[instr->b]), module_key(vm, module, instr->c));
    case OP_GET_KEYED:
    case OP_NEXT: return any_element(resolved(r[instr->b]));
    case OP_CALL:
    case OP_CONSTRUCT: return skim_call_instruction(skim, instr);
    case OP_CLOSURE:
      skim->closure = &module->codes[instr->b];
      skim->closure_at = instr->a;
      break;
    case OP_ITERATE_KEYS: rely_on_keys(vm, r[instr->b], RELIES_ON_KEYS); break;
    case OP_THROW: rely_on_thrown(vm, r[instr->a]); break;
    case OP_SPREAD_OBJECT: rely_on_keys(vm, r[instr->b], RELIES_ON_MERGE); break;
    case OP_CELL_SET:
    case OP_DEFINE_NAMED:
    case OP_ARRAY_ADD:
    case OP_ARRAY_SPREAD:
      if (is_object(resolved(r[instr->b]))) r[instr->a] = r[instr->b];
      break;
    case OP_SET_NAMED:
      if (is_object(r[instr->a]) && as_object(r[instr->a])->flags & OBJECT_PROTOTYPE)
        rely_on_key(vm, HOLE, module_key(vm, module, instr->c), RELIES_ON_PROTOTYPE);
      break;
    default: break;
  }
  return HOLE;
}

// The skipped code ends where code that has run begins. A callee is read whole: these values never got there.
static void skim_code(Skim *skim, uint32_t pc) {
  Reliances *state = &skim->vm->reliances;
  for (; pc<skim->code->ir->code.count && * skim->left> 0; pc++) {
    const Instr *instr = &skim->code->instructions[pc];
    if (skim->depth == 0) state->skimmed = skim->code->first_instruction + pc;
    if (skim->depth == 0 && state->passes[state->skimmed] == HAS_RUN) return;
    --*skim->left;
    Value result = skim_instruction(skim, instr);
    if (ir_op_info(instr->op)->operands[0] == OPERAND_OUT) skim->registers[instr->a] = result;
  }
}

void skim_from(Vm *vm, const Frame *frame, uint32_t pc) {
  const Code *code = frame->code;
  uint16_t *passes = &vm->reliances.passes[code->first_instruction + pc];
  if (pc == code->ir->code.count || *passes == HAS_RUN - 1) return;
  uint32_t times = ++*passes, size = code->register_count, left = MOST_SKIMMED;
  if (times > FIRST_SKIMS && (times & (times - 1))) return;
  if (size > MOST_LOCALS || size > MAX_REGISTERS - vm->registers_used) return;
  Value *registers = memcpy(vm->registers + vm->registers_used, frame->registers, size * sizeof(Value));
  Cell *const *captures = frame->callee ? closure_of(frame->callee)->captures : NULL;
  skim_code(&(Skim){vm, code, captures, registers, frame->self, 0, &left, NULL, NONE}, pc);
  vm->reliances.skimmed = NONE;
}
