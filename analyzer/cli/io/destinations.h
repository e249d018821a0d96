// Where reports go.
#pragma once
#include "cli/usage/arguments.h"

// The main output, then the further reports; NULL past the last.
const Destination *destination_at(const Arguments *arguments, uint32_t index);
// False, after saying why, if a report would replace a file that the run reads or writes.
bool destinations_check(Arguments *arguments);
