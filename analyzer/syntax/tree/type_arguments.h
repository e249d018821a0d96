// Tells `f<T>(a)` from two comparisons, as tsc does: by whether what stands between the brackets can be
// types.
#pragma once
#include "base/text.h"

// The offset after the `>` that closes the `<` at `offset`; 0 if these are not type arguments.
uint32_t past_type_arguments(Text source, uint32_t offset);
