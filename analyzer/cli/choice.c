#include "cli/choice.h"

#include "rules/rule.h"

typedef struct {
  const char *real_path;
  uint32_t line, column; // From 1; 0 for any column.
} Spot;

// Takes `:NUMBER` from the end of the text; 0 if it has none.
static uint32_t take_number(char *text) {
  char *colon = strrchr(text, ':');
  size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
  if (digits == 0 || digits > 9 || colon[1 + digits]) return 0;
  *colon = '\0';
  return (uint32_t)strtoul(colon + 1, NULL, 10);
}

static bool read_spot(Arena *arena, const char *value, Spot *spot) {
  char *path = arena_copy(arena, value, strlen(value));
  uint32_t last = take_number(path), first = last ? take_number(path) : 0;
  if (last == 0) return complain("`--only` needs a rule or FILE:LINE[:COLUMN], not `%s`", value);
  *spot = (Spot){disk_real_path(arena, path), first ? first : last, first ? last : 0};
  return spot->real_path || complain("`--only %s`: there is no file `%s`", value, path);
}

static bool is_at_spot(const Analysis *analysis, Place place, Spot spot) {
  if (place.file == NONE || strcmp(analysis->files.items[place.file].real_path, spot.real_path) != 0)
    return false;
  Position start = place_start(analysis, place);
  return start.line == spot.line && (spot.column == 0 || start.column == spot.column);
}

static bool choose_at(Session *session, const char *value, bool *is_chosen) {
  const Analysis *analysis = session->analysis;
  Spot spot = {0};
  if (!read_spot(&session->arguments->arena, value, &spot) || !spot.real_path) return false;
  bool is_found = false;
  for (uint32_t i = 0; i < analysis->findings.count; i++)
    if (is_at_spot(analysis, analysis->findings.items[i].place, spot)) is_found = is_chosen[i] = true;
  return is_found || complain("`--only %s`: no finding starts there", value);
}

bool choice_scope(Session *session, RevisionScope *scope) {
  Arguments *arguments = session->arguments;
  const Findings *findings = &session->analysis->findings;
  bool *is_chosen = ARENA_ARRAY(&arguments->arena, bool, findings->count);
  Strings rules = {0};
  for (uint32_t i = 0; i < arguments->only.count; i++) {
    const char *value = arguments->only.items[i];
    if (rule_find(value)) {
      vec_push(&arguments->arena, &rules, value);
    } else if (!choose_at(session, value, is_chosen)) {
      return false;
    }
  }
  *scope = (RevisionScope){arguments->allows_unsafe_fixes, !arguments->is_quiet, rules.items, rules.count,
                           .is_excluded = session->report.is_known};
  if (rules.count == arguments->only.count) return true;
  // With a place, each finding is decided now, and only one pass runs.
  bool *is_excluded = ARENA_ARRAY(&arguments->arena, bool, findings->count);
  for (uint32_t i = 0; i < findings->count; i++)
    is_excluded[i] = !is_chosen[i] && !(rules.count > 0 && revision_covers(*scope, session->analysis, i));
  *scope = (RevisionScope){scope->includes_unsafe, true, .is_excluded = is_excluded, .is_chosen = is_chosen};
  return true;
}
