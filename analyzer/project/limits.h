// Limits on input. docs/projects.md states them for users.
#pragma once

enum {
  // Analysis takes many times a file's size in memory.
  MAX_FILE_SIZE = 32 << 20,
  // It is read whole, with 32-bit offsets.
  MAX_GIT_INDEX_SIZE = 1 << 30,
  // Linux's PATH_MAX.
  MAX_PATH_LENGTH = 4096,
  // Matching costs the pattern's length times the path's.
  MAX_GLOB_LENGTH = 1024,
  MAX_GLOB_ALTERNATIVES = 256, // That the braces of one pattern stand for.
  MAX_TSCONFIG_DEPTH = 32,     // Of `extends`.

  // Bytes of installed code that one group of files may draw in.
  INSTALLED_PACKAGE_BUDGET = 1 << 20,
  INSTALLED_TOTAL_BUDGET = 4 << 20,
  // Bytes of tests, benchmarks and examples that are read for one package, and for one of its files.
  FOUND_CLIENTS_BUDGET = 6 << 20,
  MAX_FOUND_CLIENT_BYTES = 1 << 20,
  MAX_FACADE_BYTES =
      64 << 10, // A longer entry is no mere list of exports, and is not read unless it is named.
  MAX_README_BYTES = 256 << 10, // A longer one is not read for examples.
};
