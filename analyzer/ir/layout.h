// A module's code, apart from where it stands in the text. Comments, spacing and most types only move it.
#pragma once
#include "base/digest.h"
#include "ir/ir.h"

typedef struct {
  IdVec bounds;  // Every start and end of a span that a run may record, in order.
  Digest digest; // Of all that a run reads of the module, with each span in ranks.
} IrLayout;

IrLayout ir_layout(Arena *arena, const IrModule *ir);
// A span of the module, or the empty one at 0, as the ranks of its bounds; and back. Ranks are the same in
// any two layouts with one digest.
Span layout_to_ranks(const IrLayout *layout, Span span);
Span layout_to_offsets(const IrLayout *layout, Span ranks);
