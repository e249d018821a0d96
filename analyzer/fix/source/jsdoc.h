// Types that JavaScript declares in documentation comments. Each function gives an empty text if there is
// none.
#pragma once
#include "fix/source/scan.h"
#include "syntax/tree/node.h"

// The comment that ends just before `at`.
Text doc_before(Text text, uint32_t at);
// The one on the node, or on the declaration, assignment or member that it is the value of.
Text doc_of(Text text, const Node *node);
// `T` of `@tag {T}`.
Text doc_type(Text comment, const char *tag);
// `T` of `@tag {T} name`, or of `@tag {T} [name]`, which is optional.
Text doc_named_type(Text comment, const char *tag, const char *name, bool *is_optional);
// The part of a comment from the `@typedef` whose name ends at `at` to the next.
Text doc_typedef(Text text, uint32_t at);
