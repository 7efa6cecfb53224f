/* A hash table from byte strings to pointers. */
#ifndef TP_BASE_TABLE_H
#define TP_BASE_TABLE_H

#include "base/arena.h"

typedef struct tp_table_entry {
  const void *value;
  size_t key_size;
  uint64_t key[]; /* `key_size` bytes. */
} tp_table_entry;

/* Start from {.arena = arena}. */
typedef struct tp_table {
  tp_arena *arena;
  struct tp_table_bucket *buckets;
  size_t count, capacity;
} tp_table;

/* Finds the key, or adds a copy of it with a NULL value. An entry never moves. */
tp_table_entry *tp_table_entry_for(tp_table *table, const void *key, size_t key_size);
/* NULL if the key is absent. */
const void *tp_table_get(const tp_table *table, const void *key, size_t key_size);

/* For tables whose keys are addresses. */
static inline tp_table_entry *tp_table_entry_at(tp_table *table, const void *address) {
  return tp_table_entry_for(table, &address, sizeof address);
}
static inline const void *tp_table_get_at(const tp_table *table, const void *address) {
  return tp_table_get(table, &address, sizeof address);
}

uint64_t tp_hash_bytes(const void *bytes, size_t size);

#endif
