#include "syntax/tree/misreadings.h"

#include "syntax/tree/scan.h"
#include "syntax/tree/type_arguments.h"

static void respell(Tree *tree, Flaws *flaws, Span span, const char *text) {
  vec_push(tree->arena, &flaws->respellings, (Respelling){span, text});
}

static void disguise(Tree *tree, Flaws *flaws, uint32_t word) {
  respell(tree, flaws, (Span){word, word + 1}, "_");
}

static char next_byte(const Tree *tree, uint32_t offset) {
  return byte_at(tree->words, skip_trivia(tree->words, offset));
}

// `await (a)(b)` is read as calls of a function named `await`. `void` binds alike and is never a name.
void check_await_name(Tree *tree, Flaws *flaws, Span name, const Node *function) {
  if (!is_word(tree->words, name, "await") || !is_one_of(next_byte(tree, name.end), "([`+-/")) return;
  bool can_await = function ? function->flags & IS_ASYNC : tree->options->module_kind != MODULE_KIND_COMMONJS;
  if (can_await) respell(tree, flaws, name, "void");
}

// Outside async functions and generators, `await (a)` and `yield (a)` are calls.
void check_operator_word(Tree *tree, Flaws *flaws, const Node *node, const Node *function) {
  uint32_t needed = node->kind == NODE_AWAIT ? IS_ASYNC : IS_STAR;
  if (function ? function->flags & needed : node->kind == NODE_AWAIT) return;
  Span word = word_at(tree->words, node->span.start);
  if (is_one_of(next_byte(tree, word.end), "([`+-*/.,;)]}")) disguise(tree, flaws, word.start);
}

// `for await (let [a] of b)` is read as a store to `let[a]`.
void check_let_name(Tree *tree, Flaws *flaws, Span name) {
  if (is_word(tree->words, name, "let") && next_byte(tree, name.end) == '[')
    respell(tree, flaws, name, "var");
}

// The grammars know type arguments only straight before `(`, and take others for comparisons or errors.
void check_angle_bracket(Tree *tree, Flaws *flaws, uint32_t offset, bool is_token) {
  uint32_t end = past_type_arguments(tree->words, offset);
  if (end == 0) return;
  uint32_t next = skip_trivia(tree->words, end);
  char byte = byte_at(tree->words, next);
  bool is_optional = byte == '?' && byte_at(tree->words, next + 1) == '.';
  if (byte == '`' || is_optional || (is_token && byte == '(')) respell(tree, flaws, (Span){offset, end}, "");
}

// The scanners misjudge a comment that holds a line end, as in `a /* \n */ b`.
void check_comment(Tree *tree, Flaws *flaws, Span comment) {
  Text text = tree->words;
  Span before = {spaces_start(text, comment.start), comment.start};
  if (before.start == 0 || has_line_end(text, before) || !has_line_end(text, comment)) return;
  if (text.bytes[comment.start + 1] == '*') respell(tree, flaws, comment, "\n");
}

static Span trivia_at(const Tree *tree, uint32_t offset) {
  return (Span){offset, skip_trivia(tree->words, offset)};
}

// The semicolon takes the place of a space if it can, which leaves the comments.
static void end_statement(Tree *tree, Flaws *flaws, Span gap) {
  if (gap.start == gap.end) return;
  if (is_space(tree->words.bytes[gap.start])) gap.end = gap.start + 1;
  respell(tree, flaws, gap, ";");
}

static void end_statement_at_line_end(Tree *tree, Flaws *flaws, uint32_t offset) {
  Span gap = trivia_at(tree, offset);
  if (has_line_end(tree->words, gap)) end_statement(tree, flaws, gap);
}

// No operator can follow `() => {}`, and no call or index can follow `a++`.
static void check_left_operand(Tree *tree, Flaws *flaws, const Node *node) {
  const Node *left = node->first;
  if (left->flags & IS_PARENTHESISED) return;
  bool is_arrow = left->flags & IS_ARROW && left->last->kind == NODE_BLOCK;
  bool is_postfix = left->kind == NODE_UPDATE && !(left->flags & IS_PREFIX) && node->kind != NODE_BINARY;
  if (is_arrow || is_postfix) end_statement_at_line_end(tree, flaws, left->span.end);
}

// Nothing continues a block, nor the declaration in `export default function () {}`.
static void check_start(Tree *tree, Flaws *flaws, const Node *value, NodeKind kind) {
  const Node *start = value;
  while (start->kind != kind) {
    if (!start->first || start->first->span.start != value->span.start) return;
    start = start->first;
  }
  if (start != value && !(start->flags & (IS_ARROW | IS_PARENTHESISED)))
    end_statement(tree, flaws, trivia_at(tree, start->span.end));
}

// `accessor` or `abstract` at the end of a line is a field of that name.
static void check_modifiers(Tree *tree, Flaws *flaws, const Node *field) {
  Text text = tree->words;
  for (Span word = word_at(text, field->span.start);
       word.start < word.end && word.end < field->first->span.start;) {
    Span gap = trivia_at(tree, word.end);
    if ((is_word(text, word, "accessor") || is_word(text, word, "abstract")) && has_line_end(text, gap))
      disguise(tree, flaws, word.start);
    word = word_at(text, gap.end);
  }
}

// `static`, `get` and `set` modify the member on the next line.
static void check_field(Tree *tree, Flaws *flaws, const Node *field) {
  static const char *const modifiers[] = {"static", "get", "set"};
  Span key = field->first->span;
  if (field->first->next || !is_any_word(tree->words, key, modifiers, COUNT_OF(modifiers))) return;
  Span gap = trivia_at(tree, key.end);
  char next = byte_at(tree->words, gap.end);
  bool is_static = tree->words.bytes[key.start + 1] == 't';
  bool is_modified = flaws->respellings.count && vec_last(&flaws->respellings)->span.end == key.start;
  if (is_static && (field->flags & IS_STATIC || is_modified)) return;
  if (is_word_byte(next) || is_one_of(next, is_static ? "#['\"*{" : "#['\"")) respell(tree, flaws, gap, "");
}

// `abstract` on a line of its own is a name.
static void check_class(Tree *tree, Flaws *flaws, const Node *node) {
  Span word = word_at(tree->words, node->span.start);
  if (is_word(tree->words, word, "abstract") && has_line_end(tree->words, trivia_at(tree, word.end)))
    disguise(tree, flaws, word.start);
}

// Where a type that ends in `]` really ends, if its last brackets start a line and so are an array; else 0.
static uint32_t end_before_array(Text text, Span type) {
  static const char *const prefixes[] = {"as", "satisfies", "readonly", "keyof", "extends"};
  uint32_t open = type.end - 1;
  if (byte_at(text, open) != ']') return 0;
  for (uint32_t depth = 1; depth > 0 && open > type.start;) {
    open--;
    depth += (uint32_t)((text.bytes[open] == ']') - (text.bytes[open] == '['));
  }
  Span word = {spaces_start(text, open), spaces_start(text, open)};
  while (is_word_byte(byte_at(text, word.start - 1))) word.start--;
  if (word.end <= type.start || is_any_word(text, word, prefixes, COUNT_OF(prefixes))) return 0;
  bool ends_type = word.end > word.start || is_one_of(byte_at(text, word.end - 1), "]}>'\"");
  if (byte_at(text, word.end - 2) == '=' && word.end == word.start) return 0; // `=>`
  return ends_type && has_line_end(text, (Span){word.end, open}) ? word.end : 0;
}

// No call or index follows a cast. `a as b.c.D` is read as a property of `a as b.c`. The rest of the type's
// name becomes one word.
static void check_cast(Tree *tree, Flaws *flaws, const Node *cast) {
  Text text = tree->words;
  for (uint32_t dot = cast->span.end; byte_at(text, dot) == '.'; dot = word_at(text, dot + 1).end)
    disguise(tree, flaws, dot);
  uint32_t end = end_before_array(text, (Span){cast->first->span.end, cast->span.end});
  if (end == 0 && is_one_of(next_byte(tree, cast->span.end), "([`")) end = cast->span.end;
  if (end > 0) end_statement_at_line_end(tree, flaws, end);
}

// A statement ends too early if a line ends after `let` or `export`, or before the body of a namespace.
static void join_next_line(Tree *tree, Flaws *flaws, uint32_t offset, bool may_be_name, const char *starts) {
  Span gap = trivia_at(tree, offset);
  char next = byte_at(tree->words, gap.end);
  bool continues = is_one_of(next, starts) || (may_be_name && is_word_byte(next));
  if (continues && has_line_end(tree->words, gap)) respell(tree, flaws, gap, "");
}

static void check_lone_word(Tree *tree, Flaws *flaws, Span word) {
  if (is_word(tree->words, word, "let") || is_word(tree->words, word, "export"))
    join_next_line(tree, flaws, word.end, true, "[{*@");
}

static void check_ambient(Tree *tree, Flaws *flaws, Span span) {
  Text text = tree->words;
  Span word = word_at(text, span.start), next = next_word(text, word);
  bool is_namespace = is_word(text, next, "module") || is_word(text, next, "namespace");
  if (is_word(text, word, "declare") && is_namespace && !is_one_of(text.bytes[span.end - 1], "};"))
    join_next_line(tree, flaws, span.end, false, "{");
}

// `using [a] = b` is a store, and `using` at the end of a line is a name.
static void check_using(Tree *tree, Flaws *flaws, const Node *node) {
  Span word = word_at(tree->words, node->span.start), gap = trivia_at(tree, word.end);
  if (!is_word(tree->words, word, "using")) return;
  if (byte_at(tree->words, gap.end) == '[' || has_line_end(tree->words, gap))
    disguise(tree, flaws, word.start);
}

// The grammars allow Flow's `(a: T)`, and so read `(a ? (b): T => c : d)` as `(a ? b : (T => c))` of type
// `d`.
void check_parenthesised_type(Tree *tree, Flaws *flaws, const Node *parentheses, Span type) {
  vec_push(tree->arena, &flaws->errors, (IrProblem){type, "syntax error: a type cannot stand here"});
  for (const Node *node = parentheses->last; node; node = node->last) {
    if (node->kind != NODE_CONDITIONAL || !(node->last->flags & IS_ARROW)) continue;
    const Node *arrow = node->last;
    uint32_t colon = spaces_start(tree->words, arrow->span.start) - 1;
    uint32_t sign = skip_trivia(tree->words, arrow->first->span.end);
    if (byte_at(tree->words, colon) != ':' || byte_before(tree->words, colon) != ')') continue;
    respell(tree, flaws, (Span){colon, sign}, "");
    return;
  }
}

void check_node(Tree *tree, Flaws *flaws, const Node *node) {
  if (node->kind == NODE_EMPTY) check_ambient(tree, flaws, node->span);
  if (!node->first) return;
  switch (node->kind) {
    case NODE_EXPRESSION_STATEMENT:
      if (node->first->kind == NODE_IDENTIFIER) check_lone_word(tree, flaws, node->first->span);
      if (byte_at(tree->words, node->span.start) == '{') check_start(tree, flaws, node->first, NODE_OBJECT);
      break;
    case NODE_NAMESPACE:
      if (!node->first->next) join_next_line(tree, flaws, node->first->span.end, false, "{");
      break;
    case NODE_VARIABLES:
      if (node->flags & IS_USING) check_using(tree, flaws, node);
      break;
    case NODE_RETURN:
    case NODE_YIELD:
      end_statement_at_line_end(tree, flaws, word_at(tree->words, node->span.start).end);
      break;
    case NODE_BINARY:
    case NODE_SUBSCRIPT:
    case NODE_CALL: check_left_operand(tree, flaws, node); break;
    case NODE_EXPORT:
      if (!(node->flags & IS_DEFAULT)) break;
      check_start(tree, flaws, node->last, NODE_FUNCTION);
      check_start(tree, flaws, node->last, NODE_CLASS);
      break;
    case NODE_CAST: check_cast(tree, flaws, node); break;
    case NODE_FIELD:
      check_modifiers(tree, flaws, node);
      check_field(tree, flaws, node);
      break;
    case NODE_CLASS: check_class(tree, flaws, node); break;
    default: break;
  }
}
