// The table of output formats.
#pragma once
#include "report/report.h"

typedef struct {
  const char *name;
  Writer *write_findings;
  Writer *write_sites; // NULL if the format has no form for them.
  bool needs_facts;    // And the sites.
} Format;

// NULL past the last. The first is the default.
const Format *format_at(uint32_t index);
