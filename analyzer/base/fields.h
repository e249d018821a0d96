// For code that must deal with every field of a struct.
#pragma once

// Stops the build when the struct changes its size. `remedy` says what else to change.
#define KNOWS_FIELDS(Type, size, remedy) \
  _Static_assert(sizeof(void *) != 8 || sizeof(Type) == (size), #Type " changed: " remedy)
