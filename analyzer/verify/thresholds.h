// The limits on what a run can confirm.
#pragma once

// Code that runs less often than this sets something up. Whatever V8 does there costs microseconds in all.
static const double LEAST_EXECUTIONS = 50;
// An operation is done by V8's runtime if it has this many samples there. Any may go there once, to fill a
// cache or to get memory, so it also takes a sample for so many executions: a tenth of the fewest seen.
static const double LEAST_RUNTIME_TICKS = 3, MOST_EXECUTIONS_PER_TICK = 20000;

// How many transitions are followed back from a map. That is more than a fast object has properties.
enum { MAX_TRANSITIONS = 2000 };
