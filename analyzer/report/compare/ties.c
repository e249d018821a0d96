#include "report/compare/ties.h"

#include <ctype.h>

#include "os/path.h"
#include "project/comments/directive.h"
#include "rules/registry.h"
#include "rules/rule.h"

typedef struct {
  Analysis *analysis;
  const FileChange *changes;
  Finding *finding;

  const Facts *facts;
  Arena *scratch;
  bool *is_access;   // By site: one that the finding names.
  bool *is_sighted;  // By step: it reaches such an access, or is the cause.
  bool *leads_there; // By step: it is in the history of such a step.
  uint32_t **hosts;  // By changed file and hunk: the innermost function around it, or NONE.
} Search;

void tie_add(Analysis *analysis, Finding *finding, Place place, const char *message) {
  vec_push(&analysis->arena, &finding->related,
           (Related){.kind = RELATED_CHANGE, .place = place, .message = message});
}

// It points at the hunk's first line within `near`.
static bool tie(const Search *search, Place near, const Hunk *hunk, const char *relation) {
  const LineIndex *lines = &search->analysis->files.items[near.file].lines;
  bool starts_before = hunk->span.start < near.span.start && near.span.start < hunk->span.end;
  uint32_t start = starts_before ? near.span.start : hunk->span.start;
  Span line = line_index_line(lines, line_index_position(lines, start).line);
  if (line.start < hunk->span.start) line.start = hunk->span.start;
  const char *what =
      hunk->span.start == hunk->span.end ? "code was deleted before this line" : "this line changed";
  tie_add(search->analysis, search->finding, (Place){near.file, line},
          arena_format(&search->analysis->arena, "%s, %s", what, relation));
  return true;
}

// An empty hunk must lie inside.
static bool overlaps(Span hunk, Span span) { return hunk.start < span.end && span.start < hunk.end; }

static bool tie_at(const Search *search, Place place, const char *relation) {
  if (place.file == NONE) return false;
  const Hunks *hunks = &search->changes[place.file].hunks;
  for (uint32_t i = 0; i < hunks->count; i++)
    if (overlaps(hunks->items[i].span, place.span)) return tie(search, place, &hunks->items[i], relation);
  return false;
}

static bool tie_at_related(const Search *search, RelatedKind kind, const char *relation) {
  for (uint32_t i = 0; i < search->finding->related.count; i++) {
    Related related = search->finding->related.items[i];
    if (related.kind == kind && tie_at(search, related.place, relation)) return true;
  }
  return false;
}

static bool tie_to_directive(const Search *search, Place place) {
  const Hunks *hunks = &search->changes[place.file].hunks;
  for (uint32_t i = 0; i < hunks->count; i++) {
    if (hunks->items[i].has_directive)
      return tie(search, (Place){.file = place.file}, &hunks->items[i], "with a `shapelint-` comment");
  }
  return false;
}

bool tie_by_places(Analysis *analysis, const FileChange *changes, Finding *finding) {
  Search search = {.analysis = analysis, .changes = changes, .finding = finding};
  if (tie_at(&search, finding->place, "where the finding is") ||
      tie_at_related(&search, RELATED_CAUSE, "at one of its causes") ||
      tie_at_related(&search, RELATED_CREATION, "where its objects are made") ||
      tie_at_related(&search, RELATED_ACCESS, "at one of its accesses"))
    return true;
  for (uint32_t i = 0; i < finding->shapes.count; i++)
    if (tie_at(&search, finding->shapes.items[i].creation, "where its objects are made")) return true;
  const char *from = changes[finding->place.file].moved_from;
  if (from)
    tie_add(analysis, finding, finding->place, arena_format(&analysis->arena, "this file was `%s`", from));
  return from || tie_to_directive(&search, finding->place);
}

static bool names_place(const Finding *finding, RelatedKind kind, Place place) {
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind == kind && place_contains(related->place, place)) return true;
  }
  return place_contains(finding->place, place);
}

static void find_objects(Search *search) {
  const Facts *facts = search->facts;
  search->is_access = ARENA_ARRAY(search->scratch, bool, facts->sites.count);
  search->is_sighted = ARENA_ARRAY(search->scratch, bool, facts->steps.count);
  search->leads_there = ARENA_ARRAY(search->scratch, bool, facts->steps.count);
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    search->is_access[id] = names_place(search->finding, RELATED_ACCESS, site->place) ||
                            (site->is_store && names_place(search->finding, RELATED_CAUSE, site->place));
    for (uint32_t i = 0; search->is_access[id] && i < site->sightings.count; i++)
      search->is_sighted[site->sightings.items[i].step] = true;
  }
  for (uint32_t id = facts->steps.count; id-- > 0;) {
    const Step *step = &facts->steps.items[id];
    search->is_sighted[id] |= names_place(search->finding, RELATED_CAUSE, step->place);
    search->leads_there[id] |= search->is_sighted[id];
    if (step->parent != NONE) search->leads_there[step->parent] |= search->leads_there[id];
  }
}

static uint32_t function_around(const Facts *facts, Place place) {
  uint32_t innermost = NONE;
  for (uint32_t id = 0; id < facts->functions.count; id++) {
    const Function *function = &facts->functions.items[id];
    bool holds = function->parent == NONE
                     ? function->place.file == place.file
                     : place_contains(function->place, place) && overlaps(place.span, function->place.span);
    if (holds &&
        (innermost == NONE || place_contains(facts->functions.items[innermost].place, function->place)))
      innermost = id;
  }
  return innermost;
}

static uint32_t host_of(const Search *search, uint32_t file, uint32_t hunk) {
  const Hunks *hunks = &search->changes[file].hunks;
  if (!search->hosts[file]) {
    search->hosts[file] = ARENA_ARRAY(search->scratch, uint32_t, hunks->count);
    for (uint32_t i = 0; i < hunks->count; i++)
      search->hosts[file][i] = function_around(search->facts, (Place){file, hunks->items[i].span});
  }
  return search->hosts[file][hunk];
}

static const char *function_phrase(const Search *search, const Function *function, const char *role) {
  if (function->parent == NONE) return arena_format(search->scratch, "in the code that %s", role);
  return *function->name ? arena_format(search->scratch, "in `%s`, which %s", function->name, role)
                         : arena_format(search->scratch, "in a function that %s", role);
}

// A change in its own code, and not in a function inside it. One at `near` is the best.
static bool tie_in(const Search *search, uint32_t id, Place near, const char *role) {
  if (id == NONE) return false;
  const Function *function = &search->facts->functions.items[id];
  const Hunks *hunks = &search->changes[function->place.file].hunks;
  const Hunk *found = NULL;
  for (uint32_t i = 0; i < hunks->count; i++) {
    const Hunk *hunk = &hunks->items[i];
    if (function->parent != NONE && !overlaps(hunk->span, function->place.span)) continue;
    Place host = search->facts->functions.items[host_of(search, function->place.file, i)].place;
    if (place_contains(host, function->place) && (!found || overlaps(hunk->span, near.span))) found = hunk;
  }
  return found && tie(search, near, found, function_phrase(search, function, role));
}

static bool tie_to_builders(const Search *search) {
  for (uint32_t id = 0; id < search->facts->steps.count; id++) {
    const Step *step = &search->facts->steps.items[id];
    if (!search->leads_there[id]) continue;
    if (tie_in(search, step->function, step->place, "builds its objects")) return true;
    // A constructor that sets nothing any more has no step of its own.
    Place class = step->root == NONE ? NOWHERE : search->facts->roots.items[step->root].definition;
    if (class.file != NONE &&
        tie_in(search, function_around(search->facts, class), class, "builds its objects"))
      return true;
  }
  return false;
}

static bool tie_to_passages(const Search *search) {
  for (uint32_t i = 0; i < search->facts->passages.count; i++) {
    const Passage *passage = &search->facts->passages.items[i];
    bool is_tied =
        passage->site == NONE ? search->leads_there[passage->step] &&
                                    tie_at(search, passage->place, "where its objects are passed on")
        : passage->site == PASSAGE_TO_STEP
            ? passage->step != NONE && search->is_sighted[passage->step] &&
                  tie_in(search, passage->function, passage->place, "has its objects made or changed")
            : search->is_access[passage->site] &&
                  tie_in(search, passage->function, passage->place, "leads to it");
    if (is_tied) return true;
  }
  return false;
}

static bool is_name_byte(char byte) {
  return isalnum((uint8_t)byte) || byte == '_' || byte == '$' || byte & 0x80;
}

// Empty at the end.
static Text next_name(Text *text) {
  uint32_t start = 0;
  while (start < text->length && !is_name_byte(text->bytes[start])) start++;
  uint32_t end = start;
  while (end < text->length && is_name_byte(text->bytes[end])) end++;
  Text name = {text->bytes + start, end - start};
  *text = (Text){text->bytes + end, text->length - end};
  return name;
}

// The function that the hunk changes, or the variable that it declares at the top of its file.
static Text changed_name(const Search *search, uint32_t file, uint32_t hunk) {
  uint32_t host = host_of(search, file, hunk);
  if (host == NONE) return (Text){0};
  const Function *function = &search->facts->functions.items[host];
  if (function->parent != NONE) return text_of(function->name);
  Text code =
      span_text(search->analysis->files.items[file].text, search->changes[file].hunks.items[hunk].span);
  Text word = next_name(&code);
  if (text_is(word, "export")) word = next_name(&code);
  bool declares =
      text_is(word, "const") || text_is(word, "let") || text_is(word, "var") || text_is(word, "function");
  return declares ? next_name(&code) : (Text){0};
}

typedef struct {
  Names variables, properties;
} UsedNames;

static void add_names(Arena *arena, UsedNames *used, Text code) {
  const char *start = code.bytes;
  for (Text name; (name = next_name(&code)).length;) {
    bool is_property = name.bytes > start && name.bytes[-1] == '.';
    names_intern(arena, is_property ? &used->properties : &used->variables, name);
  }
}

// Those in its own code. A constructor's place is its whole class.
static UsedNames names_used_by(const Search *search, Place place) {
  Text text = search->analysis->files.items[place.file].text;
  UsedNames used = {0};
  for (uint32_t at = place.span.start; at < place.span.end;) {
    Span inner = {place.span.end, place.span.end};
    for (uint32_t id = 0; id < search->facts->functions.count; id++) {
      Place other = search->facts->functions.items[id].place;
      bool is_next = other.span.start >= at && other.span.start < inner.start && other.span.end > at;
      if (is_next && place_contains(place, other) && !place_equal(place, other)) inner = other.span;
    }
    add_names(search->scratch, &used, span_text(text, (Span){at, inner.start}));
    at = inner.end;
  }
  return used;
}

// A helper or a constant may decide whether the cause runs, though it is on no path.
static bool tie_to_names(const Search *search) {
  uint32_t id = function_around(search->facts, search->finding->place);
  if (id == NONE || search->facts->functions.items[id].parent == NONE) return false;
  Place place = search->facts->functions.items[id].place;
  UsedNames used = names_used_by(search, place);
  for (uint32_t file = 0; file < search->analysis->files.count; file++) {
    for (uint32_t i = 0; i < search->changes[file].hunks.count; i++) {
      Text name = changed_name(search, file, i);
      // Many classes have a method of the same name.
      bool is_used = name.length && (names_find(&used.variables, name) != NONE ||
                                     (file == place.file && names_find(&used.properties, name) != NONE));
      if (!is_used) continue;
      return tie(search, (Place){.file = file}, &search->changes[file].hunks.items[i],
                 arena_format(search->scratch, "in `%.*s`, which the flagged code uses", (int)name.length,
                              name.bytes));
    }
  }
  return false;
}

// Start-up is the program's own run, with no sampling. What it newly shows, the code that it ran has caused.
static bool rests_on_startup(const Search *search) {
  bool has_run = false;
  for (uint32_t id = 0; id < search->facts->steps.count; id++) {
    const Step *step = &search->facts->steps.items[id];
    if (search->is_sighted[id] && step->tally.startup == 0) return false;
    has_run |= search->is_sighted[id];
  }
  for (uint32_t id = 0; id < search->facts->sites.count; id++) {
    const Tally *tally = &search->facts->sites.items[id].tally;
    if (search->is_access[id] && tally->startup <= tally->explored) return false;
  }
  return has_run;
}

static bool tie_to_program(const Search *search) {
  // A rule with no check of its own judges comments, and not a sample.
  bool is_exact = !rule_find(search->finding->rule)->check;
  if (!is_exact && !rests_on_startup(search)) return false;
  for (uint32_t id = 0; id < search->facts->functions.count; id++) {
    const Function *function = &search->facts->functions.items[id];
    if ((is_exact || function->calls.startup) &&
        tie_in(search, id, (Place){.file = function->place.file}, "is part of the same run"))
      return true;
  }
  for (uint32_t file = 0; file < search->analysis->files.count; file++) {
    const SourceFile *source = &search->analysis->files.items[file];
    if (strcmp(path_extension(source->path), ".json") == 0 && search->changes[file].hunks.count)
      return tie(search, (Place){.file = file}, search->changes[file].hunks.items,
                 "in data that the program imports");
  }
  return false;
}

bool tie_by_paths(Analysis *analysis, const FileChange *changes, Finding *finding, const Facts *facts) {
  Arena scratch = {0};
  Search search = {
      .analysis = analysis, .changes = changes, .finding = finding, .facts = facts, .scratch = &scratch};
  search.hosts = ARENA_ARRAY(&scratch, uint32_t *, analysis->files.count);
  find_objects(&search);
  bool is_tied = tie_to_builders(&search) || tie_to_passages(&search) || tie_to_names(&search) ||
                 tie_to_program(&search);
  arena_free(&scratch);
  return is_tied;
}
