# The target `xxhash`, included as <xxhash.h> with XXH_INLINE_ALL: there is nothing to link.
# A cross-build looks for no other header on this machine, but this one is the same on every platform.
find_file(XXHASH_HEADER xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT XXHASH_HEADER)
  message(FATAL_ERROR "xxHash is missing: install libxxhash-dev (Debian) or xxhash (Homebrew)")
endif()

# A copy, since its own folder would also give a cross-build this machine's C library.
configure_file("${XXHASH_HEADER}" "${PROJECT_BINARY_DIR}/_deps/xxhash/xxhash.h" COPYONLY)
add_library(xxhash INTERFACE)
target_include_directories(xxhash SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/_deps/xxhash")
