# shapelint_library(NAME FOLDER path [USES own libraries...] [LINKS outside libraries...])
#
# A static library of every .c file under the folder, which fails to build if one of its files includes a
# header that USES and LINKS do not give it.
function(shapelint_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "USES;LINKS")
  set(folder "${PROJECT_SOURCE_DIR}/${arg_FOLDER}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.c" "${folder}/*.h" "${folder}/*.def")

  set(allowed ${name})
  foreach(used IN LISTS arg_USES)
    get_target_property(inherited ${used} SHAPELINT_ALLOWED)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  # The check writes an empty source file, which makes it part of the library and lets a folder hold only headers.
  set(checked "${PROJECT_BINARY_DIR}/generated/${name}_includes_checked.c")
  set(script "${PROJECT_SOURCE_DIR}/cmake/check-includes.cmake")
  add_custom_command(
    OUTPUT "${checked}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DALLOWED=${allowed}" "-DLINKS=${arg_LINKS}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${checked}"
    DEPENDS ${files} "${script}" "${PROJECT_SOURCE_DIR}/CMakeLists.txt"
    COMMENT "Checking the includes of ${arg_FOLDER}"
    VERBATIM)

  list(FILTER files INCLUDE REGEX "\\.c$")
  list(FILTER files EXCLUDE REGEX "/cli/main\\.c$")
  add_library(${name} STATIC ${files} "${checked}")
  set_target_properties(${name} PROPERTIES SHAPELINT_ALLOWED "${allowed}")
  target_link_libraries(${name} PUBLIC own_code ${arg_USES} ${arg_LINKS})
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
