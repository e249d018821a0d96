// Code frames: source lines with labelled spans under them.
#pragma once
#include "engine/analysis.h"
#include "report/terminal/page.h"

typedef struct {
  Place place;
  const char *label; // May be NULL.
} Mark;

// The cells that the line numbers of these marks need.
uint32_t frame_gutter(const Analysis *analysis, const Mark *marks, uint32_t count);
// Starts a line that continues a frame.
void frame_add_margin(Page *page, uint32_t gutter);
// Writes a frame for each file. The first mark is the primary one: it leads, and is drawn in `style`.
void frame_write(Page *page, const Analysis *analysis, const Mark *marks, uint32_t count, Style style);
