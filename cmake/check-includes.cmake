# Script: fails if a file under FOLDER includes a header from a library that is not in ALLOWED,
# or one of Tree-sitter's although LINKS lacks it.
cmake_minimum_required(VERSION 3.24)

file(GLOB_RECURSE files "${FOLDER}/*.c" "${FOLDER}/*.h" "${FOLDER}/*.def")
list(JOIN ALLOWED ", " allowed_text)
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

foreach(file IN LISTS files)
  file(STRINGS "${file}" lines REGEX "^[ \t]*#[ \t]*include")
  foreach(line IN LISTS lines)
    # A header without a folder is the system's, or sits beside the file.
    if(NOT line MATCHES "include[ \t]*[\"<](([^\">/]+)/[^\">]*)")
      continue()
    endif()
    set(header "${CMAKE_MATCH_1}")
    set(library "${CMAKE_MATCH_2}")
    if(header MATCHES "(^|/)\\.\\.?/" OR library STREQUAL "analyzer")
      message(SEND_ERROR "${file}: write ${header} from its library's name on, as in \"base/arena.h\"")
    elseif(library STREQUAL "tree_sitter" AND NOT library IN_LIST LINKS)
      message(SEND_ERROR "${file}: includes ${header}, but this folder may not use Tree-sitter")
    elseif(library STREQUAL "cjson" AND NOT "base" IN_LIST ALLOWED)
      message(SEND_ERROR "${file}: includes ${header}, but this folder may not use cJSON")
    elseif((EXISTS "${root}/${library}" OR EXISTS "${root}/analyzer/${library}") AND NOT library IN_LIST ALLOWED)
      message(SEND_ERROR "${file}: includes ${header}, but this folder may use only ${allowed_text}")
    endif()
  endforeach()
endforeach()
