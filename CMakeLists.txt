cmake_minimum_required(VERSION 3.24)
project(shapelint VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build and register the tests" ON)
option(SHAPELINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHAPELINT_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(SHAPELINT_WERROR "Treat compiler warnings as errors" ON)
set(SHAPELINT_PROFILE "" CACHE FILEPATH "Counts from llvm-profdata, for Clang to optimise by")

include(cmake/compiler.cmake)
include(cmake/libraries.cmake)
include(cmake/cjson.cmake)
include(cmake/tree-sitter.cmake)
include(cmake/xxhash.cmake)
find_package(Threads REQUIRED)

# One library per folder. USES names each folder, or single header, that its files may include: what those use
# in turn does not count. The build checks each #include against this table.
shapelint_library(shapemodel)
shapelint_library(base    LINKS cjson m)
shapelint_library(os      USES base LINKS Threads::Threads)
shapelint_library(ir      USES base)
shapelint_library(syntax  USES base ir LINKS tree_sitter)
shapelint_library(regexp  USES base)
shapelint_library(facts   USES base shapemodel)
shapelint_library(record  USES base facts)

shapelint_library(run/heap     USES base regexp record/recorder.h record/log.h shapemodel/merge.h)
shapelint_library(run/interp   USES base shapemodel ir record/operations.h record/log.h run/heap)
shapelint_library(run/builtins USES base regexp run/heap run/interp)
shapelint_library(run/platform USES base run/heap run/interp run/builtins)
shapelint_library(run/testing  USES base run/interp run/builtins)
shapelint_library(run/policy   USES facts/forks.h record/recorder.h run/interp)
shapelint_library(run/episode  USES base/snapshot.h record/log.h run/heap/catalogue.h
                               run/interp run/builtins run/platform run/policy run/testing/runner.h)
shapelint_library(clients      USES base os/parallel.h os/process.h facts run/episode
                               run/interp/client.h run/interp/program.h run/interp/limits.h)

# Only lsp and cli may write files, and only cli may start a process (os/child.h).
set(reading os/path.h os/disk.h)
set(threads os/parallel.h os/gate.h os/fault.h)
shapelint_library(project USES base ${reading} shapemodel)
shapelint_library(observations USES base shapemodel ir project/settings/json.h)

shapelint_library(cost    USES base facts)
shapelint_library(verdict USES base facts cost)
shapelint_library(causes  USES base facts cost)
shapelint_library(rules   USES base os/path.h observations/observations.h facts cost causes)

shapelint_library(engine  USES base observations os/path.h ${threads} ir facts project syntax run/interp/program.h run/testing/modules.h
                          clients/explore.h verdict cost rules)

# What follows sees results, and never the interpreter or the engine's stages.
set(results engine/engine.h engine/analysis.h engine/draft.h)
shapelint_library(fix     USES base os/parallel.h os/path.h project syntax rules ${results} engine/outline.h)
shapelint_library(report  USES base observations/observations.h ${reading} shapemodel project cost causes rules fix ${results})
shapelint_library(explain USES base os/path.h project cost causes report ${results} engine/outline.h)
shapelint_library(observe USES base observations/observations.h ${reading} shapemodel project observations/profile.h)
shapelint_library(measure USES base os/path.h os/parallel.h syntax observations observe engine/analysis.h)
shapelint_library(verify  USES base os/path.h project rules/rule.h measure report ${results})
shapelint_library(lsp     USES base ${reading} ${threads} os/clock.h os/process.h os/write.h
                          project syntax rules fix report explain ${results})
shapelint_library(cli     USES base observations measure os project rules fix report explain observe verify lsp ${results})

target_link_libraries(base PRIVATE xxhash)
if(SHAPELINT_SANITIZE)
  target_compile_definitions(base PUBLIC SHAPELINT_SANITIZE)
elseif(SHAPELINT_SANITIZE_THREADS)
  target_compile_definitions(base PUBLIC SHAPELINT_SANITIZE_THREADS)
endif()

include(cmake/manuals.cmake)
include(cmake/build-id.cmake)
include(cmake/assets.cmake)

file(GLOB main CONFIGURE_DEPENDS analyzer/cli/main.c)
if(main)
  add_executable(shapelint ${main})
  target_link_libraries(shapelint PRIVATE cli)
  include(cmake/install.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  include(cmake/tests.cmake)
  # For tests/syntax and scripts/compare-syntax.
  add_executable(print_reading tests/syntax/print_reading.c)
  target_link_libraries(print_reading PRIVATE project syntax)
endif()
