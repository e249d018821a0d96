#include "verdict/poll.h"

#include <math.h>
#include <stdatomic.h>

// Probabilities are added as whole multiples of its reciprocal, since a sum of floats depends on their order.
enum { CERTAIN = 1 << 20 };

typedef struct {
  atomic_uint samples, unstable, megamorphic;
} Sums;

struct Poll {
  Sums *sites;
};

Poll *poll_new(Arena *arena, uint32_t site_count) {
  Poll *poll = ARENA_NEW(arena, Poll);
  poll->sites = ARENA_ARRAY(arena, Sums, site_count);
  return poll;
}

void poll_add(Poll *poll, const Facts *sample) {
  for (uint32_t i = 0; i < sample->sites.count; i++) {
    const Site *site = &sample->sites.items[i];
    if (site->maps.count == 0) continue;
    atomic_fetch_add(&poll->sites[i].samples, 1);
    atomic_fetch_add(&poll->sites[i].unstable, (unsigned)lroundf(site->unstable * CERTAIN));
    atomic_fetch_add(&poll->sites[i].megamorphic, (unsigned)lroundf(site->megamorphic * CERTAIN));
  }
}

bool poll_mean(const Poll *poll, uint32_t site, Odds *mean) {
  const Sums *sums = &poll->sites[site];
  double whole = (double)sums->samples * CERTAIN;
  if (whole > 0) *mean = (Odds){sums->unstable / whole, sums->megamorphic / whole};
  return whole > 0;
}
