# Toolchain file for cross-building: -DZIG_TARGET=aarch64-macos, with `zig` on the PATH.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)

string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")
if(ZIG_TARGET MATCHES "-windows")
  set(CMAKE_SYSTEM_NAME Windows)
elseif(ZIG_TARGET MATCHES "-macos")
  set(CMAKE_SYSTEM_NAME Darwin)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

set(CMAKE_C_COMPILER zig cc -target ${ZIG_TARGET})
set(CMAKE_USER_MAKE_RULES_OVERRIDE_C "${CMAKE_CURRENT_LIST_DIR}/zig-rules.cmake")
# CMake asks for this tool on macOS, though a program with no libraries of its own never runs it.
set(CMAKE_INSTALL_NAME_TOOL false)
# zig adds debugging information unless told not to, and defines NDEBUG when it optimises.
set(CMAKE_C_FLAGS_INIT "-g0 -UNDEBUG")
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)
if(CMAKE_SYSTEM_NAME STREQUAL "Windows")
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " \"${CMAKE_CURRENT_LIST_DIR}/windows.manifest\"")
endif()
