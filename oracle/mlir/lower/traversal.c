#include "mlir/lower/traversal.h"

const tp_tensor *tp_begin_traversal(tp_lowering *l, tp_traversal *t, size_t rank,
                                    const tp_expr *const *shape, const tp_tensor *carried) {
  t->rank = rank;
  for (size_t d = 0; d < rank; d++) {
    t->loops[d] = tp_loop_begin(l->function, shape[d], &carried, 1);
    t->counters[d] = t->loops[d]->counter;
    carried = t->loops[d]->current[0];
  }
  return carried;
}

const tp_tensor *tp_end_traversal(tp_lowering *l, const tp_traversal *t, const tp_tensor *carried) {
  for (size_t d = t->rank; d-- > 0;) {
    tp_loop_end(l->function, t->loops[d], &carried);
    carried = t->loops[d]->results[0];
  }
  return carried;
}
