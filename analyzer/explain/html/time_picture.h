// Where a measured run's time went, as bars that lead to the findings and the source.
#pragma once
#include "explain/html/html.h"
#include "report/report.h"

// The findings are those that the page numbers from 1.
void html_time_picture(Html *html, const Report *report, const FindingList *findings);
