// Decides how V8 carries out each keyed access, enumeration and copy.
#pragma once
#include "facts/facts.h"

// Call it once the sites have their states. It also gives a keyed site that sees only one name that name.
void mechanisms_decide(Facts *facts);
