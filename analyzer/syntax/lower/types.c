// What annotations and JSDoc say of parameters. Both are read from their text, by one small reader.
#include "syntax/lower/lower.h"
#include "syntax/tree/scan.h"

// Aliases can be cyclic or expand exponentially. A type past these limits counts as `any`.
enum { MAX_TYPE_DEPTH = 6, MAX_TYPE_STEPS = 64, MAX_TYPE_LENGTH = 2000 };

typedef struct {
  Unit *unit;
  uint32_t steps; // Bounds the work that aliases can multiply.
} TypeReader;

static const IrParameter any_type = {.type = IR_TYPE_ANY, .class_name = NONE};

static Text slice(Text text, uint32_t start, uint32_t end) { return (Text){text.bytes + start, end - start}; }

static Text after(Text text, uint32_t start) { return slice(text, start, text.length); }

static Text trim(Text text) {
  while (text.length > 0 && is_space(text.bytes[0])) text = after(text, 1);
  while (text.length > 0 && is_space(text.bytes[text.length - 1])) text.length--;
  return text;
}

// The length of the string, or else of the byte, that `text` starts with.
static uint32_t piece_length(Text text) {
  if (!is_one_of(text.bytes[0], "'\"`")) return 1;
  uint32_t end = 1;
  while (end < text.length && text.bytes[end] != text.bytes[0]) end += text.bytes[end] == '\\' ? 2 : 1;
  return end < text.length ? end + 1 : text.length;
}

static Text without_comments(Arena *arena, Text text) {
  if (!memchr(text.bytes, '/', text.length)) return text;
  Buffer code = {.arena = arena};
  while (text.length > 0) {
    uint32_t comment = skip_comment(text, 0);
    Text piece = comment ? text_of(" ") : slice(text, 0, piece_length(text));
    buffer_add(&code, piece.bytes, piece.length);
    text = after(text, comment ? comment : piece.length);
  }
  return trim((Text){code.items, code.count});
}

static Text first_word(Text text) {
  uint32_t length = 0;
  while (length < text.length && is_word_byte(text.bytes[length])) length++;
  return slice(text, 0, length);
}

static bool take_word(Text *text, const char *word) {
  if (!text_is(first_word(*text), word)) return false;
  *text = trim(after(*text, (uint32_t)strlen(word)));
  return true;
}

static bool take_suffix(Text *text, const char *suffix) {
  uint32_t length = (uint32_t)strlen(suffix);
  if (text->length <= length || !text_is(after(*text, text->length - length), suffix)) return false;
  *text = trim(slice(*text, 0, text->length - length));
  return true;
}

// The offset of the first of the `wanted` bytes outside brackets and quotes, or the length. `=>` counts as
// `=`.
static uint32_t find_outside(Text text, const char *wanted) {
  uint32_t depth = 0;
  char quote = 0;
  for (uint32_t at = 0; at < text.length; at++) {
    char byte = text.bytes[at];
    if (quote || byte == '\0') {
      if (byte == quote) quote = 0;
    } else if (depth == 0 && strchr(wanted, byte)) {
      return at;
    } else if (strchr("'\"`", byte)) {
      quote = byte;
    } else if (strchr("([{<", byte)) {
      depth++;
    } else if (depth > 0 && strchr(")]}>", byte) && !(byte == '>' && text.bytes[at - 1] == '=')) {
      depth--;
    }
  }
  return text.length;
}

static IrParameter of_type(IrType type) { return (IrParameter){.type = type, .class_name = NONE}; }

static IrParameter array_of(IrParameter element) {
  if (element.array) element = of_type(IR_TYPE_OBJECT);
  element.array = true;
  element.optional = false;
  return element;
}

static IrParameter read_type(TypeReader *reader, Text text, uint32_t depth);

// `enum E {...}`, `type T<U> = ...`, or the type parameter `T extends U = V`.
static IrParameter read_definition(TypeReader *reader, Text text, uint32_t depth) {
  take_word(&text, "const");
  if (take_word(&text, "enum")) {
    bool has_strings = memchr(text.bytes, '"', text.length) || memchr(text.bytes, '\'', text.length);
    return of_type(has_strings ? IR_TYPE_STRING : IR_TYPE_NUMBER);
  }
  if (take_word(&text, "type")) {
    uint32_t equals = find_outside(text, "=");
    take_suffix(&text, ";");
    return equals < text.length ? read_type(reader, after(text, equals + 1), depth) : any_type;
  }
  text = trim(after(text, first_word(text).length));
  return take_word(&text, "extends") ? read_type(reader, text, depth) : any_type;
}

static IrType primitive_type(Text name) {
  static const struct {
    const char *name;
    IrType type;
  } primitives[] = {
      {"number", IR_TYPE_NUMBER},     {"Number", IR_TYPE_NUMBER},     {"string", IR_TYPE_STRING},
      {"String", IR_TYPE_STRING},     {"boolean", IR_TYPE_BOOLEAN},   {"Boolean", IR_TYPE_BOOLEAN},
      {"true", IR_TYPE_BOOLEAN},      {"false", IR_TYPE_BOOLEAN},     {"bigint", IR_TYPE_BIGINT},
      {"function", IR_TYPE_FUNCTION}, {"Function", IR_TYPE_FUNCTION}, {"any", IR_TYPE_ANY},
      {"unknown", IR_TYPE_ANY},       {"never", IR_TYPE_ANY},         {"symbol", IR_TYPE_ANY},
      {"keyof", IR_TYPE_ANY},         {"typeof", IR_TYPE_ANY},        {"import", IR_TYPE_ANY},
  };
  for (size_t i = 0; i < COUNT_OF(primitives); i++) {
    if (text_is(name, primitives[i].name)) return primitives[i].type;
  }
  return IR_TYPE_OBJECT;
}

static IrParameter read_named(TypeReader *reader, Text text, uint32_t depth) {
  Unit *unit = reader->unit;
  Text name = first_word(text);
  Text rest = trim(after(text, name.length));
  IrType primitive = primitive_type(name);
  if (primitive != IR_TYPE_OBJECT) return of_type(primitive);
  if (rest.length > 1 && rest.bytes[0] == '.' && rest.bytes[1] == '<') rest = after(rest, 1);
  bool is_generic = rest.length > 1 && rest.bytes[0] == '<' && rest.bytes[rest.length - 1] == '>';
  if (name.length == 0 || (rest.length > 0 && !is_generic)) return any_type;
  IrParameter argument = is_generic ? read_type(reader, slice(rest, 1, rest.length - 1), depth) : any_type;
  if (text_is(name, "Array") || text_is(name, "ReadonlyArray")) return array_of(argument);
  if (text_is(name, "Readonly")) return argument;
  if (text_is(name, "object") || text_is(name, "Object")) return of_type(IR_TYPE_OBJECT);

  uint32_t id = tree_intern(unit->tree, name);
  uint32_t definition = table_get(&unit->types, id);
  IrParameter type = {.type = IR_TYPE_OBJECT, .class_name = module_name(unit, id)};
  if (definition == NONE) return type;
  if (definition == unit->tree->type_definitions.count) return any_type;
  Text defined = unit->definitions[definition];
  if (defined.length > MAX_TYPE_LENGTH) return any_type;
  IrParameter meaning = read_definition(reader, defined, depth);
  if (meaning.type == IR_TYPE_OBJECT && !meaning.array && meaning.class_name == NONE)
    meaning.class_name = type.class_name;
  return meaning;
}

// A type that is no union.
static IrParameter read_member(TypeReader *reader, Text text, uint32_t depth) {
  take_word(&text, "readonly");
  if (take_suffix(&text, "[]")) return array_of(read_type(reader, text, depth));
  if (text.length == 0) return any_type;
  char first = text.bytes[0];
  if (first == '(') return take_suffix(&text, ")") ? read_type(reader, after(text, 1), depth) : any_type;
  if (first == '[') return array_of(any_type);
  if (first == '{') return text.bytes[text.length - 1] == '}' ? of_type(IR_TYPE_OBJECT) : any_type;
  if (first == '"' || first == '\'' || first == '`') return of_type(IR_TYPE_STRING);
  if (first == '-' || is_digit(first))
    return of_type(text.bytes[text.length - 1] == 'n' ? IR_TYPE_BIGINT : IR_TYPE_NUMBER);
  return read_named(reader, text, depth);
}

static IrParameter join(IrParameter left, IrParameter right) {
  IrParameter type = left.array == right.array && left.type == right.type ? left : any_type;
  type.array = left.array && right.array;
  type.optional = left.optional || right.optional;
  if (left.class_name != right.class_name) type.class_name = NONE;
  return type;
}

static IrParameter read_union(TypeReader *reader, Text text, uint32_t depth) {
  IrParameter type = any_type;
  bool has_members = false;
  bool is_optional = false;
  for (uint32_t end; text.length > 0; text = after(text, end + (end < text.length))) {
    end = find_outside(text, "|");
    Text member = trim(slice(text, 0, end));
    if (text_is(member, "null") || text_is(member, "undefined") || text_is(member, "void")) {
      is_optional = true;
    } else if (member.length > 0) {
      IrParameter next = read_member(reader, member, depth);
      type = has_members ? join(type, next) : next;
      has_members = true;
    }
  }
  type.optional |= is_optional;
  return type;
}

static IrParameter read_type(TypeReader *reader, Text text, uint32_t depth) {
  if (depth == MAX_TYPE_DEPTH || ++reader->steps > MAX_TYPE_STEPS || text.length > MAX_TYPE_LENGTH)
    return any_type;
  text = trim(text);
  // JSDoc writes `T=`, `?T`, `T?` and `!T`.
  bool is_optional = take_suffix(&text, "=") || take_suffix(&text, "?");
  if (text.length > 0 && (text.bytes[0] == '?' || text.bytes[0] == '!')) {
    is_optional |= text.bytes[0] == '?' && text.length > 1;
    text = after(text, 1);
  }
  uint32_t sign = find_outside(text, "=?");
  IrParameter type;
  if (sign + 1 < text.length && text.bytes[sign + 1] == '>') {
    type = of_type(IR_TYPE_FUNCTION);
  } else if (sign < text.length && text.bytes[sign] == '?') {
    type = any_type; // A conditional type.
  } else {
    type = read_union(reader, slice(text, 0, sign), depth + 1);
  }
  type.optional |= is_optional;
  return type;
}

static IrParameter read_whole_type(Unit *unit, Text text) {
  TypeReader reader = {.unit = unit};
  return read_type(&reader, text, 0);
}

// Moves past the next `@tag` and its `{type}`, which may be absent; false if there is none.
static bool next_tag(Text *comment, const char *tag, Text *type) {
  for (const char *at; (at = memchr(comment->bytes, '@', comment->length));) {
    *comment = after(*comment, (uint32_t)(at - comment->bytes) + 1);
    if (!take_word(comment, tag)) continue;
    *type = slice(*comment, 0, 0);
    if (comment->length == 0 || comment->bytes[0] != '{') return true;
    Text inside = slice(*comment, 1, comment->length < MAX_TYPE_LENGTH ? comment->length : MAX_TYPE_LENGTH);
    uint32_t end = find_outside(inside, "}");
    if (end == inside.length) continue;
    *type = slice(inside, 0, end);
    *comment = trim(after(*comment, end + 2));
    return true;
  }
  return false;
}

// Names are taken for the whole file; one that is defined in two ways means any type.
static void define_type(Unit *unit, Text name, uint32_t index) {
  Tree *tree = unit->tree;
  uint32_t *slot = table_slot(tree->arena, &unit->types, tree_intern(tree, name));
  uint32_t unknown = tree->type_definitions.count;
  if (*slot == NONE) {
    *slot = index;
  } else if (*slot == unknown || index == unknown ||
             !text_equal(unit->definitions[*slot], unit->definitions[index])) {
    *slot = unknown;
  }
}

static void index_doc_comment(Unit *unit, uint32_t index) {
  Tree *tree = unit->tree;
  Span span = tree->doc_comments.items[index];
  table_set(tree->arena, &unit->doc_comments, skip_trivia(tree->source, span.end), index);
  // These may name a primitive type.
  static const char *const tags[] = {"template", "typedef", "callback"};
  for (size_t i = 0; i < COUNT_OF(tags); i++) {
    for (Text comment = tree_text(tree, span), type; next_tag(&comment, tags[i], &type);) {
      bool is_object =
          text_is(type, "Object") || text_is(type, "object") || text_is(first_word(type), "import");
      if (!is_object) define_type(unit, first_word(comment), tree->type_definitions.count);
    }
  }
}

void index_types(Unit *unit) {
  Tree *tree = unit->tree;
  unit->definitions = ARENA_ARRAY(tree->arena, Text, tree->type_definitions.count);
  for (uint32_t i = 0; i < tree->type_definitions.count; i++) {
    Text text = unit->definitions[i] =
        without_comments(tree->arena, tree_text(tree, tree->type_definitions.items[i]));
    take_word(&text, "const");
    if (!take_word(&text, "enum")) take_word(&text, "type");
    define_type(unit, first_word(text), i);
  }
  for (uint32_t i = 0; i < tree->doc_comments.count && !tree_is_typescript(tree); i++)
    index_doc_comment(unit, i);
}

static bool passes_on_comment(const Node *node) {
  switch (node->kind) {
    case NODE_METHOD:
    case NODE_FIELD:
    case NODE_INITIALISER:
    case NODE_PAIR:
    case NODE_ASSIGN:
    case NODE_DECLARATOR:
    case NODE_VARIABLES:
    case NODE_RETURN:
    case NODE_EXPORT: return true;
    default: return false;
  }
}

// The comment before a function, or before the statement or property that holds it; empty if there is none.
static Text doc_comment_of(const Unit *unit, const Node *node) {
  for (;; node = node->parent) {
    uint32_t index = table_get(&unit->doc_comments, node->span.start);
    if (index != NONE) return tree_text(unit->tree, unit->tree->doc_comments.items[index]);
    if (!passes_on_comment(node->parent) || (node->kind == NODE_DECLARATOR && node->parent->first != node)) {
      return text_of("");
    }
  }
}

static const Node *target_of(const Node *parameter) {
  return parameter->first->kind == NODE_DEFAULT ? parameter->first->first : parameter->first;
}

// A tag names its parameter; for a pattern, which has no name, its place decides.
static void apply_tag(Unit *unit, const Node *parameters, Text name, uint32_t place, IrParameter type,
                      IrParameter *out) {
  enum { MAX_DOCUMENTED = 64 };
  uint32_t index = 0;
  for (const Node *at = parameters->first; at && at->first->kind != NODE_REST && index < MAX_DOCUMENTED;
       at = at->next, index++) {
    const Node *target = target_of(at);
    if (target->kind == NODE_IDENTIFIER ? !text_equal(tree_name_text(unit->tree, target->name), name)
                                        : index != place)
      continue;
    type.optional |= out[index].optional;
    out[index] = type;
    return;
  }
}

static void apply_doc_comment(Unit *unit, const Node *parameters, Text comment, IrParameter *out) {
  uint32_t place = 0;
  for (Text type_text; next_tag(&comment, "param", &type_text);) {
    bool is_bracketed = comment.length > 0 && comment.bytes[0] == '[';
    Text rest = trim(after(comment, is_bracketed));
    Text name = first_word(rest);
    Text tail = after(rest, name.length);
    if (tail.length > 1 && (tail.bytes[0] == '[' || (tail.bytes[0] == '.' && is_word_byte(tail.bytes[1]))))
      continue;
    IrParameter type = read_whole_type(unit, type_text);
    type.optional |= is_bracketed;
    apply_tag(unit, parameters, name, place++, type, out);
  }
}

// `@type {(a: number, b?: string) => T}` before a function.
static void apply_signature(Unit *unit, Text comment, IrParameter *out, size_t count) {
  Text list;
  if (!next_tag(&comment, "type", &list) || list.length == 0 || list.bytes[0] != '(') return;
  list = after(list, 1);
  list.length = find_outside(list, ")");
  for (uint32_t end; count > 0 && list.length > 0; list = after(list, end + (end < list.length))) {
    end = find_outside(list, ",");
    Text item = trim(slice(list, 0, end));
    uint32_t colon = find_outside(item, ":");
    if (colon == 0 || colon == item.length || item.bytes[0] == '.') return;
    if (text_is(first_word(item), "this")) continue;
    bool is_optional = out->optional || item.bytes[colon - 1] == '?';
    *out = read_whole_type(unit, after(item, colon + 1));
    out->optional |= is_optional;
    out++;
    count--;
  }
}

// A parameter's annotation, or the `@type` in a comment before it.
static IrParameter declared_type(Unit *unit, const Node *parameter) {
  Text text = tree_text(unit->tree, parameter->last->span);
  if (parameter->last->kind == NODE_TYPE && text.length > 0)
    return read_whole_type(unit, without_comments(unit->tree->arena, after(text, 1)));
  Text comment = doc_comment_of(unit, parameter);
  return next_tag(&comment, "type", &text) ? read_whole_type(unit, text) : any_type;
}

void describe_parameters(Unit *unit, const Node *function, IrParameter *out) {
  const Node *parameters = node_find(function, NODE_PARAMETERS);
  IrParameter *type = out;
  for (const Node *at = parameters->first; at && at->first->kind != NODE_REST; at = at->next, type++) {
    *type = declared_type(unit, at);
    type->optional |= at->flags & IS_OPTIONAL || at->first->kind == NODE_DEFAULT;
  }
  if (unit->doc_comments.count == 0) return;
  Text comment = doc_comment_of(unit, function);
  apply_signature(unit, comment, out, (size_t)(type - out));
  apply_doc_comment(unit, parameters, comment, out);
}
