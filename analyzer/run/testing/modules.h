// The test runners, assertion libraries and benchmark libraries that are modelled.
#pragma once
#include <stdbool.h>

// Whether a client that imports this gets a model, so that an installed copy need not be read.
bool testing_models_module(const char *specifier);
