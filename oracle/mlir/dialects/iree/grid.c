/* The grid of workgroups.
 *
 * Where `before` states its grid, or has not been split yet, a function that asks for its place
 * is the body of a parallel loop over the whole grid: a count that is too low leaves work undone,
 * and two workgroups must not race. Otherwise both sides are the work of one and the same
 * workgroup. That shows no race and no work that has moved to another workgroup, so there is a
 * variant in which both run on a whole grid of any size.
 */
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/iree/counts.h"
#include "mlir/dialects/iree/interface.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/canonical.h"

#include <string.h>

enum { ID, COUNT, SIZE };

static void lower_grid_op(tp_lowering *l, const tp_operation *op);
static void lower_hint(tp_lowering *l, const tp_operation *op);

static bool asks_for_place(const tp_operation *op) {
  return op->def && op->def->lower == lower_grid_op && op->def->code != SIZE;
}

static bool is_hint(const tp_operation *op) {
  return op->def && op->def->lower == lower_hint;
}

/* The prologue: ops of the entry block that are the same for every workgroup and write nothing. */

static bool may_be_hoisted(const tp_operation *op) {
  static const char names[] =
      "affine.apply affine.min affine.max affine.delinearize_index hal.interface.constant.load "
      "hal.interface.binding.subspan stream.binding.subspan util.assume.int "
      "memref.assume_alignment "
      "iree_tensor_ext.dispatch.workload.ordinal flow.dispatch.workload.ordinal vector.vscale";
  return op->def && op->def->lower && op->def != &tp_opaque_op && !op->regions.count &&
         (is_hint(op) || tp_lists_word(names, op->name) || strncmp(op->name, "arith.", 6) == 0);
}

typedef struct {
  tp_region prologue, rest;
} parts;

static parts split(tp_arena *arena, const tp_region *body) {
  parts found = {.prologue.arguments = body->arguments, .rest.next = body->next};
  tp_table later = {.arena = arena};
  for (size_t i = 0; i < body->ops.count; i++) {
    const tp_operation *op = body->ops.items[i];
    bool is_hoisted = may_be_hoisted(op);
    for (size_t k = 0; k < op->operands.count; k++)
      is_hoisted &= !tp_table_get_at(&later, op->operands.items[k]);
    for (size_t k = 0; !is_hoisted && k < op->results.count; k++)
      tp_table_entry_at(&later, op->results.items[k])->value = op;
    TP_PUSH(arena, (is_hoisted ? &found.prologue : &found.rest)->ops, op);
  }
  return found;
}

/* Planning */

typedef struct {
  size_t hint_count;
  bool uses_ids, has_workgroup_loop;
} census;

static void count_op(const tp_operation *op, void *user) {
  census *found = user;
  found->hint_count += is_hint(op);
  found->uses_ids |= asks_for_place(op);
  found->has_workgroup_loop |= tp_runs_on_workgroups(op);
}

static census census_of(const tp_region *body) {
  census found = {0};
  tp_walk_ops(body, count_op, &found);
  return found;
}

static void note_unknown(const tp_operation *op, void *has_unknown) {
  *(bool *)has_unknown |= op->def == &tp_opaque_op;
}

static bool is_readable(const tp_count_region *count) {
  bool has_unknown = !count->body || count->body->next;
  if (count->body) tp_walk_ops(count->body, note_unknown, &has_unknown);
  return !has_unknown;
}

static const tp_count_region *resolved_region_of(const tp_func *func) {
  const tp_count_region *count = tp_count_region_of(func);
  return count && !count->is_pending ? count : NULL;
}

/* A loop over workgroups has yet to be given a grid, whatever the export says. */
static void survey_side(tp_arena *arena, tp_dispatch_side *side) {
  const tp_func *func = side->func;
  const tp_count_region *count = tp_count_region_of(func);
  const census all = census_of(func->body);
  side->uses_ids = all.uses_ids;
  side->workload.arena = arena;
  if (all.has_workgroup_loop && !all.uses_ids) return;
  if (resolved_region_of(func)) {
    side->states_grid = is_readable(count);
  } else if (all.hint_count && !(count && count->splits_reduction)) {
    const parts found = split(arena, func->body);
    side->states_grid = census_of(&found.prologue).hint_count == all.hint_count;
  }
}

static const char *unread_text(tp_arena *arena, const tp_func *func) {
  const tp_count_region *count = resolved_region_of(func);
  return count && !is_readable(count) ? tp_canonical_span(arena, count->text) : "";
}

static bool can_run_whole(const tp_dispatch_interface *shared) {
  return !shared->sides[0].func->result_types.count && !shared->sides[1].func->result_types.count;
}

void tp_plan_grid(tp_arena *arena, tp_dispatch_interface *shared) {
  tp_dispatch_side *before = &shared->sides[0], *after = &shared->sides[1];
  survey_side(arena, before);
  survey_side(arena, after);
  if (strcmp(unread_text(arena, before->func), unread_text(arena, after->func)) != 0)
    tp_raise(arena->ctx, TP_UNSUPPORTED, after->func->loc,
             "the workgroup count of @%s has changed, and cannot be read", after->func->name);
  if (before->uses_ids && before->states_grid && !after->states_grid)
    tp_raise(arena->ctx, TP_UNSUPPORTED, after->func->loc,
             "the workgroup count of @%s is no longer stated", after->func->name);
  if (before->uses_ids && !before->states_grid && after->states_grid)
    tp_raise(arena->ctx, TP_UNSUPPORTED, after->func->loc,
             "the workgroup count of @%s is stated only in `after`", after->func->name);
  const bool is_known = before->states_grid || shared->runs_any_grid;
  shared->runs_whole_grid =
      can_run_whole(shared) && (before->uses_ids ? is_known : after->uses_ids);
}

/* Counts */

static const tp_expr *grid_input(tp_lowering *l, int role, int64_t dimension) {
  static const char *const names[] = {"id", "count", "size"};
  const char *name = tp_format(l->arena, "workgroup.%s[%lld]", names[role], (long long)dimension);
  const tp_expr *any = tp_convert(l->core, TP_OP_CASTU, TP_INDEX, tp_scalar_input(l, name, TP_I32));
  const tp_expr *most = tp_index(l->core, INT32_MAX);
  /* No input is lost by this, and the minimum gives the simplifier a bound. */
  TP_PRESUME(l, tp_le(l->core, any, most), "a grid is too large");
  return tp_binary(l->core, TP_OP_MIN, any, most);
}

/* Once the marks are gone, nothing says which of the function's sizes it is. */
static const tp_expr *unmarked_workload(tp_lowering *l, int64_t ordinal) {
  const tp_expr *size =
      tp_scalar_input(l, tp_format(l->arena, "workload(%lld)", (long long)ordinal), TP_INDEX);
  tp_note_assumption(l->function, "a workload is the size of a tensor");
  size = tp_binary(l->core, TP_OP_MAX, size, tp_index(l->core, 0));
  return tp_binary(l->core, TP_OP_MIN, size, tp_index(l->core, TP_MAX_ELEMENTS));
}

/* What the host passes to the count region is what `before` marks with that ordinal. */
static const tp_expr *workload_at(tp_lowering *l, const tp_operation *op, int64_t ordinal) {
  const tp_dispatch_interface *shared = tp_interface_of(l, op);
  const int64_t key[] = {(int64_t)shared->launch, ordinal};
  const tp_expr *marked = tp_table_get(&shared->sides[0].workload, key, sizeof key),
                *own = tp_table_get(&tp_dispatch_side_of(l, op)->workload, key, sizeof key);
  if (!marked) marked = unmarked_workload(l, ordinal);
  if (own) tp_require_of_callers(l, tp_eq(l->core, own, marked), "a workload is marked otherwise");
  return marked;
}

static void lower_count_region(tp_lowering *l, const tp_operation *op, const tp_region *body) {
  tp_dispatch_side *side = tp_dispatch_side_of(l, op);
  int64_t ordinal = 0;
  for (size_t i = 0; i < body->arguments.count; i++)
    if (body->arguments.items[i]->type->dtype == TP_INDEX)
      tp_bind_scalar(l, body->arguments.items[i], workload_at(l, op, ordinal++));
  const tp_operation *last = tp_lower_region(l, body);
  if (!last || last->operands.count != TP_GRID_RANK)
    tp_raise(l->ctx, TP_UNSUPPORTED, op->loc, "a workgroup count must give three sizes");
  for (size_t d = 0; d < TP_GRID_RANK; d++) side->grid[d] = tp_scalar_operand(l, last, d, TP_INDEX);
}

/* Once the hints have been lowered. A grid that is not stated may be any that `before` is defined
 * on. If only `after` is split, or a count cannot be read, a fault that is found may lie in a grid
 * that is never launched. */
static void settle_grid(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_dispatch_side *side = tp_dispatch_side_of(l, op);
  const tp_count_region *count = resolved_region_of(side->func);
  if (side->states_grid && count) lower_count_region(l, op, count->body);
  if (side->states_grid) return;
  const tp_dispatch_side *before = &tp_interface_of(l, op)->sides[0],
                         *user = before->uses_ids ? before : side;
  if (!before->uses_ids || count)
    tp_count_only_proof(l, op->loc, "a workgroup count that is not stated");
  tp_note_assumption(l->function, "the grid has one workgroup in each dimension that is not used");
  for (size_t d = 0; d < TP_GRID_RANK; d++) {
    const tp_expr *any = grid_input(l, COUNT, (int64_t)d);
    tp_dispatch_side_of(l, op)->grid[d] = user->uses_dimension[d]
                                              ? tp_binary(core, TP_OP_MAX, any, tp_index(core, 1))
                                              : tp_index(core, 1);
  }
}

/* The whole grid */

/* Its region's blocks end in the function's returns. */
static void lower_workgroups(tp_lowering *l, const tp_operation *op) {
  const tp_dispatch_side *side = tp_dispatch_side_of(l, op);
  const tp_expr *zero = tp_index(l->core, 0), *one = tp_index(l->core, 1);
  settle_grid(l, op);
  tp_region body = *op->regions.items[0];
  tp_range ranges[TP_GRID_RANK] = {0};
  for (size_t d = TP_GRID_RANK; d-- > 0;) {
    tp_bind_scalar(l, side->ids[d], zero);
    if (side->grid[d] == one) continue;
    ranges[body.arguments.count] = (tp_range){zero, side->grid[d], .step = one};
    TP_PUSH(l->arena, body.arguments, side->ids[d]);
  }
  tp_loop_nest nest = {op, body.arguments.count, .is_parallel = true};
  if (nest.rank && (nest.rank > 1 || !tp_begin_coalesced(l, &nest, ranges[0], &body)))
    tp_begin_ranges(l, &nest, ranges, &body);
  tp_lower_body(l, op, op->regions.items[0], "func.return", 0);
  if (nest.rank) tp_end_nest(l, &nest, NULL);
}

typedef struct {
  tp_context *ctx;
  tp_dispatch_side *side;
  tp_ssa *fresh;
} id_search;

static size_t dimension_of(tp_context *ctx, const tp_operation *op) {
  const int64_t dimension = tp_get_attr(ctx, op, "dimension", TP_ATTR_INTEGER)->number.integer;
  if ((uint64_t)dimension >= TP_GRID_RANK) tp_op_invalid(ctx, op, "a grid has three dimensions");
  return (size_t)dimension;
}

/* The first result that is an id is the loop's variable, so that what the body divides off it
 * shows. */
static void note_id(const tp_operation *op, void *user) {
  id_search *search = user;
  if (!asks_for_place(op) || op->results.count != 1) return;
  const size_t d = dimension_of(search->ctx, op);
  search->side->uses_dimension[d] = true;
  search->fresh[d].name = op->results.items[0]->name;
  if (op->def->code == ID && search->side->ids[d] == &search->fresh[d])
    search->side->ids[d] = op->results.items[0];
}

static const tp_func *on_whole_grid(tp_arena *arena, tp_dispatch_side *side) {
  static const tp_op_def row = {"the grid", NULL, lower_workgroups, .regions = 1};
  const tp_func *func = tp_with_recovered_loops(arena, side->func);
  id_search search = {arena->ctx, side, TP_NEW_ARRAY(arena, tp_ssa, TP_GRID_RANK)};
  for (size_t d = 0; d < TP_GRID_RANK; d++) {
    search.fresh[d].type = tp_scalar_type(arena, TP_INDEX);
    side->ids[d] = &search.fresh[d];
  }
  tp_walk_ops(func->body, note_id, &search);
  parts *found = TP_NEW(arena, parts);
  *found = split(arena, func->body);
  tp_operation *ops = TP_NEW_ARRAY(arena, tp_operation, 2);
  ops[0] = (tp_operation){row.name, &row, .loc = func->loc};
  ops[1] = (tp_operation){"func.return", tp_find_op("func.return"), .loc = func->loc};
  TP_PUSH(arena, ops[0].regions, &found->rest);
  for (size_t i = 0; i < 2; i++) TP_PUSH(arena, found->prologue.ops, &ops[i]);
  tp_func *copy = TP_COPY_ARRAY(arena, tp_func, func, 1);
  copy->body = &found->prologue;
  return copy;
}

/* Where the grid is no loop, it must stay as it was. One that is not stated yet is one workgroup.
 */
static void keep_grid(tp_lowering *l, const tp_dispatch_interface *shared,
                      const tp_operation *last) {
  const tp_dispatch_side *before = &shared->sides[0], *own = tp_dispatch_side_of(l, last);
  if (own->states_grid) settle_grid(l, last);
  /* The host cannot ask for vscale, so it counts with one that it is told. */
  if (own == before && own->states_grid && l->function->is_scalable)
    tp_count_only_proof(l, last->loc, "a workgroup count that depends on vscale");
  if (own == before || !own->states_grid || before->states_grid || before->uses_ids) return;
  l->core->loc = own->func->loc;
  for (size_t d = 0; d < TP_GRID_RANK; d++)
    tp_limit(l->function, tp_eq(l->core, own->grid[d], tp_index(l->core, 1)),
             "the grid has become other than one workgroup");
}

const tp_operation *tp_lower_on_grid(tp_lowering *l, tp_dispatch_interface *shared) {
  tp_dispatch_side *side = &shared->sides[!tp_is_first_side(l)];
  const bool is_split =
      side->uses_ids || shared->sides[0].uses_ids || (side->states_grid && !tp_is_first_side(l));
  memset(side->grid, 0, sizeof side->grid);
  if (shared->runs_whole_grid && is_split)
    return tp_lower_func_body(l, on_whole_grid(l->arena, side));
  const tp_operation *last = tp_lower_func_body(l, side->func);
  if (!shared->runs_whole_grid) keep_grid(l, shared, last);
  return last;
}

/* Ops */

static void parse_grid_op(tp_parser *p, tp_operation *op) {
  tp_expect(p, "[");
  tp_set_integer(p, op, "dimension", tp_parse_integer(p));
  tp_expect(p, "]");
  if (tp_accept(p, "upper_bound")) tp_set_integer(p, op, "upper_bound", tp_parse_integer(p));
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

static const tp_expr *place_of_one_workgroup(tp_lowering *l, const tp_operation *op, size_t d) {
  tp_core *core = l->core;
  const int role = op->def->code;
  if (role != SIZE && !tp_interface_of(l, op)->sides[0].uses_ids)
    tp_op_unsupported(l->ctx, op, "it is not supported in a function with results");
  if (role == SIZE) {
    tp_count_only_proof(l, op->loc,
                        "the size of a workgroup, which a pass may take from elsewhere,");
  } else {
    tp_note_assumption(l->function, "both run on one grid, whose workgroups do not race");
    l->function->is_one_workgroup = can_run_whole(tp_interface_of(l, op));
  }
  const tp_expr *value = grid_input(l, role, (int64_t)d), *one = tp_index(core, 1);
  const tp_expr *bound = role == ID ? grid_input(l, COUNT, (int64_t)d) : value;
  const tp_expr *least = role == ID ? tp_add(core, value, one) : value;
  tp_require_of_callers(l, tp_and(core, tp_le(core, one, least), tp_le(core, least, bound)),
                        "a workgroup is outside the grid");
  return value;
}

static void lower_grid_op(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_dispatch_side *side = tp_dispatch_side_of(l, op);
  const int role = op->def->code;
  const size_t d = dimension_of(l->ctx, op);
  const tp_expr *value = side->grid[d];
  if (role == SIZE && tp_workgroup_size(l, op, d))
    value = tp_workgroup_size(l, op, d);
  else if (role == SIZE || !tp_interface_of(l, op)->runs_whole_grid)
    value = place_of_one_workgroup(l, op, d);
  else if (role == ID)
    value = tp_scalar_of(l, side->ids[d]);
  if (tp_has_attr(op, "upper_bound")) {
    const int64_t bound = tp_get_attr(l->ctx, op, "upper_bound", TP_ATTR_INTEGER)->number.integer;
    tp_require_of_callers(l, (role == ID ? tp_lt : tp_le)(core, value, tp_index(core, bound)),
                          "the grid is larger than its upper bound");
  }
  tp_set_scalar_result(l, op, 0, value);
}

static void parse_hint(tp_parser *p, tp_operation *op) {
  tp_accept(p, "sizes");
  tp_parse_mixed_list(p, op, "static_sizes", "()");
  tp_parse_attr_dict(p, op);
}

/* The grid is the largest of the hints in each dimension. */
static void lower_hint(tp_lowering *l, const tp_operation *op) {
  tp_dispatch_side *side = tp_dispatch_side_of(l, op);
  size_t next = 0;
  const tp_exprs sizes = tp_mixed_list(l, op, "static_sizes", &next);
  if (sizes.count > TP_GRID_RANK) tp_op_invalid(l->ctx, op, "a grid has three dimensions");
  if (!side->states_grid && !resolved_region_of(side->func) && !side->uses_ids)
    tp_op_unsupported(l->ctx, op, "it is supported only where all workgroups see the same sizes");
  for (size_t d = 0; side->states_grid && d < TP_GRID_RANK; d++) {
    const tp_expr *size = d < sizes.count ? sizes.items[d] : tp_index(l->core, 1);
    side->grid[d] = side->grid[d] ? tp_binary(l->core, TP_OP_MAX, side->grid[d], size) : size;
  }
}

/* `%value, ordinal : index` */
static void parse_ordinal(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const tp_ssa *value = tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_set_integer(p, op, "ordinal", tp_parse_integer(p));
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type_of(p, value));
}

static void lower_ordinal(tp_lowering *l, const tp_operation *op) {
  const tp_expr *value = tp_scalar_operand(l, op, 0, TP_INDEX);
  const int64_t ordinal = tp_get_attr(l->ctx, op, "ordinal", TP_ATTR_INTEGER)->number.integer;
  if (l->func->name == l->function->name && !l->function->scope) {
    const int64_t key[] = {(int64_t)tp_interface_of(l, op)->launch, ordinal};
    tp_table_entry_for(&tp_dispatch_side_of(l, op)->workload, key, sizeof key)->value = value;
  }
  tp_set_results(l, op, tp_operand_bindings(l, op, 0, 1));
}

#define GRID_OP(name, role)                                                                        \
  { name, parse_grid_op, lower_grid_op, .code = (role), .properties = "dimension upper_bound" }
#define ORDINAL(name)                                                                              \
  { name, parse_ordinal, lower_ordinal, .operands = 1, .properties = "ordinal" }

const tp_op_def tp_grid_ops[] = {
    GRID_OP("hal.interface.workgroup.id", ID),
    GRID_OP("hal.interface.workgroup.count", COUNT),
    GRID_OP("hal.interface.workgroup.size", SIZE),
    ORDINAL("iree_tensor_ext.dispatch.workload.ordinal"),
    ORDINAL("flow.dispatch.workload.ordinal"),
    {"iree_codegen.workgroup_count_hint", parse_hint, lower_hint, .is_variadic = true,
     .properties = "static_sizes"},
    {"iree_codegen.yield", tp_parse_yield, .is_variadic = true},
    {"hal.return", tp_parse_yield, .is_variadic = true},
    {"stream.return", tp_parse_yield, .is_variadic = true},
    {0},
};
