// The annotated source at the end of the HTML report: the files that its links lead to.
#pragma once
#include "explain/html/html.h"
#include "report/report.h"

typedef struct {
  Arena *arena;
  const Analysis *analysis;
  Vec(Place) targets;
} Listing;

// Links that lead into the listing, and make it show their lines.
Links listing_links(Listing *listing);
// `findings` are those of the page, which calls the first one `F1`.
void html_listing(Html *html, Listing *listing, const FindingList *findings);
