/* A cache of tensor elements. It grows to a bound, and then newer entries displace older ones. */
#ifndef TP_EVAL_MEMO_H
#define TP_EVAL_MEMO_H

#include "base/table.h"
#include "eval/value.h"

/* 128 bits of hash stand for a tensor and its arguments. */
typedef struct tp_memo_key {
  uint64_t low, high;
} tp_memo_key;

typedef struct tp_memo_entry {
  tp_memo_key key;
  uint64_t epoch;
  int64_t iterations; /* For the latest value of a carried element. */
  tp_value value;
} tp_memo_entry;

typedef struct tp_memo {
  tp_arena *arena;
  uint64_t epoch; /* Entries of other epochs are gone. */
  tp_memo_entry *entries;
  size_t capacity, stored;
  tp_table change_conditions; /* tp_loop_may_change() of each carried tensor. */
  tp_table loop_runs;         /* How far each loop has run forwards. */
} tp_memo;

tp_memo_key tp_memo_extend(tp_memo_key key, int64_t part);
const tp_memo_entry *tp_memo_find(const tp_memo *memo, tp_memo_key key);
void tp_memo_store(tp_memo *memo, tp_memo_key key, int64_t iterations, tp_value value);

#endif
