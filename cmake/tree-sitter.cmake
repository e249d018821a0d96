# The target `tree_sitter`: the runtime with the JavaScript, TypeScript and TSX grammars.
include("${CMAKE_CURRENT_LIST_DIR}/npm-source.cmake")

npm_source(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 runtime_package)
npm_source(tree-sitter-javascript 0.25.0
  6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92 javascript)
npm_source(tree-sitter-typescript 0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript)
set(runtime "${runtime_package}/vendor/tree-sitter/lib")

# The scanners and the parser are compiled from copies, to which tree-sitter/*.patch are applied in order. The
# hashes above fix the text, so the patches carry no context.
find_program(PATCH patch REQUIRED)
set(patched "${PROJECT_BINARY_DIR}/generated/scanners")
set(staging "${patched}/staging")
file(REMOVE_RECURSE "${staging}")
file(MAKE_DIRECTORY "${staging}/common" "${patched}/common")
file(COPY_FILE "${javascript}/src/scanner.c" "${staging}/javascript.c")
file(COPY_FILE "${typescript}/common/scanner.h" "${staging}/common/scanner.h")
file(COPY_FILE "${runtime}/src/parser.c" "${staging}/patched_parser.c")

file(GLOB patches CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/tree-sitter/*.patch")
list(SORT patches COMPARE NATURAL)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patches})
foreach(patch IN LISTS patches)
  execute_process(COMMAND "${PATCH}" -p0 --force --input "${patch}" WORKING_DIRECTORY "${staging}"
                  RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(FATAL_ERROR "${patch} does not apply:\n${log}")
  endif()
endforeach()

# A file that comes out the same keeps its date, and is not compiled again.
foreach(path javascript.c common/scanner.h patched_parser.c)
  file(COPY_FILE "${staging}/${path}" "${patched}/${path}" ONLY_IF_DIFFERENT)
endforeach()
foreach(dialect typescript tsx)
  configure_file("${typescript}/${dialect}/src/scanner.c" "${patched}/${dialect}/src/scanner.c" COPYONLY)
endforeach()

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
