# Script: writes to OUTPUT a C file with the text of each page in MANUALS.
cmake_minimum_required(VERSION 3.24)

set(code "// Generated from docs/rules/.\n#include \"rules/registry.h\"\n")
foreach(manual IN LISTS MANUALS)
  get_filename_component(id "${manual}" NAME_WLE)
  string(MAKE_C_IDENTIFIER "${id}" name)
  file(READ "${manual}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  # The ESLint plugin takes its rules from the pages, so a page without a rule must not compile.
  string(APPEND code "\n_Static_assert(sizeof rule_${name} > 0, \"rules/registry.def lists it\");\n"
                     "const char manual_of_${name}[] = \"${escaped}\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}")
