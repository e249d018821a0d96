// Parses a file, learns its style, and hands each repair to its drafter.
#include "fix/draft.h"
#include "project/files/component.h"
#include "syntax/tree/parse.h"

static Drafter *const drafters[] = {
    [REPAIR_CONSTRUCTOR] = draft_constructor, [REPAIR_EXTEND] = draft_literal,
    [REPAIR_RESHAPE] = draft_literal,         [REPAIR_SPREAD] = draft_spread,
    [REPAIR_DELETE] = draft_delete,           [REPAIR_DOUBLE] = draft_double,
    [REPAIR_OWN_KEYS] = draft_own_keys,       [REPAIR_MAP] = draft_map,
    [REPAIR_NUMBER_MAP] = draft_map,          [REPAIR_BOUNDS] = draft_bounds,
    [REPAIR_TYPE_GUARD] = draft_type_guard,   [REPAIR_COPY] = draft_copy_by_name,
    [REPAIR_COPY_LOOP] = draft_copy_by_name,  [REPAIR_HOIST] = draft_hoist,
    [REPAIR_BARE_TABLE] = draft_bare_table,   [REPAIR_KEY_ONCE] = draft_key_once,
    [REPAIR_SHORTCUT] = draft_shortcut,       [REPAIR_STRING_CALL] = draft_string_call,
    [REPAIR_READ_TEST] = draft_read_test,     [REPAIR_DESCRIPTORS] = draft_descriptors,
};

static const char *newline_of(Text text) {
  const char *feed = memchr(text.bytes, '\n', text.length);
  if (!feed) return spans_lines(text) ? "\r" : "\n";
  return feed > text.bytes && feed[-1] == '\r' ? "\r\n" : "\n";
}

// How far the first block that takes several lines indents its contents.
static const char *indent_unit_of(Draft *draft) {
  EACH_NODE(node, draft->tree->root) {
    const Node *outer = node->parent;
    if (!outer || (outer->kind != NODE_BLOCK && outer->kind != NODE_OBJECT && outer->kind != NODE_CLASS_BODY))
      continue;
    Text inside = indent_at(draft->text, node->span.start),
         outside = indent_at(draft->text, outer->span.start);
    if (inside.length > outside.length)
      return draft_copy(draft, text_between(inside, outside.length, inside.length));
  }
  return "  ";
}

static bool has_eval(const Draft *draft) {
  if (names_find(&draft->tree->names, text_of("eval")) == NONE) return false;
  EACH_NODE(node, draft->tree->root) {
    if (is_global(draft, node, "eval")) return true;
  }
  return false;
}

bool draft_open(Draft *draft, Arena *scratch) {
  const char *path = draft->mentions->files[draft->file].path;
  ComponentScripts scripts = {.code = draft->text, .language = language_of(path)};
  bool is_component = scripts.language == LANGUAGE_COMPONENT;
  if (is_component) scripts = component_scripts(scratch, draft->text);
  SyntaxOptions *options = ARENA_NEW(scratch, SyntaxOptions);
  if (scripts.language == LANGUAGE_TYPESCRIPT) options->dialect = DIALECT_TYPESCRIPT;
  if (scripts.language == LANGUAGE_TSX) options->dialect = DIALECT_TSX;
  draft->tree = tree_parse(scratch, scripts.code, options);
  draft->scopes = scopes_analyse(draft->tree);
  if (draft->tree->problems.count > 0) return false;

  // A component's template sees its variables.
  draft->is_module =
      !is_component && (draft->scopes.is_es_module || ends_with(path, ".mjs") || ends_with(path, ".cjs"));
  draft->is_component = is_component;
  draft->is_typescript = tree_is_typescript(draft->tree);
  draft->has_eval = has_eval(draft);
  draft->has_with = has_kind(draft->tree->root, NODE_WITH);
  draft->hides_nan = draft->has_with || declares(draft, "NaN");
  draft->checks.checks_javascript |= text_contains(draft->text, "@ts-check");
  draft->checks.checks_javascript &= !text_contains(draft->text, "@ts-nocheck");
  draft->newline = newline_of(draft->text);
  draft->indent_unit = indent_unit_of(draft);
  return true;
}

// An edit under such a comment could move the error out from under it, or cure one that is expected.
static bool touches_expected_error(const Draft *draft) {
  for (uint32_t i = 0; is_checked(draft) && i < draft->outcome.edits.count; i++)
    if (is_under_expected_error(draft, draft->outcome.edits.items[i].place.span)) return true;
  return false;
}

void tasks_draft(Arena *arena, const Mentions *mentions, const FileTasks *work) {
  Arena scratch = {0};
  Draft draft = {.arena = arena,
                 .mentions = mentions,
                 .file = work->file,
                 .text = mentions->files[work->file].text,
                 .checks = work->checks};
  bool is_open = draft_open(&draft, &scratch);
  for (uint32_t i = 0; is_open && i < work->tasks.count; i++) {
    Task *task = work->tasks.items[i];
    draft.outcome = (Outcome){0};
    task->is_made = drafters[task->repair->kind](&draft, task->repair) && !touches_expected_error(&draft);
    // The analysis does not see what these do with an object's keys.
    if (draft.outcome.risk && (draft.has_eval || draft.has_with)) task->is_made = false;
    Lines *keys = &draft.outcome.keys; // They may lie in the tree.
    for (uint32_t j = 0; j < keys->count; j++) keys->items[j] = arena_string(arena, keys->items[j]);
    task->outcome = draft.outcome;
  }
  arena_free(&scratch);
}
