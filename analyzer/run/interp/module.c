// Running modules, and linking their exports as Node does.
#include "run/interp/machine.h"
#include "run/interp/operations.h"

enum { MAX_REEXPORT_DEPTH = 64 };

static Module *requested(const Vm *vm, const Module *importer, uint32_t request) {
  uint32_t unit = importer->unit->imports[request];
  return unit == NONE ? NULL : &vm->modules[unit];
}

static bool is_es_module(const Module *module) { return module && module->ir && module->ir->is_es_module; }

// A module of Node's that is modelled, or else an unknown.
static Value external(Vm *vm, Module *importer, uint32_t request) {
  if (!is_undefined(importer->externals[request])) return importer->externals[request];
  const char *name = importer->ir->names.texts.items[importer->ir->requests.items[request].specifier].bytes;
  Key key = vm_key(vm, starts_with(name, "node:") ? name + strlen("node:") : name);
  const Property *host =
      key.kind == KEY_NAME ? object_find(vm->intrinsics[INTRINSIC_HOST_MODULES], key.id) : NULL;
  Value value = importer->models.context ? importer->models.module(importer->models.context, name) : HOLE;
  if (is_hole(value))
    value = host ? host->value : unknown_new(&vm->heap, TYPE_OBJECT | TYPE_FUNCTION, hash_string(name));
  if (is_unknown(value)) as_unknown(value)->is_external = true;
  if (is_unknown(value) && importer->unit->is_unresolved)
    as_unknown(value)->is_unresolved = importer->unit->is_unresolved[request];
  if (!vm_in_episode(vm)) importer->externals[request] = value;
  return value;
}

static Object *new_record(Vm *vm) {
  Object *exports = vm_new_object(vm, 0, STEP_LITERAL);
  exports->flags |= OBJECT_EXPORTS;
  Object *record =
      vm_new_builtin(vm, OBJECT_HOST, vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS);
  record->flags |= OBJECT_EXPORTS | OBJECT_AMBIENT;
  object_install(&vm->heap, record, NAME_EXPORTS, object_value(exports), 0);
  return record;
}

static Object *new_namespace(Vm *vm, const Module *module) {
  MapId map = shared_root(vm, hash_mix(hash_string("Module"), module->unit->file), NO_OBJECT, HOLEY_ELEMENTS,
                          "Module");
  return object_new(&vm->heap, OBJECT_NAMESPACE, NULL_VALUE, map, STEP_BUILTIN);
}

// `require.main === module` holds in every module, since any of them may be the one that is run.
static Value new_require(Vm *vm, const Module *module, Object *record) {
  Value require = vm->library.new_require(vm, module->unit->path);
  object_install(&vm->heap, as_object(require), vm_key(vm, "main").id, object_value(record), 0);
  object_install(&vm->heap, record, vm_key(vm, "require").id, require, ATTRIBUTE_DONT_ENUM);
  return require;
}

// `__filename` and `__dirname`.
static void add_place(Vm *vm, const Module *module, Value names[2]) {
  const char *path = module->unit->path;
  for (uint32_t i = 0; i < 2; i++) {
    names[i] = path ? vm_string(vm, i ? (Text){path, (uint32_t)(strrchr(path, '/') - path)} : text_of(path))
                    : unknown_new(&vm->heap, TYPE_STRING, hash_mix(module->codes->seed, 3 + i));
  }
}

static void run_body(Vm *vm, Module *module, Object *record) {
  Frame frame = {.code = &module->codes[0]};
  Value arguments[5];
  if (record) {
    arguments[0] = frame.self = object_find(record, NAME_EXPORTS)->value;
    arguments[1] = new_require(vm, module, record);
    arguments[2] = object_value(record);
    add_place(vm, module, arguments + 3);
    frame.arguments = arguments;
    frame.count = COUNT_OF(arguments);
  }
  call_code(vm, &frame);
}

static Value find_export(Vm *vm, Module *module, Key key, uint32_t depth);

// What `key` is in a module that is no ES module. To Node its default is `module.exports`. Compilers and
// bundlers make an exception for their own output, which they mark.
static Value foreign_export(Vm *vm, const Module *importer, Value exports, Key key) {
  if (key.kind != KEY_NAME || key.id != NAME_DEFAULT) return vm_get(vm, exports, key);
  bool is_compiled = !importer->unit->is_linked_by_node && is_object(exports) &&
                     object_find(as_object(exports), NAME_ES_MODULE) && vm_has(vm, exports, key);
  return is_compiled ? vm_get(vm, exports, key) : exports;
}

static Value exports_of_request(Vm *vm, Module *importer, uint32_t request) {
  Module *target = requested(vm, importer, request);
  return target ? module_exports(vm, target) : external(vm, importer, request);
}

static void add_export(Vm *vm, Object *namespace, Key key, Value cell) {
  if (is_hole(cell) || key.kind != KEY_NAME || object_find(namespace, key.id)) return;
  object_install(&vm->heap, namespace, key.id, cell, ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_DELETE);
}

static void add_named_exports(Vm *vm, Object *namespace, Value exports) {
  if (!is_object(exports) || (as_object(exports)->flags & OBJECT_OPEN)) namespace->flags |= OBJECT_OPEN;
  const Object *source = is_object(exports) ? as_object(exports) : NULL;
  for (uint32_t i = 0; source && i < source->property_count; i++) {
    Key key = name_key(source->properties[i].key);
    if (key_info(&vm->heap, key.id)->is_symbol) continue;
    Value value = source->properties[i].value;
    if (source->kind != OBJECT_NAMESPACE) value = cell_value(cell_new(&vm->heap, vm_get(vm, exports, key)));
    if (key.id != NAME_DEFAULT) add_export(vm, namespace, key, value);
  }
}

// The namespace in which Node wraps a CommonJS or JSON module.
static Value wrapped_exports(Vm *vm, Module *module) {
  if (module->wrapper) return object_value(module->wrapper);
  Value exports = module_exports(vm, module);
  Object *namespace = new_namespace(vm, module);
  add_export(vm, namespace, name_key(NAME_DEFAULT), cell_value(cell_new(&vm->heap, exports)));
  if (module->ir) add_named_exports(vm, namespace, exports);
  if (module->state == MODULE_DONE && !vm_in_episode(vm)) module->wrapper = namespace;
  return object_value(namespace);
}

// For `import * as` and `import()`. The latter is Node's own in a CommonJS file too.
static Value namespace_of_request(Vm *vm, Module *importer, uint32_t request) {
  Module *target = requested(vm, importer, request);
  bool is_native = importer->unit->is_linked_by_node || !is_es_module(importer);
  return is_native && target && target->record ? wrapped_exports(vm, target)
                                               : exports_of_request(vm, importer, request);
}

// A cell, or HOLE. A `name` of NONE asks for the whole namespace.
static Value find_import(Vm *vm, Module *importer, uint32_t request, uint32_t name, uint32_t depth) {
  Module *target = requested(vm, importer, request);
  if (name != NONE && is_es_module(target))
    return find_export(vm, target, module_key(vm, importer, name), depth + 1);
  Value value = name == NONE ? namespace_of_request(vm, importer, request)
                             : foreign_export(vm, importer, exports_of_request(vm, importer, request),
                                              module_key(vm, importer, name));
  return cell_value(cell_new(&vm->heap, value));
}

static Value find_reexport(Vm *vm, Module *module, const IrReexport *entry, Key key, uint32_t depth) {
  if (entry->exported != NONE) {
    bool matches = module_key(vm, module, entry->exported).id == key.id;
    return matches ? find_import(vm, module, entry->request, entry->imported, depth) : HOLE;
  }
  Module *target = requested(vm, module, entry->request);
  if (!target || key.id == NAME_DEFAULT) return HOLE;
  if (is_es_module(target)) return find_export(vm, target, key, depth + 1);
  Value exports = module_exports(vm, target);
  return is_object(exports) && vm_has(vm, exports, key)
             ? cell_value(cell_new(&vm->heap, vm_get(vm, exports, key)))
             : HOLE;
}

static Value find_export(Vm *vm, Module *module, Key key, uint32_t depth) {
  if (!module->namespace || key.kind != KEY_NAME) return HOLE;
  const Property *own = object_find(module->namespace, key.id);
  if (own) return own->value;
  if (module->is_searched || depth > MAX_REEXPORT_DEPTH || !vm_tick(vm, 1)) return HOLE;
  module->is_searched = true;
  Value cell = HOLE;
  for (uint32_t i = 0; i < module->ir->reexports.count && is_hole(cell); i++) {
    cell = find_reexport(vm, module, &module->ir->reexports.items[i], key, depth);
  }
  module->is_searched = false;
  return cell;
}

static void add_reexports(Vm *vm, Module *module) {
  const IrReexport *entries = module->ir->reexports.items;
  for (uint32_t i = 0; i < module->ir->reexports.count; i++) {
    if (entries[i].exported == NONE) continue;
    Value cell = find_import(vm, module, entries[i].request, entries[i].imported, 0);
    add_export(vm, module->namespace, module_key(vm, module, entries[i].exported), cell);
  }
  for (uint32_t i = 0; i < module->ir->reexports.count; i++) {
    if (entries[i].exported == NONE)
      add_named_exports(vm, module->namespace, exports_of_request(vm, module, entries[i].request));
  }
}

void module_evaluate(Vm *vm, Module *module) {
  if (is_es_module(module)) {
    module->namespace = new_namespace(vm, module);
    run_body(vm, module, NULL);
    vm_recover(vm);
    add_reexports(vm, module);
    // Node evaluates an ES module within a promise job.
    if (!vm->frame && module->unit->is_linked_by_node) vm->event_loop.drains_microtasks = true;
    return;
  }
  module->record = new_record(vm);
  if (module->ir) {
    run_body(vm, module, module->record);
  } else {
    object_install(&vm->heap, module->record, NAME_EXPORTS, vm->library.json_module(vm, module->unit->json),
                   0);
  }
}

void module_run(Vm *vm, Module *module) {
  // One that is too deep among the imports is left for the caller of the outermost to run.
  if (module->state != MODULE_NEW || vm_in_episode(vm) || vm->heap.calls.depth > MAX_CALL_DEPTH / 2) return;
  module->state = MODULE_RUNNING;
  vm->hooks.budgets.run_module(vm, module);
  module->state = MODULE_DONE;
}

void module_rerun(Vm *vm, Module *module) {
  run_body(vm, module, is_es_module(module) ? NULL : new_record(vm));
}

Value module_exports(Vm *vm, Module *module) {
  if (module->namespace) return object_value(module->namespace);
  if (module->record) return vm_get(vm, object_value(module->record), name_key(NAME_EXPORTS));
  return unknown_new(&vm->heap, TYPE_OBJECT | TYPE_FUNCTION, module->codes ? module->codes->seed : 0);
}

// Node marks an ES module that is required, so that compiled code finds its default export.
static void mark_required(Vm *vm, Object *namespace) {
  if (!object_find(namespace, NAME_DEFAULT) || object_find(namespace, NAME_ES_MODULE)) return;
  object_reveal(&vm->heap, namespace, NAME_ES_MODULE, cell_value(cell_new(&vm->heap, TRUE_VALUE)),
                ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE);
}

Value module_import(Vm *vm, Module *importer, uint32_t request) {
  Module *target = requested(vm, importer, request);
  if (target) module_run(vm, target);
  const Instr *instr = &vm->frame->code->instructions[vm->frame->pc];
  if (instr->op == OP_IMPORT && (instr->flags & IR_FLAG_DYNAMIC))
    return namespace_of_request(vm, importer, request);
  if (instr->op == OP_REQUIRE && target && target->namespace) mark_required(vm, target->namespace);
  return exports_of_request(vm, importer, request);
}

Value module_binding(Vm *vm, Module *importer, uint32_t import) {
  const IrImport *entry = &importer->ir->imports.items[import];
  const Module *exporter = requested(vm, importer, entry->request);
  if (is_es_module(exporter) && exporter->ir->getter_export.end > 0)
    note_getter_import(vm, (Place){exporter->unit->file, exporter->ir->getter_export});
  if (importer->imports[import]) return importer->imports[import]->value;
  Value cell = find_import(vm, importer, entry->request, entry->name, 0);
  if (is_hole(cell)) return unknown_new(&vm->heap, TYPE_REFERENCE, hash_mix(importer->codes->seed, import));
  if (!vm_in_episode(vm) || as_cell(cell)->epoch == 0) importer->imports[import] = as_cell(cell);
  return as_cell(cell)->value;
}

void module_export(Vm *vm, Module *module, uint32_t name, Value cell) {
  if (module->state == MODULE_RUNNING) add_export(vm, module->namespace, module_key(vm, module, name), cell);
}
