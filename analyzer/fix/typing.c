// Keeps TypeScript type-checking, with no type checker: a property is named only where the declarations, as
// written, plainly allow it.
#include "fix/draft.h"

enum { MAX_TYPE_DEPTH = 8 };

static const Typing ANY = {FIT_ANY, true};
static const Typing UNKNOWN = {FIT_UNKNOWN, false};
static const Typing OPEN = {FIT_OPEN, false};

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

// `at` is just past the member's name.
static Typing typing_of_declaration(const Draft *draft, Text text, uint32_t at) {
  at = skip_blanks(text, at);
  bool is_optional = is_at(text, at, "?");
  if (is_one_of(byte_at(text, at), "?!")) at = skip_blanks(text, at + 1);
  if (!is_at(text, at, ":")) return OPEN;
  Text type = type_from(text, at + 1);
  if (text_is(type, "any") || text_is(type, "unknown")) return ANY;
  bool takes_numbers = text_is(type, "number") || is_at(type, 0, "number |");
  if ((is_optional && !draft->has_exact_optionals) ||
      (ends_at(type, type.length, "| undefined") && !text_contains(type, "=>")))
    return (Typing){FIT_OPTIONAL, takes_numbers};
  bool is_plain = text_is(type, "number") || text_is(type, "string");
  return (Typing){!is_optional && is_plain ? FIT_REQUIRED : FIT_OPEN, takes_numbers};
}

static Typing typing_in_body(const Draft *draft, Text body, const char *name) {
  Typing typing = UNKNOWN;
  for (uint32_t at = skip_trivia(body, 1); at + 1 < body.length;) {
    if (is_at(body, at, "readonly ")) at = skip_trivia(body, skip_word(body, at));
    uint32_t end = skip_word(body, at);
    if (text_is(text_between(body, at, end), name)) return typing_of_declaration(draft, body, end);
    if (is_at(body, at, "[") && is_at(body, skip_word(body, at + 1), ": string]")) typing = OPEN;
    end = skip_type(body, at);
    at = skip_trivia(body, end > at ? end : at + 1);
  }
  return typing;
}

static Typing typing_in(const Draft *draft, Text type, const char *name, uint32_t depth);

static Typing typing_in_named(const Draft *draft, Text type_name, const char *name, uint32_t depth) {
  Place place = mentions_type(draft->mentions, draft->file, type_name);
  if (place.file == NONE) return UNKNOWN;
  Text text = draft->mentions->files[place.file].text;
  uint32_t at = skip_trivia(text, place.span.end);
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
  if (text_is(type, "any")) return ANY;
  if (depth == MAX_TYPE_DEPTH) return UNKNOWN;
  uint32_t head = skip_word(type, 0);
  uint32_t end = is_one_of(byte_at(type, head), "{<") ? skip_brackets(type, head) : head;
  Text rest = trimmed(text_between(type, end, type.length));
  if (end == 0 || !(rest.length == 0 || text_is(rest, "| null") || text_is(rest, "| undefined")))
    return UNKNOWN;
  if (head == 0)
    return is_at(type, 0, "{") ? typing_in_body(draft, text_between(type, 0, end), name) : UNKNOWN;
  if (is_at(type, 0, "Record<string, any>") || is_at(type, 0, "Record<string, unknown>")) return ANY;
  if (is_at(type, 0, "Record<string,")) return (Typing){FIT_OPEN, is_at(type, 0, "Record<string, number>")};
  if (!is_at(type, 0, "Partial<"))
    return typing_in_named(draft, text_between(type, 0, head), name, depth + 1);
  Typing whole = typing_in(draft, trimmed(text_between(type, head + 1, end - 1)), name, depth + 1);
  if (whole.fit > FIT_ANY) whole.fit = draft->has_exact_optionals ? FIT_OPEN : FIT_OPTIONAL;
  return whole;
}

Text annotation_after(const Draft *draft, const Node *name, uint32_t end) {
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
    case NODE_ASSIGN: return declared_type(draft, parent->first);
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

Typing typing_of_literal(const Draft *draft, const Node *literal, const char *name) {
  if (!draft->is_typescript) return ANY;
  uint32_t after = skip_blanks(draft->text, literal->span.end);
  bool is_cast = is_at(draft->text, after, "as ");
  Text type = is_cast ? type_from(draft->text, after + 3) : expected_type(draft, literal);
  Typing typing = typing_in(draft, type, name, 0);
  // An assertion does not object to a further property. An inferred type would come to require it.
  return !typing.fit && is_cast && !text_is(type, "const") ? OPEN : typing;
}

Typing typing_of_field(const Draft *draft, const Node *field) {
  return draft->is_typescript ? typing_of_declaration(draft, draft->text, field->first->span.end) : ANY;
}

Typing typing_of_member(const Draft *draft, const Node *receiver, const char *name) {
  if (!draft->is_typescript) return ANY;
  if (receiver->flags & IS_PARENTHESISED) return UNKNOWN;
  if (receiver->kind != NODE_THIS) return typing_in(draft, declared_type(draft, receiver), name, 0);
  const Node *field =
      class_body_around(receiver) ? class_field(draft, class_body_around(receiver), name) : NULL;
  return field ? typing_of_field(draft, field) : UNKNOWN;
}

// `undefined!` has the type `never`, which every type takes.
const char *typed_filler(Draft *draft, const RepairKey *key, Typing typing) {
  const char *filler = filler_source(draft, key);
  if (!draft->is_typescript || (typing.takes_numbers && strcmp(filler, "undefined") != 0)) return filler;
  return typing.fit == FIT_ANY || typing.fit == FIT_OPTIONAL ? "undefined" : "undefined!";
}

void initialise_field(Draft *draft, const Node *field, const char *value) {
  uint32_t mark = skip_blanks(draft->text, field->first->span.end);
  if (is_at(draft->text, mark, "!")) draft_replace(draft, (Span){mark, mark + 1}, "");
  draft_insert(draft, field->span.end, draft_format(draft, " = %s", value));
}
