// The order in which the analysis takes a group's files.
#pragma once
#include "engine/run.h"

// It settles ties, such as which of two like stores is blamed. So it follows the names in the code: neither
// the name of a file nor an edit within a function moves it.
Modules modules_in_order(Arena *arena, const Group *group);
