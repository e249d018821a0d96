// The rules' manual pages.
#pragma once
#include "report/terminal/page.h"
#include "rules/rule.h"

void manual_write(Page *page, const Rule *rule);
// Each rule with its level and summary.
void manual_write_index(Page *page);
// The page's first paragraph of prose, on one line.
const char *manual_abstract(Arena *arena, const Rule *rule);
