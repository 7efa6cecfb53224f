/* Ops that take a part of a tensor, or make it a part of a larger one. */
#include "generator/steps.h"

/* A number in an op's list: mostly in place, sometimes a value that a compiler must fold. */
static const char *list_entry(gen_builder *b, int value, bool is_value) {
  return is_value ? gen_index(b, value) : tp_format(b->arena, "%d", value);
}

gen_value gen_pad(gen_builder *b, const gen_value *from) {
  static const int amounts[] = {0, 0, 0, 1, 2, 3};
  if (from && !from->type.rank) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 3);
  const char *element = tp_dtype_name(source.type.element);
  gen_type type = source.type;
  tp_text lows = {.arena = b->arena}, highs = {.arena = b->arena}, indices = {.arena = b->arena};
  const bool pads_low = gen_chance(b, 55), is_kept = gen_chance(b, 10);
  const bool depends_on_index = gen_chance(b, 8) && !tp_is_float(type.element);
  const int surely = gen_below(b, type.rank);
  for (int i = 0; i < type.rank; i++) {
    const int low = GEN_PICK(b, amounts) * pads_low;
    int high = GEN_PICK(b, amounts);
    if (i == surely && !low && !high) high = 1;
    const bool is_value = gen_chance(b, b->dynamic_percent / 3);
    tp_append(&lows, "%s%d", i ? ", " : "", low);
    tp_append(&highs, "%s%s", i ? ", " : "", list_entry(b, high, is_value));
    tp_append(&indices, "%s%%i%d: index", i ? ", " : "", i);
    type.dims[i].size += low + high;
    type.dims[i].is_dynamic |= is_value;
  }
  const char *padding = depends_on_index ? NULL : gen_scalar(b, type.element);
  const char *name = GEN_OP(b, "tensor.pad %s %slow[%s] high[%s] {", source.name,
                            is_kept ? "nofold " : "", lows.chars, highs.chars);
  GEN_LINE(b, "^bb0(%s):", indices.chars);
  b->writer.depth++;
  if (!padding) padding = GEN_OP(b, "arith.index_cast %%i%d : index to %s", surely, element);
  GEN_LINE(b, "tensor.yield %s : %s", padding, element);
  b->writer.depth--;
  GEN_LINE(b, "} : %s to %s", gen_type_text(b, &source.type), gen_type_text(b, &type));
  gen_add_subject(b, "tensor.pad", &type);
  return (gen_value){name, type, source.packing};
}

typedef struct {
  tp_text offsets, sizes, strides;
} slice;

static slice begin_slice(gen_builder *b) {
  const tp_text text = {.arena = b->arena};
  return (slice){text, text, text};
}

static void add_range(gen_builder *b, slice *s, int offset, const char *size, int stride) {
  const char *comma = s->sizes.length ? ", " : "";
  tp_append(&s->offsets, "%s%s", comma, list_entry(b, offset, gen_chance(b, 8)));
  tp_append(&s->sizes, "%s%s", comma, size);
  tp_append(&s->strides, "%s%d", comma, stride);
}

static const char *slice_text(gen_builder *b, const slice *s) {
  return tp_format(b->arena, "[%s] [%s] [%s]", s->offsets.chars, s->sizes.chars, s->strides.chars);
}

static const char *size_of(gen_builder *b, const gen_value *value, int dim) {
  const gen_dim *size = &value->type.dims[dim];
  return size->is_dynamic ? gen_dim_of(b, value, dim) : list_entry(b, size->size, false);
}

gen_value gen_extract_slice(gen_builder *b, const gen_value *from) {
  if (from && !from->type.rank) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 4);
  gen_type type = {.element = source.type.element};
  slice s = begin_slice(b);
  const bool drops_units = gen_chance(b, 40), starts_at_zero = !gen_chance(b, 65);
  for (int i = 0; i < source.type.rank; i++) {
    gen_dim dim = source.type.dims[i];
    if (gen_chance(b, 40)) {
      add_range(b, &s, 0, size_of(b, &source, i), 1);
    } else {
      const int offset = gen_below(b, starts_at_zero ? 1 : dim.size);
      const int stride = gen_chance(b, 20) ? 2 : 1, room = (dim.size - offset - 1) / stride + 1;
      dim.size = gen_between(b, 1, room);
      dim.is_dynamic = gen_chance(b, b->dynamic_percent / 3);
      add_range(b, &s, offset, list_entry(b, dim.size, dim.is_dynamic), stride);
    }
    if (!drops_units || dim.size != 1 || dim.is_dynamic) type.dims[type.rank++] = dim;
  }
  return (gen_value){GEN_OP(b, "tensor.extract_slice %s%s : %s to %s", source.name,
                            slice_text(b, &s), gen_type_text(b, &source.type),
                            gen_type_text(b, &type)),
                     type, source.packing};
}

/* Places `source` in a larger tensor. */
static gen_type surround(gen_builder *b, const gen_value *source, slice *s) {
  gen_type type = {.element = source->type.element};
  const int rank = source->type.rank, position = gen_below(b, rank + 1);
  const int added = (gen_chance(b, 30) && rank < 5) || !rank ? position : -1;
  for (int i = 0, kept = 0; kept < rank || i == added; i++) {
    const gen_dim dim = i == added ? (gen_dim){1, false} : source->type.dims[kept];
    const int margin = gen_below(b, 4) * 3 / 4, offset = gen_below(b, margin + 1);
    const int stride = gen_chance(b, 15) && dim.size < 6 ? 2 : 1;
    add_range(b, s, offset, i == added ? "1" : size_of(b, source, kept++), stride);
    type.dims[type.rank++] = (gen_dim){(dim.size - 1) * stride + 1 + margin, dim.is_dynamic};
  }
  return type;
}

/* Chooses a part of `whole` to overwrite. */
static gen_type carve(gen_builder *b, const gen_type *whole, slice *s) {
  gen_type type = *whole;
  for (int i = 0; i < type.rank; i++) {
    const int offset = gen_below(b, whole->dims[i].size);
    type.dims[i] = (gen_dim){gen_between(b, 1, whole->dims[i].size - offset), false};
    add_range(b, s, offset, list_entry(b, type.dims[i].size, false), 1);
  }
  return type;
}

gen_value gen_insert_slice(gen_builder *b, const gen_value *from) {
  const bool is_destination = gen_chance(b, 35);
  gen_value part = gen_source(b, from, 1, 3), whole = part;
  slice s = begin_slice(b);
  if (is_destination && whole.type.rank) {
    const gen_type type = carve(b, &whole.type, &s);
    part = gen_operand(b, &type);
  } else {
    const gen_type type = surround(b, &part, &s);
    whole = gen_operand(b, &type);
  }
  whole.name =
      GEN_OP(b, "tensor.insert_slice %s into %s%s : %s into %s", part.name, whole.name,
             slice_text(b, &s), gen_type_text(b, &part.type), gen_type_text(b, &whole.type));
  return whole;
}

gen_value gen_concat(gen_builder *b, const gen_value *from) {
  if (from && !from->type.rank) return GEN_NO_VALUE;
  gen_value parts[2] = {gen_source(b, from, 1, 3)};
  gen_type type = parts[0].type;
  const int axis = gen_below(b, type.rank), first = gen_chance(b, 40);
  type.dims[axis] = gen_any_dim(b, 4);
  parts[1] = gen_operand(b, &type);
  type.dims[axis].size += parts[0].type.dims[axis].size;
  type.dims[axis].is_dynamic |= parts[0].type.dims[axis].is_dynamic;
  return (gen_value){GEN_OP(b, "tensor.concat dim(%d) %s, %s : (%s, %s) -> %s", axis,
                            parts[first].name, parts[!first].name,
                            gen_type_text(b, &parts[first].type),
                            gen_type_text(b, &parts[!first].type), gen_type_text(b, &type)),
                     type, NULL};
}
