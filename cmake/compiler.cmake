# Language level, optimisation and warnings.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 gains 2% for a much slower build. Assertions stay on, so that tests check the program that ships.
set(CMAKE_C_FLAGS_RELEASE "-O2")

# Strict C11 hides POSIX in glibc and musl.
add_compile_definitions(_DEFAULT_SOURCE)

if(SHAPELINT_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Clang counts `items + count` of an empty vector, NULL + 0, as an overflow. Every compiler gives NULL.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
  add_link_options(-fsanitize=address,undefined)
elseif(SHAPELINT_SANITIZE_THREADS)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

if(SHAPELINT_PROFILE)
  add_compile_options("-fprofile-instr-use=${SHAPELINT_PROFILE}" -Wno-profile-instr-out-of-date
                      -Wno-profile-instr-unprofiled)
  # The profile is worth most where it can inline across files. zig does that only for some platforms.
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_compile_options(-flto)
    add_link_options(-flto -O2)
  endif()
endif()

# What the project's own code is compiled with, as opposed to its dependencies.
add_library(own_code INTERFACE)
target_include_directories(own_code INTERFACE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/analyzer")
target_compile_definitions(own_code INTERFACE SHAPELINT_VERSION="${PROJECT_VERSION}")
target_compile_options(own_code INTERFACE
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition
  -Wpointer-arith -Wundef -Wvla -Wwrite-strings -Wformat-security
  $<$<BOOL:${SHAPELINT_WERROR}>:-Werror>)
