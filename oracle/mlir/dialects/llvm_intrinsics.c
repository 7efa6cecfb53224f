/* llvm.call_intrinsic, for the multiply-adds that matrix instructions become on x86. Any other
 * intrinsic is an op without a model. */
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/opaque.h"

#include <string.h>

/* Lane i is the sum of `terms` products of neighbouring lanes, after operand 0 if there are three.
 * An fma has no `factor`: all its operands are of the result's type, and the last is added. */
typedef struct {
  const char *names; /* Without their last part, which gives the size. */
  size_t operand_count;
  tp_dtype factor, sum;
  int64_t terms;
  bool has_unsigned_lhs;
} intrinsic;

static const intrinsic intrinsics[] = {
    {"llvm.fma", 3, .terms = 1},
    {"llvm.x86.sse2.pmadd llvm.x86.avx2.pmadd llvm.x86.avx512.pmaddw.d", 2, TP_I16, TP_I32, 2,
     false},
    {"llvm.x86.avx512.vpdpwssd", 3, TP_I16, TP_I32, 2, false},
    {"llvm.x86.avx512.vpdpbusd", 3, TP_I8, TP_I32, 4, true},
    {"llvm.x86.avx512bf16.dpbf16ps", 3, TP_BF16, TP_F32, 2, false},
};

static bool has_types_of(const tp_operation *op, const intrinsic *row) {
  if (op->operands.count != row->operand_count || op->results.count != 1) return false;
  const tp_type *sum = op->results.items[0]->type;
  bool holds = sum->kind == TP_TYPE_VECTOR && sum->rank == 1 && sum->is_modelled &&
               (row->factor ? sum->dtype == row->sum : tp_is_float(sum->dtype));
  for (size_t i = 0; holds && i < row->operand_count; i++) {
    const tp_type *type = op->operands.items[i]->type;
    holds = row->factor && i + 2 >= row->operand_count
                ? type->kind == TP_TYPE_VECTOR && type->rank == 1 && type->dtype == row->factor &&
                      type->shape[0] / row->terms == sum->shape[0]
                : tp_same_type(type, sum);
  }
  return holds;
}

static const intrinsic *intrinsic_of(const tp_operation *op) {
  const tp_attr *named = tp_find_attr(&op->attrs, "intrin"),
                *flags = tp_find_attr(&op->attrs, "fastmathFlags");
  const char *size = named && named->text ? strrchr(named->text, '.') : NULL;
  char stem[64] = "";
  if (!size || (size_t)(size - named->text) >= sizeof stem || tp_has_attr(op, "arg_attrs") ||
      tp_has_attr(op, "res_attrs") || (flags && !(flags->text && strcmp(flags->text, "none") == 0)))
    return NULL;
  memcpy(stem, named->text, (size_t)(size - named->text));
  for (size_t i = 0; i < TP_COUNT(intrinsics); i++)
    if (tp_lists_word(intrinsics[i].names, stem) && has_types_of(op, &intrinsics[i]))
      return &intrinsics[i];
  return NULL;
}

static bool is_unknown(const tp_operation *op) {
  return !intrinsic_of(op);
}

/* `"name"(operands) attr-dict : function-type` */
static void parse_call(tp_parser *p, tp_operation *op) {
  if (!tp_peek(p, "\"")) tp_expected(p, "the name of an intrinsic");
  tp_set_attr(p, op, "intrin", tp_parse_attr(p));
  tp_parse_operand_list(p, op, "()");
  tp_parse_attr_dict(p, op);
  if (!tp_accept(p, ":")) tp_op_unsupported(p->ctx, op, "it is not supported with operand bundles");
  tp_parse_functional_type(p, op);
}

static void lower_call(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const intrinsic *row = intrinsic_of(op);
  if (!row) {
    tp_opaque_op.lower(l, op);
    return;
  }
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const tp_expr *values[3];
  if (!row->factor) {
    for (size_t i = 0; i < 3; i++) values[i] = tp_read(core, tp_operand(l, op, i), lanes.at);
    tp_finish_lanes(l, &lanes, tp_apply(core, TP_OP_FMA, values));
    return;
  }
  if (tp_is_float(row->sum))
    tp_note_assumption(l->function, "dpbf16ps meets no subnormal number, which it takes for zero");
  const tp_expr *terms = tp_index(core, row->terms), *term = tp_variable(core, terms),
                *at = tp_add(core, tp_mul(core, lanes.at[0], terms), term);
  for (size_t i = 0; i < 2; i++)
    values[i] = tp_convert(core, !i && row->has_unsigned_lhs ? TP_OP_CASTU : TP_OP_CAST, row->sum,
                           tp_read(core, tp_operand(l, op, row->operand_count - 2 + i), &at));
  const tp_expr *sum = tp_reduce(core, TP_OP_ADD, term, terms, tp_mul(core, values[0], values[1]));
  if (row->operand_count == 3)
    sum = tp_add(core, tp_read(core, tp_operand(l, op, 0), lanes.at), sum);
  tp_finish_lanes(l, &lanes, sum);
}

const tp_op_def tp_llvm_intrinsic_ops[] = {
    {"llvm.call_intrinsic", parse_call, lower_call, .is_variadic = true, .takes_any_types = true,
     .lacks_model = is_unknown,
     .properties = "intrin fastmathFlags op_bundle_sizes op_bundle_tags arg_attrs res_attrs"},
    {0},
};
