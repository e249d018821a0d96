// Calls, and chains of accesses and calls. A chain is lowered in a loop, through one window.
#include "syntax/lower/lower.h"

// Fills the registers after a window, which must be the newest, and emits the call.
static void finish_call(Frame *f, Span span, Op op, uint32_t window, const Node *arguments, uint32_t out) {
  uint8_t flags = 0;
  f->code.top = window + 2;
  if (arguments && arguments->kind == NODE_TEMPLATE) {
    lower_template_strings(f, arguments, temporary(f));
    EACH_CHILD(part, arguments)
    lower_into(f, part->kind == NODE_SUBSTITUTION ? part->first : part, temporary(f));
  } else if (arguments && arguments->kind == NODE_ARGUMENTS && node_find(arguments, NODE_SPREAD)) {
    lower_array(f, arguments, temporary(f));
    flags = IR_FLAG_SPREAD;
  } else if (arguments && arguments->kind == NODE_ARGUMENTS) {
    EACH_CHILD(argument, arguments) lower_into(f, argument, temporary(f));
  }
  emit(f, span, op, out, window, f->code.top - window - 2)->flags = flags;
  f->code.top = window + 2;
}

void lower_new(Frame *f, const Node *node, uint32_t out) {
  uint32_t window = ir_registers(&f->code, 2);
  lower_into(f, node->first, window);
  emit_move(f, node->span, window + 1, window);
  finish_call(f, node->span, OP_CONSTRUCT, window, node->first->next, out);
}

void lower_super_call(Frame *f, Span span, const Node *arguments, uint32_t out) {
  Function *constructor = f->function->receiver;
  uint32_t window = ir_registers(&f->code, 2);
  emit(f, span, OP_PROTOTYPE_OF, window, binding_value(f, span, constructor->callee), 0);
  load_binding(f, span, constructor->new_target, window + 1);
  f->code.top = window + 2;
  uint32_t self = binding_register(f, constructor->self);
  if (self == NONE) self = window;
  if (arguments) {
    finish_call(f, span, OP_CONSTRUCT, window, arguments, self);
  } else {
    emit(f, span, OP_REST_ARGUMENTS, temporary(f), 0, 0)->marks |= IR_MARK_GENERATED;
    emit(f, span, OP_CONSTRUCT, self, window, 1)->flags = IR_FLAG_SPREAD;
  }
  store_binding(f, span, constructor->self, self);
  if (function_is_constructor(constructor)) initialise_instance(f, span, constructor);
  if (out != NONE) emit_move(f, span, out, self);
  f->code.top = window;
}

// `'' + './a'` hides an import from bundlers, and from nothing else.
static const Node *constant_argument(const Frame *f, const Node *call) {
  const Node *argument = call->last->kind == NODE_ARGUMENTS ? call->last->first : NULL;
  if (argument && argument->kind == NODE_BINARY && argument->op == OP_ADD &&
      argument->first->kind == NODE_STRING && tree_name_text(f->tree, argument->first->name).length == 0)
    argument = argument->last;
  return argument && argument->kind == NODE_STRING ? argument : NULL;
}

// Bundlers and TypeScript give `require` to ES modules too, so a free one counts.
static bool is_require(const Frame *f, const Node *call) {
  const Node *callee = call->first;
  if (!constant_argument(f, call) || call->last->first->next) return false;
  if (callee->kind != NODE_IDENTIFIER) return makes_require(f->tree, callee, NONE);
  const Binding *binding = callee->binding;
  if (binding && binding->is_require) return true;
  if (!text_is(tree_name_text(f->tree, callee->name), "require")) return false;
  return !binding || (binding->scope == f->unit->scopes.body->scope && !binding->is_function);
}

static void lower_dynamic_import(Frame *f, const Node *call, uint32_t out) {
  const Node *specifier = constant_argument(f, call);
  if (call->last->kind == NODE_ARGUMENTS) EACH_CHILD(argument, call->last) lower_effect(f, argument);
  if (specifier) {
    emit(f, call->span, OP_IMPORT, out, add_request(f, specifier, false), 0)->flags = IR_FLAG_DYNAMIC;
  } else {
    emit(f, call->span, OP_OPAQUE, out, IR_TYPE_OBJECT, 0);
  }
}

// `super()`, `import()` and `require()`; false for any other node.
static bool lower_special_call(Frame *f, const Node *call, uint32_t out) {
  if (call->kind != NODE_CALL) return false;
  if (call->first->kind == NODE_SUPER) {
    lower_super_call(f, call->span, call->last, out);
  } else if (call->first->kind == NODE_IMPORT_KEYWORD) {
    lower_dynamic_import(f, call, out);
  } else if (is_require(f, call)) {
    emit(f, call->span, OP_REQUIRE, out, add_request(f, constant_argument(f, call), true), 0);
  } else {
    return false;
  }
  return true;
}

typedef struct {
  const Node *last; // The outermost link.
  uint32_t window;
  uint32_t out;
  uint32_t skip; // Where `?.` jumps to; NONE until one does.
} Chain;

static bool is_callee(const Chain *chain, const Node *node) {
  return node != chain->last && node->parent->kind == NODE_CALL;
}

static bool is_receiver(const Chain *chain, const Node *node) {
  return node != chain->last && node_is_access(node->parent) && is_callee(chain, node->parent);
}

// Each value is made where the next link needs it.
static uint32_t destination(const Chain *chain, const Node *node) {
  if (node == chain->last) return chain->out;
  return is_receiver(chain, node) ? chain->window + 1 : chain->window;
}

static void lower_delete(Frame *f, const Node *node, uint32_t object, uint32_t out) {
  const Node *key = node->last;
  uint32_t value = node->kind == NODE_MEMBER ? lower_key(f, key, NULL) : lower_value(f, key);
  emit(f, node->parent->span, OP_DELETE, out, object, value);
}

static uint32_t lower_link(Frame *f, Chain *chain, const Node *link, uint32_t value, bool deletes) {
  uint32_t out = destination(chain, link);
  if (link->flags & IS_OPTIONAL) {
    if (chain->skip == NONE) chain->skip = new_label(f);
    emit(f, link->first->span, OP_JUMP_IF_NULLISH, chain->skip, value, 0)->flags = IR_FLAG_OPTIONAL;
  }
  if (link->kind == NODE_CALL) {
    if (!node_is_access(link->first)) emit(f, link->span, OP_UNDEFINED, chain->window + 1, 0, 0);
    finish_call(f, link->span, OP_CALL, chain->window, link->last, out);
  } else if (deletes) {
    lower_delete(f, link, value, out);
  } else {
    Reference reference = property_reference(f, link, value, NULL);
    load_reference(f, &reference, out);
  }
  return out;
}

static uint32_t lower_base(Frame *f, const Chain *chain, const Node *base) {
  if (!is_callee(chain, base) && !is_receiver(chain, base)) return lower_operand(f, base, base->next);
  lower_into(f, base, destination(chain, base));
  return destination(chain, base);
}

void lower_chain(Frame *f, const Node *node, uint32_t out) {
  bool deletes = node->kind == NODE_UNARY;
  Chain chain = {.last = deletes ? node->first : node, .window = NONE, .out = out, .skip = NONE};
  const Node *link = chain.last;
  while (node_continues_chain(link->first) && !(link->kind == NODE_CALL && is_require(f, link)))
    link = link->first;
  if (link != chain.last || link->kind == NODE_CALL) chain.window = ir_registers(&f->code, 2);

  uint32_t top = f->code.top;
  uint32_t value = destination(&chain, link);
  if (!lower_special_call(f, link, value)) {
    value = lower_link(f, &chain, link, lower_base(f, &chain, link->first), deletes && link == chain.last);
  }
  while (link != chain.last) {
    f->code.top = top;
    link = link->parent;
    value = lower_link(f, &chain, link, value, deletes && link == chain.last);
  }
  if (chain.skip == NONE) return;
  uint32_t done = new_label(f);
  emit(f, node->span, OP_JUMP, done, 0, 0);
  place(f, chain.skip);
  emit(f, node->span, deletes ? OP_BOOLEAN : OP_UNDEFINED, out, deletes, 0);
  place(f, done);
}
