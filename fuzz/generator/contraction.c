/* Matrix products, convolutions and pooling: as named ops, and as generic ops that are near them.
 */
#include "generator/nest.h"
#include "generator/steps.h"

#include <string.h>

enum {
  STRIDED = 1,    /* Takes strides and dilations. */
  CASTS = 2,      /* Takes a `cast` attribute. */
  MAPS = 4,       /* Takes indexing maps, with GEN_MATMUL_MAPS. */
  TRANSPOSED = 8, /* Needs GEN_MATMUL_TRANSPOSE. */
  EXTREMUM = 16,  /* Not a sum. */
  ONE_TYPE = 32,  /* Some releases cannot build it with mixed element types. */
};

/* A letter is a loop. H is a window of p that slides over h, and W one of q over w. */
typedef struct {
  const char *op, *loops, *operands[3];
  int weight, flags;
} form;

static const form forms[] = {
    {"matmul", "mnk", {"mk", "kn", "mn"}, 44, CASTS | MAPS},
    {"batch_matmul", "bmnk", {"bmk", "bkn", "bmn"}, 12, MAPS},
    {"matvec", "mk", {"mk", "k", "m"}, 4, 0},
    {"vecmat", "nk", {"k", "kn", "n"}, 4, 0},
    {"dot", "k", {"k", "k", ""}, 2, 0},
    {"batch_matvec", "bmk", {"bmk", "bk", "bm"}, 2, 0},
    {"batch_vecmat", "bnk", {"bk", "bkn", "bn"}, 2, 0},
    {"batch_reduce_matmul", "bmnk", {"bmk", "bkn", "mn"}, 3, ONE_TYPE},
    {"mmt4d", "mnkxyz", {"mkxz", "nkyz", "mnxy"}, 3, 0},
    {"matmul_transpose_a", "mnk", {"km", "kn", "mn"}, 3, CASTS | TRANSPOSED},
    {"matmul_transpose_b", "mnk", {"mk", "nk", "mn"}, 3, CASTS | TRANSPOSED},
    {"batch_matmul_transpose_a", "bmnk", {"bkm", "bkn", "bmn"}, 1, TRANSPOSED},
    {"batch_matmul_transpose_b", "bmnk", {"bmk", "bnk", "bmn"}, 1, TRANSPOSED},
    {"conv_1d", "wq", {"W", "q", "w"}, 2, 0},
    {"conv_2d", "hwpq", {"HW", "pq", "hw"}, 1, 0},
    {"conv_1d_nwc_wcf", "nwfqc", {"nWc", "qcf", "nwf"}, 2, STRIDED},
    {"conv_1d_ncw_fcw", "nfwcq", {"ncW", "fcq", "nfw"}, 1, STRIDED},
    {"conv_2d_nhwc_hwcf", "nhwfpqc", {"nHWc", "pqcf", "nhwf"}, 2, STRIDED},
    {"conv_2d_nchw_fchw", "nfhwcpq", {"ncHW", "fcpq", "nfhw"}, 1, STRIDED},
    {"conv_2d_nhwc_fhwc", "nhwfpqc", {"nHWc", "fpqc", "nhwf"}, 1, STRIDED},
    {"depthwise_conv_1d_nwc_wc", "nwcq", {"nWc", "qc", "nwc"}, 1, STRIDED},
    {"depthwise_conv_2d_nhwc_hwc", "nhwcpq", {"nHWc", "pqc", "nhwc"}, 1, STRIDED},
    {"pooling_nwc_sum", "nwcq", {"nWc", "q", "nwc"}, 1, STRIDED},
    {"pooling_nwc_max", "nwcq", {"nWc", "q", "nwc"}, 1, STRIDED | EXTREMUM},
    {"pooling_nhwc_sum", "nhwcpq", {"nHWc", "pq", "nhwc"}, 1, STRIDED},
    {"pooling_nhwc_min", "nhwcpq", {"nHWc", "pq", "nhwc"}, 1, STRIDED | EXTREMUM},
};
enum { FORM_COUNT = TP_COUNT(forms) };

typedef struct {
  const form *form;
  gen_nest nest;
  int order[GEN_MAX_RANK]; /* The loop of each letter of form->loops. */
  int strides[2], dilations[2];
} contraction;

static bool is_window(char letter) {
  return letter == 'H' || letter == 'W';
}

static int loop_of(const contraction *c, char letter) {
  return c->order[strchr(c->form->loops, letter) - c->form->loops];
}

static bool consumes(const form *form, const gen_type *type) {
  if (strlen(form->operands[0]) != (size_t)type->rank) return false;
  for (int i = 0; i < type->rank; i++)
    if (is_window(form->operands[0][i]) && type->dims[i].is_dynamic) return false;
  return true;
}

static const form *choose_form(gen_builder *b, const gen_value *from, bool is_named) {
  int weights[FORM_COUNT], total = 0;
  for (int i = 0; i < FORM_COUNT; i++) {
    const bool exists =
        !is_named || !(forms[i].flags & TRANSPOSED) || b->dialect->has[GEN_MATMUL_TRANSPOSE];
    weights[i] = exists && (!from || consumes(&forms[i], &from->type)) ? forms[i].weight : 0;
    total += weights[i];
  }
  return total ? &forms[gen_weighted(b, weights, FORM_COUNT)] : NULL;
}

/* Sizes the two loops of a window. `given` is the input's size, or NULL if it is still open. */
static gen_subscript slide_window(gen_builder *b, contraction *c, char letter,
                                  const gen_dim *given) {
  const int axis = letter == 'W', outer = loop_of(c, "hw"[axis]), inner = loop_of(c, "pq"[axis]);
  const bool is_strided = c->form->flags & STRIDED;
  const int stride = gen_chance(b, 30) && is_strided ? 2 : 1;
  const int dilation = gen_chance(b, 30) && is_strided ? 2 : 1;
  int taps = gen_between(b, 1, 3), steps = gen_between(b, 1, 3);
  if (given) {
    while ((taps - 1) * dilation >= given->size) taps--;
    steps = (given->size - (taps - 1) * dilation - 1) / stride + 1;
  }
  c->strides[axis] = stride;
  c->dilations[axis] = dilation;
  c->nest.loops[outer] = (gen_dim){steps, false};
  c->nest.loops[inner] = (gen_dim){taps, false};
  const int size = given ? given->size : (steps - 1) * stride + (taps - 1) * dilation + 1;
  return (gen_subscript){tp_format(b->arena, "d%d * %d + d%d * %d", outer, stride, inner, dilation),
                         {size, false},
                         -1};
}

static void lay_out(gen_builder *b, contraction *c, const gen_value *from, int reordered_percent) {
  gen_nest *nest = &c->nest;
  const char *letters = c->form->loops, *first = c->form->operands[0];
  nest->input_count = 2;
  nest->loop_count = (int)strlen(letters);
  gen_permutation(b, reordered_percent, nest->loop_count, c->order);
  for (int i = 0; i < nest->loop_count; i++) {
    nest->loops[c->order[i]] = gen_any_dim(b, nest->loop_count > 4 ? 3 : 7);
    nest->is_reduction[c->order[i]] = !strchr(c->form->operands[2], letters[i]);
  }
  for (int i = 0; first[i]; i++) {
    if (is_window(first[i])) {
      nest->accesses[0].subscripts[nest->accesses[0].rank++] =
          slide_window(b, c, first[i], from ? &from->type.dims[i] : NULL);
      continue;
    }
    if (from) nest->loops[loop_of(c, first[i])] = from->type.dims[i];
    gen_index_by_loop(b, nest, &nest->accesses[0], loop_of(c, first[i]));
  }
  for (int operand = 1; operand <= 2; operand++)
    for (const char *letter = c->form->operands[operand]; *letter; letter++)
      gen_index_by_loop(b, nest, &nest->accesses[operand], loop_of(c, *letter));
}

static void choose_inputs(gen_builder *b, gen_nest *nest, const gen_value *from, bool may_mix) {
  gen_type type = gen_access_type(&nest->accesses[0], b->element);
  nest->operands[0] = from ? *from : gen_operand(b, &type);
  tp_dtype element = nest->operands[0].type.element;
  if (gen_chance(b, 8) && may_mix && !tp_is_float(element))
    element = element == TP_I8 ? TP_I16 : TP_I8;
  type = gen_access_type(&nest->accesses[1], element);
  nest->operands[1] = gen_operand(b, &type);
}

static void permute_operands(gen_builder *b, gen_nest *nest, const gen_value *from, int percent) {
  for (int i = 0; i < 3; i++) gen_permute_access(b, &nest->accesses[i], from && !i ? 0 : percent);
}

gen_value gen_generic_contraction(gen_builder *b, const gen_value *from) {
  contraction c = {.form = choose_form(b, from, false)};
  if (!c.form) return GEN_NO_VALUE;
  const bool is_disturbed = gen_chance(b, 15);
  const bool is_shuffled = gen_chance(b, 50);
  lay_out(b, &c, from, is_shuffled ? 25 : 0);
  permute_operands(b, &c.nest, from, is_shuffled ? 45 : 0);
  if (is_disturbed) gen_disturb_access(b, &c.nest, &c.nest.accesses[1], true);
  choose_inputs(b, &c.nest, from, true);
  return gen_write_generic(b, &c.nest);
}

static void transpose_last_two(gen_access *access) {
  const gen_subscript last = access->subscripts[access->rank - 1];
  access->subscripts[access->rank - 1] = access->subscripts[access->rank - 2];
  access->subscripts[access->rank - 2] = last;
}

static const char *attributes(gen_builder *b, const contraction *c, bool is_unsigned) {
  const int first_axis = strchr(c->form->loops, 'h') ? 0 : 1, axes = 2 - first_axis;
  if (!(c->form->flags & STRIDED))
    return is_unsigned ? "{cast = #linalg.type_fn<cast_unsigned>} " : "";
  return tp_format(
      b->arena, "{dilations = dense<%s> : tensor<%dxi64>, strides = dense<%s> : tensor<%dxi64>} ",
      gen_list(b, c->dilations + first_axis, axes), axes,
      gen_list(b, c->strides + first_axis, axes), axes);
}

gen_value gen_named_contraction(gen_builder *b, const gen_value *from) {
  contraction c = {.form = choose_form(b, from, true)};
  if (!c.form) return GEN_NO_VALUE;
  gen_nest *nest = &c.nest;
  const int spelling = gen_below(b, 100), flags = c.form->flags;
  const bool is_contract =
      spelling >= 88 && b->dialect->has[GEN_CONTRACT] && !strchr(c.form->loops, 'w');
  const bool has_maps = spelling >= 65 && (flags & MAPS) && b->dialect->has[GEN_MATMUL_MAPS];
  const bool is_unsigned = gen_chance(b, 35) && (is_contract || (flags & CASTS));
  lay_out(b, &c, from, 0);
  if (is_contract) {
    permute_operands(b, nest, from, 40);
  } else if (has_maps) {
    if (gen_chance(b, 50) && !from) transpose_last_two(&nest->accesses[0]);
    if (gen_chance(b, 60)) transpose_last_two(&nest->accesses[1]);
  }
  /* The attribute matters only where an integer is widened. */
  const tp_dtype usual = b->element;
  if (is_unsigned) b->element = TP_I8;
  choose_inputs(b, nest, from, !(flags & ONE_TYPE));
  b->element = usual;
  const tp_dtype input = nest->operands[0].type.element;
  tp_dtype element = gen_result_element(b, input);
  if (is_unsigned && input == TP_I8) element = TP_I32;
  /* No cast joins f16 and bf16, and one from a float to an integer can be poison. */
  if (tp_is_float(input) && (!tp_is_float(element) || tp_dtype_bits(element) == 16))
    element = input;
  const gen_type type = gen_access_type(&nest->accesses[2], flags & ONE_TYPE ? input : element);
  nest->operands[2] = gen_operand(b, &type);

  const char *op = tp_format(b->arena, "linalg.%s", is_contract ? "contract" : c.form->op);
  const char *maps = is_contract || has_maps ? gen_maps_text(b, nest) : NULL;
  const char *own = attributes(b, &c, is_unsigned && !tp_is_float(input));
  gen_add_nest_subject(b, op, nest)->ignores_zeros = !(flags & EXTREMUM);
  return (gen_value){GEN_OP(b, "%s %s%s%s%s -> %s", op, maps ? maps : "", maps ? " " : "", own,
                            gen_operands_text(b, nest), gen_type_text(b, &type)),
                     type, NULL};
}
