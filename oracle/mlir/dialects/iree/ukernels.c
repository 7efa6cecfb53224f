/* Calls of IREE's CPU microkernels. The name says which, and the last operand holds flags. The
 * other scalars must be the sizes of the operands. */
#include "mlir/dialects/iree/encodings.h"
#include "mlir/dialects/iree/linalg_ext.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/lower/opaque.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

/* As in IREE's exported_bits.h. */
enum {
  TYPE_MASK = 0xFF,
  ACCUMULATES = 0x100,
  SUMS_IN_F32 = 0x400,
  TRANSPOSES_INNER = 0x100,
  TRANSPOSES_OUTER = 0x200
};

static void parse_ukernel(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_set_attr(p, op, "u_kernel_fn_name", tp_parse_attr(p));
  tp_parse_ext_operands(p, op);
  if (tp_accept(p, "(")) {
    tp_parse_typed_operands(p, op);
    tp_expect(p, ")");
  }
  if (tp_accept(p, "fn_def_attrs")) tp_set_attr(p, op, "fn_def_attrs", tp_parse_attr(p));
  if (tp_accept(p, "strided_dims")) {
    tp_expect(p, "(");
    tp_set_attr(p, op, "strided_dims", tp_parse_attr(p));
    tp_expect(p, ")");
  }
  tp_parse_ext_ending(p, op);
}

static int64_t flags_of(tp_lowering *l, const tp_operation *op, size_t operand_count) {
  tp_check_operand_count(l, op, operand_count);
  const tp_expr *flags = tp_scalar_operand(l, op, operand_count - 1, TP_I32);
  if (!tp_is_constant(flags)) tp_op_unsupported(l->ctx, op, "its flags are not a constant");
  return flags->number.integer;
}

static const tp_tensor *shaped_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                       size_t rank) {
  const tp_tensor *tensor = tp_operand_of_kind(l, op, position, TP_TYPE_TENSOR);
  if (tensor->rank != rank)
    tp_op_unsupported(l->ctx, op, "operand %zu does not have rank %zu", position, rank);
  return tensor;
}

/* The scalars from `first` are `sizes`. One of 32 bits has been cut from an index. */
static void require_sizes(tp_lowering *l, const tp_operation *op, size_t first,
                          const tp_expr *const *sizes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const tp_dtype type = tp_operand_type(l, op, first + i)->dtype;
    const tp_expr *size = tp_as_integer(l, op, type, sizes[i]),
                  *given = tp_scalar_operand(l, op, first + i, type);
    tp_require(l->function, tp_eq(l->core, given, size),
               "a microkernel is told {} for a size of {}", given, size);
  }
}

static void require_types(tp_lowering *l, bool are_named) {
  tp_require(l->function, tp_bool(l->core, are_named),
             "a microkernel's flags name other types than its operands have");
}

static const tp_expr *widened(tp_lowering *l, const tp_operation *op, tp_op cast, tp_dtype to,
                              const tp_expr *value) {
  if (tp_is_float(to) != tp_is_float(value->type))
    tp_op_unsupported(l->ctx, op, "it mixes floats and integers");
  return value->type == to ? value : tp_convert(l->core, cast, to, value);
}

static const tp_tensor *mmt4d(tp_lowering *l, const tp_operation *op) {
  enum { UNSIGNED_RHS = 8 };
  static const tp_dtype types[][3] = {{0},
                                      {TP_F32, TP_F32, TP_F32},
                                      {TP_I8, TP_I8, TP_I32},
                                      {TP_F16, TP_F16, TP_F32},
                                      {TP_F16, TP_F16, TP_F16},
                                      {TP_BF16, TP_BF16, TP_F32},
                                      {TP_BF16, TP_BF16, TP_BF16},
                                      {TP_I16, TP_I16, TP_I32},
                                      {TP_I16, TP_I4, TP_I32},
                                      {TP_I16, TP_I8, TP_I32},
                                      {TP_I8, TP_I4, TP_I32}};
  tp_core *core = l->core;
  const int64_t flags = flags_of(l, op, 10), kind = flags & TYPE_MASK;
  if (kind >= (int64_t)TP_COUNT(types))
    tp_op_unsupported(l->ctx, op, "its flags name an unknown type");
  const tp_tensor *a = shaped_operand(l, op, 0, 4), *b = shaped_operand(l, op, 1, 4),
                  *out = shaped_operand(l, op, 2, 4);
  require_types(l, a->type == types[kind][0] && b->type == types[kind][1] &&
                       out->type == types[kind][2]);
  const tp_expr *sizes[] = {
      tp_same_size(l, out->shape[0], a->shape[0]), tp_same_size(l, out->shape[1], b->shape[0]),
      tp_same_size(l, a->shape[1], b->shape[1]),   tp_same_size(l, out->shape[2], a->shape[2]),
      tp_same_size(l, out->shape[3], b->shape[2]), tp_same_size(l, a->shape[3], b->shape[3])};
  require_sizes(l, op, 3, sizes, TP_COUNT(sizes));

  const tp_dtype sum_type = flags & SUMS_IN_F32 && tp_is_float(out->type) ? TP_F32 : out->type;
  const tp_expr **at = tp_indices(core, 4, out->shape);
  const tp_expr *k = tp_variable(core, sizes[2]), *k0 = tp_variable(core, sizes[5]);
  const tp_expr *left = tp_read(core, a, (const tp_expr *[]){at[0], k, at[2], k0});
  const tp_expr *right = tp_read(core, b, (const tp_expr *[]){at[1], k, at[3], k0});
  const tp_expr *term =
      tp_mul(core, widened(l, op, TP_OP_CAST, sum_type, left),
             widened(l, op, kind == UNSIGNED_RHS ? TP_OP_CASTU : TP_OP_CAST, sum_type, right));
  const tp_expr *sum =
      tp_reduce(core, TP_OP_ADD, k, sizes[2], tp_reduce(core, TP_OP_ADD, k0, sizes[5], term));
  const tp_expr *start = flags & ACCUMULATES
                             ? widened(l, op, TP_OP_CAST, sum_type, tp_read(core, out, at))
                             : tp_integer(core, sum_type, 0);
  return tp_computed(core, 4, out->shape, at,
                     widened(l, op, TP_OP_CAST, out->type, tp_add(core, start, sum)));
}

/* The input is [n, ic, h, w, c0], the filter [oc, ic, fh, fw, c0, k0], and the result
 * [n, oc, oh, ow, k0]. */
static const tp_tensor *convolution(tp_lowering *l, const tp_operation *op) {
  enum { ALL_F32 = 1, FIRST_STRIDE = 12 };
  tp_core *core = l->core;
  const int64_t flags = flags_of(l, op, 15);
  const tp_tensor *image = shaped_operand(l, op, 0, 5), *filter = shaped_operand(l, op, 1, 6),
                  *out = shaped_operand(l, op, 2, 5);
  if ((flags & TYPE_MASK) != ALL_F32)
    tp_op_unsupported(l->ctx, op, "its flags name an unknown type");
  if (image->type != TP_F32 || filter->type != TP_F32 || out->type != TP_F32)
    tp_op_unsupported(l->ctx, op, "its types are not supported");
  const tp_expr *sizes[] = {tp_same_size(l, out->shape[0], image->shape[0]),
                            tp_same_size(l, out->shape[1], filter->shape[0]),
                            out->shape[2],
                            out->shape[3],
                            tp_same_size(l, image->shape[1], filter->shape[1]),
                            filter->shape[2],
                            filter->shape[3],
                            tp_same_size(l, out->shape[4], filter->shape[5]),
                            tp_same_size(l, image->shape[4], filter->shape[4])};
  require_sizes(l, op, 3, sizes, TP_COUNT(sizes));
  const tp_expr *extents[] = {sizes[4], sizes[5], sizes[6], sizes[8]};
  const tp_expr **at = tp_indices(core, 5, out->shape), **k = tp_indices(core, 4, extents);
  const tp_expr *pixel[] = {at[0], k[0], NULL, NULL, k[3]};
  tp_enter_ranges(l, 5, at, out->shape);
  tp_enter_ranges(l, 4, k, extents);
  for (size_t d = 0; d < 2; d++) {
    const tp_expr *stride =
        tp_as_integer(l, op, TP_INDEX, tp_scalar_operand(l, op, FIRST_STRIDE + d, TP_I32));
    pixel[2 + d] = tp_add(core, tp_mul(core, at[2 + d], stride), k[1 + d]);
    tp_require(l->function, tp_in_range(core, pixel[2 + d], image->shape[2 + d]),
               "index {} is outside a dimension of size {}", pixel[2 + d], image->shape[2 + d]);
  }
  tp_leave_ranges(l, 9);
  const tp_expr *sum =
      tp_mul(core, tp_read(core, image, pixel),
             tp_read(core, filter, (const tp_expr *[]){at[1], k[0], k[1], k[2], k[3], at[4]}));
  for (size_t d = TP_COUNT(extents); d-- > 0;)
    sum = tp_reduce(core, TP_OP_ADD, k[d], extents[d], sum);
  const tp_expr *start = flags & ACCUMULATES ? tp_read(core, out, at) : tp_integer(core, TP_F32, 0);
  return tp_computed(core, 5, out->shape, at, tp_add(core, start, sum));
}

/* The operands are the source, the destination, the sizes of both, and then `extra` more. */
static int64_t check_packing(tp_lowering *l, const tp_operation *op, const tp_tensor *from,
                             const tp_tensor *to, size_t extra) {
  static const tp_dtype types[] = {0, TP_F32, TP_I8, TP_I32, TP_F16, TP_BF16};
  const int64_t flags = flags_of(l, op, 8 + extra), kind = flags & TYPE_MASK;
  if (kind >= (int64_t)TP_COUNT(types) || from->type != to->type)
    tp_op_unsupported(l->ctx, op, "its types are not supported");
  require_types(l, tp_dtype_bits(from->type) == tp_dtype_bits(types[kind]));
  require_sizes(l, op, 2, from->shape, from->rank);
  require_sizes(l, op, 2 + from->rank, to->shape, to->rank);
  const tp_tensor *plain = from->rank == 2 ? from : to, *tiled = from->rank == 2 ? to : from;
  for (size_t d = 0; d < 2; d++) {
    const tp_expr *tile = tiled->shape[2 + (d ^ !!(flags & TRANSPOSES_INNER))];
    const tp_expr *room = tp_mul(l->core, tiled->shape[d ^ !!(flags & TRANSPOSES_OUTER)], tile);
    tp_require(l->function, tp_le(l->core, plain->shape[d], room),
               "{} elements do not fit in tiles that hold {}", plain->shape[d], room);
  }
  return flags;
}

static const tp_tensor *pack(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *plain = shaped_operand(l, op, 0, 2), *out = shaped_operand(l, op, 1, 4);
  const int64_t flags = check_packing(l, op, plain, out, 2);
  const tp_expr *padding =
      tp_as_integer(l, op, TP_INT(tp_dtype_bits(out->type)), tp_scalar_operand(l, op, 8, TP_I64));
  if (tp_is_float(out->type)) padding = tp_convert(core, TP_OP_BITCAST, out->type, padding);
  const tp_expr **at = tp_indices(core, 4, out->shape), *index[2];
  for (size_t d = 0; d < 2; d++) {
    const size_t inner = 2 + (d ^ !!(flags & TRANSPOSES_INNER));
    index[d] = tp_add(core, tp_mul(core, at[d ^ !!(flags & TRANSPOSES_OUTER)], out->shape[inner]),
                      at[inner]);
  }
  return tp_computed(core, 4, out->shape, at,
                     tp_select(core, tp_in_bounds(core, 2, index, plain->shape),
                               tp_read(core, plain, index), padding));
}

static const tp_tensor *unpack(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *tiled = shaped_operand(l, op, 0, 4), *out = shaped_operand(l, op, 1, 2);
  const int64_t flags = check_packing(l, op, tiled, out, 1);
  const tp_expr **at = tp_indices(core, 2, out->shape), *index[4];
  for (size_t d = 0; d < 2; d++) {
    const size_t inner = 2 + (d ^ !!(flags & TRANSPOSES_INNER));
    index[d ^ !!(flags & TRANSPOSES_OUTER)] = tp_floordiv(core, at[d], tiled->shape[inner]);
    index[inner] = tp_mod(core, at[d], tiled->shape[inner]);
  }
  return tp_computed(core, 2, out->shape, at, tp_read(core, tiled, index));
}

/* For each operand, how many outer dimensions have their strides passed, as a digit. It must be one
 * of the words of `known`, and is the first unless the op says. */
static const char *stride_counts(tp_lowering *l, const tp_operation *op, const char *known) {
  if (!tp_has_attr(op, "strided_dims")) return tp_strndup(l->arena, known, strcspn(known, " "));
  const tp_attr *lists = tp_get_attr(l->ctx, op, "strided_dims", TP_ATTR_ARRAY);
  char *counts = TP_NEW_ARRAY(l->arena, char, lists->items.count + 1);
  for (size_t i = 0; i < lists->items.count; i++) {
    const tp_attr *dims = lists->items.items[i];
    bool are_outer = dims->items.count <= 9;
    for (size_t d = 0; d < dims->items.count; d++)
      are_outer &= dims->items.items[d]->number.integer == (int64_t)d;
    counts[i] = (char)(are_outer ? '0' + dims->items.count : '?');
  }
  if (!tp_lists_word(known, counts))
    tp_op_unsupported(l->ctx, op, "it passes other strides than the microkernel takes");
  return counts;
}

/* A microkernel takes the other dimensions of a buffer for dense. */
static void require_dense_tiles(tp_lowering *l, const tp_operation *op, const char *counts) {
  for (size_t i = 0; counts[i]; i++) {
    if (!tp_operand_type(l, op, i)->is_buffer) continue;
    const tp_memref *buffer = tp_buffer_operand(l, op, i);
    const size_t outer = (size_t)(counts[i] - '0');
    const tp_expr *const *strides = tp_layout_of(l, buffer).strides;
    const tp_expr **dense = tp_row_major_strides(l->core, buffer->rank, buffer->shape),
                  *is_empty = tp_le(l->core, tp_product(l->core, buffer->rank, buffer->shape),
                                    tp_index(l->core, 0));
    for (size_t d = outer; d < buffer->rank; d++) {
      const tp_expr *is_unused =
          tp_or(l->core, is_empty, tp_le(l->core, buffer->shape[d], tp_index(l->core, 1)));
      tp_require(l->function, tp_or(l->core, tp_eq(l->core, strides[d], dense[d]), is_unused),
                 "a stride is {} where a microkernel takes it for {}", strides[d], dense[d]);
    }
  }
}

typedef struct {
  const char *names;
  const tp_tensor *(*compute)(tp_lowering *l, const tp_operation *op);
  size_t destination;
  const char *stride_counts;
} kernel;

static const char tile_query[] = "vmvx.query_tile_sizes.2d";

static const char *name_of(const tp_operation *op) {
  const tp_attr *name = tp_find_attr(&op->attrs, "u_kernel_fn_name");
  return name && name->text ? name->text : "";
}

static const kernel *kernel_of(const tp_operation *op) {
  static const kernel kernels[] = {{"iree_uk_mmt4d vmvx.mmt4d", mmt4d, 2, "111"},
                                   {"iree_uk_conv_nchwc", convolution, 2, "333 343"},
                                   {"iree_uk_pack vmvx.pack", pack, 1, "22"},
                                   {"iree_uk_unpack vmvx.unpack", unpack, 1, "22"}};
  for (size_t i = 0; i < TP_COUNT(kernels); i++)
    if (tp_lists_word(kernels[i].names, name_of(op))) return &kernels[i];
  return NULL;
}

static bool is_unknown(const tp_operation *op) {
  return !kernel_of(op) && strcmp(name_of(op), tile_query) != 0;
}

static void pass(tp_lowering *l, tp_operation *call, const tp_type *type, tp_binding value) {
  tp_ssa *operand = TP_NEW(l->arena, tp_ssa);
  *operand = (tp_ssa){"an operand", type, .loc = call->loc};
  tp_bind(l, operand, value);
  TP_PUSH(l->arena, call->operands, operand);
}

/* The memref that is operand `position`, and number `ordinal` among the memrefs. */
static void pass_buffer(tp_lowering *l, const tp_operation *op, tp_operation *call, size_t position,
                        size_t ordinal) {
  const tp_type *type = tp_operand_type(l, op, position),
                *index = tp_scalar_type(l->arena, TP_INDEX);
  if (type->dtype == TP_DTYPE_NONE)
    tp_op_unsupported(l->ctx, op, "it is not supported on a memref of vectors");
  const tp_memref *buffer = tp_buffer_operand(l, op, position);
  const tp_addressing layout = tp_metadata_of(l, buffer, type);
  pass(l, call, tp_shaped_type(l->arena, TP_TYPE_MEMREF, type->element, 0, type->shape),
       (tp_binding){.buffer = tp_base_of(l, buffer)});
  pass(l, call, index, (tp_binding){.scalar = layout.offset});
  const tp_attr *lists = tp_find_attr(&op->attrs, "strided_dims");
  if (lists && ordinal >= lists->items.count)
    tp_op_invalid(l->ctx, op, "it needs a list of strided dimensions for each memref");
  const tp_integers dims =
      lists ? tp_attr_integers(l->arena, lists->items.items[ordinal]) : (tp_integers){0};
  for (size_t i = 0; i < (lists ? dims.count : type->rank); i++) {
    const size_t d = lists ? (size_t)dims.items[i] : i;
    if (d >= type->rank) tp_op_invalid(l->ctx, op, "it passes a stride that its memref lacks");
    pass(l, call, index, (tp_binding){.scalar = layout.strides[d]});
  }
}

/* A microkernel without a model is the call that it becomes. On tensors there is none yet. */
static void call_unknown(tp_lowering *l, const tp_operation *op) {
  tp_operation call = {"func.call", op->def, op->loc, .results = op->results, .text = op->text};
  for (size_t i = 0, ordinal = 0; i < op->operands.count; i++) {
    const tp_type *type = tp_operand_type(l, op, i);
    if (type->kind == TP_TYPE_TENSOR) {
      tp_opaque_op.lower(l, op);
      return;
    }
    if (type->is_buffer)
      pass_buffer(l, op, &call, i, ordinal++);
    else
      TP_PUSH(l->arena, call.operands, op->operands.items[i]);
  }
  const tp_attr *stated = tp_find_attr(&op->attrs, "fn_def_attrs");
  tp_attrs declared = {0};
  for (size_t i = 0; stated && i < stated->entries.count; i++)
    TP_PUSH(l->arena, declared, stated->entries.items[i]);
  TP_PUSH(l->arena, declared, (tp_named_attr){"llvm.bareptr", &(tp_attr){.kind = TP_ATTR_UNIT}});
  tp_call_declared(l, &call, name_of(op), &declared, false);
}

static void lower_ukernel(tp_lowering *l, const tp_operation *op) {
  tp_get_attr(l->ctx, op, "u_kernel_fn_name", TP_ATTR_STRING);
  const kernel *known = kernel_of(op);
  if (is_unknown(op)) {
    call_unknown(l, op);
  } else if (!known) {
    tp_answer_tile_query(l, op, flags_of(l, op, 3));
  } else {
    const tp_tensor *result = known->compute(l, op);
    require_dense_tiles(l, op, stride_counts(l, op, known->stride_counts));
    tp_set_destinations(l, op, known->destination, &result, 1);
    const size_t last = op->results.count - 1; /* A status, on some targets. */
    if (op->results.count && tp_result_type(l, op, last)->kind == TP_TYPE_SCALAR)
      tp_set_scalar_result(l, op, last, tp_integer(l->core, TP_I32, 0));
  }
}

/* Calls. Each buffer is passed as its base, an offset and its outer strides; the other dimensions
 * are dense. Their sizes are among the scalars that follow. */

typedef struct {
  const char *name;
  size_t buffer_count, stride_count, scalar_count;
  const char *sizes[3]; /* For each buffer, the scalar that gives each dimension, as a digit. */
} kernel_call;

static const kernel_call *kernel_called_by(const tp_operation *op) {
  static const kernel_call calls[] = {{"iree_uk_mmt4d", 3, 1, 7, {"0235", "1245", "0134"}},
                                      {"iree_uk_pack", 2, 2, 8, {"01", "2345"}},
                                      {"iree_uk_unpack", 2, 2, 7, {"0123", "45"}}};
  const tp_attr *callee = tp_find_attr(&op->attrs, "callee");
  for (size_t i = 0; callee && callee->text && i < TP_COUNT(calls); i++) {
    const size_t count =
        calls[i].buffer_count * (2 + calls[i].stride_count) + calls[i].scalar_count;
    if (strcmp(callee->text, calls[i].name) == 0 && op->operands.count == count) return &calls[i];
  }
  return NULL;
}

static const tp_ssa *passed_view(tp_lowering *l, const tp_operation *op, const kernel_call *call,
                                 size_t position) {
  const size_t first = position * (2 + call->stride_count), rank = strlen(call->sizes[position]),
               first_scalar = op->operands.count - call->scalar_count;
  const tp_expr **shape = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
  for (size_t d = 0; d < rank; d++) {
    const size_t at = first_scalar + (size_t)(call->sizes[position][d] - '0');
    shape[d] = tp_as_integer(l, op, TP_INDEX,
                             tp_scalar_operand(l, op, at, tp_operand_type(l, op, at)->dtype));
    tp_require_size(l, shape[d]);
  }
  const tp_expr **strides = tp_row_major_strides(l->core, rank, shape),
                **given = tp_index_operands(l, op, first + 1, 1 + call->stride_count);
  for (size_t d = 0; d < call->stride_count; d++) strides[d] = tp_unwrapped(l->core, given[1 + d]);
  const tp_memref *base = tp_buffer_operand(l, op, first);
  tp_ssa *view = TP_COPY_ARRAY(l->arena, tp_ssa, op->operands.items[first], 1);
  view->type = tp_shaped_type(l->arena, TP_TYPE_MEMREF, view->type->element, rank,
                              (int64_t[]){TP_DYNAMIC, TP_DYNAMIC, TP_DYNAMIC, TP_DYNAMIC});
  const tp_addressing layout = {tp_unwrapped(l->core, given[0]), strides};
  tp_bind(l, view,
          (tp_binding){.buffer = tp_reinterpret(l, base, base->type, rank, shape, layout, false)});
  return view;
}

static void lower_kernel_call(tp_lowering *l, const tp_operation *op) {
  const kernel_call *call = kernel_called_by(op);
  if (tp_find_callee(l->func, call->name))
    tp_op_unsupported(l->ctx, op, "@%s is taken for IREE's, but has a body here", call->name);
  tp_operation whole = {op->name, op->def, op->loc, .results = op->results};
  const tp_attr name = {TP_ATTR_STRING, .text = call->name};
  TP_PUSH(l->arena, whole.attrs, (tp_named_attr){"u_kernel_fn_name", &name});
  for (size_t i = 0; i < call->buffer_count; i++)
    TP_PUSH(l->arena, whole.operands, passed_view(l, op, call, i));
  for (size_t i = op->operands.count - call->scalar_count; i < op->operands.count; i++)
    TP_PUSH(l->arena, whole.operands, op->operands.items[i]);
  lower_ukernel(l, &whole);
}

static void note_kernel_call(const tp_operation *op, void *unused) {
  static const tp_op_def row = {"func.call", NULL, lower_kernel_call, .is_variadic = true,
                                .memory = TP_WRITES_BUFFERS};
  (void)unused;
  if (strcmp(op->name, "func.call") == 0 && kernel_called_by(op)) ((tp_operation *)op)->def = &row;
}

void tp_find_kernel_calls(const tp_func *func) {
  tp_walk_ops(func->body, note_kernel_call, NULL);
}

const tp_op_def tp_ukernel_ops[] = {
    {"iree_codegen.ukernel.generic", parse_ukernel, lower_ukernel, .is_variadic = true,
     .memory = TP_WRITES_BUFFERS, .lacks_model = is_unknown,
     .properties = "u_kernel_fn_name fn_def_attrs strided_dims"},
    {0},
};
