#include "refute/survey.h"

#include "core/rewrite.h"

enum { MAX_TILE_SIZES = 16, LARGEST_TILE = 1 << 13, MAX_CONSTANTS = 64 };

/* Each set of formats has 1 << type for its members. */
typedef struct {
  tp_core *core;
  tp_survey *found;
  bool *is_seen; /* By id. */
  tp_exprs pending;
  unsigned computes_in[2]; /* In products and the like [0], and in sums [1]. */
  unsigned converts;       /* Converted to or from a more precise format. */
  bool bitcasts[2];        /* To an integer [0], and to a float [1]. */
  unsigned narrows_to, narrows_products_to;
} side;

static void include(side *s, const tp_expr *expr) {
  if (!expr || s->is_seen[expr->id]) return;
  s->is_seen[expr->id] = true;
  TP_PUSH(s->core->arena, s->pending, expr);
}

static void note_constant(side *s, const tp_expr *expr) {
  tp_survey *found = s->found;
  const bool is_float = tp_is_float(expr->type);
  const int64_t value = expr->number.integer;
  if (is_float ? expr->number.real == 0 || !isfinite(expr->number.real) : value >= -2 && value <= 2)
    return;
  tp_exprs *constants = is_float ? &found->reals : &found->integers;
  if (constants->count < MAX_CONSTANTS) tp_exprs_add(s->core, constants, expr);
  if (expr->type != TP_INDEX || value < -LARGEST_TILE || value > LARGEST_TILE) return;
  for (size_t i = 0; i < found->tile_sizes.count; i++)
    if (found->tile_sizes.items[i]->number.integer == value) return;
  if (found->tile_sizes.count < MAX_TILE_SIZES) TP_PUSH(s->core->arena, found->tile_sizes, expr);
}

static bool is_product(const tp_expr *expr) {
  while (expr->kind == TP_EXPR_READ && expr->tensor->kind == TP_TENSOR_COMPUTED)
    expr = expr->tensor->body;
  return tp_is_op(expr, TP_OP_MUL) || tp_is_op(expr, TP_OP_DIVF);
}

static void note_float_op(side *s, const tp_expr *expr) {
  const tp_op op = expr->op;
  const unsigned format = 1u << expr->type;
  const tp_dtype from = expr->args[0]->type;
  if (op == TP_OP_ADD || op == TP_OP_SUB || op == TP_OP_FMA) s->computes_in[1] |= format;
  if (op == TP_OP_MUL || op == TP_OP_DIVF || op == TP_OP_FMA || op == TP_OP_SQRT)
    s->computes_in[0] |= format;
  if (op != TP_OP_CAST || !tp_is_float(from)) return;
  const bool widens = tp_float_holds(expr->type, from);
  s->converts |= widens ? 1u << from : format;
  if (!widens) s->narrows_to |= format;
  if (!widens && is_product(expr->args[0])) s->narrows_products_to |= format;
}

static side survey_side(tp_survey *found, const tp_function *function) {
  tp_core *core = function->core;
  side s = {
      .core = core, .found = found, .is_seen = TP_NEW_ARRAY(core->arena, bool, core->expr_count)};
  for (size_t i = 0; i < function->results.count; i++)
    include(&s, function->results.items[i]->body);
  for (size_t i = 0; i < function->requirements.count; i++)
    include(&s, function->requirements.items[i].condition);
  while (s.pending.count) {
    const tp_expr *expr = s.pending.items[--s.pending.count];
    found->has_exponentials |= (expr->flags & TP_HAS_EXP) != 0;
    found->has_reductions |= (expr->flags & (TP_HAS_REDUCE | TP_HAS_CARRIED_READ)) != 0;
    found->reduction_count += expr->kind == TP_EXPR_REDUCE;
    if (tp_is_constant(expr) || expr->kind == TP_EXPR_SUM) note_constant(&s, expr);
    if (tp_is_op(expr, TP_OP_BITCAST)) s.bitcasts[tp_is_float(expr->type)] = true;
    if (tp_is_float(expr->type)) {
      found->formats |= 1u << expr->type;
      if (expr->kind == TP_EXPR_OP || expr->kind == TP_EXPR_REDUCE) note_float_op(&s, expr);
    }
    for (size_t i = 0; i < expr->arg_count; i++) include(&s, expr->args[i]);
    if (expr->kind != TP_EXPR_READ) continue;
    include(&s, expr->tensor->body);
    include(&s, expr->tensor->initial);
  }
  return s;
}

/* The formats in which one side does some work that the other does more precisely. */
static unsigned narrower_formats(unsigned own, unsigned other) {
  unsigned narrower = 0;
  for (tp_dtype type = TP_F64; tp_is_float(type); type++)
    for (tp_dtype wide = TP_F64; (own & ~other) >> type & 1 && tp_is_float(wide); wide++)
      if (other >> wide & 1 &&
          tp_float_format_of(wide)->precision > tp_float_format_of(type)->precision)
        narrower |= 1u << type;
  return narrower;
}

static unsigned rounded_formats(const side *s) {
  return s->computes_in[0] | s->computes_in[1] | s->narrows_to;
}

tp_survey tp_survey_pair(const tp_function *before, const tp_function *after) {
  tp_survey found = {.roles = tp_roles_of(before)};
  const side old = survey_side(&found, before), new = survey_side(&found, after);
  const unsigned flags = before->freedoms.anywhere, mixed = old.converts | new.converts;
  found.carries_bits_in_floats = new.bitcasts[0] && new.bitcasts[1];
  found.has_floats = found.formats != 0;
  found.latitude = (tp_latitude){
      .skips_roundings = flags & (TP_FREE_CONTRACT | TP_FREE_REASSOCIATE | TP_FREE_RECIPROCAL),
      .regroups = flags & (TP_FREE_REASSOCIATE | TP_FREE_RECIPROCAL),
      .approximates = flags & TP_FREE_APPROXIMATE,
      .ignores_zero_signs = flags & (TP_FREE_ZERO_SIGN | TP_FREE_REASSOCIATE),
      .movable = rounded_formats(&new)};
  /* Attention kernels differ in where they scale and round, and nothing is meant by it. */
  const bool pins =
      !found.latitude.skips_roundings && !(found.has_exponentials && found.has_reductions);
  for (size_t kind = 0; kind < 2; kind++) {
    const unsigned moved = kind == 0 ? new.narrows_products_to : 0;
    if (pins)
      found.latitude.pinned[kind] =
          narrower_formats(old.computes_in[kind] & mixed & ~moved, new.computes_in[kind]);
    found.is_after_narrower |= narrower_formats(new.computes_in[kind], old.computes_in[kind]) != 0;
  }
  found.is_after_narrower |= narrower_formats(rounded_formats(&new), rounded_formats(&old)) != 0;
  return found;
}
