// The shapes of a finding, side by side: a column for each, a row for each position.
#pragma once
#include "engine/analysis.h"
#include "report/terminal/page.h"

// Each line continues a frame with this gutter.
void shapes_write(Page *page, const Analysis *analysis, const Finding *finding, uint32_t gutter);
