// This process, and whether another still runs. Starting one is in child.h.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Call once, before any thread starts.
void process_set_up(void);
uint32_t process_id(void);
bool process_is_alive(uint32_t id);
// While they are blocked, signals such as an interrupt stay pending. No other thread may be running.
void process_block_signals(bool blocks);
// Returns freed memory to the system.
void process_release_memory(void);
