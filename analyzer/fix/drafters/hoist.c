// Moves a class, a constructor with its methods, or a prototype out of the function that makes it anew on
// each call.
#include "fix/draft.h"
#include "fix/source/jsdoc.h"

typedef struct {
  const Node *name;
  const Node *first, *last; // The statements that define it.
  const Node *function;     // The one that they are in,
  const Node *host;         // and the statement that it is in, before which they will stand.
} Move;

static bool is_within(const Node *node, uint32_t start, uint32_t end) {
  return start <= node->span.start && node->span.end <= end;
}

// A value that is the same whenever it is made, and that holds no state.
static bool is_inert(const Node *value) {
  if (value->kind != NODE_OBJECT)
    return value->kind == NODE_FUNCTION || (value->kind >= NODE_NULL && value->kind <= NODE_STRING);
  EACH_CHILD(entry, value) {
    if (entry->kind == NODE_SPREAD || entry->first->kind == NODE_COMPUTED) return false;
    if (entry->kind == NODE_PAIR && (entry->last->kind == NODE_OBJECT || !is_inert(entry->last)))
      return false;
  }
  return true;
}

static bool is_inert_class(const Node *definition) {
  const Node *heritage = node_find(definition, NODE_HERITAGE);
  if (has_kind(definition, NODE_DECORATOR) || (heritage && heritage->first->kind != NODE_IDENTIFIER))
    return false;
  EACH_CHILD(member, node_find(definition, NODE_CLASS_BODY)) {
    if (member->kind == NODE_STATIC_BLOCK || (member->kind == NODE_FIELD && is_static(member))) return false;
    const Node *key = member->first->kind == NODE_COMPUTED ? member->first->first : NULL;
    if (key && (key->kind != NODE_MEMBER || key->first->kind != NODE_IDENTIFIER || key->first->binding))
      return false;
  }
  return true;
}

// `F.prototype.name = value` or `F.prototype = { ... }`.
static bool extends_prototype(const Draft *draft, const Node *statement, const Node *name) {
  const Node *store = named_store(statement);
  if (!store || !is_inert(store->last)) return false;
  const Node *target = store->first->first->kind == NODE_MEMBER ? store->first->first : store->first;
  if (target != store->first && store->last->kind == NODE_OBJECT) return false;
  return strcmp(name_of(draft, target), "prototype") == 0 && is_same_reference(draft, target->first, name);
}

static bool find_definition(const Draft *draft, const Node *value, Move *move) {
  bool is_declared = value->flags & IS_DECLARATION;
  const Node *statement = is_declared ? value : value->parent->parent;
  if (!is_declared && (value->parent->kind != NODE_DECLARATOR || statement->first != statement->last))
    return false;
  *move = (Move){is_declared ? value->first : value->parent->first, statement, statement,
                 function_around(statement), NULL};
  if (move->name->kind != NODE_IDENTIFIER || !move->name->binding || move->name->binding->is_reassigned)
    return false;
  if (move->function->kind != NODE_FUNCTION || statement->parent != move->function->last) return false;
  while (value->kind == NODE_FUNCTION && extends_prototype(draft, move->last->next, move->name))
    move->last = move->last->next;
  move->host = move->function;
  while (move->host->parent->kind != NODE_PROGRAM && move->host->parent->kind != NODE_BLOCK) {
    move->host = move->host->parent;
    // It could see what is private to a class, or the variables of a function or a loop in between.
    if (move->host->kind == NODE_FUNCTION || move->host->kind == NODE_CASE ||
        move->host->kind == NODE_FOR_EACH || move->host->kind == NODE_FOR || move->host->kind == NODE_CATCH)
      return false;
  }
  return value->kind == NODE_CLASS ? is_inert_class(value) : is_inert(value);
}

// Whether the moved code would mean the same before the host.
static bool is_self_contained(const Draft *draft, const Move *move) {
  for (const Node *statement = move->first; statement != move->last->next; statement = statement->next) {
    EACH_NODE(node, statement) {
      bool is_named =
          node->kind == NODE_IDENTIFIER || node->kind == NODE_THIS || node->kind == NODE_PRIVATE_NAME;
      const Binding *binding = is_named ? node->binding : NULL;
      if (node->flags & IS_ARROW && function_around(node) == move->function &&
          (has_kind(node, NODE_SUPER) || has_kind(node, NODE_NEW_TARGET)))
        return false;
      if (!binding || binding == move->name->binding) continue;
      const Node *owner = binding->function ? binding->function->node : NULL;
      if (owner == move->function && binding->name != move->name->name && node->kind != NODE_PRIVATE_NAME)
        return false;
      if (node->kind == NODE_PRIVATE_NAME && has_kind(move->host, NODE_CLASS_BODY) &&
          move->host != move->function && function_around(move->function) != function_around(move->host))
        return false;
      if (node->kind == NODE_PRIVATE_NAME && move->function->parent->kind == NODE_METHOD) return false;
      // A base class must exist by then.
      if (node->parent->kind == NODE_HERITAGE && binding->kind != BINDING_IMPORT &&
          !is_defined_before(draft, node, move->host))
        return false;
    }
  }
  return true;
}

static bool leads_to_class(const Draft *draft, const Node *node) {
  if (node->kind != NODE_MEMBER) return false;
  const char *name = name_of(draft, node);
  return strcmp(name, "constructor") == 0 || strcmp(name, "__proto__") == 0 ||
         strcmp(name, "getPrototypeOf") == 0;
}

// Whether the rest of the file only makes instances with it, never gets from one to its class, and has
// nothing else of that name.
static bool stays_unchanged(const Draft *draft, const Move *move) {
  EACH_NODE(node, draft->tree->root) {
    if (leads_to_class(draft, node)) return false;
    if (node->kind != NODE_IDENTIFIER || node->name != move->name->name) continue;
    if (!is_within(node, move->function->span.start, move->function->span.end)) return false;
    bool is_definition = function_around(node) == move->function &&
                         is_within(node, move->first->span.start, move->last->span.end);
    const Node *use = node->parent;
    bool is_plain =
        (use->kind == NODE_NEW && use->first == node) || (use->kind == NODE_ARGUMENTS && use->first == node &&
                                                          is_call_of(draft, use->parent, "Object", "create"));
    if (node != move->name && !is_definition && !is_plain) return false;
  }
  return true;
}

// A declared function can be called from above its declaration, before the moved code would have run.
static bool may_run_earlier(const Draft *draft, const Move *move) {
  for (const Node *before = move->host->parent->first; before != move->host; before = before->next) {
    const Node *declaration = before->kind == NODE_EXPORT ? before->first : before;
    if (declaration->kind == NODE_FUNCTION ||
        !(has_kind(before, NODE_CALL) || has_kind(before, NODE_NEW) || has_kind(before, NODE_RETURN)))
      continue;
    if (declaration->kind == NODE_CLASS && is_inert_class(declaration)) continue;
    EACH_NODE(node, before) {
      if (node->kind == NODE_IDENTIFIER && node->binding && node->binding->is_function &&
          function_named(draft, node) &&
          !is_within(function_named(draft, node), before->span.start, before->span.end))
        return true;
    }
  }
  return false;
}

// Types that the function declares would be out of reach.
static bool has_local_types(const Draft *draft, const Move *move) {
  Text before = text_between(draft->text, move->host->span.start, move->first->span.start);
  Text after = text_between(draft->text, move->last->span.end, move->function->span.end);
  Text moved = text_between(draft->text, move->first->span.start, move->last->span.end);
  for (uint32_t i = 0; i < draft->tree->type_definitions.count; i++) {
    Span span = draft->tree->type_definitions.items[i];
    bool is_moved = span.start >= move->first->span.start && span.end <= move->last->span.end;
    if (!is_moved && span.start >= move->host->span.start && span.start < move->function->span.end)
      return true;
  }
  return text_contains(before, "interface ") || text_contains(after, "interface ") ||
         text_contains(before, "@template") || text_contains(moved, "typeof ");
}

// The start of the line of the first comment that stands directly above `at`, or else of its own line.
static uint32_t start_with_comments(const Draft *draft, const Node *statement) {
  Text text = draft->text;
  uint32_t at = statement->parent->span.start + (statement->parent->kind == NODE_BLOCK),
           start = statement->span.start;
  for (const Node *before = statement->parent->first; before != statement; before = before->next)
    at = before->span.end;
  uint32_t first = NONE;
  for (at = skip_spaces(text, at); at < start && skip_comment(text, at) != at;) {
    if (first == NONE && starts_line(text, at)) first = at;
    uint32_t end = skip_comment(text, at), breaks = 0;
    for (at = end; is_space(byte_at(text, at)); at++) breaks += text.bytes[at] == '\n';
    if (breaks > 1) first = NONE;
  }
  return first != NONE && at == start ? first : start;
}

bool draft_hoist(Draft *draft, const Repair *repair) {
  const Node *value = node_at(draft, repair->place.span, NODE_OBJECT);
  if (!value) value = definition_at(draft, repair->place.span);
  Move move;
  if (!value || !find_definition(draft, value, &move) || !is_self_contained(draft, &move) ||
      !stays_unchanged(draft, &move))
    return false;
  bool is_outermost = move.host->parent->kind == NODE_PROGRAM;
  if ((is_outermost && is_script(draft)) || (is_checked(draft) && has_local_types(draft, &move)))
    return false;
  const Node *host = move.host->kind == NODE_EXPORT ? move.host->first : move.host;
  if (host->kind == NODE_FUNCTION && may_run_earlier(draft, &move)) return false;
  // Overloads must stay with their function, and a directive first in its own.
  if (draft->is_typescript && host->kind == NODE_FUNCTION && host->first->kind == NODE_IDENTIFIER &&
      text_contains(text_between(draft->text, 0, move.host->span.start),
                    draft_format(draft, "function %s", name_of(draft, host->first))))
    return false;
  if (move.function->last->first->kind == NODE_EXPRESSION_STATEMENT &&
      move.function->last->first->first->kind == NODE_STRING)
    return false;

  Span moved = {start_with_comments(draft, move.first),
                skip_trailing_comments(draft->text, move.last->span.end)};
  uint32_t target = start_with_comments(draft, move.host), next = skip_spaces(draft->text, moved.end);
  if (!starts_line(draft->text, target) || may_run_on(draft, next) || may_run_on(draft, target)) return false;
  Text indent = indent_at(draft->text, target);
  const char *text =
      reindented(draft, move.function->last, moved, indent_at(draft->text, moved.start), indent);
  if (!text) return false;
  draft_insert(
      draft, target,
      draft_format(draft, "%s%s%s%s", text, draft->newline, draft->newline, draft_copy(draft, indent)));
  draft_replace(draft, (Span){moved.start, next}, "");
  draft->outcome.title = draft_format(draft, "move `%s` out of the function", name_of(draft, move.name));
  draft_risk(draft, "the objects of all calls share one prototype");
  return true;
}
