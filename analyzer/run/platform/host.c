// Node's globals, and its smaller modules.
#include "run/builtins/builtins.h"
#include "run/interp/jobs.h"
#include "run/interp/machine.h"
#include "run/platform/platform.h"
#include "run/platform/support.h"

static void install_inert(Vm *vm, Object *holder, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    install_methods(vm, holder, &(NativeMethod){names[i], native_unknown, 0, 0}, 1);
}

// Gives `holder` the global of that name.
static void export_global(Vm *vm, Object *holder, const char *name) {
  install_value(vm, holder, name, object_find(vm->intrinsics[INTRINSIC_GLOBAL], vm_key(vm, name).id)->value);
}

static void install_console(Vm *vm, Object *global) {
  static const char *const names[] = {"log",     "info",  "warn",     "error", "debug",
                                      "trace",   "dir",   "table",    "time",  "timeEnd",
                                      "timeLog", "group", "groupEnd", "count", "assert"};
  install_inert(vm, install_open_object(vm, global, "console"), names, COUNT_OF(names));
}

// A string that describes the machine. It is one for a whole run, so a test of it splits no objects.
static Value machine_trait(Vm *vm, uint64_t seed) {
  Value value = unknown_new(&vm->heap, TYPE_STRING, seed);
  as_unknown(value)->source = SOURCE_ENVIRONMENT;
  as_unknown(value)->truth = 1;
  return value;
}

static Value host_machine_trait(Vm *vm, const Call *call) {
  return machine_trait(vm, vm_call_seed(vm, call));
}

static void install_machine_trait(Vm *vm, Object *holder, const char *name) {
  install_value(vm, holder, name, machine_trait(vm, hash_string(name)));
}

static void install_machine_modules(Vm *vm, Object *modules) {
  static const NativeMethod methods[] = {{"platform", host_machine_trait, 0, 0},
                                         {"arch", host_machine_trait, 0, 0},
                                         {"type", host_machine_trait, 0, 0},
                                         {"endianness", host_machine_trait, 0, 0}};
  Object *os = install_open_object(vm, modules, "os");
  install_methods(vm, os, methods, COUNT_OF(methods));
  install_machine_trait(vm, os, "EOL");
}

// `dns.lookup`, as a server calls it for `localhost` before it listens. Every name is of this machine.
static Value dns_lookup(Vm *vm, const Call *call) {
  Value address = name_value(vm, "127.0.0.1"), family = smi_value(4);
  Value results[] = {NULL_VALUE, address, family};
  if (vm_truthy(vm, option_of(vm, argument(call, 1), "all"))) {
    Object *entry = vm_new_object(vm, 2, STEP_BUILTIN);
    define_named(vm, entry, "address", address);
    define_named(vm, entry, "family", family);
    results[1] = object_value(vm_new_array(vm, (Value[]){object_value(entry)}, 1, PACKED_ELEMENTS));
    results[2] = UNDEFINED;
  }
  job_enqueue(vm, QUEUE_IMMEDIATE, job_of_call(vm, argument(call, call->count - 1), results, 3));
  return UNDEFINED;
}

// A channel of `diagnostics_channel`. In production nothing listens, so code takes its untraced path.
static Value silent_channel(Vm *vm, const Call *call) {
  (void)call;
  Object *channel = vm_new_object(vm, 1, STEP_BUILTIN);
  define_named(vm, channel, "hasSubscribers", FALSE_VALUE);
  object_add_flags(&vm->heap, channel, OBJECT_OPEN | OBJECT_BUILTIN);
  return object_value(channel);
}

static void install_server_modules(Vm *vm, Object *modules) {
  static const NativeMethod lookup = {"lookup", dns_lookup, 3, 0};
  static const NativeMethod channels[] = {{"channel", silent_channel, 1, 0},
                                          {"tracingChannel", silent_channel, 1, 0}};
  if (program_mentions(vm, "dns")) install_methods(vm, install_open_object(vm, modules, "dns"), &lookup, 1);
  if (program_mentions(vm, "diagnostics_channel"))
    install_methods(vm, install_open_object(vm, modules, "diagnostics_channel"), channels,
                    COUNT_OF(channels));
}

static Value process_cwd(Vm *vm, const Call *call) {
  const char *directory = vm->program->fixtures.directory;
  return directory ? vm_string(vm, text_of(directory)) : unknown_string_result(vm, call);
}

// Other hosts, such as Electron, add their own, so what it lacks depends on the environment.
static void install_versions(Vm *vm, Object *process) {
  static const char *const parts[] = {"acorn",   "ada",  "ares",    "brotli",  "cldr",    "icu", "llhttp",
                                      "modules", "napi", "nghttp2", "openssl", "simdutf", "tz",  "undici",
                                      "unicode", "uv",   "uvwasi",  "v8",      "zlib"};
  uint32_t major = vm->traits->node_major;
  const char *version = arena_format(vm->heap.arena, "%u.0.0", major);
  Object *versions = install_object(vm, "versions", NULL);
  object_add_flags(&vm->heap, versions, OBJECT_AMBIENT);
  install_value(vm, process, "versions", object_value(versions));
  install_value(vm, versions, "node",
                major ? string_value(string_from_text(&vm->heap, text_of(version))) : UNDEFINED);
  for (size_t i = 0; major && i < COUNT_OF(parts); i++) install_machine_trait(vm, versions, parts[i]);
}

// What programs test to tell Node from a browser. There, `process` is the stand-in that bundlers supply.
static void install_host_marks(Vm *vm, Object *global, Object *process) {
  uint32_t major = vm->traits->node_major;
  install_value(vm, process, "browser", major ? UNDEFINED : TRUE_VALUE);
  install_versions(vm, process);
  if (major) return;
  install_value(vm, global, "window", object_value(global));
  install_value(vm, global, "self", object_value(global));
  install_unknowns(vm, global, "document navigator location", TYPE_OBJECT);
}

static void install_process(Vm *vm, Object *global) {
  static const NativeMethod methods[] = {
      {"cwd", process_cwd, 0, 0},
      {"emitWarning", native_unknown, 1, 0},
  };
  Object *process = install_open_object(vm, global, "process"),
         *environment = install_object(vm, "env", NULL);
  object_add_flags(&vm->heap, environment, OBJECT_AMBIENT | OBJECT_EXPORTS);
  install_value(vm, process, "env", object_value(environment));
  install_methods(vm, process, methods, COUNT_OF(methods));
  install_timers(vm, process);
  install_unknowns(vm, process, "argv execArgv", TYPE_ARRAY);
  install_machine_trait(vm, process, "platform");
  install_machine_trait(vm, process, "arch");
  install_unknowns(vm, process, "version execPath", TYPE_STRING);
  install_unknowns(vm, process, "stdin stdout stderr release", TYPE_OBJECT);
  install_unknowns(vm, process, "on once exit hrtime memoryUsage", TYPE_FUNCTION);
  install_tag(vm, process, "process");
  install_host_marks(vm, global, process);
}

static void install_assert_module(Vm *vm, Object *modules) {
  static const char *const names[] = {
      "ok",        "equal",           "notEqual", "strictEqual", "notStrictEqual",
      "deepEqual", "deepStrictEqual", "match",    "ifError",     "fail"};
  static const NativeMethod method = {"assert", native_unknown, 1, 0};
  Object *function = vm_new_native(vm, &method, UNDEFINED);
  object_add_flags(&vm->heap, function, OBJECT_OPEN);
  install_inert(vm, function, names, COUNT_OF(names));
  install_value(vm, function, "strict", object_value(function));
  install_value(vm, modules, "assert", object_value(function));
  install_value(vm, modules, "assert/strict", object_value(function));
}

// A realm is set up for each group of files, so it gets only the parts that one of them names. Any other
// stays unknown.
static void install_named_parts(Vm *vm) {
  bool has_http = program_mentions(vm, "http fetch Headers"), has_fs = program_mentions(vm, "fs fs/promises");
  bool has_streams = has_http || has_fs || program_mentions(vm, "stream stream/promises");
  if (has_streams || program_mentions(vm, "Buffer buffer")) install_buffer_module(vm);
  if (has_streams) install_stream_module(vm);
  if (program_mentions(vm, "TextEncoder TextDecoder string_decoder atob btoa")) install_text_coders(vm);
  if (program_mentions(vm, "path path/posix")) install_path_module(vm);
  if (program_mentions(vm, "URL URLSearchParams url querystring")) install_url_modules(vm);
  if (has_fs) install_fs_module(vm);
  if (has_http) install_http_module(vm);
  install_server_modules(vm, vm->intrinsics[INTRINSIC_HOST_MODULES]);
}

void platform_install(Vm *vm) {
  static const NativeMethod create_require = {"createRequire", platform_create_require, 1, 0};
  Object *global = vm->intrinsics[INTRINSIC_GLOBAL], *modules = vm->intrinsics[INTRINSIC_HOST_MODULES];
  install_value(vm, global, "globalThis", object_value(global));
  install_tag(vm, global, "global");
  install_value(vm, global, "global", object_value(global));
  install_console(vm, global);
  install_process(vm, global);
  install_unknowns(
      vm, global,
      "Buffer URL URLSearchParams TextEncoder TextDecoder "
      "MessageChannel MessagePort MessageEvent BroadcastChannel Blob File FormData Headers "
      "Request Response ReadableStream WritableStream TransformStream DOMException fetch atob btoa",
      TYPE_FUNCTION);
  install_unknowns(vm, global, "crypto WebAssembly", TYPE_OBJECT);

  export_global(vm, modules, "console");
  export_global(vm, modules, "process");
  export_global(vm, install_open_object(vm, modules, "perf_hooks"), "performance");
  install_methods(vm, install_open_object(vm, modules, "module"), &create_require, 1);
  install_machine_modules(vm, modules);
  install_assert_module(vm, modules);
  install_events_module(vm);
  install_event_target(vm);
  install_util_module(vm);
  install_named_parts(vm);
}
