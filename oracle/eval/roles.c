/* A role starts at an op, such as a square root, and is traced back through views and simple
 * arithmetic to the arguments. Each expression is traced once for each role. */
#include "eval/roles.h"

#include "base/stack.h"

#include <math.h>

enum { SEEN = 1, POSITIVE = 2, GAIN = 4, BIAS = 8, SCORE = 16 };
enum { GUESSED_EXTENT = 16, MOST_COMPARED_SIZE = 1 << 30 };

typedef struct {
  unsigned char visits;
  bool is_deep;              /* A reduction or a loop comes before it. */
  unsigned char narrow_bits; /* Of a quantized argument in it, or 0. */
  const tp_tensor *weight;   /* The largest float argument in it, if it is not deep. */
  int64_t table;             /* The least size for which it was traced as an index, or 0. */
} facts;

typedef struct {
  tp_context *ctx;
  tp_argument_role *roles;
  facts *of; /* By expression id. */
} survey;

static double extent_of(const tp_expr *size) {
  return tp_is_constant(size) ? (double)size->number.integer : GUESSED_EXTENT;
}

static double count_of(const tp_tensor *tensor) {
  double count = 1;
  for (size_t d = 0; d < tensor->rank; d++) count *= extent_of(tensor->shape[d]);
  return count;
}

static bool passes(unsigned role, const tp_expr *expr, size_t operand) {
  if (expr->kind == TP_EXPR_SELECT) return operand > 0;
  if (expr->kind != TP_EXPR_OP) return false;
  const tp_op op = expr->op;
  const bool scales = op == TP_OP_MUL || op == TP_OP_DIVF;
  if (role == POSITIVE)
    return op == TP_OP_CAST || op == TP_OP_ADD || (scales && expr->args[0] != expr->args[1]);
  if (role == SCORE)
    return op == TP_OP_CAST || (op <= TP_OP_MIN && !scales) || op == TP_OP_MAXNUM ||
           (scales && !expr->args[!operand]->free_count);
  return op == TP_OP_CAST;
}

static void trace(survey *s, unsigned role, const tp_expr *expr) {
  if (!expr) return;
  facts *own = &s->of[expr->id];
  if (own->visits & role || (own->is_deep && role != SCORE)) return;
  tp_check_stack(s->ctx);
  own->visits |= (unsigned char)role;
  for (size_t i = 0; i < expr->arg_count; i++)
    if (passes(role, expr, i)) trace(s, role, expr->args[i]);
  if (expr->kind != TP_EXPR_READ) return;
  trace(s, role, expr->tensor->body);
  trace(s, role, expr->tensor->initial);
  if (expr->tensor->kind != TP_TENSOR_ARGUMENT) return;
  tp_argument_role *found = &s->roles[expr->tensor->position];
  found->is_positive |= role == POSITIVE;
  found->is_gain |= role == GAIN;
  found->is_bias |= role == BIAS;
  found->is_score |= role == SCORE && tp_is_float(expr->type);
}

static void trace_index(survey *s, const tp_expr *size, const tp_expr *expr) {
  const int64_t rows = tp_is_constant(size) ? size->number.integer : MOST_COMPARED_SIZE;
  if (!expr || tp_is_pure(expr) || tp_is_float(expr->type)) return;
  facts *own = &s->of[expr->id];
  if (rows < 1 || (own->table && own->table <= rows)) return;
  tp_check_stack(s->ctx);
  own->table = rows;
  if (expr->kind != TP_EXPR_READ) {
    for (size_t i = expr->kind == TP_EXPR_SELECT; i < expr->arg_count; i++)
      trace_index(s, size, expr->args[i]);
    return;
  }
  trace_index(s, size, expr->tensor->body);
  if (expr->tensor->kind != TP_TENSOR_ARGUMENT) return;
  const tp_expr **table = &s->roles[expr->tensor->position].table;
  if (!*table || !tp_is_constant(*table) || (*table)->number.integer > rows) *table = size;
}

/* Of two factors that are both arguments, the later one is taken for the weight. */
static void note_contraction(survey *s, const tp_expr *reduction) {
  double terms = 1;
  const tp_expr *term = reduction;
  for (; term->kind == TP_EXPR_REDUCE && term->op == TP_OP_ADD; term = term->args[2])
    terms *= extent_of(term->args[1]);
  while (tp_is_op(term, TP_OP_CAST)) term = term->args[0];
  if (!tp_is_op(term, TP_OP_MUL)) return;
  const facts *left = &s->of[term->args[0]->id], *right = &s->of[term->args[1]->id];
  const bool is_left =
      !right->weight || (left->weight && left->weight->position > right->weight->position);
  const facts *factor = is_left ? left : right;
  if (!factor->weight) return;
  double *fan_in = &s->roles[factor->weight->position].fan_in;
  *fan_in = fmax(*fan_in, factor->narrow_bits ? ldexp(terms, 2 * factor->narrow_bits - 3) : terms);
}

static void note_op(survey *s, const tp_expr *expr) {
  const tp_expr *const *args = expr->args;
  switch (expr->op) {
  case TP_OP_SQRT:
  case TP_OP_RSQRT:
  case TP_OP_LOG:
  case TP_OP_LOG2:
  case TP_OP_LOG10:
  case TP_OP_POW: trace(s, POSITIVE, args[0]); break;
  case TP_OP_DIVF: trace(s, POSITIVE, args[1]); break;
  case TP_OP_EXP:
  case TP_OP_EXP2: trace(s, SCORE, args[0]); break;
  case TP_OP_MUL:
  case TP_OP_ADD:
  case TP_OP_SUB:
    for (size_t i = 0; i < 2; i++)
      if (s->of[args[!i]->id].is_deep) trace(s, expr->op == TP_OP_MUL ? GAIN : BIAS, args[i]);
    break;
  default: break;
  }
}

static void visit(survey *s, const tp_expr *expr);

static void inherit(survey *s, facts *own, const tp_expr *part) {
  if (!part) return;
  visit(s, part);
  const facts *other = &s->of[part->id];
  own->is_deep |= other->is_deep;
  if (other->narrow_bits) own->narrow_bits = other->narrow_bits;
  if (other->weight && (!own->weight || count_of(other->weight) > count_of(own->weight)))
    own->weight = other->weight;
}

static void visit_read(survey *s, facts *own, const tp_expr *read) {
  const tp_tensor *tensor = read->tensor;
  for (size_t i = 0; i < read->arg_count; i++) visit(s, read->args[i]);
  inherit(s, own, tensor->body);
  inherit(s, own, tensor->initial);
  own->is_deep |= tensor->kind == TP_TENSOR_CARRIED;
  for (size_t d = 0; d < tensor->rank; d++)
    trace_index(s, tensor->shape[d], read->args[tensor->capture_count + d]);
  if (tensor->kind == TP_TENSOR_ARGUMENT && tp_is_float(tensor->type)) own->weight = tensor;
  const unsigned bits = tp_dtype_bits(tensor->type);
  if (!tensor->body && !tp_is_float(tensor->type) && bits > 1 && bits <= 8)
    own->narrow_bits = (unsigned char)bits;
}

static void visit(survey *s, const tp_expr *expr) {
  if (!expr) return;
  facts *own = &s->of[expr->id];
  if (own->visits & SEEN || tp_is_pure(expr)) return;
  tp_check_stack(s->ctx);
  own->visits |= SEEN;
  if (expr->kind == TP_EXPR_READ)
    visit_read(s, own, expr);
  else
    for (size_t i = 0; i < expr->arg_count; i++) inherit(s, own, expr->args[i]);
  own->is_deep |= expr->kind == TP_EXPR_REDUCE;
  if (own->is_deep) own->weight = NULL, own->narrow_bits = 0;
  if (!tp_is_float(expr->type)) return;
  if (expr->kind == TP_EXPR_OP) note_op(s, expr);
  if (expr->kind == TP_EXPR_REDUCE && expr->op == TP_OP_ADD) note_contraction(s, expr);
  if (expr->kind == TP_EXPR_REDUCE && tp_op_is_idempotent(expr->op)) trace(s, SCORE, expr->args[2]);
}

const tp_argument_role *tp_roles_of(const tp_function *function) {
  tp_core *core = function->core;
  survey s = {core->ctx, TP_NEW_ARRAY(core->arena, tp_argument_role, function->arguments.count),
              TP_NEW_ARRAY(core->arena, facts, core->expr_count)};
  for (size_t i = 0; i < function->results.count; i++) visit(&s, function->results.items[i]->body);
  return s.roles;
}

void tp_limit_to_table(const tp_argument_role *role, const tp_input *inputs, tp_input *input) {
  const tp_expr *size = role->table;
  if (!size || input->limits.is_set) return;
  double rows = tp_is_constant(size) ? (double)size->number.integer : 1;
  if (size->kind == TP_EXPR_SIZE)
    rows = (double)inputs[size->tensor->position].shape[size->number.integer];
  const double largest = fmax(1, ldexp(1, (int)tp_dtype_bits(input->type) - 1) - 1);
  input->limits = (tp_limits){.is_set = true, .high = fmin(fmax(rows - 1, 0), largest)};
}

void tp_make_natural(const tp_argument_role *role, double gain, tp_input *inputs, size_t position) {
  tp_input *input = &inputs[position];
  input->pattern = TP_PATTERN_UNIFORM;
  input->sparsity = 0;
  input->overlay = (tp_overlay){0};
  input->offset = 0;
  if (input->limits.is_set && tp_is_float(input->type)) {
    input->scale = input->limits.high / 2 - input->limits.low / 2;
    input->offset = input->limits.low + input->scale;
    return;
  }
  if (!tp_is_float(input->type)) {
    tp_limit_to_table(role, inputs, input);
    if (input->limits.is_set || (input->type != TP_I1 && tp_dtype_bits(input->type) <= 16)) return;
    input->pattern = TP_PATTERN_ONES; /* A mask that hides one token in four. */
    input->overlay = (tp_overlay){.count = input->rank > 0, .rarity = 2};
    return;
  }
  /* The uniform pattern has a variance of a third. */
  input->scale = role->fan_in > 0 ? gain * sqrt(3 / role->fan_in) : sqrt(3);
  if (role->fan_in > 0) return;
  if (role->is_positive || role->is_gain)
    input->offset = 1, input->scale = 0.5;
  else if (role->is_bias)
    input->scale = 0.4;
}
