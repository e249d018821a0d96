// The cost model: executions times the price of a mechanism, as a share of the estimated whole. Times are in
// nanoseconds of optimised code.
//
// Real clients give a whole to take a share of. Without them nothing says how often one export is called
// beside another, so a cost is set against the calls that it sits in, which no other code can change.
#pragma once
#include "cost/prices.h"
#include "facts/facts.h"

// What the executions behind a share come from.
typedef enum {
  SHARE_GUESSED,    // Start-up and the synthetic client. It orders findings, and says little about time.
  SHARE_OF_CLIENTS, // Real clients, interpreted.
  SHARE_MEASURED,   // A real run.
} ShareBasis;

// Times add up, and so do shares of calls.
typedef struct {
  double time;
  double real_time;   // Of that, in start-up and real clients.
  double narrow_time; // What `time` leaves out of the synthetic client's, for its little breadth.
  double call_share;  // Of the time of the synthetic client's calls that reach it.
  bool is_marked;     // Some of it is in code that is marked hot.
} Cost;

// Adds the cost of `heat` slow executions at this price. They are among those that `tally` counts in
// `function`.
void cost_add(Cost *cost, const Facts *facts, const Tally *tally, uint32_t function, double heat,
              Price price);
// The same for executions of an access that see several maps, at the price that is to be expected.
void cost_add_split(Cost *cost, const Facts *facts, const Site *site, double heat);
void cost_merge(Cost *cost, Cost part, double factor);
// Whether start-up and real clients show most of it.
bool cost_is_real(Cost cost);

// All the code of a group.
typedef struct {
  Cost cost;
  double skew; // As in the facts.
  bool has_clients;
  bool has_workload; // Not all of them are tests or examples.
  bool is_complete;  // A workload ran to its end, so what it found cheap is cheap.
} Whole;

// Call it after the verdict.
Whole whole_estimate(const Facts *facts);

typedef struct {
  double share; // From 0 to 1.
  ShareBasis basis;
} Appraisal;

Appraisal cost_appraise(const Whole *whole, Cost cost);
// Whether real clients show enough of the cost to judge it.
bool clients_pay_for(const Whole *whole, Cost cost);
// Whether a workload shows the cost to be high. It stands for many runs, so its executions need not be many.
bool workload_pays_for(const Whole *whole, Cost cost);

// The price of an access for the number of maps that it sees.
Price site_price(const Site *site);

// Whether this share of a real workload's time deserves a warning.
bool share_is_costly(double share);
// "about 6%", "about 0.4%" or "under 0.1%"
const char *share_text(Arena *arena, double share);
const char *share_basis_name(ShareBasis basis);
