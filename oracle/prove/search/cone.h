/* The part of a graph that one lemma is about. */
#ifndef TP_PROVE_SEARCH_CONE_H
#define TP_PROVE_SEARCH_CONE_H

#include "prove/search/graph.h"

/* A vertex and what it reads, back to arguments and to vertices at which the proof is cut. */
typedef struct tp_cone {
  tp_vertices inside; /* Those that compute. */
  tp_vertices rim;    /* Those that it stops at. */
  unsigned work[TP_WORK_KINDS];
  bool is_too_large;
} tp_cone;

/* Start from {.arena = arena}. */
typedef struct tp_cone_walker {
  tp_arena *arena;
  uint64_t visit;
} tp_cone_walker;

typedef bool tp_stop_test(void *user, const tp_vertex *vertex);
tp_cone tp_cone_of(tp_cone_walker *walker, tp_vertex *apex, tp_stop_test *stops_at, void *user);

bool tp_vertices_contain(const tp_vertices *list, const tp_vertex *vertex);

#endif
