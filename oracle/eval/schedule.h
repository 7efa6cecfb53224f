/* The tensors of a function that exist once, outside all loops, and which of them each reads. */
#ifndef TP_EVAL_SCHEDULE_H
#define TP_EVAL_SCHEDULE_H

#include "core/loop.h"

typedef struct tp_node tp_node;
typedef TP_LIST(tp_node *) tp_nodes;

struct tp_node {
  const tp_tensor *tensor;           /* Or, if NULL: */
  const tp_requirement *requirement; /* a check, which nothing reads. */
  tp_nodes sources;                  /* Deepest first. They may be read through loops. */
  size_t depth;                      /* Of the longest chain of nodes that ends here. */
  const tp_node *last_reader;        /* While the schedule is made. */
  size_t position;                   /* In the order. */
  size_t last_use;                   /* The position of its last reader; SIZE_MAX for a result. */
};

typedef struct tp_schedule {
  /* Each node follows its sources, and requirements are in program order. A weight comes just
   * before its first use, so that few tensors are alive at a time. */
  tp_nodes order;
  tp_table nodes; /* By tensor. */
} tp_schedule;

/* Whether it reads the last value of a loop that lies in no other. That value is a node too. */
static inline bool tp_reads_last_value(const tp_expr *read) {
  const tp_loop *loop = read->tensor->loop;
  return loop && read->tensor->capture_count == 1 && read->args[0] == loop->trip_count &&
         loop->trip_count->high > 0;
}

/* Call it under tp_protect_deep(). */
tp_schedule tp_schedule_of(tp_arena *arena, const tp_function *function);

static inline const tp_node *tp_node_of(const tp_schedule *schedule, const tp_tensor *tensor) {
  return tp_table_get_at(&schedule->nodes, tensor);
}

#endif
