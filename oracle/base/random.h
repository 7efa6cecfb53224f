/* Seeded random numbers and hashing, the same on every platform. */
#ifndef TP_BASE_RANDOM_H
#define TP_BASE_RANDOM_H

#include <stdint.h>

/* Folds `value` into `hash`, with the SplitMix64 finalizer. */
static inline uint64_t tp_mix(uint64_t hash, uint64_t value) {
  uint64_t bits = hash + (value + 1) * 0x9E3779B97F4A7C15u;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
  return bits ^ (bits >> 31);
}

/* Start from {.seed = seed}. */
typedef struct tp_random {
  uint64_t seed, drawn;
} tp_random;

static inline uint64_t tp_random_bits(tp_random *random) {
  return tp_mix(tp_mix(0, random->seed), random->drawn++);
}

/* From `low` to `high`, both included. */
static inline int64_t tp_random_between(tp_random *random, int64_t low, int64_t high) {
  const uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = tp_random_bits(random);
  return (int64_t)((uint64_t)low + (span ? bits % span : bits));
}

#endif
