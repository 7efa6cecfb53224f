/* Parsed ops as the loop nests that the classifiers take. */
#include "base/object.h"
#include "maps/classify/nest.h"
#include "mlir/dialects/linalg/structured.h"
#include "mlir/syntax/op_table.h"

#include <string.h>
#include <tileproof/structured.h>

typedef struct found_op {
  const tp_nest *nest;
  const tp_diagnostic *place;
} found_op;

struct tp_structured_ops {
  tp_arena storage;
  TP_LIST(found_op) found;
};

typedef struct finder {
  tp_arena *arena;
  tp_structured_ops *ops;
  const tp_operation *op; /* In hand, and what it becomes. */
  const tp_nest *nest;
} finder;

static tp_nest *nest_over(tp_arena *arena, const tp_operation *op, const tp_affine_map *const *maps,
                          const tp_ssa *const *operands, size_t count,
                          const tp_iterator *iterators) {
  tp_operand_type *types = TP_NEW_ARRAY(arena, tp_operand_type, count);
  for (size_t i = 0; i < count; i++) {
    const tp_type *type = operands[i]->type;
    tp_affine_check_limits(arena->ctx, maps[i], op->loc);
    if (maps[i]->dim_count != maps[0]->dim_count || maps[i]->result_count != type->rank)
      tp_op_invalid(arena->ctx, op, "the map of %s does not fit its rank, or the other maps",
                    operands[i]->name);
    types[i] = (tp_operand_type){type->dtype, type->rank, type->shape};
  }
  tp_nest *nest = tp_nest_new(arena, maps, count, iterators);
  tp_nest_assign_types(arena, nest, types);
  return nest;
}

static void remember(tp_table *numbers, const tp_ssa *value, size_t number) {
  tp_table_entry_at(numbers, value)->value = TP_COPY_ARRAY(numbers->arena, size_t, &number, 1);
}

static void add_body(tp_arena *arena, tp_nest *nest, const tp_region *body) {
  tp_table numbers = {.arena = arena};
  for (size_t i = 0; i < body->arguments.count; i++)
    remember(&numbers, body->arguments.items[i], i);
  for (size_t i = 0; i < body->ops.count; i++) {
    const tp_operation *op = body->ops.items[i];
    size_t *operands = TP_NEW_ARRAY(arena, size_t, op->operands.count);
    for (size_t j = 0; j < op->operands.count; j++) {
      const tp_ssa *value = op->operands.items[j];
      const size_t *number = tp_table_get_at(&numbers, value);
      /* A value from outside, or one of several results, is opaque to the matchers. */
      operands[j] =
          number ? *number
                 : tp_nest_push_op(arena, nest, (tp_body_op){"", value->type->dtype, 0, NULL});
    }
    const tp_ssa *result = op->results.count == 1 ? op->results.items[0] : NULL;
    const tp_dtype type = result ? result->type->dtype : TP_DTYPE_NONE;
    const size_t number =
        tp_nest_push_op(arena, nest, (tp_body_op){op->name, type, op->operands.count, operands});
    if (result) remember(&numbers, result, number);
  }
}

static const tp_nest *linalg_nest(tp_arena *arena, const tp_operation *op) {
  const tp_structured *view = tp_structured_of(arena, op);
  tp_iterator *iterators = TP_NEW_ARRAY(arena, tp_iterator, view->loop_count);
  for (size_t i = 0; i < view->loop_count; i++)
    iterators[i] = view->is_reduction[i] ? TP_REDUCTION : TP_PARALLEL;
  tp_nest *nest =
      nest_over(arena, op, view->maps, op->operands.items, op->operands.count, iterators);
  nest->output_count = view->init_count;
  if (view->body) add_body(arena, nest, view->body);
  return nest;
}

/* The nest of some of an op's operands, each with the entry of indexing_maps at its position. */
static const tp_nest *partial_nest(tp_arena *arena, const tp_operation *op, const size_t *positions,
                                   size_t count) {
  const tp_attr *list = tp_get_attr(arena->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  const tp_affine_map **maps = TP_NEW_ARRAY(arena, const tp_affine_map *, count);
  const tp_ssa **operands = TP_NEW_ARRAY(arena, const tp_ssa *, count);
  for (size_t i = 0; i < count; i++) {
    const size_t at = positions[i];
    if (at >= op->operands.count || at >= list->items.count || !list->items.items[at]->map)
      tp_op_invalid(arena->ctx, op, "it lacks an operand, or an indexing map for one");
    maps[i] = list->items.items[at]->map;
    operands[i] = op->operands.items[at];
  }
  return nest_over(arena, op, maps, operands, count, NULL);
}

static void convert(void *argument) {
  finder *f = argument;
  const tp_operation *op = f->op;
  const bool is_online = strcmp(op->name, "iree_linalg_ext.online_attention") == 0;
  if (tp_is_structured(op))
    f->nest = linalg_nest(f->arena, op);
  else if (strcmp(op->name, "vector.contract") == 0)
    f->nest = partial_nest(f->arena, op, (size_t[]){0, 1, 2}, 3);
  else if (is_online || strcmp(op->name, "iree_linalg_ext.attention") == 0)
    f->nest = partial_nest(f->arena, op,
                           (size_t[]){0, 1, 2, op->operands.count - (is_online ? 3 : 1)}, 4);
  else if ((!op->def || op->def == &tp_opaque_op) &&
           strncmp(op->name, "linalg.", strlen("linalg.")) == 0)
    tp_op_unsupported(f->arena->ctx, op, "tileproof does not know its maps");
}

static void visit(const tp_operation *op, void *user) {
  finder *f = user;
  tp_context *ctx = f->arena->ctx;
  f->op = op;
  f->nest = NULL;
  const tp_status status = tp_protect(ctx, convert, f);
  if (status == TP_UNSUPPORTED)
    TP_PUSH(f->arena, f->ops->found,
            (found_op){NULL, tp_diagnostic_copy(f->arena, &ctx->diagnostic)});
  else
    tp_propagate(ctx, status);
  if (f->nest)
    TP_PUSH(f->arena, f->ops->found,
            (found_op){f->nest, tp_diagnostic_create(f->arena, op->loc, op->name)});
}

static void *find(tp_arena *arena, const void *argument) {
  const tp_func *func = argument;
  finder f = {.arena = arena, .ops = TP_NEW(arena, tp_structured_ops)};
  tp_walk_ops(func->body, visit, &f);
  if (func->unsupported)
    TP_PUSH(
        arena, f.ops->found,
        (found_op){NULL, tp_diagnostic_create(arena, func->unsupported_loc, func->unsupported)});
  return f.ops;
}

tp_status tp_structured_ops_find(tp_context *ctx, const tp_func *func,
                                 tp_structured_ops **out_ops) {
  return tp_object_create(ctx, find, func, out_ops);
}

void tp_structured_ops_destroy(tp_structured_ops *ops) {
  if (ops) tp_arena_release(&ops->storage);
}

size_t tp_structured_ops_count(const tp_structured_ops *ops) {
  return ops->found.count;
}
const tp_nest *tp_structured_ops_nest(const tp_structured_ops *ops, size_t position) {
  return position < ops->found.count ? ops->found.items[position].nest : NULL;
}
const tp_diagnostic *tp_structured_ops_place(const tp_structured_ops *ops, size_t position) {
  return position < ops->found.count ? ops->found.items[position].place : NULL;
}
