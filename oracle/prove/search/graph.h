/* A function as a graph of the tensors at which a proof can be cut. */
#ifndef TP_PROVE_SEARCH_GRAPH_H
#define TP_PROVE_SEARCH_GRAPH_H

#include "prove/rules/expansion.h"

/* Kinds of work, for telling how alike two computations are. */
typedef enum {
  TP_WORK_ADD,
  TP_WORK_SCALE,
  TP_WORK_DIVIDE,
  TP_WORK_EXP,
  TP_WORK_CHOOSE,
  TP_WORK_OTHER,
  TP_WORK_REDUCE,
  TP_WORK_KINDS
} tp_work_kind;

typedef struct tp_vertex tp_vertex;
typedef TP_LIST(tp_vertex *) tp_vertices;

/* An argument, or a tensor that tp_can_cut() allows. */
struct tp_vertex {
  const tp_tensor *tensor;
  size_t place; /* Each comes after those that it reads. */
  tp_vertices sources, readers;
  unsigned work[TP_WORK_KINDS]; /* Its own. */
  bool computes;                /* It depends on an argument, and does more than move elements. */
  bool has_input;               /* It is an argument, or depends on one. */
  size_t depth;                 /* The most reductions on a path to it. */
  tp_loc loc;                   /* The op that makes it. */

  /* For the search. */
  const tp_lemma *lemma;
  tp_vertex *counterpart; /* In `before`, of a vertex of `after` that has a lemma. */
  uint64_t visit;
};

typedef struct tp_graph {
  tp_core *core;
  tp_vertices vertices;
  tp_vertices outputs; /* Those that results and requirements read. */
  size_t depth, computing_count;
  tp_table by_tensor;
} tp_graph;

tp_graph tp_graph_of(const tp_function *function);
/* NULL if it is not one. */
tp_vertex *tp_vertex_of(const tp_graph *graph, const tp_tensor *tensor);
/* The vertices that `tensor` is, or is a view of. */
tp_vertices tp_vertices_behind(tp_graph *graph, const tp_tensor *tensor);

#endif
