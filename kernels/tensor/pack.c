#include "tensor/pack.h"

/* Both sides have the packed tensor's dimensions. Each of those is one digit of a plain index, and
 * the digits of an index come most significant first. */
typedef struct tiling {
  const tpk_call *call;
  const tpk_tensor *plain;
  int source[TP_STRIDED_MAX_RANK];     /* The plain dimension that each digit belongs to. */
  int64_t weight[TP_STRIDED_MAX_RANK]; /* What one step of the digit adds to that index. */
  const void *padding;
  tpk_copy_fn *copy;
  bool unpack;
} tiling;

static int next_digit(const tiling *t, int rank, int dim, int after) {
  int digit = after + 1;
  while (digit < rank && t->source[digit] != dim) digit++;
  return digit;
}

static tpk_tensor slice(tpk_tensor tensor, int digit, int64_t first, int64_t count) {
  tensor.data += first * tensor.stride[digit];
  tensor.size[digit] = count;
  return tensor;
}

/* Cuts the tensors into boxes that are all data or all padding, one plain dimension at a time.
 * Only the first `live` indices of `dim`, counted from `digit` on, hold data. */
static void move_boxes(const tiling *t, const tpk_tensor *packed, const tpk_tensor *plain, int dim,
                       int digit, int64_t live) {
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a tile size of 0 has been refused. */
  const int64_t whole = live / t->weight[digit], rest = live % t->weight[digit];
  if (whole > 0) {
    const tpk_tensor packed_box = slice(*packed, digit, 0, whole);
    const tpk_tensor plain_box = slice(*plain, digit, 0, whole);
    if (dim + 1 < t->plain->rank)
      move_boxes(t, &packed_box, &plain_box, dim + 1, next_digit(t, packed->rank, dim + 1, -1),
                 t->plain->size[dim + 1]);
    else if (t->unpack)
      t->copy(t->call, &plain_box, &packed_box);
    else
      t->copy(t->call, &packed_box, &plain_box);
  }
  if (rest > 0) {
    const tpk_tensor packed_box = slice(*packed, digit, whole, 1);
    const tpk_tensor plain_box = slice(*plain, digit, whole, 1);
    move_boxes(t, &packed_box, &plain_box, dim, next_digit(t, packed->rank, dim, digit), rest);
  }
  const int64_t used = whole + (rest > 0);
  if (t->padding && used < packed->size[digit]) {
    const tpk_tensor unused = slice(*packed, digit, used, packed->size[digit] - used);
    tpk_fill(t->call, &unused, t->padding);
  }
}

/* Gives the weights, and each plain dimension's whole tile size. */
static void weigh_digits(tiling *t, const tpk_tensor *packed, int64_t *out_tiles) {
  for (int dim = 0; dim < t->plain->rank; dim++) out_tiles[dim] = 1;
  for (int digit = packed->rank - 1; digit >= 0; digit--) {
    t->weight[digit] = out_tiles[t->source[digit]];
    if (digit >= t->plain->rank) out_tiles[t->source[digit]] *= packed->size[digit];
  }
}

static void move(const tiling *t, const tpk_tensor *packed) {
  if (!tpk_count(packed)) return;
  tpk_tensor plain = *packed;
  plain.data = t->plain->data;
  for (int digit = 0; digit < packed->rank; digit++) {
    const int dim = t->source[digit];
    const bool steps = t->weight[digit] < t->plain->size[dim];
    plain.stride[digit] = steps ? t->weight[digit] * t->plain->stride[dim] : 0;
  }
  move_boxes(t, packed, &plain, 0, next_digit(t, packed->rank, 0, -1), t->plain->size[0]);
}

void tpk_pack_panels(const tpk_call *call, char *to, const tpk_tensor *matrix, int64_t width,
                     int64_t k0) {
  const uint64_t zero = 0;
  const tpk_tensor shape = {
      .rank = 4,
      .size = {tpk_ceil_div(matrix->size[1], width), tpk_ceil_div(matrix->size[0], k0), width, k0}};
  const tpk_tensor panels = tpk_dense_like(&shape, matrix->type, to);
  move(&(tiling){call, matrix, {1, 0, 1, 0}, {width, k0, 1, 1}, &zero, tpk_copy, false}, &panels);
}

static tp_status read_attributes(tiling *t, const tpk_tensor *packed, const int64_t *inner_dims_pos,
                                 const int64_t *outer_dims_perm) {
  const int rank = t->plain->rank;
  if (packed->rank > rank && !inner_dims_pos)
    return tpk_fail(t->call, TP_INVALID_INPUT, "inner_dims_pos is missing");
  unsigned seen = 0;
  for (int digit = 0; digit < rank; digit++) {
    const int64_t dim = outer_dims_perm ? outer_dims_perm[digit] : digit;
    if (dim < 0 || dim >= rank || seen & 1U << dim)
      return tpk_fail(t->call, TP_INVALID_INPUT, "outer_dims_perm is not a permutation");
    seen |= 1U << dim;
    t->source[digit] = (int)dim;
  }
  for (int digit = rank; digit < packed->rank; digit++) {
    const int64_t dim = inner_dims_pos[digit - rank];
    if (dim < 0 || dim >= rank)
      return tpk_fail(t->call, TP_INVALID_INPUT, "inner_dims_pos is out of range");
    if (packed->size[digit] == 0) return tpk_fail(t->call, TP_INVALID_INPUT, "a tile size is 0");
    t->source[digit] = (int)dim;
  }
  return TP_OK;
}

static tp_status pack_or_unpack(const tp_strided *plain_view, const tp_strided *packed_view,
                                const int64_t *inner_dims_pos, const int64_t *outer_dims_perm,
                                const void *padding, bool unpack, tp_launch *launch) {
  tpk_call call;
  tpk_tensor plain, packed;
  tpk_tensor *input = unpack ? &packed : &plain, *output = unpack ? &plain : &packed;
  TPK_TRY(tpk_call_begin(&call, launch));
  TPK_TRY(tpk_check_input(&call, unpack ? packed_view : plain_view, input));
  TPK_TRY(tpk_check_output(&call, unpack ? plain_view : packed_view, output));
  TPK_TRY(tpk_check_apart(&call, input, output));
  if (plain.type != packed.type) return tpk_fail(&call, TP_INVALID_INPUT, "the types differ");
  if (plain.rank == 0 || packed.rank < plain.rank)
    return tpk_fail(&call, TP_INVALID_INPUT, "the ranks do not fit");

  tiling t = {&call, &plain, .padding = padding, .copy = tpk_copy_bulk, .unpack = unpack};
  int64_t tiles[TP_STRIDED_MAX_RANK];
  TPK_TRY(read_attributes(&t, &packed, inner_dims_pos, outer_dims_perm));
  weigh_digits(&t, &packed, tiles);
  for (int digit = 0; digit < plain.rank; digit++) {
    const int dim = t.source[digit];
    if (packed.size[digit] != tpk_ceil_div(plain.size[dim], tiles[dim]))
      return tpk_fail(&call, TP_INVALID_INPUT, "the number of tiles does not fit the plain shape");
    if (!unpack && !padding && plain.size[dim] % tiles[dim])
      return tpk_fail(&call, TP_INVALID_INPUT, "a partial tile needs a padding value");
  }
  move(&t, &packed);
  tpk_call_ran(&call, call.routines[0]->isa, "copy");
  return TP_OK;
}

tp_status tp_pack(const tp_strided *plain, const tp_strided *packed, const int64_t *inner_dims_pos,
                  const int64_t *outer_dims_perm, const void *padding, tp_launch *launch) {
  return pack_or_unpack(plain, packed, inner_dims_pos, outer_dims_perm, padding, false, launch);
}

tp_status tp_unpack(const tp_strided *packed, const tp_strided *plain,
                    const int64_t *inner_dims_pos, const int64_t *outer_dims_perm,
                    tp_launch *launch) {
  return pack_or_unpack(plain, packed, inner_dims_pos, outer_dims_perm, NULL, true, launch);
}
