/* Loads, stores, copies and atomic updates. */
#include "base/text.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

const tp_ssa *tp_parse_element(tp_parser *p, tp_operation *op) {
  const tp_ssa *memref = tp_parse_operand(p, op);
  tp_parse_operand_list(p, op, "[]");
  return memref;
}

const tp_type *tp_parse_type_after_properties(tp_parser *p, tp_operation *op, const tp_ssa *value) {
  tp_parse_properties(p, op);
  tp_expect(p, ":");
  return tp_parse_type_of(p, value);
}

static void parse_load(tp_parser *p, tp_operation *op) {
  tp_add_result(p, op, tp_parse_type_after_properties(p, op, tp_parse_element(p, op))->element);
}

static void parse_store(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_type_after_properties(p, op, tp_parse_element(p, op));
}

static const tp_memref *touch_element(tp_lowering *l, const tp_operation *op, size_t base,
                                      const tp_expr *const *index, tp_access_kind kind) {
  const tp_memref *buffer = tp_buffer_operand(l, op, base);
  const size_t rank = op->operands.items[base]->type->rank;
  tp_require_element(l, op->operands.items[base], index, rank, kind);
  tp_touch_all(l, buffer, index, rank, kind);
  if (rank == buffer->rank) tp_promise_alignment(l, op, buffer, index);
  return buffer;
}

void tp_lower_load(tp_lowering *l, const tp_operation *op, size_t base,
                   const tp_expr *const *index) {
  const tp_memref *buffer = touch_element(l, op, base, index, TP_READS);
  const tp_type *type = tp_operand_type(l, op, base);
  tp_check_same_type(l, op, type->element, tp_result_type(l, op, 0));
  const tp_expr **at = tp_indices(l->core, buffer->rank, buffer->shape);
  for (size_t d = 0; d < type->rank; d++) at[d] = index[d];
  const tp_expr *element = tp_load_element(l, buffer, at);
  if (type->element->kind == TP_TYPE_SCALAR)
    tp_set_scalar_result(l, op, 0, element);
  else
    tp_set_result(l, op, 0,
                  tp_computed(l->core, type->element->rank, buffer->shape + type->rank,
                              at + type->rank, element));
}

void tp_lower_store(tp_lowering *l, const tp_operation *op, size_t base,
                    const tp_expr *const *index) {
  const tp_memref *buffer = touch_element(l, op, base, index, TP_WRITES);
  tp_check_same_type(l, op, tp_operand_type(l, op, base)->element, tp_operand_type(l, op, 0));
  tp_store_at(l, buffer, index, tp_wrapped_elements(l, tp_operand(l, op, 0)));
}

static const tp_expr **indices_after(tp_lowering *l, const tp_operation *op, size_t base) {
  tp_buffer_operand(l, op, base);
  const size_t rank = tp_operand_type(l, op, base)->rank;
  tp_check_operand_count(l, op, base + 1 + rank);
  return tp_index_operands(l, op, base + 1, rank);
}

static void lower_load(tp_lowering *l, const tp_operation *op) {
  tp_lower_load(l, op, 0, indices_after(l, op, 0));
}

static void lower_store(tp_lowering *l, const tp_operation *op) {
  tp_lower_store(l, op, 1, indices_after(l, op, 1));
}

/* Copies */

static void parse_copy(tp_parser *p, tp_operation *op) {
  if (tp_parse_operands(p, op) != 2) tp_expected(p, "two operands");
  tp_parse_type_after_properties(p, op, op->operands.items[0]);
  tp_expect(p, "to");
  tp_parse_type_of(p, op->operands.items[1]);
}

/* A copy is done in no stated order, often by memcpy. */
static void require_no_partial_overlap(tp_lowering *l, const tp_choice *from, const tp_choice *to,
                                       size_t rank, const tp_expr *const *shape) {
  tp_core *core = l->core;
  if (from->place == to->place || from->place->allocation != to->place->allocation) return;
  const tp_expr **index = tp_indices(core, rank, shape), *const * written;
  const tp_expr *overlaps =
      tp_place_covers(core, to->place, tp_place_index(core, from->place, index, NULL), &written);
  const tp_expr *stays = tp_bool(core, true);
  for (size_t d = 0; d < rank; d++) stays = tp_and(core, stays, tp_eq(core, written[d], index[d]));
  tp_enter_guard(l->function, tp_and(core, from->guard, to->guard));
  tp_enter_ranges(l, rank, index, shape);
  tp_require(l->function, tp_implies(core, overlaps, stays),
             tp_format(l->arena, "the copy overwrites a part of %s that it also reads",
                       from->place->allocation->name));
  tp_leave_ranges(l, rank + 1);
}

void tp_copy_buffer(tp_lowering *l, const tp_memref *source, const tp_memref *target) {
  if (tp_is_idle_copy(l, source, target)) return;
  for (size_t d = 0; d < source->rank; d++) tp_same_size(l, target->shape[d], source->shape[d]);
  tp_touch_all(l, source, NULL, 0, TP_READS);
  tp_touch_all(l, target, NULL, 0, TP_WRITES);
  for (size_t i = 0; i < source->choices.count; i++)
    for (size_t j = 0; j < target->choices.count; j++)
      require_no_partial_overlap(l, &source->choices.items[i], &target->choices.items[j],
                                 source->rank, source->shape);
  tp_store_all(l, target, tp_with_shape(l->core, tp_load_all(l, source), target->shape));
}

static void lower_copy(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = tp_buffer_operand(l, op, 0), *target = tp_buffer_operand(l, op, 1);
  if (source->rank != target->rank) tp_op_invalid(l->ctx, op, "it needs memrefs of one rank");
  tp_check_same_type(l, op, tp_operand_type(l, op, 0)->element, tp_operand_type(l, op, 1)->element);
  tp_copy_buffer(l, source, target);
}

/* Atomic updates */

tp_op tp_combiner_named(tp_lowering *l, const tp_operation *op, const tp_attr *kind,
                        tp_dtype type) {
  /* In the order of their numbers since MLIR 22. `older` is the number before that. */
  static const struct {
    const char *name;
    tp_op op;
    int64_t older;
  } kinds[] = {
      {"addf", TP_OP_ADD, 0},        {"addi", TP_OP_ADD, 1},     {"andi", TP_OP_AND, 12},
      {"assign", TP_OP_COUNT, 2},    {"maximumf", TP_OP_MAX, 3}, {"maxnumf", TP_OP_MAXNUM, 13},
      {"maxs", TP_OP_MAX, 4},        {"maxu", TP_OP_MAXU, 5},    {"minimumf", TP_OP_MIN, 6},
      {"minnumf", TP_OP_MINNUM, 14}, {"mins", TP_OP_MIN, 7},     {"minu", TP_OP_MINU, 8},
      {"mulf", TP_OP_MUL, 9},        {"muli", TP_OP_MUL, 10},    {"ori", TP_OP_OR, 11},
      {"xori", TP_OP_XOR, -1}};
  size_t found = SIZE_MAX;
  for (size_t i = 0; i < TP_COUNT(kinds); i++) {
    const char *name = kinds[i].name;
    const bool fits =
        kinds[i].op == TP_OP_COUNT || (name[strlen(name) - 1] == 'f') == tp_is_float(type);
    const bool is_named =
        kind->kind == TP_ATTR_INTEGER
            ? kind->number.integer == (int64_t)i || kind->number.integer == kinds[i].older
            : strcmp(tp_attr_word(l->ctx, kind), name) == 0;
    if (!fits || !is_named) continue;
    if (found != SIZE_MAX)
      tp_op_unsupported(l->ctx, op,
                        "releases number this kind differently: print the op in custom form");
    found = i;
  }
  if (found == SIZE_MAX)
    tp_op_invalid(l->ctx, op, "it has no such kind for %s", tp_dtype_name(type));
  return kinds[found].op;
}

/* kind value, memref[indices] attr-dict : (type, type) -> type */
static void parse_update(tp_parser *p, tp_operation *op) {
  tp_attr *kind = TP_NEW(p->arena, tp_attr);
  *kind = (tp_attr){.kind = TP_ATTR_STRING, .loc = tp_here(p)};
  kind->text = tp_peek(p, "\"") ? tp_parse_string(p) : tp_parse_word(p);
  tp_set_attr(p, op, "kind", kind);
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_element(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_operation typed = {.name = op->name, .operands = {op->operands.items, 2, 2}};
  tp_parse_functional_type(p, &typed);
  for (size_t i = 0; i < typed.results.count; i++)
    tp_add_result(p, op, typed.results.items[i]->type);
}

/* Gives what the element held. Updates commute only if they are alike and nothing sees that. */
static const tp_expr *begin_update(tp_lowering *l, const tp_operation *op, size_t base,
                                   const tp_expr *const *index, tp_op combiner) {
  tp_memory *memory = l->memory;
  if (tp_operand_type(l, op, base)->dtype == TP_DTYPE_NONE)
    tp_op_unsupported(l->ctx, op, "it is supported on scalars only");
  tp_result_type(l, op, 0);
  if (memory->parallel_depth > 0 &&
      (combiner == TP_OP_COUNT || tp_users_in_func(l, op->results.items[0]).count > 0))
    tp_op_unsupported(l->ctx, op, "what it does here depends on the order of parallel iterations");
  const size_t first = memory->accesses.count;
  const tp_expr *old =
      tp_load_element(l, touch_element(l, op, base, index, TP_UPDATES_ATOMICALLY), index);
  for (size_t i = first; i < memory->accesses.count; i++)
    memory->accesses.items[i].combiner = combiner;
  tp_set_scalar_result(l, op, 0, old);
  return old;
}

static void lower_update(tp_lowering *l, const tp_operation *op) {
  const tp_expr **index = indices_after(l, op, 1);
  const tp_memref *buffer = tp_buffer_operand(l, op, 1);
  const tp_attr *kind = tp_find_attr(&op->attrs, "kind");
  if (!kind) tp_op_invalid(l->ctx, op, "the attribute `kind` is missing");
  const tp_op combiner = tp_combiner_named(l, op, kind, buffer->type);
  const tp_expr *old = tp_wrapped(l, begin_update(l, op, 1, index, combiner));
  const tp_expr *value = tp_scalar_operand(l, op, 0, buffer->type);
  if (combiner != TP_OP_COUNT)
    value = tp_wrapped(l, tp_wrapping_binary(l->core, combiner, old, value));
  tp_store_at(l, buffer, index, tp_scalar(l->core, value));
}

static void parse_general_update(tp_parser *p, tp_operation *op) {
  parse_load(p, op);
  tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
}

static void lower_general_update(tp_lowering *l, const tp_operation *op) {
  const tp_expr **index = indices_after(l, op, 0);
  const tp_memref *buffer = tp_buffer_operand(l, op, 0);
  const tp_region *body = tp_op_region(l, op, 0, 1);
  tp_bind_scalar(l, body->arguments.items[0], begin_update(l, op, 0, index, TP_OP_COUNT));
  const tp_operation *yield = tp_lower_body(l, op, body, "memref.atomic_yield", 1);
  tp_store_at(l, buffer, index, tp_scalar(l->core, tp_scalar_operand(l, yield, 0, buffer->type)));
}

void tp_skip_prefetch_hints(tp_parser *p) {
  while (tp_accept(p, ",")) {
    tp_parse_word(p);
    if (tp_peek(p, "<")) tp_skip_group(p);
  }
}

static void parse_prefetch(tp_parser *p, tp_operation *op) {
  const tp_ssa *memref = tp_parse_element(p, op);
  tp_skip_prefetch_hints(p);
  tp_parse_type_after_properties(p, op, memref);
}

static void lower_prefetch(tp_lowering *l, const tp_operation *op) {
  indices_after(l, op, 0);
}

const tp_op_def tp_access_ops[] = {
    {"memref.atomic_rmw", parse_update, lower_update, .operands = 2, .is_variadic = true,
     .memory = TP_WRITES_BUFFERS, .properties = "kind"},
    {"memref.atomic_yield", tp_parse_yield, .operands = 1},
    {"memref.copy", parse_copy, lower_copy, .operands = 2, .memory = TP_WRITES_INITS},
    {"memref.generic_atomic_rmw", parse_general_update, lower_general_update, .operands = 1,
     .regions = 1, .is_variadic = true, .memory = TP_WRITES_BUFFERS},
    {"memref.load", parse_load, lower_load, .operands = 1, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "alignment nontemporal invariant"},
    {"memref.prefetch", parse_prefetch, lower_prefetch, .operands = 1, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "isDataCache isWrite localityHint"},
    {"memref.store", parse_store, lower_store, .operands = 2, .is_variadic = true,
     .memory = TP_WRITES_BUFFERS, .properties = "alignment nontemporal"},
    {0},
};
