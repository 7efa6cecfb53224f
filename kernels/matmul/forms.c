/* mmt4d and the linalgx forms. Each only says where the dimensions of tpk_multiply_tiled() lie. */
#include "matmul/product.h"

#include <string.h>

/* The dimensions in their tiled order. A letter is a dimension of the operand (a is the first), and
 * a dot is a dimension of size 1. A letter that occurs again is split, with the size of each later
 * part taken from the same place in the rhs. */
typedef struct form {
  const char *lhs, *rhs, *out;
  bool vnni;
} form;

static const form mmt4d = {".ac.bd", ".ac.bd", ".acbd", false};
static const form batch_mmt4d = {"abd.ce", "abd.ce", "abdce", false};
static const form mm4d = {".acbd.", ".adbc.", ".acbd", false};
static const form vnni_mm2d = {"..abbb", ".adbce", "..abb", true};
static const form vnni_mm4d = {".acbdd", ".adbce", ".acbd", true};
static const form vnni_brmm3d = {"..bacc", "..cabd", "..a.b", true};

/* `rhs_sizes[i]` is the size that place i must have where a letter is split. Fails if the rank is
 * wrong, or if the parts do not multiply to the whole. */
static bool arrange(tpk_tensor *tensor, const char *letters, const int64_t *rhs_sizes) {
  const tpk_tensor given = *tensor;
  int64_t inner[TP_STRIDED_MAX_RANK];
  int rank = 0;
  for (int dim = 0; dim < TP_STRIDED_MAX_RANK; dim++) inner[dim] = 1;
  tensor->rank = (int)strlen(letters);
  for (int place = tensor->rank - 1; place >= 0; place--) {
    tensor->size[place] = 1, tensor->stride[place] = 0;
    if (letters[place] == '.') continue;
    const int dim = letters[place] - 'a';
    const bool split = strchr(letters, letters[place]) != strrchr(letters, letters[place]);
    const int64_t size = split && rhs_sizes ? rhs_sizes[place] : given.size[dim];
    tensor->size[place] = size;
    if (size > 1 && inner[dim] < given.size[dim])
      tensor->stride[place] = given.stride[dim] * inner[dim];
    inner[dim] *= size;
    if (dim >= rank) rank = dim + 1;
  }
  return given.rank == rank && !memcmp(inner, given.size, (size_t)rank * sizeof inner[0]);
}

static bool arrange_all(tpk_product *p, const form *f) {
  if (!arrange(&p->rhs, f->rhs, NULL)) return false;
  const int64_t *rhs = p->rhs.size, *lhs = p->lhs.size, *out = p->out.size;
  const int64_t columns[TPK_OUTPUT_RANK] = {[TPK_N_TILE] = rhs[TPK_TILE], rhs[TPK_IN_TILE]};
  return arrange(&p->lhs, f->lhs, rhs) && arrange(&p->out, f->out, columns) &&
         lhs[TPK_BATCH] == rhs[TPK_BATCH] && out[TPK_BATCH] == rhs[TPK_BATCH] &&
         lhs[TPK_K_BLOCK] == rhs[TPK_K_BLOCK] && lhs[TPK_K_STEP] == rhs[TPK_K_STEP] &&
         lhs[TPK_K_IN_GROUP] == rhs[TPK_K_IN_GROUP] && out[TPK_M_TILE] == lhs[TPK_TILE] &&
         out[TPK_M_IN_TILE] == lhs[TPK_IN_TILE] && out[TPK_N_TILE] == rhs[TPK_TILE] &&
         out[TPK_N_IN_TILE] == rhs[TPK_IN_TILE];
}

static tp_status multiply(const form *f, const tp_strided *lhs, const tp_strided *rhs,
                          const tp_strided *out, tp_store_mode store, tp_launch *launch) {
  tpk_product p;
  TPK_TRY(tpk_product_begin(&p, lhs, rhs, out, store, launch));
  if (f->vnni && p.rhs.type != TP_BF16 && p.rhs.type != TP_I8)
    return tpk_fail(&p.call, TP_UNSUPPORTED, "the VNNI forms take bf16 or 8-bit integers");
  if (!arrange_all(&p, f)) return tpk_fail(&p.call, TP_INVALID_INPUT, "the shapes do not agree");
  if (f->vnni && p.rhs.size[TPK_K_IN_GROUP] != 4 / tpk_type_bytes(p.rhs.type))
    return tpk_fail(&p.call, TP_INVALID_INPUT, "V must be 2 for bf16 and 4 for 8-bit integers");
  return tpk_finish_if_empty(&p) ? TP_OK : tpk_multiply_tiled(&p);
}

tp_status tp_mmt4d(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                   tp_store_mode store, tp_launch *launch) {
  return multiply(out && out->rank == 5 ? &batch_mmt4d : &mmt4d, lhs, rhs, out, store, launch);
}

tp_status tp_mm4d(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                  tp_store_mode store, tp_launch *launch) {
  return multiply(&mm4d, lhs, rhs, out, store, launch);
}

tp_status tp_vnni_mm2d(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                       tp_store_mode store, tp_launch *launch) {
  return multiply(&vnni_mm2d, lhs, rhs, out, store, launch);
}

tp_status tp_vnni_mm4d(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                       tp_store_mode store, tp_launch *launch) {
  return multiply(&vnni_mm4d, lhs, rhs, out, store, launch);
}

tp_status tp_vnni_brmm3d(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                         tp_store_mode store, tp_launch *launch) {
  return multiply(&vnni_brmm3d, lhs, rhs, out, store, launch);
}
