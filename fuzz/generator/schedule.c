/* Transform schedules. Each step is one that the dialect's documentation allows on its subject, so
 * a changed result is the compiler's fault: no reduction is spread over threads without merging,
 * no padding value is wrong for its reduction, and no vector is shorter than its loop. */
#include "generator/steps.h"

#include <string.h>

#define HANDLE "!transform.any_op"

typedef struct {
  gen_builder *b;
  const char *root;
  const char *op;   /* The handle of the subject; NULL until a step needs it, or once it is lost. */
  const char *loop; /* The innermost scf.for around it, or NULL. */
  gen_subject subject; /* A dynamic loop here has no known bound. */
  size_t position;     /* In b->subjects. */
  bool is_lost, has_packs, has_vectors;
  const char *detail; /* Of the step being written. */
} schedule;

static const char *match(schedule *s, const char *op, const char *type) {
  return GEN_OP(s->b, "transform.structured.match ops{[\"%s\"]} in %s : (" HANDLE ") -> %s", op,
                s->root, type);
}

static const char *handles(schedule *s, int count) {
  tp_text text = {.arena = s->b->arena};
  for (int i = 0; i < count; i++) tp_append(&text, "%s" HANDLE, i ? ", " : "");
  return tp_format(s->b->arena, count == 1 ? "%s" : "(%s)", text.chars);
}

/* Writes a transform op of one operand, and gives its result number `kept`. */
static const char *apply(schedule *s, const char *text, int result_count, int kept) {
  const char *name = tp_new_value_name(&(s->b)->writer);
  const char *count = result_count > 1 ? tp_format(s->b->arena, ":%d", result_count) : "";
  GEN_LINE(s->b, "%s%s = transform.%s : (" HANDLE ") -> %s", name, count, text,
           handles(s, result_count));
  return result_count > 1 ? tp_format(s->b->arena, "%s#%d", name, kept) : name;
}

static const char *subject_handle(schedule *s) {
  if (s->op) return s->op;
  int count = 0, position = 0;
  for (size_t i = 0; i < s->b->subjects.count; i++) {
    if (i == s->position) position = count;
    count += strcmp(s->b->subjects.items[i].op, s->subject.op) == 0;
  }
  s->op = match(s, s->subject.op, HANDLE);
  if (count > 1)
    s->op = apply(s, tp_format(s->b->arena, "split_handle %s", s->op), count, position);
  return s->op;
}

/* Applies structured.`op` to the subject, which its result number `kept` then is. */
static void transform(schedule *s, const char *op, const char *parameters, int result_count,
                      int kept) {
  const char *text = tp_format(s->b->arena, "structured.%s %s%s%s", op, subject_handle(s),
                               *parameters ? " " : "", parameters);
  s->op = apply(s, text, result_count, kept);
}

typedef enum { ANY_LOOP, PARALLEL_LOOPS, REDUCTION_LOOPS } loop_filter;

static bool passes(const schedule *s, int loop, loop_filter filter) {
  return filter == ANY_LOOP || s->subject.is_reduction[loop] == (filter == REDUCTION_LOOPS);
}

/* Gives some of the loops that pass the filter a size, the others 0. Returns how many have one. */
static int choose_sizes(schedule *s, loop_filter filter, int *sizes) {
  static const int choices[] = {2, 2, 3, 3, 4, 1, 5};
  int count = 0, last = 0;
  for (int i = 0; i < s->subject.loop_count; i++) {
    const int size = GEN_PICK(s->b, choices);
    sizes[i] = gen_chance(s->b, 55) && passes(s, i, filter) && count < 3 ? size : 0;
    count += sizes[i] != 0;
    if (passes(s, i, filter)) last = i;
  }
  if (!count) sizes[last] = 2;
  return count ? count : 1;
}

static const char *per_loop(schedule *s, const char *format, const int *values) {
  return tp_format(s->b->arena, "%s%s", format, gen_list(s->b, values, s->subject.loop_count));
}

static void bound_loops(schedule *s, const int *sizes) {
  for (int i = 0; i < s->subject.loop_count; i++)
    if (sizes[i]) s->subject.loops[i] = (gen_dim){sizes[i], false};
}

static void tile_in_loops(schedule *s, const char *op, const char *opening, const char *closing) {
  int sizes[GEN_MAX_RANK] = {0}, order[GEN_MAX_RANK];
  const int count = choose_sizes(s, ANY_LOOP, sizes);
  gen_permutation(s->b, 100, s->subject.loop_count, order);
  const bool is_interchanged = gen_chance(s->b, 20) && strcmp(op, "fuse") != 0;
  transform(s, op,
            tp_format(s->b->arena, "%s%s%s", per_loop(s, opening, sizes), closing,
                      is_interchanged ? per_loop(s, " interchange = ", order) : ""),
            count + 1, 0);
  s->loop = tp_format(s->b->arena, "%.*s#%d", (int)strcspn(s->op, "#"), s->op, count);
  bound_loops(s, sizes);
}

static void tile(schedule *s) {
  tile_in_loops(s, "tile_using_for", "tile_sizes ", "");
}

static void fuse(schedule *s) {
  tile_in_loops(s, "fuse", s->detail, s->detail[0] == '{' ? "}" : "");
}

static void tile_forall(schedule *s) {
  int sizes[GEN_MAX_RANK] = {0};
  const bool counts_threads = gen_chance(s->b, 40);
  choose_sizes(s, PARALLEL_LOOPS, sizes);
  transform(s, "tile_using_forall",
            per_loop(s, counts_threads ? "num_threads " : "tile_sizes ", sizes), 2, 0);
  if (!counts_threads) bound_loops(s, sizes);
}

static void tile_reduction(schedule *s) {
  int sizes[GEN_MAX_RANK];
  const bool is_forall = gen_chance(s->b, 35);
  choose_sizes(s, REDUCTION_LOOPS, sizes);
  for (int i = 0, seen = 0; i < s->subject.loop_count; i++)
    if (sizes[i] && seen++) sizes[i] = 0; /* The op has a result for just one loop. */
  transform(s, is_forall ? "tile_reduction_using_forall" : "tile_reduction_using_for",
            per_loop(s, is_forall ? "by num_threads = " : "by tile_sizes = ", sizes), 4, 1);
  s->is_lost = true;
}

static void split_reduction(schedule *s) {
  int loop = 0;
  while (loop + 1 < s->subject.loop_count && !s->subject.is_reduction[loop]) loop++;
  int factor = gen_between(s->b, 2, 4);
  while (s->subject.loops[loop].size % factor && factor < s->subject.loops[loop].size) factor++;
  const int position = gen_below(s->b, 2);
  transform(s, "split_reduction",
            tp_format(s->b->arena, "{split_factor = %d, insert_split_dimension = %d%s}", factor,
                      position, gen_chance(s->b, 40) ? ", inner_parallel" : ""),
            4, 2);
  s->is_lost = true;
}

static void split(schedule *s) {
  const int point = gen_between(s->b, 1, 4), loop = gen_below(s->b, s->subject.loop_count);
  const char *op = subject_handle(s);
  GEN_LINE(s->b, "%s%s = transform.structured.split %s after %d {dimension = %d} : " HANDLE,
           tp_new_value_name(&(s->b)->writer), s->detail, op, point, loop);
  s->is_lost = true;
}

static void pack(schedule *s) {
  int sizes[GEN_MAX_RANK];
  choose_sizes(s, ANY_LOOP, sizes);
  transform(s, "pack", per_loop(s, "packed_sizes = ", sizes), 1, 0);
  s->is_lost = s->has_packs = true;
}

static void pack_greedily(schedule *s) {
  int sizes[3], order[3];
  for (int i = 0; i < 3; i++) sizes[i] = gen_between(s->b, 2, 4);
  gen_permutation(s->b, 50, 3, order);
  transform(s, "pack_greedily",
            tp_format(s->b->arena, "matmul_packed_sizes = %s matmul_inner_dims_order = %s",
                      gen_list(s->b, sizes, 3), gen_list(s->b, order, 3)),
            1, 0);
  s->is_lost = s->has_packs = true;
}

static void lower_packs(schedule *s) {
  const char *op = gen_pack_op(s->b, s->detail);
  const char *type = tp_format(s->b->arena, "!transform.op<\"%s\">", op ? op : "");
  const char *results = strcmp(s->detail, "pack") == 0
                            ? "\"tensor.pad\">, !transform.op<\"tensor.expand_shape\">, "
                              "!transform.op<\"linalg.transpose\""
                            : "\"tensor.empty\">, !transform.op<\"linalg.transpose\">, "
                              "!transform.op<\"tensor.collapse_shape\">, "
                              "!transform.op<\"tensor.extract_slice\"";
  const char *packs = match(s, op ? op : "", type);
  GEN_LINE(s->b, "%s:%d = transform.structured.lower_%s %s : (%s) -> (!transform.op<%s>)",
           tp_new_value_name(&(s->b)->writer), strcmp(s->detail, "pack") == 0 ? 3 : 4, s->detail,
           packs, type, results);
  s->is_lost = true;
}

/* Zeros where they are a sum's identity. Otherwise ones, which are safe to divide by. */
static const char *padding_values(schedule *s) {
  tp_text text = {.arena = s->b->arena};
  for (int i = 0; i < s->subject.operand_count; i++) {
    const tp_dtype element = s->subject.elements[i];
    tp_append(&text, "%s%d%s : %s", i ? ", " : "padding_values = [", !s->subject.ignores_zeros,
              tp_is_float(element) ? ".0" : "", tp_dtype_name(element));
  }
  tp_append(&text, "]");
  return text.chars;
}

static void pad(schedule *s) {
  int sizes[GEN_MAX_RANK], loops[GEN_MAX_RANK], count = 0;
  choose_sizes(s, s->subject.ignores_zeros ? ANY_LOOP : PARALLEL_LOOPS, sizes);
  for (int i = 0; i < s->subject.loop_count; i++) {
    if (!sizes[i]) continue;
    loops[count] = i;
    sizes[count++] = sizes[i];
  }
  /* The default way to copy back is a bufferization op. */
  transform(s, "pad",
            tp_format(s->b->arena,
                      "pad_to_multiple_of %s {%s, padding_dimensions = %s, copy_back_op = \"%s\"}",
                      gen_list(s->b, sizes, count), padding_values(s), gen_list(s->b, loops, count),
                      gen_chance(s->b, 30) ? "linalg.copy" : "none"),
            3, 0);
  s->is_lost = true;
}

/* Given no padding values, the op chooses them, and answers for them. */
static void pad_by_interface(schedule *s) {
  int sizes[GEN_MAX_RANK];
  choose_sizes(s, ANY_LOOP, sizes);
  transform(
      s, "pad_tiling_interface",
      tp_format(s->b->arena, "%s pad_to_multiple_of", per_loop(s, "to padding_sizes ", sizes)), 2,
      0);
  s->is_lost = true;
}

static void interchange(schedule *s) {
  int order[GEN_MAX_RANK];
  gen_permutation(s->b, 100, s->subject.loop_count, order);
  if (strcmp(s->subject.op, "linalg.generic") != 0) transform(s, "generalize", "", 1, 0);
  transform(s, "interchange", per_loop(s, "iterator_interchange = ", order), 1, 0);
  const gen_subject before = s->subject;
  s->subject.op = "linalg.generic";
  for (int i = 0; i < before.loop_count; i++) {
    s->subject.loops[i] = before.loops[order[i]];
    s->subject.is_reduction[i] = before.is_reduction[order[i]];
  }
}

static void generalize(schedule *s) {
  transform(s, "generalize", "", 1, 0);
  s->subject.op = "linalg.generic";
}

static void rewrite(schedule *s) {
  transform(s, s->detail, "", strstr(s->detail, "img2col") ? 2 : 1, 0);
  s->is_lost = true;
}

static void transpose_matmul(schedule *s) {
  transform(s, "transpose_matmul", gen_chance(s->b, 50) ? "<rhs>" : "", 1, 0);
  s->is_lost = true;
}

static void vectorize(schedule *s) {
  int sizes[GEN_MAX_RANK];
  bool is_masked = gen_chance(s->b, 60);
  for (int i = 0; i < s->subject.loop_count; i++) {
    sizes[i] = s->subject.loops[i].size + gen_below(s->b, 3);
    is_masked &= !s->subject.loops[i].is_dynamic;
  }
  const char *op = subject_handle(s);
  GEN_LINE(s->b, "transform.structured.vectorize %s%s : " HANDLE, op,
           is_masked ? per_loop(s, " vector_sizes ", sizes) : "");
  s->is_lost = s->has_vectors = true;
}

static void vectorize_all(schedule *s) {
  const char *function = match(s, "func.func", HANDLE);
  /* This consumes every other handle to the function. */
  s->root = apply(s,
                  tp_format(s->b->arena, "structured.vectorize_children_and_apply_patterns %s%s",
                            function, gen_chance(s->b, 50) ? " {vectorize_padding}" : ""),
                  1, 0);
  s->loop = NULL;
  s->is_lost = s->has_vectors = true;
}

static void peel(schedule *s) {
  const char *loop =
      GEN_OP(s->b, "transform.cast %s : " HANDLE " to !transform.op<\"scf.for\">", s->loop);
  GEN_LINE(s->b, "%s:2 = transform.loop.peel %s%s : (!transform.op<\"scf.for\">) -> %s",
           tp_new_value_name(&(s->b)->writer), loop,
           gen_chance(s->b, 30) ? " {peel_front = true}" : "", handles(s, 2));
  s->loop = NULL;
  s->is_lost = true;
}

static void unroll(schedule *s) {
  GEN_LINE(s->b, "transform.loop.unroll %s {factor = %d} : " HANDLE, s->loop,
           gen_between(s->b, 2, 3));
  s->loop = NULL;
  s->is_lost = true;
}

static void patterns(schedule *s) {
  const char *function = match(s, "func.func", HANDLE);
  GEN_LINE(s->b, "transform.apply_patterns to %s { transform.apply_patterns.%s } : " HANDLE,
           function, s->detail);
  s->loop = NULL;
  s->is_lost = true;
}

typedef enum {
  NOTHING,
  LOOPS,      /* Any subject. */
  PARALLEL,   /* A subject with a parallel loop. */
  STRUCTURED, /* A subject with indexing maps and a body. */
  PADDABLE,
  REDUCTION,
  CONTRACTION,
  NAME, /* A subject whose name holds the step's `name`. */
  FOR_LOOP,
  PACKS,
  VECTORS
} requirement;

static const struct {
  void (*write)(schedule *s);
  const char *detail;
  int weight;
  requirement needs;
  const char *name;
} kinds[] = {
    {tile, "", 26, LOOPS, NULL},
    {tile_forall, "", 8, PARALLEL, NULL},
    {fuse, "tile_sizes ", 7, LOOPS, NULL},
    {fuse, "{tile_sizes = ", 7, LOOPS, NULL},
    {tile_reduction, "", 20, REDUCTION, NULL},
    {split_reduction, "", 10, REDUCTION, NULL},
    {split, "", 5, STRUCTURED, NULL},
    {split, ":2", 5, STRUCTURED, NULL},
    {pack, "", 14, STRUCTURED, NULL},
    {pack_greedily, "", 6, CONTRACTION, NULL},
    {lower_packs, "pack", 16, PACKS, NULL},
    {lower_packs, "unpack", 16, PACKS, NULL},
    {pad, "", 7, PADDABLE, NULL},
    {pad_by_interface, "", 8, STRUCTURED, NULL},
    {interchange, "", 4, STRUCTURED, NULL},
    {generalize, "", 3, STRUCTURED, NULL},
    {rewrite, "specialize", 6, NAME, "generic"},
    {rewrite, "flatten_elementwise", 2, STRUCTURED, NULL},
    {rewrite, "decompose", 20, NAME, "_2d_"},
    {rewrite, "decompose", 20, NAME, "pooling_nhwc"},
    {rewrite, "convert_conv2d_to_img2col", 40, NAME, "conv_2d_"},
    {rewrite, "transpose_conv2d", 20, NAME, "fhwc"},
    {rewrite, "decompose_interface", 20, NAME, "softmax"},
    {rewrite, "rewrite_in_destination_passing_style", 10, NAME, "tensor.pad"},
    {transpose_matmul, "", 20, NAME, "matmul"},
    {vectorize, "", 14, STRUCTURED, NULL},
    {vectorize_all, "", 7, NOTHING, NULL},
    {peel, "", 14, FOR_LOOP, NULL},
    {unroll, "", 6, FOR_LOOP, NULL},
    {patterns, "canonicalization", 5, NOTHING, NULL},
    {patterns, "tensor.fold_into_pack_and_unpack", 24, PACKS, NULL},
    {patterns, "linalg.decompose_pack_unpack", 6, PACKS, NULL},
    {patterns, "linalg.fold_pack_unpack_into_empty", 2, PACKS, NULL},
    {patterns, "linalg.decompose_pad", 6, NAME, "tensor.pad"},
    {patterns, "linalg.erase_unnecessary_inputs", 2, NOTHING, NULL},
    {patterns, "linalg.fold_unit_extent_dims_via_reshapes", 2, NOTHING, NULL},
    {patterns, "linalg.fold_unit_extent_dims_via_slices", 2, NOTHING, NULL},
    {patterns, "linalg.fold_add_into_dest", 20, NAME, "linalg.add"},
    {patterns, "linalg.tiling_canonicalization", 3, FOR_LOOP, NULL},
    {patterns, "tensor.decompose_concat", 1, NOTHING, NULL},
    {patterns, "tensor.fold_tensor_empty", 1, NOTHING, NULL},
    {patterns, "tensor.fold_tensor_subset_ops", 2, NOTHING, NULL},
    {patterns, "tensor.merge_consecutive_insert_extract_slice", 2, NOTHING, NULL},
    {patterns, "tensor.drop_redundant_insert_slice_rank_expansion", 1, NOTHING, NULL},
    {patterns, "tensor.reassociative_reshape_folding", 2, NOTHING, NULL},
    {patterns, "tensor.bubble_up_extract_slice", 2, NOTHING, NULL},
    {patterns, "tensor.rewrite_as_constant", 1, NOTHING, NULL},
    {patterns, "vector.reduction_to_contract", 6, VECTORS, NULL},
    {patterns, "vector.transfer_permutation_patterns", 6, VECTORS, NULL},
    {patterns, "vector.lower_masked_transfers", 6, VECTORS, NULL},
    {patterns, "vector.lower_multi_reduction", 6, VECTORS, NULL},
    {patterns, "vector.lower_contraction", 6, VECTORS, NULL},
    {patterns, "vector.cast_away_vector_leading_one_dim", 6, VECTORS, NULL},
    {patterns, "vector.fold_arith_extension", 3, VECTORS, NULL},
};
enum { KIND_COUNT = TP_COUNT(kinds) };
_Static_assert(GEN_FIRST_TRANSFORM + KIND_COUNT <= GEN_MAX_FEATURES, "too many kinds of step");

static bool applies(const schedule *s, int kind) {
  const gen_subject *subject = &s->subject;
  const bool has_subject = !s->is_lost && subject->loop_count;
  const bool is_structured = has_subject && !strstr(subject->op, "pack") &&
                             !strstr(subject->op, "tensor.") && !strstr(subject->op, "softmax");
  int reductions = 0;
  for (int i = 0; i < subject->loop_count; i++) reductions += subject->is_reduction[i];
  switch (kinds[kind].needs) {
  case NOTHING: return true;
  case LOOPS: return has_subject;
  case PARALLEL: return has_subject && reductions < subject->loop_count;
  case STRUCTURED: return is_structured;
  case PADDABLE:
    return is_structured && (subject->ignores_zeros || reductions < subject->loop_count);
  case REDUCTION: return is_structured && reductions;
  case CONTRACTION: return is_structured && reductions && subject->operand_count == 3;
  case NAME: return has_subject && strstr(subject->op, kinds[kind].name);
  case FOR_LOOP: return s->loop;
  case PACKS: return s->has_packs;
  case VECTORS: return s->has_vectors;
  }
  return false;
}

static schedule begin_schedule(gen_builder *b) {
  b->writer = tp_writer_create(b->arena);
  b->writer.depth = 2;
  return (schedule){.b = b, .root = "%root"};
}

const char *gen_write_schedule(gen_builder *b, const gen_step *steps) {
  schedule s = begin_schedule(b);
  const int subject_count = (int)b->subjects.count;
  gen_begin_step(b, &steps[0]);
  gen_switch_topic(b, GEN_OPERANDS);
  const int back = gen_below(b, subject_count);
  s.is_lost = !subject_count;
  if (subject_count) {
    s.position = (size_t)(subject_count - 1 - (gen_chance(b, 35) ? back : 0));
    s.subject = b->subjects.items[s.position];
  }
  for (int i = 0; i < subject_count; i++) s.has_packs |= !!strstr(b->subjects.items[i].op, "pack");

  for (int i = 0; i < GEN_SCHEDULE_STEPS; i++) {
    gen_begin_step(b, &steps[i]);
    if (!gen_chance(b, 45) && (b->writer.lines.length || i + 1 < GEN_SCHEDULE_STEPS)) continue;
    int weights[KIND_COUNT], total = 0;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
      const bool is_open = b->dialect->has[GEN_FIRST_TRANSFORM + kind] && applies(&s, kind);
      total += weights[kind] = is_open ? kinds[kind].weight : 0;
    }
    if (!total) break;
    const int kind = gen_weighted(b, weights, KIND_COUNT);
    s.detail = kinds[kind].detail;
    kinds[kind].write(&s);
  }
  return tp_text_string(&b->writer.lines);
}

const char *gen_probe_schedule(gen_builder *b, int kind) {
  static const gen_step simplest;
  if (kind >= KIND_COUNT) return NULL;
  schedule s = begin_schedule(b);
  gen_begin_step(b, &simplest);
  s.subject = (gen_subject){.op = "linalg.generic",
                            .loop_count = 2,
                            .loops = {{4, false}, {4, false}},
                            .is_reduction = {false, true},
                            .operand_count = 1,
                            .elements = {TP_F32}};
  s.op = s.loop = "%op";
  s.detail = kinds[kind].detail;
  /* A loop over no ops: its body is parsed and verified, and never runs. */
  const char *none = match(&s, "linalg.generic", HANDLE);
  GEN_LINE(b, "transform.foreach %s : " HANDLE " {", none);
  GEN_LINE(b, "^bb0(%%op: " HANDLE "):");
  kinds[kind].write(&s);
  GEN_LINE(b, "}");
  return b->writer.lines.chars;
}
