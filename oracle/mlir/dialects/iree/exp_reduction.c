/* iree_linalg_ext.exp_reduction, as IREE decomposes it. Its first result is the maximum of its
 * first input. The body sees that input as 2^(input - maximum), and each other result is a sum that
 * runs over the loops of just the operands that its term uses. */
#include "mlir/dialects/iree/linalg_ext.h"

#include <string.h>

typedef struct {
  tp_lowering *l;
  const tp_operation *op;
  size_t input_count;
  const tp_affine_map **maps;
  const tp_expr *extents[TP_MAX_RANK], *point[TP_MAX_RANK];
} space;

static void parse_exp_reduction(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_parse_ext_parts(p, op);
}

static size_t loop_of(const space *s, size_t operand, size_t dim) {
  return (size_t)s->maps[operand]->results[dim]->value;
}

/* One bit for each loop that indexes the operand. */
static uint64_t loops_of(const space *s, size_t operand) {
  uint64_t loops = 0;
  for (size_t d = 0; d < s->maps[operand]->result_count; d++)
    loops |= (uint64_t)1 << loop_of(s, operand, d);
  return loops;
}

static space space_of(tp_lowering *l, const tp_operation *op) {
  const size_t count = op->operands.count;
  const tp_attr *maps = tp_get_attr(l->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  if (maps->items.count != count || !op->results.count || op->results.count >= count)
    tp_op_invalid(l->ctx, op, "it needs inputs, results, and a map for each operand");
  space s = {l, op, count - op->results.count,
             .maps = TP_NEW_ARRAY(l->arena, const tp_affine_map *, count)};
  for (size_t i = 0; i < count; i++) {
    const tp_tensor *operand = tp_operand_of_kind(l, op, i, TP_TYPE_TENSOR);
    const tp_affine_map *map = s.maps[i] = maps->items.items[i]->map;
    bool fits = map && map->result_count == operand->rank;
    for (size_t d = 0; fits && d < operand->rank; d++)
      fits = map->results[d]->kind == TP_AFFINE_DIM && loop_of(&s, i, d) < TP_MAX_RANK;
    if (!fits || (size_t)__builtin_popcountll(loops_of(&s, i)) != operand->rank)
      tp_op_invalid(l->ctx, op, "map %zu must give each dimension a loop of its own", i);
    for (size_t d = 0; d < operand->rank; d++) {
      const tp_expr **extent = &s.extents[loop_of(&s, i, d)];
      *extent = *extent ? tp_same_size(l, *extent, operand->shape[d]) : operand->shape[d];
    }
  }
  for (size_t loop = 0; loop < TP_MAX_RANK; loop++)
    if (s.extents[loop]) s.point[loop] = tp_variable(l->core, s.extents[loop]);
  return s;
}

static const tp_expr *element_of(const space *s, const tp_tensor *tensor, size_t operand) {
  const tp_expr *index[TP_MAX_RANK];
  for (size_t d = 0; d < tensor->rank; d++) index[d] = s->point[loop_of(s, operand, d)];
  return tp_read(s->l->core, tensor, index);
}

static const tp_expr *given(const space *s, size_t operand) {
  return element_of(s, tp_operand(s->l, s->op, operand), operand);
}

static const tp_tensor *shaped_like(const space *s, size_t operand, const tp_expr *element) {
  const tp_tensor *like = tp_operand(s->l, s->op, operand);
  const tp_expr *shape[TP_MAX_RANK], *index[TP_MAX_RANK];
  for (size_t d = 0; d < like->rank; d++)
    shape[d] = s->extents[loop_of(s, operand, d)], index[d] = s->point[loop_of(s, operand, d)];
  return tp_with_shape(s->l->core, tp_computed(s->l->core, like->rank, shape, index, element),
                       like->shape);
}

static const tp_expr *reduced(const space *s, tp_op op, uint64_t loops, const tp_expr *term) {
  for (size_t loop = TP_MAX_RANK; loop-- > 0;)
    if (loops >> loop & 1) term = tp_reduce(s->l->core, op, s->point[loop], s->extents[loop], term);
  return term;
}

static const tp_expr *as_type_of(tp_core *core, const tp_expr *value, const tp_expr *like) {
  return tp_convert(core, TP_OP_CAST, like->type, value);
}

/* 2^(value - maximum), in the value's type. */
static const tp_expr *weight(tp_core *core, const tp_expr *value, const tp_expr *maximum) {
  return tp_unary(core, TP_OP_EXP2, tp_sub(core, value, as_type_of(core, maximum, value)));
}

static _Noreturn void refuse_body(const space *s) {
  tp_op_unsupported(
      s->l->ctx, s->op,
      "it is supported only where it keeps the maximum and adds to the other results");
}

/* The loops of the inputs that `term` depends on. */
static uint64_t loops_used_by(const space *s, const tp_region *body, const tp_ssa *term) {
  tp_table used = {.arena = s->l->arena};
  tp_table_entry_at(&used, term)->value = term;
  for (size_t i = body->ops.count; i-- > 0;) {
    const tp_operation *op = body->ops.items[i];
    if (op->regions.count || op->results.count > 1) refuse_body(s);
    if (!op->results.count || !tp_table_get_at(&used, op->results.items[0])) continue;
    for (size_t k = 0; k < op->operands.count; k++)
      tp_table_entry_at(&used, op->operands.items[k])->value = op;
  }
  uint64_t loops = 0;
  for (size_t i = 0; i < body->arguments.count; i++) {
    if (!tp_table_get_at(&used, body->arguments.items[i])) continue;
    if (i >= s->input_count) refuse_body(s);
    loops |= loops_of(s, i);
  }
  return loops;
}

/* What the body adds to the result that is operand `position`, over all its loops. */
static const tp_expr *total_of(const space *s, const tp_region *body, size_t position) {
  const tp_operation *yield = body->ops.items[body->ops.count - 1];
  const tp_operation *sum = yield->operands.items[position - s->input_count]->producer;
  const tp_ssa *own = body->arguments.items[position];
  if (!sum || strcmp(sum->name, "arith.addf") != 0) refuse_body(s);
  const bool is_own_first = sum->operands.items[0] == own;
  if (sum->operands.items[!is_own_first] != own) refuse_body(s);
  const tp_ssa *term = sum->operands.items[is_own_first];
  return reduced(s, TP_OP_ADD, loops_used_by(s, body, term) & ~loops_of(s, position),
                 tp_scalar_of(s->l, term));
}

static void lower_body(const space *s, const tp_region *body, const tp_expr *maximum) {
  tp_lowering *l = s->l;
  const size_t count = s->op->operands.count;
  const tp_expr **arguments = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++) arguments[i] = given(s, i);
  arguments[0] = element_of(s, shaped_like(s, 0, weight(l->core, arguments[0], maximum)), 0);
  size_t entered = 0;
  for (size_t loop = 0; loop < TP_MAX_RANK; loop++)
    if (s->extents[loop]) tp_enter_range(l->function, s->point[loop], s->extents[loop]), entered++;
  tp_apply_ext_region(l, s->op, arguments, count, s->op->results.count);
  tp_leave_ranges(l, entered);
  const tp_operation *yield = body->ops.items[body->ops.count - 1];
  if (yield->operands.items[0] != body->arguments.items[s->input_count]) refuse_body(s);
}

static void lower_exp_reduction(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const space s = space_of(l, op);
  const size_t first = s.input_count;
  const uint64_t kept = loops_of(&s, first);
  for (size_t i = 0; i < op->operands.count; i++)
    if ((i == 0 || i >= first) && (kept & ~loops_of(&s, i) || !tp_is_float(given(&s, i)->type)))
      tp_op_unsupported(l->ctx, op, "operand %zu must hold floats, and have the maximum's loops",
                        i);
  const tp_expr *old = given(&s, first);
  const tp_expr *largest =
      reduced(&s, TP_OP_MAX, loops_of(&s, 0) & ~kept, as_type_of(core, given(&s, 0), old));
  const tp_tensor *maxima = shaped_like(&s, first, tp_binary(core, TP_OP_MAX, old, largest));
  const tp_expr *maximum = element_of(&s, maxima, first);
  const tp_region *body = tp_op_region(l, op, 0, op->operands.count);
  lower_body(&s, body, maximum);
  tp_set_result(l, op, 0, maxima);
  const tp_integers rescaled = tp_get_dims(l->arena, op, "exp_reduced_operands", op->results.count);
  if (rescaled.count + 1 != op->results.count) refuse_body(&s);
  for (size_t i = 0; i < rescaled.count; i++) {
    const size_t position = first + (size_t)rescaled.items[i];
    const tp_expr *init = given(&s, position);
    init = tp_mul(core, as_type_of(core, weight(core, old, maximum), init), init);
    tp_set_result(l, op, position - first,
                  shaped_like(&s, position, tp_add(core, init, total_of(&s, body, position))));
  }
}

const tp_op_def tp_exp_reduction_ops[] = {
    {"iree_linalg_ext.exp_reduction", parse_exp_reduction, lower_exp_reduction, .regions = 1,
     .is_variadic = true, .properties = "indexing_maps iterator_types exp_reduced_operands"},
    {0},
};
