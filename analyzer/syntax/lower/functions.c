#include "syntax/lower/lower.h"

Frame open_frame(Unit *unit, Frame *parent, Function *function) {
  Frame frame = {.unit = unit,
                 .tree = unit->tree,
                 .parent = parent,
                 .function = function,
                 .index = unit->module.functions.count,
                 .code = ir_builder(&unit->workspace)};
  IrFunction lowered = {.name = NONE,
                        .parent = parent ? parent->index : NONE,
                        .flags = function->is_strict ? IR_FUNCTION_STRICT : 0,
                        .span = function->node->span};
  vec_push(unit->tree->arena, &unit->module.functions, lowered);
  return frame;
}

IrFunction *frame_function(const Frame *f) { return &f->unit->module.functions.items[f->index]; }

void close_frame(Frame *f, Span span) {
  emit_return(f, (Span){span.end > span.start ? span.end - 1 : span.end, span.end}, NONE);
  ir_finish(&f->code, f->unit->arena, frame_function(f));
}

static void load_hidden(Frame *f, Span span, Binding *binding, Op op) {
  if (!binding) return;
  binding->slot = temporary(f);
  emit(f, span, op, binding->slot, 0, 0);
  if (binding->is_captured) emit(f, span, OP_BOX, binding->slot, binding->slot, 0);
}

void emit_prologue(Frame *f, Span span) {
  const Function *function = f->function;
  load_hidden(f, span, function->self, function_is_derived(function) ? OP_UNDEFINED : OP_THIS);
  load_hidden(f, span, function->new_target, OP_NEW_TARGET);
  load_hidden(f, span, function->callee, OP_CALLEE);
  load_hidden(f, span, function->arguments, OP_ARGUMENTS);
}

const Node *naming_node(const Node *node) {
  if (node->first->kind == NODE_IDENTIFIER) return node->first;
  const Node *holder = node->parent->kind == NODE_INITIALISER ? node->parent->parent : node->parent;
  const Node *name = holder->first;
  if (name == node) return NULL;
  switch (holder->kind) {
    case NODE_ASSIGN:
    case NODE_COMPOUND_ASSIGN: name = name->kind == NODE_MEMBER ? name->last : name; break;
    case NODE_DECLARATOR:
    case NODE_DEFAULT:
    case NODE_PAIR:
    case NODE_METHOD:
    case NODE_FIELD: break;
    default: return NULL;
  }
  return name->name == NONE ? NULL : name;
}

static Span keyword_span(const Frame *f, const Node *node, const char *keyword) {
  Text text = tree_text(f->tree, node->span);
  uint32_t length = (uint32_t)strlen(keyword);
  for (uint32_t at = 0; at + length <= text.length; at++) {
    if (memcmp(text.bytes + at, keyword, length) == 0)
      return (Span){node->span.start + at, node->span.start + at + length};
  }
  return node->span;
}

// `subject` is the function, or the class of a constructor.
static Span head_of(const Frame *f, const Node *subject, const Node *name) {
  if (name && !(name->flags & IS_GENERATED)) return name->span;
  if (subject->kind == NODE_CLASS) return keyword_span(f, subject, "class");
  if (subject->flags & IS_ARROW) return subject->first->span;
  return subject->parent->kind == NODE_METHOD ? subject->parent->first->span
                                              : keyword_span(f, subject, "function");
}

static bool is_variadic(const Function *function) {
  const Node *last = node_find(function->node, NODE_PARAMETERS)->last;
  // An implied constructor passes all its arguments on.
  bool passes_on = function->node->flags & IS_GENERATED && function_is_derived(function);
  return function->arguments || passes_on || (last && last->first->kind == NODE_REST);
}

static uint32_t flags_of(const Function *function) {
  const Node *node = function->node;
  const Node *member = function->member;
  uint32_t flags = 0;
  if (node->flags & IS_ARROW) flags |= IR_FUNCTION_ARROW;
  if (node->flags & IS_ASYNC) flags |= IR_FUNCTION_ASYNC;
  if (node->flags & IS_STAR) flags |= IR_FUNCTION_GENERATOR;
  if (node->flags & IS_GENERATED) flags |= IR_FUNCTION_SYNTHETIC;
  if (is_variadic(function)) flags |= IR_FUNCTION_VARIADIC;
  const Node *holder = node->parent->kind == NODE_INITIALISER ? node->parent->parent : member;
  if (holder && (holder->flags & IS_HIDDEN || holder->first->kind == NODE_PRIVATE_NAME))
    flags |= IR_FUNCTION_PRIVATE;
  if (!function_is_constructor(function)) return member ? flags | IR_FUNCTION_METHOD : flags;
  if (function_is_derived(function)) flags |= IR_FUNCTION_DERIVED;
  if (function->class_info->node->flags & IS_ABSTRACT) flags |= IR_FUNCTION_ABSTRACT;
  return flags | IR_FUNCTION_CLASS;
}

static void describe(Frame *f, const Node *parameters) {
  const Function *function = f->function;
  const Node *subject = function_is_constructor(function) ? function->class_info->node : function->node;
  const Node *name = naming_node(subject);
  IrFunction *lowered = frame_function(f);
  lowered->name = name ? module_name(f->unit, name->name) : NONE;
  lowered->flags |= flags_of(function);
  lowered->span = subject->span;
  lowered->head = head_of(f, subject, name);
  lowered->expected_fields = expected_fields(f);

  uint32_t count = 0;
  for (const Node *at = parameters->first; at && at->first->kind != NODE_REST; at = at->next, count++) {
    if (lowered->length == count && at->first->kind != NODE_DEFAULT) lowered->length++;
  }
  if (count == 0) return;
  lowered->parameters.items = ARENA_ARRAY(f->unit->arena, IrParameter, count);
  lowered->parameters.count = lowered->parameters.capacity = count;
  describe_parameters(f->unit, function->node, lowered->parameters.items);
}

static Binding *parameter_binding(const Node *parameter) {
  const Node *target = parameter->first->kind == NODE_DEFAULT ? parameter->first->first : parameter->first;
  return target->kind == NODE_IDENTIFIER ? target->binding : NULL;
}

// A parameter that is a plain name lives in the register of its argument.
static void claim_arguments(Frame *f, const Node *parameters) {
  EACH_CHILD(parameter, parameters) {
    if (parameter->first->kind == NODE_REST) break;
    uint32_t argument = temporary(f);
    Binding *binding = parameter_binding(parameter);
    if (binding) binding->slot = argument;
  }
}

static void bind_parameters(Frame *f, const Node *parameters) {
  uint32_t top = f->code.top;
  uint32_t index = 0;
  EACH_CHILD(parameter, parameters) {
    const Node *element = parameter->first;
    Binding *binding = parameter_binding(parameter);
    if (element->kind == NODE_REST) {
      Target target = open_target(f, element->first);
      emit(f, element->span, OP_REST_ARGUMENTS, target.value, index, 0);
      close_target(f, element->span, &target);
      break;
    }
    if (!binding) {
      assign_target(f, element->span, element, index);
    } else if (element->kind == NODE_DEFAULT) {
      assign_target(f, element->span, element, binding_value(f, element->span, binding));
    }
    f->code.top = top;
    index++;
  }
}

static void lower_body(Frame *f, const Node *body) {
  Function *function = f->function;
  if (function_is_derived(function)) {
    if (function->node->flags & IS_GENERATED) lower_super_call(f, frame_function(f)->head, NULL, NONE);
  } else if (function_is_constructor(function)) {
    initialise_instance(f, frame_function(f)->head, function);
  }
  if (body->kind != NODE_BLOCK) {
    emit_return(f, body->span, lower_value(f, body));
  } else if (body->scope) {
    lower_in_scope(f, body->span, body->scope, body->first);
  } else {
    hoist_functions(f, function->scope);
    begin_scope(f, body->span, function->scope);
    lower_statements(f, body->first);
    end_scope(f, body->span, function->scope);
  }
}

void lower_closure(Frame *f, const Node *node, uint32_t out) {
  const Node *parameters = node_find(node, NODE_PARAMETERS);
  Frame inner = open_frame(f->unit, f, node->scope->function);
  describe(&inner, parameters);
  Span head = frame_function(&inner)->head;
  if (node->flags & IS_GENERATED && !function_is_constructor(inner.function)) begin_generated(&inner);
  claim_arguments(&inner, parameters);
  emit_prologue(&inner, head);
  allocate_scope(&inner, head, node->scope);
  bind_parameters(&inner, parameters);
  lower_body(&inner, node->last);
  close_frame(&inner, node->span);
  emit(f, frame_function(&inner)->span, OP_CLOSURE, out, inner.index, 0);
}
