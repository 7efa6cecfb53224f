/* Simplifying a map: each result goes to the core, whose builders put it in their normal form, and
 * comes back. There is no algebra here. */
#include "core/sum.h"
#include "core/tensor.h"
#include "maps/affine/algebra.h"

/* A result that passes these, or whose coefficients overflow, is left as it was. */
enum { MAX_CORE_BYTES = 1 << 24, MAX_TERMS = TP_AFFINE_MAX_TERMS / TP_MAP_MAX_DIMS };

typedef struct {
  tp_arena *arena, scratch;
  const tp_affine_map *map;
  const int64_t *sizes;
  const tp_affine_expr *result;

  tp_core *core;
  const tp_expr **inputs; /* The dims, and then the symbols. */
  size_t terms_left;
} translation;

static _Noreturn void give_up(const translation *job) {
  tp_raise(job->arena->ctx, TP_UNSUPPORTED, TP_NOWHERE, "the expression has no normal form");
}

/* The core orders terms by age, so the inputs are made first and in order. */
static void declare_inputs(translation *job) {
  const size_t dim_count = job->map->dim_count, count = dim_count + job->map->symbol_count;
  job->inputs = TP_NEW_ARRAY(&job->scratch, const tp_expr *, count);
  for (size_t i = 0; i < count; i++) {
    const int64_t size = job->sizes && i < dim_count ? job->sizes[i] : 0;
    job->inputs[i] =
        size > 0 ? tp_variable(job->core, tp_index(job->core, size))
                 : tp_read(job->core, tp_argument(job->core, i, "", TP_INDEX, 0, NULL), NULL);
  }
}

static const tp_expr *to_core(const translation *job, const tp_affine_expr *expr) {
  if (expr->kind == TP_AFFINE_CONSTANT) return tp_index(job->core, expr->value);
  if (expr->kind == TP_AFFINE_DIM) return job->inputs[expr->value];
  if (expr->kind == TP_AFFINE_SYMBOL) return job->inputs[job->map->dim_count + (size_t)expr->value];
  const tp_expr *left = to_core(job, expr->left), *right = to_core(job, expr->right);
  /* The core gives these divisions a value, where a map has none. */
  if (expr->kind >= TP_AFFINE_FLOORDIV && tp_is_constant(right) && right->number.integer < 1)
    give_up(job);
  return tp_binary(job->core, tp_affine_core_op(expr->kind), left, right);
}

static const tp_affine_expr *from_core(translation *job, const tp_expr *expr);

static const tp_affine_expr *sum_from_core(translation *job, const tp_expr *sum) {
  const tp_affine_expr *whole = NULL;
  for (size_t i = 0; i < tp_term_count(sum); i++) {
    const tp_term term = tp_term_at(sum, i);
    const tp_affine_expr *part = from_core(job, term.atom);
    if (term.coefficient == INT64_MIN) give_up(job);
    if (term.coefficient != 1)
      part = tp_affine_binary(job->arena, TP_AFFINE_MUL, part,
                              tp_affine_constant(job->arena, term.coefficient));
    whole = whole ? tp_affine_binary(job->arena, TP_AFFINE_ADD, whole, part) : part;
  }
  if (tp_constant_term(sum) == INT64_MIN) give_up(job);
  const tp_affine_expr *constant = tp_affine_constant(job->arena, tp_constant_term(sum));
  if (!whole) return constant;
  return constant->value ? tp_affine_binary(job->arena, TP_AFFINE_ADD, whole, constant) : whole;
}

static const tp_affine_expr *from_core(translation *job, const tp_expr *expr) {
  if (!job->terms_left--) give_up(job);
  if (expr->kind == TP_EXPR_SUM || tp_is_constant(expr)) return sum_from_core(job, expr);
  const size_t dim_count = job->map->dim_count;
  for (size_t i = 0; i < dim_count + job->map->symbol_count; i++)
    if (expr == job->inputs[i])
      return i < dim_count ? tp_affine_dim(job->arena, i)
                           : tp_affine_symbol(job->arena, i - dim_count);
  for (tp_affine_kind kind = TP_AFFINE_MUL; kind <= TP_AFFINE_MOD; kind++) {
    if (!tp_is_op(expr, tp_affine_core_op(kind))) continue;
    const tp_affine_expr *left = from_core(job, expr->args[0]);
    return tp_affine_binary(job->arena, kind, left, from_core(job, expr->args[1]));
  }
  give_up(job);
}

static void translate(void *argument) {
  translation *job = argument;
  job->core = tp_core_create(&job->scratch);
  job->core->memory_limit = MAX_CORE_BYTES;
  declare_inputs(job);
  const tp_affine_expr *simpler = from_core(job, to_core(job, job->result));
  size_t budget = MAX_TERMS;
  if (tp_affine_fits(simpler, &budget)) job->result = simpler;
}

const tp_affine_map *tp_affine_simplify(tp_arena *arena, const tp_affine_map *map,
                                        const int64_t *sizes) {
  const tp_affine_expr **results = TP_NEW_ARRAY(arena, const tp_affine_expr *, map->result_count);
  /* Folding first spells `x - x floordiv c * c` as the remainder that it is. */
  const tp_affine_map *folded = tp_affine_fold(arena, map);
  for (size_t i = 0; i < map->result_count; i++) {
    translation job = {.arena = arena,
                       .scratch = {.ctx = arena->ctx},
                       .map = map,
                       .sizes = sizes,
                       .result = folded->results[i],
                       .terms_left = MAX_TERMS};
    const tp_status status = job.result->left ? tp_protect(arena->ctx, translate, &job) : TP_OK;
    tp_arena_release(&job.scratch);
    if (status != TP_UNSUPPORTED) tp_propagate(arena->ctx, status);
    results[i] = job.result;
  }
  return tp_affine_map_of(arena, map->dim_count, map->symbol_count, results, map->result_count);
}
