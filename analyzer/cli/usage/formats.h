// The table of output formats.
#pragma once
#include "report/report.h"

typedef enum {
  FIXES_UNUSED,
  FIXES_HINTED,  // Proposed, for the findings that people are shown.
  FIXES_LISTED,  // Proposed, for all.
  FIXES_CHECKED, // Checked too, as others apply them unseen.
} FixUse;

typedef struct {
  const char *name;
  Writer *write_findings;
  Writer *write_sites; // NULL if the format has no form for them.
  bool needs_facts;    // And the sites.
  FixUse fixes;
} Format;

// NULL past the last. The first is the default.
const Format *format_at(uint32_t index);
