# Archives are made by zig too: the host's `ar` cannot index other platforms' objects.
set(CMAKE_C_CREATE_STATIC_LIBRARY "zig ar rcs <TARGET> <OBJECTS>")
