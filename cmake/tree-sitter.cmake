# The target `tree_sitter`: the runtime with the JavaScript, TypeScript and TSX grammars.
include("${CMAKE_CURRENT_LIST_DIR}/npm-source.cmake")

npm_source(tree-sitter 0.25.1
  07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 runtime_package)
npm_source(tree-sitter-javascript 0.25.0
  6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92 javascript)
npm_source(tree-sitter-typescript 0.23.2
  0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1 typescript)
set(runtime "${runtime_package}/vendor/tree-sitter/lib")

add_library(tree_sitter STATIC
  "${runtime}/src/lib.c"
  "${javascript}/src/parser.c" "${javascript}/src/scanner.c"
  "${typescript}/typescript/src/parser.c" "${typescript}/typescript/src/scanner.c"
  "${typescript}/tsx/src/parser.c" "${typescript}/tsx/src/scanner.c")
target_include_directories(tree_sitter SYSTEM PUBLIC "${runtime}/include")
target_include_directories(tree_sitter PRIVATE "${runtime}/src" "${typescript}/typescript/src")
target_compile_options(tree_sitter PRIVATE -w)
