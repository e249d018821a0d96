// Sets of edits: joining them, and following a position through them.
#pragma once
#include "fix/fix.h"

// Adds the edits to the sorted set, but for those that it already holds. If one overlaps another, it adds
// none and gives false.
bool edits_join(Arena *arena, Edits *set, const Edits *edits);

// Where a span lies after the edits. It grows to take in any edit that it cuts into.
Place edits_move(const Edits *edits, Place place);
// Where the text of one of the edits lies after them all.
Place edits_result(const Edits *edits, const Edit *edit);

// The indices of the findings that have a fix, the worst first.
IdVec fixes_by_weight(Arena *arena, const Fixes *fixes);

// `request`, reading the edited texts in place of the analysed ones.
Request request_with_edits(Arena *arena, const Request *request, const Analysis *analysis,
                           const Edits *edits);
