#include <math.h>

#include "syntax/lower/lower.h"

// A variable that is used before its scope is entered, or in a broken tree, has no place.
static bool is_placed(const Frame *f, const Binding *binding) {
  return binding && binding->slot != NONE && (binding->function == f->function || binding->is_captured);
}

static uint32_t capture_of(Frame *f, const Binding *binding) {
  Unit *unit = f->unit;
  uint64_t key = table_pair(f->index, binding->id);
  uint32_t index = table_get(&unit->captures, key);
  if (index != NONE) return index;
  bool from_register = binding->function == f->parent->function;
  IrCapture capture = {from_register, from_register ? binding->slot : capture_of(f->parent, binding)};
  vec_push(f->tree->arena, &f->code.captures, capture);
  table_set(f->tree->arena, &unit->captures, key, f->code.captures.count - 1);
  return f->code.captures.count - 1;
}

uint32_t binding_register(const Frame *f, const Binding *binding) {
  bool is_local = binding && binding->function == f->function && !binding->is_captured;
  return is_local && binding->kind != BINDING_IMPORT ? binding->slot : NONE;
}

uint32_t own_register(const Frame *f, const Node *node) {
  bool is_variable = node->kind == NODE_IDENTIFIER || node->kind == NODE_THIS || node->kind == NODE_SUPER ||
                     node->kind == NODE_NEW_TARGET;
  return is_variable && !(node->flags & IS_DYNAMIC) ? binding_register(f, node->binding) : NONE;
}

void load_binding(Frame *f, Span span, Binding *binding, uint32_t out) {
  if (binding && binding->kind == BINDING_PROPERTY) {
    uint8_t marks = begin_generated(f);
    load_binding(f, span, binding->owner, out);
    emit_get(f, span, out, out, module_name(f->unit, binding->name));
    f->code.marks = marks;
  } else if (!binding || !is_placed(f, binding)) {
    emit(f, span, OP_OPAQUE, out, IR_TYPE_ANY, 0);
  } else if (binding->kind == BINDING_IMPORT) {
    emit(f, span, OP_IMPORT_GET, out, binding->slot, 0);
  } else if (binding->function != f->function) {
    emit(f, span, OP_CAPTURE_GET, out, capture_of(f, binding), 0);
  } else if (binding->is_captured) {
    emit(f, span, OP_CELL_GET, out, binding->slot, 0);
  } else {
    emit_move(f, span, out, binding->slot);
  }
}

uint32_t binding_value(Frame *f, Span span, Binding *binding) {
  uint32_t value = binding_register(f, binding);
  if (value != NONE) return value;
  value = temporary(f);
  load_binding(f, span, binding, value);
  return value;
}

static void store_property(Frame *f, Span span, const Binding *binding, uint32_t value) {
  uint32_t top = f->code.top;
  uint8_t marks = begin_generated(f);
  uint32_t owner = binding_value(f, span, binding->owner);
  emit_set(f, span, owner, value, module_name(f->unit, binding->name));
  f->code.marks = marks;
  f->code.top = top;
}

void store_binding(Frame *f, Span span, Binding *binding, uint32_t value) {
  if (binding && binding->kind == BINDING_PROPERTY) {
    store_property(f, span, binding, value);
  } else if (!is_placed(f, binding) || binding->kind == BINDING_IMPORT || binding->kind == BINDING_CALLEE) {
    return;
  } else if (binding->function != f->function) {
    emit(f, span, OP_CAPTURE_SET, capture_of(f, binding), value, 0);
  } else if (binding->is_captured) {
    emit(f, span, OP_CELL_SET, binding->slot, value, 0);
  } else {
    emit_move(f, span, binding->slot, value);
  }
}

static void load_global(Frame *f, const Node *name, uint32_t out) {
  Text text = tree_name_text(f->tree, name->name);
  if (text_is(text, "undefined")) {
    emit(f, name->span, OP_UNDEFINED, out, 0, 0);
  } else if (text_is(text, "NaN")) {
    emit_number(f, name->span, out, NAN);
  } else if (text_is(text, "Infinity")) {
    emit_number(f, name->span, out, INFINITY);
  } else if (spells_package(f, text)) {
    load_package(f, name, out);
  } else {
    emit(f, name->span, OP_GLOBAL_GET, out, module_name(f->unit, name->name), 0);
  }
}

void load_variable(Frame *f, const Node *name, uint32_t out) {
  if (name->flags & IS_DYNAMIC) {
    emit(f, name->span, OP_OPAQUE, out, IR_TYPE_ANY, 0);
  } else if (name->binding) {
    load_binding(f, name->span, name->binding, out);
  } else {
    load_global(f, name, out);
  }
}

void store_variable(Frame *f, Span span, const Node *name, uint32_t value) {
  if (name->binding) {
    store_binding(f, span, name->binding, value);
  } else if (!(name->flags & IS_DYNAMIC)) {
    emit(f, span, OP_GLOBAL_SET, module_name(f->unit, name->name), value, 0);
  }
}

void allocate_binding(Frame *f, Span span, Binding *binding) {
  // A register that nothing has used yet holds undefined.
  bool is_used = f->code.top < f->code.register_count;
  binding->slot = temporary(f);
  if (binding->is_captured) {
    emit(f, span, OP_NEW_CELL, binding->slot, 0, 0);
  } else if (binding->kind == BINDING_VAR && (is_used || f->code.loop_depth > 0)) {
    emit(f, span, OP_UNDEFINED, binding->slot, 0, 0);
  }
}

// A function's body has a scope of its own if the parameters are not simple.
static bool inherits_parameter(const Binding *binding) {
  const Binding *outer = binding->shadowed;
  return binding->kind == BINDING_VAR && outer && outer->kind == BINDING_PARAMETER &&
         outer->function == binding->function;
}

static void load_callee(Frame *f, Span span, Binding *binding) {
  if (binding->first_read == NONE) return;
  binding->slot = temporary(f);
  emit(f, span, OP_CALLEE, binding->slot, 0, 0);
  if (binding->is_captured) emit(f, span, OP_BOX, binding->slot, binding->slot, 0);
}

void allocate_scope(Frame *f, Span span, const Scope *scope) {
  for (Binding *binding = scope->first; binding; binding = binding->next) {
    if (binding->kind == BINDING_IMPORT) continue;
    if (binding->kind == BINDING_CALLEE) {
      load_callee(f, span, binding);
    } else if (binding->slot != NONE) { // An argument is already in its register.
      if (binding->is_captured) emit(f, span, OP_BOX, binding->slot, binding->slot, 0);
    } else {
      allocate_binding(f, span, binding);
    }
    if (!inherits_parameter(binding)) continue;
    uint32_t top = f->code.top;
    store_binding(f, span, binding, binding_value(f, span, binding->shadowed));
    f->code.top = top;
  }
}

void hoist_functions(Frame *f, const Scope *scope) {
  for (uint32_t i = 0; i < scope->functions.count; i++) {
    const Node *node = scope->functions.items[i];
    uint32_t top = f->code.top;
    uint32_t closure = binding_register(f, node->first->binding);
    if (closure == NONE) closure = temporary(f);
    lower_closure(f, node, closure);
    store_binding(f, node->span, node->first->binding, closure);
    f->code.top = top;
  }
}

void begin_scope(Frame *f, Span span, const Scope *scope) {
  if (scope->disposables.count == 0) return;
  for (uint32_t i = 0; i < scope->disposables.count; i++) {
    uint32_t resource = own_register(f, scope->disposables.items[i]);
    if (resource != NONE) emit(f, span, OP_UNDEFINED, resource, 0, 0);
  }
  begin_guard(f);
}

static void load_disposer(Frame *f, Span span, uint32_t window, const char *symbol) {
  emit(f, span, OP_GLOBAL_GET, window, module_word(f->unit, "Symbol"), 0);
  emit_get(f, span, window, window, module_word(f->unit, symbol));
  Instr *get = emit(f, span, OP_GET_KEYED, window, window + 1, window);
  get->d = add_site(f, IR_SITE_KEYED, false, NONE, span, NULL);
}

static void dispose(Frame *f, const Node *name) {
  Span span = name->span;
  uint32_t window = ir_registers(&f->code, 2);
  uint32_t found = new_label(f);
  uint32_t done = new_label(f);
  load_binding(f, span, name->binding, window + 1);
  emit(f, span, OP_JUMP_IF_NULLISH, done, window + 1, 0);
  if (name->flags & IS_ASYNC) {
    load_disposer(f, span, window, "asyncDispose");
    emit(f, span, OP_JUMP_IF_NOT_NULLISH, found, window, 0);
  }
  load_disposer(f, span, window, "dispose");
  place(f, found);
  emit(f, span, OP_CALL, window, window, 0);
  if (name->flags & IS_ASYNC) emit(f, span, OP_AWAIT, window, window, 0);
  place(f, done);
  f->code.top = window;
}

void end_scope(Frame *f, Span span, const Scope *scope) {
  if (scope->disposables.count == 0) return;
  const Control *guard = begin_finally(f, span);
  uint8_t marks = begin_generated(f);
  for (uint32_t i = scope->disposables.count; i > 0; i--) dispose(f, scope->disposables.items[i - 1]);
  f->code.marks = marks;
  end_finally(f, span, guard);
}

void lower_in_scope(Frame *f, Span span, const Scope *scope, const Node *first) {
  allocate_scope(f, span, scope);
  hoist_functions(f, scope);
  begin_scope(f, span, scope);
  lower_statements(f, first);
  end_scope(f, span, scope);
}
