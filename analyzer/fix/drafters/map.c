// An object or an array that only serves as a table, and that no other code can reach, becomes a `Map`.
#include "fix/source/jsdoc.h"
#include "fix/source/loops.h"

typedef Vec(const Node *) Nodes;

typedef struct {
  const Node *holder; // The variable's name, `this.name`, or the field's name.
  Nodes uses;         // Every expression that stands for the table.
  bool has_numbers;   // All its keys are numbers.
  bool has_type;      // TypeScript knows the type of its values.
} Lookup;

static bool is_empty_table(const Draft *draft, const Node *value) {
  if (value->kind == NODE_OBJECT || value->kind == NODE_ARRAY) return !value->first;
  return is_call_of(draft, value, "Object", "create") && node_count(value->last) == 1 &&
         value->last->first->kind == NODE_NULL;
}

static const Node *holder_of_table(const Node *value) {
  const Node *outer = value->parent;
  if (outer->kind == NODE_INITIALISER) return is_static(outer->parent) ? NULL : outer->parent->first;
  if (outer->last != value || (outer->kind != NODE_DECLARATOR && outer->kind != NODE_ASSIGN)) return NULL;
  const Node *target = outer->first;
  return target->kind == NODE_IDENTIFIER || (target->kind == NODE_MEMBER && target->first->kind == NODE_THIS)
             ? target
             : NULL;
}

static bool find_variable(Draft *draft, Lookup *table) {
  const Binding *binding = table->holder->binding;
  if (!binding || binding->kind > BINDING_LEXICAL || !is_file_private(draft, table->holder)) return false;
  EACH_NODE(node, draft->tree->root) {
    if (node->kind == NODE_IDENTIFIER && node->binding == binding) vec_push(draft->arena, &table->uses, node);
  }
  return true;
}

// Nothing in the project may name the property, except as `this.name` in this file, where one class makes it.
static bool find_property(Draft *draft, Lookup *table) {
  const char *name = name_of(draft, table->holder);
  const Node *maker = function_around(table->holder);
  EACH_NODE(node, draft->tree->root) {
    bool is_use = (node->kind == NODE_MEMBER && node->first->kind == NODE_THIS) ||
                  (node->parent && node->parent->kind == NODE_FIELD && node->parent->first == node);
    if (!is_use || strcmp(name_of(draft, node), name) != 0) continue;
    vec_push(draft->arena, &table->uses, node);
    bool is_set = node->parent->kind == NODE_ASSIGN && node->parent->first == node;
    if (is_set && function_around(node) != maker && !is_empty_table(draft, node->parent->last)) return false;
  }
  return is_identifier(name + (name[0] == '#')) &&
         mentions_count(draft->mentions, draft->file, name + (name[0] == '#')) == table->uses.count;
}

// Whether only `expected`, and spaces, stand between the two offsets.
static bool is_between(const Draft *draft, uint32_t start, uint32_t end, const char *expected) {
  return start <= end && text_is(trimmed(text_between(draft->text, start, end)), expected);
}

static const char *opening(const Draft *draft, const Lookup *table, const Node *key) {
  return table->has_numbers || is_surely(draft, key, PRIMITIVE_STRING) ? "" : "String(";
}

// `t[k]` is read, is stored to by a statement, or is deleted by one.
static bool rewrite_access(Draft *draft, const Lookup *table, const Node *access) {
  const Node *use = access->first, *key = access->last, *outer = access->parent;
  if (access->flags & IS_OPTIONAL || key->kind == NODE_SEQUENCE ||
      !is_between(draft, use->span.end, key->span.start, "[") ||
      !is_between(draft, key->span.end, access->span.end, "]"))
    return false;
  const char *open = opening(draft, table, key), *close = *open ? ")" : "", *method = "get";
  Span tail = {key->span.end, access->span.end};
  const char *end = table->has_type && !is_tested(draft, access) && !is_at(draft->text, tail.end, "!") &&
                            !is_at(draft->text, tail.end, "?.") && !is_compared_or_defaulted(access)
                        ? ")!"
                        : ")";
  if (outer->kind == NODE_CALL && outer->first == access) return false;
  if (outer->kind == NODE_NEW && outer->first == access) return false;
  if (is_assigned(access)) {
    if (outer->parent->kind != NODE_EXPRESSION_STATEMENT || access->flags & IS_PARENTHESISED) return false;
    if (outer->kind == NODE_UNARY) {
      if (!is_between(draft, outer->span.start, access->span.start, "delete")) return false;
      draft_replace(draft, (Span){outer->span.start, access->span.start}, "");
      method = "delete";
      end = ")";
    } else if (outer->kind == NODE_ASSIGN) {
      uint32_t sign = skip_spaces(draft->text, tail.end);
      if (!is_at(draft->text, sign, "=")) return false;
      tail.end = skip_blanks(draft->text, sign + 1);
      method = "set";
      end = ends_line(draft->text, tail.end) && !is_at(draft->text, tail.end, "/") ? "," : ", ";
      draft_insert(draft, outer->span.end, ")");
    } else {
      return false;
    }
  }
  draft_replace(draft, (Span){use->span.end, key->span.start}, draft_format(draft, ".%s(%s", method, open));
  draft_replace(draft, tail, draft_format(draft, "%s%s", close, end));
  return true;
}

// The `in` or the call that tests `use` for a key, which goes to `*key`; else NULL.
static const Node *test_of(const Draft *draft, const Node *use, const Node **key) {
  const Node *outer = use->parent;
  *key = outer->first;
  if (outer->kind == NODE_BINARY && outer->op == OP_HAS && outer->last == use) return outer;
  OwnTest test = outer->parent ? own_test(draft, outer->parent) : (OwnTest){0};
  *key = test.key;
  return test.object == use ? outer->parent : NULL;
}

// The value that `use` is given, if it is a declaration or a whole assignment; else NULL.
static const Node *value_given(const Node *use) {
  const Node *outer = use->parent;
  if (outer->first != use || outer->last == use) return NULL;
  if (outer->kind == NODE_FIELD) return outer->last->kind == NODE_INITIALISER ? outer->last->first : NULL;
  bool is_statement = outer->kind == NODE_ASSIGN && outer->parent->kind == NODE_EXPRESSION_STATEMENT;
  return is_statement || outer->kind == NODE_DECLARATOR ? outer->last : NULL;
}

static bool rewrite_creation(Draft *draft, const Lookup *table, const Node *value) {
  Text text = tree_text(draft->tree, value->span);
  if (text_contains(text, "//") || text_contains(text, "/*")) return false;
  if (is_at(draft->text, skip_blanks(draft->text, value->span.end), "as ")) return false;
  if (is_empty_table(draft, value)) {
    draft_replace(draft, value->span, "new Map()");
    return true;
  }
  const Node *only = value->kind == NODE_ARRAY && value->first == value->last ? value->first : NULL;
  if (!only || !table->has_numbers || only->kind == NODE_SPREAD || only->kind == NODE_HOLE) return false;
  draft_replace(draft, (Span){value->span.start, value->span.start + 1}, "new Map([[0, ");
  draft_insert(draft, value->span.end, "])");
  return true;
}

// `Record<string, T>`, `{ [key: string]: T }` and `T[]` become `Map<string, T>` or `Map<number, T>`.
static bool rewrite_type(Draft *draft, Lookup *table, const Node *name) {
  Text type = annotation_of(draft, name), value = {0};
  if (!type.length) return true;
  if (!draft->is_typescript) return false;
  const char *mark = memchr(type.bytes, is_at(type, 0, "{") ? ']' : ',', type.length);
  uint32_t after = mark ? (uint32_t)(mark - type.bytes) + 1 : 0;
  if (mark && is_at(type, 0, "Record<") && skip_brackets(type, (uint32_t)strlen("Record")) == type.length)
    value = text_between(type, after, type.length - 1);
  if (mark && is_at(type, skip_spaces(type, 1), "[") && is_at(type, 0, "{") && is_at(type, after, ":") &&
      skip_brackets(type, 0) == type.length)
    value = text_between(type, after + 1, type.length - 1);
  if (is_at(type, skip_word(type, 0), "[]") && skip_word(type, 0) + 2 == type.length)
    value = text_between(type, 0, type.length - 2);
  if (!value.length || text_contains(value, ";") || spans_lines(value)) return false;
  uint32_t start = (uint32_t)(type.bytes - draft->text.bytes);
  draft_replace(draft, (Span){start, start + type.length},
                draft_format(draft, "Map<%s, %s>", table->has_numbers ? "number" : "string",
                             draft_copy(draft, trimmed(value))));
  table->has_type =
      !draft->checks.has_lax_nulls && !text_is(trimmed(value), "any") && !text_contains(value, "undefined");
  return true;
}

static bool is_declaration(const Node *use) {
  return (use->parent->kind == NODE_DECLARATOR || use->parent->kind == NODE_FIELD) &&
         use->parent->first == use;
}

static bool rewrite_use(Draft *draft, const Lookup *table, const Node *use) {
  const Node *key, *test = test_of(draft, use, &key), *value = value_given(use);
  if (value)
    return !doc_type(doc_of(draft->text, use), "@type").length && rewrite_creation(draft, table, value);
  if (is_declaration(use)) return true;
  if (use->parent->kind == NODE_SUBSCRIPT && use->parent->first == use)
    return rewrite_access(draft, table, use->parent);
  if (!test || key->kind == NODE_SEQUENCE || text_contains(tree_text(draft->tree, test->span), "/*"))
    return false;
  const char *open = opening(draft, table, key);
  Span span = test->span;
  // A call needs none of the parentheses that `in` did.
  if (test->flags & IS_PARENTHESISED && test->parent->kind == NODE_UNARY && test->parent->op == OP_NOT &&
      ends_at(draft->text, span.start, "(") && is_at(draft->text, span.end, ")"))
    span = (Span){span.start - 1, span.end + 1};
  draft_replace(draft, span,
                draft_format(draft, "%s.has(%s%s%s)", source_of(draft, use), open, source_of(draft, key),
                             *open ? ")" : ""));
  return true;
}

static bool are_all_numbers(const Draft *draft, const Lookup *table) {
  for (uint32_t i = 0; i < table->uses.count; i++) {
    const Node *use = table->uses.items[i], *key;
    if (!test_of(draft, use, &key)) key = use->parent->kind == NODE_SUBSCRIPT ? use->parent->last : NULL;
    if (key && !is_surely(draft, key, PRIMITIVE_NUMBER)) return false;
  }
  return true;
}

bool draft_map(Draft *draft, const Repair *repair) {
  const Node *value = node_at(draft, repair->place.span, NODE_OBJECT);
  if (!value) value = node_at(draft, repair->place.span, NODE_ARRAY);
  if (!value) value = node_at(draft, repair->place.span, NODE_CALL);
  Lookup table = {.holder = value ? holder_of_table(value) : NULL};
  if (!table.holder || declares(draft, "Map") || declares(draft, "String") || draft->checks.checks_javascript)
    return false;
  bool is_variable = table.holder->kind == NODE_IDENTIFIER;
  bool is_hidden = is_variable || name_of(draft, table.holder)[0] == '#';
  if ((repair->is_observed && !is_hidden) || !(is_variable ? find_variable : find_property)(draft, &table))
    return false;
  table.has_numbers = are_all_numbers(draft, &table);
  // Numbers that had to be turned into strings would cost what they do now.
  if (repair->kind == REPAIR_NUMBER_MAP && !table.has_numbers) return false;
  for (uint32_t i = 0; i < table.uses.count; i++)
    if (is_declaration(table.uses.items[i]) && !rewrite_type(draft, &table, table.uses.items[i]))
      return false;
  for (uint32_t i = 0; i < table.uses.count; i++)
    if (!rewrite_use(draft, &table, table.uses.items[i])) return false;
  draft->outcome.title = draft_format(draft, "keep `%s` in a `Map`", name_of(draft, table.holder));
  draft_risk(draft, is_hidden ? "inherited names, such as `constructor`, are no longer found in it"
                              : "other code that uses the property finds a `Map`");
  return true;
}
