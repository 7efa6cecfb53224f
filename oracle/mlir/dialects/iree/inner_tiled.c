/* iree_codegen.inner_tiled: a contraction over tiles, each pair of which matrix instructions
 * multiply. An operand's leading dimensions follow its indexing map, and the rest are its tile. */
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/iree/intrinsics.h"
#include "mlir/lower/opaque.h"
#include "mlir/syntax/parser.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* `ins(...) outs(...) <name = value, ...>? attr-dict : types into types` */
static void parse_inner_tiled(tp_parser *p, tp_operation *op) {
  tp_expect(p, "ins");
  const size_t input_count = tp_parse_operand_list(p, op, "()");
  tp_expect(p, "outs");
  tp_parse_operand_list(p, op, "()");
  if (tp_accept(p, "<")) {
    if (tp_peek(p, "{")) {
      tp_parse_property_dict(p, op);
    } else {
      tp_parse_named_attrs(p, op);
      tp_expect(p, ">");
    }
  }
  tp_parse_attr_dict(p, op);
  for (size_t i = 0; i < op->operands.count; i++) {
    const char *separator = i == input_count ? "into" : ",";
    tp_expect(p, i ? separator : ":");
    const tp_type *type = tp_parse_type_of(p, op->operands.items[i]);
    if (i >= input_count) tp_add_result(p, op, type);
  }
}

typedef struct {
  const tp_tensor *value;
  const tp_affine_map *map;
  tp_tile tile;
  /* The operand's tile with its permutation undone: the sizes, and which dimension each is. */
  size_t rank;
  int64_t sizes[TP_MAX_RANK];
  size_t dims[TP_MAX_RANK];
} operand;

/* Whether the operand only splits or joins the dimensions of the kind's tile. */
static bool regroups_tile(const operand *o) {
  size_t next_own = 0, next_digit = 0;
  int64_t own = 1, wanted = 1;
  while (next_own < o->rank || next_digit < o->tile.rank) {
    if (next_own < o->rank && (own <= wanted || next_digit == o->tile.rank)) {
      if (o->sizes[next_own] < 1 || __builtin_mul_overflow(own, o->sizes[next_own++], &own))
        return false;
    } else {
      wanted *= o->tile.digits[next_digit++].size;
    }
    if (own % wanted && wanted % own) return false;
  }
  return own == wanted;
}

static void undo_permutation(tp_lowering *l, const tp_operation *op, size_t position, operand *o) {
  const tp_type *type = tp_operand_type(l, op, position);
  const size_t outer = o->map->result_count;
  tp_integers order = {0};
  o->rank = type->rank - outer;
  if (tp_has_attr(op, "permutations")) {
    const tp_attr *all = tp_get_attr(l->ctx, op, "permutations", TP_ATTR_ARRAY);
    if (all->items.count != op->operands.count)
      tp_op_invalid(l->ctx, op, "it needs a permutation for each operand");
    order = tp_attr_integers(l->arena, all->items.items[position]);
  } else {
    for (size_t d = 0; d < o->rank; d++) TP_PUSH(l->arena, order, (int64_t)d);
  }
  uint64_t seen = 0;
  for (size_t d = 0; d < order.count && d < o->rank; d++) {
    if ((uint64_t)order.items[d] >= o->rank) break;
    seen |= (uint64_t)1 << order.items[d];
    o->dims[order.items[d]] = outer + d;
    o->sizes[order.items[d]] = type->shape[outer + d];
  }
  if (order.count != o->rank || seen + 1 != (uint64_t)1 << o->rank)
    tp_op_invalid(l->ctx, op, "the tile of operand %zu has no such permutation", position);
}

/* A kind names its element types, in an instruction's name or as parameters. */
static bool names_type(const char *kind, tp_dtype type) {
  const char *name = tp_dtype_name(type);
  const size_t length = strlen(name);
  for (const char *at = kind; *at; at++) {
    const char *word = at + 1 + (tolower((unsigned char)at[1]) == 'u');
    if (!isalnum((unsigned char)*at) && strncasecmp(word, name, length) == 0 &&
        !isalnum((unsigned char)word[length]))
      return true;
  }
  return false;
}

/* Gives each loop that the operand follows its size. */
static operand operand_of(tp_lowering *l, const tp_operation *op, const tp_mma *mma,
                          size_t position, size_t loop_count, const tp_expr **extents) {
  const tp_attr *maps = tp_get_attr(l->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  if (maps->items.count != op->operands.count || maps->items.items[position]->kind != TP_ATTR_MAP)
    tp_op_invalid(l->ctx, op, "it needs an indexing map for each operand");
  const tp_mma_role role = tp_mma_role_of(position, op->operands.count);
  operand o = {tp_operand(l, op, position), maps->items.items[position]->map,
               .tile = tp_mma_tile(mma, role)};
  if (o.map->dim_count != loop_count || o.map->symbol_count || o.map->result_count > o.value->rank)
    tp_op_invalid(l->ctx, op, "it has a map that does not fit operand %zu", position);
  if (role == TP_MMA_LHS_SCALES || role == TP_MMA_RHS_SCALES
          ? o.value->type != TP_F8E8M0FNU
          : !names_type(tp_find_attr(&op->attrs, "kind")->text, o.value->type))
    tp_op_unsupported(l->ctx, op, "operand %zu does not have a type that its kind names", position);
  bool *is_used = TP_NEW_ARRAY(l->arena, bool, loop_count);
  for (size_t d = 0; d < o.map->result_count; d++) {
    const int64_t loop = o.map->results[d]->value;
    if (o.map->results[d]->kind != TP_AFFINE_DIM || is_used[loop])
      tp_op_invalid(l->ctx, op, "it needs maps that are projected permutations");
    is_used[loop] = true;
    extents[loop] =
        extents[loop] ? tp_same_size(l, extents[loop], o.value->shape[d]) : o.value->shape[d];
  }
  undo_permutation(l, op, position, &o);
  if (!regroups_tile(&o))
    tp_op_unsupported(l->ctx, op, "operand %zu does not have the tile of its kind", position);
  return o;
}

static const tp_expr **own_shape(tp_core *core, const operand *o) {
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, o->rank);
  for (size_t d = 0; d < o->rank; d++) shape[d] = tp_index(core, o->sizes[d]);
  return shape;
}

static const tp_expr **kind_shape(tp_core *core, const operand *o) {
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, o->tile.rank);
  for (size_t d = 0; d < o->tile.rank; d++) shape[d] = tp_index(core, o->tile.digits[d].size);
  return shape;
}

/* Where in the loops, and where within the tile, the element `at` of an operand is. */
static void locate(tp_core *core, const operand *o, const tp_expr *const *at, const tp_expr **loops,
                   const tp_expr **coordinates) {
  for (size_t d = 0; d < o->map->result_count; d++) loops[o->map->results[d]->value] = at[d];
  const tp_expr *own[TP_MAX_RANK];
  for (size_t d = 0; d < o->rank; d++) own[d] = at[o->dims[d]];
  const tp_expr **digits =
      tp_delinearize(core, tp_linearize(core, o->rank, own, own_shape(core, o)), o->tile.rank,
                     kind_shape(core, o));
  for (size_t d = 0; d < o->tile.rank; d++) {
    const tp_digit *digit = &o->tile.digits[d];
    coordinates[digit->axis] = tp_add(core, coordinates[digit->axis],
                                      tp_mul(core, digits[d], tp_index(core, digit->stride)));
  }
}

/* The inverse. */
static const tp_expr *element_at(tp_core *core, const operand *o, const tp_expr *const *loops,
                                 const tp_expr *const *coordinates) {
  const tp_expr *at[TP_MAX_RANK], *digits[TP_MAX_DIGITS];
  for (size_t d = 0; d < o->map->result_count; d++) at[d] = loops[o->map->results[d]->value];
  for (size_t d = 0; d < o->tile.rank; d++)
    digits[d] = tp_digit_of(core, &o->tile.digits[d], coordinates[o->tile.digits[d].axis]);
  const tp_expr **own =
      tp_delinearize(core, tp_linearize(core, o->tile.rank, digits, kind_shape(core, o)), o->rank,
                     own_shape(core, o));
  for (size_t d = 0; d < o->rank; d++) at[o->dims[d]] = own[d];
  return tp_read(core, o->value, at);
}

static const tp_expr *widened(tp_lowering *l, const tp_operation *op, const tp_expr *value,
                              tp_dtype to, bool is_unsigned) {
  if (value->type == to) return value;
  if (tp_is_float(value->type) != tp_is_float(to) ||
      tp_dtype_bits(value->type) >= tp_dtype_bits(to))
    tp_op_unsupported(l->ctx, op, "it is not supported from %s to %s", tp_dtype_name(value->type),
                      tp_dtype_name(to));
  return tp_convert(l->core, is_unsigned ? TP_OP_CASTU : TP_OP_CAST, to, value);
}

/* A distributed op holds one thread's share of each tile. */
static bool has_whole_tiles(const tp_operation *op) {
  const tp_attr *semantics = tp_find_attr(&op->attrs, "semantics");
  if (!semantics || !semantics->name) return false;
  const tp_attr *is_distributed = tp_find_attr(&semantics->entries, "distributed");
  return is_distributed ? is_distributed->kind == TP_ATTR_INTEGER && !is_distributed->number.integer
                        : strcmp(semantics->name, "iree_cpu.mma_semantics") == 0;
}

static bool read_kind(const tp_operation *op, tp_mma *out_mma) {
  const tp_attr *kind = tp_find_attr(&op->attrs, "kind");
  return kind && tp_read_mma(kind, out_mma) && has_whole_tiles(op);
}

static bool lacks_model(const tp_operation *op) {
  return !read_kind(op, &(tp_mma){0});
}

/* Vectorizing drops the permutations. No harm is done, since layouts then give each thread its part
 * of the vectors. */
static bool is_placed_by_layouts(tp_lowering *l, const tp_operation *op) {
  int64_t lanes, subgroups;
  return op->operands.items[0]->type->kind == TP_TYPE_VECTOR && !tp_has_attr(op, "permutations") &&
         tp_sizes_for_layouts(l->arena, l->func, &lanes, &subgroups);
}

static void lower_inner_tiled(tp_lowering *l, const tp_operation *op) {
  enum { MOST_OPERANDS = 5 };
  tp_core *core = l->core;
  tp_mma mma;
  if (!read_kind(op, &mma)) {
    tp_opaque_op.lower(l, op);
    return;
  }
  const bool is_scaled = mma.extents[TP_AXIS_BLOCK];
  const size_t count = is_scaled ? MOST_OPERANDS : 3;
  tp_check_operand_count(l, op, count);
  if (is_placed_by_layouts(l, op))
    tp_count_only_proof(l, op->loc, "a tile whose order is left to the layouts of its vectors");
  const tp_attr *iterators = tp_get_attr(l->ctx, op, "iterator_types", TP_ATTR_ARRAY);
  const size_t loop_count = iterators->items.count;
  const tp_expr **extents = TP_NEW_ARRAY(l->arena, const tp_expr *, loop_count),
                **loops = TP_NEW_ARRAY(l->arena, const tp_expr *, loop_count);
  operand *operands = TP_NEW_ARRAY(l->arena, operand, count), *sum = &operands[count - 1];
  for (size_t i = count; i-- > 0;) operands[i] = operand_of(l, op, &mma, i, loop_count, extents);

  const tp_expr **at = tp_indices(core, sum->value->rank, sum->value->shape);
  const tp_expr *coordinates[TP_AXIS_COUNT];
  for (size_t axis = 0; axis < TP_AXIS_COUNT; axis++) coordinates[axis] = tp_index(core, 0);
  locate(core, sum, at, loops, coordinates);
  tp_exprs summed = {0}, summed_extents = {0};
  for (size_t d = 0; d < loop_count; d++) {
    const char *expected = loops[d] ? "parallel" : "reduction";
    if (!extents[d]) tp_op_invalid(l->ctx, op, "it has no operand that uses d%zu", d);
    if (strcmp(tp_attr_word(l->ctx, iterators->items.items[d]), expected) != 0)
      tp_op_unsupported(l->ctx, op, "it needs the iterator type \"%s\" for d%zu", expected, d);
    if (loops[d]) continue;
    TP_PUSH(l->arena, summed, loops[d] = tp_variable(core, extents[d]));
    TP_PUSH(l->arena, summed_extents, extents[d]);
  }
  for (tp_axis axis = TP_AXIS_K; axis <= (is_scaled ? TP_AXIS_BLOCK : TP_AXIS_K); axis++) {
    const tp_expr *extent = tp_index(core, tp_tile_extent(&operands[0].tile, axis));
    TP_PUSH(l->arena, summed, coordinates[axis] = tp_variable(core, extent));
    TP_PUSH(l->arena, summed_extents, extent);
  }

  const tp_expr *factors[2] = {0};
  for (size_t i = 0; i + 1 < count; i++) {
    const tp_expr *factor = widened(l, op, element_at(core, &operands[i], loops, coordinates),
                                    sum->value->type, i < 2 && mma.is_unsigned[i]);
    factors[i % 2] = i < 2 ? factor : tp_mul(core, factors[i % 2], factor);
  }
  const tp_expr *total = tp_mul(core, factors[0], factors[1]);
  for (size_t i = summed.count; i-- > 0;)
    total = tp_reduce(core, TP_OP_ADD, summed.items[i], summed_extents.items[i], total);
  tp_set_result(l, op, 0,
                tp_computed(core, sum->value->rank, sum->value->shape, at,
                            tp_add(core, tp_read(core, sum->value, at), total)));
}

const tp_op_def tp_inner_tiled_ops[] = {
    {"iree_codegen.inner_tiled", parse_inner_tiled, lower_inner_tiled, .is_variadic = true,
     .lacks_model = lacks_model,
     .properties = "indexing_maps iterator_types kind semantics permutations"},
    {0},
};
