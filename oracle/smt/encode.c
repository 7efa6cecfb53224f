#include "smt/encode.h"

#include "base/stack.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_DEGREE = 16 };

Z3_sort tp_sort_of(Z3_context z3, tp_dtype type) {
  if (type == TP_INDEX) return Z3_mk_int_sort(z3);
  if (type == TP_I1) return Z3_mk_bool_sort(z3);
  return tp_is_float(type) ? Z3_mk_real_sort(z3) : Z3_mk_bv_sort(z3, tp_dtype_bits(type));
}

static Z3_ast uninterpreted(tp_prover *prover, const char *name, tp_dtype type, const Z3_ast *args,
                            size_t count) {
  Z3_context z3 = prover->solver->z3;
  Z3_sort *domain = TP_NEW_ARRAY(prover->core->arena, Z3_sort, count);
  for (size_t i = 0; i < count; i++) domain[i] = Z3_get_sort(z3, args[i]);
  Z3_func_decl function = Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, name), (unsigned)count,
                                          domain, tp_sort_of(z3, type));
  tp_solver_checked(prover->solver, NULL);
  return Z3_mk_app(z3, function, (unsigned)count, args);
}

static Z3_ast encode_constant(tp_prover *prover, const tp_expr *expr) {
  Z3_context z3 = prover->solver->z3;
  if (expr->type == TP_I1) return tp_is_true(expr) ? Z3_mk_true(z3) : Z3_mk_false(z3);
  Z3_sort sort = tp_sort_of(z3, expr->type);
  if (!tp_is_float(expr->type)) return Z3_mk_int64(z3, expr->number.integer, sort);
  const double value = expr->number.real;
  if (!prover->is_finite || !isfinite(value)) return NULL;
  /* Every double has a finite decimal expansion, and this many digits hold it. */
  const int digits = value == trunc(value) ? 0 : 53 - ilogb(value);
  return Z3_mk_numeral(z3, tp_format(prover->core->arena, "%.*f", digits, value + 0.0), sort);
}

static Z3_ast encode_sum(tp_prover *prover, const tp_expr *sum, const Z3_ast *atoms) {
  Z3_context z3 = prover->solver->z3;
  Z3_sort sort = Z3_mk_int_sort(z3);
  Z3_ast *terms = TP_NEW_ARRAY(prover->core->arena, Z3_ast, sum->arg_count + 1);
  for (size_t i = 0; i < sum->arg_count; i++)
    terms[i] =
        sum->coefficients[i] == 1
            ? atoms[i]
            : Z3_mk_mul(z3, 2, (Z3_ast[]){Z3_mk_int64(z3, sum->coefficients[i], sort), atoms[i]});
  terms[sum->arg_count] = Z3_mk_int64(z3, sum->number.integer, sort);
  return Z3_mk_add(z3, (unsigned)sum->arg_count + 1, terms);
}

static Z3_ast encode_uninterpreted_op(tp_prover *prover, const tp_expr *expr, const Z3_ast *args) {
  const char *name = tp_format(prover->core->arena, "op%d_%s_%s", (int)expr->op,
                               tp_dtype_name(expr->args[0]->type), tp_dtype_name(expr->type));
  if (!tp_op_info_of(expr->op)->is_commutative || !tp_is_float(expr->args[0]->type))
    return uninterpreted(prover, name, expr->type, args, expr->arg_count);
  Z3_context z3 = prover->solver->z3;
  Z3_ast is_sorted = Z3_mk_le(z3, args[0], args[1]);
  const Z3_ast sorted[] = {Z3_mk_ite(z3, is_sorted, args[0], args[1]),
                           Z3_mk_ite(z3, is_sorted, args[1], args[0])};
  return uninterpreted(prover, name, expr->type, sorted, 2);
}

/* Z3 multiplies products out before its timer starts, so repeated squaring would hang it. */
static size_t degree_of(tp_prover *prover, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_REDUCE || expr->arg_count == 0) return !tp_is_constant(expr);
  tp_table_entry *entry = tp_table_entry_at(&prover->degrees, expr);
  if (!entry->value) {
    size_t degree = 0;
    for (size_t i = 0; i < expr->arg_count; i++) {
      const size_t part = degree_of(prover, expr->args[i]);
      degree = tp_is_op(expr, TP_OP_MUL) ? degree + part : part > degree ? part : degree;
    }
    degree = degree == 0 ? 1 : degree > MAX_DEGREE ? MAX_DEGREE + 1 : degree;
    entry->value = TP_COPY_ARRAY(prover->core->arena, size_t, &degree, 1);
  }
  return *(const size_t *)entry->value;
}

static bool sees_sign_of_zero(const tp_expr *expr) {
  return tp_is_float(expr->args[0]->type) &&
         (expr->op == TP_OP_COPYSIGN || expr->op == TP_OP_ATAN2 || expr->op == TP_OP_BITCAST);
}

static Z3_ast encode_node(tp_prover *prover, const tp_expr *expr) {
  tp_arena *arena = prover->core->arena;
  Z3_ast *args = TP_NEW_ARRAY(arena, Z3_ast, expr->arg_count), exact;
  for (size_t i = 0; expr->kind != TP_EXPR_REDUCE && i < expr->arg_count; i++)
    args[i] = tp_encode(prover, expr->args[i]);
  const char *stem = "undefined";
  switch (expr->kind) {
  case TP_EXPR_SUM: return encode_sum(prover, expr, args);
  case TP_EXPR_SELECT: return Z3_mk_ite(prover->solver->z3, args[0], args[1], args[2]);
  case TP_EXPR_OP:
    if (prover->is_finite && sees_sign_of_zero(expr)) prover->laws |= TP_LAW_ZERO_SIGN;
    exact = degree_of(prover, expr) > MAX_DEGREE && expr->op == TP_OP_MUL
                ? NULL
                : tp_encode_op(prover, expr, args);
    return exact ? exact : encode_uninterpreted_op(prover, expr, args);
  case TP_EXPR_READ:
    return uninterpreted(
        prover,
        expr->tensor->kind == TP_TENSOR_ARGUMENT
            ? tp_format(arena, "arg%zu_%zu", expr->tensor->position, expr->tensor->id)
            : tp_format(arena, "tensor%zu", expr->tensor->id),
        expr->type, args, expr->arg_count);
  case TP_EXPR_SIZE:
    return uninterpreted(prover,
                         tp_format(arena, "arg%zu_%zu_dim%" PRId64, expr->tensor->position,
                                   expr->tensor->id, expr->number.integer),
                         TP_INDEX, NULL, 0);
  case TP_EXPR_CONSTANT:
    if ((exact = encode_constant(prover, expr))) return exact;
    stem = "constant";
    break;
  case TP_EXPR_VARIABLE: stem = "i"; break;
  case TP_EXPR_REDUCE: stem = "reduction"; break;
  case TP_EXPR_UNDEFINED: break;
  }
  return uninterpreted(prover, tp_format(arena, "%s%zu", stem, expr->id), expr->type, NULL, 0);
}

Z3_ast tp_encode(tp_prover *prover, const tp_expr *expr) {
  tp_table_entry *entry = tp_table_entry_at(&prover->terms, expr);
  if (!entry->value) {
    tp_check_stack(prover->core->ctx);
    if (!prover->solver->z3) tp_solver_open(prover->solver);
    entry->value = tp_solver_checked(prover->solver, encode_node(prover, expr));
  }
  return (Z3_ast)entry->value;
}

typedef struct {
  tp_core *core;
  tp_exprs exprs;
} bounded_parts;

static tp_walk_step collect_bounded(void *user, const tp_expr *expr) {
  bounded_parts *found = user;
  if (expr->kind == TP_EXPR_VARIABLE || expr->kind == TP_EXPR_SIZE)
    tp_exprs_add(found->core, &found->exprs, expr);
  return expr->kind != TP_EXPR_REDUCE && (expr->free_count || expr->flags & TP_HAS_SIZE)
             ? TP_WALK_INTO
             : TP_WALK_PAST;
}

Z3_ast tp_encode_query(tp_prover *prover, const tp_expr *formula) {
  prover->solver->has_reals = formula->flags & TP_HAS_FLOAT;
  tp_core *core = prover->core;
  bounded_parts found = {.core = core};
  tp_walk(core, formula, collect_bounded, &found);
  TP_LIST(Z3_ast) conjuncts = {0};
  TP_PUSH(core->arena, conjuncts, tp_encode(prover, formula));
  Z3_context z3 = prover->solver->z3;
  for (size_t i = 0; i < found.exprs.count; i++) {
    const tp_expr *expr = found.exprs.items[i];
    Z3_ast term = tp_encode(prover, expr);
    TP_PUSH(core->arena, conjuncts, Z3_mk_ge(z3, term, tp_encode(prover, tp_index(core, 0))));
    if (expr->high != INT64_MAX)
      TP_PUSH(core->arena, conjuncts,
              Z3_mk_le(z3, term, tp_encode(prover, tp_index(core, expr->high))));
  }
  return conjuncts.count == 1
             ? conjuncts.items[0]
             : tp_solver_checked(prover->solver,
                                 Z3_mk_and(z3, (unsigned)conjuncts.count, conjuncts.items));
}
