/* Ops that change a tensor's type and keep its elements in order. */
#include "generator/steps.h"

static int choose_divisor(gen_builder *b, int size) {
  int divisor = size - gen_below(b, size);
  if (divisor == size && !gen_chance(b, 35)) divisor = (size + 1) / 2;
  while (size % divisor) divisor--;
  return divisor;
}

gen_value gen_expand(gen_builder *b, const gen_value *from) {
  if (from && (from->type.rank < 1 || from->type.rank > 4)) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 3);
  gen_type type = {.element = source.type.element};
  tp_text groups = {.arena = b->arena}, sizes = {.arena = b->arena};
  const int surely = gen_below(b, source.type.rank);
  for (int i = 0; i < source.type.rank; i++) {
    const gen_dim dim = source.type.dims[i];
    const bool is_split = (gen_chance(b, 20) && type.rank < 3) || i == surely;
    const int inner = is_split ? choose_divisor(b, dim.size) : 1;
    const int group[] = {type.rank, type.rank + 1};
    tp_append(&groups, "%s%s", i ? ", " : "", gen_list(b, group, 1 + is_split));
    const char *outer = tp_format(b->arena, "%d", dim.size / inner);
    if (dim.is_dynamic) outer = gen_dim_of(b, &source, i);
    if (dim.is_dynamic && inner > 1) {
      const char *divisor = gen_index(b, inner);
      outer = GEN_OP(b, "arith.divui %s, %s : index", outer, divisor);
    }
    tp_append(&sizes, "%s%s", i ? ", " : "", outer);
    type.dims[type.rank++] = (gen_dim){dim.size / inner, dim.is_dynamic};
    if (!is_split) continue;
    tp_append(&sizes, ", %d", inner);
    type.dims[type.rank++].size = inner;
  }
  return (gen_value){GEN_OP(b, "tensor.expand_shape %s [%s] output_shape [%s] : %s into %s",
                            source.name, groups.chars, sizes.chars, gen_type_text(b, &source.type),
                            gen_type_text(b, &type)),
                     type, source.packing};
}

gen_value gen_collapse(gen_builder *b, const gen_value *from) {
  if (from && from->type.rank < 2) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 2, 4);
  gen_type type = {.element = source.type.element};
  tp_text groups = {.arena = b->arena};
  const int surely = gen_between(b, 1, source.type.rank - 1);
  for (int i = 0; i < source.type.rank; i++) {
    const gen_dim dim = source.type.dims[i];
    if (i && (gen_chance(b, 25) || i == surely)) {
      type.dims[type.rank - 1].size *= dim.size;
      type.dims[type.rank - 1].is_dynamic |= dim.is_dynamic;
      tp_append(&groups, ", %d", i);
    } else {
      type.dims[type.rank++] = dim;
      tp_append(&groups, "%s[%d", i ? "], " : "", i);
    }
  }
  return (gen_value){GEN_OP(b, "tensor.collapse_shape %s [%s]] : %s into %s", source.name,
                            groups.chars, gen_type_text(b, &source.type), gen_type_text(b, &type)),
                     type, source.packing};
}

gen_value gen_cast(gen_builder *b, const gen_value *from) {
  if (from && !from->type.rank) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 4);
  gen_type type = source.type;
  const int surely = gen_below(b, type.rank);
  for (int i = 0; i < type.rank; i++) type.dims[i].is_dynamic ^= gen_chance(b, 30) || i == surely;
  return (gen_value){
      GEN_OP(b, "tensor.cast %s to %s", gen_typed(b, &source), gen_type_text(b, &type)), type,
      source.packing};
}
