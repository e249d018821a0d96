// Class fields and parameter properties, as JavaScript defines them or as TypeScript assigns them.
#include "syntax/lower/lower.h"

static bool assigns_fields(const Frame *f) {
  return tree_is_typescript(f->tree) && f->tree->options->compiler.assigns_fields;
}

// Whether the class that runs still declares its fields.
static bool keeps_fields(const Frame *f) { return !assigns_fields(f) && !tree_targets_before(f->tree, 2022); }

// Where the class cannot declare it, TypeScript calls `Object.defineProperty`.
static void define_field(Frame *f, Span span, uint32_t self, uint32_t value, uint32_t name, uint8_t flags) {
  Instr *define = emit(f, span, OP_DEFINE_NAMED, self, value, name);
  define->flags = flags;
  if (!keeps_fields(f)) define->marks |= IR_MARK_DOWNLEVELLED;
}

static bool is_field(const Node *member) {
  return member->kind == NODE_FIELD && !(member->flags & IS_AMBIENT);
}

static bool is_private(const Node *field) { return field->first->kind == NODE_PRIVATE_NAME; }

// A standard decorator may supply a value, so its field is assigned even with no initialiser.
static bool has_value(const Frame *f, const Node *field) {
  return node_find(field, NODE_INITIALISER) ||
         (node_find(field, NODE_DECORATOR) && !f->tree->options->compiler.experimental_decorators);
}

static const Node *members_of(const Class *info) { return node_find(info->node, NODE_CLASS_BODY); }

static const Node *parameters_of(const Class *info) {
  const Node *constructor = members_of(info)->first;
  return constructor->first->next->first;
}

// The identifier of a parameter property; NULL for any other parameter.
static const Node *property_name(const Node *parameter) {
  if (!(parameter->flags & IS_PROPERTY)) return NULL;
  return parameter->first->kind == NODE_DEFAULT ? parameter->first->first : parameter->first;
}

// When it moves initialisers into the constructor, TypeScript leaves private fields declared in the class, so
// they come first and start as undefined.
static bool splits_private_fields(const Frame *f, const Class *info) {
  if (!assigns_fields(f) || has_weak_privates(f)) return false;
  EACH_CHILD(member, members_of(info)) {
    if (is_field(member) && !is_static(member) && !is_private(member) && has_value(f, member)) return true;
  }
  EACH_CHILD(parameter, parameters_of(info)) {
    if (property_name(parameter)) return true;
  }
  return false;
}

uint32_t expected_fields(const Frame *f) {
  const Function *function = f->function;
  uint32_t count = function->this_stores;
  if (!function_is_constructor(function)) return count;
  // For ES5, a derived constructor stores through a variable.
  if (function_is_derived(function) && tree_targets_before(f->tree, 2015)) return 0;
  bool splits = splits_private_fields(f, function->class_info);
  EACH_CHILD(member, members_of(function->class_info)) {
    if (!is_field(member) || is_static(member)) continue;
    bool is_initialised = has_value(f, member);
    if (is_private(member)) {
      count += !has_weak_privates(f) + (splits && is_initialised);
    } else {
      count += keeps_fields(f) || (assigns_fields(f) && is_initialised);
    }
  }
  EACH_CHILD(parameter, parameters_of(function->class_info)) {
    if (property_name(parameter)) count += keeps_fields(f) ? 2 : assigns_fields(f);
  }
  return count;
}

static uint32_t undefined_value(Frame *f, Span span) {
  uint32_t value = temporary(f);
  emit(f, span, OP_UNDEFINED, value, 0, 0);
  return value;
}

typedef enum { PROPERTY_DECLARE, PROPERTY_DEFINE, PROPERTY_ASSIGN } PropertyStep;

static void set_parameter_properties(Frame *f, const Class *info, uint32_t self, PropertyStep step) {
  uint32_t top = f->code.top;
  EACH_CHILD(parameter, parameters_of(info)) {
    const Node *name = property_name(parameter);
    if (!name) continue;
    Span span = parameter->span;
    uint32_t key = module_name(f->unit, name->name);
    uint32_t value =
        step == PROPERTY_DECLARE ? undefined_value(f, span) : binding_value(f, span, name->binding);
    if (step == PROPERTY_ASSIGN) {
      emit_set(f, span, self, value, key);
    } else {
      uint8_t flags = step == PROPERTY_DECLARE ? IR_FLAG_FIELD | IR_FLAG_UNINITIALISED : IR_FLAG_FIELD;
      define_field(f, span, self, value, key, flags);
    }
    f->code.top = top;
  }
}

static void declare_private_fields(Frame *f, const Class *info, uint32_t self) {
  uint32_t top = f->code.top;
  EACH_CHILD(member, members_of(info)) {
    if (!is_field(member) || is_static(member) || !is_private(member)) continue;
    uint32_t value = undefined_value(f, member->span);
    add_private(f, member->span, member->first->binding, self, value, IR_FLAG_UNINITIALISED);
    f->code.top = top;
  }
}

void initialise_instance(Frame *f, Span span, Function *constructor) {
  const Class *info = constructor->class_info;
  uint32_t top = f->code.top;
  uint32_t self = binding_value(f, span, constructor->self);
  if (info->brands[0])
    add_private(f, span, info->brands[0], self, binding_value(f, span, info->brands[0]), 0);
  if (splits_private_fields(f, info)) declare_private_fields(f, info, self);
  PropertyStep first_step = assigns_fields(f) ? PROPERTY_ASSIGN : PROPERTY_DEFINE;
  set_parameter_properties(f, info, self, keeps_fields(f) ? PROPERTY_DECLARE : first_step);
  if (info->initialiser) {
    uint32_t window = ir_registers(&f->code, 2);
    load_binding(f, span, info->initialiser, window);
    emit_move(f, span, window + 1, self);
    emit(f, span, OP_CALL, window, window, 0);
  }
  if (keeps_fields(f)) set_parameter_properties(f, info, self, PROPERTY_ASSIGN);
  f->code.top = top;
}

static void assign_keyed(Frame *f, const Node *field, uint32_t self, uint32_t value, Binding *key) {
  uint32_t site = add_site(f, IR_SITE_KEYED, true, NONE, field->first->span, NULL);
  emit(f, field->span, OP_SET_KEYED, self, value, binding_value(f, field->span, key))->d = site;
}

static void initialise_field(Frame *f, const Node *field, uint32_t self, bool splits_privates) {
  const Node *initialiser = node_find(field, NODE_INITIALISER);
  bool is_assigned = is_private(field) ? splits_privates : assigns_fields(f);
  if (is_assigned && !has_value(f, field)) return;
  uint32_t value = temporary(f);
  if (initialiser) {
    lower_into(f, initialiser->first, value);
  } else {
    emit(f, field->span, OP_UNDEFINED, value, 0, 0);
  }
  decorate_field_value(f, field, value);

  uint8_t flags = initialiser ? IR_FLAG_FIELD : IR_FLAG_FIELD | IR_FLAG_UNINITIALISED;
  uint32_t name = module_name(f->unit, constant_key(f, field->first));
  Binding *key = is_private(field) ? field->first->binding : field->binding;
  if (is_assigned && name != NONE) {
    emit_set(f, field->span, self, value, name);
  } else if (is_assigned) {
    assign_keyed(f, field, self, value, key);
  } else if (is_private(field)) {
    add_private(f, field->span, key, self, value, flags);
  } else if (name != NONE) {
    define_field(f, field->span, self, value, name, flags);
  } else {
    emit(f, field->span, OP_DEFINE_KEYED, self, value, binding_value(f, field->span, key))->flags = flags;
  }
}

void lower_initialiser(Frame *f, Function *function, uint32_t out) {
  const Class *info = function->class_info;
  bool is_for_class = is_static(function->member);
  Frame inner = open_frame(f->unit, f, function);
  const Node *name = naming_node(info->node);
  IrFunction *lowered = frame_function(&inner);
  lowered->name = name ? module_name(f->unit, name->name) : NONE;
  lowered->flags |= IR_FUNCTION_METHOD | IR_FUNCTION_SYNTHETIC;
  lowered->head = name ? name->span : function->member->span;

  Span span = info->node->span;
  emit_prologue(&inner, span);
  uint32_t self = binding_value(&inner, span, function->self);
  uint32_t top = inner.code.top;
  bool splits_privates = !is_for_class && splits_private_fields(f, info);
  EACH_CHILD(member, members_of(info)) {
    if (is_static(member) != is_for_class) continue;
    if (member->kind == NODE_STATIC_BLOCK) lower_statement(&inner, member->first);
    if (is_field(member)) initialise_field(&inner, member, self, splits_privates);
    inner.code.top = top;
  }
  close_frame(&inner, span);
  emit(f, span, OP_CLOSURE, out, inner.index, 0);
}
