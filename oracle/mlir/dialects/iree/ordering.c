/* The ops of iree_linalg_ext that go along one dimension in order: scan, arg_compare, topk, sort.
 */
#include "mlir/dialects/iree/linalg_ext.h"
#include "mlir/lower/opaque.h"

/* The lines of a tensor along one dimension. `at` names one line. */
typedef struct {
  size_t axis, rank; /* Of the tensor. */
  const tp_expr *length, *shape[TP_MAX_RANK], **at;
} lines;

static void parse_ordering(tp_parser *p, tp_operation *op) {
  tp_parse_ext_properties(p, op);
  tp_parse_ext_operands(p, op);
  if (tp_accept(p, "index_base")) {
    tp_expect(p, "(");
    tp_parse_typed_operands(p, op);
    tp_expect(p, ")");
  }
  tp_parse_ext_ending(p, op);
}

static lines lines_of(tp_lowering *l, const tp_operation *op, const tp_tensor *tensor) {
  const int64_t axis = tp_get_attr(l->ctx, op, "dimension", TP_ATTR_INTEGER)->number.integer;
  if ((uint64_t)axis >= tensor->rank)
    tp_op_invalid(l->ctx, op, "its dimension is not below its rank");
  lines found = {(size_t)axis, tensor->rank, .length = tensor->shape[axis]};
  for (size_t d = 0; d + 1 < found.rank; d++) found.shape[d] = tensor->shape[d + (d >= found.axis)];
  found.at = tp_indices(l->core, found.rank - 1, found.shape);
  return found;
}

/* An operand with the same lines, of any length, or with one element for each. */
static const tp_tensor *fitting_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                        const lines *of, bool has_lines) {
  const tp_tensor *tensor = tp_operand(l, op, position);
  if (tensor->rank != of->rank - !has_lines)
    tp_op_invalid(l->ctx, op, "operand %zu has the wrong rank", position);
  const tp_expr **shape = TP_COPY_ARRAY(l->arena, const tp_expr *, tensor->shape, tensor->rank);
  for (size_t d = 0; d + 1 < of->rank; d++) {
    const size_t own = d + (has_lines && d >= of->axis);
    tp_same_size(l, of->shape[d], shape[own]);
    shape[own] = of->shape[d];
  }
  return tp_with_shape(l->core, tensor, shape);
}

static const tp_expr *read_line(tp_core *core, const lines *of, const tp_tensor *tensor,
                                const tp_expr *position) {
  const tp_expr *index[TP_MAX_RANK];
  for (size_t d = 0; d < of->rank; d++)
    index[d] = d == of->axis ? position : of->at[d - (d > of->axis)];
  return tp_read(core, tensor, index);
}

static const tp_tensor *one_for_each(tp_core *core, const lines *of, const tp_expr *element) {
  return tp_computed(core, of->rank - 1, of->shape, of->at, element);
}

/* `tensor` with `element` at `position` of each line. */
static const tp_tensor *write_line(tp_core *core, const lines *of, const tp_tensor *tensor,
                                   const tp_expr *position, const tp_expr *element) {
  const tp_tensor *written = one_for_each(core, of, element);
  const tp_expr **at = tp_indices(core, of->rank, tensor->shape), *line[TP_MAX_RANK];
  for (size_t d = 0; d + 1 < of->rank; d++) line[d] = at[d + (d >= of->axis)];
  return tp_computed(core, of->rank, tensor->shape, at,
                     tp_select(core, tp_eq(core, at[of->axis], position),
                               tp_read(core, written, line), tp_read(core, tensor, at)));
}

/* The region, for every line, on operands that are read from it. It gives one value of `type`. */
static const tp_expr *apply_to_lines(tp_lowering *l, const tp_operation *op, const lines *of,
                                     const tp_expr *const *operands, size_t count, tp_dtype type) {
  tp_enter_ranges(l, of->rank - 1, of->at, of->shape);
  const tp_expr *value = tp_apply_ext_region(l, op, operands, count, 1)[0];
  tp_leave_ranges(l, of->rank - 1);
  if (value->type != type)
    tp_op_invalid(l->ctx, op, "its region must give %s", tp_dtype_name(type));
  return value;
}

static const tp_expr *precedes(tp_lowering *l, const tp_operation *op, const lines *of,
                               const tp_expr *a, const tp_expr *b) {
  return apply_to_lines(l, op, of, (const tp_expr *[]){a, b}, 2, TP_I1);
}

static void check_same_elements(tp_lowering *l, const tp_operation *op, const tp_tensor *a,
                                const tp_tensor *b) {
  if (a->type != b->type) tp_op_invalid(l->ctx, op, "its element types do not fit together");
}

/* An inclusive scan starts from the first element, and an exclusive one from the accumulator. The
 * accumulator is written from the second element on. */
static void lower_scan(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  tp_check_operand_count(l, op, 3);
  const tp_tensor *input = tp_operand(l, op, 0);
  const lines of = lines_of(l, op, input);
  const tp_tensor *output = fitting_operand(l, op, 1, &of, true);
  const tp_tensor *accumulator = fitting_operand(l, op, 2, &of, false);
  check_same_elements(l, op, input, output);
  check_same_elements(l, op, input, accumulator);
  tp_same_size(l, of.length, output->shape[of.axis]);
  const bool is_inclusive = tp_get_attr(l->ctx, op, "inclusive", TP_ATTR_INTEGER)->number.integer;
  const tp_tensor *state[] = {output, accumulator};

  tp_loop *loop = tp_loop_begin(l->function, of.length, state, 2);
  const tp_expr *is_first = tp_eq(core, loop->counter, tp_index(core, 0));
  const tp_expr *previous = tp_sub(core, loop->counter, tp_index(core, 1));
  const tp_expr *operands[] = {
      read_line(core, &of, loop->current[0], previous),
      read_line(core, &of, input, is_inclusive ? loop->counter : previous)};
  tp_enter_guard(l->function, tp_not(core, is_first));
  const tp_expr *value = apply_to_lines(l, op, &of, operands, 2, input->type);
  tp_leave(l->function);
  const tp_expr *carried = tp_read(core, loop->current[1], of.at);
  state[0] = write_line(core, &of, loop->current[0], loop->counter,
                        tp_select(core, is_first, is_inclusive ? operands[1] : carried, value));
  state[1] = one_for_each(core, &of, tp_select(core, is_first, carried, value));
  tp_loop_end(l->function, loop, state);
  tp_set_destinations(l, op, 1, loop->results, 2);
}

/* The index that goes with an element: from the operand `given`, or else its position. */
static const tp_expr *index_of(tp_lowering *l, const tp_operation *op, const lines *of,
                               const tp_tensor *given, const tp_expr *position, tp_dtype type) {
  return tp_as_integer(l, op, type, given ? read_line(l->core, of, given, position) : position);
}

static const tp_tensor *given_indices(tp_lowering *l, const tp_operation *op, const lines *of,
                                      size_t first_destination) {
  if (first_destination == 1) return NULL;
  if (first_destination != 2) tp_op_invalid(l->ctx, op, "it has the wrong number of operands");
  const tp_tensor *indices = fitting_operand(l, op, 1, of, true);
  tp_same_size(l, of->length, indices->shape[of->axis]);
  return indices;
}

static void lower_arg_compare(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t count = op->operands.count;
  const bool has_base = tp_operand_type(l, op, count - 1)->kind == TP_TYPE_SCALAR;
  const tp_expr *base =
      has_base ? tp_scalar_operand(l, op, count - 1, TP_INDEX) : tp_index(core, 0);
  const size_t first = count - has_base - 2;
  const tp_tensor *input = tp_operand(l, op, 0);
  const lines of = lines_of(l, op, input);
  const tp_tensor *given = given_indices(l, op, &of, first);
  const tp_tensor *state[] = {fitting_operand(l, op, first, &of, false),
                              fitting_operand(l, op, first + 1, &of, false)};
  check_same_elements(l, op, input, state[0]);

  tp_loop *loop = tp_loop_begin(l->function, of.length, state, 2);
  const tp_expr *candidates[] = {read_line(core, &of, input, loop->counter),
                                 index_of(l, op, &of, given,
                                          given ? loop->counter : tp_add(core, base, loop->counter),
                                          state[1]->type)};
  const tp_expr *wins = precedes(l, op, &of, candidates[0], tp_read(core, loop->current[0], of.at));
  for (size_t i = 0; i < 2; i++)
    state[i] = one_for_each(
        core, &of, tp_select(core, wins, candidates[i], tp_read(core, loop->current[i], of.at)));
  tp_loop_end(l->function, loop, state);
  tp_set_destinations(l, op, first, loop->results, 2);
}

/* One pass over the first `count` pairs of neighbours, which are swapped unless the region says
 * that they are in order. It sees the first `compared` of the tensors. */
static const tp_tensor *const *bubble(tp_lowering *l, const tp_operation *op, const lines *of,
                                      const tp_expr *count, const tp_tensor *const *tensors,
                                      size_t tensor_count, size_t compared) {
  tp_core *core = l->core;
  tp_loop *pairs = tp_loop_begin(l->function, count, tensors, tensor_count);
  const tp_expr *positions[] = {pairs->counter, tp_add(core, pairs->counter, tp_index(core, 1))};
  const tp_expr **pair = TP_NEW_ARRAY(l->arena, const tp_expr *, 2 * tensor_count);
  for (size_t i = 0; i < 2 * tensor_count; i++)
    pair[i] = read_line(core, of, pairs->current[i / 2], positions[i % 2]);
  const tp_expr *is_ordered = apply_to_lines(l, op, of, pair, 2 * compared, TP_I1);
  const tp_tensor **state =
      TP_COPY_ARRAY(l->arena, const tp_tensor *, pairs->current, tensor_count);
  for (size_t i = 0; i < 2 * tensor_count; i++)
    state[i / 2] = write_line(core, of, state[i / 2], positions[i % 2],
                              tp_select(core, is_ordered, pair[i], pair[i ^ 1]));
  tp_loop_end(l->function, pairs, state);
  return pairs->results;
}

/* A list of values, or that and one of their indices. */
typedef struct {
  size_t count;
  const tp_tensor *const *lists;
  const tp_expr *length;
} ranking;

/* A candidate goes down the list of the best so far, and changes places wherever it is better. Of
 * two equal values, the one with the lower index is. */
static ranking with_candidate(tp_lowering *l, const tp_operation *op, const lines *of, ranking best,
                              const tp_expr *const *candidate) {
  tp_core *core = l->core;
  const size_t count = best.count;
  const tp_tensor *state[4] = {0};
  for (size_t i = 0; i < count; i++)
    state[i] = best.lists[i], state[count + i] = one_for_each(core, of, candidate[i]);
  tp_loop *places = tp_loop_begin(l->function, best.length, state, 2 * count);
  const tp_expr *listed[2] = {0}, *moving[2] = {0}, *swaps[2] = {0};
  for (size_t i = 0; i < count; i++) {
    listed[i] = read_line(core, of, places->current[i], places->counter);
    moving[i] = tp_read(core, places->current[count + i], of->at);
  }
  swaps[0] = precedes(l, op, of, moving[0], listed[0]);
  if (count == 2) {
    const tp_expr *ties = tp_eq(core, swaps[0], precedes(l, op, of, listed[0], moving[0]));
    swaps[1] = tp_or(core, swaps[0], tp_and(core, ties, tp_lt(core, moving[1], listed[1])));
  }
  for (size_t i = 0; i < count; i++) {
    state[i] = write_line(core, of, places->current[i], places->counter,
                          tp_select(core, swaps[i], moving[i], listed[i]));
    state[count + i] = one_for_each(core, of, tp_select(core, swaps[i], listed[i], moving[i]));
  }
  tp_loop_end(l->function, places, state);
  best.lists = places->results;
  return best;
}

static ranking sorted(tp_lowering *l, const tp_operation *op, const lines *of, ranking best) {
  const tp_expr *pair_count = tp_sub(l->core, best.length, tp_index(l->core, 1));
  tp_loop *sweeps = tp_loop_begin(l->function, pair_count, best.lists, best.count);
  tp_loop_end(l->function, sweeps,
              bubble(l, op, of, tp_sub(l->core, pair_count, sweeps->counter), sweeps->current,
                     best.count, 1));
  best.lists = sweeps->results;
  return best;
}

enum { HAS_FIXED_ORDER, MAY_HAVE_ANY_ORDER };

/* With `is_sorted`, the list is sorted after each element, since it may not start so. */
static void lower_topk(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t count = op->operands.count == 2 ? 1 : 2, first = op->operands.count - count;
  const tp_tensor *input = tp_operand(l, op, 0);
  const lines of = lines_of(l, op, input);
  const tp_tensor *given = given_indices(l, op, &of, first), *lists[2] = {0};
  for (size_t i = 0; i < count; i++) lists[i] = fitting_operand(l, op, first + i, &of, true);
  check_same_elements(l, op, input, lists[0]);
  const tp_expr *kept = tp_same_size(l, lists[0]->shape[of.axis], lists[count - 1]->shape[of.axis]);
  const bool is_sorted = tp_has_attr(op, "is_sorted");
  if (op->def->code == MAY_HAVE_ANY_ORDER && !is_sorted)
    tp_count_only_proof(l, op->loc, "iree_linalg_ext.topk_v2 with its results in another order");

  tp_loop *elements = tp_loop_begin(l->function, of.length, lists, count);
  const tp_expr *candidate[] = {
      read_line(core, &of, input, elements->counter),
      count == 2 ? index_of(l, op, &of, given, elements->counter, lists[1]->type) : NULL};
  const ranking best =
      with_candidate(l, op, &of, (ranking){count, elements->current, kept}, candidate);
  tp_loop_end(l->function, elements, (is_sorted ? sorted(l, op, &of, best) : best).lists);
  tp_set_destinations(l, op, first, elements->results, count);
}

/* A bubble sort. Later releases take what is sorted as inputs, and not as the destinations. */
static void lower_sort(tp_lowering *l, const tp_operation *op) {
  const size_t count = op->regions.count ? op->regions.items[0]->arguments.count / 2 : 0;
  if (!count || (op->operands.count != count && op->operands.count != 2 * count))
    tp_op_invalid(l->ctx, op, "its region must take two elements of each operand");
  const tp_attr *is_stable = tp_find_attr(&op->attrs, "is_stable");
  if (is_stable && is_stable->number.integer)
    tp_op_unsupported(l->ctx, op, "a stable sort is not supported");
  const lines of = lines_of(l, op, tp_operand(l, op, 0));
  const tp_tensor **state = TP_NEW_ARRAY(l->arena, const tp_tensor *, op->operands.count);
  for (size_t i = 0; i < op->operands.count; i++) {
    state[i] = fitting_operand(l, op, i, &of, true);
    tp_same_size(l, of.length, state[i]->shape[of.axis]);
  }
  const tp_expr *pair_count = tp_sub(l->core, of.length, tp_index(l->core, 1));
  tp_loop *sweeps = tp_loop_begin(l->function, of.length, state, count);
  tp_loop_end(l->function, sweeps, bubble(l, op, &of, pair_count, sweeps->current, count, count));
  tp_set_destinations(l, op, op->operands.count - count, sweeps->results, count);
}

const tp_op_def tp_ext_ordering_ops[] = {
    EXT_OP("scan", parse_ordering, lower_scan, 3, .regions = 1,
           .properties = "dimension inclusive"),
    EXT_OP("arg_compare", parse_ordering, lower_arg_compare, 3, .regions = 1,
           .properties = "dimension"),
    EXT_OP("topk", parse_ordering, lower_topk, 3, .regions = 1, .properties = "dimension"),
    EXT_OP("topk_v2", parse_ordering, lower_topk, 2, .regions = 1, .code = MAY_HAVE_ANY_ORDER,
           .properties = "dimension is_sorted"),
    EXT_OP("sort", parse_ordering, lower_sort, 1, .regions = 1,
           .properties = "dimension is_stable"),
    {0},
};
