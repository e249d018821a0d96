// The standard streams.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Makes the standard streams pass bytes unchanged.
void terminal_set_up(void);

bool terminal_is_attached(FILE *stream);
// In cells; 0 if the stream is no terminal.
uint32_t terminal_width(FILE *stream);
