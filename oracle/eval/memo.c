#include "eval/memo.h"

#include "base/random.h"

enum { FIRST_CAPACITY = 1 << 9, MAX_CAPACITY = 1 << 19, GROWTH = 4 };

tp_memo_key tp_memo_extend(tp_memo_key key, int64_t part) {
  return (tp_memo_key){tp_mix(key.low, (uint64_t)part),
                       tp_mix(~key.high, key.low ^ (uint64_t)part)};
}

static bool holds(const tp_memo *memo, const tp_memo_entry *entry, tp_memo_key key) {
  return entry->epoch == memo->epoch && entry->key.low == key.low && entry->key.high == key.high;
}

/* A key may be in either of two places, so that two hot keys do not displace each other. */
const tp_memo_entry *tp_memo_find(const tp_memo *memo, tp_memo_key key) {
  if (!memo->entries) return NULL;
  const size_t at = key.low & (memo->capacity - 1);
  return holds(memo, &memo->entries[at], key)       ? &memo->entries[at]
         : holds(memo, &memo->entries[at ^ 1], key) ? &memo->entries[at ^ 1]
                                                    : NULL;
}

static void place(tp_memo *memo, const tp_memo_entry *entry) {
  const size_t at = entry->key.low & (memo->capacity - 1);
  tp_memo_entry *first = &memo->entries[at];
  if (first->epoch == memo->epoch && !holds(memo, first, entry->key))
    memo->entries[at ^ 1] = *first;
  *first = *entry;
}

static void enlarge(tp_memo *memo) {
  const tp_memo old = *memo;
  const size_t capacity = old.capacity ? old.capacity * GROWTH : FIRST_CAPACITY;
  memo->entries = TP_NEW_ARRAY(memo->arena, tp_memo_entry, capacity);
  memo->capacity = capacity;
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].epoch == memo->epoch) place(memo, &old.entries[i]);
}

void tp_memo_store(tp_memo *memo, tp_memo_key key, int64_t iterations, tp_value value) {
  if (memo->stored++ >= memo->capacity / 4 && memo->capacity < MAX_CAPACITY) enlarge(memo);
  place(memo, &(tp_memo_entry){key, memo->epoch, iterations, value});
}
