#include <math.h>

#include "syntax/lower/lower.h"

// Most names are those of variables, which the module need not keep.
uint32_t module_name(Unit *unit, uint32_t name) {
  if (name == NONE) return NONE;
  IdVec *known = &unit->module_names;
  if (name >= known->count) {
    vec_reserve(unit->tree->arena, known, unit->tree->names.texts.count);
    known->count = known->capacity;
  }
  if (known->items[name] == 0) {
    known->items[name] = 1 + names_intern(unit->arena, &unit->module.names, tree_name_text(unit->tree, name));
  }
  return known->items[name] - 1;
}

uint32_t module_word(Unit *unit, const char *word) {
  return names_intern(unit->arena, &unit->module.names, text_of(word));
}

static const Binding *receiver_binding(const Node *receiver) {
  if (!receiver || (receiver->kind != NODE_IDENTIFIER && receiver->kind != NODE_THIS)) return NULL;
  return receiver->flags & IS_DYNAMIC ? NULL : receiver->binding;
}

static bool is_callee(const Node *access) {
  return access && access->parent && access->parent->kind == NODE_CALL && access->parent->first == access;
}

uint32_t add_site(Frame *f, IrSiteKind kind, bool is_store, uint32_t name, Span span, const Node *receiver) {
  IrModule *module = &f->unit->module;
  const Binding *binding = receiver_binding(receiver);
  IrSite site = {.kind = kind,
                 .is_store = is_store,
                 .name = name,
                 .function = f->index,
                 .variable = binding ? binding->id : NONE,
                 .is_reassigned = binding && binding->is_reassigned,
                 .is_called = receiver && is_callee(receiver->parent),
                 .is_on_this = receiver && receiver->kind == NODE_THIS,
                 .span = span};
  vec_push(f->tree->arena, &module->sites, site);
  return module->sites.count - 1;
}

uint32_t add_iteration_sites(Frame *f, Span span, const Node *iterable) {
  uint32_t site = add_site(f, IR_SITE_ITERATED, false, NONE, span, iterable);
  add_site(f, IR_SITE_DONE, false, NONE, span, NULL);
  add_site(f, IR_SITE_VALUE, false, NONE, span, NULL);
  return site;
}

uint32_t push_request(Frame *f, IrRequest request) {
  IrModule *module = &f->unit->module;
  vec_push(f->tree->arena, &module->requests, request);
  return module->requests.count - 1;
}

uint32_t add_request(Frame *f, const Node *specifier, bool is_require) {
  return push_request(f, (IrRequest){module_name(f->unit, specifier->name), is_require, specifier->span});
}

void emit_move(Frame *f, Span span, uint32_t to, uint32_t from) {
  if (to != from) emit(f, span, OP_MOVE, to, from, 0);
}

void emit_number(Frame *f, Span span, uint32_t out, double number) {
  bool is_small = number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number;
  if (is_small && !(number == 0 && signbit(number))) {
    emit(f, span, OP_INTEGER, out, (uint32_t)(int32_t)number, 0);
    return;
  }
  IrModule *module = &f->unit->module;
  vec_push(f->tree->arena, &module->numbers, number);
  emit(f, span, OP_NUMBER, out, module->numbers.count - 1, 0);
}

uint8_t begin_generated(Frame *f) {
  uint8_t marks = f->code.marks;
  f->code.marks |= IR_MARK_GENERATED;
  return marks;
}

void emit_get(Frame *f, Span span, uint32_t out, uint32_t object, uint32_t name) {
  Instr *get = emit(f, span, OP_GET_NAMED, out, object, name);
  get->d = add_site(f, IR_SITE_QUOTED, false, name, span, NULL);
}

void emit_set(Frame *f, Span span, uint32_t object, uint32_t value, uint32_t name) {
  Instr *set = emit(f, span, OP_SET_NAMED, object, value, name);
  set->d = add_site(f, IR_SITE_QUOTED, true, name, span, NULL);
}

uint32_t method_window(Frame *f, Span span, uint32_t object, const char *method, uint32_t argument_count) {
  uint32_t window = ir_registers(&f->code, 2 + argument_count);
  uint8_t marks = begin_generated(f);
  emit_move(f, span, window + 1, object);
  emit_get(f, span, window, window + 1, module_word(f->unit, method));
  f->code.marks = marks;
  return window;
}

uint32_t builtin_window(Frame *f, Span span, const char *global, const char *method,
                        uint32_t argument_count) {
  uint32_t object = temporary(f);
  emit(f, span, OP_GLOBAL_GET, object, module_word(f->unit, global), 0);
  return method_window(f, span, object, method, argument_count);
}
