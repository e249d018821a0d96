# Script: writes to OUTPUT a C file whose rule_manual() returns the text of each page in MANUALS.
cmake_minimum_required(VERSION 3.24)

set(cases "")
foreach(manual IN LISTS MANUALS)
  get_filename_component(id "${manual}" NAME_WLE)
  file(READ "${manual}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND cases "  if (strcmp(id, \"${id}\") == 0) return \"${escaped}\";\n")
endforeach()

file(WRITE "${OUTPUT}" "// Generated from docs/rules/.
#include <string.h>

const char *rule_manual(const char *id);

const char *rule_manual(const char *id) {
${cases}  (void)id;
  return NULL;
}
")
