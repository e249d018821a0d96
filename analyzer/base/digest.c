#include "base/digest.h"

// Each half is scrambled without loss and then added to the other, so that a difference in one word can never
// vanish, and has spread over both halves before the next word could undo it.
void digest_add_number(Digest *digest, uint64_t number) {
  uint64_t low = (digest->low ^ number) * 0x9e3779b97f4a7c15U + 1;
  low ^= low >> 32;
  uint64_t high = (digest->high + low) * 0xd6e8feb86659fd93U;
  high ^= high >> 29;
  *digest = (Digest){low + high, high};
}

void digest_add_bytes(Digest *digest, const void *bytes, size_t size) {
  Digest sum = *digest;
  digest_add_number(&sum, size);
  const char *next = bytes;
  uint64_t word;
  for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    digest_add_number(&sum, word);
  }
  word = 0;
  if (size) memcpy(&word, next, size);
  digest_add_number(&sum, word);
  *digest = sum;
}

void digest_add_string(Digest *digest, const char *string) {
  digest_add_bytes(digest, string, string ? strlen(string) + 1 : 0);
}
