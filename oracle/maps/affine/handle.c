/* The functions of tileproof/affine.h. */
#include "base/object.h"
#include "maps/affine/algebra.h"

#include <inttypes.h>
#include <string.h>

_Static_assert((int)TP_MAP_CONSTANT == TP_AFFINE_CONSTANT && (int)TP_MAP_MOD == TP_AFFINE_MOD,
               "steps and expressions number their kinds alike");

static void record_steps(tp_arena *arena, tp_map *map, const tp_affine_expr *expr) {
  if (expr->left) {
    record_steps(arena, map, expr->left);
    record_steps(arena, map, expr->right);
  }
  TP_PUSH(arena, map->steps, (tp_map_step){(tp_map_op)expr->kind, expr->value});
}

tp_map *tp_map_new(tp_arena *arena, const tp_affine_map *map) {
  tp_affine_check_limits(arena->ctx, map, TP_NOWHERE);
  tp_map *made = TP_NEW(arena, tp_map);
  made->written = tp_affine_copy(arena, map);
  made->folded = tp_affine_fold(arena, made->written);
  made->text = tp_affine_text(arena, map);
  for (size_t i = 0; i < map->result_count; i++) record_steps(arena, made, map->results[i]);
  return made;
}

static void *parse(tp_arena *arena, const void *text) {
  const tp_source *source = tp_source_create(arena, "<map>", text, strlen(text));
  size_t at = 0;
  const tp_affine_map *map = tp_affine_read_attribute(arena, source, &at);
  tp_affine_check_limits(arena->ctx, map, (tp_loc){source, 0, 0});
  if (tp_skip_blanks(source, at) < source->size)
    tp_raise(arena->ctx, TP_INVALID_INPUT, (tp_loc){source, tp_skip_blanks(source, at), 1},
             "unexpected text after the affine map");
  return tp_map_new(arena, map);
}

tp_status tp_map_parse(tp_context *ctx, const char *text, tp_map **out_map) {
  return tp_object_create(ctx, parse, text, out_map);
}

typedef struct recipe {
  size_t dim_count, symbol_count;
  const tp_map_step *steps;
  size_t step_count;
} recipe;

typedef struct stacked {
  const tp_affine_expr *expr;
  bool has_dim;
} stacked;

static stacked build_leaf(tp_arena *arena, const recipe *given, size_t at) {
  const tp_map_step step = given->steps[at];
  const size_t count = step.op == TP_MAP_DIM ? given->dim_count : given->symbol_count;
  if (step.op == TP_MAP_CONSTANT ? step.value == INT64_MIN : (uint64_t)step.value >= count)
    TP_REJECT(arena, "step %zu: %" PRId64 " is out of range", at, step.value);
  const tp_affine_expr leaf = {.kind = (tp_affine_kind)step.op, .value = step.value};
  return (stacked){TP_COPY_ARRAY(arena, tp_affine_expr, &leaf, 1), step.op == TP_MAP_DIM};
}

static void *build(tp_arena *arena, const void *argument) {
  const recipe *given = argument;
  stacked *stack = TP_NEW_ARRAY(arena, stacked, given->step_count);
  size_t height = 0;
  for (size_t i = 0; i < given->step_count; i++) {
    const tp_map_op op = given->steps[i].op;
    if ((unsigned)op > TP_MAP_MOD) TP_REJECT(arena, "step %zu: %d is no operation", i, op);
    if (op < TP_MAP_ADD) {
      stack[height++] = build_leaf(arena, given, i);
      continue;
    }
    if (height < 2) TP_REJECT(arena, "step %zu: the operation needs two expressions", i);
    const stacked right = stack[--height], left = stack[height - 1];
    if (op != TP_MAP_ADD && right.has_dim && (op != TP_MAP_MUL || left.has_dim))
      TP_REJECT(arena, "step %zu: the expression is not affine", i);
    stack[height - 1] =
        (stacked){tp_affine_binary(arena, (tp_affine_kind)op, left.expr, right.expr),
                  left.has_dim || right.has_dim};
  }
  const tp_affine_expr **results = TP_NEW_ARRAY(arena, const tp_affine_expr *, height);
  for (size_t i = 0; i < height; i++) results[i] = stack[i].expr;
  return tp_map_new(arena,
                    &(tp_affine_map){given->dim_count, given->symbol_count, height, results});
}

tp_status tp_map_build(tp_context *ctx, size_t dim_count, size_t symbol_count,
                       const tp_map_step *steps, size_t step_count, tp_map **out_map) {
  return tp_object_create(ctx, build, &(recipe){dim_count, symbol_count, steps, step_count},
                          out_map);
}

void tp_map_destroy(tp_map *map) {
  if (map) tp_arena_release(&map->storage);
}

const char *tp_map_text(const tp_map *map) {
  return map->text;
}
const tp_map_step *tp_map_steps(const tp_map *map, size_t *out_count) {
  *out_count = map->steps.count;
  return map->steps.items;
}
size_t tp_map_dim_count(const tp_map *map) {
  return map->written->dim_count;
}
size_t tp_map_symbol_count(const tp_map *map) {
  return map->written->symbol_count;
}
size_t tp_map_result_count(const tp_map *map) {
  return map->written->result_count;
}
bool tp_map_is_same(const tp_map *a, const tp_map *b) {
  return tp_affine_same(a->folded, b->folded);
}
bool tp_map_is_projected_permutation(const tp_map *map) {
  return tp_affine_is_projected_permutation(map->folded);
}

tp_status tp_map_evaluate(tp_context *ctx, const tp_map *map, const int64_t *dims,
                          const int64_t *symbols, int64_t *out_results) {
  for (size_t i = 0; i < map->written->result_count; i++)
    if (!tp_affine_evaluate(map->written->results[i], dims, symbols, &out_results[i]))
      return tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE,
                     "result %zu overflows, or has a divisor that is not positive", i);
  return TP_OK;
}

static void *fold(tp_arena *arena, const void *argument) {
  const tp_map *map = argument;
  return tp_map_new(arena, map->folded);
}

tp_status tp_map_fold(tp_context *ctx, const tp_map *map, tp_map **out_map) {
  return tp_object_create(ctx, fold, map, out_map);
}

typedef struct bounded_map {
  const tp_map *map;
  const int64_t *sizes;
} bounded_map;

static void *simplify(tp_arena *arena, const void *argument) {
  const bounded_map *given = argument;
  return tp_map_new(arena, tp_affine_simplify(arena, given->map->written, given->sizes));
}

tp_status tp_map_simplify(tp_context *ctx, const tp_map *map, const int64_t *sizes,
                          tp_map **out_map) {
  return tp_object_create(ctx, simplify, &(bounded_map){map, sizes}, out_map);
}

static void *compose(tp_arena *arena, const void *argument) {
  const tp_map *const *maps = argument;
  return tp_map_new(arena, tp_affine_compose(arena, maps[0]->folded, maps[1]->folded));
}

tp_status tp_map_compose(tp_context *ctx, const tp_map *outer, const tp_map *inner,
                         tp_map **out_map) {
  return tp_object_create(ctx, compose, (const tp_map *[]){outer, inner}, out_map);
}

static void *invert(tp_arena *arena, const void *argument) {
  const tp_affine_map *map = ((const tp_map *)argument)->folded;
  if (map->symbol_count) TP_REJECT(arena, "a map with symbols cannot be inverted");
  const tp_affine_expr *results[TP_MAP_MAX_DIMS];
  for (size_t dim = 0; dim < map->dim_count; dim++) {
    const int position = tp_affine_position_of(map, dim);
    if (position == TP_NOT_A_DIM)
      TP_REJECT(arena, "the map cannot be inverted: no result is exactly d%zu", dim);
    results[dim] = tp_affine_dim(arena, (size_t)position);
  }
  return tp_map_new(arena, &(tp_affine_map){map->result_count, 0, map->dim_count, results});
}

tp_status tp_map_invert(tp_context *ctx, const tp_map *map, tp_map **out_map) {
  return tp_object_create(ctx, invert, map, out_map);
}
