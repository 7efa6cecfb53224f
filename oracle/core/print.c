#include "core/print.h"

#include "core/sum.h"
#include "core/tensor.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef enum { LOOSE, LOGICAL, COMPARISON, ADDITIVE, MULTIPLICATIVE, TIGHT } precedence;

typedef struct {
  tp_text *text;
  size_t end, depth;
  bool is_cut;
  tp_exprs variables; /* Named in order of appearance. */
} printer;

static void print(printer *p, const tp_expr *expr, precedence outer);

static void put(printer *p, const char *chars) {
  if (!p->is_cut) tp_append(p->text, "%s", chars);
}

static void print_variable(printer *p, const tp_expr *variable) {
  static const char letters[] = "klmnpqrstuvw";
  size_t at = 0;
  while (at < p->variables.count && p->variables.items[at] != variable) at++;
  if (at == p->variables.count) TP_PUSH(p->text->arena, p->variables, variable);
  if (at < sizeof letters - 1)
    tp_append(p->text, "%c", letters[at]);
  else
    tp_append(p->text, "k%zu", at);
}

static void print_list(printer *p, const char *brackets, const tp_expr *const *items,
                       size_t count) {
  for (size_t i = 0; i < count; i++) {
    put(p, i ? ", " : (const char[]){brackets[0], 0});
    print(p, items[i], LOOSE);
  }
  if (count) put(p, brackets + 1);
}

static void print_tensor_name(printer *p, const tp_tensor *tensor) {
  if (tensor->name)
    tp_append(p->text, "%s%s", tensor->name[0] == '%' ? "" : "%", tensor->name);
  else if (tensor->loc.source)
    tp_append(p->text, "<%s of line %zu>",
              tensor->kind == TP_TENSOR_CONSTANT  ? "constant"
              : tensor->kind == TP_TENSOR_CARRIED ? "loop"
                                                  : "value",
              tp_loc_line(tensor->loc));
  else
    put(p, "<value>");
}

static void print_term(printer *p, int64_t coefficient, const tp_expr *atom) {
  const uint64_t magnitude = coefficient < 0 ? 0 - (uint64_t)coefficient : (uint64_t)coefficient;
  if (!p->is_cut && (!atom || magnitude != 1))
    tp_append(p->text, "%" PRIu64 "%s", magnitude, atom ? " * " : "");
  if (atom) print(p, atom, magnitude == 1 ? MULTIPLICATIVE : TIGHT);
}

/* The magnitudes of the terms of one sign. Returns how many there are. */
static size_t print_terms(printer *p, const tp_expr *sum, int sign, const char *first,
                          const char *later) {
  size_t printed = 0;
  for (size_t i = 0; i <= tp_term_count(sum); i++) {
    const tp_term term =
        i < tp_term_count(sum) ? tp_term_at(sum, i) : (tp_term){NULL, tp_constant_term(sum)};
    if (term.coefficient == 0 || (term.coefficient < 0) != (sign < 0)) continue;
    put(p, printed++ ? later : first);
    print_term(p, term.coefficient, term.atom);
  }
  return printed;
}

static void print_index_comparison(printer *p, const tp_expr *expr) {
  const bool is_equality = expr->op == TP_OP_EQ;
  const tp_expr *sum = expr->args[is_equality ? 0 : 1];
  if (!print_terms(p, sum, is_equality ? 1 : -1, "", " + ")) put(p, "0");
  put(p, is_equality ? " == " : " <= ");
  if (!print_terms(p, sum, is_equality ? -1 : 1, "", " + ")) put(p, "0");
}

static const char *conversion_name(const tp_expr *expr) {
  const tp_dtype from = expr->args[0]->type, to = expr->type;
  const bool is_signed = expr->op == TP_OP_CAST;
  if (expr->op == TP_OP_BITCAST) return "bitcast";
  if (tp_is_float(from) && tp_is_float(to)) return tp_float_holds(to, from) ? "extf" : "truncf";
  if (tp_is_float(from)) return is_signed ? "fptosi" : "fptoui";
  if (tp_is_float(to)) return is_signed ? "sitofp" : "uitofp";
  if (from == TP_INDEX || to == TP_INDEX) return is_signed ? "index_cast" : "index_castui";
  return tp_dtype_bits(to) < tp_dtype_bits(from) ? "trunci" : is_signed ? "extsi" : "extui";
}

static precedence precedence_of(const tp_expr *expr) {
  if (expr->kind == TP_EXPR_SUM) return ADDITIVE;
  if (expr->kind == TP_EXPR_SELECT) return LOOSE;
  if (expr->kind == TP_EXPR_REDUCE) return expr->op == TP_OP_ADD ? ADDITIVE : LOOSE;
  if (expr->kind != TP_EXPR_OP || expr->arg_count != 2) return TIGHT;
  const char symbol = tp_op_info_of(expr->op)->name[0];
  return strchr("&|^", symbol)   ? LOGICAL
         : strchr("<=", symbol)  ? COMPARISON
         : strchr("+-", symbol)  ? ADDITIVE
         : strchr("*/%", symbol) ? MULTIPLICATIVE
                                 : TIGHT;
}

static void print_op(printer *p, const tp_expr *expr) {
  const char *name = tp_op_info_of(expr->op)->name;
  const precedence level = precedence_of(expr);
  if (tp_wrapped_operand(expr)) {
    put(p, "wrap");
    print_list(p, "()", expr->args[0]->args, 1);
  } else if (expr->op >= TP_OP_CAST) {
    tp_append(p->text, "%s<%s>", conversion_name(expr), tp_dtype_name(expr->type));
    print_list(p, "()", expr->args, 1);
  } else if (level == TIGHT) {
    put(p, name);
    print_list(p, "()", expr->args, expr->arg_count);
  } else if (level == COMPARISON && expr->args[0]->type == TP_INDEX) {
    print_index_comparison(p, expr);
  } else {
    /* A sum's body runs to the end of the text, so it goes last. */
    const bool is_swapped = expr->op == TP_OP_ADD && expr->args[0]->kind == TP_EXPR_REDUCE;
    const tp_expr *left = expr->args[is_swapped], *right = expr->args[!is_swapped];
    const bool is_chain = tp_op_can_reduce(expr->op);
    print(p, left, tp_is_op(left, expr->op) && is_chain ? level : level + 1);
    put(p, " ");
    put(p, name);
    put(p, " ");
    const bool is_open = tp_is_op(right, expr->op) || right->kind == TP_EXPR_REDUCE;
    print(p, right, is_open && is_chain ? level : level + 1);
  }
}

static void print_reduction(printer *p, const tp_expr *expr) {
  const char *name = tp_op_info_of(expr->op)->name;
  put(p, isalpha((unsigned char)name[0]) ? name
         : expr->op == TP_OP_ADD         ? "sum"
         : expr->op == TP_OP_MUL         ? "product"
         : expr->op == TP_OP_AND         ? "and"
         : expr->op == TP_OP_OR          ? "or"
                                         : "xor");
  put(p, " over ");
  print(p, expr->args[0], TIGHT);
  put(p, " < ");
  print(p, expr->args[1], ADDITIVE);
  put(p, " of ");
  print(p, expr->args[2], expr->args[2]->kind == TP_EXPR_REDUCE ? LOOSE : MULTIPLICATIVE);
}

static void print_bare(printer *p, const tp_expr *expr) {
  char number[TP_NUMBER_TEXT_SIZE];
  switch (expr->kind) {
  case TP_EXPR_CONSTANT:
    tp_number_text(expr->type, expr->number, number);
    put(p, number);
    break;
  case TP_EXPR_UNDEFINED: put(p, tp_is_poison(expr) ? "poison" : "undefined"); break;
  case TP_EXPR_VARIABLE: print_variable(p, expr); break;
  case TP_EXPR_SIZE:
    put(p, "dim(");
    print_tensor_name(p, expr->tensor);
    tp_append(p->text, ", %" PRId64 ")", expr->number.integer);
    break;
  case TP_EXPR_READ:
    print_tensor_name(p, expr->tensor);
    print_list(p, "[]", expr->args + expr->tensor->capture_count, expr->tensor->rank);
    break;
  case TP_EXPR_SUM:
    print_terms(p, expr, -1, print_terms(p, expr, 1, "", " + ") ? " - " : "-", " - ");
    break;
  case TP_EXPR_OP: print_op(p, expr); break;
  case TP_EXPR_SELECT:
    print(p, expr->args[0], LOGICAL);
    put(p, " ? ");
    print(p, expr->args[1], LOGICAL);
    put(p, " : ");
    print(p, expr->args[2], LOOSE);
    break;
  case TP_EXPR_REDUCE: print_reduction(p, expr); break;
  }
}

static void print(printer *p, const tp_expr *expr, precedence outer) {
  if (p->text->length + p->depth > p->end) {
    put(p, "...");
    p->is_cut = true;
  }
  if (p->is_cut) return;
  const bool is_enclosed = precedence_of(expr) < outer;
  p->depth++;
  if (is_enclosed) put(p, "(");
  print_bare(p, expr);
  if (is_enclosed) put(p, ")");
  p->depth--;
}

void tp_print_expr(tp_text *text, const tp_expr *expr, size_t limit) {
  print(&(printer){.text = text, .end = text->length + limit}, expr, LOOSE);
}
