/* The ops of iree_linalg_ext that move elements by computed indices, and what all its ops share. */
#include "mlir/dialects/iree/linalg_ext.h"
#include "mlir/dialects/scf/in_place.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/traversal.h"
#include "mlir/lower/wrapping.h"

void tp_parse_ext_properties(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  while (tp_word_length(p) && !tp_peek(p, "ins") && !tp_peek(p, "outs")) {
    const char *name = tp_parse_word(p);
    if (!tp_lists_word(op->def->properties, name))
      tp_op_unsupported(p->ctx, op, "the property `%s` is not supported", name);
    if (!tp_peek(p, "(") && !tp_peek(p, "=")) {
      tp_set_integer(p, op, name, 1);
      continue;
    }
    const bool is_enclosed = tp_accept(p, "(");
    if (!is_enclosed) tp_expect(p, "=");
    tp_set_attr(p, op, name, tp_parse_attr(p));
    if (is_enclosed) tp_expect(p, ")");
  }
  tp_parse_attr_dict(p, op);
}

size_t tp_parse_ext_operands(tp_parser *p, tp_operation *op) {
  const size_t inputs = tp_parse_operand_group(p, op, "ins");
  tp_parse_operand_group(p, op, "outs");
  return inputs;
}

void tp_parse_ext_ending(tp_parser *p, tp_operation *op) {
  if (op->def->regions && tp_peek(p, "{")) tp_parse_region(p, op, NULL);
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_types(p));
}

void tp_parse_ext_parts(tp_parser *p, tp_operation *op) {
  tp_parse_ext_properties(p, op);
  tp_parse_ext_operands(p, op);
  tp_parse_ext_ending(p, op);
}

const tp_expr **tp_apply_ext_region(tp_lowering *l, const tp_operation *op,
                                    const tp_expr *const *arguments, size_t count,
                                    size_t yield_count) {
  const tp_region *region = tp_op_region(l, op, 0, count);
  for (size_t i = 0; i < count; i++) tp_bind_scalar(l, region->arguments.items[i], arguments[i]);
  const tp_operation *yield = tp_lower_body(l, op, region, "iree_linalg_ext.yield", yield_count);
  const tp_expr **values = TP_NEW_ARRAY(l->arena, const tp_expr *, yield_count);
  for (size_t i = 0; i < yield_count; i++)
    values[i] = tp_wrapped(l, tp_scalar_of(l, yield->operands.items[i]));
  return values;
}

static void touch_whole(tp_lowering *l, const tp_operation *op, size_t position,
                        tp_access_kind kind) {
  if (op->operands.items[position]->type->is_buffer)
    tp_touch_all(l, tp_buffer_operand(l, op, position), NULL, 0, kind);
}

/* All operands but `table` are read whole, and the last one is written unless it is `table`. */
static void set_last_beside_table(tp_lowering *l, const tp_operation *op, size_t table,
                                  const tp_tensor *value) {
  const size_t last = op->operands.count - 1;
  for (size_t i = 0; i <= last; i++)
    if (i != table) touch_whole(l, op, i, i == last ? TP_WRITES : TP_READS);
  tp_set_destination(l, op, 0, last, value);
}

void tp_set_destinations(tp_lowering *l, const tp_operation *op, size_t first,
                         const tp_tensor *const *values, size_t count) {
  for (size_t i = 0; i < op->operands.count; i++)
    touch_whole(l, op, i, i - first < count ? TP_WRITES : TP_READS);
  for (size_t i = 0; i < count; i++) tp_set_destination(l, op, i, first + i, values[i]);
}

const tp_expr *tp_as_integer(tp_lowering *l, const tp_operation *op, tp_dtype type,
                             const tp_expr *value) {
  if (tp_is_float(value->type) || tp_is_float(type)) tp_op_invalid(l->ctx, op, "it needs integers");
  return value->type == type ? value : tp_convert(l->core, TP_OP_CAST, type, value);
}

static void check_element(tp_lowering *l, const tp_operation *op, tp_dtype found, tp_dtype wanted) {
  if (found != wanted)
    tp_op_invalid(l->ctx, op, "it has %s where %s is needed", tp_dtype_name(found),
                  tp_dtype_name(wanted));
}

static void require_inside(tp_lowering *l, const tp_tensor *tensor, const tp_expr *const *index) {
  for (size_t d = 0; d < tensor->rank; d++)
    tp_require(l->function, tp_in_range(l->core, index[d], tensor->shape[d]),
               "index {} is outside a dimension of size {}", index[d], tensor->shape[d]);
}

/* Gather and scatter. The operands are the values, the indices, maybe a mask, and the destination.
 * `slices` is [batch..., slice...], and `table` is [indexed..., slice...]. */

typedef struct {
  const tp_tensor *slices, *table, *indices, *mask;
  tp_integers dims;
  size_t batch_rank;
} transfer;

static transfer transfer_of(tp_lowering *l, const tp_operation *op, size_t slices, size_t table) {
  if (op->operands.count > 4) tp_check_operand_count(l, op, 4);
  transfer t = {tp_operand(l, op, slices), tp_operand(l, op, table), tp_operand(l, op, 1),
                .mask = op->operands.count == 4 ? tp_operand(l, op, 2) : NULL};
  t.dims = tp_get_dims(l->arena, op, "dimension_map",
                       tp_get_integers(l->arena, op, "dimension_map").count);
  t.batch_rank = t.slices->rank + t.dims.count - t.table->rank;
  const bool lists_depth = t.indices->rank == t.batch_rank + 1;
  if (!t.dims.count || t.dims.count > t.table->rank || t.batch_rank > t.slices->rank ||
      (!lists_depth && (t.indices->rank != t.batch_rank || t.dims.count != 1)) ||
      (t.mask && t.mask->rank != t.batch_rank))
    tp_op_invalid(l->ctx, op, "the ranks of its operands do not fit together");
  check_element(l, op, t.slices->type, t.table->type);
  if (lists_depth)
    tp_same_size(l, t.indices->shape[t.batch_rank], tp_index(l->core, (int64_t)t.dims.count));
  for (size_t d = 0; d < t.batch_rank; d++) {
    tp_same_size(l, t.slices->shape[d], t.indices->shape[d]);
    if (t.mask) tp_same_size(l, t.slices->shape[d], t.mask->shape[d]);
  }
  for (size_t d = t.dims.count; d < t.table->rank; d++) {
    const tp_expr *size = t.slices->shape[d - t.dims.count + t.batch_rank];
    tp_require(l->function, tp_le(l->core, size, t.table->shape[d]),
               "a slice of size {} is larger than its dimension of {}", size, t.table->shape[d]);
  }
  return t;
}

/* Where in the table the element `at` of the slices is. Only the batch matters to the first dims.
 */
static const tp_expr **place_in_table(tp_lowering *l, const tp_operation *op, const transfer *t,
                                      const tp_expr *const *at) {
  const tp_expr **place = TP_NEW_ARRAY(l->arena, const tp_expr *, t->table->rank);
  const tp_expr *entry[TP_MAX_RANK + 1];
  for (size_t d = 0; d < t->batch_rank; d++) entry[d] = at[d];
  for (size_t i = 0; i < t->dims.count; i++) {
    entry[t->batch_rank] = tp_index(l->core, (int64_t)i);
    place[t->dims.items[i]] = tp_as_integer(l, op, TP_INDEX, tp_read(l->core, t->indices, entry));
  }
  for (size_t d = t->dims.count; d < t->table->rank; d++)
    place[d] = at[d - t->dims.count + t->batch_rank];
  return place;
}

static const tp_expr *is_enabled(tp_lowering *l, const tp_operation *op, const transfer *t,
                                 const tp_expr *const *at) {
  return t->mask ? tp_as_integer(l, op, TP_I1, tp_read(l->core, t->mask, at))
                 : tp_bool(l->core, true);
}

/* An index that moves no element need not be in range. */
static void require_places(tp_lowering *l, const tp_operation *op, const transfer *t) {
  tp_core *core = l->core;
  const tp_expr **at = tp_indices(core, t->slices->rank, t->slices->shape);
  const tp_expr *has_elements = tp_bool(core, true);
  for (size_t d = t->batch_rank; d < t->slices->rank; d++)
    has_elements = tp_and(core, has_elements, tp_lt(core, tp_index(core, 0), t->slices->shape[d]));
  tp_enter_ranges(l, t->batch_rank, at, t->slices->shape);
  tp_enter_guard(l->function, tp_and(core, has_elements, is_enabled(l, op, t, at)));
  const tp_expr **place = place_in_table(l, op, t, at);
  for (size_t d = 0; d < t->dims.count; d++)
    tp_require(l->function, tp_in_range(core, place[d], t->table->shape[d]),
               "index {} is outside a dimension of size {}", place[d], t->table->shape[d]);
  tp_leave_ranges(l, t->batch_rank + 1);
}

static void touch_places(tp_lowering *l, const tp_operation *op, const transfer *t, size_t table,
                         tp_access_kind kind) {
  if (!op->operands.items[table]->type->is_buffer) return;
  const tp_expr **at = tp_indices(l->core, t->slices->rank, t->slices->shape);
  tp_enter_ranges(l, t->slices->rank, at, t->slices->shape);
  tp_enter_guard(l->function, is_enabled(l, op, t, at));
  tp_touch(l, tp_buffer_operand(l, op, table), place_in_table(l, op, t, at), kind);
  tp_leave_ranges(l, t->slices->rank + 1);
}

static void lower_gather(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t last = op->operands.count - 1;
  const transfer t = transfer_of(l, op, last, 0);
  require_places(l, op, &t);
  const tp_expr **at = tp_indices(core, t.slices->rank, t.slices->shape);
  const tp_expr *element =
      tp_select(core, is_enabled(l, op, &t, at),
                tp_read(core, t.table, place_in_table(l, op, &t, at)), tp_read(core, t.slices, at));
  const tp_tensor *result = tp_computed(core, t.slices->rank, t.slices->shape, at, element);
  touch_places(l, op, &t, 0, TP_READS);
  set_last_beside_table(l, op, 0, result);
}

/* Whether the slice `batch` goes to the table's element `at`. *out_index is then what goes there.
 */
static const tp_expr *is_hit(tp_lowering *l, const tp_operation *op, const transfer *t,
                             const tp_expr *const *batch, const tp_expr *const *at,
                             const tp_expr **out_index) {
  tp_core *core = l->core;
  const tp_expr *is_within = tp_bool(core, true);
  for (size_t d = 0; d < t->slices->rank; d++) {
    const size_t own = d + t->dims.count - t->batch_rank;
    out_index[d] = d < t->batch_rank ? batch[d] : at[own];
    if (d >= t->batch_rank && t->slices->shape[d] != t->table->shape[own])
      is_within = tp_and(core, is_within, tp_lt(core, at[own], t->slices->shape[d]));
  }
  const tp_expr **place = place_in_table(l, op, t, out_index), *is_there = tp_bool(core, true);
  for (size_t d = 0; d < t->dims.count; d++)
    is_there = tp_and(core, is_there, tp_eq(core, place[d], at[d]));
  const tp_expr *no = tp_bool(core, false);
  return tp_select(core, is_within, tp_select(core, is_enabled(l, op, t, out_index), is_there, no),
                   no);
}

static bool has_unique_indices(const tp_operation *op) {
  const tp_attr *unique = tp_find_attr(&op->attrs, "unique_indices");
  return !unique || unique->number.integer;
}

/* With several batch dimensions, tiling may change the order in which equal indices are met. So in
 * `before`, an element is poison if two indices name it although they are said to be unique. */
static const tp_tensor *without_clashes(tp_lowering *l, const tp_operation *op, const transfer *t,
                                        const tp_tensor *result) {
  tp_core *core = l->core;
  if (l->role != TP_ROLE_BEFORE || t->batch_rank < 2 || !has_unique_indices(op)) return result;
  const tp_expr **at = tp_indices(core, result->rank, result->shape), *index[TP_MAX_RANK];
  const tp_expr **batch = tp_indices(core, t->batch_rank, t->slices->shape);
  const tp_expr *hits =
      tp_select(core, is_hit(l, op, t, batch, at, index), tp_index(core, 1), tp_index(core, 0));
  for (size_t d = t->batch_rank; d-- > 0;)
    hits = tp_reduce(core, TP_OP_ADD, batch[d], t->slices->shape[d], hits);
  return tp_computed(core, result->rank, result->shape, at,
                     tp_select(core, tp_le(core, hits, tp_index(core, 1)),
                               tp_read(core, result, at), tp_poison(core, result->type)));
}

/* One loop over all the batch dimensions, so that reshaping them leaves it as it is. */
static const tp_tensor *scatter_in_order(tp_lowering *l, const tp_operation *op,
                                         const transfer *t) {
  tp_core *core = l->core;
  const tp_expr *count = tp_product(core, t->batch_rank, t->slices->shape);
  tp_traversal batches;
  const tp_tensor *old = tp_begin_traversal(l, &batches, 1, &count, t->table);
  const tp_expr **batch =
      tp_delinearize(core, batches.counters[0], t->batch_rank, t->slices->shape);
  const tp_expr **at = tp_indices(core, old->rank, old->shape), *index[TP_MAX_RANK];
  const tp_expr *is_written = is_hit(l, op, t, batch, at, index);
  const tp_expr *operands[] = {tp_read(core, t->slices, index), tp_read(core, old, at)};
  tp_enter_ranges(l, old->rank, at, old->shape);
  tp_enter_guard(l->function, is_written);
  const tp_expr *combined = tp_apply_ext_region(l, op, operands, 2, 1)[0];
  tp_leave_ranges(l, old->rank + 1);
  check_element(l, op, combined->type, old->type);
  return tp_end_traversal(l, &batches,
                          tp_computed(core, old->rank, old->shape, at,
                                      tp_select(core, is_written, combined, operands[1])));
}

/* The tiles of a scatter whose indices are unique do not race with each other. The scatters of a
 * sequential loop in `before` promise nothing about each other. */
static bool may_be_tile(tp_lowering *l, const tp_operation *op) {
  if (!has_unique_indices(op)) return false;
  const bool is_parallel = l->memory->parallel_depth > 0;
  if (tp_is_first_side(l)) l->surroundings->scatters_in_any_order |= is_parallel || !l->nest;
  if (is_parallel && tp_operand_type(l, op, op->operands.count - 1)->is_buffer)
    tp_note_assumption(l->function, "a scatter's indices are unique across its parallel tiles");
  return l->surroundings->scatters_in_any_order;
}

static void lower_scatter(tp_lowering *l, const tp_operation *op) {
  const size_t last = op->operands.count - 1;
  const transfer t = transfer_of(l, op, 0, last);
  require_places(l, op, &t);
  const tp_tensor *result = without_clashes(l, op, &t, scatter_in_order(l, op, &t));
  touch_places(l, op, &t, last, may_be_tile(l, op) ? TP_UPDATES_ATOMICALLY : TP_WRITES);
  set_last_beside_table(l, op, last, result);
}

/* map_load and map_store: `%source into %destination {region} : type into type -> type` */

static void parse_mapping(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const tp_ssa *source = tp_parse_operand(p, op);
  tp_expect(p, "into");
  const tp_ssa *destination = tp_parse_operand(p, op);
  tp_parse_region(p, op, NULL);
  tp_expect(p, ":");
  tp_parse_type_of(p, source);
  tp_expect(p, "into");
  tp_parse_type_of(p, destination);
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_types(p));
}

/* The index in `other` that the region gives for `at`, and then one more value of type `extra`. */
static const tp_expr **mapped_index(tp_lowering *l, const tp_operation *op, const tp_tensor *own,
                                    const tp_expr *const *at, const tp_tensor *other,
                                    tp_dtype extra) {
  check_element(l, op, own->type, other->type);
  const tp_expr **values = tp_apply_ext_region(l, op, at, own->rank, other->rank + 1);
  for (size_t d = 0; d <= other->rank; d++)
    check_element(l, op, values[d]->type, d < other->rank ? TP_INDEX : extra);
  return values;
}

static void lower_map_load(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = tp_operand(l, op, 0), *out = tp_operand(l, op, 1);
  const tp_expr **at = tp_indices(core, out->rank, out->shape);
  tp_enter_ranges(l, out->rank, at, out->shape);
  const tp_expr **from = mapped_index(l, op, out, at, source, source->type);
  const tp_expr *is_inside = tp_in_bounds(core, source->rank, from, source->shape);
  tp_enter_guard(l->function, is_inside);
  if (op->operands.items[0]->type->is_buffer)
    tp_touch(l, tp_buffer_operand(l, op, 0), from, TP_READS);
  tp_leave_ranges(l, out->rank + 1);
  const tp_expr *element =
      tp_select(core, is_inside, tp_read(core, source, from), from[source->rank]);
  set_last_beside_table(l, op, 0, tp_computed(core, out->rank, out->shape, at, element));
}

static void lower_map_store(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = tp_operand(l, op, 0);
  tp_traversal elements;
  const tp_tensor *old =
      tp_begin_traversal(l, &elements, source->rank, source->shape, tp_operand(l, op, 1));
  const tp_expr **to = mapped_index(l, op, source, elements.counters, old, TP_I1);
  const tp_expr **at = tp_indices(core, old->rank, old->shape), *is_written = to[old->rank];
  tp_enter_guard(l->function, is_written);
  require_inside(l, old, to);
  const tp_memref *buffer = tp_binding_of(l, op->operands.items[1]).buffer;
  if (!buffer) buffer = tp_shared_destination(l, op);
  if (buffer) tp_touch(l, buffer, to, TP_WRITES);
  tp_leave(l->function);
  const tp_expr *is_hit = tp_bool(core, true);
  for (size_t d = 0; d < old->rank; d++) is_hit = tp_and(core, is_hit, tp_eq(core, at[d], to[d]));
  /* The index of an element that is masked may be poison. */
  is_written = is_hit->flags & TP_MAY_BE_UNDEFINED
                   ? tp_select(core, is_written, is_hit, tp_bool(core, false))
                   : tp_and(core, is_written, is_hit);
  const tp_expr *element =
      tp_select(core, is_written, tp_read(core, source, elements.counters), tp_read(core, old, at));
  const tp_tensor *result =
      tp_end_traversal(l, &elements, tp_computed(core, old->rank, old->shape, at, element));
  set_last_beside_table(l, op, 1, result);
}

/* custom_op promises that its region may be run tile by tile, and so also on one tile that is all.
 */

static void parse_custom_op(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
  tp_parse_ext_operands(p, op);
  tp_parse_ext_ending(p, op);
}

/* A size that a loop indexes is the same in every operand. */
static void require_loop_sizes(tp_lowering *l, const tp_operation *op) {
  const tp_attr *maps = tp_get_attr(l->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  const tp_expr *sizes[TP_MAX_RANK] = {0};
  for (size_t i = 0; i < maps->items.count && i < op->operands.count; i++) {
    const tp_affine_map *map = maps->items.items[i]->map;
    const tp_tensor *operand = tp_operand(l, op, i);
    for (size_t d = 0; map && d < map->result_count && d < operand->rank; d++) {
      const tp_affine_expr *result = map->results[d];
      if (result->kind != TP_AFFINE_DIM || result->value >= TP_MAX_RANK) continue;
      const tp_expr **size = &sizes[result->value];
      *size = *size ? tp_same_size(l, *size, operand->shape[d]) : operand->shape[d];
    }
  }
}

static void lower_custom_op(tp_lowering *l, const tp_operation *op) {
  const tp_region *region = tp_op_region(l, op, 0, op->operands.count);
  require_loop_sizes(l, op);
  for (size_t i = 0; i < op->operands.count; i++)
    tp_bind_same(l, region->arguments.items[i], op->operands.items[i]);
  const size_t count = op->results.count;
  const tp_operation *yield = tp_lower_body(l, op, region, "iree_linalg_ext.yield", count);
  for (size_t i = 0; i < count; i++) {
    const tp_tensor *value = tp_operand(l, yield, i);
    const tp_tensor *out = tp_operand(l, op, op->operands.count - count + i);
    for (size_t d = 0; d < out->rank && d < value->rank; d++)
      tp_same_size(l, out->shape[d], value->shape[d]);
    tp_set_result(l, op, i, value);
  }
}

const tp_op_def tp_ext_indexing_ops[] = {
    EXT_OP("gather", tp_parse_ext_parts, lower_gather, 3, .properties = "dimension_map"),
    EXT_OP("scatter", tp_parse_ext_parts, lower_scatter, 3, .regions = 1,
           .properties = "dimension_map unique_indices"),
    EXT_OP("map_load", parse_mapping, lower_map_load, 2, .regions = 1),
    EXT_OP("map_gather", parse_mapping, lower_map_load, 2, .regions = 1),
    EXT_OP("map_store", parse_mapping, lower_map_store, 2, .regions = 1),
    EXT_OP("map_scatter", parse_mapping, lower_map_store, 2, .regions = 1),
    {"iree_linalg_ext.custom_op", parse_custom_op, lower_custom_op, .regions = 1,
     .is_variadic = true, .properties = "indexing_maps iterator_types"},
    {0},
};
