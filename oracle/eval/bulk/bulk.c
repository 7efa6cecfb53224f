/* Evaluating an expression over whole ranges of its variables at once. Whatever has no rule here,
 * such as a loop, is left to the scalar evaluator, point by point. */
#include "base/stack.h"
#include "eval/bulk/field.h"
#include "eval/bulk/softmax.h"

#include <math.h>

static bool axes_of(const tp_expr *expr, const tp_axis_range *scope, tp_axes *out_axes) {
  if (expr->free_count > TP_MAX_AXES) return false;
  out_axes->count = expr->free_count;
  for (size_t i = 0; i < expr->free_count; i++)
    out_axes->ranges[i] = tp_range_of(scope, expr->free[i]);
  return true;
}

static const tp_field *point_by_point(tp_bulk *bulk, const tp_expr *expr, const tp_axes *axes) {
  int64_t index[TP_MAX_AXES] = {0}, sizes[TP_MAX_AXES];
  tp_value *values;
  const tp_field *field = tp_field_new(bulk, axes, &values);
  for (size_t i = 0; i < axes->count; i++) sizes[i] = axes->ranges[i]->size;
  do {
    for (size_t i = 0; i < axes->count; i++)
      tp_bind_variable(bulk->evaluator, axes->ranges[i]->variable,
                       axes->ranges[i]->first + index[i]);
    *values++ = tp_evaluate(bulk->evaluator, expr);
  } while (tp_next_index(index, sizes, axes->count));
  return field;
}

static bool is_plain_zero(const tp_field *field) {
  const tp_value value = tp_field_at(field, 0);
  return !field->rank && !value.state && value.number.real == 0 && value.radius == 0 &&
         value.mass == 0;
}

/* The operand that widening, or adding 0, gives back as it is; or NULL. */
static const tp_field *unchanged_operand(const tp_bulk *bulk, const tp_expr *expr,
                                         const tp_field *const *args) {
  const tp_dtype from = expr->args[0]->type, to = expr->type;
  const bool widens = tp_is_float(from)
                          ? tp_is_float(to) && tp_float_holds(to, from)
                          : !tp_is_float(to) && tp_dtype_bits(to) >= tp_dtype_bits(from);
  if (!args[0]) return NULL;
  if (tp_is_op(expr, TP_OP_CAST) && widens && args[0]->elements) return args[0];
  if (!args[1] || !tp_is_op(expr, TP_OP_ADD) || !tp_is_float(from) ||
      bulk->evaluator->arithmetic.executes)
    return NULL;
  return is_plain_zero(args[1]) ? args[0] : is_plain_zero(args[0]) ? args[1] : NULL;
}

static const tp_field *elementwise(tp_bulk *bulk, const tp_expr *expr, const tp_axis_range *scope,
                                   const tp_axes *axes) {
  const tp_field *args[TP_MAX_OPERANDS] = {0};
  tp_walk_order walks[TP_MAX_OPERANDS] = {{0}};
  for (size_t i = 0; i < expr->arg_count; i++)
    if (!(args[i] = tp_bulk_evaluate(bulk, expr->args[i], scope))) return NULL;
  const tp_field *unchanged = unchanged_operand(bulk, expr, args);
  if (unchanged) return unchanged;
  for (size_t i = 0; i < expr->arg_count; i++) walks[i] = tp_field_walk(bulk, args[i], axes);

  const tp_arithmetic *arithmetic = &bulk->evaluator->arithmetic;
  const tp_dtype from = expr->args[0]->type;
  const tp_quick_rule rule = tp_quick_rule_for(
      arithmetic, expr->kind == TP_EXPR_OP ? expr->op : TP_OP_COUNT, expr->type, from);
  tp_value *values, operands[TP_MAX_OPERANDS] = {0};
  const tp_field *field = tp_field_new(bulk, axes, &values);
  for (size_t row = 0; row < walks[0].row_count; row++) {
    for (int64_t j = 0; j < (int64_t)walks[0].row_size; j++, values++) {
      for (size_t i = 0; i < expr->arg_count; i++)
        tp_field_read(args[i], walks[i].row_starts[row] + j * walks[i].step, &operands[i]);
      if (expr->kind == TP_EXPR_SELECT)
        *values = operands[operands[0].state ? 0 : operands[0].number.integer ? 1 : 2];
      else if (!tp_apply_quickly(&rule, &operands[0], &operands[1], values))
        *values = tp_value_apply(arithmetic, expr->op, expr->type, from, operands);
    }
  }
  return field;
}

/* The least and the greatest value of an index that is a sum of variables. */
static bool bounds_of_linear(const tp_expr *index, const tp_axis_range *scope,
                             int64_t out_bounds[2]) {
  const bool is_sum = index->kind == TP_EXPR_SUM;
  double low = is_sum || tp_is_constant(index) ? (double)index->number.integer : 0, high = low;
  for (size_t i = 0; i < (is_sum ? index->arg_count : !tp_is_constant(index)); i++) {
    const tp_expr *term = is_sum ? index->args[i] : index;
    if (term->kind != TP_EXPR_VARIABLE) return false;
    const tp_axis_range *range = tp_range_of(scope, term);
    const double factor = is_sum ? (double)index->coefficients[i] : 1;
    const double last = (double)(range->first + range->size - 1);
    if (fabs(factor) * (last + 1) > 0x1p44) return false;
    low += fmin(factor * (double)range->first, factor * last);
    high += fmax(factor * (double)range->first, factor * last);
  }
  if (fabs(low) > 0x1p48 || fabs(high) > 0x1p48) return false;
  out_bounds[0] = (int64_t)low, out_bounds[1] = (int64_t)high;
  return true;
}

static void bounds_of_field(tp_bulk *bulk, const tp_field *index, const tp_axes *axes,
                            int64_t out_bounds[2]) {
  const tp_walk_order walk = tp_field_walk(bulk, index, axes);
  out_bounds[0] = INT64_MAX, out_bounds[1] = INT64_MIN;
  for (size_t row = 0; row < walk.row_count; row++) {
    for (int64_t j = 0; j < (int64_t)walk.row_size; j++) {
      const tp_value value = tp_field_at(index, walk.row_starts[row] + j * walk.step);
      if (!value.state && value.number.integer < out_bounds[0])
        out_bounds[0] = value.number.integer;
      if (!value.state && value.number.integer > out_bounds[1])
        out_bounds[1] = value.number.integer;
    }
  }
}

/* The part of a tensor that a read can reach: element i lies at the sum of i[d] * strides[d]. */
typedef struct {
  tp_field source;
  int64_t bounds[TP_MAX_RANK][2], strides[TP_MAX_RANK];
  bool is_view; /* Every index is a sum of variables, and in bounds. */
} reach;

static bool find_reach(tp_bulk *bulk, const tp_expr *read, const tp_axis_range *scope,
                       const int64_t *shape, reach *out) {
  out->is_view = true;
  for (size_t d = 0; d < read->arg_count; d++) {
    int64_t *bounds = out->bounds[d];
    if (!bounds_of_linear(read->args[d], scope, bounds)) {
      const tp_field *index = tp_bulk_evaluate(bulk, read->args[d], scope);
      tp_axes axes;
      if (!index || !axes_of(read->args[d], scope, &axes)) return false;
      bounds_of_field(bulk, index, &axes, bounds);
      out->is_view = false;
    }
    if (bounds[0] < 0) bounds[0] = 0, out->is_view = false;
    if (bounds[1] >= shape[d]) bounds[1] = shape[d] - 1, out->is_view = false;
    if (bounds[0] > bounds[1]) return false;
  }
  return true;
}

static bool find_source(tp_bulk *bulk, const tp_tensor *tensor, const int64_t *shape, reach *out) {
  if (tensor->kind != TP_TENSOR_COMPUTED) {
    out->source = (tp_field){.type = tensor->type,
                             .elements = tensor->kind == TP_TENSOR_ARGUMENT
                                             ? bulk->evaluator->inputs[tensor->position].elements
                                             : tensor->elements};
    for (size_t d = tensor->rank; d-- > 0;)
      out->strides[d] = d + 1 < tensor->rank ? out->strides[d + 1] * shape[d + 1] : 1;
    return out->source.elements;
  }
  tp_axis_range *ranges = TP_NEW_ARRAY(tp_bulk_arena(bulk), tp_axis_range, tensor->rank + 1);
  for (size_t d = 0; d < tensor->rank; d++)
    ranges[d + 1] = (tp_axis_range){tensor->params[d], out->bounds[d][0],
                                    out->bounds[d][1] - out->bounds[d][0] + 1, &ranges[d]};
  const tp_field *body = tp_bulk_evaluate(bulk, tensor->body, &ranges[tensor->rank]);
  if (!body) return false;
  out->source = *body;
  for (size_t d = 0; d < tensor->rank; d++) {
    out->strides[d] = tp_field_stride(body, tensor->params[d]);
    out->source.start -= out->bounds[d][0] * out->strides[d];
  }
  return true;
}

static const tp_field *view(tp_bulk *bulk, const tp_expr *read, const tp_axes *axes,
                            const reach *from) {
  tp_field *field = TP_COPY_ARRAY(tp_bulk_arena(bulk), tp_field, &from->source, 1);
  field->rank = 0;
  for (size_t d = 0; d < read->arg_count; d++)
    if (read->args[d]->kind != TP_EXPR_VARIABLE)
      field->start += read->args[d]->number.integer * from->strides[d];
  for (size_t axis = 0; axis < axes->count; axis++) {
    const tp_axis_range *range = axes->ranges[axis];
    int64_t stride = 0;
    for (size_t d = 0; d < read->arg_count; d++) {
      const tp_expr *index = read->args[d];
      if (index == range->variable) stride += from->strides[d];
      for (size_t i = 0; index->kind == TP_EXPR_SUM && i < index->arg_count; i++)
        if (index->args[i] == range->variable) stride += index->coefficients[i] * from->strides[d];
    }
    field->start += range->first * stride;
    field->variables[field->rank] = range->variable;
    field->strides[field->rank] = stride;
    field->rank += stride != 0;
  }
  return field;
}

static const tp_field *gather(tp_bulk *bulk, const tp_expr *read, const tp_axis_range *scope,
                              const tp_axes *axes, const reach *from) {
  const tp_field *indices[TP_MAX_RANK];
  tp_walk_order walks[TP_MAX_RANK] = {{0}};
  for (size_t d = 0; d < read->arg_count; d++) {
    if (!(indices[d] = tp_bulk_evaluate(bulk, read->args[d], scope))) return NULL;
    walks[d] = tp_field_walk(bulk, indices[d], axes);
  }
  tp_value *values;
  const tp_field *field = tp_field_new(bulk, axes, &values);
  for (size_t row = 0; row < walks[0].row_count; row++) {
    for (int64_t j = 0; j < (int64_t)walks[0].row_size; j++) {
      int64_t offset = 0;
      tp_value_state state = TP_VALUE_KNOWN;
      for (size_t d = 0; d < read->arg_count && !state; d++) {
        const tp_value index =
            tp_field_at(indices[d], walks[d].row_starts[row] + j * walks[d].step);
        const int64_t at = index.number.integer;
        if (index.state || at < from->bounds[d][0] || at > from->bounds[d][1])
          state = index.state ? (tp_value_state)index.state : TP_VALUE_UNDEFINED;
        else
          offset += at * from->strides[d];
      }
      *values++ = state ? tp_no_value(state) : tp_field_at(&from->source, offset);
    }
  }
  return field;
}

static const tp_field *read_tensor(tp_bulk *bulk, const tp_expr *read, const tp_axis_range *scope,
                                   const tp_axes *axes) {
  const tp_tensor *tensor = read->tensor;
  int64_t shape[TP_MAX_RANK];
  reach *from = TP_NEW(tp_bulk_arena(bulk), reach);
  if (tensor->kind == TP_TENSOR_CARRIED || tensor->capture_count ||
      !tp_evaluate_shape(bulk->evaluator, tensor, shape) ||
      !find_reach(bulk, read, scope, shape, from) || !find_source(bulk, tensor, shape, from))
    return NULL;
  if (from->is_view) return view(bulk, read, axes, from);
  return tp_axes_count(axes) == SIZE_MAX ? NULL : gather(bulk, read, scope, axes, from);
}

static const tp_field *fold(tp_bulk *bulk, const tp_expr *reduction, const tp_field *body,
                            const tp_axes *kept, const tp_axes *folded) {
  const tp_arithmetic *arithmetic = &bulk->evaluator->arithmetic;
  const tp_dtype type = reduction->type;
  const tp_quick_rule rule = tp_quick_rule_for(arithmetic, reduction->op, type, type);
  const tp_walk_order outer = tp_field_walk(bulk, body, kept);
  const tp_walk_order inner = tp_field_walk(bulk, body, folded);
  tp_value *values;
  const tp_field *field = tp_field_new(bulk, kept, &values);
  bulk->evaluator->steps_left -= (int64_t)(tp_axes_count(kept) * tp_axes_count(folded));
  if (bulk->evaluator->steps_left < 0) return NULL;
  for (size_t row = 0; row < outer.row_count; row++) {
    for (int64_t j = 0; j < (int64_t)outer.row_size; j++) {
      const int64_t start = outer.row_starts[row] + j * outer.step;
      tp_value operands[2] = {tp_exactly(tp_op_identity(reduction->op, type))};
      for (size_t run = 0; run < inner.row_count; run++) {
        for (int64_t at = 0; at < (int64_t)inner.row_size; at++) {
          tp_field_read(body, start + inner.row_starts[run] + at * inner.step, &operands[1]);
          if (!tp_apply_quickly(&rule, &operands[0], &operands[1], &operands[0]))
            operands[0] = tp_value_apply(arithmetic, reduction->op, type, type, operands);
        }
      }
      *values++ = operands[0];
    }
  }
  return field;
}

static const tp_field *reduce(tp_bulk *bulk, const tp_expr *reduction, const tp_axis_range *scope,
                              const tp_axes *kept) {
  tp_axes folded = {0};
  const tp_expr *body = reduction;
  for (; body->kind == TP_EXPR_REDUCE && body->op == reduction->op; body = body->args[2]) {
    if (body->args[1]->free_count || kept->count + folded.count == TP_MAX_AXES) return NULL;
    const tp_value extent = tp_evaluate(bulk->evaluator, body->args[1]);
    if (extent.state || extent.number.integer < 1) return NULL;
    const tp_axis_range range = {body->args[0], 0, extent.number.integer, scope};
    scope = folded.ranges[folded.count++] =
        TP_COPY_ARRAY(tp_bulk_arena(bulk), tp_axis_range, &range, 1);
  }
  if (tp_axes_count(&folded) == SIZE_MAX) return NULL;
  const tp_field *field = reduction->op == TP_OP_ADD && tp_is_op(body, TP_OP_MUL)
                              ? tp_bulk_contract(bulk, reduction, body, scope, kept, &folded)
                              : NULL;
  if (field) return field;
  field = tp_bulk_evaluate(bulk, body, scope);
  return field ? fold(bulk, reduction, field, kept, &folded) : NULL;
}

static const tp_field *compute(tp_bulk *bulk, const tp_expr *expr, const tp_axis_range *scope,
                               const tp_axes *axes) {
  const tp_field *field = expr->kind == TP_EXPR_READ ? read_tensor(bulk, expr, scope, axes) : NULL;
  if (field || tp_axes_count(axes) == SIZE_MAX) return field;
  if ((expr->kind == TP_EXPR_OP && !tp_needs_wide_operands(expr)) || expr->kind == TP_EXPR_SELECT)
    field = elementwise(bulk, expr, scope, axes);
  if (expr->kind == TP_EXPR_REDUCE) field = reduce(bulk, expr, scope, axes);
  return field ? field : point_by_point(bulk, expr, axes);
}

const tp_field *tp_bulk_evaluate(tp_bulk *bulk, const tp_expr *expr, const tp_axis_range *scope) {
  tp_axes axes;
  tp_table_entry *entry;
  tp_check_stack(bulk->evaluator->core->ctx);
  if (!axes_of(expr, scope, &axes)) return NULL;
  const tp_field *known = tp_bulk_recall(bulk, expr, scope, NULL, &entry);
  if (entry->value) return known;
  if (!known || !known->owner) return entry->value = compute(bulk, expr, scope, &axes);
  known->owner->last_block = bulk->block;
  return entry->value = TP_COPY_ARRAY(tp_bulk_arena(bulk), tp_field, known, 1);
}
