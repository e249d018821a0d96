#include "observe/profile/placement.h"

#include <ctype.h>

#include "base/hash.h"
#include "os/path.h"

// A longer line is minified, and says nothing of where in it the time went.
enum { MAX_PLAIN_LINE_LENGTH = 400, MAX_JOINED_LINES = 3 };

// One URL of the profile.
typedef struct {
  Script *script; // NULL if no file here is it.
  LineIndex lines;
  uint32_t fits, misfits; // Its functions that start where the file has one, and the others.
} Candidate;

static bool is_word_byte(char byte) { return isalnum((uint8_t)byte) || byte == '_' || byte == '$'; }

// V8 places a function at its parameters, or at the start of a class or a field.
static bool may_start_function(const LineIndex *lines, Position position) {
  if (position.line > lines->starts.count) return false;
  uint32_t at = line_index_offset(lines, position);
  Span line = line_index_line(lines, position.line);
  if (at >= line.end) return false;
  const char *source = lines->text.bytes;
  // In CommonJS, V8 counts a BOM as a column.
  if (position.line == 1 && line.start > 0 && source[at - 1] == '(') return true;
  return source[at] == '(' || source[at] == '#' ||
         (is_word_byte(source[at]) && (at == line.start || !is_word_byte(source[at - 1])));
}

static uint32_t file_of(Profile *profile, Arena *arena, const Script *script) {
  uint32_t id = names_intern(arena, &profile->paths, text_of(script->path));
  if (id == profile->timings.count) vec_push(arena, &profile->timings, (Timings){0});
  return id;
}

static void add_timing(Profile *profile, Locator *locator, Script *script, Timing timing) {
  Arena *arena = locator->arena;
  timing.function = locator_editor_position(locator, (Located){script, timing.function});
  timing.line = locator_editor_position(locator, (Located){script, {timing.line, 1}}).line;
  uint32_t id = file_of(profile, arena, script);
  Timings *timings = &profile->timings.items[id];
  uint64_t key =
      hash_mix(table_pair(id, timing.line), table_pair(timing.function.line, timing.function.column));
  uint32_t *index = table_slot(arena, &profile->timing_ids, key);
  if (*index == NONE) {
    *index = timings->count;
    vec_push(arena, timings, timing);
  } else {
    timings->items[*index].share += timing.share;
  }
}

// Where a whole line came from; nowhere if it is made of code from many places, as a minified one is.
static Located line_origin(Locator *locator, Located line) {
  if (!line.script) return line;
  Located first = locator_origin(locator, (Located){line.script, {line.position.line, 1}});
  Located last = locator_origin(locator, (Located){line.script, {line.position.line, NONE}});
  bool is_spread = last.script && (last.script != first.script ||
                                   last.position.line > first.position.line + MAX_JOINED_LINES);
  return is_spread ? (Located){0} : first;
}

// Adds the time to the script, and to each source that it was compiled from.
static void add_along_chain(Profile *profile, Locator *locator, const Candidate *candidate, Timing timing) {
  bool is_body = timing.function.line == 0;
  // The body of a bundle is made of the bodies of all its sources, with the entry's last.
  Located function = {candidate->script,
                      is_body ? (Position){timing.line ? timing.line : 1, NONE} : timing.function};
  Located line = {timing.line ? candidate->script : NULL, {timing.line, 1}};
  if (timing.line && timing.line <= candidate->lines.starts.count) {
    Span span = line_index_line(&candidate->lines, timing.line);
    if (span.end - span.start > MAX_PLAIN_LINE_LENGTH) timing.line = 0;
  }
  for (int i = 0; i < MAX_MAP_CHAIN && function.script; i++) {
    add_timing(profile, locator, function.script, timing);
    line = line_origin(locator, line);
    function = is_body && line.script ? line : locator_origin(locator, function);
    if (!is_body) timing.function = function.position;
    timing.line = line.script == function.script ? line.position.line : 0;
  }
}

static void add_node(Profile *profile, Locator *locator, const Candidate *candidate, const ProfileNode *node,
                     double weight) {
  double ticks = 0, share = node->share * weight;
  for (uint32_t i = 0; i < node->lines.count; i++) ticks += node->lines.items[i].ticks;
  if (ticks == 0) add_along_chain(profile, locator, candidate, (Timing){node->start, 0, share});
  for (uint32_t i = 0; i < node->lines.count; i++) {
    const LineTicks *line = &node->lines.items[i];
    add_along_chain(profile, locator, candidate,
                    (Timing){node->start, line->line, share * line->ticks / ticks});
  }
}

// Adds the call between the scripts, and between each of their sources. A module's body has line 0.
static void add_call(Profile *profile, Locator *locator, Located caller, Located callee) {
  for (int i = 0; i < MAX_MAP_CHAIN && caller.script && callee.script; i++) {
    vec_push(
        locator->arena, &profile->calls,
        (ProfiledCall){file_of(profile, locator->arena, caller.script),
                       file_of(profile, locator->arena, callee.script),
                       locator_editor_position(locator, caller), locator_editor_position(locator, callee)});
    bool is_body = caller.position.line == 0;
    caller = locator_origin(locator, is_body ? (Located){caller.script, {1, NONE}} : caller);
    if (is_body) caller.position = (Position){0};
    callee = locator_origin(locator, callee);
  }
}

static bool is_stale(const Candidate *candidate) { return candidate->misfits > candidate->fits; }

void profile_add(Profile *profile, Locator *locator, const ProfileNodes *nodes, double weight) {
  Arena scratch = {0};
  Names urls = {0};
  Candidate *candidates = ARENA_ARRAY(&scratch, Candidate, nodes->count);
  for (const ProfileNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
    uint32_t known = urls.texts.count, id = names_intern(&scratch, &urls, text_of(node->url));
    Candidate *candidate = &candidates[id];
    if (id == known) candidate->script = locator_find(locator, node->url);
    if (id == known && candidate->script) candidate->lines = *locator_lines(locator, candidate->script);
    if (!candidate->script || node->start.line == 0) continue;
    ++*(may_start_function(&candidate->lines, node->start) ? &candidate->fits : &candidate->misfits);
  }
  for (const ProfileNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
    const Candidate *candidate = &candidates[names_find(&urls, text_of(node->url))];
    profile->samples += node->samples;
    if (!candidate->script || is_stale(candidate)) continue;
    add_node(profile, locator, candidate, node, weight);
    const ProfileNode *parent =
        node->parent == NONE || node->start.line == 0 ? NULL : &nodes->items[node->parent];
    const Candidate *caller = parent ? &candidates[names_find(&urls, text_of(parent->url))] : NULL;
    if (caller && !is_stale(caller))
      add_call(profile, locator, (Located){caller->script, parent->start},
               (Located){candidate->script, node->start});
  }
  for (uint32_t i = 0; i < urls.texts.count; i++) {
    if (!is_stale(&candidates[i]) || path_passes_through(candidates[i].script->path, "node_modules"))
      continue;
    const char *path = path_relative(&scratch, locator->roots.items[0], candidates[i].script->path);
    vec_push(locator->arena, &locator->problems,
             arena_format(locator->arena,
                          "the profile's functions are not where %s has them: it has changed since, or was "
                          "compiled in memory",
                          path));
  }
  arena_free(&scratch);
}
