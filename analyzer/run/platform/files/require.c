// `require` as a value, and `import.meta`. A `require` of a constant is resolved when the source is lowered.
#include "run/builtins/builtins.h"
#include "run/interp/machine.h"
#include "run/platform/files/files.h"
#include "run/platform/url/url.h"

// What Node tries after a path, and then what a loader of TypeScript does.
static const char *const endings[] = {"", ".js", ".json", "/index.js", "/index.json", ".ts", "/index.ts"};

static Module *module_at(Vm *vm, const char *path) {
  for (uint32_t i = 0; i < vm->program->unit_count; i++, vm->instructions++) {
    const char *own = vm->program->units[i].path;
    if (own && strcmp(own, path) == 0) return &vm->modules[i];
  }
  return NULL;
}

// The module or fixture that a path leads to, from the file that is the bound value; else NULL.
static const char *locate(Vm *vm, const Call *call) {
  const char *specifier = known_path(vm, argument(call, 0)), *from = known_path(vm, call->bound);
  if (!specifier || (*specifier != '/' && *specifier != '.')) return NULL;
  const char *path = posix_resolve(vm, from ? posix_dirname(vm, from) : NULL, specifier);
  for (size_t i = 0; path && i < COUNT_OF(endings); i++) {
    const char *file = arena_format(vm->heap.arena, "%s%s", path, endings[i]);
    if (module_at(vm, file) || fixture_at(vm, file, false).kind == FIXTURE_FILE) return file;
  }
  return NULL;
}

// Node keeps a module, so a second `require` gives the same object.
static Value json_fixture(Vm *vm, const char *path) {
  Object *modules = vm->intrinsics[INTRINSIC_HOST_MODULES];
  const Property *known = object_find(modules, vm_key(vm, path).id);
  if (known) return known->value;
  Fixture fixture = fixture_at(vm, path, true);
  if (fixture.kind != FIXTURE_FILE) return HOLE;
  Text text = fixture.contents;
  if (starts_with(text.bytes, "\xEF\xBB\xBF")) text = text_part(text, 3, text.length);
  Value value = json_module(vm, text);
  if (!vm->unwinding) object_reveal(&vm->heap, modules, vm_key(vm, path).id, value, 0);
  return value;
}

static Value require_computed(Vm *vm, const Call *call) {
  const char *name = known_path(vm, argument(call, 0));
  Object *host = name ? host_module(vm, name) : NULL;
  if (host) return object_value(host);
  const char *path = locate(vm, call);
  Module *module = path ? module_at(vm, path) : NULL;
  if (module) module_run(vm, module);
  Value value = module                             ? module_exports(vm, module)
                : path && ends_with(path, ".json") ? json_fixture(vm, path)
                                                   : HOLE;
  return is_hole(value) ? call_unmodelled(vm, call) : value;
}

static Value require_resolve(Vm *vm, const Call *call) {
  const char *path = locate(vm, call);
  return path ? vm_string(vm, text_of(path)) : unknown_string_result(vm, call);
}

Value platform_new_require(Vm *vm, const char *path) {
  Value from = path ? vm_string(vm, text_of(path)) : UNDEFINED;
  Object *require = vm_new_native(vm, &(NativeMethod){"require", require_computed, 1, 0}, from);
  require->flags |= OBJECT_OPEN | OBJECT_BUILTIN;
  install_bound_methods(vm, require, &(NativeMethod){"resolve", require_resolve, 1, 0}, 1, from);
  return object_value(require);
}

Value platform_create_require(Vm *vm, const Call *call) {
  Url url;
  return platform_new_require(vm, url_of_value(vm, argument(call, 0), &url)
                                      ? path_of_url(vm, &url)
                                      : known_path(vm, argument(call, 0)));
}

// Runtimes and bundlers add what they like, so all but the file's place is unknown.
Value platform_import_meta(Vm *vm, const char *path, uint64_t seed) {
  Value meta = unknown_new(&vm->heap, TYPE_OBJECT, seed);
  if (!path) return meta;
  opaque_set(vm, as_unknown(meta), vm_key(vm, "url"), vm_string(vm, file_url(vm, path)));
  opaque_set(vm, as_unknown(meta), vm_key(vm, "filename"), vm_string(vm, text_of(path)));
  opaque_set(vm, as_unknown(meta), vm_key(vm, "dirname"), vm_string(vm, text_of(posix_dirname(vm, path))));
  return meta;
}
