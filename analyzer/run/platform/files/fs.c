// The parts of `node:fs` that read. They see the program's fixtures; of any other file all is unknown.
// Nothing is written.
#include "run/interp/promise.h"
#include "run/platform/files/files.h"
#include "run/platform/stream.h"
#include "run/platform/url/url.h"

// Every file has these, so that two checkouts are alike.
enum { FILE_MODE = 0100644, FOLDER_MODE = 040755, BLOCK_SIZE = 4096, STREAM_CHUNK = 65536 };
static const double FILE_TIME = 1.7e12;

// The bound value of every function here. `SLOT_WRITTEN` lists the paths that the program has written to.
enum { SLOT_WRITTEN, SLOT_STATS, SLOT_DIRENT, SLOT_COUNT };

static const char ENTRY_BRAND[] = "Entry";

// The data of a Stats or a Dirent.
typedef struct {
  const void *brand;
  FixtureKind kind;
} Entry;

static Dict *written_paths(const Call *call) { return payload_of(slot_get(call->bound, SLOT_WRITTEN)); }

// NULL if it is unknown.
static const char *path_of_argument(Vm *vm, Value value) {
  Url url;
  const char *path =
      is_url(value) && url_of_value(vm, value, &url) ? path_of_url(vm, &url) : known_path(vm, value);
  return path && *path ? posix_resolve(vm, vm->program->fixtures.directory, path) : NULL;
}

// What the program has written is unknown, and from then on it may have made any file.
static Fixture look_up(Vm *vm, const Call *call, const char *path, bool wants_contents) {
  Fixture fixture = fixture_at(vm, path, wants_contents);
  const Dict *written = written_paths(call);
  bool is_changed =
      written->size && path &&
      (fixture.kind == FIXTURE_MISSING || !is_hole(dict_get(written, vm_string(vm, text_of(path)))));
  return is_changed ? (Fixture){0} : fixture;
}

static Value note_write(Vm *vm, const Call *call) {
  const char *path = path_of_argument(vm, argument(call, 0));
  dict_set(&vm->heap, written_paths(call), path ? vm_string(vm, text_of(path)) : UNDEFINED, TRUE_VALUE);
  return call_unmodelled(vm, call);
}

static Value new_entry(Vm *vm, const Call *call, uint32_t slot, FixtureKind kind) {
  Object *entry =
      vm_new_builtin(vm, OBJECT_HOST, as_object(slot_get(call->bound, slot)), UNDEFINED, HOLEY_ELEMENTS);
  *(Entry *)object_add_data(&vm->heap, entry, sizeof(Entry)) = (Entry){ENTRY_BRAND, kind};
  return object_value(entry);
}

// The variant is the kind that passes.
static Value entry_is(Vm *vm, const Call *call) {
  const Entry *entry = is_object(call->self) ? branded_data(as_object(call->self), ENTRY_BRAND) : NULL;
  return entry ? boolean_value((int)entry->kind == call->variant) : wrong_receiver(vm, call, TYPE_BOOLEAN);
}

static void add_field(Vm *vm, Value entry, const char *name, Value value) {
  object_install(&vm->heap, as_object(entry), vm_key(vm, name).id, value, 0);
}

static Value new_stats(Vm *vm, const Call *call, Fixture fixture) {
  static const char *const times[] = {"atime", "mtime", "ctime", "birthtime"};
  const struct {
    const char *name;
    double value;
  } numbers[] = {{"dev", 1},
                 {"mode", fixture.kind == FIXTURE_FILE ? FILE_MODE : FOLDER_MODE},
                 {"nlink", 1},
                 {"uid", 0},
                 {"gid", 0},
                 {"rdev", 0},
                 {"blksize", BLOCK_SIZE},
                 {"ino", 1},
                 {"size", fixture.size},
                 {"blocks", ceil(fixture.size / 512.0)}};
  Value stats = new_entry(vm, call, SLOT_STATS, fixture.kind), time = number_value(FILE_TIME),
        date = global_named(vm, "Date");
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    add_field(vm, stats, numbers[i].name, number_value(numbers[i].value));
  for (size_t i = 0; i < COUNT_OF(times); i++) {
    add_field(vm, stats, arena_format(vm->heap.arena, "%sMs", times[i]), time);
    add_field(vm, stats, times[i], vm_construct(vm, date, date, &time, 1));
  }
  return stats;
}

// Options may be the encoding itself.
static Value encoding_option(Vm *vm, Value options) {
  if (is_function(options)) return UNDEFINED;
  return is_object(options) ? option_of(vm, options, "encoding") : options;
}

static Value file_contents(Vm *vm, Text contents, Value options) {
  Value encoding = encoding_option(vm, options);
  if (is_unknown(encoding)) return HOLE;
  return is_nullish(encoding) ? buffer_of_raw(vm, contents)
                              : decode_raw(vm, contents, encoding_of(vm, encoding));
}

// `below` is the way from the folder that is listed: empty, or ending in a slash.
static void list_folder(Vm *vm, const Call *call, const char *top, const char *below, Values *found) {
  enum { LONGEST_WAY = 256 }; // Links can make a circle.
  const char *folder = posix_resolve(vm, top, below);
  Text names = fixture_at(vm, folder, true).contents;
  bool has_types = vm_truthy(vm, option_of(vm, argument(call, 1), "withFileTypes"));
  bool is_deep = vm_truthy(vm, option_of(vm, argument(call, 1), "recursive")) && strlen(below) < LONGEST_WAY;
  for (uint32_t at = 0; at < names.length && vm_tick(vm, 1); at += (uint32_t)strlen(names.bytes + at) + 1) {
    const char *name = names.bytes + at, *way = arena_format(vm->heap.arena, "%s%s", below, name);
    FixtureKind kind =
        has_types || is_deep ? fixture_at(vm, posix_resolve(vm, top, way), false).kind : FIXTURE_HIDDEN;
    Value entry = has_types ? new_entry(vm, call, SLOT_DIRENT, kind) : vm_string(vm, text_of(way));
    if (has_types) {
      add_field(vm, entry, "name", vm_string(vm, text_of(name)));
      add_field(vm, entry, "parentPath", vm_string(vm, text_of(folder)));
      add_field(vm, entry, "path", vm_string(vm, text_of(folder)));
    }
    vec_push(vm->heap.arena, found, entry);
    if (is_deep && kind == FIXTURE_FOLDER)
      list_folder(vm, call, top, arena_format(vm->heap.arena, "%s/", way), found);
  }
}

// A variant is an operation, and the way that it answers.
typedef enum { READ_FILE, READ_FOLDER, STAT, EXISTS, ACCESS, REAL_PATH } FileOperation;
enum { OPERATION_MASK = 0xF, BY_CALLBACK = 0x10, BY_PROMISE = 0x20 };

// HOLE if the result is unknown. Sets `*code` if the operation fails.
static Value perform(Vm *vm, const Call *call, const char **code) {
  FileOperation operation = (FileOperation)(call->variant & OPERATION_MASK);
  const char *path = path_of_argument(vm, argument(call, 0));
  Fixture fixture = look_up(vm, call, path, operation == READ_FILE);
  if (fixture.kind == FIXTURE_HIDDEN) return HOLE;
  if (operation == EXISTS) return boolean_value(fixture.kind != FIXTURE_MISSING);
  if (fixture.kind == FIXTURE_MISSING &&
      !value_is(option_of(vm, argument(call, 1), "throwIfNoEntry"), FALSE_VALUE))
    *code = "ENOENT";
  if (fixture.kind == FIXTURE_FOLDER && operation == READ_FILE) *code = "EISDIR";
  if (fixture.kind == FIXTURE_FILE && operation == READ_FOLDER) *code = "ENOTDIR";
  if (*code || fixture.kind == FIXTURE_MISSING) return UNDEFINED;
  Values found = {0};
  switch (operation) {
    case READ_FILE: return file_contents(vm, fixture.contents, argument(call, 1));
    case READ_FOLDER:
      list_folder(vm, call, path, "", &found);
      return object_value(vm_new_array(vm, found.items, found.count, PACKED_ELEMENTS));
    case STAT: return new_stats(vm, call, fixture);
    case REAL_PATH: return vm_string(vm, text_of(path));
    default: return UNDEFINED;
  }
}

static Value run_operation(Vm *vm, const Call *call) {
  const char *code = NULL;
  Value result = perform(vm, call, &code);
  if (is_hole(result)) return call_unmodelled(vm, call);
  if (!(call->variant & (BY_CALLBACK | BY_PROMISE)))
    return code ? fail_with_code(vm, INTRINSIC_ERROR_PROTOTYPE, code) : result;
  Object *promise = call->variant & BY_PROMISE ? promise_new(vm) : NULL;
  Value callback = promise ? promise_callback(vm, promise) : argument(call, call->count - 1);
  Value outcome[] = {code ? node_error(vm, code) : NULL_VALUE, result};
  job_enqueue(vm, QUEUE_IMMEDIATE, job_of_call(vm, callback, outcome, code ? 1 : 2));
  return promise ? object_value(promise) : UNDEFINED;
}

enum { STREAM, CONTENTS, POSITION };

static void push_next(Vm *vm, const Job *job) {
  Value slots = job->operands[0];
  Stream *stream = stream_of(vm, slot_get(slots, STREAM));
  Bytes bytes;
  if (!view_bytes(slot_get(slots, CONTENTS), &bytes)) return;
  uint32_t start = (uint32_t)as_smi(slot_get(slots, POSITION));
  uint32_t size = clamp_position(fmax(stream->out.high_water_mark, 1), bytes.length - start);
  slot_set(vm, slots, POSITION, number_value(start + size));
  set_named(vm, stream->self, "bytesRead", number_value(start + size));
  readable_push(vm, stream, size ? buffer_of_bytes(vm, bytes_part(bytes, start, size)) : NULL_VALUE);
}

static Value read_next(Vm *vm, const Call *call) {
  Job job = job_follow_up(vm, push_next);
  job.operands[0] = call->bound;
  job.is_resumption = true;
  job_enqueue(vm, QUEUE_IMMEDIATE, job);
  return UNDEFINED;
}

static void open_file(Vm *vm, const Job *job) {
  enum { DESCRIPTOR = 20 };
  Stream *stream = job_stream(vm, job);
  if (is_undefined(job->operands[1])) {
    stream_emit(vm, stream, "open", smi_value(DESCRIPTOR));
    stream_emit(vm, stream, "ready", HOLE);
  } else {
    stream_destroy(vm, stream, job->operands[1]);
  }
}

static Value close_stream(Vm *vm, const Call *call) {
  if (is_function(argument(call, 0))) add_listener(vm, call->self, "once", "close", argument(call, 0));
  return invoke_method(vm, call->self, "destroy", NULL, 0);
}

static Value create_read_stream(Vm *vm, const Call *call) {
  Value options = argument(call, 1), start = option_of(vm, options, "start"),
        end = option_of(vm, options, "end");
  Fixture fixture = look_up(vm, call, path_of_argument(vm, argument(call, 0)), true);
  if (fixture.kind == FIXTURE_HIDDEN || is_unknown(options) || is_unknown(start) || is_unknown(end))
    return call_unmodelled(vm, call);
  Value self = stream_new(vm, "Readable"), size = option_of(vm, options, "highWaterMark"),
        contents = UNDEFINED;
  Stream *stream = stream_of(vm, self);
  if (!stream) return self;
  if (fixture.kind == FIXTURE_FILE) {
    uint32_t stop = is_number(end) && as_number(end) >= 0
                        ? clamp_position(as_number(end) + 1, fixture.contents.length)
                        : fixture.contents.length;
    contents = buffer_of_raw(
        vm, text_part(fixture.contents, is_smi(start) ? clamp_position(as_smi(start), stop) : 0, stop));
  }
  stream->out.high_water_mark = is_smi(size) && as_smi(size) > 0 ? (uint32_t)as_smi(size) : STREAM_CHUNK;
  readable_set_encoding(vm, stream, encoding_option(vm, options));
  set_named(vm, self, "path", argument(call, 0));
  set_named(vm, self, "bytesRead", smi_value(0));
  set_named(vm, self, "close", new_bound_native(vm, close_stream, 0, UNDEFINED));
  set_named(vm, self, "_read",
            new_bound_native(vm, read_next, 0, slots_new(vm, (Value[]){self, contents, smi_value(0)}, 3)));
  Job job = job_follow_up(vm, open_file);
  job.operands[0] = self;
  if (is_undefined(contents))
    job.operands[1] = node_error(vm, fixture.kind == FIXTURE_MISSING ? "ENOENT" : "EISDIR");
  job_enqueue(vm, QUEUE_IMMEDIATE, job);
  return self;
}

static Value entry_prototype(Vm *vm, Object *fs, const char *name) {
  static const NativeMethod tests[] = {
      {"isFile", entry_is, 0, FIXTURE_FILE}, {"isDirectory", entry_is, 0, FIXTURE_FOLDER},
      {"isSymbolicLink", entry_is, 0, -1},   {"isFIFO", entry_is, 0, -1},
      {"isSocket", entry_is, 0, -1},         {"isBlockDevice", entry_is, 0, -1},
      {"isCharacterDevice", entry_is, 0, -1}};
  Object *prototype = class_prototype(
      install_host_class(vm, fs, &(NativeMethod){name, call_unmodelled, 0, 0}, NULL, UNDEFINED));
  install_methods(vm, prototype, tests, COUNT_OF(tests));
  return object_value(prototype);
}

// Enumerable, since wrappers of `fs` copy them.
static void export_function(Vm *vm, Object *holder, NativeMethod method, Value bound) {
  object_install(&vm->heap, holder, vm_key(vm, method.name).id,
                 object_value(vm_new_native(vm, &method, bound)), 0);
}

void install_fs_module(Vm *vm) {
  static const NativeMethod methods[] = {{"readFile", run_operation, 2, READ_FILE},
                                         {"readdir", run_operation, 2, READ_FOLDER},
                                         {"stat", run_operation, 1, STAT},
                                         {"lstat", run_operation, 1, STAT},
                                         {"access", run_operation, 2, ACCESS},
                                         {"realpath", run_operation, 2, REAL_PATH},
                                         {"writeFile", note_write, 3, 0},
                                         {"appendFile", note_write, 3, 0},
                                         {"mkdir", note_write, 2, 0},
                                         {"copyFile", note_write, 2, 0},
                                         {"cp", note_write, 2, 0},
                                         {"rename", note_write, 2, 0},
                                         {"symlink", note_write, 2, 0},
                                         {"unlink", note_write, 1, 0},
                                         {"rm", note_write, 1, 0},
                                         {"rmdir", note_write, 1, 0}};
  Object *modules = vm->intrinsics[INTRINSIC_HOST_MODULES];
  Object *fs = install_open_object(vm, modules, "fs"), *promises = install_open_object(vm, fs, "promises");
  Value shared[SLOT_COUNT] = {tagged(TAG_CELL, (uintptr_t)dict_new(&vm->heap)),
                              entry_prototype(vm, fs, "Stats"), entry_prototype(vm, fs, "Dirent")};
  Value slots = slots_new(vm, shared, SLOT_COUNT);
  for (size_t i = 0; i < COUNT_OF(methods); i++) {
    NativeMethod method = methods[i];
    export_function(
        vm, fs, (NativeMethod){method.name, method.run, method.length, method.variant | BY_CALLBACK}, slots);
    export_function(vm, promises,
                    (NativeMethod){method.name, method.run, method.length, method.variant | BY_PROMISE},
                    slots);
    method.name = arena_format(vm->heap.arena, "%sSync", method.name);
    export_function(vm, fs, method, slots);
  }
  export_function(vm, fs, (NativeMethod){"existsSync", run_operation, 1, EXISTS}, slots);
  export_function(vm, fs, (NativeMethod){"createReadStream", create_read_stream, 2, 0}, slots);
  export_function(vm, fs, (NativeMethod){"createWriteStream", note_write, 2, 0}, slots);
  install_value(vm, modules, "fs/promises", object_value(promises));
}
