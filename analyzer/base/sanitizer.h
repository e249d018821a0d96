// An assertion on a path too hot to check in the program that ships.
#pragma once

#ifdef SHAPELINT_SANITIZE
#include <assert.h>
#define SANITIZER_ASSERT(condition) assert(condition)
#else
#define SANITIZER_ASSERT(condition) ((void)0)
#endif
