/* iree_linalg_ext.im2col lays out the windows of a convolution as the rows of a matrix.
 *
 * The result's dimensions, in the order that `output_perm` undoes, are batch, M and K. Each, plus
 * its offset, splits by its `output_sizes` into coordinates. An input dimension in `m_pos` is read
 * at an M coordinate times its stride, plus a K coordinate times its dilation.
 *
 * Up to IREE 3.11 there are no `output_sizes`. All M dimensions, by their strides, give one
 * position, which splits by the number of windows; all K dimensions give one within a window. */
#include "mlir/dialects/iree/linalg_ext.h"

static void parse_list(tp_parser *p, tp_operation *op, const char *name, bool is_mixed) {
  tp_expect(p, name);
  tp_expect(p, "=");
  if (is_mixed)
    tp_parse_mixed_list(p, op, tp_format(p->arena, "static_%s", name), "[]");
  else
    tp_parse_integers(p, op, name);
}

static void parse_output_sizes(tp_parser *p, tp_operation *op) {
  if (!tp_accept(p, "output_sizes"))
    tp_op_unsupported(p->ctx, op, "this form of it is not supported");
  tp_expect(p, "=");
  tp_expect(p, "[");
  tp_attr *lists = TP_NEW(p->arena, tp_attr);
  *lists = (tp_attr){.kind = TP_ATTR_ARRAY, .loc = op->loc};
  while (tp_list_continues(p, "]", lists->items.count)) {
    tp_parse_mixed_list(p, op, "sizes", "[]");
    TP_PUSH(p->arena, lists->items, op->attrs.items[--op->attrs.count].value);
  }
  tp_set_attr(p, op, "static_output_sizes", lists);
}

static void parse_strided_offsets(tp_parser *p, tp_operation *op, const char *offsets,
                                  const char *strides) {
  parse_list(p, op, offsets, true);
  if (!tp_accept(p, "*")) tp_op_unsupported(p->ctx, op, "this form of it is not supported");
  tp_parse_mixed_list(p, op, strides, "[]");
}

static void parse_im2col(tp_parser *p, tp_operation *op) {
  static const char *const positions[] = {"batch_pos", "m_pos", "k_pos", "input_k_perm",
                                          "output_perm"};
  static const char *const pads[] = {"input_pad_low", "input_pad_high", "output_pad_low",
                                     "output_pad_high"};
  tp_parse_attr_dict(p, op);
  for (size_t i = 0; i < 2; i++) TP_PUSH(p->arena, op->operands, NULL); /* They are written last. */
  parse_list(p, op, "strides", false);
  parse_list(p, op, "dilations", false);
  parse_list(p, op, "kernel_size", true);
  if (tp_peek(p, "offsets")) {
    parse_list(p, op, "offsets", true);
    parse_output_sizes(p, op);
  } else {
    parse_strided_offsets(p, op, "m_offset", "static_m_strides");
    parse_strided_offsets(p, op, "k_offset", "static_k_strides");
  }
  for (size_t i = 0; i < TP_COUNT(positions); i++) {
    if (!tp_peek(p, positions[i]))
      tp_op_unsupported(p->ctx, op, "this form of it is not supported");
    parse_list(p, op, positions[i], false);
  }
  for (size_t i = 0; i < TP_COUNT(pads); i++)
    if (tp_peek(p, pads[i])) parse_list(p, op, pads[i], true);
  if (tp_accept(p, "pad_value")) {
    tp_expect(p, "(");
    tp_parse_typed_operands(p, op);
    tp_expect(p, ")");
  }
  const size_t count = op->operands.count;
  if (tp_parse_ext_operands(p, op) != 1 || op->operands.count != count + 2)
    tp_op_invalid(p->ctx, op, "it needs one input and one output");
  for (size_t i = 2; i-- > 0;) op->operands.items[i] = op->operands.items[--op->operands.count];
  tp_parse_ext_ending(p, op);
}

static void check_count(tp_lowering *l, const tp_operation *op, size_t found, size_t wanted) {
  if (found != wanted) tp_op_invalid(l->ctx, op, "the lengths of its lists do not fit its ranks");
}

/* Where a dimension of the result starts, and how far its `output_sizes` go. */
typedef struct {
  const tp_expr *offset, *extent;
} span;

static void undo_output_order(tp_lowering *l, const tp_operation *op, size_t rank,
                              const tp_expr *const *given, const tp_expr **out_canonical) {
  const tp_integers order = tp_get_dims(l->arena, op, "output_perm", rank);
  check_count(l, op, order.count, rank);
  for (size_t d = 0; d < rank; d++) out_canonical[order.items[d]] = given[d];
}

/* All the coordinates of the result's element `at`. */
static tp_exprs coordinates_of(tp_lowering *l, const tp_operation *op, const tp_tensor *out,
                               const tp_expr *const *at, size_t *next, span *out_spans) {
  tp_core *core = l->core;
  const tp_exprs offsets = tp_mixed_list(l, op, "static_offsets", next);
  const tp_attr *sizes = tp_get_attr(l->ctx, op, "static_output_sizes", TP_ATTR_ARRAY);
  const tp_integers order = tp_get_dims(l->arena, op, "output_perm", out->rank);
  check_count(l, op, offsets.count, out->rank);
  check_count(l, op, sizes->items.count, out->rank);
  const tp_expr *canonical[TP_MAX_RANK];
  undo_output_order(l, op, out->rank, at, canonical);
  tp_exprs coordinates = {0};
  for (size_t d = 0; d < out->rank; d++) {
    const tp_integers stated = tp_attr_integers(l->arena, sizes->items.items[d]);
    const tp_expr **basis = TP_NEW_ARRAY(l->arena, const tp_expr *, stated.count);
    for (size_t i = 0; i < stated.count; i++) {
      basis[i] = stated.items[i] == TP_DYNAMIC ? tp_scalar_operand(l, op, (*next)++, TP_INDEX)
                                               : tp_index(core, stated.items[i]);
      if (stated.count > 1)
        TP_PRESUME(l, tp_lt(core, tp_index(core, 0), basis[i]), "a size of {} is not positive",
                   basis[i]);
    }
    for (size_t own = 0; own < out->rank; own++)
      if ((size_t)order.items[own] == d)
        out_spans[own] = (span){offsets.items[d], tp_product(core, stated.count, basis)};
    const tp_expr **parts =
        tp_delinearize(core, tp_add(core, offsets.items[d], canonical[d]), stated.count, basis);
    for (size_t i = 0; i < stated.count; i++) TP_PUSH(l->arena, coordinates, parts[i]);
  }
  return coordinates;
}

/* How many windows there are along each of `m_pos`, and the sizes of one in the order of K. */
static void find_bases(tp_lowering *l, const tp_operation *op, const tp_tensor *input,
                       const tp_exprs *kernel, tp_exprs *out_bases) {
  tp_core *core = l->core;
  const tp_integers m = tp_get_dims(l->arena, op, "m_pos", input->rank),
                    batch = tp_get_dims(l->arena, op, "batch_pos", input->rank),
                    strides = tp_get_integers(l->arena, op, "strides"),
                    dilations = tp_get_integers(l->arena, op, "dilations");
  check_count(l, op, kernel->count, m.count);
  check_count(l, op, strides.count, m.count);
  check_count(l, op, dilations.count, m.count);
  const tp_expr **sizes = TP_COPY_ARRAY(l->arena, const tp_expr *, input->shape, input->rank);
  const tp_expr *one = tp_index(core, 1);
  for (size_t i = 0; i < m.count; i++) {
    if (strides.items[i] <= 0) tp_op_invalid(l->ctx, op, "it needs positive strides");
    const tp_expr *reach =
        tp_mul(core, tp_sub(core, kernel->items[i], one), tp_index(core, dilations.items[i]));
    const tp_expr *last = tp_sub(core, tp_sub(core, input->shape[m.items[i]], one), reach);
    TP_PUSH(l->arena, out_bases[0],
            tp_add(core, tp_floordiv(core, last, tp_index(core, strides.items[i])), one));
    sizes[m.items[i]] = kernel->items[i];
  }
  for (size_t i = 0; i < batch.count; i++) sizes[batch.items[i]] = NULL;
  size_t count = 0;
  for (size_t d = 0; d < input->rank; d++)
    if (sizes[d]) sizes[count++] = sizes[d];
  const tp_integers order = tp_get_dims(l->arena, op, "input_k_perm", count);
  for (size_t i = 0; i < order.count; i++) TP_PUSH(l->arena, out_bases[1], sizes[order.items[i]]);
}

/* As coordinates_of(), for the form with strides. */
static tp_exprs strided_coordinates_of(tp_lowering *l, const tp_operation *op,
                                       const tp_exprs *kernel, const tp_expr *const *at,
                                       size_t *next) {
  static const char *const lists[][2] = {{"static_m_offset", "static_m_strides"},
                                         {"static_k_offset", "static_k_strides"}};
  tp_core *core = l->core;
  const tp_tensor *out = tp_operand(l, op, 1);
  const tp_expr *canonical[TP_MAX_RANK];
  undo_output_order(l, op, out->rank, at, canonical);
  tp_exprs bases[2] = {{0}}, coordinates = {0};
  find_bases(l, op, tp_operand(l, op, 0), kernel, bases);
  size_t d = tp_get_dims(l->arena, op, "batch_pos", TP_MAX_RANK).count;
  for (size_t i = 0; i < d && i < out->rank; i++) TP_PUSH(l->arena, coordinates, canonical[i]);
  tp_enter_ranges(l, out->rank, at, out->shape);
  for (size_t part = 0; part < 2; part++) {
    const tp_exprs offsets = tp_mixed_list(l, op, lists[part][0], next);
    const tp_exprs strides = tp_mixed_list(l, op, lists[part][1], next), *basis = &bases[part];
    check_count(l, op, offsets.count, strides.count);
    check_count(l, op, d + offsets.count > out->rank, 0);
    const tp_expr *position = tp_index(core, 0),
                  *count = tp_product(core, basis->count, basis->items);
    for (size_t i = 0; i < offsets.count; i++, d++)
      position =
          tp_add(core, position,
                 tp_mul(core, tp_add(core, offsets.items[i], canonical[d]), strides.items[i]));
    for (size_t i = 0; i < basis->count; i++)
      TP_PRESUME(l, tp_lt(core, tp_index(core, 0), basis->items[i]), "a size of {} is not positive",
                 basis->items[i]);
    TP_PRESUME(l, tp_in_range(core, position, count), "position {} is not within {}", position,
               count);
    const tp_expr **digits = tp_delinearize(core, position, basis->count, basis->items);
    for (size_t i = 0; i < basis->count; i++) TP_PUSH(l->arena, coordinates, digits[i]);
  }
  tp_leave_ranges(l, out->rank);
  check_count(l, op, d, out->rank);
  return coordinates;
}

static const tp_expr **source_index(tp_lowering *l, const tp_operation *op, size_t rank,
                                    const tp_exprs *coordinates) {
  tp_core *core = l->core;
  tp_arena *arena = l->arena;
  const tp_integers batch = tp_get_dims(arena, op, "batch_pos", rank),
                    m = tp_get_dims(arena, op, "m_pos", rank),
                    k = tp_get_dims(arena, op, "k_pos", rank),
                    order = tp_get_dims(arena, op, "input_k_perm", m.count + k.count),
                    strides = tp_get_integers(arena, op, "strides"),
                    dilations = tp_get_integers(arena, op, "dilations");
  check_count(l, op, batch.count + m.count + k.count, rank);
  if (!coordinates->items) tp_op_invalid(l->ctx, op, "it needs `output_sizes`");
  check_count(l, op, coordinates->count, rank + m.count);
  check_count(l, op, order.count, m.count + k.count);
  check_count(l, op, strides.count, m.count);
  check_count(l, op, dilations.count, m.count);
  enum { NONE, BATCH, WINDOW, CHANNEL } roles[TP_MAX_RANK] = {NONE};
  const tp_expr **index = TP_NEW_ARRAY(arena, const tp_expr *, rank), *inner[TP_MAX_RANK] = {0};
  for (size_t i = 0; i < batch.count; i++)
    roles[batch.items[i]] = BATCH, index[batch.items[i]] = coordinates->items[i];
  for (size_t i = 0; i < m.count; i++) roles[m.items[i]] = WINDOW;
  for (size_t i = 0; i < k.count; i++) roles[k.items[i]] = CHANNEL;
  for (size_t d = 0; d < rank; d++) check_count(l, op, roles[d] == NONE, 0);
  for (size_t i = 0; i < order.count; i++)
    inner[order.items[i]] = coordinates->items[batch.count + m.count + i];
  for (size_t d = 0, windows = 0, channels = 0; d < rank; d++) {
    if (roles[d] == BATCH) continue;
    const tp_expr *own = inner[windows + channels];
    if (roles[d] == CHANNEL) {
      index[k.items[channels++]] = own;
      continue;
    }
    const tp_expr *start = tp_mul(core, coordinates->items[batch.count + windows],
                                  tp_index(core, strides.items[windows]));
    index[m.items[windows]] =
        tp_add(core, start, tp_mul(core, own, tp_index(core, dilations.items[windows])));
    windows++;
  }
  return index;
}

/* The op's documentation gives no meaning to a position that its `output_sizes` do not cover. */
static void presume_covered(tp_lowering *l, span along, const tp_expr *end) {
  tp_core *core = l->core;
  const tp_expr *zero = tp_index(core, 0);
  TP_PRESUME(
      l,
      tp_and(core,
             tp_and(core, tp_le(core, zero, along.offset), tp_le(core, along.offset, along.extent)),
             tp_le(core, end, tp_sub(core, along.extent, along.offset))),
      "{} positions from {} are not within {}", end, along.offset, along.extent);
}

static void lower_im2col(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *input = tp_operand(l, op, 0), *out = tp_operand(l, op, 1);
  if (input->type != out->type) tp_op_invalid(l->ctx, op, "it needs one element type");
  size_t next = 2;
  const tp_exprs kernel = tp_mixed_list(l, op, "static_kernel_size", &next);
  const tp_expr **at = tp_indices(core, out->rank, out->shape);
  span spans[TP_MAX_RANK] = {0};
  const bool has_strides = tp_has_attr(op, "static_m_offset");
  const tp_exprs coordinates = has_strides ? strided_coordinates_of(l, op, &kernel, at, &next)
                                           : coordinates_of(l, op, out, at, &next, spans);
  const tp_expr **index = source_index(l, op, input->rank, &coordinates);
  const tp_exprs input_low = tp_mixed_list(l, op, "static_input_pad_low", &next);
  tp_mixed_list(l, op, "static_input_pad_high", &next);
  const tp_exprs low = tp_mixed_list(l, op, "static_output_pad_low", &next);
  const tp_exprs high = tp_mixed_list(l, op, "static_output_pad_high", &next);
  if (input_low.count) check_count(l, op, input_low.count, input->rank);
  if (low.count) check_count(l, op, low.count, out->rank);
  check_count(l, op, high.count, low.count);
  for (size_t d = 0; d < low.count; d++) {
    tp_require_size(l, low.items[d]);
    tp_require_size(l, high.items[d]);
  }
  for (size_t d = 0; d < out->rank && !has_strides; d++) {
    const tp_expr *valid = high.count ? tp_sub(core, out->shape[d], high.items[d]) : out->shape[d];
    presume_covered(l, spans[d], low.count ? tp_sub(core, valid, low.items[d]) : valid);
  }
  for (size_t d = 0; d < input_low.count; d++)
    index[d] = tp_sub(core, index[d], input_low.items[d]);

  const tp_expr *element = tp_read(core, input, index);
  const tp_expr *is_inside = tp_in_bounds(core, input->rank, index, input->shape);
  if (next < op->operands.count) {
    for (size_t d = 0; d < low.count; d++)
      is_inside = tp_and(core, is_inside,
                         tp_and(core, tp_le(core, low.items[d], at[d]),
                                tp_lt(core, at[d], tp_sub(core, out->shape[d], high.items[d]))));
    element = tp_select(core, is_inside, element, tp_scalar_operand(l, op, next, out->type));
  } else {
    tp_enter_ranges(l, out->rank, at, out->shape);
    for (size_t d = 0; d < input->rank; d++)
      tp_require(l->function, tp_in_range(core, index[d], input->shape[d]),
                 "index {} is outside a dimension of size {}", index[d], input->shape[d]);
    tp_leave_ranges(l, out->rank);
  }
  const tp_tensor *result = tp_computed(core, out->rank, out->shape, at, element);
  tp_set_destinations(l, op, 1, &result, 1);
}

const tp_op_def tp_im2col_ops[] = {
    EXT_OP("im2col", parse_im2col, lower_im2col, 2,
           .properties = "strides dilations static_kernel_size static_offsets static_output_sizes "
                         "batch_pos m_pos k_pos input_k_perm output_perm static_input_pad_low "
                         "static_input_pad_high static_output_pad_low static_output_pad_high "
                         "static_m_offset static_m_strides static_k_offset static_k_strides"),
    {0},
};
