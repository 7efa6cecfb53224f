#include "maps/layout/tile_table.h"

#include "base/dtype.h"
#include "base/object.h"

#include <inttypes.h>
#include <string.h>

#define ALWAYS (TP_IN_2023 | TP_IN_2024 | TP_IN_CURRENT)
#define SINCE_2024 (TP_IN_2024 | TP_IN_CURRENT)
#define CURRENT TP_IN_CURRENT
#define QUERIED {TP_DYNAMIC}, TP_DYNAMIC, TP_DYNAMIC

/* clang-format off */
#define ANY      {TP_ANY_TYPE, TP_ANY_TYPE, TP_ANY_TYPE}
#define FLOATS   {TP_ANY_FLOAT, TP_ANY_FLOAT, TP_F32_OR_16_BIT_FLOAT}
#define F32      {TP_F32, TP_F32, TP_F32}
#define F16      {TP_F16, TP_F16, TP_ANY_TYPE}
#define BF16     {TP_BF16, TP_BF16, TP_F32_OR_BF16}
#define BF16_F32 {TP_BF16, TP_BF16, TP_F32}
#define I8       {TP_I8, TP_I8, TP_I32}
#define I16      {TP_I16, TP_I16, TP_I32}
#define I8_I4    {TP_I8, TP_I4, TP_I32}
#define I16_U4   {TP_I16, TP_U4, TP_I32}

static const tp_tile_row rows[] = {
  /* target    types     needs           M0                N0  K0  flags       VLEN */
  {TP_X86_64,  BF16,     "+avx512bf16",  {16, 8, 4, 2, 1}, 16, 2,  SINCE_2024, 0},
  {TP_X86_64,  FLOATS,   "+avx512f",     {16, 8, 4, 2, 1}, 16, 1,  ALWAYS,     0},
  {TP_X86_64,  FLOATS,   "+avx",         {8, 4, 2, 1},     8,  1,  ALWAYS,     0},
  {TP_X86_64,  FLOATS,   "",             {8, 4, 2, 1},     4,  1,  ALWAYS,     0},
  {TP_X86_64,  I8,       "+avx512vnni",  {16, 8, 4, 2, 1}, 16, 2,  ALWAYS,     0},
  {TP_X86_64,  I8,       "+avx512bw",    {16, 8, 4, 2, 1}, 16, 2,  ALWAYS,     0},
  {TP_X86_64,  I8,       "+avx2",        {8, 4, 2, 1},     8,  2,  ALWAYS,     0},
  {TP_X86_64,  I8,       "",             {8, 4, 2, 1},     4,  2,  ALWAYS,     0},
  {TP_X86_64,  I16,      "+avx512vnni",  {16, 8, 4, 2, 1}, 16, 2,  SINCE_2024, 0},
  {TP_X86_64,  I16,      "+avx512bw",    {16, 8, 4, 2, 1}, 16, 2,  SINCE_2024, 0},
  {TP_X86_64,  I16,      "+avx2",        {8, 4, 2, 1},     8,  2,  SINCE_2024, 0},
  {TP_X86_64,  I16,      "",             {8, 4, 2, 1},     4,  2,  SINCE_2024, 0},
  {TP_X86_64,  I16_U4,   "+avx512vnni",  {1},              32, 8,  SINCE_2024, 0},

  {TP_ARM64,   BF16,     "+bf16",        {8, 4, 2, 1},     8,  4,  SINCE_2024, 0},
  {TP_ARM64,   FLOATS,   "",             {8, 4, 2, 1},     8,  1,  ALWAYS,     0},
  {TP_ARM64,   I8,       "+i8mm",        {8, 4, 2, 1},     8,  8,  ALWAYS,     0},
  {TP_ARM64,   I8,       "+dotprod",     {8, 4, 2, 1},     8,  4,  ALWAYS,     0},
  {TP_ARM64,   I8,       "",             {8},              8,  1,  TP_IN_2023, 0},
  {TP_ARM64,   I8_I4,    "+i8mm",        {4, 2, 1},        8,  16, SINCE_2024, 0},
  {TP_ARM64,   I8_I4,    "+dotprod",     {8, 4, 2, 1},     8,  8,  SINCE_2024, 0},
  {TP_ARM64,   I8_I4,    "",             {4, 2, 1},        16, 2,  SINCE_2024, 0},

  {TP_RISCV32, ANY,      "",             {8, 4, 2, 1},     8,  4,  SINCE_2024 | TP_NEEDS_UKERNELS, 0},
  {TP_RISCV32, ANY,      "",             {8},              8,  4,  TP_IN_2023, 0},

  {TP_RISCV64, F32,      "+v",           {7, 4, 2, 1}, TP_VLEN_OVER_8, 1, CURRENT, 0},
  {TP_RISCV64, F16,      "+v,+zvfh",     {7, 4, 2, 1}, TP_VLEN_OVER_8, 1, CURRENT, 0},
  {TP_RISCV64, F16,      "+v,+zvfhmin",  {6, 4, 2, 1}, TP_VLEN_OVER_8, 1, CURRENT, 0},
  {TP_RISCV64, BF16_F32, "+v,+zvfbfwma", {7, 4, 2, 1}, TP_VLEN_OVER_8, 1, CURRENT, 0},
  {TP_RISCV64, I8,       "+v,+xsmtvdot", {12},             16, 8,  CURRENT,    256},
  {TP_RISCV64, I8,       "+v,+xsmtvdot", {24},             32, 16, CURRENT,    1024},
  {TP_RISCV64, I8,       "+v,+xsmtvdot", {48},             64, 32, CURRENT,    4096},
  {TP_RISCV64, I8,       "+v",           {7, 4, 2, 1}, TP_VLEN_OVER_8, 1, CURRENT, 0},
  {TP_RISCV64, ANY,      "",             {8},              8,  4,  TP_IN_2023, 0},

  {TP_VMVX,    ANY,      "", QUERIED, SINCE_2024 | TP_NEEDS_UKERNELS | TP_NEEDS_PLAIN_SHAPE, 0},
  {TP_VMVX,    ANY,      "", QUERIED, TP_IN_2023 | TP_NEEDS_UKERNELS, 0},
  {TP_VMVX,    ANY,      "",             {8, 4, 2, 1},     8,  4,  ALWAYS,     0},

  {TP_OTHER_TARGET, ANY, "",             {8},              8,  4,  TP_IN_2023, 0},
};
/* clang-format on */

static const struct {
  const char *name;
  tp_target target;
} target_names[] = {{"x86_64", TP_X86_64},   {"arm64", TP_ARM64}, {"riscv32", TP_RISCV32},
                    {"riscv64", TP_RISCV64}, {"vmvx", TP_VMVX},   {"other", TP_OTHER_TARGET},
                    {"aarch64", TP_ARM64},   {"amd64", TP_X86_64}};

const tp_tile_row *tp_tile_row_at(size_t position) {
  return position < TP_COUNT(rows) ? &rows[position] : NULL;
}

const char *tp_target_name(tp_target target) {
  return target_names[target].name;
}

static tp_target target_of(tp_arena *arena, const char *triple) {
  const size_t length = strcspn(triple, "-");
  for (size_t i = 0; i < TP_COUNT(target_names); i++)
    if (strlen(target_names[i].name) == length && !strncmp(target_names[i].name, triple, length))
      return target_names[i].target;
  TP_REJECT(arena, "unknown target '%s'; use x86_64, arm64, riscv32, riscv64, vmvx or other",
            triple);
}

/* Steps over the current feature, of *length bytes. False at the end of the list. */
static bool next_feature(const char **at, size_t *length) {
  *at += *length;
  *at += strspn(*at, ", ");
  *length = strcspn(*at, ", ");
  return *length > 0;
}

static bool has_features(const char *features, const char *needs) {
  for (size_t needed_length = 0; next_feature(&needs, &needed_length);) {
    bool is_on = false;
    const char *at = features;
    for (size_t length = 0; next_feature(&at, &length);)
      is_on |= length == needed_length && strncmp(at, needs, length) == 0;
    if (!is_on) return false;
  }
  return true;
}

static void check_features(tp_arena *arena, const char *at) {
  for (size_t length = 0; next_feature(&at, &length);)
    if (*at != '+' && *at != '-')
      TP_REJECT(arena, "the feature '%s' must start with + or -", tp_strndup(arena, at, length));
}

static int64_t vlen_of(tp_arena *arena, const char *features) {
  int64_t bits = 65536;
  while (bits > 128 && !has_features(features, tp_format(arena, "+zvl%" PRId64 "b", bits)))
    bits /= 2;
  return bits;
}

static bool type_matches(tp_dtype wanted, tp_dtype type) {
  switch (wanted) {
  case TP_ANY_TYPE: return true;
  case TP_ANY_FLOAT: return tp_is_float(type);
  case TP_F32_OR_16_BIT_FLOAT: return type == TP_F32 || type == TP_F16 || type == TP_BF16;
  case TP_F32_OR_BF16: return type == TP_F32 || type == TP_BF16;
  default: return type == wanted;
  }
}

static bool row_matches(const tp_tile_row *row, const tp_tile_query *query, int64_t vlen) {
  for (size_t i = 0; i < TP_ABC; i++)
    if (!type_matches(row->types[i], query->types[i])) return false;
  return (row->flags & 1u << query->era) && (!row->vlen || row->vlen == vlen) &&
         (!(row->flags & TP_NEEDS_UKERNELS) || query->has_ukernels) &&
         (!(row->flags & TP_NEEDS_PLAIN_SHAPE) || query->has_plain_shape) &&
         has_features(query->features, row->needs);
}

tp_tiles tp_look_up_tiles(tp_arena *arena, const tp_tile_query *query) {
  const tp_target target = target_of(arena, query->target);
  check_features(arena, query->features);
  if (query->era == TP_ERA_2024 && target == TP_ARM64 &&
      (has_features(query->features, "+sve") || has_features(query->features, "+sve2")))
    return (tp_tiles){.source = "the 2024 table has no tiles for SVE"};
  const int64_t vlen = vlen_of(arena, query->features);
  for (const tp_tile_row *row = rows; row < rows + TP_COUNT(rows); row++) {
    if (row->target != target || !row_matches(row, query, vlen)) continue;
    int64_t *sizes = TP_NEW_ARRAY(arena, int64_t, (size_t)3 * TP_MAX_M0_COUNT);
    size_t count = 0;
    for (; count < TP_MAX_M0_COUNT && row->m0[count]; count++) {
      const int64_t tile[] = {row->m0[count], row->n0 == TP_VLEN_OVER_8 ? vlen / 8 : row->n0,
                              row->k0};
      memcpy(sizes + 3 * count, tile, sizeof tile);
    }
    return (tp_tiles){tp_format(arena, "the %s row for %s", tp_target_name(target),
                                *row->needs ? row->needs : "no feature"),
                      count, sizes};
  }
  return (tp_tiles){.source = tp_format(arena, "%s has no tile for %s, %s, %s with these features",
                                        tp_target_name(target), tp_dtype_name(query->types[TP_A]),
                                        tp_dtype_name(query->types[TP_B]),
                                        tp_dtype_name(query->types[TP_C]))};
}
