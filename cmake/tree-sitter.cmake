# The target `tree_sitter`: the runtime with the JavaScript, TypeScript and TSX grammars.
include("${CMAKE_CURRENT_LIST_DIR}/npm-source.cmake")

npm_source(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 runtime_package)
npm_source(tree-sitter-javascript 0.25.0
  6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92 javascript)
npm_source(tree-sitter-typescript 0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript)
set(runtime "${runtime_package}/vendor/tree-sitter/lib")

# The grammars' hand-written scanners are compiled from copies with a few faults put right.
set(patched "${PROJECT_BINARY_DIR}/generated/scanners")

function(replace_in_source variable old new)
  string(FIND "${${variable}}" "${old}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "Tree-sitter's source no longer holds: ${old}")
  endif()
  string(REPLACE "${old}" "${new}" result "${${variable}}")
  set(${variable} "${result}" PARENT_SCOPE)
endfunction()

function(write_patched variable path)
  file(WRITE "${patched}/${path}.new" "${${variable}}")
  file(COPY_FILE "${patched}/${path}.new" "${patched}/${path}" ONLY_IF_DIFFERENT)
endfunction()

# `no_operator` is the scanner's own test for a place where no binary operator can come next.
function(write_scanner variable path no_operator)
  # A line may start with a name such as `in_range`, or with a member named `in`.
  set(next "lexer->lookahead")
  replace_in_source(${variable} "!iswalpha(${next})"
    "!(iswalnum(${next}) || ${next} == '_' || ${next} == '$' || (${no_operator} && !iswspace(${next})))")
  # JSX text may hold a bare `&`.
  replace_in_source(${variable} "lexer->lookahead != '&'" "true")
  write_patched(${variable} ${path})
endfunction()

# Where no operator can follow, a line that starts with one of these starts a member: `*generate() {}`,
# `[key] = 1`, or the call signature `<T>(x: T): T`.
file(READ "${javascript}/src/scanner.c" scanner)
replace_in_source(scanner "case '*':" "")
replace_in_source(scanner "case '[':" "")
replace_in_source(scanner "case ',':" "case '*': case '[': return comment_condition; case ',':")
write_scanner(scanner javascript.c comment_condition)

file(READ "${typescript}/common/scanner.h" scanner)
replace_in_source(scanner "case '*':" "")
replace_in_source(scanner "case '<':" "")
replace_in_source(scanner "case '(':" "case '(': case '*': case '<':")
# `a?.5:1` is a conditional.
replace_in_source(scanner "lexer->lookahead == '?' || lexer->lookahead == '.'" "lexer->lookahead == '?'")
write_scanner(scanner common/scanner.h "!valid_symbols[LOGICAL_OR]")
foreach(dialect typescript tsx)
  configure_file("${typescript}/${dialect}/src/scanner.c" "${patched}/${dialect}/src/scanner.c" COPYONLY)
endforeach()

# The parser calls short cuts in tree-sitter/runtime.c, and does not balance a tree that will never be edited.
file(READ "${runtime}/src/parser.c" parser)
set(reduction "bool end_of_non_terminal_extra = lookahead.ptr == NULL;")
replace_in_source(parser "${reduction}" "${reduction}
  if (!is_fragile && lookahead.ptr && reduce_in_place(self, action)) { last_reduction_version = version; break; }")
replace_in_source(parser "ts_stack_push(self->stack, version, subtree_to_push, !is_leaf, state)"
  "push(self->stack, version, subtree_to_push, state)")
replace_in_source(parser "!ts_parser__balance_subtree(self)" "false")
write_patched(parser patched_parser.c)

add_library(tree_sitter STATIC
  "${CMAKE_CURRENT_LIST_DIR}/tree-sitter/runtime.c"
  "${javascript}/src/parser.c" "${patched}/javascript.c"
  "${typescript}/typescript/src/parser.c" "${patched}/typescript/src/scanner.c"
  "${typescript}/tsx/src/parser.c" "${patched}/tsx/src/scanner.c")
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/include")
target_include_directories(tree_sitter PRIVATE "${runtime}/src" "${typescript}/typescript/src")
target_compile_options(tree_sitter PRIVATE -w)
set_source_files_properties("${patched}/javascript.c" PROPERTIES INCLUDE_DIRECTORIES "${javascript}/src")
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/tree-sitter/runtime.c" PROPERTIES
  INCLUDE_DIRECTORIES "${patched};${PROJECT_SOURCE_DIR}/analyzer")

# Tree-sitter as its makers ship it, parsing and doing nothing else: the floor of the benchmark.
add_library(plain_tree_sitter STATIC EXCLUDE_FROM_ALL
  "${runtime}/src/lib.c" "${javascript}/src/parser.c" "${javascript}/src/scanner.c"
  "${typescript}/typescript/src/parser.c" "${typescript}/typescript/src/scanner.c")
target_include_directories(plain_tree_sitter SYSTEM PUBLIC "${runtime}/include")
target_include_directories(plain_tree_sitter PRIVATE "${runtime}/src" "${typescript}/typescript/src")
target_compile_options(plain_tree_sitter PRIVATE -w)
