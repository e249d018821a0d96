// Prints how files are read, for compare.mjs. For each path on standard input, one line of JSON: the tree
// that lowering consumes, in preorder, and what the lowered code accesses, calls, awaits and defines.
#include <stdio.h>

#include "ir/operands.h"
#include "os/disk.h"
#include "os/parallel.h"
#include "project/files/component.h"
#include "syntax/tree/parse.h"

// clang-format off
#define KIND(name) [NODE_##name] = #name
static const char *const kind_names[NODE_JSX_EXPRESSION + 1] = {
    KIND(ERROR), KIND(IDENTIFIER), KIND(THIS), KIND(SUPER), KIND(NEW_TARGET), KIND(IMPORT_META),
    KIND(IMPORT_KEYWORD), [NODE_NULL] = "NULL", KIND(TRUE), KIND(FALSE), KIND(NUMBER), KIND(BIGINT),
    KIND(STRING), KIND(REGEXP), KIND(TEMPLATE), KIND(ARRAY), KIND(OBJECT), KIND(FUNCTION), KIND(CLASS),
    KIND(MEMBER), KIND(SUBSCRIPT), KIND(CALL), KIND(NEW), KIND(REQUIRE), KIND(UNARY), KIND(UPDATE),
    KIND(BINARY), KIND(LOGICAL), KIND(CONDITIONAL), KIND(ASSIGN), KIND(COMPOUND_ASSIGN), KIND(SEQUENCE),
    KIND(AWAIT), KIND(YIELD), KIND(JSX), KIND(PROGRAM), KIND(BLOCK), KIND(EMPTY), KIND(EXPRESSION_STATEMENT),
    KIND(VARIABLES), KIND(IF), KIND(SWITCH), KIND(FOR), KIND(FOR_EACH), KIND(WHILE), KIND(DO), KIND(TRY),
    KIND(WITH), KIND(BREAK), KIND(CONTINUE), KIND(RETURN), KIND(THROW), KIND(LABELLED), KIND(IMPORT),
    KIND(EXPORT), KIND(EXPORT_LIST), KIND(EXPORT_ASSIGN), KIND(ENUM), KIND(NAMESPACE), KIND(NAME),
    KIND(PRIVATE_NAME), KIND(COMPUTED), KIND(SUBSTITUTION), KIND(ARGUMENTS), KIND(SPREAD), KIND(HOLE),
    KIND(PAIR), KIND(OBJECT_PATTERN), KIND(ARRAY_PATTERN), KIND(DEFAULT), KIND(REST), KIND(DECLARATOR),
    KIND(PARAMETERS), KIND(PARAMETER), KIND(HERITAGE), KIND(CLASS_BODY), KIND(METHOD), KIND(FIELD),
    KIND(INITIALISER), KIND(STATIC_BLOCK), KIND(DECORATOR), KIND(SWITCH_BODY), KIND(CASE), KIND(CATCH),
    KIND(FINALLY), KIND(SPECIFIER), KIND(NAMESPACE_SPECIFIER),
};

static const struct { uint32_t flag; const char *name; } flag_names[] = {
    {IS_STATIC, "static"}, {IS_ASYNC, "async"}, {IS_STAR, "star"}, {IS_GETTER, "get"}, {IS_SETTER, "set"},
    {IS_AMBIENT, "ambient"}, {IS_DEFAULT, "default"}, {IS_VAR, "var"}, {IS_LEXICAL, "lexical"},
    {IS_USING, "using"}, {IS_OF, "of"}, {IS_OPTIONAL, "optional"}, {IS_PROPERTY, "property"},
    {IS_PREFIX, "prefix"}, {IS_ARROW, "arrow"}, {IS_DECLARATION, "declaration"}, {IS_CONSTRUCTOR, "constructor"},
};
// clang-format on

// Tokens leave flags on any node; these are the ones that mean something there.
static uint32_t meaningful_flags(const Node *node) {
  switch (node->kind) {
    case NODE_FUNCTION: return IS_ASYNC | IS_STAR | IS_ARROW | IS_DECLARATION;
    case NODE_CLASS: return IS_DECLARATION;
    case NODE_METHOD: return IS_STATIC | IS_GETTER | IS_SETTER | IS_CONSTRUCTOR;
    case NODE_FIELD: return IS_STATIC | IS_AMBIENT;
    case NODE_PARAMETER: return IS_PROPERTY;
    case NODE_MEMBER:
    case NODE_SUBSCRIPT:
    case NODE_CALL: return IS_OPTIONAL;
    case NODE_UPDATE: return IS_PREFIX;
    case NODE_YIELD: return IS_STAR;
    case NODE_VARIABLES:
    case NODE_FOR_EACH: return IS_ASYNC | IS_VAR | IS_LEXICAL | IS_USING | IS_OF;
    case NODE_CASE:
    case NODE_EXPORT: return IS_DEFAULT;
    case NODE_EXPORT_LIST: return IS_STAR;
    default: return 0;
  }
}

static void print_escaped(Text text) {
  for (uint32_t i = 0; i < text.length; i++) {
    uint8_t byte = (uint8_t)text.bytes[i];
    if (byte < ' ' || byte == '"' || byte == '\\') {
      printf("\\u%04x", byte);
    } else {
      putchar(byte);
    }
  }
}

static void print_label(const Tree *tree, const Node *node) {
  fputs(kind_names[node->kind] ? kind_names[node->kind] : "UNEXPECTED", stdout);
  bool has_operator =
      (node->kind >= NODE_UNARY && node->kind <= NODE_LOGICAL) || node->kind == NODE_COMPOUND_ASSIGN;
  if (has_operator) printf(" %s", ir_op_info(node->op)->name);
  uint32_t flags = node->flags & meaningful_flags(node);
  for (size_t i = 0; flags && i < COUNT_OF(flag_names); i++) {
    if (flags & flag_names[i].flag) printf(" %s", flag_names[i].name);
  }
  if (node->kind == NODE_NUMBER) printf(" %.17g", node->number);
  if (node->kind == NODE_DECORATOR || node->name == NONE) return;
  putchar(' ');
  print_escaped(tree_name_text(tree, node->name));
}

// A label, the children, and 0.
static void print_node(const Tree *tree, const Node *node) {
  putchar('"');
  print_label(tree, node);
  fputs("\",", stdout);
  EACH_CHILD(child, node) {
    bool is_generated = child->kind == NODE_METHOD && child->flags & IS_GENERATED;
    bool exports_nothing = child->kind == NODE_EXPORT_LIST && !child->first;
    if (child->kind == NODE_TYPE || is_generated || exports_nothing) continue;
    print_node(tree, child);
    putchar(',');
  }
  putchar('0');
}

static void print_instructions(const IrFunction *function) {
  for (uint32_t i = 0; i < function->code.count; i++) {
    const Instr *instr = &function->code.items[i];
    Span span = function->spans.items[i];
    if (instr->marks & IR_MARK_GENERATED) continue;
    if (instr->op == OP_CALL || instr->op == OP_REQUIRE) printf(",[\"call\",%u]", span.end);
    if (instr->op == OP_CONSTRUCT) printf(",[\"construct\",%u]", span.end);
    if (instr->op == OP_AWAIT) printf(",[\"await\",%u]", span.start);
    if (instr->op == OP_YIELD) printf(",[\"yield\",%u]", span.start);
  }
}

static void print_code(const IrModule *module) {
  printf("[\"module\",0]");
  for (uint32_t i = 0; i < module->sites.count; i++) {
    const IrSite *site = &module->sites.items[i];
    if (site->kind != IR_SITE_NAMED) continue;
    printf(",[\"%s ", site->is_store ? "store" : "load");
    print_escaped(module->names.texts.items[site->name]);
    printf("\",%u]", site->span.start);
  }
  for (uint32_t i = 0; i < module->functions.count; i++) {
    const IrFunction *function = &module->functions.items[i];
    if (i > 0 && !(function->flags & (IR_FUNCTION_SYNTHETIC | IR_FUNCTION_CLASS)))
      printf(",[\"function\",%u]", function->span.end);
    if (!(function->flags & IR_FUNCTION_SYNTHETIC && function->flags & IR_FUNCTION_CLASS))
      print_instructions(function);
  }
}

static void print_file(Arena *arena, const char *path, Text text) {
  ComponentScripts scripts = {.code = text, .language = language_of(path)};
  if (scripts.language == LANGUAGE_COMPONENT) scripts = component_scripts(arena, text);
  SyntaxOptions options = {0};
  if (scripts.language == LANGUAGE_TYPESCRIPT) options.dialect = DIALECT_TYPESCRIPT;
  if (scripts.language == LANGUAGE_TSX) options.dialect = DIALECT_TSX;
  const Tree *tree = tree_parse(arena, scripts.code, &options);
  const IrModule *module = syntax_lower(arena, scripts.code, &options);
  printf("{\"tree\":[");
  print_node(tree, tree->root);
  printf("],\"code\":[");
  print_code(module);
  putchar(']');
  if (module->problems.count > 0) {
    printf(",\"problem\":[\"");
    print_escaped(text_of(module->problems.items[0].reason));
    printf("\",%u]", module->problems.items[0].span.start);
  }
  puts("}");
}

static void print_files(void *context, uint32_t index, uint32_t worker) {
  (void)index, (void)worker;
  bool *failed = context;
  Arena arena = {0};
  for (char path[4096]; !*failed && fgets(path, sizeof path, stdin); arena_reset(&arena)) {
    path[strcspn(path, "\n")] = '\0';
    Text text;
    *failed = disk_read(&arena, path, (uint32_t)disk_status(path).size, &text) != 0;
    if (*failed) {
      fprintf(stderr, "cannot read %s\n", path);
    } else {
      print_file(&arena, path, text);
    }
  }
  arena_free(&arena);
}

int main(void) {
  bool failed = false;
  parallel_for(1, 1, print_files, &failed);
  return failed ? 2 : 0;
}
