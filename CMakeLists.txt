cmake_minimum_required(VERSION 3.24)
project(shapelint VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build and register the tests" ON)
option(SHAPELINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHAPELINT_WERROR "Treat compiler warnings as errors" ON)

include(cmake/compiler.cmake)
include(cmake/libraries.cmake)
include(cmake/cjson.cmake)
include(cmake/tree-sitter.cmake)
find_package(Threads REQUIRED)

# One library per folder. A folder may include the headers of what it USES, directly or not, and nothing
# else: the build checks each #include against this table.
shapelint_library(shapemodel FOLDER shapemodel)
shapelint_library(base    FOLDER analyzer/base    LINKS cjson Threads::Threads m)
shapelint_library(ir      FOLDER analyzer/ir      USES base)
shapelint_library(syntax  FOLDER analyzer/syntax  USES ir LINKS tree_sitter)
shapelint_library(regexp  FOLDER analyzer/regexp  USES base)
shapelint_library(facts   FOLDER analyzer/facts   USES base shapemodel)
shapelint_library(heap    FOLDER analyzer/heap    USES facts)
shapelint_library(interp  FOLDER analyzer/interp  USES ir heap regexp)
shapelint_library(explore FOLDER analyzer/explore USES interp)
shapelint_library(rules   FOLDER rules            USES facts)
shapelint_library(project FOLDER analyzer/project USES base shapemodel)
shapelint_library(engine  FOLDER analyzer/engine  USES project syntax explore rules)
shapelint_library(report  FOLDER analyzer/report  USES engine)
shapelint_library(explain FOLDER analyzer/explain USES report)
shapelint_library(lsp     FOLDER analyzer/lsp     USES explain)
shapelint_library(cli     FOLDER analyzer/cli     USES lsp report)

if(SHAPELINT_SANITIZE)
  target_compile_definitions(base PRIVATE SHAPELINT_SANITIZE)
endif()

include(cmake/manuals.cmake)

file(GLOB main CONFIGURE_DEPENDS analyzer/cli/main.c)
if(main)
  add_executable(shapelint ${main})
  target_link_libraries(shapelint PRIVATE cli)
  include(cmake/install.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  include(cmake/tests.cmake)
endif()
