// The cost model: executions times the price of a mechanism, as a share of the estimated whole. Times are in
// nanoseconds of optimised code.
#pragma once
#include "cost/prices.h"
#include "facts/facts.h"

// What the executions behind a share come from.
typedef enum {
  SHARE_GUESSED,    // Start-up and the synthetic client. It orders findings, and says little about time.
  SHARE_OF_CLIENTS, // Real clients, interpreted.
  SHARE_MEASURED,   // A real run.
} ShareBasis;

// The time that all the code of a group is expected to take.
typedef struct {
  ShareBasis basis;
  double total;
  double *of_function; // By function: its own code, without its callees.
} Whole;

// Call it after the verdict.
Whole whole_estimate(Arena *arena, const Facts *facts);
// From 0 to 1.
double whole_share(const Whole *whole, double time);

// The price of an access for the number of maps that it sees.
Price site_price(const Site *site);

// Whether this share of a real workload's time deserves a warning.
bool share_is_costly(double share);
// "about 6%", "about 0.4%" or "under 0.1%"
const char *share_text(Arena *arena, double share);
const char *share_basis_name(ShareBasis basis);
