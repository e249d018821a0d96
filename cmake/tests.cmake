# Tests register themselves by their file names.
find_program(NODE node REQUIRED)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "cmocka is missing: install libcmocka-dev, or configure with -DBUILD_TESTING=OFF")
endif()

# tests/unit/LIBRARY/NAME_test.c is the program LIBRARY_NAME_test and the test unit/LIBRARY/NAME.
# The folder's other .c files are linked into each of its programs.
function(add_unit_tests library)
  file(GLOB support CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/unit/${library}/*.c")
  set(tests ${support})
  list(FILTER tests INCLUDE REGEX "_test\\.c$")
  list(FILTER support EXCLUDE REGEX "_test\\.c$")
  foreach(source IN LISTS tests)
    string(REGEX REPLACE ".*/(.*)_test\\.c$" "\\1" name "${source}")
    set(program ${library}_${name}_test)
    add_executable(${program} "${source}" ${support})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(${program} PRIVATE ${library} "${CMOCKA_LIBRARY}")
    add_test(NAME unit/${library}/${name} COMMAND ${program} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  endforeach()
endfunction()

get_property(libraries GLOBAL PROPERTY SHAPELINT_LIBRARIES)
foreach(library IN LISTS libraries)
  add_unit_tests(${library})
endforeach()

# tests/fuzz/NAME_fuzz.c is the program NAME_fuzz, which scripts/fuzz links with Clang. Every build compiles it.
file(GLOB harnesses CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/fuzz/*_fuzz.c")
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  # New paths through the grammars' tables would draw the effort away from the project's own code.
  target_compile_options(tree_sitter PRIVATE -fno-sanitize=fuzzer-no-link)
  target_compile_definitions(policy PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  # Tracing comparisons takes half the time, and helps only where bytes of the input are compared.
  foreach(library shapemodel base ir regexp facts record heap interp builtins platform policy episode cost verdict causes clients)
    target_compile_options(${library} PRIVATE -fno-sanitize-coverage=trace-cmp)
  endforeach()
endif()
foreach(source IN LISTS harnesses)
  get_filename_component(program "${source}" NAME_WE)
  if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(${program} "${source}")
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${program} OBJECT "${source}")
  endif()
  file(STRINGS "${source}" includes REGEX "^#include \"[a-z]+/")
  list(TRANSFORM includes REPLACE "^#include \"(run/)?([a-z]+)/.*" "\\2")
  target_link_libraries(${program} PRIVATE ${includes})
endforeach()

# tests/PATH.test.mjs is the test PATH.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/tests/*.test.mjs")
list(FILTER scripts EXCLUDE REGEX "/node_modules/")
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^tests/(.*)\\.test\\.mjs$" "\\1" name "${script}")
  add_test(NAME ${name} COMMAND "${NODE}" --test "${script}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "SHAPELINT=${PROJECT_BINARY_DIR}/shapelint")
endforeach()

if(SHAPELINT_SANITIZE OR SHAPELINT_SANITIZE_THREADS)
  set_property(TEST differential/differential APPEND PROPERTY ENVIRONMENT DIFFERENTIAL_COUNT=200)
endif()

# Scores against what V8 really did.
function(add_score name scorer)
  add_test(NAME score/${name} COMMAND "${NODE}" tests/${scorer} "${PROJECT_BINARY_DIR}/shapelint" ${ARGN}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

foreach(target node20 node22 node24 node26 chrome)
  add_score(probes-${target} probes/score.mjs --target ${target} --min 0.98)
endforeach()
add_score(field field/score.mjs --min 0.85)
# A part of the corpus, with limits somewhat below its scores. scripts/score has the whole.
add_score(corpus corpus/score.mjs --only diff,earcut,immutable,joi,js-yaml,postcss
  --min-precision 0.58 --min-recall 0.45 --min-unstable-precision 0.6 --min-unstable-recall 0.58 --min-answered 0.88
  --min-accuracy 0.78 --max-false-alarms 0.15 --max-warnings 2 --min-judged 10 --min-confirmed 0.85 --min-happened 0.7)
add_score(stability corpus/stability.mjs --only dagre,marked,postcss --max-sites 0 --max-warnings 0)

# For scripts/bench.
add_executable(parse_only EXCLUDE_FROM_ALL tests/speed/parse_only.c)
target_link_libraries(parse_only PRIVATE project plain_tree_sitter)

# For scripts/fit-verdict.
add_executable(print_clues EXCLUDE_FROM_ALL tests/corpus/print_clues.c)
target_link_libraries(print_clues PRIVATE engine)
