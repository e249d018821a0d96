// `node:path`. `path.win32` is unknown.
#include "run/platform/files/files.h"

const char *known_path(Vm *vm, Value value) {
  Text text;
  return is_string(value) && known_text(vm, value, &text) && strlen(text.bytes) == text.length ? text.bytes
                                                                                               : NULL;
}

// With no `.`, no `..` that can be resolved, and no doubled or trailing slash. It may be empty.
static const char *simplified(Vm *vm, const char *path) {
  Buffer result = {.arena = vm->heap.arena};
  if (*path == '/') buffer_add_char(&result, '/');
  uint32_t root = result.count, depth = 0;
  for (Text part; *path; path += part.length + (path[part.length] == '/')) {
    part = (Text){path, (uint32_t)strcspn(path, "/")};
    bool goes_up = text_is(part, "..");
    if (goes_up && depth > 0) {
      while (result.count > root && result.items[--result.count] != '/') continue;
      depth--;
    } else if (part.length > 0 && !text_is(part, ".") && !(goes_up && root)) {
      if (result.count > root) buffer_add_char(&result, '/');
      buffer_add(&result, part.bytes, part.length);
      depth += !goes_up;
    }
  }
  return buffer_string(&result);
}

static const char *normalised(Vm *vm, const char *path) {
  const char *result = simplified(vm, path);
  if (!*result) result = ".";
  return ends_with(path, "/") && !ends_with(result, "/") ? arena_format(vm->heap.arena, "%s/", result)
                                                         : result;
}

const char *posix_resolve(Vm *vm, const char *folder, const char *path) {
  if (*path == '/') return simplified(vm, path);
  return folder ? simplified(vm, arena_format(vm->heap.arena, "%s/%s", folder, path)) : NULL;
}

static Text last_part(const char *path) {
  size_t end = strlen(path);
  while (end > 0 && path[end - 1] == '/') end--;
  size_t start = end;
  while (start > 0 && path[start - 1] != '/') start--;
  return (Text){path + start, (uint32_t)(end - start)};
}

const char *posix_dirname(Vm *vm, const char *path) {
  size_t start = (size_t)(last_part(path).bytes - path);
  if (start <= 1) return *path == '/' ? "/" : ".";
  return start == 2 && *path == '/' ? "//" : arena_copy(vm->heap.arena, path, start - 1);
}

static Text extension_of(Text base) {
  uint32_t dot = base.length;
  while (dot > 1 && base.bytes[dot - 1] != '.') dot--;
  return text_part(base, dot > 1 && !text_is(base, "..") ? dot - 1 : base.length, base.length);
}

static Value path_value(Vm *vm, const Call *call, const char *path) {
  return path ? vm_string(vm, text_of(path)) : unknown_string_result(vm, call);
}

// For an argument of which known_path makes nothing.
static Value without_path(Vm *vm, const Call *call, Value given, Types result) {
  if (types_of(given) & TYPE_STRING) return vm_unknown_result(vm, call, result);
  return fail_with_code(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE, "ERR_INVALID_ARG_TYPE");
}

static Value path_join_all(Vm *vm, const Call *call) {
  Buffer joined = {.arena = vm->heap.arena};
  for (uint32_t i = 0; i < call->count; i++) {
    const char *part = known_path(vm, argument(call, i));
    if (!part) return without_path(vm, call, argument(call, i), TYPE_STRING);
    if (*part && joined.count) buffer_add_char(&joined, '/');
    buffer_add_string(&joined, part);
  }
  return path_value(vm, call, normalised(vm, buffer_string(&joined)));
}

static Value path_resolve(Vm *vm, const Call *call) {
  const char *path = vm->program->fixtures.directory;
  for (uint32_t i = 0; i < call->count && charge_characters(vm, path ? strlen(path) : 0); i++) {
    if (!(types_of(argument(call, i)) & TYPE_STRING))
      return without_path(vm, call, argument(call, i), TYPE_STRING);
    const char *part = known_path(vm, argument(call, i));
    path = part ? posix_resolve(vm, path, part) : NULL;
  }
  return path_value(vm, call, path);
}

static const char *way_between(Vm *vm, const char *from, const char *to) {
  for (;;) {
    from += *from == '/';
    to += *to == '/';
    size_t length = strcspn(from, "/");
    if (length == 0 || length != strcspn(to, "/") || strncmp(from, to, length) != 0) break;
    from += length;
    to += length;
  }
  Buffer way = {.arena = vm->heap.arena};
  for (const char *at = from; *at; at++)
    if (at == from || *at == '/') buffer_add_string(&way, "../");
  buffer_add_string(&way, to);
  return simplified(vm, buffer_string(&way));
}

static Value path_relative_to(Vm *vm, const Call *call) {
  const char *ends[2];
  for (uint32_t i = 0; i < 2; i++) {
    ends[i] = known_path(vm, argument(call, i));
    if (!ends[i]) return without_path(vm, call, argument(call, i), TYPE_STRING);
    ends[i] = posix_resolve(vm, vm->program->fixtures.directory, ends[i]);
  }
  return path_value(vm, call, ends[0] && ends[1] ? way_between(vm, ends[0], ends[1]) : NULL);
}

static Value parsed(Vm *vm, const char *path) {
  Text base = last_part(path), extension = extension_of(base);
  uint32_t start = (uint32_t)(base.bytes - path), root = *path == '/';
  Object *result = vm_new_object(vm, 5, STEP_BUILTIN);
  define_named(vm, result, "root", vm_string(vm, (Text){path, root}));
  define_named(vm, result, "dir", vm_string(vm, (Text){path, start > 1 ? start - 1 : root}));
  define_named(vm, result, "base", vm_string(vm, base));
  define_named(vm, result, "ext", vm_string(vm, extension));
  define_named(vm, result, "name", vm_string(vm, text_part(base, 0, base.length - extension.length)));
  return object_value(result);
}

static Value basename_of(Vm *vm, const Call *call, const char *path) {
  const char *suffix = is_undefined(argument(call, 1)) ? "" : known_path(vm, argument(call, 1));
  if (!suffix) return without_path(vm, call, argument(call, 1), TYPE_STRING);
  Text base = last_part(path), ending = text_of(suffix);
  bool may_cut = ending.length < base.length || strcmp(path, suffix) == 0;
  if (may_cut && ending.length <= base.length &&
      text_equal(text_part(base, base.length - ending.length, base.length), ending))
    base.length -= ending.length;
  return vm_string(vm, base);
}

typedef enum { NORMALIZE, DIRNAME, BASENAME, EXTNAME, IS_ABSOLUTE, PARSE } PathMethod;

static Value path_method(Vm *vm, const Call *call) {
  const char *path = known_path(vm, argument(call, 0));
  Types result = call->variant == PARSE         ? TYPE_OBJECT
                 : call->variant == IS_ABSOLUTE ? TYPE_BOOLEAN
                                                : TYPE_STRING;
  if (!path) return without_path(vm, call, argument(call, 0), result);
  switch ((PathMethod)call->variant) {
    case NORMALIZE: return path_value(vm, call, normalised(vm, path));
    case DIRNAME: return path_value(vm, call, posix_dirname(vm, path));
    case BASENAME: return basename_of(vm, call, path);
    case EXTNAME: return vm_string(vm, extension_of(last_part(path)));
    case IS_ABSOLUTE: return boolean_value(*path == '/');
    default: return parsed(vm, path);
  }
}

static Value path_format(Vm *vm, const Call *call) {
  enum { ROOT, DIR, BASE, NAME, EXTENSION, COUNT };
  static const char *const names[COUNT] = {"root", "dir", "base", "name", "ext"};
  const char *parts[COUNT];
  for (int i = 0; i < COUNT; i++) {
    Value part = vm_get(vm, argument(call, 0), vm_key(vm, names[i]));
    parts[i] = is_nullish(part) ? "" : known_path(vm, part);
    if (!parts[i]) return unknown_string_result(vm, call);
  }
  const char *folder = *parts[DIR] ? parts[DIR] : parts[ROOT],
             *dot = strchr(".", *parts[EXTENSION]) ? "" : ".";
  const char *base =
      *parts[BASE] ? parts[BASE] : arena_format(vm->heap.arena, "%s%s%s", parts[NAME], dot, parts[EXTENSION]);
  return path_value(
      vm, call,
      arena_format(vm->heap.arena, "%s%s%s", folder, strcmp(folder, parts[ROOT]) != 0 ? "/" : "", base));
}

void install_path_module(Vm *vm) {
  static const NativeMethod methods[] = {
      {"join", path_join_all, 0, 0},        {"resolve", path_resolve, 0, 0},
      {"relative", path_relative_to, 2, 0}, {"normalize", path_method, 1, NORMALIZE},
      {"dirname", path_method, 1, DIRNAME}, {"basename", path_method, 2, BASENAME},
      {"extname", path_method, 1, EXTNAME}, {"isAbsolute", path_method, 1, IS_ABSOLUTE},
      {"parse", path_method, 1, PARSE},     {"format", path_format, 1, 0},
  };
  Object *modules = vm->intrinsics[INTRINSIC_HOST_MODULES], *path = install_open_object(vm, modules, "path");
  install_methods(vm, path, methods, COUNT_OF(methods));
  install_value(vm, path, "sep", name_value(vm, "/"));
  install_value(vm, path, "delimiter", name_value(vm, ":"));
  install_value(vm, path, "posix", object_value(path));
  install_value(vm, modules, "path/posix", object_value(path));
}
