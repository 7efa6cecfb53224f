/* The constant factors of products. */
#include "prove/rules/normal_form.h"
#include "prove/rules/pieces.h"

#include <math.h>

typedef struct {
  double value;
  bool is_exact, has_log_of_two;
  tp_dtype type;
} product;

static bool is_constant_factor(tp_core *core, const tp_piece *piece) {
  const tp_expr *term = piece->term;
  return tp_is_true(piece->guard) && piece->variables.count == 0 && tp_is_float(term->type) &&
         (tp_is_constant(term) || term == tp_log_of_two(core, term->type));
}

static product constant_product(tp_core *core, const tp_pieces *pieces) {
  product found = {.value = 1, .is_exact = true};
  for (size_t i = 0; i < pieces->count; i++) {
    const tp_expr *term = pieces->items[i].term;
    if (!is_constant_factor(core, &pieces->items[i])) continue;
    const tp_number factors[] = {{.real = found.value},
                                 {.real = tp_is_constant(term) ? term->number.real : M_LN2}};
    found.has_log_of_two |= !tp_is_constant(term);
    found.is_exact &= tp_op_is_exact(TP_OP_MUL, TP_F64, TP_F64, factors);
    found.value *= factors[1].real;
    found.type = term->type;
  }
  return found;
}

static void strike_out_constants(tp_core *core, tp_pieces *pieces) {
  for (size_t i = 0; i < pieces->count; i++)
    if (is_constant_factor(core, &pieces->items[i])) pieces->items[i].guard = tp_bool(core, false);
}

void tp_cancel_constant_factors(tp_step *step, tp_pieces *before, tp_pieces *after) {
  const product a = constant_product(step->core, before), b = constant_product(step->core, after);
  if (!isnormal(a.value) || !isnormal(b.value) || !(a.type || b.type)) return;
  if (a.has_log_of_two != b.has_log_of_two) {
    /* log2(e) is rounded once, and once more if it was folded into the scale. */
    const int precision = tp_float_format_of(a.type ? a.type : b.type)->precision;
    if (fabs(a.value - b.value) > ldexp(fabs(a.value), 1 - precision)) return;
    tp_use_laws(step, TP_LAW_LOG2E);
  } else if (!a.is_exact || !b.is_exact || a.value != b.value) {
    return;
  }
  tp_use_laws(step, TP_LAW_FINITE | TP_LAW_ALGEBRA);
  strike_out_constants(step->core, before);
  strike_out_constants(step->core, after);
}
