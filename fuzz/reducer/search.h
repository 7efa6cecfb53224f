/* The greedy search that both reducers use. */
#ifndef TP_REDUCER_SEARCH_H
#define TP_REDUCER_SEARCH_H

#include "reducer/reducer.h"

/* Numbered edits of a current case. Repeating them must come to an end. */
typedef struct reducer_edits {
  void *user;
  size_t (*count)(void *user);
  /* Gives no program where the edit does not apply. */
  gen_case (*make)(void *user, tp_arena *arena, size_t edit);
  /* The edit becomes the current case, and `edited` must be copied to be kept. */
  void (*keep)(void *user, size_t edit, gen_case edited);
} reducer_edits;

/* Tries the edits in a circle until none of them fails. */
void tp_reducer_search(tp_arena *arena, const reducer_edits *edits, const reducer_test *test);

uint64_t tp_reducer_hash(gen_case of);
size_t tp_reducer_size(gen_case of);

#endif
