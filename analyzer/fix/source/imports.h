// What a name that another file defines stands for.
#pragma once
#include "fix/draft.h"

typedef bool FunctionTest(const Draft *draft, const Node *function);

// Whether the identifier is imported under its own name, and all that the connected files call by that name
// is a function that passes the test. It parses each file that has the name.
bool imports_function(const Draft *draft, const Node *identifier, FunctionTest *test);
