# Gives the engine a hash of everything that the program is built from, so that no build reads another's cache.
if(CMAKE_SCRIPT_MODE_FILE)
  file(STRINGS "${LIST}" sources)
  set(hashes "${TOOLCHAIN}")
  foreach(source IN LISTS sources)
    file(SHA256 "${source}" hash)
    string(APPEND hashes "${hash}")
  endforeach()
  string(SHA256 id "${hashes}")
  file(WRITE "${OUTPUT}" "extern const char shapelint_build_id[];\nconst char shapelint_build_id[] = \"${id}\";\n")
  return()
endif()

set(patterns cmake/*.cmake cmake/*.c cmake/*.patch)
foreach(folder analyzer rules shapemodel)
  list(APPEND patterns ${folder}/*.c ${folder}/*.h ${folder}/*.def)
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
list(JOIN sources "\n" lines)
set(generated "${PROJECT_BINARY_DIR}/generated")
file(CONFIGURE OUTPUT "${generated}/sources.txt" CONTENT "${lines}\n" @ONLY)
add_custom_command(
  OUTPUT "${generated}/build_id.c"
  COMMAND "${CMAKE_COMMAND}" "-DLIST=${generated}/sources.txt" "-DOUTPUT=${generated}/build_id.c"
          "-DTOOLCHAIN=${PROJECT_VERSION} ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}"
          -P "${CMAKE_CURRENT_LIST_FILE}"
  DEPENDS ${sources} "${generated}/sources.txt"
  COMMENT "Hashing the sources"
  VERBATIM)
target_sources(engine PRIVATE "${generated}/build_id.c")
