// Loads and stores of properties, with their sites.
#include "syntax/lower/lower.h"
#include "syntax/tree/literal.h"

static Binding *private_binding(const Node *node) {
  return node->kind == NODE_MEMBER && node->last->kind == NODE_PRIVATE_NAME ? node->last->binding : NULL;
}

Reference property_reference(Frame *f, const Node *node, uint32_t object, const Node *later) {
  const Node *key = node->last;
  Reference reference = {.node = node, .object = object, .key = NONE, .name = NONE};
  bool is_quoted = key->kind == NODE_STRING && !literal_is_index(tree_name_text(f->tree, key->name));
  if (is_quoted || key->kind == NODE_NAME || key->kind == NODE_PRIVATE_NAME) {
    reference.name = module_name(f->unit, key->name);
  } else {
    reference.key = lower_operand(f, key, later);
  }
  return reference;
}

Reference lower_reference(Frame *f, const Node *node, const Node *later) {
  if (!node_is_access(node)) return (Reference){.node = node};
  const Node *writer = node->last->flags & WRITES_VARIABLE ? node->last : later;
  return property_reference(f, node, lower_operand(f, node->first, writer), later);
}

// From the `[` to the end.
static Span bracket_span(const Frame *f, const Node *node) {
  uint32_t start = node->last->span.start;
  while (start > node->first->span.end && f->tree->source.bytes[--start] != '[') continue;
  return (Span){start, node->span.end > start ? node->span.end : start};
}

static uint32_t site_of(Frame *f, const Reference *reference, bool is_store) {
  const Node *node = reference->node;
  if (reference->name == NONE)
    return add_site(f, IR_SITE_KEYED, is_store, NONE, bracket_span(f, node), node->first);
  bool is_spelt = node->kind == NODE_MEMBER && !(node->flags & IS_GENERATED);
  return add_site(f, is_spelt ? IR_SITE_NAMED : IR_SITE_QUOTED, is_store, reference->name, node->last->span,
                  node->first);
}

// `collection.method(object, value)`, on the WeakMap or WeakSet that stands for a private name.
static void call_weak(Frame *f, Span span, Binding *collection, const char *method, uint32_t object,
                      uint32_t value, uint32_t out) {
  uint32_t top = f->code.top;
  uint8_t marks = begin_generated(f);
  uint32_t count = value == NONE ? 1 : 2;
  uint32_t window = method_window(f, span, binding_value(f, span, collection), method, count);
  emit_move(f, span, window + 2, object);
  if (value != NONE) emit_move(f, span, window + 3, value);
  emit(f, span, OP_CALL, out == NONE ? window : out, window, count);
  f->code.marks = marks;
  f->code.top = top;
}

void add_private(Frame *f, Span span, Binding *key, uint32_t object, uint32_t value, uint8_t flags) {
  if (has_weak_privates(f)) {
    call_weak(f, span, key, "set", object, value, NONE);
    return;
  }
  uint32_t top = f->code.top;
  emit(f, span, OP_DEFINE_KEYED, object, value, binding_value(f, span, key))->flags = IR_FLAG_FIELD | flags;
  f->code.top = top;
}

void lower_private_test(Frame *f, const Node *test, uint32_t out) {
  Binding *key = test->first->binding;
  if (key && key->owner) key = key->owner;
  uint32_t object = lower_value(f, test->last);
  if (has_weak_privates(f)) {
    call_weak(f, test->span, key, "has", object, NONE, out);
  } else {
    emit(f, test->span, OP_HAS, out, binding_value(f, test->span, key), object);
  }
}

// A private method is found through the class; the access only checks the brand. `value` is NONE for a load.
static void access_private_method(Frame *f, Span span, const Reference *reference, uint32_t value,
                                  uint32_t out) {
  Binding *binding = private_binding(reference->node);
  uint32_t site = site_of(f, reference, value != NONE);
  uint32_t window = ir_registers(&f->code, 3);
  if (!has_weak_privates(f)) {
    load_binding(f, span, binding->owner, window);
    emit(f, span, OP_GET_KEYED, window, reference->object, window)->d = site;
  }
  if (binding->kind == BINDING_PRIVATE_METHOD) {
    if (value == NONE) load_binding(f, span, binding, out);
    return;
  }
  load_binding(f, span, value == NONE ? binding : binding->partner, window);
  emit_move(f, span, window + 1, reference->object);
  if (value != NONE) emit_move(f, span, window + 2, value);
  emit(f, span, OP_CALL, value == NONE ? out : window, window, value != NONE);
}

static void access_private(Frame *f, Span span, const Reference *reference, uint32_t value, uint32_t out) {
  Binding *binding = private_binding(reference->node);
  if (binding && binding->kind != BINDING_PRIVATE_FIELD) {
    access_private_method(f, span, reference, value, out);
    return;
  }
  uint32_t site = site_of(f, reference, value != NONE);
  if (has_weak_privates(f)) {
    call_weak(f, span, binding, value == NONE ? "get" : "set", reference->object, value, out);
  } else if (value == NONE) {
    emit(f, span, OP_GET_KEYED, out, reference->object, binding_value(f, span, binding))->d = site;
  } else {
    emit(f, span, OP_SET_KEYED, reference->object, value, binding_value(f, span, binding))->d = site;
  }
}

static void load_super(Frame *f, const Reference *reference, uint32_t out) {
  Span span = reference->node->span;
  uint32_t key = reference->key;
  if (key == NONE) {
    key = temporary(f);
    emit(f, span, OP_STRING, key, reference->name, 0);
  }
  uint32_t window = ir_registers(&f->code, 2);
  load_binding(f, span, function_home(f->function->receiver), window);
  emit_move(f, span, window + 1, reference->object);
  uint32_t site = site_of(f, reference, false);
  emit(f, span, OP_GET_SUPER, out, window, key)->d = site;
}

void load_reference(Frame *f, const Reference *reference, uint32_t out) {
  const Node *node = reference->node;
  uint32_t top = f->code.top;
  if (!node_is_access(node)) {
    lower_into(f, node, out);
  } else if (node->last->kind == NODE_PRIVATE_NAME) {
    access_private(f, node->span, reference, NONE, out);
  } else if (node->first->kind == NODE_SUPER) {
    load_super(f, reference, out);
  } else {
    uint32_t site = site_of(f, reference, false);
    bool is_named = reference->name != NONE;
    uint32_t key = is_named ? reference->name : reference->key;
    emit(f, node->span, is_named ? OP_GET_NAMED : OP_GET_KEYED, out, reference->object, key)->d = site;
  }
  f->code.top = top;
}

void store_reference(Frame *f, Span span, const Reference *reference, uint32_t value) {
  const Node *node = reference->node;
  uint32_t top = f->code.top;
  if (!node_is_access(node)) {
    if (node->kind == NODE_IDENTIFIER) store_variable(f, span, node, value);
  } else if (node->last->kind == NODE_PRIVATE_NAME) {
    access_private(f, span, reference, value, NONE);
  } else {
    uint32_t site = site_of(f, reference, true);
    bool is_named = reference->name != NONE;
    uint32_t key = is_named ? reference->name : reference->key;
    emit(f, span, is_named ? OP_SET_NAMED : OP_SET_KEYED, reference->object, value, key)->d = site;
  }
  f->code.top = top;
}
