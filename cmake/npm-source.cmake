include_guard()
find_program(NPM npm REQUIRED)

# npm_source(NAME VERSION SHA256 OUT): unpacks an npm package, checked against its hash, under the build
# folder, and sets OUT to where it is. None of the package's scripts run.
function(npm_source name version sha256 out)
  set(downloads "${PROJECT_BINARY_DIR}/_deps")
  set(folder "${downloads}/${name}-${version}")
  set(${out} "${folder}/package" PARENT_SCOPE)
  if(EXISTS "${folder}/${sha256}")
    return()
  endif()

  message(STATUS "Fetching ${name}@${version}")
  file(MAKE_DIRECTORY "${downloads}")
  # Inside an npm script, the outer npm's destination and dry run would be inherited.
  execute_process(
    COMMAND "${NPM}" pack "${name}@${version}" --pack-destination "${downloads}" --no-dry-run
            --prefer-offline --ignore-scripts --loglevel=error
    WORKING_DIRECTORY "${downloads}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(SHA256 "${folder}.tgz" actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${name}@${version} has SHA-256 ${actual}, not the pinned ${sha256}")
  endif()
  file(ARCHIVE_EXTRACT INPUT "${folder}.tgz" DESTINATION "${folder}" TOUCH)
  file(REMOVE "${folder}.tgz")
  file(TOUCH "${folder}/${sha256}")
endfunction()
