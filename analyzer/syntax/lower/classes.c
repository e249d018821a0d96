// The evaluation of a class.
#include "syntax/lower/lower.h"

typedef struct {
  const Class *info;
  uint32_t homes[2]; // Registers: the prototype and the constructor.
  uint32_t key;      // A register for the latest computed key.
} ClassCode;

static void create_private_name(Frame *f, Span span, Binding *binding, uint32_t name) {
  uint32_t window = ir_registers(&f->code, 2);
  if (has_weak_privates(f)) {
    uint8_t marks = begin_generated(f);
    emit(f, span, OP_GLOBAL_GET, window, module_word(f->unit, "WeakMap"), 0);
    emit_move(f, span, window + 1, window);
    emit(f, span, OP_CONSTRUCT, window, window, 0);
    f->code.marks = marks;
  } else {
    emit(f, span, OP_PRIVATE_NAME, window, name, 0);
  }
  store_binding(f, span, binding, window);
  f->code.top = window;
}

static void create_private_names(Frame *f, const Class *info) {
  Span span = info->node->span;
  for (Binding *binding = info->scope->first; binding; binding = binding->next) {
    if (binding->kind == BINDING_PRIVATE_FIELD) {
      create_private_name(f, span, binding, module_name(f->unit, binding->name));
    } else if (binding == info->brands[0] || binding == info->brands[1]) {
      create_private_name(f, span, binding, module_word(f->unit, "#brand"));
    }
  }
}

static void define_method(Frame *f, const ClassCode *code, const Node *method) {
  const Node *key = method->first;
  uint32_t closure = lower_value(f, key->next);
  if (key->kind == NODE_PRIVATE_NAME) {
    Binding *binding = key->binding;
    store_binding(f, method->span, method->flags & IS_SETTER ? binding->partner : binding, closure);
    return;
  }
  uint8_t flags = IR_FLAG_MEMBER;
  if (method->flags & IS_GETTER) flags |= IR_FLAG_GETTER;
  if (method->flags & IS_SETTER) flags |= IR_FLAG_SETTER;
  uint32_t name = module_name(f->unit, constant_key(f, key));
  uint32_t home = code->homes[is_static(method)];
  emit(f, method->span, name == NONE ? OP_DEFINE_KEYED : OP_DEFINE_NAMED, home, closure,
       name == NONE ? code->key : name)
      ->flags = flags;
}

static void evaluate_member(Frame *f, const ClassCode *code, const Node *member) {
  uint32_t top = f->code.top;
  const Node *key = member->first;
  evaluate_decorators(f, member);
  if (key->kind == NODE_COMPUTED && key->first && !(member->flags & IS_AMBIENT)) {
    lower_into(f, key->first, code->key);
    store_binding(f, key->span, member->binding, code->key);
  }
  if (member->kind == NODE_METHOD && !(member->flags & IS_CONSTRUCTOR)) define_method(f, code, member);
  f->code.top = top;
}

static void initialise_statics(Frame *f, const ClassCode *code) {
  const Class *info = code->info;
  Span span = info->node->span;
  uint32_t constructor = code->homes[1];
  if (info->brands[1]) add_private(f, span, info->brands[1], constructor, constructor, 0);
  if (!info->initialisers[1]) return;
  uint32_t window = ir_registers(&f->code, 2);
  lower_initialiser(f, info->initialisers[1], window);
  emit_move(f, span, window + 1, constructor);
  emit(f, span, OP_CALL, window, window, 0);
}

void lower_class(Frame *f, const Node *node, uint32_t out) {
  uint32_t top = f->code.top;
  const Class *info = node->scope->class_info;
  const Node *heritage = node_find(node, NODE_HERITAGE);
  const Node *body = node_find(node, NODE_CLASS_BODY);
  allocate_scope(f, node->span, node->scope);
  evaluate_decorators(f, node);
  create_private_names(f, info);

  uint32_t prototype = temporary(f);
  ClassCode code = {.info = info, .homes = {prototype, out}, .key = temporary(f)};
  uint32_t parent = heritage ? lower_value(f, heritage->first) : out;
  lower_closure(f, body->first->first->next, out);
  emit(f, node->span, OP_CLASS, prototype, out, parent)->flags = heritage ? IR_FLAG_EXTENDS : 0;
  for (uint32_t side = 0; side < 2; side++) store_binding(f, node->span, info->homes[side], code.homes[side]);
  EACH_CHILD(member, body) evaluate_member(f, &code, member);
  if (info->initialisers[0]) {
    lower_initialiser(f, info->initialisers[0], code.key);
    store_binding(f, node->span, info->initialiser, code.key);
  }

  // Standard decorators run before static fields; TypeScript's experimental ones after.
  bool decorates_last = f->tree->options->compiler.experimental_decorators;
  if (!decorates_last) apply_decorators(f, node, out, prototype);
  store_binding(f, node->span, info->own_name, out);
  initialise_statics(f, &code);
  if (decorates_last) apply_decorators(f, node, out, prototype);
  f->code.top = top;
}
