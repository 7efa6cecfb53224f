#include "prove/search/graph.h"

#include "base/stack.h"
#include "core/loop.h"
#include "core/rewrite.h"

/* Gathers what one vertex reads and does, through the tensors that are no vertices. */
typedef struct {
  tp_graph *graph;
  tp_vertex *vertex;
  bool may_grow;
  tp_table seen;
} gathering;

tp_vertex *tp_vertex_of(const tp_graph *graph, const tp_tensor *tensor) {
  return (tp_vertex *)tp_table_get_at(&graph->by_tensor, tensor);
}

static void count_work(tp_vertex *vertex, const tp_expr *expr) {
  if (expr->type == TP_INDEX || !(expr->flags & ~(unsigned)(TP_HAS_SELECT | TP_HAS_SIZE))) return;
  if (expr->kind == TP_EXPR_REDUCE)
    vertex->work[TP_WORK_REDUCE] += expr->args[2]->kind != TP_EXPR_REDUCE;
  if (expr->kind == TP_EXPR_SELECT) vertex->work[TP_WORK_CHOOSE] += !tp_is_pure(expr->args[0]);
  if (expr->kind != TP_EXPR_OP || !(expr->flags & (TP_HAS_INPUT_READ | TP_MAY_BE_UNDEFINED)))
    return;
  switch (expr->op) {
  case TP_OP_ADD:
  case TP_OP_SUB: vertex->work[TP_WORK_ADD]++; break;
  case TP_OP_MUL: vertex->work[TP_WORK_SCALE]++; break;
  case TP_OP_DIVF:
    vertex->work[tp_is_constant(expr->args[1]) ? TP_WORK_SCALE : TP_WORK_DIVIDE]++;
    break;
  case TP_OP_EXP:
  case TP_OP_EXP2: vertex->work[TP_WORK_EXP]++; break;
  default: vertex->work[TP_WORK_OTHER]++; break;
  }
}

static tp_vertex *add_vertex(tp_graph *graph, const tp_tensor *tensor);
static tp_walk_step gather(void *user, const tp_expr *expr);

static void gather_body(gathering *g, const tp_tensor *tensor) {
  if (tensor->body) tp_walk(g->graph->core, tensor->body, gather, g);
  if (tensor->initial) tp_walk(g->graph->core, tensor->initial, gather, g);
}

static void gather_tensor(gathering *g, const tp_tensor *tensor) {
  tp_table_entry *entry = tp_table_entry_at(&g->seen, tensor);
  if (entry->value) return;
  entry->value = tensor;
  const tp_tensor *own = g->vertex->tensor;
  const bool is_own_loop = own && own->loop && tensor->loop == own->loop;
  tp_vertex *source = NULL;
  if (tensor->kind == TP_TENSOR_ARGUMENT || (tp_can_cut(tensor) && !is_own_loop))
    source = g->may_grow ? add_vertex(g->graph, tensor) : tp_vertex_of(g->graph, tensor);
  g->vertex->work[TP_WORK_REDUCE] += !source && tensor->loop && !is_own_loop && !tensor->position;
  if (source)
    TP_PUSH(g->graph->core->arena, g->vertex->sources, source);
  else if (g->may_grow || tensor->capture_count)
    gather_body(g, tensor);
}

static tp_walk_step gather(void *user, const tp_expr *expr) {
  gathering *g = user;
  if (tp_is_pure(expr)) return TP_WALK_PAST;
  count_work(g->vertex, expr);
  if (expr->kind == TP_EXPR_READ) gather_tensor(g, expr->tensor);
  return TP_WALK_INTO;
}

static gathering begin(tp_graph *graph, tp_vertex *vertex, bool may_grow) {
  return (gathering){graph, vertex, may_grow, {.arena = graph->core->arena}};
}

static tp_vertex *add_vertex(tp_graph *graph, const tp_tensor *tensor) {
  tp_arena *arena = graph->core->arena;
  tp_table_entry *entry = tp_table_entry_at(&graph->by_tensor, tensor);
  if (entry->value) return (tp_vertex *)entry->value;
  tp_check_stack(graph->core->ctx);
  tp_vertex *vertex = TP_NEW(arena, tp_vertex);
  entry->value = vertex;
  vertex->tensor = tensor;
  vertex->has_input = tensor->kind == TP_TENSOR_ARGUMENT;
  gathering g = begin(graph, vertex, true);
  tp_table_entry_at(&g.seen, tensor)->value = tensor;
  gather_body(&g, tensor);
  for (size_t i = 0; i < vertex->sources.count; i++) {
    tp_vertex *source = vertex->sources.items[i];
    TP_PUSH(arena, source->readers, vertex);
    vertex->has_input |= source->has_input;
    if (source->depth > vertex->depth) vertex->depth = source->depth;
  }
  for (size_t kind = 0; kind < TP_WORK_KINDS; kind++)
    vertex->computes |= vertex->has_input && vertex->work[kind];
  vertex->depth += vertex->computes && (vertex->work[TP_WORK_REDUCE] || tensor->loop);
  if (vertex->depth > graph->depth) graph->depth = vertex->depth;
  graph->computing_count += vertex->computes;
  vertex->place = graph->vertices.count;
  TP_PUSH(arena, graph->vertices, vertex);
  return vertex;
}

static void gather_value(gathering *g, const tp_tensor *tensor) {
  tp_core *core = g->graph->core;
  const tp_expr *element = tensor->body ? tp_read(core, tensor, tp_dimensions_of(tensor)) : NULL;
  if (element)
    tp_walk(core, element, gather, g);
  else
    gather_tensor(g, tensor);
}

tp_vertices tp_vertices_behind(tp_graph *graph, const tp_tensor *tensor) {
  tp_vertex reader = {0};
  gathering g = begin(graph, &reader, false);
  gather_value(&g, tensor);
  return reader.sources;
}

static void place_at(tp_graph *graph, tp_vertex *vertex, tp_loc loc) {
  if (vertex->loc.source) return;
  tp_check_stack(graph->core->ctx);
  vertex->loc = loc;
  for (size_t i = 0; i < vertex->sources.count; i++) place_at(graph, vertex->sources.items[i], loc);
}

tp_graph tp_graph_of(const tp_function *function) {
  tp_core *core = function->core;
  tp_graph graph = {.core = core, .by_tensor = {.arena = core->arena}};
  tp_vertex whole = {0};
  gathering g = begin(&graph, &whole, true);
  for (size_t i = 0; i < function->results.count; i++) gather_value(&g, function->results.items[i]);
  for (size_t i = 0; i < function->requirements.count; i++) {
    const tp_piece piece = tp_piece_of_requirement(core, &function->requirements.items[i]);
    tp_walk(core, tp_implies(core, piece.guard, piece.term), gather, &g);
  }
  graph.outputs = whole.sources;

  /* A tensor that both functions have was placed by the first, so each function places its own. */
  for (size_t i = 0; i < function->definitions.count; i++) {
    const tp_definition *definition = &function->definitions.items[i];
    const tp_vertices made = tp_vertices_behind(&graph, definition->tensor);
    for (size_t k = 0; k < made.count; k++) place_at(&graph, made.items[k], definition->loc);
  }
  for (size_t i = 0; i < graph.vertices.count; i++)
    place_at(&graph, graph.vertices.items[i], graph.vertices.items[i]->tensor->loc);
  return graph;
}
