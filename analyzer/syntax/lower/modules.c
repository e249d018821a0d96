// A module's body, with its imports and exports.
#include "syntax/lower/lower.h"

// TypeScript drops the imports that are never used as values, since they may be types.
static bool elides_imports(const Frame *f) {
  return tree_is_typescript(f->tree) && !f->tree->options->compiler.keeps_unused_imports;
}

static void declare_imports(Frame *f, const Node *node) {
  IrModule *module = &f->unit->module;
  uint32_t request = elides_imports(f) && node->flags & HAS_FROM ? NONE : add_request(f, node->last, false);
  for (const Node *specifier = node->first; specifier != node->last; specifier = specifier->next) {
    Binding *binding = specifier->binding;
    if (binding->kind != BINDING_IMPORT || (elides_imports(f) && binding->first_read == NONE)) continue;
    if (request == NONE) request = add_request(f, node->last, false);
    uint32_t name = specifier->kind == NODE_SPECIFIER ? module_name(f->unit, specifier->first->name) : NONE;
    binding->slot = module->imports.count;
    vec_push(f->tree->arena, &module->imports, (IrImport){request, name});
  }
}

static void add_reexport(Frame *f, uint32_t request, uint32_t imported, uint32_t exported) {
  vec_push(f->tree->arena, &f->unit->module.reexports, (IrReexport){request, imported, exported});
}

// In CommonJS, TypeScript first sets each named export to `undefined`, and then defines a getter over it.
static void note_getter_export(Frame *f, Span span) {
  const SyntaxOptions *options = f->tree->options;
  Span *first = &f->unit->module.getter_export;
  if (tree_is_typescript(f->tree) && options->compiler.emits_commonjs &&
      options->module_kind != MODULE_KIND_ES && first->end == 0)
    *first = span;
}

static void declare_reexports(Frame *f, const Node *node) {
  bool is_empty = node->first == node->last && !(node->flags & IS_STAR);
  if (is_empty && elides_imports(f)) return;
  uint32_t request = add_request(f, node->last, false);
  if (node->flags & IS_STAR) add_reexport(f, request, NONE, NONE);
  for (const Node *specifier = node->first; specifier != node->last; specifier = specifier->next) {
    uint32_t imported =
        specifier->kind == NODE_SPECIFIER ? module_name(f->unit, specifier->first->name) : NONE;
    if (imported != NONE) note_getter_export(f, node->span);
    add_reexport(f, request, imported, module_name(f->unit, specifier->last->name));
  }
}

static void declare_requests(Frame *f, const Node *program) {
  EACH_CHILD(node, program) {
    if (node->kind == NODE_IMPORT) declare_imports(f, node);
    if (node->kind == NODE_EXPORT_LIST && node->last && node->last->kind == NODE_STRING)
      declare_reexports(f, node);
  }
}

// A name with no variable is a type's.
static void emit_exports(Frame *f) {
  const Scopes *scopes = &f->unit->scopes;
  for (uint32_t i = 0; i < scopes->exports.count; i++) {
    Export export = scopes->exports.items[i];
    const Binding *binding = export.local->binding;
    if (!binding || binding->slot == NONE) continue;
    uint32_t name = module_name(f->unit, export.name);
    if (binding->kind == BINDING_IMPORT) {
      IrImport import = f->unit->module.imports.items[binding->slot];
      add_reexport(f, import.request, import.name, name);
    } else {
      emit(f, export.local->span, OP_EXPORT, name, binding->slot, 0);
    }
  }
}

static void take_commonjs_parameters(Frame *f) {
  IrParameter parameters[COMMONJS_PARAMETER_COUNT];
  for (uint32_t i = 0; i < COMMONJS_PARAMETER_COUNT; i++) parameters[i] = (IrParameter){.class_name = NONE};
  IR_KEEP(f->unit->arena, &frame_function(f)->parameters, parameters, COMMONJS_PARAMETER_COUNT);
  ir_registers(&f->code, COMMONJS_PARAMETER_COUNT);
}

void lower_module(Unit *unit) {
  const Node *program = unit->tree->root;
  const Scope *scope = program->scope;
  Span start = {0, 0};
  Frame frame = open_frame(unit, NULL, unit->scopes.body);
  Frame *f = &frame;
  if (!unit->scopes.is_es_module) take_commonjs_parameters(f);
  declare_requests(f, program);
  uint32_t static_requests = unit->module.requests.count;

  emit_prologue(f, start);
  allocate_scope(f, start, scope);
  hoist_functions(f, scope);
  if (unit->scopes.is_es_module) emit_exports(f);
  for (uint32_t i = 0; i < static_requests; i++) {
    emit(f, unit->module.requests.items[i].span, OP_IMPORT, temporary(f), i, 0);
    f->code.top--;
  }
  begin_scope(f, start, scope);
  lower_statements(f, program->first);
  end_scope(f, start, scope);
  close_frame(f, program->span);
}
