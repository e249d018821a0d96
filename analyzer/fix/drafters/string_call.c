// `text.charCodeAt(i)` becomes `String.prototype.charCodeAt.call(text, i)`, which needs no cache for `text`.
#include "fix/draft.h"
#include "os/path.h"

// `if (typeof variable !== 'string')`, with a body that ends by leaving the function.
static bool rejects_others(const Draft *draft, const Node *statement, const Node *variable) {
  if (statement->kind != NODE_IF) return false;
  const Node *test = statement->first, *exit = test->next;
  if (exit->kind == NODE_BLOCK) exit = exit->last;
  if (!exit || (exit->kind != NODE_THROW && exit->kind != NODE_RETURN) || test->kind != NODE_BINARY ||
      (test->op != OP_NOT_SAME && test->op != OP_NOT_EQUAL))
    return false;
  return test->first->kind == NODE_UNARY && test->first->op == OP_TYPEOF &&
         is_same_reference(draft, test->first->first, variable) && test->last->kind == NODE_STRING &&
         strcmp(name_of(draft, test->last), "string") == 0;
}

static bool is_known_string(const Draft *draft, const Node *value) {
  if (is_surely(draft, value, PRIMITIVE_STRING)) return true;
  if (value->kind != NODE_IDENTIFIER || !value->binding || value->binding->is_reassigned) return false;
  for (const Node *node = value; node->parent; node = node->parent) {
    for (const Node *before = node->parent->first; node->parent->kind == NODE_BLOCK && before != node;
         before = before->next)
      if (rejects_others(draft, before, value)) return true;
  }
  return false;
}

// Methods with overloads are left out, as `call` would have the type of the last alone.
static bool suits(const Draft *draft, const Repair *repair, const Node *member) {
  Text name = text_of(name_of(draft, member));
  // Without `strictBindCallApply` the result is `any`, and so are the parameters of a callback that follows.
  if (is_checked(draft) && member->parent->parent->kind == NODE_MEMBER) return false;
  // Other objects that have the method, as arrays and buffers have these, may come in another run.
  bool is_shared = name_is_among(name, "includes indexOf lastIndexOf slice");
  if (!is_shared &&
      !name_is_among(name, "charAt charCodeAt codePointAt endsWith startsWith substr substring"))
    return false;
  return !(is_shared || repair->is_observed) || is_known_string(draft, member->first);
}

bool draft_string_call(Draft *draft, const Repair *repair) {
  const Node *member = node_around(draft, repair->place.span, NODE_MEMBER);
  const Node *call = member ? plain_call_of(member) : NULL;
  if (!call || !is_reference(draft, member->first) || !suits(draft, repair, member) ||
      declares(draft, "String"))
    return false;
  const Node *text = member->first, *first = call->last->first;
  const char *name = name_of(draft, member);
  const char *opening = draft_format(draft, ".%s(", name);
  if (!is_at(draft->text, text->span.end, opening)) return false;
  Span between = {text->span.end, text->span.end + (uint32_t)strlen(opening)};
  draft_insert(draft, text->span.start, draft_format(draft, "String.prototype.%s.call(", name));
  draft_replace(draft, between, !first ? "" : is_space(byte_at(draft->text, between.end)) ? "," : ", ");
  draft->outcome.title = "take the methods of strings from `String.prototype`";
  draft_risk(draft, "a value that is no string is converted to one, and its own method is not called");
  return true;
}
