#include "mlir/dialects/iree/intrinsics.h"

#include "base/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The digits of each operand, innermost first. A letter is an axis, and a capital lies across
 * threads. A letter without a size has what the others leave of its axis, unless that is 1 on a
 * GPU. The scales lie as their operand does, without its block. */
struct tp_register_layout {
  const char *lhs, *rhs, *sum;
};

static const struct tp_register_layout mfma_16 = {"k M16 K4", "k N16 K4", "m4 N16 M4"},
                                       mfma_f64 = {"M16 K4", "N16 K4", "N16 M4 m4"},
                                       mfma_32 = {"k M32 K2", "k N32 K2", "m4 N32 M2 m4"},
                                       scaled_16 = {"b32 M16 K4", "b32 N16 K4", "m4 N16 M4"},
                                       scaled_32 = {"b32 M32 K2", "b32 N32 K2", "m4 N32 M2 m4"},
                                       rdna3 = {"k16 M16 K1", "k16 N16 K1", "N16 M2 m8"},
                                       rdna4 = {"k M16 K2", "k N16 K2", "m8 N16 M2"},
                                       mma_sync = {"k K4 M8 m2 k2", "k K4 N8 k2", "n2 N4 M8 m2"},
                                       row_major = {"k m", "k n", "n m"},
                                       vnni_16 = {"k m", "k n", "n4 m4 n4 m4"};

enum { BLOCK_SIZE = 32, ANY_WIDTH = 127 };

const tp_intrinsic tp_intrinsics[] = {
    {"MFMA_SCALE", 16, 16, 128, ANY_WIDTH, &scaled_16},
    {"MFMA_SCALE", 32, 32, 64, ANY_WIDTH, &scaled_32},
    {"MFMA_F64", 16, 16, 4, 64, &mfma_f64},
    {"MFMA", 16, 16, 4, 32, &mfma_16},
    {"MFMA", 16, 16, 8, 16, &mfma_16},
    {"MFMA", 16, 16, 16, 16 | 8, &mfma_16},
    {"MFMA", 16, 16, 32, 16 | 8, &mfma_16},
    {"MFMA", 16, 16, 64, 8, &mfma_16},
    {"MFMA", 16, 16, 128, 8, &mfma_16},
    {"MFMA", 32, 32, 4, 16, &mfma_32},
    {"MFMA", 32, 32, 8, 16 | 8, &mfma_32},
    {"MFMA", 32, 32, 16, 16 | 8, &mfma_32},
    {"MFMA", 32, 32, 32, 8, &mfma_32},
    {"MFMA", 32, 32, 64, 8, &mfma_32},
    {"WMMAR3", 16, 16, 16, 16 | 8, &rdna3},
    {"WMMAR4", 16, 16, 16, 16 | 8, &rdna4},
    {"WMMA", 16, 16, 4, 32, &rdna4},
    {"WMMA", 16, 16, 32, 16, &rdna4},
    {"WMMA", 16, 16, 64, 8, &rdna4},
    {"WMMA", 16, 16, 128, 8, &rdna4},
    {"NV_MMA_SYNC", 16, 8, 16, 16, &mma_sync},
    {"NV_MMA_SYNC", 16, 8, 32, 8, &mma_sync},
    {"MMA_X86", 1, 8, 1, 64 | 32, &row_major},
    {"MMA_X86", 8, 1, 1, 64 | 32, &row_major},
    {"MMA_X86", 1, 16, 1, 32 | 16, &row_major},
    {"MMA_X86", 16, 1, 1, 32 | 16, &row_major},
    {"MMA_X86", 1, 32, 1, 16, &row_major},
    {"MMA_X86", 32, 1, 1, 16, &row_major},
    {"MMA_X86", 1, 16, 2, 16 | 8, &row_major},
    {"MMA_X86", 16, 1, 2, 16 | 8, &row_major},
    {"MMA_X86", 1, 16, 4, 8, &row_major},
    {"MMA_X86", 16, 1, 4, 8, &row_major},
    {"MMA_X86", 16, 16, 2, 8, &vnni_16},
    {"MMA_GENERIC", 1, 1, 1, ANY_WIDTH, &row_major},
    {0},
};

static bool is_of_family(const char *name, const char *family) {
  const size_t length = strlen(family);
  return tp_starts_with(name, family) && (name[length] == '_' || !name[length]);
}

bool tp_runs_on_cpu(const tp_intrinsic *intrinsic) {
  return is_of_family(intrinsic->family, "MMA");
}

bool tp_takes_scales(const tp_intrinsic *intrinsic) {
  return is_of_family(intrinsic->family, "MFMA_SCALE");
}

/* Tiles */

int64_t tp_tile_extent(const tp_tile *tile, tp_axis axis) {
  int64_t extent = 1;
  for (size_t i = 0; i < tile->rank; i++)
    if (tile->digits[i].axis == axis) extent *= tile->digits[i].size;
  return extent;
}

const tp_expr *tp_digit_of(tp_core *core, const tp_digit *digit, const tp_expr *coordinate) {
  return tp_mod(core, tp_floordiv(core, coordinate, tp_index(core, digit->stride)),
                tp_index(core, digit->size));
}

/* Adds the most significant digit of an axis, as the outermost dimension. */
static void widen(tp_tile *tile, tp_axis axis, int64_t size, bool is_across_threads) {
  TP_ASSERT(tile->rank < TP_MAX_DIGITS);
  const tp_digit digit = {axis, size, tp_tile_extent(tile, axis), is_across_threads};
  memmove(tile->digits + 1, tile->digits, tile->rank++ * sizeof digit);
  tile->digits[0] = digit;
}

static void swap_digits(tp_tile *tile, size_t a, size_t b) {
  const tp_digit first = tile->digits[a];
  tile->digits[a] = tile->digits[b];
  tile->digits[b] = first;
}

/* Moves the outermost dimension to just within the last one that lies across threads. */
static void interleave(tp_tile *tile) {
  size_t last = tile->rank - 1;
  while (last && !tile->digits[last].is_across_threads) last--;
  for (size_t i = 0; i < last; i++) swap_digits(tile, i, i + 1);
}

static void put_in_row_major_order(tp_tile *tile) {
  for (size_t i = 1; i < tile->rank; i++) {
    for (size_t j = i; j > 0; j--) {
      const tp_digit *outer = &tile->digits[j - 1], *inner = &tile->digits[j];
      if (outer->axis == inner->axis ? outer->stride < inner->stride : outer->axis > inner->axis)
        swap_digits(tile, j - 1, j);
    }
  }
}

static tp_axis axis_named(char letter) {
  static const char letters[] = "_mnkb";
  return (tp_axis)(strchr(letters, tolower(letter)) - letters);
}

static tp_tile tile_of_pattern(const tp_mma *mma, const char *pattern, bool has_block) {
  tp_tile tile = {0};
  for (const char *at = pattern; *at; at++) {
    if (!isalpha(*at) || (*at == 'b' && !has_block)) continue;
    const tp_axis axis = axis_named(*at);
    int64_t size = strtol(at + 1, NULL, 10);
    if (!size) {
      size = mma->extents[axis];
      for (const char *other = at + 1; *other; other++)
        if (tolower(*other) == *at) size /= strtol(other + 1, NULL, 10);
      if (size == 1 && !tp_runs_on_cpu(mma->intrinsic)) continue;
    }
    widen(&tile, axis, size, isupper(*at));
  }
  return tile;
}

static bool is_left(tp_mma_role role) {
  return role == TP_MMA_LHS || role == TP_MMA_LHS_SCALES;
}

/* One instruction's tile, within its repeats, within the subgroups. */
static tp_tile data_tile(const tp_mma *mma, tp_mma_role role) {
  const struct tp_register_layout *registers = mma->intrinsic->registers;
  const char *input = is_left(role) ? registers->lhs : registers->rhs;
  tp_tile tile =
      tile_of_pattern(mma, role == TP_MMA_SUM ? registers->sum : input, role <= TP_MMA_RHS);
  /* Rows that are 4 apart share a register. */
  if (registers == &vnni_16 && role == TP_MMA_SUM) swap_digits(&tile, 0, 2);
  const tp_axis axes[] = {role == TP_MMA_SUM ? TP_AXIS_N : TP_AXIS_K,
                          role == TP_MMA_SUM || is_left(role) ? TP_AXIS_M : TP_AXIS_N};
  for (size_t i = 0; i < TP_COUNT(axes); i++) {
    if (mma->repeats[axes[i]] == 1) continue;
    widen(&tile, axes[i], mma->repeats[axes[i]], false);
    if (mma->interleaved[axes[i]] >> role & 1) interleave(&tile);
  }
  for (size_t i = 0; i < TP_COUNT(axes); i++)
    if (mma->subgroups[axes[i]] > 1) widen(&tile, axes[i], mma->subgroups[axes[i]], true);
  if (mma->unswizzled >> role & 1) put_in_row_major_order(&tile);
  return tile;
}

tp_tile tp_mma_tile(const tp_mma *mma, tp_mma_role role) {
  if (mma->intrinsic) return data_tile(mma, role);
  static const char *const axes_of[] = {"bkm_", "nbk_", "km", "nk", "nm_"}; /* Innermost first. */
  tp_tile tile = {0};
  for (const char *at = axes_of[role]; *at; at++)
    if (mma->extents[axis_named(*at)])
      widen(&tile, axis_named(*at), mma->extents[axis_named(*at)], false);
  return tile;
}

/* Attributes */

tp_mma tp_single_mma(const tp_intrinsic *intrinsic) {
  tp_mma mma = {
      intrinsic->family, {0, intrinsic->m, intrinsic->n, intrinsic->k}, .intrinsic = intrinsic};
  if (tp_takes_scales(intrinsic)) mma.extents[TP_AXIS_K] /= mma.extents[TP_AXIS_BLOCK] = BLOCK_SIZE;
  for (size_t axis = 0; axis < TP_AXIS_COUNT; axis++) mma.repeats[axis] = mma.subgroups[axis] = 1;
  return mma;
}

/* A name holds `_MxNxK`, and then `xNB` for a batch of N. */
static bool read_shape(const char *name, int64_t *extents) {
  while (*name && !(name[0] == '_' && isdigit((unsigned char)name[1]))) name++;
  char *at = (char *)name;
  for (tp_axis axis = TP_AXIS_M; axis <= TP_AXIS_K; axis++) {
    if (*at != (axis == TP_AXIS_M ? '_' : 'x')) return false;
    extents[axis] = strtoll(at + 1, &at, 10);
    if (extents[axis] < 1 || extents[axis] > TP_MAX_FACTOR) return false;
  }
  const int64_t last = *at == 'x' ? strtoll(at + 1, &at, 10) : 0;
  extents[TP_AXIS_BATCH] = *at == 'B' ? last : 0;
  return (uint64_t)last <= TP_MAX_FACTOR && (*at == 'B' || *at == '_');
}

static const tp_intrinsic *intrinsic_named(const char *name, const int64_t *extents) {
  for (const tp_intrinsic *row = tp_intrinsics; row->family; row++)
    if (is_of_family(name, row->family) && row->m == extents[TP_AXIS_M] &&
        row->n == extents[TP_AXIS_N] && row->k == extents[TP_AXIS_K] && !extents[TP_AXIS_BATCH])
      return row;
  return NULL;
}

/* The axis that a key such as `intrinsics_m` ends in, if it starts with `prefix`. */
static bool is_for_axis(const char *key, const char *prefix, tp_axis *out_axis) {
  const size_t length = strlen(prefix);
  if (!tp_starts_with(key, prefix) || !tp_lists_word("m n k", key + length)) return false;
  *out_axis = axis_named(key[length]);
  return true;
}

static bool read_factor(const tp_attr *value, int64_t *out_factor) {
  *out_factor = value->number.integer;
  return value->kind == TP_ATTR_INTEGER && *out_factor >= 1 && *out_factor <= TP_MAX_FACTOR;
}

static bool read_roles(const tp_mma *mma, const tp_attr *value, unsigned *out_roles) {
  const size_t count = mma->extents[TP_AXIS_BLOCK] ? 5 : 3;
  for (size_t i = 0; i < value->items.count; i++) {
    const tp_attr *item = value->items.items[i];
    if (item->kind != TP_ATTR_INTEGER || (uint64_t)item->number.integer >= count) return false;
    *out_roles |= 1U << tp_mma_role_of((size_t)item->number.integer, count);
  }
  return value->kind == TP_ATTR_ARRAY;
}

/* `col_major` only says which thread holds which element of the sum. */
static bool read_parameter(tp_mma *mma, const char *key, const tp_attr *value) {
  tp_axis axis;
  if (is_for_axis(key, "intrinsics_", &axis)) return read_factor(value, &mma->repeats[axis]);
  if (is_for_axis(key, "subgroups_", &axis)) return read_factor(value, &mma->subgroups[axis]);
  if (is_for_axis(key, "operands_interleaving_intrinsics_", &axis))
    return read_roles(mma, value, &mma->interleaved[axis]);
  if (strcmp(key, "unswizzled_operands") == 0) return read_roles(mma, value, &mma->unswizzled);
  if (tp_lists_word("lhs_type rhs_type", key) && is_of_family(mma->name, "MMA_GENERIC"))
    mma->is_unsigned[key[0] == 'r'] = value->type && value->type->is_unsigned;
  return key == mma->name || tp_lists_word("intrinsic col_major lhs_type rhs_type acc_type "
                                           "lhs_elem_type rhs_elem_type acc_elem_type",
                                           key);
}

bool tp_read_mma(const tp_attr *kind, tp_mma *out_mma) {
  const bool is_data_tiled = kind->name && tp_lists_word("iree_gpu.data_tiled_mma_layout "
                                                         "iree_gpu.data_tiled_scaled_mma_layout "
                                                         "iree_cpu.data_tiled_mma_layout",
                                                         kind->name);
  const bool is_single = kind->name && tp_lists_word("iree_gpu.mma_layout "
                                                     "iree_gpu.virtual_mma_layout "
                                                     "iree_gpu.scaled_mma_layout",
                                                     kind->name);
  if (!(is_data_tiled || is_single) || !kind->entries.count) return false;
  const tp_attr *named = tp_find_attr(&kind->entries, "intrinsic");
  const char *name = named ? named->text : kind->entries.items[0].name;
  tp_mma mma = {0};
  if (!name || !read_shape(name, mma.extents)) return false;
  const tp_intrinsic *intrinsic = intrinsic_named(name, mma.extents);
  if (intrinsic)
    mma = tp_single_mma(intrinsic);
  else if (is_data_tiled || strstr(kind->name, "scaled"))
    return false;
  mma.name = name;
  if (is_single) mma.intrinsic = NULL;
  mma.is_unsigned[0] = strstr(name, "_UI8_I8");
  mma.is_unsigned[1] = strstr(name, "_I8_UI8");
  for (size_t i = 0; i < kind->entries.count; i++)
    if (!read_parameter(&mma, kind->entries.items[i].name, kind->entries.items[i].value))
      return false;
  *out_mma = mma;
  return true;
}
