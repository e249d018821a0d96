// The instruction loop. Only what is both frequent and simple is done here.
#include "run/interp/machine.h"
#include "run/interp/operations.h"
#include "run/interp/promise.h"
#include "run/interp/reliance.h"
#include "run/interp/skim.h"

enum { PREFETCHED_INSTRUCTIONS = 8 };

static const Types opaque_types[] = {
    [IR_TYPE_ANY] = TYPE_ANY,       [IR_TYPE_BOOLEAN] = TYPE_BOOLEAN, [IR_TYPE_NUMBER] = TYPE_NUMBER,
    [IR_TYPE_BIGINT] = TYPE_BIGINT, [IR_TYPE_STRING] = TYPE_STRING,   [IR_TYPE_FUNCTION] = TYPE_FUNCTION,
    [IR_TYPE_OBJECT] = TYPE_OBJECT,
};

Types types_of_declared(IrType type) { return opaque_types[type]; }

static inline Value add(Vm *vm, Value left, Value right) {
  int32_t sum;
  if (is_smi(left) && is_smi(right) && !__builtin_add_overflow(as_smi(left), as_smi(right), &sum))
    return smi_value(sum);
  return operator_binary(vm, OP_ADD, left, right);
}

static Value rest_arguments(Vm *vm, const Frame *frame, uint32_t first) {
  uint32_t count = frame->count > first ? frame->count - first : 0;
  return object_value(vm_new_array(vm, count ? frame->arguments + first : NULL, count, PACKED_ELEMENTS));
}

// Instructions that make or fill objects.
static void build(Vm *vm, Frame *frame, const Instr *instr) {
  Value *r = frame->registers;
  Module *module = frame->code->module;
  switch ((Op)instr->op) {
    case OP_NEW_OBJECT: r[instr->a] = literal_object(vm, instr); break;
    case OP_CLONE_OBJECT: r[instr->a] = literal_clone(vm, instr, r[instr->b]); break;
    case OP_SPREAD_OBJECT:
      note_copy(vm, OPERATION_SPREAD, as_object(r[instr->a]), r[instr->b]);
      vm_copy_properties(vm, as_object(r[instr->a]), r[instr->b], STEP_SPREAD_KEY);
      break;
    case OP_REST_OBJECT: r[instr->a] = literal_rest(vm, r[instr->b], r + instr->c, instr->d); break;
    case OP_DEFINE_NAMED:
      literal_define(vm, instr, r[instr->a], module_key(vm, module, instr->c), r[instr->b]);
      break;
    case OP_DEFINE_KEYED:
      literal_define(vm, instr, r[instr->a], vm_to_key(vm, r[instr->c]), r[instr->b]);
      break;
    case OP_LITERAL_PROTOTYPE: literal_prototype(vm, r[instr->a], r[instr->b]); break;
    case OP_NEW_ARRAY: r[instr->a] = object_value(vm_start_array(vm)); break;
    case OP_ARRAY_ADD:
    case OP_ARRAY_HOLE: {
      Object *array = as_object(r[instr->a]);
      if (instr->flags & IR_FLAG_AFTER_SPREAD) {
        literal_push(vm, array, r[instr->b]);
      } else {
        object_put_element(&vm->heap, array, array->length, instr->op == OP_ARRAY_ADD ? r[instr->b] : HOLE);
      }
      break;
    }
    case OP_ARRAY_SPREAD: literal_spread_array(vm, instr, as_object(r[instr->a]), r[instr->b]); break;
    case OP_END_ARRAY:
      if (!(instr->flags & IR_FLAG_SYNTHETIC)) literal_end_array(vm, instr, as_object(r[instr->a]));
      break;
    case OP_CLOSURE: r[instr->a] = closure_new(vm, frame, instr->b); break;
    case OP_CLASS:
      r[instr->a] =
          class_define(vm, as_object(r[instr->b]), instr->flags & IR_FLAG_EXTENDS ? r[instr->c] : HOLE);
      break;
    case OP_REGEXP:
      r[instr->a] = vm->library.regexp_literal(vm, as_string(module_string(vm, module, instr->b)),
                                               as_string(module_string(vm, module, instr->c)));
      break;
    case OP_ARGUMENTS: r[instr->a] = arguments_object(vm, frame); break;
    case OP_REST_ARGUMENTS: r[instr->a] = rest_arguments(vm, frame, instr->b); break;
    default: abort();
  }
}

// The rare instructions that give a value and do not jump.
static Value evaluate(Vm *vm, Frame *frame, const Instr *instr) {
  const Value *r = frame->registers;
  Module *module = frame->code->module;
  switch ((Op)instr->op) {
    case OP_OPAQUE:
      return unknown_new(&vm->heap, opaque_types[instr->b], vm_fresh_seed(vm, frame->code->seed));
    case OP_PRIVATE_NAME:
      return symbol_value(key_new_symbol(&vm->heap, module->ir->names.texts.items[instr->b], true));
    case OP_GLOBAL_GET: return global_get(vm, module_key(vm, module, instr->b));
    case OP_NEW_TARGET: return frame->new_target;
    case OP_CALLEE: return frame->callee ? object_value(frame->callee) : UNDEFINED;
    case OP_PROTOTYPE_OF: return vm_prototype_of(vm, r[instr->b]);
    case OP_GET_SUPER:
      return access_get(vm, module->first_site + instr->d, vm_prototype_of(vm, r[instr->b]),
                        vm_to_key(vm, r[instr->c]), r[instr->b + 1]);
    case OP_DELETE:
      if (vm_delete(vm, r[instr->b], vm_to_key(vm, r[instr->c]))) return TRUE_VALUE;
      property_refuse(vm, STEP_DELETE);
      return FALSE_VALUE;
    case OP_ITERATE: return access_iterate(vm, module->first_site + instr->d, r[instr->b]);
    case OP_ITERATE_KEYS: return iterate_keys(vm, r[instr->b]);
    case OP_JSX: return call_component(vm, r[instr->b], r[instr->c]);
    case OP_IMPORT_META:
      return vm->library.import_meta(vm, module->unit->path, vm_fresh_seed(vm, frame->code->seed));
    case OP_REQUIRE: return module_import(vm, module, instr->b);
    case OP_IMPORT: {
      Value namespace = module_import(vm, module, instr->b);
      return instr->flags & IR_FLAG_DYNAMIC ? promise_settled(vm, namespace, false) : namespace;
    }
    default: abort();
  }
}

static inline bool branch_taken(Vm *vm, Frame *frame, const Instr *jump) {
  Value value = frame->registers[jump->b];
  bool is_taken = is_boolean(value) && jump->op <= OP_JUMP_IF_FALSE
                      ? value_is(value, TRUE_VALUE) == (jump->op == OP_JUMP_IF_TRUE)
                      : decide_jump(vm, frame, jump);
  if ((jump->flags & IR_FLAG_LOOP_TEST) && jump[-1].op >= OP_LESS && jump[-1].op <= OP_GREATER_EQUAL) {
    Loop *loop = loop_at(frame, jump->loop_depth);
    loop->is_bounded = loop->round_decisions == (uint32_t)vm->decisions;
  }
  if (vm->tested_unresolved) code_note_guard(vm, frame->code, jump);
  return vm->hooks.forcing.branch(vm, frame, jump, is_taken);
}

static inline Value observed(Vm *vm, const Frame *frame, const Instr *instr, Value result) {
  return vm->hooks.observe && !vm->unwinding ? vm->hooks.observe(vm, frame, instr, result) : result;
}

// Runs until the frame returns, yields or starts to unwind.
static Value run(Vm *vm, Frame *frame) {
  const Instr *code = frame->code->instructions;
  Module *module = frame->code->module;
  Cell **captures = frame->callee ? closure_of(frame->callee)->captures : NULL;
  Cursor *cursor = &vm->heap.cursor;
  Value *r = frame->registers;
  uint32_t first = frame->code->first_instruction;
  uint16_t *passes = vm->reliances.passes + first;

  for (uint32_t pc = frame->pc; !vm->unwinding;) {
    const Instr *instr = &code[pc];
    __builtin_prefetch(instr + PREFETCHED_INSTRUCTIONS);
    frame->pc = pc;
    passes[pc] = HAS_RUN;
    cursor->instruction = first + pc++;
    cursor->repeated = frame->repeated | (instr->loop_depth != 0);
    vm->instructions++;
    // An instruction that throws must leave its destination alone, for the handler may read it.
    Value result;

    switch ((Op)instr->op) {
      case OP_UNDEFINED: r[instr->a] = UNDEFINED; continue;
      case OP_NULL: r[instr->a] = NULL_VALUE; continue;
      case OP_BOOLEAN: r[instr->a] = boolean_value(instr->b); continue;
      case OP_INTEGER: r[instr->a] = smi_value((int32_t)instr->b); continue;
      case OP_NUMBER: r[instr->a] = number_value(module->ir->numbers.items[instr->b]); continue;
      case OP_STRING:
        r[instr->a] = is_undefined(module->strings[instr->b]) ? module_string(vm, module, instr->b)
                                                              : module->strings[instr->b];
        continue;
      case OP_MOVE: r[instr->a] = r[instr->b]; continue;
      case OP_THIS: r[instr->a] = frame->self; continue;

      case OP_NEW_CELL: r[instr->a] = cell_value(cell_new(&vm->heap, UNDEFINED)); continue;
      case OP_BOX: r[instr->a] = cell_value(cell_new(&vm->heap, r[instr->b])); continue;
      case OP_CELL_GET: r[instr->a] = as_cell(r[instr->b])->value; continue;
      case OP_CELL_SET: cell_set(&vm->heap, as_cell(r[instr->a]), r[instr->b]); continue;
      // NOLINTBEGIN(clang-analyzer-core.NullDereference): only a closure's code has these.
      case OP_CAPTURE_GET: r[instr->a] = captures[instr->b]->value; continue;
      case OP_CAPTURE_SET: cell_set(&vm->heap, captures[instr->a], r[instr->b]); continue;
      // NOLINTEND(clang-analyzer-core.NullDereference)
      case OP_GLOBAL_SET:
        vm_set(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), module_key(vm, module, instr->a),
               r[instr->b], STEP_NAMED_STORE);
        continue;
      case OP_IMPORT_GET: result = module_binding(vm, module, instr->b); break;
      case OP_EXPORT: module_export(vm, module, instr->a, r[instr->b]); continue;

      case OP_GET_NAMED:
        result = access_get(vm, module->first_site + instr->d, r[instr->b], module_key(vm, module, instr->c),
                            HOLE);
        break;
      case OP_GET_KEYED:
        result = keyed_get(vm, module->first_site + instr->d, r[instr->b], r[instr->c]);
        break;
      case OP_SET_NAMED:
        access_set(vm, module->first_site + instr->d, r[instr->a], module_key(vm, module, instr->c),
                   r[instr->b], STEP_NAMED_STORE);
        observed(vm, frame, instr, UNDEFINED);
        continue;
      case OP_SET_KEYED:
        keyed_set(vm, module->first_site + instr->d, r[instr->a], r[instr->c], r[instr->b]);
        observed(vm, frame, instr, UNDEFINED);
        continue;

      case OP_ADD: result = add(vm, r[instr->b], r[instr->c]); break;
      case OP_SUBTRACT:
      case OP_MULTIPLY:
      case OP_DIVIDE:
      case OP_REMAINDER:
      case OP_POWER:
      case OP_BIT_AND:
      case OP_BIT_OR:
      case OP_BIT_XOR:
      case OP_SHIFT_LEFT:
      case OP_SHIFT_RIGHT:
      case OP_SHIFT_UNSIGNED: result = operator_binary(vm, instr->op, r[instr->b], r[instr->c]); break;
      case OP_EQUAL:
      case OP_NOT_EQUAL:
      case OP_SAME:
      case OP_NOT_SAME:
      case OP_LESS:
      case OP_LESS_EQUAL:
      case OP_GREATER:
      case OP_GREATER_EQUAL:
      case OP_INSTANCEOF:
      case OP_HAS: result = operator_compare(vm, frame, instr); break;
      case OP_NOT:
      case OP_NEGATE:
      case OP_BIT_NOT:
      case OP_INCREMENT:
      case OP_TO_NUMBER:
      case OP_TO_STRING:
      case OP_TYPEOF: result = operator_unary(vm, instr, r[instr->b]); break;

      case OP_JUMP:
        skim_if_unrun(vm, frame, pc);
        pc = instr->a;
        continue;
      case OP_JUMP_IF_TRUE:
      case OP_JUMP_IF_FALSE:
      case OP_JUMP_IF_NULLISH:
      case OP_JUMP_IF_NOT_NULLISH:
      case OP_JUMP_IF_DEFINED:
        if (branch_taken(vm, frame, instr)) pc = instr->a;
        skim_if_unrun(vm, frame, pc == instr->a ? frame->pc + 1 : instr->a);
        continue;
      case OP_LOOP_ENTER:
        *loop_at(frame, code[pc].loop_depth) = loop_start(vm, code[pc + 1].op == OP_NEXT);
        continue;
      case OP_LOOP_HEAD:
        if (vm->hooks.budgets.ends_loop(vm, loop_at(frame, instr->loop_depth))) pc = instr->a;
        continue;
      case OP_NEXT:
        if (instr->flags & IR_FLAG_DELEGATE) {
          result = r[instr->a];
          if (!iterate_delegated(vm, r[instr->b], &result)) pc = instr->c;
          break;
        }
        if (vm_next(vm, r[instr->b], &result)) break;
        result = UNDEFINED;
        skim_if_unrun(vm, frame, pc);
        pc = instr->c;
        break;

      case OP_CLOSE: vm_close(vm, r[instr->a]); continue;

      case OP_CALL:
      case OP_CONSTRUCT: result = call_instruction(vm, frame, instr); break;
      case OP_RETURN: skim_if_unrun(vm, frame, pc); return r[instr->a];
      case OP_RETURN_DERIVED: return types_of(r[instr->a]) & TYPE_REFERENCE ? r[instr->a] : r[instr->b];
      case OP_AWAIT:
        result = await_instruction(vm, frame, r[instr->b]);
        if (frame->yielded) return result;
        break;
      case OP_YIELD: frame->yielded = true; return r[instr->b];
      case OP_THROW:
        rely_on_thrown(vm, r[instr->a]);
        if (!is_hole(r[instr->a]) && vm->hooks.forcing.passes_error(vm, ERROR_THROWN))
          return call_substitute(vm, frame->code);
        vm_throw(vm, r[instr->a]);
        continue;

      case OP_NEW_OBJECT:
      case OP_CLONE_OBJECT:
      case OP_SPREAD_OBJECT:
      case OP_REST_OBJECT:
      case OP_DEFINE_NAMED:
      case OP_DEFINE_KEYED:
      case OP_LITERAL_PROTOTYPE:
      case OP_NEW_ARRAY:
      case OP_ARRAY_ADD:
      case OP_ARRAY_HOLE:
      case OP_ARRAY_SPREAD:
      case OP_END_ARRAY:
      case OP_CLOSURE:
      case OP_CLASS:
      case OP_REGEXP:
      case OP_ARGUMENTS:
      case OP_REST_ARGUMENTS: build(vm, frame, instr); continue;

      default: result = evaluate(vm, frame, instr); break;
    }
    result = observed(vm, frame, instr, result);
    if (!vm->unwinding) r[instr->a] = result;
  }
  return UNDEFINED;
}

Value frame_run(Vm *vm, Frame *frame) {
  for (;;) {
    Value result = run(vm, frame);
    if (!vm->unwinding) return resolved(result);
    skim_if_unrun(vm, frame, frame->pc + 1);
    const IrHandler *handler = vm->is_stopped ? NULL : handler_at(frame, vm->exception);
    iterate_unwind(vm, frame, handler);
    if (!handler || vm->is_stopped) return UNDEFINED;
    vm->unwinding = false;
    frame->registers[handler->exception] = vm->exception;
    frame->pc = handler->target;
  }
}
