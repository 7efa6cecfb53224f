/* Whether operand types fit a packing, and the loops that they then give. Each check_ function
 * returns false after recording the rule that is broken. */
#include "base/dtype.h"
#include "maps/classify/body.h"
#include "maps/classify/packing.h"

#include <inttypes.h>

enum { VNNI_BITS = 32 };

static const char operand_names[] = "ABC";
static const char *const class_names[] = {"the batch", "M", "N", "K"};

typedef struct checker {
  tp_arena *arena;
  const tp_packing *packing;
  const tp_operand_type *types;
  tp_packing_checks checks;
  tp_packed_loops result;
} checker;

#define BREAK(c, rule, ...)                                                                        \
  ((c)->result.broken = (rule), (c)->result.message = tp_format((c)->arena, __VA_ARGS__), false)

/* The operand whose axes are the part's loops. */
static size_t digit_side(const tp_packing_part *part) {
  size_t side = TP_A;
  for (size_t i = TP_B; i < TP_ABC; i++)
    if (part->axes[i].count > part->axes[side].count) side = i;
  return side;
}

static bool check_parts(checker *c) {
  size_t loop_count = 0, batch_count = 0, summed_count = 0;
  for (size_t i = 0; i < c->packing->parts.count; i++) {
    const tp_packing_part *part = &c->packing->parts.items[i];
    const size_t digit_count = part->axes[digit_side(part)].count;
    const size_t total = part->axes[TP_A].count + part->axes[TP_B].count + part->axes[TP_C].count;
    loop_count += digit_count;
    if (part->loop_class == TP_CONTRACTION_BATCH) {
      batch_count++;
      summed_count += part->axes[TP_C].count == 0;
    } else if (total != digit_count + 1) {
      return BREAK(c, TP_PACKING_SINGLE_SIDE,
                   "a part of %s must map one axis to one or more, but maps %zu to %zu",
                   class_names[part->loop_class], total - digit_count, digit_count);
    }
  }
  if (summed_count && summed_count != batch_count)
    return BREAK(c, TP_PACKING_BATCH, "only %zu of the %zu batch loops are summed over",
                 summed_count, batch_count);
  return loop_count <= TP_MAP_MAX_DIMS ||
         BREAK(c, TP_PACKING_AXES, "a packing may have at most %d loops", TP_MAP_MAX_DIMS);
}

static bool check_axes(checker *c, size_t operand) {
  const size_t rank = c->types[operand].rank;
  const char name = operand_names[operand];
  size_t named = 0;
  for (size_t i = 0; i < c->packing->parts.count; i++)
    named += c->packing->parts.items[i].axes[operand].count;
  if (named != rank)
    return BREAK(c, TP_PACKING_AXES, "%c has rank %zu, but the packing names %zu of its axes", name,
                 rank, named);
  tp_dim_set seen = 0;
  for (size_t i = 0; i < c->packing->parts.count; i++) {
    const tp_packed_axes axes = c->packing->parts.items[i].axes[operand];
    for (size_t j = 0; j < axes.count; j++) {
      if (axes.items[j] >= rank)
        return BREAK(c, TP_PACKING_AXES, "%c has no axis %zu", name, axes.items[j]);
      if (seen & tp_dim_bit(axes.items[j]))
        return BREAK(c, TP_PACKING_AXES, "axis %zu of %c is named twice", axes.items[j], name);
      seen |= tp_dim_bit(axes.items[j]);
    }
  }
  return true;
}

static bool check_product(checker *c, const tp_packing_part *part, size_t operand,
                          int64_t *out_product) {
  const bool may_be_dynamic =
      c->checks == TP_CHECK_OUTER_DYNAMIC ||
      (c->checks == TP_CHECK_AS_UPSTREAM && part->loop_class == TP_CONTRACTION_BATCH);
  bool is_dynamic = false;
  *out_product = 1;
  for (size_t i = part->axes[operand].count; i-- > 0;) {
    const size_t axis = part->axes[operand].items[i];
    const int64_t size = c->types[operand].shape[axis];
    if (size == TP_DYNAMIC && !may_be_dynamic)
      return BREAK(c, TP_PACKING_STATIC, "axis %zu of %c is dynamic", axis, operand_names[operand]);
    is_dynamic |= size == TP_DYNAMIC;
    if (size != TP_DYNAMIC && (size < 0 || __builtin_mul_overflow(*out_product, size, out_product)))
      return BREAK(c, TP_PACKING_OVERFLOW, "the sizes of %s in %c are negative, or overflow",
                   class_names[part->loop_class], operand_names[operand]);
  }
  if (is_dynamic) *out_product = TP_DYNAMIC;
  return true;
}

static const char *size_text(checker *c, int64_t size) {
  return size == TP_DYNAMIC ? "?" : tp_format(c->arena, "%" PRId64, size);
}

static bool check_sizes(checker *c, const tp_packing_part *part) {
  const size_t side = digit_side(part);
  int64_t wanted, size;
  if (!check_product(c, part, side, &wanted)) return false;
  for (size_t i = 0; i < TP_ABC; i++) {
    if (part->axes[i].count == 0) continue;
    if (!check_product(c, part, i, &size)) return false;
    if (size != wanted)
      return BREAK(c, TP_PACKING_SIZES,
                   "axis %zu of %c has size %s, but that part of %s is %s in %c",
                   part->axes[i].items[0], operand_names[i], size_text(c, size),
                   class_names[part->loop_class], size_text(c, wanted), operand_names[side]);
  }
  return true;
}

static bool add_loops(checker *c, const tp_packing_part *part) {
  const size_t side = digit_side(part);
  for (size_t digit = 0; digit < part->axes[side].count; digit++) {
    const size_t axis = part->axes[side].items[digit], count = c->result.loops.count;
    tp_packed_loop loop = {.loop_class = part->loop_class, .size = c->types[side].shape[axis]};
    for (size_t i = 0; i < TP_ABC; i++)
      loop.axis[i] = i == side ? axis : part->axes[i].count ? part->axes[i].items[0] : TP_NO_AXIS;
    if (loop.size == TP_DYNAMIC && loop.loop_class != TP_CONTRACTION_BATCH && count &&
        c->result.loops.items[count - 1].loop_class == loop.loop_class)
      return BREAK(c, TP_PACKING_STATIC, "axis %zu of %c is an inner part of %s, and is dynamic",
                   axis, operand_names[side], class_names[loop.loop_class]);
    TP_PUSH(c->arena, c->result.loops, loop);
  }
  return true;
}

int64_t tp_vnni_block_size(tp_dtype type, tp_view view) {
  const unsigned bits = tp_dtype_bits(type);
  const bool is_known = view == TP_STRICT ? bits == 8 || bits == 16
                                          : type == TP_BF16 || (tp_is_integer(type) && bits == 8);
  return is_known ? VNNI_BITS / bits : 0;
}

static bool check_vnni(checker *c) {
  const tp_operand_type *b = &c->types[TP_B];
  const int64_t block =
      tp_vnni_block_size(b->element, c->checks == TP_CHECK_AS_UPSTREAM ? TP_UPSTREAM : TP_STRICT);
  if (!block)
    return BREAK(c, TP_PACKING_VNNI, "%s",
                 c->checks == TP_CHECK_AS_UPSTREAM ? "upstream has VNNI for bf16 and i8 only"
                                                   : "VNNI needs 8-bit or 16-bit elements in B");
  const size_t count = c->result.loops.count;
  const tp_packed_loop *last = count ? &c->result.loops.items[count - 1] : NULL;
  if (!last || last->loop_class != TP_CONTRACTION_K || last->axis[TP_B] != b->rank - 1)
    return BREAK(c, TP_PACKING_VNNI, "the last axis of B is not the innermost part of K");
  return b->shape[b->rank - 1] == block ||
         BREAK(c, TP_PACKING_VNNI, "the last axis of B has size %s, but VNNI for %s needs %d",
               size_text(c, b->shape[b->rank - 1]), tp_dtype_name(b->element), (int)block);
}

static bool check_element_types(checker *c) {
  const tp_dtype a = c->types[TP_A].element, b = c->types[TP_B].element;
  const tp_dtype sum = c->types[TP_C].element;
  if (!tp_cast_name(a, sum) || !tp_cast_name(b, sum))
    return BREAK(c, TP_PACKING_ELEMENT_TYPES, "no op converts the elements of A and B to C's type");
  if (!c->packing->is_vnni) return true;
  if (tp_is_float(a) != tp_is_float(b) || tp_dtype_bits(a) != tp_dtype_bits(b) ||
      (a != b && tp_is_float(a) && tp_dtype_bits(a) == 16))
    return BREAK(c, TP_PACKING_ELEMENT_TYPES, "VNNI cannot multiply %s by %s", tp_dtype_name(a),
                 tp_dtype_name(b));
  return (tp_is_float(sum) == tp_is_float(b) && tp_dtype_bits(sum) >= tp_dtype_bits(b)) ||
         BREAK(c, TP_PACKING_ELEMENT_TYPES, "VNNI cannot sum products of %s in %s",
               tp_dtype_name(b), tp_dtype_name(sum));
}

tp_packed_loops tp_packing_loops(tp_arena *arena, const tp_packing *packing,
                                 const tp_operand_type types[TP_ABC], tp_packing_checks checks) {
  checker c = {.arena = arena, .packing = packing, .types = types, .checks = checks};
  bool is_valid =
      check_parts(&c) && check_axes(&c, TP_A) && check_axes(&c, TP_B) && check_axes(&c, TP_C);
  for (unsigned wanted = TP_CONTRACTION_BATCH; wanted <= TP_CONTRACTION_K; wanted++)
    for (size_t i = 0; is_valid && i < packing->parts.count; i++) {
      const tp_packing_part *part = &packing->parts.items[i];
      if (part->loop_class == wanted) is_valid = check_sizes(&c, part) && add_loops(&c, part);
    }
  if (is_valid && packing->is_vnni) is_valid = check_vnni(&c);
  if (is_valid && checks != TP_CHECK_AS_UPSTREAM) check_element_types(&c);
  return c.result;
}
