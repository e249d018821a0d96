// What libFuzzer calls. `scripts/fuzz NAME` builds NAME_fuzz.c, and starts from the inputs in fixtures/NAME.
#pragma once
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
