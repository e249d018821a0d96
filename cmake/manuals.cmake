# Embeds docs/rules/*.md in the rules library, so that the program needs no file beside it.
file(GLOB manuals CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/rules/*.md")
list(FILTER manuals EXCLUDE REGEX "/README\\.md$")
set(embedded "${PROJECT_BINARY_DIR}/generated/rule_manuals.c")
add_custom_command(
  OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DMANUALS=${manuals}" "-DOUTPUT=${embedded}"
          -P "${CMAKE_CURRENT_LIST_DIR}/embed-manuals.cmake"
  DEPENDS ${manuals} "${CMAKE_CURRENT_LIST_DIR}/embed-manuals.cmake"
  COMMENT "Embedding the rules' manual pages"
  VERBATIM)
target_sources(rules PRIVATE "${embedded}")
