/* linalg.softmax and IREE's attention. Each is lowered step by step as its owner decomposes it, so
 * every rounding and the base of the exponential are part of its meaning. */
#include "mlir/dialects/linalg/linalg.h"

#include "mlir/lower/memory/memory.h"
#include <math.h>
#include <string.h>

/* Parsing */

static void parse_results(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "->"))
    tp_add_results(p, op, tp_peek(p, "(") ? tp_parse_result_types(p) : tp_parse_types(p));
}

static void parse_softmax(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_expect(p, "dimension");
  tp_expect(p, "(");
  tp_set_integer(p, op, "dimension", tp_parse_integer(p));
  tp_expect(p, ")");
  tp_parse_ins_and_outs(p, op);
  parse_results(p, op);
}

static void parse_attention(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "<")) { /* Since IREE 3.13. */
    tp_parse_named_attrs(p, op);
    tp_expect(p, ">");
  }
  tp_parse_ins_and_outs(p, op);
  tp_parse_region(p, op, NULL);
  parse_results(p, op);
}

/* Tensors over the dimensions of one iteration space */

enum { MAX_DIMS = 64 };
typedef uint64_t dim_set;

typedef struct space {
  tp_lowering *l;
  size_t rank;
  const tp_expr *sizes[MAX_DIMS];
  const tp_expr *at[MAX_DIMS]; /* The point that reads go to. */
} space;

/* Dimension i of `tensor` runs along dims[i] of the space. */
typedef struct view {
  const tp_tensor *tensor;
  size_t rank;
  unsigned char dims[MAX_DIMS];
  dim_set set;
} view;

static dim_set only(size_t dim) {
  return (dim_set)1 << dim;
}

static view view_over(const space *s, dim_set set) {
  view v = {.set = set};
  for (size_t d = 0; d < s->rank; d++)
    if (set & only(d)) v.dims[v.rank++] = (unsigned char)d;
  return v;
}

/* Adds the sizes of `v`, which has a tensor, to those that the space knows. */
static void learn_sizes(space *s, const view *v) {
  for (size_t i = 0; i < v->rank; i++) {
    const tp_expr **size = &s->sizes[v->dims[i]];
    *size = *size ? tp_same_size(s->l, *size, v->tensor->shape[i]) : v->tensor->shape[i];
  }
}

static const tp_expr **along(const space *s, const view *v, const tp_expr *const *values) {
  const tp_expr **picked = TP_NEW_ARRAY(s->l->arena, const tp_expr *, v->rank);
  for (size_t i = 0; i < v->rank; i++) picked[i] = values[v->dims[i]];
  return picked;
}

static const tp_expr *element(const space *s, const view *v) {
  return tp_read(s->l->core, v->tensor, along(s, v, s->at));
}

/* Starts a tensor: every dimension gets a new variable. */
static void renew(space *s) {
  for (size_t d = 0; d < s->rank; d++) s->at[d] = tp_variable(s->l->core, s->sizes[d]);
}

/* Finishes one, laid out as `layout`, and starts the next. */
static view define(space *s, view layout, const tp_expr *body) {
  layout.tensor = tp_computed(s->l->core, layout.rank, along(s, &layout, s->sizes),
                              along(s, &layout, s->at), body);
  renew(s);
  return layout;
}

static const tp_expr *reduce(const space *s, tp_op op, dim_set dims, const tp_expr *body) {
  for (size_t d = s->rank; d-- > 0;)
    if (dims & only(d)) body = tp_reduce(s->l->core, op, s->at[d], s->sizes[d], body);
  return body;
}

/* linalg.softmax */

static void lower_softmax(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *input = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_tensor *init = tp_operand_of_kind(l, op, 1, TP_TYPE_TENSOR);
  const int64_t axis = tp_get_attr(l->ctx, op, "dimension", TP_ATTR_INTEGER)->number.integer;
  if (!tp_is_float(input->type) || init->rank != input->rank || (uint64_t)axis >= input->rank)
    tp_op_invalid(l->ctx, op, "it needs float tensors of one rank, and one of their dimensions");
  if (init->type != input->type || input->rank >= MAX_DIMS)
    tp_op_unsupported(l->ctx, op, "it is not supported on these types");
  tp_touch_source_and_destination(l, op);
  space s = {.l = l, .rank = input->rank};
  view x = view_over(&s, only(s.rank) - 1), output = x;
  x.tensor = input;
  output.tensor = init;
  learn_sizes(&s, &x);
  learn_sizes(&s, &output);
  renew(&s);
  const dim_set reduced = only((size_t)axis);
  const view row = view_over(&s, x.set & ~reduced);
  const view max = define(&s, row, reduce(&s, TP_OP_MAXNUM, reduced, element(&s, &x)));
  const view weights =
      define(&s, x, tp_unary(core, TP_OP_EXP, tp_sub(core, element(&s, &x), element(&s, &max))));
  const view sum = define(&s, row,
                          tp_add(core, tp_real(core, input->type, 0),
                                 reduce(&s, TP_OP_ADD, reduced, element(&s, &weights))));
  output = define(&s, x, tp_binary(core, TP_OP_DIVF, element(&s, &weights), element(&s, &sum)));
  tp_set_destination(l, op, 0, 1, output.tensor);
}

/* Attention */

typedef struct attention {
  space s;
  const tp_operation *op;
  view q, k, v, scale, mask, acc, max, sum; /* `mask` may lack a tensor. */
  dim_set k1, k2, rows;                     /* `rows` is the batch and m dimensions. */
  tp_dtype type;                            /* Of the scores. */
  bool uses_exp2;
} attention;

static view operand_view(attention *a, const tp_attr *maps, size_t position) {
  tp_lowering *l = a->s.l;
  view v = {.tensor = tp_operand(l, a->op, position)};
  const tp_attr *attr = maps->items.items[position];
  if (attr->kind != TP_ATTR_MAP || attr->map->result_count != v.tensor->rank ||
      attr->map->symbol_count != 0 || (position > 0 && attr->map->dim_count != a->s.rank))
    tp_op_invalid(l->ctx, a->op, "it has a map that does not fit operand %zu", position);
  a->s.rank = attr->map->dim_count;
  if (a->s.rank > MAX_DIMS) tp_op_unsupported(l->ctx, a->op, "it has over %d loops", MAX_DIMS);
  for (; v.rank < v.tensor->rank; v.rank++) {
    const tp_affine_expr *result = attr->map->results[v.rank];
    if (result->kind != TP_AFFINE_DIM || (v.set & only((size_t)result->value)))
      tp_op_unsupported(l->ctx, a->op, "it needs maps that are projected permutations");
    v.dims[v.rank] = (unsigned char)result->value;
    v.set |= only((size_t)result->value);
  }
  learn_sizes(&a->s, &v);
  return v;
}

static view float_view(attention *a, const tp_attr *maps, size_t position) {
  const view v = operand_view(a, maps, position);
  if (!tp_is_float(v.tensor->type))
    tp_op_unsupported(a->s.l->ctx, a->op, "it is supported on floats only");
  return v;
}

static bool uses_exp2(const tp_operation *op) {
  const tp_attr *config = tp_find_attr(&op->attrs, "decomposition_config");
  const tp_attr *choice = config ? tp_find_attr(&config->entries, "use_exp2") : NULL;
  return !choice || choice->kind != TP_ATTR_INTEGER || choice->number.integer != 0;
}

/* The operands are Q, K, V, the scale, any mask, then one output for each result. */
static attention *attention_of(tp_lowering *l, const tp_operation *op, size_t output_count) {
  attention *a = TP_NEW(l->arena, attention);
  *a = (attention){.s.l = l, .op = op, .uses_exp2 = uses_exp2(op)};
  const size_t count = op->operands.count, first_output = count - output_count;
  if (first_output != 4) tp_check_operand_count(l, op, 5 + output_count);
  const tp_attr *maps = tp_get_attr(l->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  if (maps->items.count != count) tp_op_invalid(l->ctx, op, "it needs one map for each operand");

  a->q = float_view(a, maps, 0);
  a->k = float_view(a, maps, 1);
  a->v = float_view(a, maps, 2);
  a->scale = float_view(a, maps, 3);
  if (first_output == 5) a->mask = operand_view(a, maps, 4);
  a->acc = float_view(a, maps, first_output);
  if (output_count == 3) {
    a->max = float_view(a, maps, first_output + 1);
    a->sum = float_view(a, maps, first_output + 2);
  }
  for (size_t i = 0; i < output_count; i++)
    tp_check_same_type(l, op, tp_operand_type(l, op, first_output + i), tp_result_type(l, op, i));

  const dim_set q = a->q.set, k = a->k.set, v = a->v.set, o = a->acc.set;
  const dim_set batch = (q & v) | (k & o);
  a->k1 = q & k & ~batch;
  a->k2 = k & ~batch & ~a->k1;
  a->rows = batch | (q & ~a->k1);
  const dim_set n = v & ~batch & ~a->k2;
  bool fits = o == (a->rows | n) && (a->mask.set & ~(a->rows | a->k2)) == 0 && a->scale.rank == 0;
  for (size_t d = 0; d < a->s.rank; d++) fits = fits && a->s.sizes[d];
  if (!fits || (output_count == 3 && (a->max.set != a->rows || a->sum.set != a->rows)))
    tp_op_unsupported(l->ctx, op, "it has maps that do not split into batch, m, k1, k2 and n");
  renew(&a->s);
  return a;
}

static const tp_expr *as(const attention *a, tp_dtype type, const tp_expr *value) {
  return tp_convert(a->s.l->core, TP_OP_CAST, type, value);
}

static const tp_expr *in_base(const attention *a, const tp_expr *natural) {
  tp_core *core = a->s.l->core;
  return a->uses_exp2 ? tp_mul(core, natural, tp_real(core, natural->type, 1 / log(2))) : natural;
}

static const tp_expr *exp_of_difference(const attention *a, const view *x, const view *y) {
  tp_core *core = a->s.l->core;
  return tp_unary(core, a->uses_exp2 ? TP_OP_EXP2 : TP_OP_EXP,
                  tp_sub(core, element(&a->s, x), element(&a->s, y)));
}

static bool is_identity(const tp_region *region) {
  const tp_operation *yield = region->ops.count == 1 ? region->ops.items[0] : NULL;
  return yield && strcmp(yield->name, "iree_linalg_ext.yield") == 0 && yield->operands.count == 1 &&
         yield->operands.items[0] == region->arguments.items[0];
}

/* One that does nothing may be written for any type. */
static view apply_region(attention *a, const view *scores) {
  tp_lowering *l = a->s.l;
  const tp_region *region = tp_op_region(l, a->op, 0, 1);
  if (is_identity(region)) return *scores;
  const tp_ssa *argument = region->arguments.items[0];
  if (argument->type->kind != TP_TYPE_SCALAR || argument->type->dtype != a->type)
    tp_op_unsupported(l->ctx, a->op, "it needs a region that takes %s", tp_dtype_name(a->type));
  tp_enter_ranges(l, scores->rank, along(&a->s, scores, a->s.at), along(&a->s, scores, a->s.sizes));
  tp_bind_scalar(l, argument, element(&a->s, scores));
  const tp_expr *index[MAX_DIMS] = {0};
  for (size_t i = 0; i < scores->rank; i++) index[scores->dims[i]] = a->s.at[scores->dims[i]];
  const tp_structured_point here = {a->s.rank, index}, *outer = l->point;
  l->point = &here;
  const tp_operation *yield = tp_lower_body(l, a->op, region, "iree_linalg_ext.yield", 1);
  l->point = outer;
  const tp_expr *score = tp_scalar_operand(l, yield, 0, a->type);
  tp_leave_ranges(l, scores->rank);
  return define(&a->s, *scores, score);
}

/* In a custom_op it would be the start of a tile, and so depend on the tiling. */
static void lower_score_index(tp_lowering *l, const tp_operation *op) {
  const tp_expr *index = tp_loop_index(l, op);
  if (!index)
    tp_op_unsupported(l->ctx, op, "it is supported only for a loop of attention's scores");
  tp_set_scalar_result(l, op, 0, index);
}

/* Only the low bit of an integer mask counts. A float mask is not scaled. */
static const tp_expr *mask_term(const attention *a) {
  tp_core *core = a->s.l->core;
  const tp_expr *mask = element(&a->s, &a->mask);
  if (tp_is_float(mask->type)) return in_base(a, as(a, a->type, mask));
  return tp_select(core, as(a, TP_I1, mask), tp_real(core, a->type, 0),
                   tp_real(core, a->type, -INFINITY));
}

/* Queries of 8 bits are too narrow to take the scale, so their scores take it, after the region. */
static view scores_of(attention *a) {
  tp_core *core = a->s.l->core;
  space *s = &a->s;
  const tp_dtype q_type = a->q.tensor->type;
  const bool is_narrow = tp_dtype_bits(q_type) <= 8;
  const tp_expr *scale = in_base(a, element(s, &a->scale));
  view q = a->q;
  if (!is_narrow) q = define(s, q, tp_mul(core, element(s, &q), as(a, q_type, scale)));
  const tp_expr *product =
      tp_mul(core, as(a, a->type, element(s, &q)), as(a, a->type, element(s, &a->k)));
  view scores =
      define(s, view_over(s, a->rows | a->k2),
             tp_add(core, tp_real(core, a->type, 0), reduce(s, TP_OP_ADD, a->k1, product)));
  scores = apply_region(a, &scores);
  if (is_narrow) {
    const tp_expr *offset = tp_real(core, a->type, 1 / tp_float_format_of(q_type)->largest);
    const tp_expr *scaled = tp_mul(core, element(s, &scores), as(a, a->type, scale));
    scores = define(s, scores, tp_add(core, scaled, offset));
  }
  if (a->mask.tensor) scores = define(s, scores, tp_add(core, element(s, &scores), mask_term(a)));
  return scores;
}

/* A weight is rounded to V's type, and first capped if that has 8 bits. */
static const tp_expr *weighted_value(const attention *a, const view *weights) {
  tp_core *core = a->s.l->core;
  const tp_dtype v_type = a->v.tensor->type;
  const tp_expr *weight = element(&a->s, weights);
  if (tp_dtype_bits(v_type) <= 8 && v_type != a->type)
    weight = tp_binary(core, TP_OP_MIN, tp_real(core, a->type, tp_float_format_of(v_type)->largest),
                       weight);
  return tp_mul(core, as(a, a->type, as(a, v_type, weight)), as(a, a->type, element(&a->s, &a->v)));
}

/* Updates a->max, a->sum and a->acc with all the keys. */
static void accumulate(attention *a) {
  tp_core *core = a->s.l->core;
  space *s = &a->s;
  const view scores = scores_of(a), old_max = a->max;
  a->max = define(s, old_max,
                  tp_binary(core, TP_OP_MAX, element(s, &old_max),
                            reduce(s, TP_OP_MAX, a->k2, element(s, &scores))));
  const view rescale = define(s, old_max, exp_of_difference(a, &old_max, &a->max));
  const view weights = define(s, scores, exp_of_difference(a, &scores, &a->max));
  a->sum = define(s, a->sum,
                  tp_add(core, tp_mul(core, element(s, &a->sum), element(s, &rescale)),
                         reduce(s, TP_OP_ADD, a->k2, element(s, &weights))));
  a->acc = define(s, a->acc,
                  tp_add(core, tp_mul(core, element(s, &a->acc), element(s, &rescale)),
                         reduce(s, TP_OP_ADD, a->k2, weighted_value(a, &weights))));
}

static void lower_online_attention(tp_lowering *l, const tp_operation *op) {
  attention *a = attention_of(l, op, 3);
  a->type = a->acc.tensor->type;
  if (a->max.tensor->type != a->type || a->sum.tensor->type != a->type)
    tp_op_unsupported(l->ctx, op, "it needs three outputs of one element type");
  accumulate(a);
  tp_set_result(l, op, 0, a->acc.tensor);
  tp_set_result(l, op, 1, a->max.tensor);
  tp_set_result(l, op, 2, a->sum.tensor);
}

static void lower_attention(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  attention *a = attention_of(l, op, 1);
  space *s = &a->s;
  const tp_dtype result_type = a->acc.tensor->type;
  a->type = TP_F32;
  a->acc = define(s, a->acc, tp_real(core, TP_F32, 0));
  a->sum = define(s, view_over(s, a->rows), tp_real(core, TP_F32, 0));
  a->max = define(s, a->sum, tp_real(core, TP_F32, -tp_float_format_of(TP_F32)->largest));
  accumulate(a);
  const tp_expr *inverse =
      tp_binary(core, TP_OP_DIVF, tp_real(core, TP_F32, 1), element(s, &a->sum));
  const tp_expr *mean = tp_mul(core, inverse, element(s, &a->acc));
  tp_set_result(l, op, 0, define(s, a->acc, as(a, result_type, mean)).tensor);
}

const tp_op_def tp_softmax_ops[] = {
    {"linalg.softmax", parse_softmax, lower_softmax, .operands = 2, .memory = TP_WRITES_INITS,
     .properties = "dimension"},
    {0},
};

const tp_op_def tp_attention_ops[] = {
    {"iree_linalg_ext.attention", parse_attention, lower_attention, .operands = 5, .regions = 1,
     .is_variadic = true, .properties = "indexing_maps decomposition_config"},
    {"iree_linalg_ext.online_attention", parse_attention, lower_online_attention, .operands = 7,
     .regions = 1, .is_variadic = true, .properties = "indexing_maps decomposition_config"},
    {"iree_linalg_ext.index", tp_parse_loop_index, lower_score_index, .properties = "dim"},
    {"iree_linalg_ext.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
