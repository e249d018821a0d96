// What the language says of a property, by its text in Facts.keys.
#pragma once
#include <stdbool.h>

bool key_is_symbol(const char *key);
// Whether real strings or numbers have it. The model's strings lack the markup methods, or any input with a
// `link` or a `sub` would pass for a string.
bool key_is_on_primitives(const char *key);
