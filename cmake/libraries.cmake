# shapelint_library(FOLDER [USES folders and headers...] [LINKS outside libraries...])
#
# A static library of every .c file under the folder, named after the folder's last part. It fails to build if
# one of its files includes a header that USES and LINKS do not give it.
function(shapelint_library path)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  get_filename_component(name "${path}" NAME)
  set(folder "${PROJECT_SOURCE_DIR}/analyzer/${path}")
  if(NOT IS_DIRECTORY "${folder}")
    set(folder "${PROJECT_SOURCE_DIR}/${path}")
  endif()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.c" "${folder}/*.h" "${folder}/*.def")

  # Only a library that is already declared can be used, so dependencies go one way.
  get_property(declared GLOBAL PROPERTY SHAPELINT_FOLDERS)
  set(used_libraries "")
  foreach(used IN LISTS arg_USES)
    set(owner "")
    foreach(candidate IN LISTS declared)
      if("${used}/" MATCHES "^${candidate}/")
        get_filename_component(owner "${candidate}" NAME)
      endif()
    endforeach()
    if(NOT owner)
      message(FATAL_ERROR "${path} uses ${used}, which is not declared above it")
    endif()
    list(APPEND used_libraries ${owner})
  endforeach()
  set_property(GLOBAL APPEND PROPERTY SHAPELINT_FOLDERS ${path})
  set_property(GLOBAL APPEND PROPERTY SHAPELINT_LIBRARIES ${name})
  set(allowed ${path} ${arg_USES})

  # The check writes an empty source file, which makes it part of the library and lets a folder hold only headers.
  set(checked "${PROJECT_BINARY_DIR}/generated/${name}_includes_checked.c")
  set(script "${PROJECT_SOURCE_DIR}/cmake/check-includes.cmake")
  add_custom_command(
    OUTPUT "${checked}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DALLOWED=${allowed}" "-DLINKS=${arg_LINKS}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${checked}"
    DEPENDS ${files} "${script}" "${PROJECT_SOURCE_DIR}/CMakeLists.txt"
    COMMENT "Checking the includes of ${path}"
    VERBATIM)

  list(FILTER files INCLUDE REGEX "\\.c$")
  list(FILTER files EXCLUDE REGEX "/cli/main\\.c$")
  add_library(${name} STATIC ${files} "${checked}")
  target_link_libraries(${name} PUBLIC own_code ${used_libraries} ${arg_LINKS})
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
