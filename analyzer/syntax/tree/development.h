// The branches that a production build leaves out.
#pragma once
#include "syntax/tree/node.h"

// Fills the tree's `development`.
void find_development_branches(Tree *tree);
