// A 128-bit summary of some data (XXH3), wide enough to stand for it in a cache. It is not cryptographic.
#pragma once
#include "base/text.h"

// A zeroed one is the digest of nothing. Where one addition ends and the next begins is part of it.
typedef struct {
  uint64_t low, high;
} Digest;

void digest_add_number(Digest *digest, uint64_t number);
void digest_add_bytes(Digest *digest, const void *bytes, size_t size);
// NULL differs from every string.
void digest_add_string(Digest *digest, const char *string);

static inline void digest_add_digest(Digest *digest, Digest part) {
  digest_add_bytes(digest, &part, sizeof part);
}

static inline bool digest_equal(Digest left, Digest right) {
  return left.low == right.low && left.high == right.high;
}
