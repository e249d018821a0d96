// Assignments, updates and destructuring.
#include "syntax/lower/lower.h"
#include "syntax/tree/literal.h"

static bool is_pattern(const Node *node) {
  return node->kind == NODE_OBJECT_PATTERN || node->kind == NODE_ARRAY_PATTERN;
}

// The variable's register, if code may write it directly.
static uint32_t writable_register(const Frame *f, const Node *target) {
  uint32_t own = target->kind == NODE_IDENTIFIER ? own_register(f, target) : NONE;
  return own != NONE && target->binding->kind != BINDING_CALLEE ? own : NONE;
}

// Whether nothing can see a half-made value in the variable's register.
static bool is_unobserved(const Frame *f, const Node *target, const Node *value) {
  if (target->role == ROLE_LEXICAL) return true;
  return target->role == ROLE_VAR && f->try_depth == 0 && target->binding->first_read >= value->span.end;
}

// The name that a key of a pattern reads, or NONE if it is computed or an index.
static uint32_t pattern_name(Frame *f, const Node *key) {
  uint32_t name = constant_key(f, key);
  return name == NONE || literal_is_index(tree_name_text(f->tree, name)) ? NONE : module_name(f->unit, name);
}

// `key` is the register that already holds the key, or NONE.
static void destructure_property(Frame *f, const Node *pair, uint32_t object, const Node *source,
                                 uint32_t key) {
  uint32_t top = f->code.top;
  uint32_t name = pattern_name(f, pair->first);
  if (key != NONE) {
    emit_move(f, pair->span, key, lower_key(f, pair->first, NULL));
  } else if (name == NONE) {
    key = lower_key(f, pair->first, pair->last);
  }
  Target target = open_target(f, pair->last);
  IrSiteKind kind = pair->first->kind == NODE_NAME ? IR_SITE_NAMED : IR_SITE_QUOTED;
  uint32_t site = add_site(f, name == NONE ? IR_SITE_KEYED : kind, false, name, pair->first->span, source);
  emit(f, pair->span, name == NONE ? OP_GET_KEYED : OP_GET_NAMED, target.value, object,
       name == NONE ? key : name)
      ->d = site;
  close_target(f, pair->span, &target);
  f->code.top = top;
}

static void destructure_object(Frame *f, const Node *pattern, uint32_t object, const Node *source) {
  bool has_rest = pattern->last && pattern->last->kind == NODE_REST;
  uint32_t keys = has_rest ? ir_registers(&f->code, node_count(pattern)) : NONE;
  uint32_t count = 0;
  EACH_CHILD(pair, pattern) {
    if (pair->kind == NODE_PAIR)
      destructure_property(f, pair, object, source, has_rest ? keys + count++ : NONE);
  }
  if (!has_rest) return;
  Target target = open_target(f, pattern->last->first);
  emit(f, pattern->last->span, OP_REST_OBJECT, target.value, object, keys)->d = count;
  close_target(f, pattern->last->span, &target);
}

static void destructure_array(Frame *f, const Node *pattern, uint32_t iterable, const Node *source) {
  uint32_t iterator = temporary(f);
  uint32_t site = add_iteration_sites(f, source ? source->span : pattern->span, source);
  emit(f, pattern->span, OP_ITERATE, iterator, iterable, 0)->d = site;
  EACH_CHILD(element, pattern) {
    Target target = open_target(f, element->kind == NODE_REST ? element->first : element);
    if (element->kind == NODE_REST) {
      emit(f, element->span, OP_NEW_ARRAY, target.value, 0, 0);
      emit(f, element->span, OP_ARRAY_SPREAD, target.value, iterator, 0);
      emit(f, element->span, OP_END_ARRAY, target.value, 0, 0);
    } else {
      uint32_t next = new_label(f);
      emit(f, element->span, OP_NEXT, target.value, iterator, next);
      place(f, next);
    }
    close_target(f, element->span, &target);
  }
  if (!pattern->last || pattern->last->kind != NODE_REST) emit(f, pattern->span, OP_CLOSE, iterator, 0, 0);
}

// `source` is the expression that gave the value, or NULL.
static void destructure(Frame *f, const Node *pattern, uint32_t value, const Node *source) {
  uint32_t top = f->code.top;
  (pattern->kind == NODE_OBJECT_PATTERN ? destructure_object : destructure_array)(f, pattern, value, source);
  f->code.top = top;
}

static Target describe_target(Frame *f, const Node *element) {
  Target target = {.node = element, .top = f->code.top};
  if (element->kind == NODE_DEFAULT) {
    target.node = element->first;
    target.fallback = element->last;
  }
  target.reference = lower_reference(f, target.node, target.fallback);
  return target;
}

Target open_target(Frame *f, const Node *element) {
  Target target = describe_target(f, element);
  bool is_new = target.node->role == ROLE_LEXICAL || target.node->role == ROLE_PARAMETER;
  target.value = is_new ? writable_register(f, target.node) : NONE;
  if (target.value == NONE) target.value = temporary(f);
  return target;
}

void close_target(Frame *f, Span span, const Target *target) {
  if (target->fallback) {
    uint32_t given = new_label(f);
    emit(f, span, OP_JUMP_IF_DEFINED, given, target->value, 0);
    lower_into(f, target->fallback, target->value);
    place(f, given);
  }
  if (is_pattern(target->node)) {
    destructure(f, target->node, target->value, NULL);
  } else {
    store_reference(f, span, &target->reference, target->value);
  }
  f->code.top = target->top;
}

void assign_target(Frame *f, Span span, const Node *element, uint32_t value) {
  Target target = describe_target(f, element);
  target.value = value;
  close_target(f, span, &target);
}

uint32_t lower_assignment(Frame *f, Span span, const Node *target, const Node *value) {
  if (is_pattern(target)) {
    uint32_t whole = lower_operand(f, value, target);
    destructure(f, target, whole, value);
    return whole;
  }
  uint32_t own = writable_register(f, target);
  if (own != NONE && (is_unobserved(f, target, value) || writes_last(value))) {
    lower_into(f, value, own);
    return own;
  }
  Reference reference = lower_reference(f, target, value);
  uint32_t result = lower_value(f, value);
  store_reference(f, span, &reference, result);
  return result;
}

static uint32_t lower_logical_assignment(Frame *f, const Node *node) {
  Reference reference = lower_reference(f, node->first, node->last);
  uint32_t value = temporary(f);
  uint32_t done = new_label(f);
  load_reference(f, &reference, value);
  emit(f, node->first->span, node->op, done, value, 0);
  lower_into(f, node->last, value);
  store_reference(f, node->span, &reference, value);
  place(f, done);
  return value;
}

uint32_t lower_compound_assignment(Frame *f, const Node *node) {
  if (node->op >= OP_JUMP_IF_TRUE && node->op <= OP_JUMP_IF_NOT_NULLISH)
    return lower_logical_assignment(f, node);
  uint32_t own = writable_register(f, node->first);
  if (own != NONE) {
    uint32_t left = lower_operand(f, node->first, node->last);
    emit(f, node->span, node->op, own, left, lower_value(f, node->last));
    return own;
  }
  Reference reference = lower_reference(f, node->first, node->last);
  uint32_t value = temporary(f);
  load_reference(f, &reference, value);
  emit(f, node->span, node->op, value, value, lower_value(f, node->last));
  store_reference(f, node->span, &reference, value);
  return value;
}

void lower_update(Frame *f, const Node *node, uint32_t out) {
  uint32_t step = node->op == OP_ADD ? 1 : (uint32_t)-1;
  Reference reference = lower_reference(f, node->first, NULL);
  uint32_t value = writable_register(f, node->first);
  if (value == NONE) {
    value = temporary(f);
    load_reference(f, &reference, value);
  }
  bool is_prefix = node->flags & IS_PREFIX;
  if (out != NONE && !is_prefix) emit(f, node->span, OP_TO_NUMBER, out, value, 0);
  emit(f, node->span, OP_INCREMENT, value, value, step);
  store_reference(f, node->span, &reference, value);
  if (out != NONE && is_prefix) emit_move(f, node->span, out, value);
}
