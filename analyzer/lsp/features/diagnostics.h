// Findings as the protocol's diagnostics.
#pragma once
#include "lsp/view.h"

// NULL if its code is gone, or the settings hide it.
cJSON *diagnostic_of(View *view, const Finding *finding);
// Those of the view's analysis in one file, which may be NONE.
cJSON *diagnostics_in_file(View *view, uint32_t file);
// Those of the latest analysis, and what a preview adds.
cJSON *diagnostics_of_document(Server *server, const Document *document);
