/* Describing a packing, and deriving its generic. */
#include "maps/classify/packing.h"

#include "base/object.h"
#include "maps/classify/body.h"

#include <string.h>

static void add_part(tp_arena *arena, tp_packing *packing, tp_packing_part part) {
  for (size_t i = 0; i < TP_ABC; i++)
    part.axes[i].items = TP_COPY_ARRAY(arena, size_t, part.axes[i].items, part.axes[i].count);
  TP_PUSH(arena, packing->parts, part);
}

tp_packing *tp_standard_packing(tp_arena *arena, tp_claim form) {
  /* A part is its class, then its axes of A, B and C. */
  static const char *const forms[][7] = {
      {"m0,,0", "m2,,2", "n,0,1", "n,3,3", "k1,1,", "k3,2,"},
      {"m0,,0", "n,03,1", "k1,124,"},
      {"m0,,0", "m2,,2", "n,0,1", "n,3,3", "k1,1,", "k3,24,"},
      {"b0,0,", "m1,,0", "n,2,1", "k2,13,"},
  };
  if (form < TP_MM4D || form > TP_VNNI_BRMM3D) TP_REJECT(arena, "%d is no linalgx form", form);
  tp_packing *packing = TP_NEW(arena, tp_packing);
  packing->is_vnni = form != TP_MM4D;
  for (const char *const *text = forms[form - TP_MM4D]; *text; text++) {
    static const char classes[] = "bmnk";
    tp_packing_part part = {.loop_class = (tp_loop_class)(strchr(classes, **text) - classes)};
    size_t axes[TP_ABC][3];
    const char *at = *text;
    for (size_t i = 0; i < TP_ABC; i++) {
      part.axes[i].items = axes[i];
      for (at++; *at && *at != ','; at++) axes[i][part.axes[i].count++] = (size_t)(*at - '0');
    }
    add_part(arena, packing, part);
  }
  return packing;
}

tp_nest *tp_packed_nest(tp_arena *arena, const tp_packed_loops *packed,
                        const tp_operand_type types[TP_ABC]) {
  const size_t loop_count = packed->loops.count;
  tp_iterator iterators[TP_MAP_MAX_DIMS];
  const tp_affine_expr *results[TP_ABC][TP_MAP_MAX_DIMS] = {0};
  for (size_t i = 0; i < loop_count; i++) {
    const tp_packed_loop *loop = &packed->loops.items[i];
    iterators[i] = loop->axis[TP_C] == TP_NO_AXIS ? TP_REDUCTION : TP_PARALLEL;
    for (size_t operand = 0; operand < TP_ABC; operand++) {
      if (loop->axis[operand] == TP_NO_AXIS) continue;
      const tp_affine_expr **index = &results[operand][loop->axis[operand]];
      const tp_affine_expr *digit = tp_affine_dim(arena, i);
      *index = !*index ? digit
                       : tp_affine_binary(arena, TP_AFFINE_ADD,
                                          tp_affine_binary(arena, TP_AFFINE_MUL, *index,
                                                           tp_affine_constant(arena, loop->size)),
                                          digit);
    }
  }
  const tp_affine_map *maps[TP_ABC];
  for (size_t i = 0; i < TP_ABC; i++)
    maps[i] =
        tp_affine_simplify(arena, &(tp_affine_map){loop_count, 0, types[i].rank, results[i]}, NULL);
  tp_nest *nest = tp_nest_new(arena, maps, TP_ABC, iterators);
  tp_nest_assign_types(arena, nest, types);
  return nest;
}

static void *create(tp_arena *arena, const void *is_vnni) {
  tp_packing *packing = TP_NEW(arena, tp_packing);
  packing->is_vnni = *(const bool *)is_vnni;
  return packing;
}

tp_status tp_packing_create(tp_context *ctx, bool is_vnni, tp_packing **out_packing) {
  return tp_object_create(ctx, create, &is_vnni, out_packing);
}

static void *create_standard(tp_arena *arena, const void *form) {
  return tp_standard_packing(arena, *(const tp_claim *)form);
}

tp_status tp_packing_create_standard(tp_context *ctx, tp_claim form, tp_packing **out_packing) {
  return tp_object_create(ctx, create_standard, &form, out_packing);
}

void tp_packing_destroy(tp_packing *packing) {
  if (packing) tp_arena_release(&packing->storage);
}

const tp_packing_part *tp_packing_part_at(const tp_packing *packing, size_t position) {
  return position < packing->parts.count ? &packing->parts.items[position] : NULL;
}

bool tp_packing_is_vnni(const tp_packing *packing) {
  return packing->is_vnni;
}

typedef struct addition {
  tp_packing *packing;
  tp_packing_part part;
} addition;

static void add(void *argument) {
  addition *given = argument;
  add_part(&given->packing->storage, given->packing, given->part);
}

tp_status tp_packing_add_batch(tp_context *ctx, tp_packing *packing, size_t a, size_t b, size_t c) {
  const tp_packing_part part = {TP_CONTRACTION_BATCH, {{1, &a}, {1, &b}, {c != TP_NO_AXIS, &c}}};
  return tp_protect(ctx, add, &(addition){packing, part});
}

tp_status tp_packing_add(tp_context *ctx, tp_packing *packing, tp_loop_class loop_class,
                         const size_t *first, size_t first_count, const size_t *second,
                         size_t second_count) {
  if (loop_class < TP_CONTRACTION_M || loop_class > TP_CONTRACTION_K)
    return tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE, "a part belongs to M, N or K");
  tp_packing_part part = {.loop_class = loop_class};
  part.axes[loop_class == TP_CONTRACTION_N ? TP_B : TP_A] = (tp_packed_axes){first_count, first};
  part.axes[loop_class == TP_CONTRACTION_K ? TP_B : TP_C] = (tp_packed_axes){second_count, second};
  return tp_protect(ctx, add, &(addition){packing, part});
}

typedef struct derivation {
  const tp_packing *packing;
  const tp_operand_type *types;
  tp_packing_rule *broken;
} derivation;

static void *derive(tp_arena *arena, const void *argument) {
  const derivation *given = argument;
  const tp_packed_loops packed =
      tp_packing_loops(arena, given->packing, given->types, TP_CHECK_STRICTLY);
  *given->broken = packed.broken;
  if (packed.broken) TP_REJECT(arena, "%s", packed.message);
  tp_nest *nest = tp_packed_nest(arena, &packed, given->types);
  tp_add_matmul_body(arena, nest);
  return nest;
}

tp_status tp_packing_derive(tp_context *ctx, const tp_packing *packing,
                            const tp_operand_type types[3], tp_nest **out_nest,
                            tp_packing_rule *out_rule) {
  tp_packing_rule broken = TP_PACKING_VALID;
  const tp_status status =
      tp_object_create(ctx, derive, &(derivation){packing, types, &broken}, out_nest);
  if (out_rule) *out_rule = broken;
  return status;
}
