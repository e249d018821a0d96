// Keeps TypeScript and JSDoc type-checking, with no type checker: a property is named only where the
// declarations, as written, plainly allow it.
#include "fix/draft.h"
#include "fix/source/jsdoc.h"

// Type aliases can be cyclic.
enum { MAX_TYPE_DEPTH = 8 };

static const Typing ANY = {FIT_ANY, true};
static const Typing UNKNOWN = {FIT_UNKNOWN, false};

// To the end of the type, or of the member, that starts at `at`.
static uint32_t skip_type(Text text, uint32_t at) {
  while (at < text.length) {
    char byte = text.bytes[at];
    if (is_at(text, at, "=>")) {
      at += 2;
    } else if (is_one_of(byte, ";,=)]}>") || skip_comment(text, at) != at) {
      break;
    } else if (is_one_of(byte, "\r\n")) {
      bool goes_on = is_one_of(byte_at(text, skip_trivia(text, at)), "|&") ||
                     is_one_of(byte_at(text, skip_spaces_back(text, at) - 1), "|&:");
      if (!goes_on) break;
      at = skip_trivia(text, at);
    } else {
      at = is_one_of(byte, "([{<") ? skip_brackets(text, at) : at + 1;
    }
  }
  return at;
}

static Text type_from(Text text, uint32_t at) {
  at = skip_trivia(text, at);
  return trimmed(text_between(text, at, skip_type(text, at)));
}

// The text that declares the type of that name, and in `*at` where the name ends; empty if it is not known.
static Text declaration_of(const Draft *draft, Text name, uint32_t *at) {
  Place place = mentions_type(draft->mentions, draft->file, name);
  *at = place.span.end;
  return place.file == NONE ? text_of("") : draft->mentions->files[place.file].text;
}

// Whether the type is `wanted`, takes anything, or is a union or an alias that has such a member.
static bool includes(const Draft *draft, Text type, const char *wanted, uint32_t depth) {
  bool is_found = false;
  for (uint32_t start = 0, at = 0; at <= type.length && depth < MAX_TYPE_DEPTH;) {
    if (is_at(type, at, "=>")) return false; // The rest is what a function returns.
    if (at < type.length && type.bytes[at] != '|') {
      at = is_one_of(type.bytes[at], "([{<") ? skip_brackets(type, at) : at + 1;
      continue;
    }
    Text member = trimmed(text_between(type, start, at));
    uint32_t end;
    Text text = declaration_of(draft, text_between(member, 0, skip_word(member, 0)), &end);
    if (is_at(text, end, "<")) end = skip_brackets(text, end);
    end = skip_trivia(text, end);
    bool is_alias = is_at(text, end, "=") && !ends_at(member, member.length, "]");
    is_found |= text_is(member, wanted) || text_is(member, "any") || text_is(member, "unknown") ||
                text_is(member, "*") ||
                (is_alias && includes(draft, type_from(text, end + 1), wanted, depth + 1));
    start = ++at;
  }
  return is_found;
}

// That of a property which is declared with this type.
static Typing typing_of_value(const Draft *draft, Text type, bool is_optional) {
  if (text_is(type, "any") || text_is(type, "unknown")) return ANY;
  bool takes_numbers = includes(draft, type, "number", 0) || text_is(type, "?number");
  is_optional |= ends_at(type, type.length, "="); // JSDoc's `T=`.
  if ((is_optional && !draft->checks.has_exact_optionals) || includes(draft, type, "undefined", 0))
    return (Typing){FIT_OPTIONAL, takes_numbers};
  bool is_plain = text_is(type, "number") || text_is(type, "string");
  return (Typing){!is_optional && is_plain ? FIT_REQUIRED : FIT_OPEN, takes_numbers};
}

// `at` is just past the member's name.
static Typing typing_of_declaration(const Draft *draft, Text text, uint32_t at) {
  at = skip_blanks(text, at);
  bool is_optional = is_at(text, at, "?");
  if (is_one_of(byte_at(text, at), "?!")) at = skip_blanks(text, at + 1);
  if (is_one_of(byte_at(text, at), "(<")) return typing_of_value(draft, text_of("Function"), is_optional);
  // With no annotation, the first value would become the type.
  return is_at(text, at, ":") ? typing_of_value(draft, type_from(text, at + 1), is_optional) : UNKNOWN;
}

// That of any key, under an index signature of this type.
static Typing typing_of_entry(const Draft *draft, Text type) {
  Typing typing = typing_of_value(draft, type, false);
  if (typing.fit == FIT_REQUIRED) typing.fit = FIT_OPEN;
  return typing;
}

static Typing typing_in_body(const Draft *draft, Text body, const char *name) {
  Typing typing = UNKNOWN;
  for (uint32_t at = skip_trivia(body, 1); at + 1 < body.length;) {
    if (is_at(body, at, "readonly ")) at = skip_trivia(body, skip_word(body, at));
    uint32_t end = skip_word(body, at);
    if (text_is(text_between(body, at, end), name)) return typing_of_declaration(draft, body, end);
    if (is_at(body, at, "[") && is_at(body, skip_word(body, at + 1), ": string]:"))
      typing = typing_of_entry(draft, type_from(body, skip_brackets(body, at) + 1));
    end = skip_type(body, at);
    at = skip_trivia(body, end > at ? end : at + 1);
  }
  return typing;
}

static Typing typing_in(const Draft *draft, Text type, const char *name, uint32_t depth);

static Typing typing_in_typedef(const Draft *draft, Text comment, const char *name, uint32_t depth) {
  bool is_optional;
  Text type = doc_named_type(comment, "@prop", name, &is_optional);
  if (type.length) return typing_of_value(draft, type, is_optional);
  return text_contains(comment, "@prop") ? UNKNOWN
                                         : typing_in(draft, doc_type(comment, "@typedef"), name, depth);
}

static Typing typing_in_named(const Draft *draft, Text type_name, const char *name, uint32_t depth) {
  uint32_t at;
  Text text = declaration_of(draft, type_name, &at);
  if (!text.length) return UNKNOWN;
  uint32_t before = skip_spaces_back(text, at - type_name.length);
  if (ends_at(text, before, "}") || ends_at(text, before, "@typedef"))
    return typing_in_typedef(draft, doc_typedef(text, at), name, depth);
  at = skip_trivia(text, at);
  if (is_at(text, at, "<")) at = skip_trivia(text, skip_brackets(text, at));
  if (is_at(text, at, "=")) return typing_in(draft, type_from(text, at + 1), name, depth);
  Typing inherited = UNKNOWN;
  while (is_at(text, at, "extends") || is_at(text, at, ",")) {
    uint32_t start = skip_trivia(text, is_at(text, at, ",") ? at + 1 : skip_word(text, at));
    at = skip_word(text, start);
    if (is_at(text, at, "<")) at = skip_brackets(text, at);
    if (!inherited.fit) inherited = typing_in(draft, text_between(text, start, at), name, depth);
    at = skip_trivia(text, at);
  }
  if (!is_at(text, at, "{")) return UNKNOWN;
  Typing own = typing_in_body(draft, text_between(text, at, skip_brackets(text, at)), name);
  return own.fit ? own : inherited;
}

static Typing typing_in(const Draft *draft, Text type, const char *name, uint32_t depth) {
  if (text_is(type, "any") || text_is(type, "*")) return ANY;
  if (depth == MAX_TYPE_DEPTH) return UNKNOWN;
  uint32_t head = skip_word(type, 0);
  uint32_t end = is_one_of(byte_at(type, head), "{<") ? skip_brackets(type, head) : head;
  Text rest = trimmed(text_between(type, end, type.length));
  if (end == 0 || !(rest.length == 0 || text_is(rest, "| null") || text_is(rest, "| undefined")))
    return UNKNOWN;
  if (head == 0)
    return is_at(type, 0, "{") ? typing_in_body(draft, text_between(type, 0, end), name) : UNKNOWN;
  if (is_at(type, 0, "Record<string,") || is_at(type, 0, "Object<string,"))
    return typing_of_entry(draft, trimmed(text_between(type, head + (uint32_t)strlen("<string,"), end - 1)));
  if (!is_at(type, 0, "Partial<"))
    return typing_in_named(draft, text_between(type, 0, head), name, depth + 1);
  Typing whole = typing_in(draft, trimmed(text_between(type, head + 1, end - 1)), name, depth + 1);
  if (whole.fit > FIT_ANY) whole.fit = draft->checks.has_exact_optionals ? FIT_OPEN : FIT_OPTIONAL;
  return whole;
}

static Text documented_type(const Draft *draft, const Node *name) {
  if (name->kind == NODE_PARAMETERS) return doc_type(doc_of(draft->text, name->parent), "@return");
  if (name->role != ROLE_PARAMETER) return doc_type(doc_of(draft->text, name), "@type");
  bool is_optional;
  return doc_named_type(doc_of(draft->text, function_around(name)), "@param", name_of(draft, name),
                        &is_optional);
}

// The declared type of a variable or a field, or after parameters that of the result; empty if there is none.
static Text annotation_after(const Draft *draft, const Node *name, uint32_t end) {
  if (!draft->is_typescript) return documented_type(draft, name);
  uint32_t at = skip_trivia(draft->text, name->span.end);
  if (is_one_of(byte_at(draft->text, at), "?!")) at = skip_trivia(draft->text, at + 1);
  if (at >= end || !is_at(draft->text, at, ":")) return text_of("");
  return type_from(text_between(draft->text, 0, end), at + 1);
}

static Text element_type(Text type) {
  if (ends_at(type, type.length, "[]")) return text_between(type, 0, type.length - 2);
  return is_at(type, 0, "Array<") ? text_between(type, 6, type.length - 1) : text_of("?");
}

static const Node *class_body_around(const Node *node) {
  do {
    node = function_around(node);
  } while (node->flags & IS_ARROW);
  return node->parent && node->parent->parent && node->parent->parent->kind == NODE_CLASS_BODY
             ? node->parent->parent
             : NULL;
}

// The declared type of a variable or of `this.name`; "?" if it is not known.
static Text declared_type(const Draft *draft, const Node *reference) {
  Text type = text_of("");
  if (reference->kind == NODE_MEMBER && reference->first->kind == NODE_THIS && class_body_around(reference)) {
    const Node *field = class_field(draft, class_body_around(reference), name_of(draft, reference));
    if (field) type = annotation_after(draft, field->first, field->span.end);
  } else if (reference->kind == NODE_IDENTIFIER && reference->binding && reference->binding->function) {
    EACH_NODE(node, reference->binding->function->node) {
      if (node->kind != NODE_IDENTIFIER || node->binding != reference->binding) continue;
      if (node->role == ROLE_READ || node->role == ROLE_ASSIGN) continue;
      if (node->parent->kind != NODE_PAIR) type = annotation_after(draft, node, node->parent->span.end);
      break;
    }
  }
  return type.length ? type : text_of("?");
}

// What the context expects of an expression: empty if its type is inferred, "?" if that is not known.
static Text expected_type(const Draft *draft, const Node *node) {
  const Node *parent = node->parent;
  uint32_t after = skip_trivia(draft->text, node->span.end);
  if (is_at(draft->text, after, "satisfies") || ends_at(draft->text, node->span.start, ">"))
    return text_of("?");
  switch (parent->kind) {
    case NODE_DECLARATOR: return annotation_after(draft, parent->first, node->span.start);
    case NODE_INITIALISER: return annotation_after(draft, parent->parent->first, node->span.start);
    case NODE_ASSIGN: {
      Text documented = draft->is_typescript ? text_of("") : documented_type(draft, parent);
      return documented.length ? documented : declared_type(draft, parent->first);
    }
    case NODE_ARRAY:
      return parent->parent->kind == NODE_ARRAY ? text_of("?") : element_type(expected_type(draft, parent));
    case NODE_ARGUMENTS: {
      const Node *callee = parent->parent->first;
      bool is_pushed = callee->kind == NODE_MEMBER && strcmp(name_of(draft, callee), "push") == 0;
      return is_pushed ? element_type(declared_type(draft, callee->first)) : text_of("?");
    }
    case NODE_RETURN:
    case NODE_FUNCTION: {
      const Node *function = function_around(node), *parameters = node_find(function, NODE_PARAMETERS);
      if (!parameters) return text_of("?");
      uint32_t end = skip_spaces_back(draft->text, function->last->span.start);
      while (ends_at(draft->text, end, "(")) end = skip_spaces_back(draft->text, end - 1);
      return annotation_after(draft, parameters, ends_at(draft->text, end, "=>") ? end - 2 : end);
    }
    default: return text_of("?");
  }
}

// Whether JSDoc says something of the place that the literal goes to, though not plainly what.
static bool goes_to_documented_type(const Draft *draft, const Node *literal) {
  const Node *node = literal;
  for (NodeKind outer = node->parent->kind;
       outer == NODE_PAIR || outer == NODE_OBJECT || outer == NODE_ARRAY || outer == NODE_CONDITIONAL ||
       outer == NODE_LOGICAL;
       outer = node->parent->kind)
    node = node->parent;
  if (node->parent->kind == NODE_ARGUMENTS && text_contains(draft->text, "@param {")) return true;
  Text type = expected_type(draft, node);
  if (type.length && !text_is(type, "?")) return true;
  bool is_result = node->parent->kind == NODE_RETURN || node->parent->kind == NODE_FUNCTION;
  return text_contains(doc_of(draft->text, is_result ? function_around(node) : node),
                       is_result ? "@type" : "@satisfies");
}

static Typing documented_typing(const Draft *draft, const Node *literal, const char *name) {
  uint32_t before = skip_spaces_back(draft->text, literal->span.start);
  Text type = ends_at(draft->text, before, "(") ? doc_type(doc_before(draft->text, before - 1), "@type")
                                                : text_of("");
  if (!type.length) type = expected_type(draft, literal);
  if (text_is(type, "Object") || text_is(type, "object")) return ANY;
  if (type.length && !text_is(type, "?")) return typing_in(draft, type, name, 0);
  // The checker would take the key's type from its first value.
  return draft->checks.checks_javascript || goes_to_documented_type(draft, literal) ? UNKNOWN : ANY;
}

Typing typing_of_literal(const Draft *draft, const Node *literal, const char *name) {
  if (!draft->is_typescript) return documented_typing(draft, literal, name);
  uint32_t after = skip_blanks(draft->text, literal->span.end);
  bool is_cast = is_at(draft->text, after, "as ");
  return typing_in(draft, is_cast ? type_from(draft->text, after + 3) : expected_type(draft, literal), name,
                   0);
}

Typing typing_of_field(const Draft *draft, const Node *field) {
  if (draft->is_typescript) return typing_of_declaration(draft, draft->text, field->first->span.end);
  Text type = documented_type(draft, field);
  return type.length ? typing_of_value(draft, type, false) : ANY;
}

Typing typing_of_stores(const Draft *draft, const char *name) {
  EACH_NODE(node, draft->tree->root) {
    bool is_declaration =
        node->kind == NODE_MEMBER && strcmp(name_of(draft, node), name) == 0 &&
        (node->first->kind == NODE_THIS || strcmp(name_of(draft, node->first), "prototype") == 0);
    Text type = is_declaration ? doc_type(doc_before(draft->text, node->span.start), "@type") : text_of("");
    if (type.length) return typing_of_value(draft, type, false);
  }
  return ANY;
}

Typing typing_of_member(const Draft *draft, const Node *receiver, const char *name) {
  if (receiver->kind == NODE_THIS) {
    const Node *body = class_body_around(receiver), *field = body ? class_field(draft, body, name) : NULL;
    if (field) return typing_of_field(draft, field);
    return draft->is_typescript ? UNKNOWN : typing_of_stores(draft, name);
  }
  if (receiver->flags & IS_PARENTHESISED) return draft->is_typescript ? UNKNOWN : ANY;
  Text type = declared_type(draft, receiver);
  bool is_untyped = text_is(type, "?") ? !draft->checks.checks_javascript
                                       : text_is(type, "Object") || text_is(type, "object");
  return !draft->is_typescript && is_untyped ? ANY : typing_in(draft, type, name, 0);
}

Text annotation_of(const Draft *draft, const Node *name) {
  return annotation_after(draft, name, name->parent->span.end);
}

bool is_declared_as(const Draft *draft, const Node *reference, const char *type) {
  return text_is(declared_type(draft, reference), type);
}

// Code that type-checks today shows it too: `this.name` in the class, or a literal that is a part of it.
bool is_declared_member(const Draft *draft, const Node *class_node, const char *name) {
  const Node *body = node_find(class_node, NODE_CLASS_BODY), *field = class_field(draft, body, name);
  const char *class_name = name_of(draft, class_node->first);
  if (draft->checks.has_exact_optionals) return false;
  if (field) return !(field->flags & IS_ABSTRACT);
  if (draft_mentions(draft, MENTION_READ_ONLY, name)) return false;
  EACH_NODE(node, body) {
    if (node->kind == NODE_METHOD && node->parent == body && !is_static(node) &&
        strcmp(name_of(draft, node->first), name) == 0)
      return true;
    if (node->kind != NODE_MEMBER || node->first->kind != NODE_THIS ||
        node->first->flags & IS_PARENTHESISED || strcmp(name_of(draft, node), name) != 0 ||
        class_body_around(node) != body || is_under_expected_error(draft, node->span))
      continue;
    const Node *member = node;
    while (member->parent != body) member = member->parent;
    if (!is_static(member)) return true;
  }
  // An interface of the class's name declares what mixins add, perhaps by way of files that hold only types.
  return typing_in(draft, text_of(class_name), name, 0).fit ||
         is_mixed_into(draft->mentions, draft->file, class_name, name) ||
         (draft_mentions(draft, MENTION_TYPE, class_name) &&
          is_used_on(draft->mentions, draft->file, class_name, name));
}

bool is_under_expected_error(const Draft *draft, Span span) {
  uint32_t line = (uint32_t)(indent_at(draft->text, span.start).bytes - draft->text.bytes);
  Text above = indent_at(draft->text, skip_spaces_back(draft->text, line));
  Text touched = text_between(draft->text, (uint32_t)(above.bytes - draft->text.bytes), span.end);
  return text_contains(touched, "@ts-expect-error") || text_contains(touched, "@ts-ignore");
}

// `undefined!` has the type `never`, which every type takes. JavaScript has nothing like it.
const char *typed_initial_value(Draft *draft, const RepairKey *key, Typing typing) {
  if (typing.fit == FIT_UNKNOWN) return NULL;
  const char *initial_value = initial_value_source(draft, key);
  if (key->initial_value == INITIAL_INHERITED ||
      (typing.takes_numbers && strcmp(initial_value, "undefined") != 0))
    return initial_value;
  if (typing.fit == FIT_ANY || typing.fit == FIT_OPTIONAL || draft->checks.has_lax_nulls) return "undefined";
  return draft->is_typescript ? "undefined!" : NULL;
}

void initialise_field(Draft *draft, const Node *field, const char *value) {
  uint32_t mark = skip_blanks(draft->text, field->first->span.end);
  if (is_at(draft->text, mark, "!")) draft_replace(draft, (Span){mark, mark + 1}, "");
  draft_insert(draft, field->span.end,
               draft_format(draft, " = %s%s", value, may_run_on(draft, field->span.end) ? ";" : ""));
}
