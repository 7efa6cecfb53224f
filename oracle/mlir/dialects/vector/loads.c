/* Loads and stores of vectors: plain, masked, compressed, and at the positions that lanes give. */
#include "base/text.h"
#include "core/rewrite.h"
#include "mlir/dialects/iree/swizzle_hint.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/vector/transfer.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/speculation.h"
#include "mlir/lower/traversal.h"

/* Plain and masked */

static bool holds_vectors(tp_lowering *l, const tp_operation *op, size_t base) {
  tp_buffer_operand(l, op, base);
  return tp_operand_type(l, op, base)->dtype == TP_DTYPE_NONE;
}

static bool has_adjacent_rows(const tp_type *memref) {
  int64_t pitch = 1;
  for (size_t d = memref->rank; memref->strides && d-- > 0;) {
    if (memref->strides[d] != pitch) return false;
    if (d > 0 &&
        (memref->shape[d] == TP_DYNAMIC || __builtin_mul_overflow(pitch, memref->shape[d], &pitch)))
      return false;
  }
  return !memref->has_opaque_layout;
}

/* MLIR leaves lanes past the end of a dimension to the target. Every target reaches the next row,
 * and folding a collapse_shape into the access counts on that. A vector that is longer than a
 * row can mean nothing else. */
static tp_transfer access_of(tp_lowering *l, const tp_operation *op, const tp_type *vector,
                             size_t base, const tp_expr *const *index) {
  tp_transfer t = tp_transfer_of(l, op, vector, base, index);
  const tp_type *memref = tp_operand_type(l, op, base);
  if (vector->rank != 1 || memref->rank < 2 || !has_adjacent_rows(memref)) return t;
  const int64_t row = memref->shape[memref->rank - 1];
  t.crosses_rows = tp_is_lenient(l) || (row != TP_DYNAMIC && vector->shape[0] > row);
  return t;
}

static void require_access(tp_lowering *l, const tp_transfer *t, tp_access_kind kind) {
  const size_t first = l->function->requirements.count;
  tp_require_lanes(l, t, kind);
  if (!tp_is_lenient(l)) tp_mark_speculable(l, first);
  tp_promise_alignment(l, t->op, tp_buffer_operand(l, t->op, t->base), t->offsets);
}

/* A lane that is loaded from out of bounds may have any value. */
void tp_lower_lanes_load(tp_lowering *l, const tp_operation *op, size_t base,
                         const tp_expr *const *index) {
  if (holds_vectors(l, op, base)) {
    tp_lower_load(l, op, base, index);
    return;
  }
  const tp_transfer t = access_of(l, op, tp_result_type(l, op, 0), base, index);
  for (size_t d = 0; d < t.tensor->rank; d++)
    t.is_clipped[d] = tp_is_lenient(l) && (t.crosses_rows ? d == 0 : t.lane_dims[d] != TP_NO_DIM);
  require_access(l, &t, TP_READS);
  tp_read_lanes(l, &t, tp_scalar(l->core, tp_undefined(l->core, t.tensor->type)));
}

void tp_lower_lanes_store(tp_lowering *l, const tp_operation *op, size_t base,
                          const tp_expr *const *index) {
  if (holds_vectors(l, op, base)) {
    tp_lower_store(l, op, base, index);
    return;
  }
  const tp_transfer t = access_of(l, op, tp_operand_type(l, op, 0), base, index);
  require_access(l, &t, TP_WRITES);
  tp_write_lanes(l, &t, tp_operand(l, op, 0));
}

/* The indices that follow operand `base`, after which come `rest` operands. */
static const tp_expr **offsets_of(tp_lowering *l, const tp_operation *op, size_t base,
                                  size_t rest) {
  const size_t rank = tp_operand_type(l, op, base)->rank;
  tp_check_operand_count(l, op, base + 1 + rank + rest);
  return tp_index_operands(l, op, base + 1, rank);
}

static void parse_load(tp_parser *p, tp_operation *op) {
  tp_parse_type_after_properties(p, op, tp_parse_element(p, op));
  tp_expect(p, ",");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_load(tp_lowering *l, const tp_operation *op) {
  if (!tp_lower_swizzled_access(l, op, 0)) tp_lower_lanes_load(l, op, 0, offsets_of(l, op, 0, 0));
}

static void parse_store(tp_parser *p, tp_operation *op) {
  const tp_ssa *value = tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_type_after_properties(p, op, tp_parse_element(p, op));
  tp_expect(p, ",");
  tp_parse_type_of(p, value);
}

static void lower_store(tp_lowering *l, const tp_operation *op) {
  if (!tp_lower_swizzled_access(l, op, 1)) tp_lower_lanes_store(l, op, 1, offsets_of(l, op, 1, 0));
}

/* base[offsets] ([indices])?, mask, lanes properties : types ((into | ->) type)? */
static void parse_masked(tp_parser *p, tp_operation *op) {
  const tp_ssa *base = tp_parse_element(p, op);
  const size_t first = op->operands.count;
  if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
  tp_expect(p, ",");
  tp_parse_operands(p, op);
  tp_parse_type_after_properties(p, op, base);
  for (size_t i = first; i < op->operands.count; i++) {
    tp_expect(p, ",");
    tp_parse_type_of(p, op->operands.items[i]);
  }
  if (tp_accept(p, "into") || tp_accept(p, "->")) tp_add_result(p, op, tp_parse_type(p));
}

static bool stores(const tp_operation *op) {
  return op->def->memory == TP_WRITES_BUFFERS;
}

static void lower_masked(tp_lowering *l, const tp_operation *op) {
  tp_buffer_operand(l, op, 0);
  const tp_expr **offsets = offsets_of(l, op, 0, 2);
  const size_t last = op->operands.count - 1;
  tp_transfer t = access_of(l, op, tp_operand_type(l, op, last), 0, offsets);
  t.masks[0] = op->operands.items[last - 1];
  if (!stores(op)) tp_check_same_type(l, op, t.vector, tp_result_type(l, op, 0));
  require_access(l, &t, stores(op) ? TP_WRITES : TP_READS);
  (stores(op) ? tp_write_lanes : tp_read_lanes)(l, &t, tp_operand(l, op, last));
}

/* Each lane at its own distance from the offsets: one that it is given, or for expandload and
 * compressstore the number of set lanes before it. */

typedef struct {
  const tp_operation *op;
  const tp_tensor *base;
  const tp_expr **offsets;
  const tp_type *vector;
  const tp_ssa *masks[2], *distances;
} scattering;

static const tp_expr *is_set(tp_lowering *l, const scattering *s, const tp_expr *const *lane) {
  return tp_and(l->core, tp_mask_at(l, s->op, s->masks[0], s->vector->rank, s->vector->shape, lane),
                tp_mask_at(l, s->op, s->masks[1], s->vector->rank, s->vector->shape, lane));
}

static const tp_expr *distance_of(tp_lowering *l, const scattering *s, const tp_expr *const *lane) {
  tp_core *core = l->core;
  if (s->distances)
    return tp_convert(core, TP_OP_CAST, TP_INDEX,
                      tp_read(core, tp_tensor_of(l, s->distances), lane));
  const tp_expr *earlier = tp_variable(core, lane[0]);
  return tp_reduce(core, TP_OP_ADD, earlier, lane[0],
                   tp_select(core, is_set(l, s, &earlier), tp_index(core, 1), tp_index(core, 0)));
}

/* MLIR's documentation keeps a lane within the row of the offsets. Where elements lie in row-major
 * order every target runs on into the next, and the vectorizer, which counts from the origin,
 * relies on that. From other offsets it is in doubt. */
static bool crosses_rows(tp_lowering *l, const scattering *s) {
  const tp_type *type = tp_operand_type(l, s->op, 0);
  if (type->strides || type->has_opaque_layout) return false;
  bool is_from_origin = true;
  for (size_t d = 0; d < s->base->rank; d++)
    is_from_origin &= s->offsets[d] == tp_index(l->core, 0);
  return is_from_origin || tp_is_lenient(l) || l->role == TP_ROLE_ALONE;
}

static const tp_expr **element_of(tp_lowering *l, const scattering *s, const tp_expr *const *lane) {
  tp_core *core = l->core;
  const tp_tensor *base = s->base;
  const tp_expr *distance = distance_of(l, s, lane);
  if (crosses_rows(l, s))
    return tp_delinearize(
        core, tp_add(core, tp_linearize(core, base->rank, s->offsets, base->shape), distance),
        base->rank, base->shape);
  const tp_expr **at = TP_COPY_ARRAY(l->arena, const tp_expr *, s->offsets, base->rank);
  at[base->rank - 1] = tp_add(core, at[base->rank - 1], distance);
  return at;
}

static void require_elements(tp_lowering *l, const scattering *s) {
  tp_core *core = l->core;
  const tp_tensor *base = s->base;
  const tp_expr **lane = tp_enter_lanes(l, s->op, s->vector), **at = element_of(l, s, lane);
  const tp_expr *position = tp_linearize(core, base->rank, at, base->shape),
                *count = tp_product(core, base->rank, base->shape);
  const size_t first = l->function->requirements.count;
  const bool is_flat = crosses_rows(l, s);
  const tp_expr *is_inside = is_flat ? tp_in_range(core, position, count)
                                     : tp_in_bounds(core, base->rank, at, base->shape);
  tp_require(l->function, tp_if_set(core, is_set(l, s, lane), is_inside),
             tp_format(l->arena, "%s element {} of {}%s",
                       stores(s->op) ? "a lane is written to" : "the gather reads",
                       is_flat ? "" : ", by an index outside its dimension"),
             position, count);
  if (!is_flat && base->rank > 1 && l->role == TP_ROLE_BEFORE)
    tp_note_assumption(l->function, "the lanes of a gather or a scatter stay within one row");
  if (!is_flat && !tp_is_lenient(l)) tp_mark_speculable(l, first);
  if (tp_operand_type(l, s->op, 0)->is_buffer) {
    tp_enter_guard(l->function, is_set(l, s, lane));
    tp_touch(l, tp_buffer_operand(l, s->op, 0), at, stores(s->op) ? TP_WRITES : TP_READS);
    tp_leave(l->function);
  }
  tp_leave_ranges(l, s->vector->rank);
}

/* Of the lanes that go to one element, the last stays. */
static void scatter(tp_lowering *l, const scattering *s, const tp_tensor *values) {
  tp_core *core = l->core;
  tp_traversal lanes;
  const tp_tensor *old = tp_begin_traversal(l, &lanes, values->rank, values->shape, s->base);
  const tp_expr **at = tp_indices(core, old->rank, old->shape);
  const tp_expr **target = element_of(l, s, lanes.counters), *hits = tp_bool(core, true);
  for (size_t d = 0; d < old->rank; d++) hits = tp_and(core, hits, tp_eq(core, target[d], at[d]));
  const tp_expr *kept = tp_read(core, old, at);
  const tp_expr *element =
      tp_select(core, is_set(l, s, lanes.counters),
                tp_select(core, hits, tp_read(core, values, lanes.counters), kept), kept);
  const tp_tensor *next = tp_computed(core, old->rank, old->shape, at, element);
  tp_set_destination(l, s->op, 0, 0, tp_end_traversal(l, &lanes, next));
}

/* The row's code says whether the distances are given. */
static void lower_scattered(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t last = op->operands.count - 1;
  const tp_ssa *outer_mask = tp_take_mask(l);
  const scattering s = {op,
                        tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR),
                        offsets_of(l, op, 0, op->def->code ? 3 : 2),
                        tp_vector_type(l, op, last),
                        {outer_mask, op->operands.items[last - 1]},
                        op->def->code ? op->operands.items[last - 2] : NULL};
  if (s.distances)
    tp_check_lanes(l, op, tp_vector_type(l, op, last - 2), s.vector->rank, s.vector->shape);
  if ((s.distances && tp_is_float(s.distances->type->dtype)) || s.base->type != s.vector->dtype ||
      s.base->rank == 0)
    tp_op_invalid(l->ctx, op, "it needs integer indices into a tensor of the result's elements");
  if (!s.distances && s.vector->rank != 1)
    tp_op_unsupported(l->ctx, op, "it is supported on vectors of rank 1 only");
  require_elements(l, &s);
  if (stores(op)) {
    scatter(l, &s, tp_operand(l, op, last));
    return;
  }
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_check_same_type(l, op, s.vector, lanes.type);
  tp_finish_lanes(l, &lanes,
                  tp_select(core, is_set(l, &s, lanes.at),
                            tp_read(core, s.base, element_of(l, &s, lanes.at)),
                            tp_read(core, tp_operand(l, op, last), lanes.at)));
}

/* A buffer counts the dimensions of its vectors as its own, so this changes only the type. */
static void lower_type_cast(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = tp_buffer_operand(l, op, 0);
  const tp_type *element = tp_result_type(l, op, 0)->element;
  tp_set_buffer_result(l, op, 0, source);
  for (size_t d = 0; d < element->rank; d++)
    if (source->shape[source->rank - element->rank + d] != tp_index(l->core, element->shape[d]))
      tp_op_invalid(l->ctx, op, "it cannot change the shape");
}

#define ACCESS(name, parse, lower, count, use, is_given)                                           \
  {                                                                                                \
    "vector." name, parse, lower, .operands = count, .is_variadic = true, .memory = use,           \
                                  .code = is_given, .properties = "alignment nontemporal"          \
  }

const tp_op_def tp_vector_load_ops[] = {
    ACCESS("compressstore", parse_masked, lower_scattered, 3, TP_WRITES_BUFFERS, false),
    ACCESS("expandload", parse_masked, lower_scattered, 3, TP_READS_BUFFERS, false),
    ACCESS("gather", parse_masked, lower_scattered, 4, TP_READS_BUFFERS, true),
    ACCESS("load", parse_load, lower_load, 1, TP_READS_BUFFERS, false),
    ACCESS("maskedload", parse_masked, lower_masked, 3, TP_READS_BUFFERS, false),
    ACCESS("maskedstore", parse_masked, lower_masked, 3, TP_WRITES_BUFFERS, false),
    ACCESS("scatter", parse_masked, lower_scattered, 4, TP_WRITES_BUFFERS, true),
    ACCESS("store", parse_store, lower_store, 2, TP_WRITES_BUFFERS, false),
    {"vector.type_cast", tp_parse_conversion, lower_type_cast, .operands = 1,
     .memory = TP_READS_BUFFERS},
    {0},
};
