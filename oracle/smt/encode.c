/* Expressions as terms, and a formula as a query. */
#include "base/stack.h"
#include "base/text.h"
#include "core/rewrite.h"
#include "core/tensor.h"
#include "smt/session.h"

#include <inttypes.h>
#include <math.h>

/* A product of two n-bit vectors takes about n * n gates, which Z3 builds without counting. */
enum { MAX_DEGREE = 16, MAX_GATES = 6 * 64 * 64, STEPS_PER_GATE = 100 };

Z3_sort tp_sort_of(tp_session *s, tp_dtype type) {
  if (type == TP_INDEX) return tp_z3_checked(s, Z3_mk_int_sort(s->z3));
  if (type == TP_I1) return tp_z3_checked(s, Z3_mk_bool_sort(s->z3));
  if (tp_is_float(type)) return tp_z3_checked(s, Z3_mk_real_sort(s->z3));
  return TP_Z3(s, mk_bv_sort, tp_dtype_bits(type));
}

Z3_ast tp_z3_truth(tp_session *s, bool value) {
  return tp_z3_checked(s, value ? Z3_mk_true(s->z3) : Z3_mk_false(s->z3));
}

Z3_ast tp_z3_power_of_two(tp_session *s, unsigned bits) {
  const char *digits = tp_format(s->core->arena, "%.0f", ldexp(1, (int)bits));
  return TP_Z3(s, mk_numeral, digits, tp_sort_of(s, TP_INDEX));
}

static bool is_bit_vector(tp_dtype type) {
  return type != TP_INDEX && type != TP_I1 && !tp_is_float(type);
}

static bool tracks_nan(const tp_session *s, tp_dtype type) {
  return s->floats == TP_FLOATS_REAL_OR_NAN && tp_is_float(type);
}

static Z3_ast apply_unknown(tp_session *s, const char *name, tp_dtype type, const Z3_ast *args,
                            size_t count) {
  Z3_sort *domain = TP_NEW_ARRAY(s->core->arena, Z3_sort, count);
  for (size_t i = 0; i < count; i++) domain[i] = TP_Z3(s, get_sort, args[i]);
  Z3_symbol symbol = TP_Z3(s, mk_string_symbol, name);
  Z3_sort range = tp_sort_of(s, type);
  Z3_func_decl function = TP_Z3(s, mk_func_decl, symbol, (unsigned)count, domain, range);
  return TP_Z3(s, mk_app, function, (unsigned)count, args);
}

/* Any function of `args`, the same one wherever it has this name. */
static tp_z3_term uninterpreted(tp_session *s, const char *name, tp_dtype type,
                                const tp_z3_term *args, size_t count) {
  TP_LIST(Z3_ast) parts = {0};
  for (size_t i = 0; i < count; i++) {
    Z3_ast value = args[i].value;
    if (args[i].is_nan) {
      Z3_ast zero = TP_Z3(s, mk_int, 0, tp_sort_of(s, TP_F64));
      value = TP_Z3(s, mk_ite, args[i].is_nan, zero, value);
      TP_PUSH(s->core->arena, parts, args[i].is_nan);
    }
    TP_PUSH(s->core->arena, parts, value);
  }
  tp_z3_term term = {.value = apply_unknown(s, name, type, parts.items, parts.count)};
  if (tracks_nan(s, type))
    term.is_nan = apply_unknown(s, tp_format(s->core->arena, "%s_is_nan", name), TP_I1, parts.items,
                                parts.count);
  return term;
}

static tp_z3_term opaque(tp_session *s, const char *stem, const tp_expr *expr) {
  return uninterpreted(s, tp_format(s->core->arena, "%s%zu", stem, expr->id), expr->type, NULL, 0);
}

static tp_z3_term encode_constant(tp_session *s, const tp_expr *expr) {
  if (expr->type == TP_I1) return (tp_z3_term){.value = tp_z3_truth(s, tp_is_true(expr))};
  Z3_sort sort = tp_sort_of(s, expr->type);
  if (!tp_is_float(expr->type))
    return (tp_z3_term){.value = TP_Z3(s, mk_int64, expr->number.integer, sort),
                        .as_integer =
                            TP_Z3(s, mk_int64, expr->number.integer, tp_sort_of(s, TP_INDEX))};
  const double value = expr->number.real;
  tp_z3_term term;
  if (s->floats == TP_FLOATS_OPAQUE || !isfinite(value)) {
    term = opaque(s, "constant", expr);
  } else {
    /* Every double has a finite decimal expansion, and this many digits hold it. */
    const int digits = value == trunc(value) ? 0 : 53 - ilogb(value);
    term =
        (tp_z3_term){.value = TP_Z3(s, mk_numeral,
                                    tp_format(s->core->arena, "%.*f", digits, value + 0.0), sort)};
  }
  if (tracks_nan(s, expr->type)) term.is_nan = tp_z3_truth(s, isnan(value));
  return term;
}

static Z3_ast encode_sum(tp_session *s, const tp_expr *sum, const tp_z3_term *atoms) {
  Z3_sort sort = tp_sort_of(s, TP_INDEX);
  Z3_ast *terms = TP_NEW_ARRAY(s->core->arena, Z3_ast, sum->arg_count + 1);
  for (size_t i = 0; i < sum->arg_count; i++) {
    const Z3_ast factors[] = {TP_Z3(s, mk_int64, sum->coefficients[i], sort), atoms[i].value};
    terms[i] = sum->coefficients[i] == 1 ? atoms[i].value : TP_Z3(s, mk_mul, 2, factors);
  }
  terms[sum->arg_count] = TP_Z3(s, mk_int64, sum->number.integer, sort);
  return TP_Z3(s, mk_add, (unsigned)sum->arg_count + 1, terms);
}

static tp_z3_term choose(tp_session *s, Z3_ast condition, tp_z3_term a, tp_z3_term b) {
  return (tp_z3_term){TP_Z3(s, mk_ite, condition, a.value, b.value),
                      a.is_nan ? TP_Z3(s, mk_ite, condition, a.is_nan, b.is_nan) : NULL,
                      a.as_integer && b.as_integer
                          ? TP_Z3(s, mk_ite, condition, a.as_integer, b.as_integer)
                          : NULL};
}

static tp_z3_term encode_uninterpreted_op(tp_session *s, const tp_expr *expr,
                                          const tp_z3_term *args) {
  const tp_expr *operand = expr->args[0];
  /* Operands that are equal as real numbers may be rounded to either side of a step. */
  if (s->floats != TP_FLOATS_OPAQUE && tp_is_step(expr) && operand->kind != TP_EXPR_READ)
    return opaque(s, "step", expr);
  /* A number becomes the same float, whichever integer type holds it. */
  const bool rounds_integer =
      tp_is_float(expr->type) && !tp_is_float(operand->type) && expr->op != TP_OP_BITCAST;
  Z3_ast number = rounds_integer ? tp_encode_number(s, expr, args[0]) : NULL;
  if (number)
    return uninterpreted(s, tp_format(s->core->arena, "to_%s", tp_dtype_name(expr->type)),
                         expr->type, &(tp_z3_term){.value = number}, 1);
  if (rounds_integer && is_bit_vector(operand->type)) {
    const unsigned added = 65 - tp_dtype_bits(operand->type);
    Z3_ast bits = expr->op == TP_OP_CAST ? TP_Z3(s, mk_sign_ext, added, args[0].value)
                                         : TP_Z3(s, mk_zero_ext, added, args[0].value);
    return uninterpreted(s, tp_format(s->core->arena, "bits_to_%s", tp_dtype_name(expr->type)),
                         expr->type, &(tp_z3_term){.value = bits}, 1);
  }
  const char *name = tp_format(s->core->arena, "op%d_%s_%s", (int)expr->op,
                               tp_dtype_name(operand->type), tp_dtype_name(expr->type));
  if (!tp_op_info_of(expr->op)->is_commutative || !tp_is_float(operand->type))
    return uninterpreted(s, name, expr->type, args, expr->arg_count);
  Z3_ast is_sorted = TP_Z3(s, mk_le, args[0].value, args[1].value);
  const tp_z3_term sorted[] = {choose(s, is_sorted, args[0], args[1]),
                               choose(s, is_sorted, args[1], args[0])};
  return uninterpreted(s, name, expr->type, sorted, 2);
}

/* Z3 multiplies products out before it starts to count, so repeated squaring would hang it. */
static size_t degree_of(tp_session *s, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_REDUCE || expr->arg_count == 0) return !tp_is_constant(expr);
  tp_table_entry *entry = tp_table_entry_at(&s->degrees, expr);
  if (!entry->value) {
    size_t degree = 0;
    for (size_t i = 0; i < expr->arg_count; i++) {
      const size_t part = degree_of(s, expr->args[i]);
      if (tp_is_op(expr, TP_OP_MUL))
        degree += part;
      else if (part > degree)
        degree = part;
    }
    if (degree == 0) degree = 1;
    if (degree > MAX_DEGREE) degree = MAX_DEGREE + 1;
    entry->value = TP_COPY_ARRAY(s->core->arena, size_t, &degree, 1);
  }
  return *(const size_t *)entry->value;
}

static tp_z3_term encode_operation(tp_session *s, const tp_expr *expr, const tp_z3_term *args) {
  const bool is_hidden =
      (s->is_linear && tp_is_nonlinear_op(expr) && expr->type == TP_INDEX) ||
      (s->hides_products && tp_is_nonlinear_op(expr) && tp_is_integer(expr->type)) ||
      (expr->op == TP_OP_MUL && degree_of(s, expr) > MAX_DEGREE);
  const tp_z3_term exact = is_hidden ? (tp_z3_term){0} : tp_encode_op(s, expr, args);
  return exact.value ? exact : encode_uninterpreted_op(s, expr, args);
}

static const char *name_of(tp_arena *arena, const tp_tensor *tensor) {
  return tensor->kind == TP_TENSOR_ARGUMENT
             ? tp_format(arena, "arg%zu_%zu", tensor->position, tensor->id)
             : tp_format(arena, "tensor%zu", tensor->id);
}

static tp_walk_step stop_at_arithmetic(void *user, const tp_expr *expr) {
  (void)user;
  if (!tp_is_float(expr->type) || expr->kind == TP_EXPR_REDUCE) return TP_WALK_PAST;
  const bool rounds = expr->kind == TP_EXPR_OP && (expr->op <= TP_OP_MUL || expr->op == TP_OP_DIVF);
  return rounds ? TP_WALK_STOP : TP_WALK_INTO;
}

/* Numbers that are equal as reals may be rounded to either side of a threshold, so what arithmetic
 * hands to one is any number. That does not matter to a choice between arms that meet there. */
static tp_z3_term encode_operand(tp_session *s, const tp_expr *user, size_t position) {
  const tp_expr *operand = user->args[position];
  const bool has_reals = s->floats != TP_FLOATS_OPAQUE;
  if (has_reals && position == 0 && tp_is_continuous_choice(s->core, user)) {
    const tp_z3_term sides[] = {tp_encode(s, operand->args[0]), tp_encode(s, operand->args[1])};
    return encode_operation(s, operand, sides);
  }
  tp_z3_term term = tp_encode(s, operand);
  if (has_reals && tp_is_threshold(user) && tp_walk(s->core, operand, stop_at_arithmetic, NULL))
    term.value = opaque(s, "rounded", operand).value;
  return term;
}

static bool is_number(const tp_session *s, const tp_expr *read) {
  return is_bit_vector(read->type) &&
         s->numbers >= (read->arg_count ? TP_ALL_NUMBERS : TP_SCALAR_NUMBERS);
}

static tp_z3_term encode_read(tp_session *s, const tp_expr *read, const tp_z3_term *args) {
  const char *name = name_of(s->core->arena, read->tensor);
  if (!is_number(s, read)) return uninterpreted(s, name, read->type, args, read->arg_count);
  Z3_ast number = uninterpreted(s, tp_format(s->core->arena, "%s_number", name), TP_INDEX, args,
                                read->arg_count)
                      .value;
  return (tp_z3_term){TP_Z3(s, mk_int2bv, tp_dtype_bits(read->type), number), .as_integer = number};
}

static tp_z3_term encode_node(tp_session *s, const tp_expr *expr) {
  tp_arena *arena = s->core->arena;
  tp_z3_term *args = TP_NEW_ARRAY(arena, tp_z3_term, expr->arg_count);
  for (size_t i = 0; expr->kind != TP_EXPR_REDUCE && i < expr->arg_count; i++)
    args[i] = encode_operand(s, expr, i);
  switch (expr->kind) {
  case TP_EXPR_CONSTANT: return encode_constant(s, expr);
  case TP_EXPR_SUM: return (tp_z3_term){.value = encode_sum(s, expr, args)};
  case TP_EXPR_SELECT: return choose(s, args[0].value, args[1], args[2]);
  case TP_EXPR_OP: return encode_operation(s, expr, args);
  case TP_EXPR_READ: return encode_read(s, expr, args);
  case TP_EXPR_SIZE:
    return uninterpreted(
        s, tp_format(arena, "%s_dim%" PRId64, name_of(arena, expr->tensor), expr->number.integer),
        TP_INDEX, NULL, 0);
  case TP_EXPR_VARIABLE: return opaque(s, "i", expr);
  case TP_EXPR_REDUCE: return opaque(s, "reduction", expr);
  case TP_EXPR_UNDEFINED: break;
  }
  return opaque(s, "undefined", expr);
}

tp_z3_term tp_encode(tp_session *s, const tp_expr *expr) {
  const size_t key[] = {expr->id, (expr->flags & TP_HAS_FLOAT ? s->floats : 0) << 4 |
                                      s->numbers << 2 | (unsigned)s->is_linear << 1 |
                                      s->hides_products};
  tp_table_entry *entry = tp_table_entry_for(&s->terms, key, sizeof key);
  if (!entry->value) {
    tp_check_stack(s->core->ctx);
    const tp_z3_term term = encode_node(s, expr);
    entry->value = TP_COPY_ARRAY(s->core->arena, tp_z3_term, &term, 1);
  }
  return *(const tp_z3_term *)entry->value;
}

typedef struct {
  tp_core *core;
  tp_exprs bounded;
  int64_t gates;
  bool has_floats, has_integers, has_products, sees_limits;
  tp_exprs integer_reads;
  bool makes_index, needs_bits, computes_with_scalar; /* Of integers. */
} survey;

static bool is_huge(int64_t value) {
  return value >= TP_MAX_ELEMENTS >> 16 || value <= -(TP_MAX_ELEMENTS >> 16);
}

/* Whether tp_encode_op() can do without the bits of its integers, given them as Ints. */
static bool takes_numbers(const tp_expr *expr) {
  if (expr->kind == TP_EXPR_SELECT || expr->kind == TP_EXPR_READ || tp_is_constant(expr))
    return true;
  if (expr->kind != TP_EXPR_OP) return false;
  const tp_dtype from = expr->args[0]->type;
  if (expr->op == TP_OP_CAST || expr->op == TP_OP_CASTU)
    return from != TP_I1 && expr->type != TP_I1 && !tp_is_float(from);
  return expr->op == TP_OP_ADD || expr->op == TP_OP_SUB || tp_op_info_of(expr->op)->is_predicate ||
         (expr->op == TP_OP_MUL && !tp_is_nonlinear_op(expr));
}

static void survey_integers(survey *found, const tp_expr *expr) {
  const bool takes_integer = expr->kind == TP_EXPR_OP && is_bit_vector(expr->args[0]->type);
  if (!takes_integer && !is_bit_vector(expr->type)) return;
  found->has_integers = true;
  found->makes_index |= expr->type == TP_INDEX;
  for (size_t i = 0; expr->type != TP_INDEX && i < expr->arg_count; i++)
    found->computes_with_scalar |= expr->args[i]->kind == TP_EXPR_READ &&
                                   !expr->args[i]->arg_count && is_bit_vector(expr->args[i]->type);
  found->needs_bits |= !takes_numbers(expr);
  if (expr->kind == TP_EXPR_READ) TP_PUSH(found->core->arena, found->integer_reads, expr);
}

static tp_walk_step survey_part(void *user, const tp_expr *expr) {
  survey *found = user;
  survey_integers(found, expr);
  if (expr->kind == TP_EXPR_REDUCE) return TP_WALK_PAST;
  const bool is_index_input =
      expr->kind == TP_EXPR_READ && expr->type == TP_INDEX && !expr->tensor->body;
  if (expr->kind == TP_EXPR_VARIABLE || expr->kind == TP_EXPR_SIZE || is_index_input)
    tp_exprs_add(found->core, &found->bounded, expr);
  const bool holds_number = tp_is_constant(expr) || expr->kind == TP_EXPR_SUM;
  found->sees_limits |= expr->type == TP_INDEX
                            ? holds_number && is_huge(expr->number.integer)
                            : tp_dtype_bits(expr->type) > 1 && !tp_is_float(expr->type);
  found->has_floats |= tp_is_float(expr->type);
  found->has_products |= tp_is_nonlinear_op(expr);
  if (tp_is_nonlinear_op(expr) && tp_is_integer(expr->type))
    found->gates += (int64_t)tp_dtype_bits(expr->type) * tp_dtype_bits(expr->type);
  return TP_WALK_INTO;
}

tp_query tp_encode_query(tp_session *s, const tp_expr *formula, tp_float_theory floats,
                         bool is_linear) {
  tp_core *core = s->core;
  survey found = {.core = core};
  tp_walk(core, formula, survey_part, &found);
  s->floats = floats;
  s->is_linear = is_linear;
  s->hides_products = found.gates > MAX_GATES;
  s->numbers = TP_NO_NUMBERS;
  if (found.makes_index && !found.computes_with_scalar) s->numbers = TP_SCALAR_NUMBERS;
  if (found.makes_index && !found.needs_bits) s->numbers = TP_ALL_NUMBERS;
  TP_LIST(Z3_ast) conjuncts = {0};
  TP_PUSH(core->arena, conjuncts, tp_encode(s, formula).value);
  Z3_sort sort = tp_sort_of(s, TP_INDEX);
  for (size_t i = 0; i < found.bounded.count; i++) {
    const tp_expr *expr = found.bounded.items[i];
    Z3_ast term = tp_encode(s, expr).value;
    /* The limits on sizes and on 64 bits slow Z3 down, and matter only beside large numbers. */
    const bool is_limited =
        found.sees_limits && (expr->kind == TP_EXPR_READ || expr->high != INT64_MAX);
    if (is_limited || !is_huge(expr->low))
      TP_PUSH(core->arena, conjuncts, TP_Z3(s, mk_ge, term, TP_Z3(s, mk_int64, expr->low, sort)));
    if (is_limited || !is_huge(expr->high))
      TP_PUSH(core->arena, conjuncts, TP_Z3(s, mk_le, term, TP_Z3(s, mk_int64, expr->high, sort)));
  }
  /* Each pattern of bits has one such number, and sizes are mostly unsigned. */
  for (size_t i = 0; i < found.integer_reads.count; i++) {
    const tp_expr *read = found.integer_reads.items[i];
    if (!is_number(s, read)) continue;
    Z3_ast number = tp_encode(s, read).as_integer;
    TP_PUSH(core->arena, conjuncts, TP_Z3(s, mk_ge, number, TP_Z3(s, mk_int, 0, sort)));
    TP_PUSH(core->arena, conjuncts,
            TP_Z3(s, mk_lt, number, tp_z3_power_of_two(s, tp_dtype_bits(read->type))));
  }
  const bool is_plain = !found.has_floats &&
                        (!found.has_integers || s->numbers == TP_ALL_NUMBERS) &&
                        (is_linear || !found.has_products);
  return (tp_query){conjuncts.count == 1
                        ? conjuncts.items[0]
                        : TP_Z3(s, mk_and, (unsigned)conjuncts.count, conjuncts.items),
                    is_plain, s->hides_products ? 0 : found.gates * STEPS_PER_GATE};
}
