/* Ops across the lanes of a subgroup. All threads reach them together, so each is a formula in what
 * its operand is for other values of the thread's variable. */
#include "core/rewrite.h"
#include "core/sum.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/fastmath.h"

#include <stdlib.h>
#include <string.h>

/* Threads by their digits */

static const tp_expr *digit_of(tp_core *core, const tp_expr *number, int64_t stride, int64_t size) {
  return tp_mod(core, tp_floordiv(core, number, tp_index(core, stride)), tp_index(core, size));
}

const tp_expr *tp_own_digit(tp_lowering *l, tp_thread_digit digit) {
  return digit_of(l->core, l->threads->linear_id, digit.stride, digit.size);
}

static int by_stride(const void *a, const void *b) {
  const int64_t x = ((const tp_thread_digit *)a)->stride, y = ((const tp_thread_digit *)b)->stride;
  return (x > y) - (x < y);
}

const tp_expr *tp_thread_with(tp_lowering *l, const tp_operation *op, tp_thread_digit *digits,
                              size_t count) {
  tp_core *core = l->core;
  const tp_expr *own = l->threads->linear_id, *thread = tp_index(core, 0);
  const int64_t total = l->threads->extents[0]->high;
  int64_t covered = 1;
  if (count) qsort(digits, count, sizeof *digits, by_stride);
  for (size_t i = 0; i < count; i++) {
    const tp_thread_digit *digit = &digits[i];
    if (digit->stride < covered || digit->stride % covered || digit->size > total / digit->stride)
      tp_op_unsupported(l->ctx, op, "the threads that it names overlap, or are more than %lld",
                        (long long)total);
    thread =
        tp_add_scaled(core, thread, digit_of(core, own, covered, digit->stride / covered), covered);
    thread = tp_add_scaled(core, thread, digit->value, digit->stride);
    covered = digit->stride * digit->size;
  }
  /* The last threads may be too few to have all the digits, and take an earlier group's. */
  return tp_add_scaled(core, thread, digit_of(core, own, covered, total / covered), covered);
}

/* Every `stride`th lane, in groups of `size`. */
typedef struct {
  int64_t size, stride;
} cluster;

static bool fits(tp_lowering *l, const tp_operation *op, cluster lanes) {
  const int64_t width = tp_subgroup_size(l, op);
  return lanes.size > 0 && lanes.stride > 0 && lanes.size <= width / lanes.stride &&
         width % (lanes.size * lanes.stride) == 0 &&
         l->threads->extents[0]->high % (lanes.size * lanes.stride) == 0;
}

static int64_t integer_or(tp_lowering *l, const tp_operation *op, const char *name,
                          int64_t absent) {
  return tp_has_attr(op, name) ? tp_get_attr(l->ctx, op, name, TP_ATTR_INTEGER)->number.integer
                               : absent;
}

static cluster cluster_of(tp_lowering *l, const tp_operation *op) {
  const cluster lanes = {integer_or(l, op, "cluster_size", tp_subgroup_size(l, op)),
                         integer_or(l, op, "cluster_stride", 1)};
  if (!fits(l, op, lanes)) tp_op_unsupported(l->ctx, op, "its clusters do not fill the subgroups");
  return lanes;
}

/* `value` as the lane at `position` of this thread's cluster has it. */
static const tp_expr *at_position(tp_lowering *l, const tp_operation *op, cluster lanes,
                                  const tp_expr *value, const tp_expr *position) {
  const tp_expr *thread =
      tp_thread_with(l, op, &(tp_thread_digit){lanes.size, lanes.stride, position}, 1);
  return tp_for_thread(l, value, &thread);
}

static const tp_expr *over_first(tp_lowering *l, const tp_operation *op, cluster lanes,
                                 tp_op combiner, const tp_expr *value, const tp_expr *count) {
  const tp_expr *position = tp_variable(l->core, count);
  return tp_reduce(l->core, combiner, position, count, at_position(l, op, lanes, value, position));
}

/* False if it has been lowered as an op without a model. */
static bool has_lanes(tp_lowering *l, const tp_operation *op) {
  if (l->threads && l->threads->mode == TP_ALL_THREADS) {
    if (l->threads->step != op) tp_op_unsupported(l->ctx, op, "not all lanes may reach it");
    return true;
  }
  tp_lower_unmodelled(l, op);
  return false;
}

static const tp_expr *element_of(tp_lowering *l, const tp_operation *op, const tp_lanes *result) {
  tp_check_same_type(l, op, tp_operand_type(l, op, 0), result->type);
  return tp_read(l->core, tp_operand(l, op, 0), result->at);
}

/* Reductions */

/* `(cluster(size = 4 (, stride = 2)?))?` */
static void parse_cluster(tp_parser *p, tp_operation *op) {
  if (!tp_accept(p, "cluster")) return;
  tp_expect(p, "(");
  for (size_t count = 0; tp_list_continues(p, ")", count); count++) {
    tp_expect(p, count ? "stride" : "size");
    tp_expect(p, "=");
    tp_set_integer(p, op, count ? "cluster_stride" : "cluster_size", tp_parse_integer(p));
  }
}

/* `kind %value uniform? cluster attr-dict : type` */
static void parse_reduce(tp_parser *p, tp_operation *op) {
  tp_parse_keyword(p, op, "op");
  tp_parse_operand(p, op);
  tp_accept(p, "uniform");
  parse_cluster(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

static void lower_reduce(tp_lowering *l, const tp_operation *op) {
  if (!has_lanes(l, op)) return;
  const tp_lanes result = tp_begin_lanes(l, op, 0);
  const cluster lanes = cluster_of(l, op);
  const tp_op combiner = tp_reduction_named(l, op, tp_keyword_of(l, op, "op"), result.type->dtype);
  tp_finish_lanes(l, &result,
                  over_first(l, op, lanes, combiner, element_of(l, op, &result),
                             tp_index(l->core, lanes.size)));
}

/* Shuffles */

/* `mode %value, %offset, %width attr-dict : type` */
static void parse_shuffle(tp_parser *p, tp_operation *op) {
  tp_parse_keyword(p, op, "mode");
  tp_parse_operands(p, op);
  tp_add_result(p, op, tp_parse_source_type(p, op));
  tp_add_result(p, op, tp_parser_scalar_type(p, TP_I1));
}

static const tp_expr *lane_operand(tp_lowering *l, const tp_operation *op, size_t position) {
  return tp_convert(l->core, TP_OP_CAST, TP_INDEX, tp_scalar_operand(l, op, position, TP_I32));
}

/* Bit by bit where `offset` is known, which keeps it index arithmetic. */
static const tp_expr *flipped(tp_core *core, const tp_expr *lane, const tp_expr *offset) {
  if (!tp_is_constant(offset) || offset->low < 0) return tp_binary(core, TP_OP_XOR, lane, offset);
  const tp_expr *other = lane;
  for (int64_t bit = 1; bit <= offset->low; bit *= 2)
    if (offset->low & bit)
      other =
          tp_add_scaled(core, tp_offset(core, other, bit), digit_of(core, lane, bit, 2), -2 * bit);
  return other;
}

static const tp_expr *source_of_shuffle(tp_lowering *l, const tp_operation *op,
                                        const tp_expr *lane) {
  const char *mode = tp_keyword_of(l, op, "mode");
  const tp_expr *offset = lane_operand(l, op, 1);
  if (strcmp(mode, "xor") == 0) return flipped(l->core, lane, offset);
  if (strcmp(mode, "up") == 0) return tp_sub(l->core, lane, offset);
  if (strcmp(mode, "down") == 0) return tp_add(l->core, lane, offset);
  if (strcmp(mode, "idx") != 0) tp_op_invalid(l->ctx, op, "it has no mode `%s`", mode);
  return offset;
}

/* Binds result 0 to operand 0 of lane `source`, or to poison. Gives whether that lane exists. */
static const tp_expr *take_from_lane(tp_lowering *l, const tp_operation *op, const tp_expr *source,
                                     const tp_expr *is_wanted) {
  tp_core *core = l->core;
  const tp_expr *size = tp_index(core, tp_subgroup_size(l, op)), *total = l->threads->extents[0];
  const tp_expr *thread =
      tp_add(core, tp_mul(core, tp_floordiv(core, l->threads->linear_id, size), size), source);
  const tp_expr *exists = tp_and(core, is_wanted, tp_in_range(core, source, size));
  if (total->high % size->high) exists = tp_and(core, exists, tp_lt(core, thread, total));
  const tp_lanes result = tp_begin_lanes(l, op, 0);
  tp_finish_lanes(
      l, &result,
      tp_poison_unless(core, exists, tp_for_thread(l, element_of(l, op, &result), &thread)));
  return exists;
}

static void lower_shuffle(tp_lowering *l, const tp_operation *op) {
  if (!has_lanes(l, op)) return;
  tp_core *core = l->core;
  const tp_expr *lane = digit_of(core, l->threads->linear_id, 1, tp_subgroup_size(l, op)),
                *width = lane_operand(l, op, 2), *source = source_of_shuffle(l, op, lane);
  const tp_expr *takes_part = tp_lt(core, lane, width);
  const tp_expr *is_valid =
      take_from_lane(l, op, source, tp_and(core, takes_part, tp_lt(core, source, width)));
  /* For a source out of range, only `up` and `down` are documented. */
  const bool says_false = tp_lists_word("up down", tp_keyword_of(l, op, "mode"));
  tp_set_scalar_result(
      l, op, 1,
      says_false ? is_valid
                 : tp_poison_unless(core, tp_implies(core, takes_part, is_valid), takes_part));
}

/* `%value, (first_active_lane | specific_lane %lane) attr-dict : type` */
static void parse_broadcast(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_keyword(p, op, "broadcast_type");
  tp_parse_operands(p, op);
  tp_add_result(p, op, tp_parse_source_type(p, op));
}

static void lower_broadcast(tp_lowering *l, const tp_operation *op) {
  if (!has_lanes(l, op)) return;
  const char *kind = tp_keyword_of(l, op, "broadcast_type");
  if (!tp_lists_word("first_active_lane specific_lane", kind))
    tp_op_unsupported(l->ctx, op, "it is not supported with `%s`", kind);
  const bool is_specific = strcmp(kind, "specific_lane") == 0;
  const tp_expr *source = is_specific ? lane_operand(l, op, 1) : tp_index(l->core, 0);
  if (tp_uses(source, l->threads->linear_id))
    tp_op_unsupported(l->ctx, op, "its lane may differ between threads");
  take_from_lane(l, op, source, tp_bool(l->core, true));
}

/* Butterflies. To combine a value with that of the lane whose number differs in one bit is to
 * reduce over that bit. Stages on neighbouring bits make one reduction over a cluster. */

typedef struct {
  tp_op combiner;
  cluster lanes;
  const tp_expr *term;
} butterfly;

/* The operand of the op that makes `value`, if that has this name and promises nothing; or NULL. */
static const tp_ssa *converted_by(tp_lowering *l, const tp_ssa *value, const char *name) {
  const tp_operation *op = value ? tp_made_by(value, name) : NULL;
  if (!op || tp_has_attr(op, "nonNeg") || tp_has_overflow_flag(l->ctx, op, "nsw") ||
      tp_has_overflow_flag(l->ctx, op, "nuw"))
    return NULL;
  return op->operands.items[0];
}

/* The bit, if `shuffled` is `value` so exchanged among all lanes; else 0. A narrow value travels in
 * the low bits of a word. */
static int64_t exchanged_bit(tp_lowering *l, const tp_ssa *value, const tp_ssa *shuffled) {
  const tp_ssa *bits = converted_by(l, shuffled, "arith.bitcast");
  const tp_ssa *word = converted_by(l, bits ? bits : shuffled, "arith.trunci");
  if (word || bits) shuffled = word ? word : bits;
  const tp_operation *op = shuffled->producer;
  if (!op || op->def->lower != lower_shuffle || op->results.items[0] != shuffled) return 0;
  const tp_ssa *sent = op->operands.items[0];
  if (word) sent = converted_by(l, sent, "arith.extui");
  if (bits) sent = converted_by(l, sent, "arith.bitcast");
  if (sent != value || strcmp(tp_keyword_of(l, op, "mode"), "xor") != 0) return 0;
  const tp_expr *offset = lane_operand(l, op, 1);
  const int64_t bit = tp_is_constant(offset) ? offset->low : 0;
  const bool is_whole = lane_operand(l, op, 2)->low >= tp_subgroup_size(l, op);
  return is_whole && bit > 0 && !(bit & (bit - 1)) && fits(l, op, (cluster){2, bit}) ? bit : 0;
}

void tp_recognize_butterfly(tp_lowering *l, const tp_operation *op) {
  if (op->operands.count != 2 || op->results.count != 1 ||
      op->results.items[0]->type->kind != TP_TYPE_SCALAR)
    return;
  const tp_ssa *const *operands = op->operands.items;
  const size_t own = !exchanged_bit(l, operands[0], operands[1]);
  const int64_t bit = exchanged_bit(l, operands[own], operands[!own]);
  const tp_op combiner = bit ? tp_plain_op_of(l->ctx, op) : TP_OP_COUNT;
  if (combiner == TP_OP_COUNT || !tp_op_can_reduce(combiner) || tp_fastmath_of(l->ctx, op)) return;
  butterfly stage = {combiner, {2, bit}, tp_scalar_of(l, operands[own])};
  const butterfly *last = tp_table_get_at(&l->threads->butterflies, stage.term);
  const bool is_above = last && bit == last->lanes.size * last->lanes.stride,
             is_below = last && 2 * bit == last->lanes.stride;
  if ((is_above || is_below) && last->combiner == combiner)
    stage = (butterfly){
        combiner, {2 * last->lanes.size, is_below ? bit : last->lanes.stride}, last->term};
  const tp_expr *total =
      over_first(l, op, stage.lanes, combiner, stage.term, tp_index(l->core, stage.lanes.size));
  tp_set_scalar_result(l, op, 0, total);
  tp_table_entry_at(&l->threads->butterflies, total)->value =
      TP_COPY_ARRAY(l->arena, butterfly, &stage, 1);
}

/* Scans */

/* `inclusive? (%value (, identity = %identity : type)?) cluster region attr-dict : type` */
static void parse_scan(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "inclusive")) tp_set_integer(p, op, "inclusive", 1);
  tp_expect(p, "(");
  tp_parse_operand(p, op);
  if (tp_accept(p, ",")) {
    tp_expect(p, "identity");
    tp_expect(p, "=");
    tp_parse_typed_operands(p, op);
  }
  tp_expect(p, ")");
  parse_cluster(p, op);
  tp_parse_region(p, op, NULL);
  const tp_type *type = tp_parse_source_type(p, op);
  for (size_t i = 0; i < 2; i++) tp_add_result(p, op, type);
}

static const tp_expr *combined(tp_lowering *l, const tp_operation *op, const tp_expr *left,
                               const tp_expr *right) {
  const tp_region *region = tp_op_region(l, op, 0, 2);
  tp_bind_scalar(l, region->arguments.items[0], left);
  tp_bind_scalar(l, region->arguments.items[1], right);
  return tp_scalar_operand(l, tp_lower_body(l, op, region, "iree_gpu.yield", 1), 0, left->type);
}

/* What the region computes, if that is one op that can reduce; else TP_OP_COUNT. */
static tp_op plain_combiner(tp_lowering *l, const tp_operation *op) {
  const tp_region *region = tp_op_region(l, op, 0, 2);
  if (region->ops.count != 2) return TP_OP_COUNT;
  const tp_operation *only = region->ops.items[0], *yield = region->ops.items[1];
  const bool combines = only->operands.count == 2 && only->results.count == 1 &&
                        only->operands.items[0] == region->arguments.items[0] &&
                        only->operands.items[1] == region->arguments.items[1] &&
                        yield->operands.count == 1 &&
                        yield->operands.items[0] == only->results.items[0];
  const tp_op combiner = combines ? tp_plain_op_of(l->ctx, only) : TP_OP_COUNT;
  return combiner != TP_OP_COUNT && tp_op_can_reduce(combiner) && !tp_fastmath_of(l->ctx, only)
             ? combiner
             : TP_OP_COUNT;
}

/* `value` as the lane `distance` positions earlier in the cluster has it, where there is one. */
static const tp_expr *earlier_by(tp_lowering *l, cluster lanes, const tp_expr *value,
                                 int64_t distance) {
  const tp_expr *thread = tp_offset(l->core, l->threads->linear_id, -distance * lanes.stride);
  return tp_for_thread(l, value, &thread);
}

/* In the order of IREE's expansion: each stage doubles the stretch that a lane has combined. */
static const tp_expr *scanned_by_doubling(tp_lowering *l, const tp_operation *op, cluster lanes,
                                          const tp_expr *position, const tp_expr *value) {
  for (int64_t distance = 1; distance < lanes.size; distance *= 2) {
    const tp_expr *reaches = tp_le(l->core, tp_index(l->core, distance), position);
    tp_enter_guard(l->function, reaches);
    const tp_expr *longer = combined(l, op, earlier_by(l, lanes, value, distance), value);
    tp_leave(l->function);
    value = tp_select(l->core, reaches, longer, value);
  }
  return value;
}

/* As in that expansion, `identity` is what the first lane gets, and is combined with nothing. */
static void lower_scan(tp_lowering *l, const tp_operation *op) {
  if (!has_lanes(l, op)) return;
  tp_core *core = l->core;
  const cluster lanes = cluster_of(l, op);
  const tp_dtype type = tp_result_type(l, op, 0)->dtype;
  const tp_expr *value = tp_scalar_operand(l, op, 0, type),
                *position = digit_of(core, l->threads->linear_id, lanes.stride, lanes.size);
  const bool is_inclusive = tp_has_attr(op, "inclusive");
  const tp_op combiner =
      l->threads->first->mode == TP_UNDISTRIBUTED ? plain_combiner(l, op) : TP_OP_COUNT;
  const tp_expr *scan, *total;
  if (combiner == TP_OP_COUNT) {
    scan = scanned_by_doubling(l, op, lanes, position, value);
    total = at_position(l, op, lanes, scan, tp_index(core, lanes.size - 1));
    if (!is_inclusive) scan = earlier_by(l, lanes, scan, 1);
  } else {
    scan = over_first(l, op, lanes, combiner, value, tp_offset(core, position, is_inclusive));
    total = over_first(l, op, lanes, combiner, value, tp_index(core, lanes.size));
  }
  const tp_expr *first = is_inclusive ? scan : tp_scalar_operand(l, op, 1, type);
  const bool starts_alike = combiner != TP_OP_COUNT && first == tp_identity(core, combiner, type);
  if (!starts_alike) scan = tp_select(core, tp_eq(core, position, tp_index(core, 0)), first, scan);
  tp_set_scalar_result(l, op, 0, scan);
  tp_result_type(l, op, 1);
  tp_set_scalar_result(l, op, 1, total);
}

const tp_op_def tp_lane_ops[] = {
    {"gpu.subgroup_reduce", parse_reduce, lower_reduce, .operands = 1, .code = TP_CROSSES_LANES,
     .properties = "op uniform cluster_size cluster_stride"},
    {"gpu.shuffle", parse_shuffle, lower_shuffle, .operands = 3, .code = TP_CROSSES_LANES,
     .properties = "mode"},
    {"gpu.subgroup_broadcast", parse_broadcast, lower_broadcast, .operands = 1, .is_variadic = true,
     .code = TP_CROSSES_LANES, .properties = "broadcast_type"},
    {"iree_gpu.subgroup_scan", parse_scan, lower_scan, .operands = 1, .regions = 1,
     .is_variadic = true, .code = TP_CROSSES_LANES,
     .properties = "inclusive cluster_size cluster_stride"},
    {0},
};
