# The target `cjson`, included as <cjson/cJSON.h>.
find_path(CJSON_INCLUDE_DIR cjson/cJSON.h)
find_library(CJSON_LIBRARY cjson)
if(NOT CJSON_INCLUDE_DIR OR NOT CJSON_LIBRARY)
  message(FATAL_ERROR "cJSON is missing: install libcjson-dev (Debian) or cjson (Homebrew)")
endif()
add_library(cjson INTERFACE)
target_include_directories(cjson SYSTEM INTERFACE "${CJSON_INCLUDE_DIR}")
target_link_libraries(cjson INTERFACE "${CJSON_LIBRARY}")
