// Runs independent jobs on several threads.
#pragma once
#include <stdint.h>

// Lowering and interpretation recurse, within limits that assume a stack of this size.
enum { PARALLEL_STACK_SIZE = 64 << 20 };

// `worker` is below the number of threads, for state that a thread keeps between jobs.
typedef void ParallelJob(void *context, uint32_t index, uint32_t worker);

// Calls `job` for each index below `count`, in rising order of start, and returns when all are done.
// Even a single job runs on a thread of its own, for the sake of its stack.
void parallel_for(uint32_t threads, uint32_t count, ParallelJob *job, void *context);

uint32_t parallel_processor_count(void);
