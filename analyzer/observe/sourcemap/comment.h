// The comment by which a script names its source map.
#pragma once
#include "base/text.h"

// What the last `//# sourceMappingURL=` comment says, or NULL. Such text in a string or a template is none.
const char *url_of_source_map(Arena *arena, Text script);
