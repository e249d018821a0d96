// The syntax tree that lowering reads: Tree-sitter's, without tokens, parentheses or types, and with one
// spelling for each construct.
#pragma once
#include "syntax/syntax.h"

// Each comment lists the children.
typedef enum {
  NODE_ERASED, // Never in the tree.
  NODE_ERROR,  // What could not be read, as an expression or a statement.

  NODE_IDENTIFIER,
  NODE_THIS,
  NODE_SUPER,
  NODE_NEW_TARGET,
  NODE_IMPORT_META,
  NODE_IMPORT_KEYWORD, // The callee of `import()`.
  NODE_NULL,
  NODE_TRUE,
  NODE_FALSE,
  NODE_NUMBER,
  NODE_BIGINT,
  NODE_STRING,
  NODE_REGEXP,
  NODE_TEMPLATE,  // SUBSTITUTION*
  NODE_ARRAY,     // (expression | SPREAD | HOLE)*
  NODE_OBJECT,    // (PAIR | METHOD | SPREAD)*
  NODE_FUNCTION,  // IDENTIFIER? PARAMETERS (BLOCK | expression)
  NODE_CLASS,     // IDENTIFIER? HERITAGE? CLASS_BODY DECORATOR*
  NODE_MEMBER,    // object (NAME | PRIVATE_NAME)
  NODE_SUBSCRIPT, // object key
  NODE_CALL,      // callee (ARGUMENTS | TEMPLATE)
  NODE_NEW,       // callee ARGUMENTS?
  NODE_REQUIRE,   // STRING; of `import x = require("m")`.
  NODE_UNARY,
  NODE_UPDATE,
  NODE_BINARY,
  NODE_LOGICAL, // Its `op` is the jump that skips the right side.
  NODE_CONDITIONAL,
  NODE_ASSIGN,
  NODE_COMPOUND_ASSIGN,
  NODE_SEQUENCE,
  NODE_AWAIT,
  NODE_YIELD,
  NODE_JSX, // type OBJECT key?

  NODE_PROGRAM,
  NODE_BLOCK,
  NODE_EMPTY,
  NODE_EXPRESSION_STATEMENT,
  NODE_VARIABLES,     // DECLARATOR*
  NODE_IF,            // test statement statement?
  NODE_SWITCH,        // subject SWITCH_BODY
  NODE_FOR,           // (statement | expression) (EMPTY | test) update? statement
  NODE_FOR_EACH,      // target initialiser? subject statement
  NODE_WHILE,         // test statement
  NODE_DO,            // statement test
  NODE_TRY,           // BLOCK CATCH? FINALLY?
  NODE_WITH,          // object statement
  NODE_BREAK,         // NAME?
  NODE_CONTINUE,      // NAME?
  NODE_RETURN,        // expression?
  NODE_THROW,         // expression
  NODE_LABELLED,      // NAME statement
  NODE_IMPORT,        // (SPECIFIER | NAMESPACE_SPECIFIER)* STRING
  NODE_EXPORT,        // declaration
  NODE_EXPORT_LIST,   // (SPECIFIER | NAMESPACE_SPECIFIER)* STRING?
  NODE_EXPORT_ASSIGN, // expression; `export =`.
  NODE_ENUM,          // IDENTIFIER (NAME | STRING | PAIR)*
  NODE_NAMESPACE,     // IDENTIFIER BLOCK

  NODE_NAME,
  NODE_PRIVATE_NAME,
  NODE_COMPUTED,
  NODE_SUBSTITUTION,
  NODE_ARGUMENTS,
  NODE_SPREAD,
  NODE_HOLE,
  NODE_PAIR,           // key value
  NODE_OBJECT_PATTERN, // (PAIR | REST)*
  NODE_ARRAY_PATTERN,  // (target | DEFAULT | REST | HOLE)*
  NODE_DEFAULT,        // target value
  NODE_REST,           // target
  NODE_DECLARATOR,     // target value?
  NODE_PARAMETERS,     // PARAMETER*
  NODE_PARAMETER,      // (target | DEFAULT | REST) TYPE?
  NODE_TYPE,           // Only its text is read.
  NODE_HERITAGE,
  NODE_CLASS_BODY,   // (METHOD | FIELD | STATIC_BLOCK)*; always with a constructor.
  NODE_METHOD,       // key FUNCTION DECORATOR*
  NODE_FIELD,        // key INITIALISER? DECORATOR*
  NODE_INITIALISER,  // expression
  NODE_STATIC_BLOCK, // BLOCK
  NODE_DECORATOR,    // expression
  NODE_SWITCH_BODY,  // CASE*
  NODE_CASE,         // test? statement*; no test with IS_DEFAULT.
  NODE_CATCH,        // target? BLOCK
  NODE_FINALLY,      // BLOCK
  NODE_SPECIFIER,    // name alias?
  NODE_NAMESPACE_SPECIFIER,

  // These exist only while the tree is copied.
  NODE_COMMENT,
  NODE_BROKEN,      // Tree-sitter's ERROR.
  NODE_PARENTHESES, // Replaced by its first child.
  NODE_WRAPPER,     // The same, but leaving no trace.
  NODE_CAST,        // The same, for `as` and `satisfies`.
  NODE_GROUP,       // Replaced by all its children.
  NODE_MODIFIER,    // Gives its parent flags.
  NODE_SHORTHAND,
  NODE_SHORTHAND_DEFAULT,
  NODE_IMPORT_ALIAS,
  NODE_TYPE_DEFINITION,
  NODE_JSX_ELEMENT,
  NODE_JSX_TAG,
  NODE_JSX_ATTRIBUTE,
  NODE_JSX_EXPRESSION,
} NodeKind;

enum {
  // From tokens.
  IS_ASYNC = 1 << 0, // `async`, and the `await` of `for await` and `await using`.
  IS_STAR = 1 << 1,
  IS_STATIC = 1 << 2,
  IS_GETTER = 1 << 3,
  IS_SETTER = 1 << 4,
  IS_AMBIENT = 1 << 5, // `declare`
  IS_ABSTRACT = 1 << 6,
  IS_ACCESSOR = 1 << 7,
  IS_DEFAULT = 1 << 8,
  IS_TYPE_ONLY = 1 << 9,
  IS_VAR = 1 << 10,
  IS_LEXICAL = 1 << 11,
  IS_USING = 1 << 12,
  IS_OF = 1 << 13,
  IS_OPTIONAL = 1 << 14,
  IS_PROPERTY = 1 << 15, // Has a modifier that makes a parameter a property.
  IS_HIDDEN = 1 << 16,   // `private`, `protected`
  HAS_EQUALS = 1 << 17,
  HAS_FROM = 1 << 18,

  IS_PREFIX = 1 << 19,
  IS_ARROW = 1 << 20,
  IS_DECLARATION = 1 << 21,
  IS_CONSTRUCTOR = 1 << 22,
  IS_SHORTHAND = 1 << 23,
  IS_PARENTHESISED = 1 << 24,
  IS_GENERATED = 1 << 25, // The source does not spell it.
  IS_ELIDABLE = 1 << 26,  // An alias that TypeScript drops unless it is used as a value.
  IS_DAMAGED = 1 << 27,   // A syntax error stands among its children.

  // From scope analysis.
  IS_EXPORTED = 1 << 28,
  IS_DYNAMIC = 1 << 29,      // A name that `with` may intercept.
  WRITES_VARIABLE = 1 << 30, // It or a descendant does.
};

// What an identifier, or each identifier of a pattern, does.
typedef enum { ROLE_READ, ROLE_ASSIGN, ROLE_VAR, ROLE_LEXICAL, ROLE_PARAMETER, ROLE_NONE } Role;

typedef struct Node Node;
struct Node {
  uint8_t kind;
  uint8_t op; // The Op of its operator.
  uint8_t role;
  uint32_t flags;
  Span span;
  uint32_t name; // In Tree.names: a name or a string's value. For a parameter's DECORATOR, its index.
  Node *parent, *first, *last, *next;
  union {
    double number;
    struct Binding *binding;
    struct Scope *scope;
  };
};

#define EACH_CHILD(child, node) for (Node *child = (node)->first; child; child = child->next)

// One file's tree, and what was learnt while reading it.
typedef struct {
  Arena *arena;
  Text source;
  Text words; // The source with ASCII for all its spaces, for looking from one word to the next.
  const SyntaxOptions *options;
  Node *root;
  Names names;
  bool has_module_syntax;
  bool has_export_assignment;
  Vec(Span) directives, development, jsx_props; // As in an IrModule.
  Vec(Span) doc_comments;
  Vec(Span) type_definitions; // Type aliases, type parameters and enums.
  Vec(IrProblem) problems;
} Tree;

// Lowering recurses, so deeper trees are refused. A chain counts as one level, however long.
enum { MAX_NESTING = 2000 };

Node *node_new(Tree *tree, NodeKind kind, Span span);
Node *node_named(Tree *tree, NodeKind kind, Span span, uint32_t name);
// A new node with these children; `second` may be NULL.
Node *node_of(Tree *tree, NodeKind kind, Span span, Node *first, Node *second);
void node_append(Node *parent, Node *child);
void node_prepend(Node *parent, Node *child);
// Detaches the first child and gives it; NULL if there is none.
Node *node_shift(Node *parent);
// Moves the children of that kind from one node to the end of another, which may be the same or NULL.
void node_move_children(Node *from, NodeKind kind, Node *to);
// The first child of that kind, or NULL.
Node *node_find(const Node *parent, NodeKind kind);
uint32_t node_count(const Node *parent);

// Whether `node` is the left operand, object, callee or `else if` that a loop in lowering walks to.
bool node_continues_chain(const Node *node);

static inline bool node_is_access(const Node *node) {
  return node->kind == NODE_MEMBER || node->kind == NODE_SUBSCRIPT;
}

static inline Text tree_text(const Tree *tree, Span span) { return span_text(tree->source, span); }

static inline Text tree_name_text(const Tree *tree, uint32_t name) { return tree->names.texts.items[name]; }

static inline uint32_t tree_intern(Tree *tree, Text text) {
  return names_intern(tree->arena, &tree->names, text);
}

static inline bool tree_is_typescript(const Tree *tree) {
  return tree->options->dialect != DIALECT_JAVASCRIPT;
}

// Whether TypeScript compiles the file for an edition older than that of `year`.
static inline bool tree_targets_before(const Tree *tree, uint16_t year) {
  uint16_t target = tree->options->compiler.target_year;
  return tree_is_typescript(tree) && target != 0 && target < year;
}

// Leaves the file with an empty body and this one problem.
void tree_refuse(Tree *tree, const char *reason);
void tree_refuse_nesting(Tree *tree);
