// Decorators: TypeScript's experimental ones, and the standard ones.
#include "syntax/lower/lower.h"

// The decorated thing, in registers.
typedef struct {
  const Node *node; // A member or the class.
  uint32_t home;
  uint32_t key;
} Subject;

static bool is_experimental(const Frame *f) { return f->tree->options->compiler.experimental_decorators; }

void evaluate_decorators(Frame *f, const Node *node) {
  uint32_t top = f->code.top;
  EACH_CHILD(decorator, node) {
    if (decorator->kind != NODE_DECORATOR) continue;
    if (!is_experimental(f))
      store_binding(f, decorator->span, decorator->binding, lower_value(f, decorator->first));
    f->code.top = top;
  }
}

// They apply from the last to the first.
static NodeVec decorators_of(Frame *f, const Node *node, NodeVec list) {
  EACH_CHILD(child, node) {
    if (child->kind == NODE_DECORATOR) vec_push(f->tree->arena, &list, child);
  }
  return list;
}

static uint32_t open_call(Frame *f, const Node *decorator, uint32_t first_argument, uint32_t argument_count) {
  uint32_t window = ir_registers(&f->code, 2 + argument_count);
  load_binding(f, decorator->span, decorator->binding, window);
  emit(f, decorator->span, OP_UNDEFINED, window + 1, 0, 0);
  emit_move(f, decorator->span, window + 2, first_argument);
  return window;
}

// What the decorator returns, if anything, takes the place of `value`.
static void finish_call(Frame *f, Span span, uint32_t window, uint32_t value) {
  uint32_t unchanged = new_label(f);
  emit(f, span, OP_CALL, window, window, f->code.top - window - 2);
  emit(f, span, OP_JUMP_IF_FALSE, unchanged, window, 0);
  if (value != NONE) emit_move(f, span, value, window);
  place(f, unchanged);
  f->code.top = window;
}

// `Object.method(home, key)`, and then `descriptor` unless that is NONE.
static void call_reflection(Frame *f, const Subject *subject, const char *method, uint32_t descriptor,
                            uint32_t out) {
  Span span = subject->node->span;
  uint32_t top = f->code.top;
  uint32_t count = descriptor == NONE ? 2 : 3;
  uint32_t window = builtin_window(f, span, "Object", method, count);
  emit_move(f, span, window + 2, subject->home);
  emit_move(f, span, window + 3, subject->key);
  if (descriptor != NONE) emit_move(f, span, window + 4, descriptor);
  emit(f, span, OP_CALL, out == NONE ? window : out, window, count);
  f->code.top = top;
}

// Unlike standard ones, these are evaluated just before they are applied. `value` is the class or a
// descriptor.
static void apply_experimental(Frame *f, const Subject *subject, NodeVec decorators, uint32_t value) {
  uint32_t top = f->code.top;
  f->code.marks &= ~IR_MARK_GENERATED;
  for (uint32_t i = 0; i < decorators.count; i++, f->code.top = top) {
    const Node *decorator = decorators.items[i];
    store_binding(f, decorator->span, decorator->binding, lower_value(f, decorator->first));
  }
  begin_generated(f);
  for (uint32_t i = decorators.count; i > 0; i--) {
    const Node *decorator = decorators.items[i - 1];
    bool is_for_parameter = decorator->name != NONE;
    bool is_for_class = !is_for_parameter && subject->node->kind == NODE_CLASS;
    uint32_t window = open_call(f, decorator, subject->home, is_for_class ? 1 : 3);
    if (!is_for_class) emit_move(f, decorator->span, window + 3, subject->key);
    if (is_for_parameter) emit(f, decorator->span, OP_INTEGER, window + 4, decorator->name, 0);
    if (!is_for_parameter && !is_for_class) emit_move(f, decorator->span, window + 4, value);
    finish_call(f, decorator->span, window, is_for_parameter ? NONE : value);
  }
}

static void decorate_experimental_member(Frame *f, const Subject *subject, NodeVec decorators) {
  Span span = subject->node->span;
  uint32_t descriptor = temporary(f);
  uint32_t done = new_label(f);
  if (subject->node->kind == NODE_METHOD) {
    call_reflection(f, subject, "getOwnPropertyDescriptor", NONE, descriptor);
  } else {
    emit(f, span, OP_UNDEFINED, descriptor, 0, 0);
  }
  apply_experimental(f, subject, decorators, descriptor);
  emit(f, span, OP_JUMP_IF_FALSE, done, descriptor, 0);
  call_reflection(f, subject, "defineProperty", descriptor, NONE);
  place(f, done);
}

static const char *kind_of(const Node *node) {
  if (node->kind == NODE_CLASS) return "class";
  if (node->kind == NODE_FIELD) return node->flags & IS_ACCESSOR ? "accessor" : "field";
  if (node->flags & IS_GETTER) return "getter";
  return node->flags & IS_SETTER ? "setter" : "method";
}

static void create_context(Frame *f, const Subject *subject, uint32_t out) {
  static const char *const unknown_keys[] = {"metadata", "addInitializer"};
  const Node *node = subject->node;
  Span span = node->span;
  uint32_t value = temporary(f);
  bool is_member = node->kind != NODE_CLASS;
  emit(f, span, OP_NEW_OBJECT, out, (is_member ? 5 : 2) + COUNT_OF(unknown_keys), 0);
  emit(f, span, OP_STRING, value, module_word(f->unit, kind_of(node)), 0);
  emit(f, span, OP_DEFINE_NAMED, out, value, module_word(f->unit, "kind"));
  emit(f, span, OP_DEFINE_NAMED, out, subject->key, module_word(f->unit, "name"));
  if (is_member) {
    emit(f, span, OP_BOOLEAN, value, is_static(node), 0);
    emit(f, span, OP_DEFINE_NAMED, out, value, module_word(f->unit, "static"));
    emit(f, span, OP_BOOLEAN, value, node->first->kind == NODE_PRIVATE_NAME && !(node->flags & IS_ACCESSOR),
         0);
    emit(f, span, OP_DEFINE_NAMED, out, value, module_word(f->unit, "private"));
    emit(f, span, OP_OPAQUE, value, IR_TYPE_OBJECT, 0);
    emit(f, span, OP_DEFINE_NAMED, out, value, module_word(f->unit, "access"));
  }
  emit(f, span, OP_OPAQUE, value, IR_TYPE_ANY, 0);
  for (size_t i = 0; i < COUNT_OF(unknown_keys); i++) {
    emit(f, span, OP_DEFINE_NAMED, out, value, module_word(f->unit, unknown_keys[i]));
  }
  f->code.top = value;
}

// A field's decorator leaves what it returned in its variable; any other may replace `value`.
static void apply_standard(Frame *f, const Subject *subject, NodeVec decorators, uint32_t value) {
  for (uint32_t i = decorators.count; i > 0; i--) {
    const Node *decorator = decorators.items[i - 1];
    uint32_t window = open_call(f, decorator, value, 2);
    create_context(f, subject, window + 3);
    if (subject->node->kind != NODE_FIELD) {
      finish_call(f, decorator->span, window, value);
      continue;
    }
    emit(f, decorator->span, OP_CALL, window, window, 2);
    store_binding(f, decorator->span, decorator->binding, window);
    f->code.top = window;
  }
}

static void decorate_standard_method(Frame *f, const Subject *subject, NodeVec decorators) {
  const Node *method = subject->node;
  uint32_t value = temporary(f);
  if (method->first->kind == NODE_PRIVATE_NAME) {
    Binding *binding = method->flags & IS_SETTER ? method->first->binding->partner : method->first->binding;
    load_binding(f, method->span, binding, value);
    apply_standard(f, subject, decorators, value);
    store_binding(f, method->span, binding, value);
    return;
  }
  const char *accessor = method->flags & IS_GETTER ? "get" : "set";
  uint32_t part = module_word(f->unit, method->flags & (IS_GETTER | IS_SETTER) ? accessor : "value");
  uint32_t descriptor = temporary(f);
  call_reflection(f, subject, "getOwnPropertyDescriptor", NONE, descriptor);
  emit_get(f, method->span, value, descriptor, part);
  apply_standard(f, subject, decorators, value);
  emit_set(f, method->span, descriptor, value, part);
  call_reflection(f, subject, "defineProperty", descriptor, NONE);
}

// The key of an auto-accessor is on the getter that follows its field.
static uint32_t member_key(Frame *f, const Node *member) {
  if (member->flags & IS_ACCESSOR && member->next && !(member->flags & IS_AMBIENT)) member = member->next;
  const Node *key = member->first;
  if (key->kind == NODE_COMPUTED) return binding_value(f, key->span, member->binding);
  if (key->kind != NODE_PRIVATE_NAME) return lower_key(f, key, NULL);
  uint32_t name = temporary(f);
  emit(f, key->span, OP_STRING, name, module_name(f->unit, key->name), 0);
  return name;
}

static void decorate_member(Frame *f, const Node *member, uint32_t home) {
  NodeVec decorators = decorators_of(f, member, (NodeVec){0});
  if (decorators.count == 0) return;
  uint32_t top = f->code.top;
  Subject subject = {member, home, member_key(f, member)};
  if (is_experimental(f)) {
    decorate_experimental_member(f, &subject, decorators);
  } else if (member->kind == NODE_METHOD) {
    decorate_standard_method(f, &subject, decorators);
  } else {
    // An auto-accessor's decorator gets an unknown pair of functions, and only its `init` is used.
    uint32_t value = temporary(f);
    emit(f, member->span, member->flags & IS_ACCESSOR ? OP_OPAQUE : OP_UNDEFINED, value, 0, 0);
    apply_standard(f, &subject, decorators, value);
  }
  f->code.top = top;
}

static void decorate_class(Frame *f, const Node *node, const Node *constructor_node, uint32_t constructor) {
  NodeVec decorators = decorators_of(f, node, (NodeVec){0});
  if (is_experimental(f)) decorators = decorators_of(f, constructor_node, decorators);
  if (decorators.count == 0) return;
  Subject subject = {node, constructor, temporary(f)};
  const Node *name = is_experimental(f) ? NULL : naming_node(node);
  emit(f, node->span, name ? OP_STRING : OP_UNDEFINED, subject.key,
       name ? module_name(f->unit, name->name) : 0, 0);
  (is_experimental(f) ? apply_experimental : apply_standard)(f, &subject, decorators, constructor);
  store_binding(f, node->span, node->scope->class_info->own_name, constructor);
}

void apply_decorators(Frame *f, const Node *node, uint32_t constructor, uint32_t prototype) {
  const Node *constructor_node = node_find(node, NODE_CLASS_BODY)->first;
  uint8_t marks = begin_generated(f);
  for (const Node *member = constructor_node->next; member; member = member->next) {
    if (member->kind != NODE_STATIC_BLOCK)
      decorate_member(f, member, is_static(member) ? constructor : prototype);
  }
  decorate_class(f, node, constructor_node, constructor);
  f->code.marks = marks;
}

void decorate_field_value(Frame *f, const Node *field, uint32_t value) {
  if (is_experimental(f)) return;
  uint8_t marks = begin_generated(f);
  EACH_CHILD(decorator, field) {
    if (decorator->kind != NODE_DECORATOR) continue;
    Span span = decorator->span;
    uint32_t done = new_label(f);
    uint32_t window = open_call(f, decorator, value, 1);
    emit(f, span, OP_JUMP_IF_NULLISH, done, window, 0);
    if (field->flags & IS_ACCESSOR) {
      emit_get(f, span, window, window, module_word(f->unit, "init"));
      emit(f, span, OP_JUMP_IF_NULLISH, done, window, 0);
    }
    load_binding(f, span, f->function->self, window + 1);
    emit(f, span, OP_CALL, value, window, 1);
    place(f, done);
    f->code.top = window;
  }
  f->code.marks = marks;
}
