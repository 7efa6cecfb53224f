#include "prove/search/cone.h"

/* A decomposed attention has some 20 vertices that compute, 4 of them reductions. */
enum { MAX_VISITS = 400, MAX_COMPUTING = 40, MAX_REDUCTIONS = 12 };

bool tp_vertices_contain(const tp_vertices *list, const tp_vertex *vertex) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] == vertex) return true;
  return false;
}

tp_cone tp_cone_of(tp_cone_walker *walker, tp_vertex *apex, tp_stop_test *stops_at, void *user) {
  tp_cone cone = {0};
  tp_vertex *pending[MAX_VISITS] = {apex};
  size_t count = 1;
  apex->visit = ++walker->visit;
  for (size_t next = 0; next < count && !cone.is_too_large; next++) {
    tp_vertex *vertex = pending[next];
    if (vertex != apex && (!vertex->tensor->body || stops_at(user, vertex))) {
      TP_PUSH(walker->arena, cone.rim, vertex);
      continue;
    }
    if (vertex->computes) TP_PUSH(walker->arena, cone.inside, vertex);
    for (size_t kind = 0; vertex->computes && kind < TP_WORK_KINDS; kind++)
      cone.work[kind] += vertex->work[kind];
    cone.is_too_large = cone.inside.count > MAX_COMPUTING ||
                        (cone.inside.count > 1 && cone.work[TP_WORK_REDUCE] > MAX_REDUCTIONS);
    for (size_t i = 0; i < vertex->sources.count && !cone.is_too_large; i++) {
      tp_vertex *source = vertex->sources.items[i];
      if (source->visit == walker->visit || !source->has_input) continue;
      source->visit = walker->visit;
      pending[count++] = source;
      cone.is_too_large = count == MAX_VISITS;
    }
  }
  return cone;
}
