// Node refuses V8's logging flags in NODE_OPTIONS, so they travel in two ways. A `node` at the front of PATH
// serves shells and package scripts, even those that set NODE_OPTIONS. A preloaded script serves the rest.
#include "cli/commands/logging.h"

#include <cjson/cJSON.h>
#include <errno.h>

#include "cli/io/console.h"
#include "cli/io/output.h"
#include "os/child.h"
#include "os/path.h"
#include "os/write.h"

extern const char verify_preload[]; // observe/log/preload.cjs

// Each is passed if the log is to have all of `with`.
static const struct {
  const char *flag;
  unsigned with;
} V8_FLAGS[] = {
    // The log names code and maps by their addresses, so they must stay where they are.
    {"--log-code", 0},
    {"--no-compact", 0},
    {"--no-flush-bytecode", LOG_SHAPES},
    // Every access goes through an inline cache of its own, from its first execution to its last.
    {"--log-ic", LOG_SHAPES},
    {"--log-maps", LOG_SHAPES},
    {"--no-lazy-feedback-allocation", LOG_SHAPES},
    {"--no-ignition-share-named-property-feedback", LOG_SHAPES},
    {"--no-sparkplug", LOG_UNOPTIMISED},
    {"--no-maglev", LOG_UNOPTIMISED},
    {"--no-turbofan", LOG_UNOPTIMISED},
    {"--prof", LOG_TIME},
    {"--prof-sampling-interval=500", LOG_TIME},
    {"--log-source-position", LOG_TIME},
    // Else some versions run a copy of the builtins, and log the addresses of the originals.
    {"--no-short-builtin-calls", LOG_TIME},
};

// The text, with `escape` before each of these characters.
static const char *escaped(Arena *arena, const char *text, const char *characters, const char *escape) {
  Buffer result = {.arena = arena};
  for (; *text; text++) buffer_format(&result, "%s%c", strchr(characters, *text) ? escape : "", *text);
  return buffer_string(&result);
}

static const char *inside(const Logging *logging, const char *name) {
  return path_join(logging->arena, logging->folder, name);
}

static bool write_file(const Logging *logging, const char *name, const char *text) {
  Output output;
  if (!output_open(logging->arena, inside(logging, name), &output)) return false;
  fputs(text, output.stream);
  return output_finish(&output);
}

static bool write_settings(const Logging *logging, unsigned contents) {
  cJSON *settings = cJSON_CreateObject();
  cJSON_AddItemToObject(settings, "flags",
                        cJSON_CreateStringArray(logging->flags.items, (int)logging->flags.count));
  cJSON_AddBoolToObject(settings, "dropsMapDetails", contents & LOG_SHAPES && !(contents & LOG_MAP_DETAILS));
  cJSON_AddBoolToObject(settings, "counts", (contents & LOG_COUNTS) != 0);
  char *text = cJSON_PrintUnformatted(settings);
  bool is_written = text && write_file(logging, "settings.json", text);
  cJSON_free(text);
  cJSON_Delete(settings);
  return is_written;
}

static const char *shell_word(Arena *arena, const char *text) {
  return arena_format(arena, "\"%s\"", escaped(arena, text, "\"\\$`", "\\"));
}

// It takes its own folder off PATH and runs the `node` that is left, so version managers keep working.
static bool write_node_script(const Logging *logging) {
  Arena *arena = logging->arena;
  const char *folder = inside(logging, "bin");
  Buffer script = {.arena = arena};
  buffer_format(&script,
                "#!/bin/sh\nset -f\nIFS=:\nrest=\n"
                "for folder in $PATH; do [ \"$folder\" = %s ] || rest=$rest:$folder; done\n"
                "PATH=${rest#:}\nexec node",
                shell_word(arena, folder));
  for (uint32_t i = 0; i < logging->flags.count; i++)
    buffer_format(&script, " %s", shell_word(arena, logging->flags.items[i]));
  buffer_add_string(&script, " \"$@\"\n");
  if (!write_file(logging, "bin/node", buffer_string(&script))) return false;
  file_make_executable(inside(logging, "bin/node"));
  return true;
}

static bool put_node_on_path(const Logging *logging) {
  const char *folder = inside(logging, "bin"), *path = getenv("PATH");
  int error = folder_make(folder, FOLDER_PRIVATE);
  if (error) return complain("cannot make %s: %s", folder, disk_error_text(error));
  if (path) child_set_variable("PATH", arena_format(logging->arena, "%s:%s", folder, path));
  return true;
}

static const char *const variables[] = {"NODE_OPTIONS", "NODE_DISABLE_COMPILE_CACHE", "PATH"};

bool logging_start(Logging *logging, Arena *arena) {
  child_forward_signals();
  *logging = (Logging){.arena = arena, .folder = folder_make_temporary(arena, "shapelint-verify")};
  if (!logging->folder) return complain("cannot make a temporary folder: %s", disk_error_text(errno));
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *value = getenv(variables[i]);
    vec_push(arena, &logging->former_values, value ? arena_string(arena, value) : NULL);
  }
  const char *options = getenv("NODE_OPTIONS");
  child_set_variable(
      "NODE_OPTIONS",
      arena_format(arena, "--require \"%s\" %s", escaped(arena, inside(logging, "preload.cjs"), "\"\\", "\\"),
                   options ? options : ""));
  child_set_variable("NODE_DISABLE_COMPILE_CACHE", "1");
  return write_file(logging, "preload.cjs", verify_preload) &&
         (!CHILD_CAN_BE_SCRIPT || put_node_on_path(logging));
}

static bool choose_flags(Logging *logging, unsigned contents, const char *ending) {
  Arena *arena = logging->arena;
  logging->flags = (Strings){0};
  for (size_t i = 0; i < COUNT_OF(V8_FLAGS); i++) {
    if ((contents & V8_FLAGS[i].with) == V8_FLAGS[i].with) vec_push(arena, &logging->flags, V8_FLAGS[i].flag);
  }
  // V8 puts the isolate and the process before the name. The time tells workers apart that reuse an address.
  vec_push(arena, &logging->flags,
           arena_format(arena, "--logfile=%s/%%t%s", escaped(arena, logging->folder, "%", "%"), ending));
  vec_push(arena, &logging->flags, arena_format(arena, "--require=%s", inside(logging, "preload.cjs")));
  return write_settings(logging, contents) && (!CHILD_CAN_BE_SCRIPT || write_node_script(logging));
}

// The command, with the flags if it is Node itself. A NULL follows its words.
static const char *const *words_of(const Logging *logging, const Strings *command) {
  Arena *arena = logging->arena;
  const char *program = path_base(path_with_slashes(arena, command->items[0]));
  Strings words = {0};
  vec_push(arena, &words, command->items[0]);
  bool is_node = name_is_among(text_of(program), "node node.exe");
  for (uint32_t i = 0; is_node && i < logging->flags.count; i++)
    vec_push(arena, &words, logging->flags.items[i]);
  for (uint32_t i = 1; i < command->count; i++) vec_push(arena, &words, command->items[i]);
  vec_push(arena, &words, NULL);
  return words.items;
}

bool logging_run(Logging *logging, unsigned contents, const Strings *command, ChildExit *ending,
                 Strings *logs) {
  const char *suffix = arena_format(logging->arena, ".%u.log", ++logging->runs);
  if (!choose_flags(logging, contents, suffix)) return false;
  int error = child_run(logging->arena, words_of(logging, command), ending);
  if (error) return complain("cannot run `%s`: %s", command->items[0], disk_error_text(error));
  if (ending->was_terminated) return complain("stopped by a signal");
  Strings names = {0};
  disk_list(logging->arena, logging->folder, &names);
  for (uint32_t i = 0; i < names.count; i++) {
    if (ends_with(names.items[i], suffix)) vec_push(logging->arena, logs, inside(logging, names.items[i]));
  }
  return true;
}

bool ending_check(const ChildExit *ending) {
  if (ending->status == 0 || ending->was_interrupted) return true;
  if (ending->signal) return complain("the command failed: signal %d ended it", ending->signal);
  return complain("the command failed with exit status %d", ending->status);
}

typedef struct {
  Meter meter;
  uint64_t done, total;
} Advance;

static void advance(void *context, size_t bytes) {
  Advance *advance = context;
  advance->done += bytes;
  meter_show(&advance->meter, "Reading V8's logs", advance->done, advance->total);
}

bool logs_read(const Arguments *arguments, const Strings *logs, uint32_t passes, LogReader *read,
               void *context) {
  Advance progress = {0};
  bool is_shown = !arguments->is_quiet && meter_start(&progress.meter);
  for (uint32_t i = 0; i < logs->count; i++) progress.total += disk_status(logs->items[i]).size * passes;
  for (uint32_t i = 0; i < logs->count; i++) {
    FILE *log = fopen(logs->items[i], "rb");
    if (log) read(context, (LogSource){log, is_shown ? advance : NULL, &progress});
    int error = !log || ferror(log) ? errno : 0;
    if (log) fclose(log);
    meter_clear(&progress.meter);
    if (error) return complain("cannot read %s: %s", logs->items[i], disk_error_text(error));
  }
  return true;
}

void logging_end(const Logging *logging) {
  if (!logging->folder) return;
  for (uint32_t i = 0; i < logging->former_values.count && i < COUNT_OF(variables); i++)
    child_set_variable(variables[i], logging->former_values.items[i]);
  remove(inside(logging, "bin/node"));
  folder_remove(inside(logging, "bin"));
  Strings names = {0};
  disk_list(logging->arena, logging->folder, &names);
  for (uint32_t i = 0; i < names.count; i++) remove(inside(logging, names.items[i]));
  int error = folder_remove(logging->folder);
  if (error) remark("cannot remove %s: %s", logging->folder, disk_error_text(error));
}
