#include "base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 is stable from xxHash 0.8.0");

static Digest hash_of(const void *bytes, size_t size) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return (Digest){hash.low64, hash.high64};
}

// Hashing each addition by itself keeps its bounds, and needs none of XXH3's 576 bytes of streaming state.
void digest_add_bytes(Digest *digest, const void *bytes, size_t size) {
  Digest pair[] = {*digest, hash_of(bytes, size)};
  *digest = hash_of(pair, sizeof pair);
}

void digest_add_number(Digest *digest, uint64_t number) { digest_add_bytes(digest, &number, sizeof number); }

void digest_add_string(Digest *digest, const char *string) {
  digest_add_bytes(digest, string, string ? strlen(string) + 1 : 0);
}
