// Hashes that are the same on every machine, since they seed the analysis's random choices.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_mix(uint64_t seed, uint64_t value) {
  uint64_t mixed = (seed ^ (seed >> 29)) * 0x9e3779b97f4a7c15U + value + 1;
  mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93U;
  mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93U;
  return mixed ^ (mixed >> 32);
}

static inline uint64_t hash_bytes(const void *bytes, size_t size) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
  return hash_mix(hash, size);
}

static inline uint64_t hash_string(const char *text) { return hash_bytes(text, strlen(text)); }

// A hash as a number in [0, 1).
static inline double hash_fraction(uint64_t hash) { return (double)(hash >> 11) * 0x1p-53; }
