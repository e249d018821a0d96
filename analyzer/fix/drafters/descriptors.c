// `Object.create(p, Object.getOwnPropertyDescriptors(o))` becomes a loop that stores the ordinary properties,
// and leaves only the others to V8's runtime.
#include "fix/draft.h"

// The `o`, or NULL if the call is not of that form.
static const Node *copied_by(const Draft *draft, const Node *call) {
  if (!is_call_of(draft, call, "Object", "create") || node_count(call->last) != 2 ||
      node_find(call->last, NODE_SPREAD))
    return NULL;
  const Node *listing = call->last->last;
  bool is_copy =
      is_call_of(draft, listing, "Object", "getOwnPropertyDescriptors") && node_count(listing->last) == 1;
  return is_copy && !(listing->flags & IS_PARENTHESISED) ? listing->last->first : NULL;
}

// The test of `in` keeps a store from an inherited setter.
static const char *loop_text(Draft *draft, const Node *statement, const char *from, const char *to) {
  const char *key = free_name(draft, statement, (const char *[]){"key", "name", "ownKey", NULL});
  const char *own = free_name(draft, statement, (const char *[]){"own", "descriptor", "property", NULL});
  if (!key || !own) return NULL;
  const char *end = ends_at(draft->text, statement->span.end, ";") ? ";" : "";
  const struct {
    uint32_t depth;
    const char *text;
  } lines[] = {
      {0, draft_format(draft, "for (const %s of Reflect.ownKeys(%s)) {", key, from)},
      {1, draft_format(draft, "const %s = Object.getOwnPropertyDescriptor(%s, %s)%s", own, from, key, end)},
      {1, draft_format(draft, "if (%s.writable && %s.enumerable && %s.configurable && !(%s in %s)) {", own,
                       own, own, key, to)},
      {2, draft_format(draft, "%s[%s] = %s.value%s", to, key, own, end)},
      {1, "} else {"},
      {2, draft_format(draft, "Object.defineProperty(%s, %s, %s)%s", to, key, own, end)},
      {1, "}"},
      {0, "}"},
  };
  const char *indent = draft_copy(draft, indent_at(draft->text, statement->span.start));
  Buffer text = {.arena = draft->arena};
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    buffer_format(&text, "%s%s", draft->newline, indent);
    for (uint32_t depth = 0; depth < lines[i].depth; depth++) buffer_add_string(&text, draft->indent_unit);
    buffer_add_string(&text, lines[i].text);
  }
  return buffer_string(&text);
}

bool draft_descriptors(Draft *draft, const Repair *repair) {
  const Node *call = node_around(draft, repair->place.span, NODE_CALL);
  if (call && !copied_by(draft, call) && call->parent->kind == NODE_ARGUMENTS) call = call->parent->parent;
  const Node *source = call ? copied_by(draft, call) : NULL;
  if (!source || !is_reference(draft, source) || source->kind == NODE_MEMBER || is_checked(draft) ||
      !is_modern(draft) || declares(draft, "Reflect"))
    return false;
  Holder holder = holder_of(call);
  if (!holder.next || holder.target->kind != NODE_IDENTIFIER ||
      is_same_reference(draft, holder.target, source))
    return false;
  const Node *prototype = call->last->first;
  Span dropped = {prototype->span.end, call->last->last->span.end};
  uint32_t after = skip_trailing_comments(draft->text, holder.statement->span.end);
  const char *loop =
      loop_text(draft, holder.statement, source_of(draft, source), source_of(draft, holder.target));
  if (!loop || prototype->flags & IS_PARENTHESISED || text_contains(tree_text(draft->tree, dropped), "/") ||
      !ends_line(draft->text, after) || statement_end(draft, holder.statement) != holder.statement->span.end)
    return false;
  draft_replace(draft, dropped, "");
  draft_insert(draft, after, loop);
  draft->outcome.title = "copy the ordinary properties with plain stores";
  draft_risk(draft, "a primitive can no longer be copied, and a proxy sees other calls");
  return true;
}
