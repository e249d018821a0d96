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

static const char *const v8_flags[] = {
    "--log-ic", "--log-maps", "--log-code",
    // Every access goes through an inline cache of its own, from its first execution to its last.
    "--no-lazy-feedback-allocation", "--no-ignition-share-named-property-feedback", "--no-sparkplug",
    "--no-maglev", "--no-turbofan",
    // The log names code and maps by their addresses, so they must stay where they are.
    "--no-flush-bytecode", "--no-compact"};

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

static bool write_settings(const Logging *logging, bool keeps_map_details) {
  cJSON *settings = cJSON_CreateObject();
  cJSON_AddItemToObject(settings, "flags",
                        cJSON_CreateStringArray(logging->flags.items, (int)logging->flags.count));
  cJSON_AddBoolToObject(settings, "keepsMapDetails", keeps_map_details);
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
static bool put_node_on_path(const Logging *logging) {
  Arena *arena = logging->arena;
  const char *folder = inside(logging, "bin"), *path = getenv("PATH");
  Buffer script = {.arena = arena};
  buffer_format(&script,
                "#!/bin/sh\nset -f\nIFS=:\nrest=\n"
                "for folder in $PATH; do [ \"$folder\" = %s ] || rest=$rest:$folder; done\n"
                "PATH=${rest#:}\nexec node",
                shell_word(arena, folder));
  for (uint32_t i = 0; i < logging->flags.count; i++)
    buffer_format(&script, " %s", shell_word(arena, logging->flags.items[i]));
  buffer_add_string(&script, " \"$@\"\n");
  int error = folder_make(folder, FOLDER_PRIVATE);
  if (error) return complain("cannot make %s: %s", folder, disk_error_text(error));
  if (!write_file(logging, "bin/node", buffer_string(&script))) return false;
  file_make_executable(inside(logging, "bin/node"));
  if (path) child_set_variable("PATH", arena_format(arena, "%s:%s", folder, path));
  return true;
}

bool logging_start(Logging *logging, Arena *arena, bool keeps_map_details) {
  *logging = (Logging){.arena = arena, .folder = folder_make_temporary(arena, "shapelint-verify")};
  if (!logging->folder) return complain("cannot make a temporary folder: %s", disk_error_text(errno));
  const char *preload = inside(logging, "preload.cjs"), *options = getenv("NODE_OPTIONS");
  for (size_t i = 0; i < COUNT_OF(v8_flags); i++) vec_push(arena, &logging->flags, v8_flags[i]);
  // V8 puts the isolate and the process before the name. The time tells workers apart that reuse an address.
  vec_push(arena, &logging->flags,
           arena_format(arena, "--logfile=%s/%%t.log", escaped(arena, logging->folder, "%", "%")));
  vec_push(arena, &logging->flags, arena_format(arena, "--require=%s", preload));
  child_set_variable("NODE_OPTIONS",
                     arena_format(arena, "--require \"%s\" %s", escaped(arena, preload, "\"\\", "\\"),
                                  options ? options : ""));
  child_set_variable("NODE_DISABLE_COMPILE_CACHE", "1");
  return write_file(logging, "preload.cjs", verify_preload) && write_settings(logging, keeps_map_details) &&
         (!CHILD_CAN_BE_SCRIPT || put_node_on_path(logging));
}

const char *const *logging_command(const Logging *logging, const Strings *command) {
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

Strings logging_list(const Logging *logging) {
  Strings names = {0}, logs = {0};
  disk_list(logging->arena, logging->folder, &names);
  for (uint32_t i = 0; i < names.count; i++) {
    if (ends_with(names.items[i], ".log")) vec_push(logging->arena, &logs, inside(logging, names.items[i]));
  }
  return logs;
}

void logging_end(const Logging *logging) {
  if (!logging->folder) return;
  remove(inside(logging, "bin/node"));
  folder_remove(inside(logging, "bin"));
  Strings names = {0};
  disk_list(logging->arena, logging->folder, &names);
  for (uint32_t i = 0; i < names.count; i++) remove(inside(logging, names.items[i]));
  int error = folder_remove(logging->folder);
  if (error) remark("cannot remove %s: %s", logging->folder, disk_error_text(error));
}
