// The code that makes a transition, and the conditions under which it runs.
#include "explain/explainer.h"

// These keep an edge's description to about one line. The innermost conditions are kept.
enum { MAX_CODE_LENGTH = 56, MAX_CONDITIONS = 3 };

const char *code_at(const Draft *draft, Place place) {
  if (place.file == NONE) return "";
  const char *source = draft->explainer->analysis->files.items[place.file].text.bytes;
  Text text = {source, place.span.end};
  Buffer code = {.arena = draft->arena};
  uint32_t at = place.span.start;
  for (uint32_t length = 0; at < text.length && length < MAX_CODE_LENGTH; length++) {
    uint32_t start = at;
    while (at < text.length && (uint8_t)source[at] <= ' ') at++;
    buffer_add_code_point(&code, at > start ? ' ' : utf8_next(text, &at));
  }
  if (at < text.length) buffer_add_string(&code, "...");
  return buffer_string(&code);
}

Place constructor_of(const Facts *facts, const Step *step) {
  bool has_one = step->kind == STEP_CONSTRUCT && step->root != NONE;
  return has_one ? facts->roots.items[step->root].definition : NOWHERE;
}

Place step_origin_place(const Facts *facts, const Step *step) {
  const Step *creation = &facts->steps.items[step->creation];
  bool is_in_literal = step->kind == STEP_LITERAL_KEY || step->flags & STEP_IN_LITERAL;
  return is_in_literal && creation->place.file == step->place.file ? creation->place : step->place;
}

static const Outline *outline_of(Explainer *explainer, uint32_t file) {
  if (!explainer->outlines[file]) {
    const SourceFile *source = &explainer->analysis->files.items[file];
    explainer->outlines[file] = ARENA_NEW(&explainer->arena, Outline);
    *explainer->outlines[file] = file_outline(&explainer->arena, source->real_path, source->text);
  }
  return explainer->outlines[file];
}

static Condition condition_of(const Draft *draft, uint32_t file, const Guard *guard) {
  static const struct {
    const char *before, *after;
  } words[] = {
      [GUARD_IF] = {"if", ""},
      [GUARD_UNLESS] = {"unless", ""},
      [GUARD_NULLISH] = {"if", " is null or undefined"},
      [GUARD_CASE] = {"in", ""},
      [GUARD_DEFAULT] = {"if", " matches no case"},
      [GUARD_EACH] = {"for each item of", ""},
      [GUARD_CHOICE] = {"depending on", ""},
  };
  Place place = {file, guard->test};
  if (guard->kind == GUARD_CATCH) return (Condition){place, "after an exception"};
  return (Condition){place, arena_format(draft->arena, "%s `%s`%s", words[guard->kind].before,
                                         code_at(draft, place), words[guard->kind].after)};
}

// A condition that also guards the creation decides whether the object is made, not which edge it takes.
static void add_guards(const Draft *draft, Origin *origin, const Step *step) {
  uint32_t file = origin->place.file;
  const Outline *outline = outline_of(draft->explainer, file);
  Span scope =
      step->function == NONE ? (Span){0, NONE} : draft->facts->functions.items[step->function].place.span;
  Place creation = draft->facts->steps.items[step->creation].place;
  bool follows_creation = creation.file == file && !place_equal(creation, origin->place);
  IdVec found = {0};
  for (uint32_t i = 0; i < outline->guards.count; i++) {
    const Guard *guard = &outline->guards.items[i];
    if (!span_holds(guard->body, origin->place.span) || !span_holds(scope, guard->test)) continue;
    if (follows_creation ? span_holds(guard->body, creation.span) : guard->kind == GUARD_EACH) continue;
    vec_push(draft->arena, &found, i);
  }
  for (uint32_t i = found.count > MAX_CONDITIONS ? found.count - MAX_CONDITIONS : 0; i < found.count; i++) {
    Condition condition = condition_of(draft, file, &outline->guards.items[found.items[i]]);
    vec_push(draft->arena, &origin->conditions, condition);
  }
}

// An edge that only some objects take may depend on a condition around a call in another function.
static void add_call(const Draft *draft, Origin *origin, const Step *step) {
  const Facts *facts = draft->facts;
  if (step->parent == NONE || step->function == NONE || step->flags & STEP_BUILDING) return;
  const Function *function = &facts->functions.items[step->function];
  if (function->parent == NONE || !*function->name) return;
  Condition condition = {{function->place.file, function->head},
                         arena_format(draft->arena, "once `%s` has been called", function->name)};
  vec_push(draft->arena, &origin->conditions, condition);
}

Origin origin_of(const Draft *draft, const Step *step, bool parts) {
  Origin origin = {.place = step_origin_place(draft->facts, step)};
  // An object that the synthetic client constructs has the whole class as its place.
  Place definition = constructor_of(draft->facts, step);
  if (definition.file == origin.place.file && span_holds(origin.place.span, definition.span))
    return (Origin){.place = definition, .code = "(by outside callers)"};
  origin.code = code_at(draft, origin.place);
  if (parts) add_call(draft, &origin, step);
  add_guards(draft, &origin, step);
  return origin;
}
