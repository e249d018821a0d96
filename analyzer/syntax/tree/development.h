// The branches that a production build leaves out, and the functions that only they use.
#pragma once
#include "syntax/tree/node.h"

// Fills the tree's `development`.
void find_development_branches(Tree *tree);
