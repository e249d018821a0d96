// TypeScript's enums and namespaces: `{}` filled by stores.
#include "syntax/lower/lower.h"

// Declarations with one name share one object, which may also be a function or a class.
static uint32_t open_container(Frame *f, const Node *node) {
  Binding *binding = node->first->binding;
  uint32_t object = temporary(f);
  uint32_t exists = new_label(f);
  load_binding(f, node->first->span, binding, object);
  emit(f, node->first->span, OP_JUMP_IF_TRUE, exists, object, 0);
  emit(f, node->span, OP_NEW_OBJECT, object, 0, 0);
  store_binding(f, node->span, binding, object);
  place(f, exists);
  return object;
}

// A member that is no string also maps its value back to its name.
static void add_reverse_entry(Frame *f, Span span, uint32_t object, uint32_t value, uint32_t name,
                              bool is_number) {
  uint32_t scratch = ir_registers(&f->code, 2);
  uint32_t done = new_label(f);
  if (!is_number) {
    emit(f, span, OP_TYPEOF, scratch, value, 0);
    emit(f, span, OP_STRING, scratch + 1, module_word(f->unit, "string"), 0);
    emit(f, span, OP_SAME, scratch, scratch, scratch + 1);
    emit(f, span, OP_JUMP_IF_TRUE, done, scratch, 0);
  }
  emit(f, span, OP_STRING, scratch, name, 0);
  uint32_t site = add_site(f, IR_SITE_KEYED, true, NONE, span, NULL);
  emit(f, span, OP_SET_KEYED, object, scratch, value)->d = site;
  place(f, done);
  f->code.top = scratch;
}

void lower_enum(Frame *f, const Node *node) {
  uint8_t marks = begin_generated(f);
  uint32_t object = open_container(f, node);
  uint32_t value = temporary(f);
  emit_number(f, node->span, value, -1);
  for (const Node *member = node->first->next; member; member = member->next) {
    const Node *initialiser = member->kind == NODE_PAIR ? member->last : NULL;
    uint32_t name = module_name(f->unit, constant_key(f, initialiser ? member->first : member));
    if (name == NONE) continue;
    if (initialiser) {
      lower_into(f, initialiser, value);
    } else {
      emit(f, member->span, OP_INCREMENT, value, value, 1);
    }
    emit_set(f, member->span, object, value, name);
    if (initialiser && initialiser->kind == NODE_STRING) continue;
    add_reverse_entry(f, member->span, object, value, name, !initialiser || initialiser->kind == NODE_NUMBER);
  }
  f->code.marks = marks;
}

void lower_namespace(Frame *f, const Node *node) {
  uint8_t marks = begin_generated(f);
  open_container(f, node);
  f->code.marks = marks;
  lower_statement(f, node->last);
}

void export_from_namespace(Frame *f, const Node *export) {
  const Node *namespace = export->parent->parent;
  const Node *declaration = export->first;
  if (!namespace || namespace->kind != NODE_NAMESPACE || !(declaration->flags & IS_DECLARATION)) return;
  const Node *name = declaration->first;
  uint8_t marks = begin_generated(f);
  uint32_t object = binding_value(f, name->span, namespace->first->binding);
  uint32_t value = binding_value(f, name->span, name->binding);
  emit_set(f, name->span, object, value, module_name(f->unit, name->name));
  f->code.marks = marks;
}
