#include "base/table.h"

#include "base/random.h"

#include <string.h>

typedef struct tp_table_bucket {
  uint64_t hash;
  tp_table_entry *entry;
} bucket;

uint64_t tp_hash_bytes(const void *bytes, size_t size) {
  const char *at = bytes;
  uint64_t hash = size, word;
  for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    hash ^= hash >> 32;
  }
  word = 0;
  if (size) memcpy(&word, at, size);
  return tp_mix(hash, word);
}

/* The bucket that holds the key, or else the empty one where it belongs. */
static bucket *probe(const tp_table *table, uint64_t hash, const void *key, size_t key_size) {
  for (size_t at = hash;; at++) {
    bucket *found = &table->buckets[at & (table->capacity - 1)];
    if (!found->entry || (found->hash == hash && found->entry->key_size == key_size &&
                          (key_size == 0 || memcmp(found->entry->key, key, key_size) == 0)))
      return found;
  }
}

static void enlarge(tp_table *table) {
  const tp_table old = *table;
  const size_t capacity = old.capacity ? old.capacity * 2 : 16;
  table->buckets = TP_NEW_ARRAY(table->arena, bucket, capacity);
  table->capacity = capacity;
  for (size_t i = 0; i < old.capacity; i++) {
    const bucket moved = old.buckets[i];
    if (moved.entry) *probe(table, moved.hash, moved.entry->key, moved.entry->key_size) = moved;
  }
}

tp_table_entry *tp_table_entry_for(tp_table *table, const void *key, size_t key_size) {
  if (table->count >= table->capacity / 2) enlarge(table);
  const uint64_t hash = tp_hash_bytes(key, key_size);
  bucket *found = probe(table, hash, key, key_size);
  if (!found->entry) {
    tp_table_entry *entry = tp_alloc(table->arena, 1, sizeof *entry + key_size);
    entry->key_size = key_size;
    if (key_size) memcpy(entry->key, key, key_size);
    *found = (bucket){hash, entry};
    table->count++;
  }
  return found->entry;
}

const void *tp_table_get(const tp_table *table, const void *key, size_t key_size) {
  if (table->count == 0) return NULL;
  const tp_table_entry *entry = probe(table, tp_hash_bytes(key, key_size), key, key_size)->entry;
  return entry ? entry->value : NULL;
}
