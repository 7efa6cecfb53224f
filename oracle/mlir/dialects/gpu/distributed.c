/* Vectors that are distributed over threads.
 *
 * `to_simt` and `to_simd` pass between a whole vector and each thread's part of it. They name no
 * layout: IREE infers that from the `to_layout` ops, which are gone once it has distributed. So it
 * is inferred again here, from `before`. That is a guess, which the report lists. */
#include "base/text.h"
#include "core/sum.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/opaque.h"
#include "mlir/syntax/canonical.h"

#include <string.h>

/* The digits of an index into one dimension, the most significant first. */
enum { SUBGROUP, BATCH, OUTER, THREAD, ELEMENT, LEVEL_COUNT };
enum { MAX_TILE = 1 << 20 };

typedef struct {
  int64_t tiles[LEVEL_COUNT], subgroup_stride, thread_stride;
} nested_dim;

typedef struct {
  size_t rank;
  nested_dim dims[TP_MAX_RANK];
} nested_layout;

static bool is_anchor(const tp_operation *op) {
  return strcmp(op->name, "iree_vector_ext.to_layout") == 0 && op->results.count == 1;
}

/* NULL unless it is a nested layout of the anchor's shape. */
static const nested_layout *layout_of(tp_arena *arena, const tp_operation *anchor) {
  static const char *const keys[] = {"subgroup_tile", "batch_tile",   "outer_tile",
                                     "thread_tile",   "element_tile", "subgroup_strides",
                                     "thread_strides"};
  const tp_attr *attr = tp_find_attr(&anchor->attrs, "layout");
  const tp_type *type = anchor->results.items[0]->type;
  if (!attr || !attr->name || !attr->text ||
      strcmp(attr->name, "iree_vector_ext.nested_layout") != 0 || type->rank > TP_MAX_RANK)
    return NULL;
  nested_layout *layout = TP_NEW(arena, nested_layout);
  layout->rank = type->rank;
  for (size_t k = 0; k < TP_COUNT(keys); k++) {
    const tp_integers numbers = tp_numbers_named(arena, attr->text, keys[k]);
    if (numbers.count != type->rank) return NULL;
    for (size_t d = 0; d < type->rank; d++) {
      nested_dim *dim = &layout->dims[d];
      if (numbers.items[d] > MAX_TILE || (k < LEVEL_COUNT && !numbers.items[d])) return NULL;
      if (k < LEVEL_COUNT)
        dim->tiles[k] = numbers.items[d];
      else
        *(k == LEVEL_COUNT ? &dim->subgroup_stride : &dim->thread_stride) = numbers.items[d];
    }
  }
  return layout;
}

typedef struct {
  tp_arena *arena;
  TP_LIST(const tp_operation *) all;
} anchors;

static void note_anchor(const tp_operation *op, void *user) {
  anchors *found = user;
  if (is_anchor(op)) TP_PUSH(found->arena, found->all, op);
}

static anchors anchors_of(tp_arena *arena, const tp_func *func) {
  anchors found = {.arena = arena};
  if (!func->unsupported) tp_walk_ops(func->body, note_anchor, &found);
  return found;
}

static void widen(int64_t *span, int64_t tile, int64_t stride) {
  if (tile > 1 && tile * stride > *span) *span = tile * stride;
}

bool tp_sizes_for_layouts(tp_arena *arena, const tp_func *func, int64_t *out_lanes,
                          int64_t *out_subgroups) {
  const anchors found = anchors_of(arena, func);
  *out_lanes = *out_subgroups = 1;
  for (size_t i = 0; i < found.all.count; i++) {
    const nested_layout *layout = layout_of(arena, found.all.items[i]);
    for (size_t d = 0; layout && d < layout->rank; d++) {
      widen(out_lanes, layout->dims[d].tiles[THREAD], layout->dims[d].thread_stride);
      widen(out_subgroups, layout->dims[d].tiles[SUBGROUP], layout->dims[d].subgroup_stride);
    }
  }
  return found.all.count > 0;
}

/* Inferring */

/* A thread's part has the batches of all dimensions, then the outer tiles, then the elements. */
static bool fits(const nested_dim *dim, const tp_type *whole, const tp_type *part, size_t d) {
  const int64_t *tiles = dim->tiles;
  int64_t rest = whole->shape[d];
  for (size_t level = 0; level < LEVEL_COUNT; level++)
    rest = rest % tiles[level] ? 0 : rest / tiles[level];
  return rest == 1 && tiles[BATCH] == part->shape[d] &&
         tiles[OUTER] == part->shape[whole->rank + d] &&
         tiles[ELEMENT] == part->shape[2 * whole->rank + d];
}

/* Transposes, broadcasts and reductions give each dimension the layout of one of the anchor's. */
static bool derive(const nested_layout *anchor, const tp_type *whole, const tp_type *part,
                   nested_layout *out) {
  bool is_taken[TP_MAX_RANK] = {0};
  out->rank = whole->rank;
  for (size_t d = 0; d < whole->rank; d++) {
    size_t from = 0;
    while (from < anchor->rank && (is_taken[from] || !fits(&anchor->dims[from], whole, part, d)))
      from++;
    const nested_dim undivided = {.tiles = {1, part->shape[d], part->shape[whole->rank + d], 1,
                                            part->shape[2 * whole->rank + d]}};
    if (from < anchor->rank)
      is_taken[from] = true;
    else if (!fits(&undivided, whole, part, d))
      return false;
    out->dims[d] = from < anchor->rank ? anchor->dims[from] : undivided;
  }
  return true;
}

typedef struct {
  anchors found;
  tp_table reached;
} flow;

static void follow_forward(const tp_operation *op, void *user) {
  flow *f = user;
  bool is_reached = false;
  for (size_t i = 0; i < op->operands.count; i++)
    is_reached |= tp_table_get_at(&f->reached, op->operands.items[i]) != NULL;
  for (size_t i = 0; is_reached && i < op->results.count; i++)
    tp_table_entry_at(&f->reached, op->results.items[i])->value = op;
  if (is_reached) note_anchor(op, &f->found);
}

static void follow_backward(flow *f, const tp_ssa *value) {
  tp_ssa_list queue = {0};
  TP_PUSH(f->found.arena, queue, value);
  for (size_t next = 0; next < queue.count; next++) {
    const tp_operation *op = queue.items[next]->producer;
    if (!op || tp_table_get_at(&f->reached, op)) continue;
    tp_table_entry_at(&f->reached, op)->value = op;
    note_anchor(op, &f->found);
    for (size_t i = 0; i < op->operands.count; i++)
      TP_PUSH(f->found.arena, queue, op->operands.items[i]);
  }
}

static const tp_ssa_list *returned_by(const tp_func *func) {
  return &func->body->ops.items[func->body->ops.count - 1]->operands;
}

/* For an argument or a result of the function, the nearest anchors come first. */
static anchors anchors_for(tp_lowering *l, const tp_ssa *whole) {
  const tp_func *before = l->threads->before;
  const tp_ssa_list *arguments = &l->func->body->arguments, *results = returned_by(l->func);
  flow f = {{.arena = l->arena}, {.arena = l->arena}};
  for (size_t i = 0; i < arguments->count && i < before->body->arguments.count; i++) {
    if (arguments->items[i] != whole) continue;
    tp_table_entry_at(&f.reached, before->body->arguments.items[i])->value = whole;
    tp_walk_ops(before->body, follow_forward, &f);
  }
  for (size_t i = 0; i < results->count && i < returned_by(before)->count; i++)
    if (results->items[i] == whole) follow_backward(&f, returned_by(before)->items[i]);
  tp_walk_ops(before->body, note_anchor, &f.found);
  return f.found;
}

static const nested_layout *infer_layout(tp_lowering *l, const tp_operation *op,
                                         const tp_ssa *whole, const tp_type *part) {
  if (whole->type->kind != TP_TYPE_VECTOR || part->kind != TP_TYPE_VECTOR ||
      whole->type->dtype != part->dtype)
    tp_op_invalid(l->ctx, op, "it needs two vectors of one element type");
  nested_layout *layout = TP_NEW(l->arena, nested_layout);
  if (!whole->type->rank && !part->rank) return layout;
  tp_count_only_proof(l, op->loc, "a distributed vector, whose layout is inferred,");
  const anchors candidates = anchors_for(l, whole);
  for (size_t i = 0; part->rank == 3 * whole->type->rank && i < candidates.all.count; i++) {
    const tp_operation *anchor = candidates.all.items[i];
    const nested_layout *stated = layout_of(l->arena, anchor);
    if (!stated || !derive(stated, whole->type, part, layout)) continue;
    tp_note_assumption(l->function,
                       tp_format(l->arena, "%s is distributed as line %zu of `before` implies",
                                 whole->name, tp_loc_line(anchor->loc)));
    return layout;
  }
  tp_op_unsupported(l->ctx, op, "no layout in `before` fits it");
}

/* Ops */

/* How a subgroup's or a thread's digit of an index is found in the number of a thread. */
static tp_thread_digit digit_at(tp_lowering *l, const tp_operation *op, const nested_dim *dim,
                                size_t level) {
  const int64_t stride =
      level == THREAD ? dim->thread_stride : dim->subgroup_stride * tp_subgroup_size(l, op);
  if (!stride) tp_op_unsupported(l->ctx, op, "its layout has a tile whose stride is 0");
  return (tp_thread_digit){dim->tiles[level], stride, NULL};
}

static bool is_distributed(size_t level) {
  return level == SUBGROUP || level == THREAD;
}

static size_t place_in_part(size_t rank, size_t d, size_t level) {
  return d + rank * (level == ELEMENT ? 2 : level - BATCH);
}

static void lower_to_simt(tp_lowering *l, const tp_operation *op);

static bool is_modelled(tp_lowering *l, const tp_operation *op) {
  const bool is_scalar = !tp_operand_type(l, op, 0)->rank;
  if (l->threads && l->threads->mode == TP_ALL_THREADS &&
      (l->threads->knows_lanes || (is_scalar && op->def->lower == lower_to_simt)))
    return true;
  tp_lower_unmodelled(l, op);
  return false;
}

static void lower_to_simt(tp_lowering *l, const tp_operation *op) {
  if (!is_modelled(l, op)) return;
  tp_core *core = l->core;
  const tp_lanes part = tp_begin_lanes(l, op, 0);
  const nested_layout *layout = infer_layout(l, op, op->operands.items[0], part.type);
  const tp_expr **at = TP_NEW_ARRAY(l->arena, const tp_expr *, layout->rank);
  for (size_t d = 0; d < layout->rank; d++) {
    const nested_dim *dim = &layout->dims[d];
    at[d] = tp_index(core, 0);
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
      if (dim->tiles[level] == 1) continue;
      const tp_expr *digit = is_distributed(level) ? tp_own_digit(l, digit_at(l, op, dim, level))
                                                   : part.at[place_in_part(layout->rank, d, level)];
      at[d] = tp_add_scaled(core, digit, at[d], dim->tiles[level]);
    }
  }
  tp_finish_lanes(l, &part, tp_read(core, tp_operand(l, op, 0), at));
}

/* Several threads may hold one element. Each takes it from the one that is most like itself, so
 * that every copy reaches some thread's result. */
static void lower_to_simd(tp_lowering *l, const tp_operation *op) {
  if (!is_modelled(l, op)) return;
  if (l->threads->step != op) tp_op_unsupported(l->ctx, op, "not all threads may reach it");
  tp_core *core = l->core;
  const tp_lanes whole = tp_begin_lanes(l, op, 0);
  const nested_layout *layout =
      infer_layout(l, op, op->results.items[0], tp_operand_type(l, op, 0));
  const tp_expr **at = TP_NEW_ARRAY(l->arena, const tp_expr *, 3 * layout->rank);
  TP_LIST(tp_thread_digit) digits = {0};
  for (size_t d = 0; d < layout->rank; d++) {
    const nested_dim *dim = &layout->dims[d];
    const tp_expr *tiles[LEVEL_COUNT];
    for (size_t level = 0; level < LEVEL_COUNT; level++)
      tiles[level] = tp_index(core, dim->tiles[level]);
    const tp_expr **values = tp_delinearize(core, whole.at[d], LEVEL_COUNT, tiles);
    for (size_t level = 0; level < LEVEL_COUNT; level++) {
      if (!is_distributed(level)) at[place_in_part(layout->rank, d, level)] = values[level];
      if (!is_distributed(level) || dim->tiles[level] == 1) continue;
      TP_PUSH(l->arena, digits, digit_at(l, op, dim, level));
      digits.items[digits.count - 1].value = values[level];
    }
  }
  const tp_expr *thread = tp_thread_with(l, op, digits.items, digits.count);
  tp_finish_lanes(l, &whole, tp_for_thread(l, tp_read(core, tp_operand(l, op, 0), at), &thread));
}

static void parse_conversion(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_source_and_result(p, op, "->");
}

const tp_op_def tp_distribution_ops[] = {
    {"iree_vector_ext.to_simt", parse_conversion, lower_to_simt, .operands = 1,
     .code = TP_CONVERTS_LAYOUT},
    {"iree_vector_ext.to_simd", parse_conversion, lower_to_simd, .operands = 1,
     .code = TP_CONVERTS_LAYOUT},
    {0},
};
