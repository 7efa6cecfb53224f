/* Making a failing case smaller while it still fails. */
#ifndef TP_REDUCER_REDUCER_H
#define TP_REDUCER_REDUCER_H

#include "generator/generator.h"

enum { REDUCER_MAX_BATCH = 12 };

typedef struct reducer_test {
  /* The position of the first case that fails as the original does, or `count`. */
  size_t (*first_failing)(void *user, const gen_case *cases, size_t count);
  void *user;
  size_t batch_size; /* From 1 to REDUCER_MAX_BATCH. */
  double deadline;   /* On tp_now()'s clock. The best case by then is the result. */
} reducer_test;

/* Lowers the plan's answers, which keeps shapes, maps and the schedule consistent. */
gen_case tp_reduce_plan(tp_arena *arena, gen_plan *plan, const gen_dialect *dialect,
                        const reducer_test *test);

/* Edits any MLIR text that has an op on each line. An edit may be malformed: the test tells. */
gen_case tp_reduce_text(tp_arena *arena, gen_case failing, const reducer_test *test);

#endif
